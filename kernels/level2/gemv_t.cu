// y = alpha A' x + beta y. A block takes a tile of columns. Each thread walks down a batch of them at once, so that
// one read of x serves the whole batch, and the lanes' sums meet in shared memory.
#include "level2/gemv.cuh"

namespace cx {

// One thread's `count` columns, `spacing` apart, from `row` down in steps of `step`.
template <typename T, bool Packed>
struct ColumnWalk {
    using Load = Pack<T, Packed>;
    using C = Compute<T>;
    static constexpr int size = Load::size, batch = Packed ? CX_GEMV_T_BATCH : 2 * CX_GEMV_T_BATCH;
    using Sums = Values<C, batch>;

    const cx_gemv_params &params;
    int64_t row, column;
    int count;
    unsigned spacing, step;

    // Calls visit(k, the address of `at_row` in column k).
    template <typename Visit>
    CX_DEVICE void each_column(int64_t at_row, Visit visit) const {
        const T *address = static_cast<const T *>(params.A) + column * params.lda + at_row;
        CX_UNROLL
        for (int k = 0; k < batch; k++, address += spacing * params.lda) {
            if (k < count)
                visit(k, address);
        }
    }

    CX_DEVICE void prefetch_batch() const {
        if (row < params.m)
            each_column(row, [](int, const T *address) { prefetch(address); });
    }

    // x for the pack at `row`, with zeros outside first <= e < end.
    template <typename V>
    CX_DEVICE typename Load::Wide read_x_pack(int first, int end) const {
        const V *x = static_cast<const V *>(params.x) + row * params.incx;
        using Run = Pack<V, true>;
        if constexpr (size > 1) {
            if (end - first == size && params.incx == 1 && reinterpret_cast<uintptr_t>(x) % CX_PACK_BYTES == 0) {
                Values<typename Run::Wide, size / Run::size> runs;
                CX_UNROLL
                for (int run = 0; run < size / Run::size; run++)
                    runs.at[run] = Run::load(x + run * Run::size).widened();
                return bit_cast<typename Load::Wide>(runs);
            }
        }
        typename Load::Wide values;
        CX_UNROLL
        for (int e = 0; e < size; e++, x += params.incx)
            values.at[e] = widen(e >= first && e < end ? *x : V{});
        return values;
    }

    // Rows first <= e < end of the packs at `row`. The other elements belong to a neighbouring column or to the
    // padding, and are masked, since zeros in x would not stop their NaNs.
    CX_DEVICE void add_packs(Sums &sums, int first, int end) const {
        Load a[batch] = {};
        each_column(row, [&](int k, const T *address) { a[k] = Load::load(address); });
        const auto x = with_companion_type<T>(params.vector_type,
                                              [&](auto type) { return read_x_pack<decltype(type)>(first, end); });
        if constexpr (size > 1) {
            if (end - first < size) {
                const uint4 keep = Load::mask(first, end);
                CX_UNROLL
                for (int k = 0; k < batch; k++)
                    a[k] = a[k].masked(keep);
            }
        }
        CX_UNROLL
        for (int k = 0; k < batch; k++) {
            const auto values = a[k].widened();
            CX_UNROLL
            for (int e = 0; e < size; e++)
                sums.at[k] = multiply_add(values.at[e], conjugate_if(params.conjugate, x.at[e]), sums.at[k]);
        }
    }

    // The same by element, for the packs that reach outside the matrix at its two ends.
    CX_DEVICE void add_elements(Sums &sums, int first, int end) const {
        CX_ROLLED
        for (int e = first; e < end; e++) {
            Values<T, batch> a{};
            each_column(row + e, [&](int k, const T *address) { a.at[k] = *address; });
            const C x = conjugate_if(params.conjugate, read_x<T>(params, row + e));
            CX_UNROLL
            for (int k = 0; k < batch; k++)
                sums.at[k] = multiply_add(widen(a.at[k]), x, sums.at[k]);
        }
    }

    CX_DEVICE Sums sum() {
        Sums sums{};
        const bool has_last_column = column + int64_t{count - 1} * spacing == params.n - 1;
        CX_ROLLED
        for (; row < params.m; row += step) {
            const int first = size > 1 && row < 0 ? static_cast<int>(-row) : 0;
            const int end = size > 1 && params.m - row < size ? static_cast<int>(params.m - row) : size;
            if ((first > 0 && column == 0) || (end < size && has_last_column))
                add_elements(sums, first, end);
            else
                add_packs(sums, first, end);
        }
        return sums;
    }
};

template <typename T, bool Packed>
CX_KERNEL(4)
gemv_t_kernel(const cx_gemv_params params) {
    using Walk = ColumnWalk<T, Packed>;
    using C = Compute<T>;
    const GemvPlace place(params, false);
    // 2^step_log2 tiles interleave, each taking the columns of one shift.
    const unsigned tile_columns = params.groups * Walk::batch, phase = place.tile & ((1U << params.step_log2) - 1);
    const int64_t first_column = int64_t{place.tile - phase} * tile_columns + phase;
    const int64_t column = first_column + (place.group << params.step_log2);
    const unsigned spacing = unsigned{params.groups} << params.step_log2;
    int count = 0;
    CX_UNROLL
    for (int k = 0; k < Walk::batch; k++)
        count += place.active && column + int64_t{k} * spacing < params.n;
    const int64_t row = int64_t{place.split * params.lanes + place.lane} * Walk::size -
                        column_shift<T, Packed>(params, static_cast<unsigned>(column));
    Walk walk{params, row, column, count, spacing, params.exchange.splits * params.lanes * Walk::size};

    walk.prefetch_batch();
    begin();
    const GemvOutput<T> output(params);
    if (!place.works) {
        output.gather_all(params.n);
        return;
    }
    const auto sums = count > 0 && output.needs_sums() ? walk.sum() : typename Walk::Sums{};

    CX_SHARED(C, shared, Walk::batch * CX_THREADS);
    if (place.active) {
        CX_UNROLL
        for (int k = 0; k < Walk::batch; k++)
            shared[k * params.groups * params.lanes + thread_index()] = sums.at[k];
    }
    sync_block();
    sum_each(
        tile_columns, params.lanes, params.team_log2,
        [&](unsigned index, unsigned lane) { return shared[index * params.lanes + lane]; },
        [&](unsigned index, C sum) {
            if (const int64_t at = first_column + (index << params.step_log2); at < params.n)
                output.deliver(at, place.split, sum);
        });
}

} // namespace cx

const void *cx_gemv_t_kernel(cudaDataType matrix_type, bool packed) {
    return cx::select_kernel(matrix_type, [=](auto element) {
        using T = decltype(element);
        return packed ? cx::kernel_entry<cx::gemv_t_kernel<T, true>>()
                      : cx::kernel_entry<cx::gemv_t_kernel<T, false>>();
    });
}
