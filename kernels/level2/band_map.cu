// Kernels that write each stored element of a band. A thread takes a run along one row.
#include "level2/band.cuh"

namespace cx {

template <typename T, bool IsWhole>
struct RowRun {
    static constexpr int count = CX_MAP_COLUMNS(sizeof(T));
    using Run = Values<T, count>;
    const cx_band_map_params &params;
    int64_t i, j;
    unsigned stored;

    CX_DEVICE Run load(Cursor<T> cursor, unsigned wanted = ~0U) const {
        Run run;
        CX_UNROLL
        for (int c = 0; c < count; c++)
            run.at[c] = load_if<IsWhole>((stored & wanted) >> c & 1, cursor.next());
        return run;
    }
    CX_DEVICE Cursor<T> in(const cx_band &band) const { return Band<T>{band}.cursor(i, j, true, 1); }
    CX_DEVICE Cursor<T> mirrored_in(const cx_band &band) const { return Band<T>{band}.cursor(j, i, false, 1); }
    CX_DEVICE T of_row(const cx_vector &vector) const { return load_if<IsWhole>(true, element_in<T>(vector, i)); }
    CX_DEVICE bool is_diagonal(int c) const { return bits_between(i - j, i - j) >> c & 1; }

    // run + factor terms, or with their conjugates.
    CX_DEVICE Run plus(Run run, T factor, const Run &terms) const {
        CX_UNROLL
        for (int c = 0; c < count; c++)
            run.at[c] = multiply_add(factor, conjugate_if(params.conjugates, terms.at[c]), run.at[c]);
        return run;
    }

    CX_DEVICE void store(const Run &run) const {
        const bool has_real_diagonal =
            params.target.diagonal == CX_REAL_DIAGONAL || params.source.diagonal == CX_REAL_DIAGONAL;
        Cursor<T> cursor = in(params.target);
        CX_UNROLL
        for (int c = 0; c < count; c++) {
            if (T *address = cursor.next(); stored >> c & 1)
                store_number<IsWhole>(address, real_if(has_real_diagonal && is_diagonal(c), run.at[c]));
        }
    }

    CX_DEVICE void update() const {
        const T alpha = read_any_scalar<T>(params.alpha);
        if (is_zero(alpha))
            return;
        Run run = load(in(params.target));
        run = plus(run, alpha * of_row(params.x), load(cursor_in<T>(params.y, j, 1)));
        if (params.mirrors)
            run = plus(run, conjugate_if(params.conjugates, alpha) * of_row(params.y),
                       load(cursor_in<T>(params.x, j, 1)));
        store(run);
    }

    // What the source does not store is zero, unless it mirrors.
    CX_DEVICE void copy() const {
        const unsigned given = bits_between(i - params.source.below - j, i + params.source.above - j),
                       implied = params.source.diagonal == CX_UNIT_DIAGONAL ? bits_between(i - j, i - j) : 0;
        Run run = load(in(params.source), given & ~implied);
        const Run mirrored = params.mirrors ? load(mirrored_in(params.source), ~given) : Run{};
        CX_UNROLL
        for (int c = 0; c < count; c++)
            run.at[c] = implied >> c & 1 ? unit<T>()
                        : given >> c & 1 ? run.at[c]
                                         : conjugate_if(params.conjugates, mirrored.at[c]);
        store(run);
    }

    CX_DEVICE void scale() const {
        Run run = load(in(params.source));
        const Run factors = load(cursor_in<T>(params.x, params.by_columns ? j : i, params.by_columns));
        CX_UNROLL
        for (int c = 0; c < count; c++)
            run.at[c] = run.at[c] * factors.at[c];
        store(run);
    }

    CX_DEVICE void add_with_mirror() const {
        const T beta = read_any_scalar<T>(params.alpha);
        Run run = load(in(params.source));
        const Run mirrored = load(mirrored_in(params.source)), old = load(in(params.target), is_zero(beta) ? 0 : ~0U);
        CX_UNROLL
        for (int c = 0; c < count; c++)
            run.at[c] = multiply_add(beta, Band<T>{params.target}.meant(old.at[c], is_diagonal(c)),
                                     run.at[c] + conjugate_if(params.conjugates, mirrored.at[c]));
        store(run);
    }
};

enum Mapping { RANK_UPDATE, BAND_COPY, DGMM, MIRRORED_SUM };

template <typename T, bool IsWhole, Mapping Kind>
CX_KERNEL(4)
band_map_kernel(const cx_band_map_params params) {
    using Share = RowRun<T, IsWhole>;
    const Band<T> target{params.target};
    const unsigned across = block_index() / params.row_tiles, down = block_index() - across * params.row_tiles;
    const int64_t j =
        ((int64_t{across} << (8 - params.lanes_log2)) + (thread_index() >> params.lanes_log2)) * Share::count;
    const int64_t top = Kind == BAND_COPY ? j & -int64_t{params.block_order} : 0;
    const int64_t i = top + (int64_t{down} << params.lanes_log2) + (thread_index() & ((1U << params.lanes_log2) - 1));
    const unsigned stored =
        bits_between(target.first_column(i) - j, target.last_column(i) - j) & ((1U << Share::count) - 1);
    wait_for_predecessor();
    admit_successor();
    if (!stored || i >= params.target.rows)
        return;
    const Share share{params, i, j, stored};
    switch (Kind) {
    case RANK_UPDATE: return share.update();
    case BAND_COPY: return share.copy();
    case DGMM: return share.scale();
    case MIRRORED_SUM: return share.add_with_mirror();
    }
}

} // namespace cx

CX_WIDE_ENTRY(cx_rank_update_kernel, cx::band_map_kernel<T, Flag && cx::is_complex<T>, cx::RANK_UPDATE>)
CX_WIDE_ENTRY(cx_band_copy_kernel, cx::band_map_kernel<T, Flag && cx::is_complex<T>, cx::BAND_COPY>)
CX_WIDE_ENTRY(cx_dgmm_kernel, cx::band_map_kernel<T, Flag && cx::is_complex<T>, cx::DGMM>)
CX_WIDE_ENTRY(cx_mirrored_sum_kernel, cx::band_map_kernel<T, Flag && cx::is_complex<T>, cx::MIRRORED_SUM>)
