#include "blas/level1.h"

bool cx_axpy_accepts(const cx_call *call, const cx_problem *problem) {
    return problem->n <= 0 ||
           (cx_accepts_scalar(call, "alpha", problem->alpha, problem->scalar_type) &&
            (cx_is_known_zero(call, problem->alpha, problem->scalar_type) || cx_accepts_pair(call, problem)));
}

CX_RARE static cublasStatus_t add_into_one(cx_call call, cudaDataType type, const cx_update_params *update) {
    cx_reduce_params params = {.vectors = update->vectors, .result = update->vectors.y, .alpha = update->alpha};
    params.vectors.y = nullptr;
    return cx_queue_reduction(&call, cx_axpy_sum_kernel, type, &params);
}

cublasStatus_t cx_run_axpy(const cx_call *call, const cx_problem *problem) {
    if (problem->n <= 0 || cx_is_known_zero(call, problem->alpha, problem->scalar_type))
        return CUBLAS_STATUS_SUCCESS;
    cx_update_params params = {cx_vectors_of(problem),
                               .alpha = cx_scalar_from(call, problem->alpha, problem->scalar_type)};
    return params.vectors.incy ? cx_run_update(call, cx_axpy_kernel, problem->vector_type, true, &params)
                               : add_into_one(*call, problem->vector_type, &params);
}
