// The reductions of elements' sizes: asum, iamax and iamin.
#include "iamax.h"
#include "level1/reduce.cuh"

namespace cx {

template <typename T>
struct Asum {
    using Sum = Real<T>;
    static constexpr bool reads_y = false, writes_y = false;

    CX_DEVICE explicit Asum(const cx_reduce_params &) {}
    CX_DEVICE bool idle() const { return false; }

    template <typename Batch>
    CX_DEVICE Sum sum(const Batch &x, const Batch &) const {
        Sum total = 0;
        each_value(x, x, [&](Compute<T> value, Compute<T>) { total += size_of(value); });
        return total;
    }
    CX_DEVICE void finish(const cx_reduce_params &params, Sum total) const {
        write_result<std::conditional_t<is_complex<T>, Sum, T>>(params.result, params.result_type, total);
    }
};

// A "sum" that keeps the better of two.
struct Best : cx_candidate_element {
    CX_DEVICE Best operator+(Best other) const { return cx_beats(other, *this) ? other : *this; }
};

template <typename T>
struct Iamax {
    using Sum = Best;
    using SeeksPlace = void;
    using R = Real<T>;
    static constexpr bool reads_y = false, writes_y = false;
    R sign;

    CX_DEVICE explicit Iamax(const cx_reduce_params &params) : sign(params.seeks_least ? -1 : 1) {}
    CX_DEVICE bool idle() const { return false; }

    // The batch's packs are CX_THREADS apart, from element `first`. Those from `reach` on do not exist.
    template <typename Load, int Batch>
    CX_DEVICE Sum best_of(const Values<Load, Batch> &x, int64_t first, int reach) const {
        R best = -INFINITY;
        int place = -1;
        CX_UNROLL
        for (int k = Batch - 1; k >= 0; k--) {
            const auto values = x.at[k].widened();
            CX_UNROLL
            for (int e = Load::size - 1; e >= 0; e--) {
                const R key = sign * size_of(values.at[e]);
                if (k * CX_THREADS < reach && key >= best)
                    best = key, place = k * CX_THREADS * Load::size + e;
            }
        }
        // The bits of sizes are in the order of their values, and those of negated sizes in the opposite one.
        const uint64_t bits = bit_cast<typename Published<R>::Word>(best), key = sign > 0 ? bits : ~bits;
        return place < 0 ? Best{} : Best{{key, CX_PLACES - static_cast<uint64_t>(first + place + 1)}};
    }

    CX_DEVICE void finish(const cx_reduce_params &params, Sum best) const {
        cx_store_place(params.result, params.result_type, best);
    }
};

template <template <typename> class Operation>
const void *size_entry(cudaDataType type, bool packed) {
    return select_kernel(type, [=](auto element) -> const void * {
        using T = decltype(element);
        if constexpr (is_fp8<T>)
            return nullptr;
        else
            return reduce_entry<T, Operation<T>>(packed);
    });
}

} // namespace cx

const void *cx_asum_kernel(cudaDataType type, bool packed) {
    return cx::size_entry<cx::Asum>(type, packed);
}

const void *cx_iamax_kernel(cudaDataType type, bool packed) {
    return cx::size_entry<cx::Iamax>(type, packed);
}
