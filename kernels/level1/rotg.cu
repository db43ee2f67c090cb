// rotg and rotmg with their scalars on the device.
#include "device/real_types.cuh"
#include "givens.h"

namespace cx {

CX_KERNEL(1)
rotg_kernel(const CX_IN_PLACE cx_rotation_params params) {
    wait_for_predecessor();
    const auto load = [&](const void *address, int index) {
        double value = 0;
        with_real_type<double>(params.real_type, [&](auto type) {
            value = value_of<double>(static_cast<const decltype(type) *>(address)[index]);
        });
        return value;
    };
    const auto store = [&](void *address, int index, double value) {
        with_real_type<double>(params.real_type, [&](auto type) {
            static_cast<decltype(type) *>(address)[index] = saturated<decltype(type)>(value);
        });
    };
    if (thread_index() == 0)
        CX_MAKE_ROTATION(params, load, store);
}

} // namespace cx

const void *cx_rotg_kernel(cudaDataType, bool) {
    return cx::kernel_entry<cx::rotg_kernel>();
}
