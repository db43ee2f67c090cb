// Sums of matrices whose real types are known only at run time.
#include "device/team.cuh"
#include "level3/geam_tile.cuh"

namespace cx {

// Calls visit(V{}) with the type that `tag` names. Only a Sum of double takes doubles and int32s.
template <typename Sum, typename Visit>
CX_DEVICE void with_real_type(int tag, Visit visit) {
    if constexpr (std::is_same_v<Sum, double>) {
        if (tag == CUDA_R_64F)
            return visit(double{});
        if (tag == CUDA_R_32I)
            return visit(int32_t{});
    }
    switch (tag) {
    case CUDA_R_8I: return visit(int8_t{});
    case CUDA_R_8F_E4M3: return visit(E4M3{});
    case CUDA_R_8F_E5M2: return visit(E5M2{});
    case CUDA_R_16F: return visit(Half{});
    case CUDA_R_16BF: return visit(Bfloat16{});
    default: return visit(float{});
    }
}

template <typename Sum, typename V>
CX_DEVICE Sum value_of(V element) {
    if constexpr (std::is_class_v<V>)
        return widen(element);
    else
        return static_cast<Sum>(element); // NOLINT(bugprone-signed-char-misuse,cert-str34-c)
}

// Rounds to nearest. NaN is 0 as an integer.
template <typename V, typename Sum>
CX_DEVICE V saturated(Sum value) {
    const auto within = [&](Sum low, Sum high) { return value < low ? low : value > high ? high : value; };
    if constexpr (std::is_integral_v<V>) {
        constexpr Sum limit = Sum(1U << (8 * sizeof(V) - 1));
        return isnan(value) ? V{} : static_cast<V>(rint(within(-limit, limit - 1)));
    } else if constexpr (is_fp8<V>) {
        constexpr Sum largest = std::is_same_v<V, E4M3> ? 448 : 57344;
        return narrow<V>(static_cast<float>(within(-largest, largest)));
    } else {
        return narrow<V>(static_cast<Compute<V>>(value));
    }
}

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
