// What cx_extras asks for beyond c = alpha sum + beta c, on a run of elements down one column of c.
#pragma once

#include "level3/activations.cuh"
#include "level3/arithmetic.cuh"

namespace cx {

struct Place {
    int64_t item, row, column;
};

template <typename V>
CX_DEVICE V *element_at(const cx_matrix &matrix, const Place &at) {
    return element_of<V>(matrix, at.item, at.row, at.column);
}

CX_DEVICE float scale_at(const cx_scales &scales, int64_t index) {
    return !scales.address ? 1 : scales.address[scales.is_vector ? index : 0];
}

CX_DEVICE bool has_mask(const cx_extras &extras) {
    return CX_RECTIFIES(extras.activation);
}

// V is c's type. A packed run starts at a multiple of its size.
template <typename Result, typename V, bool Packed>
struct ExtraSteps {
    using Store = Pack<V, Packed>;
    using Wide = typename Store::Wide;
    using R = Compute<Result>;
    static constexpr int size = Store::size;

    const cx_extras &extras;
    Place at;

    CX_DEVICE void scale(Wide &sums) const {
        const float of_column = scale_at(extras.column_scales, at.column);
        CX_UNROLL
        for (int e = 0; e < size; e++)
            sums.at[e] *= scale_at(extras.row_scales, at.row + e) * of_column;
    }

    CX_DEVICE Wide load(const cx_matrix &matrix) const {
        return Store::template load<true>(element_at<const V>(matrix, at)).widened();
    }

    CX_DEVICE uint8_t *mask_byte() const { return element_of<uint8_t>(extras.aux, at.item, at.row / 8, at.column); }

    // A shorter run than a byte shares that with other threads.
    CX_DEVICE void store_mask(unsigned bits) const {
        uint8_t *byte = mask_byte();
        if constexpr (size == 8) {
            *byte = static_cast<uint8_t>(bits);
        } else {
            const auto in_word = static_cast<unsigned>(reinterpret_cast<uintptr_t>(byte) % 4);
            const unsigned shift = 8 * in_word + static_cast<unsigned>(at.row % 8);
            replace_bits(reinterpret_cast<uint32_t *>(byte - in_word), ((1U << size) - 1) << shift, bits << shift);
        }
    }

    CX_DEVICE void rectify(Wide &values) const {
        unsigned passing = 0;
        if (extras.activation == CX_RELU_SLOPE) {
            passing = *mask_byte() >> at.row % 8;
        } else {
            CX_UNROLL
            for (int e = 0; e < size; e++)
                passing |= values.at[e] < 0 ? 0 : 1U << e;
            if (extras.aux.address)
                store_mask(passing);
        }
        CX_UNROLL
        for (int e = 0; e < size; e++)
            values.at[e] = passing >> e & 1 ? values.at[e] : 0;
    }

    CX_DEVICE void gate(Wide &values) const {
        using Function = Gelu<R, is_narrow<Result>>;
        const bool is_slope = extras.activation == CX_GELU_SLOPE;
        const Wide inputs = is_slope ? load(extras.aux) : values;
        if (!is_slope && extras.aux.address)
            Store::narrowed(inputs).store(element_at<V>(extras.aux, at));
        Wide factors;
        CX_UNROLL
        for (int e = 0; e < size; e++)
            factors.at[e] = Function::gate(inputs.at[e]);
        if (is_slope) {
            CX_UNROLL
            for (int e = 0; e < size; e++)
                factors.at[e] = Function::slope(inputs.at[e], factors.at[e]);
        }
        CX_UNROLL
        for (int e = 0; e < size; e++)
            values.at[e] *= factors.at[e];
    }

    CX_DEVICE void add_bias_and_activate(Wide &values) const {
        if (extras.bias.address)
            values = values + load(extras.bias);
        if (has_mask(extras))
            rectify(values);
        else if (extras.activation != CX_NO_ACTIVATION)
            gate(values);
    }
};

} // namespace cx
