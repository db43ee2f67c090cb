// LU factorisation with partial pivoting, a column at a time, and the row exchanges that it records.
#include "batched/factor.cuh"

namespace cx {

// A "sum" that keeps the first of the largest. NaN is never larger.
template <typename R>
struct Pivot {
    R size, row;

    CX_DEVICE Pivot operator+(Pivot other) const {
        return other.size > size || (other.size == size && other.row < row) ? other : *this;
    }
};

template <typename T>
CX_DEVICE void exchange(T &one, T &other) {
    const T kept = one;
    one = other;
    other = kept;
}

template <typename T>
CX_KERNEL(2)
lu_kernel(const cx_factor_params params) {
    using R = Real<T>;
    const Team team{params};
    const int n = params.n, order = team.works ? n : 0;
    wait_for_predecessor();
    admit_successor();
    const Working<T> a(team, params.a, n, 0);
    int info = 0;
    CX_ROLLED
    for (int k = 0; k < n; k++) {
        team.sync();
        if (params.pivots) {
            Pivot<R> best{-1, static_cast<R>(k)};
            for (int i = k + team.member; i < order; i += team.size)
                best = best + Pivot<R>{size_of(a.at(i, k)), static_cast<R>(i)};
            const int row = static_cast<int>(team.total(best).row);
            team.sync();
            for (int j = team.member; row != k && j < order; j += team.size)
                exchange(a.at(k, j), a.at(row, j));
            if (team.works && team.member == 0)
                params.pivots[team.item * n + k] = row + 1;
            team.sync();
        }
        const T pivot = team.works ? a.at(k, k) : T{};
        info = !info && is_zero(pivot) ? k + 1 : info;
        for (int i = k + 1 + team.member; !is_zero(pivot) && i < order; i += team.size)
            a.at(i, k) = a.at(i, k) / pivot;
        if (team.size > CX_WARP)
            team.sync();
        team.each_element(k + 1, n, k + 1, n,
                          [&](int i, int j) { a.at(i, j) = multiply_add(R{-1} * a.at(i, k), a.at(k, j), a.at(i, j)); });
    }
    team.sync();
    a.put_back();
    if (params.infos && team.works && team.member == 0)
        params.infos[team.item] = info;
}

// A thread takes whole columns of c.
template <typename T>
CX_KERNEL(2)
exchange_kernel(const cx_factor_params params) {
    const Team team{params};
    const int n = params.n;
    wait_for_predecessor();
    admit_successor();
    const Working<T> c(team, params.c, params.columns, 0);
    if (params.starts_as_identity)
        team.each_element(0, n, 0, n, [&](int i, int j) { c.at(i, j) = i == j ? unit<T>() : T{}; });
    team.sync();
    for (int j = team.member; team.works && params.pivots && j < params.columns; j += team.size) {
        for (int step = 0; step < n; step++) {
            const int k = params.backwards ? n - 1 - step : step, row = params.pivots[team.item * n + k] - 1;
            if (row != k && static_cast<unsigned>(row) < static_cast<unsigned>(n))
                exchange(c.at(k, j), c.at(row, j));
        }
    }
    team.sync();
    c.put_back();
    if (params.infos && team.works && team.member == 0)
        params.infos[team.item] = first_zero(n, [&](int i) { return *element_of<const T>(params.a, team.item, i, i); });
}

} // namespace cx

CX_WIDE_ENTRY(cx_lu_kernel, cx::lu_kernel<T>)
CX_WIDE_ENTRY(cx_exchange_kernel, cx::exchange_kernel<T>)
