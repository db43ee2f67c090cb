// An epilogue's steps, on a warp's sums where they lie in a warpgroup's registers. Of each four sums, the odd ones are
// a row further down, and the last two eight columns on. The matrices must be aligned, and a mask to its words.
#pragma once

#include "device/hopper.cuh"
#include "level3/epilogue.cuh"

namespace cx {

// The one or two elements that these bits hold.
template <typename V, typename Bits>
CX_DEVICE float2 widen_bits(Bits bits) {
    if constexpr (is_narrow<V>)
        return widen_pair<V>(bits);
    else if constexpr (sizeof bits == sizeof(float))
        return {bit_cast<float>(bits), 0};
    else
        return bit_cast<float2>(bits);
}

template <typename Result, int Rows, bool TakesMasks>
struct HeldEpilogue {
    using Sums = float[Rows / 2];
    using Function = Gelu<float, is_narrow<Result>>;
    static constexpr int count = Rows / CX_WARP;

    const Epilogue<Result> &epilogue;
    const Patch &patch;
    const cx_extras &extras = epilogue.params.extras;
    // The lanes share out the rows' values. A bias stays as loaded, so that nothing waits for it until it is used.
    uint32_t biases[count] = {};
    float row_scales[count] = {}, column_scales[2] = {};

    // Build it before the tile is multiplied.
    CX_DEVICE HeldEpilogue(const Epilogue<Result> &given, const Patch &place) : epilogue(given), patch(place) {
        const int lane = static_cast<int>(patch.thread);
        if (extras.bias.address)
            epilogue.with_type([&](auto type) {
                using Bits = std::conditional_t<sizeof type == 2, uint16_t, uint32_t>;
                const Bits *first = element_of<const Bits>(extras.bias, patch.item, patch.first_row, 0);
                CX_UNROLL
                for (int i = 0; i < count; i++)
                    biases[i] = first[least(i * CX_WARP + lane, patch.rows - 1)];
            });
        if (TakesMasks && extras.activation == CX_RELU_SLOPE && lane < patch.columns)
            prefetch(mask_words(lane));
        if constexpr (is_fp8<Result>) {
            CX_UNROLL
            for (int i = 0; i < count; i++)
                row_scales[i] =
                    scale_at(extras.row_scales, patch.first_row + least(i * CX_WARP + lane, patch.rows - 1));
            CX_UNROLL
            for (int j = 0; j < 2; j++) {
                if (8 * j + lane / 4 < patch.columns)
                    column_scales[j] = scale_at(extras.column_scales, patch.first_column + (8 * j + lane / 4));
            }
        }
    }

    // All that comes before the activation.
    CX_DEVICE void combine(Sums &sums) const {
        float held[count];
        epilogue.with_type([&](auto type) {
            CX_UNROLL
            for (int i = 0; i < count; i++)
                held[i] = widen_bits<decltype(type)>(afresh(biases[i])).x;
        });
        const unsigned first_row = afresh(thread_index()) % 4 * 2;
        CX_UNROLL
        for (int e = 0; e < Rows / 4; e++) {
            const int row = e / 2 * 8 + e % 2;
            const auto of_row = [&](const float (&values)[count]) {
                return value_in_lane(values[row / CX_WARP], row % CX_WARP + first_row);
            };
            const float bias = of_row(held), factor = epilogue.alpha * (is_fp8<Result> ? of_row(row_scales) : 1);
            CX_UNROLL
            for (int j = 0; j < 2; j++) {
                float &sum = sums[e / 2 * 4 + 2 * j + e % 2];
                sum = (is_fp8<Result> ? factor * column_scales[j] : factor) * sum + bias;
            }
        }
        if (epilogue.reads_c())
            with_elements_of(epilogue.params.has_extras ? extras.source : epilogue.params.c, sums,
                             [&](float &sum, float old) { sum += epilogue.beta * old; });
    }

    CX_DEVICE void activate(Sums &sums) const {
        if (extras.activation == CX_RELU) {
            if (TakesMasks && extras.aux.address)
                write_mask(sums);
            CX_UNROLL
            for (float &sum : sums)
                sum = relu(sum);
        } else if (extras.activation == CX_GELU) {
            CX_UNROLL
            for (float &sum : sums)
                sum = Function::value(sum);
        } else if (extras.activation == CX_GELU_SLOPE) {
            with_elements_of(extras.aux, sums,
                             [](float &sum, float x) { sum *= Function::slope(x, Function::gate(x)); });
        } else if (TakesMasks && extras.activation == CX_RELU_SLOPE) {
            apply_mask(sums);
        }
    }

  private:
    CX_DEVICE uint32_t *mask_words(int column) const {
        return reinterpret_cast<uint32_t *>(
            element_of<uint8_t>(extras.aux, patch.item, patch.first_row / 8, patch.first_column + column));
    }

    // A thread has eight sums in each word of its column j. Calls visit(sum, its bit, counted from the thread's first).
    template <typename Visit>
    static CX_DEVICE void each_in_word(Sums &sums, int j, int word, Visit visit) {
        CX_UNROLL
        for (int e = 0; e < 8; e++)
            visit(sums[16 * word + e / 2 * 4 + 2 * j + e % 2], e / 2 * 8 + e % 2);
    }

    CX_DEVICE void write_mask(Sums &sums) const {
        const int lane = static_cast<int>(afresh(thread_index()) % CX_WARP);
        CX_UNROLL
        for (int j = 0; j < 2; j++) {
            uint32_t *const words = mask_words(8 * j + lane / 4);
            const int rows = lane % 4 == 0 && 8 * j + lane / 4 < patch.columns ? patch.rows : 0;
            uint32_t last_bits = 0;
            CX_UNROLL
            for (int word = 0; word < count; word++) {
                uint32_t bits = 0;
                each_in_word(sums, j, word, [&](float sum, int bit) { bits |= sum < 0 ? 0 : 1U << bit; });
                bits <<= lane % 4 * 2;
                bits |= shuffle_xor(bits, 1);
                bits |= shuffle_xor(bits, 2);
                if (32 * (word + 1) <= rows)
                    words[word] = bits;
                last_bits = word == rows / 32 ? bits : last_bits;
            }
            if (const uint32_t owned = (1U << rows % 32) - 1)
                replace_bits(words + rows / 32, owned, last_bits & owned);
        }
    }

    CX_DEVICE void apply_mask(Sums &sums) const {
        const int lane = static_cast<int>(afresh(thread_index()) % CX_WARP);
        uint32_t bits[2][count] = {};
        CX_UNROLL
        for (int j = 0; j < 2; j++) {
            const uint32_t *const words = mask_words(8 * j + lane / 4);
            CX_UNROLL
            for (int word = 0; word < count; word++)
                load_words_if<1>(8 * j + lane / 4 < patch.columns && 32 * word < patch.rows, words + word,
                                 &bits[j][word]);
        }
        CX_UNROLL
        for (int e = 0; e < 2 * count; e++) {
            const uint32_t own = bits[e % 2][e / 2] >> lane % 4 * 2;
            each_in_word(sums, e % 2, e / 2, [&](float &sum, int bit) {
                if (!(afresh(own) >> bit & 1))
                    sum = 0;
            });
        }
    }

    // Calls visit(sum, the matrix's element in its place), a batch of loads at a time.
    template <typename Visit>
    CX_DEVICE void with_elements_of(const cx_matrix &matrix, Sums &sums, Visit visit) const {
        const int lane = static_cast<int>(afresh(thread_index()) % CX_WARP), row = lane % 4 * 2;
        const int reach[2] = {lane / 4 < patch.columns ? patch.rows - row : 0,
                              lane / 4 + 8 < patch.columns ? patch.rows - row : 0};
        constexpr int batch = sizeof(Result) == 2 ? 16 : 8;
        CX_UNROLL
        for (int first = 0; first < Rows / 4; first += batch) {
            float2 values[batch];
            epilogue.with_type([&](auto type) {
                using V = decltype(type);
                using Pair = std::conditional_t<is_narrow<V>, uint32_t, uint64_t>;
                const V *left =
                    element_of<const V>(matrix, patch.item, patch.first_row + row, patch.first_column + lane / 4);
                const V *const columns[2] = {left, left + 8 * matrix.column_step};
                Pair pairs[batch] = {};
                CX_UNROLL
                for (int e = first; e < first + batch; e++) {
                    if (e / 2 * 8 < reach[e % 2])
                        pairs[e - first] = load_element(reinterpret_cast<const Pair *>(columns[e % 2] + e / 2 * 8));
                }
                CX_UNROLL
                for (int e = 0; e < batch; e++)
                    values[e] = widen_bits<V>(pairs[e]);
            });
            CX_UNROLL
            for (int e = 0; e < batch; e++) {
                visit(sums[2 * (first + e)], values[e].x);
                visit(sums[2 * (first + e) + 1], values[e].y);
            }
        }
    }
};

} // namespace cx
