#include "blas/level1.h"

bool cx_scal_takes_types(const cx_problem *problem) {
    return CUBLASX_SCALE_FITS(problem->vector_type, problem->scalar_type);
}

static bool is_empty(const cx_problem *problem) {
    return problem->n <= 0 || problem->incx <= 0;
}

bool cx_scal_accepts(const cx_call *call, const cx_problem *problem) {
    return is_empty(problem) ||
           (cx_accepts_scalar(call, "alpha", problem->alpha, problem->scalar_type) &&
            cx_accepts_vector(call, "x", problem->x, problem->vector_type, problem->n, problem->incx));
}

/* alpha = 0 multiplies like any other value, so NaN and Inf become NaN. */
cublasStatus_t cx_run_scal(const cx_call *call, const cx_problem *problem) {
    if (is_empty(problem))
        return CUBLAS_STATUS_SUCCESS;
    cx_update_params params = {cx_vector_in_place(problem),
                               .alpha = cx_scalar_from(call, problem->alpha, problem->scalar_type)};
    return cx_run_update(call, cx_scal_kernel, problem->vector_type, false, &params);
}
