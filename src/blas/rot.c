/* swap, rot and rotm. */
#include "blas/arguments.h"
#include "blas/level1.h"
#include "givens.h"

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
                         : update_both(call, given, cx_swap_kernel, cx_swap_in_turn_kernel, (cx_update_params){});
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

static cublasStatus_t run_rotm(const cx_call *call, const cx_arguments *given) {
    const double flag = given->n <= 0 ? -2 : call->device_scalars ? 0 : cx_load_real(given->param, given->type);
    if (flag == -2)
        return CUBLAS_STATUS_SUCCESS;
    cx_update_params params = {.alpha = cx_scalar_from(call, given->param, given->type)};
    for (int e = 0; e < CX_ROTM_ELEMENTS && !call->device_scalars; e++) {
        const double element = cx_rotm_element(
            flag, e, cx_load_real(cx_element_after(given->param, (size_t)e + 1, given->type), given->type));
        memcpy(&(e < 2 ? &params.alpha : &params.beta)->bits[e % 2], &element, sizeof element);
    }
    return update_both(call, given, cx_rotm_kernel, cx_rotm_in_turn_kernel, params);
}

const cx_family cx_swap = {accepts_swap, run_swap}, cx_rot = {accepts_rot, run_rot}, cx_rotm = {accepts_rotm, run_rotm};
