/* One call on random data, checked against a reference in long double. */
#ifndef CUBLASX_TESTS_TRIALS_H
#define CUBLASX_TESTS_TRIALS_H

#include "support/operand.h"

typedef struct {
    cudaDataType matrix_type, type, scalar_type;
    cublasOperation_t trans; /* for dot, CUBLAS_OP_C conjugates */
    int64_t m, n, lda, incx, incy;
    size_t offset_a, offset_x, offset_y; /* bytes */
    bool device_scalars;
    bool zero_beta;
    fill_kind fill;
} trial;

typedef void trial_runner(const trial *given);
trial_runner try_axpy, try_scal, try_copy, try_dot, try_nrm2, try_gemv;
trial_runner try_axpby, try_axpy_dot, try_axpy_nrm2, try_gemv_dot, try_normalize;

/* Contiguous, aligned, exact, with host scalars of the type that cuBLAS would take. */
trial plain_trial(cudaDataType type, int64_t m, int64_t n);

bool one_in(int64_t chances);

/* In steps of a complex number's part, which is all that C promises for _Complex. */
size_t draw_offset(cudaDataType type);

/* A size up to `largest`, as likely to have few digits as many, and often next to a power of two. */
int64_t draw_size(int64_t largest);

/* Draws the increments, offsets, pointer mode, scalar type and data for these types and sizes. */
void draw_details(trial *given);

#endif
