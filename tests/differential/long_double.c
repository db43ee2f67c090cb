#include "differential/long_double.h"

typedef struct {
    precise *first;
    int64_t row_step, column_step;
} view;

#define AT(matrix, i, j) (matrix).first[(i) * (matrix).row_step + (j) * (matrix).column_step]

static precise regions[REGIONS][MATRIX];

static view item_in(const drawn_call *drawn, region which, int64_t item, int64_t ld) {
    return (view){regions[which] + drawn->offset +
                      (lists_items(drawn) ? ITEMS - 1 - item : 0) * (int64_t)elements_in(which) / ITEMS,
                  1, ld};
}

static view vector_x(const drawn_call *drawn) {
    const int64_t incx = drawn->with.incx;
    return (view){item_in(drawn, X, 0, 0).first + (incx < 0 ? (1 - drawn->with.n) * incx : 0), incx, 0};
}

static long double norm_from(view matrix, int64_t row, int64_t end, int64_t column) {
    long double norm = 0;
    for (; row < end; row++)
        norm = hypotl(norm, cabsl(AT(matrix, row, column)));
    return norm;
}

static void swap_rows(view matrix, int64_t i, int64_t other, int64_t columns) {
    for (int64_t j = 0; j < columns; j++) {
        const precise kept = AT(matrix, i, j);
        AT(matrix, i, j) = AT(matrix, other, j);
        AT(matrix, other, j) = kept;
    }
}

static stored triangle_of(int64_t order, int64_t ld, bool is_lower, bool is_unit) {
    return (stored){.rows = order,
                    .below = is_lower ? order : 0,
                    .above = is_lower ? 0 : order,
                    .ld = ld,
                    .has_unit_diagonal = is_unit};
}

static void solve(const precise *triangle, stored shape, bool turns, bool conjugates, view x, int64_t columns) {
    const int64_t n = shape.rows;
    for (int64_t step = 0; step < n * columns; step++) {
        const bool goes_down = (shape.above == 0) != turns;
        const int64_t column = step / n, i = goes_down ? step % n : n - 1 - step % n;
        for (int64_t known = 0; known <= step % n; known++) {
            const int64_t j = goes_down ? known : n - 1 - known, row = turns ? j : i, line = turns ? i : j;
            if (!stores(&shape, row, line) || (i == j && shape.has_unit_diagonal))
                continue;
            const precise held = triangle[position_in(&shape, row, line)], factor = conjugates ? conjl(held) : held;
            AT(x, i, column) = i == j ? AT(x, i, column) / factor : AT(x, i, column) - factor * AT(x, j, column);
        }
    }
}

static void run_trsm(const drawn_call *drawn, int64_t item) {
    const cx_arguments *w = &drawn->with;
    const bool on_left = w->side == CUBLAS_SIDE_LEFT;
    const view b = item_in(drawn, C, item, w->ldc);
    for (int64_t e = 0; e < w->m * w->n; e++)
        AT(b, e % w->m, e / w->m) *= regions[SCALARS][0];
    solve(item_in(drawn, A, item, 0).first,
          triangle_of(on_left ? w->m : w->n, w->lda, w->uplo == CUBLAS_FILL_MODE_LOWER, w->diag == CUBLAS_DIAG_UNIT),
          (w->trans != CUBLAS_OP_N) == on_left, w->trans == CUBLAS_OP_C, on_left ? b : (view){b.first, w->ldc, 1},
          on_left ? w->n : w->m);
}

static void factor_lu(view a, int64_t n, precise *pivots) {
    for (int64_t k = 0; k < n; k++) {
        int64_t best = k;
        for (int64_t i = k; pivots && i < n; i++)
            best = cabsl(AT(a, i, k)) > cabsl(AT(a, best, k)) ? i : best;
        if (pivots)
            pivots[k] = (long double)best + 1;
        swap_rows(a, k, best, n);
        for (int64_t i = k + 1; i < n; i++) {
            AT(a, i, k) /= AT(a, k, k);
            for (int64_t j = k + 1; j < n; j++)
                AT(a, i, j) -= AT(a, i, k) * AT(a, k, j);
        }
    }
}

static void solve_lu(view lu, int64_t n, const precise *pivots, cublasOperation_t trans, view x, int64_t columns) {
    const bool turns = trans != CUBLAS_OP_N;
    for (int64_t k = 0; pivots && !turns && k < n; k++)
        swap_rows(x, k, (int64_t)creall(pivots[k]) - 1, columns);
    for (int second = 0; second < 2; second++)
        solve(lu.first, triangle_of(n, lu.column_step, second == turns, second == turns), turns, trans == CUBLAS_OP_C,
              x, columns);
    for (int64_t k = n - 1; pivots && turns && k >= 0; k--)
        swap_rows(x, k, (int64_t)creall(pivots[k]) - 1, columns);
}

static void run_lu(const drawn_call *drawn, int64_t item) {
    const cx_arguments *w = &drawn->with;
    const int64_t n = w->n;
    view a = item_in(drawn, A, item, w->lda);
    const view c = item_in(drawn, C, item, w->ldc);
    precise *pivots = drawn->has_pivots ? regions[PIVOTS] + item * n : nullptr, copy[MATRIX], own_pivots[FEW];
    if (drawn->routine == CX_BLAS_matinv_batched) {
        a.first = memcpy(copy, a.first, sizeof copy / ITEMS);
        pivots = own_pivots;
    }
    if (is_tabled(drawn, "getrf matinv"))
        factor_lu(a, n, pivots);
    for (int64_t e = 0; is_tabled(drawn, "getri matinv") && e < n * n; e++)
        AT(c, e % n, e / n) = e % n == e / n;
    if (drawn->routine == CX_BLAS_getrs_batched)
        solve_lu(a, n, pivots, w->trans, c, w->nrhs);
    else if (drawn->routine != CX_BLAS_getrf_batched)
        solve_lu(a, n, pivots, CUBLAS_OP_N, c, n);
}

/* By the conjugate of the reflection in a's column k. */
static void reflect(view a, int64_t m, int64_t k, precise tau, view x, int64_t column) {
    precise along = AT(x, k, column);
    for (int64_t i = k + 1; i < m; i++)
        along += conjl(AT(a, i, k)) * AT(x, i, column);
    for (int64_t i = k; i < m; i++)
        AT(x, i, column) -= conjl(tau) * along * (i == k ? 1 : AT(a, i, k));
}

static void run_qr(const drawn_call *drawn, int64_t item) {
    const cx_arguments *w = &drawn->with;
    const int64_t sides = drawn->routine == CX_BLAS_gels_batched ? w->nrhs : 0;
    const view a = item_in(drawn, A, item, w->lda), c = item_in(drawn, C, item, w->ldc);
    for (int64_t k = 0; k < w->m && k < w->n; k++) {
        const precise top = AT(a, k, k);
        const bool is_done = cimagl(top) == 0 && norm_from(a, k + 1, w->m, k) == 0;
        const long double diagonal = is_done ? creall(top) : -copysignl(norm_from(a, k, w->m, k), creall(top));
        const precise tau = is_done ? 0 : (diagonal - top) / diagonal;
        for (int64_t i = k + 1; i < w->m && !is_done; i++)
            AT(a, i, k) /= top - diagonal;
        AT(a, k, k) = diagonal;
        for (int64_t j = k + 1; j < w->n + sides; j++)
            reflect(a, w->m, k, tau, j < w->n ? a : c, j < w->n ? j : j - w->n);
        if (drawn->routine == CX_BLAS_geqrf_batched)
            item_in(drawn, Y, item, 0).first[k] = tau;
    }
    solve(a.first, triangle_of(w->n, w->lda, false, false), false, false, c, w->m ? sides : 0);
}

/* No drawn scalar but alpha and beta has a real part of zero. */
static void run_rotg(const drawn_call *drawn, precise *a, precise *b, precise *c, precise *s) {
    const bool has_parts = is_complex(drawn->with.type), a_leads = has_parts || cabsl(*a) > cabsl(*b);
    const precise leader = a_leads ? *a : *b, r = leader / cabsl(leader) * hypotl(cabsl(*a), cabsl(*b));
    *c = creall(*a / r) + cimagl(*c) * I;
    *s = conjl(*b / r);
    *a = r;
    *b = has_parts ? *b : a_leads ? *s : 1 / *c;
}

static void run_rotmg(precise *d1, precise *d2, precise *x, precise y, precise *param) {
    const long double first = creall(*d1 * *x * *x), second = creall(*d2 * y * y);
    const bool x_leads = fabsl(first) > fabsl(second);
    if (first < 0 || (!x_leads && second < 0)) {
        *d1 = *d2 = *x = param[1] = param[2] = param[3] = param[4] = 0;
        param[0] = -1;
        return;
    }
    const precise growth = (first + second) / (x_leads ? first : second), weights[2] = {*d1, *d2};
    param[0] = !x_leads;
    param[x_leads ? 2 : 1] = x_leads ? -y / *x : *d1 * *x / (*d2 * y);
    param[x_leads ? 3 : 4] = x_leads ? *d2 * y / (*d1 * *x) : *x / y;
    *d1 = weights[!x_leads] / growth;
    *d2 = weights[x_leads] / growth;
    *x = (x_leads ? *x : y) * growth;
}

static void run_item(const drawn_call *drawn, int64_t item) {
    const cx_arguments *w = &drawn->with;
    precise *const scalars = regions[SCALARS];
    if (drawn->routine == NRM2) {
        scalars[2] = norm_from(vector_x(drawn), 0, w->incx > 0 ? w->n : 0, 0) + cimagl(scalars[2]) * I;
    } else if (drawn->routine == TRSM) {
        run_trsm(drawn, item);
    } else if (drawn->routine == CX_BLAS_rotg) {
        run_rotg(drawn, scalars + 2, scalars + 4, scalars + 5, scalars + 6);
    } else if (drawn->routine == CX_BLAS_rotmg) {
        run_rotmg(scalars + 2, scalars + 4, scalars + 5, scalars[6], scalars + 8);
    } else if (is_tabled(drawn, "sv")) {
        stored shape = named_shape(&(blas_trial){(cx_blas_id)drawn->routine, *w, .fill = SMALL_INTEGERS}, w->n, w->n);
        shape.ld = w->lda;
        solve(item_in(drawn, A, 0, 0).first, shape, w->trans != CUBLAS_OP_N, w->trans == CUBLAS_OP_C, vector_x(drawn),
              1);
    } else {
        (is_tabled(drawn, "geqrf gels") ? run_qr : run_lu)(drawn, item);
    }
}

bool run_in_long_double(const drawn_call *drawn, char *slot) {
    if (!divides_or_takes_roots(drawn))
        return false;
    for (region which = SCALARS; which < INFOS; which++) {
        for (size_t e = 0; e < elements_in(which); e++)
            regions[which][e] = get_element(drawn, slot, which, (int64_t)e);
    }
    for (int64_t item = 0; item < (lists_items(drawn) ? drawn->with.batch : 1); item++)
        run_item(drawn, item);
    for (region which = SCALARS; which < INFOS; which++) {
        for (size_t e = 0; e < elements_in(which); e++)
            set_element(drawn, slot, which, (int64_t)e, (number)regions[which][e]);
    }
    return true;
}
