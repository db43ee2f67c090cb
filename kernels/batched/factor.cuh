// A team of threads at work on one item of a batch. Teams past the batch's end do nothing, but keep in step.
// Kernels admit their successor late, or its waiting blocks would crowd the working ones onto few multiprocessors.
#pragma once

#include "batched.h"
#include "device/team.cuh"
#include "device/tensor_cores.cuh"
#include "level2/band.cuh"

namespace cx {

// Groups of lanes.
struct Team {
    const cx_factor_params &params;
    int size = 1 << params.team_log2, member = static_cast<int>(thread_index()) & (size - 1);
    int lanes = 1 << params.lanes_log2, lane = member & (lanes - 1), groups = size >> params.lanes_log2,
        group = member >> params.lanes_log2;
    int64_t item = (int64_t{block_index()} * block_threads() + thread_index()) >> params.team_log2;
    bool works = item < params.batch;

    CX_DEVICE void sync() const { size > CX_WARP ? sync_block() : sync_warp(); }

    // Calls visit(i) for these rows, in every group.
    template <typename Visit>
    CX_DEVICE void each_row(int first, int end, Visit visit) const {
        CX_ROLLED
        for (int i = first + lane; works && i < end; i += lanes)
            visit(i);
    }

    // Each group works it out for itself, which needs no barrier.
    template <typename Sum, typename Term>
    CX_DEVICE Sum total(Sum sum, int first, int end, Term term) const {
        each_row(first, end, [&](int i) { sum = sum + term(i); });
        return warp_team_sum(sum, params.lanes_log2);
    }

    template <typename Visit>
    CX_DEVICE void each_element(int rows, int columns, Visit visit) const {
        each_row(0, rows, [&](int i) {
            CX_UNROLL_4
            for (int j = group; j < columns; j += groups)
                visit(i, j);
        });
    }
};

// Dividing a zero takes the slow way through a division, and inverses are full of them.
template <typename T>
CX_DEVICE T quotient(T top, T bottom) {
    const T any = (is_zero(top) ? bottom : top) / bottom;
    return is_zero(top) ? top : any;
}

// An item where the team works on it: in its own memory, or `skipped` columns into the team's shared memory.
// NOLINTBEGIN(clang-analyzer-core.*): an item that is absent has no elements to visit
template <typename T, bool InShared>
struct Working {
    using Index = std::conditional_t<InShared, int, int64_t>;
    const Team &team;
    T *home, *first;
    int64_t home_ld;
    Index ld;
    int columns;

    CX_DEVICE Working(const Team &owner, const cx_matrix &matrix, int width, int skipped, bool is_read)
        : team(owner), home(owner.works && width ? element_of<T>(matrix, owner.item, 0, 0) : nullptr), first(home),
          home_ld(matrix.column_step), ld(InShared ? owner.params.m | 1 : static_cast<Index>(home_ld)), columns(width) {
        const cx_factor_params &params = team.params;
        if constexpr (InShared) {
            first = reinterpret_cast<T *>(dynamic_shared() +
                                          unsigned{(thread_index() >> params.team_log2) * params.team_bytes}) +
                    Index{skipped * ld};
            team.each_element(params.m, is_read ? columns : 0,
                              [&](int i, int j) { copy_element(&at(i, j), &home[i + j * home_ld]); });
        }
    }

    CX_DEVICE T &at(int i, int j) const { return first[i + j * ld]; }

    CX_DEVICE void put_back() const {
        if constexpr (InShared)
            team.each_element(team.params.m, columns, [&](int i, int j) { home[i + j * home_ld] = at(i, j); });
    }

    // Calls visit(j, lane, lanes_log2) for the columns from `first`, with as many of a warp's threads to each as the
    // team can spare and its length is worth. Threads without a column get j = -1, since they may have to shuffle.
    template <typename Visit>
    CX_DEVICE void each_column(int first_column, int length, Visit visit) const {
        unsigned lanes_log2 = 0;
        while (lanes_log2 < team.params.lanes_log2 && 8 << lanes_log2 < length &&
               team.size >> (lanes_log2 + 1) >= columns - first_column)
            lanes_log2++;
        CX_ROLLED
        for (int j = first_column + (team.member >> lanes_log2); j - (team.member % CX_WARP >> lanes_log2) < columns;
             j += team.size >> lanes_log2)
            visit(team.works && j < columns ? j : -1, team.member & ((1 << lanes_log2) - 1), lanes_log2);
    }

    // Solves with a triangle of `a`, or of its transpose. A column's threads meet only each other.
    CX_DEVICE void substitute(const Working &a, int order, bool is_upper, bool has_unit_diagonal) const {
        const Index down = team.params.transposed ? a.ld : 1, along = team.params.transposed ? 1 : a.ld;
        each_column(0, order / 2, [&](int j, int lane, unsigned lanes_log2) {
            CX_ROLLED
            for (int step = 0; step < order; step++) {
                const int i = is_upper ? order - 1 - step : step, end = j < 0 ? 0 : is_upper ? order : i;
                const auto element = [&](int l) {
                    return conjugate_if(team.params.a.conjugate, a.first[i * down + l * along]);
                };
                T sum{};
                CX_UNROLL_8
                for (int l = (is_upper ? i + 1 : 0) + lane; l < end; l += 1 << lanes_log2)
                    sum = multiply_add(element(l), at(l, j), sum);
                sum = Real<T>{-1} * warp_team_sum(sum, lanes_log2);
                if (j >= 0 && lane == 0)
                    at(i, j) = has_unit_diagonal ? at(i, j) + sum : quotient(at(i, j) + sum, element(i));
                if (lanes_log2)
                    sync_warp();
            }
        });
    }
};
// NOLINTEND(clang-analyzer-core.*)

CX_DEVICE void finish_loading(const Team &team) {
    end_copy_group();
    wait_for_copies<0>();
    team.sync();
}

// A "sum" that keeps the lesser place. Place 0 is none.
struct FirstPlace {
    unsigned place;

    CX_DEVICE FirstPlace operator+(FirstPlace other) const { return other.place - 1 < place - 1 ? other : *this; }
};

template <typename Diagonal>
CX_DEVICE void report_first_zero(const Team &team, int order, Diagonal diagonal) {
    if (!team.params.infos)
        return;
    const FirstPlace first =
        team.total(FirstPlace{0}, 0, order, [&](int i) { return FirstPlace{is_zero(diagonal(i)) ? i + 1U : 0}; });
    if (team.works && team.member == 0)
        team.params.infos[team.item] = static_cast<int>(first.place);
}

} // namespace cx
