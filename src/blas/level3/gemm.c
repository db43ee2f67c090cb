/* gemm in all its forms, and batched gemv, as products. */
#include "blas/level3/product.h"

static bool takes_types(const cx_matrix_problem *problem) {
    return CUBLASX_PRODUCT_FITS(problem->input_type, problem->output_type) &&
           CUBLASX_SCALAR_FITS(problem->output_type, problem->scalar_type);
}

static bool is_empty(const cx_product *product) {
    return product->m == 0 || product->n == 0 || product->batch == 0;
}

static bool has_terms(const cx_call *call, const cx_matrix_problem *problem, const cx_product *product) {
    return product->k > 0 && !cx_is_known_zero(call, problem->alpha, problem->scalar_type);
}

static bool accepts_operands(const cx_call *call, const cx_matrix_problem *problem, const cx_product *product,
                             const char *b_name, const char *c_name) {
    if (is_empty(product))
        return true;
    if (!cx_accepts_scalar(call, "alpha", problem->alpha, problem->scalar_type) ||
        !cx_accepts_scalar(call, "beta", problem->beta, problem->scalar_type))
        return false;
    if (has_terms(call, problem, product) &&
        !(cx_accepts_view(call, "A", product->a, problem->input_type, product->m, product->k, product->batch) &&
          cx_accepts_view(call, b_name, product->b, problem->input_type, product->n, product->k, product->batch)))
        return false;
    return cx_accepts_view(call, c_name, product->epilogue.c, problem->output_type, product->m, product->n,
                           product->batch);
}

static cublasStatus_t run_product(const cx_call *call, const cx_matrix_problem *problem, cx_product product) {
    if (is_empty(&product))
        return CUBLAS_STATUS_SUCCESS;
    product.epilogue.alpha = cx_scalar_from(call, problem->alpha, problem->scalar_type);
    product.epilogue.beta = cx_scalar_from(call, problem->beta, problem->scalar_type);
    product.epilogue.type = (uint8_t)problem->output_type;
    if (!has_terms(call, problem, &product)) {
        if (cx_is_known_one(call, problem->beta, problem->scalar_type))
            return CUBLAS_STATUS_SUCCESS;
        cx_drop_terms(&product);
    }
    return cx_run_product(call, product, problem->input_type, cx_allows_tf32(call, problem));
}

static cx_product gemm_product(const cx_matrix_problem *problem) {
    return (cx_product){.a = cx_view_of(problem, &problem->A),
                        .b = cx_transposed(cx_view_of(problem, &problem->B)),
                        .m = problem->m,
                        .n = problem->n,
                        .k = problem->k,
                        .batch = problem->batch,
                        .epilogue.c = cx_view_of(problem, &problem->C)};
}

static bool accepts_gemm(const cx_call *call, const cx_matrix_problem *problem) {
    const cx_product product = gemm_product(problem);
    return cx_accepts_operation(call, "transa", problem->A.operation) &&
           cx_accepts_operation(call, "transb", problem->B.operation) && cx_accepts_size(call, "m", problem->m) &&
           cx_accepts_size(call, "n", problem->n) && cx_accepts_size(call, "k", problem->k) &&
           cx_accepts_ld(call, "lda", &problem->A, problem->m, problem->k) &&
           cx_accepts_ld(call, "ldb", &problem->B, problem->k, problem->n) &&
           cx_accepts_ld(call, "ldc", &problem->C, problem->m, problem->n) &&
           cx_accepts_size(call, "batch", problem->batch) && accepts_operands(call, problem, &product, "B", "C");
}

static cublasStatus_t run_gemm(const cx_call *call, const cx_matrix_problem *problem) {
    return run_product(call, problem, gemm_product(problem));
}

static cx_matrix as_column(const cx_matrix_problem *problem, const cx_matrix_argument *vector) {
    return (cx_matrix){
        .address = vector->address, .row_step = vector->ld, .stride = vector->stride, .indirect = problem->indirect};
}

/* As in Netlib, an empty matrix leaves y alone, whatever beta is. */
static cx_product gemv_product(const cx_matrix_problem *problem) {
    const bool plain = problem->A.operation == CUBLAS_OP_N;
    return (cx_product){.a = cx_view_of(problem, &problem->A),
                        .b = cx_transposed(as_column(problem, &problem->B)),
                        .m = plain ? problem->m : problem->n,
                        .n = problem->m > 0 && problem->n > 0,
                        .k = plain ? problem->n : problem->m,
                        .batch = problem->batch,
                        .epilogue.c = as_column(problem, &problem->C)};
}

static bool accepts_gemv(const cx_call *call, const cx_matrix_problem *problem) {
    const cx_product product = gemv_product(problem);
    if (!cx_accepts_operation(call, "trans", problem->A.operation) || !cx_accepts_size(call, "m", problem->m) ||
        !cx_accepts_size(call, "n", problem->n) || !cx_accepts_size(call, "batch", problem->batch))
        return false;
    return is_empty(&product) || (cx_accepts_ld(call, "lda", &problem->A, product.m, product.k) &&
                                  (problem->C.ld != 0 || cx_refuse(call, "incy", 0, "not be zero")) &&
                                  accepts_operands(call, problem, &product, "x", "y"));
}

/* A vector with a negative increment starts at its highest address. */
static cublasStatus_t run_gemv(const cx_call *call, const cx_matrix_problem *problem) {
    cx_product product = gemv_product(problem);
    if (is_empty(&product))
        return CUBLAS_STATUS_SUCCESS;
    if (problem->B.ld < 0 && has_terms(call, problem, &product))
        product.b = cx_from_element(product.b, 0, 1 - product.k);
    if (problem->C.ld < 0)
        product.epilogue.c = cx_from_element(product.epilogue.c, 1 - product.m, 0);
    return run_product(call, problem, product);
}

const cx_matrix_routine cx_gemm = {"gemm", takes_types, accepts_gemm, run_gemm};
const cx_matrix_routine cx_batched_gemv = {"batched gemv", takes_types, accepts_gemv, run_gemv};
