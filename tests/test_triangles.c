/* Level 3 on symmetric and triangular matrices, on random data. */
#include "support/blas_trials.h"

/* Of a large result, only some elements are checked against their sums: about this many terms. */
enum { MOST_TERMS = 400000 };

static stored draw_matrix(const blas_trial *drawn, stored shape, operand_role role, const void **argument,
                          int64_t *ld) {
    const stored matrix = new_stored(drawn, shape, role, false);
    *argument = matrix.memory->data;
    *ld = matrix.ld;
    return matrix;
}

typedef struct {
    blas_trial *drawn;
    stored A, B, C;
    number alpha, beta;
    bool is_rank_two;
} job;

/* add_product(job, sum, i, j, l) adds term l. What C does not store must stay, and the rest must not be NaN. */
static void call_and_check(const job *given, int64_t depth,
                           void (*add_product)(const job *, reference *, int64_t, int64_t, int64_t)) {
    const stored *C = &given->C;
    reference *sums = unchanged(C->memory);
    for (int64_t j = 0; j < C->columns; j++) {
        for (int64_t i = 0; i < C->rows; i++) {
            if (!stores(C, i, j))
                continue;
            reference sum = {.size = -1};
            if (one_in(C->rows * C->columns * depth / MOST_TERMS + 1)) {
                sum.size = 0;
                add_term(&sum, given->beta, element_of(C, CUBLAS_OP_N, i, j));
                for (int64_t l = 0; l < depth; l++)
                    add_product(given, &sum, i, j, l);
                sum.value = i == j && C->is_hermitian ? creall(sum.value) : sum.value;
            }
            sums[position_in(C, i, j)] = sum;
            if (given->beta == 0 && C->memory != given->B.memory)
                C->memory->values[position_in(C, i, j)] = make_number(NAN, NAN);
        }
    }
    upload(C->memory);
    make_call(given->drawn);
    const number *got = fetch(C->memory);
    for (int64_t e = 0; e < C->memory->rows; e++) {
        if (sums[e].size >= 0 || isnan(creal(got[e])))
            expect_sum(given->drawn, e, C->memory->type, got[e], sums[e], 2);
    }
    test_free(sums);
    free_operands();
}

static void add_side_product(const job *given, reference *sum, int64_t i, int64_t j, int64_t l) {
    const cx_arguments *with = &given->drawn->with;
    const bool left = with->side == CUBLAS_SIDE_LEFT;
    add_term(sum, (precise)given->alpha * element_of(&given->A, with->trans, left ? i : l, left ? l : j),
             element_of(&given->B, CUBLAS_OP_N, left ? l : i, left ? j : l));
}

static void try_side_product(cx_blas_id routine, cudaDataType type, int64_t order, int64_t others,
                             bool prefers_in_place) {
    blas_trial drawn = draw_blas_trial(routine, type);
    cx_arguments *with = &drawn.with;
    const bool left = with->side == CUBLAS_SIDE_LEFT, in_place = routine == CX_BLAS_trmm && prefers_in_place;
    with->m = left ? order : others;
    with->n = left ? others : order;
    job given = {&drawn, .A = draw_matrix(&drawn, named_shape(&drawn, order, order), INPUT, &with->A, &with->lda)};
    given.B = draw_matrix(&drawn, general_shape(with->m, with->n), in_place ? OUTPUT : INPUT, &with->B, &with->ldb);
    with->C = with->B, with->ldc = with->ldb;
    given.C = in_place ? given.B : draw_matrix(&drawn, general_shape(with->m, with->n), OUTPUT, &with->C, &with->ldc);
    given.alpha = draw_scalar(&drawn, type, &drawn.alpha, &with->alpha, true);
    given.beta = routine == CX_BLAS_trmm ? 0 : draw_scalar(&drawn, type, &drawn.beta, &with->beta, true);
    call_and_check(&given, order, add_side_product);
}

static void add_rank_product(const job *given, reference *sum, int64_t i, int64_t j, int64_t l) {
    const bool is_hermitian = given->C.is_hermitian;
    const cublasOperation_t trans = given->drawn->with.trans;
    for (int half = 0; half <= given->is_rank_two; half++) {
        const number right = element_of(half ? &given->A : &given->B, trans, j, l);
        add_term(sum,
                 (precise)(half && is_hermitian ? conj(given->alpha) : given->alpha) *
                     element_of(half ? &given->B : &given->A, trans, i, l),
                 is_hermitian ? conj(right) : right);
    }
}

static void try_rank_update(cx_blas_id routine, cudaDataType type, int64_t n, int64_t k) {
    blas_trial drawn = draw_blas_trial(routine, type);
    cx_arguments *with = &drawn.with;
    const bool is_hermitian = is_named(routine, "^h"), has_b = is_named(routine, "2 x");
    with->n = n;
    with->k = k;
    with->trans = with->trans == CUBLAS_OP_N         ? CUBLAS_OP_N
                  : is_hermitian && is_complex(type) ? CUBLAS_OP_C
                                                     : CUBLAS_OP_T;
    const stored factor = with->trans == CUBLAS_OP_N ? general_shape(n, k) : general_shape(k, n);
    job given = {&drawn, .A = draw_matrix(&drawn, factor, INPUT, &with->A, &with->lda),
                 .is_rank_two = is_named(routine, "2")};
    given.B = has_b ? draw_matrix(&drawn, factor, INPUT, &with->B, &with->ldb) : given.A;
    given.C = draw_matrix(&drawn, named_shape(&drawn, n, n), OUTPUT, &with->C, &with->ldc);
    given.alpha =
        draw_scalar(&drawn, is_hermitian && !has_b ? real_type_of(type) : type, &drawn.alpha, &with->alpha, false);
    given.beta = draw_scalar(&drawn, is_hermitian ? real_type_of(type) : type, &drawn.beta, &with->beta, true);
    call_and_check(&given, k, add_rank_product);
}

TEST(side_products_match_the_reference) {
    const cx_blas_id routines[] = {CX_BLAS_symm, CX_BLAS_hemm, CX_BLAS_trmm};
    for (int64_t round = 0; round < scaled(180, 60); round++)
        try_side_product(routines[round % 3], wide_types[round % 4], draw_size(scaled(400, 100)),
                         draw_size(scaled(400, 70)), one_in(2));
}

TEST(deep_triangles_skip_their_zeros) {
    for (int64_t round = 0; round < scaled(32, 12); round++)
        try_side_product(CX_BLAS_trmm, wide_types[round % 4], 200 + draw_size(scaled(1500, 40)),
                         scaled(800, 100) + draw_size(20), one_in(2));
}

TEST(large_matrices_are_multiplied_in_blocks) {
    const cx_blas_id routines[] = {CX_BLAS_trmm, CX_BLAS_symm, CX_BLAS_hemm};
    for (int64_t round = 0; round < scaled(24, 6); round++)
        try_side_product(routines[round % 3], wide_types[round % 4], 1024 + draw_size(scaled(1200, 30)),
                         draw_size(scaled(20, 3)), one_in(2));
    /* Equal halves go together, as a batch. */
    for (int64_t round = 0; round < scaled(12, 3); round++)
        try_side_product(routines[round % 3], wide_types[round * 3 % 4], 2048 + round % 2 * draw_size(40),
                         draw_size(20), one_in(2));
}

TEST(a_wide_product_in_place_is_copied_in_parts) {
    skip_on_emulator();
    try_side_product(CX_BLAS_trmm, CUDA_R_32F, 30, 290000, true);
}

TEST(rank_updates_write_only_their_triangle) {
    for (cx_blas_id routine = CX_BLAS_syrk; routine <= CX_BLAS_herkx; routine++) {
        for (int64_t round = 0; round < scaled(32, 12); round++)
            try_rank_update(routine, wide_types[round % 4], draw_size(scaled(700, 150)), draw_size(scaled(700, 40)));
    }
}

/* On an H100, and in complex types on the emulator, a few tiles are left over at these orders. */
TEST(a_corner_may_be_done_apart) {
    for (int64_t round = 0; round < 4; round++)
        try_rank_update(round % 2 ? CX_BLAS_herk : CX_BLAS_syrkx, wide_types[round], scaled(2000, 400), 512);
}

TEST(shallow_rank_two_updates_pass_over_c_once) {
    for (int64_t round = 0; round < scaled(12, 4); round++)
        try_rank_update(round % 2 ? CX_BLAS_her2k : CX_BLAS_syr2k, wide_types[round % 3], 1024 + draw_size(100),
                        draw_size(scaled(70, 5)));
}

TEST(deep_rank_updates_are_split) {
    for (cx_blas_id routine = CX_BLAS_syrk; routine <= CX_BLAS_herkx; routine++) {
        for (int64_t round = 0; round < 4; round++)
            try_rank_update(routine, wide_types[round], draw_size(scaled(100, 40)),
                            scaled(6000, 1200) + draw_size(100));
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(side_products_match_the_reference),         ON_GPU(deep_triangles_skip_their_zeros),
        ON_GPU(large_matrices_are_multiplied_in_blocks),   ON_GPU(a_wide_product_in_place_is_copied_in_parts),
        ON_GPU(rank_updates_write_only_their_triangle),    ON_GPU(a_corner_may_be_done_apart),
        ON_GPU(shallow_rank_two_updates_pass_over_c_once), ON_GPU(deep_rank_updates_are_split),
    };
    return RUN_ON_GPU(tests);
}
