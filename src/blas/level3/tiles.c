/* Launching the tile kernel. */
#include "blas/level3/shapes.h"
#include "blas/level3/tensors.h"

static const void *kernel_for(cx_arithmetic arithmetic, cx_tile_shape shape, bool trains) {
    cx_product_kernel *boxed = trains ? cx_boxed_training_kernel : cx_boxed_tile_kernel;
    cx_product_kernel *family = shape.feed == CX_BOXED             ? boxed
                                : shape.feed == CX_SHIFTING        ? cx_shifting_tile_kernel
                                : arithmetic <= CX_INT8S_AS_FLOATS ? cx_narrow_tile_kernel
                                : arithmetic <= CX_FLOATS          ? cx_float_tile_kernel
                                : arithmetic <= CX_DOUBLES         ? cx_double_tile_kernel
                                                                   : cx_complex_tile_kernel;
    return family(arithmetic, shape.warp_rows, shape.warp_columns);
}

/* Returns how many boxes a slice has, or 0 if the driver turns the map down. */
static int map_panels(const cx_tensor *data, const cx_slicing *slicing, uint32_t slice_bytes, cx_tensor_map *map,
                      uint8_t *panel_boxes_log2) {
    const int panel_lines = (int)slicing->panel_bytes / CX_BOX_LINE_BYTES,
              lines = slicing->along_k ? panel_lines : CX_CROSS_BOX_LINES(data->bytes);
    *panel_boxes_log2 = (uint8_t)(cx_log2_above(panel_lines) - cx_log2_above(lines));
    return cx_make_map(data, lines, false, map) ? (int)(slice_bytes / CX_BOX_LINE_BYTES) >> cx_log2_above(lines) : 0;
}

static bool make_maps(const cx_job *job, cx_boxed_tile_params *params) {
    const cx_tile_params *tiles = &params->tiles;
    const cx_tensor a = cx_tensor_of_a(job), b = cx_tensor_of_b(job);
    const int a_boxes = map_panels(&a, &tiles->a, tiles->b.start, &params->a_map, &params->a_panel_boxes_log2),
              b_boxes = map_panels(&b, &tiles->b, tiles->stage_bytes - tiles->b.start, &params->b_map,
                                   &params->b_panel_boxes_log2);
    params->a_boxes = (uint8_t)a_boxes;
    params->boxes = (uint8_t)(a_boxes + b_boxes);
    return a_boxes && b_boxes;
}

/* False if there are no maps, no memory for the splits' sums, or no room for a cluster. */
static bool try_shape(const cx_call *call, const cx_job *job, cx_tile_shape shape, cublasStatus_t *status) {
    const cx_product *product = &job->product;
    cx_boxed_tile_params boxed;
    cx_tile_params *tiles = &boxed.tiles;
    *tiles = (cx_tile_params){.product = *product};
    cx_grid grid = cx_lay_out_tiles(&call->queue.context->device, job, shape, tiles);
    if (shape.feed == CX_BOXED && !make_maps(job, &boxed))
        return false;
    void *params = shape.feed == CX_BOXED ? (void *)&boxed : tiles;
    const uint32_t splits = tiles->splits.value;
    const cx_temporary parts = cx_begin_tiles_gradient(call, job, shape, tiles, &grid);
    const void *kernel = kernel_for(job->arithmetic, shape, tiles->gradient.role);
    if (splits == 1 || tiles->in_cluster) {
        *status = cx_launch_grid(&call->queue, kernel, params, grid);
    } else {
        const cx_temporary partials = cx_begin_splits(call, job, splits, &tiles->product.epilogue);
        if (!partials.memory)
            return false;
        tiles->split_stride = product->m * product->n * job->sum_bytes;
        *status = cx_finish_splits(call, job, splits, partials, cx_launch_grid(&call->queue, kernel, params, grid));
    }
    *status = cx_finish_gradient(call, job, &tiles->gradient, parts, *status);
    return *status != CX_NO_ROOM_FOR_CLUSTER;
}

static cx_feed best_feed_for(const cx_job *job) {
    const cx_product *product = &job->product;
    if (cx_has_brief_gradient(job))
        return CX_EXACT;
    const int64_t worse = cx_max(cx_lines_of(&product->a, product->m, job->input_bytes),
                                 cx_lines_of(&product->b, product->n, job->input_bytes));
    /* Where multiplying is the limit, doubles do better by element. */
    const bool pays_to_shift = job->arithmetic != CX_DOUBLES || cx_min(product->m, product->n) <= CX_WARP_ROWS;
    if (worse == CX_SHIFTED_LINES && pays_to_shift && job->has_tensor_cores &&
        cx_shifting_tile_kernel(job->arithmetic, CX_WARP_ROWS, CX_WARP_COLUMNS))
        return CX_SHIFTING;
    const cx_tensor a = cx_tensor_of_a(job), b = cx_tensor_of_b(job);
    return job->has_warpgroups && cx_boxed_tile_kernel(job->arithmetic, CX_WARP_ROWS, CX_WARP_COLUMNS) &&
                   cx_can_map(&a) && cx_can_map(&b)
               ? CX_BOXED
               : CX_EXACT;
}

cublasStatus_t cx_run_tiles(const cx_call *call, const cx_job *job) {
    const cx_device *device = &call->queue.context->device;
    const cx_feed feed = best_feed_for(job);
    cx_tile_shape shape = cx_shape_tiles(device, job, feed);
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    if (try_shape(call, job, shape, &status))
        return status;
    cx_job plain = *job;
    plain.has_clusters = false;
    shape = cx_shape_tiles(device, &plain, feed == CX_BOXED ? CX_EXACT : feed);
    shape.splits = 1;
    try_shape(call, &plain, shape, &status);
    return status;
}
