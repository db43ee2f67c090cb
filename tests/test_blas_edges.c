/* The rest of BLAS at its edges, its Ex forms, and the handle's settings. */
#include <pthread.h>

#include "support/blas_trials.h"
#include "support/facade.h"
#include "support/graphs.h"

#define S CUDA_R_32F
#define FLOATS(...) ((float *)VECTOR(S, __VA_ARGS__)->data)
#define LOWER CUBLAS_FILL_MODE_LOWER
#define PLAIN CUBLAS_OP_N
#define STORED CUBLAS_DIAG_NON_UNIT

static const float zero = 0, one = 1, two = 2;

TEST(iamax_ignores_nan_and_counts_from_one) {
    int64_t place = -1;
    assert_ok(cublasXiamax(handle, 4, FLOATS(NAN, 1, -2, 2), 1, &place));
    assert_int_equal(place, 3);
    assert_ok(cublasXiamin(handle, 3, FLOATS(NAN, INFINITY, INFINITY), 1, &place));
    assert_true(place == 2 || prefers_cublas());
    assert_ok(cublasXiamax(handle, 2, FLOATS(NAN, NAN), 1, &place));
    assert_int_equal(place, 1);
    assert_ok(cublasXiamax(handle, 2, FLOATS(1, 2), -1, &place));
    assert_int_equal(place, 0);
    int places[] = {-1, -1};
    assert_ok(cublasIsamax_v2(handle, 0, nullptr, 1, places));
    assert_true(places[0] == 0 && places[1] == -1);
    float sum = NAN;
    assert_ok(cublasXasum(handle, 2, FLOATS(1, 2), 0, &sum));
    assert_true(sum == 0);
}

TEST(a_zero_increment_takes_the_pairs_in_turn) {
    operand *x = VECTOR(S, 1), *y = VECTOR(S, 10, 20, 30);
    assert_ok(cublasx_swap(handle, 3, x->data, 0, y->data, 1, S));
    assert_elements(x, 30);
    assert_elements(y, 1, 10, 20);
    assert_ok(cublasx_rot(handle, 2, y->data, 1, x->data, 0, &one, &one, S));
    assert_elements(x, 19);
    assert_elements(y, 31, 39, 20);
}

TEST(a_zero_alpha_reads_no_matrix) {
    const float *nans = FLOATS(NAN, NAN, NAN, NAN);
    operand *C = VECTOR(S, 1, 2, 3, 4);
    float *c = C->data;
    assert_ok(cublasXsymv(handle, LOWER, 2, &zero, nans, 2, nans, 1, &two, c, 1));
    assert_ok(cublasXger(handle, 2, 2, &zero, nans, 1, nans, 1, c, 2));
    assert_elements(C, 2, 4, 3, 4);
    assert_ok(cublasXsyrk(handle, LOWER, PLAIN, 2, 2, &zero, nans, 2, &two, c, 2));
    assert_elements(C, 4, 8, 3, 8);
    assert_ok(cublasXsyr2k(handle, CUBLAS_FILL_MODE_UPPER, PLAIN, 2, 0, &one, nans, 2, nans, 2, &two, c, 2));
    assert_elements(C, 8, 8, 6, 16);
    assert_ok(cublasXsymm(handle, CUBLAS_SIDE_LEFT, LOWER, 2, 2, &zero, nans, 2, nans, 2, &two, c, 2));
    assert_elements(C, 16, 16, 12, 32);
    assert_ok(cublasXtrmm(handle, CUBLAS_SIDE_LEFT, LOWER, PLAIN, STORED, 2, 2, &zero, nans, 2, nans, 2, c, 2));
    assert_elements(C, 0, 0, 0, 0);
}

TEST(the_other_triangle_spreads_no_infinity) {
    skip_with_cublas();
    const float *A = FLOATS(1, 1, NAN, 1);
    operand *x = VECTOR(S, 3, INFINITY);
    assert_ok(cublasXtrmv(handle, LOWER, PLAIN, STORED, 2, A, 2, (float *)x->data, 1));
    assert_elements(x, 3, INFINITY);
    assert_ok(cublasXtrsv(handle, LOWER, PLAIN, STORED, 2, A, 2, (float *)x->data, 1));
    assert_elements(x, 3, INFINITY);
}

TEST(a_hermitian_diagonal_is_made_real_only_by_an_update) {
    operand *C = VECTOR(CUDA_C_32F, 1 + 5 * I);
    const cuComplex *a = VECTOR(CUDA_C_32F, 2 * I)->data;
    assert_ok(cublasXher(handle, LOWER, 1, &zero, a, 1, (cuComplex *)C->data, 1));
    assert_ok(cublasXherk(handle, LOWER, PLAIN, 1, 0, &one, a, 1, &one, (cuComplex *)C->data, 1));
    assert_elements(C, 1 + 5 * I);
    assert_ok(cublasXherk(handle, LOWER, PLAIN, 1, 1, &one, a, 1, &one, (cuComplex *)C->data, 1));
    assert_elements(C, 5);
}

static float *const *one_address(const operand *matrix) {
    return addresses_backwards(matrix);
}

TEST(a_singular_matrix_is_reported_by_its_first_zero_pivot) {
    operand *A = VECTOR(S, 1, 2, 4, 2, 4, 8, 1, 1, 2), *inverse = new_vector(S, OUTPUT, 9, 1, 0),
            *info = VECTOR(CUDA_R_32I, -1), *pivots = VECTOR(CUDA_R_32I, 0, 0, 0);
    assert_ok(cublasXmatinvBatched(handle, 3, one_address(A), 3, one_address(inverse), 3, info->data, 1));
    assert_elements(info, 2);
    assert_ok(cublasXgetrfBatched(handle, 3, one_address(A), 3, pivots->data, fill_with(info, -1)->data, 1));
    assert_elements(info, 2);
    assert_elements(pivots, 3, 2, 3);
    assert_elements(A, 4, 0.5, 0.25, 8, 0, 0, 2, 0, 0.5);
    assert_ok(cublasXgetriBatched(handle, 3, one_address(A), 3, pivots->data, one_address(inverse), 3,
                                  fill_with(info, -1)->data, 1));
    assert_elements(info, 2);
}

TEST(qr_scales_columns_whose_squares_would_overflow) {
    skip_with_cublas();
    operand *A = VECTOR(S, 0x3p100, 0x4p100), *tau = VECTOR(S, 0);
    int info = 1;
    assert_ok(cublasXgeqrfBatched(handle, 2, 1, one_address(A), 2, one_address(tau), &info, 1));
    assert_elements(A, -0x5p100, 0.5);
    assert_elements(tau, 1.6F);
}

/* Each parameter that the routine has is spoilt in turn, and must be named. */
TEST(every_bad_argument_is_named) {
    const float *device = FLOATS(1, 1, 1, 1, 1, 1, 1, 1);
    float host[5] = {};
    int info = 0;
    const cx_arguments good = {S,
                               .m = 2,
                               .n = 2,
                               .k = 1,
                               .kl = 1,
                               .nrhs = 1,
                               .lda = 2,
                               .ldb = 2,
                               .ldc = 2,
                               .incx = 1,
                               .incy = 1,
                               .batch = 1,
                               .alpha = &one,
                               .beta = &one,
                               .A = device,
                               .B = device + 2,
                               .C = device + 4,
                               .x = device,
                               .y = device,
                               .result = host,
                               .a = host,
                               .b = host,
                               .c = host,
                               .s = host,
                               .d1 = host,
                               .d2 = host,
                               .x1 = host,
                               .y1 = host,
                               .param = host,
                               .tau = device,
                               .info = &info,
                               .infos = device};
    for (cx_blas_id routine = 0; routine < CX_BLAS_COUNT; routine++) {
        cx_arguments bad = good;
#define SPOIL(name, value)                                                                                             \
    if (bad = good, bad.name = value, routine_takes(routine, #name))                                                   \
    assert_fails(call_x_routine(handle, routine, &bad), INVALID, ": " #name " is")
        SPOIL(alpha, nullptr);
        SPOIL(beta, nullptr);
        SPOIL(A, nullptr);
        SPOIL(B, nullptr);
        SPOIL(C, nullptr);
        SPOIL(x, nullptr);
        SPOIL(y, nullptr);
        SPOIL(result, nullptr);
        SPOIL(a, nullptr);
        SPOIL(b, nullptr);
        SPOIL(c, nullptr);
        SPOIL(s, nullptr);
        SPOIL(d1, nullptr);
        SPOIL(d2, nullptr);
        SPOIL(x1, nullptr);
        SPOIL(y1, nullptr);
        SPOIL(param, nullptr);
        SPOIL(tau, nullptr);
        SPOIL(info, nullptr);
        SPOIL(side, (cublasSideMode_t)2);
        SPOIL(uplo, CUBLAS_FILL_MODE_FULL);
        SPOIL(trans, CUBLAS_OP_CONJG);
        SPOIL(diag, (cublasDiagType_t)2);
        SPOIL(m, -1);
        SPOIL(k, -1);
        SPOIL(kl, -1);
        SPOIL(ku, -1);
        SPOIL(nrhs, -1);
        SPOIL(batch, -1);
        SPOIL(lda, 1);
        SPOIL(ldb, 1);
        SPOIL(ldc, 1);
        if (routine >= CX_BLAS_gbmv) {
            SPOIL(n, -1);
        }
        if (routine >= CX_BLAS_gbmv && routine != CX_BLAS_dgmm) {
            SPOIL(incx, 0);
            SPOIL(incy, 0);
        }
        bad = good, bad.type = CUDA_R_8F_E4M3;
        assert_fails(call_x_routine(handle, routine, &bad), UNSUPPORTED, "type is");
        assert_fails(call_x_routine(nullptr, routine, &good), CUBLAS_STATUS_NOT_INITIALIZED, "handle");
    }
}

TEST(empty_problems_need_no_operands) {
    int info = 1;
    for (cx_blas_id routine = CX_BLAS_gbmv; routine < CX_BLAS_COUNT && !prefers_cublas(); routine++)
        assert_ok(call_x_routine(
            handle, routine, &(cx_arguments){S, .lda = 1, .ldb = 1, .ldc = 1, .incx = 1, .incy = 1, .info = &info}));
    assert_ok(cublasx_swap(handle, -1, nullptr, 1, nullptr, 1, S));
}

TEST(a_bad_argument_of_a_factorisation_is_told_in_info) {
    int info = 0;
    assert_fails(cublasx_getrs_batched(handle, PLAIN, 2, 1, nullptr, 1, nullptr, nullptr, 2, &info, 1, S), INVALID,
                 "lda");
    assert_int_equal(info, -5);
    assert_fails(cublasx_geqrf_batched(handle, 2, -1, nullptr, 2, nullptr, &info, 1, S), INVALID, "n is");
    assert_int_equal(info, -2);
    assert_fails(cublasx_geqrf_batched(handle, 2, 1, nullptr, 2, nullptr, &info, -1, S), INVALID, "batch");
    assert_int_equal(info, -7);
    assert_fails(cublasx_gels_batched(handle, PLAIN, 2, 1, 1, nullptr, 1, nullptr, 2, &info, nullptr, 1, S), INVALID,
                 "lda");
    assert_int_equal(info, -5);
}

TEST(an_empty_factorisation_needs_no_fitting_shape) {
    int info = 1;
    assert_ok(cublasx_gels_batched(handle, PLAIN, 0, 3, 1, nullptr, 1, nullptr, 1, &info, nullptr, 1, S));
    assert_int_equal(info, 0);
    assert_ok(cublasx_getrf_batched(handle, 0, nullptr, 0, nullptr, nullptr, 1, S));
    assert_ok(cublasx_matinv_batched(handle, 0, nullptr, 0, nullptr, 0, nullptr, 1, S));
}

TEST(routines_with_temporaries_replay_from_a_graph) {
    enum { N = 150 };
    operand *A = fill_with(new_matrix(S, N, N, N, 0), 1), *x = fill_with(new_vector(S, OUTPUT, N, 1, 0), 1);
    cudaStream_t stream = use_new_stream();
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    assert_ok(cublasx_trmv(handle, LOWER, PLAIN, STORED, N, A->data, N, x->data, 1, S));
    assert_ok(cublasx_trmm(handle, CUBLAS_SIDE_LEFT, LOWER, PLAIN, STORED, N, 1, &two, A->data, N, x->data, N, x->data,
                           N, S));
    assert_ok(cublasx_trsv(handle, LOWER, PLAIN, STORED, N, A->data, N, x->data, 1, S));
    assert_ok(cublasx_trsv(handle, LOWER, PLAIN, STORED, N, A->data, N, x->data, 1, S));
    cudaGraphExec_t graph = end_capture(stream);
    for (int replay = 0; replay < 2; replay++)
        assert_cuda(cudaGraphLaunch(graph, stream));
    finish_with(stream);
    assert_cuda(cudaGraphExecDestroy(graph));
    const number *got = fetch(x);
    for (int i = 0; i < N; i++)
        assert_true(got[i] == 4);
}

TEST(ex_forms_take_narrow_types) {
    const cudaDataType H = CUDA_R_16F;
    for (int round = 0; round < 2; round++, wide = !wide) {
        operand *x = VECTOR(H, 1, -3), *y = VECTOR(H, 4, 2);
        float sum = 0;
        scalar c = new_scalar(H, 1), s = new_scalar(H, 2);
        CALL(cublasSwapEx, 2, x->data, H, 1, y->data, H, 1);
        CALL(cublasRotEx, 2, x->data, H, 1, y->data, H, 1, address_of(&c), address_of(&s), H, S);
        assert_elements(x, 6, -4);
        assert_elements(y, -7, -7);
        CALL(cublasAsumEx, 1, FLOATS(6, -1), CUDA_C_32F, 1, &sum, S, CUDA_C_32F);
        assert_true(sum == 7);
        CALL(cublasAsumEx, 2, FLOATS(6, -4), S, 1, &sum, S, S);
        assert_true(sum == 10);
        int64_t place = 0;
        CALL(cublasIaminEx, 2, x->data, H, 1, (void *)&place);
        assert_int_equal(place, 2);
        CALL(cublasIamaxEx, 2, x->data, H, 1, (void *)&place);
        assert_int_equal(place, 1);
        assert_int_equal(EITHER(cublasSwapEx, 2, x->data, H, 1, y->data, S, 1), UNSUPPORTED);

        operand *u = VECTOR(S, 1), *v = VECTOR(S, 2);
        CALL(cublasRotmEx, 1, u->data, S, 1, v->data, S, 1, (float[]){0, NAN, 3, 5, NAN}, S, S);
        assert_elements(u, 11);
        assert_elements(v, 5);
    }
    float r[9] = {4, 3};
    assert_ok(cublasRotgEx(handle, r, r + 1, S, r + 2, r + 3, S, S));
    assert_true(r[0] == 5 && r[2] == 0.8F && r[3] == 0.6F);
    r[0] = r[1] = r[2] = 2, r[3] = 1;
    assert_ok(cublasRotmgEx(handle, r, S, r + 1, S, r + 2, S, r + 3, S, r + 4, S, S));
    assert_true(r[2] == 2.5F && r[4] == 0 && r[6] == -0.5F && r[7] == 0.5F);
}

TEST(ex_rank_updates_take_complex_integers) {
    const cudaDataType C8 = CUDA_C_8I, C32 = CUDA_C_32F;
    const cuComplex unit = {1, 0};
    skip_if_cublas_serves("syrk", C32);
    for (int round = 0; round < 2; round++, wide = !wide) {
        operand *C = VECTOR(C32, 1);
        const operand *A = VECTOR(C8, 1 + 2 * I), *B = VECTOR(C32, 3 * I);
        CALL(cublasCsyrkEx, LOWER, PLAIN, 1, 1, &unit, A->data, C8, 1, &unit, C->data, C32, 1);
        CALL(cublasCsyrk3mEx, LOWER, PLAIN, 1, 1, &unit, B->data, C32, 1, &unit, C->data, C32, 1);
        assert_elements(C, -11 + 4 * I);
        CALL(cublasCherkEx, LOWER, PLAIN, 1, 1, &two, A->data, C8, 1, &one, C->data, C32, 1);
        CALL(cublasCherk3mEx, LOWER, PLAIN, 1, 1, &one, B->data, C32, 1, &two, C->data, C32, 1);
        assert_elements(C, 7);
    }
}

static void log_nothing(const char *) {}

TEST(settings_keep_their_values) {
    int value = -1, *counter = &value;
    assert_ok(cublasGetSmCountTarget(handle, &value));
    assert_int_equal(value, 0);
    assert_ok(cublasSetSmCountTarget(handle, 2));
    assert_int_equal(cublasSetSmCountTarget(handle, -1), INVALID);
    assert_int_equal(cublasSetSmCountTarget(handle, 100000), INVALID);
    assert_int_equal(cublasSetEmulationStrategy(handle, (cublasEmulationStrategy_t)3), INVALID);
    assert_ok(cublasSetFixedPointEmulationMaxMantissaBitCount(handle, 40));
    assert_ok(cublasSetFixedPointEmulationMantissaBitOffset(handle, -3));
    assert_ok(cublasSetEmulationStrategy(handle, CUBLAS_EMULATION_STRATEGY_EAGER));
    assert_true(!cublasGetSmCountTarget(handle, &value) && value == 2);
    assert_true(!cublasGetFixedPointEmulationMaxMantissaBitCount(handle, &value) && value == 40);
    assert_true(!cublasGetFixedPointEmulationMantissaBitOffset(handle, &value) && value == -3);
    assert_true(!cublasGetFixedPointEmulationMantissaBitCountPointer(handle, &counter) && !counter);
    cublasEmulationStrategy_t strategy = CUBLAS_EMULATION_STRATEGY_DEFAULT;
    assert_true(!cublasGetEmulationStrategy(handle, &strategy) && strategy == CUBLAS_EMULATION_STRATEGY_EAGER);
    assert_int_equal(cublasGetSmCountTarget(nullptr, &value), CUBLAS_STATUS_NOT_INITIALIZED);

    cublasLogCallback callback = nullptr;
    assert_ok(cublasSetLoggerCallback(log_nothing));
    assert_true(!cublasGetLoggerCallback(&callback) && callback == log_nothing);
    assert_ok(cublasSetLoggerCallback(nullptr));
    assert_ok(cublasLoggerConfigure(0, 0, 0, nullptr));
}

static void *swap_sm_count(void *count) {
    cublasHandle_t own = nullptr;
    const bool worked =
        !cublasx_get_handle(&own) && !cublasGetSmCountTarget(own, count) && !cublasSetSmCountTarget(own, 2);
    return worked ? own : nullptr;
}

TEST(a_thread_handle_is_passed_on_without_its_settings) {
    void *handles[2] = {};
    for (int i = 0; i < 2; i++) {
        int count = -1;
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, nullptr, swap_sm_count, &count), 0);
        pthread_join(thread, &handles[i]);
        assert_int_equal(count, 0);
    }
    assert_true(handles[0] && handles[0] == handles[1]);
    assert_ok(cublasx_finalize());
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(iamax_ignores_nan_and_counts_from_one),
        ON_GPU(a_zero_increment_takes_the_pairs_in_turn),
        ON_GPU(a_zero_alpha_reads_no_matrix),
        ON_GPU(the_other_triangle_spreads_no_infinity),
        ON_GPU(a_hermitian_diagonal_is_made_real_only_by_an_update),
        ON_GPU(a_singular_matrix_is_reported_by_its_first_zero_pivot),
        ON_GPU(qr_scales_columns_whose_squares_would_overflow),
        ON_GPU(every_bad_argument_is_named),
        ON_GPU(empty_problems_need_no_operands),
        ON_GPU(a_bad_argument_of_a_factorisation_is_told_in_info),
        ON_GPU(an_empty_factorisation_needs_no_fitting_shape),
        ON_GPU(routines_with_temporaries_replay_from_a_graph),
        ON_GPU(ex_forms_take_narrow_types),
        ON_GPU(ex_rank_updates_take_complex_integers),
        ON_GPU(settings_keep_their_values),
        ON_GPU(a_thread_handle_is_passed_on_without_its_settings),
    };
    return RUN_ON_GPU(tests);
}
