#include "blas/level1.h"

static const cx_reduction norm = {.kernel = cx_nrm2_kernel, .kind = CX_NORM};

bool cx_nrm2_takes_types(const cx_problem *problem) {
    return CUBLASX_NORM_FITS(problem->vector_type, problem->scalar_type);
}

static bool is_empty(const cx_problem *problem) {
    return problem->n <= 0 || problem->incx <= 0;
}

bool cx_nrm2_accepts(const cx_call *call, const cx_problem *problem) {
    return (is_empty(problem) ||
            cx_accepts_vector(call, "x", problem->x, problem->vector_type, problem->n, problem->incx)) &&
           cx_accepts_result(call, problem->result, problem->scalar_type);
}

cublasStatus_t cx_run_nrm2(const cx_call *call, const cx_problem *problem) {
    if (is_empty(problem))
        return cx_run_reduction(call, &norm, problem, nullptr);
    return cx_run_reduction(call, &norm, problem, &(cx_reduce_params){.vectors = cx_vectors_of(problem)});
}
