// axpy on packs, alone and as the first half of a reduction.
#pragma once

#include "level1/sweep.cuh"

namespace cx {

template <typename C, typename Load>
CX_DEVICE Load axpy_pack(C alpha, Load x, Load y) {
    const auto xs = x.widened();
    auto ys = y.widened();
    CX_UNROLL
    for (int e = 0; e < Load::size; e++)
        ys.at[e] = multiply_add(alpha, xs.at[e], ys.at[e]);
    return Load::narrowed(ys);
}

// Updates y, and gives it, as stored, to a Reduction as both of its vectors.
template <typename T, typename Reduction>
struct AxpyThen : Reduction {
    static constexpr bool reads_y = true, writes_y = true;
    Compute<T> alpha;

    CX_DEVICE explicit AxpyThen(const cx_reduce_params &params)
        : Reduction(params), alpha(read_any_scalar<T>(params.alpha)) {}

    template <typename Load>
    CX_DEVICE void update(Load x, Load &y, T *address) const {
        if (!is_zero(alpha)) {
            y = axpy_pack(alpha, x, y);
            y.store(address);
        }
    }

    template <typename Batch>
    CX_DEVICE auto sum(const Batch &, const Batch &y) const {
        return Reduction::sum(y, y);
    }
};

} // namespace cx
