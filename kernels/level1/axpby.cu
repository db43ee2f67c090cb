#include "level1/update.cuh"

namespace cx {

// A vector whose scalar is 0 does not matter, even if it holds NaN.
template <typename T>
struct Axpby {
    using C = Compute<T>;
    static constexpr bool reads_x = true, reads_y = true;
    C alpha, beta;

    CX_DEVICE explicit Axpby(const cx_update_params &params)
        : alpha(read_any_scalar<T>(params.alpha)), beta(read_any_scalar<T>(params.beta)) {}
    CX_DEVICE bool idle() const { return false; }

    template <typename Load>
    CX_DEVICE Load operator()(Load x, Load y) const {
        const auto xs = x.widened();
        auto ys = y.widened();
        CX_UNROLL
        for (int e = 0; e < Load::size; e++) {
            const C kept = is_zero(beta) ? C{} : is_one(beta) ? ys.at[e] : beta * ys.at[e];
            ys.at[e] = is_zero(alpha) ? kept : multiply_add(alpha, xs.at[e], kept);
        }
        return Load::narrowed(ys);
    }
};

} // namespace cx

const void *cx_axpby_kernel(cudaDataType type, bool packed) {
    return cx::select_kernel(
        type, [=](auto element) { return cx::update_entry<decltype(element), cx::Axpby<decltype(element)>>(packed); });
}
