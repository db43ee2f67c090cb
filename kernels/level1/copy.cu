#include "level1/update.cuh"

namespace cx {

struct Copy {
    static constexpr bool reads_x = true, reads_y = false;

    CX_DEVICE explicit Copy(const cx_update_params &) {}
    CX_DEVICE bool idle() const { return false; }
    template <typename Load>
    CX_DEVICE Load operator()(Load x, Load) const {
        return x;
    }
};

// Bits are copied as they are, so narrow types of one size share a kernel.
template <typename T>
using Copied = std::conditional_t<sizeof(T) == 1, E4M3, std::conditional_t<sizeof(T) == 2, Half, T>>;

} // namespace cx

const void *cx_copy_kernel(cudaDataType type, bool packed) {
    return cx::select_kernel(
        type, [=](auto element) { return cx::update_entry<cx::Copied<decltype(element)>, cx::Copy>(packed); });
}
