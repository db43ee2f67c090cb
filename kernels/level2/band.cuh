// Finding the elements of a cx_band.
#pragma once

#include "device/scalars.cuh"
#include "level2.h"
#include "level3/matrices.cuh"

namespace cx {

template <typename T>
struct Band {
    const cx_band &band;

    // Where its row 0 would be.
    CX_DEVICE T *column(int64_t j) const {
        const int64_t offset = j * band.step + (band.curve ? band.curve * (j * (j + 1) >> 1) : 0);
        return advanced(static_cast<T *>(const_cast<void *>(band.address)), offset * int64_t{sizeof(T)});
    }

    // From column j to the next, in bytes.
    CX_DEVICE int64_t step_after(int64_t j) const { return (band.step + band.curve * (j + 1)) * int64_t{sizeof(T)}; }

    // These ranges include their ends.
    CX_DEVICE int64_t first_row(int64_t j) const { return greatest<int64_t>(j - band.above, 0); }
    CX_DEVICE int64_t last_row(int64_t j) const { return least(j + band.below, band.rows - 1); }
    CX_DEVICE int64_t first_column(int64_t i) const { return greatest<int64_t>(i - band.below, 0); }
    CX_DEVICE int64_t last_column(int64_t i) const { return least(i + band.above, band.columns - 1); }

    CX_DEVICE bool has(int64_t i, int64_t j) const { return j < band.columns && i >= first_row(j) && i <= last_row(j); }

    // A unit diagonal is not read.
    CX_DEVICE T load(const T *address, bool on_diagonal) const {
        if (on_diagonal && band.diagonal == CX_UNIT_DIAGONAL)
            return unit<T>();
        return real_if(on_diagonal && band.diagonal == CX_REAL_DIAGONAL, load_element(address));
    }
    CX_DEVICE T at(int64_t i, int64_t j) const { return load(advanced(column(j), i * int64_t{sizeof(T)}), i == j); }
};

template <typename T>
CX_DEVICE T *element_in(const cx_vector &vector, int64_t index) {
    return static_cast<T *>(vector.address) + index * vector.step;
}

} // namespace cx

// Defines a function of CX_BAND_KERNELS or CX_BATCHED_KERNELS, for the kernel template that follows its name.
#define CX_WIDE_ENTRY(function, ...)                                                                                   \
    const void *function(cudaDataType type) {                                                                          \
        return cx::select_wide_kernel(type, [](auto element) {                                                         \
            using T = decltype(element);                                                                               \
            return cx::kernel_entry<__VA_ARGS__>();                                                                    \
        });                                                                                                            \
    }
