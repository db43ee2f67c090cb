#include "level1/axpy.cuh"
#include "level1/reduce.cuh"
#include "norm.h"

namespace cx {

// The three sums of norm.h.
template <typename R>
struct Squares {
    R small, medium, large;

    // A batch whose plain sum lies between 1 / limit and limit lost nothing that matters to underflow, and leaves room
    // for the other batches.
    static constexpr R scale = R(sizeof(R) == 4 ? CX_FLOAT_NORM_SCALE : CX_DOUBLE_NORM_SCALE);
    static constexpr R limit = sizeof(R) == 4 ? R(0x1p88) : R(0x1p900);

    CX_DEVICE Squares operator+(Squares other) const {
        return {small + other.small, medium + other.medium, large + other.large};
    }
};

template <typename T>
struct Nrm2 {
    using R = Real<T>;
    using Sum = Squares<R>;
    static constexpr bool reads_y = false, writes_y = false;

    CX_DEVICE explicit Nrm2(const cx_reduce_params &) {}
    CX_DEVICE bool idle() const { return false; }

    template <typename Batch>
    static CX_DEVICE R sum_of_squares(const Batch &x, R scale) {
        R total = 0;
        const auto add = [&](R part) { total += (part * scale) * (part * scale); };
        each_value(x, x, [&](Compute<T> value, Compute<T>) {
            if constexpr (is_complex<T>) {
                add(value.re);
                add(value.im);
            } else {
                add(value);
            }
        });
        return total;
    }

    // The range is chosen per batch, not per element, so ordinary data costs one multiply-add each. NaN is medium.
    template <typename Batch>
    CX_DEVICE Sum sum(const Batch &x, const Batch &) const {
        const R plain = sum_of_squares(x, 1);
        // The squares of halves and fp8s cannot leave float's range.
        if constexpr (!is_narrow<T> || std::is_same_v<T, Bfloat16>) {
            const bool large = plain > Sum::limit;
            if (large || plain < 1 / Sum::limit) {
                const R scaled = sum_of_squares(x, large ? 1 / Sum::scale : Sum::scale);
                return {large ? 0 : scaled, 0, large ? scaled : 0};
            }
        }
        return {0, plain, 0};
    }

    CX_DEVICE void finish(const cx_reduce_params &params, Sum total) const {
        write_result<std::conditional_t<is_complex<T>, R, T>>(
            params.result, params.result_type,
            static_cast<R>(cx_norm_of(total.small, total.medium, total.large, Sum::scale)));
    }
};

} // namespace cx

const void *cx_nrm2_kernel(cudaDataType type, bool packed) {
    return cx::select_kernel(
        type, [=](auto element) { return cx::reduce_entry<decltype(element), cx::Nrm2<decltype(element)>>(packed); });
}

const void *cx_axpy_nrm2_kernel(cudaDataType type, bool packed) {
    return cx::select_kernel(type, [=](auto element) {
        using T = decltype(element);
        return cx::reduce_entry<T, cx::AxpyThen<T, cx::Nrm2<T>>>(packed);
    });
}
