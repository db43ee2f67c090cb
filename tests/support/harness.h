/* What every test program uses: cmocka, a handle, and checks of statuses. */
#ifndef CUBLASX_TESTS_HARNESS_H
#define CUBLASX_TESTS_HARNESS_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#include <cuda_runtime_api.h>

#include "cublasx.h"
#include "numbers.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Defines a test. List it with ON_GPU, which gives it a new `handle`, or with cmocka_unit_test. */
#define TEST(name) static void name([[maybe_unused]] void **state)
#define ON_GPU(name) cmocka_unit_test_setup_teardown(name, open_handle, close_handle)

/* ctest counts this exit code as a skip. */
enum { EXIT_SKIPPED = 77 };
#define RUN_ON_GPU(tests) (has_gpu() ? cmocka_run_group_tests(tests, nullptr, nullptr) : EXIT_SKIPPED)

extern cublasHandle_t handle;

bool has_gpu();

/* With CUBLASX_TEST_POISONED set, a workspace freshly filled with NaN, which `handle` also gets; otherwise NULL. A
 * result that depends on unwritten temporary memory is then wrong. It does not outlive a device reset. */
enum { POISONED_BYTES = 64 << 20 };
void *poisoned_workspace();

int open_handle(void **state);
int close_handle(void **state);

#define assert_ok(call) check_status(call, CUBLAS_STATUS_SUCCESS, nullptr, #call, __FILE__, __LINE__)
/* The call must give this status, and the last error must contain these words. */
#define assert_fails(call, status, words) check_status(call, status, words, #call, __FILE__, __LINE__)
#define assert_cuda(call) assert_int_equal(call, cudaSuccess)

void check_status(cublasStatus_t got, cublasStatus_t expected, const char *words, const char *call, const char *file,
                  int line);

/* Whether NVIDIA's library is loaded, and whether it also serves the routines that it has. */
bool uses_cublas();
bool prefers_cublas();

/* For tests of where our kernels do better than cuBLAS. */
void skip_if_cublas_serves(const char *routine, cudaDataType type);

/* The same where even `fastest` may leave the call to cuBLAS. */
void skip_with_cublas();

/* For tests that only real hardware can run. */
void skip_on_emulator();

/* `on_gpu`, or `emulated` where the run is slow: on the emulator, or with CUBLASX_TEST_QUICK set for a sanitizer. */
int64_t scaled(int64_t on_gpu, int64_t emulated);

/* The driver's function of this name, with the signature that it had in this CUDA version. */
cublasx_function find_in_driver(const char *name, unsigned version);

/* Seeded from CUBLASX_TEST_SEED, afresh for each test. */
extern random_source draws;

#endif
