/* The constants here were measured on an H100, at sizes drawn at random. */
#include "blas/shapes.h"

enum {
    BLOCKS_PER_MULTIPROCESSOR = 4,   /* as the kernels are compiled */
    SHORTEST_SHARED_COLUMN = 8,      /* one thread takes the whole of a shorter one */
    LEAST_PACKS_A_THREAD = 16,       /* below this, another split costs more than it gains */
    CHEAP_PARTIALS = 20 * 1024,      /* gathering more costs more than the blocks gain, unless the matrix is large */
    PATIENT_PACKS = 32 * CX_THREADS, /* a block that reads this many outlasts many rounds of polling */

    FEW_SPLITS = 4, /* always worth gathering when they are needed to fill the GPU */

    /* A matrix's load is its packs per thread at one block a multiprocessor. On an H100, 2 is about 1 MB. */
    TINY_LOAD = 3,
    LIGHT_LOAD = 16,
    SMALL_LOAD = 24,
    MIDDLE_LOAD = 100,
    LARGE_LOAD = 300
};

/* How a matrix's columns lie against 16-byte packs. */
typedef struct {
    bool packed;
    int64_t pack;          /* elements in one load */
    int64_t period;        /* columns after which the shift repeats: a power of two */
    int64_t largest_shift; /* elements */
    int64_t column_packs;  /* enough to cover any column */
    int64_t sum_bytes;
} layout;

static layout layout_by_element(const cx_gemv_params *params, size_t element_bytes) {
    return (layout){
        .pack = 1, .period = 1, .column_packs = params->m, .sum_bytes = cx_max((int64_t)element_bytes, sizeof(float))};
}

static layout layout_of(const cx_gemv_params *params, size_t element_bytes) {
    const int size_log2 = cx_size_log2(element_bytes);
    const int64_t pack = CX_PACK_BYTES >> size_log2;
    layout found = layout_by_element(params, element_bytes);
    if (params->m < pack || (uintptr_t)params->A & (element_bytes - 1))
        return found;
    const int64_t common = (params->lda | pack) & -(params->lda | pack); /* gcd(lda, pack) */
    found.packed = true;
    found.pack = pack;
    found.period = cx_max(1, pack >> cx_size_log2((size_t)common));
    found.largest_shift = ((int64_t)((uintptr_t)params->A >> size_log2) & (common - 1)) + pack - common;
    found.column_packs = cx_divide_up((params->m + found.largest_shift) << size_log2, CX_PACK_BYTES);
    return found;
}

/* The most threads that can add up each of `outputs` sums of `terms` terms at once. */
static uint8_t team_log2_for(int64_t outputs, int64_t terms) {
    uint8_t log2 = 0;
    while (1 << log2 < CX_WARP && 1 << log2 < terms && outputs << (log2 + 1) <= CX_THREADS)
        log2++;
    return log2;
}

static int64_t power_of_two_above(int64_t least) {
    return INT64_C(1) << cx_log2_above(least);
}

static int64_t resident_blocks(const cx_device *device) {
    return (int64_t)device->multiprocessors * BLOCKS_PER_MULTIPROCESSOR;
}

static int64_t load_of(const cx_device *device, const layout *matrix, int64_t columns) {
    return matrix->column_packs * columns / device->multiprocessors / CX_THREADS;
}

static void set_splits(int64_t splits, bool in_cluster, cx_gemv_params *params) {
    params->exchange = (cx_exchange){
        .splits = (uint32_t)splits, .workers = (uint32_t)(params->tiles * splits), .in_cluster = in_cluster};
    params->tiles_reciprocal = (uint32_t)cx_divide_up(INT64_C(1) << 32, params->tiles);
}

/* Splits each tile's sums among one cluster, into no more than `useful` parts. False if that is no split at all, or
 * would leave much of the GPU idle. */
static bool split_in_clusters(const cx_device *device, const layout *matrix, int64_t outputs, int64_t tile_outputs,
                              int64_t useful, int64_t blocks, cx_gemv_params *params) {
    const int64_t wanted = cx_min(useful, blocks / params->tiles);
    const int64_t room = CX_MAX_SCRATCH_BYTES / outputs / matrix->sum_bytes;
    const int64_t splits = cx_min(wanted, cx_min(CX_MAX_CLUSTER, room));
    if (!device->has_clusters || tile_outputs * matrix->sum_bytes > CX_CLUSTER_BYTES || splits < 2 ||
        2 * splits < wanted)
        return false;
    set_splits(splits, true, params);
    return true;
}

/* Clusters lie within groups of multiprocessors, so they cannot fill the last few places. */
static int64_t resident_cluster_blocks(const cx_device *device) {
    return resident_blocks(device) * 15 / 16;
}

/* As many as fill the GPU once, beside the gatherers. */
static int64_t resident_workers(const cx_device *device) {
    return cx_max(resident_blocks(device) - CX_GATHERERS, resident_blocks(device) / 2);
}

/* Splits each tile's sums into no more than `useful` parts, and no more than make `blocks` blocks. Up to `worthwhile`
 * parts are taken whatever they cost to gather. */
static void split_in_scratch(const layout *matrix, int64_t outputs, int64_t worthwhile, int64_t useful, int64_t blocks,
                             cx_gemv_params *params) {
    const int64_t packs = matrix->column_packs * params->n;
    const int64_t affordable = cx_max(worthwhile * outputs, cx_max(CHEAP_PARTIALS, packs / CX_THREADS));
    const int64_t partials = cx_min(CX_MAX_SCRATCH_BYTES / matrix->sum_bytes, affordable);
    const int64_t splits = cx_max(1, cx_min(cx_min(useful, blocks / params->tiles), partials / outputs));
    set_splits(splits, false, params);
    params->exchange.patient =
        splits * outputs >= CHEAP_PARTIALS / 2 && packs / params->exchange.workers >= PATIENT_PACKS;
}

/* `multiple` divides the number of groups. */
static void arrange_threads(int64_t lanes, int64_t multiple, cx_gemv_params *params) {
    params->lanes = (uint16_t)lanes;
    params->lanes_reciprocal = (uint32_t)cx_divide_up(1 << 16, lanes);
    params->groups = (uint16_t)(CX_THREADS / lanes / multiple * multiple);
}

/* Narrow tiles need few splits, which suits small matrices; wide ones suit DRAM, which matters more as they grow, and
 * lose less to the shift. A matrix with few columns gets tiles wide enough that threads have a whole batch. */
static int64_t lanes_for_n(const cx_device *device, const layout *matrix, int64_t columns, int64_t load,
                           bool narrowest) {
    const int64_t shifted = matrix->largest_shift ? 2 : 1;
    const int64_t least = (narrowest ? 4 : load < LARGE_LOAD ? 8 : 16) * shifted;
    const int64_t a_tile_each = power_of_two_above(matrix->column_packs / device->multiprocessors);
    const int64_t narrow = cx_min(CX_WARP * shifted, cx_max(least, a_tile_each));
    const int64_t batches = columns / (matrix->packed ? 8 : 16);
    const int64_t wide = CX_THREADS / power_of_two_above(cx_min(CX_THREADS, batches));
    /* A short column is cut in two at most. */
    const int64_t whole = matrix->column_packs <= CX_WARP ? cx_min(matrix->column_packs, CX_WARP / 2) : 1;
    return cx_min(cx_min(cx_max(cx_max(narrow, wide), whole), matrix->column_packs), CX_THREADS / matrix->period);
}

static void tile_for_n(const layout *matrix, int64_t lanes, cx_gemv_params *params) {
    arrange_threads(lanes, matrix->period, params);
    params->tile_rows =
        (uint16_t)(lanes == matrix->column_packs ? params->m : (lanes - (matrix->largest_shift > 0)) * matrix->pack);
    params->tiles = (uint32_t)cx_divide_up(params->m, params->tile_rows);
    params->team_log2 = team_log2_for(params->tile_rows, params->groups);
}

/* Clusters make splits cheap, so tiles can be wider and threads take one batch. They pay up to middle sizes. Light and
 * shifted matrices run best on little more than a block a multiprocessor. */
static bool shape_n_in_clusters(const cx_device *device, const layout *matrix, int64_t load, cx_gemv_params *params) {
    if (load >= (matrix->largest_shift ? MIDDLE_LOAD / 2 : MIDDLE_LOAD))
        return false;
    const bool narrowest =
        load < TINY_LOAD * matrix->sum_bytes / (int64_t)sizeof(float) || matrix->pack == CX_PACK_BYTES;
    tile_for_n(matrix, lanes_for_n(device, matrix, params->n, load, narrowest), params);
    const int64_t blocks =
        load < LIGHT_LOAD || matrix->largest_shift ? device->multiprocessors * 5 / 4 : resident_cluster_blocks(device);
    const int64_t useful = cx_divide_up(params->n, (int64_t)params->groups * LEAST_PACKS_A_THREAD / 2);
    return split_in_clusters(device, matrix, params->m, params->tile_rows, useful, blocks, params);
}

/* Sums as wide as a pack are dear to gather in scratch, so they stay in clusters: of narrow tiles split in two, or for
 * a large matrix, of wide tiles at two blocks a multiprocessor. */
static bool shape_widest_n(const cx_device *device, const layout *matrix, int64_t load, cx_gemv_params *params) {
    if (matrix->sum_bytes < CX_PACK_BYTES || load < MIDDLE_LOAD)
        return false;
    const bool is_large = load >= LARGE_LOAD;
    tile_for_n(matrix, is_large ? lanes_for_n(device, matrix, params->n, load, false) : cx_min(8, params->m), params);
    const int64_t blocks = 2 * (is_large ? device->multiprocessors : resident_workers(device));
    return split_in_clusters(device, matrix, params->m, params->tile_rows, is_large ? CX_MAX_CLUSTER : 2, blocks,
                             params) &&
           params->exchange.workers >= (uint32_t)device->multiprocessors * 7 / 4;
}

static void shape_n_in_scratch(const cx_device *device, const layout *matrix, int64_t load, cx_gemv_params *params) {
    tile_for_n(matrix, lanes_for_n(device, matrix, params->n, load, load < SMALL_LOAD), params);
    /* Where one round of long blocks would leave many places empty, more and shorter ones end closer together. */
    const int64_t places = resident_workers(device);
    const bool is_uneven = load >= MIDDLE_LOAD && params->tiles < places && places % params->tiles > places / 8;
    /* Widening fp8 takes so long that one block a multiprocessor cannot keep DRAM busy. */
    const int64_t least_blocks = matrix->pack == CX_PACK_BYTES && load >= MIDDLE_LOAD ? 2 * device->multiprocessors : 0;
    split_in_scratch(matrix, params->m, cx_max(FEW_SPLITS, least_blocks / params->tiles),
                     cx_divide_up(params->n, (int64_t)params->groups * LEAST_PACKS_A_THREAD),
                     is_uneven ? resident_blocks(device) * 7 / 4 : places, params);
}

/* A thread keeps to one shift, which would leave it only a pack or two. */
static bool has_few_columns_a_shift(const layout *matrix, int64_t columns) {
    return matrix->period > 1 && columns < 3 * matrix->period;
}

uint32_t cx_shape_gemv_tall(const cx_device *device, size_t element_bytes, const cx_gemv_params *params) {
    const int64_t blocks = cx_divide_up(params->m, (int64_t)CX_TALL_THREAD_ROWS * CX_THREADS);
    if (2 * blocks < device->multiprocessors)
        return 0;
    const layout matrix = layout_of(params, element_bytes);
    return has_few_columns_a_shift(&matrix, params->n) ? (uint32_t)blocks : 0;
}

bool cx_shape_gemv_n(const cx_device *device, size_t element_bytes, cx_gemv_params *params) {
    layout matrix = layout_of(params, element_bytes);
    if (matrix.period >= 8 && has_few_columns_a_shift(&matrix, params->n))
        matrix = layout_by_element(params, element_bytes);
    const int64_t load = load_of(device, &matrix, params->n);
    if (!shape_n_in_clusters(device, &matrix, load, params) && !shape_widest_n(device, &matrix, load, params))
        shape_n_in_scratch(device, &matrix, load, params);
    return matrix.packed;
}

static int64_t lanes_for_t(const cx_device *device, const layout *matrix, int64_t batches) {
    if (!matrix->packed && matrix->column_packs < SHORTEST_SHARED_COLUMN)
        return 1;
    /* Where many blocks would each end after a few rounds, half the lanes take twice the columns. */
    const bool are_brief = 2 * batches > 3 * resident_blocks(device) &&
                           matrix->column_packs < (matrix->pack == CX_PACK_BYTES ? 8 * CX_THREADS : CX_THREADS * 5 / 2);
    return cx_min(are_brief ? CX_THREADS / 2 : CX_THREADS, matrix->column_packs);
}

bool cx_shape_gemv_t(const cx_device *device, size_t element_bytes, cx_gemv_params *params) {
    const layout matrix = layout_of(params, element_bytes);
    const int64_t batch = CX_GEMV_T_BATCH(matrix.packed, element_bytes);
    const int64_t lanes = lanes_for_t(device, &matrix, cx_divide_up(params->n, batch));
    /* Short columns share cache lines, so a block takes neighbours. Long ones leave too few groups for every shift. */
    const int64_t step = lanes >= CX_WARP || CX_THREADS / lanes < matrix.period ? matrix.period : 1;
    arrange_threads(lanes, matrix.period / step, params);
    params->step_log2 = (uint8_t)cx_log2_above(step);
    const int64_t tile_columns = params->groups * batch;
    params->tiles = (uint32_t)(cx_divide_up(params->n, tile_columns * step) * step);
    params->team_log2 = team_log2_for(tile_columns, lanes);
    const int64_t useful = cx_divide_up(matrix.column_packs, lanes * 2);
    if (load_of(device, &matrix, params->n) >= MIDDLE_LOAD ||
        !split_in_clusters(device, &matrix, params->n, tile_columns, useful, resident_cluster_blocks(device), params))
        split_in_scratch(&matrix, params->n, FEW_SPLITS, useful, resident_workers(device), params);
    return matrix.packed;
}
