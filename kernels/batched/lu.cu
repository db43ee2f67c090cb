// LU factorisation with partial pivoting, a column at a time, and solutions with its factors.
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

// A thread takes the same columns in every call.
template <typename Matrix>
CX_DEVICE void exchange_rows(const Matrix &matrix, int one, int other) {
    CX_ROLLED
    for (int j = matrix.team.member; matrix.team.works && one != other && j < matrix.columns; j += matrix.team.size) {
        const auto kept = matrix.at(one, j);
        matrix.at(one, j) = matrix.at(other, j);
        matrix.at(other, j) = kept;
    }
}

// L's columns are divided by their pivots only at the end, so that no step writes what its groups all read.
template <typename T, bool InShared>
CX_DEVICE void factorise(const Team &team, const Working<T, InShared> &a, const Working<T, InShared> &c) {
    using R = Real<T>;
    const cx_factor_params &params = team.params;
    const int n = params.n;
    const auto multiplier = [&](int i, int k) { return is_zero(a.at(k, k)) ? a.at(i, k) : a.at(i, k) / a.at(k, k); };
    CX_ROLLED
    for (int k = 0; k < n; k++) {
        if (params.pivots || params.substitutes) {
            const auto candidate = [&](int i) { return Pivot<R>{size_of(a.at(i, k)), static_cast<R>(i)}; };
            const int row = static_cast<int>(team.total(Pivot<R>{-1, static_cast<R>(k)}, k, n, candidate).row);
            team.sync();
            exchange_rows(a, k, row);
            exchange_rows(c, k, row);
            if (params.pivots && team.works && team.member == 0)
                params.pivots[team.item * n + k] = row + 1;
            team.sync();
        }
        a.eliminate(k, k + 1, n, k + 1, [&](int i) { return multiplier(i, k); });
        team.sync();
    }
    team.each_element(n, n, [&](int i, int j) {
        if (i > j)
            a.at(i, j) = multiplier(i, j);
    });
}

template <typename Matrix>
CX_DEVICE void apply_pivots(const Team &team, const Matrix &c) {
    const int n = team.params.n;
    if (!team.works || !team.params.pivots || team.member >= c.columns)
        return;
    CX_UNROLL_4
    for (int step = 0; step < n; step++) {
        const int k = team.params.transposed ? n - 1 - step : step, row = team.params.pivots[team.item * n + k] - 1;
        exchange_rows(c, k, static_cast<unsigned>(row) < static_cast<unsigned>(n) ? row : k);
    }
}

template <typename T, bool InShared>
CX_KERNEL(sizeof(T) > 8 ? 3 : 4)
lu_kernel(const cx_factor_params params) {
    const Team team{params};
    const int n = params.n, width = params.factorises || params.substitutes ? n : 0;
    wait_for_predecessor();
    admit_successor();
    const Working<T, InShared> a(team, params.a, width, 0, true),
        c(team, params.c, params.columns, width, !params.starts_as_identity);
    if (params.starts_as_identity)
        team.each_element(n, n, [&](int i, int j) { c.at(i, j) = i == j ? unit<T>() : T{}; });
    finish_loading(team);
    if (params.factorises)
        factorise(team, a, c);
    else if (!params.transposed)
        apply_pivots(team, c);
    CX_ROLLED
    for (int is_upper = 0; params.substitutes && is_upper < 2; is_upper++)
        c.substitute(n, is_upper, is_upper == params.transposed, [&](int i, int j) {
            return conjugate_if(params.a.conjugate, a.at(params.transposed ? j : i, params.transposed ? i : j));
        });
    team.sync();
    if (params.transposed) {
        apply_pivots(team, c);
        team.sync();
    }
    if (!params.substitutes)
        a.put_back();
    c.put_back();
    report_first_zero(team, n,
                      [&](int i) { return width ? a.at(i, i) : *element_of<const T>(params.a, team.item, i, i); });
}

} // namespace cx

CX_WIDE_ENTRY(cx_lu_kernel, cx::lu_kernel<T, false>)
CX_WIDE_ENTRY(cx_shared_lu_kernel, cx::lu_kernel<T, true>)
