// y = alpha A x + beta y. A block takes a tile of rows. Each thread keeps one pack's rows in registers while it walks
// over its group's columns, and the groups' sums meet in shared memory.
//
// A shifted pack also holds elements from outside the tile, even from the next column. Their sums are never used.
#include "level2/gemv.cuh"

namespace cx {

// One thread's packs: `count` of them, `step` columns apart, all covering the same rows.
template <typename T, bool Packed>
struct RowWalk {
    using Load = Pack<T, Packed>;
    using Sums = typename Load::Wide;
    static constexpr int batch = CX_GEMV_N_BATCH * (!Packed && sizeof(T) <= 4 ? 2 : 1);

    const cx_gemv_params &params;
    int64_t row, column, count;
    unsigned step;

    CX_DEVICE const T *address(int64_t at_column) const {
        return static_cast<const T *>(params.A) + at_column * params.lda + row;
    }

    CX_DEVICE void prefetch_batch() const {
        CX_UNROLL
        for (int k = 0; k < batch; k++) {
            if (k < count)
                prefetch(address(column + int64_t{k} * step));
        }
    }

    // The packs at the two ends of the matrix may reach outside it. These are added by element and left out of the
    // walk.
    CX_DEVICE void add_overhangs(Sums &sums) {
        CX_ROLLED
        for (int end = 0; end < 2 && count > 0; end++) {
            const int64_t edge = end == 0 ? column : column + (count - 1) * step;
            if (!(row < 0 && edge == 0) && !(row + Load::size > params.m && edge == params.n - 1))
                continue;
            Values<T, Load::size> elements{};
            CX_UNROLL
            for (int e = 0; e < Load::size; e++) {
                if (row + e >= 0 && row + e < params.m)
                    elements.at[e] = address(edge)[e];
            }
            add(sums, bit_cast<Load>(elements), read_x<T>(params, edge));
            column += end == 0 ? step : 0;
            count--;
        }
    }

    static CX_DEVICE void add(Sums &sums, Load pack, Compute<T> x) {
        const auto values = pack.widened();
        CX_UNROLL
        for (int e = 0; e < Load::size; e++)
            sums.at[e] = multiply_add(values.at[e], x, sums.at[e]);
    }

    // Adds `packs` packs, at most a batch. Those past the end count as zeros.
    CX_DEVICE void add_batch(Sums &sums, int packs) const {
        Load a[batch] = {};
        const T *pack = address(column);
        CX_UNROLL
        for (int k = 0; k < batch; k++, pack += step * params.lda) {
            if (k < packs)
                a[k] = Load::load(pack);
        }
        const auto x = with_companion_type<T>(params.vector_type, [&](auto type) {
            using V = decltype(type);
            Values<Compute<T>, batch> values;
            const V *element = static_cast<const V *>(params.x) + column * params.incx;
            CX_UNROLL
            for (int k = 0; k < batch; k++, element += step * params.incx)
                values.at[k] = widen(k < packs ? *element : V{});
            return values;
        });
        CX_UNROLL
        for (int k = 0; k < batch; k++)
            add(sums, a[k], x.at[k]);
    }

    CX_DEVICE Sums sum() {
        Sums sums{};
        if constexpr (Load::size > 1) {
            if (row < 0 || row + Load::size > params.m)
                add_overhangs(sums);
        }
        CX_ROLLED
        for (; count > 0; count -= batch, column += int64_t{batch} * step)
            add_batch(sums, count < batch ? static_cast<int>(count) : batch);
        return sums;
    }
};

template <typename T, bool Packed>
CX_KERNEL(4)
gemv_n_kernel(const cx_gemv_params params) {
    using Walk = RowWalk<T, Packed>;
    using C = Compute<T>;
    constexpr int pack_size = Walk::Load::size;
    const GemvPlace place(params, true);
    const int64_t first_row = int64_t{place.tile} * params.tile_rows;
    const int rows =
        static_cast<int>(params.m - first_row < params.tile_rows ? params.m - first_row : params.tile_rows);
    const unsigned first_column = place.split * params.groups, column = first_column + place.group;
    const int offset = static_cast<int>(place.lane) * pack_size - column_shift<T, Packed>(params, column);
    const unsigned step = params.groups * params.exchange.splits;
    const bool has_packs = place.active && offset < rows && column < params.n;
    const int64_t count = has_packs ? static_cast<int64_t>(static_cast<uint64_t>(params.n - 1 - column) / step) + 1 : 0;
    Walk walk{params, first_row + offset, column, count, step};

    walk.prefetch_batch();
    begin();
    const GemvOutput<T> output(params);
    if (!place.works) {
        output.gather_all(params.m);
        return;
    }
    const auto sums = output.needs_sums() ? walk.sum() : typename Walk::Sums{};

    // 16 bytes between the groups' rows keep a team's reads in different banks.
    constexpr int padding = Packed ? CX_PACK_BYTES / sizeof(C) : 0;
    struct alignas(Packed ? sizeof(uint4) : alignof(C)) Stored {
        typename Walk::Sums sums;
    };
    CX_SHARED(C, shared, CX_THREADS * (pack_size + padding));
    const unsigned pitch = params.lanes * pack_size + padding;
    if (place.active)
        *reinterpret_cast<Stored *>(shared + place.group * pitch + place.lane * pack_size) = {sums};
    sync_block();
    sum_each(
        rows, params.groups, params.team_log2,
        [&](unsigned row, unsigned group) {
            return shared[group * pitch + row + column_shift<T, Packed>(params, first_column + group)];
        },
        [&](unsigned row, C sum) { output.deliver(first_row + row, place.split, sum); });
}

} // namespace cx

const void *cx_gemv_n_kernel(cudaDataType matrix_type, bool packed) {
    return cx::select_kernel(matrix_type, [=](auto element) {
        using T = decltype(element);
        return packed ? cx::kernel_entry<cx::gemv_n_kernel<T, true>>()
                      : cx::kernel_entry<cx::gemv_n_kernel<T, false>>();
    });
}
