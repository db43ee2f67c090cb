#include "level3/tile.cuh"

const void *cx_complex_tile_kernel(cx_arithmetic arithmetic, int rows, int columns) {
    using namespace cx;
    switch (arithmetic) {
    case CX_COMPLEX_INT8S: return tile_entry<Types<Complex<int8_t>, Complex<float>>, void>(rows, columns);
    case CX_COMPLEX_FLOATS: return tile_entry<Plain<Complex<float>>, void>(rows, columns);
    case CX_COMPLEX_FLOATS_AS_DOUBLES: return tile_entry<Plain<Complex<float>>, double>(rows, columns);
    default: return tile_entry<Plain<Complex<double>>, double>(rows, columns);
    }
}
