#include "blas/shapes.h"

enum { CACHE_LINE_BYTES = 128 };

/* Returns whether both vectors are contiguous and reach a 16-byte boundary together. If so, sets the head to end on a
 * cache line, so that a warp's accesses do not straddle lines. */
static bool align_packs(size_t element_bytes, cx_vectors *vectors) {
    const uintptr_t x = (uintptr_t)(vectors->x ? vectors->x : vectors->y), y = vectors->y ? (uintptr_t)vectors->y : x;
    if ((vectors->x && vectors->incx != 1) || (vectors->y && vectors->incy != 1) || (x - y) % CX_PACK_BYTES ||
        x % element_bytes)
        return false;
    vectors->head = (uint32_t)cx_min(vectors->n, (int64_t)(-y % CACHE_LINE_BYTES / element_bytes));
    return true;
}

static int64_t count_tiles(const cx_vectors *vectors, size_t element_bytes, bool packed, int packed_batch) {
    const int64_t packs = packed ? (vectors->n - vectors->head) * (int64_t)element_bytes / CX_PACK_BYTES : vectors->n;
    return cx_max(1, cx_divide_up(packs, (int64_t)CX_THREADS * (packed ? packed_batch : CX_ELEMENT_BATCH)));
}

cx_sweep_shape cx_shape_update(size_t element_bytes, cx_vectors *vectors) {
    const bool packed = align_packs(element_bytes, vectors);
    return (cx_sweep_shape){packed, (uint32_t)count_tiles(vectors, element_bytes, packed, CX_UPDATE_BATCH)};
}

cx_sweep_shape cx_shape_reduction(const cx_device *device, size_t element_bytes, cx_vectors *vectors) {
    const bool packed = align_packs(element_bytes, vectors);
    const int64_t tiles = count_tiles(vectors, element_bytes, packed, CX_REDUCE_BATCH);
    /* Sharing out costs about a microsecond, more than a second round does. One place is left for the gatherer. */
    const int64_t most = tiles <= 2 ? 1 : (int64_t)device->multiprocessors * (vectors->x && vectors->y ? 2 : 4) - 1;
    const int64_t rounds = cx_divide_up(tiles, most);
    const uint32_t blocks = (uint32_t)cx_divide_up(tiles, rounds);
    return (cx_sweep_shape){packed, blocks};
}
