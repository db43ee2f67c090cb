/* The one path of the routines in cublasx/signatures.h: check, then give the call to NVIDIA's library or to our
 * kernels. */
#ifndef CUBLASX_X_BLAS_H
#define CUBLASX_X_BLAS_H

#include "blas/arguments.h"
#include "x/forward.h"

#define CX_BLAS_ID(routine, x_name, signature, rule) CX_BLAS_##routine,
typedef enum { CUBLASX_BLAS_ROUTINES_(CX_BLAS_ID) CX_BLAS_COUNT } cx_blas_id;

#define CX_TAG_S CUDA_R_32F
#define CX_TAG_D CUDA_R_64F
#define CX_TAG_C CUDA_C_32F
#define CX_TAG_Z CUDA_C_64F

/* For a switch over the rows of typed.def, and for calling one with the cx_arguments `given`. */
#define CX_ROW_KEY(routine, type) ((int)(routine)*32 + (int)(type))
#define CX_SCATTERED_ARGUMENT(type, name) , (type)given->name

cublasStatus_t cx_serve_blas(cx_blas_id routine, cublasHandle_t handle, cx_arguments *given);

/* Whether the handle is a good one of our own, in host pointer mode, and calls are not being logged. */
bool cx_may_rotate_at_once(cublasHandle_t handle);

/* A rotation takes less time to make than the way through cx_serve_blas. For other routines this compiles to nothing.
 */
static inline bool cx_rotates_at_once(cx_blas_id routine, cublasHandle_t handle, cx_arguments given) {
    return (routine == CX_BLAS_rotg || routine == CX_BLAS_rotmg) && cx_may_rotate_at_once(handle) &&
           (routine == CX_BLAS_rotg
                ? cx_rotg_of_locals(given.type, given.a, given.b, given.c, given.s)
                : cx_rotmg_of_locals(given.type, given.d1, given.d2, given.x1, given.y1, given.param));
}

/* Takes the initialisers of a cx_arguments, and the `handle` that is in scope. */
#define CX_SERVE_BLAS(routine, ...)                                                                                    \
    (cx_rotates_at_once(routine, handle, (cx_arguments){__VA_ARGS__})                                                  \
         ? CUBLAS_STATUS_SUCCESS                                                                                       \
         : cx_serve_blas(routine, handle, &(cx_arguments){__VA_ARGS__}))

/* Who would serve the routine of this name on this type. INVALID_VALUE, with no last error, if there is no such
 * routine. */
cublasStatus_t cx_blas_backend(const char *name, cudaDataType type, cublasx_backend *served_by);

/* As a cx_forwarder. */
bool cx_forward_blas(cx_forwarding *to, cx_blas_id routine, const cx_arguments *given);

#endif
