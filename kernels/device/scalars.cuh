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

template <typename C>
CX_DEVICE C read_quotient(const cx_scalar &scalar) {
    const C top = static_cast<Real<C>>(scalar.sign) * *reinterpret_cast<const C *>(scalar.bits[0]);
    if (!scalar.bits[1])
        return top;
    const C bottom = *reinterpret_cast<const C *>(scalar.bits[1]);
    return is_zero(bottom) ? C{} : top / bottom;
}

// read_scalar for the kernels that fused routines use.
template <typename T>
CX_DEVICE Compute<T> read_any_scalar(const cx_scalar &scalar) {
    if (__builtin_expect(!scalar.sign, 1))
        return read_scalar<T>(scalar);
    if constexpr (is_complex<T>) {
        if (!CUBLASX_IS_COMPLEX(scalar.type))
            return {read_quotient<Real<T>>(scalar), 0};
    }
    return read_quotient<Compute<T>>(scalar);
}

template <typename T>
CX_DEVICE void write_result(void *result, int tag, Compute<T> value) {
    with_companion_type<T>(tag,
                           [&](auto type) { *static_cast<decltype(type) *>(result) = narrow<decltype(type)>(value); });
}

} // namespace cx
