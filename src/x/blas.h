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
#define CX_ROW_KEY(routine, type) ((int)(routine) * 32 + (int)(type))
#define CX_SCATTERED_ARGUMENT(type, name) , (type)given->name

cublasStatus_t cx_serve_blas(cx_blas_id routine, cublasHandle_t handle, cx_arguments *given);

/* Making a rotation on the host takes less time than the way through cx_serve_blas, which these avoid where they can.
 */
cublasStatus_t cx_serve_rotg(cublasHandle_t handle, const void *a, const void *b, const void *c, const void *s,
                             cudaDataType type);
cublasStatus_t cx_serve_rotmg(cublasHandle_t handle, const void *d1, const void *d2, const void *x1, const void *y1,
                              const void *param, cudaDataType type);

static inline cublasStatus_t cx_serve_rotation(bool is_modified, cublasHandle_t handle, cx_arguments given) {
    return is_modified ? cx_serve_rotmg(handle, given.d1, given.d2, given.x1, given.y1, given.param, given.type)
                       : cx_serve_rotg(handle, given.a, given.b, given.c, given.s, given.type);
}

/* Takes the initialisers of a cx_arguments, and the `handle` that is in scope. */
#define CX_SERVE_BLAS(routine, ...)                                                                                    \
    ((routine) == CX_BLAS_rotg || (routine) == CX_BLAS_rotmg                                                           \
         ? cx_serve_rotation((routine) == CX_BLAS_rotmg, handle, (cx_arguments){__VA_ARGS__})                          \
         : cx_serve_blas(routine, handle, &(cx_arguments){__VA_ARGS__}))

/* Who would serve the routine of this name on this type. INVALID_VALUE, with no last error, if there is no such
 * routine. */
cublasStatus_t cx_blas_backend(const char *name, cudaDataType type, cublasx_backend *served_by);

/* As a cx_forwarder. */
bool cx_forward_blas(cx_forwarding *to, cx_blas_id routine, const cx_arguments *given);

#endif
