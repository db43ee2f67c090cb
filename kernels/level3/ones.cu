// A product with a vector of ones adds up a matrix's rows.
#include "device/hardware.cuh"
#include "level3.h"

namespace cx {

CX_GLOBAL cx_ones ones = {1, 1, 0x3c00, 0x3f80, 0x38, 0x3c, 1};

} // namespace cx

const void *cx_ones_symbol() {
    return &cx::ones;
}
