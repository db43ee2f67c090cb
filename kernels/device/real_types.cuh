// Real numbers whose types are known only at run time.
#pragma once

#include "device/elements.cuh"

namespace cx {

// Calls visit(V{}) with the type that `tag` names. Only a Sum of double takes doubles and int32s.
template <typename Sum, typename Visit>
CX_DEVICE void with_real_type(int tag, Visit visit) {
    if constexpr (std::is_same_v<Sum, double>) {
        if (tag == CUDA_R_64F)
            return visit(double{});
        if (tag == CUDA_R_32I)
            return visit(int32_t{});
    }
    switch (tag) {
    case CUDA_R_8I: return visit(int8_t{});
    case CUDA_R_8F_E4M3: return visit(E4M3{});
    case CUDA_R_8F_E5M2: return visit(E5M2{});
    case CUDA_R_16F: return visit(Half{});
    case CUDA_R_16BF: return visit(Bfloat16{});
    default: return visit(float{});
    }
}

template <typename Sum, typename V>
CX_DEVICE Sum value_of(V element) {
    if constexpr (std::is_class_v<V>)
        return widen(element);
    else
        return static_cast<Sum>(element); // NOLINT(bugprone-signed-char-misuse,cert-str34-c)
}

// Rounds to nearest. NaN is 0 as an integer.
template <typename V, typename Sum>
CX_DEVICE V saturated(Sum value) {
    const auto within = [&](Sum low, Sum high) { return value < low ? low : value > high ? high : value; };
    if constexpr (std::is_integral_v<V>) {
        constexpr Sum limit = Sum(1U << (8 * sizeof(V) - 1));
        return isnan(value) ? V{} : static_cast<V>(rint(within(-limit, limit - 1)));
    } else if constexpr (is_fp8<V>) {
        constexpr Sum largest = std::is_same_v<V, E4M3> ? 448 : 57344;
        return narrow<V>(static_cast<float>(within(-largest, largest)));
    } else {
        return narrow<V>(static_cast<Compute<V>>(value));
    }
}

} // namespace cx
