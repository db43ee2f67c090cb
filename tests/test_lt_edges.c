/* cuBLASLt's descriptors and algorithms, its edges, and what it refuses. */
#include "support/graphs.h"
#include "support/lt.h"

#define INVALID CUBLAS_STATUS_INVALID_VALUE
#define UNSUPPORTED CUBLAS_STATUS_NOT_SUPPORTED

/* Only our own failures have words. */
#define assert_refused(call, status, words) assert_fails(call, status, uses_cublas() ? nullptr : (words))

/* D = A B + beta C, for a 2 by 2 D and a k of 1. */
typedef struct {
    cublasLtMatmulDescOpaque_t matmul;
    cublasLtMatrixLayoutOpaque_t a, b, c, d;
    const void *A, *B, *C;
    operand *D;
    float alpha, beta;
    const cublasLtMatmulAlgo_t *algorithm;
    cudaStream_t stream;
} product;

static void describe(cublasLtMatrixLayout_t layout, cudaDataType type, uint64_t rows, uint64_t columns) {
    assert_ok(cublasLtMatrixLayoutInit_internal(layout, sizeof *layout, type, rows, columns, (int64_t)rows));
}

static product small_product(cudaDataType input, cudaDataType output) {
    product made = {
        .A = VECTOR(input, 1, 2)->data, .B = VECTOR(input, 3, -4)->data, .D = VECTOR(output, 9, 9, 9, 9), .alpha = 1};
    assert_ok(cublasLtMatmulDescInit_internal(&made.matmul, sizeof made.matmul, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    describe(&made.a, input, 2, 1);
    describe(&made.b, input, 1, 2);
    describe(&made.c, output, 2, 2);
    describe(&made.d, output, 2, 2);
    return made;
}

static product floats() {
    return small_product(CUDA_R_32F, CUDA_R_32F);
}

static cublasStatus_t multiply(product *p) {
    return cublasLtMatmul(LT, &p->matmul, &p->alpha, p->A, &p->a, p->B, &p->b, &p->beta, p->C, &p->c, p->D->data, &p->d,
                          p->algorithm, nullptr, 0, p->stream);
}

TEST(attributes_keep_their_values_and_check_their_sizes) {
    cublasLtMatmulDesc_t matmul = nullptr;
    assert_ok(cublasLtMatmulDescCreate(&matmul, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    const char sizes[] = "4444444480888884088888488140000444448448"; /* by number; 0 is none */
    for (int pass = 0; pass < 2; pass++) {
        for (unsigned attribute = 0; attribute <= CUBLASLT_MATMUL_DESC_D_OUT_SCALE_MODE; attribute++) {
            const size_t bytes = (size_t)(sizes[attribute] - '0');
            int64_t value = attribute + 1;
            size_t written = 0;
            if (bytes && pass == 0)
                assert_ok(cublasLtMatmulDescSetAttribute(matmul, attribute, &value, bytes));
            if (!bytes || pass == 0)
                continue;
            assert_ok(cublasLtMatmulDescGetAttribute(matmul, attribute, nullptr, 0, &written));
            assert_int_equal(written, bytes);
            value = 0;
            assert_ok(cublasLtMatmulDescGetAttribute(matmul, attribute, &value, bytes, nullptr));
            assert_int_equal(value, attribute + 1);
        }
    }
    int64_t value = 0;
    assert_refused(cublasLtMatmulDescSetAttribute(matmul, CUBLASLT_MATMUL_DESC_TRANSA, &value, 8), INVALID,
                   "has 4 bytes, but the size given is 8");
    assert_refused(cublasLtMatmulDescGetAttribute(matmul, CUBLASLT_MATMUL_DESC_FAST_ACCUM, &value, 4, nullptr), INVALID,
                   "has 1 bytes");
    assert_refused(cublasLtMatmulDescSetAttribute(matmul, CUBLASLT_MATMUL_DESC_TRANSA, nullptr, 4), INVALID, "is NULL");
    assert_refused(cublasLtMatmulDescSetAttribute(matmul, 999, &value, 4), INVALID, "no attribute 999");
    assert_ok(cublasLtMatmulDescDestroy(matmul));
    assert_ok(cublasLtMatmulDescDestroy(nullptr));
}

#define assert_attribute(kind, descriptor, attribute, type, wanted)                                                    \
    do {                                                                                                               \
        type got = 0;                                                                                                  \
        assert_ok(cublasLt##kind##GetAttribute(descriptor, attribute, &got, sizeof got, nullptr));                     \
        assert_int_equal(got, wanted);                                                                                 \
    } while (0)

TEST(descriptors_start_with_cublaslts_defaults) {
    product p = floats();
    assert_attribute(MatmulDesc, &p.matmul, CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, int32_t, -1);
    assert_attribute(MatmulDesc, &p.matmul, CUBLASLT_MATMUL_DESC_EPILOGUE, int32_t, CUBLASLT_EPILOGUE_DEFAULT);
    assert_attribute(MatmulDesc, &p.matmul, CUBLASLT_MATMUL_DESC_FILL_MODE, int32_t, CUBLAS_FILL_MODE_FULL);
    cublasLtMatrixLayout_t layout = nullptr;
    assert_ok(cublasLtMatrixLayoutCreate(&layout, CUDA_R_16F, 3, 5, 7));
    assert_attribute(MatrixLayout, layout, CUBLASLT_MATRIX_LAYOUT_COLS, int64_t, 5);
    assert_attribute(MatrixLayout, layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, int32_t, 1);
    assert_ok(cublasLtMatrixLayoutDestroy(layout));
    cublasLtMatmulPreference_t preference = nullptr;
    assert_ok(cublasLtMatmulPreferenceCreate(&preference));
    assert_attribute(MatmulPreference, preference, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, int32_t, 256);
    assert_attribute(MatmulPreference, preference, CUBLASLT_MATMUL_PREF_IMPL_MASK, int64_t, -1);
    assert_ok(cublasLtMatmulPreferenceDestroy(preference));
    cublasLtMatrixTransformDescOpaque_t transform;
    assert_ok(cublasLtMatrixTransformDescInit_internal(&transform, sizeof transform, CUDA_R_64F));
    assert_attribute(MatrixTransformDesc, &transform, CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE, int32_t, CUDA_R_64F);
    assert_refused(cublasLtMatrixLayoutInit_internal(&p.a, 8, CUDA_R_32F, 1, 1, 1), CUBLAS_STATUS_ALLOC_FAILED,
                   "and has 8");
}

TEST(a_handle_of_its_own_needs_no_algorithm_workspace_or_c) {
    product p = floats();
    if (!uses_cublas())
        SET_LAYOUT(&p.a, LD, int64_t, 1); /* which one column never uses */
    cublasLtHandle_t own = nullptr;
    assert_ok(cublasLtCreate(&own));
    assert_ok(cublasLtMatmul(own, &p.matmul, &p.alpha, p.A, &p.a, p.B, &p.b, &p.beta, nullptr, nullptr, p.D->data, &p.d,
                             nullptr, nullptr, 0, nullptr));
    assert_elements(p.D, 3, 6, -4, -8);
    assert_ok(cublasLtDestroy(own));
    assert_refused(cublasLtDestroy(nullptr), INVALID, "handle is NULL");
}

TEST(a_batch_count_of_zero_means_one) {
    skip_with_cublas();
    product p = floats();
    SET_LAYOUT(&p.d, BATCH_COUNT, int32_t, 0);
    assert_ok(multiply(&p));
    assert_elements(p.D, 3, 6, -4, -8);
}

#define REFUSED_WITH(change, status, words)                                                                            \
    do {                                                                                                               \
        product p = floats();                                                                                          \
        change;                                                                                                        \
        assert_refused(multiply(&p), status, words);                                                                   \
        assert_elements(p.D, 9, 9, 9, 9);                                                                              \
    } while (0)

TEST(what_does_not_fit_is_invalid) {
    REFUSED_WITH(describe(&p.b, CUDA_R_32F, 3, 2), INVALID, "op(B) is 3 by 2 in a batch of 1, but must be 1 by 2");
    REFUSED_WITH(SET_LAYOUT(&p.d, BATCH_COUNT, int32_t, 3), INVALID, "in a batch of 3");
    REFUSED_WITH(SET_LAYOUT(&p.d, LD, int64_t, 1), INVALID, "D has a leading dimension of 1");
    REFUSED_WITH(SET_MATMUL(&p.matmul, SCALE_TYPE, int32_t, CUDA_R_64F), INVALID, "must be float");
    REFUSED_WITH(SET_MATMUL(&p.matmul, EPILOGUE, int32_t, CUBLASLT_EPILOGUE_BIAS), INVALID, "the bias is NULL");
    REFUSED_WITH(SET_MATMUL(&p.matmul, A_SCALE_POINTER, const void *, p.A), INVALID, "need fp8");
    skip_with_cublas();
    REFUSED_WITH(SET_MATMUL(&p.matmul, EPILOGUE, int32_t, CUBLASLT_EPILOGUE_GELU_AUX), INVALID,
                 "auxiliary leading dimension");
    REFUSED_WITH(SET_MATMUL(&p.matmul, EPILOGUE, int32_t, CUBLASLT_EPILOGUE_RELU_AUX);
                 SET_MATMUL(&p.matmul, EPILOGUE_AUX_LD, int64_t, 8), INVALID, "multiple of 128");
    REFUSED_WITH(SET_MATMUL(&p.matmul, TRANSA, int32_t, 7), INVALID, "transposition is 7");
    REFUSED_WITH(SET_MATMUL(&p.matmul, EPILOGUE, int32_t, 3), INVALID, "not a cublasLtEpilogue_t");
    REFUSED_WITH(p.beta = 1, INVALID, "C is NULL");
    REFUSED_WITH(p.beta = 1; p.C = p.D->data;
                 SET_LAYOUT(&p.c, ORDER, int32_t, CUBLASLT_ORDER_ROW), INVALID, "C is also D");
    REFUSED_WITH(memset(&p.a, 0, sizeof p.a), INVALID, "A is not a matrix layout");
}

TEST(what_we_do_not_implement_is_never_ignored) {
    skip_with_cublas();
    REFUSED_WITH(SET_MATMUL(&p.matmul, A_SCALE_MODE, int32_t, CUBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0), UNSUPPORTED,
                 "A_SCALE_MODE is 2");
    REFUSED_WITH(SET_MATMUL(&p.matmul, D_OUT_SCALE_POINTER, const void *, p.A), UNSUPPORTED, "D_OUT");
    REFUSED_WITH(SET_MATMUL(&p.matmul, POINTER_MODE, int32_t, CUBLASLT_POINTER_MODE_DEVICE_VECTOR), UNSUPPORTED,
                 "vector of alphas");
    REFUSED_WITH(SET_MATMUL(&p.matmul, TRANSC, int32_t, CUBLAS_OP_T), UNSUPPORTED, "transposed C");
    REFUSED_WITH(SET_MATMUL(&p.matmul, FILL_MODE, int32_t, CUBLAS_FILL_MODE_LOWER), UNSUPPORTED, "fill mode");
    REFUSED_WITH(SET_LAYOUT(&p.a, ORDER, int32_t, CUBLASLT_ORDER_COL32), UNSUPPORTED, "tiled order");
    REFUSED_WITH(SET_LAYOUT(&p.a, PLANE_OFFSET, int64_t, 64), UNSUPPORTED, "planar");
    REFUSED_WITH(SET_LAYOUT(&p.a, TYPE, int32_t, CUDA_R_8F_E4M3), UNSUPPORTED, "do not go together");
    REFUSED_WITH(SET_MATMUL(&p.matmul, EPILOGUE, int32_t, CUBLASLT_EPILOGUE_BIAS);
                 SET_LAYOUT(&p.d, ORDER, int32_t, CUBLASLT_ORDER_ROW), UNSUPPORTED, "column-major D");
}

TEST(the_one_algorithm_can_be_listed_checked_and_run) {
    skip_with_cublas();
    product p = floats();
    int ids[4], count = 0;
    size_t written = 1;
    cublasLtMatmulAlgo_t algorithm;
    cublasLtMatmulHeuristicResult_t results[2];
#define TYPES CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F
    assert_ok(cublasLtMatmulAlgoGetIds(LT, TYPES, 4, ids, &count));
    assert_int_equal(count, 1);
    assert_fails(cublasLtMatmulAlgoInit(LT, TYPES, ids[0] + 1, &algorithm), UNSUPPORTED, "only algorithm");
    assert_ok(cublasLtMatmulAlgoInit(LT, TYPES, ids[0], &algorithm));
    assert_attribute(MatmulAlgoCap, &algorithm, CUBLASLT_ALGO_CAP_STRIDED_BATCH_SUPPORT, int32_t, 1);
    assert_attribute(MatmulAlgoConfig, &algorithm, CUBLASLT_ALGO_CONFIG_SPLITK_NUM, int32_t, 1);
    assert_ok(cublasLtMatmulAlgoCapGetAttribute(&algorithm, CUBLASLT_ALGO_CAP_TILE_IDS, nullptr, 0, &written));
    assert_int_equal(written, 0);
    assert_ok(cublasLtMatmulAlgoCheck(LT, &p.matmul, &p.a, &p.b, &p.c, &p.d, &algorithm, results));
    p.algorithm = &algorithm;
    assert_ok(multiply(&p));
    assert_elements(p.D, 3, 6, -4, -8);
    SET(MatmulAlgoConfig, &algorithm, CUBLASLT_ALGO_CONFIG_TILE_ID, int32_t, CUBLASLT_MATMUL_TILE_64x64);
    assert_fails(multiply(&p), UNSUPPORTED, "its own tiles");

    cublasLtMatmulPreferenceOpaque_t wanted;
    assert_ok(cublasLtMatmulPreferenceInit_internal(&wanted, sizeof wanted));
#define CHOOSE(most)                                                                                                   \
    cublasLtMatmulAlgoGetHeuristic(LT, &p.matmul, &p.a, &p.b, &p.c, &p.d, &wanted, most, results, &count)
    assert_fails(CHOOSE(0), INVALID, "not positive");
    SET(MatmulPreference, &wanted, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, int32_t, CUBLASLT_REDUCTION_SCHEME_NONE);
    assert_ok(CHOOSE(2));
    assert_true(count == 1 && results[0].state == CUBLAS_STATUS_SUCCESS && results[1].state != CUBLAS_STATUS_SUCCESS);
    assert_attribute(MatmulAlgoConfig, &results[0].algo, CUBLASLT_ALGO_CONFIG_REDUCTION_SCHEME, int32_t,
                     CUBLASLT_REDUCTION_SCHEME_NONE);
    SET(MatmulPreference, &wanted, CUBLASLT_MATMUL_PREF_IMPL_MASK, int64_t, 1);
    assert_fails(CHOOSE(1), UNSUPPORTED, "IMPL_MASK");
    assert_int_equal(count, 0);
    assert_ok(cublasLtHeuristicsCacheSetCapacity(5));
    assert_ok(cublasLtHeuristicsCacheGetCapacity(&written));
    assert_int_equal(written, 5);
}

TEST(without_terms_the_epilogue_still_runs) {
    skip_with_cublas();
    product p = floats();
    p.alpha = 0;
    p.beta = 1;
    p.A = p.B = nullptr;
    p.C = VECTOR(CUDA_R_32F, NAN, -5, -0x1p100, 0x1p100)->data;
    SET_MATMUL(&p.matmul, BIAS_POINTER, void *, VECTOR(CUDA_R_32F, 1, 2)->data);
    SET_MATMUL(&p.matmul, EPILOGUE, int32_t, CUBLASLT_EPILOGUE_RELU_BIAS);
    assert_ok(multiply(&p));
    assert_elements(p.D, NAN, 0, 0, 0x1p100);

    p.alpha = 1;
    describe(&p.a, CUDA_R_32F, 2, 0);
    describe(&p.b, CUDA_R_32F, 0, 2);
    operand *gradient = VECTOR(CUDA_R_32F, 7, 7);
    SET_MATMUL(&p.matmul, BIAS_POINTER, void *, gradient->data);
    SET_MATMUL(&p.matmul, EPILOGUE, int32_t, CUBLASLT_EPILOGUE_BGRADA);
    assert_ok(multiply(&p));
    assert_elements(gradient, 0, 0);
    assert_elements(p.D, NAN, -5, -0x1p100, 0x1p100);
}

TEST(an_operand_gradient_does_not_depend_on_alpha) {
    skip_with_cublas();
    for (int32_t on_device = 0; on_device < 2; on_device++) {
        product p = small_product(CUDA_R_32F, CUDA_R_32F);
        operand *gradient = VECTOR(CUDA_R_32F, 7, 7);
        assert_ok(cublasx_set_pointer_mode(handle, (cublasPointerMode_t)on_device));
        scalar zero = new_scalar(CUDA_R_32F, 0);
        SET_MATMUL(&p.matmul, POINTER_MODE, int32_t, on_device);
        SET_MATMUL(&p.matmul, BIAS_POINTER, void *, gradient->data);
        SET_MATMUL(&p.matmul, EPILOGUE, int32_t, CUBLASLT_EPILOGUE_BGRADB);
        assert_ok(cublasLtMatmul(LT, &p.matmul, address_of(&zero), p.A, &p.a, p.B, &p.b, address_of(&zero), p.D->data,
                                 &p.d, p.D->data, &p.d, nullptr, nullptr, 0, nullptr));
        assert_elements(p.D, 0, 0, 0, 0);
        assert_elements(gradient, 3, -4);
    }
}

TEST(gelu_and_its_slope_hold_far_from_zero) {
    skip_with_cublas();
    for (cudaDataType type = CUDA_R_32F; type <= CUDA_R_16BF; type += CUDA_R_16BF) {
        product p = small_product(type, type);
        p.alpha = 0x1p100F;
        operand *aux = VECTOR(type, 0, 0, 0, 0);
        SET_MATMUL(&p.matmul, EPILOGUE_AUX_POINTER, void *, aux->data);
        SET_MATMUL(&p.matmul, EPILOGUE_AUX_LD, int64_t, 2);
        SET_MATMUL(&p.matmul, EPILOGUE, int32_t, CUBLASLT_EPILOGUE_GELU_AUX);
        assert_ok(multiply(&p));
        assert_elements(p.D, 0x3p100, 0x6p100, 0, 0);
        p.alpha = 1;
        SET_MATMUL(&p.matmul, EPILOGUE, int32_t, CUBLASLT_EPILOGUE_DGELU);
        assert_ok(multiply(&p));
        assert_elements(p.D, 3, 6, 0, 0);
    }
}

/* A 1 is lost beside 2^16 in sums of 14 bits. */
TEST(fp8_sums_keep_floats_precision_unless_asked_not_to) {
    const int64_t side = scaled(512, 16), k = 1024;
    operand *A = fill_with(new_matrix(CUDA_R_8F_E4M3, k, side, k, 0), 1);
    for (int64_t i = 0; i < k * side; i++)
        A->values[i] = i % k == 0 ? 256 : i % k >= 128;
    product p = floats();
    p.A = p.B = upload(A)->data;
    p.D = new_vector(CUDA_R_32F, OUTPUT, side * side, 1, 0);
    p.a = p.b = layout_of(A, false, false);
    describe(&p.c, CUDA_R_32F, (uint64_t)side, (uint64_t)side);
    p.d = p.c;
    SET_MATMUL(&p.matmul, TRANSA, int32_t, CUBLAS_OP_T);
    assert_ok(multiply(&p));
    assert_true(fetch(p.D)[side * side - 1] == 65536 + k - 128);
}

TEST(a_product_that_needs_copies_and_a_gradient_can_be_captured) {
    skip_with_cublas();
    product p = small_product(CUDA_R_8F_E5M2, CUDA_R_8F_E4M3);
    operand *amax = VECTOR(CUDA_R_32F, 99), *gradient = VECTOR(CUDA_R_16BF, 7, 7);
    p.alpha = 64;
    SET_MATMUL(&p.matmul, AMAX_D_POINTER, void *, amax->data);
    SET_MATMUL(&p.matmul, BIAS_POINTER, void *, gradient->data);
    SET_MATMUL(&p.matmul, EPILOGUE, int32_t, CUBLASLT_EPILOGUE_BGRADB);
    p.stream = use_new_stream();
    assert_cuda(cudaStreamBeginCapture(p.stream, cudaStreamCaptureModeGlobal));
    assert_ok(multiply(&p));
    run_capture_and_finish(p.stream);
    assert_elements(p.D, 192, 384, -256, -448);
    assert_elements(amax, 512);
    assert_elements(gradient, 3, -4);
}

TEST(a_transform_rounds_saturates_and_checks_its_operands) {
    skip_with_cublas();
    operand *A = VECTOR(CUDA_R_32F, 0.5, 1.5, 300, -300, NAN, -2.5), *C = VECTOR(CUDA_R_8I, 9, 9, 9, 9, 9, 9);
    cublasLtMatrixLayoutOpaque_t a, c;
    cublasLtMatrixTransformDescOpaque_t transform;
    assert_ok(cublasLtMatrixTransformDescInit_internal(&transform, sizeof transform, CUDA_R_32F));
    describe(&a, CUDA_R_32F, 2, 3);
    describe(&c, CUDA_R_8I, 2, 3);
#define TRANSFORM(from, to, to_layout)                                                                                 \
    cublasLtMatrixTransform(LT, &transform, &(float){1}, from, &a, &(float){}, nullptr, nullptr, to, to_layout, nullptr)
    assert_ok(TRANSFORM(A->data, C->data, &c));
    assert_elements(C, 0, 2, 127, -128, 0, -2);
    assert_fails(TRANSFORM(nullptr, C->data, &c), INVALID, "op(A) is NULL");
    assert_fails(TRANSFORM(A->data, A->data, &c), INVALID, "is also C");
    describe(&c, CUDA_R_8I, 3, 2);
    assert_fails(TRANSFORM(A->data, C->data, &c), INVALID, "op(A) is 2 by 3");
    describe(&c, CUDA_C_32F, 2, 3);
    assert_fails(TRANSFORM(A->data, C->data, &c), UNSUPPORTED, "must both be real");
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(attributes_keep_their_values_and_check_their_sizes),
        ON_GPU(descriptors_start_with_cublaslts_defaults),
        ON_GPU(a_handle_of_its_own_needs_no_algorithm_workspace_or_c),
        ON_GPU(a_batch_count_of_zero_means_one),
        ON_GPU(what_does_not_fit_is_invalid),
        ON_GPU(what_we_do_not_implement_is_never_ignored),
        ON_GPU(the_one_algorithm_can_be_listed_checked_and_run),
        ON_GPU(without_terms_the_epilogue_still_runs),
        ON_GPU(an_operand_gradient_does_not_depend_on_alpha),
        ON_GPU(gelu_and_its_slope_hold_far_from_zero),
        ON_GPU(fp8_sums_keep_floats_precision_unless_asked_not_to),
        ON_GPU(a_product_that_needs_copies_and_a_gradient_can_be_captured),
        ON_GPU(a_transform_rounds_saturates_and_checks_its_operands),
    };
    return RUN_ON_GPU(tests);
}
