/* CUDA errors made on purpose. The last test ruins the context. */
#include "support/fences.h"
#include "support/trials.h"

#ifdef CUBLASX_EMULATOR
#include "emulator/control.h"
#endif

TEST(the_callers_pending_error_is_still_there) {
    skip_on_emulator();
#ifndef CUBLASX_EMULATOR
    float *x = fill_with(new_vector(CUDA_R_32F, OUTPUT, 100000, 1, 0), 1)->data, result = 0;
    assert_int_equal(cudaSetDevice(9999), cudaErrorInvalidDevice);
    assert_ok(cublasXscal(handle, 100000, &(float){2}, x, 1));
    assert_ok(cublasXdot(handle, 100000, x, 1, x, 1, &result));
    assert_true(result == 400000);
    assert_int_equal(cudaGetLastError(), cudaErrorInvalidDevice);
#endif
}

TEST(everything_works_after_a_device_reset) {
    const trial long_dot = plain_trial(CUDA_R_8F_E5M2, 1, 200000);
    for (int round = 0; round < 2; round++) {
        cublasHandle_t own = nullptr;
        assert_ok(cublasx_get_handle(&own));
        try_dot(&long_dot);
        assert_ok(cublasx_destroy(handle));
        assert_cuda(cudaDeviceReset());
        assert_null(cublasx_find_handle());
        assert_ok(cublasx_create(&handle));
        try_dot(&long_dot);
    }
    assert_ok(cublasx_finalize());
}

TEST(a_faulting_kernel_gives_a_status_and_no_hang) {
    const int64_t n = 1000001;
    assert_ok(cublasx_create(&handle));
#ifdef CUBLASX_EMULATOR
    emulator_state.failing_call = "kernel";
    emulator_state.failure = cudaErrorIllegalAddress;
    const float *too_short = (const float *)0x7000000;
#else
    const float *too_short = allocate_fenced((size_t)(n - 1) * sizeof(float), true);
#endif
    float result = 0;
    assert_int_not_equal(cublasXdot(handle, n, too_short, 1, too_short, 1, &result), CUBLAS_STATUS_SUCCESS);
    assert_string_not_equal(cublasx_last_error(), "");
    assert_int_not_equal(cublasXnrm2(handle, 10, too_short, 1, &result), CUBLAS_STATUS_SUCCESS);
    cublasx_destroy(handle);
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(the_callers_pending_error_is_still_there),
        ON_GPU(everything_works_after_a_device_reset),
        cmocka_unit_test(a_faulting_kernel_gives_a_status_and_no_hang),
    };
    return RUN_ON_GPU(tests);
}
