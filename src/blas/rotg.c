/* rotg and rotmg. In host pointer mode they run on the host, in a few tens of nanoseconds. */
#include "blas/arguments.h"
#include "givens.h"

static bool accepts_rotg(const cx_call *call, const cx_arguments *given) {
    return cx_accepts_scalar(call, "a", given->a, given->type) && cx_accepts_scalar(call, "b", given->b, given->type) &&
           cx_accepts_scalar(call, "c", given->c, given->type) && cx_accepts_scalar(call, "s", given->s, given->type);
}

static bool accepts_rotmg(const cx_call *call, const cx_arguments *given) {
    return cx_accepts_scalar(call, "d1", given->d1, given->type) &&
           cx_accepts_scalar(call, "d2", given->d2, given->type) &&
           cx_accepts_scalar(call, "x1", given->x1, given->type) &&
           cx_accepts_scalar(call, "y1", given->y1, given->type) &&
           cx_accepts_scalar(call, "param", given->param, given->type);
}

static cx_rotation_params in_type(cx_rotation_params params, cudaDataType type) {
    params.real_type = (uint8_t)cx_real_type(type);
    params.is_complex = CUBLASX_IS_COMPLEX(type);
    return params;
}

void cx_make_rotation_on_host(cx_rotation_params params, cudaDataType type) {
    const cudaDataType real = cx_real_type(type);
    params = in_type(params, type);
#define LOAD(address, index) cx_load_real(cx_element_after(address, index, real), real)
#define STORE(address, index, value)                                                                                   \
    cx_store_result(cx_element_after(address, (size_t)(index), real), real, (double[]){value, 0})
    CX_MAKE_ROTATION(params, LOAD, STORE);
}

static cublasStatus_t make(const cx_call *call, cx_rotation_params params, cudaDataType type) {
    params = in_type(params, type);
    if (call->device_scalars)
        return cx_launch(&call->queue, cx_rotg_kernel(params.real_type, false), &params, 1);
    cx_make_rotation_on_host(params, type);
    return CUBLAS_STATUS_SUCCESS;
}

cx_rotation_params cx_rotg_params(const void *a, const void *b, const void *c, const void *s) {
    return (cx_rotation_params){.places = {(void *)a, (void *)b, (void *)c, (void *)s, (void *)s}};
}

cx_rotation_params cx_rotmg_params(const void *d1, const void *d2, const void *x1, const void *y1, const void *param) {
    return (cx_rotation_params){{(void *)d1, (void *)d2, (void *)x1, (void *)y1, (void *)param}, .is_modified = true};
}

static cublasStatus_t run_rotg(const cx_call *call, const cx_arguments *given) {
    return make(call, cx_rotg_params(given->a, given->b, given->c, given->s), given->type);
}

static cublasStatus_t run_rotmg(const cx_call *call, const cx_arguments *given) {
    return make(call, cx_rotmg_params(given->d1, given->d2, given->x1, given->y1, given->param), given->type);
}

const cx_family cx_rotg = {accepts_rotg, run_rotg}, cx_rotmg = {accepts_rotmg, run_rotmg};
