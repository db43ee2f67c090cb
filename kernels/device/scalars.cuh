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
CX_DEVICE void write_result(const cx_result &result, Compute<T> value) {
    with_companion_type<T>(result.type, [&](auto type) {
        using V = decltype(type);
        const V element = narrow<V>(value);
        if (!result.is_mailbox) {
            *static_cast<V *>(result.address) = element;
            return;
        }
        constexpr int count = (sizeof(V) + 3) / 4;
        uint32_t words[count] = {};
        memcpy(words, &element, sizeof element);
        CX_UNROLL
        for (int word = 0; word < count; word++)
            store_to_host(static_cast<uint64_t *>(result.address) + word, uint64_t{1} << 32 | words[word]);
    });
}

} // namespace cx
