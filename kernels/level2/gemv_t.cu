#include "level2/gemv_t.cuh"

namespace cx {

template <typename T, bool Packed>
CX_KERNEL(4)
gemv_t_kernel(const cx_gemv_params params) {
    run_gemv_t<T, Packed>(params);
}

} // namespace cx

const void *cx_gemv_t_kernel(cudaDataType matrix_type, bool packed) {
    return cx::select_kernel(matrix_type, [=](auto element) {
        using T = decltype(element);
        return packed ? cx::kernel_entry<cx::gemv_t_kernel<T, true>>()
                      : cx::kernel_entry<cx::gemv_t_kernel<T, false>>();
    });
}
