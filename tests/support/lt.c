#include "support/lt.h"

#include <inttypes.h>

enum { WORKSPACE_BYTES = 1 << 20, HAS_AUX = 128, DRELU = 8, SUMS_D = 16, DGELU = 64 };

cublasLtMatrixLayoutOpaque_t layout_of(const operand *matrix, bool row_major, bool indirect) {
    cublasLtMatrixLayoutOpaque_t layout;
    assert_ok(cublasLtMatrixLayoutInit_internal(&layout, sizeof layout, matrix->type,
                                                (uint64_t)(row_major ? matrix->columns : matrix->rows),
                                                (uint64_t)(row_major ? matrix->rows : matrix->columns), matrix->ld));
    SET_LAYOUT(&layout, ORDER, int32_t, row_major);
    SET_LAYOUT(&layout, BATCH_COUNT, int32_t, (int32_t)matrix->items);
    SET_LAYOUT(&layout, STRIDED_BATCH_OFFSET, int64_t, indirect ? 0 : matrix->stride);
    if (indirect)
        SET_LAYOUT(&layout, BATCH_MODE, int32_t, CUBLASLT_BATCH_MODE_POINTER_ARRAY);
    return layout;
}

lt_trial plain_lt_trial(cudaDataType input, cudaDataType output, int64_t m, int64_t n, int64_t k,
                        cublasLtEpilogue_t epilogue) {
    lt_trial plain = {plain_matrix_trial(input, output, m, n, k, 1), input,
                      CUBLASX_IS_FP8(output) ? CUDA_R_16BF : output, .epilogue = epilogue, .has_workspace = true};
    plain.gemm.a.operation = CUBLAS_OP_T;
    plain.gemm.scalar_type = output == CUDA_R_8I ? CUDA_R_32F : plain.gemm.scalar_type;
    return plain;
}

typedef struct {
    const lt_trial *given;
    number alpha, beta;
    operand *A, *B, *C, *D, *bias, *aux, *amaxes;
    operand *scales[5]; /* of A, B, C, D and aux */
    number *before;     /* C, where D overwrites it */
} setup;

static bool has_mask(cublasLtEpilogue_t epilogue) {
    return epilogue & HAS_AUX && epilogue & (CUBLASLT_EPILOGUE_RELU | DRELU);
}

static cudaDataType aux_type_of(const lt_trial *given) {
    return given->sets_types                    ? given->side_type
           : CUBLASX_IS_FP8(given->gemm.output) ? given->c_type
                                                : given->gemm.output;
}

static operand *new_bias(const lt_trial *given) {
    const cudaDataType usual = aux_type_of(given);
    const cudaDataType type = given->sets_types                                               ? usual
                              : usual == CUDA_R_8I                                            ? CUDA_R_32F
                              : CUBLASX_IS_FP8(given->gemm.input) && !CUBLASX_IS_16BIT(usual) ? CUDA_R_16BF
                                                                                              : usual;
    const bool is_added = given->epilogue & CUBLASLT_EPILOGUE_BIAS;
    const matrix_layout layout = {.offset = given->d.offset ? format_of(type)->bytes : 0,
                                  .gap = given->d.gap,
                                  .repeated = is_added && given->gemm.a.repeated};
    operand *bias = new_batch(&given->gemm, &layout, type, is_added ? INPUT : OUTPUT,
                              given->epilogue == CUBLASLT_EPILOGUE_BGRADB ? given->gemm.n : given->gemm.m, 1);
    return is_added ? fill_randomly(bias, SMALL_INTEGERS) : bias;
}

/* A mask is held as its bytes, in whole columns of 128 bits. */
static operand *new_aux(const lt_trial *given) {
    const bool is_mask = has_mask(given->epilogue), is_input = given->epilogue & (DRELU | DGELU);
    const int64_t rows = is_mask ? (given->gemm.m + 127) / 128 * 16 : given->gemm.m;
    const matrix_layout layout = {.padding = is_mask ? 16 * (given->d.padding % 2) : given->d.padding};
    operand *aux = new_batch(&given->gemm, &layout, is_mask ? CUDA_R_8I : aux_type_of(given), is_input ? INPUT : OUTPUT,
                             rows, given->gemm.n);
    return is_input || is_mask ? fill_randomly(aux, is_mask ? FRACTIONS : SMALL_INTEGERS) : aux;
}

static operand *new_scales(int64_t count) {
    operand *scales = new_vector(CUDA_R_32F, INPUT, count, 1, 0);
    for (int64_t i = 0; i < count; i++)
        scales->values[i] = ldexp(1, (int)random_integer(&draws, -1, 2));
    return upload(scales);
}

static setup set_up(const lt_trial *given) {
    const matrix_trial *gemm = &given->gemm;
    const bool is_exact = is_integer(gemm->scalar_type);
    setup made = {given,
                  is_exact                    ? 3
                  : gemm->output == CUDA_R_8I ? 2.5
                                              : 0.125,
                  gemm->zero_beta ? 0
                  : is_exact      ? -2
                                  : -0.5,
                  .A = random_a(gemm), .B = random_b(gemm, given->b_type)};
    made.D = new_batch(gemm, &given->d, gemm->output, OUTPUT, gemm->m, gemm->n);
    made.C = given->in_place ? made.D : new_batch(gemm, &gemm->c, given->c_type, INPUT, gemm->m, gemm->n);
    made.before = copy_of(gemm->zero_beta ? made.C : fill_randomly(made.C, SMALL_INTEGERS));
    if (given->epilogue & (CUBLASLT_EPILOGUE_BIAS | SUMS_D | CUBLASLT_EPILOGUE_BGRADA | CUBLASLT_EPILOGUE_BGRADB))
        made.bias = new_bias(given);
    if (given->epilogue & HAS_AUX)
        made.aux = new_aux(given);
    if (!given->scaling)
        return made;
    made.scales[0] = new_scales(given->scaling == SCALED_BY_LINE ? gemm->m : 1);
    made.scales[1] = new_scales(given->scaling == SCALED_BY_LINE ? gemm->n : 1);
    if (CUBLASX_IS_FP8(gemm->output)) {
        made.scales[2] = new_scales(1);
        made.scales[3] = fill_with(new_scales(1), 64);
        made.scales[4] = made.aux && CUBLASX_IS_FP8(made.aux->type) && given->epilogue & CUBLASLT_EPILOGUE_GELU
                             ? new_scales(1)
                             : nullptr;
        made.amaxes = VECTOR(CUDA_R_32F, 1e30, 0, 0, 0, 1e30);
    }
    return made;
}

static void *address_in(const operand *given) {
    return given ? given->data : nullptr;
}

static cublasComputeType_t compute_type_for(const matrix_trial *gemm) {
    return gemm->input == CUDA_R_8I && gemm->output != CUDA_R_32F ? CUBLAS_COMPUTE_32I
           : real_type_of(gemm->output) == CUDA_R_64F             ? CUBLAS_COMPUTE_64F
           : gemm->scalar_type == CUDA_R_16F                      ? CUBLAS_COMPUTE_16F
           : gemm->tf32                                           ? CUBLAS_COMPUTE_32F_FAST_TF32
                                                                  : CUBLAS_COMPUTE_32F;
}

static cublasLtMatmulDesc_t describe(const setup *made) {
    const lt_trial *given = made->given;
    const matrix_trial *gemm = &given->gemm;
    cublasLtMatmulDesc_t matmul = nullptr;
    assert_ok(cublasLtMatmulDescCreate(&matmul, compute_type_for(gemm), gemm->scalar_type));
    SET_MATMUL(matmul, TRANSA, uint32_t, gemm->a.operation ^ given->a_row_major);
    SET_MATMUL(matmul, TRANSB, uint32_t, gemm->b.operation ^ given->b_row_major);
    SET_MATMUL(matmul, POINTER_MODE, int32_t, gemm->device_scalars);
    SET_MATMUL(matmul, EPILOGUE, uint32_t, given->epilogue);
    SET_MATMUL(matmul, FAST_ACCUM, int8_t, given->fast_sums);
    SET_MATMUL(matmul, BIAS_POINTER, void *, address_in(made->bias));
    if (made->bias && gemm->batch > 1)
        SET_MATMUL(matmul, BIAS_BATCH_STRIDE, int64_t, made->bias->stride);
    if (made->bias && given->sets_types)
        SET_MATMUL(matmul, BIAS_DATA_TYPE, uint32_t, made->bias->type);
    if (made->aux) {
        const int64_t per_element = has_mask(given->epilogue) ? 8 : 1;
        SET_MATMUL(matmul, EPILOGUE_AUX_POINTER, void *, made->aux->data);
        SET_MATMUL(matmul, EPILOGUE_AUX_LD, int64_t, made->aux->ld *per_element);
        SET_MATMUL(matmul, EPILOGUE_AUX_BATCH_STRIDE, int64_t, made->aux->stride *per_element);
        if (given->sets_types && per_element == 1)
            SET_MATMUL(matmul, EPILOGUE_AUX_DATA_TYPE, uint32_t, made->aux->type);
    }
    for (int which = 0; which < 4; which++)
        SET(MatmulDesc, matmul, (unsigned)(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER + which), void *,
            address_in(made->scales[which]));
    SET_MATMUL(matmul, EPILOGUE_AUX_SCALE_POINTER, void *, address_in(made->scales[4]));
    SET_MATMUL(matmul, AMAX_D_POINTER, void *, address_in(made->amaxes));
    if (made->scales[4])
        SET_MATMUL(matmul, EPILOGUE_AUX_AMAX_POINTER, void *, (float *)made->amaxes->data + 4);
    if (given->scaling == SCALED_BY_LINE) {
        SET_MATMUL(matmul, A_SCALE_MODE, int32_t, CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F);
        SET_MATMUL(matmul, B_SCALE_MODE, int32_t, CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F);
    }
    return matmul;
}

static bool call_matmul(const setup *made) {
    const lt_trial *given = made->given;
    const matrix_trial *gemm = &given->gemm;
    assert_ok(cublasx_set_pointer_mode(handle, (cublasPointerMode_t)gemm->device_scalars));
    scalar alpha = new_scalar(gemm->scalar_type, made->alpha), beta = new_scalar(gemm->scalar_type, made->beta);
    cublasLtMatmulDesc_t matmul = describe(made);
    const bool indirect = gemm->indirect, d_row_major = given->d.operation != CUBLAS_OP_N;
    cublasLtMatrixLayoutOpaque_t a = layout_of(made->A, given->a_row_major, indirect),
                                 b = layout_of(made->B, given->b_row_major, indirect),
                                 c = layout_of(made->C,
                                               given->in_place ? d_row_major : gemm->c.operation != CUBLAS_OP_N,
                                               indirect),
                                 d = layout_of(made->D, d_row_major, indirect);
    void *const poisoned = poisoned_workspace();
    const size_t bytes = poisoned ? POISONED_BYTES : given->has_workspace ? WORKSPACE_BYTES : 0;
    void *workspace = nullptr, *D = argument_for(gemm, made->D);
    assert_cuda(cudaMalloc(&workspace, poisoned ? 1 : bytes + 1));
    cublasLtMatmulPreferenceOpaque_t preference;
    assert_ok(cublasLtMatmulPreferenceInit_internal(&preference, sizeof preference));
    SET(MatmulPreference, &preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, uint64_t, bytes);
    SET(MatmulPreference, &preference, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, uint32_t,
        CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE);
    cublasLtMatmulHeuristicResult_t choice;
    int count = 0;
    cublasStatus_t status = cublasLtMatmulAlgoGetHeuristic(LT, matmul, &a, &b, &c, &d, &preference, 1, &choice, &count);
    if (!status)
        status =
            cublasLtMatmul(LT, matmul, address_of(&alpha), argument_for(gemm, made->A), &a, argument_for(gemm, made->B),
                           &b, address_of(&beta), given->in_place ? D : argument_for(gemm, made->C), &c, D, &d,
                           &choice.algo, poisoned ? poisoned : workspace, bytes, nullptr);
    assert_ok(cublasLtMatmulDescDestroy(matmul));
    assert_cuda(cudaDeviceSynchronize());
    assert_cuda(cudaFree(workspace));
    /* It calls some mixes of fp8 features invalid. */
    if (uses_cublas() &&
        (status == CUBLAS_STATUS_NOT_SUPPORTED || (status == CUBLAS_STATUS_INVALID_VALUE && given->scaling)))
        return false;
    assert_ok(status);
    assert_int_equal(count, 1);
    return true;
}

static double scale_of(const setup *made, int which, int64_t index) {
    const operand *scales = made->scales[which];
    return scales ? creal(scales->values[scales->rows > 1 ? index : 0]) : 1;
}

/* `slack` is the error allowed beyond rounding to the type. */
static void expect_near(const setup *made, const char *what, int64_t index, cudaDataType type, number got,
                        number wanted, double slack) {
    const double largest = type == CUDA_R_8F_E4M3 ? 448 : type == CUDA_R_8F_E5M2 ? 57344 : 127;
    if (format_of(type)->bytes == 1)
        wanted =
            fmax(-largest - is_integer(type), fmin(largest, is_integer(type) ? rint(creal(wanted)) : creal(wanted)));
    if (got == round_number(type, wanted) ||
        (slack > 0 &&
         cabs(got - wanted) <= slack + epsilon_of(type) * cabs(wanted) + least_of(type) + is_integer(type)))
        return;
    const lt_trial *given = made->given;
    print_error("epilogue %d, scaling %d, in place %d, row-major %d %d %d, sets types %d\n", given->epilogue,
                given->scaling, given->in_place, given->a_row_major, given->b_row_major, given->d.operation,
                given->sets_types);
    fail_trial(&given->gemm, what, index, got, wanted);
}

/* Checks what the auxiliary matrix keeps of `value`, and returns its activation. */
static number activated(const setup *made, int64_t index, number value) {
    const cublasLtEpilogue_t epilogue = made->given->epilogue;
    const int64_t m = made->given->gemm.m;
    const double x = creal(value);
    const bool bit =
        made->aux && has_mask(epilogue) &&
        (uint8_t)(int)creal(made->aux->values[index / m * made->aux->rows + index % m / 8]) >> index % m % 8 & 1;
    if (epilogue & DRELU)
        return bit ? value : 0;
    if (made->aux && epilogue & DGELU)
        return x * gelu_slope(creal(made->aux->values[index]));
    if (has_mask(epilogue))
        expect_near(made, "mask", index, CUDA_R_32F, bit, x >= 0, 0);
    else if (made->aux)
        expect_near(made, "aux", index, made->aux->type, made->aux->values[index], x * scale_of(made, 4, 0), 0);
    return epilogue & CUBLASLT_EPILOGUE_GELU ? gelu(x) : epilogue & CUBLASLT_EPILOGUE_RELU ? fmax(x, 0) : value;
}

static void check_gradient(const setup *made, reference *of_d) {
    const matrix_trial *gemm = &made->given->gemm;
    const bool of_b = made->given->epilogue == CUBLASLT_EPILOGUE_BGRADB, of_inputs = !(made->given->epilogue & SUMS_D);
    const int64_t length = made->bias->rows;
    fetch(made->bias);
    for (int64_t index = 0; index < length * gemm->batch; index++) {
        const int64_t item = index / length, line = index % length;
        reference sum = of_inputs ? (reference){} : of_d[index];
        for (int64_t l = 0; of_inputs && l < gemm->k; l++)
            sum.value += scale_of(made, of_b, line) * (of_b ? op_element(made->B, &gemm->b, item, l, line)
                                                            : op_element(made->A, &gemm->a, item, line, l));
        expect_near(made, "gradient", index, made->bias->type, made->bias->values[index], (number)sum.value,
                    (double)sum.size);
    }
}

static void check(const setup *made) {
    const lt_trial *given = made->given;
    const matrix_trial *gemm = &given->gemm;
    const int64_t m = gemm->m, n = gemm->n;
    /* NVIDIA's GELU is as rough in float as ours is in the narrow types. */
    const double roughness = !(given->epilogue & (CUBLASLT_EPILOGUE_GELU | DGELU)) ? 0
                             : CUBLASX_IS_NARROW(gemm->input) || uses_cublas()     ? 1e-4
                             : gemm->output == CUDA_R_64F                          ? 1e-13
                                                                                   : 2e-6;
    const double rounding = CUBLASX_IS_16BIT(gemm->output) ? epsilon_of(gemm->output) : 1e-6;
    operand before = *made->C;
    before.values = made->before;
    fetch(made->D);
    if (made->aux)
        fetch(made->aux);
    reference *sums = new_sums(KNOWN_PRODUCTS), *row_sums = new_sums(m * gemm->batch);
    double amaxes[2] = {0, 0};
    for (int64_t index = 0; index < m * n * gemm->batch; index++) {
        const int64_t row = index % m, column = index / m % n, item = index / m / n;
        number value = (number)next_product(gemm, made->A, made->B, made->alpha, index, sums).value *
                       scale_of(made, 0, row) * scale_of(made, 1, column);
        if (!gemm->zero_beta)
            value += made->beta * scale_of(made, 2, 0) *
                     op_element(&before, given->in_place ? &given->d : &gemm->c, item, row, column);
        if (made->bias && made->bias->role == INPUT)
            value += made->bias->values[item * m + row];
        const number result = activated(made, index, value);
        const double slack = roughness * cabs(value), scale = scale_of(made, 3, 0);
        expect_near(made, "matmul", index, gemm->output, op_element(made->D, &given->d, item, row, column),
                    result * scale, slack * scale);
        row_sums[item * m + row].value += result;
        row_sums[item * m + row].size +=
            slack + (roughness > 0 || CUBLASX_IS_16BIT(gemm->output) ? rounding * cabs(result) : 0);
        amaxes[0] = fmax(amaxes[0], cabs(result));
        amaxes[1] = fmax(amaxes[1], cabs(value));
    }
    if (made->bias && made->bias->role == OUTPUT)
        check_gradient(made, row_sums);
    if (made->amaxes) {
        expect_near(made, "amax", 0, CUDA_R_32F, fetch(made->amaxes)[0], amaxes[0], roughness * amaxes[1]);
        if (made->scales[4])
            expect_near(made, "aux's amax", 0, CUDA_R_32F, made->amaxes->values[4], amaxes[1], 0);
    }
    test_free(sums);
    test_free(row_sums);
}

bool try_matmul(const lt_trial *given) {
    const setup made = set_up(given);
    const bool served = call_matmul(&made);
    if (served)
        check(&made);
    test_free(made.before);
    free_operands();
    return served;
}
