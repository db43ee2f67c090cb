#include "level3/tile.cuh"

const void *cx_shifting_tile_kernel(cx_arithmetic arithmetic, int rows, int columns) {
    using namespace cx;
    switch (arithmetic) {
    case CX_HALVES: return tile_entry<Plain<Half>, Half, true>(rows, columns);
    case CX_BFLOAT16S: return tile_entry<Plain<Bfloat16>, Bfloat16, true>(rows, columns);
    case CX_INT8S: return tile_entry<Types<int8_t, Int32>, int8_t, true>(rows, columns);
    case CX_FLOATS_AS_TF32: return tile_entry<Plain<float>, float, true>(rows, columns);
    case CX_FLOATS_AS_DOUBLES: return tile_entry<Plain<float>, double, true>(rows, columns);
    case CX_DOUBLES: return tile_entry<Plain<double>, double, true>(rows, columns);
    default: return nullptr;
    }
}
