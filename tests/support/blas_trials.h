/* What trials of the routines in cublasx/signatures.h are made of. Storage follows Netlib's formulas, and is told from
 * a routine's name. */
#ifndef CUBLASX_TESTS_BLAS_TRIALS_H
#define CUBLASX_TESTS_BLAS_TRIALS_H

#include "blas_calls.h"
#include "support/reference.h"

extern const cudaDataType wide_types[4];

typedef struct {
    cx_blas_id routine;
    cx_arguments with;
    fill_kind fill;
    scalar alpha, beta;
} blas_trial;

/* Draws the modes that the routine has, the increments and the data's kind, and sets the handle's pointer mode. */
blas_trial draw_blas_trial(cx_blas_id routine, cudaDataType type);

/* Draws a scalar of this type into `kept`, and sets `argument`. It is 0 or 1 now and then, if that is allowed. */
number draw_scalar(const blas_trial *drawn, cudaDataType type, scalar *kept, const void **argument, bool may_be_zero);

/* Through the X API, cuBLAS's name or its _64 twin, as drawn. */
void make_call(blas_trial *drawn);

/* A matrix whose memory holds NaN, or in an output a marker, wherever it stores nothing. */
typedef struct {
    operand *memory;
    int64_t rows, columns, below, above, ld;
    enum { FULL, BANDED, PACKED } storage;
    bool mirrors, is_hermitian, has_unit_diagonal;
} stored;

stored general_shape(int64_t rows, int64_t columns);

/* Of the matrix that the routine's name describes. If it is square, `rows` is ignored. */
stored named_shape(const blas_trial *drawn, int64_t rows, int64_t columns);

/* Draws the padding and the elements. `is_solved_with` makes the diagonal dominate. */
stored new_stored(const blas_trial *drawn, stored shape, operand_role role, bool is_solved_with);

bool stores(const stored *matrix, int64_t i, int64_t j);
int64_t position_in(const stored *matrix, int64_t i, int64_t j);

/* As a routine takes it: mirrored, zero or one where nothing is stored. */
number element_of(const stored *matrix, cublasOperation_t operation, int64_t i, int64_t j);

/* Sums for an output's whole memory that leave it as it is. */
reference *unchanged(const operand *output);

/* Frees `sums`, which hold `tolerance` times the usual rounding. */
void expect_all(const blas_trial *drawn, operand *output, reference *sums, double tolerance);
void expect_sum(const blas_trial *drawn, int64_t index, cudaDataType type, number got, reference sum, double tolerance);

#endif
