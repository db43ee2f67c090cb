#include "lt.h"

#include <cublasLt.h>

#include "libraries.h"
#include "matrices.h"

#define LT(name)                                                                                                       \
    ((typeof(name) *)(library->library ? function_in(library->library, #name) : cublasx_resolve(#name, 13)))
#define SET(kind, descriptor, attribute, type, value)                                                                  \
    LT(cublasLt##kind##SetAttribute)(descriptor, attribute, &(type){value}, sizeof(type))

enum { WORKSPACE_BYTES = 32 << 20 };

static void *workspace;

static struct lt_plan {
    cublasLtMatmulDescOpaque_t product;
    cublasLtMatrixLayoutOpaque_t layouts[OPERAND_Y + 1];
    cublasLtMatmulHeuristicResult_t choice;
    typeof(cublasLtMatmul) *matmul;
    typeof(cublasLtMatmulDescSetAttribute) *set;
    cublasx_plan *own; /* with --api x, for what a plan can do */
} plans[2];

static bool describe_layouts(const contestant *library, const workload *work, struct lt_plan *plan) {
    for (int which = OPERAND_A; which <= OPERAND_Y; which++) {
        const stored_matrix stored = stored_as(&work->what, which);
        const int operand = which == OPERAND_X && work->what.group == GEMV ? OPERAND_Z : which;
        cublasLtMatrixLayout_t layout = &plan->layouts[which];
        if (LT(cublasLtMatrixLayoutInit_internal)(layout, sizeof *layout, work->operands[operand].type,
                                                  (uint64_t)stored.rows, (uint64_t)stored.columns, stored.ld) ||
            SET(MatrixLayout, layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, int32_t, work->what.batch) ||
            SET(MatrixLayout, layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, int64_t, stored.stride))
            return false;
    }
    return true;
}

static cublasComputeType_t compute_type_for(const bench_case *what) {
    return what->type == CUDA_R_64F ? CUBLAS_COMPUTE_64F
           : what->tf32             ? CUBLAS_COMPUTE_32F_FAST_TF32
                                    : CUBLAS_COMPUTE_32F;
}

static bool describe_product(const contestant *library, const workload *work, cublasLtMatmulDesc_t product) {
    static const cublasLtEpilogue_t epilogues[] = {[NO_EPILOGUE] = CUBLASLT_EPILOGUE_DEFAULT,
                                                   [BIAS] = CUBLASLT_EPILOGUE_BIAS,
                                                   [BIAS_GELU] = CUBLASLT_EPILOGUE_GELU_BIAS,
                                                   [BIAS_GELU_AUX] = CUBLASLT_EPILOGUE_GELU_AUX_BIAS,
                                                   [BIAS_RELU_AUX] = CUBLASLT_EPILOGUE_RELU_AUX_BIAS,
                                                   [DRELU_BGRAD] = CUBLASLT_EPILOGUE_DRELU_BGRAD,
                                                   [DGELU_BGRAD] = CUBLASLT_EPILOGUE_DGELU_BGRAD,
                                                   [BGRADA] = CUBLASLT_EPILOGUE_BGRADA,
                                                   [BGRADB] = CUBLASLT_EPILOGUE_BGRADB};
    const bench_case *what = &work->what;
    const int64_t aux_ld = aux_rows(what) * (has_mask(what->epilogue) ? 8 : 1);
#define SET_PRODUCT(attribute, type, value) SET(MatmulDesc, product, CUBLASLT_MATMUL_DESC_##attribute, type, value)
    return !LT(cublasLtMatmulDescInit_internal)(product, sizeof *product, compute_type_for(what), work->scalar_type) &&
           !SET_PRODUCT(TRANSA, uint32_t, operation_on(what, OPERAND_A)) &&
           !SET_PRODUCT(TRANSB, uint32_t, operation_on(what, OPERAND_X)) &&
           !SET_PRODUCT(POINTER_MODE, int32_t, what->device_scalars) &&
           !SET_PRODUCT(EPILOGUE, uint32_t, epilogues[what->epilogue]) &&
           !SET_PRODUCT(FAST_ACCUM, int8_t, what->fast_sums) &&
           !SET_PRODUCT(BIAS_POINTER, void *, what->epilogue ? operand_address(work, OPERAND_Z, 0) : nullptr) &&
           (!has_aux(what->epilogue) || (!SET_PRODUCT(EPILOGUE_AUX_LD, int64_t, aux_ld) &&
                                         !SET_PRODUCT(EPILOGUE_AUX_BATCH_STRIDE, int64_t, aux_ld * what->n)));
}

static bool build_own_plan(const contestant *library, const bench_case *what, cublasx_plan **plan) {
    cublasx_layout layouts[OPERAND_Y + 1];
    for (int which = OPERAND_A; which <= OPERAND_Y; which++) {
        const stored_matrix stored = stored_as(what, which);
        layouts[which] = (cublasx_layout){stored.rows, stored.columns, stored.ld, stored.stride};
    }
    const cublasx_plan_options options = {what->type, compute_type_for(what), .has_bias = true,
                                          .activation = what->epilogue == BIAS ? CUBLASX_NO_ACTIVATION : CUBLASX_GELU,
                                          .pointer_mode = (cublasPointerMode_t)what->device_scalars};
    return !cublasx_build_strided_plan((cublasLtHandle_t)library->handle, layouts[0], layouts[1], layouts[2],
                                       operation_on(what, OPERAND_A), operation_on(what, OPERAND_X), what->batch,
                                       CUBLASX_COLUMN_MAJOR, &options, plan);
}

bool plan_with_lt(const contestant *library, const workload *work) {
    const bench_case *what = &work->what;
    struct lt_plan *plan = &plans[library->is_ours];
    if (!library->is_ours && (what->increment != 1 || what->offset))
        return false;
    if (!workspace)
        CUDA(cudaMalloc(&workspace, WORKSPACE_BYTES));
    cublasx_destroy_plan(plan->own);
    *plan = (struct lt_plan){.matmul = LT(cublasLtMatmul), .set = LT(cublasLtMatmulDescSetAttribute)};
    if (library->by_x_api && !CUBLASX_IS_FP8(what->type) && what->epilogue < BIAS_GELU_AUX)
        return build_own_plan(library, what, &plan->own);
    cublasLtMatmulPreferenceOpaque_t preference;
    cublasLtMatrixLayoutOpaque_t *layouts = plan->layouts;
    int found = 0;
    return describe_product(library, work, &plan->product) && describe_layouts(library, work, plan) &&
           !LT(cublasLtMatmulPreferenceInit_internal)(&preference, sizeof preference) &&
           !SET(MatmulPreference, &preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, uint64_t, WORKSPACE_BYTES) &&
           !LT(cublasLtMatmulAlgoGetHeuristic)((cublasLtHandle_t)library->handle, &plan->product, &layouts[0],
                                               &layouts[1], &layouts[2], &layouts[2], &preference, 1, &plan->choice,
                                               &found) &&
           found;
}

cublasStatus_t call_lt(const contestant *library, const void *alpha, const void *A, const void *B, const void *beta,
                       void *C, const void *bias, const void *aux) {
    struct lt_plan *plan = &plans[library->is_ours];
    cublasLtHandle_t handle = (cublasLtHandle_t)library->handle;
    if (plan->own)
        return cublasx_execute_plan(handle, plan->own, alpha, A, B, beta, C, bias, library->stream, workspace,
                                    WORKSPACE_BYTES);
    if (bias)
        plan->set(&plan->product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias, sizeof bias);
    if (aux)
        plan->set(&plan->product, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, &aux, sizeof aux);
    cublasLtMatrixLayoutOpaque_t *layouts = plan->layouts;
    return plan->matmul(handle, &plan->product, alpha, A, &layouts[0], B, &layouts[1], beta, C, &layouts[2], C,
                        &layouts[2], &plan->choice.algo, workspace, WORKSPACE_BYTES, library->stream);
}
