// A batch of products with one column each, by the packed gemv kernels. No sum is split.
#include "level2/gemv_n.cuh"
#include "level2/gemv_t.cuh"
#include "level3/matrices.cuh"

namespace cx {

template <typename T, bool Transposed>
CX_KERNEL(4)
batched_gemv_kernel(const cx_batched_gemv_params params) {
    const unsigned item = divide(block_index(), params.item_blocks).quotient;
    // Addresses in an array may be the previous kernel's work.
    if (params.a.indirect)
        wait_for_predecessor();
    cx_gemv_params own = params.item;
    own.A = element_of<T>(params.a, item, 0, 0);
    own.x = element_of<T>(params.x, item, 0, 0);
    own.y = element_of<T>(params.y, item, 0, 0);
    own.exchange = {};
    own.exchange.splits = 1;
    own.exchange.workers = own.tiles;
    own.exchange.first_block = 0 - item * own.tiles;
    Transposed ? run_gemv_t<T, true>(own) : run_gemv_n<T, true>(own);
}

template <bool Transposed>
const void *batched_gemv_entry(cudaDataType type) {
    return select_kernel(type, [](auto element) -> const void * {
        if constexpr (sizeof element > 1)
            return kernel_entry<batched_gemv_kernel<decltype(element), Transposed>>();
        else
            return nullptr;
    });
}

} // namespace cx

const void *cx_batched_gemv_n_kernel(cudaDataType type) {
    return cx::batched_gemv_entry<false>(type);
}

const void *cx_batched_gemv_t_kernel(cudaDataType type) {
    return cx::batched_gemv_entry<true>(type);
}
