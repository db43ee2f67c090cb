/* Settings, missing hardware and foreign handles. These hold with USE_CUBLAS on or off. */
#include "support/shell.h"

TEST(settings_may_be_typed_loosely) {
    assert_string_equal(run("CUBLASX_BACKEND=$' Native\\r' CUBLASX_LOG='1 ' probe dot"),
                        "cublasx: backend native: using our own kernels\ndot 25\n");
    assert_string_equal(run("CUBLASX_BACKEND= CUBLASX_LOG= CUBLASX_LIBRARY= probe dot"), "dot 25\n");
}

TEST(an_unknown_value_is_an_error_that_names_the_setting) {
    assert_has(run("CUBLASX_BACKEND=natve probe dot"),
               "create: CUBLAS_STATUS_NOT_INITIALIZED: CUBLASX_BACKEND is \"natve\"; use auto");
    assert_has(run("CUBLASX_LOG=yes probe load"),
               "load: CUBLAS_STATUS_NOT_INITIALIZED: CUBLASX_LOG is \"yes\"; use 0, 1 or 2");
    assert_has(run("CUBLASX_LIBRARY=$(printf %5000s x | tr ' ' x) probe load"), "CUBLASX_LIBRARY is longer than");
}

TEST(a_function_overrides_the_environment) {
    assert_string_equal(run("CUBLASX_BACKEND=cublas probe backend=1 dot backend=1"), "dot 25\n");
}

TEST(a_program_that_knows_only_cublas_is_told_on_stderr_once) {
    assert_string_equal(run("CUBLASX_BACKEND=natve probe open=$BUILD/lib/cublasx/libcublas.so.13 opened_dot opened_dot "
                            "2>&1 > /dev/null | grep -c natve"),
                        "1\n");
    const char *output = run("n=cublasXtCreate; probe open=$BUILD/lib/cublasx/libcublas.so.13 "
                             "opened_call=$n opened_call=$n");
    assert_string_equal(output, "cublasx: cublasXtCreate was called, but cublasx does not serve it and "
                                "no cuBLAS in use has it\n"
                                "cublasXtCreate gave 15\ncublasXtCreate gave 15\n");
}

TEST(missing_hardware_is_named_plainly) {
    assert_has(run("EMULATOR_DRIVER=0 probe dot"),
               "create: CUBLAS_STATUS_NOT_INITIALIZED: no NVIDIA driver is installed");
    assert_has(run("EMULATOR_DRIVER=11040 probe dot"), "the NVIDIA driver is too old: it runs CUDA 11.4");
    assert_has(run("EMULATOR_DEVICES=0 probe dot"), "create: CUBLAS_STATUS_NOT_INITIALIZED: no NVIDIA GPU was found");
}

TEST(a_handle_made_by_another_cublas_is_refused) {
    assert_has(run("CUBLASX_BACKEND=native probe open=$BUILD/fakes/130100/libcublas.so.13 opened_handle"),
               "dot: CUBLAS_STATUS_NOT_INITIALIZED: dot: handle was not made by this cublasx; most likely the program "
               "also links NVIDIA's cuBLAS");
}

TEST(a_build_without_the_loader_never_looks) {
    if (BUILT_WITH_LOADER)
        skip();
    assert_string_equal(run("LD_LIBRARY_PATH=$BUILD/fakes/130100 probe dot mapped=libcublas.so.13"),
                        "dot 25\nlibcublas.so.13 is not mapped\n");
    assert_has(run("CUBLASX_BACKEND=cublas probe dot"), "built with USE_CUBLAS=OFF");
    assert_has(run("CUBLASX_LIBRARY=$BUILD/fakes/130100 probe dot"), "built with USE_CUBLAS=OFF");
    assert_lacks(run("nm -D $BUILD/lib/libcublasx.so"), "dlopen");
}

int main() {
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(settings_may_be_typed_loosely),
        IN_SANDBOX(an_unknown_value_is_an_error_that_names_the_setting),
        IN_SANDBOX(a_function_overrides_the_environment),
        IN_SANDBOX(a_program_that_knows_only_cublas_is_told_on_stderr_once),
        IN_SANDBOX(missing_hardware_is_named_plainly),
        IN_SANDBOX(a_handle_made_by_another_cublas_is_refused),
        IN_SANDBOX(a_build_without_the_loader_never_looks),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
