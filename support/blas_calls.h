/* Calling any routine of cublasx/signatures.h from one struct of arguments. The tests and the benchmark share this. */
#ifndef CUBLASX_SUPPORT_BLAS_CALLS_H
#define CUBLASX_SUPPORT_BLAS_CALLS_H

#include "x/blas.h"

/* As in the X API: "symv", "getrfBatched". */
extern const char *const blas_names[CX_BLAS_COUNT];

/* Whether the routine's name has one of these words, which spaces separate. A leading ^ ties a word to the start. */
bool is_named(cx_blas_id routine, const char *words);

cublasStatus_t call_x_routine(cublasHandle_t handle, cx_blas_id routine, const cx_arguments *given);

/* Whether cuBLAS has a typed name for the routine. */
bool has_typed_name(cx_blas_id routine, cudaDataType type);

/* By that name; by its _64 twin, if it has one, unless given->has_short_index. */
cublasStatus_t call_typed_name(const cx_cublas_functions *library, cublasHandle_t handle, cx_blas_id routine,
                               const cx_arguments *given);

#endif
