/* Having a product's kernel take its bias gradient too. The constants were measured on an H100. */
#include "blas/level3/shapes.h"

enum {
    MOST_SHARES = 16,
    MOST_UNSHARED_BYTES = 8 * CX_BOX_LINE_BYTES, /* of a row: summing more delays a tile longer than a second kernel */
    LEAST_UNCACHED_BYTES = 30 << 20,
    MOST_BRIEF_DEPTH = 1024,
    TERMS_A_THREAD = 8
};

static int64_t rows_of(const cx_job *job) {
    return job->gradient->role == CX_SUMS_OF_B ? job->product.n : job->product.m;
}

static cx_row_sums whole_sums(const cx_gradient *gradient, int64_t shares) {
    const cx_matrix *bias = &gradient->epilogue.c;
    return (cx_row_sums){(void *)bias->address, bias->stride, (uint32_t)shares, (uint8_t)gradient->role,
                         .type = gradient->epilogue.type};
}

bool cx_has_brief_gradient(const cx_job *job) {
    return job->gradient && job->gradient->role != CX_SUMS_OF_D && job->input_bytes > 1 &&
           job->product.k <= MOST_BRIEF_DEPTH &&
           cx_terms_of(&job->product) < CX_LEAST_WARPGROUP_TERMS >> (job->arithmetic == CX_DOUBLES);
}

void cx_add_gradient_blocks(const cx_job *job, cx_tile_shape shape, cx_tile_params *params, cx_grid *grid) {
    params->tile_blocks = grid->blocks;
    if (!job->gradient)
        return;
    job->gradient->is_done =
        cx_has_brief_gradient(job) && shape.warp_rows == CX_WARP_ROWS && shape.warp_columns == CX_WARP_COLUMNS;
    if (!job->gradient->is_done)
        return;
    const int64_t team = INT64_C(1) << cx_log2_above(cx_min(CX_WARP, cx_divide_up(job->product.k, TERMS_A_THREAD))),
                  cluster = cx_max(1, grid->cluster);
    params->summed = job->gradient->role == CX_SUMS_OF_A ? job->product.a : job->product.b;
    params->summed_rows = (uint32_t)rows_of(job);
    params->gradient = whole_sums(job->gradient, team);
    grid->blocks +=
        (uint32_t)(cx_divide_up(team * rows_of(job) * job->product.batch, grid->threads * cluster) * cluster);
}

static int64_t shares_of(const cx_job *job, cx_warpgroup_shape shape) {
    const cx_product *product = &job->product;
    if (job->gradient->role == CX_SUMS_OF_D)
        return cx_divide_up(product->n, CX_OUTBOX_LINES);
    if (shape.splits == 1 && product->k * job->input_bytes <= MOST_UNSHARED_BYTES)
        return 1;
    return cx_min(MOST_SHARES, job->gradient->role == CX_SUMS_OF_A
                                   ? cx_divide_up(product->n, (int64_t)shape.warpgroups * CX_BOX_ROWS)
                                   : cx_divide_up(product->m, shape.rows));
}

static int64_t parts_of(const cx_job *job, cx_warpgroup_shape shape) {
    return shares_of(job, shape) * (job->gradient->role == CX_SUMS_OF_D ? 1 : shape.splits);
}

static bool can_take(const cx_job *job, cx_warpgroup_shape shape) {
    const cx_product *product = &job->product;
    if (!job->gradient || !cx_training_kernel(job->arithmetic, shape.rows, 0))
        return false;
    /* A zero alpha on the device would keep the operands from being read. */
    if (job->gradient->role != CX_SUMS_OF_D)
        return !product->epilogue.alpha.on_device;
    /* Summing delays every round of tiles, and a second kernel is quick while c is still in L2. */
    const double bytes =
        (double)product->m * (double)(product->n * product->batch) * (double)cx_size_of(product->epilogue.type);
    return (shape.splits == 1 || shape.halves_k) && (shape.has_one_round || bytes >= LEAST_UNCACHED_BYTES);
}

cx_temporary cx_begin_gradient(cx_call *call, const cx_job *job, cx_warpgroup_shape shape, cx_row_sums *sums) {
    const cx_gradient *gradient = job->gradient;
    const bool items_are_splits = shape.splits > 1 && !shape.halves_k;
    if (!can_take(job, shape))
        return (cx_temporary){0};
    const int64_t rows = rows_of(job), shares = shares_of(job, shape), parts = parts_of(job, shape),
                  count = rows * parts * job->product.batch;
    if (parts == 1 && gradient->role != CX_SUMS_OF_D) {
        *sums = whole_sums(gradient, 1);
        return (cx_temporary){0};
    }
    const cx_temporary memory =
        count <= INT32_MAX ? cx_try_temporary(call, (size_t)count * sizeof(float)) : (cx_temporary){0};
    if (memory.memory)
        *sums = (cx_row_sums){memory.memory,      rows * (items_are_splits ? shares : parts),
                              (uint32_t)shares,   (uint8_t)gradient->role,
                              .type = CUDA_R_32F, .is_in_parts = true};
    return memory;
}

cublasStatus_t cx_finish_gradient(const cx_call *call, const cx_job *job, cx_warpgroup_shape shape,
                                  const cx_row_sums *sums) {
    job->gradient->is_done = true;
    const cx_job adding = {
        .product = {.m = rows_of(job), .n = 1, .batch = job->product.batch, .epilogue = job->gradient->epilogue},
        .arithmetic = job->arithmetic};
    return sums->is_in_parts ? cx_sum_splits(call, &adding, sums->target, (uint32_t)parts_of(job, shape))
                             : CUBLAS_STATUS_SUCCESS;
}
