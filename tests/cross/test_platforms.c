/* The loader and the facades, cross-compiled and run against fake libraries: under Wine, and on aarch64 under qemu. */
#include <stdio.h>

#include "support/shell.h"

#define BUILD_FOR(platform)                                                                                            \
    "cmake -G Ninja -S $SOURCE -B $BUILD/" platform " --toolchain $SOURCE/tests/cross/" platform                       \
    ".cmake -DCUBLASX_DEVICE=none"                                                                                     \
    " -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DCUDAToolkit_INCLUDE_DIRS=$CUDA && cmake --build $BUILD/" platform

#define PASSED_ARGUMENTS "arguments 12345 12\narguments 12345 12\n"

#define WINE(commands) "source $SOURCE/tests/cross/wine.sh; " commands

static int build_for_both(void **state) {
    enter_sandbox(state);
    run(BUILD_FOR("windows"));
    run(BUILD_FOR("aarch64"));
    run(WINE("start_wine"));
    return leave_sandbox(state);
}

static int stop_wine(void **state) {
    enter_sandbox(state);
    run(WINE("wineserver --kill; true"));
    return leave_sandbox(state);
}

TEST(windows_finds_cublas_in_each_kind_of_place) {
    assert_has(run(WINE("probe")), "version 0 from nowhere");
    assert_has(run(WINE("put 120400 a/bin; CUDA_PATH=$HERE\\\\a probe")), "version 120400");
    assert_has(run(WINE("put 130100 b/bin/x64; CUDA_PATH=$HERE\\\\b probe")), "version 130100");
    assert_has(
        run(WINE(
            "put 120400 'c d\303\251'; LC_ALL=C.UTF-8 WINEPATH=\"C:\\\\none;\\\"$HERE\\\\c d\303\251\\\"\" probe")),
        "version 120400");
    assert_has(run(WINE("put 121000 app; probe")), "version 121000");
}

TEST(windows_takes_the_newest_that_the_driver_can_run) {
    const char *output = run(
        WINE("put 120400 app; put 100000 app; put 90200 app; put 140000 a; CUBLASX_LOG=1 WINEPATH=$HERE\\\\a probe"));
    assert_has(output, "cublas64_100.dll: it is older than cuBLAS 12");
    assert_has(output, "cublas64_92.dll: it is older than cuBLAS 12");
    assert_has(output, "cublas64_14.dll: it needs CUDA 14");
    assert_has(output, "version 120400");
    assert_has(run(WINE("put 130100 a; WINEPATH=$HERE\\\\a probe")), "version 130100");
}

TEST(windows_never_looks_in_the_current_directory) {
    assert_has(run(WINE("put 130100 .; put 130100 bin; WINEPATH='.;;bin' CUDA_PATH=. probe")),
               "version 0 from nowhere");
}

TEST(windows_passes_over_damaged_files) {
    assert_has(run(WINE("put 130100 app; truncate -s 3000 app/cublas64_13.dll; CUBLASX_LOG=1 probe")),
               "it is truncated");
    assert_has(run(WINE("put 130100 app; rm app/cublasLt64_13.dll; CUBLASX_LOG=1 probe")),
               "the cuBLASLt beside it is missing");
    assert_has(run(WINE("CUBLASX_LIBRARY=missing probe")), "missing, which does not exist");
}

TEST(the_windows_facades_forward_and_never_to_themselves) {
    const char *output = run(WINE("put 130100 a; cp $B/lib/cublasx/*.dll app; CUBLASX_LOG=1 WINEPATH=$HERE\\\\a probe "
                                  "cublas64_12.dll cublasLt64_12.dll cublasLt64_13.dll"));
    assert_has(output, "cublas64_13.dll: it is a facade of cublasx");
    assert_has(output, "version 130100");
    assert_has(output, "major 12\n" PASSED_ARGUMENTS);
    assert_has(run(WINE("probe cublas64_13.dll")), "cublasSgemm was called, but cublasx does not serve it");
}

TEST(the_aarch64_facades_forward) {
#define QEMU                                                                                                           \
    "B=$BUILD/aarch64; CUBLASX_LIBRARY=$FAKE qemu-aarch64 -L "                                                         \
    "$SOURCE/.toolchain/aarch64/aarch64-conda-linux-gnu/sysroot $B/bin/probe "                                         \
    "$B/lib/cublasx/libcublas{.so.12,Lt.so.13}"
    assert_has(run("FAKE=$BUILD/aarch64/fakes/130100; " QEMU), "major 12\n" PASSED_ARGUMENTS);
    assert_has(run("FAKE=$BUILD/lib/cublasx/libcublas.so.13; " QEMU), "it is for another architecture");
}

int main() {
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(windows_finds_cublas_in_each_kind_of_place),
        IN_SANDBOX(windows_takes_the_newest_that_the_driver_can_run),
        IN_SANDBOX(windows_never_looks_in_the_current_directory),
        IN_SANDBOX(windows_passes_over_damaged_files),
        IN_SANDBOX(the_windows_facades_forward_and_never_to_themselves),
        IN_SANDBOX(the_aarch64_facades_forward),
    };
    return cmocka_run_group_tests(tests, build_for_both, stop_wine);
}
