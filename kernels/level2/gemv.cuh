// What the two gemv kernels share: a thread's place, the shift of a column's packs, and the way to y.
#pragma once

#include "device/exchange.cuh"
#include "device/scalars.cuh"

namespace cx {

struct GemvPlace {
    unsigned lane, group, tile, split;
    bool works;  // this block is not a gatherer
    bool active; // and this thread is in one of its groups

    // Neighbouring blocks read neighbouring memory: they differ in tile without transpose, and in split with it.
    CX_DEVICE GemvPlace(const cx_gemv_params &params, bool tiles_adjoin) {
        const unsigned block = exchange_block(params.exchange);
        const unsigned adjoining = tiles_adjoin ? params.tiles : params.exchange.splits;
        const unsigned slow = block / adjoining, fast = block - slow * adjoining;
        tile = tiles_adjoin ? fast : slow;
        split = tiles_adjoin ? slow : fast;
        group = thread_index() / params.lanes;
        lane = thread_index() - group * params.lanes;
        works = block < params.exchange.workers;
        active = works && group < params.groups;
    }
};

// How many elements before its first row a column's first aligned pack begins. Only the column's low bits matter.
template <typename T, bool Packed>
CX_DEVICE int column_shift(const cx_gemv_params &params, unsigned column) {
    const auto first = static_cast<unsigned>(reinterpret_cast<uintptr_t>(params.A) / sizeof(T));
    return static_cast<int>((first + column * static_cast<unsigned>(params.lda)) % Pack<T, Packed>::size);
}

template <typename T>
CX_DEVICE Compute<T> read_x(const cx_gemv_params &params, int64_t index) {
    return with_companion_type<T>(params.vector_type, [&](auto type) {
        return widen(static_cast<const decltype(type) *>(params.x)[index * params.incx]);
    });
}

// Takes the sums of a row or column to y. Build it after the wait.
template <typename T>
struct GemvOutput {
    using C = Compute<T>;
    const cx_gemv_params &params;
    C alpha, beta;

    CX_DEVICE explicit GemvOutput(const cx_gemv_params &given)
        : params(given), alpha(read_scalar<T>(given.alpha)), beta(read_scalar<T>(given.beta)) {}

    // With alpha = 0, neither A nor x may be read.
    CX_DEVICE bool needs_sums() const { return !is_zero(alpha); }

    CX_DEVICE void write(int64_t index, C sum) const {
        with_companion_type<T>(params.vector_type, [&](auto type) {
            using V = decltype(type);
            V *y = static_cast<V *>(params.y) + index * params.incy;
            const C kept = is_zero(beta) ? C{} : beta * widen(*y);
            *y = narrow<V>(needs_sums() ? multiply_add(alpha, conjugate_if(params.conjugate, sum), kept) : kept);
        });
    }

    CX_DEVICE void deliver(int64_t index, unsigned split, C sum) const {
        if (params.exchange.splits == 1)
            write(index, sum);
        else
            publish(params.exchange, index, split, sum);
    }

    CX_DEVICE void gather_all(int64_t outputs) const {
        gather<C>(params.exchange, outputs, [&](unsigned index, C sum) { write(index, sum); });
    }
};

} // namespace cx
