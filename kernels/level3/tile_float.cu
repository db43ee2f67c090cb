#include "level3/tile.cuh"

const void *cx_float_tile_kernel(cx_arithmetic arithmetic, int rows, int columns) {
    using namespace cx;
    return arithmetic == CX_FLOATS_AS_TF32 ? tile_entry<Plain<float>, float>(rows, columns)
                                           : tile_entry<Plain<float>, void>(rows, columns);
}
