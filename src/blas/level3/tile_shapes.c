/* Chooses the tile, and the split of k, with the least estimated time; the rest of the shape follows from those. Times
 * are in clocks, and the constants were measured on an H100. */
#include "blas/level3/shapes.h"

enum {
    LARGEST_SIDE = 256,
    SHALLOW_DEPTH = 512,
    LONG_DEPTH = 2048,
    L2_BYTES_A_CLOCK = 32, /* to one multiprocessor */
    DRAM_BYTES_A_CLOCK = 13,
    BLOCK_CLOCKS = 400,
    CLUSTER_CLOCKS = 1000,
    SECOND_KERNEL_CLOCKS = 4500,
    GRADIENT_KERNEL_CLOCKS = 2500,
    JOINED_COLUMN_CLOCKS = 25,
    LEAST_BOXED_TERMS = 1 << 23 /* below this, making the maps costs more than they gain */
};

/* What the estimates need to know of a job. */
typedef struct {
    const cx_device *device;
    const cx_job *job;
    int a_unit, b_unit; /* elements that a thread copies at once */
    int held_bytes;     /* of a sum in registers */
    bool boxed, in_doubles, is_complex, sums_c;
    bool are_brief;    /* many small items, which need many blocks at once to hide their starts and ends */
    bool is_unaligned; /* copies take more work, and it takes many warps to keep memory busy */
    int halvings;      /* of the largest tile and of the warps, so that two slices fit in a small shared memory */
} setting;

typedef struct {
    int rows, columns, splits;
    bool in_cluster;
    int64_t blocks;
} division;

/* fmaxf and fminf are calls, for the sake of NaN. */
static float larger(float a, float b) {
    return a > b ? a : b;
}
static float smaller(float a, float b) {
    return a < b ? a : b;
}

static bool sums_fit(const setting *given, int rows, int columns, int layers) {
    return (rows * given->job->sum_bytes + CX_PACK_BYTES) * columns * layers + CX_BOX_ALIGNMENT <=
           given->device->block_shared_bytes;
}

/* For one row's element of one slice. */
static float copying_clocks(const setting *given, int unit) {
    const int bytes = given->job->input_bytes;
    return unit * bytes < CX_PACK_BYTES ? 0.4F : (float)bytes / L2_BYTES_A_CLOCK + (given->is_unaligned ? 0.08F : 0);
}

/* For the sums of c's rows. */
static int summing_clocks(const setting *given, division tile) {
    const cx_job *job = given->job;
    if (!given->sums_c)
        return 0;
    return tile.splits == 1 &&
                   cx_can_join_across(given->device, job, cx_divide_up(job->product.n, tile.columns), tile.blocks)
               ? JOINED_COLUMN_CLOCKS * tile.columns
               : GRADIENT_KERNEL_CLOCKS;
}

static float clocks_for(const setting *given, division tile) {
    const cx_job *job = given->job;
    const cx_product *product = &job->product;
    const bool is_quick = job->arithmetic <= CX_INT8S || job->arithmetic == CX_FLOATS_AS_TF32;
    const float a_product = is_quick ? (float)job->input_bytes / 2048 : given->is_complex ? 1.0F / 32 : 1.0F / 128;
    const float rows = (float)cx_min(tile.rows, product->m),
                columns = (float)cx_min(tile.columns, cx_max(product->n, CX_WARP_COLUMNS));
    const float multiplying = (float)(tile.rows * tile.columns) * a_product;
    /* The shortest tiles do worse than their traffic explains. */
    const bool is_short = tile.rows == CX_WARP_ROWS && tile.columns == CX_WARP_COLUMNS && product->m > CX_WARP_ROWS;
    const bool has_short_lines = job->input_bytes < 4 && !cx_runs_along_k(&product->a, product->m);
    const float penalty = !is_short ? 1 : has_short_lines ? 1.8F : 1.4F;
    const float copying =
        penalty * rows * copying_clocks(given, given->a_unit) + columns * copying_clocks(given, given->b_unit);
    const float a_term = larger(multiplying, copying) + smaller(multiplying, copying) * (given->boxed ? 0.3F : 0.6F);
    const float writing = rows * columns * (float)job->sum_bytes / L2_BYTES_A_CLOCK;
    const int64_t multiprocessors = given->device->multiprocessors,
                  rounds = tile.blocks <= multiprocessors ? 1 : cx_divide_up(tile.blocks, multiprocessors);
    /* A block that has a multiprocessor to itself cannot hide its copies' waits. */
    const float work = (float)rounds * ((float)product->k / (float)tile.splits * a_term + writing + BLOCK_CLOCKS) *
                       (given->is_unaligned && rounds == 1 && copying > multiplying ? 1.4F : 1);
    const bool skips_zeros = tile.splits == 1 && (product->a.nonzero_part || product->b.nonzero_part);
    const float reading = (float)(product->m + product->n) * (float)product->k *
                          (float)(product->batch * job->input_bytes) / (float)(DRAM_BYTES_A_CLOCK * multiprocessors);
    const float joining =
        tile.splits == 1 ? 0 : (float)(tile.in_cluster ? CLUSTER_CLOCKS : SECOND_KERNEL_CLOCKS) + 4 * writing;
    /* Deep tiles then pair up with shallow ones. */
    const float kept =
        skips_zeros && rounds > 1
            ? 0.5F + 0.5F * (float)(product->a.nonzero_part ? tile.rows : tile.columns) / (float)product->k
            : 1;
    return larger(work * kept, reading + work / 4) + joining + (float)summing_clocks(given, tile);
}

static division with_splits(const setting *given, division tile, int64_t splits) {
    tile.splits = (int)cx_min(splits, given->job->product.k * given->job->input_bytes / CX_PANEL_LINE_BYTES);
    tile.blocks *= tile.splits;
    const bool is_crowded = tile.blocks > given->device->multiprocessors;
    tile.in_cluster = given->job->has_clusters && tile.splits <= CX_MAX_CLUSTER / 2 + is_crowded &&
                      cx_clusters_fit(given->device, tile.splits, tile.blocks, 1 + is_crowded);
    return tile;
}

static int side_for(int64_t size, int least, int most) {
    return 1 << cx_log2_above(cx_min(cx_max(size, least), most));
}

/* Otherwise the columns are halved. That reads A twice as often, which is worth putting off where reads are dear. */
static bool halves_rows(const setting *given, int rows, int columns) {
    const cx_product *product = &given->job->product;
    const bool spans_b = given->is_unaligned && product->n <= columns && product->m > LARGEST_SIDE;
    return rows > CX_WARP_ROWS &&
           (rows > columns || (rows == columns && (spans_b || (given->boxed && given->is_complex))));
}

/* The splits of k to try: none, and enough for one round of blocks or two, or to even out a few long rounds. */
static int list_splits(const setting *given, int64_t blocks, int64_t splits[3]) {
    const int64_t multiprocessors = given->device->multiprocessors;
    int count = 0;
    splits[count++] = 1;
    if (given->job->keeps_k_whole)
        return count;
    for (int rounds = 1; blocks <= multiprocessors && rounds <= 1 + given->is_unaligned; rounds++)
        splits[count++] = rounds * multiprocessors / blocks;
    if (blocks > multiprocessors && blocks < 3 * multiprocessors && (given->is_unaligned || given->in_doubles) &&
        given->job->product.k >= LONG_DEPTH)
        splits[count++] = cx_max(4, 6 * multiprocessors / blocks);
    return count;
}

/* Of a c whose triangle is its larger part. */
static int64_t tiles_in_triangle(const cx_product *product, int rows, int columns) {
    const int64_t side = cx_max(rows, columns), squares = cx_min(product->m, product->n) / side;
    return cx_divide_up(product->m, rows) * cx_divide_up(product->n, columns) -
           squares * (squares - 1) / 2 * (side * side / rows / columns);
}

static division divide_product(const setting *given) {
    const cx_product *product = &given->job->product;
    const bool are_brief = given->are_brief;
    /* Without the copy engine a block's warps wait for each other, so two blocks beat one of twice the size. So they do
     * in a shallow product, where one can write while the other multiplies. */
    const bool prefers_one_block = (given->boxed || (given->in_doubles && given->a_unit > 1)) &&
                                   (product->k > SHALLOW_DEPTH || product->batch > 1);
    const int sums_kib = are_brief ? 16 << given->is_unaligned : 64 << prefers_one_block;
    const int largest =
        (int)cx_max((sums_kib << 10 >> given->halvings) / given->held_bytes, (int64_t)CX_WARP_ROWS * CX_WARP_COLUMNS);
    /* The longest tiles would need a second slice for a few more terms. */
    const bool is_shallow = product->k > CX_STEP_DEPTH(given->job->input_bytes) &&
                            product->k * given->job->input_bytes <= CX_PANEL_LINE_BYTES;
    const int longest = are_brief && !given->is_unaligned            ? LARGEST_SIDE / 4
                        : given->a_unit == 1 || given->b_unit == 1   ? LARGEST_SIDE / 2
                        : given->job->input_bytes >= 4 || is_shallow ? LARGEST_SIDE
                                                                     : 2 * LARGEST_SIDE;
    division best = {CX_WARP_ROWS, CX_WARP_COLUMNS, .splits = 1};
    float least = INFINITY;
    /* Warps take no more columns in a wider tile, so it would need more of them than a block has. */
    int rows = side_for(product->m, CX_WARP_ROWS, longest),
        columns = side_for(product->n, CX_WARP_COLUMNS, (int)cx_min(longest, LARGEST_SIDE));
    for (; columns >= CX_WARP_COLUMNS; *(halves_rows(given, rows, columns) ? &rows : &columns) /= 2) {
        if (rows * columns > largest || !sums_fit(given, rows, columns, 1))
            continue;
        const int64_t down = cx_shift_up(product->m, cx_log2_above(rows)),
                      across = cx_shift_up(product->n, cx_log2_above(columns));
        const int64_t tiles = product->epilogue.triangle ? tiles_in_triangle(product, rows, columns) : down * across;
        const division whole = {rows, columns, 1, false, tiles * product->batch};
        int64_t splits[3];
        for (int i = 0, count = list_splits(given, whole.blocks, splits); i < count; i++) {
            const division tried = i ? with_splits(given, whole, splits[i]) : whole;
            const float clocks = i && tried.splits < 2 ? INFINITY : clocks_for(given, tried);
            best = clocks < least ? tried : best;
            least = smaller(clocks, least);
        }
    }
    return best;
}

static int warps_log2_of(const cx_tile_shape *shape) {
    return shape->down_log2 + shape->across_log2 + shape->deep_log2;
}

static int warp_sum_bytes(const setting *given, const cx_tile_shape *shape) {
    return shape->warp_rows * shape->warp_columns * given->held_bytes;
}

/* Where a tile needs few warps, more of them share each slice's depth. */
static void arrange_warps(const setting *given, division tile, int64_t depth, cx_tile_shape *shape) {
    const cx_job *job = given->job;
    const int multiprocessors = given->device->multiprocessors;
    shape->warp_columns = given->held_bytes > 8 || (given->in_doubles && given->are_brief && tile.rows > CX_WARP_ROWS)
                              ? CX_WARP_COLUMNS
                              : CX_WARP_COLUMNS << (tile.columns > CX_WARP_COLUMNS);
    if (given->boxed && given->is_complex && tile.rows * tile.columns >= 128 * 64 && tile.columns > CX_WARP_COLUMNS)
        shape->warp_columns = 2 * CX_WARP_COLUMNS;
    /* The largest sums leave room for few warps. That pays, except in brief blocks and the largest tile of floats. */
    const bool prefers_few_warps = !given->are_brief && !(job->arithmetic == CX_FLOATS_AS_DOUBLES && given->boxed &&
                                                          tile.rows * tile.columns >= 128 * 128);
    const bool is_tall =
        tile.rows > CX_WARP_ROWS && 2 * CX_WARP_ROWS * shape->warp_columns * given->held_bytes <=
                                        CX_MOST_WARP_SUM_BYTES(given->is_complex || !prefers_few_warps);
    shape->warp_rows = CX_WARP_ROWS << is_tall;
    /* Only the kernels of the least warp tile sum an operand's rows. Wider types lose more by it than they gain. */
    if (cx_has_brief_gradient(job) && job->input_bytes == 2 &&
        tile.rows * tile.columns <= CX_THREADS / CX_WARP * CX_WARP_ROWS * CX_WARP_COLUMNS) {
        shape->warp_rows = CX_WARP_ROWS;
        shape->warp_columns = CX_WARP_COLUMNS;
    }
    shape->down_log2 = cx_log2_above(tile.rows) - cx_log2_above(shape->warp_rows);
    shape->across_log2 = cx_log2_above(tile.columns) - cx_log2_above(shape->warp_columns);
    const int block_warps = given->in_doubles && tile.rows * tile.columns > 64 * 32
                                ? CX_BLOCK_WARPS(warp_sum_bytes(given, shape))
                                : CX_THREADS / CX_WARP;
    const bool needs_copiers =
        given->is_unaligned && (!given->in_doubles || (job->input_bytes == 4 && tile.rows == CX_WARP_ROWS &&
                                                       !cx_runs_along_k(&job->product.a, job->product.m)));
    const int warps_log2 =
        cx_log2_above(block_warps) - given->halvings - (tile.blocks > multiprocessors && !needs_copiers);
    /* Each layer adds to the end's work, which matters less when there is only one round of blocks. */
    const int step = CX_STEP_DEPTH(job->input_bytes),
              layer_depth = tile.blocks <= 2 * (int64_t)multiprocessors ? step : 2 * (int)cx_max(step, tile.columns);
    while (warps_log2_of(shape) < warps_log2 && layer_depth << (shape->deep_log2 + 1) <= depth &&
           sums_fit(given, tile.rows, tile.columns, 2 << shape->deep_log2))
        shape->deep_log2++;
    /* A line can have no more units than the block has threads. */
    if (!given->boxed && !cx_runs_along_k(&job->product.a, job->product.m) &&
        tile.rows > CX_WARP * given->a_unit << warps_log2_of(shape)) {
        shape->warp_rows /= 2;
        shape->down_log2++;
    }
}

static int deepest_slice_log2(const setting *given, int64_t depth, const cx_tile_shape *shape) {
    const cx_product *product = &given->job->product;
    /* A few slices let the first products overlap the later copies. */
    int64_t most =
        cx_min(depth <= LARGEST_SIDE / (given->are_brief ? 4 : 1) ? depth : depth / (given->are_brief ? 2 : 4),
               cx_max(1024 / given->job->input_bytes, 1) /
                   (given->boxed && shape->warp_rows > CX_WARP_ROWS && given->job->input_bytes == 4 ? 2 : 1));
    if (!given->boxed && cx_runs_along_k(&product->a, product->m))
        most = cx_min(most, CX_WARP * given->a_unit << warps_log2_of(shape));
    if (!given->boxed && cx_runs_along_k(&product->b, product->n))
        most = cx_min(most, CX_WARP * given->b_unit << warps_log2_of(shape));
    return cx_log2_above(most);
}

/* The deepest slices of which enough fit in a block's share of the shared memory. */
static void size_slices(const setting *given, division tile, int64_t depth, cx_tile_shape *shape) {
    enum { MOST_RESIDENT = 5 };
    const cx_job *job = given->job;
    const int bytes = job->input_bytes;
    const int by_registers = CX_RESIDENT_WARPS(warp_sum_bytes(given, shape)) >> warps_log2_of(shape);
    const int resident =
        (int)cx_min(cx_min(by_registers, MOST_RESIDENT), cx_divide_up(tile.blocks, given->device->multiprocessors));
    /* Copies by element pass through L1, which is what shared memory leaves. */
    const int room =
        given->device->multiprocessor_shared_bytes * (given->a_unit * bytes < CX_PACK_BYTES ? 3 : 4) / 4 / resident -
        2 * CX_BOX_ALIGNMENT;
    const int64_t least_depth =
        cx_max(CX_STEP_DEPTH(bytes) << shape->deep_log2, given->boxed ? CX_CROSS_BOX_LINES(bytes) : 1);
    const int least_log2 = (int)cx_max(1, cx_log2_above(least_depth));
    /* Whether deeper slices are worth more than a third stage. */
    const bool prefers_depth =
        (given->is_unaligned && (bytes != 4 || given->are_brief || tile.columns == CX_WARP_COLUMNS)) ||
        (resident > 1 && given->in_doubles);
    for (shape->depth_log2 = (int)cx_max(least_log2, deepest_slice_log2(given, depth, shape));; shape->depth_log2--) {
        const int stages = room / (int)cx_tile_stage_bytes(job, *shape);
        /* A split may yet be given up, which makes more slices. */
        const int64_t wanted =
            cx_min(prefers_depth ? 2 : 3, cx_max(cx_shift_up(depth, shape->depth_log2), 1 + (tile.splits > 1)));
        shape->stages = (int)cx_max(2, cx_min(stages, CX_MOST_STAGES));
        if (stages >= wanted || shape->depth_log2 <= least_log2)
            return;
    }
}

static int unit_of(const cx_job *job, cx_feed feed, const cx_matrix *input, int64_t rows) {
    const bool in_packs = feed == CX_SHIFTING || cx_lines_of(input, rows, job->input_bytes) == CX_ALIGNED_LINES;
    return in_packs ? CX_PACK_BYTES >> cx_size_log2((size_t)job->input_bytes) : 1;
}

cx_tile_shape cx_shape_tiles(const cx_device *device, const cx_job *job, cx_feed best_feed) {
    const cx_product *product = &job->product;
    setting given = {device,
                     job,
                     unit_of(job, best_feed, &product->a, product->m),
                     unit_of(job, best_feed, &product->b, product->n),
                     .boxed = best_feed == CX_BOXED && product->k * job->input_bytes / 2 >= CX_PANEL_LINE_BYTES &&
                              cx_terms_of(product) >= LEAST_BOXED_TERMS,
                     .in_doubles = job->arithmetic == CX_FLOATS_AS_DOUBLES || job->arithmetic == CX_DOUBLES ||
                                   job->arithmetic >= CX_COMPLEX_FLOATS_AS_DOUBLES,
                     .is_complex = job->arithmetic >= CX_COMPLEX_INT8S,
                     .sums_c = cx_tiles_sum_c(job, best_feed),
                     .are_brief = product->batch > device->multiprocessors &&
                                  cx_max(cx_max(product->m, product->n), product->k) <= LARGEST_SIDE};
    given.held_bytes = given.in_doubles ? (int)sizeof(double) << given.is_complex : job->sum_bytes;
    given.is_unaligned = best_feed == CX_SHIFTING ||
                         (product->m >= product->n ? given.a_unit : given.b_unit) * job->input_bytes < CX_PACK_BYTES;
    const cx_feed feed = given.boxed || best_feed != CX_BOXED ? best_feed : CX_EXACT;
    for (;; given.halvings++) {
        const division tile = divide_product(&given);
        const int64_t depth = cx_max(1, cx_divide_up(product->k, tile.splits));
        cx_tile_shape shape = {.splits = tile.splits, .in_cluster = tile.in_cluster, .feed = feed};
        arrange_warps(&given, tile, depth, &shape);
        size_slices(&given, tile, depth, &shape);
        const int64_t stages = cx_min(shape.stages, cx_shift_up(cx_max(1, product->k), shape.depth_log2));
        if (stages * cx_tile_stage_bytes(job, shape) + CX_BOX_ALIGNMENT <= device->block_shared_bytes)
            return shape;
    }
}
