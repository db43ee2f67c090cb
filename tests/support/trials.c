#include "support/reference.h"

static void expect_vector(const trial *given, const char *routine, operand *output, reference *sums) {
    expect_elements(given, routine, output, sums);
    free_operands();
}

/* Never zero, which would hide everything else. */
static scalar random_scalar(const trial *given, number *value) {
    do
        *value = round_number(given->scalar_type, random_number(given->scalar_type, given->fill));
    while (*value == 0);
    return new_scalar(given->scalar_type, *value);
}

void try_axpy(const trial *given) {
    operand *x = random_x(given, INPUT, given->n), *y = random_y(given, OUTPUT, given->n);
    number a;
    scalar alpha = random_scalar(given, &a);
    reference *sums = new_sums(given->n);
    for (int64_t i = 0; i < given->n; i++) {
        if (given->incy || i == 0)
            add_term(&sums[i], 1, y->values[i]);
        add_term(&sums[given->incy ? i : 0], a, x->values[i]);
    }
    for (int64_t i = 1; i < given->n && !given->incy; i++)
        sums[i] = sums[0];
    assert_ok(cublasx_axpy(handle, given->n, address_of(&alpha), x->data, given->incx, y->data, given->incy,
                           given->type, given->scalar_type));
    expect_vector(given, "axpy", y, sums);
}

void try_scal(const trial *given) {
    operand *x = random_x(given, OUTPUT, given->n);
    number a;
    scalar alpha = random_scalar(given, &a);
    reference *sums = new_sums(given->n);
    for (int64_t i = 0; i < given->n; i++)
        add_term(&sums[i], a, x->values[i]);
    assert_ok(
        cublasx_scal(handle, given->n, address_of(&alpha), x->data, given->incx, given->type, given->scalar_type));
    expect_vector(given, "scal", x, sums);
}

void try_copy(const trial *given) {
    operand *x = random_x(given, INPUT, given->n),
            *y = new_vector(given->type, OUTPUT, given->n, given->incy, given->offset_y);
    assert_ok(cublasx_copy(handle, given->n, x->data, given->incx, y->data, given->incy, given->type));
    const number *got = fetch(y);
    for (int64_t i = 0; i < given->n; i++)
        expect(given, "copy", i, given->type, got[i], (reference){.value = x->values[given->incy ? i : given->n - 1]},
               true);
    free_operands();
}

void try_dot(const trial *given) {
    operand *x = random_x(given, INPUT, given->n), *y = random_y(given, INPUT, given->n);
    const bool conjugate = given->trans == CUBLAS_OP_C;
    const reference sum = dot_of(x, y, conjugate);
    scalar result = new_scalar(given->scalar_type, NAN);
    assert_ok((conjugate ? cublasx_dot : cublasx_dotu)(handle, given->n, x->data, given->incx, y->data, given->incy,
                                                       address_of(&result), given->type, given->scalar_type));
    expect(given, "dot", 0, given->scalar_type, value_of(&result), sum, given->fill == SMALL_INTEGERS);
    free_operands();
}

void try_nrm2(const trial *given) {
    operand *x = random_x(given, INPUT, given->n);
    const reference sum = norm_of(x);
    scalar result = new_scalar(real_type_of(given->scalar_type), NAN);
    assert_ok(cublasx_nrm2(handle, given->n, x->data, given->incx, address_of(&result), given->type, result.type));
    expect(given, "nrm2", 0, result.type, value_of(&result), sum, false);
    free_operands();
}

void try_gemv(const trial *given) {
    const bool plain = given->trans == CUBLAS_OP_N;
    const int64_t inputs = plain ? given->n : given->m, outputs = plain ? given->m : given->n;
    operand *A = random_matrix(given);
    operand *x = random_x(given, INPUT, inputs);
    operand *y = y_for_beta(given, outputs);
    number a, b = 0;
    scalar alpha = random_scalar(given, &a),
           beta = given->zero_beta ? new_scalar(given->scalar_type, 0) : random_scalar(given, &b);
    reference *sums = gemv_sums(given, a, A, x, b, y);
    assert_ok(cublasx_gemv(handle, given->trans, given->m, given->n, address_of(&alpha), A->data, given->lda, x->data,
                           given->incx, address_of(&beta), y->data, given->incy, given->matrix_type, given->type,
                           given->scalar_type));
    expect_vector(given, "gemv", y, sums);
}

trial plain_trial(cudaDataType type, int64_t m, int64_t n) {
    return (trial){.matrix_type = type,
                   .type = type,
                   .scalar_type = compute_type_of(type),
                   .m = m,
                   .n = n,
                   .lda = m,
                   .incx = 1,
                   .incy = 1,
                   .fill = SMALL_INTEGERS};
}

bool one_in(int64_t chances) {
    return random_integer(&draws, 1, chances) == 1;
}

int64_t draw_size(int64_t largest) {
    const double bits = random_between(&draws, 0, log2((double)largest + 1));
    const int64_t size = one_in(3) ? ((int64_t)1 << (int)bits) + random_integer(&draws, -1, 1) : (int64_t)exp2(bits);
    return size < 1 ? 1 : size > largest ? largest : size;
}

static int64_t draw_increment() {
    return one_in(2) ? 1 : random_integer(&draws, -3, 3);
}

size_t draw_offset(cudaDataType type) {
    const size_t step = format_of(one_in(4) ? real_type_of(type) : type)->bytes;
    return one_in(2) ? 0 : step * (size_t)random_integer(&draws, 1, 17);
}

void draw_details(trial *given) {
    given->trans = (cublasOperation_t)random_integer(&draws, CUBLAS_OP_N, CUBLAS_OP_C);
    given->incx = draw_increment();
    given->incy = one_in(4) ? given->incx : draw_increment();
    given->offset_a = draw_offset(given->matrix_type);
    given->offset_x = draw_offset(given->type);
    given->offset_y = one_in(2) ? given->offset_x : draw_offset(given->type);
    given->lda = given->m + (one_in(2) ? 0 : random_integer(&draws, 1, 19));
    given->scalar_type = one_in(2) ? given->type : compute_type_of(given->type);
    given->device_scalars = one_in(2);
    given->zero_beta = one_in(2);
    /* A rounding error could carry a sum past fp8's largest number, or not, so those get exact data. */
    given->fill = one_in(2) || CUBLASX_IS_FP8(given->type) ? SMALL_INTEGERS : FRACTIONS;
}
