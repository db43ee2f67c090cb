/* The cases on whole matrices: gemm, batched gemv, geam and trsm. Operand X is their B, and Y their C; trsm solves in
 * Y. Each operand is one flat run of all its items. */
#ifndef CUBLASX_BENCH_MATRICES_H
#define CUBLASX_BENCH_MATRICES_H

#include "contestant.h"
#include "reference.h"
#include "workload.h"

/* An operand as it is stored. */
typedef struct {
    int64_t rows, columns, ld, stride;
} stored_matrix;

stored_matrix stored_as(const bench_case *what, int which);

/* A mask's columns are whole multiples of 128 bits. */
static inline int64_t aux_rows(const bench_case *what) {
    return has_mask(what->epilogue) ? (what->m + INT64_C(127)) / 128 * 16 : what->m;
}

cublasOperation_t operation_on(const bench_case *what, int which);

cublasStatus_t call_on_matrices(const contestant *library, const workload *work, int64_t set, const scalars *factors);

/* What element `index` of Y should be after one call on set 0. Not for trsm. */
reference matrix_element(const workload *work, int64_t index);

/* The same for Z, where an epilogue writes it. `row_of_y` is what the call left there. */
reference gradient_element(const workload *work, int64_t index, const number *row_of_y);

/* One right-hand side of trsm's result, to be freed. */
number *solution_of(const workload *work, int64_t item, int64_t side);

#endif
