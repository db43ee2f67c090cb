// A bias gradient, which the warpgroup kernel takes from boxes that are in shared memory anyway.
#pragma once

#include "level3/box_ring.cuh"
#include "level3/brief_sums.cuh"
#include "level3/held_epilogue.cuh"

namespace cx {

template <typename T>
CX_DEVICE float2 widened_word(unsigned address) {
    return widen_bits<T>(*shared_at<uint32_t>(address));
}

CX_DEVICE void add_to(float2 &sums, float2 terms) {
    sums = {sums.x + terms.x, sums.y + terms.y};
}

// Of a or b, while the tensor cores multiply. A thread has two neighbouring rows, and the tiles that read those rows
// take turns with the slices.
template <typename T, int Rows>
struct OperandSums {
    const cx_warpgroup_params &params;
    unsigned next_slice = ~0U;
    float2 first = {}, second = {};

    CX_DEVICE OperandSums(const cx_warpgroup_params &given, const BlockTile<Rows> &tile) : params(given) {
        if (params.gradient.role >= CX_SUMS_OF_A && takes_part(tile))
            next_slice = share_of(tile);
    }

    CX_DEVICE void see(const Ring<Rows> &ring, unsigned slice) {
        if (slice != next_slice)
            return;
        next_slice += params.gradient.shares;
        const unsigned thread = afresh(thread_index()), own_word = thread % CX_WARP * 4;
        // Along k, a thread reads its two lines in an order that keeps lanes in different banks. Across k, it reads its
        // word of every line, wherever the swizzle has put that.
        const unsigned start = (of_a() ? ring.a_boxes() : ring.b_boxes()) +
                               (along_k() ? thread * 2 * CX_BOX_LINE_BYTES : thread / CX_WARP * CX_BOX_BYTES),
                       apart = along_k() ? CX_BOX_LINE_BYTES : CX_BOX_BYTES / 2,
                       step = along_k() ? 4 : CX_BOX_LINE_BYTES + CX_PACK_BYTES,
                       round_step = 8 * (along_k() ? 4 : CX_BOX_LINE_BYTES);
        CX_ROLLED
        for (unsigned round = 0; round < 4 * round_step; round += round_step) {
            CX_UNROLL
            for (unsigned i = 0; i < 8; i++) {
                const unsigned address = start + (own_word ^ (round + i * step));
                add_to(first, widened_word<T>(address));
                add_to(second, widened_word<T>(address + apart));
            }
        }
    }

    CX_DEVICE void write(const BlockTile<Rows> &tile) const {
        if (next_slice == ~0U)
            return;
        const cx_row_sums &gradient = params.gradient;
        const float sums[2] = {first.x + (along_k() ? first.y : second.x), second.y + (along_k() ? second.x : first.y)};
        const int64_t rows = of_a() ? params.product.m : params.product.n,
                      row = (of_a() ? tile.row : tile.column) + 2 * int64_t{thread_index()},
                      part = (block_index() & params.halves_k) * gradient.shares + share_of(tile);
        CX_UNROLL
        for (int e = 0; e < 2; e++) {
            if (row + e < rows)
                write_row_sum<T>(gradient, tile.item * gradient.stride + part * rows + row + e, sums[e]);
        }
    }

  private:
    CX_DEVICE bool of_a() const { return params.gradient.role == CX_SUMS_OF_A; }
    CX_DEVICE bool along_k() const { return sizeof(T) != 2 || (of_a() ? params.a_along_k : params.b_along_k); }
    CX_DEVICE unsigned share_of(const BlockTile<Rows> &tile) const {
        return of_a() ? tile.column / CX_BOX_ROWS >> (params.warpgroups - 1) : tile.row / Rows;
    }
    CX_DEVICE bool takes_part(const BlockTile<Rows> &tile) const {
        return share_of(tile) < params.gradient.shares &&
               2 * CX_WARP * uniform_warp_index() < (of_a() ? Rows : params.warpgroups * CX_BOX_ROWS);
    }
};

struct NoOperandSums {
    template <typename... Unused>
    CX_DEVICE explicit NoOperandSums(const Unused &...) {}
    template <typename... Unused>
    CX_DEVICE void see(const Unused &...) {}
    template <typename Tile>
    CX_DEVICE void write(const Tile &) {}
};

// Of a warp's patch of c, box by box as those wait to be sent. A lane has the rows of one word.
template <typename V, int Rows>
struct OutboxSums {
    static constexpr int box_rows = CX_BOX_LINE_BYTES / sizeof(V);
    float2 of_box[Rows / box_rows] = {};

    CX_DEVICE void see(const Patch &patch, int first_row, unsigned box) {
        const unsigned own_word = afresh(thread_index()) % CX_WARP * 4;
        CX_UNROLL
        for (int line = 0; line < CX_OUTBOX_LINES; line++) {
            const float2 terms =
                widened_word<V>(box + line * CX_BOX_LINE_BYTES + (own_word ^ line % 8 * CX_PACK_BYTES));
            if (line < patch.columns)
                add_to(of_box[first_row / box_rows], terms);
        }
    }

    // Call it after the last box has gone, since showing a box to the copy engine waits for earlier stores.
    CX_DEVICE void write(const cx_warpgroup_params &params, const Patch &patch) const {
        const int row = static_cast<int>(afresh(thread_index()) % CX_WARP * (4 / sizeof(V)));
        float *const part = static_cast<float *>(params.gradient.target) + patch.item * params.gradient.stride +
                            patch.first_column / CX_OUTBOX_LINES * params.product.m + patch.first_row + row;
        CX_UNROLL
        for (int first = 0; first < Rows; first += box_rows) {
            if (patch.columns == 0 || first + row >= patch.rows)
                break;
            if constexpr (is_narrow<V>)
                *reinterpret_cast<float2 *>(part + first) = of_box[first / box_rows];
            else
                part[first] = of_box[first / box_rows].x;
        }
    }
};

} // namespace cx
