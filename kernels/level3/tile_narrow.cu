#include "level3/tile.cuh"

const void *cx_narrow_tile_kernel(cx_arithmetic arithmetic, int rows, int columns) {
    using namespace cx;
    switch (arithmetic) {
    case CX_HALVES: return tile_entry<Plain<Half>, Half>(rows, columns);
    case CX_BFLOAT16S: return tile_entry<Plain<Bfloat16>, Bfloat16>(rows, columns);
    case CX_FP8S: return tile_entry<Plain<E4M3>, Half>(rows, columns);
    case CX_INT8S: return tile_entry<Types<int8_t, Int32>, int8_t>(rows, columns);
    default: return tile_entry<Types<int8_t, float>, void>(rows, columns);
    }
}
