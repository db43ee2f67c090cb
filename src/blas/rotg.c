/* rotg and rotmg. In host pointer mode they run on the host, in a few tens of nanoseconds. */
#include "blas/arguments.h"
#include "givens.h"
#include "platform/system.h"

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

CX_RARE static cublasStatus_t make_on_device(const cx_call *call, cx_rotation_params params) {
    return cx_launch(&call->queue, cx_rotg_kernel(params.real_type, false), &params, 1);
}

static cublasStatus_t make(const cx_call *call, cx_rotation_params params, cudaDataType type) {
    const cudaDataType real = cx_real_type(type);
    params.real_type = (uint8_t)real;
    params.is_complex = real != type;
    if (call->device_scalars)
        return make_on_device(call, params);
#define LOAD(address, index) cx_load_real(cx_element_after(address, index, real), real)
#define STORE(address, index, value)                                                                                   \
    cx_store_result(cx_element_after(address, (size_t)(index), real), real, (double[]){value, 0})
    CX_MAKE_ROTATION(params, LOAD, STORE);
    return CUBLAS_STATUS_SUCCESS;
}

static cx_rotation_params of_rotg(const void *a, const void *b, const void *c, const void *s) {
    return (cx_rotation_params){.places = {(void *)a, (void *)b, (void *)c, (void *)s, (void *)s}};
}

static cx_rotation_params of_rotmg(const void *d1, const void *d2, const void *x1, const void *y1, const void *param) {
    return (cx_rotation_params){{(void *)d1, (void *)d2, (void *)x1, (void *)y1, (void *)param}, .is_modified = true};
}

static cublasStatus_t run_rotg(const cx_call *call, const cx_arguments *given) {
    return make(call, of_rotg(given->a, given->b, given->c, given->s), given->type);
}

static cublasStatus_t run_rotmg(const cx_call *call, const cx_arguments *given) {
    return make(call, of_rotmg(given->d1, given->d2, given->x1, given->y1, given->param), given->type);
}

static bool make_if_local(cx_rotation_params params, cudaDataType type) {
    const cx_address_range stack = cx_stack_in_use();
    uintptr_t bits = 0;
    for (int i = 0; i < CX_ROTATION_ARGUMENTS; i++) {
        if (!cx_is_within(stack, params.places[i]))
            return false;
        bits |= (uintptr_t)params.places[i];
    }
    if (type == CUDA_R_32F && bits % sizeof(float) == 0)
        return !make(&(cx_call){0}, params, CUDA_R_32F);
    return type == CUDA_R_64F && bits % sizeof(double) == 0 && !make(&(cx_call){0}, params, CUDA_R_64F);
}

CX_FLAT bool cx_rotg_of_locals(cudaDataType type, const void *a, const void *b, const void *c, const void *s) {
    return make_if_local(of_rotg(a, b, c, s), type);
}

CX_FLAT bool cx_rotmg_of_locals(cudaDataType type, const void *d1, const void *d2, const void *x1, const void *y1,
                                const void *param) {
    return make_if_local(of_rotmg(d1, d2, x1, y1, param), type);
}

const cx_family cx_rotg = {accepts_rotg, run_rotg}, cx_rotmg = {accepts_rotmg, run_rotmg};
