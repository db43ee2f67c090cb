/* When the thin kernel is used, and its launch. The constants were measured on an H100. */
#include "blas/level3/shapes.h"

enum {
    SHORTEST_LINE_BYTES = 256,
    BRIEF_LINE_BYTES = 8192, /* a block reads these so soon that it need not matter how few blocks there are */
    LONGEST_LINE_BYTES = 1 << 30,
    LEAD_BYTES = 1024 /* of each row, which a block prefetches */
};

static bool has_packs_along_k(const cx_job *job, const cx_matrix *input, int64_t rows) {
    return !input->indirect && input->column_step == 1 && cx_runs_along_k(input, rows) &&
           cx_lines_of(input, rows, job->input_bytes) == CX_ALIGNED_LINES;
}

bool cx_try_thin(const cx_call *call, const cx_job *job, cublasStatus_t *status) {
    const cx_product *product = &job->product;
    const int64_t line_bytes = product->k * job->input_bytes;
    if (product->n > 2 * (int64_t)CX_THIN_COLUMNS || job->arithmetic > CX_FP8S || !job->has_tensor_cores ||
        line_bytes % CX_PACK_BYTES || line_bytes < SHORTEST_LINE_BYTES || line_bytes > LONGEST_LINE_BYTES ||
        !has_packs_along_k(job, &product->a, product->m) || !has_packs_along_k(job, &product->b, product->n))
        return false;
    const int64_t multiprocessors = call->queue.context->device.multiprocessors;
    const int columns = CX_THIN_COLUMNS << (product->n > CX_THIN_COLUMNS);
    const int64_t item_blocks = cx_divide_up(product->m, CX_THIN_ROWS), blocks = item_blocks * product->batch;
    if (blocks > INT32_MAX || (2 * blocks < multiprocessors && line_bytes > BRIEF_LINE_BYTES))
        return false;
    const int64_t most_threads = CX_MOST_THIN_THREADS >> (blocks > 2 * multiprocessors);
    const int threads_log2 =
        cx_log2_above(cx_min(most_threads, CX_WARP * cx_divide_up(line_bytes, CX_THIN_WARP_BYTES)));
    cx_thin_params params = {*product, cx_divisor_of(item_blocks), .early_blocks = (uint32_t)(4 * multiprocessors),
                             .lead_bytes = (uint32_t)cx_min(line_bytes, LEAD_BYTES),
                             .threads_log2 = (uint8_t)threads_log2};
    params.gradient = cx_thin_gradient(job);
    const int layer_bytes = CX_THIN_PITCH * columns * (int)sizeof(float);
    const cx_grid grid = {.blocks = (uint32_t)blocks,
                          .threads = 1U << threads_log2,
                          .shared_bytes = (uint32_t)(layer_bytes << threads_log2) / CX_WARP};
    *status = cx_launch_grid(&call->queue, cx_thin_kernel(job->arithmetic, CX_THIN_ROWS, columns), &params, grid);
    *status = cx_finish_gradient(call, job, &params.gradient, (cx_temporary){}, *status);
    return true;
}
