#include "support/harness.h"

#include <stdio.h>

#include "support/operand.h"

#ifdef CUBLASX_EMULATOR
static const bool is_emulated = true;
#else
static const bool is_emulated = false;
#endif

cublasHandle_t handle;
random_source draws;

bool has_gpu() {
    int count = 0;
    if (cudaGetDeviceCount(&count) == cudaSuccess && count > 0)
        return true;
    puts("skipped: there is no GPU");
    return false;
}

void *poisoned_workspace() {
    static void *memory;
    if (!getenv("CUBLASX_TEST_POISONED"))
        return nullptr;
    if (!memory)
        assert_cuda(cudaMalloc(&memory, POISONED_BYTES));
    assert_cuda(cudaMemsetAsync(memory, 0xFF, POISONED_BYTES, nullptr));
    return memory;
}

int open_handle(void **) {
    const char *seed = getenv("CUBLASX_TEST_SEED");
    draws = seed_random(seed ? (uint32_t)strtoul(seed, nullptr, 10) : 1);
    assert_ok(cublasx_create(&handle));
    void *workspace = poisoned_workspace();
    if (workspace)
        assert_ok(cublasx_set_workspace(handle, workspace, POISONED_BYTES));
    return 0;
}

int close_handle(void **) {
    assert_cuda(cudaDeviceSynchronize());
    free_operands();
    assert_ok(cublasx_destroy(handle));
    return 0;
}

void check_status(cublasStatus_t got, cublasStatus_t expected, const char *words, const char *call, const char *file,
                  int line) {
    if (got == expected && (!words || strstr(cublasx_last_error(), words)))
        return;
    print_error("%s\ngave %s (\"%s\"), not %s (\"%s\")\n", call, cublasx_status_name(got), cublasx_last_error(),
                cublasx_status_name(expected), words ? words : "");
    _fail(file, line);
}

bool uses_cublas() {
    int version = 0;
    assert_ok(cublasx_get_cublas(&version, nullptr));
    return version != 0;
}

bool prefers_cublas() {
    const char *backend = getenv("CUBLASX_BACKEND");
    return uses_cublas() && !(backend && strcmp(backend, "fastest") == 0);
}

void skip_if_cublas_serves(const char *routine, cudaDataType type) {
    cublasx_backend backend = CUBLASX_BACKEND_AUTO;
    assert_ok(cublasx_routine_backend(routine, type, type, type, &backend));
    if (backend == CUBLASX_BACKEND_CUBLAS)
        skip();
}

void skip_with_cublas() {
    if (uses_cublas())
        skip();
}

void skip_on_emulator() {
    if (is_emulated)
        skip();
}

int64_t scaled(int64_t on_gpu, int64_t emulated) {
    return is_emulated || getenv("CUBLASX_TEST_QUICK") ? emulated : on_gpu;
}

cublasx_function find_in_driver(const char *name, unsigned version) {
    void *address = nullptr;
    cublasx_function function = nullptr;
    assert_cuda(cudaGetDriverEntryPointByVersion(name, &address, version, cudaEnableDefault, nullptr));
    assert_non_null(address);
    memcpy(&function, &address, sizeof function);
    return function;
}
