// A team of threads at work on one item of a batch. Teams past the batch's end do nothing, but keep in step.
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

// An item where the team works on it: in its own memory, or `skipped` columns into the team's shared memory.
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
                                          size_t{(thread_index() >> params.team_log2) * params.team_bytes}) +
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

    // Takes factor(i) times row k from each row i in a range that lacks k, from `first_column` on.
    template <typename Factor>
    CX_DEVICE void eliminate(int k, int first_row, int end_row, int first_column, Factor factor) const {
        constexpr int batch = 4;
        team.each_row(first_row, first_column + team.group < columns ? end_row : 0, [&](int i) {
            const T negated = Real<T>{-1} * factor(i);
            CX_ROLLED
            for (int j = first_column + team.group; j < columns; j += batch * team.groups) {
                T values[batch] = {};
                CX_UNROLL
                for (int e = 0; e < batch && j + e * team.groups < columns; e++)
                    values[e] = multiply_add(negated, at(k, j + e * team.groups), at(i, j + e * team.groups));
                CX_UNROLL
                for (int e = 0; e < batch && j + e * team.groups < columns; e++)
                    at(i, j + e * team.groups) = values[e];
            }
        });
    }

    // Solves with the lower or upper triangle of element(i, j).
    template <typename Element>
    CX_DEVICE void substitute(int order, bool is_upper, bool has_unit_diagonal, Element element) const {
        CX_ROLLED
        for (int step = 0; step < order; step++) {
            const int k = is_upper ? order - 1 - step : step;
            team.sync();
            eliminate(k, is_upper ? 0 : k + 1, is_upper ? k : order, 0,
                      [&](int i) { return has_unit_diagonal ? element(i, k) : element(i, k) / element(k, k); });
        }
        team.each_element(order, has_unit_diagonal ? 0 : columns,
                          [&](int i, int j) { at(i, j) = at(i, j) / element(i, i); });
    }
};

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
