// What the two gemv kernels share: a thread's place, the shift of a column's packs, and the way to y.
#pragma once

#include "device/cluster.cuh"
#include "device/exchange.cuh"
#include "device/scalars.cuh"

namespace cx {

struct GemvPlace {
    unsigned lane, group, tile, split;
    bool works;  // this block is not a gatherer
    bool active; // and this thread is in one of its groups

    // Neighbouring blocks differ in tile, except in a cluster.
    CX_DEVICE explicit GemvPlace(const cx_gemv_params &params) {
        const unsigned block = exchange_block(params.exchange);
        const auto quotient = static_cast<unsigned>(uint64_t{block} * params.tiles_reciprocal >> 32);
        split = params.exchange.splits == 1 ? 0 : params.tiles == 1 ? block : quotient;
        tile = block - split * params.tiles;
        if (params.exchange.in_cluster) {
            tile = cluster_index();
            split = block - tile * params.exchange.splits;
        }
        group = thread_index() * params.lanes_reciprocal >> 16;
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

// x, whose type is known only at run time.
template <typename T>
struct GemvInput {
    const void *address;
    int64_t element_step; // bytes

    CX_DEVICE GemvInput(const cx_gemv_params &params, int64_t index)
        : element_step(params.incx *
                       with_companion_type<T>(params.vector_type, [](auto type) { return int64_t{sizeof type}; })) {
        address = advanced(params.x, index * element_step);
    }

    CX_DEVICE Compute<T> read(const cx_gemv_params &params, int64_t offset) const {
        return with_companion_type<T>(params.vector_type, [&](auto type) {
            return widen(load_element(static_cast<const decltype(type) *>(advanced(address, offset * element_step))));
        });
    }
};

// Takes the sums of a row or column to y. Build it after the wait.
template <typename T>
struct GemvOutput {
    using C = Compute<T>;
    const cx_gemv_params &params;
    C alpha, beta;

    CX_DEVICE explicit GemvOutput(const cx_gemv_params &given)
        : params(given), alpha(read_any_scalar<T>(given.alpha)), beta(read_any_scalar<T>(given.beta)) {}

    // With alpha = 0, neither A nor x may be read.
    CX_DEVICE bool needs_sums() const { return !is_zero(alpha); }

    // Writes y at `first`, first + step and so on, as far as first + extent.
    template <int Count>
    CX_DEVICE void write_each(int64_t first, unsigned step, int64_t extent, const Values<C, Count> &sums) const {
        with_companion_type<T>(params.vector_type, [&](auto type) {
            using V = decltype(type);
            V *y = static_cast<V *>(params.y) + first * params.incy;
            CX_UNROLL
            for (int k = 0; k < Count; k++, y = advanced(y, params.incy * step * int64_t{sizeof(V)})) {
                if (int64_t{k} * step >= extent)
                    break;
                const C kept = is_zero(beta) ? C{} : beta * widen(*y);
                *y = narrow<V>(needs_sums() ? multiply_add(alpha, conjugate_if(params.conjugate, sums.at[k]), kept)
                                            : kept);
            }
        });
    }

    CX_DEVICE void write(int64_t index, C sum) const { write_each<1>(index, 0, 1, {sum}); }

    // Adds up term(k, i) over i < terms as the block's part of output first + (k << step_log2), for each k < count.
    // Every thread of the block must call this.
    template <typename Term>
    CX_DEVICE void deliver_tile(unsigned split, int64_t first, unsigned count, unsigned terms, Term term) const {
        const auto index_of = [&](unsigned k) { return first + (k << params.step_log2); };
        CX_SHARED(C, for_cluster, CX_CLUSTER_BYTES / sizeof(C));
        sum_each(count, terms, params.team_log2, term, [&](unsigned k, C sum) {
            if (params.exchange.splits == 1)
                write(index_of(k), sum);
            else if (params.exchange.in_cluster)
                for_cluster[k] = sum;
            else
                publish(params.exchange, index_of(k), split, sum);
        });
        if (params.exchange.in_cluster)
            cluster_sums(for_cluster, count, split, params.exchange.splits,
                         [&](unsigned k, C sum) { write(index_of(k), sum); });
    }

    CX_DEVICE void gather_all(int64_t outputs) const {
        const C sum = gather<C>(params.exchange, outputs);
        const unsigned index = gathered_output(params.exchange);
        if (index < outputs && thread_index() % (1U << params.exchange.team_log2) == 0)
            write(index, sum);
    }
};

} // namespace cx
