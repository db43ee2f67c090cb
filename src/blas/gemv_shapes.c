#include "blas/shapes.h"

enum {
    BLOCKS_PER_MULTIPROCESSOR = 4, /* as the kernels are compiled */
    SHORTEST_SHARED_COLUMN = 8,    /* one thread takes the whole of a shorter one */
    SMALL_LOAD = 48,               /* packs for each thread of one block a multiprocessor: 26 MB on an H100 */
    LARGE_LOAD = 160,
    CHEAP_PARTIALS = 20 * 1024 /* gathering more costs more than the blocks gain, unless the matrix is large */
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
    const int64_t bytes = (int64_t)element_bytes, pack = CX_PACK_BYTES / bytes;
    layout found = layout_by_element(params, element_bytes);
    if (params->m < pack || (uintptr_t)params->A % element_bytes)
        return found;
    const int64_t common = (params->lda | pack) & -(params->lda | pack); /* gcd(lda, pack) */
    found.packed = true;
    found.pack = pack;
    found.period = pack / common;
    found.largest_shift = (int64_t)((uintptr_t)params->A / element_bytes) % common + pack - common;
    found.column_packs = cx_divide_up(params->m + found.largest_shift, pack);
    return found;
}

/* The most threads that can add up each of `outputs` sums of `terms` terms at once. */
static uint8_t team_log2_for(int64_t outputs, int64_t terms) {
    uint8_t log2 = 0;
    while (1 << log2 < CX_WARP && 1 << log2 < terms && outputs << (log2 + 1) <= CX_THREADS)
        log2++;
    return log2;
}

static void split(cx_gemv_params *params, const layout *matrix, int64_t outputs, int64_t wanted) {
    const int64_t partials = cx_min(CX_MAX_SCRATCH_BYTES / matrix->sum_bytes,
                                    cx_max(CHEAP_PARTIALS, matrix->column_packs * params->n / CX_THREADS));
    const int64_t splits = cx_max(1, cx_min(wanted, partials / outputs));
    params->tiles_reciprocal = (uint32_t)cx_divide_up(INT64_C(1) << 32, params->tiles);
    params->lanes_reciprocal = (uint32_t)cx_divide_up(1 << 16, params->lanes);
    params->exchange = (cx_exchange){.workers = (uint32_t)(params->tiles * splits), .splits = (uint32_t)splits};
}

static int64_t power_of_two_above(int64_t least) {
    int64_t power = 1;
    while (power < least)
        power *= 2;
    return power;
}

/* Narrow tiles need few splits, which suits small matrices; wide ones suit DRAM, which matters more as they grow, and
 * lose less to the shift. A matrix with few columns gets tiles wide enough that threads have a whole batch. */
static int64_t lanes_for_n(const layout *matrix, int64_t columns, int64_t multiprocessors) {
    const int64_t load = matrix->column_packs * columns / (multiprocessors * CX_THREADS),
                  shifted = matrix->largest_shift ? 2 : 1;
    const int64_t least = (load < SMALL_LOAD ? 4 : load < LARGE_LOAD ? 8 : 16) * shifted;
    const int64_t narrow =
        cx_min(CX_WARP * shifted, cx_max(least, power_of_two_above(matrix->column_packs / multiprocessors)));
    const int64_t wide =
        CX_THREADS /
        power_of_two_above(cx_min(CX_THREADS, columns / (matrix->packed ? CX_GEMV_N_BATCH : 2 * CX_GEMV_N_BATCH)));
    const int64_t lanes = matrix->column_packs <= 8 ? matrix->column_packs : cx_max(narrow, wide);
    return cx_min(cx_min(lanes, matrix->column_packs), CX_THREADS / matrix->period);
}

bool cx_shape_gemv_n(const cx_device *device, size_t element_bytes, cx_gemv_params *params) {
    layout matrix = layout_of(params, element_bytes);
    /* A thread keeps to one shift, which would leave it only a pack or two. */
    if (matrix.period >= 8 && params->n < 3 * matrix.period)
        matrix = layout_by_element(params, element_bytes);
    const int64_t resident = (int64_t)device->multiprocessors * BLOCKS_PER_MULTIPROCESSOR,
                  lanes = lanes_for_n(&matrix, params->n, device->multiprocessors);
    params->lanes = (uint16_t)lanes;
    params->groups = (uint16_t)(CX_THREADS / lanes / matrix.period * matrix.period);
    params->tile_rows =
        (uint16_t)(lanes >= matrix.column_packs ? params->m : (lanes - (matrix.largest_shift > 0)) * matrix.pack);
    params->tiles = (uint32_t)cx_divide_up(params->m, params->tile_rows);
    params->team_log2 = team_log2_for(params->tile_rows, params->groups);
    split(params, &matrix, params->m,
          cx_min(cx_max(resident - CX_GATHERERS, resident / 2) / params->tiles,
                 cx_divide_up(params->n, (int64_t)params->groups * 2 * CX_GEMV_N_BATCH)));
    return matrix.packed;
}

bool cx_shape_gemv_t(const cx_device *device, size_t element_bytes, cx_gemv_params *params) {
    const layout matrix = layout_of(params, element_bytes);
    const int64_t resident = (int64_t)device->multiprocessors * BLOCKS_PER_MULTIPROCESSOR,
                  batch = matrix.packed || element_bytes == 16 ? CX_GEMV_T_BATCH : 8;
    /* Half the lanes take twice the columns, which turns two waves of blocks into one. */
    const int64_t waves = cx_divide_up(params->n, batch * resident);
    const int64_t lanes = params->m < SHORTEST_SHARED_COLUMN && !matrix.packed
                              ? 1
                              : cx_min(waves == 2 ? CX_THREADS / 2 : CX_THREADS, matrix.column_packs);
    /* Short columns share cache lines, so a block takes neighbours; long ones need no more groups than they have. */
    const int64_t step = CX_THREADS / lanes < matrix.period || lanes >= CX_WARP ? matrix.period : 1,
                  multiple = matrix.period / step;
    params->lanes = (uint16_t)lanes;
    params->groups = (uint16_t)(CX_THREADS / lanes / multiple * multiple);
    while (1 << params->step_log2 < step)
        params->step_log2++;
    const int64_t tile_columns = params->groups * batch;
    params->tiles = (uint32_t)(cx_divide_up(params->n, tile_columns * step) * step);
    params->team_log2 = team_log2_for(tile_columns, lanes);
    split(params, &matrix, params->n,
          cx_min(cx_max(resident - CX_GATHERERS, resident / 2) / params->tiles,
                 cx_divide_up(matrix.column_packs, lanes * 2)));
    return matrix.packed;
}
