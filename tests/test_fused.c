/* The fused routines: on random data in every type, at their edges, and with bad arguments. */
#include "support/graphs.h"
#include "support/trials.h"

#define S CUDA_R_32F
#define D CUDA_R_64F
#define Z CUDA_C_64F
#define AT(vector) ((double *)(vector)->data)
#define ZERO cublasx_constant(0)
#define ONE cublasx_constant(1)

static void try_at_random(trial_runner *run, int64_t most_rows, int64_t most_columns) {
    for (size_t f = 0; f < FORMAT_COUNT; f++) {
        for (int64_t round = 0; round < scaled(60, 20); round++) {
            trial drawn = plain_trial(number_formats[f].type, draw_size(most_rows), draw_size(most_columns));
            draw_details(&drawn);
            drawn.scalar_type = compute_type_of(drawn.type);
            drawn.incy = drawn.incy ? drawn.incy : 1;
            run(&drawn);
        }
    }
}

TEST(axpby_matches_the_reference) {
    try_at_random(try_axpby, 1, scaled(200000, 40000));
}

TEST(axpy_dot_matches_the_reference) {
    try_at_random(try_axpy_dot, 1, scaled(400000, 70000));
}

TEST(axpy_nrm2_matches_the_reference) {
    try_at_random(try_axpy_nrm2, 1, scaled(400000, 70000));
}

TEST(gemv_dot_matches_the_reference) {
    try_at_random(try_gemv_dot, scaled(1500, 300), scaled(1500, 300));
}

TEST(normalize_matches_the_reference) {
    try_at_random(try_normalize, 1, scaled(200000, 40000));
}

TEST(a_quotient_over_zero_is_zero_and_hides_its_vector) {
    operand *values = VECTOR(D, INFINITY, -0.0), *x = VECTOR(D, NAN, INFINITY), *y = VECTOR(D, 3, 4);
    const cublasx_scalar none = cublasXquotient(-1, AT(values), AT(values) + 1);
    double result = 0;
    assert_ok(cublasXaxpby(handle, 2, none, AT(x), 1, ONE, AT(y), 1));
    assert_ok(cublasXaxpy_nrm2(handle, 2, none, AT(x), 1, AT(y), 1, &result));
    assert_true(result == 5);
    assert_ok(cublasXgemv_dot(handle, CUBLAS_OP_N, 2, 1, none, AT(x), 2, AT(x), 1, ONE, AT(y), 1, AT(y), 1, &result));
    assert_true(result == 25);
    assert_ok(cublasXaxpby(handle, 2, ONE, AT(y), 1, none, AT(x), 1));
    assert_elements(x, 3, 4);
}

TEST(a_complex_quotient_neither_overflows_nor_underflows) {
    for (int exponent = -1060; exponent <= 1000; exponent += 1030) {
        const double scale = ldexp(1, exponent);
        operand *values = VECTOR(Z, (-5 + 10 * I) * scale, (1 + 2 * I) * scale), *y = VECTOR(Z, 1);
        const cuDoubleComplex *top = values->data;
        assert_ok(cublasx_axpby(handle, 1, ZERO, y->data, 1, cublasXquotient(1, top, top + 1), y->data, 1, Z));
        assert_elements(y, 3 + 4 * I);
    }
}

TEST(an_infinite_alpha_does_not_reach_past_the_vectors) {
    operand *x = VECTOR(D, 1, 1, 1, 1, 1), *y = VECTOR(D, 0, 0, 0, 0, 0);
    double result = 0;
    assert_ok(cublasXaxpy_dot(handle, 5, cublasx_constant(INFINITY), AT(x), 1, AT(y), 1, AT(y), 1, &result));
    assert_true(result == INFINITY);
}

TEST(a_result_may_replace_the_scalar_of_its_own_call) {
    enum { N = 1 << 16 };
    operand *x = fill_with(new_vector(D, INPUT, N, 1, 0), 1), *y = fill_with(new_vector(D, OUTPUT, N, 1, 0), 1);
    operand *value = VECTOR(D, 2);
    assert_ok(cublasx_set_pointer_mode(handle, CUBLAS_POINTER_MODE_DEVICE));
    assert_ok(cublasXaxpy_dot(handle, N, cublasXsigned(1, AT(value)), AT(x), 1, AT(y), 1, AT(y), 1, AT(value)));
    assert_elements(value, 9.0 * N);
}

TEST(normalize_leaves_a_zero_vector_and_divides_a_tiny_one) {
    for (int mode = CUBLAS_POINTER_MODE_HOST; mode <= CUBLAS_POINTER_MODE_DEVICE; mode++) {
        assert_ok(cublasx_set_pointer_mode(handle, (cublasPointerMode_t)mode));
        operand *zero = VECTOR(D, 0, 0), *tiny = VECTOR(D, 0x3p-1070, 0x4p-1070), *on_device = VECTOR(D, NAN);
        scalar norm = new_scalar(D, NAN);
        assert_ok(cublasx_normalize(handle, 2, zero->data, 1, address_of(&norm), D));
        assert_true(value_of(&norm) == 0);
        assert_elements(zero, 0, 0);
        assert_ok(cublasXnormalize(handle, 2, AT(tiny), 1, AT(on_device)));
        assert_elements(on_device, 0x5p-1070);
        assert_elements(tiny, 0.6, 0.8);
    }
}

TEST(empty_vectors_give_zero) {
    double results[] = {1, 1, 1, 1}, *none = nullptr;
    assert_ok(cublasXaxpby(handle, 0, ONE, none, 1, ONE, none, 1));
    assert_ok(cublasXaxpy_dot(handle, 0, ONE, none, 1, none, 1, none, 2, &results[0]));
    assert_ok(cublasXaxpy_nrm2(handle, -1, ONE, none, 1, none, 1, &results[1]));
    assert_ok(cublasXgemv_dot(handle, CUBLAS_OP_N, 0, 3, ONE, none, 1, none, 1, ONE, none, 1, none, 1, &results[2]));
    assert_ok(cublasXnormalize(handle, 0, none, 1, &results[3]));
    assert_memory_equal(results, ((double[]){0, 0, 0, 0}), sizeof results);
}

TEST(a_bad_argument_is_named_and_nothing_is_written) {
    operand *vector = VECTOR(D, 3, 4), *single = VECTOR(S, 1);
    double *y = AT(vector), *none = nullptr, result = 7;
    const cublasStatus_t bad = CUBLAS_STATUS_INVALID_VALUE;
    assert_fails(cublasXaxpby(handle, 2, ONE, y, 1, ONE, y, 0), bad, "axpby: incy is 0");
    assert_fails(cublasXaxpby(handle, 2, ONE, y, 1, cublasXsigned(0, y), y, 1), bad, "beta has a sign");
    assert_fails(cublasXaxpby(handle, 2, cublasXquotient(1, y, none), y, 1, ONE, y, 1), bad, "alpha is NULL");
    assert_fails(cublasXaxpby(handle, 2, cublasx_complex_constant(0, 1), y, 1, ONE, y, 1), bad, "imaginary part");
    assert_fails(cublasXaxpby(handle, 2, cublasx_signed(1, single->data, S), y, 1, ONE, y, 1), bad,
                 "alpha has neither");
    assert_fails(cublasXaxpy_dot(handle, 2, ONE, y, 1, y, 1, none, 1, &result), bad, "axpy_dot: z is NULL");
    assert_fails(cublasXaxpy_nrm2(handle, 2, ONE, y, 1, y, 1, none), bad, "axpy_nrm2: result is NULL");
    assert_fails(cublasXgemv_dot(handle, CUBLAS_OP_N, 2, 1, ONE, y, 1, y, 1, ONE, y, 1, y, 1, &result), bad,
                 "gemv_dot: lda is 1");
    assert_fails(cublasXgemv_dot(handle, CUBLAS_OP_N, 2, 1, ONE, y, 2, y, 1, ONE, y, 1, y, 1, none), bad,
                 "result is NULL");
    assert_fails(cublasXnormalize(handle, 2, y, 1, none), bad, "normalize: result is NULL");
    assert_fails(cublasx_normalize(handle, 2, y, 1, &result, CUDA_R_32I), CUBLAS_STATUS_NOT_SUPPORTED, "vector_type");
    assert_elements(vector, 3, 4);
    assert_true(result == 7);
}

TEST(a_host_result_in_a_capture_is_refused_before_y_is_touched) {
    operand *x = VECTOR(D, 1, 1), *y = VECTOR(D, 3, 4);
    double result = 0;
    const cublasStatus_t refused = CUBLAS_STATUS_NOT_SUPPORTED;
    cudaStream_t stream = use_new_stream();
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    assert_fails(cublasXaxpy_dot(handle, 2, ONE, AT(x), 1, AT(y), 1, AT(x), 1, &result), refused, "graph");
    assert_fails(cublasXaxpy_nrm2(handle, 2, ONE, AT(x), 1, AT(y), 1, &result), refused, "graph");
    assert_fails(cublasXgemv_dot(handle, CUBLAS_OP_N, 2, 1, ONE, AT(x), 2, AT(x), 1, ONE, AT(y), 1, AT(y), 1, &result),
                 refused, "graph");
    assert_fails(cublasXnormalize(handle, 2, AT(y), 1, &result), refused, "graph");
    run_capture_and_finish(stream);
    assert_elements(y, 3, 4);
}

TEST(our_kernels_serve_them_under_every_backend) {
    const char *const names[] = {"axpby", "axpy_dot", "axpy_nrm2", "gemv_dot", "normalize"};
    for (size_t i = 0; i < COUNT(names); i++) {
        cublasx_backend backend = CUBLASX_BACKEND_AUTO;
        assert_ok(cublasx_routine_backend(names[i], D, D, D, &backend));
        assert_int_equal(backend, CUBLASX_BACKEND_NATIVE);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(axpby_matches_the_reference),
        ON_GPU(axpy_dot_matches_the_reference),
        ON_GPU(axpy_nrm2_matches_the_reference),
        ON_GPU(gemv_dot_matches_the_reference),
        ON_GPU(normalize_matches_the_reference),
        ON_GPU(a_quotient_over_zero_is_zero_and_hides_its_vector),
        ON_GPU(a_complex_quotient_neither_overflows_nor_underflows),
        ON_GPU(an_infinite_alpha_does_not_reach_past_the_vectors),
        ON_GPU(a_result_may_replace_the_scalar_of_its_own_call),
        ON_GPU(normalize_leaves_a_zero_vector_and_divides_a_tiny_one),
        ON_GPU(empty_vectors_give_zero),
        ON_GPU(a_bad_argument_is_named_and_nothing_is_written),
        ON_GPU(a_host_result_in_a_capture_is_refused_before_y_is_touched),
        ON_GPU(our_kernels_serve_them_under_every_backend),
    };
    return RUN_ON_GPU(tests);
}
