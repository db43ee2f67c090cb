/* Plans, which must give the same results whoever serves them. */
#include "support/graphs.h"
#include "support/matrix_trials.h"

#define LT ((cublasLtHandle_t)handle)
#define INVALID CUBLAS_STATUS_INVALID_VALUE

static cublasx_order order;

static cublasx_layout layout_for(cublasOperation_t operation, int64_t rows, int64_t columns, int64_t ld,
                                 int64_t stride) {
    const bool is_turned = (operation != CUBLAS_OP_N) != (order == CUBLASX_ROW_MAJOR);
    return (cublasx_layout){is_turned ? columns : rows, is_turned ? rows : columns, ld, stride};
}

/* Read as row-major, the trial's matrices are their transposes, so they are multiplied the other way round. */
static cublasStatus_t call_plan(const matrix_trial *t, const matrix_arguments *with) {
    const bool swaps = order == CUBLASX_ROW_MAJOR;
    const cublasx_layout a = layout_for(t->a.operation, t->m, t->k, with->lda, with->stride_a),
                         b = layout_for(t->b.operation, t->k, t->n, with->ldb, with->stride_b);
    const cublasx_plan_options options = {.data_type = t->input,
                                          .compute_type = t->tf32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : 0,
                                          .pointer_mode = (cublasPointerMode_t)t->device_scalars};
    cublasx_plan *plan = nullptr;
    assert_ok(cublasx_build_strided_plan(
        LT, swaps ? b : a, swaps ? a : b, layout_for(CUBLAS_OP_N, t->m, t->n, with->ldc, with->stride_c),
        (swaps ? t->b : t->a).operation, (swaps ? t->a : t->b).operation, t->batch, order, &options, &plan));
    const cublasStatus_t status =
        cublasx_execute_plan(LT, plan, with->alpha, swaps ? with->B : with->A, swaps ? with->A : with->B, with->beta,
                             with->C, nullptr, nullptr, nullptr, 0);
    cublasx_destroy_plan(plan);
    return status;
}

static const cudaDataType types[] = {CUDA_R_32F, CUDA_R_16F, CUDA_R_16BF, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};

TEST(strided_plans_in_both_orders) {
    for (size_t round = 0; round < 120; round++) {
        const cudaDataType type = types[round % COUNT(types)];
        matrix_trial drawn =
            plain_matrix_trial(type, type, draw_size(80), draw_size(80), draw_size(80), random_integer(&draws, 1, 4));
        draw_matrix_details(&drawn);
        drawn.indirect = false;
        drawn.scalar_type = compute_type_of(type);
        drawn.tf32 = type == CUDA_R_32F && one_in(3);
        drawn.call = call_plan;
        order = (cublasx_order)one_in(2);
        try_gemm(&drawn);
    }
}

static void try_layer(cudaDataType type, int64_t outer, int64_t in, int64_t out, bool has_bias,
                      cublasx_activation activation) {
    operand *A = fill_randomly(new_matrix(type, in, outer, in, 0), SMALL_INTEGERS),
            *B = fill_randomly(new_matrix(type, in, out, in, 0), SMALL_INTEGERS),
            *bias = fill_randomly(new_vector(type, INPUT, out, 1, 0), SMALL_INTEGERS),
            *C = new_vector(type, OUTPUT, outer * out, 1, 0), *workspace = new_vector(CUDA_R_64F, OUTPUT, 8192, 1, 0);
    scalar alpha = new_scalar(compute_type_of(type), 0.0625), beta = new_scalar(compute_type_of(type), 0);
    cublasx_plan *plan = nullptr;
    assert_ok(cublasx_build_plan(LT, outer, in, out,
                                 &(cublasx_plan_options){type, .has_bias = has_bias, .activation = activation}, &plan));
    assert_ok(cublasx_execute_plan(LT, plan, address_of(&alpha), A->data, B->data, address_of(&beta), C->data,
                                   has_bias ? bias->data : nullptr, nullptr, one_in(2) ? workspace->data : nullptr,
                                   8192 * sizeof(double)));
    cublasx_destroy_plan(plan);
    fetch(C);
    for (int64_t index = 0; index < outer * out; index++) {
        double x = has_bias * creal(bias->values[index % out]);
        for (int64_t l = 0; l < in; l++)
            x += 0.0625 * creal(A->values[index / out * in + l] * B->values[index % out * in + l]);
        const double wanted = activation == CUBLASX_GELU ? gelu(x) : activation == CUBLASX_RELU ? fmax(x, 0) : x;
        assert_true(cabs(C->values[index] - wanted) <=
                    epsilon_of(type) * fabs(wanted) + (activation == CUBLASX_GELU) * 1e-4 * fabs(x));
    }
    free_operands();
}

TEST(a_linear_layer_has_a_bias_for_each_output_feature) {
    const int64_t shapes[][3] = {{1, 512, 40}, {16, 264, 96}, {33, 17, 1}, {24, 40, 24}, {5, 7, 3}};
    for (size_t round = 0; round < COUNT(shapes) * 12; round++) {
        const int64_t *shape = shapes[round % COUNT(shapes)];
        try_layer(types[round % 4], shape[0], shape[1], shape[2], !one_in(4), (cublasx_activation)(round % 3));
    }
}

TEST(a_plan_without_terms_still_adds_its_bias) {
    const float *ones = VECTOR(CUDA_R_32F, 1, 1, 1, 1)->data, *zero = VECTOR(CUDA_R_32F, 0)->data;
    for (int in_features = 0; in_features < 2; in_features++) {
        operand *C = VECTOR(CUDA_R_32F, 5, 6, 7, 8);
        const cublasx_plan_options options = {.has_bias = 1, .pointer_mode = (cublasPointerMode_t)in_features};
        cublasx_plan *plan = nullptr;
        assert_ok(cublasx_build_plan(LT, 1, in_features, 4, &options, &plan));
        assert_ok(cublasx_execute_plan(LT, plan, in_features ? zero : &(float){1}, ones, ones,
                                       in_features ? ones : &(float){1}, C->data, ones, nullptr, nullptr, 0));
        cublasx_destroy_plan(plan);
        assert_elements(C, 6, 7, 8, 9);
    }
}

TEST(a_captured_plan_outlives_the_plan) {
    operand *A = VECTOR(CUDA_R_32F, 1, 2), *B = VECTOR(CUDA_R_32F, 1, 1, -3, 1), *bias = VECTOR(CUDA_R_32F, 10, 20),
            *C = VECTOR(CUDA_R_32F, 1, 1);
    cublasLtHandle_t lt = nullptr;
    assert_ok(cublasx_get_lt_handle(&lt));
    assert_ptr_equal(lt, cublasx_find_lt_handle());
    cublasx_plan *plan = nullptr;
    assert_ok(cublasx_build_plan(lt, 1, 2, 2, &(cublasx_plan_options){.has_bias = 1}, &plan));
    cudaStream_t stream = use_new_stream();
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int run = 0; run < 2; run++)
        assert_ok(cublasx_execute_plan(lt, plan, &(float){1}, A->data, B->data, &(float){1}, C->data, bias->data,
                                       stream, nullptr, 0));
    cublasx_destroy_plan(plan);
    run_capture_and_finish(stream);
    assert_elements(C, 27, 39);
    assert_ok(cublasx_finalize());
    assert_null(cublasx_find_lt_handle());
}

TEST(bad_plans_and_executions_name_their_fault) {
    cublasx_plan *plan = nullptr;
    const cublasx_layout square = {2, 2, 2, 4}, wide = {2, 3, 3, 6};
#define STRIDED(a, b, c, batch)                                                                                        \
    cublasx_build_strided_plan(LT, a, b, c, CUBLAS_OP_N, CUBLAS_OP_N, batch, CUBLASX_ROW_MAJOR, nullptr, &plan)
#define WITH(...) cublasx_build_plan(LT, 1, 1, 1, &(cublasx_plan_options){__VA_ARGS__}, &plan)
    assert_fails(STRIDED(wide, square, square, 1), INVALID, "op(A) is 2 by 3 and op(B) 2 by 2");
    assert_fails(STRIDED(square, ((cublasx_layout){2, 3, 2, 6}), wide, 1), INVALID, "B has a leading dimension of 2");
    assert_fails(STRIDED(square, square, ((cublasx_layout){2, 2, 2, 0}), 2), INVALID, "C's stride");
    assert_fails(cublasx_build_plan(LT, -1, 1, 1, nullptr, &plan), INVALID, "negative");
    assert_fails(cublasx_build_plan(nullptr, 1, 1, 1, nullptr, &plan), CUBLAS_STATUS_NOT_INITIALIZED, "handle is NULL");
    assert_fails(WITH(.activation = 9), INVALID, "activation is 9");
    assert_fails(WITH(.scale_type = CUDA_R_64F), INVALID, "must be float");
    assert_fails(WITH(.data_type = CUDA_R_8F_E4M3), CUBLAS_STATUS_NOT_SUPPORTED, "data_type");
    assert_fails(WITH(.data_type = CUDA_C_32F, .has_bias = 1), CUBLAS_STATUS_NOT_SUPPORTED, "complex");
    assert_null(plan);

    operand *C = VECTOR(CUDA_R_32F, 5);
#define EXECUTE(A, bias)                                                                                               \
    cublasx_execute_plan(LT, plan, &(float){1}, A, C->data, &(float){}, C->data, bias, nullptr, nullptr, 0)
    assert_fails(EXECUTE(C->data, nullptr), INVALID, "plan is NULL");
    assert_ok(WITH(.has_bias = 1));
    assert_fails(EXECUTE(C->data, nullptr), INVALID, "the bias is NULL");
    assert_fails(EXECUTE(nullptr, C->data), INVALID, "A is NULL");
    cublasx_destroy_plan(plan);
    assert_ok(WITH(.has_bias = 0));
    assert_fails(EXECUTE(C->data, C->data), INVALID, "built without one");
    cublasx_destroy_plan(plan);
    assert_ok(cublasx_build_plan(LT, 0, 4, 4, nullptr, &plan));
    assert_ok(EXECUTE(nullptr, nullptr));
    cublasx_destroy_plan(plan);
    assert_elements(C, 5);
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(strided_plans_in_both_orders),
        ON_GPU(a_linear_layer_has_a_bias_for_each_output_feature),
        ON_GPU(a_plan_without_terms_still_adds_its_bias),
        ON_GPU(a_captured_plan_outlives_the_plan),
        ON_GPU(bad_plans_and_executions_name_their_fault),
    };
    return RUN_ON_GPU(tests);
}
