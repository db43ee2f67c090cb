/* The fused routines. Their scalar_type is the one that the vectors compute in. Where one kernel cannot do both halves,
 * two are queued, and the second starts while the first ends. */
#include "blas/level1.h"
#include "stream/memory.h"

static bool takes_gemv_types(const cx_problem *problem) {
    return cx_gemv.takes_types(problem);
}

/* The dot of z with the first `n` elements of y. */
static cx_problem dot_after(const cx_problem *problem, int64_t n) {
    cx_problem dot = *problem;
    dot.n = n;
    dot.x = problem->z;
    dot.incx = problem->incz;
    return dot;
}

static cx_problem with_real_result(const cx_problem *problem) {
    cx_problem norm = *problem;
    norm.scalar_type = cx_real_type(problem->scalar_type);
    return norm;
}

static bool accepts_dot_after(const cx_call *call, const cx_problem *problem, int64_t n) {
    return (n <= 0 || (cx_accepts_vector(call, "y", problem->y, problem->vector_type, n, problem->incy) &&
                       cx_accepts_vector(call, "z", problem->z, problem->vector_type, n, problem->incz))) &&
           cx_accepts_result(call, problem->result, problem->scalar_type);
}

/* `first` writes y, so it must not run if the dot would then be refused. */
static cublasStatus_t run_then_dot(const cx_call *call, const cx_routine *first, const cx_problem *problem, int64_t n) {
    const cx_problem dot = dot_after(problem, n);
    cublasStatus_t status = call->device_scalars ? CUBLAS_STATUS_SUCCESS : cx_check_host_result(call, problem->result);
    if (!status)
        status = first->run(call, problem);
    return status ? status : cx_dot.run(call, &dot);
}

static bool accepts_update(const cx_call *call, const cx_problem *problem) {
    return problem->n <= 0 ||
           ((problem->incy != 0 || cx_refuse(call, "incy", 0, "not be zero")) &&
            cx_accepts_scalar(call, "alpha", problem->alpha, problem->scalar_type) &&
            cx_accepts_scalar(call, "beta", problem->beta, problem->scalar_type) && cx_accepts_pair(call, problem));
}

static cublasStatus_t run_axpby(const cx_call *call, const cx_problem *problem) {
    if (problem->n <= 0)
        return CUBLAS_STATUS_SUCCESS;
    cx_update_params params = {cx_vectors_of(problem), cx_scalar_from(call, problem->alpha, problem->scalar_type),
                               .beta = cx_scalar_from(call, problem->beta, problem->scalar_type)};
    return cx_run_update(call, cx_axpby_kernel, problem->vector_type, true, &params);
}

static cublasStatus_t update_and_reduce(const cx_call *call, const cx_reduction *reduction, const cx_problem *problem,
                                        const cx_problem *result) {
    if (problem->n <= 0)
        return cx_run_reduction(call, reduction, result, nullptr);
    cx_reduce_params params = {.vectors = cx_vectors_of(problem),
                               .alpha = cx_scalar_from(call, problem->alpha, problem->scalar_type),
                               .conjugate = true};
    return cx_run_reduction(call, reduction, result, &params);
}

static bool accepts_axpy_dot(const cx_call *call, const cx_problem *problem) {
    return accepts_update(call, problem) && accepts_dot_after(call, problem, problem->n);
}

static cublasStatus_t run_axpy_dot(const cx_call *call, const cx_problem *problem) {
    if (problem->z != problem->y || problem->incz != problem->incy)
        return run_then_dot(call, &cx_axpby, problem, problem->n);
    return update_and_reduce(call, &(cx_reduction){.kernel = cx_axpy_dot_kernel}, problem, problem);
}

static bool accepts_axpy_nrm2(const cx_call *call, const cx_problem *problem) {
    return accepts_update(call, problem) &&
           cx_accepts_result(call, problem->result, cx_real_type(problem->scalar_type));
}

static cublasStatus_t run_axpy_nrm2(const cx_call *call, const cx_problem *problem) {
    const cx_problem norm = with_real_result(problem);
    return update_and_reduce(call, &(cx_reduction){.kernel = cx_axpy_nrm2_kernel, .kind = CX_NORM}, problem, &norm);
}

static bool accepts_gemv_dot(const cx_call *call, const cx_problem *problem) {
    return cx_gemv.accepts(call, problem) && accepts_dot_after(call, problem, cx_gemv_outputs(problem));
}

static cublasStatus_t run_gemv_dot(const cx_call *call, const cx_problem *problem) {
    return run_then_dot(call, &cx_gemv, problem, cx_gemv_outputs(problem));
}

static bool accepts_normalize(const cx_call *call, const cx_problem *problem) {
    const cx_problem norm = with_real_result(problem);
    return cx_nrm2.accepts(call, &norm);
}

static cublasStatus_t run_normalize(const cx_call *call, const cx_problem *problem) {
    const cx_problem norm = with_real_result(problem);
    const cublasStatus_t status = cx_nrm2.run(call, &norm);
    if (status || problem->n <= 0 || problem->incx <= 0)
        return status;
    const cx_call plain = {.device_scalars = call->device_scalars || cx_is_device_only(norm.result)};
    cx_update_params params = {cx_vector_in_place(problem),
                               .alpha = cx_scalar_from(&plain, norm.result, norm.scalar_type)};
    return cx_run_update(call, cx_divide_kernel, problem->vector_type, false, &params);
}

const cx_routine cx_axpby = {"axpby", cx_scalar_fits_vectors, accepts_update, run_axpby};
const cx_routine cx_axpy_dot = {"axpy_dot", cx_scalar_fits_vectors, accepts_axpy_dot, run_axpy_dot};
const cx_routine cx_axpy_nrm2 = {"axpy_nrm2", cx_scalar_fits_vectors, accepts_axpy_nrm2, run_axpy_nrm2};
const cx_routine cx_gemv_dot = {"gemv_dot", takes_gemv_types, accepts_gemv_dot, run_gemv_dot};
const cx_routine cx_normalize = {"normalize", cx_scalar_fits_vectors, accepts_normalize, run_normalize};
