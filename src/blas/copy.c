#include "blas/level1.h"

cublasStatus_t cx_run_copy(const cx_call *call, const cx_problem *problem) {
    if (problem->n <= 0)
        return CUBLAS_STATUS_SUCCESS;
    cx_update_params params = {.vectors = cx_vectors_of(problem)};
    cx_vectors *vectors = &params.vectors;
    if (vectors->incy == 0) { /* only the last element stays */
        vectors->x =
            (char *)vectors->x + (vectors->packs - 1) * vectors->incx * (int64_t)cx_size_of(problem->vector_type);
        vectors->packs = 1;
    }
    return cx_run_update(call, cx_copy_kernel, problem->vector_type, false, &params);
}
