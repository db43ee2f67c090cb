// Products on the ordinary cores, in which a thread holds squares of CX_QUAD by CX_QUAD sums.
#pragma once

#include "level3/epilogue.cuh"

namespace cx {

// Rows of an operand in shared memory.
struct SharedRows {
    const char *first;
    int row_bytes, k_bytes;
    bool along_k, conjugate, is_e5m2 = false;

    template <typename T>
    CX_DEVICE const T *at(int row, int k) const {
        return reinterpret_cast<const T *>(first + (row * row_bytes + k * k_bytes));
    }
};

template <typename Sum>
using Quad = Values<Sum, CX_QUAD>;

// Indexed by k and then by row; sums by column and then by row.
template <typename Sum>
using Square = Values<Quad<Sum>, CX_QUAD>;

// `row` and `k` must lie on a quad's boundary in memory.
template <typename Kind>
CX_DEVICE Square<typename Kind::Sum> load_square(const SharedRows &rows, int row, int k) {
    using T = typename Kind::Input;
    const char *first = reinterpret_cast<const char *>(rows.at<T>(row, k));
    const int line_bytes = rows.along_k ? rows.row_bytes : rows.k_bytes;
    Quad<T> lines[CX_QUAD];
    CX_UNROLL
    for (int line = 0; line < CX_QUAD; line++)
        lines[line] = run_at<CX_QUAD>(reinterpret_cast<const T *>(&first[int{line * line_bytes}]));
    Square<typename Kind::Sum> square;
    const auto fill = [&](bool along_k) {
        CX_UNROLL
        for (int e = 0; e < CX_QUAD * CX_QUAD; e++) {
            const int i = e / CX_QUAD, j = e % CX_QUAD;
            square.at[i].at[j] = conjugate_if(rows.conjugate, Kind::to_sum(along_k ? lines[j].at[i] : lines[i].at[j]));
        }
    };
    if (rows.along_k)
        fill(true);
    else
        fill(false);
    return square;
}

template <typename Sum>
CX_DEVICE void add_outer_product(Square<Sum> &sums, const Quad<Sum> &a, const Quad<Sum> &b) {
    CX_UNROLL
    for (int e = 0; e < CX_QUAD * CX_QUAD; e++) {
        Sum &sum = sums.at[e / CX_QUAD].at[e % CX_QUAD];
        sum = multiply_add(a.at[e % CX_QUAD], b.at[e / CX_QUAD], sum);
    }
}

template <typename Sum>
CX_DEVICE void add_product(Square<Sum> &sums, const Square<Sum> &a, const Square<Sum> &b) {
    CX_UNROLL
    for (int k = 0; k < CX_QUAD; k++)
        add_outer_product(sums, a.at[k], b.at[k]);
}

} // namespace cx
