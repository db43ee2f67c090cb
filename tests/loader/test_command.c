/* The `cublasx` command. */
#include "support/shell.h"

TEST(help_version_and_mistakes) {
    assert_has(run("cublasx --help"), "usage: cublasx COMMAND");
    assert_has(run("cublasx check --help"), "usage: cublasx COMMAND");
    assert_string_equal(run("cublasx --version"), "cublasx " CUBLASX_VERSION "\n");
    assert_has(run_expecting(2, "cublasx"), "usage:");
    assert_has(run_expecting(2, "cublasx frob"), "\"frob\" is not a command");
    assert_has(run_expecting(2, "cublasx check"), "check needs a file");
    assert_has(run_expecting(2, "cublasx run --report"), "run needs a program");
    assert_has(run_expecting(2, "cublasx run --backend quick true"), "\"quick\"; use auto, fastest, native or cublas");
}

TEST(info_shows_the_machine_and_the_choice) {
    const char *output = run("cublasx info");
    assert_has(output, "GPU 1:   the CPU emulator");
    assert_has(output, "backend: auto, which means our own kernels");
    assert_has(run_expecting(1, "EMULATOR_DRIVER=0 cublasx info"),
               "GPU:     none usable: no NVIDIA driver is installed");
    assert_has(run_expecting(1, "CUBLASX_BACKEND=cublas cublasx info"), "backend: none: CUBLASX_BACKEND is cublas");
}

TEST(info_says_why_each_cublas_is_used_or_not) {
    if (!BUILT_WITH_LOADER)
        skip();
    const char *output = run("F=$BUILD/fakes; LD_LIBRARY_PATH=$F/90200:$F/140000:$F/121000:$F/120400 cublasx info");
    assert_has(output, "libcublas.so.9.2.0: not used, since it is older than cuBLAS 12\n");
    assert_has(output, "libcublas.so.12.10.0: used\n");
    assert_has(output, "libcublas.so.12.4.0: not used, since another comes first\n");
    assert_has(output, "backend: auto, which means cuBLAS 12.10.0\n");
}

#define LIBRARY_FROM(source)                                                                                           \
    "echo '" source "' | cc -include dlfcn.h -shared -fPIC -x c - -o a.so && cublasx check a.so"

TEST(check_gives_a_verdict) {
    const char *output = run("cublasx check $BUILD/bin/client");
    assert_has(output, "imports   cublasSdot_v2");
    assert_has(output, "It would run without NVIDIA's cuBLAS.");
    assert_has(
        run_expecting(
            1, LIBRARY_FROM(
                   "int cublasSdot_v2(), cublasXtCreate(); int f() { return cublasSdot_v2() + cublasXtCreate(); }")),
        "It needs NVIDIA's cuBLAS, for 1 of the 2 functions");
    assert_has(run_expecting(1, LIBRARY_FROM("int cublasFuture(); int f() { return cublasFuture(); }")),
               "that the facades lack, such as cublasFuture");
    assert_has(run("cublasx check /bin/true"), "It imports nothing from cuBLAS");
}

TEST(check_says_when_only_running_can_tell) {
    const char *output = run_expecting(3, LIBRARY_FROM("void *f() { return "
                                                       "dlsym(dlopen(\"libcublas.so.12\", 1), \"cublasDnrm2_v2\"); }"));
    assert_has(output, "mentions  cublasDnrm2_v2");
    assert_has(output, "It looks cuBLAS up at run time");
    assert_has(
        run_expecting(3, "cublasx check $BUILD/fakes/130100/libcublasLt.so.13 $BUILD/lib/cublasx/libcublas.so.13"),
        "It defines cuBLAS's functions itself");
}

TEST(check_says_what_is_wrong_with_a_file_and_goes_on) {
    assert_has(run_expecting(2, "objcopy --only-keep-debug $BUILD/bin/client symbols && cublasx check symbols"),
               "only debugging information");
    const char *output = run_expecting(
        2, "echo text > a; head -c 3000 $BUILD/bin/client > b; head -c 20 b > c; head -c -1 $BUILD/bin/client > d;"
           "cublasx check a b c d . missing $BUILD/bin/client");
    const char *const lines[] = {"a: it is not an ELF file", "b: it is cut short",          "c: it is cut short",
                                 "d: it is cut short",       ".: it is not a regular file", "missing: No such file",
                                 "It would run without"};
    for (size_t i = 0; i < COUNT(lines); i++)
        assert_has(output, lines[i]);
}

TEST(run_puts_the_facades_first_and_passes_everything_on) {
    assert_string_equal(run(PRELOADING "LD_LIBRARY_PATH=$BUILD/fakes/120400 cublasx run --backend Native -- client"),
                        "major 12, Lt major 12, dot 25\n");
    assert_string_equal(
        run_expecting(7, PRELOADING "echo in | cublasx run sh -c 'cat; echo \"$1\"; exit 7' sh '--report $HOME;'"),
        "in\n--report $HOME;\n");
    assert_has(run_expecting(127, PRELOADING "cublasx run no-such-program"), "no-such-program: No such file");
    run_expecting(126, PRELOADING "touch a; cublasx run --report ./a");
}

TEST(run_works_from_a_moved_tree_with_a_space_in_its_name) {
    assert_has(run(PRELOADING "mkdir -p 'a b/bin'; cp $BUILD/bin/cublasx 'a b/bin'; cp -a $BUILD/lib $BUILD/emulator "
                              "'a b'; 'a b/bin/cublasx' run client"),
               "dot 25");
}

TEST(the_report_counts_every_process_even_one_that_is_killed) {
    const char *output = run_expecting(
        137, PRELOADING "set -o pipefail; cublasx run --report -- sh -c 'client; client; kill -9 $$' 2>&1 | tr -s ' '");
    assert_has(output, "cublasSdot_v2 6 cublasx\n");
    assert_has(output, "14 calls served by cublasx, 0 by cuBLAS and 0 by nobody\n");
    assert_has(
        run(PRELOADING "cublasx run --report probe open=libcublas.so opened_call=cublasXtCreate 2>&1 | tr -s ' '"),
        "cublasXtCreate 1 nobody\n");
    if (BUILT_WITH_LOADER)
        assert_has(run(PRELOADING "CUBLASX_LIBRARY=$BUILD/fakes/120400 cublasx run --report client 2>&1 | tr -s ' '"),
                   "cublasSdot_v2 3 cuBLAS\n");
}

TEST(the_report_names_cublas_for_what_fastest_passes_on) {
    if (!BUILT_WITH_LOADER)
        skip();
    const char *output = run(PRELOADING "CUDA_HOME=$BUILD/fakes/stand_in cublasx run --backend fastest --report "
                                        "test_matrix_facade 2>&1 | tr -s ' '");
    assert_has(output, "cublasDgemm_v2 1 cublasx\n");
    assert_has(output, "cublasDtrsm_v2 1 cuBLAS\n");
    assert_lacks(output, "cublasDtrsm_v2 1 cublasx\n");
}

int main() {
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(help_version_and_mistakes),
        IN_SANDBOX(info_shows_the_machine_and_the_choice),
        IN_SANDBOX(info_says_why_each_cublas_is_used_or_not),
        IN_SANDBOX(check_gives_a_verdict),
        IN_SANDBOX(check_says_when_only_running_can_tell),
        IN_SANDBOX(check_says_what_is_wrong_with_a_file_and_goes_on),
        IN_SANDBOX(run_puts_the_facades_first_and_passes_everything_on),
        IN_SANDBOX(run_works_from_a_moved_tree_with_a_space_in_its_name),
        IN_SANDBOX(the_report_counts_every_process_even_one_that_is_killed),
        IN_SANDBOX(the_report_names_cublas_for_what_fastest_passes_on),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
