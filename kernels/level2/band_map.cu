// Kernels that write each stored element of a band: rank updates, copies between kinds of storage, and dgmm. An
// Operation is built for one row after the wait, loads what an element needs, and makes the element from that.
#include "level2/band.cuh"

namespace cx {

template <typename T>
struct RankUpdate {
    struct Loaded {
        T old, y, x;
    };
    const cx_band_map_params &params;
    T alpha = read_any_scalar<T>(params.alpha), of_y{}, of_x{};
    int64_t row;

    CX_DEVICE RankUpdate(const cx_band_map_params &given, int64_t i) : params(given), row(i) {
        if (idle())
            return;
        of_y = alpha * *element_in<T>(params.x, i);
        if (params.mirrors)
            of_x = conjugate_if(params.conjugates, alpha) * *element_in<T>(params.y, i);
    }
    CX_DEVICE bool idle() const { return is_zero(alpha); }

    CX_DEVICE Loaded load(const T *address, int64_t j) const {
        return {load_element(address), load_element(element_in<T>(params.y, j)),
                params.mirrors ? load_element(element_in<T>(params.x, j)) : T{}};
    }
    CX_DEVICE T make(const Loaded &loaded, int64_t j) const {
        T value = multiply_add(of_y, conjugate_if(params.conjugates, loaded.y), loaded.old);
        if (params.mirrors)
            value = multiply_add(of_x, conjugate_if(params.conjugates, loaded.x), value);
        return real_if(params.target.diagonal == CX_REAL_DIAGONAL && j == row, value);
    }
};

// What the source does not store is zero, unless it mirrors.
template <typename T>
struct BandCopy {
    using Loaded = T;
    const cx_band_map_params &params;
    int64_t row;

    CX_DEVICE bool idle() const { return false; }
    CX_DEVICE T load(const T *, int64_t j) const {
        const Band<T> source{params.source};
        const bool is_stored = source.has(row, j);
        if (!is_stored && !params.mirrors)
            return T{};
        return conjugate_if(!is_stored && params.conjugates, source.at(is_stored ? row : j, is_stored ? j : row));
    }
    CX_DEVICE T make(T loaded, int64_t) const { return loaded; }
};

template <typename T>
struct Dgmm {
    struct Loaded {
        T element, factor;
    };
    const cx_band_map_params &params;
    int64_t row;

    CX_DEVICE bool idle() const { return false; }
    CX_DEVICE Loaded load(const T *, int64_t j) const {
        return {load_element(static_cast<const T *>(params.source.address) + (row + j * params.source.step)),
                load_element(element_in<T>(params.x, params.by_columns ? j : row))};
    }
    CX_DEVICE T make(const Loaded &loaded, int64_t) const { return loaded.element * loaded.factor; }
};

template <typename T, typename Operation>
CX_KERNEL(4)
band_map_kernel(const cx_band_map_params params) {
    constexpr int count = CX_MAP_COLUMNS(sizeof(T));
    const Band<T> target{params.target};
    const unsigned across = block_index() / params.row_tiles, down = block_index() - across * params.row_tiles;
    const int64_t i = (int64_t{down} << params.lanes_log2) + (thread_index() & ((1U << params.lanes_log2) - 1));
    const int64_t j = ((int64_t{across} << (8 - params.lanes_log2)) + (thread_index() >> params.lanes_log2)) * count;
    const auto within = [&](int64_t column) {
        return static_cast<int>(least<int64_t>(greatest<int64_t>(column - j, -1), count));
    };
    const int first = within(target.first_column(i)),
              last = i < params.target.rows ? within(target.last_column(i)) : -1;
    const auto each_element = [&](auto visit) {
        T *address = advanced(target.column(j), i * int64_t{sizeof(T)});
        CX_UNROLL
        for (int c = 0; c < count; address = advanced(address, target.step_after(j + c)), c++) {
            if (c >= first && c <= last)
                visit(c, address);
        }
    };
    wait_for_predecessor();
    admit_successor();
    if (last < 0 || first >= count)
        return;
    const Operation operation{params, i};
    if (operation.idle())
        return;
    typename Operation::Loaded loaded[count] = {};
    each_element([&](int c, const T *address) { loaded[c] = operation.load(address, j + c); });
    each_element([&](int c, T *address) { *address = operation.make(loaded[c], j + c); });
}

} // namespace cx

CX_WIDE_ENTRY(cx_rank_update_kernel, cx::band_map_kernel<T, cx::RankUpdate<T>>)
CX_WIDE_ENTRY(cx_band_copy_kernel, cx::band_map_kernel<T, cx::BandCopy<T>>)
CX_WIDE_ENTRY(cx_dgmm_kernel, cx::band_map_kernel<T, cx::Dgmm<T>>)
