/* Runs the solvers of krylov.h, each as one CUDA graph, on the covariance of Brownian motion plus noise. Conjugate
 * gradients solve a system with it, and Lanczos finds its largest eigenvalue, for which there is a formula.
 *
 * usage: graph_solvers [POINTS] */
#include <stdio.h>

#include "clock.h"
#include "krylov.h"
#include "program.h"

enum { STEPS = 100 };

static void make_problem(size_t n, double *A, double *b) {
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i < n; i++)
            A[i + j * n] = (double)((i < j ? i : j) + 1) / (double)n + (i == j);
        b[j] = 1 + sin((double)(j * j));
    }
}

/* Ends the capture and runs the graph. Returns the microseconds per step of a second run, which has no setting up. */
static double run_captured(cudaStream_t stream) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t instance = nullptr;
    require_cuda(cudaStreamEndCapture(stream, &graph));
    require_cuda(cudaGraphInstantiate(&instance, graph, 0));
    double seconds = 0;
    for (int run = 0; run < 2; run++) {
        const double start = seconds_now();
        require_cuda(cudaGraphLaunch(instance, stream));
        require_cuda(cudaStreamSynchronize(stream));
        seconds = seconds_now() - start;
    }
    require_cuda(cudaGraphExecDestroy(instance));
    require_cuda(cudaGraphDestroy(graph));
    return 1e6 * seconds / STEPS;
}

/* Of the tridiagonal matrix, by bisection: a shift is above every eigenvalue if all the pivots are negative. */
static double largest_eigenvalue(const double *alpha, const double *beta, double high) {
    double low = 0;
    for (int halving = 0; halving < 100; halving++) {
        const double shift = (low + high) / 2;
        double pivot = alpha[0] - shift;
        for (int i = 1; i < STEPS && pivot < 0; i++)
            pivot = alpha[i] - shift - beta[i] * beta[i] / pivot;
        *(pivot < 0 ? &high : &low) = shift;
    }
    return high;
}

int main(int argc, char **argv) {
    const size_t n = read_points(argc, argv), vector_bytes = n * sizeof(double);
    cublasHandle_t handle = nullptr;
    cudaStream_t stream = nullptr;
    require(cublasx_get_handle(&handle) != CUBLAS_STATUS_SUCCESS, cublasx_last_error());
    require_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    require(cublasx_set_stream(handle, stream) || cublasx_set_pointer_mode(handle, CUBLAS_POINTER_MODE_DEVICE),
            cublasx_last_error());

    double *host = malloc((n + 2) * vector_bytes), *A = nullptr, tridiagonal[2 * STEPS + 1];
    require(!host, "out of memory");
    double *host_b = host + n * n, *host_x = host_b + n;
    make_problem(n, host, host_b);
    require_cuda(cudaMalloc((void **)&A, (n + 5) * vector_bytes + 3 * sizeof(double) + sizeof tridiagonal));
    require_cuda(cudaMemcpyAsync(A, host, (n + 1) * vector_bytes, cudaMemcpyHostToDevice, stream));
    double *b = A + n * n, *x = b + n, *work = x + n, *alpha = work + 3 * n + 3, *beta = alpha + STEPS;

    require_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    require(conjugate_gradients(handle, (int64_t)n, A, b, x, work, STEPS) != CUBLAS_STATUS_SUCCESS,
            "the solver failed");
    double microseconds = run_captured(stream);
    require_cuda(cudaMemcpy(host_x, x, vector_bytes, cudaMemcpyDeviceToHost));
    const double residual = relative_residual(n, host, host_b, host_x);
    printf("conjugate gradients: residual %.1e, %.1f us a step\n", residual, microseconds);

    require_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    require(lanczos(handle, (int64_t)n, A, b, alpha, beta, work, STEPS) != CUBLAS_STATUS_SUCCESS, "Lanczos failed");
    microseconds = run_captured(stream);
    require_cuda(cudaMemcpy(tridiagonal, alpha, sizeof tridiagonal, cudaMemcpyDeviceToHost));
    const double found = largest_eigenvalue(tridiagonal, tridiagonal + STEPS, (double)n + 1);
    const double exact = 1 + 1 / (4 * (double)n * pow(sin(acos(-1) / (4 * (double)n + 2)), 2));
    printf("Lanczos: largest eigenvalue %.9f, exactly %.9f, %.1f us a step\n", found, exact, microseconds);

    free(host);
    require(cublasx_finalize() != CUBLAS_STATUS_SUCCESS, cublasx_last_error());
    require_cuda(cudaFree(A));
    require_cuda(cudaStreamDestroy(stream));
    return residual < 1e-9 && fabs(found / exact - 1) < 1e-9 ? EXIT_SUCCESS : EXIT_FAILURE;
}
