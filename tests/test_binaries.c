/* The real build's files, and what they do on a machine without a GPU. */
#include "support/shell.h"

#define LIBRARY "$BUILD/lib/libcublasx.so"

TEST(the_library_exports_only_its_own_names) {
    assert_string_equal(run("nm -D --defined-only " LIBRARY " | cut -c20-27 | sort -u"), "cublasx_\n");
    assert_string_equal(
        run("nm -g --defined-only $BUILD/lib/libcublasx.a | awk '$2 ~ /[TDBR]/ && $3 !~ /^(cublasx_|cx_|_Z)/'"), "");
}

TEST(the_library_needs_only_the_c_library) {
    assert_string_equal(
        run("readelf -d " LIBRARY " | grep NEEDED | grep -c -v -E 'lib(c|m|dl|pthread|rt)\\.so|ld-linux' || true"),
        "0\n");
}

TEST(the_library_is_small) {
    run("test $(stat -L -c %s " LIBRARY ") -lt 30000000");
}

TEST(the_library_never_exits_prints_or_touches_the_error_state) {
    assert_string_equal(run("nm -u $BUILD/lib/libcublasx.a | grep -w -E "
                            "'exit|abort|printf|puts|stdout|cudaGetLastError|cudaPeekAtLastError' || true"),
                        "");
}

TEST(the_facade_has_the_soname_and_version_that_programs_ask_for) {
    assert_has(run("readelf -d $BUILD/lib/cublasx/libcublas.so.12"), "soname: [libcublas.so.12]");
    assert_has(run("nm -D $BUILD/lib/cublasx/libcublas.so.13"), " cublasSgemv_v2_64@@libcublas.so.13");
}

TEST(the_facades_run_path_yields_to_ld_library_path) {
    assert_has(run("readelf -d $BUILD/lib/cublasx/libcublas.so.13"), "(RUNPATH)");
}

TEST(the_list_has_every_name_of_the_installed_cublas) {
    if (!*run("ls $CUDA/../lib*/libcublas.so.1? 2> /dev/null; true"))
        skip();
    assert_has(run("$SOURCE/symbols/refresh.py --check $CUDA/../lib*/libcublas{,Lt}.so.1?"), "names are listed");
    assert_has(
        run_expecting(
            1,
            "echo 'void cublasFuture(void) {}' | cc -shared -x c - -o a.so; $SOURCE/symbols/refresh.py --check a.so"),
        "cublasFuture is not in the list");
}

TEST(without_a_gpu_programs_say_so) {
    assert_has(run_expecting(1, "CUDA_VISIBLE_DEVICES= conjugate_gradient"), "no NVIDIA");
    assert_has(run_expecting(3, "CUDA_VISIBLE_DEVICES= cublasx-bench"), "nothing can be timed: no NVIDIA");
}

int main() {
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(the_library_exports_only_its_own_names),
        IN_SANDBOX(the_library_needs_only_the_c_library),
        IN_SANDBOX(the_library_is_small),
        IN_SANDBOX(the_library_never_exits_prints_or_touches_the_error_state),
        IN_SANDBOX(the_facade_has_the_soname_and_version_that_programs_ask_for),
        IN_SANDBOX(the_facades_run_path_yields_to_ld_library_path),
        IN_SANDBOX(the_list_has_every_name_of_the_installed_cublas),
        IN_SANDBOX(without_a_gpu_programs_say_so),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
