/* Trials of the fused routines. A result is checked against y as it was stored. */
#include "support/reference.h"

/* A scalar of any kind, real or not. Its value is never zero, and is exact: the divisor is a power of two, or i. */
static cublasx_scalar random_described(const trial *given, number *value) {
    const cudaDataType type = random_integer(&draws, 0, 2) ? given->scalar_type : real_type_of(given->scalar_type);
    do
        *value = round_number(type, random_number(type, given->fill));
    while (*value == 0);
    const int sign = random_integer(&draws, 0, 1) ? 1 : -1;
    const number bottom = CUBLASX_IS_COMPLEX(type) && sign > 0 ? 4 * I : -0.5;
    switch (random_integer(&draws, CUBLASX_CONSTANT, CUBLASX_QUOTIENT)) {
    case CUBLASX_CONSTANT: return cublasx_complex_constant(creal(*value), cimag(*value));
    case CUBLASX_SIGNED: return cublasx_signed(sign, VECTOR(type, sign * *value)->data, type);
    default:
        return cublasx_quotient(sign, VECTOR(type, sign * *value * bottom)->data, VECTOR(type, bottom)->data, type);
    }
}

static cublasx_scalar random_beta(const trial *given, number *value) {
    *value = 0;
    return given->zero_beta ? cublasx_constant(0) : random_described(given, value);
}

/* Half the time, y itself. */
static operand *random_z(const trial *given, operand *y) {
    return random_integer(&draws, 0, 1) ? y : random_x(given, INPUT, y->rows);
}

static reference *axpby_sums(number a, const operand *x, number b, const operand *y) {
    reference *sums = new_sums(y->rows);
    for (int64_t i = 0; i < y->rows; i++) {
        add_term(&sums[i], a, x->values[i]);
        add_term(&sums[i], b, b == 0 ? 0 : y->values[i]);
    }
    return sums;
}

static void expect_dot(const trial *given, const char *routine, const operand *z, const operand *y, scalar *result) {
    const reference sum = dot_of(z, y, true);
    if (isfinite(creall(sum.value)))
        expect(given, routine, -1, result->type, value_of(result), sum, false);
    else /* y overflowed a narrow type */
        assert_true(!isfinite(creal(value_of(result))));
    free_operands();
}

void try_axpby(const trial *given) {
    operand *x = random_x(given, INPUT, given->n), *y = y_for_beta(given, given->n);
    number a, b;
    const cublasx_scalar alpha = random_described(given, &a), beta = random_beta(given, &b);
    assert_ok(cublasx_axpby(handle, given->n, alpha, x->data, given->incx, beta, y->data, given->incy, given->type));
    expect_elements(given, "axpby", y, axpby_sums(a, x, b, y));
    free_operands();
}

void try_axpy_dot(const trial *given) {
    operand *x = random_x(given, INPUT, given->n), *y = random_y(given, OUTPUT, given->n), *z = random_z(given, y);
    number a;
    const cublasx_scalar alpha = random_described(given, &a);
    scalar result = new_scalar(given->scalar_type, NAN);
    assert_ok(cublasx_axpy_dot(handle, given->n, alpha, x->data, given->incx, y->data, given->incy, z->data,
                               z->increment, address_of(&result), given->type));
    expect_elements(given, "axpy_dot", y, axpby_sums(a, x, 1, y));
    expect_dot(given, "axpy_dot", z, y, &result);
}

void try_axpy_nrm2(const trial *given) {
    operand *x = random_x(given, INPUT, given->n), *y = random_y(given, OUTPUT, given->n);
    number a;
    const cublasx_scalar alpha = random_described(given, &a);
    scalar result = new_scalar(real_type_of(given->scalar_type), NAN);
    assert_ok(cublasx_axpy_nrm2(handle, given->n, alpha, x->data, given->incx, y->data, given->incy,
                                address_of(&result), given->type));
    expect_elements(given, "axpy_nrm2", y, axpby_sums(a, x, 1, y));
    expect(given, "axpy_nrm2", -1, result.type, value_of(&result), norm_of(y), false);
    free_operands();
}

void try_gemv_dot(const trial *given) {
    const bool plain = given->trans == CUBLAS_OP_N;
    operand *A = random_matrix(given), *x = random_x(given, INPUT, plain ? given->n : given->m);
    operand *y = y_for_beta(given, plain ? given->m : given->n), *z = random_z(given, y);
    number a, b;
    const cublasx_scalar alpha = random_described(given, &a), beta = random_beta(given, &b);
    scalar result = new_scalar(given->scalar_type, NAN);
    assert_ok(cublasx_gemv_dot(handle, given->trans, given->m, given->n, alpha, A->data, given->lda, x->data,
                               given->incx, beta, y->data, given->incy, z->data, z->increment, address_of(&result),
                               given->matrix_type, given->type));
    expect_elements(given, "gemv_dot", y, gemv_sums(given, a, A, x, b, y));
    expect_dot(given, "gemv_dot", z, y, &result);
}

void try_normalize(const trial *drawn) {
    trial given = *drawn;
    given.incx = llabs(given.incy);
    operand *x = random_x(&given, OUTPUT, given.n);
    const reference norm = norm_of(x);
    reference *sums = new_sums(given.n);
    for (int64_t i = 0; i < given.n && norm.size > 0; i++)
        add_term(&sums[i], 1 / norm.size, x->values[i]);
    scalar result = new_scalar(real_type_of(given.scalar_type), NAN);
    assert_ok(cublasx_normalize(handle, given.n, x->data, given.incx, address_of(&result), given.type));
    given.fill = FRACTIONS; /* a quotient is not exact */
    expect_elements(&given, "normalize", x, sums);
    expect(&given, "normalize", -1, result.type, value_of(&result), norm, false);
    free_operands();
}
