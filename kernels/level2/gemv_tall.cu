// y = alpha A x + beta y for a few long columns at several shifts. A thread takes whole rows,
// so that nothing is left to add up between threads.
#include "level2/gemv.cuh"

namespace cx {

template <typename T>
CX_KERNEL(4)
gemv_tall_kernel(const cx_gemv_params params) {
    constexpr int rows = CX_TALL_THREAD_ROWS, block_rows = rows * CX_THREADS, batch = sizeof(T) > 4 ? 2 : 3;
    const int64_t first = int64_t{block_index()} * block_rows + thread_index(), left = params.m - first;
    const int reach = static_cast<int>(left < block_rows ? left : block_rows);
    const T *a = static_cast<const T *>(params.A) + first;
    const GemvInput<T> x(params, 0);
    wait_for_predecessor();
    const GemvOutput<T> output(params);
    const int columns = output.needs_sums() ? static_cast<int>(params.n) : 0;

    Values<Compute<T>, rows> sums{};
    CX_ROLLED
    for (int column = 0; column < columns; column += batch) {
        T elements[batch][rows] = {};
        Compute<T> factors[batch] = {};
        CX_UNROLL
        for (int j = 0; j < batch && column + j < columns; j++, a = advanced(a, params.lda * int64_t{sizeof(T)})) {
            CX_UNROLL
            for (int i = 0; i < rows; i++) {
                if (i * CX_THREADS < reach)
                    elements[j][i] = load_element(&a[int{i * CX_THREADS}]);
            }
        }
        CX_UNROLL
        for (int j = 0; j < batch && column + j < columns; j++)
            factors[j] = x.read(params, column + j);
        CX_UNROLL
        for (int e = 0; e < batch * rows; e++)
            sums.at[e % rows] = multiply_add(widen(elements[e / rows][e % rows]), factors[e / rows], sums.at[e % rows]);
    }
    admit_successor();
    output.write_each(first, CX_THREADS, left, sums);
}

} // namespace cx

const void *cx_gemv_tall_kernel(cudaDataType matrix_type, bool) {
    return cx::select_kernel(matrix_type, [](auto element) -> const void * {
        if constexpr (sizeof element < CX_PACK_BYTES)
            return cx::kernel_entry<cx::gemv_tall_kernel<decltype(element)>>();
        else
            return nullptr;
    });
}
