/* gemm under cuBLAS's names, which choose the scalars' type and the precision by a compute type. */
#include "abi/products.h"

#include "blas/level3/arguments.h"
#include "report/report.h"

static bool is_algorithm(cublasGemmAlgo_t algorithm) {
    return (algorithm >= CUBLAS_GEMM_DEFAULT && algorithm <= CUBLAS_GEMM_ALGO23) ||
           (algorithm >= CUBLAS_GEMM_DEFAULT_TENSOR_OP && algorithm <= CUBLAS_GEMM_ALGO15_TENSOR_OP) ||
           algorithm == CUBLAS_GEMM_AUTOTUNE;
}

static cublasStatus_t complete_types(cublasHandle_t handle, cx_gemm_extras extras, cx_matrix_problem *problem) {
    if (!handle)
        return cx_fail(CUBLAS_STATUS_NOT_INITIALIZED, "gemm: handle is NULL");
    cudaDataType real_type = CUDA_R_32F;
    if (!cx_read_compute_type((int)extras.compute, &real_type, &problem->precision))
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "gemm: the compute type is %d, which is not a cublasComputeType_t",
                       (int)extras.compute);
    if (!is_algorithm(extras.algorithm))
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "gemm: the algorithm is %d, which is not a cublasGemmAlgo_t",
                       (int)extras.algorithm);
    if (extras.b_type != problem->input_type)
        return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED, "gemm: A (%s) and B (%s) must have one type",
                       cx_type_name(problem->input_type), cx_type_name(extras.b_type));
    problem->scalar_type = !CUBLASX_IS_COMPLEX(problem->output_type) ? real_type
                           : real_type == CUDA_R_32F                 ? CUDA_C_32F
                           : real_type == CUDA_R_64F                 ? CUDA_C_64F
                                                                     : real_type;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cx_abi_gemm(cublasHandle_t handle, cx_matrix_problem problem, cx_gemm_extras extras) {
    const cublasStatus_t status = complete_types(handle, extras, &problem);
    return status ? status : cx_serve_matrices(&cx_gemm_route, handle, &problem);
}

cublasStatus_t cx_abi_float_gemm(cublasHandle_t handle, cx_matrix_problem problem, cudaDataType b_type,
                                 bool is_complex) {
    if (handle && CUBLASX_IS_COMPLEX(problem.output_type) != is_complex)
        return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED, "gemm: C is of %s, but the scalars are %s",
                       cx_type_name(problem.output_type), is_complex ? "complex" : "real");
    return cx_abi_gemm(handle, problem, (cx_gemm_extras){b_type, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT});
}

typedef cublasStatus_t problem_action(const cx_matrix_route *route, cublasHandle_t handle,
                                      const cx_matrix_problem *problem);

static const void *skip(const void *array, int64_t elements, size_t element_bytes) {
    return array ? (const char *)array + (size_t)elements * element_bytes : nullptr;
}

static cublasStatus_t for_each_group(problem_action *action, cublasHandle_t handle, const cx_matrix_problem *all,
                                     const cx_gemm_groups *groups) {
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    for (int64_t group = 0, item = 0; group < groups->count && !status; group++) {
#define SIZE(array) (groups->are_wide ? ((const int64_t *)groups->array)[group] : ((const int *)groups->array)[group])
        cx_matrix_problem problem = *all;
        problem.m = SIZE(m);
        problem.n = SIZE(n);
        problem.k = SIZE(k);
        problem.batch = SIZE(sizes);
        problem.A =
            (cx_matrix_argument){skip(all->A.address, item, sizeof(void *)), groups->transa[group], SIZE(lda), 0};
        problem.B =
            (cx_matrix_argument){skip(all->B.address, item, sizeof(void *)), groups->transb[group], SIZE(ldb), 0};
        problem.C = (cx_matrix_argument){skip(all->C.address, item, sizeof(void *)), CUBLAS_OP_N, SIZE(ldc), 0};
        problem.alpha = skip(all->alpha, group, cx_size_of(all->scalar_type));
        problem.beta = skip(all->beta, group, cx_size_of(all->scalar_type));
        status = action(&cx_gemm_route, handle, &problem);
        item += status ? 0 : problem.batch;
    }
    return status;
}

cublasStatus_t cx_abi_grouped_gemm(cublasHandle_t handle, cx_matrix_problem problem, cx_gemm_extras extras,
                                   cx_gemm_groups groups) {
    cublasStatus_t status = complete_types(handle, extras, &problem);
    if (status)
        return status;
    if (groups.count < 0)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "gemm: the number of groups is negative");
    if (groups.count && !(groups.transa && groups.transb && groups.m && groups.n && groups.k && groups.lda &&
                          groups.ldb && groups.ldc && groups.sizes))
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "gemm: an array of the groups' operations or sizes is NULL");
    /* A bad group must not leave the earlier ones done. */
    status = for_each_group(cx_check_matrices, handle, &problem, &groups);
    return status ? status : for_each_group(cx_serve_matrices, handle, &problem, &groups);
}
