// A triangular band's system, in one launch. A block takes CX_SOLVED_ROWS unknowns: it subtracts each earlier block's
// as that publishes them, solves its own triangle, and publishes in turn. Blocks are numbered as they start, so none
// waits for one that is not running.
#include "device/exchange.cuh"
#include "level2/own_triangle.cuh"

namespace cx {

// A thread's share of a block's rows. The system is seen as a lower triangular one, with its unknowns in the order in
// which they are found.
template <typename T>
struct Strip : RowShare<T> {
    using RowShare<T>::side, RowShare<T>::team, RowShare<T>::count, RowShare<T>::row, RowShare<T>::member;

    const cx_band_solution_params &params;
    int64_t first;
    Band<T> a{params.a};
    int64_t order = params.a.rows, width = params.a.below + params.a.above;
    bool is_reversed = (params.a.below == 0) != params.turned, has_row = first + row < order;

    CX_DEVICE int64_t stored_index(int64_t i) const { return is_reversed ? order - 1 - i : i; }
    CX_DEVICE T *unknown() const { return element_in<T>(params.x, stored_index(first + row)); }

    // A team takes each stored column of the tile.
    CX_DEVICE void prefetch_tile(int64_t from) const {
        const int64_t across = (params.turned ? first : from) + row,
                      down = (params.turned ? from : first) + member * (side - 1) / (team - 1);
        if (from < first && across < order && down < order && (params.turned ? across - down : down - across) <= width)
            prefetch(a.address_of(stored_index(down), stored_index(across)));
    }

    // This thread's elements in the columns from `from`.
    template <bool OnDiagonal>
    CX_DEVICE RowPart<T> load(int64_t from) const {
        const int64_t i = stored_index(first + row), j = stored_index(from + member),
                      to_diagonal = first + row - from - member;
        Cursor<T> cursor =
            a.cursor(params.turned ? j : i, params.turned ? i : j, !params.turned, is_reversed ? -team : team);
        RowPart<T> part;
        part.stored =
            has_row ? bits_between((to_diagonal - width + team - 1) >> log2_of(team), to_diagonal >> log2_of(team)) : 0;
        CX_UNROLL
        for (int e = 0; e < count; e++)
            part.elements[e] = a.load(part.stored >> e & 1, cursor.next(), OnDiagonal && e * team + member == row);
        CX_UNROLL
        for (T &element : part.elements)
            element = conjugate_if(params.conjugates, element);
        return part;
    }
};

template <typename T>
CX_KERNEL(2)
band_solution_kernel(const cx_band_solution_params params) {
    constexpr int side = Strip<T>::side;
    using Word = typename Published<T>::Word;
    CX_SHARED(T, square, OwnTriangle<T>::shared_elements);
    CX_SHARED(T, known, 2 * side);
    CX_SHARED(unsigned, ticket, 1);
    auto *const tickets = static_cast<uint32_t *>(params.published);
    const auto published = [&](int64_t index) {
        return reinterpret_cast<Word *>(static_cast<char *>(params.published) + CX_PACK_BYTES + index * sizeof(T));
    };
    wait_for_predecessor();
    if (thread_index() == 0)
        *ticket = tickets ? take_ticket(tickets) : 0;
    sync_block();
    const Strip<T> strip{{}, params, int64_t{*ticket} * side};
    // Every block waits for the one before, even in a diagonal matrix, so the last one ends last.
    const int64_t start = greatest<int64_t>(strip.first - greatest<int64_t>(strip.width, 1), 0) & -side;
    const OwnTriangle<T> triangle{
        {}, strip.template load<true>(strip.first), square, part_within(strip.order - strip.first, side)};
    T sum = strip.member == 0 && strip.has_row ? Real<T>{-1} * *strip.unknown() : T{};
    strip.prefetch_tile(start);
    strip.prefetch_tile(start + side);
    // The first block has no time to spare for that.
    const bool inverts = strip.first > 0;
    if (inverts)
        triangle.invert();
    CX_ROLLED
    for (int64_t from = start; from < strip.first; from += side) {
        const RowPart<T> part = strip.template load<false>(from);
        strip.prefetch_tile(from + side + side);
        T *const x = known + (from & side);
        if (thread_index() < side)
            x[thread_index()] = collect<T, 1>(published(from + thread_index()), 1, false);
        sync_block();
        sum = sum + strip.times(part, x);
    }
    admit_successor();
    const T b = Real<T>{-1} * strip.total(sum);
    T x{};
    if (!inverts || !triangle.solve_with_inverse(b, x))
        x = triangle.substitute(b, part_within(strip.width, side));

    const bool is_last = strip.first + side >= strip.order;
    if (strip.member == 0 && !is_last)
        publish_at(published(strip.first + strip.row), x);
    if (strip.member == 0 && strip.has_row)
        *strip.unknown() = x;
    Word *const words = static_cast<Word *>(params.published);
    for (int64_t word = thread_index(); params.clears && is_last && word < published(strip.first) - words;
         word += CX_THREADS)
        words[word] = 0;
}

} // namespace cx

CX_WIDE_ENTRY(cx_band_solution_kernel, cx::band_solution_kernel<T>)
