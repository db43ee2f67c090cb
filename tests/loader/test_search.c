/* Finding and rejecting cuBLAS, with fake libraries. In the emulated build the working directory stands for /. */
#include "support/shell.h"

/* `put FAKE FOLDER` installs a fake. */
#define WITH(commands) "put() { mkdir -p \"$2\" && cp -a \"$BUILD/fakes/$1\"/* \"$2\"; }; " commands

TEST(without_cublas_auto_uses_our_kernels) {
    assert_string_equal(run("probe load dot"), "version 0 from nowhere\ndot is ours\ndot 25\n");
}

TEST(without_cublas_the_cublas_backend_says_where_it_looked) {
    const char *output = run("CUBLASX_BACKEND=cublas LD_LIBRARY_PATH=$PWD/here CUDA_HOME=$PWD/home probe dot");
    assert_has(
        output,
        "create: CUBLAS_STATUS_NOT_INITIALIZED: CUBLASX_BACKEND is cublas, but there is no usable cuBLAS: looked in ");
    assert_has(output, "/here, ");
    assert_has(output, "/home/lib64");
}

TEST(cublas_is_found_in_each_kind_of_place) {
    assert_has(run(WITH("put 130100 a; LD_LIBRARY_PATH=/none::$PWD/a probe dot")), "dot 130100\n");
    assert_has(run(WITH("put 130100 b/lib64; CUDA_HOME=b probe dot")), "dot 130100\n");
    assert_has(run(WITH("put 130100 c/lib; CUDA_PATH=c probe dot")), "dot 130100\n");
    assert_has(run(WITH("put 130100 d; mkdir etc; printf 'glibc-ld.so.cache\\0libz.so\\0%s\\0' $PWD/d/libcublas.so.13 "
                        "> etc/ld.so.cache; probe dot; rm -r etc")),
               "dot 130100\n");
    assert_has(run(WITH("put 130100 app/nvidia/cublas/lib; mkdir app/bin; cp $BUILD/bin/probe app/bin; "
                        "LD_LIBRARY_PATH=$BUILD/lib:$BUILD/emulator app/bin/probe dot")),
               "dot 130100\n");
    assert_has(run(WITH("put 130100 usr/local/cuda-13.0/lib64; probe dot")), "dot 130100\n");
}

TEST(the_highest_of_several_versions_wins_and_nine_is_too_old) {
    const char *output = run(WITH("put 90200 usr/local/cuda-9.2/lib64; CUBLASX_LOG=1 probe dot"));
    assert_has(output, "libcublas.so.9.2.0: it is older than cuBLAS 12");
    assert_has(output, "dot 25\n");
    assert_has(run(WITH("put 120400 usr/local/cuda-12.4/lib64; probe dot")), "dot 120400\n");
    assert_has(run(WITH("put 121000 usr/local/cuda-12.10/lib64; probe dot")), "dot 121000\n");
    assert_has(run(WITH("put 130100 opt/cuda/lib64; probe dot")), "dot 130100\n");
}

TEST(the_programs_own_copy_comes_before_a_newer_one_elsewhere) {
    run(WITH("put 130000 own; put 130100 usr/local/cuda/lib64; put 120400 loaded"));
    assert_has(run("LD_LIBRARY_PATH=own probe dot"), "dot 130000\n");
    assert_has(run("LD_LIBRARY_PATH=own probe open=loaded/libcublas.so.12 dot"), "dot 120400\n");
}

TEST(one_too_new_for_the_driver_is_passed_over) {
    const char *output = run(
        WITH("put 140000 usr/local/cuda-14.0/lib64; put 120400 usr/local/cuda-12.4/lib64; CUBLASX_LOG=1 probe dot"));
    assert_has(output, "libcublas.so.14.0.0: it needs CUDA 14, and the driver runs at most 1");
    assert_has(output, "dot 120400\n");
}

TEST(damaged_files_are_passed_over_with_a_reason) {
#define DAMAGED(damage)                                                                                                \
    run(WITH("rm -rf a; put 130100 a; f=a/libcublas.so.13; " damage                                                    \
             "; CUBLASX_LOG=1 LD_LIBRARY_PATH=a probe dot | grep -x 'dot 25'"))
    assert_has(DAMAGED("truncate -s 5000 $f"), "it is truncated");
    assert_has(DAMAGED("truncate -s 30 $f"), "it is truncated");
    assert_has(DAMAGED(": > $f"), "it is not a shared library");
    assert_has(DAMAGED("rm $f*; mkfifo $f"), "it is not a shared library");
    assert_has(DAMAGED("printf '\\50\\0' | dd of=$f bs=1 seek=18 conv=notrunc status=none"),
               "it is for another architecture");
    assert_has(DAMAGED("cp a/libcublasLt.so.13 $f"), "it is not cuBLAS");
    assert_has(DAMAGED("rm a/libcublasLt*"), "its cuBLASLt is not beside it");
    assert_has(DAMAGED("truncate -s 5000 a/libcublasLt.so.13"), "the cuBLASLt beside it is damaged");
    assert_has(DAMAGED("cp $BUILD/fakes/130000/libcublasLt.so.13 a/libcublasLt.so.13"), "must be of one release");
    assert_has(DAMAGED("mv a stubs; ln -s stubs a"), "it is a toolkit's stub");
}

TEST(a_rejected_file_does_not_spoil_the_next) {
    const char *output = run(WITH("put without_create a; put 130000 b; CUBLASX_LOG=1 LD_LIBRARY_PATH=a:b probe dot"));
    assert_has(output, "it lacks cublasCreate_v2");
    assert_has(output, "dot 130000\n");
}

TEST(a_missing_routine_falls_back_on_our_kernel_with_their_handle) {
    const char *output = run(
        WITH("put without_dot a; LD_LIBRARY_PATH=a probe load dot open=$BUILD/lib/cublasx/libcublas.so.13 opened_dot"));
    assert_has(output, "version 130100 from ");
    assert_has(output, "dot is ours\ndot 25\ndot 25\n");
}

TEST(native_never_opens_cublas) {
    assert_string_equal(run(WITH("put 130100 a; CUBLASX_BACKEND=native CUBLASX_LIBRARY=a LD_LIBRARY_PATH=a probe dot "
                                 "mapped=libcublasLt.so.13")),
                        "dot 25\nlibcublasLt.so.13 is not mapped\n");
    assert_has(run("LD_LIBRARY_PATH=a probe mapped=libcublas.so.13 dot mapped=libcublas.so.13"),
               "not mapped\ndot 130100\nlibcublas.so.13 is mapped\n");
}

TEST(the_library_setting_takes_a_file_a_folder_or_a_toolkit) {
    run(WITH("put 120400 'my cuda/lib64'; put 130100 usr/local/cuda/lib64"));
    assert_has(run("CUBLASX_LIBRARY='my cuda/lib64/libcublas.so.12' probe dot"), "dot 120400\n");
    assert_has(run("CUBLASX_LIBRARY=$'my cuda/lib64/\\r' probe dot"), "dot 120400\n");
    assert_has(run("CUBLASX_LIBRARY=missing probe 'library=my cuda' dot"), "dot 120400\n");
}

TEST(a_library_setting_that_cannot_be_honoured_is_an_error_until_it_is_mended) {
    const char *output = run(WITH("put 130100 usr/local/cuda/lib64; CUBLASX_LIBRARY=missing probe dot library= dot"));
    assert_has(output,
               "create: CUBLAS_STATUS_NOT_INITIALIZED: CUBLASX_LIBRARY is missing, but no usable cuBLAS is there");
    assert_has(output, "dot 130100\n");
}

TEST(many_threads_may_be_first) {
    assert_string_equal(run(WITH("put 130100 a; CUBLASX_LOG=1 LD_LIBRARY_PATH=a probe race 2>&1 | grep -c -e 'using "
                                 "cuBLAS' -e 'dot 130100'")),
                        "17\n");
}

TEST(the_facade_forwards_to_cublas_and_never_to_itself) {
    const char *output = run(WITH("put 120400 a; CUBLASX_LOG=1 LD_LIBRARY_PATH=$BUILD/lib/cublasx:a probe "
                                  "open=libcublas.so.13 opened_dot opened_major"));
    assert_has(output, "it is a facade of cublasx");
    assert_has(output, "dot 120400\nmajor 13\n");
}

int main() {
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(without_cublas_auto_uses_our_kernels),
        IN_SANDBOX(without_cublas_the_cublas_backend_says_where_it_looked),
        IN_SANDBOX(cublas_is_found_in_each_kind_of_place),
        IN_SANDBOX(the_highest_of_several_versions_wins_and_nine_is_too_old),
        IN_SANDBOX(the_programs_own_copy_comes_before_a_newer_one_elsewhere),
        IN_SANDBOX(one_too_new_for_the_driver_is_passed_over),
        IN_SANDBOX(damaged_files_are_passed_over_with_a_reason),
        IN_SANDBOX(a_rejected_file_does_not_spoil_the_next),
        IN_SANDBOX(a_missing_routine_falls_back_on_our_kernel_with_their_handle),
        IN_SANDBOX(native_never_opens_cublas),
        IN_SANDBOX(the_library_setting_takes_a_file_a_folder_or_a_toolkit),
        IN_SANDBOX(a_library_setting_that_cannot_be_honoured_is_an_error_until_it_is_mended),
        IN_SANDBOX(many_threads_may_be_first),
        IN_SANDBOX(the_facade_forwards_to_cublas_and_never_to_itself),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
