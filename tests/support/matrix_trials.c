#include "support/matrix_trials.h"

#include <inttypes.h>

operand *new_batch(const matrix_trial *given, const matrix_layout *layout, cudaDataType type, operand_role role,
                   int64_t rows, int64_t columns) {
    const bool plain = layout->operation == CUBLAS_OP_N;
    operand shape = {.type = type,
                     .role = role,
                     .rows = plain ? rows : columns,
                     .columns = plain ? columns : rows,
                     .increment = 1,
                     .items = given->batch,
                     .offset = layout->offset};
    const int64_t column = shape.rows + layout->padding;
    shape.ld = layout->interleaved ? column * given->batch : column;
    shape.stride = layout->repeated ? 0 : layout->interleaved ? column : column * shape.columns + layout->gap;
    return new_operand(shape);
}

static number *place_in(const operand *matrix, const matrix_layout *layout, int64_t item, int64_t row, int64_t column) {
    return matrix->values + item * matrix->rows * matrix->columns +
           (layout->operation == CUBLAS_OP_N ? row + column * matrix->rows : column + row * matrix->rows);
}

number op_element(const operand *matrix, const matrix_layout *layout, int64_t item, int64_t row, int64_t column) {
    const number value = *place_in(matrix, layout, item, row, column);
    return layout->operation == CUBLAS_OP_C ? conj(value) : value;
}

static operand *fill_periodically(operand *matrix, int64_t period, bool down_rows, fill_kind fill) {
    const int64_t back = down_rows ? period : period * matrix->rows;
    for (int64_t i = 0; i < matrix->rows * matrix->columns * matrix->items; i++) {
        const int64_t position = down_rows ? i % matrix->rows : i / matrix->rows % matrix->columns;
        matrix->values[i] = position < period ? random_number(matrix->type, fill) : matrix->values[i - back];
    }
    return upload(matrix);
}

typedef struct {
    number alpha, beta;
    scalar alpha_given, beta_given;
} factors;

static number nonzero_factor(const matrix_trial *given) {
    number value = 0;
    while (value == 0)
        value = round_number(given->scalar_type, random_number(given->scalar_type, given->fill));
    return value;
}

/* Also sets the handle's modes. */
static factors draw_factors(const matrix_trial *given) {
    assert_ok(cublasx_set_pointer_mode(handle,
                                       given->device_scalars ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST));
    assert_ok(cublasx_set_math_mode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION |
                                                (given->tf32 ? CUBLAS_TF32_TENSOR_OP_MATH : CUBLAS_DEFAULT_MATH)));
    const number alpha = nonzero_factor(given), beta = given->zero_beta ? 0 : nonzero_factor(given);
    return (factors){alpha, beta, new_scalar(given->scalar_type, alpha), new_scalar(given->scalar_type, beta)};
}

void *argument_for(const matrix_trial *given, const operand *matrix) {
    return given->indirect ? addresses_backwards(matrix) : matrix->data;
}

static matrix_arguments arguments_for(const matrix_trial *given, factors *scalars, const operand *A, const operand *B,
                                      const operand *C) {
    return (matrix_arguments){address_of(&scalars->alpha_given),
                              address_of(&scalars->beta_given),
                              argument_for(given, A),
                              argument_for(given, B),
                              argument_for(given, C),
                              A->ld,
                              B->ld,
                              C->ld,
                              A->stride,
                              B->stride,
                              C->stride};
}

number *copy_of(const operand *matrix) {
    const size_t bytes = (size_t)(matrix->rows * matrix->columns * matrix->items) * sizeof(number);
    return memcpy(test_malloc(bytes), matrix->values, bytes);
}

void fail_trial(const matrix_trial *given, const char *routine, int64_t index, number got, precise wanted) {
    const matrix_layout layouts[] = {given->a, given->b, given->c};
    for (size_t i = 0; i < COUNT(layouts); i++)
        print_error("%c: op %d, padding %" PRId64 ", gap %" PRId64 ", offset %zu, interleaved %d, repeated %d\n",
                    "ABC"[i], layouts[i].operation, layouts[i].padding, layouts[i].gap, layouts[i].offset,
                    layouts[i].interleaved, layouts[i].repeated);
    fail_msg("%s: item %" PRId64 ", row %" PRId64 ", column %" PRId64
             " is (%.17g, %.17g), not (%.17Lg, %.17Lg)\ntypes %s %s %s, m %" PRId64 ", n %" PRId64 ", k %" PRId64
             ", batch %" PRId64
             ", indirect %d, device scalars %d, zero beta %d, tf32 %d, fill %d, side %d, uplo %d, diag %d",
             routine, index / given->m / given->n, index % given->m, index / given->m % given->n, creal(got),
             cimag(got), creall(wanted), cimagl(wanted), format_of(given->input)->code, format_of(given->output)->code,
             format_of(given->scalar_type)->code, given->m, given->n, given->k, given->batch, given->indirect,
             given->device_scalars, given->zero_beta, given->tf32, given->fill, given->side, given->uplo, given->diag);
}

static void expect_element(const matrix_trial *given, const char *routine, int64_t index, number got, reference sum,
                           bool exact) {
    if (!is_near(given->output, got, sum, exact))
        fail_trial(given, routine, index, got, sum.value);
}

static cublasStatus_t call_gemm(const matrix_trial *t, const matrix_arguments *with) {
    if (t->indirect)
        return cublasx_gemm_batched(handle, t->a.operation, t->b.operation, t->m, t->n, t->k, with->alpha, with->A,
                                    with->lda, with->B, with->ldb, with->beta, with->C, with->ldc, t->batch, t->input,
                                    t->output, t->scalar_type);
    if (t->batch > 1)
        return cublasx_gemm_strided_batched(handle, t->a.operation, t->b.operation, t->m, t->n, t->k, with->alpha,
                                            with->A, with->lda, with->stride_a, with->B, with->ldb, with->stride_b,
                                            with->beta, with->C, with->ldc, with->stride_c, t->batch, t->input,
                                            t->output, t->scalar_type);
    return cublasx_gemm(handle, t->a.operation, t->b.operation, t->m, t->n, t->k, with->alpha, with->A, with->lda,
                        with->B, with->ldb, with->beta, with->C, with->ldc, t->input, t->output, t->scalar_type);
}

static reference product_element(const matrix_trial *given, const operand *A, const operand *B, number alpha,
                                 int64_t item, int64_t row, int64_t column) {
    reference sum = {}, scaled_sum = {};
    for (int64_t l = 0; l < given->k; l++)
        add_term(&sum, op_element(A, &given->a, item, row, l), op_element(B, &given->b, item, l, column));
    add_term(&scaled_sum, alpha, sum.size);
    /* TF32 has 13 fewer bits than float, and is_near allows 8 units where two roundings need 1. */
    return (reference){alpha * sum.value, scaled_sum.size * (given->tf32 ? 1 << 10 : 1)};
}

operand *random_a(const matrix_trial *given) {
    return fill_periodically(new_batch(given, &given->a, given->input, INPUT, given->m, given->k), ROW_PERIOD,
                             given->a.operation == CUBLAS_OP_N, given->fill);
}

operand *random_b(const matrix_trial *given, cudaDataType type) {
    return fill_periodically(new_batch(given, &given->b, type, INPUT, given->k, given->n), COLUMN_PERIOD,
                             given->b.operation != CUBLAS_OP_N, given->fill);
}

reference next_product(const matrix_trial *given, const operand *A, const operand *B, number alpha, int64_t index,
                       reference *known) {
    const int64_t row = index % given->m, column = index / given->m % given->n;
    known += row % ROW_PERIOD * COLUMN_PERIOD + column % COLUMN_PERIOD;
    if (row < ROW_PERIOD && column < COLUMN_PERIOD)
        *known = product_element(given, A, B, alpha, index / given->m / given->n, row, column);
    return *known;
}

void try_gemm(const matrix_trial *given) {
    const int64_t m = given->m, n = given->n;
    operand *A = random_a(given), *B = random_b(given, given->input),
            *C = new_batch(given, &given->c, given->output, OUTPUT, m, n);
    number *before = copy_of(given->zero_beta ? C : fill_randomly(C, given->fill));
    factors scalars = draw_factors(given);
    const matrix_arguments with = arguments_for(given, &scalars, A, B, C);
    assert_ok((given->call ? given->call : call_gemm)(given, &with));

    const number *got = fetch(C);
    reference *sums = new_sums(KNOWN_PRODUCTS);
    for (int64_t index = 0; index < m * n * given->batch; index++) {
        reference sum = next_product(given, A, B, scalars.alpha, index, sums);
        if (!given->zero_beta)
            add_term(&sum, scalars.beta, before[index]);
        expect_element(given, "gemm", index, got[index], sum, given->fill == SMALL_INTEGERS);
    }
    test_free(sums);
    test_free(before);
    free_operands();
}

void try_geam(const matrix_trial *given) {
    const int64_t m = given->m, n = given->n;
    operand *A = fill_randomly(new_batch(given, &given->a, given->input, INPUT, m, n), given->fill),
            *B = new_batch(given, &given->b, given->input, INPUT, m, n),
            *C = new_batch(given, &given->c, given->output, OUTPUT, m, n);
    if (!given->zero_beta)
        fill_randomly(B, given->fill);
    factors scalars = draw_factors(given);
    const matrix_arguments with = arguments_for(given, &scalars, A, B, C);
    assert_ok(cublasx_geam(handle, given->a.operation, given->b.operation, m, n, with.alpha, with.A, with.lda,
                           with.beta, with.B, with.ldb, with.C, with.ldc, given->input));
    const number *got = fetch(C);
    for (int64_t index = 0; index < m * n; index++) {
        reference sum = {};
        add_term(&sum, scalars.alpha, op_element(A, &given->a, 0, index % m, index / m));
        if (!given->zero_beta)
            add_term(&sum, scalars.beta, op_element(B, &given->b, 0, index % m, index / m));
        expect_element(given, "geam", index, got[index], sum, given->fill == SMALL_INTEGERS);
    }
    free_operands();
}

/* Well conditioned. The other triangle is NaN, and so is a unit diagonal. */
static operand *random_triangles(const matrix_trial *given, int64_t order) {
    operand *A = new_batch(given, &given->a, given->input, INPUT, order, order);
    for (int64_t index = 0; index < order * order * given->batch; index++) {
        const int64_t row = index % order, column = index / order % order;
        const number value = random_number(given->input, FRACTIONS);
        if (row == column && given->diag == CUBLAS_DIAG_NON_UNIT)
            A->values[index] = value + (creal(value) < 0 ? -1 : 1);
        else if (row != column && (row < column) == (given->uplo == CUBLAS_FILL_MODE_UPPER))
            A->values[index] = value / sqrt((double)order);
        else
            A->values[index] = make_number(NAN, NAN);
    }
    return upload(A);
}

static cublasStatus_t call_trsm(const matrix_trial *t, const matrix_arguments *with) {
    return t->indirect ? cublasx_trsm_batched(handle, t->side, t->uplo, t->a.operation, t->diag, t->m, t->n,
                                              with->alpha, with->A, with->lda, with->C, with->ldc, t->batch, t->input)
                       : cublasx_trsm(handle, t->side, t->uplo, t->a.operation, t->diag, t->m, t->n, with->alpha,
                                      with->A, with->lda, with->C, with->ldc, t->input);
}

/* Multiplies the solution back, which must give alpha B to within the rounding of that product's terms. */
void try_trsm(const matrix_trial *given) {
    const int64_t m = given->m, n = given->n;
    const bool left = given->side == CUBLAS_SIDE_LEFT,
               upper = (given->uplo == CUBLAS_FILL_MODE_UPPER) == (given->a.operation == CUBLAS_OP_N);
    operand *A = random_triangles(given, left ? m : n),
            *X = fill_randomly(new_batch(given, &given->c, given->output, OUTPUT, m, n), FRACTIONS);
    number *B = copy_of(X);
    factors scalars = draw_factors(given);
    const matrix_arguments with = arguments_for(given, &scalars, A, A, X);
    assert_ok((given->call ? given->call : call_trsm)(given, &with));
    fetch(X);
    for (int64_t index = 0; index < m * n * given->batch; index++) {
        const int64_t item = index / m / n, row = index % m, column = index / m % n, diagonal = left ? row : column;
        reference sum = {};
        for (int64_t l = upper == left ? diagonal : 0; l < (upper == left ? A->rows : diagonal + 1); l++) {
            const bool is_one = l == diagonal && given->diag == CUBLAS_DIAG_UNIT;
            add_term(&sum, is_one ? 1 : op_element(A, &given->a, item, left ? row : l, left ? l : column),
                     op_element(X, &given->c, item, left ? l : row, left ? column : l));
        }
        expect_element(given, "trsm", index, scalars.alpha * B[index], sum, false);
    }
    test_free(B);
    free_operands();
}

matrix_trial plain_matrix_trial(cudaDataType input, cudaDataType output, int64_t m, int64_t n, int64_t k,
                                int64_t batch) {
    return (matrix_trial){.input = input,
                          .output = output,
                          .scalar_type = compute_type_of(output),
                          .m = m,
                          .n = n,
                          .k = k,
                          .batch = batch,
                          .fill = SMALL_INTEGERS};
}

matrix_layout draw_layout(const matrix_trial *given, cudaDataType type, bool is_input) {
    /* Only our kernels take a complex number that is aligned like its parts, and no check can see one in an array. */
    const size_t offset = draw_offset(type), size = format_of(type)->bytes;
    const bool is_dense = one_in(2);
    return (matrix_layout){.operation = is_input ? (cublasOperation_t)random_integer(&draws, CUBLAS_OP_N, CUBLAS_OP_C)
                                                 : CUBLAS_OP_N,
                           .padding = is_dense ? 0 : random_integer(&draws, 0, 19),
                           .gap = is_dense || one_in(2) ? 0 : random_integer(&draws, 1, 19),
                           .offset = given->indirect && uses_cublas() ? offset / size * size : offset,
                           .interleaved = !is_dense && one_in(4),
                           .repeated = is_input && one_in(8)};
}

void draw_matrix_details(matrix_trial *given) {
    given->indirect = one_in(given->batch > 1 ? 3 : 20);
    given->a = draw_layout(given, given->input, true);
    given->b = draw_layout(given, given->input, true);
    given->c = draw_layout(given, given->output, false);
    given->scalar_type = one_in(2) ? given->output : compute_type_of(given->output);
    given->device_scalars = one_in(2);
    given->zero_beta = one_in(2);
    given->fill = one_in(2) || given->k > 4096 ? SMALL_INTEGERS : FRACTIONS;
    given->side = one_in(2) ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT;
    given->uplo = one_in(2) ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
    given->diag = one_in(3) ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
}
