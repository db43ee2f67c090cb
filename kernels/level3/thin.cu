// Products of narrow types with a few columns, where both inputs run along k in aligned packs. Memory is the limit, and
// no element of `a` is used twice, so packs go straight from global memory to the tensor cores. The order of k does not
// matter so long as both inputs share it. A block takes some rows, and its warps share out k.
#include "level3/brief_sums.cuh"
#include "level3/warp_tiles.cuh"

namespace cx {

// One lane's packs of `Count` rows, eight apart. Where rows run out the last stands in.
template <typename T, int Count>
struct LanePacks {
    static constexpr int step_bytes = 4 * CX_PACK_BYTES, steps = CX_THIN_WARP_BYTES / step_bytes;
    const char *lines[Count];
    uint4 packs[steps][Count];

    CX_DEVICE LanePacks(const cx_matrix &matrix, unsigned item, int64_t first_row, int64_t rows) {
        CX_UNROLL
        for (int i = 0; i < Count; i++)
            lines[i] = reinterpret_cast<const char *>(
                element_of<const T>(matrix, item, least(first_row + (8 * i + lane_index() / 4), rows - 1), 0));
    }

    // One lane asks for each row.
    CX_DEVICE void prefetch_rows(int rows, unsigned bytes) const {
        CX_UNROLL
        for (int i = 0; i < Count; i++) {
            if (lane_index() % 4 == 0 && 8 * i + lane_index() / 4 < rows)
                prefetch_run(lines[i], bytes);
        }
    }

    // Packs from `end` on are zeros.
    template <bool IsReused>
    CX_DEVICE void load(int byte, int end) {
        CX_UNROLL
        for (int e = 0; e < steps * Count; e++) {
            const int at = byte + e % steps * step_bytes;
            const char *from = lines[e / steps] + at;
            packs[e % steps][e / steps] = at >= end  ? uint4{}
                                          : IsReused ? load_16_bytes<true>(from)
                                                     : load_16_bytes_of_line(from);
        }
    }

    // As pairs of 16-bit values.
    CX_DEVICE uint32_t word(int step, int i, int index, bool is_e5m2) const {
        const auto words = bit_cast<Values<uint32_t, 4>>(packs[step][i]);
        if constexpr (is_fp8<T>)
            return fp8s_as_halves(words.at[index / 2] >> index % 2 * 16, is_e5m2);
        else
            return words.at[index];
    }
};

template <typename T, int Columns>
CX_DEVICE void run_thin(const cx_thin_params &params) {
    constexpr int rows = CX_THIN_ROWS, across = Columns / CX_THIN_COLUMNS, pitch = CX_THIN_PITCH;
    const cx_product &product = params.product;
    const Division item = divide(block_index(), params.item_blocks);
    const int64_t first_row = int64_t{item.remainder} * rows;
    const Patch patch{item.quotient,
                      first_row,
                      0,
                      part_within(product.m - first_row, rows),
                      static_cast<int>(product.n),
                      log2_of(rows),
                      thread_index(),
                      params.threads_log2,
                      0,
                      1};
    const int warp = static_cast<int>(thread_index() / CX_WARP), warps = static_cast<int>(block_threads() / CX_WARP);
    LanePacks<T, 2> a(product.a, item.quotient, first_row, product.m);
    LanePacks<T, across> b(product.b, item.quotient, 0, product.n);
    const int end = static_cast<int>(product.k * sizeof(T)), round = warps * CX_THIN_WARP_BYTES;
    int byte = warp * CX_THIN_WARP_BYTES + lane_index() % 4 * CX_PACK_BYTES;

    // Not b: where there is no predecessor to wait for, the block that asked for all of it would end a microsecond
    // late.
    if (block_index() < params.early_blocks && warp == 0) {
        a.prefetch_rows(patch.rows, params.lead_bytes);
        if (lane_index() == 0)
            Epilogue<T>::prefetch_corner(product.epilogue, {item.quotient, first_row, 0});
    }
    wait_for_predecessor();
    const Epilogue<T> epilogue(product.epilogue);
    epilogue.prefetch_patch(patch);

    float sums[across][4] = {};
    CX_ROLLED
    for (int left = epilogue.needs_sums() ? end - warp * CX_THIN_WARP_BYTES : 0; left > 0;
         left -= round, byte += round) {
        a.template load<false>(byte, end);
        b.template load<true>(byte, end);
        if (left <= round)
            admit_successor();
        CX_UNROLL
        for (int e = 0; e < a.steps * 4 / int{sizeof(T)}; e++) {
            const int step = e / (4 / sizeof(T)), first = e % (4 / sizeof(T)) * 2;
            uint32_t words[4];
            CX_UNROLL
            for (int w = 0; w < 4; w++)
                words[w] = a.word(step, w % 2, first + w / 2, product.a.is_e5m2);
            CX_UNROLL
            for (int j = 0; j < across; j++)
                multiply_fragments<std::conditional_t<is_fp8<T>, Half, T>>(
                    sums[j], words, b.word(step, j, first, product.b.is_e5m2),
                    b.word(step, j, first + 1, product.b.is_e5m2));
        }
    }
    admit_successor();

    constexpr int layer = pitch * Columns;
    auto *const shared = reinterpret_cast<float *>(dynamic_shared());
    float *const own = shared + (warp * layer + lane_index() % 4 * 2 * pitch + lane_index() / 4);
    CX_UNROLL
    for (int e = 0; e < across * 4; e++)
        own[(e / 4 * 8 + e % 2) * pitch + e % 4 / 2 * 8] = sums[e / 4][e % 4];
    sync_block();
    CX_ROLLED
    for (int output = static_cast<int>(thread_index()); output < rows * patch.columns; output += warps * CX_WARP) {
        const int row = output % rows, column = output / rows;
        float sum = 0;
        CX_UNROLL_4
        for (int from = 0; from < warps; from++)
            sum += shared[from * layer + column * pitch + row];
        if (row < patch.rows)
            shared[column * pitch + row] = epilogue.write_element({patch.item, first_row + row, column}, sum);
    }
    if (params.gradient.role == CX_SUMS_OF_D)
        sum_patch_rows<T>(params.gradient, patch, 0, shared, pitch);
}

template <typename T, int Columns>
CX_KERNEL_OF(CX_MOST_THIN_THREADS, 2)
thin_kernel([[maybe_unused]] const cx_thin_params params) {
    if constexpr (has_every_tensor_type)
        run_thin<T, Columns>(params);
    else
        never_launched();
}

template <typename T>
const void *thin_entry(int columns) {
    return columns > CX_THIN_COLUMNS ? kernel_entry<thin_kernel<T, 2 * CX_THIN_COLUMNS>>()
                                     : kernel_entry<thin_kernel<T, CX_THIN_COLUMNS>>();
}

} // namespace cx

const void *cx_thin_kernel(cx_arithmetic arithmetic, int, int columns) {
    using namespace cx;
    switch (arithmetic) {
    case CX_HALVES: return thin_entry<Half>(columns);
    case CX_BFLOAT16S: return thin_entry<Bfloat16>(columns);
    case CX_FP8S: return thin_entry<E4M3>(columns);
    default: return nullptr;
    }
}
