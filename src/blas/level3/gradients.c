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
    return (cx_row_sums){(void *)bias->address, bias->stride, (uint32_t)shares, .role = gradient->role,
                         .type = gradient->epilogue.type};
}

/* Leaves `sums` alone if there is no memory. */
static cx_temporary begin_parts(cx_call *call, const cx_job *job, int64_t shares, int64_t parts, cx_row_sums *sums) {
    const int64_t stride = rows_of(job) * parts, count = stride * job->product.batch;
    const cx_temporary memory =
        count <= INT32_MAX ? cx_try_temporary(call, (size_t)(count * job->sum_bytes)) : (cx_temporary){};
    if (memory.memory)
        *sums = (cx_row_sums){memory.memory,       stride,
                              (uint32_t)shares,    (uint32_t)parts,
                              job->gradient->role, (uint8_t)cx_compute_type(job->gradient->epilogue.type)};
    return memory;
}

cx_row_sums cx_thin_gradient(const cx_job *job) {
    return cx_sums_c(job) ? whole_sums(job->gradient, 1) : (cx_row_sums){};
}

bool cx_has_brief_gradient(const cx_job *job) {
    return job->gradient && !cx_sums_c(job) && job->input_bytes > 1 && job->product.k <= MOST_BRIEF_DEPTH &&
           cx_terms_of(&job->product) < CX_LEAST_WARPGROUP_TERMS >> (job->arithmetic == CX_DOUBLES);
}

static void add_gradient_blocks(const cx_job *job, cx_tile_params *params, cx_grid *grid) {
    const int64_t team = INT64_C(1) << cx_log2_above(cx_min(CX_WARP, cx_divide_up(job->product.k, TERMS_A_THREAD))),
                  cluster = cx_max(1, grid->cluster);
    params->summed = job->gradient->role == CX_SUMS_OF_A ? job->product.a : job->product.b;
    params->summed_rows = (uint32_t)rows_of(job);
    params->gradient = whole_sums(job->gradient, team);
    grid->blocks +=
        (uint32_t)(cx_divide_up(team * rows_of(job) * job->product.batch, grid->threads * cluster) * cluster);
}

bool cx_can_join_across(const cx_device *device, const cx_job *job, int64_t across, int64_t blocks) {
    static_assert(CX_MAX_CLUSTER <= CX_BAND, "a cluster's tiles must be neighbours");
    return across <= (job->has_clusters ? CX_MAX_CLUSTER : 1) && cx_clusters_fit(device, across, blocks, 1);
}

cx_temporary cx_begin_tiles_gradient(const cx_call *call, const cx_job *job, cx_tile_shape shape,
                                     cx_tile_params *params, cx_grid *grid) {
    const uint32_t across = params->tiling.across;
    params->tile_blocks = grid->blocks;
    if (cx_has_brief_gradient(job) && shape.warp_rows == CX_WARP_ROWS && shape.warp_columns == CX_WARP_COLUMNS)
        add_gradient_blocks(job, params, grid);
    if (!cx_tiles_sum_c(job, shape.feed) || params->splits.value > 1)
        return (cx_temporary){};
    if (!cx_can_join_across(&call->queue.context->device, job, across, grid->blocks)) {
        cx_call rest = *call;
        return begin_parts(&rest, job, across, across, &params->gradient);
    }
    params->gradient = whole_sums(job->gradient, across);
    grid->cluster = across;
    return (cx_temporary){};
}

static int64_t shares_of(const cx_job *job, cx_warpgroup_shape shape) {
    const cx_product *product = &job->product;
    if (cx_sums_c(job))
        return cx_divide_up(product->n, CX_OUTBOX_LINES);
    if (shape.splits == 1 && product->k * job->input_bytes <= MOST_UNSHARED_BYTES)
        return 1;
    return cx_min(MOST_SHARES, job->gradient->role == CX_SUMS_OF_A
                                   ? cx_divide_up(product->n, (int64_t)shape.warpgroups * CX_BOX_ROWS)
                                   : cx_divide_up(product->m, shape.rows));
}

static bool warpgroups_can_take(const cx_job *job, cx_warpgroup_shape shape) {
    const cx_product *product = &job->product;
    if (!job->gradient || !cx_training_kernel(job->arithmetic, shape.rows, 0))
        return false;
    /* fp8s are quicker summed apart. A zero alpha on the device would keep the operands from being read. */
    if (!cx_sums_c(job))
        return job->input_bytes > 1 && !product->epilogue.alpha.on_device;
    /* Summing delays every round of tiles, and a second kernel is quick while c is still in L2. */
    const double bytes =
        (double)product->m * (double)(product->n * product->batch) * (double)cx_size_of(product->epilogue.type);
    return !cx_items_are_splits(shape) && (shape.has_one_round || bytes >= LEAST_UNCACHED_BYTES);
}

cx_temporary cx_begin_warpgroups_gradient(cx_call *call, const cx_job *job, cx_warpgroup_shape shape,
                                          cx_row_sums *sums) {
    if (!warpgroups_can_take(job, shape))
        return (cx_temporary){};
    const int64_t shares = shares_of(job, shape), parts = shares * (cx_sums_c(job) ? 1 : shape.splits);
    if (parts == 1 && !cx_sums_c(job)) {
        *sums = whole_sums(job->gradient, 1);
        return (cx_temporary){};
    }
    const cx_temporary memory = begin_parts(call, job, shares, parts, sums);
    if (cx_items_are_splits(shape))
        sums->stride /= shape.splits;
    return memory;
}

cublasStatus_t cx_finish_gradient(const cx_call *call, const cx_job *job, const cx_row_sums *sums, cx_temporary parts,
                                  cublasStatus_t status) {
    if (!status && sums->role) {
        job->gradient->is_done = true;
        if (sums->parts) {
            const cx_job adding = {.product = {.m = rows_of(job),
                                               .n = 1,
                                               .batch = job->product.batch,
                                               .epilogue = job->gradient->epilogue},
                                   .arithmetic = job->arithmetic};
            status = cx_sum_splits(call, &adding, sums->target, sums->parts);
        }
    }
    return cx_give_back_temporary(parts, call->queue.stream, status);
}
