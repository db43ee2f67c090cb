// A warp's Rows by Columns sums, on tensor cores or on the ordinary ones. add_step multiplies CX_STEP_DEPTH of k from
// shared memory, and store puts the sums there, column by column.
#pragma once

#include "device/tensor_cores.cuh"
#include "level3/quads.cuh"

namespace cx {

CX_DEVICE int lane_index() {
    return static_cast<int>(thread_index() % CX_WARP);
}

// An element of this lane's word, in one half of a step and among eight rows.
template <typename T>
CX_DEVICE const T *element_of_lane(const SharedRows &from, int first_row, int half, int element) {
    constexpr int word = CX_STEP_DEPTH(sizeof(T)) / 8;
    return from.at<T>(first_row + lane_index() / 4, (half * 4 + lane_index() % 4) * word + element);
}

template <typename KindOfProduct, int Rows, int Columns>
struct CoreTile {
    using Kind = KindOfProduct;
    using Sum = typename Kind::Sum;
    static constexpr int rows = Rows, columns = Columns;
    static constexpr int down = Rows / CX_WARP_ROWS, across = Columns / CX_WARP_COLUMNS;
    Square<Sum> sums[across][down] = {};

    static CX_DEVICE int row_of(int square) { return square * CX_WARP_ROWS + lane_index() / 4 * CX_QUAD; }
    static CX_DEVICE int column_of(int square) { return square * CX_WARP_COLUMNS + lane_index() % 4 * CX_QUAD; }

    CX_DEVICE void add_step(const SharedRows &a, const SharedRows &b) {
        CX_ROLLED
        for (int k = 0; k < int{CX_STEP_DEPTH(sizeof(typename Kind::Input))}; k += CX_QUAD) {
            Square<Sum> right[across];
            CX_UNROLL
            for (int j = 0; j < across; j++)
                right[j] = load_square<Kind>(b, column_of(j), k);
            CX_UNROLL
            for (int i = 0; i < down; i++) {
                const Square<Sum> left = load_square<Kind>(a, row_of(i), k);
                CX_UNROLL
                for (int j = 0; j < across; j++)
                    add_product(sums[j][i], left, right[j]);
            }
        }
    }

    CX_DEVICE void store(Sum *first, int pitch) const {
        CX_UNROLL
        for (int e = 0; e < across * down * CX_QUAD; e++) {
            const int j = e / CX_QUAD / down, i = e / CX_QUAD % down, column = e % CX_QUAD;
            store_run(first + ((column_of(j) + column) * pitch + row_of(i)), sums[j][i].at[column]);
        }
    }
};

// By its bit, since arithmetic on doubles would wait for the tensor cores' turn.
template <typename R>
CX_DEVICE R negated_if(bool negates, R value) {
    auto words = bit_cast<Values<uint32_t, sizeof(R) / 4>>(value);
    words.at[sizeof(R) / 4 - 1] ^= negates ? 1U << 31 : 0;
    return bit_cast<R>(words);
}

// `Multiplied` is what the tensor cores take: the inputs' own type, half for fp8, float for TF32, or double.
template <typename KindOfProduct, typename Multiplied, int Rows, int Columns>
struct TensorTile {
    using Kind = KindOfProduct;
    using T = typename Kind::Input;
    using Sum = typename Kind::Sum;
    static constexpr bool in_doubles = std::is_same_v<Multiplied, double>;
    using Word = std::conditional_t<in_doubles, double, uint32_t>;
    static constexpr int rows = Rows, columns = Columns, parts = is_complex<Sum> ? 2 : 1;
    static constexpr int side = 16, down = Rows / side, across = Columns / 8;
    std::conditional_t<in_doubles, double, Sum> sums[across][down][parts][4] = {};

    // The second part is imaginary, or has the second pair of each word of fp8s.
    struct Fragment {
        Word words[is_fp8<T> ? 2 : parts][4];
    };

    // Sixteen rows. A quarter of them is eight rows by half a step; `b` wants each eight's two quarters together.
    template <bool IsB, typename From>
    static CX_DEVICE Fragment load_fragment(const From &from, int row) {
        const auto row_of = [&](int quarter) { return row + (IsB ? quarter / 2 : quarter % 2) * 8; };
        const auto half_of = [](int quarter) { return IsB ? quarter % 2 : quarter / 2; };
        Fragment fragment{};
        if constexpr (is_narrow<T> && std::is_same_v<From, SharedRows>) {
            // Bytes cannot be transposed this way.
            if (from.along_k || sizeof(T) > 1) {
                const int quarter = lane_index() / 8, line = lane_index() % 8,
                          k = half_of(quarter) * int{CX_PACK_BYTES / sizeof(T)};
                load_matrices(
                    fragment.words[0],
                    from.template at<T>(row_of(quarter) + (from.along_k ? line : 0), k + (from.along_k ? 0 : line)),
                    !from.along_k);
                return fragment;
            }
        }
        CX_UNROLL
        for (int quarter = 0; quarter < 4; quarter++) {
            const T *first = element_of_lane<T>(from, row_of(quarter), half_of(quarter), 0);
            if constexpr (is_narrow<T>) {
                Values<T, 4 / sizeof(T)> elements;
                CX_UNROLL
                for (int e = 0; e < int{4 / sizeof(T)}; e++)
                    elements.at[e] = e ? *element_of_lane<T>(from, row_of(quarter), half_of(quarter), e) : *first;
                fragment.words[0][quarter] = bit_cast<Word>(elements);
            } else if constexpr (is_complex<T>) {
                const T element = bit_cast<T>(run_at<2>(&first->re));
                fragment.words[0][quarter] = element.re;
                fragment.words[1][quarter] = negated_if(from.conjugate, element.im);
            } else if constexpr (in_doubles) {
                fragment.words[0][quarter] = *first;
            } else {
                fragment.words[0][quarter] = round_to_tf32(*first);
            }
        }
        return fragment;
    }

    template <bool IsB, typename From>
    static CX_DEVICE Fragment fragment_of(const From &from, int row) {
        Fragment fragment = load_fragment<IsB>(from, row);
        if constexpr (is_fp8<T>) {
            CX_UNROLL
            for (int quarter = 0; quarter < 4; quarter++) {
                fragment.words[1][quarter] = fp8s_as_halves(fragment.words[0][quarter] >> 16, from.is_e5m2);
                fragment.words[0][quarter] = fp8s_as_halves(fragment.words[0][quarter], from.is_e5m2);
            }
        }
        return fragment;
    }

    template <typename From>
    CX_DEVICE void add_step(const From &a, const From &b) {
        Fragment right[across / 2];
        CX_UNROLL
        for (int j = 0; j < across / 2; j++)
            right[j] = fragment_of<true>(b, j * side);
        CX_UNROLL
        for (int i = 0; i < down; i++) {
            Fragment left = fragment_of<false>(a, i * side);
            const auto add = [&](int sum_part, int left_part, int right_part) {
                CX_UNROLL
                for (int j = 0; j < across; j++) {
                    const Word *words = right[j / 2].words[right_part] + j % 2 * 2;
                    multiply_fragments<Multiplied>(sums[j][i][sum_part], left.words[left_part], words[0], words[1]);
                }
            };
            add(0, 0, 0);
            if constexpr (is_fp8<T>)
                add(0, 1, 1);
            if constexpr (parts == 2) {
                add(1, 0, 1);
                add(1, 1, 0);
                CX_UNROLL
                for (Word &word : left.words[1])
                    word = negated_if(true, word);
                add(0, 1, 1);
            }
        }
    }

    CX_DEVICE void store(Sum *first, int pitch) const {
        first += lane_index() % 4 * 2 * pitch + lane_index() / 4;
        CX_UNROLL
        for (int e = 0; e < across * down * 4; e++) {
            const auto &held = sums[e / 4 / down][e / 4 % down];
            Sum &sum = first[(e / 4 / down * 8 + e % 2) * pitch + e / 4 % down * side + e % 4 / 2 * 8];
            if constexpr (parts == 2)
                sum = {static_cast<Real<Sum>>(held[0][e % 4]), static_cast<Real<Sum>>(held[1][e % 4])};
            else
                sum = static_cast<Sum>(held[0][e % 4]);
        }
    }
};

// Tensor cores where the target has them for this type. `Multiplied` is void for the ordinary cores.
template <typename Kind, typename Multiplied, int Rows, int Columns>
using WarpTile =
    std::conditional_t<!std::is_void_v<Multiplied> && (has_every_tensor_type || std::is_same_v<Multiplied, Half> ||
                                                       std::is_same_v<Multiplied, int8_t>),
                       TensorTile<Kind, Multiplied, Rows, Columns>, CoreTile<Kind, Rows, Columns>>;

} // namespace cx
