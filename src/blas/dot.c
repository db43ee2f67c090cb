#include "blas/level1.h"

static const cx_reduction dot = {.kernel = cx_dot_kernel};

bool cx_dot_accepts(const cx_call *call, const cx_problem *problem) {
    return cx_accepts_pair(call, problem) && cx_accepts_result(call, problem->result, problem->scalar_type);
}

static cublasStatus_t run(const cx_call *call, const cx_problem *problem, bool conjugate) {
    if (problem->n <= 0)
        return cx_run_reduction(call, &dot, problem, nullptr);
    return cx_run_reduction(call, &dot, problem,
                            &(cx_reduce_params){.vectors = cx_vectors_of(problem), .conjugate = conjugate});
}

cublasStatus_t cx_run_dot(const cx_call *call, const cx_problem *problem) {
    return run(call, problem, true);
}

cublasStatus_t cx_run_dotu(const cx_call *call, const cx_problem *problem) {
    return run(call, problem, false);
}
