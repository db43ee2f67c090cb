// A block's solution with one small lower triangle. Substitution is a long chain of steps, so a block that has to wait
// for its right-hand side inverts the triangle meanwhile. An inverse can lose accuracy that substitution keeps, so its
// solution stands only if the residual is as small as substitution's would be.
#pragma once

#include "device/team.cuh"
#include "level2/band.cuh"

namespace cx {

template <typename T>
struct RowPart {
    T elements[CX_SOLVED_ROWS(sizeof(T)) * CX_SOLVED_ROWS(sizeof(T)) / CX_THREADS];
    unsigned stored;
};

// A team of neighbouring threads takes each row of a square, and its members take the columns in turn.
template <typename T>
struct RowShare {
    static constexpr int side = CX_SOLVED_ROWS(sizeof(T)), team = CX_THREADS / side, count = side / team;
    int row = static_cast<int>(thread_index()) / team, member = static_cast<int>(thread_index()) % team;

    // This thread's terms. What is not stored adds nothing, even where x is not finite.
    CX_DEVICE T times(const RowPart<T> &part, const T *x) const {
        T sums[2] = {};
        CX_UNROLL
        for (int e = 0; e < count; e++) {
            const T next = multiply_add(part.elements[e], x[e * team + member], sums[e % 2]);
            sums[e % 2] = part.stored >> e & 1 ? next : sums[e % 2];
        }
        return sums[0] + sums[1];
    }

    template <typename Sum>
    static CX_DEVICE Sum total(Sum sum) {
        return warp_team_sum(sum, log2_of(team));
    }
};

// Every thread of the block must call each function. b and x are those of the thread's row.
template <typename T>
struct OwnTriangle : RowShare<T> {
    using R = Real<T>;
    using RowShare<T>::side, RowShare<T>::team, RowShare<T>::count, RowShare<T>::row, RowShare<T>::member;
    static constexpr int pitch = side + team, shared_elements = (side + 2) * pitch;

    RowPart<T> own;
    T *shared;
    int rows;

    CX_DEVICE T &at(int i, int j) const { return shared[i * pitch + j]; }

    // Row by row, so that the whole block sees it.
    CX_DEVICE const T *spread(T value, int vector) const {
        if (member == 0)
            at(side + vector, row) = value;
        sync_block();
        return &at(side + vector, 0);
    }

    CX_DEVICE void store() const {
        CX_UNROLL
        for (int e = 0; e < count; e++)
            at(row, e * team + member) = e * team + member == row && row >= rows ? unit<T>() : own.elements[e];
        sync_block();
    }

    // Joins the inverses of diagonal blocks of order Half, in pairs.
    template <int Half = 1>
    CX_DEVICE void join_inverses() const {
        constexpr int width = least(Half, 4), across = Half / width;
        const int thread = static_cast<int>(thread_index()), corner = thread / (across * Half) * 2 * Half;
        const int i = corner + Half + thread / across % Half, j = corner + thread % across;
        CX_ROLLED
        for (int from = corner; from <= corner + Half; from += Half) {
            T sums[width] = {};
            CX_UNROLL_4
            for (int l = from; corner < side && l < from + Half; l++) {
                CX_UNROLL
                for (int c = 0; c < width; c++)
                    sums[c] = multiply_add(at(i, l), at(l, j + c * across), sums[c]);
            }
            sync_block();
            CX_UNROLL
            for (int c = 0; corner < side && c < width; c++)
                at(i, j + c * across) = from == corner ? R{-1} * sums[c] : sums[c];
            sync_block();
        }
        if constexpr (2 * Half < side)
            join_inverses<2 * Half>();
    }

    CX_DEVICE void invert() const {
        store();
        if (const int i = static_cast<int>(thread_index()); i < side)
            at(i, i) = unit<T>() / at(i, i);
        sync_block();
        join_inverses();
    }

    // Refines x a few times if need be.
    CX_DEVICE bool solve_with_inverse(T b, T &x) const {
        constexpr R tolerance = sizeof(R) == 4 ? R(0x1p-21) : R(0x1p-50);
        T residual = b;
        CX_ROLLED
        for (int tries = 0; tries < 3; tries++) {
            const T *left = spread(residual, 0);
            T steps[2] = {};
            CX_UNROLL
            for (int e = 0; e < count; e++)
                steps[e % 2] = multiply_add(at(row, e * team + member), left[e * team + member], steps[e % 2]);
            x = x + this->total(steps[0] + steps[1]);
            const T *found = spread(x, 1);
            T sums[2] = {};
            R sizes[2] = {};
            CX_UNROLL
            for (int e = 0; e < count; e++) {
                sums[e % 2] = multiply_add(own.elements[e], found[e * team + member], sums[e % 2]);
                sizes[e % 2] += size_of(own.elements[e]) * size_of(found[e * team + member]);
            }
            residual = b + R{-1} * this->total(sums[0] + sums[1]);
            const R bound = tolerance * this->total(sizes[0] + sizes[1]);
            if (!any_in_block(!(size_of(residual) <= bound && isfinite(bound))))
                return true;
        }
        return false;
    }

    // One warp does it, with a row or two to a lane. Only the final quotient is a division, which is too slow for the
    // chain of steps.
    CX_DEVICE T substitute(T b, int width) const {
        constexpr int parts = side / CX_WARP;
        const int lane = static_cast<int>(thread_index());
        store();
        const T inverse = R{-1} * (unit<T>() / at(row, row));
        if (member == 1)
            at(side + 1, row) = inverse;
        T *const x = const_cast<T *>(spread(b, 0));
        if (lane < CX_WARP) {
            T left[parts];
            CX_UNROLL
            for (int part = 0; part < parts; part++)
                left[part] = x[part * CX_WARP + lane];
            CX_UNROLL
            for (int part = 0; part < parts; part++) {
                CX_UNROLL_8
                for (int pivot = part * CX_WARP; pivot < least(rows, (part + 1) * CX_WARP); pivot++) {
                    const T solved = at(side + 1, pivot) * shuffled(left[part], lane ^ pivot % CX_WARP);
                    CX_UNROLL
                    for (int lower = part; lower < parts; lower++) {
                        const T next = multiply_add(at(lower * CX_WARP + lane, pivot), solved, left[lower]);
                        left[lower] =
                            static_cast<unsigned>(lower * CX_WARP + lane - pivot - 1) < static_cast<unsigned>(width)
                                ? next
                                : left[lower];
                    }
                }
                x[part * CX_WARP + lane] = left[part];
            }
        }
        sync_block();
        return is_one(at(row, row)) ? x[row] : x[row] / at(row, row);
    }
};

} // namespace cx
