/* The matrices and vectors of level 2, as kernels take them. */
#ifndef CUBLASX_LEVEL2_BANDS_H
#define CUBLASX_LEVEL2_BANDS_H

#include "blas/arguments.h"
#include "blas/level1.h"
#include "blas/shapes.h"
#include "level2.h"

static inline cx_band cx_full_band(const void *address, int64_t rows, int64_t columns, int64_t ld) {
    return (cx_band){address, rows, columns, rows - 1, columns - 1, .step = columns > 1 ? ld : 0};
}

/* Of the triangle that `given` names, if the traits say that there is one. It must not be empty. */
cx_band cx_band_of(const cx_arguments *given, const void *address, int64_t ld);

static inline int64_t cx_rows_of(const cx_arguments *given) {
    return given->traits & (CX_SYMMETRIC | CX_TRIANGULAR) ? given->n : given->m;
}

/* Checks the modes, the sizes and lda, and that the increments of these vectors are not zero. */
bool cx_accepts_band_shape(const cx_call *call, const cx_arguments *given, bool has_y);

/* For a matrix that will be read or written. */
bool cx_accepts_band(const cx_call *call, const char *name, const cx_arguments *given, const void *address, int64_t ld);

static inline cx_vector cx_vector_of(const void *address, cudaDataType type, int64_t n, int64_t increment) {
    return (cx_vector){cx_first_element(address, type, n, increment), n > 1 ? increment : 0};
}

/* `params` has all but the launch's shape. */
cublasStatus_t cx_map_band(const cx_call *call, cx_kernel_choice *kernel, cudaDataType type,
                           cx_band_map_params *params);

#endif
