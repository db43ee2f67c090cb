/* For tests that are linked against the cuBLASLt facade. */
#ifndef CUBLASX_TESTS_LT_H
#define CUBLASX_TESTS_LT_H

#include "support/matrix_trials.h"

#include "cublasLt_constants.def"
#include "cublasx/lt_types.h"

#define CX_SECTIONS CX_LT
#define CX_NATIVE(result, name, parameters, call) result name parameters;
#include "expand.h"

/* The test's cuBLAS handle serves. */
#define LT ((cublasLtHandle_t)handle)

#define SET(kind, descriptor, attribute, type, value)                                                                  \
    assert_ok(cublasLt##kind##SetAttribute(descriptor, attribute, &(type){value}, sizeof(type)))
#define SET_MATMUL(descriptor, attribute, type, value)                                                                 \
    SET(MatmulDesc, descriptor, CUBLASLT_MATMUL_DESC_##attribute, type, value)
#define SET_LAYOUT(descriptor, attribute, type, value)                                                                 \
    SET(MatrixLayout, descriptor, CUBLASLT_MATRIX_LAYOUT_##attribute, type, value)

/* A row-major matrix is described as the transpose of the operand. */
cublasLtMatrixLayoutOpaque_t layout_of(const operand *matrix, bool row_major, bool indirect);

/* One cublasLtMatmul on small integers, whose factors are powers of two, so that only the last steps round. D's type
 * is the trial's output, and C and D are row-major if their operation is T. */
typedef struct {
    matrix_trial gemm;
    cudaDataType b_type, c_type;
    matrix_layout d;
    cublasLtEpilogue_t epilogue;
    bool a_row_major, b_row_major, in_place, fast_sums, has_workspace;
    enum { UNSCALED, SCALED_WHOLE, SCALED_BY_LINE } scaling;
    bool sets_types; /* of the bias and the auxiliary matrix, to `side_type` */
    cudaDataType side_type;
} lt_trial;

/* As NVIDIA's library likes it: aligned and dense, with A transposed. */
lt_trial plain_lt_trial(cudaDataType input, cudaDataType output, int64_t m, int64_t n, int64_t k,
                        cublasLtEpilogue_t epilogue);

/* False if NVIDIA's library serves it and has no kernel for it. */
bool try_matmul(const lt_trial *given);

#endif
