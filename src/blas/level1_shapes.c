#include <stdlib.h>

#include "blas/shapes.h"

enum { CACHE_LINE_BYTES = 128, RESIDENT_UPDATES = 8, LONG_BLOCK_TILES = 48, LONG_REDUCTION_BYTES = 64 << 20 };

/* Returns whether both vectors are contiguous and reach a 16-byte boundary together. If so, sets the head to end on a
 * cache line, so that a warp's accesses do not straddle lines. */
static bool align_packs(size_t element_bytes, cx_vectors *vectors) {
    const uintptr_t x = (uintptr_t)(vectors->x ? vectors->x : vectors->y), y = vectors->y ? (uintptr_t)vectors->y : x;
    if ((vectors->x && vectors->incx != 1) || (vectors->y && vectors->incy != 1) || (x - y) % CX_PACK_BYTES ||
        x & (element_bytes - 1))
        return false;
    const int size_log2 = cx_size_log2(element_bytes);
    const int64_t size = (int64_t)element_bytes,
                  head = cx_min(vectors->packs, (int64_t)(-y % CACHE_LINE_BYTES) >> size_log2);
    const int64_t bytes = (vectors->packs - head) * size;
    vectors->head = (uint8_t)head;
    vectors->packs = bytes / CX_PACK_BYTES;
    vectors->tail = (uint8_t)(bytes % CX_PACK_BYTES >> size_log2);
    vectors->x = vectors->x ? (char *)vectors->x + head * size : nullptr;
    vectors->y = vectors->y ? (char *)vectors->y + head * size : nullptr;
    return true;
}

/* Scattered elements are slow to fetch, so threads take a whole batch only once every multiprocessor has blocks. */
static int batch_for(const cx_device *device, const cx_vectors *vectors, int most) {
    while (most > 1 && vectors->packs < (int64_t)most * CX_THREADS * device->multiprocessors * 2)
        most /= 2;
    return most;
}

static int64_t cut_tiles(cx_vectors *vectors, int batch) {
    vectors->tile_packs = (uint16_t)(batch * CX_THREADS);
    return cx_max(1, (cx_divide_up(vectors->packs, CX_THREADS) + batch - 1) >> cx_size_log2((size_t)batch));
}

cx_update_shape cx_shape_update(const cx_device *device, size_t element_bytes, bool reads_both, cx_vectors *vectors) {
    const bool packed = align_packs(element_bytes, vectors);
    /* About 3 MB ahead on an H100; much more and the tiles are evicted before their blocks start. */
    vectors->lead = (uint16_t)(device->multiprocessors * (reads_both ? 3 : 6));
    vectors->resident = (uint16_t)(device->multiprocessors * RESIDENT_UPDATES);
    int batch = (int)CX_UPDATE_BATCH(packed, element_bytes);
    /* Memory is quickest when a tile spans no more of it than one of packs, or else as little as it can. */
    const int64_t apart = cx_max(llabs(vectors->incx), llabs(vectors->incy));
    while (batch > 1 && apart > CX_PACK_BYTES >> (cx_size_log2(element_bytes) + cx_size_log2((size_t)batch)))
        batch /= 2;
    return (cx_update_shape){packed, (uint32_t)cut_tiles(vectors, batch_for(device, vectors, batch))};
}

static int64_t workers_for(const cx_device *device, int64_t tiles, bool reads_both) {
    /* Sharing out costs about a microsecond, more than a second round does. One place is left for the gatherer. */
    if (tiles <= 2)
        return 1;
    const int64_t resident = (int64_t)device->multiprocessors * (reads_both ? 3 : 4) - 1;
    /* Long blocks end far apart, and several rounds of shorter ones closer together. */
    const int64_t most = tiles >= LONG_BLOCK_TILES * resident ? cx_min(CX_MAX_PARTIALS, 5 * resident)
                                                              : cx_min(resident, 2 * (int64_t)CX_THREADS);
    return tiles <= most ? tiles : cx_divide_up(tiles, cx_divide_up(tiles, most));
}

bool cx_shape_reduction(const cx_device *device, size_t element_bytes, cx_vectors *vectors, cx_exchange *exchange) {
    const bool packed = align_packs(element_bytes, vectors), reads_both = vectors->x && vectors->y;
    const int batch = CX_REDUCE_BATCH(packed, element_bytes);
    const int64_t tiles = cut_tiles(
        vectors, packed || vectors->packs <= 4 * (int64_t)CX_THREADS ? batch : batch_for(device, vectors, batch));
    const uint32_t workers = (uint32_t)workers_for(device, tiles, reads_both);
    /* A long reduction's successor runs faster if it does not start early. */
    const bool is_long = packed && vectors->packs >= LONG_REDUCTION_BYTES / CX_PACK_BYTES >> reads_both;
    *exchange = (cx_exchange){.workers = workers, .splits = workers, .holds_successor = is_long};
    return packed;
}
