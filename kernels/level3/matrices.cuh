// Finding things in a batch of matrices: an item, an element, a block's tile.
#pragma once

#include "device/pack.cuh"
#include "level3.h"

namespace cx {

template <typename Number>
CX_DEVICE constexpr Number least(Number a, Number b) {
    return a < b ? a : b;
}

template <typename Number>
CX_DEVICE constexpr Number greatest(Number a, Number b) {
    return a > b ? a : b;
}

// How much of a stretch of `size` lies within the `left` that remain.
CX_DEVICE int part_within(int64_t left, int size) {
    return left < size ? static_cast<int>(left) : size;
}

CX_DEVICE constexpr int log2_of(size_t power) {
    int log2 = 0;
    while (power >>= 1)
        log2++;
    return log2;
}

struct Division {
    unsigned quotient, remainder;
};

CX_DEVICE Division divide(unsigned number, const cx_divisor &by) {
    const unsigned quotient = (static_cast<unsigned>(uint64_t{number} * by.multiplier >> 32) + number) >> by.shift;
    return {quotient, number - quotient * by.value};
}

// If the matrix is indirect, call this after wait_for_predecessor: that kernel may have written the addresses.
template <typename T>
CX_DEVICE T *element_of(const cx_matrix &matrix, int64_t item, int64_t row, int64_t column) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the host has checked the address
    T *first = matrix.indirect ? static_cast<T *const *>(matrix.address)[item]
                               : static_cast<T *>(const_cast<void *>(matrix.address)) + item * matrix.stride;
    return first + (matrix.offset + row * matrix.row_step + column * matrix.column_step);
}

// Whether lines that start at `first` and every `line_step` elements after it can be moved in packs.
template <typename T>
CX_DEVICE bool has_aligned_lines(const T *first, int64_t element_step, int64_t line_step) {
    return element_step == 1 && (reinterpret_cast<uintptr_t>(first) | line_step * sizeof(T)) % CX_PACK_BYTES == 0;
}

struct TilePlace {
    unsigned item, down, across;

    CX_DEVICE TilePlace(const cx_tiling &tiling, unsigned tile) {
        const Division in_item = divide(tile, tiling.per_item);
        item = in_item.quotient;
        down = in_item.remainder;
        across = 0;
        if (tiling.across > 1) {
            const unsigned band = divide(in_item.remainder / CX_BAND, tiling.down).quotient * CX_BAND;
            const unsigned in_band = in_item.remainder - band * tiling.down.value,
                           width = least<unsigned>(tiling.across - band, CX_BAND);
            down = in_band / width;
            across = band + in_band % width;
        }
    }
};

} // namespace cx
