// Products of a band and a vector. The lines kernel needs one launch and no memory, but reads a symmetric matrix twice.
// The tile kernel reads each element once, and leaves partial sums to a second kernel.
#include "device/exchange.cuh"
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
            sum = more ? sum + more[output] : sum;
            if (params.published)
                publish_at(reinterpret_cast<typename Published<T>::Word *>(static_cast<T *>(params.published) + index),
                           sum);
            if (params.published || index >= outputs_of(params))
                return;
            T *y = element_in<T>(params.y, index);
            sum = is_zero(alpha) ? T{} : is_one(alpha) ? sum : alpha * sum;
            *y = is_zero(beta) ? sum : multiply_add(beta, *y, sum);
        });
}

// Once every output has been published, no block reads x any more.
template <typename T>
CX_DEVICE void gather_outputs(const cx_band_product_params &params, int64_t published) {
    using Outputs = Values<T, CX_GATHERED_OUTPUTS>;
    const int64_t first = int64_t{thread_index()} * CX_GATHERED_OUTPUTS;
    auto *const place = reinterpret_cast<typename Published<T>::Word *>(static_cast<T *>(params.published) + first);
    const Outputs outputs = first < published ? collect<Outputs, 1>(place, 1, true) : Outputs{};
    sync_block();
    CX_UNROLL
    for (int e = 0; e < CX_GATHERED_OUTPUTS && first + e < outputs_of(params); e++)
        *element_in<T>(params.y, first + e) = outputs.at[e];
}

// This thread's terms of a row, or of a column: from `first` to `last`, `apart` at a time.
template <bool AlongRow, typename T>
CX_DEVICE T sum_line(const cx_band_product_params &params, int64_t line, int64_t first, int64_t last,
                     unsigned apart_log2) {
    constexpr int batch = sizeof(T) > 8 ? 4 : 8;
    const Band<T> a{params.a};
    const int apart = 1 << apart_log2;
    Cursor<T> element = a.cursor(AlongRow ? line : first, AlongRow ? first : line, AlongRow, apart),
              x = cursor_in<T>(params.x, first, apart);
    int64_t to_diagonal = (line - first) & (apart - 1) ? -1 : (line - first) >> apart_log2;
    T sum{};
    CX_ROLLED
    for (int64_t left = (last - first) >> apart_log2; left >= 0; left -= batch, to_diagonal -= batch) {
        const unsigned stored = bits_between(0, left), diagonal = bits_between(to_diagonal, to_diagonal);
        T elements[batch], factors[batch];
        CX_UNROLL
        for (int e = 0; e < batch; e++) {
            elements[e] = a.load(stored >> e & 1, element.next(), diagonal >> e & 1);
            factors[e] = load_if(stored >> e & 1, x.next());
        }
        CX_UNROLL
        for (int e = 0; e < batch; e++)
            sum = multiply_add(AlongRow ? a.meant(elements[e], diagonal >> e & 1)
                                        : conjugate_if(params.conjugates, elements[e]),
                               factors[e], sum);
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
    if (params.prefetches && thread_index() < 1U << params.outputs_log2)
        a.prefetch_column(first_output + thread_index());
    wait_for_predecessor();
    admit_successor();
    if (first_output >= outputs)
        return gather_outputs<T>(params, first_output);
    const bool needs_sums = !is_zero(read_scalar<T>(params.alpha));
    CX_SHARED(T, turned_sums, CX_THREADS);
    T plain{}, turned{};
    if (const int64_t i = first_output + (thread_index() & ((1U << params.outputs_log2) - 1));
        params.plain && needs_sums && i < outputs) {
        // A team's members take the same columns in every row.
        const int64_t first = a.first_column(i);
        plain = sum_line<true, T>(params, i, first + (((thread_index() >> params.outputs_log2) - first) & (team - 1)),
                                  a.last_column(i), team_log2);
    }
    if (const int64_t j = first_output + (thread_index() >> team_log2); params.turned && needs_sums && j < outputs) {
        const int64_t first = a.first_row(j) + (params.plain && params.a.above == 0),
                      last = a.last_row(j) - (params.plain && params.a.above != 0);
        turned = sum_line<false, T>(params, j, first + (thread_index() & (team - 1)), last, team_log2);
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
    Band<T, is_complex<T>> a{params.a};
    int lane = static_cast<int>(thread_index() % CX_WARP), warp = static_cast<int>(thread_index() / CX_WARP);
    int64_t first_row, first_column;

    CX_DEVICE explicit BandTile(const cx_band_product_params &given) : params(given) {
        const unsigned across = block_index() / params.diagonals;
        first_column = int64_t{across} * CX_BAND_TILE;
        first_row = (int64_t{across} + block_index() % params.diagonals - params.tiles_above) * CX_BAND_TILE;
    }

    CX_DEVICE bool exists() const { return first_row >= 0 && first_row < params.a.rows; }

    // Whether every element is stored, and none is on the diagonal.
    CX_DEVICE bool is_inside() const {
        constexpr int last = CX_BAND_TILE - 1;
        return first_row != first_column && a.has(first_row + last, first_column) &&
               a.has(first_row, first_column + last);
    }

    // Adds up each of a batch of sums over the warp. Lane c gets sum c; each round halves the sums that a lane carries.
    CX_DEVICE T totals(T (&sums)[batch]) const {
        constexpr int rounds = log2_of(batch);
        CX_UNROLL
        for (int round = 1; round <= rounds; round++) {
            const int half = batch >> round;
            CX_UNROLL
            for (int c = 0; c < batch / 2 && c < half; c++) {
                const T low = sums[c], high = sums[c + half];
                sums[c] = (lane & half ? high : low) + shuffled(lane & half ? low : high, half);
            }
        }
        CX_UNROLL
        for (int apart = batch; apart < CX_WARP; apart *= 2)
            sums[0] = sums[0] + shuffled(sums[0], apart);
        return sums[0];
    }

    // Elements that are not stored add nothing, even where x is not finite.
    template <bool AtEdge>
    CX_DEVICE void add_up(T *plain_sums, T *turned_sums) const {
        const int64_t row = first_row + lane, start = first_column + int{warp * width};
        T x_of_rows[rows], sums[rows] = {};
        unsigned stored[rows], diagonal[rows]; // a bit for each of the warp's columns
        CX_UNROLL
        for (int r = 0; r < rows; r++) {
            const int64_t i = row + int{r * CX_WARP};
            const bool exists = !AtEdge || i < params.a.rows;
            stored[r] = !AtEdge ? ~0U : exists ? bits_between(a.first_column(i) - start, a.last_column(i) - start) : 0;
            diagonal[r] = AtEdge ? bits_between(i - start, i - start) : 0;
            x_of_rows[r] = load_if(params.turned && exists, cursor_in<T>(params.x, i, 0).address);
        }
        const T own_x = load_if(params.plain && lane < width && start + lane < params.a.columns,
                                cursor_in<T>(params.x, start + lane, 0).address);
        Cursor<T> columns = a.cursor(row, start, true, 1);
        CX_ROLLED
        for (int done = 0; done < width; done += batch) {
            const auto has = [&](unsigned bits, int c) { return AtEdge ? (bits >> done >> c & 1) != 0 : bits != 0; };
            T elements[batch][rows], turned[batch] = {};
            CX_UNROLL
            for (int c = 0; c < batch; c++) {
                const T *column = columns.next();
                CX_UNROLL
                for (int r = 0; r < rows; r++)
                    elements[c][r] = a.load(has(stored[r], c), column + int{r * CX_WARP}, has(diagonal[r], c));
            }
            CX_UNROLL
            for (int c = 0; c < batch; c++) {
                const T x = shuffled(own_x, lane ^ (done + c));
                CX_UNROLL
                for (int r = 0; r < rows; r++) {
                    const bool is_turned = has(stored[r] & ~(params.plain ? diagonal[r] : 0), c);
                    sums[r] = multiply_add(a.meant(elements[c][r], has(diagonal[r], c)), has(stored[r], c) ? x : T{},
                                           sums[r]);
                    turned[c] = multiply_add(
                        elements[c][r], is_turned ? conjugate_if(params.conjugates, x_of_rows[r]) : T{}, turned[c]);
                }
            }
            if (const T total = params.turned ? totals(turned) : T{}; params.turned && lane < batch)
                turned_sums[warp * width + done + lane] = conjugate_if(params.conjugates, total);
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
CX_KERNEL(sizeof(T) > 4 ? 2 : 3)
band_tiles_kernel(const cx_band_product_params params) {
    const BandTile<T> tile(params);
    wait_for_predecessor();
    if (!tile.exists() || is_zero(read_scalar<T>(params.alpha)))
        return;
    T *plain = static_cast<T *>(params.partials) + int64_t{block_index()} * 2 * CX_BAND_TILE,
      *turned = plain + CX_BAND_TILE;
    tile.is_inside() ? tile.template add_up<false>(plain, turned) : tile.template add_up<true>(plain, turned);
}

template <typename T>
CX_KERNEL(4)
band_sums_kernel(const cx_band_product_params params) {
    constexpr int team = CX_THREADS / CX_BAND_SUM_OUTPUTS, batch = 4;
    const int64_t output = int64_t{block_index()} * CX_BAND_SUM_OUTPUTS + thread_index() % CX_BAND_SUM_OUTPUTS,
                  own = output / CX_BAND_TILE;
    const int64_t down = (params.a.rows - 1) / CX_BAND_TILE, across = (params.a.columns - 1) / CX_BAND_TILE;
    const T *partials = static_cast<const T *>(params.partials) + output % CX_BAND_TILE;
    admit_successor();
    wait_for_predecessor();
    const unsigned diagonals = is_zero(read_scalar<T>(params.alpha)) ? 0 : params.diagonals;
    T sum{};
    CX_ROLLED
    for (unsigned first = thread_index() / CX_BAND_SUM_OUTPUTS; first < diagonals; first += batch * team) {
        T parts[2 * batch];
        CX_UNROLL
        for (int e = 0; e < 2 * batch; e++) {
            const bool turned = e % 2;
            const int64_t diagonal = first + e / 2 * team, below = diagonal - params.tiles_above,
                          other = turned ? own + below : own - below;
            const bool is_used = (turned ? params.turned : params.plain) & (diagonal < diagonals) & (other >= 0) &
                                 (other <= (turned ? down : across));
            parts[e] = load_if<true>(is_used,
                                     advanced(partials, (2 * ((turned ? own : other) * diagonals + diagonal) + turned) *
                                                            int64_t{sizeof(T[CX_BAND_TILE])}));
        }
        CX_UNROLL
        for (const T &part : parts)
            sum = sum + part;
    }
    write_outputs<T>(params, sum, log2_of(CX_BAND_SUM_OUTPUTS), nullptr);
}

} // namespace cx

CX_WIDE_ENTRY(cx_band_lines_kernel, cx::band_lines_kernel<T>)
CX_WIDE_ENTRY(cx_band_tiles_kernel, cx::band_tiles_kernel<T>)
CX_WIDE_ENTRY(cx_band_sums_kernel, cx::band_sums_kernel<T>)
