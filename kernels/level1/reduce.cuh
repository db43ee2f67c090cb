// One value from whole vectors. An Operation has a Sum with + and a zero, says whether it reads y, is built from the
// parameters after the wait, may declare itself idle, adds packs of either kind to a Sum, and finishes the total.
#pragma once

#include "level1/sweep.cuh"

namespace cx {

template <typename T, bool Packed, typename Operation>
CX_KERNEL(4)
reduce_kernel(const cx_reduce_params params) {
    using Tiles = Sweep<T, Packed, CX_REDUCE_BATCH>;
    using Load = typename Tiles::Load;
    using Sum = typename Operation::Sum;
    const Tiles tiles{params.vectors};
    const cx_exchange &exchange = params.exchange;
    const unsigned block = exchange_block(exchange);
    const bool works = block < exchange.workers;

    if (works)
        tiles.template prefetch_tile<true, Operation::reads_y>(block);
    begin();
    const Operation operation(params);
    if (operation.idle())
        return;
    if (!works) {
        gather<Sum>(exchange, 1, [&](unsigned, Sum total) { operation.finish(params.result, total); });
        return;
    }

    Sum sum{};
    CX_ROLLED
    for (int64_t tile = block; tile * Tiles::tile_packs < tiles.packs(); tile += exchange.workers) {
        Load x[Tiles::batch] = {}, y[Tiles::batch] = {};
        tiles.each_pack(tile, [&](int k, int64_t pack) {
            x[k] = Load::load(tiles.x(pack));
            if (Operation::reads_y)
                y[k] = Load::load(tiles.y(pack));
        });
        // A batch is summed apart from the total, which keeps long sums accurate. Missing packs are zeros.
        sum = sum + operation.sum(x, y);
    }
    if (const int64_t index = tiles.fringe_element(); index >= 0) {
        using One = Pack<T, false>;
        const One x[1] = {One::load(static_cast<T *>(params.vectors.x) + index)};
        const One y[1] = {Operation::reads_y ? One::load(static_cast<T *>(params.vectors.y) + index) : One{}};
        sum = sum + operation.sum(x, y);
    }

    sum = block_sum(sum);
    if (thread_index() != 0)
        return;
    if (exchange.splits == 1)
        operation.finish(params.result, sum);
    else
        publish(exchange, 0, block, sum);
}

template <typename T, typename Operation>
const void *reduce_entry(bool packed) {
    return packed ? kernel_entry<reduce_kernel<T, true, Operation>>()
                  : kernel_entry<reduce_kernel<T, false, Operation>>();
}

// Calls visit(x value, y value) for every element of two batches.
template <typename Load, int Batch, typename Visit>
CX_DEVICE void each_value(const Load (&x)[Batch], const Load (&y)[Batch], Visit visit) {
    CX_UNROLL
    for (int k = 0; k < Batch; k++) {
        const auto xs = x[k].widened(), ys = y[k].widened();
        CX_UNROLL
        for (int e = 0; e < Load::size; e++)
            visit(xs.at[e], ys.at[e]);
    }
}

} // namespace cx
