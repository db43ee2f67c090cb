// Scalars and results, whose type and place are run-time tags so that one kernel serves every mode.
#pragma once

#include "device/pack.cuh"

namespace cx {

template <typename V>
CX_DEVICE Compute<V> read_scalar_as(const cx_scalar &scalar) {
    if (scalar.on_device)
        return widen(*reinterpret_cast<const V *>(scalar.bits[0]));
    const uint64_t bits[2] = {scalar.bits[0], scalar.bits[1]};
    V value;
    memcpy(&value, bits, sizeof value);
    return widen(value);
}

// Call after wait_for_predecessor: the scalar may be the previous kernel's result.
template <typename T>
CX_DEVICE Compute<T> read_scalar(const cx_scalar &scalar) {
    return with_companion_type<T>(scalar.type, [&](auto type) { return read_scalar_as<decltype(type)>(scalar); });
}

template <typename T>
CX_DEVICE void write_result(void *result, int tag, Compute<T> value) {
    with_companion_type<T>(tag,
                           [&](auto type) { *static_cast<decltype(type) *>(result) = narrow<decltype(type)>(value); });
}

} // namespace cx
