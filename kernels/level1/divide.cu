#include "level1/update.cuh"

namespace cx {

// y / alpha for a real alpha, unless that is 0. A true division, since a tiny alpha's reciprocal overflows.
template <typename T>
struct Divide {
    static constexpr bool reads_x = false, reads_y = true;
    Real<T> divisor;

    CX_DEVICE explicit Divide(const cx_update_params &params) : divisor(read_scalar<Real<T>>(params.alpha)) {}
    CX_DEVICE bool idle() const { return divisor == 0; }

    template <typename Load>
    CX_DEVICE Load operator()(Load, Load y) const {
        auto ys = y.widened();
        CX_UNROLL
        for (int e = 0; e < Load::size; e++)
            ys.at[e] = ys.at[e] / divisor;
        return Load::narrowed(ys);
    }
};

} // namespace cx

const void *cx_divide_kernel(cudaDataType type, bool packed) {
    return cx::select_kernel(
        type, [=](auto element) { return cx::update_entry<decltype(element), cx::Divide<decltype(element)>>(packed); });
}
