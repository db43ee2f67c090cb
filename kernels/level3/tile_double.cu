#include "level3/tile.cuh"

const void *cx_double_tile_kernel(cx_arithmetic arithmetic, int rows, int columns) {
    using namespace cx;
    return arithmetic == CX_DOUBLES ? tile_entry<Plain<double>, double>(rows, columns)
                                    : tile_entry<Plain<float>, double>(rows, columns);
}
