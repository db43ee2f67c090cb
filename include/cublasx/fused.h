/* The fused routines, with which a solver's steps never wait for the host. Our kernels serve them under every backend.
 * Include cublasx.h rather than this file. */
#ifndef CUBLASX_FUSED_H
#define CUBLASX_FUSED_H

typedef enum { CUBLASX_CONSTANT, CUBLASX_SIGNED, CUBLASX_QUOTIENT } cublasx_scalar_kind;

/* A scalar of a fused routine, whatever the pointer mode. Make one with the functions below. */
typedef struct {
    cublasx_scalar_kind kind;
    double constant[2];
    int sign;
    const void *top, *bottom;
    cudaDataType type;
} cublasx_scalar;

static inline cublasx_scalar cublasx_complex_constant(double real, double imaginary) {
    const cublasx_scalar scalar = {CUBLASX_CONSTANT, {real, imaginary}, 0, NULL, NULL, CUDA_C_64F};
    return scalar;
}

static inline cublasx_scalar cublasx_constant(double value) {
    return cublasx_complex_constant(value, 0);
}

/* `sign`, 1 or -1, times a value in device memory, which is read in stream order. */
static inline cublasx_scalar cublasx_signed(int sign, const void *value, cudaDataType type) {
    const cublasx_scalar scalar = {CUBLASX_SIGNED, {0, 0}, sign, value, NULL, type};
    return scalar;
}

/* The same for top / bottom. It is 0 if bottom is 0. */
static inline cublasx_scalar cublasx_quotient(int sign, const void *top, const void *bottom, cudaDataType type) {
    const cublasx_scalar scalar = {CUBLASX_QUOTIENT, {0, 0}, sign, top, bottom, type};
    return scalar;
}

/* A dot has the type that the vectors compute in, and a norm the real one. Both go where the pointer mode says. */

/* y = alpha x + beta y */
CUBLASX_API cublasStatus_t cublasx_axpby(cublasHandle_t handle, int64_t n, cublasx_scalar alpha, const void *x,
                                         int64_t incx, cublasx_scalar beta, void *y, int64_t incy,
                                         cudaDataType vector_type);

/* y = alpha x + y, and then the sum of conj(z[i]) y[i]. z may be y. */
CUBLASX_API cublasStatus_t cublasx_axpy_dot(cublasHandle_t handle, int64_t n, cublasx_scalar alpha, const void *x,
                                            int64_t incx, void *y, int64_t incy, const void *z, int64_t incz,
                                            void *result, cudaDataType vector_type);

/* y = alpha x + y, and then the norm of y. */
CUBLASX_API cublasStatus_t cublasx_axpy_nrm2(cublasHandle_t handle, int64_t n, cublasx_scalar alpha, const void *x,
                                             int64_t incx, void *y, int64_t incy, void *result,
                                             cudaDataType vector_type);

/* y = alpha op(A) x + beta y, and then the sum of conj(z[i]) y[i]. z may be x or y. */
CUBLASX_API cublasStatus_t cublasx_gemv_dot(cublasHandle_t handle, cublasOperation_t trans, int64_t m, int64_t n,
                                            cublasx_scalar alpha, const void *A, int64_t lda, const void *x,
                                            int64_t incx, cublasx_scalar beta, void *y, int64_t incy, const void *z,
                                            int64_t incz, void *result, cudaDataType matrix_type,
                                            cudaDataType vector_type);

/* The norm of x, and then x divided by it unless it is 0. */
CUBLASX_API cublasStatus_t cublasx_normalize(cublasHandle_t handle, int64_t n, void *x, int64_t incx, void *result,
                                             cudaDataType vector_type);

#endif
