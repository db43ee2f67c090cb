// QR factorisation by Householder's reflections, stored as LAPACK stores them, and least squares.
#include "batched/factor.cuh"

namespace cx {

template <typename R>
struct Largest {
    R size;

    CX_DEVICE Largest operator+(Largest other) const { return other.size > size || isnan(other.size) ? other : *this; }
};

// Turns column k from its diagonal down into beta and a reflector's tail, and returns tau.
template <typename T, bool InShared>
CX_DEVICE T make_reflector(const Team &team, const Working<T, InShared> &a, int k) {
    using R = Real<T>;
    const int m = team.params.m;
    const T alpha = team.works ? a.at(k, k) : T{};
    const Largest<R> tail = team.total(Largest<R>{0}, k + 1, m, [&](int i) { return Largest<R>{size_of(a.at(i, k))}; });
    // Squares are taken of scaled values, so that they neither overflow nor underflow.
    const R scale = (tail + Largest<R>{size_of(alpha)}).size;
    const R squares = team.total(R{0}, k, m, [&](int i) {
        const T scaled = a.at(i, k) / scale;
        return real_part(scaled * conjugate_if(true, scaled));
    });
    const R beta = -copysign(scale * sqrt(squares), real_part(alpha));
    const bool reflects = tail.size != 0 || !is_zero(alpha + R{-1} * real_if(true, alpha));
    const T gap = alpha + -beta * unit<T>();
    team.sync();
    for (int i = k + team.member; reflects && i < m; i += team.size)
        a.at(i, k) = i == k ? beta * unit<T>() : a.at(i, k) / gap;
    team.sync();
    return reflects ? gap / -beta : T{};
}

template <typename T, bool InShared>
CX_DEVICE void reflect(const Team &team, const Working<T, InShared> &a, int k, T tau,
                       const Working<T, InShared> &target, int first) {
    target.each_column(first, team.params.m - k, [&](int j, int lane, unsigned lanes_log2) {
        const int lanes = 1 << lanes_log2, m = j >= 0 && !is_zero(tau) ? team.params.m : 0;
        const auto reflector = [&](int i) { return i == k ? unit<T>() : a.at(i, k); };
        T sum{};
        CX_UNROLL_4
        for (int i = k + lane; i < m; i += lanes)
            sum = multiply_add(conjugate_if(true, reflector(i)), target.at(i, j), sum);
        sum = Real<T>{-1} * conjugate_if(true, tau) * warp_team_sum(sum, lanes_log2);
        CX_UNROLL_4
        for (int i = k + lane; i < m; i += lanes)
            target.at(i, j) = multiply_add(reflector(i), sum, target.at(i, j));
    });
}

template <typename T, bool InShared>
CX_KERNEL(sizeof(T) > 8 ? 3 : 4)
qr_kernel(const cx_factor_params params) {
    const Team team{params};
    wait_for_predecessor();
    const Working<T, InShared> a(team, params.a, params.n, 0, true), c(team, params.c, params.columns, params.n, true);
    finish_loading(team);
    const int order = least(params.m, params.n);
    CX_ROLLED
    for (int k = 0; k < order; k++) {
        const T tau = make_reflector(team, a, k);
        if (params.tau.address && team.works && team.member == 0)
            *element_of<T>(params.tau, team.item, k, 0) = tau;
        reflect(team, a, k, tau, a, k + 1);
        reflect(team, a, k, tau, c, 0);
        team.sync();
    }
    if (params.columns) {
        c.substitute(a, order, true, false);
        team.sync();
    }
    admit_successor();
    a.put_back();
    c.put_back();
    report_first_zero(team, order, [&](int i) { return a.at(i, i); });
}

} // namespace cx

CX_WIDE_ENTRY(cx_qr_kernel, cx::qr_kernel<T, Flag>)
