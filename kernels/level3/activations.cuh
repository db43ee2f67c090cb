// GELU in its tanh form, which is x times a logistic gate, and its slope.
#pragma once

#include "device/elements.cuh"

namespace cx {

// `Rough` allows an error of about 1e-5, which is less than narrow inputs bring.
template <typename R, bool Rough>
struct Gelu {
    static constexpr R linear = R(0.7978845608028654), cubic = R(0.7978845608028654 * 0.044715);

    static CX_DEVICE R gate(R x) {
        const R argument = x * (linear + cubic * x * x);
        if constexpr (Rough)
            return R(0.5) + R(0.5) * rough_tanh(argument);
        else if constexpr (std::is_same_v<R, float>)
            return quick_reciprocal(1 + quick_exp(-2 * argument));
        else
            return 1 / (1 + exp(-2 * argument));
    }

    static CX_DEVICE R value(R x) { return x * gate(x); }

    // The slope is 0 or 1 long before x squared can overflow.
    static CX_DEVICE R slope(R x, R gate) {
        x = x < -32 ? -32 : x > 32 ? 32 : x;
        return gate + gate * (1 - gate) * x * (2 * linear + 6 * cubic * x * x);
    }
};

// NaN stays.
template <typename R>
CX_DEVICE R relu(R x) {
    return x < 0 ? 0 : x;
}

} // namespace cx
