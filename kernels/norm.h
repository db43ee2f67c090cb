/* The end of nrm2, for the kernels and the host alike.
 *
 * Squares are summed in three ranges, after Blue's algorithm: of values multiplied by a scale, of values as they are,
 * and of values divided by the scale. The scale lifts the least subnormal to where its square is normal. */
#ifndef CUBLASX_NORM_H
#define CUBLASX_NORM_H

#include <math.h>

#include "kernels.h"

constexpr double CX_FLOAT_NORM_SCALE = 0x1p86;
constexpr double CX_DOUBLE_NORM_SCALE = 0x1p563;

CX_ON_BOTH double cx_norm_of(double small, double medium, double large, double scale) {
    const double shrink = 1 / scale;
    const double squares = large != 0    ? large + medium * shrink * shrink
                           : medium != 0 ? medium + small * shrink * shrink
                                         : small;
    return sqrt(squares) * (large != 0 ? scale : medium != 0 ? 1 : shrink);
}

#endif
