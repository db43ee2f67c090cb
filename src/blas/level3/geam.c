#include "blas/level3/matmul.h"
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

/* `params` may be the start of a longer struct. */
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
    const bool turns = target.row_step != 1;
    cx_geam_params params = {.a = turns ? cx_transposed(source) : source,
                             .c = turns ? cx_transposed(target) : target,
                             .m = turns ? n : m,
                             .n = turns ? m : n};
    params.a.conjugate = false;
    params.alpha = cx_unit_scalar(CUDA_C_64F, 1);
    params.beta = cx_unit_scalar(CUDA_C_64F, 0);
    return launch(call, (type == CUDA_C_64F ? cx_geam_kernel : cx_copy_matrix_kernel)(type), type, batch, &params);
}

static bool needs_doubles(cudaDataType type) {
    return type == CUDA_R_64F || type == CUDA_R_32I;
}

cublasStatus_t cx_convert(const cx_call *call, cx_conversion given) {
    if (given.m == 0 || given.n == 0)
        return CUBLAS_STATUS_SUCCESS;
    const cudaDataType type = given.c.type;
    const bool is_geam = CUBLASX_IS_COMPLEX(type), in_doubles = needs_doubles(type) || needs_doubles(given.a.type) ||
                                                                needs_doubles(given.b.type) ||
                                                                needs_doubles(given.alpha.type);
    const cudaDataType sum_type = is_geam ? type : in_doubles ? CUDA_R_64F : CUDA_R_32F;
    cx_convert_params params = {
        {given.a.view, given.b.view, given.c.view, given.m, given.n, given.alpha, .beta = given.beta},
        given.c.scales.address,
        given.c.amax,
        (uint8_t)given.a.type,
        (uint8_t)given.b.type,
        (uint8_t)type};
    cx_geam_params *sum = &params.sum;
    if (given.c.view.row_step != 1)
        *sum = (cx_geam_params){cx_transposed(sum->a), cx_transposed(sum->b), cx_transposed(sum->c), given.n, given.m,
                                given.alpha,           .beta = given.beta};
    const int64_t most = cx_items_in_a_grid(given.m, given.n, given.batch);
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    for (int64_t left = given.batch; left > 0 && !status; left -= most) {
        const int64_t items = cx_min(most, left);
        status = launch(call, (is_geam ? cx_geam_kernel : cx_convert_kernel)(sum_type), sum_type, items, sum);
        sum->a = cx_from_item(sum->a, items);
        sum->b = cx_from_item(sum->b, items);
        sum->c = cx_from_item(sum->c, items);
    }
    return status;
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
