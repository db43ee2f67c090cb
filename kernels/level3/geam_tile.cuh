// A square of a matrix, as one block holds it. An operand whose rows are contiguous is read that way and turned in
// shared memory.
#pragma once

#include "device/scalars.cuh"
#include "level3/matrices.cuh"

namespace cx {

// One thread's share of a block's tile: one row, at every `apart`-th column.
template <typename T>
struct GeamTile {
    static constexpr int side = CX_GEAM_TILE(sizeof(T)), apart = CX_THREADS / side, count = side / apart;
    using Share = Values<T, count>;

    TilePlace place;
    int rows, columns;
    int fast = static_cast<int>(thread_index() % side), slow = static_cast<int>(thread_index() / side);

    CX_DEVICE explicit GeamTile(const cx_geam_params &params)
        : place(params.tiling, block_index()), rows(part_within(params.m - int64_t{place.down} * side, side)),
          columns(part_within(params.n - int64_t{place.across} * side, side)) {}

    static CX_DEVICE bool is_turned(const cx_matrix &matrix) { return matrix.row_step != 1 && matrix.column_step == 1; }

    // Calls visit(e, address) for the elements of the share that exist, or of the transposed tile's if `turned`.
    template <typename Stored = T, typename Visit>
    CX_DEVICE void each_element(const cx_matrix &matrix, bool turned, Visit visit) const {
        if (fast >= (turned ? columns : rows))
            return;
        const int reach = (turned ? rows : columns) - slow;
        const int64_t step = opaque((turned ? matrix.row_step : matrix.column_step) * apart * int64_t{sizeof(Stored)});
        Stored *address = element_of<Stored>(matrix, place.item, int64_t{place.down} * side + (turned ? slow : fast),
                                             int64_t{place.across} * side + (turned ? fast : slow));
        CX_UNROLL
        for (int e = 0; e < count; e++, address = advanced(address, step)) {
            if (e * apart < reach)
                visit(e, address);
        }
    }

    // Every thread of the block must call this.
    CX_DEVICE Share load(const cx_matrix &matrix) const {
        Share share{};
        each_element(matrix, is_turned(matrix), [&](int e, const T *address) { share.at[e] = load_element(address); });
        return is_turned(matrix) ? turned_back(share) : share;
    }

    // The same.
    CX_DEVICE Share turned_back(Share share) const {
        constexpr int pitch = side + (is_narrow<T> ? 4 / sizeof(T) : 1);
        CX_SHARED(T, shared, side * pitch);
        CX_UNROLL
        for (int e = 0; e < count; e++)
            shared[fast * pitch + slow + e * apart] = share.at[e];
        sync_block();
        CX_UNROLL
        for (int e = 0; e < count; e++)
            share.at[e] = shared[(slow + e * apart) * pitch + fast];
        sync_block();
        return share;
    }

    CX_DEVICE void store(const cx_matrix &matrix, const Share &share) const {
        each_element(matrix, false, [&](int e, T *address) { *address = share.at[e]; });
    }
};

} // namespace cx
