/* axpy, scal, copy, dot and nrm2 on random data, in every type. */
#include "support/trials.h"

static void try_at_random(trial_runner *run, void (*adjust)(trial *)) {
    for (size_t f = 0; f < FORMAT_COUNT; f++) {
        for (int64_t round = 0; round < scaled(60, 30); round++) {
            trial drawn = plain_trial(number_formats[f].type, 1, draw_size(scaled(200000, 70000)));
            draw_details(&drawn);
            if (adjust)
                adjust(&drawn);
            run(&drawn);
        }
    }
}

/* cuBLAS rounds y[0] after every term, and ours once, so the two agree only on short exact sums. */
static void keep_sums_into_one_element_exact(trial *drawn) {
    if (drawn->incy == 0 && prefers_cublas()) {
        drawn->fill = SMALL_INTEGERS;
        drawn->n = drawn->n % 30 + 1;
    }
}

static void make_increment_positive(trial *drawn) {
    drawn->incx = drawn->incx ? llabs(drawn->incx) : 1;
}

static void allow_real_alpha(trial *drawn) {
    make_increment_positive(drawn);
    if (drawn->zero_beta)
        drawn->scalar_type = real_type_of(drawn->scalar_type);
}

static void keep_norm_in_range(trial *drawn) {
    make_increment_positive(drawn);
    if (drawn->scalar_type == CUDA_R_8F_E4M3)
        drawn->n = drawn->n % 40000 + 1;
}

TEST(axpy_matches_the_reference) {
    try_at_random(try_axpy, keep_sums_into_one_element_exact);
}

TEST(scal_matches_the_reference) {
    try_at_random(try_scal, allow_real_alpha);
}

TEST(copy_matches_the_reference) {
    try_at_random(try_copy, nullptr);
}

TEST(dot_matches_the_reference) {
    try_at_random(try_dot, nullptr);
}

TEST(nrm2_matches_the_reference) {
    try_at_random(try_nrm2, keep_norm_in_range);
}

static trial_runner *const routines[] = {try_axpy, try_scal, try_copy, try_dot, try_nrm2};

TEST(every_head_and_tail_around_a_pack) {
    const cudaDataType types[] = {CUDA_R_32F, CUDA_R_16BF, CUDA_R_8F_E4M3};
    for (size_t t = 0; t < COUNT(types); t++) {
        const size_t size = format_of(types[t])->bytes;
        for (size_t offset = 0; offset < 16; offset += offset ? 3 * size : size) {
            for (int64_t n = 1; n <= 32 / (int64_t)size + 1; n++) {
                trial edge = plain_trial(types[t], 1, n);
                edge.offset_x = edge.offset_y = offset;
                for (size_t r = 0; r < COUNT(routines); r++)
                    routines[r](&edge);
            }
        }
    }
}

TEST(vectors_longer_than_one_round_of_blocks) {
    trial large = plain_trial(CUDA_R_64F, 1, scaled(3000017, 150001));
    large.offset_x = large.offset_y = 8;
    for (size_t r = 0; r < COUNT(routines); r++)
        routines[r](&large);
}

/* Every finite value of each narrow type goes through the kernels' conversions, both ways, and must round as IEEE says.
 */
TEST(narrow_conversions_are_exact_for_every_value) {
    const cudaDataType types[] = {CUDA_R_16F, CUDA_R_16BF, CUDA_R_8F_E4M3, CUDA_R_8F_E5M2};
    const float factors[] = {1, 1.5F, 0.375F, 1.0625F};
    for (size_t t = 0; t < COUNT(types); t++) {
        for (size_t f = 0; f < COUNT(factors); f++) {
            const unsigned patterns = 1U << 8 * format_of(types[t])->bytes;
            operand *x = new_vector(types[t], OUTPUT, patterns, (int64_t)f % 2 + 1, 0);
            number *expected = test_malloc(patterns * sizeof *expected);
            for (unsigned bits = 0; bits < patterns; bits++) {
                x->values[bits] = load_number(types[t], &bits);
                expected[bits] = (float)creal(x->values[bits]) * factors[f];
            }
            assert_ok(cublasx_scal(handle, patterns, &factors[f], upload(x)->data, x->increment, types[t], CUDA_R_32F));
            check_elements(x, expected, patterns, __FILE__, __LINE__);
            test_free(expected);
        }
    }
}

TEST(copy_keeps_every_bit) {
    const uint32_t patterns[] = {0x7f800001, 0xffffffff, 0x80000000, 0x00000001, 0xffc12345};
    uint32_t copied[COUNT(patterns)] = {};
    operand *x = new_vector(CUDA_R_32F, OUTPUT, COUNT(patterns), 1, 0),
            *y = new_vector(CUDA_R_32F, OUTPUT, COUNT(patterns), 1, 0);
    assert_cuda(cudaMemcpy(x->data, patterns, sizeof patterns, cudaMemcpyDefault));
    assert_ok(cublasXcopy(handle, COUNT(patterns), (float *)x->data, 1, (float *)y->data, 1));
    assert_cuda(cudaMemcpy(copied, y->data, sizeof copied, cudaMemcpyDefault));
    assert_memory_equal(copied, patterns, sizeof patterns);
}

TEST(axpy_may_add_a_vector_to_itself) {
    operand *x = VECTOR(CUDA_R_32F, 1, 2, 3, 4, 5);
    assert_ok(cublasXaxpy(handle, 5, &(float){2}, (float *)x->data, 1, (float *)x->data, 1));
    assert_elements(x, 3, 6, 9, 12, 15);
}

/* This NaN is the one value that a partial sum cannot be published as. */
TEST(a_nan_with_every_bit_set_reaches_the_result) {
    operand *x = new_vector(CUDA_R_64F, INPUT, 100000, 1, 0);
    for (int mode = 0; mode < 2; mode++) {
        assert_ok(cublasx_set_pointer_mode(handle, (cublasPointerMode_t)mode));
        scalar result = new_scalar(CUDA_R_64F, 0);
        assert_ok(
            cublasXdot(handle, x->rows, (double *)x->data, 1, (double *)x->data, 1, (double *)address_of(&result)));
        assert_true(isnan(creal(value_of(&result))));
    }
}

/* The host adds and rounds a host result, and a kernel a device result. */
TEST(both_pointer_modes_give_the_same_bits) {
    skip_if_cublas_serves("dot", CUDA_R_32F);
    for (size_t round = 0; round < (size_t)FORMAT_COUNT * 6; round++) {
        const cudaDataType type = number_formats[round % FORMAT_COUNT].type,
                           wanted = round / FORMAT_COUNT % 2 ? type : compute_type_of(type);
        const int64_t n = round < FORMAT_COUNT ? scaled(2500000, 100000) : draw_size(scaled(500000, 50000));
        operand *x = fill_randomly(new_vector(type, INPUT, n + 1, 1, 0), FRACTIONS);
        number results[2][2];
        for (int mode = 0; mode < 2; mode++) {
            assert_ok(cublasx_set_pointer_mode(handle, (cublasPointerMode_t)mode));
            scalar dot = new_scalar(wanted, 0), norm = new_scalar(real_type_of(wanted), 0);
            assert_ok(cublasx_dot(handle, n, x->data, 1, (char *)x->data + round % 2 * format_of(type)->bytes, 1,
                                  address_of(&dot), type, dot.type));
            assert_ok(cublasx_nrm2(handle, n, x->data, 1, address_of(&norm), type, norm.type));
            results[mode][0] = value_of(&dot);
            results[mode][1] = value_of(&norm);
        }
        assert_true(same_number(results[0][0], results[1][0]) && same_number(results[0][1], results[1][1]));
        free_operands();
    }
}

TEST(a_narrow_host_result_is_rounded_to_nearest) {
    const cudaDataType types[] = {CUDA_R_16F, CUDA_R_16BF, CUDA_R_8F_E4M3, CUDA_R_8F_E5M2};
    for (size_t t = 0; t < COUNT(types); t++) {
        enum { PAIRS = 400 };
        const size_t size = format_of(types[t])->bytes;
        operand *x = new_vector(types[t], INPUT, PAIRS + 1, 1, 0);
        for (int i = 0; i <= PAIRS; i++)
            x->values[i] = load_number(types[t], &(int64_t){random_integer(&draws, 0, UINT16_MAX)});
        const char *pair = upload(x)->data;
        for (int i = 0; i < PAIRS; i++, pair += size) {
            scalar product = new_scalar(types[t], 7);
            assert_ok(cublasx_dot(handle, 1, pair, 1, pair + size, 1, address_of(&product), types[t], types[t]));
            assert_true(same_number(value_of(&product), round_number(types[t], (float)creal(x->values[i]) *
                                                                                   (float)creal(x->values[i + 1]))));
        }
    }
}

TEST(reductions_repeat_bit_for_bit) {
    operand *x = fill_randomly(new_vector(CUDA_R_32F, INPUT, scaled(3000000, 100000), 1, 0), FRACTIONS);
    operand *y = fill_randomly(new_vector(CUDA_R_32F, INPUT, x->rows, 1, 0), FRACTIONS);
    float first = 0, again = 0;
    assert_ok(cublasXdot(handle, x->rows, (float *)x->data, 1, (float *)y->data, 1, &first));
    for (int run = 0; run < 20; run++) {
        assert_ok(cublasXdot(handle, x->rows, (float *)x->data, 1, (float *)y->data, 1, &again));
        assert_true(first == again);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(axpy_matches_the_reference),
        ON_GPU(scal_matches_the_reference),
        ON_GPU(copy_matches_the_reference),
        ON_GPU(dot_matches_the_reference),
        ON_GPU(nrm2_matches_the_reference),
        ON_GPU(every_head_and_tail_around_a_pack),
        ON_GPU(vectors_longer_than_one_round_of_blocks),
        ON_GPU(narrow_conversions_are_exact_for_every_value),
        ON_GPU(copy_keeps_every_bit),
        ON_GPU(axpy_may_add_a_vector_to_itself),
        ON_GPU(a_nan_with_every_bit_set_reaches_the_result),
        ON_GPU(both_pointer_modes_give_the_same_bits),
        ON_GPU(a_narrow_host_result_is_rounded_to_nearest),
        ON_GPU(reductions_repeat_bit_for_bit),
    };
    return RUN_ON_GPU(tests);
}
