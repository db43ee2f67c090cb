/* The functions behind the X routines on whole matrices. Include cublasx.h rather than this file.
 *
 * A batch's items lie `stride` elements apart, or their addresses are in an array in device memory. Items of an output
 * may interleave, but must not share an element. */
#ifndef CUBLASX_MATRICES_H
#define CUBLASX_MATRICES_H

/* C = alpha op(A) op(B) + beta C, where C is m by n. Floats are rounded to TF32 only if the handle's math mode asks. */
CUBLASX_API cublasStatus_t cublasx_gemm(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                        int64_t m, int64_t n, int64_t k, const void *alpha, const void *A, int64_t lda,
                                        const void *B, int64_t ldb, const void *beta, void *C, int64_t ldc,
                                        cudaDataType input_type, cudaDataType output_type, cudaDataType scalar_type);
CUBLASX_API cublasStatus_t cublasx_gemm_strided_batched(cublasHandle_t handle, cublasOperation_t transa,
                                                        cublasOperation_t transb, int64_t m, int64_t n, int64_t k,
                                                        const void *alpha, const void *A, int64_t lda, int64_t stride_a,
                                                        const void *B, int64_t ldb, int64_t stride_b, const void *beta,
                                                        void *C, int64_t ldc, int64_t stride_c, int64_t batch,
                                                        cudaDataType input_type, cudaDataType output_type,
                                                        cudaDataType scalar_type);
CUBLASX_API cublasStatus_t cublasx_gemm_batched(cublasHandle_t handle, cublasOperation_t transa,
                                                cublasOperation_t transb, int64_t m, int64_t n, int64_t k,
                                                const void *alpha, const void *const *A, int64_t lda,
                                                const void *const *B, int64_t ldb, const void *beta, void *const *C,
                                                int64_t ldc, int64_t batch, cudaDataType input_type,
                                                cudaDataType output_type, cudaDataType scalar_type);

/* C = alpha op(A) + beta op(B), where C is m by n. C may be A or B, if that is not transposed and has C's ldc. */
CUBLASX_API cublasStatus_t cublasx_geam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                        int64_t m, int64_t n, const void *alpha, const void *A, int64_t lda,
                                        const void *beta, const void *B, int64_t ldb, void *C, int64_t ldc,
                                        cudaDataType type);

/* Replaces B, which is m by n, with the X for which op(A) X, or on the right side X op(A), is alpha B. A is triangular.
 */
CUBLASX_API cublasStatus_t cublasx_trsm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,
                                        cublasOperation_t trans, cublasDiagType_t diag, int64_t m, int64_t n,
                                        const void *alpha, const void *A, int64_t lda, void *B, int64_t ldb,
                                        cudaDataType type);
CUBLASX_API cublasStatus_t cublasx_trsm_batched(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,
                                                cublasOperation_t trans, cublasDiagType_t diag, int64_t m, int64_t n,
                                                const void *alpha, const void *const *A, int64_t lda, void *const *B,
                                                int64_t ldb, int64_t batch, cudaDataType type);

#endif
