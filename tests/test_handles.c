/* Handles, their state, the per-thread ones, and the questions about who serves what. */
#include <pthread.h>

#include "support/trials.h"

#define INVALID CUBLAS_STATUS_INVALID_VALUE

TEST(a_new_handle_has_the_default_state) {
    cudaStream_t stream = cudaStreamPerThread;
    cublasPointerMode_t pointer = CUBLAS_POINTER_MODE_DEVICE;
    cublasAtomicsMode_t atomics = CUBLAS_ATOMICS_ALLOWED;
    cublasMath_t math = CUBLAS_PEDANTIC_MATH;
    assert_ok(cublasx_get_stream(handle, &stream));
    assert_ok(cublasx_get_pointer_mode(handle, &pointer));
    assert_ok(cublasx_get_atomics_mode(handle, &atomics));
    assert_ok(cublasx_get_math_mode(handle, &math));
    assert_true(!stream && pointer == CUBLAS_POINTER_MODE_HOST && atomics == CUBLAS_ATOMICS_NOT_ALLOWED &&
                math == CUBLAS_DEFAULT_MATH);
}

TEST(an_unknown_mode_is_refused_and_changes_nothing) {
    cublasPointerMode_t pointer = CUBLAS_POINTER_MODE_HOST;
    cublasAtomicsMode_t atomics = CUBLAS_ATOMICS_NOT_ALLOWED;
    cublasMath_t math = CUBLAS_DEFAULT_MATH;
    assert_ok(cublasx_set_pointer_mode(handle, CUBLAS_POINTER_MODE_DEVICE));
    assert_ok(cublasx_set_atomics_mode(handle, CUBLAS_ATOMICS_ALLOWED));
    for (int mode = 0; mode < 32; mode++)
        assert_ok(cublasx_set_math_mode(handle, (cublasMath_t)mode));
    assert_fails(cublasx_set_pointer_mode(handle, (cublasPointerMode_t)2), INVALID, "mode");
    assert_fails(cublasx_set_atomics_mode(handle, (cublasAtomicsMode_t)-1), INVALID, "mode");
    assert_fails(cublasx_set_math_mode(handle, (cublasMath_t)32), INVALID, "mode");
    assert_ok(cublasx_get_pointer_mode(handle, &pointer));
    assert_ok(cublasx_get_atomics_mode(handle, &atomics));
    assert_ok(cublasx_get_math_mode(handle, &math));
    assert_true(pointer == CUBLAS_POINTER_MODE_DEVICE && atomics == CUBLAS_ATOMICS_ALLOWED && math == 31);
}

TEST(a_null_output_is_refused) {
    assert_fails(cublasx_create(nullptr), INVALID, "NULL");
    assert_fails(cublasx_get_handle(nullptr), INVALID, "NULL");
    assert_fails(cublasx_get_stream(handle, nullptr), INVALID, "NULL");
    assert_fails(cublasx_get_pointer_mode(handle, nullptr), INVALID, "NULL");
    assert_fails(cublasx_get_atomics_mode(handle, nullptr), INVALID, "NULL");
    assert_fails(cublasx_get_math_mode(handle, nullptr), INVALID, "NULL");
}

TEST(a_misaligned_workspace_is_accepted) {
    operand *workspace = new_vector(CUDA_R_8F_E4M3, OUTPUT, 1 << 16, 1, 1);
    assert_ok(cublasx_set_workspace(handle, workspace->data, 1 << 16));
    const trial small = plain_trial(CUDA_R_32F, 1, 100);
    try_axpy(&small);
}

TEST(the_thread_handle_is_made_once_and_again_after_finalize) {
    for (int round = 0; round < 2; round++) {
        cublasHandle_t first = nullptr, second = nullptr, kept = handle;
        assert_null(cublasx_find_handle());
        assert_null(cublasx_find_handle());
        assert_ok(cublasx_get_handle(&first));
        assert_ok(cublasx_get_handle(&second));
        assert_true(first && first == second && first == cublasx_find_handle() && first != handle);
        const trial long_dot = plain_trial(CUDA_R_32F, 1, 50000);
        handle = first;
        try_dot(&long_dot);
        handle = kept;
        assert_ok(cublasx_finalize());
        try_dot(&long_dot);
    }
    assert_ok(cublasx_finalize());
}

typedef struct {
    cublasHandle_t before, got;
    cublasPointerMode_t mode;
} sighting;

static void *take_a_handle(void *argument) {
    sighting *seen = argument;
    seen->before = cublasx_find_handle();
    cublasx_get_handle(&seen->got);
    cublasx_get_pointer_mode(seen->got, &seen->mode);
    cublasx_set_pointer_mode(seen->got, CUBLAS_POINTER_MODE_DEVICE);
    return nullptr;
}

TEST(threads_have_their_own_handles_and_pass_them_on_clean) {
    cublasHandle_t mine = nullptr;
    assert_ok(cublasx_get_handle(&mine));
    sighting seen[2] = {};
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, nullptr, take_a_handle, &seen[i]), 0);
        pthread_join(thread, nullptr);
        assert_true(!seen[i].before && seen[i].got && seen[i].got != mine && seen[i].mode == CUBLAS_POINTER_MODE_HOST);
    }
    assert_ptr_equal(seen[0].got, seen[1].got);
    assert_ok(cublasx_finalize());
}

TEST(each_device_has_its_own_handle) {
    int devices = 0;
    assert_cuda(cudaGetDeviceCount(&devices));
    if (devices < 2)
        skip();
    cublasHandle_t first = nullptr, second = nullptr, kept = handle;
    assert_ok(cublasx_get_handle(&first));
    assert_cuda(cudaSetDevice(1));
    assert_null(cublasx_find_handle());
    assert_ok(cublasx_get_handle(&second));
    const trial long_dot = plain_trial(CUDA_R_32F, 1, 50000);
    handle = second;
    try_dot(&long_dot);
    handle = kept;
    assert_cuda(cudaSetDevice(0));
    assert_true(first != second && cublasx_find_handle() == first);
    assert_ok(cublasx_finalize());
}

static void *fail_on_this_thread(void *was_empty) {
    *(bool *)was_empty = !*cublasx_last_error();
    cublasx_create(nullptr);
    return nullptr;
}

TEST(the_last_error_belongs_to_its_thread) {
    assert_fails(cublasx_get_stream(handle, nullptr), INVALID, "cublasx_get_stream");
    bool was_empty = false;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, nullptr, fail_on_this_thread, &was_empty), 0);
    pthread_join(thread, nullptr);
    assert_true(was_empty);
    assert_non_null(strstr(cublasx_last_error(), "cublasx_get_stream"));
    assert_string_equal(cublasx_explain(CUBLAS_STATUS_ALLOC_FAILED), cublasx_status_string(CUBLAS_STATUS_ALLOC_FAILED));
}

static cublasx_backend server_of(const char *routine, cudaDataType matrix_type, cudaDataType vector_type,
                                 cudaDataType scalar_type) {
    cublasx_backend backend = CUBLASX_BACKEND_AUTO;
    assert_ok(cublasx_routine_backend(routine, matrix_type, vector_type, scalar_type, &backend));
    return backend;
}

TEST(cublas_serves_the_types_that_it_has_and_we_serve_the_rest) {
    const cublasx_backend usual = prefers_cublas() ? CUBLASX_BACKEND_CUBLAS : CUBLASX_BACKEND_NATIVE;
    const char *const routines[] = {"gemv", "axpy", "dot", "dotu", "nrm2", "scal", "copy"};
    for (size_t r = 0; r < COUNT(routines); r++) {
        assert_int_equal(server_of(routines[r], CUDA_R_64F, CUDA_R_64F, CUDA_R_64F), usual);
        assert_int_equal(server_of(routines[r], CUDA_R_8F_E4M3, CUDA_R_8F_E4M3, CUDA_R_32F), CUBLASX_BACKEND_NATIVE);
    }
    assert_int_equal(server_of("axpy", CUDA_R_16F, CUDA_R_16F, CUDA_R_32F), usual);
    assert_int_equal(server_of("axpy", CUDA_R_16F, CUDA_R_16F, CUDA_R_16F), CUBLASX_BACKEND_NATIVE);
    assert_int_equal(server_of("gemv", CUDA_R_16F, CUDA_R_32F, CUDA_R_32F), CUBLASX_BACKEND_NATIVE);
    cublasx_backend backend = CUBLASX_BACKEND_AUTO;
    assert_ok(cublasx_symbol_backend("cublasSgemv_v2", &backend));
    assert_int_equal(backend, usual);
    assert_fails(cublasx_routine_backend("gemx", CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, &backend), INVALID, "gemx");
    assert_fails(cublasx_symbol_backend("cublasNothing", &backend), INVALID, "cublasNothing");
    assert_null(cublasx_resolve("cublasNothing", 13));
}

TEST(the_backend_cannot_change_once_chosen) {
    assert_fails(cublasx_set_backend(uses_cublas() ? CUBLASX_BACKEND_NATIVE : CUBLASX_BACKEND_CUBLAS),
                 CUBLAS_STATUS_NOT_SUPPORTED, "already chosen");
    assert_fails(cublasx_set_library("/elsewhere"), CUBLAS_STATUS_NOT_SUPPORTED, "already chosen");
    assert_fails(cublasx_set_backend((cublasx_backend)9), INVALID, "backend is 9");
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(a_new_handle_has_the_default_state),
        ON_GPU(an_unknown_mode_is_refused_and_changes_nothing),
        ON_GPU(a_null_output_is_refused),
        ON_GPU(a_misaligned_workspace_is_accepted),
        ON_GPU(the_thread_handle_is_made_once_and_again_after_finalize),
        ON_GPU(threads_have_their_own_handles_and_pass_them_on_clean),
        ON_GPU(each_device_has_its_own_handle),
        ON_GPU(the_last_error_belongs_to_its_thread),
        ON_GPU(cublas_serves_the_types_that_it_has_and_we_serve_the_rest),
        ON_GPU(the_backend_cannot_change_once_chosen),
    };
    return RUN_ON_GPU(tests);
}
