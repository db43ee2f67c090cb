#include "lt.h"

#include <cublasLt.h>

#include "libraries.h"

#define LT(name) ((__typeof__(name) *)function_in(cublas->library, #name))

enum { WORKSPACE_BYTES = 32 << 20 };

static struct {
    cublasLtMatmulDescOpaque_t product;
    cublasLtMatrixLayoutOpaque_t A, x, y;
    cublasLtMatmulHeuristicResult_t choice;
    __typeof__(cublasLtMatmul) *matmul;
    void *workspace;
} plan;

bool plan_lt_gemv(const contestant *cublas, const workload *work) {
    const bench_case *what = &work->what;
    if (what->op != GEMV_T || what->increment != 1 || what->offset || what->device_scalars)
        return false;
    if (!plan.workspace)
        CUDA(cudaMalloc(&plan.workspace, WORKSPACE_BYTES));
    plan.matmul = LT(cublasLtMatmul);
    __typeof__(cublasLtMatrixLayoutInit_internal) *const describe = LT(cublasLtMatrixLayoutInit_internal);
    const uint64_t m = (uint64_t)what->m, n = (uint64_t)what->n;
    cublasLtMatmulPreferenceOpaque_t preference;
    int found = 0;
    return !LT(cublasLtMatmulDescInit_internal)(&plan.product, sizeof plan.product, CUBLAS_COMPUTE_32F, CUDA_R_32F) &&
           !LT(cublasLtMatmulDescSetAttribute)(&plan.product, CUBLASLT_MATMUL_DESC_TRANSA, &(int32_t){CUBLAS_OP_T},
                                               sizeof(int32_t)) &&
           !describe(&plan.A, sizeof plan.A, what->type, m, n, work->lda) &&
           !describe(&plan.x, sizeof plan.x, work->operands[OPERAND_Z].type, m, 1, what->m) &&
           !describe(&plan.y, sizeof plan.y, work->vector_type, n, 1, what->n) &&
           !LT(cublasLtMatmulPreferenceInit_internal)(&preference, sizeof preference) &&
           !LT(cublasLtMatmulPreferenceSetAttribute)(&preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                                     &(uint64_t){WORKSPACE_BYTES}, sizeof(uint64_t)) &&
           !LT(cublasLtMatmulAlgoGetHeuristic)((cublasLtHandle_t)cublas->handle, &plan.product, &plan.A, &plan.x,
                                               &plan.y, &plan.y, &preference, 1, &plan.choice, &found) &&
           found;
}

cublasStatus_t call_lt_gemv(const contestant *cublas, const void *alpha, const void *A, const void *x, const void *beta,
                            void *y) {
    return plan.matmul((cublasLtHandle_t)cublas->handle, &plan.product, alpha, A, &plan.A, x, &plan.x, beta, y, &plan.y,
                       y, &plan.y, &plan.choice.algo, plan.workspace, WORKSPACE_BYTES, cublas->stream);
}
