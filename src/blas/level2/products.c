/* The products of a vector and a matrix that is not general and full, and the solutions with a triangular one. */
#include "blas/level2/bands.h"
#include "blas/level3/arguments.h"

enum {
    LEAST_TILED_WIDTH = CX_BAND_TILE,
    LEAST_TILED_BYTES = 8 << 20, /* below this, a second launch costs more than the tiles gain */
    TERMS_A_THREAD = 8
};

static int64_t length_of(const cx_arguments *given, bool is_input) {
    return (given->trans == CUBLAS_OP_N) == is_input ? given->n : cx_rows_of(given);
}

static bool is_empty(const cx_arguments *given) {
    return given->n == 0 || cx_rows_of(given) == 0;
}

static bool accepts(const cx_call *call, const cx_arguments *given) {
    const bool has_y = !(given->traits & CX_TRIANGULAR);
    if (!cx_accepts_band_shape(call, given, has_y))
        return false;
    if (is_empty(given))
        return true;
    if (has_y && !(cx_accepts_scalar(call, "alpha", given->alpha, given->type) &&
                   cx_accepts_scalar(call, "beta", given->beta, given->type) &&
                   cx_accepts_vector(call, "y", given->y, given->type, length_of(given, false), given->incy)))
        return false;
    return (has_y && cx_is_known_zero(call, given->alpha, given->type)) ||
           (cx_accepts_band(call, "A", given, given->A, given->lda) &&
            cx_accepts_vector(call, "x", given->x, given->type, length_of(given, true), given->incx));
}

static int64_t outputs_of(const cx_band_product_params *params) {
    return params->plain ? params->a.rows : params->a.columns;
}

/* Of the longest line that an output sums. */
static int64_t width_of(const cx_band_product_params *params) {
    return cx_min(params->a.below + params->a.above + 1, params->plain ? params->a.columns : params->a.rows);
}

static cublasStatus_t run_lines(const cx_call *call, cudaDataType type, cx_band_product_params *params) {
    const int team_log2 =
        cx_log2_above(cx_min(cx_divide_up(width_of(params), TERMS_A_THREAD), CX_THREADS / CX_GATHERED_OUTPUTS));
    params->outputs_log2 = (uint8_t)(cx_log2_above(CX_THREADS) - team_log2);
    return cx_launch(&call->queue, cx_band_lines_kernel(type, true), params,
                     (uint32_t)cx_shift_up(outputs_of(params), params->outputs_log2) + (params->published != nullptr));
}

/* False if there is no memory for the partial sums. */
static bool try_tiles(const cx_call *call, cudaDataType type, cx_band_product_params *params, cublasStatus_t *status) {
    const cx_band *a = &params->a;
    params->tiles_above = (uint32_t)cx_min(cx_divide_up(a->above, CX_BAND_TILE), (a->columns - 1) / CX_BAND_TILE);
    params->diagonals =
        params->tiles_above + 1 + (uint32_t)cx_min(cx_divide_up(a->below, CX_BAND_TILE), (a->rows - 1) / CX_BAND_TILE);
    const int64_t tiles = params->diagonals * cx_divide_up(a->columns, CX_BAND_TILE);
    cx_call rest = *call;
    const cx_temporary partials = cx_try_temporary(&rest, (size_t)tiles * 2 * CX_BAND_TILE * cx_size_of(type));
    if (!partials.memory)
        return false;
    params->partials = partials.memory;
    *status = cx_launch(&call->queue, cx_band_tiles_kernel(type, true), params, (uint32_t)tiles);
    if (!*status)
        *status = cx_launch(&call->queue, cx_band_sums_kernel(type, true), params,
                            (uint32_t)cx_divide_up(outputs_of(params), CX_BAND_SUM_OUTPUTS));
    *status = cx_give_back_temporary(partials, call->queue.stream, *status);
    return true;
}

/* False if there are too many outputs for one gatherer, or there is no zeroed memory. */
static bool try_gathered_lines(const cx_call *call, cudaDataType type, cx_band_product_params *params,
                               cublasStatus_t *status) {
    cx_scratch_pool *pool = &call->queue.context->scratch;
    cx_scratch scratch;
    bool capturing = true;
    if (outputs_of(params) > (int64_t)CX_THREADS * CX_GATHERED_OUTPUTS || cx_is_capturing(&call->queue, &capturing) ||
        capturing ||
        !cx_scratch_acquire(pool, call->queue.stream, (size_t)CX_THREADS * CX_GATHERED_OUTPUTS * cx_size_of(type),
                            &scratch))
        return false;
    params->published = scratch.memory;
    *status = cx_scratch_release(pool, call->queue.stream, &scratch, run_lines(call, type, params));
    return true;
}

/* The lines kernel would overwrite x while other blocks read it, so it is given a copy. */
static cublasStatus_t run_lines_in_place(cx_call call, const cx_arguments *given, cx_band_product_params *params) {
    cx_temporary copy;
    cublasStatus_t status = cx_need_temporary(&call, (size_t)given->n * cx_size_of(given->type), &copy);
    if (status)
        return status;
    status = cx_copy.run(&call, &(cx_problem){.n = given->n,
                                              .x = given->x,
                                              .incx = given->incx,
                                              .y = copy.memory,
                                              .incy = 1,
                                              .vector_type = given->type});
    params->x = (cx_vector){copy.memory, 1};
    return cx_give_back_temporary(copy, call.queue.stream, status ? status : run_lines(&call, given->type, params));
}

static cublasStatus_t run_product(const cx_call *call, const cx_arguments *given) {
    const cudaDataType type = given->type;
    const bool in_place = given->traits & CX_TRIANGULAR;
    if (is_empty(given))
        return CUBLAS_STATUS_SUCCESS;
    const bool has_terms = in_place || !cx_is_known_zero(call, given->alpha, type);
    if (!has_terms && cx_is_known_one(call, given->beta, type))
        return CUBLAS_STATUS_SUCCESS;
    const int64_t outputs = length_of(given, false);
    cx_band_product_params params = {
        .a = has_terms ? cx_band_of(given, given->A, given->lda) : (cx_band){.rows = outputs, .columns = outputs},
        .x = has_terms ? cx_vector_of(given->x, type, length_of(given, true), given->incx) : (cx_vector){},
        .y = cx_vector_of(in_place ? given->x : given->y, type, outputs, in_place ? given->incx : given->incy),
        .alpha = in_place ? cx_unit_scalar(type, 1) : cx_scalar_from(call, given->alpha, type),
        .beta = in_place ? cx_unit_scalar(type, 0) : cx_scalar_from(call, given->beta, type),
        .plain = given->trans == CUBLAS_OP_N,
        .turned = given->trans != CUBLAS_OP_N || given->traits & CX_SYMMETRIC,
        .conjugates = given->trans == CUBLAS_OP_C || given->traits & CX_CONJUGATES};
    const int64_t width = width_of(&params);
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    const bool is_small = (double)width * (double)outputs * (double)cx_size_of(type) <= LEAST_TILED_BYTES;
    params.prefetches = is_small && has_terms;
    if ((!is_small && width >= LEAST_TILED_WIDTH && (uintptr_t)given->A % cx_size_of(type) == 0 &&
         try_tiles(call, type, &params, &status)) ||
        (in_place && try_gathered_lines(call, type, &params, &status)))
        return status;
    return in_place ? run_lines_in_place(*call, given, &params) : run_lines(call, type, &params);
}

static cublasStatus_t launch_solution(const cx_call *call, const cx_arguments *given, void *published, size_t bytes,
                                      bool is_zeroed) {
    cx_band_solution_params params = {cx_band_of(given, given->A, given->lda),
                                      cx_vector_of(given->x, given->type, given->n, given->incx),
                                      published,
                                      given->trans != CUBLAS_OP_N,
                                      given->trans == CUBLAS_OP_C,
                                      .clears = is_zeroed};
    const cublasStatus_t status =
        published && !is_zeroed
            ? cx_driver_result(cx_driver.MemsetD8Async((CUdeviceptr)published, 0, bytes, call->queue.stream),
                               "clear temporary memory")
            : CUBLAS_STATUS_SUCCESS;
    return status ? status
                  : cx_launch(&call->queue, cx_band_solution_kernel(given->type, true), &params,
                              (uint32_t)cx_divide_up(given->n, CX_SOLVED_ROWS(cx_size_of(given->type))));
}

static cublasStatus_t run_solution(const cx_call *call, const cx_arguments *given) {
    if (given->n <= CX_SOLVED_ROWS(cx_size_of(given->type)))
        return given->n ? launch_solution(call, given, nullptr, 0, false) : CUBLAS_STATUS_SUCCESS;
    const size_t bytes = CX_PACK_BYTES + (size_t)given->n * cx_size_of(given->type);
    cx_scratch_pool *pool = &call->queue.context->scratch;
    cx_scratch scratch;
    if (bytes <= CX_MAX_SCRATCH_BYTES && cx_scratch_acquire(pool, call->queue.stream, bytes, &scratch))
        return cx_scratch_release(pool, call->queue.stream, &scratch,
                                  launch_solution(call, given, scratch.memory, bytes, scratch.zeroed));
    cx_call rest = *call;
    cx_temporary temporary;
    const cublasStatus_t status = cx_need_temporary(&rest, bytes, &temporary);
    return status ? status
                  : cx_give_back_temporary(temporary, call->queue.stream,
                                           launch_solution(call, given, temporary.memory, bytes, false));
}

const cx_family cx_band_product = {accepts, run_product}, cx_band_solution = {accepts, run_solution};
