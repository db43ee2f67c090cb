/* From a tile kernel's shape to its parameters. */
#include "blas/level3/shapes.h"

cx_line_kind cx_lines_of(const cx_matrix *input, int64_t rows, int bytes) {
    const bool along_k = cx_runs_along_k(input, rows);
    const int64_t line_step = along_k ? input->row_step : input->column_step;
    if ((along_k ? input->column_step : input->row_step) != 1)
        return CX_LINES_OF_ELEMENTS;
    const uint64_t places = (uint64_t)(line_step | input->stride | input->offset) * (uint64_t)bytes |
                            (input->indirect ? 0 : (uintptr_t)input->address);
    /* Only the first of shifted lines may start within a pack of the matrix's start. */
    return places % CX_PACK_BYTES == 0                            ? CX_ALIGNED_LINES
           : line_step == 0 || line_step * bytes >= CX_PACK_BYTES ? CX_SHIFTED_LINES
                                                                  : CX_LINES_OF_ELEMENTS;
}

typedef struct {
    const cx_matrix *matrix;
    int64_t size;
    int warp_rows, warps_log2;
} input;

static input input_a(const cx_job *job, cx_tile_shape shape) {
    return (input){&job->product.a, job->product.m, shape.warp_rows, shape.down_log2};
}

static input input_b(const cx_job *job, cx_tile_shape shape) {
    return (input){&job->product.b, job->product.n, shape.warp_columns, shape.across_log2};
}

typedef struct {
    bool along_k;
    int pitch, lines, count;
} panels;

static panels panels_of(input operand, cx_tile_shape shape, int bytes) {
    const bool along_k = cx_runs_along_k(operand.matrix, operand.size);
    const int rows = operand.warp_rows << operand.warps_log2, depth = 1 << shape.depth_log2;
    const int pitch = shape.feed == CX_BOXED ? CX_BOX_LINE_BYTES : CX_PANEL_PITCH(bytes, along_k, operand.warp_rows);
    if (along_k)
        return (panels){along_k, pitch, rows, (int)cx_divide_up((int64_t)depth * bytes, CX_PANEL_LINE_BYTES)};
    if (shape.feed != CX_BOXED)
        return (panels){along_k, pitch, depth, 1 << operand.warps_log2};
    const int lines = CX_CROSS_BOX_LINES(bytes);
    return (panels){along_k, pitch, lines * (int)cx_divide_up((int64_t)rows * bytes, CX_BOX_LINE_BYTES), depth / lines};
}

static uint32_t bytes_of(panels slice) {
    return (uint32_t)(slice.pitch * slice.lines * slice.count);
}

uint32_t cx_tile_stage_bytes(const cx_job *job, cx_tile_shape shape) {
    return bytes_of(panels_of(input_a(job, shape), shape, job->input_bytes)) +
           bytes_of(panels_of(input_b(job, shape), shape, job->input_bytes));
}

/* Also adds the slice to params->stage_bytes. */
static cx_slicing slicing_of(input operand, cx_tile_shape shape, int bytes, cx_tile_params *params) {
    const panels slice = panels_of(operand, shape, bytes);
    cx_slicing slicing = {
        .start = params->stage_bytes, .panel_bytes = (uint32_t)(slice.lines * slice.pitch), .along_k = slice.along_k};
    params->stage_bytes += bytes_of(slice);
    if (shape.feed == CX_BOXED)
        return slicing;
    slicing.in_packs =
        shape.feed == CX_SHIFTING || cx_lines_of(operand.matrix, operand.size, bytes) == CX_ALIGNED_LINES;
    slicing.unit_log2 = (uint8_t)(slicing.in_packs ? cx_size_log2(CX_PACK_BYTES) - cx_size_log2((size_t)bytes) : 0);
    slicing.units_log2 =
        (uint8_t)((slice.along_k ? shape.depth_log2 : cx_log2_above(operand.warp_rows) + operand.warps_log2) -
                  slicing.unit_log2);
    slicing.apart_log2 = (uint8_t)(params->threads_log2 - slicing.units_log2);
    slicing.from_step =
        (slice.along_k ? operand.matrix->row_step : operand.matrix->column_step) * (bytes << slicing.apart_log2);
    slicing.to_step = (uint32_t)slice.pitch << slicing.apart_log2;
    slicing.slice_step = operand.matrix->column_step * (bytes << shape.depth_log2);
    return slicing;
}

cx_grid cx_lay_out_tiles(const cx_device *device, const cx_job *job, cx_tile_shape shape, cx_tile_params *params) {
    const cx_product *product = &job->product;
    const int rows = shape.warp_rows << shape.down_log2, columns = shape.warp_columns << shape.across_log2;
    const int64_t slices = cx_max(1, cx_shift_up(product->k, shape.depth_log2));
    const int64_t split_slices = cx_divide_up(slices, shape.splits), splits = cx_divide_up(slices, split_slices);
    params->tiling =
        cx_tiling_of(cx_shift_up(product->m, cx_log2_above(rows)), cx_shift_up(product->n, cx_log2_above(columns)));
    params->stage_bytes = 0;
    params->depth_log2 = (uint8_t)shape.depth_log2;
    params->threads_log2 = (uint8_t)(cx_log2_above(CX_WARP) + shape.down_log2 + shape.across_log2 + shape.deep_log2);
    params->a = slicing_of(input_a(job, shape), shape, job->input_bytes, params);
    params->b = slicing_of(input_b(job, shape), shape, job->input_bytes, params);
    params->splits = cx_divisor_of(splits);
    params->split_slices = (uint32_t)split_slices;
    params->last_split_slices = (uint32_t)(slices - (splits - 1) * split_slices);
    params->last_depth = (int32_t)(product->k - ((slices - 1) << shape.depth_log2));
    params->last_tile = product->a.nonzero_part == CX_LOWER || product->b.nonzero_part == CX_LOWER
                            ? (uint32_t)(params->tiling.per_item.value * product->batch - 1)
                            : 0;
    if (splits > 1)
        params->product.a.nonzero_part = params->product.b.nonzero_part = CX_WHOLE;
    params->early_blocks = (uint32_t)device->multiprocessors * 4;
    params->stages = (uint8_t)cx_min(shape.stages, split_slices + 1);
    params->warps_down_log2 = (uint8_t)shape.down_log2;
    params->warps_across_log2 = (uint8_t)shape.across_log2;
    params->warps_deep_log2 = (uint8_t)shape.deep_log2;
    params->in_cluster = shape.in_cluster && splits > 1;
    const int sums_bytes = (rows * job->sum_bytes + CX_PACK_BYTES) * columns << shape.deep_log2;
    return (cx_grid){.blocks = (uint32_t)(params->tiling.per_item.value * product->batch * splits),
                     .threads = 1U << params->threads_log2,
                     .shared_bytes =
                         (uint32_t)cx_max(params->stage_bytes * cx_min(shape.stages, split_slices), sums_bytes) +
                         (shape.feed == CX_BOXED ? CX_BOX_ALIGNMENT : 0),
                     .cluster = params->in_cluster ? (uint32_t)splits : 0};
}
