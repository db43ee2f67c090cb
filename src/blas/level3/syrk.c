/* The rank k updates, as one or two products that write only a triangle. */
#include "blas/level2/bands.h"
#include "blas/level3/product.h"

static cudaDataType type_of(const cx_arguments *given, bool is_real) {
    return is_real ? cx_real_type(given->type) : given->type;
}

static cudaDataType input_type(const cx_arguments *given) {
    return given->has_int8_inputs ? CUDA_C_8I : given->type;
}

static bool has_terms(const cx_call *call, const cx_arguments *given) {
    return given->k > 0 && !cx_is_known_zero(call, given->alpha, type_of(given, given->traits & CX_REAL_ALPHA));
}

/* n by k. Any transposition means the one that suits the routine, as in cuBLAS. */
static cx_matrix factor_of(const cx_arguments *given, bool is_second, bool is_right) {
    const bool is_b = is_second && given->traits & CX_HAS_SECOND, is_plain = given->trans == CUBLAS_OP_N;
    const cx_matrix stored = {is_b ? given->B : given->A, .row_step = 1, .column_step = is_b ? given->ldb : given->lda,
                              .conjugate = given->traits & CX_CONJUGATES && CUBLASX_IS_COMPLEX(given->type) &&
                                           is_right == is_plain};
    return is_plain ? stored : cx_transposed(stored);
}

static bool accepts(const cx_call *call, const cx_arguments *given) {
    const int64_t n = given->n, rows = given->trans == CUBLAS_OP_N ? n : given->k;
    if (!cx_accepts_modes_and_sizes(call, given) || !cx_accepts_leading(call, "lda", given->lda, rows) ||
        (given->traits & CX_HAS_SECOND && !cx_accepts_leading(call, "ldb", given->ldb, rows)) ||
        !cx_accepts_leading(call, "ldc", given->ldc, n))
        return false;
    return n == 0 || (cx_accepts_scalar(call, "alpha", given->alpha, given->type) &&
                      cx_accepts_scalar(call, "beta", given->beta, given->type) &&
                      cx_accepts_matrix(call, "C", given->C, given->type, n, n, given->ldc) &&
                      (!has_terms(call, given) ||
                       (cx_accepts_view(call, "A", factor_of(given, false, false), input_type(given), n, given->k, 1) &&
                        cx_accepts_view(call, "B", factor_of(given, true, true), input_type(given), n, given->k, 1))));
}

static cublasStatus_t run(const cx_call *call, const cx_arguments *given) {
    const cudaDataType type = given->type;
    const bool is_hermitian = given->traits & CX_CONJUGATES;
    if (given->n == 0 || (!has_terms(call, given) && cx_is_known_one(call, given->beta, type_of(given, is_hermitian))))
        return CUBLAS_STATUS_SUCCESS;
    const cx_matrix c = {given->C, .row_step = 1, .column_step = given->ldc};
    cx_product product = {
        factor_of(given, false, false),
        factor_of(given, true, true),
        given->n,
        given->n,
        given->k,
        1,
        .epilogue = {c,
                     (given->traits & CX_REAL_ALPHA ? cx_real_scalar_from : cx_scalar_from)(call, given->alpha, type),
                     (is_hermitian ? cx_real_scalar_from : cx_scalar_from)(call, given->beta, type), (uint8_t)type,
                     .has_extras = true,
                     .extras = {.source = c,
                                .triangle = given->uplo == CUBLAS_FILL_MODE_LOWER ? CX_LOWER : CX_UPPER,
                                .has_real_diagonal = is_hermitian}}};
    const bool in_tf32 = cx_allows_tf32(call, &(cx_matrix_problem){0});
    if (!has_terms(call, given))
        cx_drop_terms(&product);
    const cublasStatus_t status = cx_run_product(call, product, input_type(given), in_tf32);
    if (status || !(given->traits & CX_RANK_TWO) || product.k == 0)
        return status;
    product.a = factor_of(given, true, false);
    product.b = factor_of(given, false, true);
    product.epilogue.beta = cx_unit_scalar(type, 1);
    product.epilogue.conjugates_alpha = is_hermitian;
    return cx_run_product(call, product, type, in_tf32);
}

const cx_family cx_syrk = {accepts, run};
