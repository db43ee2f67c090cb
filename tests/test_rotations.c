/* asum, iamax, iamin, swap and the rotations, on random data. */
#include "support/blas_trials.h"

static const cudaDataType types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F, CUDA_R_16F, CUDA_R_16BF};

static void for_types_and_lengths(void (*try)(cudaDataType, int64_t)) {
    for (int64_t round = 0; round < scaled(120, 48); round++) {
        try(types[round % 6], round < 6 ? scaled(1000000, 30000) + draw_size(100) : draw_size(scaled(100000, 9000)));
        free_operands();
    }
}

static double size_of(number value) {
    return fabs(creal(value)) + fabs(cimag(value));
}

static void try_asum(cudaDataType type, int64_t n) {
    blas_trial drawn = draw_blas_trial(CX_BLAS_asum, type);
    drawn.fill = FRACTIONS;
    const operand *x = fill_randomly(new_vector(type, INPUT, n, llabs(drawn.with.incx), draw_offset(type)), drawn.fill);
    scalar result = new_scalar(real_type_of(type), NAN);
    reference sum = {};
    for (int64_t i = 0; i < n; i++)
        add_term(&sum, size_of(x->values[i]), 1);
    drawn.with.n = n, drawn.with.x = x->data, drawn.with.incx = x->increment, drawn.with.result = address_of(&result);
    make_call(&drawn);
    expect_sum(&drawn, 0, result.type, value_of(&result), sum, 2);
}

/* Small integers tie often, and two planted elements tie wherever they fall. */
static void try_iamax(cudaDataType type, int64_t n) {
    blas_trial drawn = draw_blas_trial(one_in(2) ? CX_BLAS_iamax : CX_BLAS_iamin, type);
    const double sign = drawn.routine == CX_BLAS_iamax ? 1 : -1;
    operand *x = fill_randomly(new_vector(type, INPUT, n, llabs(drawn.with.incx), draw_offset(type)), SMALL_INTEGERS);
    for (int64_t i = 0; i < n; i++)
        x->values[i] += 20;
    for (int planted = (int)random_integer(&draws, 0, 2); planted; planted--)
        x->values[one_in(4) ? n - 1 : draw_size(n) - 1] = -20 - 15 * sign;
    upload(x);
    int64_t best = 0;
    for (int64_t i = 0; i < n; i++)
        best = sign * size_of(x->values[i]) > sign * size_of(x->values[best]) ? i : best;
    scalar result = new_scalar(CUDA_R_64F, 0);
    drawn.with.n = n, drawn.with.x = x->data, drawn.with.incx = x->increment, drawn.with.result = address_of(&result);
    make_call(&drawn);
    int64_t place = 0;
    memcpy(&place, &(double){creal(value_of(&result))}, sizeof place);
    assert_int_equal(place, best + 1);
}

static void try_pair(cudaDataType type, int64_t n) {
    const cx_blas_id routines[] = {CX_BLAS_swap, CX_BLAS_rot, CX_BLAS_rot_real, CX_BLAS_rotm};
    blas_trial drawn = draw_blas_trial(routines[random_integer(&draws, 0, 3 - is_complex(type))], type);
    cx_arguments *with = &drawn.with;
    const size_t offset = draw_offset(type);
    operand *x = fill_randomly(new_vector(type, OUTPUT, n, with->incx, offset), drawn.fill),
            *y = fill_randomly(new_vector(type, OUTPUT, n, with->incy, one_in(2) ? offset : 0), drawn.fill);
    with->n = n, with->x = x->data, with->y = y->data;
    number h[4] = {0, 1, 1, 0};
    double on_host[5];
    if (drawn.routine == CX_BLAS_rotm) {
        const int flag = (int)random_integer(&draws, -2, 1);
        const number implied[][4] = {{1, 0, 0, 1}, {NAN, NAN, NAN, NAN}, {1, NAN, NAN, 1}, {NAN, -1, 1, NAN}};
        operand *param = new_vector(type, INPUT, 5, 1, 0);
        param->values[0] = flag;
        for (int e = 0; e < 4; e++) {
            const bool is_given = isnan(creal(implied[flag + 2][e]));
            h[e] = is_given ? round_number(type, random_number(type, drawn.fill)) : implied[flag + 2][e];
            param->values[e + 1] = is_given ? h[e] : 99;
        }
        assert_cuda(cudaMemcpy(on_host, upload(param)->data, 5 * format_of(type)->bytes, cudaMemcpyDefault));
        with->param = new_scalar(type, 0).on_device ? param->data : on_host;
    } else if (drawn.routine != CX_BLAS_swap) {
        h[0] = h[3] = draw_scalar(&drawn, real_type_of(type), &drawn.alpha, &with->c, true);
        h[2] =
            draw_scalar(&drawn, drawn.routine == CX_BLAS_rot ? type : real_type_of(type), &drawn.beta, &with->s, true);
        h[1] = -conj(h[2]);
    }
    reference *sums[] = {new_sums(n), new_sums(n)};
    for (int64_t i = 0; i < 2 * n; i++) {
        add_term(&sums[i % 2][i / 2], h[i % 2], x->values[i / 2]);
        add_term(&sums[i % 2][i / 2], h[i % 2 + 2], y->values[i / 2]);
    }
    make_call(&drawn);
    expect_all(&drawn, x, sums[0], 1);
    expect_all(&drawn, y, sums[1], 1);
}

TEST(asum_matches_the_reference) {
    for_types_and_lengths(try_asum);
}

TEST(iamax_and_iamin_find_the_first_of_equals) {
    for_types_and_lengths(try_iamax);
}

TEST(swaps_and_rotations_match_the_reference) {
    for_types_and_lengths(try_pair);
    for_types_and_lengths(try_pair);
}

static void expect_roughly(const blas_trial *drawn, int64_t index, number got, number wanted, double size) {
    assert_true(isfinite(size));
    if (cabs(got - wanted) > 8 * epsilon_of(drawn->with.type) * size)
        expect_sum(drawn, index, drawn->with.type, got, (reference){wanted, 0}, 1);
}

TEST(rotg_makes_a_rotation_that_clears_b) {
    for (int64_t round = 0; round < 60; round++) {
        const cudaDataType type = types[round % 6];
        blas_trial drawn = draw_blas_trial(CX_BLAS_rotg, type);
        const double scale = CUBLASX_IS_NARROW(type) ? 1 : (double[]){1, 1e25, 1e-25}[round / 6 % 3];
        scalar a = new_scalar(type, scale * random_number(type, drawn.fill)),
               b = new_scalar(type, scale * random_number(type, drawn.fill)), c = new_scalar(real_type_of(type), NAN),
               s = new_scalar(type, NAN);
        const number x = value_of(&a), y = value_of(&b);
        drawn.with.a = address_of(&a), drawn.with.b = address_of(&b), drawn.with.c = address_of(&c),
        drawn.with.s = address_of(&s);
        make_call(&drawn);
        const number cosine = value_of(&c), sine = value_of(&s);
        expect_roughly(&drawn, 0, cosine * x + sine * y, value_of(&a), cabs(x) + cabs(y));
        expect_roughly(&drawn, 1, cosine * y - conj(sine) * x, 0, cabs(x) + cabs(y));
        expect_roughly(&drawn, 2, cosine * cosine + sine * conj(sine), 1, 1);
    }
}

/* Netlib's testers have a table of its cases, for scalars on the host. */
TEST(rotmg_agrees_in_both_pointer_modes) {
    for (int round = 0; round < 20; round++) {
        double values[9] = {};
        for (int i = 0; i < 4; i++)
            values[i] = random_between(&draws, i < 2 ? 0 : -1, 1) * (one_in(4) ? 1e-9 : 1) *
                        (i >= 2 && round % 5 == 0 ? 1e200 : 1);
        operand *on_device = new_vector(CUDA_R_64F, OUTPUT, COUNT(values), 1, 0);
        assert_cuda(cudaMemcpy(on_device->data, values, sizeof values, cudaMemcpyDefault));
        for (int mode = 0; mode < 2; mode++) {
            double *v = mode ? on_device->data : values;
            assert_ok(cublasx_set_pointer_mode(handle, (cublasPointerMode_t)mode));
            assert_ok(cublasXrotmg(handle, v, v + 1, v + 2, v + 3, v + 4));
        }
        const number *got = fetch(on_device);
        assert_true(values[4] >= -1);
        for (size_t i = 0; i < COUNT(values); i++)
            assert_true(cabs(got[i] - values[i]) <= 1e-14 * fabs(values[i]));
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(asum_matches_the_reference),
        ON_GPU(iamax_and_iamin_find_the_first_of_equals),
        ON_GPU(swaps_and_rotations_match_the_reference),
        ON_GPU(rotg_makes_a_rotation_that_clears_b),
        ON_GPU(rotmg_agrees_in_both_pointer_modes),
    };
    return RUN_ON_GPU(tests);
}
