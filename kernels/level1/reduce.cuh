// One value from whole vectors. An Operation has a Sum with + and a zero, says whether it reads y, is built from the
// parameters after the wait, may declare itself idle, adds packs of either kind to a Sum, and finishes the total. One
// that writes y updates each pack before it is summed. One with best_of in place of sum is told where its packs lie.
#pragma once

#include "level1/sweep.cuh"

namespace cx {

template <typename Operation>
constexpr bool needs_places = requires { typename Operation::SeeksPlace; };

template <typename T, bool Packed, typename Operation>
CX_KERNEL(4)
reduce_kernel(const cx_reduce_params params) {
    using Share = Tile<T, Packed, CX_REDUCE_BATCH(Packed, sizeof(T))>;
    using Sum = typename Operation::Sum;
    constexpr bool reads_y = Operation::reads_y;
    const cx_vectors &vectors = params.vectors;
    const cx_exchange &exchange = params.exchange;
    const unsigned block = exchange_block(exchange);
    const bool works = block < exchange.workers;

    Share tile(vectors, block);
    if (works) {
        tile.prefetch_from(vectors.x, vectors.incx);
        if (reads_y)
            tile.prefetch_from(vectors.y, vectors.incy);
    }
    wait_for_predecessor();
    const Operation operation(params);
    if (operation.idle())
        return;
    const auto deliver = [&](Sum sum, unsigned index) {
        if (params.mailbox)
            publish_to_host(params.mailbox, index, sum);
        else if (thread_index() == 0)
            operation.finish(params, sum);
    };
    if (!works) {
        deliver(gather<Sum>(exchange, 1), 0);
        return;
    }

    // `offset` is that of the batch's first element from the first pack.
    const auto sum_of = [&](const auto &x, [[maybe_unused]] const auto &y, [[maybe_unused]] int64_t offset,
                            [[maybe_unused]] int reach) {
        if constexpr (needs_places<Operation>)
            return operation.best_of(x, offset + vectors.head, reach);
        else
            return operation.sum(x, y);
    };
    Sum sum{};
    visit_fringe<T, Packed>(vectors, [&](int64_t offset) {
        using One = Values<Pack<T, false>, 1>;
        const One x{fringe_element<T>(vectors.x, offset)};
        One y = reads_y ? One{fringe_element<T>(vectors.y, offset)} : One{};
        if constexpr (Operation::writes_y)
            operation.update(x.at[0], y.at[0], static_cast<T *>(vectors.y) + offset);
        sum = sum_of(x, y, offset, 1);
    });
    CX_ROLLED
    for (int64_t index = block; tile.reach > 0; tile = Share(vectors, index += exchange.workers)) {
        const auto x = tile.load(vectors.x, vectors.incx);
        auto y = reads_y ? tile.load(vectors.y, vectors.incy) : typename Share::Batch{};
        if ((index + exchange.workers) * vectors.tile_packs >= vectors.packs)
            admit_successor();
        if constexpr (Operation::writes_y)
            tile.each_pack(vectors.y, vectors.incy,
                           [&](int k, T *address) { operation.update(x.at[k], y.at[k], address); });
        // A batch is summed apart from the total, which keeps long sums accurate.
        sum = sum + sum_of(x, y, tile.first * Share::Load::size, tile.reach);
    }

    admit_successor();
    sum = block_sum(sum);
    if (exchange.splits == 1)
        deliver(sum, block);
    else if (thread_index() == 0)
        publish(exchange, 0, block, sum);
}

template <typename T, typename Operation>
const void *reduce_entry(bool packed) {
    return packed ? kernel_entry<reduce_kernel<T, true, Operation>>()
                  : kernel_entry<reduce_kernel<T, false, Operation>>();
}

// Calls visit(x value, y value) for every element of two batches.
template <typename Load, int Batch, typename Visit>
CX_DEVICE void each_value(const Values<Load, Batch> &x, const Values<Load, Batch> &y, Visit visit) {
    CX_UNROLL
    for (int k = 0; k < Batch; k++) {
        const auto xs = x.at[k].widened(), ys = y.at[k].widened();
        CX_UNROLL
        for (int e = 0; e < Load::size; e++)
            visit(xs.at[e], ys.at[e]);
    }
}

} // namespace cx
