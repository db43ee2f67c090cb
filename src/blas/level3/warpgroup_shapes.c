/* When the warpgroup kernel is used, and with which tile. Times are in clocks, and the constants were measured on an
 * H100. */
#include "blas/level3/shapes.h"

enum {
    L2_BYTES_A_CLOCK = 48, /* to one multiprocessor, through the copy engine */
    DRAM_BYTES_A_CLOCK = 13,
    LEAST_SLICE_CLOCKS = 340,
    TILE_CLOCKS = 500,
    SECOND_KERNEL_CLOCKS = 5000,
    LEAST_PAIRED_SLICES = 32, /* a pair takes longer to start */
    THIN = 16
};

static int64_t tiles_of(const cx_product *product, cx_warpgroup_shape shape) {
    return cx_divide_up(cx_divide_up(product->m, CX_BOX_ROWS), shape.rows / CX_BOX_ROWS) *
           cx_shift_up(product->n, cx_log2_above((int64_t)shape.cluster_size * shape.warpgroups * CX_BOX_ROWS)) *
           shape.cluster_size * product->batch;
}

/* A line that straddles two of L2's costs more. */
static bool lines_straddle(const cx_job *job) {
    const cx_matrix *a = &job->product.a, *b = &job->product.b;
    return ((a->row_step | a->column_step | b->row_step | b->column_step) & ~INT64_C(1)) * job->input_bytes %
           CX_BOX_LINE_BYTES;
}

static int joining_clocks(cx_warpgroup_shape shape) {
    const int boxed_rows = shape.rows * shape.warpgroups;
    if (shape.splits == 1)
        return 0;
    return shape.halves_k ? 12 * boxed_rows : SECOND_KERNEL_CLOCKS + 32 * boxed_rows;
}

static float clocks_for(const cx_device *device, const cx_job *job, int64_t slices, cx_warpgroup_shape shape) {
    const cx_product *product = &job->product;
    const int columns = (int)cx_min((int64_t)shape.warpgroups * CX_BOX_ROWS, product->n);
    const int line_bytes = CX_BOX_LINE_BYTES + (lines_straddle(job) ? CX_BOX_LINE_BYTES / 2 : 0);
    const int multiplying = 2 * shape.rows * shape.warpgroups,
              copying = ((shape.rows >> (shape.cluster_size - 1)) + columns) * line_bytes / L2_BYTES_A_CLOCK;
    const int64_t slice = cx_max(cx_max(multiplying, copying) + cx_min(multiplying, copying) / 8, LEAST_SLICE_CLOCKS);
    /* Two warpgroups write side by side, and unaligned columns take them much longer. */
    const bool writes_packs =
        (product->m | product->epilogue.c.column_step) * (int64_t)cx_size_of(product->epilogue.type) % CX_PACK_BYTES ==
        0;
    const int writing = shape.rows * (writes_packs ? 2 * (int)cx_size_of(product->epilogue.type) : 40);
    const int64_t rounds = cx_divide_up(tiles_of(product, shape) * shape.splits, device->multiprocessors);
    const float work =
        (float)rounds * ((float)slices / (float)shape.splits * (float)slice + (float)(writing + TILE_CLOCKS));
    const float reading = (float)(product->m + product->n) * (float)(slices * CX_BOX_LINE_BYTES) *
                          (float)product->batch / (float)(DRAM_BYTES_A_CLOCK * device->multiprocessors);
    return (work > reading + work / 16 ? work : reading + work / 16) + (float)joining_clocks(shape);
}

/* Small products are bound by the launch, which is shorter without maps. Thin ones waste most of each tile, and win
 * only with enough rows to fill the GPU. */
static bool suits_warpgroups(const cx_device *device, const cx_product *product) {
    const int64_t longer = cx_max(product->m, product->n), shorter = cx_min(product->m, product->n);
    return cx_terms_of(product) >= CX_LEAST_WARPGROUP_TERMS && longer > CX_BOX_ROWS * 3 / 4 &&
           (shorter > THIN ||
            (product->k > CX_BOX_ROWS && longer * product->batch >= (int64_t)device->multiprocessors * CX_BOX_ROWS));
}

cx_warpgroup_shape cx_shape_warpgroups(const cx_device *device, const cx_job *job) {
    const cx_product *product = &job->product;
    if (!suits_warpgroups(device, product))
        return (cx_warpgroup_shape){};
    cx_warpgroup_shape best = {CX_BOX_ROWS, 1, .cluster_size = 1, .splits = 1};
    const int64_t slices = cx_divide_up(product->k * job->input_bytes, CX_BOX_LINE_BYTES);
    float least = INFINITY;
    /* Shallow products are bound by writing c, which shorter tiles keep steadier. */
    const int most_rows = job->promotes ? CX_MOST_PROMOTED_ROWS : (slices <= 2 ? 2 : 4) * CX_BOX_ROWS;
    for (int rows = CX_BOX_ROWS; rows <= most_rows && rows < product->m + CX_BOX_ROWS; rows += CX_BOX_ROWS) {
        for (int warpgroups = 1; warpgroups <= 1 + (product->n > CX_BOX_ROWS); warpgroups++) {
            cx_warpgroup_shape tried[4] = {{rows, warpgroups, .cluster_size = 1, .splits = 1}};
            int count = 1;
            const int64_t splits = cx_min(device->multiprocessors / tiles_of(product, tried[0]), slices / 8);
            if (splits > 1 && !job->keeps_k_whole)
                tried[count++] =
                    (cx_warpgroup_shape){rows, warpgroups, .cluster_size = 1, .splits = 2, .halves_k = true};
            if (splits > 2 && product->batch == 1 && !job->keeps_k_whole)
                tried[count++] = (cx_warpgroup_shape){rows, warpgroups, .cluster_size = 1, .splits = (int)splits};
            if (slices >= LEAST_PAIRED_SLICES && product->n > (int64_t)warpgroups * CX_BOX_ROWS)
                tried[count++] = (cx_warpgroup_shape){rows, warpgroups, .cluster_size = 2, .splits = 1};
            for (int i = 0; i < count; i++) {
                const float clocks = clocks_for(device, job, slices, tried[i]);
                best = clocks < least ? tried[i] : best;
                least = clocks < least ? clocks : least;
            }
        }
        /* Once the narrowest tiles leave multiprocessors idle, wider ones only leave more. */
        if (rows == CX_BOX_ROWS &&
            tiles_of(product, (cx_warpgroup_shape){rows, 1, .cluster_size = 1}) <= device->multiprocessors &&
            best.splits == 1)
            break;
    }
    best.has_one_round = tiles_of(product, best) <= device->multiprocessors;
    /* L2 then keeps up with square tiles, and pairs only wait for each other. */
    if (best.has_one_round && best.rows == 2 * CX_BOX_ROWS && best.warpgroups == 2 && !lines_straddle(job))
        best.cluster_size = 1;
    const int resident = best.rows * best.warpgroups == CX_BOX_ROWS && !best.has_one_round ? 2 : 1;
    best.most_clusters = (int)cx_max(1, device->multiprocessors * resident / best.cluster_size);
    for (best.stages = CX_MOST_BOX_STAGES;
         (int)cx_warpgroup_shared_bytes(best) + CX_BOX_ALIGNMENT > device->multiprocessor_shared_bytes / resident;)
        best.stages--;
    return best;
}
