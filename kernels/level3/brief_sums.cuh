// A small product's bias gradient, for which a second launch would take longer than the sums.
#pragma once

#include "device/team.cuh"
#include "level3/epilogue.cuh"

namespace cx {

// Of a or b, by the blocks after the tiles'. A team of threads takes each row.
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
        with_companion_type<T>(gradient.type, [&](auto type) {
            using V = decltype(type);
            static_cast<V *>(gradient.target)[item * gradient.stride + row] = narrow<V>(sum);
        });
}

} // namespace cx
