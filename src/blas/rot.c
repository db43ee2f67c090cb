/* swap, rot and rotm, and the routines that make rotations. */
#include "blas/arguments.h"
#include "blas/level1.h"
#include "givens.h"

enum { ROTM_ELEMENTS = 4 };

static cx_problem problem_of(const cx_arguments *given) {
    return (cx_problem){.n = given->n,
                        .x = given->x,
                        .incx = given->incx,
                        .y = given->y,
                        .incy = given->incy,
                        .vector_type = given->type};
}

static bool accepts_swap(const cx_call *call, const cx_arguments *given) {
    const cx_problem problem = problem_of(given);
    return cx_accepts_pair(call, &problem);
}

static cublasStatus_t update_both(const cx_call *call, const cx_arguments *given, cx_kernel_choice *at_once,
                                  cx_kernel_choice *in_turn, cx_update_params params) {
    const cx_problem problem = problem_of(given);
    params.vectors = cx_vectors_of(&problem);
    if (params.vectors.incx == 0 || params.vectors.incy == 0)
        return cx_launch(&call->queue, in_turn(given->type, false), &params, 1);
    return cx_run_update(call, at_once, given->type, true, &params);
}

static cublasStatus_t run_swap(const cx_call *call, const cx_arguments *given) {
    return given->n <= 0 ? CUBLAS_STATUS_SUCCESS
                         : update_both(call, given, cx_swap_kernel, cx_swap_in_turn_kernel, (cx_update_params){0});
}

static bool accepts_rot(const cx_call *call, const cx_arguments *given) {
    const cudaDataType real = cx_real_type(given->type);
    return given->n <= 0 ||
           (accepts_swap(call, given) && cx_accepts_scalar(call, "c", given->c, real) &&
            cx_accepts_scalar(call, "s", given->s, given->traits & CX_REAL_ALPHA ? real : given->type));
}

static cublasStatus_t run_rot(const cx_call *call, const cx_arguments *given) {
    if (given->n <= 0)
        return CUBLAS_STATUS_SUCCESS;
    const bool widens = given->traits & CX_REAL_ALPHA && CUBLASX_IS_COMPLEX(given->type);
    return update_both(
        call, given, cx_rot_kernel, cx_rot_in_turn_kernel,
        (cx_update_params){.alpha = cx_scalar_from(call, given->c, cx_real_type(given->type)),
                           .beta = (widens ? cx_real_scalar_from : cx_scalar_from)(call, given->s, given->type)});
}

static bool accepts_rotm(const cx_call *call, const cx_arguments *given) {
    return given->n <= 0 || (accepts_swap(call, given) && cx_accepts_scalar(call, "param", given->param, given->type));
}

static void *element_after(const void *first, size_t index, cudaDataType type) {
    return (char *)first + index * cx_size_of(type);
}

static cublasStatus_t run_rotm(const cx_call *call, const cx_arguments *given) {
    const double flag = given->n <= 0 ? -2 : call->device_scalars ? 0 : cx_load_real(given->param, given->type);
    if (flag == -2)
        return CUBLAS_STATUS_SUCCESS;
    cx_update_params params = {.alpha = cx_scalar_from(call, given->param, given->type), .is_modified = true};
    for (int e = 0; e < ROTM_ELEMENTS && !call->device_scalars; e++) {
        const double element = cx_rotm_element(
            flag, e, cx_load_real(element_after(given->param, (size_t)e + 1, given->type), given->type));
        memcpy(&(e < 2 ? &params.alpha : &params.beta)->bits[e % 2], &element, sizeof element);
    }
    return update_both(call, given, cx_rot_kernel, cx_rot_in_turn_kernel, params);
}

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

static cublasStatus_t make_rotation(const cx_call *call, cx_rotation_params *params) {
    const cudaDataType real = params->real_type;
    if (call->device_scalars)
        return cx_launch(&call->queue, cx_rotg_kernel(real, false), params, 1);
#define LOAD(address) cx_load_real(address, real)
#define STORE(address, value) cx_store_result(address, real, (double[]){value, 0})
    CX_MAKE_ROTATION(*params, LOAD, STORE);
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t run_rotg(const cx_call *call, const cx_arguments *given) {
    const cudaDataType real = cx_real_type(given->type);
    cx_rotation_params params = {
        .places[CX_ROTG_C] = (void *)given->c, .real_type = (uint8_t)real, .is_complex = real != given->type};
    for (size_t part = 0; part <= params.is_complex; part++) {
        params.places[CX_ROTG_A + part] = element_after(given->a, part, real);
        params.places[CX_ROTG_B + part] = element_after(given->b, part, real);
        params.places[CX_ROTG_S + part] = element_after(given->s, part, real);
    }
    return make_rotation(call, &params);
}

static cublasStatus_t run_rotmg(const cx_call *call, const cx_arguments *given) {
    cx_rotation_params params = {{(void *)given->d1, (void *)given->d2, (void *)given->x1, (void *)given->y1},
                                 .real_type = (uint8_t)given->type,
                                 .is_modified = true};
    for (size_t e = 0; e <= ROTM_ELEMENTS; e++)
        params.places[CX_ROTMG_FLAG + e] = element_after(given->param, e, given->type);
    return make_rotation(call, &params);
}

const cx_family cx_swap = {accepts_swap, run_swap}, cx_rot = {accepts_rot, run_rot}, cx_rotm = {accepts_rotm, run_rotm},
                cx_rotg = {accepts_rotg, run_rotg}, cx_rotmg = {accepts_rotmg, run_rotmg};
