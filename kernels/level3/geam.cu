// Sums and copies of matrices of one type.
#include "level3/geam_tile.cuh"

namespace cx {

template <typename T>
CX_KERNEL(4)
copy_matrix_kernel(const cx_geam_params params) {
    const GeamTile<T> tile(params);
    wait_for_predecessor();
    admit_successor();
    tile.store(params.c, tile.load(params.a));
}

// An operand whose factor is zero is not read, and one whose factor is one is taken as it is.
template <typename T>
CX_KERNEL(sizeof(T) == 8 ? 3 : 4)
geam_kernel(const cx_geam_params params) {
    using Tile = GeamTile<T>;
    const Tile tile(params);
    wait_for_predecessor();
    admit_successor();
    const T alpha = read_scalar<T>(params.alpha), beta = read_scalar<T>(params.beta);
    typename Tile::Share sums{};
    const auto add = [&](const cx_matrix &matrix, T factor, bool is_first) {
        if (is_zero(factor))
            return;
        const auto share = tile.load(matrix);
        CX_UNROLL
        for (int e = 0; e < Tile::count; e++) {
            const T element = conjugate_if(matrix.conjugate, share.at[e]);
            const T term = is_one(factor) ? element : factor * element;
            sums.at[e] = is_first ? term : sums.at[e] + term;
        }
    };
    add(params.a, alpha, true);
    add(params.b, beta, is_zero(alpha));
    tile.store(params.c, sums);
}

} // namespace cx

const void *cx_geam_kernel(cudaDataType type) {
    return cx::select_wide_kernel(type,
                                  [](auto element) { return cx::kernel_entry<cx::geam_kernel<decltype(element)>>(); });
}

const void *cx_copy_matrix_kernel(cudaDataType type) {
    using namespace cx;
    switch (type) {
    case CUDA_R_8F_E4M3:
    case CUDA_R_8F_E5M2:
    case CUDA_R_8I: return kernel_entry<copy_matrix_kernel<uint8_t>>();
    case CUDA_R_16F:
    case CUDA_R_16BF: return kernel_entry<copy_matrix_kernel<uint16_t>>();
    case CUDA_R_32F: return kernel_entry<copy_matrix_kernel<uint32_t>>();
    case CUDA_R_64F: return kernel_entry<copy_matrix_kernel<uint64_t>>();
    case CUDA_C_32F: return kernel_entry<copy_matrix_kernel<Complex<float>>>();
    default: return nullptr;
    }
}
