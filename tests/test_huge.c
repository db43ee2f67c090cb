/* Sizes and strides whose offsets do not fit in 32 bits. */
#include "support/operand.h"

static const int64_t giga = (int64_t)1 << 30;
static const float one = 1, zero = 0;

static void *memory;

static void *allocate_or_skip(size_t bytes) {
    if (cudaMalloc(&memory, bytes) != cudaSuccess)
        skip();
    return memory;
}

static int release(void **state) {
    assert_cuda(cudaFree(memory));
    memory = nullptr;
    return close_handle(state);
}

static void poke(cudaDataType type, void *array, int64_t index, number value) {
    unsigned char element[LARGEST_ELEMENT];
    store_number(type, element, value);
    assert_cuda(cudaMemcpy((char *)array + (size_t)index * format_of(type)->bytes, element, format_of(type)->bytes,
                           cudaMemcpyDefault));
}

static number peek(cudaDataType type, const void *array, int64_t index) {
    unsigned char element[LARGEST_ELEMENT];
    assert_cuda(cudaMemcpy(element, (const char *)array + (size_t)index * format_of(type)->bytes,
                           format_of(type)->bytes, cudaMemcpyDefault));
    return load_number(type, element);
}

TEST(increments_and_lda_of_two_to_the_thirty) {
    float *x = allocate_or_skip((size_t)(4 * giga + 8) * sizeof *x), result = 0;
    for (int64_t j = 0; j < 5; j++) {
        for (int64_t i = 0; i < 5; i++)
            poke(CUDA_R_32F, x, j * giga + i, (double)(j + 1 + 10 * i));
    }
    operand *y = VECTOR(CUDA_R_32F, 1, 1, 1, 1, 1), *out = new_vector(CUDA_R_32F, OUTPUT, 5, 1, 0);
    float *ones = y->data, *o = out->data;
    assert_ok(cublasXdot(handle, 5, x, giga, ones, 1, &result));
    assert_true(result == 15);
    assert_ok(cublasXcopy(handle, 5, x, -giga, o, 1));
    assert_elements(out, 5, 4, 3, 2, 1);
    assert_ok(cublasXgemv(handle, CUBLAS_OP_N, 5, 5, &one, x, giga, ones, 1, &zero, o, 1));
    assert_elements(out, 15, 65, 115, 165, 215);
    assert_ok(cublasXgemv(handle, CUBLAS_OP_T, 5, 5, &one, x, giga, ones, 1, &zero, o, 1));
    assert_elements(out, 105, 110, 115, 120, 125);
    assert_ok(cublasXaxpy(handle, 5, &one, ones, 1, x, giga));
    assert_ok(cublasXscal(handle, 5, &(float){2}, x, giga));
    assert_true(peek(CUDA_R_32F, x, 4 * giga) == 12);
}

TEST(vectors_past_two_to_the_thirty_two) {
    skip_on_emulator();
    const int64_t n = 4 * giga + 1003;
    cublasx_half *x = allocate_or_skip(2 * (size_t)(n + 5) * sizeof *x), *y = x + n + 5, result;
    assert_cuda(cudaMemsetAsync(x, 0, 2 * (size_t)(n + 5) * sizeof *x, nullptr));
    poke(CUDA_R_16F, x, 2 * giga + 1, 3);
    poke(CUDA_R_16F, x, n - 1, 4);
    assert_ok(cublasXcopy(handle, n, x, 1, y, 1));
    assert_ok(cublasXaxpy(handle, n, &one, x, 1, y, 1));
    assert_ok(cublasXscal(handle, n, &(float){2}, y, 1));
    assert_true(peek(CUDA_R_16F, y, n - 1) == 16);
    assert_ok(cublasXdot(handle, n, x, 1, y, 1, &result));
    assert_true(load_number(CUDA_R_16F, &result) == 100);
    assert_ok(cublasXnrm2(handle, n, y, 1, &result));
    assert_true(load_number(CUDA_R_16F, &result) == 20);
}

TEST(matrices_with_more_than_two_to_the_thirty_two_rows_or_columns) {
    skip_on_emulator();
    const cudaDataType type = CUDA_R_8F_E4M3;
    const int64_t n = 4 * giga + 1003, last = n - 1;
    cublasx_fp8_e4m3 *A = allocate_or_skip(3 * (size_t)n + 2), *v = A + 2 * n, *pair = v + n;
    assert_cuda(cudaMemsetAsync(A, 0, 3 * (size_t)n, nullptr));
    poke(type, A, 2 * n - 1, 3);
    for (int wide = 0; wide < 2; wide++) {
        const int64_t m = wide ? 2 : n, columns = wide ? n : 2;
        poke(type, pair, 0, 1);
        poke(type, pair, 1, 2);
        poke(type, v, last, 0);
        assert_ok(cublasXgemv(handle, wide ? CUBLAS_OP_T : CUBLAS_OP_N, m, columns, &one, A, m, pair, 1, &zero, v, 1));
        assert_true(peek(type, v, last) == 6 && peek(type, v, last - 1) == 0);
        assert_ok(cublasXgemv(handle, wide ? CUBLAS_OP_N : CUBLAS_OP_T, m, columns, &one, A, m, v, 1, &zero, pair, 1));
        assert_true(peek(type, pair, 0) == 0 && peek(type, pair, 1) == 18);
    }
}

TEST(products_with_leading_dimensions_of_two_to_the_thirty) {
    float *A = allocate_or_skip((size_t)(4 * giga + 8) * sizeof *A);
    for (int64_t j = 0; j < 5; j++) {
        poke(CUDA_R_32F, A, j * giga, 1);
        poke(CUDA_R_32F, A, j * giga + 1, (double)j);
    }
    operand *C = new_vector(CUDA_R_32F, OUTPUT, 4, 1, 0);
    assert_ok(
        cublasXgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 2, 2, 5, &one, A, giga, A, giga, &zero, (float *)C->data, 2));
    assert_elements(C, 5, 10, 10, 30);
    assert_ok(
        cublasXgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 5, 2, &one, (float *)C->data, 2, A, giga, &zero, A + 4, giga));
    assert_true(peek(CUDA_R_32F, A, 4 * giga + 5) == 130);
}

TEST(products_past_two_to_the_thirty_one) {
    skip_on_emulator();
    skip_with_cublas();
    const int64_t count = 2 * giga + 1003;
    cublasx_half *x = allocate_or_skip(2 * (size_t)(count + 1) * sizeof *x), *y = x + count;
    operand *factors = VECTOR(CUDA_R_16F, 2, 3, 4, 5), *sums = new_vector(CUDA_R_32F, OUTPUT, 4, 1, 0);
    const cublasx_half *B = factors->data;
    assert_cuda(cudaMemsetAsync(x, 0, 2 * (size_t)(count + 1) * sizeof *x, nullptr));
    poke(CUDA_R_16F, x, count - 1, 7);
    assert_ok(cublasXgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, x, 1, 1, B, 1, 0, &zero, y, 1,
                                        1, count));
    assert_true(peek(CUDA_R_16F, y, count - 1) == 14);
    assert_ok(
        cublasXgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 2, 2, count, &one, x, 2, x, 2, &zero, (float *)sums->data, 2));
    assert_elements(sums, 49, 0, 0, 196);
    assert_ok(cublasXgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, count / 2, 2, 2, &one, x + 1, count / 2, B, 2, &zero, y,
                          count / 2));
    assert_true(peek(CUDA_R_16F, y, count - 2) == 35);
}

TEST(triangles_with_leading_dimensions_of_two_to_the_thirty) {
    skip_with_cublas();
    const cublasFillMode_t upper = CUBLAS_FILL_MODE_UPPER;
    float *A = allocate_or_skip((size_t)(4 * giga + 8) * sizeof *A);
    operand *ones = VECTOR(CUDA_R_32F, 1, 1, 1, 1, 1), *x = VECTOR(CUDA_R_32F, 1, 2, 3, 4, 5),
            *y = VECTOR(CUDA_R_32F, 0, 0, 0, 0, 0);
    float *u = ones->data, *v = x->data, *w = y->data;
    assert_ok(cublasXsyrk(handle, upper, CUBLAS_OP_N, 5, 1, &one, u, 5, &zero, A, giga));
    assert_ok(cublasXsyr(handle, upper, 5, &one, u, 1, A, giga));
    assert_ok(cublasXsymv(handle, upper, 5, &one, A, giga, v, 1, &zero, w, 1));
    assert_elements(y, 30, 30, 30, 30, 30);
    assert_ok(cublasXtrmm(handle, CUBLAS_SIDE_LEFT, upper, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, 5, 1, &one, A, giga, v, 5,
                          w, 5));
    assert_elements(y, 30, 28, 24, 18, 10);
    assert_ok(cublasXtrsv(handle, upper, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, 5, A, giga, w, 1));
    assert_elements(y, 1, 2, 3, 4, 5);
}

TEST(bands_and_places_past_two_to_the_thirty_two) {
    skip_on_emulator();
    skip_with_cublas();
    const int64_t n = 93000, count = n * (n + 1) / 2, diagonal = 2 * giga + 1003;
    float *A = allocate_or_skip((size_t)(count + diagonal) * sizeof *A), *x = A + count, sum = 0;
    assert_cuda(cudaMemsetAsync(A, 0, (size_t)(count + diagonal) * sizeof *A, nullptr));
    poke(CUDA_R_32F, x, n - 1, 3);
    assert_ok(cublasXspr(handle, CUBLAS_FILL_MODE_UPPER, n, &one, x, 1, A));
    int64_t place = 0;
    assert_ok(cublasXiamax(handle, count, A, 1, &place));
    assert_true(place == count && count > 4 * giga);
    assert_ok(cublasXtpmv(handle, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_T, CUBLAS_DIAG_NON_UNIT, n, A, x, 1));
    assert_ok(cublasXasum(handle, count + n, A, 1, &sum));
    assert_true(sum == 9 + 27);
    poke(CUDA_R_32F, A, diagonal - 1, 2);
    assert_ok(cublasXsbmv(handle, CUBLAS_FILL_MODE_LOWER, diagonal, 0, &one, A, 1, A, 1, &zero, x, 1));
    assert_true(peek(CUDA_R_32F, x, diagonal - 1) == 4);
}

/* Adding these in one chain would stop at 2^24 times the term. */
TEST(long_sums_stay_accurate) {
    skip_on_emulator();
    const int64_t n = giga;
    float *x = allocate_or_skip((size_t)(n + 1) * sizeof *x), results[4];
    assert_cuda(cudaMemsetAsync(x, 0x3e, (size_t)n * sizeof *x, nullptr));
    const double term = creal(peek(CUDA_R_32F, x, 0)), squares = (double)n * term * term;
    assert_ok(cublasXasum(handle, n, x, 1, &results[0]));
    assert_ok(cublasXdot(handle, n, x, 1, x, 1, &results[1]));
    assert_ok(cublasXnrm2(handle, n, x, 1, &results[2]));
    assert_ok(cublasXgemv(handle, CUBLAS_OP_T, n, 1, &one, x, n, x, 1, &zero, x + n, 1));
    results[3] = (float)creal(peek(CUDA_R_32F, x, n));
    const double wanted[] = {(double)n * term, squares, sqrt(squares), squares};
    for (size_t i = 0; i < COUNT(wanted); i++) {
        print_message("relative error %.1e\n", results[i] / wanted[i] - 1);
        assert_true(fabs(results[i] / wanted[i] - 1) < (prefers_cublas() ? 1e-2 : 1e-4));
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(increments_and_lda_of_two_to_the_thirty, open_handle, release),
        cmocka_unit_test_setup_teardown(vectors_past_two_to_the_thirty_two, open_handle, release),
        cmocka_unit_test_setup_teardown(matrices_with_more_than_two_to_the_thirty_two_rows_or_columns, open_handle,
                                        release),
        cmocka_unit_test_setup_teardown(products_with_leading_dimensions_of_two_to_the_thirty, open_handle, release),
        cmocka_unit_test_setup_teardown(products_past_two_to_the_thirty_one, open_handle, release),
        cmocka_unit_test_setup_teardown(triangles_with_leading_dimensions_of_two_to_the_thirty, open_handle, release),
        cmocka_unit_test_setup_teardown(bands_and_places_past_two_to_the_thirty_two, open_handle, release),
        cmocka_unit_test_setup_teardown(long_sums_stay_accurate, open_handle, release),
    };
    return RUN_ON_GPU(tests);
}
