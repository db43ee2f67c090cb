/* Level 2 beyond gemv, with dgmm, tpttr and trttp, on random data. */
#include "support/blas_trials.h"

static operand *draw_vector(const blas_trial *drawn, operand_role role, int64_t n, int64_t increment,
                            const void **argument) {
    operand *vector =
        fill_randomly(new_vector(drawn->with.type, role, n, increment, draw_offset(drawn->with.type)), drawn->fill);
    *argument = vector->data;
    return vector;
}

static stored draw_a(blas_trial *drawn, operand_role role) {
    const stored A =
        new_stored(drawn, named_shape(drawn, drawn->with.m, drawn->with.n), role, is_named(drawn->routine, "sv"));
    drawn->with.A = A.memory->data;
    drawn->with.lda = A.ld;
    return A;
}

static reference *product_of(const stored *A, cublasOperation_t trans, number alpha, const operand *x,
                             int64_t outputs) {
    const int64_t reach = A->below + A->above;
    reference *sums = new_sums(outputs);
    for (int64_t i = 0; i < outputs; i++) {
        for (int64_t j = i > reach ? i - reach : 0; j < x->rows && j <= i + reach; j++)
            add_term(&sums[i], element_of(A, trans, i, j), (precise)alpha * x->values[j]);
    }
    return sums;
}

static void try_product(blas_trial *drawn) {
    cx_arguments *with = &drawn->with;
    const stored A = draw_a(drawn, INPUT);
    const bool plain = with->trans == CUBLAS_OP_N;
    const operand *x = draw_vector(drawn, INPUT, plain ? A.columns : A.rows, with->incx, &with->x);
    operand *y = draw_vector(drawn, OUTPUT, plain ? A.rows : A.columns, with->incy, &with->y);
    const number alpha = draw_scalar(drawn, with->type, &drawn->alpha, &with->alpha, true),
                 beta = draw_scalar(drawn, with->type, &drawn->beta, &with->beta, true);
    reference *sums = product_of(&A, with->trans, alpha, x, y->rows);
    for (int64_t i = 0; i < y->rows; i++)
        add_term(&sums[i], beta, y->values[i]);
    if (beta == 0)
        fill_with(y, NAN);
    make_call(drawn);
    expect_all(drawn, y, sums, 1);
}

static void try_triangular_product(blas_trial *drawn) {
    const stored A = draw_a(drawn, INPUT);
    operand *x = draw_vector(drawn, OUTPUT, A.rows, drawn->with.incx, &drawn->with.x);
    reference *sums = product_of(&A, drawn->with.trans, 1, x, x->rows);
    make_call(drawn);
    expect_all(drawn, x, sums, 1);
}

static void try_solution(blas_trial *drawn) {
    drawn->fill = FRACTIONS;
    const stored A = draw_a(drawn, INPUT);
    operand *x = draw_vector(drawn, OUTPUT, A.rows, drawn->with.incx, &drawn->with.x);
    reference *b = unchanged(x);
    make_call(drawn);
    fetch(x);
    reference *sums = product_of(&A, drawn->with.trans, 1, x, x->rows);
    for (int64_t i = 0; i < x->rows; i++)
        expect_sum(drawn, i, x->type, (number)b[i].value, sums[i], 4);
    test_free(b);
    test_free(sums);
}

static void try_update(blas_trial *drawn) {
    cx_arguments *with = &drawn->with;
    const stored A = draw_a(drawn, OUTPUT);
    const bool is_rank_two = is_named(drawn->routine, "2"), conjugates = is_named(drawn->routine, "^h gerc");
    const operand *x = draw_vector(drawn, INPUT, A.rows, with->incx, &with->x),
                  *y = is_named(drawn->routine, "2 ger") ? draw_vector(drawn, INPUT, A.columns, with->incy, &with->y)
                                                         : x;
    const number alpha = draw_scalar(drawn, A.is_hermitian && !is_rank_two ? real_type_of(with->type) : with->type,
                                     &drawn->alpha, &with->alpha, false);
    reference *sums = unchanged(A.memory);
    for (int64_t j = 0; j < A.columns; j++) {
        for (int64_t i = 0; i < A.rows; i++) {
            if (!stores(&A, i, j))
                continue;
            reference sum = {};
            add_term(&sum, 1, element_of(&A, CUBLAS_OP_N, i, j));
            add_term(&sum, (precise)alpha * x->values[i], conjugates ? conj(y->values[j]) : y->values[j]);
            if (is_rank_two)
                add_term(&sum, y->values[i],
                         conjugates ? conjl((precise)alpha * x->values[j]) : (precise)alpha * x->values[j]);
            sums[position_in(&A, i, j)] = sum;
        }
    }
    make_call(drawn);
    expect_all(drawn, A.memory, sums, 1);
}

/* dgmm, tpttr and trttp. */
static void try_copy_of_matrix(blas_trial *drawn) {
    cx_arguments *with = &drawn->with;
    const bool scales = drawn->routine == CX_BLAS_dgmm, by_rows = with->side == CUBLAS_SIDE_LEFT,
               in_place = scales && one_in(3);
    stored shape = scales ? general_shape(with->m, with->n) : named_shape(drawn, with->n, with->n);
    const stored A = new_stored(drawn, shape, in_place ? OUTPUT : INPUT, false);
    shape.storage = drawn->routine == CX_BLAS_trttp ? PACKED : FULL;
    const stored C = in_place ? A : new_stored(drawn, shape, OUTPUT, false);
    const operand *x = draw_vector(drawn, INPUT, by_rows ? A.rows : A.columns, with->incx, &with->x);
    with->A = A.memory->data, with->lda = A.ld, with->C = C.memory->data, with->ldc = C.ld;
    reference *sums = unchanged(C.memory);
    for (int64_t j = 0; j < A.columns; j++) {
        for (int64_t i = 0; i < A.rows; i++) {
            reference sum = {};
            add_term(&sum, element_of(&A, CUBLAS_OP_N, i, j), scales ? x->values[by_rows ? i : j] : 1);
            if (stores(&C, i, j))
                sums[position_in(&C, i, j)] = sum;
        }
    }
    make_call(drawn);
    expect_all(drawn, C.memory, sums, 1);
}

/* Each routine from `first` to `last`, in each type. The last round is long, and the one before it too if it is banded.
 */
static void try_each(cx_blas_id first, cx_blas_id last, void (*try)(blas_trial *), int64_t long_side) {
    const int64_t rounds = scaled(12, 4);
    for (cx_blas_id routine = first; routine <= last; routine++) {
        for (int64_t round = 0; round < 4 * rounds; round++) {
            blas_trial drawn = draw_blas_trial(routine, wide_types[round % 4]);
            const bool is_long = round / 4 == rounds - 1,
                       is_thin = round / 4 == rounds - 2 && is_named(routine, "bmv bsv");
            const int64_t least = is_long ? long_side : is_thin ? 4 * long_side : 0, widest = is_thin ? 20 : 300;
            drawn.with.m = least + draw_size(300);
            drawn.with.n = least + draw_size(300);
            int64_t *const widths[] = {&drawn.with.k, &drawn.with.kl, &drawn.with.ku};
            for (size_t w = 0; w < COUNT(widths); w++)
                *widths[w] = is_long * long_side / 2 + draw_size(widest) - 1;
            try(&drawn);
            free_operands();
        }
    }
}

TEST(products_match_the_reference) {
    try_each(CX_BLAS_gbmv, CX_BLAS_hpmv, try_product, scaled(1100, 520));
}

TEST(triangular_products_match_the_reference) {
    try_each(CX_BLAS_trmv, CX_BLAS_tpmv, try_triangular_product, scaled(1100, 600));
}

TEST(solutions_leave_small_residuals) {
    try_each(CX_BLAS_trsv, CX_BLAS_tpsv, try_solution, scaled(1100, 200));
}

/* Substitution is exact here, and the inverse of any large diagonal block is useless. */
TEST(an_ill_conditioned_triangle_is_solved_as_by_substitution) {
    enum { N = 200 };
    skip_with_cublas();
    operand *A = fill_with(new_matrix(CUDA_R_32F, N, N, N, 0), -3), *x = new_vector(CUDA_R_32F, OUTPUT, N, 1, 0);
    for (int i = 0, sum = 0; i < N; sum += i++ % 7)
        x->values[i] = i % 7 - 3 * sum;
    assert_ok(cublasx_trsv(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_UNIT, N, A->data, N,
                           upload(x)->data, 1, CUDA_R_32F));
    const number *got = fetch(x);
    for (int i = 0; i < N; i++) {
        reference sum = {got[i], cabs(got[i])};
        double wanted = i % 7;
        for (int j = 0; j < i; j++) {
            add_term(&sum, -3, got[j]);
            wanted -= 3 * (j % 7);
        }
        assert_true(isfinite(sum.size) && is_near(CUDA_R_32F, wanted, sum, false));
    }
}

TEST(updates_write_only_their_triangle) {
    try_each(CX_BLAS_ger, CX_BLAS_hpr2, try_update, scaled(400, 30));
}

TEST(scalings_and_repackings_match_the_reference) {
    try_each(CX_BLAS_dgmm, CX_BLAS_trttp, try_copy_of_matrix, scaled(600, 260));
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(products_match_the_reference),      ON_GPU(triangular_products_match_the_reference),
        ON_GPU(solutions_leave_small_residuals),   ON_GPU(an_ill_conditioned_triangle_is_solved_as_by_substitution),
        ON_GPU(updates_write_only_their_triangle), ON_GPU(scalings_and_repackings_match_the_reference),
    };
    return RUN_ON_GPU(tests);
}
