// Finding the elements of a cx_band.
#pragma once

#include "device/scalars.cuh"
#include "level2.h"
#include "level3/matrices.cuh"

namespace cx {

// A complex number is whole if it is aligned to its size, and then moves in one access.
template <bool IsWhole = false, typename T>
CX_DEVICE T load_if(bool wanted, const T *address, T otherwise = {}) {
    constexpr int count = sizeof(T) / 4, together = IsWhole ? count : alignof(T) / 4;
    auto words = bit_cast<Values<uint32_t, count>>(otherwise);
    CX_UNROLL
    for (int w = 0; w < count; w += together)
        load_words_if<together>(wanted, reinterpret_cast<const uint32_t *>(address) + w, words.at + w);
    return bit_cast<T>(words);
}

template <bool IsWhole, typename T>
CX_DEVICE void store_number(T *address, T value) {
    if constexpr (IsWhole && sizeof(T) == CX_PACK_BYTES)
        store_16_bytes(address, bit_cast<uint4>(value));
    else if constexpr (IsWhole)
        *reinterpret_cast<uint64_t *>(address) = bit_cast<uint64_t>(value);
    else
        *address = value;
}

// Evenly spaced elements of a row, a column or a vector. Between packed columns, the step itself grows evenly.
template <typename T>
struct Cursor {
    T *address;
    int64_t step;
    int growth;

    CX_DEVICE T *next() {
        T *const now = address;
        address = advanced(address, step);
        step += growth;
        return now;
    }
};

template <typename T, bool IsWhole = false>
struct Band {
    const cx_band &band;

    // Where its row 0 would be.
    CX_DEVICE T *column(int64_t j) const {
        const int64_t offset = j * band.step + (band.curve ? band.curve * (j * (j + 1) >> 1) : 0);
        return advanced(static_cast<T *>(const_cast<void *>(band.address)), offset * int64_t{sizeof(T)});
    }

    CX_DEVICE T *address_of(int64_t i, int64_t j) const { return advanced(column(j), i * int64_t{sizeof(T)}); }

    CX_DEVICE Cursor<T> cursor(int64_t i, int64_t j, bool along_row, int apart) const {
        constexpr int size = sizeof(T);
        const int curve = along_row ? band.curve * apart * (size / 2) : 0;
        return {address_of(i, j), (along_row ? band.step : 1) * int{apart * size} + curve * (2 * j + apart + 1),
                2 * curve * apart};
    }

    // These ranges include their ends.
    CX_DEVICE int64_t first_row(int64_t j) const { return greatest<int64_t>(j - band.above, 0); }
    CX_DEVICE int64_t last_row(int64_t j) const { return least(j + band.below, band.rows - 1); }
    CX_DEVICE int64_t first_column(int64_t i) const { return greatest<int64_t>(i - band.below, 0); }
    CX_DEVICE int64_t last_column(int64_t i) const { return least(i + band.above, band.columns - 1); }

    CX_DEVICE bool has(int64_t i, int64_t j) const { return j < band.columns && i >= first_row(j) && i <= last_row(j); }

    // A unit diagonal is not read. Nothing here uses what it loads, so that several loads can be in flight.
    CX_DEVICE T load(bool is_stored, const T *address, bool on_diagonal) const {
        const bool is_unit = on_diagonal & (band.diagonal == CX_UNIT_DIAGONAL);
        return load_if<IsWhole>(is_stored & !is_unit, address, (is_stored & is_unit) ? unit<T>() : T{});
    }
    CX_DEVICE T meant(T loaded, bool on_diagonal) const {
        return real_if(on_diagonal && band.diagonal == CX_REAL_DIAGONAL, loaded);
    }

    CX_DEVICE void prefetch_column(int64_t j) const {
        const int64_t first = first_row(j), last = last_row(j);
        const auto start = reinterpret_cast<uintptr_t>(address_of(first, j));
        const auto bytes = static_cast<unsigned>((last + 1 - first) * sizeof(T) + start % CX_PACK_BYTES);
        if (j < band.columns && first <= last && bytes >= CX_PACK_BYTES)
            prefetch_run(reinterpret_cast<const void *>(start - start % CX_PACK_BYTES), bytes - bytes % CX_PACK_BYTES);
    }
};

template <typename T>
CX_DEVICE T *element_in(const cx_vector &vector, int64_t index) {
    return static_cast<T *>(vector.address) + index * vector.step;
}

template <typename T>
CX_DEVICE Cursor<T> cursor_in(const cx_vector &vector, int64_t index, int apart) {
    const int64_t step = vector.step * int64_t{sizeof(T)};
    return {advanced(static_cast<T *>(vector.address), index * step), step * apart, 0};
}

// The bits from `first` to `last`, of the lowest 16.
CX_DEVICE unsigned bits_between(int64_t first, int64_t last) {
    const auto below = [](int64_t bit) { return (1U << part_within(greatest<int64_t>(bit, 0), 16)) - 1; };
    return below(last + 1) & ~below(first);
}

} // namespace cx

// Defines a function of CX_BAND_KERNELS or CX_BATCHED_KERNELS. The kernel's name may use T and the function's Flag.
#define CX_WIDE_ENTRY(function, ...)                                                                                   \
    const void *function(cudaDataType type, bool flag) {                                                               \
        return cx::select_wide_kernel(type, [=](auto element) {                                                        \
            const auto entry = []([[maybe_unused]] auto constant) {                                                    \
                using T = decltype(element);                                                                           \
                [[maybe_unused]] constexpr bool Flag = decltype(constant)::value;                                      \
                return cx::kernel_entry<__VA_ARGS__>();                                                                \
            };                                                                                                         \
            return flag ? entry(std::true_type{}) : entry(std::false_type{});                                          \
        });                                                                                                            \
    }
