/* The exported functions of the X routines on whole matrices. */
#include "x/matrix_serve.h"

#define GEMM_PROBLEM(stride_a, stride_b, stride_c)                                                                     \
    .m = m, .n = n, .k = k, .A = {A, transa, lda, stride_a}, .B = {B, transb, ldb, stride_b},                          \
    .C = {C, CUBLAS_OP_N, ldc, stride_c}, .alpha = alpha, .beta = beta, .input_type = input_type,                      \
    .output_type = output_type, .scalar_type = scalar_type

cublasStatus_t cublasx_gemm(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int64_t m,
                            int64_t n, int64_t k, const void *alpha, const void *A, int64_t lda, const void *B,
                            int64_t ldb, const void *beta, void *C, int64_t ldc, cudaDataType input_type,
                            cudaDataType output_type, cudaDataType scalar_type) {
    return cx_serve_matrices(&cx_gemm_route, handle, &(cx_matrix_problem){GEMM_PROBLEM(0, 0, 0), .batch = 1});
}

cublasStatus_t cublasx_gemm_strided_batched(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                            int64_t m, int64_t n, int64_t k, const void *alpha, const void *A,
                                            int64_t lda, int64_t stride_a, const void *B, int64_t ldb, int64_t stride_b,
                                            const void *beta, void *C, int64_t ldc, int64_t stride_c, int64_t batch,
                                            cudaDataType input_type, cudaDataType output_type,
                                            cudaDataType scalar_type) {
    return cx_serve_matrices(&cx_gemm_route, handle,
                             &(cx_matrix_problem){GEMM_PROBLEM(stride_a, stride_b, stride_c), .batch = batch});
}

cublasStatus_t cublasx_gemm_batched(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                    int64_t m, int64_t n, int64_t k, const void *alpha, const void *const *A,
                                    int64_t lda, const void *const *B, int64_t ldb, const void *beta, void *const *C,
                                    int64_t ldc, int64_t batch, cudaDataType input_type, cudaDataType output_type,
                                    cudaDataType scalar_type) {
    return cx_serve_matrices(&cx_gemm_route, handle,
                             &(cx_matrix_problem){GEMM_PROBLEM(0, 0, 0), .batch = batch, .indirect = true});
}

#define ONE_TYPE .input_type = type, .output_type = type, .scalar_type = type

cublasStatus_t cublasx_geam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int64_t m,
                            int64_t n, const void *alpha, const void *A, int64_t lda, const void *beta, const void *B,
                            int64_t ldb, void *C, int64_t ldc, cudaDataType type) {
    const cx_matrix_problem problem = {.m = m,
                                       .n = n,
                                       .batch = 1,
                                       .A = {A, transa, lda, 0},
                                       .B = {B, transb, ldb, 0},
                                       .C = {C, CUBLAS_OP_N, ldc, 0},
                                       .alpha = alpha,
                                       .beta = beta,
                                       ONE_TYPE};
    return cx_serve_matrices(&cx_geam_route, handle, &problem);
}

#define TRSM_PROBLEM                                                                                                   \
    .m = m, .n = n, .A = {A, trans, lda, 0}, .C = {B, CUBLAS_OP_N, ldb, 0}, .alpha = alpha, .side = side,              \
    .uplo = uplo, .diag = diag, ONE_TYPE

cublasStatus_t cublasx_trsm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,
                            cublasOperation_t trans, cublasDiagType_t diag, int64_t m, int64_t n, const void *alpha,
                            const void *A, int64_t lda, void *B, int64_t ldb, cudaDataType type) {
    return cx_serve_matrices(&cx_trsm_route, handle, &(cx_matrix_problem){TRSM_PROBLEM, .batch = 1});
}

cublasStatus_t cublasx_trsm_batched(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,
                                    cublasOperation_t trans, cublasDiagType_t diag, int64_t m, int64_t n,
                                    const void *alpha, const void *const *A, int64_t lda, void *const *B, int64_t ldb,
                                    int64_t batch, cudaDataType type) {
    return cx_serve_matrices(&cx_trsm_route, handle,
                             &(cx_matrix_problem){TRSM_PROBLEM, .batch = batch, .indirect = true});
}
