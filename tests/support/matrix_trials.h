/* One call of gemm, geam or trsm on random data, checked against a reference in long double. */
#ifndef CUBLASX_TESTS_MATRIX_TRIALS_H
#define CUBLASX_TESTS_MATRIX_TRIALS_H

#include "support/reference.h"

typedef struct {
    cublasOperation_t operation;
    int64_t padding, gap; /* elements after each column, and after each item */
    size_t offset;        /* bytes */
    bool interleaved;     /* the items' columns alternate */
    bool repeated;        /* an input whose stride is 0 */
} matrix_layout;

typedef struct matrix_trial matrix_trial;

/* A trial's arguments. With `indirect`, A, B and C are arrays of addresses. */
typedef struct {
    const void *alpha, *beta, *A, *B;
    void *C;
    int64_t lda, ldb, ldc, stride_a, stride_b, stride_c;
} matrix_arguments;

typedef cublasStatus_t matrix_call(const matrix_trial *given, const matrix_arguments *with);

struct matrix_trial {
    cudaDataType input, output, scalar_type;
    int64_t m, n, k, batch;
    matrix_layout a, b, c; /* trsm's B is c */
    bool indirect, device_scalars, zero_beta, tf32;
    fill_kind fill;
    cublasSideMode_t side;
    cublasFillMode_t uplo;
    cublasDiagType_t diag;
    matrix_call *call; /* for gemm and trsm, in place of the X API */
};

typedef void matrix_trial_runner(const matrix_trial *given);
matrix_trial_runner try_gemm, try_geam, try_trsm;

/* Dense, aligned, exact and not transposed, with host scalars of the type that cuBLAS would take. */
matrix_trial plain_matrix_trial(cudaDataType input, cudaDataType output, int64_t m, int64_t n, int64_t k,
                                int64_t batch);

/* Draws all but the types and sizes. */
void draw_matrix_details(matrix_trial *given);

/* What other trials are made of. `rows` and `columns` are those of op(matrix). */

matrix_layout draw_layout(const matrix_trial *given, cudaDataType type, bool is_input);
operand *new_batch(const matrix_trial *given, const matrix_layout *layout, cudaDataType type, operand_role role,
                   int64_t rows, int64_t columns);
number op_element(const operand *matrix, const matrix_layout *layout, int64_t item, int64_t row, int64_t column);
void *argument_for(const matrix_trial *given, const operand *matrix);

/* To be freed with test_free. */
number *copy_of(const operand *matrix);

/* gemm's op(A) repeats down its rows, and op(B) along its columns, so that a large product needs few reference sums.
 * The periods are prime, so no misplaced tile or lane can match by luck. */
enum { ROW_PERIOD = 61, COLUMN_PERIOD = 67, KNOWN_PRODUCTS = ROW_PERIOD * COLUMN_PERIOD };
operand *random_a(const matrix_trial *given);
operand *random_b(const matrix_trial *given, cudaDataType type);

/* Element `index` of alpha op(A) op(B). Ask for them in order, with the same KNOWN_PRODUCTS of room. */
reference next_product(const matrix_trial *given, const operand *A, const operand *B, number alpha, int64_t index,
                       reference *known);

void fail_trial(const matrix_trial *given, const char *routine, int64_t index, number got, precise wanted);

#endif
