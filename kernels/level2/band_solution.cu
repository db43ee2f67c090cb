// Substitution with a triangular band, in one launch. A block takes CX_SOLVED_ROWS unknowns: it subtracts each earlier
// block's as that publishes them, solves its own triangle, and publishes in turn. Blocks are numbered as they start, so
// none waits for one that is not running.
#include "device/exchange.cuh"
#include "level2/band.cuh"

namespace cx {

// A thread's share of a block's rows. The system is seen as a lower triangular one, with its unknowns in the order in
// which they are found.
template <typename T>
struct Strip {
    static constexpr int side = CX_SOLVED_ROWS, team = CX_THREADS / side, count = side / team;
    struct Tile {
        T elements[count];
        unsigned stored;
    };

    const cx_band_solution_params &params;
    int64_t first;
    Band<T> a{params.a};
    int64_t order = params.a.rows, width = params.a.below + params.a.above;
    bool is_reversed = (params.a.below == 0) != params.turned;
    int thread = static_cast<int>(thread_index()), rows = part_within(order - first, side);
    int row = params.turned ? thread / team : thread % side, member = params.turned ? thread % team : thread / side;

    CX_DEVICE int64_t stored_index(int64_t i) const { return is_reversed ? order - 1 - i : i; }
    CX_DEVICE T *unknown(int own_row) const { return element_in<T>(params.x, stored_index(first + own_row)); }

    // Calls visit(e, address) for this thread's stored elements in the columns from `from`.
    template <typename Visit>
    CX_DEVICE void each_element(int64_t from, Visit visit) const {
        const int64_t i = stored_index(first + row), j = stored_index(from + member),
                      to_diagonal = first + row - from - member;
        const int last = row < rows ? part_within(to_diagonal, side) : -1,
                  skipped = part_within(greatest<int64_t>(to_diagonal - width, 0), side);
        // Between packed columns, the step itself grows evenly.
        const int apart = is_reversed ? -team : team, curve = params.turned ? 0 : params.a.curve;
        int64_t step = (params.turned ? 1 : params.a.step) * apart + curve * apart * (2 * j + apart + 1) / 2;
        const T *address = advanced(a.column(params.turned ? i : j), (params.turned ? j : i) * int64_t{sizeof(T)});
        CX_UNROLL
        for (int e = 0; e < count;
             e++, address = advanced(address, step * int64_t{sizeof(T)}), step += int{curve * team * team}) {
            if (e * team >= skipped && e * team <= last)
                visit(e, address);
        }
    }

    template <bool OnDiagonal>
    CX_DEVICE Tile load(int64_t from) const {
        Tile tile{};
        each_element(from, [&](int e, const T *address) {
            tile.elements[e] = conjugate_if(params.conjugates, a.load(address, OnDiagonal && e * team + member == row));
            tile.stored |= 1U << e;
        });
        return tile;
    }
};

// A block's own triangle in shared memory, packed so that a complex double one fits. Below the diagonal it holds minus
// each element over its column's diagonal one, so that a step of substitution is one multiply-add on the remainders.
template <typename T>
struct OwnTriangle {
    static constexpr int side = CX_SOLVED_ROWS, parts = side / CX_WARP, stride = 4;
    T *elements;

    CX_DEVICE T &at(int row, int column) const { return elements[row + column * (2 * side - 1 - column) / 2]; }

    // Every thread of the block must call this.
    CX_DEVICE void fill(const Strip<T> &strip) const {
        const auto tile = strip.template load<true>(strip.first);
        const auto each_column = [&](auto visit) {
            CX_UNROLL
            for (int e = 0; e < Strip<T>::count; e++) {
                if (const int column = e * Strip<T>::team + strip.member; column <= strip.row)
                    visit(e, column);
            }
        };
        each_column([&](int e, int column) {
            at(strip.row, column) = column == strip.row && column >= strip.rows ? unit<T>() : tile.elements[e];
        });
        sync_block();
        CX_UNROLL_4
        for (int column = strip.member; column < strip.row; column += Strip<T>::team)
            at(strip.row, column) = Real<T>{-1} * at(strip.row, column) / at(column, column);
    }

    // For one warp, whose lanes hold the rows' remainders. A shuffle takes far longer than a multiply-add, so every
    // lane works out `stride` remainders for itself from one round of them.
    CX_DEVICE void substitute(T (&left)[parts], int rows, int width) const {
        const int lane = static_cast<int>(thread_index());
        CX_UNROLL
        for (int part = 0; part < parts; part++) {
            CX_UNROLL
            for (int step = 0; step < CX_WARP; step += stride) {
                const int pivot = part * CX_WARP + step;
                if (step % (4 * stride) == 0 && pivot >= rows)
                    return;
                T found[stride];
                CX_UNROLL
                for (int c = 0; c < stride; c++)
                    found[c] = shuffled(left[part], lane ^ (step + c));
                CX_UNROLL
                for (int c = 0; c < stride; c++) {
                    const auto subtract = [&](T &remainder, int row) {
                        const T next = multiply_add(at(row, pivot + c), found[c], remainder);
                        remainder = static_cast<unsigned>(row - pivot - c - 1) < static_cast<unsigned>(width)
                                        ? next
                                        : remainder;
                    };
                    CX_UNROLL
                    for (int later = c + 1; later < stride; later++)
                        subtract(found[later], pivot + later);
                    CX_UNROLL
                    for (int lower = part; lower < parts; lower++)
                        subtract(left[lower], lower * CX_WARP + lane);
                }
            }
        }
    }
};

template <typename T>
CX_KERNEL(sizeof(T) > 8 ? 1 : 2)
band_solution_kernel(const cx_band_solution_params params) {
    constexpr int side = CX_SOLVED_ROWS, team = Strip<T>::team, parts = side / CX_WARP;
    using Word = typename Published<T>::Word;
    CX_SHARED(T, elements, side * (side + 1) / 2);
    CX_SHARED(T, known, 2 * side);
    CX_SHARED(T, sums, CX_THREADS);
    CX_SHARED(unsigned, ticket, 1);
    auto *const tickets = static_cast<uint32_t *>(params.published);
    const auto published = [&](int64_t index) {
        return reinterpret_cast<Word *>(static_cast<char *>(params.published) + CX_PACK_BYTES + index * sizeof(T));
    };
    wait_for_predecessor();
    if (thread_index() == 0)
        *ticket = tickets ? take_ticket(tickets) : 0;
    sync_block();
    const Strip<T> strip{params, int64_t{*ticket} * side};
    const OwnTriangle<T> triangle{elements};
    const int thread = strip.thread;
    const auto prefetch_tile = [&](int64_t from) {
        if (from < strip.first)
            strip.each_element(from, [](int, const T *address) { prefetch(address); });
    };
    // Every block waits for the one before, even in a diagonal matrix, so the last one ends last.
    const int64_t start = greatest<int64_t>(strip.first - greatest<int64_t>(strip.width, 1), 0) & -side;
    prefetch_tile(start);
    T sums_of[2] = {strip.member == 0 && strip.row < strip.rows ? Real<T>{-1} * *strip.unknown(strip.row) : T{}};
    triangle.fill(strip);
    CX_ROLLED
    for (int64_t from = start; from < strip.first; from += side) {
        const auto tile = strip.template load<false>(from);
        prefetch_tile(from + side);
        T *const x = known + (from & side);
        if (thread < side)
            x[thread] = collect<T, 1>(published(from + thread), 1, false);
        sync_block();
        CX_UNROLL
        for (int e = 0; e < Strip<T>::count; e++) {
            const T next = multiply_add(tile.elements[e], x[e * team + strip.member], sums_of[e % 2]);
            sums_of[e % 2] = tile.stored >> e & 1 ? next : sums_of[e % 2];
        }
    }
    sums[strip.member * side + strip.row] = sums_of[0] + sums_of[1];
    sync_block();
    admit_successor();
    const bool is_last = strip.first + side >= strip.order;
    if (thread >= CX_WARP) {
        for (int64_t word = thread - CX_WARP;
             params.clears && is_last && word < published(strip.first) - static_cast<Word *>(params.published);
             word += CX_THREADS - CX_WARP)
            static_cast<Word *>(params.published)[word] = 0;
        return;
    }

    T left[parts] = {};
    CX_UNROLL
    for (int e = 0; e < parts * team; e++)
        left[e % parts] = left[e % parts] + Real<T>{-1} * sums[e / parts * side + e % parts * CX_WARP + thread];
    triangle.substitute(left, strip.rows, part_within(strip.width, side));
    CX_UNROLL
    for (int part = 0; part < parts; part++) {
        const int row = part * CX_WARP + thread;
        const T x = params.a.diagonal == CX_UNIT_DIAGONAL ? left[part] : left[part] / triangle.at(row, row);
        if (!is_last)
            publish_at(published(strip.first + row), x);
        if (row < strip.rows)
            *strip.unknown(row) = x;
    }
}

} // namespace cx

CX_WIDE_ENTRY(cx_band_solution_kernel, cx::band_solution_kernel<T>)
