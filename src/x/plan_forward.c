#include <stdlib.h>

#include "report/report.h"
#include "vendor/lt_functions.h"
#include "x/plans.h"

enum { OPERANDS = 3, ALIGNMENT = 16, WORKSPACE_ALIGNMENT = 256, LARGEST_WORKSPACE = 32 << 20 };

struct cx_lt_plan {
    cx_lt_functions call;
    cublasLtMatrixLayoutOpaque_t layouts[OPERANDS];
    cublasLtMatmulHeuristicResult_t with_workspace, without_workspace;
};

static cublasx_function find_in_vendor(void *vendor, const char *name) {
    return cx_vendor_function(vendor, name);
}

static bool find_functions(const cx_vendor *vendor, cx_lt_functions *call) {
    cx_fill_lt_functions(call, find_in_vendor, (void *)vendor);
    return call->cublasLtMatmul && call->cublasLtMatmulAlgoGetHeuristic && call->cublasLtMatmulDescInit_internal &&
           call->cublasLtMatmulDescSetAttribute && call->cublasLtMatrixLayoutInit_internal &&
           call->cublasLtMatrixLayoutSetAttribute && call->cublasLtMatmulPreferenceInit_internal &&
           call->cublasLtMatmulPreferenceSetAttribute;
}

#define SET(kind, descriptor, attribute, type, value)                                                                  \
    call->cublasLt##kind##SetAttribute(descriptor, attribute, &(type){value}, sizeof(type))

/* The bias is in the descriptor, so each execution makes its own. */
static bool describe_matmul(const cx_lt_functions *call, const cublasx_plan *plan, const void *bias,
                            cublasLtMatmulDesc_t matmul) {
    static const cublasLtEpilogue_t epilogues[][2] = {
        [CUBLASX_NO_ACTIVATION] = {CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_EPILOGUE_BIAS},
        [CUBLASX_RELU] = {CUBLASLT_EPILOGUE_RELU, CUBLASLT_EPILOGUE_RELU_BIAS},
        [CUBLASX_GELU] = {CUBLASLT_EPILOGUE_GELU, CUBLASLT_EPILOGUE_GELU_BIAS}};
    const cublasx_plan_options *options = &plan->options;
    return !call->cublasLtMatmulDescInit_internal(matmul, sizeof *matmul, options->compute_type, options->scale_type) &&
           !SET(MatmulDesc, matmul, CUBLASLT_MATMUL_DESC_TRANSA, uint32_t, plan->gemm.A.operation) &&
           !SET(MatmulDesc, matmul, CUBLASLT_MATMUL_DESC_TRANSB, uint32_t, plan->gemm.B.operation) &&
           !SET(MatmulDesc, matmul, CUBLASLT_MATMUL_DESC_POINTER_MODE, uint32_t, options->pointer_mode) &&
           !SET(MatmulDesc, matmul, CUBLASLT_MATMUL_DESC_EPILOGUE, uint32_t,
                epilogues[options->activation][options->has_bias != 0]) &&
           !SET(MatmulDesc, matmul, CUBLASLT_MATMUL_DESC_BIAS_POINTER, const void *, bias);
}

static bool describe_layout(const cx_lt_functions *call, const cx_matrix_problem *gemm,
                            const cx_matrix_argument *matrix, int64_t rows, int64_t columns,
                            cublasLtMatrixLayout_t layout) {
    const bool is_plain = matrix->operation == CUBLAS_OP_N;
    return !call->cublasLtMatrixLayoutInit_internal(layout, sizeof *layout, gemm->input_type,
                                                    (uint64_t)(is_plain ? rows : columns),
                                                    (uint64_t)(is_plain ? columns : rows), matrix->ld) &&
           !SET(MatrixLayout, layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, int32_t, (int32_t)gemm->batch) &&
           !SET(MatrixLayout, layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, int64_t, matrix->stride);
}

/* Partial sums must stay in the compute type, as ours do. */
static bool choose(cx_lt_plan *made, cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul, uint64_t workspace_bytes,
                   cublasLtMatmulHeuristicResult_t *choice) {
    const cx_lt_functions *call = &made->call;
    cublasLtMatmulPreferenceOpaque_t wanted;
    bool good = !call->cublasLtMatmulPreferenceInit_internal(&wanted, sizeof wanted) &&
                !SET(MatmulPreference, &wanted, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, uint64_t, workspace_bytes) &&
                !SET(MatmulPreference, &wanted, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, uint32_t,
                     CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE);
    for (cublasLtMatmulPreferenceAttributes_t operand = CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES;
         good && operand <= CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES; operand++)
        good = !SET(MatmulPreference, &wanted, operand, uint32_t, ALIGNMENT);
    int count = 0;
    cublasLtMatrixLayoutOpaque_t *layouts = made->layouts;
    return good &&
           !call->cublasLtMatmulAlgoGetHeuristic(handle, matmul, &layouts[0], &layouts[1], &layouts[2], &layouts[2],
                                                 &wanted, 1, choice, &count) &&
           count > 0;
}

cx_lt_plan *cx_plan_with_lt(const cx_vendor *vendor, cublasLtHandle_t handle, const cublasx_plan *plan) {
    const cx_matrix_problem *gemm = &plan->gemm;
    /* The heuristic reads only the bias's alignment. */
    const void *least_aligned_bias = plan->options.has_bias ? (const void *)ALIGNMENT : nullptr;
    cublasLtMatmulDescOpaque_t matmul;
    cx_lt_plan *made = calloc(1, sizeof *made);
    if (made && gemm->m && gemm->n && gemm->batch && gemm->batch <= INT32_MAX && find_functions(vendor, &made->call) &&
        describe_layout(&made->call, gemm, &gemm->A, gemm->m, gemm->k, &made->layouts[0]) &&
        describe_layout(&made->call, gemm, &gemm->B, gemm->k, gemm->n, &made->layouts[1]) &&
        describe_layout(&made->call, gemm, &gemm->C, gemm->m, gemm->n, &made->layouts[2]) &&
        describe_matmul(&made->call, plan, least_aligned_bias, &matmul) &&
        choose(made, handle, &matmul, LARGEST_WORKSPACE, &made->with_workspace) &&
        choose(made, handle, &matmul, 0, &made->without_workspace))
        return made;
    free(made);
    return nullptr;
}

cublasStatus_t cx_execute_with_lt(cublasLtHandle_t handle, const cublasx_plan *plan, const cx_call *call,
                                  const cx_matmul_problem *problem) {
    cx_lt_plan *made = plan->theirs;
    const void *A = problem->a.view.address, *B = problem->b.view.address, *bias = problem->bias.view.address;
    void *C = (void *)problem->d.view.address;
    const uintptr_t scalars = (uintptr_t)problem->alpha | (uintptr_t)problem->beta;
    cublasLtMatmulDescOpaque_t matmul;
    /* With alpha = 0, ours promises not to read A and B. */
    if (((uintptr_t)A | (uintptr_t)B | (uintptr_t)C | (uintptr_t)bias) % ALIGNMENT ||
        scalars % cx_size_of(problem->scalar_type) || cx_is_known_zero(call, problem->alpha, problem->scalar_type) ||
        !describe_matmul(&made->call, plan, bias, &matmul))
        return CUBLAS_STATUS_NOT_SUPPORTED;
    const cx_workspace workspace =
        (uintptr_t)call->workspace.memory % WORKSPACE_ALIGNMENT ? (cx_workspace){} : call->workspace;
    const cublasLtMatmulHeuristicResult_t *choice =
        made->with_workspace.workspaceSize <= workspace.bytes ? &made->with_workspace : &made->without_workspace;
    const cublasStatus_t status = made->call.cublasLtMatmul(
        handle, &matmul, problem->alpha, A, &made->layouts[0], B, &made->layouts[1], problem->beta, C,
        &made->layouts[2], C, &made->layouts[2], &choice->algo, workspace.memory, workspace.bytes, call->queue.stream);
    return status == CUBLAS_STATUS_NOT_SUPPORTED ? status : cx_cublas_result(status, "cublasLtMatmul");
}
