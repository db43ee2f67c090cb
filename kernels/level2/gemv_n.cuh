// y = alpha A x + beta y. A block takes a tile of rows. Each thread keeps one pack's rows in registers while it walks
// over its group's columns, and the groups' sums meet in shared memory.
//
// A shifted pack also holds elements from outside the tile, even from the next column. Their sums are never used.
#pragma once

#include "level2/gemv.cuh"

namespace cx {

// One thread's packs, `step` columns apart and all covering the same rows, within the next `left` columns.
template <typename T, bool Packed>
struct RowWalk {
    using Load = Pack<T, Packed>;
    using Sums = typename Load::Wide;
    static constexpr int batch = CX_GEMV_N_BATCH(Packed, sizeof(T));

    const cx_gemv_params &params;
    int64_t row, left;
    int step;
    const T *a;
    GemvInput<T> x;
    int64_t a_step, x_step; // bytes

    CX_DEVICE RowWalk(const cx_gemv_params &given, int64_t first_row, unsigned column, bool has_packs)
        : params(given), row(first_row), left(has_packs ? given.n - column : 0),
          step(static_cast<int>(given.groups * given.exchange.splits)),
          a(static_cast<const T *>(given.A) + column * given.lda + first_row), x(given, column),
          a_step(opaque(given.lda * step * int64_t{sizeof(T)})), x_step(opaque(x.element_step * step)) {}

    // Calls visit(k, address) for the next `Count` packs, or elements of x, that exist. Returns the address after them.
    template <int Count, typename Element, typename Visit>
    CX_DEVICE Element *each_column(Element *address, int64_t bytes, Visit visit) const {
        const int reach = static_cast<int>(left < int64_t{Count} * step ? left : int64_t{Count} * step);
        CX_UNROLL
        for (int k = 0; k < Count; k++, address = advanced(address, bytes)) {
            if (k * step < reach)
                visit(k, address);
        }
        return address;
    }

    // Prefetches of one address queue up in L2, so only one thread may ask for each element of x.
    template <int Count>
    CX_DEVICE void prefetch_packs(bool with_x) const {
        each_column<Count>(a, a_step, [](int, const T *address) { prefetch(address); });
        if (with_x)
            each_column<Count>(x.address, x_step, [](int, const void *address) { prefetch(address); });
    }

    static CX_DEVICE void add(Sums &sums, Load pack, Compute<T> factor) {
        const auto values = pack.widened();
        CX_UNROLL
        for (int e = 0; e < Load::size; e++)
            sums.at[e] = multiply_add(values.at[e], factor, sums.at[e]);
    }

    // The packs at the two ends of the matrix may reach outside it. These are added by element and left out of the
    // walk.
    CX_DEVICE void add_overhangs(Sums &sums) {
        CX_ROLLED
        for (int end = 0; end < 2 && left > 0; end++) {
            const int64_t offset = end == 0 ? 0 : left - 1;
            if (end == 0 ? row >= 0 || left != params.n : row + Load::size <= params.m || offset % step != 0)
                continue;
            Values<T, Load::size> elements{};
            CX_UNROLL
            for (int e = 0; e < Load::size; e++) {
                if (row + e >= 0 && row + e < params.m)
                    elements.at[e] = load_element(a + offset * params.lda + e);
            }
            add(sums, bit_cast<Load>(elements), x.read(params, offset));
            left -= end == 0 ? step : 1;
            a = advanced(a, end == 0 ? a_step : 0);
            x.address = advanced(x.address, end == 0 ? x_step : 0);
        }
    }

    // Packs past the end count as zeros.
    CX_DEVICE void add_batch(Sums &sums) {
        Load packs[batch] = {};
        a = each_column<batch>(a, a_step, [&](int k, const T *address) { packs[k] = Load::load(address); });
        const auto factors = with_companion_type<T>(params.vector_type, [&](auto type) {
            using V = decltype(type);
            V elements[batch] = {};
            x.address = each_column<batch>(static_cast<const V *>(x.address), x_step,
                                           [&](int k, const V *address) { elements[k] = load_element(address); });
            left -= int64_t{batch} * step;
            if (left <= 0)
                admit_successor();
            Values<Compute<T>, batch> values;
            CX_UNROLL
            for (int k = 0; k < batch; k++)
                values.at[k] = widen(elements[k]);
            return values;
        });
        CX_UNROLL
        for (int k = 0; k < batch; k++)
            add(sums, packs[k], factors.at[k]);
    }

    CX_DEVICE Sums sum() {
        Sums sums{};
        if constexpr (Load::size > 1) {
            if (row < 0 || row + Load::size > params.m)
                add_overhangs(sums);
        }
        CX_ROLLED
        while (left > 0)
            add_batch(sums);
        return sums;
    }
};

template <typename T, bool Packed>
CX_DEVICE void run_gemv_n(const cx_gemv_params &params) {
    using Walk = RowWalk<T, Packed>;
    using C = Compute<T>;
    constexpr int pack_size = Walk::Load::size;
    const GemvPlace place(params);
    const int64_t first_row = int64_t{place.tile} * params.tile_rows;
    const int rows =
        static_cast<int>(params.m - first_row < params.tile_rows ? params.m - first_row : params.tile_rows);
    const unsigned first_column = place.split * params.groups, column = first_column + place.group;
    const int offset = static_cast<int>(place.lane) * pack_size - column_shift<T, Packed>(params, column);
    Walk walk(params, first_row + offset, column, place.active && offset < rows && column < params.n);

    walk.template prefetch_packs<Packed ? 4 : Walk::batch>(place.tile == 0 && place.lane == 0);
    wait_for_predecessor();
    const GemvOutput<T> output(params);
    if (!place.works) {
        output.gather_all(params.m);
        return;
    }
    const auto sums = output.needs_sums() ? walk.sum() : typename Walk::Sums{};
    admit_successor();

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
    output.deliver_tile(place.split, first_row, rows, params.groups, [&](unsigned row, unsigned group) {
        return shared[group * pitch + row + column_shift<T, Packed>(params, first_column + group)];
    });
}

} // namespace cx
