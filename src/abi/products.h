/* What the rows of symbols/level3.def call. The macros gather a row's parameters by their names. */
#ifndef CUBLASX_ABI_PRODUCTS_H
#define CUBLASX_ABI_PRODUCTS_H

#include "x/matrix_serve.h"

/* What an Ex form says beyond its problem's input and output types. */
typedef struct {
    cudaDataType b_type;
    cublasComputeType_t compute;
    cublasGemmAlgo_t algorithm;
} cx_gemm_extras;

/* The arguments of a grouped call, as arrays with an element for each group. Sizes are int, or int64_t if `are_wide`.
 */
typedef struct {
    const cublasOperation_t *transa, *transb;
    const void *m, *n, *k, *lda, *ldb, *ldc, *sizes;
    int64_t count;
    bool are_wide;
} cx_gemm_groups;

cublasStatus_t cx_abi_gemm(cublasHandle_t handle, cx_matrix_problem problem, cx_gemm_extras extras);

/* `problem` has the types, the arrays of scalars, and the arrays of addresses for all the groups in turn. */
cublasStatus_t cx_abi_grouped_gemm(cublasHandle_t handle, cx_matrix_problem problem, cx_gemm_extras extras,
                                   cx_gemm_groups groups);

/* Each form of batch, as the rest of a problem's fields. */
#define CX_SINGLE .batch = 1
#define CX_STRIDED .A.stride = stride_a, .B.stride = stride_b, .C.stride = stride_c, .batch = batch
#define CX_INDIRECT .batch = batch, .indirect = true

#define CX_ADDRESSES(b, c) .alpha = alpha, .beta = beta, .A.address = A, .B.address = b, .C.address = c
#define CX_GEMM_PROBLEM(form, input, output)                                                                           \
    (cx_matrix_problem) {                                                                                              \
        .m = m, .n = n, .k = k, .A.operation = transa, .A.ld = lda, .B.operation = transb, .B.ld = ldb, .C.ld = ldc,   \
        CX_ADDRESSES(B, C), .input_type = input, .output_type = output, CX_##form                                      \
    }

#define CX_GEMM(form, type, compute)                                                                                   \
    cx_abi_gemm(handle, CX_GEMM_PROBLEM(form, type, type), (cx_gemm_extras){type, compute, CUBLAS_GEMM_DEFAULT})
#define CX_GEMM_EX(form, compute, algorithm)                                                                           \
    cx_abi_gemm(handle, CX_GEMM_PROBLEM(form, a_type, c_type), (cx_gemm_extras){b_type, compute, algorithm})

/* SgemmEx takes only real types, and CgemmEx only complex ones. */
cublasStatus_t cx_abi_float_gemm(cublasHandle_t handle, cx_matrix_problem problem, cudaDataType b_type,
                                 bool is_complex);
#define CX_FLOAT_GEMM_EX(is_complex)                                                                                   \
    cx_abi_float_gemm(handle, CX_GEMM_PROBLEM(SINGLE, a_type, c_type), b_type, is_complex)

#define CX_GROUPED_GEMM(a_type, b_type, c_type, compute)                                                               \
    cx_abi_grouped_gemm(                                                                                               \
        handle,                                                                                                        \
        (cx_matrix_problem){CX_ADDRESSES(B, C), .indirect = true, .input_type = a_type, .output_type = c_type},        \
        (cx_gemm_extras){b_type, compute, CUBLAS_GEMM_DEFAULT},                                                        \
        (cx_gemm_groups){transa, transb, m, n, k, lda, ldb, ldc, sizes, groups, sizeof *sizes > sizeof(int)})

#define CX_BATCHED_GEMV(form, input, output)                                                                           \
    cx_serve_matrices(&cx_batched_gemv_route, handle,                                                                  \
                      &(cx_matrix_problem){.m = m,                                                                     \
                                           .n = n,                                                                     \
                                           .A.operation = trans,                                                       \
                                           .A.ld = lda,                                                                \
                                           .B.ld = incx,                                                               \
                                           .C.ld = incy,                                                               \
                                           CX_ADDRESSES(x, y),                                                         \
                                           .input_type = input,                                                        \
                                           .output_type = output,                                                      \
                                           .scalar_type = CUBLASX_COMPUTE_TYPE(output),                                \
                                           .precision = CX_FULL_PRECISION,                                             \
                                           CX_##form})

#endif
