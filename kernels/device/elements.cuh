// The element types, their arithmetic, and conversion to and from the type that they compute in.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <math.h>
#include <string.h>
#include <type_traits>

#include "cublasx/type_rules.h"
#include "device/hardware.cuh"

namespace cx {

// Aligned like its parts, as C's _Complex is.
template <typename Real>
struct Complex {
    Real re, im;
};
using Half = cublasx_half;
using Bfloat16 = cublasx_bfloat16;
using E4M3 = cublasx_fp8_e4m3;
using E5M2 = cublasx_fp8_e5m2;

template <typename T>
constexpr bool is_narrow = sizeof(T) < sizeof(float);
template <typename T>
constexpr bool is_fp8 = std::is_same_v<T, E4M3> || std::is_same_v<T, E5M2>;
template <typename T>
constexpr bool is_complex = !is_narrow<T> && std::is_class_v<T>;
template <typename T>
using Compute = std::conditional_t<is_narrow<T>, float, T>;
template <typename T>
using Real = std::conditional_t<alignof(T) == alignof(double), double, float>;

template <typename To, typename From>
CX_DEVICE To bit_cast(const From &from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

template <typename R>
CX_DEVICE Complex<R> operator+(Complex<R> a, Complex<R> b) {
    return {a.re + b.re, a.im + b.im};
}
template <typename R>
CX_DEVICE Complex<R> operator*(R a, Complex<R> b) {
    return {a * b.re, a * b.im};
}
template <typename R>
CX_DEVICE Complex<R> operator*(Complex<R> a, Complex<R> b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <typename R>
CX_DEVICE Complex<R> operator/(Complex<R> a, R b) {
    return {a.re / b, a.im / b};
}
// Smith's method, which never squares b's parts.
template <typename R>
CX_DEVICE Complex<R> operator/(Complex<R> a, Complex<R> b) {
    if (fabs(b.re) < fabs(b.im)) {
        a = {a.im, -a.re};
        b = {b.im, -b.re};
    }
    const R ratio = b.im / b.re;
    return Complex<R>{a.re + a.im * ratio, a.im - a.re * ratio} / (b.re + b.im * ratio);
}

// a b + sum
template <typename C>
CX_DEVICE C multiply_add(C a, C b, C sum) {
    if constexpr (is_complex<C>)
        return {sum.re + a.re * b.re - a.im * b.im, sum.im + a.re * b.im + a.im * b.re};
    else
        return sum + a * b;
}

template <typename C>
CX_DEVICE C conjugate_if(bool conjugate, C value) {
    if constexpr (is_complex<C>)
        value.im = conjugate ? -value.im : value.im;
    return value;
}

template <typename C>
CX_DEVICE C real_if(bool drops_imaginary, C value) {
    if constexpr (is_complex<C>)
        value.im = drops_imaginary ? 0 : value.im;
    return value;
}

template <typename C>
CX_DEVICE Real<C> real_part(C value) {
    if constexpr (is_complex<C>)
        return value.re;
    else
        return value;
}

// As BLAS measures it: a complex number's is the sum of its parts'.
template <typename C>
CX_DEVICE Real<C> size_of(C value) {
    if constexpr (is_complex<C>)
        return fabs(value.re) + fabs(value.im);
    else
        return fabs(value);
}

template <typename C>
CX_DEVICE C unit() {
    if constexpr (is_complex<C>)
        return {1, 0};
    else
        return 1;
}

template <typename C>
CX_DEVICE bool is_zero(C value) {
    if constexpr (is_complex<C>)
        return value.re == 0 && value.im == 0;
    else
        return value == 0;
}

template <typename C>
CX_DEVICE bool is_one(C value) {
    if constexpr (is_complex<C>)
        return value.re == 1 && value.im == 0;
    else
        return value == 1;
}

// Both narrow values in a 32-bit word of halves or bfloat16s, or in the low 16 bits of one of fp8s.
template <typename T>
CX_DEVICE float2 widen_pair(uint32_t bits) {
    if constexpr (std::is_same_v<T, Half>) {
        return __half22float2(__half2(bit_cast<__half2_raw>(bits)));
    } else if constexpr (std::is_same_v<T, Bfloat16>) {
        return {bit_cast<float>(bits << 16), bit_cast<float>(bits & 0xffff0000U)};
    } else {
#if CX_TARGET >= 890
        const auto format = std::is_same_v<T, E4M3> ? __NV_E4M3 : __NV_E5M2;
        return __half22float2(__half2(__nv_cvt_fp8x2_to_halfraw2(static_cast<uint16_t>(bits), format)));
#else
        // An e5m2 is the top byte of a half. So is an e4m3 moved down one bit, but for a factor of 256 and its NaN.
        const uint32_t tops = (bits & 0xffU) << 8 | (bits & 0xff00U) << 16;
        if constexpr (std::is_same_v<T, E5M2>)
            return widen_pair<Half>(tops);
        const uint32_t magnitudes = (tops & 0x7f007f00U) >> 1;
        const uint32_t nans = (magnitudes + 0x00800080U) & 0x40004000U;
        const float2 scaled = widen_pair<Half>((tops & 0x80008000U) | magnitudes | nans);
        return {scaled.x * 256.0F, scaled.y * 256.0F};
#endif
    }
}

// Rounds to nearest. The hardware saturates fp8, so values that round past the largest number are put right here.
template <typename T>
CX_DEVICE uint32_t narrow_pair(float2 values) {
    if constexpr (std::is_same_v<T, Half>) {
        return bit_cast<uint32_t>(static_cast<__half2_raw>(__float22half2_rn(values)));
    } else if constexpr (std::is_same_v<T, Bfloat16>) {
        return bit_cast<uint32_t>(static_cast<__nv_bfloat162_raw>(__float22bfloat162_rn(values)));
    } else {
        constexpr bool e4m3 = std::is_same_v<T, E4M3>;
        const auto overflows = [](float value) -> uint32_t {
            return e4m3 ? fabsf(value) > 464.0F : fabsf(value) >= 61440.0F;
        };
        // In both formats the pattern after the largest number is the one wanted: NaN or Inf.
        return __nv_cvt_float2_to_fp8x2(values, __NV_SATFINITE, e4m3 ? __NV_E4M3 : __NV_E5M2) + overflows(values.x) +
               (overflows(values.y) << 8);
    }
}

// The two fp8s in the low 16 bits, exactly.
CX_DEVICE uint32_t fp8s_as_halves(uint32_t bits, bool are_e5m2) {
    if (are_e5m2)
        return (bits & 0xffU) << 8 | (bits & 0xff00U) << 16;
#if CX_TARGET >= 890
    return bit_cast<uint32_t>(__nv_cvt_fp8x2_to_halfraw2(static_cast<uint16_t>(bits), __NV_E4M3));
#else
    return narrow_pair<Half>(widen_pair<E4M3>(bits));
#endif
}

template <typename T>
CX_DEVICE Compute<T> widen(T element) {
    if constexpr (is_narrow<T>)
        return widen_pair<T>(element.bits).x;
    else
        return element;
}

template <typename T>
CX_DEVICE T narrow(Compute<T> value) {
    if constexpr (is_narrow<T>)
        return {static_cast<decltype(T::bits)>(narrow_pair<T>({value, 0.0F}))};
    else
        return value;
}

// Calls visit(V{}) with the type that `tag` names, among those that type_rules.h lets accompany data of type T.
template <typename T, typename Visit>
CX_DEVICE auto with_companion_type(int tag, Visit visit) {
    if constexpr (sizeof(T) == 1) {
        if (tag == CUDA_R_16F)
            return visit(Half{});
        if (tag == CUDA_R_16BF)
            return visit(Bfloat16{});
    }
    if constexpr (is_narrow<T>) {
        if (tag == CUDA_R_32F)
            return visit(float{});
    }
    return visit(T{});
}

// Host side: these call select(T{}) with the element type that `type` names.
template <typename Select>
const void *select_wide_kernel(cudaDataType type, Select select) {
    switch (type) {
    case CUDA_R_32F: return select(float{});
    case CUDA_R_64F: return select(double{});
    case CUDA_C_32F: return select(Complex<float>{});
    case CUDA_C_64F: return select(Complex<double>{});
    default: return nullptr;
    }
}

template <typename Select>
const void *select_kernel(cudaDataType type, Select select) {
    switch (type) {
    case CUDA_R_16F: return select(Half{});
    case CUDA_R_16BF: return select(Bfloat16{});
    case CUDA_R_8F_E4M3: return select(E4M3{});
    case CUDA_R_8F_E5M2: return select(E5M2{});
    default: return select_wide_kernel(type, select);
    }
}

} // namespace cx
