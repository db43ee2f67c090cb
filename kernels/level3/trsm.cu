// Forward substitution with one diagonal block. A warp, or half of one, takes a few columns of b, and a lane one or two
// of their rows.
#include "device/scalars.cuh"
#include "device/team.cuh"
#include "level3/matrices.cuh"

namespace cx {

template <typename T, int MostOrder>
struct Triangle {
    static constexpr int most = MostOrder, pitch = most + 1;
    T *below, *diagonal, *reciprocals;

    // Every thread of the block must call this. Nothing above the diagonal is read, nor a unit diagonal.
    CX_DEVICE void load(const cx_trsm_params &params, unsigned item) const {
        constexpr int apart = CX_TRSM_THREADS(most) / most;
        const int fast = static_cast<int>(thread_index() % most), slow = static_cast<int>(thread_index() / most);
        const bool turned = params.a.column_step == 1 || params.a.column_step == -1;
        const T *first = element_of<const T>(params.a, item, 0, 0);
        const auto element = [&](int row, int column) {
            return conjugate_if(params.a.conjugate,
                                load_element(first + (row * params.a.row_step + column * params.a.column_step)));
        };
        const T one = unit<T>();
        const T pivot = slow == 0 && fast < params.order && !params.unit_diagonal ? element(fast, fast) : one;
        T share[most / apart] = {};
        CX_UNROLL
        for (int e = 0; e < most / apart; e++) {
            const int row = turned ? slow + e * apart : fast, column = turned ? fast : slow + e * apart;
            if (column < row && row < params.order)
                share[e] = element(row, column);
        }
        CX_UNROLL
        for (int e = 0; e < most / apart; e++)
            below[turned ? fast * pitch + slow + e * apart : (slow + e * apart) * pitch + fast] = share[e];
        if (slow == 0) {
            diagonal[fast] = pivot;
            reciprocals[fast] = one / pivot;
        }
        sync_block();
    }
};

template <typename T, int MostOrder>
CX_KERNEL_OF(CX_TRSM_THREADS(MostOrder),
             (sizeof(T) <= 8 && MostOrder * sizeof(T) <= CX_WARP * sizeof(double) ? 1024 : 512) /
                 CX_TRSM_THREADS(MostOrder))
trsm_kernel(const cx_trsm_params params) {
    using A = Triangle<T, MostOrder>;
    constexpr int lanes = least(MostOrder, CX_WARP), rows = MostOrder / lanes,
                  columns = CX_TRSM_COLUMNS(MostOrder) * lanes / CX_TRSM_THREADS(MostOrder);
    CX_SHARED(T, shared, A::most * (A::pitch + 2));
    const A a{shared + 2 * A::most, shared, shared + A::most};
    const Division item = divide(block_index(), params.item_blocks);
    const int lane = static_cast<int>(thread_index() % lanes);
    const int64_t first_column =
        int64_t{item.remainder} * CX_TRSM_COLUMNS(MostOrder) + int64_t{thread_index() / lanes} * columns;
    wait_for_predecessor();
    admit_successor();

    T x[rows][columns] = {};
    const auto each_element = [&](auto visit) {
        CX_UNROLL
        for (int e = 0; e < rows * columns; e++) {
            const int row = e / columns * lanes + lane;
            if (row < params.order && first_column + e % columns < params.columns)
                visit(x[e / columns][e % columns],
                      element_of<T>(params.b, item.quotient, row, first_column + e % columns), row);
        }
    };
    const T alpha = read_scalar<T>(params.alpha);
    if (is_zero(alpha)) {
        each_element([](T &, T *address, int) { *address = T{}; });
        return;
    }
    each_element([](T &value, const T *address, int) { value = load_element(address); });
    a.load(params, item.quotient);
    if (lanes == CX_WARP && first_column >= params.columns)
        return;
    if (params.scales && !is_one(alpha))
        each_element([&](T &value, const T *, int) { value = alpha * value; });

    // x keeps each row's remainder. Only the final quotient is a division, which is too slow for the chain of steps.
    CX_UNROLL
    for (int part = 0; part < rows; part++) {
        const int steps = least(params.order - part * lanes, lanes);
        CX_UNROLL_4
        for (int step = 0; step < steps; step++) {
            const int pivot = part * lanes + step;
            CX_UNROLL
            for (int column = 0; column < columns; column++) {
                const T solved = Real<T>{-1} * a.reciprocals[pivot] * shuffled(x[part][column], lane ^ step);
                CX_UNROLL
                for (int lower = part; lower < rows; lower++) {
                    if (lower > part || lane > step)
                        x[lower][column] =
                            multiply_add(a.below[pivot * A::pitch + lower * lanes + lane], solved, x[lower][column]);
                }
            }
        }
    }
    each_element(
        [&](T &value, T *address, int row) { *address = params.unit_diagonal ? value : value / a.diagonal[row]; });
}

} // namespace cx

const void *cx_trsm_kernel(cudaDataType type, int most_order) {
    using namespace cx;
    return select_wide_kernel(type, [=](auto element) {
        using T = decltype(element);
        return most_order < CX_WARP    ? kernel_entry<trsm_kernel<T, CX_LEAST_TRSM_ORDER>>()
               : most_order == CX_WARP ? kernel_entry<trsm_kernel<T, CX_WARP>>()
                                       : kernel_entry<trsm_kernel<T, CX_TRSM_ORDER(sizeof(T))>>();
    });
}
