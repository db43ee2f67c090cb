#include "support/blas_trials.h"

#include <inttypes.h>

const cudaDataType wide_types[4] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};

static int64_t draw_increment() {
    return one_in(2) ? 1 : (int64_t[]){-1, 2, -3}[random_integer(&draws, 0, 2)];
}

blas_trial draw_blas_trial(cx_blas_id routine, cudaDataType type) {
    assert_ok(cublasx_set_pointer_mode(handle, (cublasPointerMode_t)one_in(3)));
    const bool is_triangular = is_named(routine, "mv sv trmm") && is_named(routine, "^t");
    blas_trial drawn = {
        routine, {.type = type, .has_short_index = one_in(2)}, .fill = one_in(2) ? SMALL_INTEGERS : FRACTIONS};
    cx_arguments *with = &drawn.with;
    with->side = (cublasSideMode_t)one_in(2);
    with->uplo = (cublasFillMode_t)one_in(2);
    with->trans = is_triangular || is_named(routine, "gbmv rk r2k getrs")
                      ? (cublasOperation_t)random_integer(&draws, 0, 2)
                      : CUBLAS_OP_N;
    with->diag = (cublasDiagType_t)(is_triangular && one_in(2));
    with->incx = draw_increment();
    with->incy = draw_increment();
    return drawn;
}

number draw_scalar(const blas_trial *drawn, cudaDataType type, scalar *kept, const void **argument, bool may_be_zero) {
    number value = one_in(4) ? one_in(2) : random_number(type, drawn->fill);
    *kept = new_scalar(type, value == 0 && !may_be_zero ? 2 : value);
    *argument = address_of(kept);
    return value_of(kept);
}

static cublasx_function resolved(void *, const char *name) {
    return cublasx_resolve(name, 13);
}

void make_call(blas_trial *drawn) {
    static cx_cublas_functions names;
    if (!names.cublasCreate_v2)
        cx_fill_functions(&names, resolved, nullptr);
    /* With cuBLAS loaded, a name is its own function, which has the faults that the X API keeps calls from. */
    const bool by_name = one_in(2) && !prefers_cublas() && has_typed_name(drawn->routine, drawn->with.type);
    drawn->with.has_short_index &= by_name;
    assert_ok(by_name ? call_typed_name(&names, handle, drawn->routine, &drawn->with)
                      : call_x_routine(handle, drawn->routine, &drawn->with));
}

stored general_shape(int64_t rows, int64_t columns) {
    return (stored){.rows = rows, .columns = columns, .below = rows, .above = columns};
}

stored named_shape(const blas_trial *drawn, int64_t rows, int64_t columns) {
    const cx_arguments *with = &drawn->with;
    stored shape = general_shape(is_named(drawn->routine, "^g") ? rows : columns, columns);
    shape.storage = is_named(drawn->routine, "^gb ^sb ^hb ^tb") ? BANDED
                    : is_named(drawn->routine, "^sp ^hp ^tp")   ? PACKED
                                                                : FULL;
    if (shape.storage == BANDED) {
        shape.below = drawn->routine == CX_BLAS_gbmv ? with->kl : with->k;
        shape.above = drawn->routine == CX_BLAS_gbmv ? with->ku : with->k;
    }
    if (!is_named(drawn->routine, "^g"))
        *(with->uplo == CUBLAS_FILL_MODE_LOWER ? &shape.above : &shape.below) = 0;
    shape.mirrors = is_named(drawn->routine, "^s ^h");
    shape.is_hermitian = is_named(drawn->routine, "^h");
    shape.has_unit_diagonal = with->diag == CUBLAS_DIAG_UNIT;
    return shape;
}

bool stores(const stored *matrix, int64_t i, int64_t j) {
    return i - j <= matrix->below && j - i <= matrix->above;
}

int64_t position_in(const stored *matrix, int64_t i, int64_t j) {
    if (matrix->storage == PACKED)
        return matrix->above ? i + j * (j + 1) / 2 : i + j * (2 * matrix->rows - j - 1) / 2;
    return j * matrix->ld + (matrix->storage == BANDED ? matrix->above + i - j : i);
}

stored new_stored(const blas_trial *drawn, stored shape, operand_role role, bool is_solved_with) {
    const cudaDataType type = drawn->with.type;
    const int64_t height = shape.storage == BANDED ? shape.below + shape.above + 1 : shape.rows;
    shape.ld = one_in(2) ? (height + 3) / 4 * 4 : height + random_integer(&draws, 0, 2);
    const int64_t length =
        shape.storage == PACKED ? shape.rows * (shape.rows + 1) / 2 : (shape.columns - 1) * shape.ld + height;
    shape.memory = new_vector(type, role, length, 1, one_in(2) ? 0 : draw_offset(type));
    number *values = shape.memory->values;
    for (int64_t e = 0; e < length; e++)
        values[e] = role == OUTPUT ? 777 : make_number(NAN, NAN);
    for (int64_t j = 0; j < shape.columns; j++) {
        for (int64_t i = j > shape.above ? j - shape.above : 0; i < shape.rows && i <= j + shape.below; i++) {
            number value = random_number(type, drawn->fill);
            if (is_solved_with)
                value = i == j ? value + 3 : value / (double)height;
            if (i == j && shape.is_hermitian)
                value = make_number(creal(value), 55);
            values[position_in(&shape, i, j)] = i == j && shape.has_unit_diagonal ? NAN : value;
        }
    }
    upload(shape.memory);
    return shape;
}

number element_of(const stored *matrix, cublasOperation_t operation, int64_t i, int64_t j) {
    const bool is_turned = operation != CUBLAS_OP_N,
               is_mirrored = !stores(matrix, is_turned ? j : i, is_turned ? i : j) && matrix->mirrors;
    const int64_t row = is_turned != is_mirrored ? j : i, column = is_turned != is_mirrored ? i : j;
    if (!stores(matrix, row, column) || (i == j && matrix->has_unit_diagonal))
        return i == j;
    const number value = matrix->memory->values[position_in(matrix, row, column)];
    if (i == j && matrix->is_hermitian)
        return creal(value);
    return (operation == CUBLAS_OP_C) != (is_mirrored && matrix->is_hermitian) ? conj(value) : value;
}

reference *unchanged(const operand *output) {
    reference *sums = new_sums(output->rows);
    for (int64_t e = 0; e < output->rows; e++)
        sums[e].value = output->values[e];
    return sums;
}

void expect_sum(const blas_trial *drawn, int64_t index, cudaDataType type, number got, reference sum,
                double tolerance) {
    const cx_arguments *with = &drawn->with;
    sum.size *= tolerance;
    if (is_near(type, got, sum, drawn->fill == SMALL_INTEGERS))
        return;
    fail_msg("%s %s: element %" PRId64
             " is (%.17g, %.17g), not (%.17Lg, %.17Lg)\nside %d, uplo %d, trans %d, diag %d, m %" PRId64 ", n %" PRId64
             ", k %" PRId64 ", kl %" PRId64 ", ku %" PRId64 ", nrhs %" PRId64 ", lda %" PRId64 ", incx %" PRId64
             ", incy %" PRId64 ", batch %" PRId64,
             blas_names[drawn->routine], format_of(with->type)->code, index, creal(got), cimag(got), creall(sum.value),
             cimagl(sum.value), with->side, with->uplo, with->trans, with->diag, with->m, with->n, with->k, with->kl,
             with->ku, with->nrhs, with->lda, with->incx, with->incy, with->batch);
}

void expect_all(const blas_trial *drawn, operand *output, reference *sums, double tolerance) {
    const number *got = fetch(output);
    for (int64_t e = 0; e < output->rows; e++)
        expect_sum(drawn, e, output->type, got[e], sums[e], tolerance);
    test_free(sums);
}
