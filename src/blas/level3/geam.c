#include "blas/level3/product.h"

static bool is_empty(const cx_matrix_problem *problem) {
    return problem->m == 0 || problem->n == 0;
}

static bool accepts_term(const cx_call *call, const cx_matrix_problem *problem, const char *name,
                         const cx_matrix_argument *term, const void *factor) {
    if (term->address == problem->C.address && (term->operation != CUBLAS_OP_N || term->ld != problem->C.ld))
        return cx_refuse_because(call, name,
                                 "is also C, so it must not be transposed, and must have C's leading dimension");
    /* A factor on the device may be zero, which is how callers leave an operand out. */
    return cx_is_known_zero(call, factor, problem->scalar_type) || (call->device_scalars && !term->address) ||
           cx_accepts_view(call, name, cx_view_of(problem, term), problem->input_type, problem->m, problem->n, 1);
}

static bool accepts(const cx_call *call, const cx_matrix_problem *problem) {
    const int64_t m = problem->m, n = problem->n;
    if (!cx_accepts_operation(call, "transa", problem->A.operation) ||
        !cx_accepts_operation(call, "transb", problem->B.operation) || !cx_accepts_size(call, "m", m) ||
        !cx_accepts_size(call, "n", n) || !cx_accepts_ld(call, "lda", &problem->A, m, n) ||
        !cx_accepts_ld(call, "ldb", &problem->B, m, n) || !cx_accepts_ld(call, "ldc", &problem->C, m, n))
        return false;
    return is_empty(problem) ||
           (cx_accepts_scalar(call, "alpha", problem->alpha, problem->scalar_type) &&
            cx_accepts_scalar(call, "beta", problem->beta, problem->scalar_type) &&
            cx_accepts_view(call, "C", cx_view_of(problem, &problem->C), problem->output_type, m, n, 1) &&
            accepts_term(call, problem, "A", &problem->A, problem->alpha) &&
            accepts_term(call, problem, "B", &problem->B, problem->beta));
}

static cublasStatus_t launch(const cx_call *call, const void *kernel, cudaDataType type, int64_t batch,
                             cx_geam_params *params) {
    const int64_t side = CX_GEAM_TILE(cx_size_of(type));
    params->a = cx_without_idle_steps(params->a, params->m, params->n, batch);
    params->b = cx_without_idle_steps(params->b, params->m, params->n, batch);
    params->c = cx_without_idle_steps(params->c, params->m, params->n, batch);
    params->tiling = cx_tiling_of(cx_divide_up(params->m, side), cx_divide_up(params->n, side));
    return cx_launch(&call->queue, kernel, params, (uint32_t)(params->tiling.per_item.value * batch));
}

cublasStatus_t cx_copy_matrices(const cx_call *call, cx_matrix source, cx_matrix target, cudaDataType type, int64_t m,
                                int64_t n, int64_t batch) {
    return launch(call, cx_copy_matrix_kernel(type), type, batch,
                  &(cx_geam_params){.a = source, .c = target, .m = m, .n = n});
}

static cublasStatus_t run(const cx_call *call, const cx_matrix_problem *problem) {
    if (is_empty(problem))
        return CUBLAS_STATUS_SUCCESS;
    cx_geam_params params = {.a = cx_view_of(problem, &problem->A),
                             .b = cx_view_of(problem, &problem->B),
                             .c = cx_view_of(problem, &problem->C),
                             .m = problem->m,
                             .n = problem->n,
                             .alpha = cx_scalar_from(call, problem->alpha, problem->scalar_type),
                             .beta = cx_scalar_from(call, problem->beta, problem->scalar_type)};
    return launch(call, cx_geam_kernel(problem->input_type), problem->input_type, 1, &params);
}

const cx_matrix_routine cx_geam = {"geam", cx_has_one_wide_type, accepts, run};
