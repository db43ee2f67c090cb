// Products of a band and a vector. The lines kernel needs one launch and no memory, but reads a symmetric matrix twice.
// The tile kernel reads each element once, and leaves partial sums to a second kernel.
#include "device/team.cuh"
#include "level2/band.cuh"

namespace cx {

CX_DEVICE int64_t outputs_of(const cx_band_product_params &params) {
    return params.plain ? params.a.rows : params.a.columns;
}

// Adds up each output's terms, which threads hold in turn, and writes y. Every thread of the block must call this.
template <typename T>
CX_DEVICE void write_outputs(const cx_band_product_params &params, T term, unsigned outputs_log2, const T *more) {
    CX_SHARED(T, terms, CX_THREADS);
    terms[thread_index()] = term;
    sync_block();
    const unsigned outputs = 1U << outputs_log2, team_log2 = least(8 - outputs_log2, 5U);
    const T alpha = read_scalar<T>(params.alpha), beta = read_scalar<T>(params.beta);
    sum_each(
        outputs, CX_THREADS >> outputs_log2, team_log2,
        [&](unsigned output, unsigned i) { return terms[(i << outputs_log2) + output]; },
        [&](unsigned output, T sum) {
            const int64_t index = (int64_t{block_index()} << outputs_log2) + output;
            if (index >= outputs_of(params))
                return;
            T *y = element_in<T>(params.y, index);
            sum = more ? sum + more[output] : sum;
            sum = is_zero(alpha) ? T{} : is_one(alpha) ? sum : alpha * sum;
            *y = is_zero(beta) ? sum : multiply_add(beta, *y, sum);
        });
}

// The sum of element(l) x(l) for l from `first` to `last` in steps of `step`.
template <typename T, typename Element>
CX_DEVICE T sum_line(const cx_vector &x, int64_t first, int64_t last, int step, Element element) {
    constexpr int batch = sizeof(T) > 8 ? 4 : 8;
    T sum{};
    CX_ROLLED
    for (; first <= last; first += int64_t{batch} * step) {
        const int reach = static_cast<int>(least<int64_t>(last - first, int64_t{batch} * step));
        T elements[batch] = {}, factors[batch] = {};
        CX_UNROLL
        for (int e = 0; e < batch && e * step <= reach; e++) {
            elements[e] = element(first + int{e * step});
            factors[e] = load_element(element_in<T>(x, first + int{e * step}));
        }
        CX_UNROLL
        for (int e = 0; e < batch; e++)
            sum = multiply_add(elements[e], factors[e], sum);
    }
    return sum;
}

// Neighbouring threads take neighbouring rows: of different outputs in the plain term, and of one in the turned.
template <typename T>
CX_KERNEL(sizeof(T) > 4 ? 3 : 4)
band_lines_kernel(const cx_band_product_params params) {
    const Band<T> a{params.a};
    const unsigned team_log2 = 8 - params.outputs_log2;
    const int team = 1 << team_log2;
    const int64_t first_output = int64_t{block_index()} << params.outputs_log2, outputs = outputs_of(params);
    wait_for_predecessor();
    admit_successor();
    const bool needs_sums = !is_zero(read_scalar<T>(params.alpha));
    CX_SHARED(T, turned_sums, CX_THREADS);
    T plain{}, turned{};
    if (const int64_t i = first_output + (thread_index() & ((1U << params.outputs_log2) - 1));
        params.plain && needs_sums && i < outputs) {
        // A team's members take the same columns in every row.
        const int64_t first = a.first_column(i);
        plain = sum_line<T>(params.x, first + (((thread_index() >> params.outputs_log2) - first) & (team - 1)),
                            a.last_column(i), team, [&](int64_t j) { return a.at(i, j); });
    }
    if (const int64_t j = first_output + (thread_index() >> team_log2); params.turned && needs_sums && j < outputs) {
        const T *column = a.column(j);
        const int64_t first = a.first_row(j) + (params.plain && params.a.above == 0),
                      last = a.last_row(j) - (params.plain && params.a.above != 0);
        turned = sum_line<T>(params.x, first + (thread_index() & (team - 1)), last, team, [&](int64_t i) {
            return conjugate_if(params.conjugates, a.load(advanced(column, i * int64_t{sizeof(T)}), i == j));
        });
    }
    turned = warp_team_sum(turned, team_log2);
    if ((thread_index() & (team - 1)) == 0)
        turned_sums[thread_index() >> team_log2] = turned;
    write_outputs<T>(params, plain, params.outputs_log2, turned_sums);
}

// A lane holds a few rows, and a warp takes a batch of columns at a time.
template <typename T>
struct BandTile {
    static constexpr int rows = CX_BAND_TILE / CX_WARP, warps = CX_THREADS / CX_WARP, batch = 32 / sizeof(T),
                         width = CX_BAND_TILE / warps;

    const cx_band_product_params &params;
    Band<T> a{params.a};
    int lane = static_cast<int>(thread_index() % CX_WARP), warp = static_cast<int>(thread_index() / CX_WARP);
    int64_t first_row, first_column;

    CX_DEVICE explicit BandTile(const cx_band_product_params &given) : params(given) {
        const unsigned across = block_index() / params.diagonals;
        first_column = int64_t{across} * CX_BAND_TILE;
        first_row = (int64_t{across} + block_index() % params.diagonals - params.tiles_above) * CX_BAND_TILE;
    }

    CX_DEVICE bool exists() const { return first_row >= 0 && first_row < params.a.rows; }

    // Whether every element is stored, and none is on the diagonal.
    CX_DEVICE bool is_whole() const {
        constexpr int last = CX_BAND_TILE - 1;
        return first_row != first_column && a.has(first_row + last, first_column) &&
               a.has(first_row, first_column + last);
    }

    // Elements that are not stored add nothing, even where x is not finite.
    template <bool Whole>
    CX_DEVICE void add_up(T *plain_sums, T *turned_sums) const {
        T x_of_rows[rows] = {}, sums[rows] = {};
        const int64_t row = first_row + lane;
        CX_UNROLL
        for (int r = 0; r < rows; r++) {
            if (params.turned && (Whole || row + int{r * CX_WARP} < params.a.rows))
                x_of_rows[r] = load_element(element_in<T>(params.x, row + int{r * CX_WARP}));
        }
        int64_t j = first_column + int{warp * width};
        const T *column = advanced(a.column(j), row * int64_t{sizeof(T)});
        CX_ROLLED
        for (int done = 0; done < width; done += batch, j += batch) {
            T elements[batch][rows] = {}, x_of_columns[batch] = {};
            unsigned stored = Whole ? ~0U : 0;
            CX_UNROLL
            for (int c = 0; c < batch; column = advanced(column, a.step_after(j + c)), c++) {
                const auto place_of = [&](int64_t i) {
                    return static_cast<int>(least<int64_t>(greatest<int64_t>(i - row, -1), CX_BAND_TILE));
                };
                const int first = place_of(a.first_row(j + c)),
                          last = j + c < params.a.columns ? place_of(a.last_row(j + c)) : -1;
                CX_UNROLL
                for (int r = 0; r < rows; r++) {
                    if (Whole || (r * CX_WARP >= first && r * CX_WARP <= last)) {
                        elements[c][r] = a.load(column + int{r * CX_WARP}, !Whole && row + int{r * CX_WARP} == j + c);
                        stored |= 1U << (c * rows + r);
                    }
                }
                if (params.plain && (Whole || j + c < params.a.columns))
                    x_of_columns[c] = load_element(element_in<T>(params.x, j + c));
            }
            CX_UNROLL
            for (int c = 0; c < batch; c++) {
                T turned{};
                CX_UNROLL
                for (int r = 0; r < rows; r++) {
                    if (!(stored >> (c * rows + r) & 1))
                        continue;
                    sums[r] = multiply_add(elements[c][r], x_of_columns[c], sums[r]);
                    if (Whole || !params.plain || row + int{r * CX_WARP} != j + c)
                        turned = multiply_add(conjugate_if(params.conjugates, elements[c][r]), x_of_rows[r], turned);
                }
                if (params.turned)
                    turned = warp_team_sum(turned, 5);
                if (params.turned && lane == c)
                    turned_sums[warp * width + done + c] = turned;
            }
        }
        admit_successor();
        if (!params.plain)
            return;
        CX_SHARED(T, shared, warps * CX_BAND_TILE);
        CX_UNROLL
        for (int r = 0; r < rows; r++)
            shared[warp * CX_BAND_TILE + r * CX_WARP + lane] = sums[r];
        sync_block();
        sum_each(
            CX_BAND_TILE, warps, 0, [&](unsigned i, unsigned from) { return shared[from * CX_BAND_TILE + i]; },
            [&](unsigned i, T sum) { plain_sums[i] = sum; });
    }
};

template <typename T>
CX_DEVICE T *partials_of(const cx_band_product_params &params, int64_t tile, bool turned) {
    return static_cast<T *>(params.partials) + (2 * tile + turned) * CX_BAND_TILE;
}

template <typename T>
CX_KERNEL(sizeof(T) > 4 ? 2 : 3)
band_tiles_kernel(const cx_band_product_params params) {
    const BandTile<T> tile(params);
    wait_for_predecessor();
    if (!tile.exists() || is_zero(read_scalar<T>(params.alpha)))
        return;
    T *plain = partials_of<T>(params, block_index(), false), *turned = partials_of<T>(params, block_index(), true);
    tile.is_whole() ? tile.template add_up<true>(plain, turned) : tile.template add_up<false>(plain, turned);
}

template <typename T>
CX_KERNEL(4)
band_sums_kernel(const cx_band_product_params params) {
    constexpr int team = CX_THREADS / CX_BAND_SUM_OUTPUTS;
    const int64_t output = int64_t{block_index()} * CX_BAND_SUM_OUTPUTS + thread_index() % CX_BAND_SUM_OUTPUTS,
                  own = output / CX_BAND_TILE;
    const int64_t down = (params.a.rows - 1) / CX_BAND_TILE, across = (params.a.columns - 1) / CX_BAND_TILE;
    wait_for_predecessor();
    admit_successor();
    const unsigned diagonals = is_zero(read_scalar<T>(params.alpha)) ? 0 : params.diagonals;
    T sum{};
    CX_UNROLL_4
    for (unsigned diagonal = thread_index() / CX_BAND_SUM_OUTPUTS; diagonal < diagonals; diagonal += team) {
        const int64_t below = int64_t{diagonal} - params.tiles_above;
        const auto part = [&](bool is_used, int64_t tile_column, bool turned) {
            return is_used ? load_element(partials_of<T>(params, tile_column * params.diagonals + diagonal, turned) +
                                          output % CX_BAND_TILE)
                           : T{};
        };
        sum = sum + (part(params.plain && own >= below && own - below <= across, own - below, false) +
                     part(params.turned && own + below >= 0 && own + below <= down, own, true));
    }
    write_outputs<T>(params, sum, log2_of(CX_BAND_SUM_OUTPUTS), nullptr);
}

} // namespace cx

CX_WIDE_ENTRY(cx_band_lines_kernel, cx::band_lines_kernel<T>)
CX_WIDE_ENTRY(cx_band_tiles_kernel, cx::band_tiles_kernel<T>)
CX_WIDE_ENTRY(cx_band_sums_kernel, cx::band_sums_kernel<T>)
