/* The batched factorisations, solutions and inverses on random data, checked by multiplying back. */
#include "support/blas_trials.h"

typedef struct {
    operand *now;
    number *before;
} batch;

/* The routine takes the items backwards, so its item 0 is our last. */
static batch draw_batch(const blas_trial *drawn, int64_t rows, int64_t columns, const void **argument, int64_t *ld) {
    const cudaDataType type = drawn->with.type;
    *ld = rows + random_integer(&draws, 0, 1);
    operand *items =
        new_operand((operand){type, OUTPUT, rows, columns, 1, *ld, drawn->with.batch, *ld * columns + 1, .offset = 0});
    const size_t bytes = (size_t)(rows * columns * drawn->with.batch) * sizeof(number);
    *argument = addresses_backwards(fill_randomly(items, FRACTIONS));
    return (batch){items, memcpy(test_malloc(bytes), items->values, bytes)};
}

static number *item_of(const batch *matrices, number *values, int64_t item) {
    return values + (matrices->now->items - 1 - item) * matrices->now->rows * matrices->now->columns;
}

static operand *new_integers(int64_t count, const void **argument) {
    operand *integers = new_vector(CUDA_R_32I, OUTPUT, count, 1, 0);
    *argument = integers->data;
    return integers;
}

static void expect_zeros(operand *infos) {
    const number *got = fetch(infos);
    for (int64_t item = 0; item < infos->rows; item++)
        assert_true(got[item] == 0);
}

/* op(a) x must be b, or the identity if that is NULL. An element's error is bounded by the largest of its column's
 * sums. */
static void expect_solution(const blas_trial *drawn, const number *a, const number *x, const number *b,
                            int64_t columns) {
    const int64_t n = drawn->with.n;
    const cublasOperation_t trans = drawn->with.trans;
    for (int64_t j = 0; j < columns; j++) {
        reference *sums = new_sums(n);
        long double largest = 0;
        for (int64_t i = 0; i < n; i++) {
            for (int64_t l = 0; l < n; l++)
                add_term(&sums[i],
                         trans == CUBLAS_OP_N   ? a[l * n + i]
                         : trans == CUBLAS_OP_T ? a[i * n + l]
                                                : conj(a[i * n + l]),
                         x[j * n + l]);
            largest = fmaxl(largest, sums[i].size);
        }
        for (int64_t i = 0; i < n; i++)
            expect_sum(drawn, j * n + i, drawn->with.type, b ? b[j * n + i] : i == j,
                       (reference){sums[i].value, largest}, 8);
        test_free(sums);
    }
}

static void expect_lu(const blas_trial *drawn, const number *a, const number *lu, const number *pivots) {
    const int64_t n = drawn->with.n;
    for (int64_t i = 0; i < n; i++) {
        int64_t source = i;
        for (int64_t k = n - 1; pivots && k >= 0; k--) {
            const int64_t other = (int64_t)creal(pivots[k]) - 1;
            assert_in_range(other, k, n - 1);
            source = source == k ? other : source == other ? k : source;
        }
        for (int64_t j = 0; j < n; j++) {
            reference sum = {};
            for (int64_t l = 0; l <= i && l <= j; l++)
                add_term(&sum, l == i ? 1 : lu[l * n + i], lu[j * n + l]);
            expect_sum(drawn, j * n + i, drawn->with.type, a[j * n + source], sum, 4);
            assert_true(!pivots || j >= i || cabs(lu[j * n + i]) < 1.001);
        }
    }
}

static blas_trial draw_trial(cx_blas_id routine, cudaDataType type, int64_t n, int64_t items) {
    blas_trial drawn = draw_blas_trial(routine, type);
    drawn.fill = FRACTIONS;
    drawn.with.m = drawn.with.n = n;
    drawn.with.batch = items;
    return drawn;
}

static void try_inverse_or_solution(blas_trial *drawn, const batch *A) {
    cx_arguments *with = &drawn->with;
    const bool solves = drawn->routine == CX_BLAS_getrs_batched;
    int info = 1;
    with->info = &info;
    with->trans = solves ? (cublasOperation_t)random_integer(&draws, 0, 2) : CUBLAS_OP_N;
    with->nrhs = solves ? draw_size(40) : with->n;
    operand *infos = new_integers(with->batch, &with->infos);
    const batch C = draw_batch(drawn, with->n, with->nrhs, &with->C, &with->ldc);
    make_call(drawn);
    solves ? assert_int_equal(info, 0) : expect_zeros(infos);
    fetch(C.now);
    for (int64_t item = 0; item < with->batch; item++)
        expect_solution(drawn, item_of(A, A->before, item), item_of(&C, C.now->values, item),
                        solves ? item_of(&C, C.before, item) : nullptr, with->nrhs);
    test_free(C.before);
}

static void try_lu(cudaDataType type, int64_t n, int64_t items) {
    blas_trial drawn = draw_trial(CX_BLAS_matinv_batched, type, n, items);
    cx_arguments *with = &drawn.with;
    const batch A = draw_batch(&drawn, n, n, &with->A, &with->lda);
    operand *pivots = one_in(4) ? nullptr : new_integers(n * items, &with->pivots);
    for (int64_t e = 0; !pivots && e < n * items; e++)
        A.before[e * n + e % n] = A.now->values[e * n + e % n] = 2 * (double)n;
    upload(A.now)->role = INPUT;
    try_inverse_or_solution(&drawn, &A);
    fetch(A.now);

    A.now->role = OUTPUT;
    drawn.routine = CX_BLAS_getrf_batched;
    operand *infos = new_integers(items, &with->infos);
    make_call(&drawn);
    expect_zeros(infos);
    fetch(A.now);
    for (int64_t item = 0; item < items; item++)
        expect_lu(&drawn, item_of(&A, A.before, item), item_of(&A, A.now->values, item),
                  pivots ? (item ? pivots->values : fetch(pivots)) + item * n : nullptr);

    A.now->role = INPUT;
    for (drawn.routine = CX_BLAS_getrs_batched; drawn.routine <= CX_BLAS_getri_batched; drawn.routine++)
        try_inverse_or_solution(&drawn, &A);
    test_free(A.before);
    free_operands();
}

/* Q times each column of R must be that of a. */
static void expect_qr(const blas_trial *drawn, const number *a, const number *qr, const number *tau) {
    const int64_t m = drawn->with.m, n = drawn->with.n;
    for (int64_t j = 0; j < n; j++) {
        reference *column = new_sums(m);
        long double squares = 0;
        for (int64_t i = 0; i <= j && i < m; i++)
            column[i].value = qr[j * m + i], squares += cabs(qr[j * m + i] * qr[j * m + i]);
        for (int64_t k = j < m ? j : m - 1; k >= 0; k--) {
            precise along = column[k].value;
            for (int64_t i = k + 1; i < m; i++)
                along += conj(qr[k * m + i]) * column[i].value;
            for (int64_t i = k; i < m; i++)
                column[i].value -= tau[k] * along * (i == k ? 1 : qr[k * m + i]);
        }
        for (int64_t i = 0; i < m; i++)
            expect_sum(drawn, j * m + i, drawn->with.type, a[j * m + i], (reference){column[i].value, sqrtl(squares)},
                       4);
        test_free(column);
    }
}

/* The residual of a least squares solution is orthogonal to a's columns. */
static void expect_least_squares(const blas_trial *drawn, const number *a, const number *x, const number *b) {
    const int64_t m = drawn->with.m, n = drawn->with.n;
    reference *residual = new_sums(m);
    for (int64_t i = 0; i < m; i++) {
        add_term(&residual[i], -1, b[i]);
        for (int64_t l = 0; l < n; l++)
            add_term(&residual[i], a[l * m + i], x[l]);
    }
    for (int64_t l = 0; l < n; l++) {
        reference sum = {};
        for (int64_t i = 0; i < m; i++)
            sum = (reference){sum.value + conj(a[l * m + i]) * residual[i].value, sum.size + residual[i].size};
        expect_sum(drawn, l, drawn->with.type, 0, sum, 2);
    }
    test_free(residual);
}

static void try_qr(cudaDataType type, int64_t n, int64_t items) {
    blas_trial drawn = draw_trial(one_in(2) ? CX_BLAS_gels_batched : CX_BLAS_geqrf_batched, type, n, items);
    cx_arguments *with = &drawn.with;
    const bool solves = drawn.routine == CX_BLAS_gels_batched;
    int info = 1;
    with->info = &info;
    with->m = draw_size(2 * n) + (solves ? n - 1 : 0);
    with->nrhs = draw_size(5);
    const batch A = draw_batch(&drawn, with->m, n, &with->A, &with->lda),
                C = solves ? draw_batch(&drawn, with->m, with->nrhs, &with->C, &with->ldc)
                           : draw_batch(&drawn, with->m < n ? with->m : n, 1, &with->tau, &with->ldc);
    operand *infos = new_integers(items, &with->infos);
    make_call(&drawn);
    assert_int_equal(info, 0);
    if (solves)
        expect_zeros(infos);
    fetch(A.now), fetch(C.now);
    for (int64_t item = 0; item < items; item++) {
        const number *a = item_of(&A, A.before, item), *c = item_of(&C, C.now->values, item);
        for (int64_t j = 0; solves && j < with->nrhs; j++)
            expect_least_squares(&drawn, a, c + j * with->m, item_of(&C, C.before, item) + j * with->m);
        if (!solves)
            expect_qr(&drawn, a, item_of(&A, A.now->values, item), c);
    }
    test_free(A.before), test_free(C.before);
    free_operands();
}

static void try_sizes(void (*try)(cudaDataType, int64_t, int64_t)) {
    for (int64_t round = 0; round < scaled(120, 48); round++)
        try(wide_types[round % 4], draw_size(34), draw_size(scaled(40, 6)));
    for (int64_t round = 0; round < scaled(24, 4); round++)
        try(wide_types[round % 4], 32 + draw_size(scaled(130, 40)), draw_size(2));
    try(CUDA_R_32F, 3, scaled(80000, 3500));
    try(CUDA_C_64F, scaled(200, 70), 1);
}

TEST(lu_factors_solve_and_invert) {
    try_sizes(try_lu);
}

TEST(qr_factors_and_fits) {
    try_sizes(try_qr);
}

int main() {
    const struct CMUnitTest tests[] = {ON_GPU(lu_factors_solve_and_invert), ON_GPU(qr_factors_and_fits)};
    return RUN_ON_GPU(tests);
}
