// A team of threads at work on one item of a batch. Teams past the batch's end do nothing, but keep in step.
#pragma once

#include "batched.h"
#include "device/team.cuh"
#include "device/tensor_cores.cuh"
#include "level2/band.cuh"

namespace cx {

struct Team {
    const cx_factor_params &params;
    int size = 1 << params.team_log2, member = static_cast<int>(thread_index()) & (size - 1);
    int64_t item = (int64_t{block_index()} * block_threads() + thread_index()) >> params.team_log2;
    bool works = item < params.batch;

    CX_DEVICE void sync() const { size > CX_WARP ? sync_block() : sync_warp(); }

    // Every thread gets its team's.
    template <typename Sum>
    CX_DEVICE Sum total(Sum sum) const {
        sum = team_sum(sum, params.team_log2);
        if (size > CX_WARP)
            sync_block();
        return sum;
    }

    // Calls visit(i, j) for the rows and columns in these ranges, with neighbouring threads down a column.
    template <typename Visit>
    CX_DEVICE void each_element(int first_row, int rows, int first_column, int columns, Visit visit) const {
        const int lanes = least(size, int{CX_WARP});
        CX_ROLLED
        for (int i = first_row + (member & (lanes - 1)); works && i < rows; i += lanes) {
            CX_UNROLL_4
            for (int j = first_column + member / CX_WARP; j < columns; j += size / lanes)
                visit(i, j);
        }
    }
};

// An item where the team works on it: in shared memory, `skipped` columns into the team's share, if there is any.
template <typename T>
struct Working {
    const Team &team;
    T *home, *first;
    int64_t home_ld, ld;
    int columns;

    CX_DEVICE Working(const Team &owner, const cx_matrix &matrix, int width, int skipped)
        : team(owner), home(owner.works && width ? element_of<T>(matrix, owner.item, 0, 0) : nullptr), first(home),
          home_ld(matrix.column_step), ld(home_ld), columns(width) {
        const cx_factor_params &params = team.params;
        if (!params.team_bytes)
            return;
        ld = params.m | 1;
        first =
            reinterpret_cast<T *>(dynamic_shared() + size_t{thread_index() >> params.team_log2} * params.team_bytes) +
            skipped * ld;
        team.each_element(0, params.m, 0, columns,
                          [&](int i, int j) { copy_element(&at(i, j), &home[i + j * home_ld]); });
        end_copy_group();
        wait_for_copies<0>();
    }

    CX_DEVICE T &at(int i, int j) const { return first[i + j * ld]; }

    CX_DEVICE void put_back() const {
        if (first != home)
            team.each_element(0, team.params.m, 0, columns, [&](int i, int j) { home[i + j * home_ld] = at(i, j); });
    }
};

// From 1, or 0 if there is none.
template <typename Diagonal>
CX_DEVICE int first_zero(int order, Diagonal diagonal) {
    int place = 0;
    for (int i = order; i > 0; i--)
        place = is_zero(diagonal(i - 1)) ? i : place;
    return place;
}

} // namespace cx
