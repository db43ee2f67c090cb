/* The benchmark and the examples, on the emulator. */
#include "support/shell.h"

#define BENCH "cublasx-bench --rotate 0 "

TEST(the_builtin_list_has_the_published_cases) {
    assert_string_equal(run("cublasx-bench --list | head -n 335 | cut -d' ' -f1 | sort | uniq -c | xargs"),
                        "6 asum 17 axpy 17 copy 25 dot 6 geamT 45 gemmNN 43 gemmTN 47 gemvN 47 gemvT 6 ger 6 iamax 10 "
                        "lanczos 25 nrm2 17 scal 6 symv 6 trmv 6 trsv\n");
    assert_string_equal(run("cublasx-bench --list | tail -n +336 | cut -d' ' -f1 | uniq -c | grep -c '^ *4 '"), "45\n");
}

TEST(drawn_sizes_follow_the_seed) {
    run("cublasx-bench --list --random 5 > a; cublasx-bench --list --random 5 > b; cmp a b");
    run_expecting(1, "cublasx-bench --list --random 6 | cmp - a");
}

TEST(every_operation_type_and_option_passes_its_check) {
    const char *output =
        run("printf '%s\\n' 'axpy c 300 0 0 inc-2,off1' 'scal h 300 0 0 dev' 'copy e4m3 300' 'dot z "
            "300 0 0 dev' 'nrm2 b 300 0 0 inc3'"
            " 'gemvN d 20 30 0 beta1,pad3' 'gemvT e5m2 20 30' 'lanczos s 32' 'lanczos d 32 0 0 dev'"
            " 'gemmNT i8 9 8 7' 'gemmTN s 5 6 7 b3,ptr,tf32' 'gemmTT b 5 6 7 b3' 'geamT z 5 6' 'trsmR d 5 6' > cases;"
            "for way in '--api names' '--api x --mode alone' '--api facade --mode graph'; do " BENCH
            "--cases cases --tsv out.tsv $way || exit; done");
    assert_has(output, "cuBLAS was not found, so cublasx is timed alone");
    assert_has(output, "[8/14] lanczos s 32 0 0 -");
    assert_has(run("cut -f1-8 out.tsv"), "gemv\tgemvN\td\t20\t30\t0\tbeta1,pad3\t5360\n");
    assert_string_equal(run("cublasx-bench --cases out.tsv --list | tail -n 1"), "trsmR d 5 6 0 -\n");
}

TEST(every_epilogue_passes_its_check) {
    assert_has(
        run("printf 'gemmNT b 20 9 17 %s\\n' bias gelu geluaux reluaux drelu dgelu bgrada bgradb | " BENCH "--cases -"),
        "[8/8] gemmNT b 20 9 17 bgradb");
    assert_has(run_expecting(2, BENCH "gemmNT b 20 9 17 bgrada,b2"), "\"bgrada\" does not go with a batch");
}

TEST(every_routine_of_the_table_runs_within_its_operands) {
    run("cublasx-bench --list | tail -n +282 | grep -v '^ge[am]m' | awk '$2 ~ /[dz]/ { print $1, $2, 9, $4 ? 7 : 0, $5 "
        "? 3 : 0, $6 ~ /b/ ? \"b2\" : $6 }' | sort -u > cases;"
        "printf '%s\\n' 'trmm c 5 9 0 right,upper,trans' 'tbsv s 70 0 2 upper,inc2' 'her2k c 4 0 9 trans,beta1,pad1' "
        ">> cases;" BENCH "--cases cases --mode alone && " BENCH "--api x --mode graph iamin s 9");
}

TEST(a_wrong_result_is_not_timed_and_fails_the_run) {
    const char *output = run_expecting(1, BENCH "--cublas $BUILD/fakes/130100/libcublas.so.13 dot s 100");
    assert_has(output, "gave (130100, 0)");
    assert_has(output, "wrong result in dot s 100 0 0 -");
}

TEST(it_will_not_race_itself) {
    assert_has(run_expecting(2, BENCH "--cublas $BUILD/lib/cublasx/libcublas.so.13 dot s 100"), "not NVIDIA's");
}

TEST(a_case_file_may_be_typed_loosely) {
    assert_string_equal(run("printf '\\xef\\xbb\\xbfop type m n k option\\r\\n\\r\\n# note\\r\\n  GEMVn\\tS 4 5 # "
                            "why\\r\\nDot D 7 0 0 DEV' | cublasx-bench --cases - --list"),
                        "gemvN s 4 5 0 -\ndot d 7 0 0 dev\n");
}

TEST(bad_lines_are_reported_with_their_numbers) {
    const char *output = run_expecting(2, "printf 'dot s 5\n\ngemm3m s 5\\ndot q 5\\ndot s 1,000\\ngemvN s 5\\ndot s 5 "
                                          "0 0 pad1\\ndot s 5 0 0 dev inc2\\n' > f; cublasx-bench --cases f");
    assert_lacks(output, "f:1:");
    const char *const faults[] = {"f:3: \"gemm3m\"", "f:4: \"q\"",    "f:5: \"1,000\"",
                                  "f:6: \"0\"",      "f:7: \"pad1\"", "f:8: \"inc2\""};
    for (size_t i = 0; i < COUNT(faults); i++)
        assert_has(output, faults[i]);
    assert_has(run_expecting(2, "echo 'dot s 5' | iconv -t UTF-16 > f; cublasx-bench --cases f"),
               "f:1: this is not plain text");
    assert_has(run_expecting(2, "cublasx-bench --cases missing"), "missing: No such file");
    assert_has(run_expecting(2, "cublasx-bench --mode sideways"), "--mode is \"sideways\"");
}

TEST(without_a_gpu_it_says_so_and_keeps_old_results) {
    assert_has(run_expecting(3, "echo old > out.tsv; EMULATOR_DEVICES=0 cublasx-bench --tsv out.tsv"),
               "no NVIDIA GPU was found");
    assert_string_equal(run("cat out.tsv"), "old\n");
}

TEST(the_short_examples_print_what_they_say) {
    assert_string_equal(run("multiply"), "5 11 17\n");
    assert_string_equal(run("norm"), "5\n");
    assert_string_equal(run("row_major"), "9 12 15 19 26 33 29 40 51\n");
    assert_string_equal(run(PRELOADING "LD_LIBRARY_PATH+=:$BUILD/lib /usr/bin/python3 $SOURCE/examples/dot.py"),
                        "32.0\n");
    assert_string_equal(run(PRELOADING "cublasx run ruby $SOURCE/examples/scale.rb"), "[2.0, 4.0, 6.0]\n");
}

TEST(conjugate_gradients_converge) {
    assert_has(run("conjugate_gradient 100"), "own kernels: 100 unknowns");
}

TEST(the_graph_solvers_agree_with_the_formula) {
    assert_has(run("graph_solvers 30"), "Lanczos: largest eigenvalue");
}

/* Open MPI leaks, and is kept to shared memory. */
TEST(four_ranks_agree_with_one) {
    assert_has(run("ASAN_OPTIONS=detect_leaks=0 mpirun --allow-run-as-root --oversubscribe --mca btl self,vader --mca "
                   "plm isolated -n 4 mpi_cg 61"),
               "4 ranks, 61 unknowns");
}

TEST(the_library_outlives_dlclose_and_serves_at_exit) {
    assert_string_equal(run("unloader $BUILD/lib/libcublasx.so"), "survived the exit\n");
}

int main() {
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(the_builtin_list_has_the_published_cases),
        IN_SANDBOX(drawn_sizes_follow_the_seed),
        IN_SANDBOX(every_operation_type_and_option_passes_its_check),
        IN_SANDBOX(every_epilogue_passes_its_check),
        IN_SANDBOX(every_routine_of_the_table_runs_within_its_operands),
        IN_SANDBOX(a_wrong_result_is_not_timed_and_fails_the_run),
        IN_SANDBOX(it_will_not_race_itself),
        IN_SANDBOX(a_case_file_may_be_typed_loosely),
        IN_SANDBOX(bad_lines_are_reported_with_their_numbers),
        IN_SANDBOX(without_a_gpu_it_says_so_and_keeps_old_results),
        IN_SANDBOX(the_short_examples_print_what_they_say),
        IN_SANDBOX(four_ranks_agree_with_one),
        IN_SANDBOX(the_library_outlives_dlclose_and_serves_at_exit),
        IN_SANDBOX(conjugate_gradients_converge),
        IN_SANDBOX(the_graph_solvers_agree_with_the_formula),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
