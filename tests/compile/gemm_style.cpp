// Compiled, never run: calls that lean on the parts of the opt-in headers that are written by hand.
#include <cublasLt.h>
#include <cublas_v2.h>

bool multiply(cublasHandle_t handle, const __half *A, __half *C) {
    const __half one = 1.0F;
    cublasLtMatmulDescOpaque_t product;
    return cublasHgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, 1, 1, 1, &one, A, 1, A, 1, &one, C, 1) ||
           cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, 1, 1, 1, &one, A, CUDA_R_16F, 1, A, CUDA_R_16F, 1, &one, C,
                        CUDA_R_16F, 1, CUDA_R_16F, CUBLAS_GEMM_DEFAULT_TENSOR_OP) ||
           cublasLtMatmulDescInit(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
}

static_assert(CUBLAS_COMPUTE_16F + 1 == CUBLAS_COMPUTE_16F_PEDANTIC &&
                  CUBLAS_COMPUTE_32F + 1 == CUBLAS_COMPUTE_32F_PEDANTIC &&
                  CUBLAS_COMPUTE_64F + 1 == CUBLAS_COMPUTE_64F_PEDANTIC &&
                  CUBLAS_COMPUTE_32I + 1 == CUBLAS_COMPUTE_32I_PEDANTIC,
              "");
