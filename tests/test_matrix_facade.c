/* The routines on whole matrices under cuBLAS's names, and as llama.cpp and CTranslate2 call them. */
#include "support/facade.h"
#include "support/graphs.h"
#include "support/matrix_trials.h"

#define N CUBLAS_OP_N
#define T CUBLAS_OP_T

/* A trial's arguments, as each kind of function takes them. */
#define SIZES t->a.operation, t->b.operation, (int)t->m, (int)t->n, (int)t->k
#define TYPED SIZES, w->alpha, w->A, (int)w->lda, w->B, (int)w->ldb, w->beta, w->C, (int)w->ldc
#define STRIDED                                                                                                        \
    SIZES, w->alpha, w->A, (int)w->lda, w->stride_a, w->B, (int)w->ldb, w->stride_b, w->beta, w->C, (int)w->ldc,       \
        w->stride_c, (int)t->batch
#define TAGGED                                                                                                         \
    SIZES, w->alpha, w->A, t->input, (int)w->lda, w->B, t->input, (int)w->ldb, w->beta, w->C, t->output, (int)w->ldc

static cublasStatus_t typed_gemm(const matrix_trial *t, const matrix_arguments *w) {
    const cudaDataType type = t->input;
    if (t->indirect && type == CUDA_R_16F)
        CALL(cublasHgemmBatched, TYPED, (int)t->batch);
    else if (t->indirect)
        BY_TYPE(cublasSgemmBatched, cublasDgemmBatched, cublasCgemmBatched, cublasZgemmBatched, TYPED, (int)t->batch);
    else if (t->batch > 1 && type == CUDA_R_16F)
        CALL(cublasHgemmStridedBatched, STRIDED);
    else if (t->batch > 1)
        BY_TYPE(cublasSgemmStridedBatched, cublasDgemmStridedBatched, cublasCgemmStridedBatched,
                cublasZgemmStridedBatched, STRIDED);
    else if (type == CUDA_R_16F)
        CALL(cublasHgemm, TYPED);
    else
        BY_TYPE(cublasSgemm_v2, cublasDgemm_v2, cublasCgemm_v2, cublasZgemm_v2, TYPED);
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t gemm_3m(const matrix_trial *t, const matrix_arguments *w) {
    if (t->input == CUDA_C_64F)
        CALL(cublasZgemm3m, TYPED);
    else if (t->indirect)
        CALL(cublasCgemm3mBatched, TYPED, (int)t->batch);
    else if (t->batch > 1)
        CALL(cublasCgemm3mStridedBatched, STRIDED);
    else
        CALL(cublasCgemm3m, TYPED);
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t gemm_with_float_scalars(const matrix_trial *t, const matrix_arguments *w) {
    if (t->input == CUDA_C_8I)
        CALL(cublasCgemmEx, TAGGED);
    else if (t->input == CUDA_C_32F)
        CALL(cublasCgemm3mEx, TAGGED);
    else
        CALL(cublasSgemmEx, TAGGED);
    return CUBLAS_STATUS_SUCCESS;
}

static cublasComputeType_t compute;
static cublasGemmAlgo_t algorithm = CUBLAS_GEMM_DEFAULT;

static cublasStatus_t gemm_ex(const matrix_trial *t, const matrix_arguments *w) {
    if (t->indirect)
        CALL(cublasGemmBatchedEx, TAGGED, (int)t->batch, compute, algorithm);
    else if (t->batch > 1)
        CALL(cublasGemmStridedBatchedEx, SIZES, w->alpha, w->A, t->input, (int)w->lda, w->stride_a, w->B, t->input,
             (int)w->ldb, w->stride_b, w->beta, w->C, t->output, (int)w->ldc, w->stride_c, (int)t->batch, compute,
             algorithm);
    else
        CALL(cublasGemmEx, TAGGED, compute, algorithm);
    return CUBLAS_STATUS_SUCCESS;
}

/* A trial with n = 1 and B transposed, so that ldb is x's increment. */
static cublasStatus_t batched_gemv(const matrix_trial *t, const matrix_arguments *w) {
    const cudaDataType type = t->input;
    const int rows = (int)(t->a.operation == N ? t->m : t->k), columns = (int)(t->a.operation == N ? t->k : t->m);
#define LISTED                                                                                                         \
    t->a.operation, rows, columns, w->alpha, w->A, (int)w->lda, w->B, (int)w->ldb, w->beta, w->C, 1, (int)t->batch
#define SPACED                                                                                                         \
    t->a.operation, rows, columns, w->alpha, w->A, (int)w->lda, w->stride_a, w->B, (int)w->ldb, w->stride_b, w->beta,  \
        w->C, 1, w->stride_c, (int)t->batch
#define GEMV_OF(input_type, output_type, prefix)                                                                       \
    if (type == (input_type) && t->output == (output_type))                                                            \
        return t->indirect ? EITHER(cublas##prefix##gemvBatched, LISTED)                                               \
                           : EITHER(cublas##prefix##gemvStridedBatched, SPACED);
    GEMV_OF(CUDA_R_32F, CUDA_R_32F, S)
    GEMV_OF(CUDA_R_64F, CUDA_R_64F, D)
    GEMV_OF(CUDA_C_32F, CUDA_C_32F, C)
    GEMV_OF(CUDA_C_64F, CUDA_C_64F, Z)
    GEMV_OF(CUDA_R_16F, CUDA_R_16F, HSH)
    GEMV_OF(CUDA_R_16F, CUDA_R_32F, HSS)
    GEMV_OF(CUDA_R_16BF, CUDA_R_16BF, TST)
    GEMV_OF(CUDA_R_16BF, CUDA_R_32F, TSS)
    return UNSUPPORTED;
}

static cublasStatus_t typed_trsm(const matrix_trial *t, const matrix_arguments *w) {
    const cudaDataType type = t->input;
#define TRIANGLE                                                                                                       \
    t->side, t->uplo, t->a.operation, t->diag, (int)t->m, (int)t->n, w->alpha, w->A, (int)w->lda, w->C, (int)w->ldc
    if (t->indirect)
        BY_TYPE(cublasStrsmBatched, cublasDtrsmBatched, cublasCtrsmBatched, cublasZtrsmBatched, TRIANGLE,
                (int)t->batch);
    else
        BY_TYPE(cublasStrsm_v2, cublasDtrsm_v2, cublasCtrsm_v2, cublasZtrsm_v2, TRIANGLE);
    return CUBLAS_STATUS_SUCCESS;
}

enum { SINGLE = 1, STRIDED_BATCH = 2, LISTED_BATCH = 4, EVERY_FORM = 7 };

/* Runs the trial in each of these forms, with both widths of index. */
static void try_forms(matrix_trial_runner *run, matrix_trial given, int forms) {
    for (int i = 0; i < 6; i++) {
        const int form = 1 << i / 2;
        wide = i % 2;
        given.batch = form == SINGLE ? 1 : 3;
        given.indirect = form == LISTED_BATCH;
        if (forms & form)
            run(&given);
    }
}

/* Transposed and padded as cuBLAS needs for integers, with sizes that all differ. */
static matrix_trial trial_of(matrix_call *call, cudaDataType input, cudaDataType output) {
    matrix_trial given = plain_matrix_trial(input, output, 8, 12, 16, 1);
    given.a = (matrix_layout){.operation = T, .padding = 16};
    given.call = call;
    return given;
}

static const cudaDataType wide_types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};

TEST(typed_gemm_and_trsm) {
    for (size_t i = 0; i < COUNT(wide_types); i++) {
        try_forms(try_gemm, trial_of(typed_gemm, wide_types[i], wide_types[i]), EVERY_FORM);
        try_forms(try_trsm, trial_of(typed_trsm, wide_types[i], wide_types[i]), SINGLE | LISTED_BATCH);
    }
    matrix_trial halves = trial_of(typed_gemm, CUDA_R_16F, CUDA_R_16F);
    halves.scalar_type = CUDA_R_16F;
    try_forms(try_gemm, halves, EVERY_FORM);
    try_forms(try_gemm, trial_of(gemm_3m, CUDA_C_32F, CUDA_C_32F), EVERY_FORM);
    try_forms(try_gemm, trial_of(gemm_3m, CUDA_C_64F, CUDA_C_64F), SINGLE);
    try_forms(try_gemm, trial_of(gemm_with_float_scalars, CUDA_R_16F, CUDA_R_32F), SINGLE);
    try_forms(try_gemm, trial_of(gemm_with_float_scalars, CUDA_C_8I, CUDA_C_32F), SINGLE);
    try_forms(try_gemm, trial_of(gemm_with_float_scalars, CUDA_C_32F, CUDA_C_32F), SINGLE);
}

TEST(typed_geam) {
    for (size_t i = 0; i < 2 * COUNT(wide_types); i++) {
        const cudaDataType type = wide_types[i / 2];
        operand *A = VECTOR(type, 1, 2, 3, 4, 5, 6), *B = VECTOR(type, 10, 20, 30, 40, 50, 60);
        scalar alpha = new_scalar(type, 2), beta = new_scalar(type, -1);
        wide = i % 2;
        BY_TYPE(cublasSgeam, cublasDgeam, cublasCgeam, cublasZgeam, T, N, 3, 2, address_of(&alpha), A->data, 2,
                address_of(&beta), B->data, 3, B->data, 3);
        assert_elements(B, -8, -14, -20, -36, -42, -48);
    }
}

typedef struct {
    cudaDataType input, output, scalar_type;
    cublasComputeType_t compute;
} ex_types;

static const ex_types floats = {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
                      all_halves = {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F},
                      halves = {CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
                      halves_to_floats = {CUDA_R_16F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
                      bfloat16s = {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F},
                      bfloat16s_to_floats = {CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
                      integers = {CUDA_R_8I, CUDA_R_32I, CUDA_R_32I, CUBLAS_COMPUTE_32I};

static matrix_trial ex_trial(ex_types types, matrix_call *call) {
    matrix_trial given = trial_of(call, types.input, types.output);
    given.scalar_type = types.scalar_type;
    compute = types.compute;
    return given;
}

TEST(gemm_ex_takes_every_documented_mix) {
    const ex_types mixes[] = {floats,
                              all_halves,
                              halves,
                              halves_to_floats,
                              bfloat16s,
                              bfloat16s_to_floats,
                              integers,
                              {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F_PEDANTIC},
                              {CUDA_R_8I, CUDA_R_32I, CUDA_R_32I, CUBLAS_COMPUTE_32I_PEDANTIC},
                              {CUDA_R_8I, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
                              {CUDA_C_8I, CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F},
                              {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_PEDANTIC},
                              {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_16F},
                              {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_16BF},
                              {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32},
                              {CUDA_C_32F, CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F_FAST_TF32},
                              {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F},
                              {CUDA_C_64F, CUDA_C_64F, CUDA_C_64F, CUBLAS_COMPUTE_64F_PEDANTIC}};
    for (size_t i = 0; i < COUNT(mixes); i++)
        try_forms(try_gemm, ex_trial(mixes[i], gemm_ex), EVERY_FORM);
}

TEST(gemm_ex_refuses_other_mixes_and_unknown_enumerators) {
    operand *C = VECTOR(CUDA_R_64F, 7);
    const double one = 1;
#define TRY(a_type, b_type, compute, algorithm)                                                                        \
    cublasGemmEx(handle, N, N, 1, 1, 1, &one, C->data, a_type, 1, C->data, b_type, 1, &one, C->data, CUDA_R_64F, 1,    \
                 compute, algorithm)
    if (prefers_cublas())
        skip();
    assert_fails(TRY(CUDA_R_64F, CUDA_R_32F, CUBLAS_COMPUTE_64F, CUBLAS_GEMM_DEFAULT), UNSUPPORTED, "one type");
    assert_fails(TRY(CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT), UNSUPPORTED,
                 "do not go together");
    assert_fails(TRY(CUDA_R_64F, CUDA_R_64F, (cublasComputeType_t)63, CUBLAS_GEMM_DEFAULT), INVALID, "compute type");
    assert_fails(TRY(CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F, (cublasGemmAlgo_t)50), INVALID, "algorithm");
    assert_elements(C, 7);
}

TEST(batched_gemv_in_every_type) {
    const cudaDataType mixes[][2] = {{CUDA_R_32F, CUDA_R_32F},   {CUDA_R_64F, CUDA_R_64F}, {CUDA_C_32F, CUDA_C_32F},
                                     {CUDA_C_64F, CUDA_C_64F},   {CUDA_R_16F, CUDA_R_16F}, {CUDA_R_16F, CUDA_R_32F},
                                     {CUDA_R_16BF, CUDA_R_16BF}, {CUDA_R_16BF, CUDA_R_32F}};
    for (size_t i = 0; i < 3 * COUNT(mixes); i++) {
        matrix_trial given = plain_matrix_trial(mixes[i / 3][0], mixes[i / 3][1], draw_size(90), 1, draw_size(90), 1);
        given.a.operation = (cublasOperation_t)(i % 3);
        given.b = (matrix_layout){.operation = T, .padding = (int64_t)i % 2};
        given.call = batched_gemv;
        try_forms(try_gemm, given, STRIDED_BATCH | LISTED_BATCH);
    }
}

TEST(batched_gemv_walks_negative_increments_backwards) {
    operand *A = VECTOR(CUDA_R_32F, 1, 2, 3, 4), *x = VECTOR(CUDA_R_32F, 1, 10, 2, 20),
            *y = VECTOR(CUDA_R_32F, 0, 0, 0, 0);
    const float one = 1;
    assert_ok(cublasSgemvStridedBatched(handle, N, 2, 2, &one, A->data, 2, 0, x->data, -1, 2, &one, y->data, -1, 2, 2));
    assert_elements(y, 24, 13, 48, 26);
}

/* An array on the device of `count` addresses, `step` bytes apart. */
static void *addresses_from(operand *first, size_t count, size_t step) {
    void *array = new_vector(CUDA_R_64F, OUTPUT, (int64_t)count, 1, 0)->data;
    for (size_t i = 0; i < count; i++)
        assert_cuda(cudaMemcpy((void **)array + i, &(void *){(char *)first->data + i * step}, sizeof(void *),
                               cudaMemcpyDefault));
    return array;
}

/* Two items that are 1 by 1 by 2, and then one that is 2 by 1 by 1. */
TEST(grouped_gemm_gives_each_group_its_own_sizes_and_scalars) {
    const cublasOperation_t plain[] = {N, N};
    const int m[] = {1, 2}, n[] = {1, 1}, k[] = {2, 1}, sizes[] = {2, 1}, bad_sizes[] = {2, -1};
    const int64_t wide_m[] = {1, 2}, wide_n[] = {1, 1}, wide_k[] = {2, 1}, wide_sizes[] = {2, 1};
    const double alpha[] = {1, 10}, beta[] = {1, 2};
    operand *inputs = VECTOR(CUDA_R_64F, 1, 2, 3, 4, 5, 6), *outputs = VECTOR(CUDA_R_64F, 1, 1, 1, 1);
    void *A = addresses_from(inputs, 3, 2 * sizeof(double)), *C = addresses_from(outputs, 3, sizeof(double));
    assert_int_equal(
        cublasDgemmGroupedBatched(handle, plain, plain, m, n, k, alpha, A, m, A, k, beta, C, m, 2, bad_sizes), INVALID);
    assert_ok(cublasDgemmGroupedBatched(handle, plain, plain, m, n, k, alpha, A, m, A, k, beta, C, m, 2, sizes));
    assert_elements(outputs, 6, 26, 252, 302);
    assert_ok(cublasGemmGroupedBatchedEx_64(handle, plain, plain, wide_m, wide_n, wide_k, alpha, A, CUDA_R_64F, wide_m,
                                            A, CUDA_R_64F, wide_k, beta, C, CUDA_R_64F, wide_m, 2, wide_sizes,
                                            CUBLAS_COMPUTE_64F));
    assert_elements(outputs, 11, 51, 754, 904);
}

/* llama.cpp calls on a stream under capture, with a workspace, and fills its arrays of addresses on that stream. */
static matrix_call *llama_cpp_call;

static cublasStatus_t as_llama_cpp(const matrix_trial *given, const matrix_arguments *with) {
    enum { WORKSPACE_BYTES = 4 << 20 };
    void *workspace = nullptr, *late = new_vector(CUDA_R_64F, OUTPUT, given->batch, 1, 0)->data;
    matrix_arguments queued = *with;
    assert_cuda(cudaMalloc(&workspace, WORKSPACE_BYTES));
    cudaStream_t stream = use_new_stream();
    assert_ok(cublasSetWorkspace_v2(handle, workspace, WORKSPACE_BYTES));
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    if (given->indirect) {
        assert_cuda(cudaMemcpyAsync(late, with->C, (size_t)given->batch * sizeof(void *), cudaMemcpyDefault, stream));
        queued.C = late;
    }
    const cublasStatus_t status = llama_cpp_call(given, &queued);
    run_capture_and_finish(stream);
    assert_cuda(cudaFree(workspace));
    return status;
}

static matrix_trial as_a_layer(matrix_trial given) {
    given.m = scaled(704, 64);
    given.n = 1 + draw_size(scaled(200, 20));
    given.k = 96;
    given.a.padding = 0;
    given.zero_beta = true;
    return given;
}

static void try_as_llama_cpp(matrix_trial_runner *run, matrix_trial given, int forms) {
    llama_cpp_call = given.call;
    given.call = as_llama_cpp;
    given.tf32 = run == try_gemm;
    try_forms(run, given, forms);
}

TEST(the_calls_of_llama_cpp) {
    const ex_types mixes[] = {floats, all_halves, bfloat16s_to_floats, halves_to_floats};
    algorithm = CUBLAS_GEMM_DEFAULT_TENSOR_OP;
    for (size_t i = 0; i < COUNT(mixes); i++)
        try_as_llama_cpp(try_gemm, as_a_layer(ex_trial(mixes[i], gemm_ex)), EVERY_FORM);

    matrix_trial scan = as_a_layer(ex_trial(halves_to_floats, gemm_ex));
    scan.a.interleaved = scan.b.interleaved = scan.c.interleaved = true;
    scan.zero_beta = false;
    try_as_llama_cpp(try_gemm, scan, STRIDED_BATCH);
    algorithm = CUBLAS_GEMM_DEFAULT;

    const cublasOperation_t operations[][2] = {{T, N}, {N, N}, {N, T}};
    for (size_t i = 0; i < COUNT(operations); i++) {
        matrix_trial outer = as_a_layer(trial_of(typed_gemm, CUDA_R_32F, CUDA_R_32F));
        outer.a.operation = operations[i][0];
        outer.b.operation = operations[i][1];
        try_as_llama_cpp(try_gemm, outer, EVERY_FORM);
    }

    matrix_trial solve = plain_matrix_trial(CUDA_R_32F, CUDA_R_32F, 40, 100, 0, 1);
    solve.side = CUBLAS_SIDE_RIGHT;
    solve.uplo = CUBLAS_FILL_MODE_UPPER;
    solve.call = typed_trsm;
    try_as_llama_cpp(try_trsm, solve, LISTED_BATCH);
}

TEST(the_calls_of_ctranslate2) {
    const ex_types mixes[] = {bfloat16s, all_halves, halves};
    for (size_t i = 0; i < COUNT(mixes); i++)
        try_forms(try_gemm, as_a_layer(ex_trial(mixes[i], gemm_ex)), SINGLE | STRIDED_BATCH);
    try_forms(try_gemm, as_a_layer(ex_trial(integers, gemm_ex)), SINGLE);
    try_forms(try_gemm, as_a_layer(trial_of(typed_gemm, CUDA_R_32F, CUDA_R_32F)), SINGLE | STRIDED_BATCH);
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(typed_gemm_and_trsm),
        ON_GPU(typed_geam),
        ON_GPU(gemm_ex_takes_every_documented_mix),
        ON_GPU(gemm_ex_refuses_other_mixes_and_unknown_enumerators),
        ON_GPU(batched_gemv_in_every_type),
        ON_GPU(batched_gemv_walks_negative_increments_backwards),
        ON_GPU(grouped_gemm_gives_each_group_its_own_sizes_and_scalars),
        ON_GPU(the_calls_of_llama_cpp),
        ON_GPU(the_calls_of_ctranslate2),
    };
    return RUN_ON_GPU(tests);
}
