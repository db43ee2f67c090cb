#include "blas/level1.h"

static const cx_reduction norm = {.kernel = cx_nrm2_kernel, .kind = CX_NORM};

static bool takes_types(const cx_problem *problem) {
    return CUBLASX_NORM_FITS(problem->vector_type, problem->scalar_type);
}

static bool is_empty(const cx_problem *problem) {
    return problem->n <= 0 || problem->incx <= 0;
}

CX_FLAT static bool accepts(const cx_call *call, const cx_problem *problem) {
    return (is_empty(problem) ||
            cx_accepts_vector(call, "x", problem->x, problem->vector_type, problem->n, problem->incx)) &&
           cx_accepts_result(call, problem->result, problem->scalar_type);
}

CX_FLAT static cublasStatus_t run(const cx_call *call, const cx_problem *problem) {
    if (is_empty(problem))
        return cx_run_reduction(call, &norm, problem, NULL);
    return cx_run_reduction(call, &norm, problem, &(cx_reduce_params){.vectors = cx_vectors_of(problem)});
}

const cx_routine cx_nrm2 = {"nrm2", takes_types, accepts, run};
