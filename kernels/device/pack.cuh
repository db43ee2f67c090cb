// What one load brings: 16 aligned bytes when Packed, else one element. Kernels are written once over both.
#pragma once

#include "device/elements.cuh"

namespace cx {

// Values in the compute type, as an array that can be returned.
template <typename C, int Count>
struct Values {
    C at[Count];
};

template <typename T, int Count>
CX_DEVICE Values<T, Count> operator+(Values<T, Count> a, const Values<T, Count> &b) {
    CX_UNROLL
    for (int e = 0; e < Count; e++)
        a.at[e] = a.at[e] + b.at[e];
    return a;
}

template <typename T, bool Packed>
struct Pack {
    static constexpr int size = Packed ? CX_PACK_BYTES / sizeof(T) : 1;
    using Wide = Values<Compute<T>, size>;

    // Kept as loaded until used, so that loads in flight take the fewest registers.
    std::conditional_t<Packed, uint4, T> raw;

    template <bool ThroughL1 = false>
    static CX_DEVICE Pack load(const T *address) {
        if constexpr (Packed)
            return {load_16_bytes<ThroughL1>(address)};
        else
            return {load_element(address)};
    }

    CX_DEVICE void store(T *address) const {
        if constexpr (Packed)
            store_16_bytes(address, raw);
        else
            *address = raw;
    }

    CX_DEVICE Wide widened() const {
        if constexpr (!Packed) {
            return {{widen(raw)}};
        } else if constexpr (!is_narrow<T>) {
            return bit_cast<Wide>(raw);
        } else {
            const auto words = bit_cast<Values<uint32_t, 4>>(raw);
            Wide wide;
            CX_UNROLL
            for (int e = 0; e < size; e += 2) {
                const float2 pair = widen_pair<T>(words.at[word_of(e)] >> shift_of(e));
                wide.at[e] = pair.x;
                wide.at[e + 1] = pair.y;
            }
            return wide;
        }
    }

    static CX_DEVICE Pack narrowed(const Wide &wide) {
        if constexpr (!Packed) {
            return {narrow<T>(wide.at[0])};
        } else if constexpr (!is_narrow<T>) {
            return {bit_cast<uint4>(wide)};
        } else {
            Values<uint32_t, 4> words{};
            CX_UNROLL
            for (int e = 0; e < size; e += 2)
                words.at[word_of(e)] |= narrow_pair<T>({wide.at[e], wide.at[e + 1]}) << shift_of(e);
            return {bit_cast<uint4>(words)};
        }
    }

    // A mask for masked() that keeps elements first <= e < end.
    static CX_DEVICE uint4 mask(int first, int end) {
        const auto bits_below = [](int element, int word) -> uint32_t {
            const int bits = element * 8 * static_cast<int>(sizeof(T)) - 32 * word;
            return ~static_cast<uint32_t>(~uint64_t{0} << (bits < 0 ? 0 : bits > 32 ? 32 : bits));
        };
        Values<uint32_t, 4> words;
        CX_UNROLL
        for (int word = 0; word < 4; word++)
            words.at[word] = bits_below(end, word) & ~bits_below(first, word);
        return bit_cast<uint4>(words);
    }
    CX_DEVICE Pack masked(uint4 keep) const {
        return {{raw.x & keep.x, raw.y & keep.y, raw.z & keep.z, raw.w & keep.w}};
    }

  private:
    static CX_DEVICE constexpr int word_of(int element) { return element * static_cast<int>(sizeof(T)) / 4; }
    static CX_DEVICE constexpr int shift_of(int element) { return element * static_cast<int>(sizeof(T)) % 4 * 8; }
};

} // namespace cx
