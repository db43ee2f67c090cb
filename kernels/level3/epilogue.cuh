// Takes a product's sums to c.
#pragma once

#include "device/scalars.cuh"
#include "level3/extras.cuh"
#include "level3/patch.cuh"

namespace cx {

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
        return takes_triangles && given.triangle &&
               is_outside(given, patch.first_row, patch.first_row + patch.rows - 1, patch.first_column,
                          patch.first_column + patch.columns - 1);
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
        using Store = Pack<V, Packed>;
        Store::narrowed(combined(sums, [&] { return Store::template load<true>(address); })).store(address);
    }

    // With extras, returns the element as written.
    CX_DEVICE Sum write_element(const Place &at, Sum sum) const {
        with_type([&](auto type) {
            auto *address = element_at<decltype(type)>(params.c, at);
            if (params.has_extras)
                sum = write_with_extras<false>(address, at, {sum}).at[0];
            else
                write_one(address, at.row, at.column, sum);
        });
        return sum;
    }

    // sums_at(row, column, count) gives the sums from that row down; count is an integral_constant. With extras,
    // keep(row, column, values) then gets those elements as written.
    template <typename SumsAt, typename Keep>
    CX_DEVICE void write_patch(const Patch &patch, int64_t extra_bytes, SumsAt sums_at, Keep keep) const {
        const Place corner{patch.item, patch.first_row, patch.first_column};
        const bool plain = !params.has_extras && !meets_diagonal(patch);
        with_layout(patch, extra_bytes, params.has_extras, [&](auto *first, auto packed) {
            constexpr int size = run_size<decltype(first), packed>;
            each_run<size>(patch, params.c, first, [&](auto *address, int row, int column) {
                const auto sums = sums_at(row, column, std::integral_constant<int, size>{});
                const Place at{corner.item, corner.row + row, corner.column + column};
                if (__builtin_expect(plain, true))
                    write<packed>(address, sums);
                else if (packed || params.has_extras)
                    keep(row, column, write_with_extras<packed>(address, at, sums));
                else
                    write_one(address, at.row, at.column, sums.at[0]);
            });
        });
    }

    CX_DEVICE bool can_write_stored(const Patch &patch) const {
        return !params.has_extras && !(params.has_real_diagonal && meets_diagonal(patch));
    }

    // write_patch for sums that lie whole in shared memory. Brief blocks spend much of their lives here.
    CX_DEVICE void write_stored(const Patch &patch, int64_t extra_bytes, const Sum *sums, int pitch) const {
        with_layout(patch, extra_bytes, false, [&](auto *first, auto packed) {
            constexpr int size = run_size<decltype(first), packed>;
            if (!reads_c() && (packed || !meets_diagonal(patch)))
                each_run<size>(patch, params.c, first, [&](auto *address, int row, int column) {
                    write<packed>(address, run_at<size>(sums + (column * pitch + row)));
                });
            else
                write_in_batches<packed>(patch, first, sums, pitch);
        });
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

    template <typename Pointer, bool Packed>
    static constexpr int run_size = Pack<std::remove_pointer_t<Pointer>, Packed>::size;

    // Calls visit(address of the patch's corner in c, whether its runs are packs).
    template <typename Visit>
    CX_DEVICE void with_layout(const Patch &patch, int64_t extra_bytes, bool has_extras, Visit visit) const {
        with_type([&](auto type) {
            using V = decltype(type);
            const Place corner{patch.item, patch.first_row, patch.first_column};
            V *first = advanced(element_at<V>(params.c, corner), extra_bytes);
            if (has_aligned_lines(first, params.c.row_step, params.c.column_step) &&
                patch.rows % Pack<V, true>::size == 0 && !meets_diagonal(patch) &&
                (!has_extras || extras_are_aligned<V>(corner)))
                visit(first, std::true_type{});
            else
                visit(first, std::false_type{});
        });
    }

    // A thread loads several runs of c before it uses the first: waiting for each in turn can take longer than a
    // shallow tile's products.
    template <bool Packed, typename V>
    CX_DEVICE void write_in_batches(const Patch &patch, V *first, const Sum *sums, int pitch) const {
        using Store = Pack<V, Packed>;
        constexpr int batch = Packed && is_narrow<V> ? 4 : 8;
        const int apart = columns_apart<Store::size>(patch);
        const int64_t step = params.c.column_step * apart;
        const auto triangle = !Packed && meets_diagonal(patch) ? params.triangle : CX_WHOLE;
        const int corner_to_diagonal = static_cast<int>(patch.first_row - patch.first_column);
        each_run<Store::size, batch>(patch, params.c, first, [&](V *address, int row, int column) {
            const int diagonal = corner_to_diagonal + row, begin = triangle == CX_UPPER ? diagonal - column : 0,
                      end = (triangle == CX_LOWER ? least(diagonal + 1, patch.columns) : patch.columns) - column;
            const auto is_wanted = [&](int b) { return b * apart >= begin && b * apart < end; };
            const auto sums_of = [&](int b) {
                return run_at<Store::size>(sums + ((column + b * apart) * pitch + row));
            };
            Values<Store, batch> old{};
            CX_UNROLL
            for (int b = 0; b < batch; b++) {
                if (reads_c() && is_wanted(b))
                    old.at[b] = Store::template load<true>(address + b * step);
            }
            CX_UNROLL
            for (int b = 0; b < batch; b++) {
                if (is_wanted(b))
                    Store::narrowed(combined(sums_of(b), [&] { return old.at[b]; })).store(address + b * step);
            }
        });
    }

    CX_DEVICE bool meets_diagonal(const Patch &patch) const {
        return takes_triangles && params.triangle && patch.first_row < patch.first_column + patch.columns &&
               patch.first_column < patch.first_row + patch.rows;
    }

    // old_pack() is called only if c is read.
    template <int Size, typename OldPack>
    CX_DEVICE auto combined(Values<Sum, Size> sums, OldPack old_pack) const {
        CX_UNROLL
        for (int e = 0; e < Size; e++)
            sums.at[e] = alpha * sums.at[e];
        if (reads_c()) {
            const auto old = old_pack().widened();
            CX_UNROLL
            for (int e = 0; e < Size; e++)
                sums.at[e] = multiply_add(beta, old.at[e], sums.at[e]);
        }
        return sums;
    }

    template <bool Packed, typename V>
    CX_DEVICE auto write_with_extras(V *address, const Place &at, typename Pack<V, Packed>::Wide sums) const {
        [[maybe_unused]] const ExtraSteps<Result, V, Packed> steps{params.extras, at};
        if constexpr (is_fp8<Result>)
            steps.scale(sums);
        sums = combined(
            sums, [&] { return Pack<V, Packed>::template load<true>(element_at<const V>(params.extras.source, at)); });
        if constexpr (activates)
            steps.add_bias_and_activate(sums);
        const auto written = Pack<V, Packed>::narrowed(sums);
        written.store(address);
        return written.widened();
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
};

} // namespace cx
