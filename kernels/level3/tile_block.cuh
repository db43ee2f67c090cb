// A block's tile of a product, and what its warps do once a slice is in shared memory.
#pragma once

#include "level3/brief_sums.cuh"
#include "level3/warp_tiles.cuh"

namespace cx {

template <typename Warp>
struct TileBlock {
    using T = typename Warp::Kind::Input;
    using Sum = typename Warp::Sum;
    static constexpr int step_depth = CX_STEP_DEPTH(sizeof(T));

    const cx_tile_params &params;
    unsigned split, first_slice, slices;
    int last_depth;
    Patch patch;
    int warp_row, warp_column, warp_layer;

    CX_DEVICE explicit TileBlock(const cx_tile_params &given, unsigned index = block_index()) : params(given) {
        const Division block = divide(index, params.splits);
        const TilePlace place(params.tiling, params.last_tile ? params.last_tile - block.quotient : block.quotient);
        const int rows = Warp::rows << params.warps_down_log2, columns = Warp::columns << params.warps_across_log2;
        const int64_t first_row = int64_t{place.down} * rows, first_column = int64_t{place.across} * columns;
        split = block.remainder;
        const bool is_last = split + 1 == params.splits.value;
        slices = is_last ? params.last_split_slices : params.split_slices;
        last_depth = is_last ? params.last_depth : 1 << params.depth_log2;
        first_slice = split * params.split_slices;
        if (Epilogue<typename Warp::Kind::Result>::takes_triangles &&
            params.product.a.nonzero_part | params.product.b.nonzero_part) {
            skip_zeros(params.product.a, first_row, rows);
            skip_zeros(params.product.b, first_column, columns);
        }
        patch = {place.item,
                 first_row,
                 first_column,
                 part_within(params.product.m - first_row, rows),
                 part_within(params.product.n - first_column, columns),
                 unsigned{log2_of(Warp::rows)} + params.warps_down_log2,
                 thread_index(),
                 params.threads_log2,
                 params.in_cluster ? split : 0,
                 params.in_cluster ? params.splits.value : 1};
        const int warp = static_cast<int>(thread_index() / CX_WARP);
        warp_row = (warp & ((1 << params.warps_down_log2) - 1)) * Warp::rows;
        warp_column = (warp >> params.warps_down_log2 & ((1 << params.warps_across_log2) - 1)) * Warp::columns;
        warp_layer = warp >> (params.warps_down_log2 + params.warps_across_log2);
    }

    // Only where k is not split.
    CX_DEVICE void skip_zeros(const cx_matrix &input, int64_t first, int size) {
        if (input.nonzero_part == CX_UPPER) {
            first_slice = static_cast<unsigned>(first >> params.depth_log2);
            slices -= first_slice;
        } else if (const auto needed = static_cast<unsigned>((first + size - 1) >> params.depth_log2) + 1;
                   input.nonzero_part == CX_LOWER && needed < slices) {
            slices = needed;
            last_depth = 1 << params.depth_log2;
        }
    }

    // Such a block has only to wait for its predecessor.
    CX_DEVICE bool is_idle() const {
        return Epilogue<typename Warp::Kind::Result>::skips(params.product.epilogue, patch);
    }

    CX_DEVICE int depth_of(unsigned slice) const { return slice + 1 == slices ? last_depth : 1 << params.depth_log2; }

    CX_DEVICE int64_t first_k() const { return int64_t{first_slice} << params.depth_log2; }

    // The operands' rows_at gives the rows that a warp multiplies in the step at some k.
    template <typename A, typename B>
    CX_DEVICE void multiply_slice(Warp &warp, const A &a, const B &b, const char *stage, int depth) const {
        const auto multiply = [&](auto a_along_k, auto b_along_k) {
            CX_ROLLED
            for (int k = warp_layer * step_depth; k < depth; k += step_depth << params.warps_deep_log2)
                warp.add_step(a.template rows_at<a_along_k>(stage, warp_row, k),
                              b.template rows_at<b_along_k>(stage, warp_column, k));
        };
        const auto with_a = [&](auto a_along_k) {
            params.b.along_k ? multiply(a_along_k, std::true_type{}) : multiply(a_along_k, std::false_type{});
        };
        if (warp_row < patch.rows && warp_column < patch.columns)
            params.a.along_k ? with_a(std::true_type{}) : with_a(std::false_type{});
    }

    // The layers of warps, and then the blocks of a cluster, add up their sums in shared memory in a fixed order.
    template <bool MaySumRows, typename Result>
    CX_DEVICE void finish(const Warp &warp, const Epilogue<Result> &epilogue, Sum *shared) const {
        constexpr bool sums_rows = MaySumRows && Epilogue<Result>::activates;
        constexpr int pack_size = CX_PACK_BYTES / sizeof(Sum);
        const int pitch = (Warp::rows << params.warps_down_log2) + pack_size;
        const int layer_size = pitch * (Warp::columns << params.warps_across_log2);
        const auto over_layers = [&](int place, auto count) {
            auto sums = run_at<count>(shared + place);
            CX_ROLLED
            for (int layer = 1; layer < 1 << params.warps_deep_log2; layer++)
                sums = sums + run_at<count>(shared + (layer * layer_size + place));
            return sums;
        };
        const auto over_blocks = [&](int place, auto count) {
            Values<Sum, count> sums{};
            CX_UNROLL_4
            for (unsigned rank = 0; rank < params.splits.value; rank++)
                sums = sums + run_at<count>(static_cast<const Sum *>(in_block(shared, rank)) + place);
            return sums;
        };

        sync_block();
        warp.store(shared + (warp_layer * layer_size + warp_column * pitch + warp_row), pitch);
        sync_block();
        if (!params.in_cluster && !params.warps_deep_log2 && epilogue.can_write_stored(patch))
            return epilogue.write_stored(patch, split * params.split_stride, shared, pitch);
        if (params.in_cluster) {
            CX_ROLLED
            for (int place = static_cast<int>(thread_index()) * pack_size;
                 params.warps_deep_log2 && place < patch.columns * pitch; place += pack_size << params.threads_log2)
                store_run(shared + place, over_layers(place, std::integral_constant<int, pack_size>{}));
            sync_cluster();
        }
        epilogue.write_patch(
            patch, split * params.split_stride,
            [&](int row, int column, auto count) {
                return params.in_cluster ? over_blocks(column * pitch + row, count)
                                         : over_layers(column * pitch + row, count);
            },
            [&]([[maybe_unused]] int row, [[maybe_unused]] int column, [[maybe_unused]] const auto &values) {
                if constexpr (sums_rows)
                    store_run(shared + (column * pitch + row), values);
            });
        if (params.in_cluster) // no block may end while another still reads its memory
            return sync_cluster();
        if constexpr (sums_rows) {
            if (params.gradient.role == CX_SUMS_OF_D)
                sum_patch_rows<Result>(
                    params.gradient, patch,
                    (patch.first_column / Warp::columns >> params.warps_across_log2) * params.product.m, shared, pitch);
        }
    }
};

// The part of a kernel after the wait. multiply(warp) adds the block's slices to its warps' sums.
template <bool MaySumRows, typename Warp, typename Multiply>
CX_DEVICE void compute_tile(const TileBlock<Warp> &block, char *shared, Multiply multiply) {
    using Finish = Epilogue<typename Warp::Kind::Result>;
    Warp warp;
    const Finish epilogue(block.params.product.epilogue);
    epilogue.prefetch_patch(block.patch);
    if (epilogue.needs_sums())
        multiply(warp);
    // The loop needs every register, so the scalars are read again. With doubles, so is the block's place.
    const TileBlock<Warp> again(block.params, afresh(block_index()));
    (sizeof(typename Warp::Sum) >= sizeof(double) ? again : block)
        .template finish<MaySumRows>(warp, Finish(block.params.product.epilogue),
                                     reinterpret_cast<typename Warp::Sum *>(shared));
}

template <typename Kind, typename Multiplied, int Rows, int Columns>
constexpr int warp_sum_bytes = Rows * Columns *
                               (std::is_same_v<Multiplied, double> ? (1 + is_complex<typename Kind::Sum>)*sizeof(double)
                                                                   : sizeof(typename Kind::Sum));

#define CX_TILE_KERNEL(...)                                                                                            \
    CX_KERNEL_OF(CX_BLOCK_WARPS((warp_sum_bytes<__VA_ARGS__>)) * CX_WARP,                                              \
                 CX_RESIDENT_WARPS((warp_sum_bytes<__VA_ARGS__>)) / CX_BLOCK_WARPS((warp_sum_bytes<__VA_ARGS__>)))

// Host side: calls select(rows, columns) with these as integral_constants. Null if the sums would be too many.
template <typename Kind, typename Multiplied, bool Boxed = false, typename Select>
const void *select_warp_tile(int rows, int columns, Select select) {
    const auto if_fitting = [&](auto tile_rows, auto tile_columns) -> const void * {
        if constexpr (warp_sum_bytes<Kind, Multiplied, tile_rows, tile_columns> <=
                      CX_MOST_WARP_SUM_BYTES(is_complex<typename Kind::Sum> && !(Boxed && tile_rows == CX_WARP_ROWS)))
            return select(tile_rows, tile_columns);
        else
            return nullptr;
    };
    const auto with_rows = [&](auto tile_rows) {
        return columns == CX_WARP_COLUMNS ? if_fitting(tile_rows, std::integral_constant<int, CX_WARP_COLUMNS>{})
                                          : if_fitting(tile_rows, std::integral_constant<int, 2 * CX_WARP_COLUMNS>{});
    };
    return rows == CX_WARP_ROWS ? with_rows(std::integral_constant<int, CX_WARP_ROWS>{})
                                : with_rows(std::integral_constant<int, 2 * CX_WARP_ROWS>{});
}

} // namespace cx
