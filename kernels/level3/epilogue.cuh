// Takes a product's sums to c.
#pragma once

#include "device/scalars.cuh"
#include "level3/extras.cuh"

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

// The part of c that some threads write together, and one thread's place among them.
struct Patch {
    int64_t item, first_row, first_column;
    int rows, columns;
    unsigned most_rows_log2;
    unsigned thread, threads_log2; // in one block
    unsigned block, blocks;
};

// Whether the triangle has none of the elements in these ranges, which include their ends.
CX_DEVICE bool is_outside(const cx_epilogue &epilogue, int64_t first_row, int64_t last_row, int64_t first_column,
                          int64_t last_column) {
    return epilogue.triangle == CX_LOWER ? last_row < first_column
                                         : epilogue.triangle == CX_UPPER && first_row > last_column;
}

// Build it after the wait.
template <typename Result>
struct Epilogue {
    using Sum = Compute<Result>;
    static constexpr bool activates = std::is_floating_point_v<Sum>;
    static constexpr bool takes_triangles = !is_narrow<Result> && !std::is_integral_v<Result>;
    const cx_epilogue &params;
    Sum alpha, beta;

    CX_DEVICE explicit Epilogue(const cx_epilogue &given)
        : params(given), alpha(conjugate_if(given.conjugates_alpha, read(given.alpha))), beta(read(given.beta)) {}

    static CX_DEVICE bool skips(const cx_epilogue &given, const Patch &patch) {
        return takes_triangles && is_outside(given, patch.first_row, patch.first_row + patch.rows - 1,
                                             patch.first_column, patch.first_column + patch.columns - 1);
    }

    // With alpha = 0, neither a nor b may be read, and the sums must be zeros.
    CX_DEVICE bool needs_sums() const { return !is_zero(alpha); }
    CX_DEVICE bool reads_c() const { return !is_zero(beta); }

    // Calls visit(V{}) with c's type.
    template <typename Visit>
    CX_DEVICE void with_type(Visit visit) const {
        with_companion_type<Result>(params.type, [&](auto type) {
            if constexpr (sizeof type > 1)
                visit(type);
        });
    }

    // Only without extras.
    template <bool Packed, typename V>
    CX_DEVICE void write(V *address, typename Pack<V, Packed>::Wide sums) const {
        Pack<V, Packed>::narrowed(combined<Packed>(sums, address)).store(address);
    }

    CX_DEVICE void write_element(const Place &at, Sum sum) const {
        with_type([&](auto type) {
            auto *address = element_at<decltype(type)>(params.c, at);
            params.has_extras ? write_with_extras<false>(address, at, {sum})
                              : write_one(address, at.row, at.column, sum);
        });
    }

    // sums_at(row, column, count) gives the sums from that row down; count is an integral_constant.
    template <typename SumsAt>
    CX_DEVICE void write_patch(const Patch &patch, int64_t extra_bytes, SumsAt sums_at) const {
        with_type([&](auto type) {
            using V = decltype(type);
            const Place corner{patch.item, patch.first_row, patch.first_column};
            V *first = advanced(element_at<V>(params.c, corner), extra_bytes);
            const auto write_runs = [&](auto packed) {
                constexpr int size = Pack<V, packed>::size;
                each_run<size>(patch, params.c, first, [&](V *address, int row, int column) {
                    const auto sums = sums_at(row, column, std::integral_constant<int, size>{});
                    if (params.has_extras)
                        write_with_extras<packed>(address, {corner.item, corner.row + row, corner.column + column},
                                                  sums);
                    else if constexpr (packed)
                        write<true>(address, sums);
                    else
                        write_one(address, corner.row + row, corner.column + column, sums.at[0]);
                });
            };
            if (is_in_packs(patch, first) && (!params.has_extras || extras_are_aligned<V>(corner)))
                write_runs(std::true_type{});
            else
                write_runs(std::false_type{});
        });
    }

    CX_DEVICE bool can_update(const Patch &patch) const {
        return reads_c() && !params.has_extras && !(params.has_real_diagonal && meets_diagonal(patch));
    }

    // write_patch for a wide type, from sums in shared memory. A thread loads several runs of c before it
    // uses the first: waiting for each in turn can take longer than a shallow tile's products.
    CX_DEVICE void update_patch(const Patch &patch, const Sum *sums, int pitch) const {
        Result *first = element_of<Result>(params.c, patch.item, patch.first_row, patch.first_column);
        const auto update_runs = [&](auto packed) {
            using Store = Pack<Result, packed>;
            constexpr int batch = 8;
            const int apart = columns_apart<Store::size>(patch);
            const int64_t step = params.c.column_step * apart;
            each_run<Store::size, batch>(patch, params.c, first, [&](Result *address, int row, int column) {
                const int64_t i = patch.first_row + row;
                unsigned wanted = 0;
                Values<Store, batch> old{};
                CX_UNROLL
                for (int b = 0; b < batch; b++) {
                    const int own_column = column + b * apart;
                    const int64_t j = patch.first_column + own_column;
                    if (own_column < patch.columns && (packed || !is_outside(params, i, i, j, j))) {
                        wanted |= 1U << b;
                        old.at[b] = Store::template load<true>(address + b * step);
                    }
                }
                CX_UNROLL
                for (int b = 0; b < batch; b++) {
                    if (!(wanted >> b & 1))
                        continue;
                    auto values = run_at<Store::size>(sums + ((column + b * apart) * pitch + row));
                    CX_UNROLL
                    for (int e = 0; e < Store::size; e++)
                        values.at[e] = multiply_add(beta, old.at[b].widened().at[e], alpha * values.at[e]);
                    Store::narrowed(values).store(address + b * step);
                }
            });
        };
        is_in_packs(patch, first) ? update_runs(std::true_type{}) : update_runs(std::false_type{});
    }

    // Allowed before the wait. It also brings the parameters that a write needs into the constant cache.
    static CX_DEVICE void prefetch_corner(const cx_epilogue &given, const Place &at) {
        with_companion_type<Result>(given.type, [&](auto type) {
            const auto fetch = [&](const cx_matrix &matrix) {
                if (matrix.address && !matrix.indirect)
                    prefetch(element_at<decltype(type)>(matrix, at));
            };
            fetch(given.c);
            fetch(given.extras.bias);
            fetch(given.extras.aux);
        });
    }

    // A write waits for its loads, so they had better be in L2 by then.
    CX_DEVICE void prefetch_patch(const Patch &patch) const {
        if (!reads_c() && !params.has_extras)
            return;
        const cx_extras &extras = params.extras;
        with_type([&](auto type) {
            using V = decltype(type);
            const auto prefetch_from = [&](const cx_matrix &matrix, const Patch &part) {
                each_run<32 / sizeof(V)>(part, matrix,
                                         element_of<V>(matrix, part.item, part.first_row, part.first_column),
                                         [](const V *address, int, int) { prefetch(address); });
            };
            if (reads_c())
                params.has_extras ? prefetch_from(extras.source, patch) : prefetch_from(params.c, patch);
            if (activates && extras.activation == CX_GELU_SLOPE)
                prefetch_from(extras.aux, patch);
            if (const int row = static_cast<int>(patch.thread * (32 / sizeof(V)));
                activates && extras.bias.address && row < patch.rows)
                prefetch(element_of<V>(extras.bias, patch.item, patch.first_row + row, 0));
        });
    }

  private:
    // Hermitian updates have real scalars.
    static CX_DEVICE Sum read(const cx_scalar &scalar) {
        if constexpr (is_complex<Result>)
            return read_any_scalar<Result>(scalar);
        else
            return read_scalar<Result>(scalar);
    }

    // Only without extras.
    template <typename V>
    CX_DEVICE void write_one(V *address, int64_t row, int64_t column, Sum sum) const {
        if (takes_triangles && is_outside(params, row, row, column, column))
            return;
        if constexpr (is_complex<Result>) {
            if (params.has_real_diagonal && row == column) {
                *address = {(alpha * sum).re + (reads_c() ? beta.re * address->re : 0), 0};
                return;
            }
        }
        write<false>(address, {sum});
    }

    template <typename V>
    CX_DEVICE bool is_in_packs(const Patch &patch, const V *first) const {
        return has_aligned_lines(first, params.c.row_step, params.c.column_step) &&
               patch.rows % Pack<V, true>::size == 0 && !meets_diagonal(patch);
    }

    CX_DEVICE bool meets_diagonal(const Patch &patch) const {
        return takes_triangles && params.triangle && patch.first_row < patch.first_column + patch.columns &&
               patch.first_column < patch.first_row + patch.rows;
    }

    template <bool Packed, typename V>
    CX_DEVICE auto combined(typename Pack<V, Packed>::Wide sums, const V *source) const {
        using Store = Pack<V, Packed>;
        CX_UNROLL
        for (int e = 0; e < Store::size; e++)
            sums.at[e] = alpha * sums.at[e];
        if (reads_c()) {
            const auto old = Store::template load<true>(source).widened();
            CX_UNROLL
            for (int e = 0; e < Store::size; e++)
                sums.at[e] = multiply_add(beta, old.at[e], sums.at[e]);
        }
        return sums;
    }

    template <bool Packed, typename V>
    CX_DEVICE void write_with_extras(V *address, const Place &at, typename Pack<V, Packed>::Wide sums) const {
        [[maybe_unused]] const ExtraSteps<Result, V, Packed> steps{params.extras, at};
        if constexpr (is_fp8<Result>)
            steps.scale(sums);
        sums = combined<Packed>(sums, reads_c() ? element_at<const V>(params.extras.source, at) : address);
        if constexpr (activates)
            steps.add_bias_and_activate(sums);
        Pack<V, Packed>::narrowed(sums).store(address);
    }

    template <typename V>
    CX_DEVICE bool extras_are_aligned(const Place &corner) const {
        const auto is_aligned = [&](const cx_matrix &matrix) {
            return !matrix.address ||
                   has_aligned_lines(element_at<V>(matrix, corner), matrix.row_step, matrix.column_step);
        };
        const cx_extras &extras = params.extras;
        return (!reads_c() || is_aligned(extras.source)) &&
               (!activates || (is_aligned(extras.bias) && (has_mask(extras) || is_aligned(extras.aux))));
    }

    template <int Size>
    static CX_DEVICE unsigned runs_log2_of(const Patch &patch) {
        return least(patch.most_rows_log2 - log2_of(Size), patch.threads_log2);
    }

    // Of one thread's runs.
    template <int Size>
    static CX_DEVICE int columns_apart(const Patch &patch) {
        return static_cast<int>(patch.blocks << (patch.threads_log2 - runs_log2_of<Size>(patch)));
    }

    // Visits the first of each `Batch` of this thread's runs.
    template <int Size, int Batch = 1, typename V, typename Visit>
    static CX_DEVICE void each_run(const Patch &patch, const cx_matrix &matrix, V *first, Visit visit) {
        const unsigned runs_log2 = runs_log2_of<Size>(patch);
        const int first_column =
                      static_cast<int>((patch.block << (patch.threads_log2 - runs_log2)) + (patch.thread >> runs_log2)),
                  apart = Batch * columns_apart<Size>(patch);
        const int64_t step = opaque(matrix.column_step * apart * int64_t{sizeof(V)});
        CX_ROLLED
        for (int row = static_cast<int>(patch.thread & ((1U << runs_log2) - 1)) * Size; row < patch.rows;
             row += Size << runs_log2) {
            V *address =
                advanced(first, (row * matrix.row_step + first_column * matrix.column_step) * int64_t{sizeof(V)});
            CX_ROLLED
            for (int column = first_column; column < patch.columns; column += apart, address = advanced(address, step))
                visit(address, row, column);
        }
    }
};

} // namespace cx
