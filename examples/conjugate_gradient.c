/* Smooths noisy samples of a curve by Gaussian-process regression: solves (K + noise I) w = samples by conjugate
 * gradients, where K[i][j] is the covariance of points i and j.
 *
 * usage: conjugate_gradient [POINTS] */
#include <cublasx.h>
#include <cuda_runtime_api.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "clock.h"
#include "program.h"

static const double tolerance = 1e-10;
enum { MOST_STEPS = 2000 };

/* A is n by n. x, r, p and Ap have n elements; r holds the right-hand side. All are in device memory. */
static cublasStatus_t solve(cublasHandle_t handle, int n, const double *A, double *x, double *r, double *p, double *Ap,
                            int *steps) {
    const double one = 1, zero = 0;
    double rr = 0;
    CUBLASX_CHECK(cublasXcopy(handle, n, r, 1, p, 1));
    CUBLASX_CHECK(cublasXdot(handle, n, r, 1, r, 1, &rr));
    double target = 0;
    CUBLASX_CHECK(cublasXnrm2(handle, n, r, 1, &target));
    target *= tolerance;

    for (*steps = 0; sqrt(rr) > target && *steps < MOST_STEPS; ++*steps) {
        double pAp = 0, next_rr = 0;
        CUBLASX_CHECK(cublasXgemv(handle, CUBLAS_OP_N, n, n, &one, A, n, p, 1, &zero, Ap, 1));
        CUBLASX_CHECK(cublasXdot(handle, n, p, 1, Ap, 1, &pAp));
        const double alpha = rr / pAp, minus_alpha = -alpha;
        CUBLASX_CHECK(cublasXaxpy(handle, n, &alpha, p, 1, x, 1));
        CUBLASX_CHECK(cublasXaxpy(handle, n, &minus_alpha, Ap, 1, r, 1));
        CUBLASX_CHECK(cublasXdot(handle, n, r, 1, r, 1, &next_rr));
        const double beta = next_rr / rr;
        CUBLASX_CHECK(cublasXscal(handle, n, &beta, p, 1));
        CUBLASX_CHECK(cublasXaxpy(handle, n, &one, r, 1, p, 1));
        rr = next_rr;
    }
    return CUBLAS_STATUS_SUCCESS;
}

int main(int argc, char **argv) {
    const size_t n = read_points(argc, argv), vector_bytes = n * sizeof(double);

    cublasHandle_t handle = nullptr;
    int cublas_version = 0;
    require(cublasx_get_handle(&handle) || cublasx_get_cublas(&cublas_version, nullptr), cublasx_last_error());

    double *host = malloc((n + 2) * vector_bytes), *A = nullptr;
    require(!host, "out of memory");
    double *host_b = host + n * n, *host_x = host_b + n;
    fill_regression(n, 0, n, host, host_b);
    require_cuda(cudaMalloc((void **)&A, (n + 4) * vector_bytes));
    require_cuda(cudaMemcpy(A, host, n * vector_bytes, cudaMemcpyHostToDevice));
    double *x = A + n * n, *r = x + n, *p = r + n, *Ap = p + n, seconds = 0;

    int steps = 0;
    for (int run = 0; run < 2; run++) { /* the first run also loads the kernels */
        require_cuda(cudaMemsetAsync(x, 0, vector_bytes, nullptr));
        require_cuda(cudaMemcpy(r, host_b, vector_bytes, cudaMemcpyHostToDevice));
        const double start = seconds_now();
        require(solve(handle, (int)n, A, x, r, p, Ap, &steps) != CUBLAS_STATUS_SUCCESS, "the solver failed");
        require_cuda(cudaMemcpy(host_x, x, vector_bytes, cudaMemcpyDeviceToHost));
        seconds = seconds_now() - start;
    }

    const double residual = relative_residual(n, host, host_b, host_x);
    printf("%-12s %zu unknowns, %d steps, residual %.1e, %.2f ms\n", cublas_version ? "cuBLAS:" : "own kernels:", n,
           steps, residual, 1e3 * seconds);
    free(host);
    require_cuda(cudaFree(A));
    require(cublasx_finalize() != CUBLAS_STATUS_SUCCESS, cublasx_last_error());
    return residual < 10 * tolerance ? EXIT_SUCCESS : EXIT_FAILURE;
}
