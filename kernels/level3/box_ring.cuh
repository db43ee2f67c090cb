// The warpgroup kernel's ring of stages, and the thread that keeps the copy engine filling it.
#pragma once

#include "device/hopper.cuh"
#include "level3/matrices.cuh"

namespace cx {

// Shared memory: the stages, each warp's staging for c, then a full and an empty barrier for each stage.
template <int Rows>
struct Ring : StageTurn {
    const cx_warpgroup_params &params;
    unsigned first, stage_bytes, staging, barriers;

    CX_DEVICE explicit Ring(const cx_warpgroup_params &given)
        : params(given), first(shared_address(dynamic_shared())),
          stage_bytes((Rows / CX_BOX_ROWS + given.warpgroups) * CX_BOX_BYTES),
          staging(first + given.stages * stage_bytes),
          barriers(staging + given.warpgroups * 4 * CX_WARP_STAGING_BYTES) {}

    CX_DEVICE Barrier full(unsigned index) const { return {barriers + 16 * index}; }
    CX_DEVICE Barrier empty(unsigned index) const { return {barriers + 16 * index + 8}; }
    CX_DEVICE unsigned a_boxes() const { return first + stage * stage_bytes; }
    CX_DEVICE unsigned b_boxes() const { return a_boxes() + Rows / CX_BOX_ROWS * CX_BOX_BYTES; }

    CX_DEVICE void advance() { StageTurn::advance(params.stages); }
};

CX_DEVICE unsigned rank_in_pair(const cx_warpgroup_params &params) {
    return block_index() & (params.cluster_size - 1);
}

// Tiles are taken last to first. Most kernels run first to last, so L2 holds the end of what the one before wrote, and
// then the start of what the next one reads.
template <int Rows>
struct BlockTile {
    int item, row, column;

    CX_DEVICE BlockTile(const cx_warpgroup_params &params, unsigned tile) {
        const TilePlace place(params.tiling, params.tiles - 1 - tile);
        item = static_cast<int>(place.item);
        row = static_cast<int>(place.down * Rows);
        column = static_cast<int>((place.across * params.cluster_size + rank_in_pair(params)) * params.warpgroups *
                                  CX_BOX_ROWS);
    }
};

// This block's copies of one operand, slice after slice. Lines along k are one box; others are a box for each
// CX_BOX_ROWS rows. The blocks of a pair each copy half of every box's lines, for both.
template <typename T>
struct BoxCopier {
    static constexpr int depth = CX_BOX_LINE_BYTES / sizeof(T);
    Box box;
    int count, along_step, line_step;
    unsigned place;

    CX_DEVICE BoxCopier(const cx_tensor_map &map, bool along_k, int item, int first_row, int first_k, int rows,
                        int half)
        : box{map, along_k ? first_k : first_row, along_k ? first_row : first_k, item},
          count(along_k ? 1 : rows / CX_BOX_ROWS), along_step(along_k ? depth : 0), line_step(along_k ? 0 : depth) {
        const int skipped = half * (along_k ? rows : depth) / 2;
        box.line += skipped;
        place = skipped * CX_BOX_LINE_BYTES;
    }

    template <int Most, typename Visit>
    CX_DEVICE void take_slice(Visit visit) {
        CX_UNROLL
        for (int index = 0; index < Most; index++) {
            if (index > 0 && index >= count)
                break;
            visit(Box{box.map, box.along + index * CX_BOX_ROWS, box.line, box.item}, place + index * CX_BOX_BYTES);
        }
        box.along += along_step;
        box.line += line_step;
    }
};

template <typename T, int Rows>
struct TileCopier {
    static constexpr int a_boxes = sizeof(T) == 2 ? Rows / CX_BOX_ROWS : 1, b_boxes = sizeof(T) == 2 ? 2 : 1;
    BoxCopier<T> a, b;

    static CX_DEVICE int first_k(const cx_warpgroup_params &params, const BlockTile<Rows> &tile) {
        return static_cast<int>((params.items_are_splits ? tile.item : block_index() & params.halves_k) *
                                params.slices * BoxCopier<T>::depth);
    }

    CX_DEVICE TileCopier(const cx_warpgroup_params &params, const BlockTile<Rows> &tile)
        : a(params.a_map, params.a_along_k, params.product.a.stride ? tile.item : 0, tile.row, first_k(params, tile),
            Rows, static_cast<int>(rank_in_pair(params))),
          b(params.b_map, params.b_along_k, params.product.b.stride ? tile.item : 0, tile.column, first_k(params, tile),
            params.warpgroups * CX_BOX_ROWS, 0) {}

    CX_DEVICE void prefetch_slice() {
        const auto prefetch_box = [](const Box &box, unsigned) { box.prefetch(); };
        a.template take_slice<a_boxes>(prefetch_box);
        b.template take_slice<b_boxes>(prefetch_box);
    }

    template <bool InPair>
    CX_DEVICE void copy_slices(Ring<Rows> &ring, unsigned slices) {
        CX_ROLLED
        for (unsigned slice = 0; slice < slices; slice++, ring.advance()) {
            const Barrier full = ring.full(ring.stage);
            ring.empty(ring.stage).wait(ring.parity ^ 1);
            full.arrive_expecting(ring.stage_bytes);
            a.template take_slice<a_boxes>([&](const Box &box, unsigned place) {
                InPair ? box.load_for_pair(ring.a_boxes() + place, full) : box.load(ring.a_boxes() + place, full);
            });
            b.template take_slice<b_boxes>(
                [&](const Box &box, unsigned place) { box.load(ring.b_boxes() + place, full); });
        }
    }
};

template <typename T, int Rows>
CX_DEVICE void copy_tiles(const cx_warpgroup_params &params, Ring<Rows> &ring) {
    for (unsigned index = cluster_index(); index < params.tiles; index += params.clusters) {
        TileCopier<T, Rows> copier(params, BlockTile<Rows>(params, index));
        params.cluster_size > 1 ? copier.template copy_slices<true>(ring, params.slices)
                                : copier.template copy_slices<false>(ring, params.slices);
    }
}

} // namespace cx
