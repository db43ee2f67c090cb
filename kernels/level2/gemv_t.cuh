// y = alpha A' x + beta y. A block takes a tile of columns. Each thread walks down a batch of them at once, so that
// one read of x serves the whole batch, and the lanes' sums meet in shared memory.
#pragma once

#include "level2/gemv.cuh"

namespace cx {

// One thread's batch of columns, from `row` down in steps of `step`. Where the matrix has too few columns the last one
// stands in for the rest, whose sums are never used.
template <typename T, bool Packed>
struct ColumnWalk {
    using Load = Pack<T, Packed>;
    using C = Compute<T>;
    static constexpr int size = Load::size, batch = CX_GEMV_T_BATCH(Packed, sizeof(T));
    using Sums = Values<C, batch>;

    const cx_gemv_params &params;
    int64_t row;
    unsigned step;
    bool has_first_column, has_last_column = false;
    const T *a[batch];
    GemvInput<T> x;

    CX_DEVICE ColumnWalk(const cx_gemv_params &given, int64_t first_row, int64_t column, unsigned spacing)
        : params(given), row(first_row), step(given.exchange.splits * given.lanes * size),
          has_first_column(column == 0), x(given, first_row) {
        const int64_t after = given.n - 1 - column, bytes = given.lda * spacing * int64_t{sizeof(T)};
        const int reach = static_cast<int>(after < int64_t{batch} * spacing ? after : int64_t{batch} * spacing);
        a[0] = static_cast<const T *>(given.A) + column * given.lda + first_row;
        CX_UNROLL
        for (int k = 0; k < batch; k++) {
            const int distance = k * static_cast<int>(spacing);
            if (k > 0)
                a[k] = advanced(a[k - 1], distance <= reach ? bytes : 0);
            has_last_column |= distance == reach;
        }
    }

    // Prefetches of one address queue up in L2, so only one thread may ask for each pack of x.
    CX_DEVICE void prefetch_batch(bool with_x) const {
        CX_UNROLL
        for (int k = 0; k < batch; k++)
            prefetch(a[k]);
        if (with_x)
            prefetch(x.address);
    }

    // x for the pack at `row`, with zeros outside first <= e < end.
    template <typename V>
    CX_DEVICE typename Load::Wide read_x(bool whole, int first, int end) const {
        const V *address = static_cast<const V *>(x.address);
        typename Load::Wide values;
        if constexpr (size > 1) {
            using Run = Pack<V, true>;
            if (whole && params.incx == 1 && reinterpret_cast<uintptr_t>(address) % CX_PACK_BYTES == 0) {
                Values<typename Run::Wide, size / Run::size> runs;
                CX_UNROLL
                for (int run = 0; run < size / Run::size; run++)
                    runs.at[run] = Run::template load<true>(address + run * Run::size).widened();
                return bit_cast<typename Load::Wide>(runs);
            }
        }
        V elements[size] = {};
        CX_UNROLL
        for (int e = 0; e < size; e++, address = advanced(address, x.element_step)) {
            if (e >= first && e < end)
                elements[e] = load_element(address);
        }
        CX_UNROLL
        for (int e = 0; e < size; e++)
            values.at[e] = widen(elements[e]);
        return values;
    }

    // Rows first <= e < end of the packs at `row`. The other elements belong to a neighbouring column or to the
    // padding, and are masked, since zeros in x would not stop their NaNs.
    CX_DEVICE void add_packs(Sums &sums, bool whole, int first, int end) const {
        Load packs[batch];
        CX_UNROLL
        for (int k = 0; k < batch; k++)
            packs[k] = Load::load(a[k]);
        if (row + step >= params.m)
            admit_successor();
        const auto factors = with_companion_type<T>(
            params.vector_type, [&](auto type) { return read_x<decltype(type)>(whole, first, end); });
        if constexpr (size > 1) {
            if (!whole) {
                const uint4 keep = Load::mask(first, end);
                CX_UNROLL
                for (int k = 0; k < batch; k++)
                    packs[k] = packs[k].masked(keep);
            }
        }
        CX_UNROLL
        for (int k = 0; k < batch; k++) {
            const auto values = packs[k].widened();
            CX_UNROLL
            for (int e = 0; e < size; e++)
                sums.at[k] = multiply_add(values.at[e], conjugate_if(params.conjugate, factors.at[e]), sums.at[k]);
        }
    }

    // The same by element, for the packs that reach outside the matrix at its two ends.
    CX_DEVICE void add_elements(Sums &sums, int first, int end) const {
        CX_ROLLED
        for (int e = first; e < end; e++) {
            T elements[batch];
            CX_UNROLL
            for (int k = 0; k < batch; k++)
                elements[k] = load_element(a[k] + e);
            const C factor = conjugate_if(params.conjugate, x.read(params, e));
            CX_UNROLL
            for (int k = 0; k < batch; k++)
                sums.at[k] = multiply_add(widen(elements[k]), factor, sums.at[k]);
        }
    }

    CX_DEVICE Sums sum() {
        Sums sums{};
        CX_ROLLED
        for (; row < params.m; row += step) {
            const int first = size > 1 && row < 0 ? static_cast<int>(-row) : 0;
            const int end = size > 1 && params.m - row < size ? static_cast<int>(params.m - row) : size;
            if ((first > 0 && has_first_column) || (end < size && has_last_column))
                add_elements(sums, first, end);
            else
                add_packs(sums, end - first == size, first, end);
            CX_UNROLL
            for (int k = 0; k < batch; k++)
                a[k] = advanced(a[k], step * int64_t{sizeof(T)});
            x.address = advanced(x.address, step * x.element_step);
        }
        return sums;
    }
};

template <typename T, bool Packed>
CX_DEVICE void run_gemv_t(const cx_gemv_params &params) {
    using Walk = ColumnWalk<T, Packed>;
    using C = Compute<T>;
    const GemvPlace place(params);
    // 2^step_log2 tiles interleave, each taking the columns of one shift.
    const unsigned tile_columns = params.groups * Walk::batch, phase = place.tile & ((1U << params.step_log2) - 1);
    const int64_t first_column = int64_t{place.tile - phase} * tile_columns + phase;
    const int64_t column = first_column + (place.group << params.step_log2);
    const unsigned spacing = unsigned{params.groups} << params.step_log2;
    const int64_t row = int64_t{place.split * params.lanes + place.lane} * Walk::size -
                        column_shift<T, Packed>(params, static_cast<unsigned>(column));
    const bool has_packs = place.active && column < params.n && row < params.m;
    Walk walk(params, row, column, spacing);

    if (has_packs)
        walk.prefetch_batch(column == 0);
    wait_for_predecessor();
    if (!place.works) {
        GemvOutput<T>(params).gather_all(params.n);
        return;
    }
    // alpha and beta are read again after the loop, which needs every register.
    const auto sums = has_packs && GemvOutput<T>(params).needs_sums() ? walk.sum() : typename Walk::Sums{};
    admit_successor();
    const GemvOutput<T> output(params);

    if (params.lanes == 1 && params.exchange.splits == 1) {
        output.write_each(column, spacing, place.active ? params.n - column : 0, sums);
        return;
    }
    CX_SHARED(C, shared, Walk::batch * CX_THREADS);
    if (place.active) {
        CX_UNROLL
        for (int k = 0; k < Walk::batch; k++)
            shared[k * params.groups * params.lanes + thread_index()] = sums.at[k];
    }
    sync_block();
    const int64_t left = ((params.n - 1 - first_column) >> params.step_log2) + 1;
    output.deliver_tile(place.split, first_column, left < tile_columns ? static_cast<unsigned>(left) : tile_columns,
                        params.lanes,
                        [&](unsigned index, unsigned lane) { return shared[index * params.lanes + lane]; });
}

} // namespace cx
