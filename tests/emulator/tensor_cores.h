// The names of kernels/device/tensor_cores.cuh, for kernels compiled as host C++.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace emulator {

// A copy spoils its target at once, and happens only when it is waited for.
void start_copy(void *shared, const void *global, size_t bytes, size_t unit);
void finish_copies(size_t groups_left);

// Each lane's words of a product, as up to four numbers each.
struct Fragments {
    int word_elements;
    double a[4][4], b[2][4], products[4];
};
void multiply(Fragments &fragments);

} // namespace emulator

namespace cx {

template <int Bytes>
void copy_async(void *shared, const void *global) {
    emulator::start_copy(shared, global, Bytes, Bytes);
}
inline void copy_part_async(void *shared, const void *global, int bytes) {
    emulator::start_copy(shared, global, bytes, CX_PACK_BYTES);
}
void end_copy_group();
template <int Groups>
void wait_for_copies() {
    emulator::finish_copies(Groups);
}

void load_matrices(uint32_t (&words)[4], const void *row, bool transposed);

inline uint32_t round_to_tf32(float value) {
    return isnan(value) ? 0x7fffe000U : (bit_cast<uint32_t>(value) + 0x1000U) & ~0x1fffU;
}

template <typename T, typename Sum, typename Word>
void multiply_fragments(Sum (&sums)[4], const Word (&a)[4], Word b0, Word b1) {
    constexpr int count = std::is_same_v<T, double> ? 1 : 4 / sizeof(T);
    emulator::Fragments fragments;
    fragments.word_elements = count;
    const auto unpack = [](Word word, double *numbers) {
        for (const T element : bit_cast<Values<T, count>>(word).at) {
            if constexpr (std::is_class_v<T>)
                *numbers++ = widen(element);
            else
                *numbers++ = element;
        }
    };
    for (int word = 0; word < 4; word++)
        unpack(a[word], fragments.a[word]);
    unpack(b0, fragments.b[0]);
    unpack(b1, fragments.b[1]);
    emulator::multiply(fragments);
    for (int e = 0; e < 4; e++)
        sums[e] += static_cast<std::conditional_t<std::is_integral_v<Sum>, int, Sum>>(fragments.products[e]);
}

} // namespace cx
