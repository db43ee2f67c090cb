/* gemv on random data, in every mix of types and every kind of shape. */
#include "support/trials.h"

static void try_drawn(cudaDataType matrix_type, cudaDataType vector_type, int64_t elements) {
    const int64_t one = draw_size(elements), other = draw_size(elements / one);
    trial drawn =
        random_integer(&draws, 0, 1) ? plain_trial(vector_type, one, other) : plain_trial(vector_type, other, one);
    drawn.matrix_type = matrix_type;
    draw_details(&drawn);
    drawn.incy = drawn.incy ? drawn.incy : 1;
    try_gemv(&drawn);
}

TEST(every_mix_of_types_matches_the_reference) {
    int mixes = 0;
    for (size_t a = 0; a < FORMAT_COUNT; a++) {
        for (size_t v = 0; v < FORMAT_COUNT; v++) {
            if (!CUBLASX_VECTOR_FITS(number_formats[a].type, number_formats[v].type))
                continue;
            mixes++;
            for (int64_t round = 0; round < scaled(80, 30); round++)
                try_drawn(number_formats[a].type, number_formats[v].type, scaled(300000, 40000));
        }
    }
    assert_int_equal(mixes, 16);
}

static void try_both_ways(trial shape) {
    shape.trans = CUBLAS_OP_N;
    try_gemv(&shape);
    shape.trans = CUBLAS_OP_C;
    try_gemv(&shape);
}

/* Float vectors keep the sums exact, so one element lost or counted twice shows. */
static trial exact_trial(cudaDataType matrix_type, int64_t m, int64_t n) {
    trial exact = plain_trial(compute_type_of(matrix_type), m, n);
    exact.matrix_type = matrix_type;
    return exact;
}

TEST(every_shift_of_the_columns) {
    const cudaDataType types[] = {CUDA_R_64F, CUDA_R_32F, CUDA_R_16F, CUDA_R_8F_E5M2};
    for (size_t t = 0; t < COUNT(types); t++) {
        const size_t size = format_of(types[t])->bytes;
        const int64_t pack = 16 / (int64_t)size, rows[] = {pack, pack + 1, 37 * pack - 1};
        for (int64_t padding = 0; padding < pack; padding++) {
            for (size_t r = 0; r < COUNT(rows); r++) {
                trial shifted = exact_trial(types[t], rows[r], random_integer(&draws, 1, 70));
                shifted.lda += padding;
                shifted.offset_a = size * (size_t)random_integer(&draws, 0, pack - 1);
                try_both_ways(shifted);
            }
        }
    }
}

TEST(tall_wide_and_square_matrices_that_fill_the_device) {
    const cudaDataType types[] = {CUDA_R_32F, CUDA_C_64F, CUDA_R_16BF, CUDA_R_8F_E4M3};
    const int64_t elements = scaled(3000000, 100000), side = (int64_t)sqrt((double)elements) / 64 * 64;
    const int64_t rows[] = {1, 3, 16, 100, side, side + 1, elements / 100, elements / 16, elements / 3 | 1, elements};
    for (size_t t = 0; t < COUNT(types); t++) {
        for (size_t r = t % 2 ? 1 : 0; r < COUNT(rows); r += t ? 2 : 1) {
            trial large = exact_trial(types[t], rows[r], elements / rows[r]);
            large.zero_beta = r % 3 == 0;
            try_both_ways(large);
        }
    }
}

TEST(a_few_long_columns_of_odd_length) {
    const cudaDataType types[] = {CUDA_R_16F, CUDA_R_16BF, CUDA_R_8F_E4M3, CUDA_R_32F, CUDA_R_64F, CUDA_C_32F};
    for (size_t t = 0; t < 2 * COUNT(types); t++) {
        trial tall = exact_trial(types[t / 2], (scaled(200000, 20000) + draw_size(4096)) | 1,
                                 random_integer(&draws, 2, t < 8 ? 11 : 5));
        tall.incx = t % 2 ? -2 : 1;
        tall.incy = t % 3 ? 1 : -1;
        tall.zero_beta = t % 2;
        try_gemv(&tall);
    }
}

/* A pack may hold the end of one column and the start of the next. */
TEST(a_nan_stays_in_its_own_row_and_column) {
    enum { M = 11, N = 9 };
    const cudaDataType types[] = {CUDA_R_32F, CUDA_R_16F};
    for (size_t t = 0; t < COUNT(types); t++) {
        operand *A = fill_with(new_matrix(types[t], M, N, M, 0), 1),
                *x = fill_with(new_vector(types[t], INPUT, M, 1, 0), 1);
        A->values[4 * A->ld] = A->values[7 * A->ld - 1] = NAN;
        operand *rows = new_vector(types[t], OUTPUT, M, 1, 0), *columns = new_vector(types[t], OUTPUT, N, 1, 0);
        const float one = 1, zero = 0;
        assert_ok(cublasx_gemv(handle, CUBLAS_OP_N, M, N, &one, upload(A)->data, M, x->data, 1, &zero, rows->data, 1,
                               types[t], types[t], CUDA_R_32F));
        assert_ok(cublasx_gemv(handle, CUBLAS_OP_T, M, N, &one, A->data, M, x->data, 1, &zero, columns->data, 1,
                               types[t], types[t], CUDA_R_32F));
        assert_elements(rows, NAN, N, N, N, N, N, N, N, N, N, NAN);
        assert_elements(columns, M, M, M, M, NAN, M, NAN, M, M);
    }
}

TEST(results_repeat_bit_for_bit) {
    enum { M = 24 };
    const int64_t n = scaled(100000, 6000);
    operand *A = fill_randomly(new_matrix(CUDA_R_32F, M, n, M, 0), FRACTIONS),
            *x = fill_randomly(new_vector(CUDA_R_32F, INPUT, n, 1, 0), FRACTIONS);
    operand *first = new_vector(CUDA_R_32F, OUTPUT, M, 1, 0), *again = new_vector(CUDA_R_32F, OUTPUT, M, 1, 0);
    for (int run = 0; run < 10; run++) {
        float *y = run ? again->data : first->data;
        assert_ok(cublasXgemv(handle, CUBLAS_OP_N, M, n, &(float){1}, (float *)A->data, M, (float *)x->data, 1,
                              &(float){}, y, 1));
        if (run)
            assert_memory_equal(fetch(first), fetch(again), M * sizeof(number));
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(every_mix_of_types_matches_the_reference),
        ON_GPU(every_shift_of_the_columns),
        ON_GPU(tall_wide_and_square_matrices_that_fill_the_device),
        ON_GPU(a_few_long_columns_of_odd_length),
        ON_GPU(a_nan_stays_in_its_own_row_and_column),
        ON_GPU(results_repeat_bit_for_bit),
    };
    return RUN_ON_GPU(tests);
}
