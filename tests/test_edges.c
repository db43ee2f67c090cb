/* What cuBLAS does at the edges, which our kernels must do too. docs/behaviour.md has these as a table. */
#include "support/operand.h"

static const float one = 1, zero = 0;

#define FLOATS(...) VECTOR(CUDA_R_32F, __VA_ARGS__)
#define AT(vector) ((float *)(vector)->data)

static float dot_of(int64_t n, operand *x, int64_t incx, operand *y, int64_t incy) {
    float result = NAN;
    assert_ok(cublasXdot(handle, n, AT(x), incx, AT(y), incy, &result));
    return result;
}

static number norm_of(operand *x) {
    scalar result = new_scalar(real_type_of(x->type), 7);
    assert_ok(cublasx_nrm2(handle, x->rows, x->data, 1, address_of(&result), x->type, result.type));
    return value_of(&result);
}

/* y = alpha op(A) x + beta y for a 2 by 2 matrix, with the scalars wherever the handle wants them. */
static operand *gemv(cublasOperation_t trans, number a, operand *A, operand *x, int64_t incx, number b, operand *y,
                     int64_t incy) {
    scalar alpha = new_scalar(A->type, a), beta = new_scalar(A->type, b);
    assert_ok(cublasx_gemv(handle, trans, 2, 2, address_of(&alpha), A->data, 2, x->data, incx, address_of(&beta),
                           y->data, incy, A->type, A->type, A->type));
    return y;
}

static void in_both_pointer_modes(void (*check)()) {
    check();
    assert_ok(cublasx_set_pointer_mode(handle, CUBLAS_POINTER_MODE_DEVICE));
    check();
}

TEST(a_negative_increment_walks_backwards) {
    operand *x = FLOATS(1, 2, 3), *y = FLOATS(10, 20, 30);
    assert_true(dot_of(3, x, -1, y, 1) == 100);
    assert_ok(cublasXaxpy(handle, 3, &one, AT(x), -1, AT(y), 1));
    assert_elements(y, 13, 22, 31);
    assert_ok(cublasXcopy(handle, 3, AT(x), 1, AT(y), -1));
    assert_elements(y, 3, 2, 1);
    assert_elements(gemv(CUBLAS_OP_N, 1, FLOATS(1, 2, 3, 4), FLOATS(1, 10), -1, 0, FLOATS(0, 0), 1), 13, 24);
    assert_elements(gemv(CUBLAS_OP_T, 1, FLOATS(1, 2, 3, 4), FLOATS(1, 10), 1, 0, FLOATS(0, 0), -1), 43, 21);
}

TEST(incx_zero_repeats_the_first_element) {
    operand *x = FLOATS(2, NAN, NAN), *y = FLOATS(10, 20, 30);
    assert_true(dot_of(3, x, 0, y, 1) == 120);
    assert_ok(cublasXaxpy(handle, 3, &one, AT(x), 0, AT(y), 1));
    assert_elements(y, 12, 22, 32);
    assert_ok(cublasXcopy(handle, 3, AT(x), 0, AT(y), 1));
    assert_elements(y, 2, 2, 2);
    assert_elements(gemv(CUBLAS_OP_N, 1, FLOATS(1, 2, 3, 4), x, 0, 0, FLOATS(0, 0), 1), 8, 12);
}

TEST(incy_zero_sends_everything_to_one_element) {
    operand *x = FLOATS(1, 2, 3), *y = FLOATS(10, 20, 30);
    assert_ok(cublasXaxpy(handle, 3, &(float){2}, AT(x), 1, AT(y), 0));
    assert_elements(y, 22, 20, 30);
    assert_ok(cublasXcopy(handle, 3, AT(x), 1, AT(y), 0));
    assert_elements(y, 3, 20, 30);
}

static void check_empty_reductions() {
    const int64_t sizes[][2] = {{0, 1}, {-1, 1}, {2, 0}, {2, -1}};
    operand *x = FLOATS(3, 4);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        scalar result = new_scalar(CUDA_R_32F, 7), alpha = new_scalar(CUDA_R_32F, 2);
        assert_ok(cublasXnrm2(handle, sizes[i][0], AT(x), sizes[i][1], (float *)address_of(&result)));
        assert_true(value_of(&result) == 0);
        assert_ok(cublasXscal(handle, sizes[i][0], (float *)address_of(&alpha), AT(x), sizes[i][1]));
        assert_elements(x, 3, 4);
    }
}

TEST(nrm2_and_scal_do_nothing_without_a_positive_size_and_increment) {
    in_both_pointer_modes(check_empty_reductions);
}

static void check_empty_vectors() {
    cuDoubleComplex *none = nullptr;
    for (int64_t n = -1; n <= 0; n++) {
        scalar result = new_scalar(CUDA_C_64F, make_number(7, 7)), alpha = new_scalar(CUDA_C_64F, 2);
        assert_ok(cublasXdot(handle, n, none, 1, none, 1, (cuDoubleComplex *)address_of(&result)));
        assert_true(value_of(&result) == 0);
        assert_ok(cublasXaxpy(handle, n, (cuDoubleComplex *)address_of(&alpha), none, 1, none, 1));
        assert_ok(cublasXcopy(handle, n, none, 1, none, 1));
    }
}

TEST(empty_vectors_may_be_null_and_their_dot_is_zero) {
    in_both_pointer_modes(check_empty_vectors);
}

TEST(scal_by_zero_multiplies) {
    operand *x = FLOATS(NAN, INFINITY, -1);
    assert_ok(cublasXscal(handle, 3, &zero, AT(x), 1));
    assert_elements(x, NAN, NAN, 0);
    assert_true(signbit(creal(x->values[2])));
}

static void check_zero_alpha() {
    operand *nans = FLOATS(NAN, NAN, NAN, NAN), *y = FLOATS(1, 2);
    scalar alpha = new_scalar(CUDA_R_32F, -0.0);
    assert_ok(cublasXaxpy(handle, 2, (float *)address_of(&alpha), AT(nans), 1, AT(y), 1));
    assert_elements(y, 1, 2);
    assert_elements(gemv(CUBLAS_OP_N, 0, nans, nans, 1, 1, y, 1), 1, 2);
    assert_elements(gemv(CUBLAS_OP_N, 0, nans, nans, 1, 3, y, 1), 3, 6);
    assert_elements(gemv(CUBLAS_OP_T, 0, nans, nans, 1, 2, y, -1), 6, 12);
    assert_elements(gemv(CUBLAS_OP_T, 0, nans, nans, 1, 0, FLOATS(NAN, NAN), 1), 0, 0);
}

TEST(with_alpha_zero_the_inputs_are_not_read) {
    in_both_pointer_modes(check_zero_alpha);
}

static void check_zero_beta() {
    assert_elements(gemv(CUBLAS_OP_N, 1, FLOATS(1, 2, 3, 4), FLOATS(1, 1), 1, 0, FLOATS(NAN, INFINITY), 1), 4, 6);
    assert_elements(gemv(CUBLAS_OP_T, 1, FLOATS(1, 2, 3, 4), FLOATS(1, 1), 1, 0, FLOATS(NAN, INFINITY), 1), 3, 7);
}

TEST(with_beta_zero_y_is_not_read) {
    in_both_pointer_modes(check_zero_beta);
}

TEST(a_zero_in_x_still_multiplies) {
    assert_elements(gemv(CUBLAS_OP_N, 1, FLOATS(INFINITY, 2, 3, 4), FLOATS(0, 1), 1, 0, FLOATS(0, 0), 1), NAN, 4);
    assert_elements(gemv(CUBLAS_OP_T, 1, FLOATS(INFINITY, 2, 3, 4), FLOATS(0, 1), 1, 0, FLOATS(0, 0), 1), NAN, 4);
}

TEST(gemv_with_an_empty_matrix_leaves_y_alone) {
    operand *A = FLOATS(1, 2, 3, 4), *y = FLOATS(5, 6);
    assert_ok(cublasXgemv(handle, CUBLAS_OP_N, 2, 0, &one, AT(A), 0, AT(A), 0, &zero, AT(y), 1));
    assert_ok(cublasXgemv(handle, CUBLAS_OP_T, 0, 2, &one, AT(A), -1, AT(A), 0, &zero, AT(y), 1));
    assert_elements(y, 5, 6);
}

TEST(conjugate_transpose_of_real_data_is_transpose) {
    assert_elements(gemv(CUBLAS_OP_C, 1, FLOATS(1, 2, 3, 4), FLOATS(1, 10), 1, 0, FLOATS(0, 0), 1), 21, 43);
}

static void assert_close(number got, double expected, cudaDataType type) {
    if (!(fabs(creal(got) - expected) <= 4 * epsilon_of(type) * expected))
        fail_msg("got %.17g, not %.17g", creal(got), expected);
}

TEST(nrm2_neither_overflows_nor_underflows) {
    assert_close(norm_of(FLOATS(3e30, 4e30)), 5e30, CUDA_R_32F);
    assert_close(norm_of(FLOATS(3e-30, 4e-30)), 5e-30, CUDA_R_32F);
    assert_close(norm_of(VECTOR(CUDA_R_64F, 3e-200, 4e-200)), 5e-200, CUDA_R_64F);
    assert_close(norm_of(VECTOR(CUDA_C_64F, make_number(3e300, 4e300))), 5e300, CUDA_R_64F);
    assert_close(norm_of(VECTOR(CUDA_R_16BF, 0x3p100, 0x4p100)), 0x5p100, CUDA_R_32F);
    assert_close(norm_of(VECTOR(CUDA_R_16F, 30000, 40000)), 50000, CUDA_R_16F);
    assert_true(norm_of(FLOATS(1, -INFINITY, 2)) == INFINITY);
}

/* Blocks see different ranges here, and their sums must still combine. */
TEST(nrm2_combines_large_and_small_parts_of_a_long_vector) {
    for (int exponent = -124; exponent <= 116; exponent += 8) {
        operand *x = fill_with(new_vector(CUDA_R_32F, INPUT, 1 << 14, 1, 0), ldexp(3, exponent));
        x->values[x->rows - 1] = ldexp(4 << 7, exponent);
        assert_close(norm_of(upload(x)), ldexp(sqrt(9.0 * ((1 << 14) - 1) + (16 << 14)), exponent), CUDA_R_32F);
    }
}

TEST(subnormals_are_kept) {
    operand *x = FLOATS(0x1p-140, 0x1p-149), *y = FLOATS(0x1p-141, 0);
    assert_ok(cublasXaxpy(handle, 2, &one, AT(x), 1, AT(y), 1));
    assert_ok(cublasXscal(handle, 2, &(float){2}, AT(y), 1));
    assert_elements(y, 0x3p-140, 0x1p-148);
    assert_true(dot_of(1, x, 1, FLOATS(0.5), 1) == 0x1p-141F);
    assert_elements(gemv(CUBLAS_OP_N, 1, FLOATS(1, 0, 0, 1), x, 1, 0, y, 1), 0x1p-140, 0x1p-149);
}

TEST(a_half_dot_sums_in_float_and_rounds_once) {
    const cublasx_half *x = VECTOR(CUDA_R_16F, 256, 256)->data, *y = VECTOR(CUDA_R_16F, 256, -256)->data;
    cublasx_half result;
    assert_ok(cublasXdot(handle, 2, x, 1, y, 1, &result));
    assert_true(load_number(CUDA_R_16F, &result) == 0);
    assert_ok(cublasXdot(handle, 2, x, 1, x, 1, &result));
    assert_true(load_number(CUDA_R_16F, &result) == INFINITY);
}

TEST(too_large_for_fp8_is_nan_or_inf) {
    operand *e4m3 = VECTOR(CUDA_R_8F_E4M3, 224, 240, -448), *e5m2 = VECTOR(CUDA_R_8F_E5M2, 28672, 32768, -57344);
    assert_ok(cublasXscal(handle, 3, &(float){2}, (cublasx_fp8_e4m3 *)e4m3->data, 1));
    assert_ok(cublasXscal(handle, 3, &(float){2}, (cublasx_fp8_e5m2 *)e5m2->data, 1));
    assert_elements(e4m3, 448, NAN, NAN);
    assert_elements(e5m2, 57344, INFINITY, -INFINITY);
}

TEST(dot_conjugates_x_and_dotu_does_not) {
    const double _Complex *x = VECTOR(CUDA_C_64F, make_number(1, 2))->data,
                          *y = VECTOR(CUDA_C_64F, make_number(3, 4))->data;
    double _Complex result = 0;
    assert_ok(cublasXdot(handle, 1, x, 1, y, 1, &result));
    assert_true(result == make_number(11, -2));
    assert_ok(cublasXdotu(handle, 1, x, 1, y, 1, &result));
    assert_true(result == make_number(-5, 10));
}

TEST(host_pointer_mode_takes_a_result_in_device_memory) {
    operand *x = FLOATS(3, 4), *result = FLOATS(7);
    assert_ok(cublasXdot(handle, 2, AT(x), 1, AT(x), 1, AT(result)));
    assert_elements(result, 25);
    assert_ok(cublasXnrm2(handle, 2, AT(x), 1, AT(result)));
    assert_elements(result, 5);
    assert_ok(cublasXdot(handle, 0, AT(x), 1, AT(x), 1, AT(result)));
    assert_elements(result, 0);
}

/* The rest are where we do better than cuBLAS. */

TEST(nrm2_of_subnormals_is_right) {
    skip_if_cublas_serves("nrm2", CUDA_R_64F);
    assert_true(norm_of(VECTOR(CUDA_R_64F, 0x3p-1060, 0x4p-1060)) == 0x5p-1060);
    assert_true(fabs(creal(norm_of(VECTOR(CUDA_R_64F, 3e-310, 4e-310))) - 5e-310) < 1e-322);
    assert_true(norm_of(FLOATS(0x3p-149, 0x4p-149)) == 0x5p-149);
}

TEST(nrm2_of_inf_and_nan_is_nan) {
    skip_if_cublas_serves("nrm2", CUDA_R_32F);
    assert_true(isnan(creal(norm_of(FLOATS(INFINITY, NAN)))));
    operand *far_apart = fill_with(new_vector(CUDA_R_32F, INPUT, 20000, 1, 0), 1);
    far_apart->values[0] = INFINITY;
    far_apart->values[19999] = NAN;
    assert_true(isnan(creal(norm_of(upload(far_apart)))));
}

TEST(a_long_dot_needs_no_workspace) {
    skip_if_cublas_serves("dot", CUDA_R_32F);
    operand *x = fill_with(new_vector(CUDA_R_32F, INPUT, 200000, 1, 0), 2);
    assert_ok(cublasx_set_workspace(handle, nullptr, 0));
    assert_true(dot_of(x->rows, x, 1, x, 1) == 800000);
}

TEST(a_real_alpha_keeps_the_parts_of_a_complex_number_apart) {
    skip_if_cublas_serves("scal", CUDA_C_32F);
    operand *x = VECTOR(CUDA_C_32F, make_number(INFINITY, 1));
    assert_ok(cublasXscal(handle, 1, &(float){2}, (cuComplex *)x->data, 1));
    assert_elements(x, make_number(INFINITY, 2));
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(a_negative_increment_walks_backwards),
        ON_GPU(incx_zero_repeats_the_first_element),
        ON_GPU(incy_zero_sends_everything_to_one_element),
        ON_GPU(nrm2_and_scal_do_nothing_without_a_positive_size_and_increment),
        ON_GPU(empty_vectors_may_be_null_and_their_dot_is_zero),
        ON_GPU(scal_by_zero_multiplies),
        ON_GPU(with_alpha_zero_the_inputs_are_not_read),
        ON_GPU(with_beta_zero_y_is_not_read),
        ON_GPU(a_zero_in_x_still_multiplies),
        ON_GPU(gemv_with_an_empty_matrix_leaves_y_alone),
        ON_GPU(conjugate_transpose_of_real_data_is_transpose),
        ON_GPU(nrm2_neither_overflows_nor_underflows),
        ON_GPU(nrm2_combines_large_and_small_parts_of_a_long_vector),
        ON_GPU(subnormals_are_kept),
        ON_GPU(a_half_dot_sums_in_float_and_rounds_once),
        ON_GPU(too_large_for_fp8_is_nan_or_inf),
        ON_GPU(dot_conjugates_x_and_dotu_does_not),
        ON_GPU(host_pointer_mode_takes_a_result_in_device_memory),
        ON_GPU(nrm2_of_subnormals_is_right),
        ON_GPU(nrm2_of_inf_and_nan_is_nan),
        ON_GPU(a_long_dot_needs_no_workspace),
        ON_GPU(a_real_alpha_keeps_the_parts_of_a_complex_number_apart),
    };
    return RUN_ON_GPU(tests);
}
