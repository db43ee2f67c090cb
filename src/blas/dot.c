#include "blas/level1.h"

static const cx_reduction dot = {.kernel = cx_dot_kernel};

CX_FLAT static bool accepts(const cx_call *call, const cx_problem *problem) {
    return cx_accepts_pair(call, problem) && cx_accepts_result(call, problem->result, problem->scalar_type);
}

static cublasStatus_t run(const cx_call *call, const cx_problem *problem, bool conjugate) {
    if (problem->n <= 0)
        return cx_run_reduction(call, &dot, problem, NULL);
    return cx_run_reduction(call, &dot, problem,
                            &(cx_reduce_params){.vectors = cx_vectors_of(problem), .conjugate = conjugate});
}

CX_FLAT static cublasStatus_t run_conjugated(const cx_call *call, const cx_problem *problem) {
    return run(call, problem, true);
}

CX_FLAT static cublasStatus_t run_plain(const cx_call *call, const cx_problem *problem) {
    return run(call, problem, false);
}

const cx_routine cx_dot = {"dot", cx_scalar_fits_vectors, accepts, run_conjugated};
const cx_routine cx_dotu = {"dotu", cx_scalar_fits_vectors, accepts, run_plain};
