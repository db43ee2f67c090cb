/* Conjugate gradients and Lanczos with the fused routines. Nothing here waits for the GPU, so any number of steps can
 * be captured in a graph. A is symmetric and n by n, every pointer is to device memory, and the pointer mode is device.
 */
#ifndef EXAMPLES_KRYLOV_H
#define EXAMPLES_KRYLOV_H

#include <cublasx.h>

/* Solves A x = b. `work` holds 3 n + 3 numbers. Steps past the solution do no harm: a quotient of zeros is 0. */
static inline cublasStatus_t conjugate_gradients(cublasHandle_t handle, int64_t n, const double *A, const double *b,
                                                 double *x, double *work, int steps) {
    const cublasx_scalar zero = cublasx_constant(0), one = cublasx_constant(1);
    double *r = work, *p = r + n, *Ap = p + n, *pAp = Ap + n, *squares = pAp + 1;
    CUBLASX_CHECK(cublasXaxpby(handle, n, zero, b, 1, zero, x, 1));
    CUBLASX_CHECK(cublasXcopy(handle, n, b, 1, r, 1));
    CUBLASX_CHECK(cublasXcopy(handle, n, b, 1, p, 1));
    CUBLASX_CHECK(cublasXdot(handle, n, r, 1, r, 1, squares));
    for (int step = 0; step < steps; step++) {
        double *rr = &squares[step % 2], *next_rr = &squares[1 - step % 2];
        CUBLASX_CHECK(cublasXgemv_dot(handle, CUBLAS_OP_T, n, n, one, A, n, p, 1, zero, Ap, 1, p, 1, pAp));
        CUBLASX_CHECK(cublasXaxpby(handle, n, cublasXquotient(1, rr, pAp), p, 1, one, x, 1));
        CUBLASX_CHECK(cublasXaxpy_dot(handle, n, cublasXquotient(-1, rr, pAp), Ap, 1, r, 1, r, 1, next_rr));
        CUBLASX_CHECK(cublasXaxpby(handle, n, one, r, 1, cublasXquotient(1, next_rr, rr), p, 1));
    }
    return CUBLAS_STATUS_SUCCESS;
}

/* Reduces A to a tridiagonal matrix, with diagonal alpha[0 .. steps - 1] and off-diagonal beta[1 .. steps - 1]. beta[0]
 * is the norm of `start`, and beta[steps] that of the last residual. `work` holds 2 n numbers. After a breakdown, where
 * a beta is 0, the rest are 0 too. */
static inline cublasStatus_t lanczos(cublasHandle_t handle, int64_t n, const double *A, const double *start,
                                     double *alpha, double *beta, double *work, int steps) {
    const cublasx_scalar one = cublasx_constant(1);
    CUBLASX_CHECK(cublasXcopy(handle, n, start, 1, work, 1));
    CUBLASX_CHECK(cublasXnormalize(handle, n, work, 1, beta));
    for (int step = 0; step < steps; step++) {
        /* w holds the vector before v, and becomes the one after it. */
        double *v = work + step % 2 * n, *w = work + (1 - step % 2) * n;
        const cublasx_scalar of_previous = step ? cublasXsigned(-1, &beta[step]) : cublasx_constant(0);
        CUBLASX_CHECK(
            cublasXgemv_dot(handle, CUBLAS_OP_T, n, n, one, A, n, v, 1, of_previous, w, 1, v, 1, &alpha[step]));
        CUBLASX_CHECK(cublasXaxpby(handle, n, cublasXsigned(-1, &alpha[step]), v, 1, one, w, 1));
        CUBLASX_CHECK(cublasXnormalize(handle, n, w, 1, &beta[step + 1]));
    }
    return CUBLAS_STATUS_SUCCESS;
}

#endif
