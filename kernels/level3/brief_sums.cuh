// A bias gradient, as the tile kernel and the thin one take it.
#pragma once

#include "device/cluster.cuh"
#include "device/team.cuh"
#include "level3/epilogue.cuh"

namespace cx {

template <typename T, typename Sum>
CX_DEVICE void write_row_sum(const cx_row_sums &gradient, int64_t index, Sum sum) {
    with_companion_type<T>(gradient.type, [&](auto type) {
        using V = decltype(type);
        static_cast<V *>(gradient.target)[index] = narrow<V>(sum);
    });
}

// Of a small a or b, by the blocks after the tiles'. A team of threads takes each row.
template <typename Kind>
CX_DEVICE void sum_operand_rows(const cx_tile_params &params) {
    const cx_product &product = params.product;
    const cx_row_sums &gradient = params.gradient;
    using T = typename Kind::Input;
    const cx_matrix &operand = params.summed;
    const unsigned rows = params.summed_rows, k = static_cast<unsigned>(product.k);
    const unsigned thread = (block_index() - params.tile_blocks) * block_threads() + thread_index(),
                   member = thread & (gradient.shares - 1), output = thread / gradient.shares, item = output / rows,
                   row = output % rows;
    constexpr unsigned batch = 8;
    typename Kind::Sum sum{};
    wait_for_predecessor();
    admit_successor();
    CX_ROLLED
    for (unsigned first = member; item < product.batch && first < k; first += batch * gradient.shares) {
        const T *const address = element_of<const T>(operand, item, row, first);
        T terms[batch] = {};
        CX_UNROLL
        for (unsigned e = 0; e < batch; e++) {
            if (first + e * gradient.shares < k)
                terms[e] = load_element(address + operand.column_step * e * gradient.shares);
        }
        CX_UNROLL
        for (const T &term : terms)
            sum += widen(term);
    }
    sum = warp_team_sum(sum, static_cast<unsigned>(log2_of(gradient.shares)));
    if (item < product.batch && member == 0)
        write_row_sum<T>(gradient, item * gradient.stride + row, sum);
}

// Of c, whose patch lies column by column in `shared`. Unless these sums are a part, which goes `part_start` into the
// item's target, the blocks that share the rows are a cluster. Every thread must call this.
template <typename Result, typename Sum>
CX_CALLED void sum_patch_rows(const cx_row_sums gradient, const Patch patch, int64_t part_start, Sum *shared,
                              int pitch) {
    const unsigned rows = static_cast<unsigned>(patch.rows), threads = 1U << patch.threads_log2;
    const int64_t first = patch.item * gradient.stride + (gradient.parts ? part_start : 0) + patch.first_row;
    const bool in_cluster = gradient.shares > 1 && !gradient.parts;
    const auto write = [&](unsigned row, Sum sum) { write_row_sum<Result>(gradient, first + row, sum); };
    sync_block();
    CX_ROLLED
    for (unsigned row = patch.thread; row < rows; row += threads) {
        Sum sum{};
        CX_UNROLL_4
        for (int column = 0; column < patch.columns; column++)
            sum += shared[column * pitch + row];
        if (in_cluster)
            shared[row] = sum;
        else
            write(row, sum);
    }
    if (in_cluster)
        cluster_sums(shared, rows, block_index() % gradient.shares, gradient.shares, write, threads);
}

} // namespace cx
