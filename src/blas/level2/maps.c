/* The routines that write each element of a matrix: the rank updates, dgmm, tpttr and trttp. */
#include "blas/level2/bands.h"

static cudaDataType alpha_type(const cx_arguments *given) {
    return given->traits & CX_REAL_ALPHA ? cx_real_type(given->type) : given->type;
}

static bool is_empty(const cx_arguments *given) {
    return given->n == 0 || cx_rows_of(given) == 0;
}

static bool accepts_update(const cx_call *call, const cx_arguments *given) {
    if (!cx_accepts_band_shape(call, given, given->traits & CX_HAS_SECOND))
        return false;
    return is_empty(given) || (cx_accepts_scalar(call, "alpha", given->alpha, alpha_type(given)) &&
                               (cx_is_known_zero(call, given->alpha, alpha_type(given)) ||
                                (cx_accepts_vector(call, "x", given->x, given->type, cx_rows_of(given), given->incx) &&
                                 (!(given->traits & CX_HAS_SECOND) ||
                                  cx_accepts_vector(call, "y", given->y, given->type, given->n, given->incy)) &&
                                 cx_accepts_band(call, "A", given, given->A, given->lda))));
}

static cublasStatus_t run_update(const cx_call *call, const cx_arguments *given) {
    if (is_empty(given) || cx_is_known_zero(call, given->alpha, alpha_type(given)))
        return CUBLAS_STATUS_SUCCESS;
    const cx_vector x = cx_vector_of(given->x, given->type, cx_rows_of(given), given->incx);
    cx_band_map_params params = {
        .target = cx_band_of(given, given->A, given->lda),
        .x = x,
        .y = given->traits & CX_HAS_SECOND ? cx_vector_of(given->y, given->type, given->n, given->incy) : x,
        .alpha =
            (given->traits & CX_REAL_ALPHA ? cx_real_scalar_from : cx_scalar_from)(call, given->alpha, given->type),
        .conjugates = given->traits & CX_CONJUGATES,
        .mirrors = given->traits & CX_RANK_TWO};
    return cx_map_band(call, cx_rank_update_kernel, given->type, &params);
}

static int64_t diagonal_length(const cx_arguments *given) {
    return given->side == CUBLAS_SIDE_LEFT ? given->m : given->n;
}

static bool accepts_dgmm(const cx_call *call, const cx_arguments *given) {
    return cx_accepts_modes_and_sizes(call, given) && cx_accepts_leading(call, "lda", given->lda, given->m) &&
           cx_accepts_leading(call, "ldc", given->ldc, given->m) &&
           (is_empty(given) ||
            (cx_accepts_band(call, "A", given, given->A, given->lda) &&
             cx_accepts_band(call, "C", given, given->C, given->ldc) &&
             cx_accepts_vector(call, "x", given->x, given->type, diagonal_length(given), given->incx) &&
             (given->A != given->C || given->lda == given->ldc ||
              cx_refuse_because(call, "A", "is also C, so it must have C's leading dimension"))));
}

static cublasStatus_t run_dgmm(const cx_call *call, const cx_arguments *given) {
    if (is_empty(given))
        return CUBLAS_STATUS_SUCCESS;
    cx_band_map_params params = {cx_band_of(given, given->C, given->ldc), cx_band_of(given, given->A, given->lda),
                                 cx_vector_of(given->x, given->type, diagonal_length(given), given->incx),
                                 .by_columns = given->side == CUBLAS_SIDE_RIGHT};
    return cx_map_band(call, cx_dgmm_kernel, given->type, &params);
}

/* The traits are A's, and C is stored the other way. */
static cx_arguments stored_otherwise(cx_arguments given) {
    given.traits ^= CX_PACKED;
    return given;
}

static bool accepts_repacking(const cx_call *call, const cx_arguments *given) {
    const bool unpacks = given->traits & CX_PACKED;
    const cx_arguments of_c = stored_otherwise(*given);
    return cx_accepts_modes_and_sizes(call, given) &&
           cx_accepts_leading(call, unpacks ? "ldc" : "lda", unpacks ? given->ldc : given->lda, given->n) &&
           (given->n == 0 || (cx_accepts_band(call, "A", given, given->A, given->lda) &&
                              cx_accepts_band(call, "C", &of_c, given->C, given->ldc)));
}

static cublasStatus_t run_repacking(const cx_call *call, const cx_arguments *given) {
    if (given->n == 0)
        return CUBLAS_STATUS_SUCCESS;
    const cx_arguments of_c = stored_otherwise(*given);
    cx_band_map_params params = {.target = cx_band_of(&of_c, given->C, given->ldc),
                                 .source = cx_band_of(given, given->A, given->lda)};
    return cx_map_band(call, cx_band_copy_kernel, given->type, &params);
}

const cx_family cx_rank_update = {accepts_update, run_update}, cx_dgmm = {accepts_dgmm, run_dgmm},
                cx_repacking = {accepts_repacking, run_repacking};
