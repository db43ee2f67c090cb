/* The four facades, in programs that know only cuBLAS. `client` was linked against a fake libcublas.so.12. */
#include "support/shell.h"

#define FACADES "$BUILD/lib/cublasx"

TEST(the_table_of_served_names_is_current) {
    run("python3 -B $SOURCE/symbols/served.py | diff - $SOURCE/docs/served.md");
}

TEST(each_facade_exports_its_part_of_the_list) {
    run("for major in 12 13; do for library in cublas cublasLt; do"
        "  nm -D --defined-only " FACADES
        "/lib$library.so.$major | sed -n \"s/.* T \\(.*\\)@@lib$library.so.$major$/\\1/p\";"
        "done | sort > $major; done; cmp 12 13 && test $(wc -l < 12) -gt 940 &&"
        "printf '#define CX_NAME(name) listed name\\n#include <expand.h>' | cc -E -I$SOURCE/symbols - | "
        "grep -o 'listed *cublas\\w*' | sed 's/listed *//' | sort | diff - 12");
}

TEST(a_program_whose_cublas_is_gone_starts_by_every_route) {
    assert_has(run_expecting(127, "client"), "libcublas.so.12: cannot open shared object file");
    const char *expected = "major 12, Lt major 12, dot 25\n";
    assert_string_equal(run("LD_LIBRARY_PATH=" FACADES " client"), expected);
    assert_string_equal(
        run(PRELOADING "LD_PRELOAD=$LD_PRELOAD:" FACADES "/libcublas.so.12:" FACADES "/libcublasLt.so.12 client"),
        expected);
    assert_string_equal(
        run("mkdir -p moved/bin; cp $BUILD/bin/client moved/bin; mkdir moved/bundled;"
            "cp " FACADES
            "/*.so.12 $BUILD/lib/libcublasx.so moved/bundled; LD_LIBRARY_PATH=$BUILD/emulator moved/bin/client"),
        expected);
}

TEST(a_program_is_told_its_own_version_whatever_serves_it) {
    if (!BUILT_WITH_LOADER)
        skip();
    assert_string_equal(run("LD_LIBRARY_PATH=" FACADES ":$BUILD/fakes/130100 client"),
                        "major 12, Lt major 12, dot 130100\n");
    assert_string_equal(run("LD_LIBRARY_PATH=" FACADES ":$BUILD/fakes/130100:$BUILD/fakes/120400 client"),
                        "major 12, Lt major 12, dot 120400\n");
    assert_string_equal(run("LD_LIBRARY_PATH=" FACADES ":$BUILD/fakes/130100 probe open=libcublas.so.12 opened_major "
                            "opened_dot open=libcublas.so.13 opened_major opened_dot"),
                        "major 12\ndot 130100\nmajor 13\ndot 130100\n");
}

/* The fake cuBLAS calls its Lt from a constructor and in every dot. */
TEST(nvidias_cublas_may_be_bound_to_our_lt_facade) {
    if (!BUILT_WITH_LOADER)
        skip();
    assert_string_equal(run("LD_LIBRARY_PATH=" FACADES ":$BUILD/fakes/without_create:$BUILD/fakes/130000 probe "
                            "open=libcublasLt.so.13 open=libcublas.so.13 opened_dot"),
                        "dot 130000\n");
}

TEST(fastest_serves_our_routines_on_their_handle_and_forwards_the_rest) {
    if (!BUILT_WITH_LOADER)
        skip();
    const char *output = run(
        "CUBLASX_BACKEND=fastest CUBLASX_LOG=2 CUBLASX_LIBRARY=$BUILD/fakes/130100 LD_LIBRARY_PATH=" FACADES " client");
    assert_has(output, "cublasCreate_v2: cuBLAS\n");
    assert_has(output, "cublasSdot_v2: cublasx\n");
    assert_has(output, "dot 25\n");
}

TEST(the_library_setting_may_not_name_a_facade_or_another_file) {
    if (!BUILT_WITH_LOADER)
        skip();
#define CLIENT_WITH(library)                                                                                           \
    run_expecting(1, "CUBLASX_LIBRARY=" library " LD_LIBRARY_PATH=" FACADES ":$BUILD/fakes/120400 client")
    assert_has(CLIENT_WITH(FACADES), "libcublas.so.12: it is a facade of cublasx");
    assert_has(CLIENT_WITH("$BUILD/lib/libcublasx.so"), "libcublasx.so: it is not cuBLAS");
    assert_has(CLIENT_WITH("/no/such/file"), "CUBLASX_LIBRARY is /no/such/file, but no usable cuBLAS is there: looked "
                                             "in /no/such/file, which does not exist");
}

TEST(a_stub_returns_what_its_signature_allows) {
    assert_has(run("probe open=" FACADES "/libcublas.so.13 opened_call=cublasIsamax"), "cublasIsamax gave 0");
    assert_has(run("probe open=" FACADES "/libcublasLt.so.12 opened_call=cublasLtLoggerSetLevel"),
               "cublasLtLoggerSetLevel gave 15");
}

int main() {
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(the_table_of_served_names_is_current),
        IN_SANDBOX(each_facade_exports_its_part_of_the_list),
        IN_SANDBOX(a_program_whose_cublas_is_gone_starts_by_every_route),
        IN_SANDBOX(a_program_is_told_its_own_version_whatever_serves_it),
        IN_SANDBOX(nvidias_cublas_may_be_bound_to_our_lt_facade),
        IN_SANDBOX(fastest_serves_our_routines_on_their_handle_and_forwards_the_rest),
        IN_SANDBOX(the_library_setting_may_not_name_a_facade_or_another_file),
        IN_SANDBOX(a_stub_returns_what_its_signature_allows),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
