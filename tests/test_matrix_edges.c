/* gemm, geam and trsm at their edges: special values, empty and bad arguments, precision, graphs and workspaces. */
#include "support/graphs.h"
#include "support/matrix_trials.h"

#define N CUBLAS_OP_N
#define T CUBLAS_OP_T
#define INVALID CUBLAS_STATUS_INVALID_VALUE
#define FLOATS(operand) ((float *)(operand)->data)
#define SOLVE(m, n, alpha, A, lda, B, ldb)                                                                             \
    cublasXtrsm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, N, CUBLAS_DIAG_NON_UNIT, m, n, alpha, A, lda, B, ldb)

static const float zero = 0, one = 1, two = 2, *const none = nullptr;

static operand *filled(cudaDataType type, int64_t count, number value) {
    return fill_with(new_vector(type, OUTPUT, count, 1, 0), value);
}

static void assert_all(operand *vector, number expected) {
    const number *got = fetch(vector);
    for (int64_t i = 0; i < vector->rows; i++) {
        if (!same_number(got[i], expected))
            fail_msg("element %d is %.17g, not %.17g", (int)i, creal(got[i]), creal(expected));
    }
}

/* Sizes that reach gemv, the kernel for small matrices, tiles and split sums, and on a GPU warpgroups too. */
static void for_each_kernel(void (*check)(cudaDataType type, int64_t m, int64_t n, int64_t k, int64_t batch)) {
    const int64_t side = scaled(512, 72),
                  shapes[][4] = {{40, 1, 30, 1}, {4, 4, 4, 9}, {side, side, side, 1}, {8, 8, 2000, 1}};
    const cudaDataType types[] = {CUDA_R_16F, CUDA_R_32F, CUDA_C_64F};
    for (size_t i = 0; i < 2 * COUNT(types); i++) {
        assert_ok(cublasx_set_pointer_mode(handle, i % 2 ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST));
        for (size_t s = 0; s < COUNT(shapes); s++) {
            check(types[i / 2], shapes[s][0], shapes[s][1], shapes[s][2], shapes[s][3]);
            free_operands();
        }
    }
}

/* Multiplies matrices that each hold one value throughout, and returns C. */
static operand *multiply_uniform(cudaDataType type, const int64_t sizes[4], number alpha, number a, number b,
                                 number beta, number c) {
    const int64_t m = sizes[0], n = sizes[1], k = sizes[2], batch = sizes[3];
    operand *A = filled(type, m * k + 1, a), *B = filled(type, k * n + 1, b), *C = filled(type, m * n * batch, c);
    scalar alpha_given = new_scalar(compute_type_of(type), alpha), beta_given = new_scalar(compute_type_of(type), beta);
    assert_ok(cublasx_gemm_strided_batched(handle, N, T, m, n, k, address_of(&alpha_given), A->data, m, 0, B->data, n,
                                           0, address_of(&beta_given), C->data, m, m * n, batch, type, type,
                                           compute_type_of(type)));
    return C;
}

static void check_zero_factors(cudaDataType type, int64_t m, int64_t n, int64_t k, int64_t batch) {
    const int64_t sizes[] = {m, n, k, batch}, no_terms[] = {m, n, 0, batch};
    assert_all(multiply_uniform(type, sizes, 0, NAN, INFINITY, 2, 3), 6);
    assert_all(multiply_uniform(type, sizes, 0, NAN, NAN, 0, NAN), 0);
    assert_all(multiply_uniform(type, sizes, 1, 1, 1, 0, NAN), (double)k);
    assert_all(multiply_uniform(type, no_terms, NAN, NAN, NAN, 2, 3), 6);
}

TEST(a_zero_factor_hides_its_operands) {
    skip_with_cublas();
    for_each_kernel(check_zero_factors);
}

static void check_special_values(cudaDataType type, int64_t m, int64_t n, int64_t k, int64_t batch) {
    const int64_t sizes[] = {m, n, k, batch};
    assert_true(isnan(creal(fetch(multiply_uniform(type, sizes, 1, INFINITY, 0, 0, 0))[m * n * batch - 1])));
    if (!CUBLASX_IS_COMPLEX(type))
        assert_all(multiply_uniform(type, sizes, 1, INFINITY, 1, 1, 1), INFINITY);
}

TEST(infinities_spread_as_in_ieee_arithmetic) {
    for_each_kernel(check_special_values);
}

TEST(empty_problems_need_no_operands) {
    float *const nowhere = nullptr;
    assert_ok(cublasXgemm(handle, N, N, 0, 3, 3, &one, none, 1, none, 3, &one, nowhere, 1));
    assert_ok(cublasXgemm(handle, N, N, 3, 0, 3, &one, none, 3, none, 3, &one, nowhere, 3));
    assert_ok(cublasXgemmStridedBatched(handle, N, N, 3, 3, 3, &one, none, 3, 9, none, 3, 9, &one, nowhere, 3, 9, 0));
    assert_ok(cublasXgeam(handle, N, N, 0, 3, &one, none, 1, &one, none, 1, nowhere, 1));
    assert_ok(SOLVE(3, 0, &one, none, 3, nowhere, 3));
}

TEST(a_bad_argument_is_named_and_nothing_is_written) {
    operand *output = filled(CUDA_R_32F, 12, 7);
    const float *A = FLOATS(filled(CUDA_R_32F, 12, 1));
    float *C = FLOATS(output);
    assert_fails(cublasXgemm(handle, (cublasOperation_t)3, N, 2, 3, 4, &one, A, 2, A, 4, &one, C, 2), INVALID,
                 "transa");
    assert_fails(cublasXgemm(handle, N, N, 2, 3, -1, &one, A, 2, A, 4, &one, C, 2), INVALID, "gemm: k is -1");
    assert_fails(cublasXgemm(handle, T, N, 2, 3, 4, &one, A, 3, A, 4, &one, C, 2), INVALID, "lda is 3");
    assert_fails(cublasXgemm(handle, N, T, 2, 3, 4, &one, A, 2, A, 2, &one, C, 2), INVALID, "ldb is 2");
    assert_fails(cublasXgemm(handle, N, N, 0, 3, 4, &one, A, 1, A, 4, &one, C, 0), INVALID, "ldc is 0");
    assert_fails(cublasXgemm(handle, N, N, 2, 3, 4, none, A, 2, A, 4, &one, C, 2), INVALID, "alpha");
    assert_fails(cublasXgemm(handle, N, N, 2, 3, 4, &one, A, 2, none, 4, &one, C, 2), INVALID, "gemm: B");
    assert_fails(cublasXgemm(handle, N, N, 2, 3, 4, &one, A, INT64_MAX, A, 4, &one, C, 2), INVALID, "gemm: A");
    assert_fails(cublasXgemmStridedBatched(handle, N, N, 1, 1, 1, &one, A, 1, 1, A, 1, 1, &one, C, 1, 1, -1), INVALID,
                 "batch is -1");
    assert_fails(cublasx_gemm(handle, N, N, 1, 1, 1, &one, A, 1, A, 1, &one, C, 1, CUDA_R_32F, CUDA_R_16F, CUDA_R_32F),
                 CUBLAS_STATUS_NOT_SUPPORTED, "do not go together");
    assert_fails(cublasXgeam(handle, T, N, 3, 3, &one, C, 3, &one, A, 3, C, 3), INVALID, "is also C");
    assert_fails(SOLVE(3, 2, &one, A, 2, C, 3), INVALID, "lda is 2");
    assert_fails(
        cublasXtrsm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_FULL, N, CUBLAS_DIAG_UNIT, 3, 2, &one, A, 3, C, 3),
        INVALID, "uplo");
    assert_all(output, 7);
}

TEST(a_negative_stride_walks_a_batch_backwards) {
    skip_with_cublas();
    operand *A = VECTOR(CUDA_R_32F, 1, 2, 3), *C = VECTOR(CUDA_R_32F, 0, 0, 0);
    assert_ok(cublasXgemmStridedBatched(handle, N, N, 1, 1, 1, &two, FLOATS(A) + 2, 1, -1, FLOATS(A), 1, 0, &zero,
                                        FLOATS(C), 1, 1, 3));
    assert_elements(C, 6, 4, 2);
}

TEST(integer_results_wrap) {
    const int32_t alpha = 1 << 14, beta = 1;
    operand *A = filled(CUDA_R_8I, 64, -128), *C = filled(CUDA_R_32I, 16, 5);
    assert_ok(cublasXgemm(handle, T, N, 4, 4, 12, &alpha, (int8_t *)A->data, 16, (int8_t *)A->data, 16, &beta,
                          (int32_t *)C->data, 4));
    assert_all(C, 5 - 0x1p30); /* 12 times 2^28 is 2^32 - 2^30 */
}

TEST(floats_keep_every_bit_unless_the_math_mode_allows_tf32) {
    const int64_t side = scaled(512, 64), sizes[] = {side, side, 64, 1};
    const double beyond_tf32 = 1 + 0x1p-15;
    assert_all(multiply_uniform(CUDA_R_32F, sizes, 1, beyond_tf32, 1, 0, 0), 64 * beyond_tf32);
    skip_with_cublas();
    assert_ok(cublasx_set_math_mode(handle, CUBLAS_TF32_TENSOR_OP_MATH));
    const number rounded = fetch(multiply_uniform(CUDA_R_32F, sizes, 1, beyond_tf32, 1, 0, 0))[0];
    assert_true(rounded == 64 || rounded == 64 * beyond_tf32); /* code for sm_75 has no TF32 */
    assert_ok(cublasx_set_math_mode(handle, CUBLAS_PEDANTIC_MATH));
    assert_all(multiply_uniform(CUDA_R_32F, sizes, 1, beyond_tf32, 1, 0, 0), 64 * beyond_tf32);
}

TEST(halves_are_summed_in_float) {
    skip_with_cublas();
    assert_all(multiply_uniform(CUDA_R_16F, (int64_t[]){16, 16, 128, 1}, 0x1p-10, 256, 256, 0, 0), 8192);
}

TEST(geam_works_in_place_and_without_an_operand) {
    operand *A = VECTOR(CUDA_R_32F, 1, 2, 3, 4), *C = VECTOR(CUDA_R_32F, 10, 20, 30, 40);
    assert_ok(cublasXgeam(handle, T, N, 2, 2, &one, FLOATS(A), 2, &two, FLOATS(C), 2, FLOATS(C), 2));
    assert_elements(C, 21, 43, 62, 84);
    assert_ok(cublasXgeam(handle, T, N, 2, 2, &two, FLOATS(A), 2, &zero, none, 2, FLOATS(C), 2));
    assert_elements(C, 2, 6, 4, 8);
}

TEST(trsm_with_a_zero_alpha_gives_zeros) {
    const int64_t order = 70;
    operand *B = filled(CUDA_R_32F, order * 2, NAN);
    assert_ok(SOLVE(order, 2, &zero, none, order, FLOATS(B), order));
    assert_all(B, 0);
    skip_with_cublas();
    assert_ok(cublasx_set_pointer_mode(handle, CUBLAS_POINTER_MODE_DEVICE));
    assert_ok(SOLVE(order, 2, FLOATS(filled(CUDA_R_32F, 1, 0)), FLOATS(filled(CUDA_R_32F, order * order, NAN)), order,
                    FLOATS(fill_with(B, NAN)), order));
    assert_all(B, 0);
}

static cublasStatus_t multiply(const matrix_trial *t, const matrix_arguments *with) {
    return cublasx_gemm(handle, t->a.operation, t->b.operation, t->m, t->n, t->k, with->alpha, with->A, with->lda,
                        with->B, with->ldb, with->beta, with->C, with->ldc, t->input, t->output, t->scalar_type);
}

static cublasStatus_t multiply_in_a_graph(const matrix_trial *given, const matrix_arguments *with) {
    cudaStream_t stream = use_new_stream();
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    const cublasStatus_t status = multiply(given, with);
    run_capture_and_finish(stream);
    return status;
}

/* Its guards show a write outside it. */
static cublasStatus_t multiply_in_a_workspace(const matrix_trial *given, const matrix_arguments *with) {
    operand *workspace = new_vector(CUDA_R_32F, OUTPUT, 1 << random_integer(&draws, 8, scaled(20, 17)), 1, 0);
    assert_ok(cublasx_set_workspace(handle, workspace->data, (size_t)workspace->rows * sizeof(float)));
    const cublasStatus_t status = multiply(given, with);
    assert_ok(cublasx_set_stream(handle, nullptr));
    return status;
}

/* A long k is split, and large unaligned halves are first copied. */
static void try_products_with_temporaries(matrix_call *call) {
    const int64_t side = scaled(701, 45), shapes[][3] = {{20, 12, scaled(40001, 6001)}, {side, side, side}};
    for (size_t i = 0; i < 2 * COUNT(shapes); i++) {
        const int64_t *shape = shapes[i / 2];
        matrix_trial product =
            plain_matrix_trial(i % 2 ? CUDA_R_16F : CUDA_R_32F, CUDA_R_32F, shape[0], shape[1], shape[2], 1);
        product.call = call;
        try_gemm(&product);
    }
}

TEST(products_can_be_captured_in_a_graph) {
    try_products_with_temporaries(multiply_in_a_graph);
}

TEST(a_workspace_of_any_size_is_enough) {
    skip_with_cublas();
    for (int round = 0; round < 3; round++)
        try_products_with_temporaries(multiply_in_a_workspace);
}

TEST(a_split_product_gives_the_same_bits_every_time) {
    const int64_t k = scaled(100000, 5000);
    operand *A = fill_randomly(new_vector(CUDA_R_32F, INPUT, 8 * k, 1, 0), FRACTIONS);
    operand *first = filled(CUDA_R_32F, 64, 0), *again = filled(CUDA_R_32F, 64, 0);
    for (int round = 0; round < 4; round++) {
        assert_ok(cublasXgemm(handle, N, T, 8, 8, k, &one, FLOATS(A), 8, FLOATS(A), 8, &zero,
                              FLOATS(round ? again : first), 8));
        if (round)
            check_elements(again, fetch(first), 64, __FILE__, __LINE__);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(a_zero_factor_hides_its_operands),
        ON_GPU(infinities_spread_as_in_ieee_arithmetic),
        ON_GPU(empty_problems_need_no_operands),
        ON_GPU(a_bad_argument_is_named_and_nothing_is_written),
        ON_GPU(a_negative_stride_walks_a_batch_backwards),
        ON_GPU(integer_results_wrap),
        ON_GPU(floats_keep_every_bit_unless_the_math_mode_allows_tf32),
        ON_GPU(halves_are_summed_in_float),
        ON_GPU(geam_works_in_place_and_without_an_operand),
        ON_GPU(trsm_with_a_zero_alpha_gives_zeros),
        ON_GPU(products_can_be_captured_in_a_graph),
        ON_GPU(a_workspace_of_any_size_is_enough),
        ON_GPU(a_split_product_gives_the_same_bits_every_time),
    };
    return RUN_ON_GPU(tests);
}
