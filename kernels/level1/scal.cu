#include "level1/update.cuh"

namespace cx {

template <typename T>
struct Scal {
    static constexpr bool reads_x = false, reads_y = true;
    // A real alpha scales the two parts of a complex number separately, so that an Inf in one stays out of the other.
    bool real_alpha = false;
    Compute<T> alpha{};

    CX_DEVICE explicit Scal(const cx_update_params &params) {
        const cx_scalar &scalar = params.alpha;
        if constexpr (is_complex<T>) {
            real_alpha = !CUBLASX_IS_COMPLEX(scalar.type);
            alpha = real_alpha ? T{read_scalar<Real<T>>(scalar), 0} : read_scalar<T>(scalar);
        } else {
            alpha = read_scalar<T>(scalar);
        }
    }
    CX_DEVICE bool idle() const { return false; }

    template <typename Load>
    CX_DEVICE Load operator()(Load, Load y) const {
        auto ys = y.widened();
        CX_UNROLL
        for (int e = 0; e < Load::size; e++) {
            if constexpr (is_complex<T>)
                ys.at[e] = real_alpha ? alpha.re * ys.at[e] : alpha * ys.at[e];
            else
                ys.at[e] = alpha * ys.at[e];
        }
        return Load::narrowed(ys);
    }
};

} // namespace cx

const void *cx_scal_kernel(cudaDataType type, bool packed) {
    return cx::select_kernel(
        type, [=](auto element) { return cx::update_entry<decltype(element), cx::Scal<decltype(element)>>(packed); });
}
