/* cublasx: BLAS for CUDA programs, served by NVIDIA's cuBLAS or by our own kernels. docs/api.md is the reference.
 *
 * Matrices are column-major. Matrices and vectors are in device memory; scalars and results are where the handle's
 * pointer mode says, on the host by default. After a failure, cublasx_last_error() gives the cause. */
#ifndef CUBLASX_H
#define CUBLASX_H

#include <stddef.h>
#include <stdint.h>

#include "cublasx/cublas_types.h"
#include "cublasx/signatures.h"
#include "cublasx/type_rules.h"

#define CUBLASX_VERSION "0.1.0"

#if !defined(_WIN32)
#define CUBLASX_API __attribute__((visibility("default")))
#elif defined(CUBLASX_BUILDING)
#define CUBLASX_API __declspec(dllexport)
#else
#define CUBLASX_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Backends. One is chosen per process, at first use. */

typedef enum {
    CUBLASX_BACKEND_AUTO = 0,   /* cuBLAS if a usable one is found, else our kernels */
    CUBLASX_BACKEND_NATIVE = 1, /* our kernels; cuBLAS is never opened */
    CUBLASX_BACKEND_CUBLAS = 2, /* as auto, but it is an error if no cuBLAS is found */
    CUBLASX_BACKEND_FASTEST = 3 /* our kernels where they measured faster, and cuBLAS for everything else */
} cublasx_backend;

/* These override CUBLASX_BACKEND and CUBLASX_LIBRARY, and fail if they would change a choice already made. */
CUBLASX_API cublasStatus_t cublasx_set_backend(cublasx_backend backend);
CUBLASX_API cublasStatus_t cublasx_set_library(const char *file_or_folder);

/* Overrides CUBLASX_LOG at any time: 0 is silent, 1 shows the search, the choice and failures, 2 each call. */
CUBLASX_API cublasStatus_t cublasx_set_log_level(int level);

/* Makes the choice now. After a failure the settings may be changed and the call repeated. */
CUBLASX_API cublasStatus_t cublasx_load(void);

/* The cuBLAS in use: its version (130100 is 13.1.0) and file, or 0 and NULL if there is none. Either output may be
 * NULL. */
CUBLASX_API cublasStatus_t cublasx_get_cublas(int *version, const char **path);

/* Who serves an X routine ("gemv", "dotu", "axpy_dot" and so on) on these types: NATIVE or CUBLAS.
 * Tags that the routine does not take are ignored. For gemm, geam and trsm the first two are the inputs' and the
 * output's. */
CUBLASX_API cublasStatus_t cublasx_routine_backend(const char *routine, cudaDataType matrix_type,
                                                   cudaDataType vector_type, cudaDataType scalar_type,
                                                   cublasx_backend *backend);

/* Who serves one of cuBLAS's exported names, such as "cublasSgemv_v2". NOT_SUPPORTED if nobody does. */
CUBLASX_API cublasStatus_t cublasx_symbol_backend(const char *name, cublasx_backend *backend);

/* The function that serves `name` for a program built against cuBLAS `major`, to be cast to its signature.
 * NULL if the name is unknown. */
typedef void (*cublasx_function)(void);
CUBLASX_API cublasx_function cublasx_resolve(const char *name, int major);

/* Errors. */

/* This thread's last failure in words; empty if there has been none. A later success does not clear it. */
CUBLASX_API const char *cublasx_last_error(void);
CUBLASX_API const char *cublasx_status_name(cublasStatus_t status);
CUBLASX_API const char *cublasx_status_string(cublasStatus_t status);

/* cublasx_last_error() if that failure had this status, and cublasx_status_string(status) otherwise. */
CUBLASX_API const char *cublasx_explain(cublasStatus_t status);

/* Writes one line to stderr, whatever the log level. */
CUBLASX_API void cublasx_log_failure(const char *expression, const char *file, int line, cublasStatus_t status);

/* Evaluates `expression` once. On failure, logs it and returns its status from the calling function. */
#define CUBLASX_CHECK(expression)                                                                                      \
    do {                                                                                                               \
        const cublasStatus_t cublasx_checked_status_ = (expression);                                                   \
        if (cublasx_checked_status_ != CUBLAS_STATUS_SUCCESS) {                                                        \
            cublasx_log_failure(#expression, __FILE__, __LINE__, cublasx_checked_status_);                             \
            return cublasx_checked_status_;                                                                            \
        }                                                                                                              \
    } while (0)

/* Handles. One handle works with the X API and with the facade. */

CUBLASX_API cublasStatus_t cublasx_create(cublasHandle_t *handle);
CUBLASX_API cublasStatus_t cublasx_destroy(cublasHandle_t handle);
CUBLASX_API cublasStatus_t cublasx_set_stream(cublasHandle_t handle, cudaStream_t stream);
CUBLASX_API cublasStatus_t cublasx_get_stream(cublasHandle_t handle, cudaStream_t *stream);
CUBLASX_API cublasStatus_t cublasx_set_pointer_mode(cublasHandle_t handle, cublasPointerMode_t mode);
CUBLASX_API cublasStatus_t cublasx_get_pointer_mode(cublasHandle_t handle, cublasPointerMode_t *mode);
CUBLASX_API cublasStatus_t cublasx_set_atomics_mode(cublasHandle_t handle, cublasAtomicsMode_t mode);
CUBLASX_API cublasStatus_t cublasx_get_atomics_mode(cublasHandle_t handle, cublasAtomicsMode_t *mode);
CUBLASX_API cublasStatus_t cublasx_set_math_mode(cublasHandle_t handle, cublasMath_t mode);
CUBLASX_API cublasStatus_t cublasx_get_math_mode(cublasHandle_t handle, cublasMath_t *mode);
CUBLASX_API cublasStatus_t cublasx_set_workspace(cublasHandle_t handle, void *workspace, size_t bytes);

/* The handle of this thread and the current device, made on first use. The library owns it: do not destroy it. */
CUBLASX_API cublasStatus_t cublasx_get_handle(cublasHandle_t *handle);

/* The same handle if it exists, else NULL. Creates nothing. */
CUBLASX_API cublasHandle_t cublasx_find_handle(void);

/* Waits for queued work, then destroys every thread's cublasx_get_handle() handles and frees the scratch memory that no
 * graph holds. No other thread may be inside cublasx. Everything works again afterwards. */
CUBLASX_API cublasStatus_t cublasx_finalize(void);

/* The functions behind the X API. Call them directly when types are known only at run time. */

/* y = alpha op(A) x + beta y, where A has m rows and n columns. */
CUBLASX_API cublasStatus_t cublasx_gemv(cublasHandle_t handle, cublasOperation_t trans, int64_t m, int64_t n,
                                        const void *alpha, const void *A, int64_t lda, const void *x, int64_t incx,
                                        const void *beta, void *y, int64_t incy, cudaDataType matrix_type,
                                        cudaDataType vector_type, cudaDataType scalar_type);

/* y = alpha x + y */
CUBLASX_API cublasStatus_t cublasx_axpy(cublasHandle_t handle, int64_t n, const void *alpha, const void *x,
                                        int64_t incx, void *y, int64_t incy, cudaDataType vector_type,
                                        cudaDataType scalar_type);

/* The sum of conj(x[i]) y[i], and of x[i] y[i]. */
CUBLASX_API cublasStatus_t cublasx_dot(cublasHandle_t handle, int64_t n, const void *x, int64_t incx, const void *y,
                                       int64_t incy, void *result, cudaDataType vector_type, cudaDataType scalar_type);
CUBLASX_API cublasStatus_t cublasx_dotu(cublasHandle_t handle, int64_t n, const void *x, int64_t incx, const void *y,
                                        int64_t incy, void *result, cudaDataType vector_type, cudaDataType scalar_type);

/* The Euclidean norm of x. */
CUBLASX_API cublasStatus_t cublasx_nrm2(cublasHandle_t handle, int64_t n, const void *x, int64_t incx, void *result,
                                        cudaDataType vector_type, cudaDataType scalar_type);

/* x = alpha x */
CUBLASX_API cublasStatus_t cublasx_scal(cublasHandle_t handle, int64_t n, const void *alpha, void *x, int64_t incx,
                                        cudaDataType vector_type, cudaDataType scalar_type);

/* y = x */
CUBLASX_API cublasStatus_t cublasx_copy(cublasHandle_t handle, int64_t n, const void *x, int64_t incx, void *y,
                                        int64_t incy, cudaDataType vector_type);

/* The rest of BLAS: cublasx_asum, cublasx_symv and so on. Each takes cuBLAS's arguments, with 64-bit sizes, and then
 * the elements' type. */
#define CUBLASX_DECLARE_(routine, x_name, signature, rule)                                                             \
    CUBLASX_API cublasStatus_t cublasx_##routine(                                                                      \
        cublasHandle_t handle signature(CUBLASX_PARAMETER_, int64_t, void, void), cudaDataType type);
CUBLASX_BLAS_ROUTINES_(CUBLASX_DECLARE_)

#include "cublasx/fused.h"
#include "cublasx/matrices.h"
#include "cublasx/plans.h"

#ifdef __cplusplus
}
#else
#include "cublasx/generic.h"
#include "cublasx/generic_blas.h"
#endif

#endif
