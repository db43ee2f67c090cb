// The types behind each cx_arithmetic.
#pragma once

#include "level3/matrices.cuh"

namespace cx {

// Unsigned, so that sums wrap round as the tensor cores' do.
using Int32 = uint32_t;

// Result stands for the types of c and the scalars: itself, and float too if it is narrow. E4M3 stands for both
// kinds of fp8 as an input, and as a result for half, bfloat16 and float.
template <typename InputType, typename ResultType>
struct Types {
    using Input = InputType;
    using Result = ResultType;
    using Sum = Compute<Result>;

    static CX_DEVICE Sum to_sum(Input element) {
        if constexpr (std::is_same_v<Input, Result>)
            return widen(element);
        else if constexpr (is_complex<Sum>)
            return {static_cast<float>(element.re), static_cast<float>(element.im)};
        else
            return static_cast<Sum>(static_cast<int>(element)); // NOLINT(bugprone-signed-char-misuse,cert-str34-c)
    }
};

template <typename T>
using Plain = Types<T, T>;

// Host side: calls select(Types{}).
template <typename Select>
const void *select_types(cx_arithmetic arithmetic, Select select) {
    switch (arithmetic) {
    case CX_HALVES: return select(Plain<Half>{});
    case CX_BFLOAT16S: return select(Plain<Bfloat16>{});
    case CX_FP8S: return select(Plain<E4M3>{});
    case CX_INT8S: return select(Types<int8_t, Int32>{});
    case CX_INT8S_AS_FLOATS: return select(Types<int8_t, float>{});
    case CX_DOUBLES: return select(Plain<double>{});
    case CX_COMPLEX_INT8S: return select(Types<Complex<int8_t>, Complex<float>>{});
    case CX_COMPLEX_FLOATS:
    case CX_COMPLEX_FLOATS_AS_DOUBLES: return select(Plain<Complex<float>>{});
    case CX_COMPLEX_DOUBLES: return select(Plain<Complex<double>>{});
    default: return select(Plain<float>{});
    }
}

} // namespace cx
