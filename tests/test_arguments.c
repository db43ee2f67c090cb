/* A bad argument gives the same status and message under every backend, and nothing is written. */
#include <err.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/operand.h"

#define INVALID CUBLAS_STATUS_INVALID_VALUE

static const float one = 1, *const no_input = nullptr;
static float *const no_output = nullptr;

/* An input, so that any write to it fails the test. */
static float *untouchable() {
    return fill_with(new_vector(CUDA_R_32F, INPUT, 16, 1, 0), 1)->data;
}

TEST(gemv_names_the_bad_argument) {
    float *v = untouchable();
    assert_fails(cublasXgemv(handle, (cublasOperation_t)3, 2, 2, &one, v, 2, v, 1, &one, v, 1), INVALID,
                 "gemv: trans is 3");
    assert_fails(cublasXgemv(handle, CUBLAS_OP_N, -1, 2, &one, v, 2, v, 1, &one, v, 1), INVALID, "gemv: m is -1");
    assert_fails(cublasXgemv(handle, CUBLAS_OP_N, 0, -2, &one, v, 2, v, 1, &one, v, 1), INVALID, "gemv: n is -2");
    assert_fails(cublasXgemv(handle, CUBLAS_OP_T, 3, 1, &one, v, 2, v, 1, &one, v, 1), INVALID, "gemv: lda is 2");
    assert_fails(cublasXgemv(handle, CUBLAS_OP_N, 2, 2, &one, v, 2, v, 1, &one, v, 0), INVALID, "gemv: incy is 0");
    assert_fails(cublasXgemv(handle, CUBLAS_OP_N, 2, 2, no_input, v, 2, v, 1, &one, v, 1), INVALID,
                 "gemv: alpha is NULL");
    assert_fails(cublasXgemv(handle, CUBLAS_OP_N, 2, 2, &one, no_input, 2, v, 1, &one, v, 1), INVALID,
                 "gemv: A is NULL");
    assert_fails(cublasXgemv(handle, CUBLAS_OP_N, 2, 2, &one, v, 2, no_input, 1, &one, v, 1), INVALID,
                 "gemv: x is NULL");
    assert_fails(cublasXgemv(handle, CUBLAS_OP_N, 2, 2, &one, v, 2, v, 1, no_input, v, 1), INVALID,
                 "gemv: beta is NULL");
    assert_fails(cublasXgemv(handle, CUBLAS_OP_N, 2, 2, &one, v, 2, v, 1, &one, no_output, 1), INVALID,
                 "gemv: y is NULL");
}

TEST(level1_names_a_null_pointer_in_both_pointer_modes) {
    float *v = untouchable(), result = 7;
    for (int device = 0; device < 2; device++) {
        const float *alpha = device ? v : &one;
        float *out = device ? v : &result;
        assert_ok(cublasx_set_pointer_mode(handle, (cublasPointerMode_t)device));
        assert_fails(cublasXaxpy(handle, 2, no_input, v, 1, v, 1), INVALID, "axpy: alpha is NULL");
        assert_fails(cublasXaxpy(handle, 2, alpha, no_input, 1, v, 1), INVALID, "axpy: x is NULL");
        assert_fails(cublasXaxpy(handle, 2, alpha, v, 1, no_output, 1), INVALID, "axpy: y is NULL");
        assert_fails(cublasXscal(handle, 2, no_input, v, 1), INVALID, "scal: alpha is NULL");
        assert_fails(cublasXscal(handle, 2, alpha, no_output, 1), INVALID, "scal: x is NULL");
        assert_fails(cublasXcopy(handle, 2, no_input, 1, v, 1), INVALID, "copy: x is NULL");
        assert_fails(cublasXcopy(handle, 2, v, 1, no_output, 1), INVALID, "copy: y is NULL");
        assert_fails(cublasXdot(handle, 2, v, 1, no_input, 1, out), INVALID, "dot: y is NULL");
        assert_fails(cublasXdotu(handle, 0, v, 1, v, 1, no_output), INVALID, "dotu: result is NULL");
        assert_fails(cublasXnrm2(handle, 2, no_input, 1, out), INVALID, "nrm2: x is NULL");
        assert_fails(cublasXnrm2(handle, 2, v, 1, no_output), INVALID, "nrm2: result is NULL");
    }
    assert_true(result == 7);
}

TEST(what_is_never_read_may_be_null) {
    operand *y = VECTOR(CUDA_R_32F, 1, 2);
    float *v = y->data;
    assert_ok(cublasXaxpy(handle, 0, no_input, no_input, 1, no_output, 1));
    assert_ok(cublasXscal(handle, 0, no_input, no_output, 1));
    assert_ok(cublasXaxpy(handle, 2, &(float){}, no_input, 1, v, 1));
    assert_ok(cublasXgemv(handle, CUBLAS_OP_N, 0, 0, no_input, no_input, 0, no_input, 0, no_input, no_output, 0));
    assert_ok(cublasXgemv(handle, CUBLAS_OP_N, 2, 3, &(float){}, no_input, 2, no_input, 1, &(float){2}, v, 1));
    assert_elements(y, 2, 4);
}

TEST(a_null_handle_is_not_initialized) {
    float *v = untouchable(), result = 0;
    const cublasStatus_t status = CUBLAS_STATUS_NOT_INITIALIZED;
    assert_fails(cublasXgemv(nullptr, CUBLAS_OP_N, 2, 2, &one, v, 2, v, 1, &one, v, 1), status, "gemv: handle is NULL");
    assert_fails(cublasXaxpy(nullptr, 0, &one, v, 1, v, 1), status, "axpy: handle is NULL");
    assert_fails(cublasXscal(nullptr, 2, &one, v, 1), status, "scal: handle is NULL");
    assert_fails(cublasXcopy(nullptr, 2, v, 1, v, 1), status, "copy: handle is NULL");
    assert_fails(cublasXdot(nullptr, 2, v, 1, v, 1, &result), status, "dot: handle is NULL");
    assert_fails(cublasXnrm2(nullptr, 2, v, 1, &result), status, "nrm2: handle is NULL");
    assert_fails(cublasx_set_stream(nullptr, nullptr), status, "cublasx_set_stream: handle is NULL");
    assert_fails(cublasx_destroy(nullptr), status, "cublasx_destroy: handle is NULL");
}

TEST(run_time_tags_follow_the_type_rules) {
    float *v = untouchable();
    const cublasStatus_t status = CUBLAS_STATUS_NOT_SUPPORTED;
    assert_fails(cublasx_axpy(handle, 2, &one, v, 1, v, 1, CUDA_R_64F, CUDA_R_32F), status,
                 "vector_type (double) and scalar_type (float)");
    assert_fails(cublasx_copy(handle, 2, v, 1, v, 1, CUDA_R_32I), status, "vector_type (int32)");
    assert_fails(cublasx_copy(handle, 2, v, 1, v, 1, (cudaDataType)-1), status, "not an element type");
    assert_fails(cublasx_nrm2(handle, 2, v, 1, v, CUDA_C_32F, CUDA_C_32F), status, "nrm2");
    assert_fails(
        cublasx_gemv(handle, CUBLAS_OP_N, 2, 2, &one, v, 2, v, 1, &one, v, 1, CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F),
        status, "matrix_type (half)");
}

TEST(what_would_crash_is_refused) {
    float *v = untouchable();
    void *odd = (char *)v + 2;
    assert_fails(cublasx_scal(handle, 2, &one, odd, 1, CUDA_R_32F, CUDA_R_32F), INVALID, "scal: x is not aligned");
    assert_fails(cublasXscal(handle, 2, v, v, 1), INVALID,
                 "scal: alpha is in device memory, but the handle's pointer mode is host");
    assert_fails(cublasXcopy(handle, 3, v, INT64_MIN, v, 1), INVALID, "copy: x would be larger than any memory");
    assert_fails(cublasXaxpy(handle, INT64_MAX, &one, v, 0, v, 0), INVALID, "axpy: x would be larger than any memory");
    assert_fails(cublasXgemv(handle, CUBLAS_OP_N, 2, 2, &one, v, INT64_MAX, v, 1, &one, v, 1), INVALID,
                 "gemv: A would be larger than any memory");
}

TEST(a_stride_that_is_never_taken_may_be_any_number) {
    skip_if_cublas_serves("gemv", CUDA_R_32F);
    operand *y = VECTOR(CUDA_R_32F, 5);
    float *v = untouchable(), *out = y->data;
    assert_ok(cublasXaxpy(handle, 1, &one, v, INT64_MIN, out, INT64_MIN));
    assert_ok(cublasXgemv(handle, CUBLAS_OP_T, 1, 1, &one, v, INT64_MAX, v, INT64_MIN, &one, out, INT64_MAX));
    assert_elements(y, 7);
}

typedef struct {
    int file;
    int saved[2];
} diversion;

static diversion divert_output() {
    fflush(nullptr);
    const diversion output = {memfd_create("output", 0), {dup(STDOUT_FILENO), dup(STDERR_FILENO)}};
    if (output.file < 0 || output.saved[0] < 0 || output.saved[1] < 0)
        err(EXIT_FAILURE, "diverting the output");
    for (int i = 0; i < 2; i++)
        dup2(output.file, STDOUT_FILENO + i);
    return output;
}

static const char *end_diversion(diversion output) {
    static char text[2048];
    fflush(nullptr);
    for (int i = 0; i < 2; i++) {
        dup2(output.saved[i], STDOUT_FILENO + i);
        close(output.saved[i]);
    }
    const ssize_t length = pread(output.file, text, sizeof text - 1, 0);
    assert_true(length >= 0);
    text[length] = '\0';
    close(output.file);
    return text;
}

TEST(a_bad_argument_prints_nothing) {
    float *v = untouchable();
    const diversion output = divert_output();
    const cublasStatus_t status = cublasXgemv(handle, CUBLAS_OP_N, 3, 1, &one, v, 2, v, 1, &one, v, 1);
    assert_string_equal(end_diversion(output), "");
    assert_int_equal(status, INVALID);
}

static int evaluations, failing_line;

static cublasStatus_t counted(cublasStatus_t status) {
    evaluations++;
    return status;
}

static cublasStatus_t checks_three_calls() {
    CUBLASX_CHECK(counted(CUBLAS_STATUS_SUCCESS));
    failing_line = __LINE__ + 1;
    CUBLASX_CHECK(counted(cublasx_set_math_mode(handle, (cublasMath_t)32)));
    CUBLASX_CHECK(counted(CUBLAS_STATUS_SUCCESS));
    return CUBLAS_STATUS_SUCCESS;
}

TEST(the_check_macro_evaluates_once_logs_and_returns) {
    const diversion output = divert_output();
    const cublasStatus_t status = checks_three_calls();
    const char *logged = end_diversion(output);
    char expected[1024];
    snprintf(expected, sizeof expected,
             "cublasx: %s:%d: counted(cublasx_set_math_mode(handle, (cublasMath_t)32)) returned "
             "CUBLAS_STATUS_INVALID_VALUE: "
             "cublasx_set_math_mode: mode is not a known value\n",
             __FILE__, failing_line);
    assert_string_equal(logged, expected);
    assert_int_equal(status, INVALID);
    assert_int_equal(evaluations, 2);
}

TEST(x_macros_evaluate_each_argument_once) {
    operand *y = VECTOR(CUDA_R_32F, 1, 2);
    const float alphas[] = {3, 100}, *alpha = alphas;
    float *x = y->data;
    assert_ok(cublasXscal(handle, 1, alpha++, x++, 1));
    assert_true(alpha == alphas + 1 && x == (float *)y->data + 1);
    assert_elements(y, 3, 2);
}

TEST(log_level_two_shows_each_call) {
    float *x = VECTOR(CUDA_R_32F, 1, 2)->data;
    assert_fails(cublasx_set_log_level(3), INVALID, "level is 3");
    const diversion output = divert_output();
    cublasx_set_log_level(2);
    cublasXscal(handle, 2, &one, x, 1);
    cublasx_set_log_level(0);
    cublasXcopy(handle, 1, x, 1, x + 1, 1);
    const char *logged = end_diversion(output);
    assert_non_null(strstr(logged, "cublasx: scal on float"));
    assert_non_null(strstr(logged, prefers_cublas() ? ": cublas\n" : ": native\n"));
    assert_null(strstr(logged, "copy"));
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(gemv_names_the_bad_argument),
        ON_GPU(level1_names_a_null_pointer_in_both_pointer_modes),
        ON_GPU(what_is_never_read_may_be_null),
        ON_GPU(a_null_handle_is_not_initialized),
        ON_GPU(run_time_tags_follow_the_type_rules),
        ON_GPU(what_would_crash_is_refused),
        ON_GPU(a_stride_that_is_never_taken_may_be_any_number),
        ON_GPU(a_bad_argument_prints_nothing),
        ON_GPU(the_check_macro_evaluates_once_logs_and_returns),
        ON_GPU(x_macros_evaluate_each_argument_once),
        ON_GPU(log_level_two_shows_each_call),
    };
    return RUN_ON_GPU(tests);
}
