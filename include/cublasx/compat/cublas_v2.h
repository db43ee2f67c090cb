/* Stands in for NVIDIA's header of this name, so that a program written for cuBLAS builds with none of cuBLAS's files.
 * The declarations are expanded from cublasx's list of names. */
#ifndef CUBLASX_COMPAT_CUBLAS_V2_H
#define CUBLASX_COMPAT_CUBLAS_V2_H

#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime_api.h>
#include <library_types.h>
#include <stddef.h>
#include <stdint.h>

#include "../own_types.h"
#include "../signatures.h"
#include <cublasx/symbols/cublas_constants.def>
#include <cublasx/symbols/short_names.h>

/* What the facade of this toolkit's major version reports without NVIDIA's library. */
#define CUBLAS_VER_MAJOR (CUDART_VERSION / 1000)
#define CUBLAS_VER_MINOR (CUBLAS_VER_MAJOR == 12 ? 9 : 1)
#define CUBLAS_VER_PATCH (CUBLAS_VER_MAJOR == 12 ? 1 : 0)
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)

typedef cudaDataType cublasDataType_t;

#ifdef __cplusplus
extern "C" {
#endif

#define CX_SECTIONS (CX_BLAS | (CUBLAS_VER_MAJOR >= 13 ? CX_BLAS_OF_CUDA_13 : 0))
#include <cublasx/symbols/prototypes.h>

#ifdef __cplusplus
}

/* Older code gives the gemm functions a cudaDataType as the compute type. */
namespace cublasx {

template <typename Call>
cublasStatus_t with_compute_type(cublasHandle_t handle, cudaDataType type, Call call) {
    cublasMath_t mode = CUBLAS_DEFAULT_MATH;
    const cublasStatus_t status = cublasGetMathMode(handle, &mode);
    if (status != CUBLAS_STATUS_SUCCESS)
        return status;
    const int plain = type == CUDA_R_32F || type == CUDA_C_32F   ? CUBLAS_COMPUTE_32F
                      : type == CUDA_R_64F || type == CUDA_C_64F ? CUBLAS_COMPUTE_64F
                      : type == CUDA_R_16F                       ? CUBLAS_COMPUTE_16F
                      : type == CUDA_R_32I                       ? CUBLAS_COMPUTE_32I
                                                                 : 0;
    /* Each pedantic type follows its plain one. */
    const int pedantic = mode % CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION == CUBLAS_PEDANTIC_MATH;
    return plain ? call(static_cast<cublasComputeType_t>(plain + pedantic)) : CUBLAS_STATUS_NOT_SUPPORTED;
}

} // namespace cublasx

inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n,
                                   int k, const void *alpha, const void *A, cudaDataType a_type, int lda, const void *B,
                                   cudaDataType b_type, int ldb, const void *beta, void *C, cudaDataType c_type,
                                   int ldc, cudaDataType type, cublasGemmAlgo_t algorithm) {
    return cublasx::with_compute_type(handle, type, [&](cublasComputeType_t compute) {
        return cublasGemmEx(handle, op_a, op_b, m, n, k, alpha, A, a_type, lda, B, b_type, ldb, beta, C, c_type, ldc,
                            compute, algorithm);
    });
}

inline cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m,
                                          int n, int k, const void *alpha, const void *const *A, cudaDataType a_type,
                                          int lda, const void *const *B, cudaDataType b_type, int ldb, const void *beta,
                                          void *const *C, cudaDataType c_type, int ldc, int batch, cudaDataType type,
                                          cublasGemmAlgo_t algorithm) {
    return cublasx::with_compute_type(handle, type, [&](cublasComputeType_t compute) {
        return cublasGemmBatchedEx(handle, op_a, op_b, m, n, k, alpha, A, a_type, lda, B, b_type, ldb, beta, C, c_type,
                                   ldc, batch, compute, algorithm);
    });
}

inline cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b,
                                                 int m, int n, int k, const void *alpha, const void *A,
                                                 cudaDataType a_type, int lda, long long stride_a, const void *B,
                                                 cudaDataType b_type, int ldb, long long stride_b, const void *beta,
                                                 void *C, cudaDataType c_type, int ldc, long long stride_c, int batch,
                                                 cudaDataType type, cublasGemmAlgo_t algorithm) {
    return cublasx::with_compute_type(handle, type, [&](cublasComputeType_t compute) {
        return cublasGemmStridedBatchedEx(handle, op_a, op_b, m, n, k, alpha, A, a_type, lda, stride_a, B, b_type, ldb,
                                          stride_b, beta, C, c_type, ldc, stride_c, batch, compute, algorithm);
    });
}
#endif

#endif
