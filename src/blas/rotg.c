/* rotg and rotmg. In host pointer mode they run on the host, in a few tens of nanoseconds. */
#include "blas/arguments.h"
#include "blas/shapes.h"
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

static cublasStatus_t make(const cx_call *call, const cx_arguments *given, cudaDataType type, bool is_modified) {
    const cudaDataType real = cx_real_type(type);
    cx_rotation_params params = {.real_type = (uint8_t)real, .is_complex = real != type, .is_modified = is_modified};
    const void *const inputs[] = {given->d1, given->d2, given->x1, given->y1};
    for (size_t i = 0; i < CX_ROTATION_VALUES; i++) {
        const size_t part = i < CX_ROTG_C ? i % 2 : i == CX_ROTG_S + 1;
        const void *const of_rotg = i < CX_ROTG_B    ? given->a
                                    : i < CX_ROTG_C  ? given->b
                                    : i == CX_ROTG_C ? given->c
                                                     : given->s;
        if (is_modified)
            params.places[i] =
                i < CX_ROTMG_FLAG ? (void *)inputs[i] : cx_element_after(given->param, i - CX_ROTMG_FLAG, real);
        else if (i <= CX_ROTG_S + 1 && part <= params.is_complex)
            params.places[i] = cx_element_after(of_rotg, part, real);
    }
    if (call->device_scalars)
        return make_on_device(call, params);
#define LOAD(address) cx_load_real(address, real)
#define STORE(address, value) cx_store_result(address, real, (double[]){value, 0})
    CX_MAKE_ROTATION(params, LOAD, STORE);
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t run_rotg(const cx_call *call, const cx_arguments *given) {
    return make(call, given, given->type, false);
}

static cublasStatus_t run_rotmg(const cx_call *call, const cx_arguments *given) {
    return make(call, given, given->type, true);
}

static bool make_if_local(const cx_arguments *given, const void *const *scalars, int count, bool is_modified) {
    int64_t lowest = INT64_MAX, highest = 0, bits = 0;
    for (int i = 0; i < count; i++) {
        const intptr_t address = (intptr_t)scalars[i];
        lowest = cx_min(lowest, address), highest = cx_max(highest, address), bits |= address;
    }
    if (!cx_is_on_stack((const void *)lowest) || !cx_is_on_stack((const void *)highest))
        return false;
    if (given->type == CUDA_R_32F && bits % (int)sizeof(float) == 0)
        return !make(&(cx_call){0}, given, CUDA_R_32F, is_modified);
    return given->type == CUDA_R_64F && bits % (int)sizeof(double) == 0 &&
           !make(&(cx_call){0}, given, CUDA_R_64F, is_modified);
}

CX_FLAT bool cx_rotg_of_locals(cudaDataType type, const void *a, const void *b, const void *c, const void *s) {
    return make_if_local(&(cx_arguments){type, .a = a, .b = b, .c = c, .s = s}, (const void *[]){a, b, c, s}, 4, false);
}

CX_FLAT bool cx_rotmg_of_locals(cudaDataType type, const void *d1, const void *d2, const void *x1, const void *y1,
                                const void *param) {
    return make_if_local(&(cx_arguments){type, .d1 = d1, .d2 = d2, .x1 = x1, .y1 = y1, .param = param},
                         (const void *[]){d1, d2, x1, y1, param}, 5, true);
}

const cx_family cx_rotg = {accepts_rotg, run_rotg}, cx_rotmg = {accepts_rotmg, run_rotmg};
