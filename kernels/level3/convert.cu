// Sums of matrices whose real types are known only at run time.
#include "device/real_types.cuh"
#include "device/team.cuh"
#include "level3/geam_tile.cuh"

namespace cx {

template <typename Sum>
CX_DEVICE Sum read_real_scalar(const cx_scalar &scalar) {
    Sum value = 0;
    with_real_type<Sum>(scalar.type, [&](auto element) {
        const uint64_t bits = scalar.bits[0];
        memcpy(&element, &bits, sizeof element);
        value = value_of<Sum>(scalar.on_device ? *reinterpret_cast<const decltype(element) *>(bits) : element);
    });
    return value;
}

// The bits of sizes are in the order of their values, with NaN above all.
CX_DEVICE void raise_amax(float *amax, uint32_t bits) {
    CX_UNROLL
    for (unsigned lanes = 1; lanes < CX_WARP; lanes *= 2)
        bits = greatest(bits, shuffled(bits, lanes));
    auto *word = reinterpret_cast<uint32_t *>(amax);
    if (thread_index() % CX_WARP == 0 && bits > load_coherent(word))
        raise_to(word, bits);
}

// An operand whose factor is zero is not read.
template <typename Sum>
CX_KERNEL(sizeof(Sum) == 8 ? 2 : 4)
convert_kernel(const CX_IN_PLACE cx_convert_params params) {
    using Tile = GeamTile<Sum>;
    const Tile tile(params.sum);
    wait_for_predecessor();
    admit_successor();
    typename Tile::Share sums{};
    bool is_first = true;
    CX_ROLLED
    for (int term = 0; term < 2; term++) {
        const cx_matrix &matrix = term ? params.sum.b : params.sum.a;
        const Sum factor = read_real_scalar<Sum>(term ? params.sum.beta : params.sum.alpha);
        if (factor == 0)
            continue;
        typename Tile::Share share{};
        with_real_type<Sum>(term ? params.b_type : params.a_type, [&](auto type) {
            using V = decltype(type);
            V elements[Tile::count] = {};
            tile.template each_element<V>(matrix, Tile::is_turned(matrix),
                                          [&](int e, const V *address) { elements[e] = load_element(address); });
            CX_UNROLL
            for (int e = 0; e < Tile::count; e++)
                share.at[e] = value_of<Sum>(elements[e]);
        });
        share = Tile::is_turned(matrix) ? tile.turned_back(share) : share;
        CX_UNROLL
        for (int e = 0; e < Tile::count; e++)
            sums.at[e] = is_first ? factor * share.at[e] : sums.at[e] + factor * share.at[e];
        is_first = false;
    }
    const Sum scale = params.scale ? *params.scale : 1;
    uint32_t largest = 0;
    with_real_type<Sum>(params.c_type, [&](auto type) {
        using V = decltype(type);
        tile.template each_element<V>(params.sum.c, false, [&](int e, V *address) {
            largest = greatest(largest, bit_cast<uint32_t>(fabsf(static_cast<float>(sums.at[e]))));
            *address = saturated<V>(scale * sums.at[e]);
        });
    });
    if (params.amax)
        raise_amax(params.amax, largest);
}

} // namespace cx

const void *cx_convert_kernel(cudaDataType type) {
    using namespace cx;
    return type == CUDA_R_64F ? kernel_entry<convert_kernel<double>>() : kernel_entry<convert_kernel<float>>();
}
