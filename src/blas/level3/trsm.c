/* trsm halves the triangle until a kernel can solve with it, and joins the halves with products. Every side and
 * transposition is first made a x = alpha b, by changing the views. */
#include "blas/level3/product.h"

static int64_t order_of(const cx_matrix_problem *problem) {
    return problem->side == CUBLAS_SIDE_LEFT ? problem->m : problem->n;
}

static bool is_empty(const cx_matrix_problem *problem) {
    return problem->m == 0 || problem->n == 0 || problem->batch == 0;
}

static bool accepts(const cx_call *call, const cx_matrix_problem *problem) {
    const int64_t m = problem->m, n = problem->n, order = order_of(problem);
    if (!cx_accepts_triangle(call, problem->side, problem->uplo, problem->diag) ||
        !cx_accepts_operation(call, "trans", problem->A.operation) || !cx_accepts_size(call, "m", m) ||
        !cx_accepts_size(call, "n", n) || !cx_accepts_ld(call, "lda", &problem->A, order, order) ||
        !cx_accepts_ld(call, "ldb", &problem->C, m, n) || !cx_accepts_size(call, "batch", problem->batch))
        return false;
    return is_empty(problem) ||
           (cx_accepts_scalar(call, "alpha", problem->alpha, problem->scalar_type) &&
            (cx_is_known_zero(call, problem->alpha, problem->scalar_type) ||
             cx_accepts_view(call, "A", cx_view_of(problem, &problem->A), problem->input_type, order, order,
                             problem->batch)) &&
            cx_accepts_view(call, "B", cx_view_of(problem, &problem->C), problem->output_type, m, n, problem->batch));
}

static cublasStatus_t substitute(const cx_triangular_system *system, int64_t first, int64_t order, bool scales) {
    /* An upper triangle is a lower one with its rows and columns reversed. */
    const int64_t start = system->upper ? first + order - 1 : first, direction = system->upper ? -1 : 1;
    cx_matrix a = cx_from_element(system->a, start, start), b = cx_from_element(system->b, start, 0);
    a.row_step *= direction;
    a.column_step *= direction;
    b.row_step *= direction;
    const int most_order = 1 << cx_log2_above(cx_max(order, CX_LEAST_TRSM_ORDER));
    cx_trsm_params params = {.columns = system->columns,
                             .alpha = system->alpha,
                             .item_blocks = cx_divisor_of(cx_divide_up(system->columns, CX_TRSM_COLUMNS(most_order))),
                             .order = (uint8_t)order,
                             .scales = scales,
                             .unit_diagonal = system->unit_diagonal};
    const int64_t most = cx_items_in_a_grid(order, system->columns, system->batch);
    const void *kernel = cx_trsm_kernel(system->type, most_order);
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    for (int64_t item = 0; item < system->batch && !status; item += most) {
        params.a = cx_from_item(a, item);
        params.b = cx_from_item(b, item);
        const cx_grid grid = {.blocks = (uint32_t)(params.item_blocks.value * cx_min(most, system->batch - item)),
                              .threads = CX_TRSM_THREADS(most_order)};
        status = cx_launch_grid(&system->call->queue, kernel, &params, grid);
    }
    return status;
}

/* Solves for `order` rows from `first`. If `scales`, b has yet to be multiplied by alpha there. */
/* NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the order */
static cublasStatus_t solve(const cx_triangular_system *system, int64_t first, int64_t order, bool scales) {
    const int64_t block = CX_TRSM_ORDER(cx_size_of(system->type));
    if (order <= block)
        return substitute(system, first, order, scales);
    const int64_t top = cx_divide_up(order, 2 * block) * block;
    const int64_t early = system->upper ? first + top : first, late = system->upper ? first : first + top;
    const int64_t early_rows = system->upper ? order - top : top, late_rows = order - early_rows;
    const cx_product update = {.a = cx_from_element(system->a, late, early),
                               .b = cx_transposed(cx_from_element(system->b, early, 0)),
                               .m = late_rows,
                               .n = system->columns,
                               .k = early_rows,
                               .batch = system->batch,
                               .epilogue = {.c = cx_from_element(system->b, late, 0),
                                            .alpha = cx_unit_scalar(system->type, -1),
                                            .beta = scales ? system->alpha : cx_unit_scalar(system->type, 1),
                                            .type = (uint8_t)system->type}};
    cublasStatus_t status = solve(system, early, early_rows, scales);
    if (!status)
        status = cx_run_product(system->call, update, system->type, system->allows_tf32);
    return status ? status : solve(system, late, late_rows, false);
}

cublasStatus_t cx_solve_triangles(const cx_triangular_system *system) {
    return solve(system, 0, system->order, true);
}

static cublasStatus_t run(const cx_call *call, const cx_matrix_problem *problem) {
    if (is_empty(problem))
        return CUBLAS_STATUS_SUCCESS;
    if (cx_is_known_zero(call, problem->alpha, problem->scalar_type)) {
        cx_matrix_problem clearing = *problem;
        clearing.beta = problem->alpha;
        return cx_gemm.run(call, &clearing);
    }
    const int64_t order = order_of(problem);
    const cx_matrix a = cx_without_idle_steps(cx_view_of(problem, &problem->A), order, order, problem->batch),
                    b = cx_without_idle_steps(cx_view_of(problem, &problem->C), problem->m, problem->n, problem->batch);
    const bool right = problem->side == CUBLAS_SIDE_RIGHT, transposed = problem->A.operation != CUBLAS_OP_N;
    const cx_triangular_system system = {.call = call,
                                         .a = right ? cx_transposed(a) : a,
                                         .b = right ? cx_transposed(b) : b,
                                         .order = order,
                                         .columns = right ? problem->m : problem->n,
                                         .batch = problem->batch,
                                         .alpha = cx_scalar_from(call, problem->alpha, problem->scalar_type),
                                         .type = problem->input_type,
                                         .upper = (problem->uplo == CUBLAS_FILL_MODE_UPPER) ^ transposed ^ right,
                                         .unit_diagonal = problem->diag == CUBLAS_DIAG_UNIT,
                                         .allows_tf32 = cx_allows_tf32(call, problem)};
    return cx_solve_triangles(&system);
}

const cx_matrix_routine cx_trsm = {"trsm", cx_has_one_wide_type, accepts, run};
