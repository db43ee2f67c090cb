/* What the public headers let compile, and what they do not. */
#include <stdio.h>

#include "support/shell.h"

#define FLAGS " -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I$SOURCE/include -isystem $CUDA "
#define C_COMPILER "$CC -std=c11" FLAGS
#define CXX_COMPILER "$CXX -std=c++11 -x c++" FLAGS

static const char *compile_call(const char *compiler, const char *call, int exit_code) {
    setenv("CALL", call, 1);
    char command[512];
    snprintf(command, sizeof command, "%s -DCUBLASX_OWN_TYPES \"-DCALL=$CALL\" $SOURCE/tests/compile/calls.c",
             compiler);
    return run_expecting(exit_code, command);
}

TEST(every_allowed_mix_compiles) {
    compile_call(C_COMPILER, "REST(s, s) || REST(z2, d) || LEVEL1(h, h)", 0);
    compile_call(CXX_COMPILER, "REST(s, s) || REST(z2, d) || LEVEL1(h, h)", 0);
}

TEST(a_forbidden_mix_does_not_compile) {
    const char *const calls[] = {
        "X(ger, 1, 1, h, h, 1, h, 1, h, 1)",
        "X(rotm, 1, c, 1, c, 1, c)",
        "AXPY(s, d, d)",
        "AXPY(s, s, d)",
        "AXPY(s, c, c)",
        "AXPY(b, h, h)",
        "AXPY(s, h, s)",
        "SCAL(d, s)",
        "SCAL(d, c)",
        "SCAL(c, s)",
        "COPY(h, b)",
        "COPY(e4, e5)",
        "DOT(s, s, d)",
        "DOT(c, c, s)",
        "DOT(h, s, s)",
        "DOTU(z, z, c)",
        "NRM2(c, c)",
        "NRM2(z, s)",
        "NRM2(e4, h)",
        "GEMV(s, s, h, s, h)",
        "GEMV(s, h, b, s, b)",
        "GEMV(d, s, d, d, d)",
        "GEMV(s, e4, e5, s, e5)",
        "GEMV(h, h, s, h, s)",
        "GEMV(s, h, h, h, h)",
        "GEMV(s, h, h, s, s)",
        "AXPBY(s, d, s, s)",
        "AXPBY(s, s, s, d)",
        "AXPY_DOT(h, h, h, h)",
        "AXPY_DOT(s, s, d, s)",
        "AXPY_NRM2(c, c, c)",
        "GEMV_DOT(s, h, h, h, s)",
        "NORMALIZE(h, h)",
        "GEMM(s, h, b, s)",
        "GEMM(s, s, s, h)",
        "GEMM(d, s, s, s)",
        "GEMM(s, i8, i8, i32)",
        "GEMM(s, e4, e4, s)",
        "GEAM(h, h, h)",
        "GEAM(s, s, d)",
        "TRSM(s, d, d)",
    };
    for (size_t i = 0; i < COUNT(calls); i++) {
        assert_has(compile_call(C_COMPILER, calls[i], 1), "these_element_types_do_not_go_together");
        const char *output = compile_call(CXX_COMPILER, calls[i], 1);
        assert_true(strstr(output, "these element types do not go together") || strstr(output, "no matching function"));
    }
}

TEST(other_types_and_const_outputs_do_not_compile) {
    const char *const calls[] = {"COPY((int *)0, (int *)0)", "COPY((void *)0, (void *)0)", "COPY(s, (const float *)s)"};
    for (size_t i = 0; i < COUNT(calls); i++) {
        assert_has(compile_call(C_COMPILER, calls[i], 1), "generic");
        assert_has(compile_call(CXX_COMPILER, calls[i], 1), "cublasXcopy");
    }
}

static void skip_without_nvidias_header() {
    if (*run("test -e $CUDA/cublas_v2.h || echo absent"))
        skip();
}

TEST(nvidias_header_may_come_first_or_second) {
    skip_without_nvidias_header();
    run("printf '#include <%s>\\n' cublas_v2.h cublasx.h | " C_COMPILER "-x c -");
    run("printf '#include <%s>\\n' cublasx.h cublas_v2.h | " C_COMPILER "-x c -");
    run("printf '#include <%s>\\n' cublas.h cublasx.h | " C_COMPILER "-x c -");
    run("printf '#include <%s>\\n' cublasx.hpp cublas_v2.h cuda_fp8.h | " CXX_COMPILER "-");
}

TEST(without_nvidias_header_our_own_declarations_serve) {
    if (*run("test -e /usr/include/cublas_api.h && echo unavoidable; true"))
        skip();
    run("mkdir bare; ln -s $CUDA/* bare; rm -f bare/cublas*; CUDA=bare; " C_COMPILER
        "-nostdinc -isystem $($CC -print-file-name=include)"
        " -isystem /usr/include/$($CC -print-multiarch) -isystem /usr/include -DCALL=0 $SOURCE/tests/compile/calls.c");
}

#define COMPAT "-I$SOURCE/include/cublasx/compat -I$BUILD/include "

/* Whether NVIDIA's header is of the release that the list's signatures and constants were read from. */
static void skip_without_the_reference_release() {
    skip_without_nvidias_header();
    if (*run("echo 'CUBLAS_VER_MAJOR CUBLAS_VER_MINOR' | $CC -E -P -I$CUDA -include cublas_v2.h - | tail -n 1 | grep "
             "-v -x '13 1'; true"))
        skip();
}

TEST(the_listed_signatures_are_nvidias) {
    skip_without_the_reference_release();
    run(CXX_COMPILER "-I$SOURCE/symbols $SOURCE/tests/compile/listed_signatures.cpp");
}

TEST(our_constants_and_short_names_are_nvidias) {
    skip_without_the_reference_release();
    run("$SOURCE/tests/compile/constants_printer.sh > print.c");
    const char *output = run("$CC -isystem $CUDA print.c && ./a.out | tee expected");
    assert_has(output, "CUBLASLT_EPILOGUE_GELU 32\n");
    assert_has(output, "cublasSgemm_v2_64\n");
    run("$CC " COMPAT "-isystem $CUDA print.c && ./a.out | diff expected -");
}

TEST(the_opt_in_headers_serve_c_and_cxx_in_any_order_with_ours) {
    run("printf '#include <%s>\\n' cublasx.h cublasLt.h cublas_v2.h | " C_COMPILER COMPAT "-x c -");
    run("printf '#include <%s>\\n' cublas_v2.h cublasx.h | " C_COMPILER COMPAT "-x c -");
    run(CXX_COMPILER COMPAT "$SOURCE/tests/compile/gemm_style.cpp");
}

TEST(imates_calls_compile_with_its_fp8_placeholders_or_the_real_types) {
    run(CXX_COMPILER "-DUSE_CUBLAS=0 $SOURCE/tests/compile/imate_style.cpp");
    run(CXX_COMPILER "-DUSE_CUBLAS=1 -DWITH_FP8 $SOURCE/tests/compile/imate_style.cpp");
    assert_string_equal(run("grep -r -l USE_CUBLAS $SOURCE/include; find $SOURCE/include -name cublas_api.h"), "");
}

int main() {
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(every_allowed_mix_compiles),
        IN_SANDBOX(a_forbidden_mix_does_not_compile),
        IN_SANDBOX(other_types_and_const_outputs_do_not_compile),
        IN_SANDBOX(nvidias_header_may_come_first_or_second),
        IN_SANDBOX(without_nvidias_header_our_own_declarations_serve),
        IN_SANDBOX(the_listed_signatures_are_nvidias),
        IN_SANDBOX(our_constants_and_short_names_are_nvidias),
        IN_SANDBOX(the_opt_in_headers_serve_c_and_cxx_in_any_order_with_ours),
        IN_SANDBOX(imates_calls_compile_with_its_fp8_placeholders_or_the_real_types),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
