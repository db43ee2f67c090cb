/* Our routines on whole matrices. Every form of one, whatever its name, types and batching, arrives as a
 * cx_matrix_problem. */
#ifndef CUBLASX_LEVEL3_ROUTINE_H
#define CUBLASX_LEVEL3_ROUTINE_H

#include "blas/routine.h"

typedef struct {
    const void *address;
    cublasOperation_t operation;
    int64_t ld; /* for a vector, its increment */
    int64_t stride;
} cx_matrix_argument;

/* What the caller allows. Our kernels always sum in float or better. */
typedef enum { CX_BY_MATH_MODE, CX_FULL_PRECISION, CX_TF32_ALLOWED, CX_HALF_SUMS_ALLOWED } cx_precision;

/* The arguments as the caller gave them. Batched gemv has x in B and y in C. trsm has its B in C, since it writes it.
 */
typedef struct {
    int64_t m, n, k, batch;
    cx_matrix_argument A, B, C;
    bool indirect; /* the addresses are those of arrays of addresses */
    const void *alpha, *beta;
    cudaDataType input_type, output_type, scalar_type;
    cx_precision precision;
    cublasSideMode_t side;
    cublasFillMode_t uplo;
    cublasDiagType_t diag;
} cx_matrix_problem;

/* As cx_routine. */
typedef struct {
    const char *name;
    bool (*takes_types)(const cx_matrix_problem *problem);
    bool (*accepts)(const cx_call *call, const cx_matrix_problem *problem);
    cublasStatus_t (*run)(const cx_call *call, const cx_matrix_problem *problem);
} cx_matrix_routine;

extern const cx_matrix_routine cx_gemm, cx_batched_gemv, cx_geam, cx_trsm;

/* Whether float inputs may be rounded to TF32. */
bool cx_allows_tf32(const cx_call *call, const cx_matrix_problem *problem);

#endif
