/* cuBLASLt's two operations, on views. docs/lt.md says what they compute. */
#ifndef CUBLASX_LEVEL3_MATMUL_H
#define CUBLASX_LEVEL3_MATMUL_H

#include "blas/level3/arguments.h"

typedef struct {
    cx_matrix view;
    cudaDataType type;
    cx_scales scales; /* only A's and B's may be vectors */
    float *amax;      /* D's and aux's */
} cx_typed_matrix;

/* The views are as in cx_product. `bias` is one column, and a mask in `aux` is as in cx_extras. */
typedef struct {
    int64_t m, n, k, batch;
    cx_typed_matrix a, b, c, d, bias, aux;
    const void *alpha, *beta;
    cudaDataType scalar_type;
    cx_precision precision;
    cx_bias_role bias_role;
    cx_activation activation;
    bool has_aux;
} cx_matmul_problem;

/* Checks the types, and what is asked of them, against a cublasComputeType_t, from which it sets the precision. */
cublasStatus_t cx_check_matmul_types(const cx_call *call, cx_matmul_problem *problem, int compute_type);

/* Checks the scalars and the addresses. `names` are what the caller calls a, b and d. */
bool cx_accepts_matmul(const cx_call *call, const cx_matmul_problem *problem, const char *const names[3]);

void cx_log_matmul(const cx_call *call, const cx_matmul_problem *problem, const char *server);

cublasStatus_t cx_run_matmul(const cx_call *call, const cx_matmul_problem *problem);

static inline bool cx_has_mask(const cx_matmul_problem *problem) {
    return problem->has_aux && CX_RECTIFIES(problem->activation);
}

/* c = c's scale times (alpha a + beta b), with its amax taken before the scale. The types are all real, or all one. */
typedef struct {
    int64_t m, n, batch;
    cx_typed_matrix a, b, c;
    cx_scalar alpha, beta;
} cx_conversion;

cublasStatus_t cx_convert(const cx_call *call, cx_conversion conversion);

#endif
