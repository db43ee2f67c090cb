/* Calling any routine of cublasx/signatures.h from one struct of arguments. The tests and the benchmark share this. */
#ifndef CUBLASX_SUPPORT_BLAS_CALLS_H
#define CUBLASX_SUPPORT_BLAS_CALLS_H

#include "blas_names.h"

cublasStatus_t call_x_routine(cublasHandle_t handle, cx_blas_id routine, const cx_arguments *given);

/* By cuBLAS's typed name; by its _64 twin, if it has one, unless given->has_short_index. */
cublasStatus_t call_typed_name(const cx_cublas_functions *library, cublasHandle_t handle, cx_blas_id routine,
                               const cx_arguments *given);

#endif
