#include "blas/level2/bands.h"

cx_band cx_band_of(const cx_arguments *given, const void *address, int64_t ld) {
    const bool is_triangle = given->traits & (CX_SYMMETRIC | CX_TRIANGULAR),
               is_lower = given->uplo == CUBLAS_FILL_MODE_LOWER;
    cx_band band = cx_full_band(address, cx_rows_of(given), given->n, ld);
    int64_t below = band.below, above = band.above;
    if (given->traits & CX_BANDED) {
        below = is_triangle ? given->k : given->kl;
        above = is_triangle ? given->k : given->ku;
    }
    if (is_triangle)
        *(is_lower ? &above : &below) = 0;
    if (given->traits & CX_BANDED) { /* a column's diagonal element is `above` into it */
        band.address = (const char *)address + above * (int64_t)cx_size_of(given->type);
        band.step--;
    } else if (given->traits & CX_PACKED) {
        band.step = is_lower ? given->n : 0;
        band.curve = (int8_t)(is_lower ? -1 : 1);
    }
    band.below = cx_min(below, band.below);
    band.above = cx_min(above, band.above);
    band.diagonal = given->diag == CUBLAS_DIAG_UNIT                                 ? CX_UNIT_DIAGONAL
                    : given->traits & CX_SYMMETRIC && given->traits & CX_CONJUGATES ? CX_REAL_DIAGONAL
                                                                                    : CX_STORED_DIAGONAL;
    return band;
}

bool cx_accepts_band_shape(const cx_call *call, const cx_arguments *given, bool has_y) {
    if (!cx_accepts_modes_and_sizes(call, given))
        return false;
    const int64_t width =
        cx_min(given->k, INT64_MAX / 4) + cx_min(given->kl, INT64_MAX / 4) + cx_min(given->ku, INT64_MAX / 4) + 1;
    /* Some of cuBLAS's routines let an empty matrix have a leading dimension of 0. */
    return (given->traits & CX_PACKED || (!(given->traits & CX_BANDED) && given->lda == 0 && cx_rows_of(given) == 0) ||
            cx_accepts_leading(call, "lda", given->lda, given->traits & CX_BANDED ? width : cx_rows_of(given))) &&
           (given->incx || cx_refuse(call, "incx", 0, "not be zero")) &&
           (!has_y || given->incy || cx_refuse(call, "incy", 0, "not be zero"));
}

bool cx_accepts_band(const cx_call *call, const char *name, const cx_arguments *given, const void *address,
                     int64_t ld) {
    const int64_t rows = cx_rows_of(given);
    return cx_accepts_matrix(call, name, address, given->type, given->traits & CX_BANDED ? ld : rows, given->n,
                             given->traits & CX_PACKED ? rows / 2 : ld);
}

cublasStatus_t cx_map_band(const cx_call *call, cx_kernel_choice *kernel, cudaDataType type,
                           cx_band_map_params *params) {
    params->lanes_log2 = (uint8_t)cx_log2_above(cx_min(params->target.rows, CX_THREADS));
    params->row_tiles =
        (uint32_t)cx_shift_up(params->block_order ? params->block_order : params->target.rows, params->lanes_log2);
    const int64_t columns = (int64_t)CX_MAP_COLUMNS(cx_size_of(type)) * CX_THREADS >> params->lanes_log2;
    const uintptr_t addresses = (uintptr_t)params->target.address | (uintptr_t)params->source.address |
                                (uintptr_t)params->x.address | (uintptr_t)params->y.address;
    return cx_launch(&call->queue, kernel(type, addresses % cx_size_of(type) == 0), params,
                     (uint32_t)(params->row_tiles * cx_divide_up(params->target.columns, columns)));
}
