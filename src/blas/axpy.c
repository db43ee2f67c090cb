#include "blas/level1.h"

CX_FLAT static bool accepts(const cx_call *call, const cx_problem *problem) {
    return problem->n <= 0 ||
           (cx_accepts_scalar(call, "alpha", problem->alpha, problem->scalar_type) &&
            (cx_is_known_zero(call, problem->alpha, problem->scalar_type) || cx_accepts_pair(call, problem)));
}

CX_FLAT static cublasStatus_t run(const cx_call *call, const cx_problem *problem) {
    if (problem->n <= 0 || cx_is_known_zero(call, problem->alpha, problem->scalar_type))
        return CUBLAS_STATUS_SUCCESS;
    const cx_vectors vectors = cx_vectors_of(problem);
    const cx_scalar alpha = cx_scalar_from(call, problem->alpha, problem->scalar_type);
    if (vectors.incy != 0)
        return cx_run_update(call, cx_axpy_kernel, problem->vector_type, true,
                             &(cx_update_params){vectors, .alpha = alpha});

    cx_reduce_params params = {.vectors = vectors, .result = vectors.y, .alpha = alpha};
    params.vectors.y = NULL;
    return cx_queue_reduction(call, cx_axpy_sum_kernel, problem->vector_type, &params);
}

const cx_routine cx_axpy = {"axpy", cx_scalar_fits_vectors, accepts, run};
