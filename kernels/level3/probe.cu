#include "device/hardware.cuh"
#include "level3.h"

namespace cx {

CX_KERNEL_OF(CX_HAS_WARPGROUPS ? CX_WARPGROUP : CX_WARP, 1)
probe_kernel(const int) {}

} // namespace cx

const void *cx_probe_kernel(cudaDataType) {
    return cx::kernel_entry<cx::probe_kernel>();
}
