/* The short way to rotg and rotmg, for floats or doubles among the caller's locals. */
#include "handle/handle.h"
#include "report/report.h"
#include "x/blas.h"

/* The long way only adds an error for an address on the device, and none lies this close above a frame: a stack ends in
 * its thread's own data. */
enum { NEAR_BYTES = 4096 };

static bool is_made_at_once(cublasHandle_t handle, cx_rotation_params params, cudaDataType type) {
    alignas(double) char here;
    const uintptr_t frame = (uintptr_t)&here;
    uintptr_t distances = 0;
    for (int i = 0; i < CX_ROTATION_ARGUMENTS; i++)
        distances |= (uintptr_t)params.places[i] - frame;
    if (distances >= NEAR_BYTES || distances % sizeof(float) || !cx_is_ours_in_host_mode(handle) ||
        cx_logs(CX_LOG_CALLS))
        return false;
    if (type == CUDA_R_32F)
        cx_make_rotation_on_host(params, CUDA_R_32F);
    else if (type == CUDA_R_64F && distances % sizeof(double) == 0)
        cx_make_rotation_on_host(params, CUDA_R_64F);
    else
        return false;
    return true;
}

CX_RARE static cublasStatus_t serve_rotg(cublasHandle_t handle, const void *a, const void *b, const void *c,
                                         const void *s, cudaDataType type) {
    return cx_serve_blas(CX_BLAS_rotg, handle, &(cx_arguments){type, .a = a, .b = b, .c = c, .s = s});
}

CX_RARE static cublasStatus_t serve_rotmg(cublasHandle_t handle, const void *d1, const void *d2, const void *x1,
                                          const void *y1, const void *param, cudaDataType type) {
    return cx_serve_blas(CX_BLAS_rotmg, handle,
                         &(cx_arguments){type, .d1 = d1, .d2 = d2, .x1 = x1, .y1 = y1, .param = param});
}

CX_FLAT cublasStatus_t cx_serve_rotg(cublasHandle_t handle, const void *a, const void *b, const void *c, const void *s,
                                     cudaDataType type) {
    return is_made_at_once(handle, cx_rotg_params(a, b, c, s), type) ? CUBLAS_STATUS_SUCCESS
                                                                     : serve_rotg(handle, a, b, c, s, type);
}

CX_FLAT cublasStatus_t cx_serve_rotmg(cublasHandle_t handle, const void *d1, const void *d2, const void *x1,
                                      const void *y1, const void *param, cudaDataType type) {
    return is_made_at_once(handle, cx_rotmg_params(d1, d2, x1, y1, param), type)
               ? CUBLAS_STATUS_SUCCESS
               : serve_rotmg(handle, d1, d2, x1, y1, param, type);
}
