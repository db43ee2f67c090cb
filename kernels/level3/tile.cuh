// The product for any GPU, size and layout. Only a warp's share of the sums is fixed when this is compiled. The warps'
// arrangement, the slices and the stages are parameters, so a few kernels cover square, thin and deep products alike.
#pragma once

#include "level3/slices.cuh"
#include "level3/tile_block.cuh"

namespace cx {

CX_DEVICE void wait_for_oldest_stage(unsigned stages) {
    static_assert(CX_MOST_STAGES == 3);
    stages == 3 ? wait_for_copies<1>() : wait_for_copies<0>();
}

// Every thread copies its share of each slice.
template <typename Warp, template <typename, int> class Copier>
struct CopyingFeed {
    using T = typename Warp::Kind::Input;
    const TileBlock<Warp> &block;
    const cx_tile_params &params = block.params;
    Copier<T, Warp::rows> a{params.product.a, params.a, block.patch.item, block.patch.first_row, block.first_k()};
    Copier<T, Warp::columns> b{params.product.b, params.b, block.patch.item, block.patch.first_column, block.first_k()};

    CX_DEVICE explicit CopyingFeed(const TileBlock<Warp> &given) : block(given) { set_depth(block.depth_of(0)); }

    CX_DEVICE void set_depth(int depth) {
        a.set_extent(block.patch.rows, depth);
        b.set_extent(block.patch.columns, depth);
    }

    CX_DEVICE void copy_slice(char *stage, unsigned slice) {
        if (slice < block.slices) {
            if (slice + 1 == block.slices && slice > 0)
                set_depth(block.last_depth);
            a.copy_next(stage);
            b.copy_next(stage);
        } else {
            admit_successor();
        }
        end_copy_group();
    }

    CX_DEVICE void multiply(Warp &warp, char *shared) {
        // Warps four apart share a scheduler. One copies while the other multiplies.
        const bool copies_last = params.stages > 2 && thread_index() / CX_WARP / 4 % 2;
        const unsigned lead = params.stages - 1U;
        unsigned written = 0;
        CX_ROLLED
        for (unsigned copied = 0; copied < block.slices + lead; copied++) {
            const unsigned read = written == lead * params.stage_bytes ? 0 : written + params.stage_bytes;
            if (copied >= lead) {
                wait_for_oldest_stage(params.stages);
                sync_block();
            }
            CX_ROLLED
            for (unsigned turn = 0; turn < 2; turn++) {
                if (turn == copies_last)
                    copy_slice(shared + written, copied);
                else if (copied >= lead)
                    block.multiply_slice(warp, a, b, shared + read, block.depth_of(copied - lead));
            }
            written = read;
        }
    }
};

template <typename Warp, template <typename, int> class Copier, bool MaySumRows>
CX_DEVICE void run_tile(const cx_tile_params &params) {
    const TileBlock<Warp> block(params);
    if (block.is_idle())
        return wait_for_predecessor();
    // Addresses in an array may be the previous kernel's work.
    if (params.product.a.indirect || params.product.b.indirect)
        wait_for_predecessor();
    CopyingFeed<Warp, Copier> feed(block);
    if (block_index() < params.early_blocks) {
        feed.a.prefetch_slice();
        feed.b.prefetch_slice();
    }
    wait_for_predecessor();
    compute_tile<MaySumRows>(block, dynamic_shared(), [&](Warp &warp) { feed.multiply(warp, dynamic_shared()); });
}

constexpr bool may_have_fast_doubles = has_every_tensor_type && CX_TARGET / 100 <= CX_LAST_MAJOR_WITH_FAST_DOUBLES;

// Whether the host would ever choose such a kernel on this target.
template <typename Kind, typename Multiplied, bool Shifting>
constexpr bool is_launched = std::is_same_v<Multiplied, double> && std::is_same_v<Real<typename Kind::Sum>, float>
                                 ? may_have_fast_doubles
                                 : has_every_tensor_type || !(Shifting || std::is_same_v<Multiplied, float>);

template <typename Kind, typename Multiplied, int Rows, int Columns, bool Shifting>
CX_TILE_KERNEL(Kind, Multiplied, Rows, Columns)
tile_kernel([[maybe_unused]] const cx_tile_params params) {
    using Warp = WarpTile<Kind, Multiplied, Rows, Columns>;
    if constexpr (is_launched<Kind, Multiplied, Shifting> && Shifting) {
        run_tile<Warp, ShiftingCopier, false>(params);
    } else if constexpr (is_launched<Kind, Multiplied, Shifting>) {
        if constexpr (Rows == CX_WARP_ROWS && Columns == CX_WARP_COLUMNS && sizeof(typename Kind::Input) > 1 &&
                      std::is_floating_point_v<typename Kind::Sum>) {
            if (block_index() >= params.tile_blocks)
                return sum_operand_rows<Kind>(params);
        }
        run_tile<Warp, ExactCopier, true>(params);
    } else {
        never_launched();
    }
}

template <typename Kind, typename Multiplied, bool Shifting = false>
const void *tile_entry(int rows, int columns) {
    return select_warp_tile<Kind, Multiplied>(rows, columns, [](auto tile_rows, auto tile_columns) {
        return kernel_entry<tile_kernel<Kind, Multiplied, tile_rows, tile_columns, Shifting>>();
    });
}

} // namespace cx
