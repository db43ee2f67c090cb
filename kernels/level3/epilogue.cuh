// Takes a product's sums to c.
#pragma once

#include "device/scalars.cuh"
#include "level3/arithmetic.cuh"

namespace cx {

// `Count` neighbours in shared memory, aligned so that they move in the fewest accesses.
template <typename T, int Count>
struct alignas(Count == 1 ? alignof(T) : least<size_t>(Count * sizeof(T), CX_PACK_BYTES)) Run {
    Values<T, Count> values;
};

template <int Count, typename T>
CX_DEVICE Values<T, Count> run_at(const T *shared) {
    const Run<T, Count> run = *reinterpret_cast<const Run<T, Count> *>(shared);
    return run.values;
}

template <typename T, int Count>
CX_DEVICE Values<T, Count> operator+(Values<T, Count> a, const Values<T, Count> &b) {
    CX_UNROLL
    for (int e = 0; e < Count; e++)
        a.at[e] = a.at[e] + b.at[e];
    return a;
}

// The part of c that some threads write together, and one thread's place among them.
struct Patch {
    int64_t item, first_row, first_column;
    int rows, columns;
    unsigned most_rows_log2;
    unsigned thread, threads_log2; // in one block
    unsigned block, blocks;
};

// Build it after the wait.
template <typename Result>
struct Epilogue {
    using Sum = Compute<Result>;
    const cx_epilogue &params;
    Sum alpha, beta;

    CX_DEVICE explicit Epilogue(const cx_epilogue &given)
        : params(given), alpha(read_scalar<Result>(given.alpha)), beta(read_scalar<Result>(given.beta)) {}

    // With alpha = 0, neither a nor b may be read, and the sums must be zeros.
    CX_DEVICE bool needs_sums() const { return !is_zero(alpha); }
    CX_DEVICE bool reads_c() const { return !is_zero(beta); }

    // Calls visit(V{}) with c's type.
    template <typename Visit>
    CX_DEVICE void with_type(Visit visit) const {
        with_companion_type<Result>(params.type, visit);
    }

    template <bool Packed, typename V>
    CX_DEVICE void write(V *address, typename Pack<V, Packed>::Wide sums) const {
        using Store = Pack<V, Packed>;
        CX_UNROLL
        for (int e = 0; e < Store::size; e++)
            sums.at[e] = alpha * sums.at[e];
        if (reads_c()) {
            const auto old = Store::template load<true>(address).widened();
            CX_UNROLL
            for (int e = 0; e < Store::size; e++)
                sums.at[e] = multiply_add(beta, old.at[e], sums.at[e]);
        }
        Store::narrowed(sums).store(address);
    }

    // sums_at(row, column, count) gives the sums from that row down; count is an integral_constant.
    template <typename SumsAt>
    CX_DEVICE void write_patch(const Patch &patch, int64_t extra_bytes, SumsAt sums_at) const {
        with_type([&](auto type) {
            using V = decltype(type);
            V *first = advanced(element_of<V>(params.c, patch.item, patch.first_row, patch.first_column), extra_bytes);
            const auto write_runs = [&](auto packed) {
                constexpr int size = Pack<V, packed>::size;
                each_run<size>(patch, first, [&](V *address, int row, int column) {
                    write<packed>(address, sums_at(row, column, std::integral_constant<int, size>{}));
                });
            };
            if (has_aligned_lines(first, params.c.row_step, params.c.column_step) &&
                patch.rows % Pack<V, true>::size == 0)
                write_runs(std::true_type{});
            else
                write_runs(std::false_type{});
        });
    }

    // write() waits for each load of c in turn, so it had better be in L2 by then.
    CX_DEVICE void prefetch_patch(const Patch &patch) const {
        if (reads_c())
            with_type([&](auto type) {
                using V = decltype(type);
                each_run<32 / sizeof(V)>(patch,
                                         element_of<V>(params.c, patch.item, patch.first_row, patch.first_column),
                                         [](const V *address, int, int) { prefetch(address); });
            });
    }

  private:
    template <int Size, typename V, typename Visit>
    CX_DEVICE void each_run(const Patch &patch, V *first, Visit visit) const {
        const unsigned runs_log2 = least(patch.most_rows_log2 - log2_of(Size), patch.threads_log2),
                       columns_log2 = patch.threads_log2 - runs_log2;
        const int first_column = static_cast<int>((patch.block << columns_log2) + (patch.thread >> runs_log2)),
                  apart = static_cast<int>(patch.blocks << columns_log2);
        const int64_t step = opaque(params.c.column_step * apart * int64_t{sizeof(V)});
        CX_ROLLED
        for (int row = static_cast<int>(patch.thread & ((1U << runs_log2) - 1)) * Size; row < patch.rows;
             row += Size << runs_log2) {
            V *address =
                advanced(first, (row * params.c.row_step + first_column * params.c.column_step) * int64_t{sizeof(V)});
            CX_ROLLED
            for (int column = first_column; column < patch.columns; column += apart, address = advanced(address, step))
                visit(address, row, column);
        }
    }
};

} // namespace cx
