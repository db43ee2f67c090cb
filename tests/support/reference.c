#include "support/reference.h"

#include <inttypes.h>

static long double size_of(precise value) {
    return fabsl(creall(value)) + fabsl(cimagl(value));
}

void add_term(reference *sum, precise a, precise b) {
    sum->value += a * b;
    sum->size += size_of(a) * size_of(b);
}

bool is_near(cudaDataType type, number got, reference sum, bool exact) {
    const number wanted = (number)sum.value;
    const double tolerance =
        epsilon_of(type) * cabs(wanted) + least_of(type) + 8 * epsilon_of(compute_type_of(type)) * (double)sum.size;
    return same_number(got, round_number(type, wanted)) || (!exact && cabs(got - wanted) <= tolerance);
}

void expect(const trial *given, const char *routine, int64_t index, cudaDataType type, number got, reference sum,
            bool exact) {
    if (is_near(type, got, sum, exact))
        return;
    const number wanted = (number)sum.value;
    fail_msg("%s: element %" PRId64 " is (%.17g, %.17g), not (%.17g, %.17g)\ntypes %s %s %s, trans %d, m %" PRId64
             ", n %" PRId64 ", lda %" PRId64 ", incx %" PRId64 ", incy %" PRId64
             ", offsets %zu %zu %zu, device scalars %d, zero beta %d, fill %d",
             routine, index, creal(got), cimag(got), creal(wanted), cimag(wanted), format_of(given->matrix_type)->code,
             format_of(given->type)->code, format_of(given->scalar_type)->code, given->trans, given->m, given->n,
             given->lda, given->incx, given->incy, given->offset_a, given->offset_x, given->offset_y,
             given->device_scalars, given->zero_beta, given->fill);
}

void expect_elements(const trial *given, const char *routine, operand *output, reference *sums) {
    const number *got = fetch(output);
    for (int64_t i = 0; i < output->rows; i++)
        expect(given, routine, i, output->type, got[i], sums[i], given->fill == SMALL_INTEGERS);
    test_free(sums);
}

reference *new_sums(int64_t n) {
    return test_calloc((size_t)n, sizeof(reference));
}

operand *random_x(const trial *given, operand_role role, int64_t n) {
    assert_ok(cublasx_set_pointer_mode(handle,
                                       given->device_scalars ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST));
    return fill_randomly(new_vector(given->type, role, n, given->incx, given->offset_x), given->fill);
}

operand *random_y(const trial *given, operand_role role, int64_t n) {
    return fill_randomly(new_vector(given->type, role, n, given->incy, given->offset_y), given->fill);
}

reference *gemv_sums(const trial *given, number a, const operand *A, const operand *x, number b, const operand *y) {
    const bool plain = given->trans == CUBLAS_OP_N;
    reference *sums = new_sums(y->rows);
    for (int64_t j = 0; j < given->n; j++) {
        for (int64_t i = 0; i < given->m; i++) {
            const number element = A->values[j * given->m + i];
            add_term(&sums[plain ? i : j], given->trans == CUBLAS_OP_C ? conj(element) : element,
                     (precise)a * x->values[plain ? j : i]);
        }
    }
    for (int64_t i = 0; i < y->rows && b != 0; i++)
        add_term(&sums[i], b, y->values[i]);
    return sums;
}

operand *y_for_beta(const trial *given, int64_t n) {
    return given->zero_beta ? new_vector(given->type, OUTPUT, n, given->incy, given->offset_y)
                            : random_y(given, OUTPUT, n);
}

operand *random_matrix(const trial *given) {
    return fill_randomly(new_matrix(given->matrix_type, given->m, given->n, given->lda, given->offset_a), given->fill);
}

reference dot_of(const operand *x, const operand *y, bool conjugate) {
    reference sum = {};
    for (int64_t i = 0; i < y->rows; i++)
        add_term(&sum, conjugate ? conj(x->values[i]) : x->values[i], y->values[i]);
    return sum;
}

reference norm_of(const operand *x) {
    const long double norm = sqrtl(creall(dot_of(x, x, true).value));
    return (reference){norm, norm};
}
