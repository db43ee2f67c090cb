/* A plan, and the way from it to NVIDIA's cuBLASLt. */
#ifndef CUBLASX_X_PLANS_H
#define CUBLASX_X_PLANS_H

#include "blas/level3/matmul.h"
#include "vendor/vendor.h"

typedef struct cx_lt_plan cx_lt_plan;

struct cublasx_plan {
    cx_matrix_problem gemm; /* in column-major terms, without its addresses */
    bool swaps_inputs;      /* as a row-major product does in those terms */
    cublasx_plan_options options;
    cx_matmul_problem own;
    cx_lt_plan *theirs; /* NULL if our kernels serve it; freed with free() */
};

/* NULL if this cuBLASLt has no kernel for the plan. */
cx_lt_plan *cx_plan_with_lt(const cx_vendor *vendor, cublasLtHandle_t handle, const cublasx_plan *plan);

/* `problem` is the plan's own, with its addresses. NOT_SUPPORTED if cuBLASLt cannot take those. */
cublasStatus_t cx_execute_with_lt(cublasLtHandle_t handle, const cublasx_plan *plan, const cx_call *call,
                                  const cx_matmul_problem *problem);

#endif
