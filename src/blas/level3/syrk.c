/* The rank k updates, as products that write only a triangle. */
#include "blas/level2/bands.h"
#include "blas/level3/product.h"

enum { LARGEST_TILE = 128, LEAST_CORNER_DEPTH = 512, LEAST_JOINED_ORDER = 1024, LARGEST_JOINED_DEPTH = 256 };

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

/* A triangle's tiles are seldom a whole number of rounds of the multiprocessors. This is the order of a corner that
 * holds the few left over, which is better done apart in smaller tiles; or 0. */
static int64_t corner_of(const cx_call *call, const cx_product *product, cudaDataType type) {
    const int64_t across = cx_divide_up(product->n, LARGEST_TILE), tiles = across * (across + 1) / 2,
                  round = cx_divide_up(call->queue.context->device.multiprocessors, 1 + CUBLASX_IS_COMPLEX(type)),
                  spare = tiles % round;
    if (tiles < round || spare == 0 || spare > round / 3 || product->k < LEAST_CORNER_DEPTH)
        return 0;
    int64_t corner = 1;
    while (corner * (corner + 1) / 2 < spare)
        corner++;
    return product->n - (across - corner) * LARGEST_TILE;
}

static cublasStatus_t run_triangle(const cx_call *call, cx_product product, cudaDataType type) {
    const bool in_tf32 = cx_allows_tf32(call, &(cx_matrix_problem){});
    const int64_t corner = corner_of(call, &product, type), first = product.n - corner;
    cx_product last = product;
    *(product.epilogue.triangle == CX_LOWER ? &product.n : &product.m) = first;
    const cublasStatus_t status = cx_run_product(call, product, type, in_tf32);
    if (status || !corner)
        return status;
    last.m = last.n = corner;
    last.a = cx_from_element(last.a, first, 0);
    last.b = cx_from_element(last.b, first, 0);
    last.epilogue.c = cx_from_element(last.epilogue.c, first, first);
    return cx_run_product(call, last, type, in_tf32);
}

/* The two halves of a rank 2k update are each other's transposes, so one whole product gives both. False if that would
 * take more memory than A and B do, or there is none. */
static bool try_whole_product(cx_call call, const cx_arguments *given, cx_product product, cublasStatus_t *status) {
    const int64_t n = given->n;
    const size_t bytes = (size_t)(n * n) * cx_size_of(given->type);
    const cx_temporary whole = n / 2 <= product.k ? cx_try_temporary(&call, bytes) : (cx_temporary){};
    if (!whole.memory)
        return false;
    cx_band_map_params sum = {cx_band_of(given, given->C, given->ldc), cx_full_band(whole.memory, n, n, n),
                              .alpha = product.epilogue.beta, .conjugates = given->traits & CX_CONJUGATES};
    product.epilogue = (cx_epilogue){{whole.memory, .row_step = 1, .column_step = n},
                                     product.epilogue.alpha,
                                     cx_unit_scalar(given->type, 0),
                                     .type = (uint8_t)given->type};
    *status = cx_run_product(&call, product, given->type, cx_allows_tf32(&call, &(cx_matrix_problem){}));
    *status = cx_give_back_temporary(whole, call.queue.stream,
                                     *status ? *status : cx_map_band(&call, cx_mirrored_sum_kernel, given->type, &sum));
    return true;
}

/* A shallow update takes as long as its passes over c. With A, B and A again side by side, the first two times the last
 * two give both halves in one. A complex Hermitian update has no such form, since its halves' alphas differ. */
static bool try_joined_factors(cx_call call, const cx_arguments *given, cx_product product, cublasStatus_t *status) {
    const cudaDataType type = given->type;
    const int64_t n = given->n, k = product.k, ld = cx_divide_up(n, CX_WARP) * CX_WARP;
    if (n < LEAST_JOINED_ORDER || k > LARGEST_JOINED_DEPTH || product.a.conjugate || product.b.conjugate)
        return false;
    const cx_temporary joined = cx_try_temporary(&call, (size_t)(3 * k * ld) * cx_size_of(type));
    if (!joined.memory)
        return false;
    const cx_matrix first = {joined.memory, .row_step = 1, .column_step = ld}, second = cx_from_element(first, 0, k);
    cx_matrix first_and_third = first;
    first_and_third.stride = 2 * k * ld;
    *status = cx_copy_matrices(&call, product.a, first_and_third, type, n, k, 2);
    if (!*status)
        *status = cx_copy_matrices(&call, product.b, second, type, n, k, 1);
    product.a = first;
    product.b = second;
    product.k = 2 * k;
    *status = cx_give_back_temporary(joined, call.queue.stream, *status ? *status : run_triangle(&call, product, type));
    return true;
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
                     .triangle = given->uplo == CUBLAS_FILL_MODE_LOWER ? CX_LOWER : CX_UPPER,
                     .has_real_diagonal = is_hermitian}};
    if (!has_terms(call, given))
        cx_drop_terms(&product);
    const bool has_second_half = given->traits & CX_RANK_TWO && product.k > 0;
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    if (has_second_half &&
        (try_whole_product(*call, given, product, &status) || try_joined_factors(*call, given, product, &status)))
        return status;
    status = run_triangle(call, product, input_type(given));
    if (status || !has_second_half)
        return status;
    product.a = factor_of(given, true, false);
    product.b = factor_of(given, false, true);
    product.epilogue.beta = cx_unit_scalar(type, 1);
    product.epilogue.conjugates_alpha = is_hermitian;
    return run_triangle(call, product, type);
}

const cx_family cx_syrk = {accepts, run};
