// Sums and copies of matrices. An operand whose columns are contiguous is read that way and turned in shared memory.
#include "device/scalars.cuh"
#include "level3/matrices.cuh"

namespace cx {

// One thread's share of a block's tile: one row, at every `apart`-th column.
template <typename T>
struct GeamTile {
    static constexpr int side = CX_GEAM_TILE(sizeof(T)), apart = CX_THREADS / side, count = side / apart;
    using Share = Values<T, count>;

    TilePlace place;
    int rows, columns;
    int fast = static_cast<int>(thread_index() % side), slow = static_cast<int>(thread_index() / side);

    CX_DEVICE explicit GeamTile(const cx_geam_params &params)
        : place(params.tiling, block_index()), rows(part_within(params.m - int64_t{place.down} * side, side)),
          columns(part_within(params.n - int64_t{place.across} * side, side)) {}

    static CX_DEVICE bool is_turned(const cx_matrix &matrix) { return matrix.row_step != 1 && matrix.column_step == 1; }

    // Calls visit(e, address) for the elements of the share that exist, or of the transposed tile's if `turned`.
    template <typename Visit>
    CX_DEVICE void each_element(const cx_matrix &matrix, bool turned, Visit visit) const {
        if (fast >= (turned ? columns : rows))
            return;
        const int reach = (turned ? rows : columns) - slow;
        const int64_t step = opaque((turned ? matrix.row_step : matrix.column_step) * apart * int64_t{sizeof(T)});
        T *address = element_of<T>(matrix, place.item, int64_t{place.down} * side + (turned ? slow : fast),
                                   int64_t{place.across} * side + (turned ? fast : slow));
        CX_UNROLL
        for (int e = 0; e < count; e++, address = advanced(address, step)) {
            if (e * apart < reach)
                visit(e, address);
        }
    }

    // Every thread of the block must call this.
    CX_DEVICE Share load(const cx_matrix &matrix) const {
        Share share{};
        each_element(matrix, is_turned(matrix), [&](int e, const T *address) { share.at[e] = load_element(address); });
        if (!is_turned(matrix))
            return share;
        constexpr int pitch = side + (is_narrow<T> ? 4 / sizeof(T) : 1);
        CX_SHARED(T, shared, side * pitch);
        CX_UNROLL
        for (int e = 0; e < count; e++)
            shared[fast * pitch + slow + e * apart] = share.at[e];
        sync_block();
        CX_UNROLL
        for (int e = 0; e < count; e++)
            share.at[e] = shared[(slow + e * apart) * pitch + fast];
        sync_block();
        return share;
    }

    CX_DEVICE void store(const cx_matrix &matrix, const Share &share) const {
        each_element(matrix, false, [&](int e, T *address) { *address = share.at[e]; });
    }
};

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
    case CUDA_R_8I: return kernel_entry<copy_matrix_kernel<uint8_t>>();
    case CUDA_R_16F:
    case CUDA_R_16BF: return kernel_entry<copy_matrix_kernel<uint16_t>>();
    case CUDA_R_32F: return kernel_entry<copy_matrix_kernel<uint32_t>>();
    case CUDA_R_64F: return kernel_entry<copy_matrix_kernel<uint64_t>>();
    case CUDA_C_32F: return kernel_entry<copy_matrix_kernel<Complex<float>>>();
    default: return nullptr;
    }
}
