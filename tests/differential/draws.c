#include "differential/draws.h"

#include "cublasLt_constants.def"

enum { LARGEST = 14, FP8_MULTIPLE = 16 };

size_t elements_in(region which) {
    return which == X || which == Y ? LINE : which >= A && which <= C ? MATRIX : FEW;
}

size_t start_of(region which) {
    size_t elements = 0;
    for (region before = SCALARS; before < which; before++)
        elements += elements_in(before);
    return elements * LARGEST_ELEMENT;
}

cudaDataType type_in(const drawn_call *drawn, region which) {
    switch (which) {
    case SCALARS: return drawn->scalar_type;
    case X:
    case A:
    case B: return drawn->input;
    case Y:
    case C: return drawn->with.type;
    default: return CUDA_R_32I;
    }
}

const char *name_of(int routine) {
    static const char *const others[] = {"axpy", "scal", "copy", "dot", "nrm2", "gemv", "gemm", "geam", "trsm"};
    return routine < AXPY ? blas_names[routine] : others[routine - AXPY];
}

bool is_tabled(const drawn_call *drawn, const char *words) {
    return drawn->routine < AXPY && is_named((cx_blas_id)drawn->routine, words);
}

bool lists_items(const drawn_call *drawn) {
    return drawn->form == INDIRECT || drawn->form == GROUPED || is_tabled(drawn, "Batched");
}

bool divides_or_takes_roots(const drawn_call *drawn) {
    return drawn->routine == TRSM || drawn->routine == NRM2 || is_tabled(drawn, "sv rotg rotmg Batched");
}

static bool types_fit(const drawn_call *drawn) {
    const cudaDataType input = drawn->input, output = drawn->with.type;
    if (CUBLASX_IS_FP8(input))
        return drawn->form == LT && (CUBLASX_IS_16BIT(output) || output == CUDA_R_32F);
    if (drawn->routine == GEMM && drawn->form != TYPED)
        return CUBLASX_PRODUCT_FITS(input, output) && (drawn->form == EX || input != CUDA_C_8I);
    if (drawn->routine == GEMV && drawn->form != TYPED)
        return CUBLASX_PRODUCT_FITS(input, output) && !is_integer(input);
    if (drawn->form == EX && is_tabled(drawn, "rk"))
        return output == CUDA_C_32F && (input == output || input == CUDA_C_8I);
    if (input != output)
        return false;
    if (drawn->form == EX)
        return is_tabled(drawn, "rotm") ? CUBLASX_IS_REAL_(input) : CUBLASX_IS_WIDE_OR_16BIT_(input);
    return drawn->routine < AXPY ? has_typed_name((cx_blas_id)drawn->routine, input) : CUBLASX_IS_WIDE(input);
}

static void draw_types(drawn_call *drawn) {
    do {
        drawn->input = number_formats[random_integer(&draws, 0, FORMAT_COUNT_WITH_INTEGERS - 1)].type;
        drawn->with.type = number_formats[random_integer(&draws, 0, FORMAT_COUNT_WITH_INTEGERS - 1)].type;
    } while (!types_fit(drawn));
    const int routine = drawn->routine;
    const bool sums_in_half = routine == GEMM && drawn->with.type == CUDA_R_16F && drawn->form != GROUPED &&
                              !CUBLASX_IS_FP8(drawn->input) && one_in(3),
               has_factor = routine == AXPY || routine == SCAL || routine == GEMV || routine == GEMM;
    drawn->scalar_type = has_factor && !sums_in_half ? compute_type_of(drawn->with.type) : drawn->with.type;
}

static void spoil(drawn_call *drawn) {
    cx_arguments *with = &drawn->with;
    int64_t *const sizes[] = {&with->m, &with->n, &with->k, &with->kl, &with->ku, &with->nrhs, &with->batch};
    int64_t *const steps[] = {&with->lda, &with->ldb, &with->ldc, &with->incx, &with->incy};
    /* cuBLAS may run a negative batch of products, and cuBLASLt can crash on a size that is not positive. */
    switch (random_integer(&draws, drawn->form == LT, 5)) {
    case 0: *sizes[random_integer(&draws, 0, (int64_t)COUNT(sizes) - 1 - (drawn->routine == GEMM))] = -1; break;
    case 1: with->uplo = (cublasFillMode_t)3, with->side = (cublasSideMode_t)2; break;
    case 2: with->trans = (cublasOperation_t)4, with->diag = (cublasDiagType_t)2; break;
    case 3: *steps[random_integer(&draws, 0, 2)] = random_integer(&draws, 0, LARGEST); break;
    default: *steps[random_integer(&draws, 3, 4)] = 0; break;
    }
}

static void draw_sizes(drawn_call *drawn) {
    cx_arguments *with = &drawn->with;
    const bool is_batch = drawn->form > EX || is_tabled(drawn, "Batched");
    int64_t *const sizes[] = {&with->m, &with->n, &with->k, &with->kl, &with->ku, &with->nrhs};
    for (size_t i = 0; i < COUNT(sizes); i++)
        *sizes[i] = random_integer(&draws, drawn->form == LT, one_in(2) ? 3 : is_batch ? LARGEST / ITEMS : LARGEST);
    with->batch = one_in(10) && drawn->form != LT ? 0 : random_integer(&draws, 1, ITEMS);
    const bool is_aligned = one_in(2) && drawn->form != TYPED;
    with->lda = LARGEST + LARGEST + random_integer(&draws, is_aligned ? 4 : 1, 4);
    with->ldb = LARGEST + random_integer(&draws, is_aligned ? 2 : 0, 2);
    with->ldc = LARGEST + random_integer(&draws, is_aligned ? 2 : 0, 2);
    with->incx = random_integer(&draws, 1, 3) * (one_in(3) ? -1 : 1);
    with->incy = random_integer(&draws, 1, 3) * (one_in(3) ? -1 : 1);
    /* cuBLAS can fault on an unaligned address that it cannot see, or was not told of when it chose a kernel. */
    drawn->offset = is_aligned || drawn->form > STRIDED ? 0 : (size_t)random_integer(&draws, 0, 3);
}

/* The least that NVIDIA's kernels take. */
static void shape_for_fp8(drawn_call *drawn) {
    cx_arguments *with = &drawn->with;
    with->m = with->k = with->lda = with->ldb = with->ldc = FP8_MULTIPLE;
    with->trans = CUBLAS_OP_T;
    drawn->transb = CUBLAS_OP_N;
}

drawn_call draw_call(int routine, call_form form) {
    static const unsigned epilogues[] = {CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_EPILOGUE_RELU, CUBLASLT_EPILOGUE_BIAS,
                                         CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_GELU_BIAS};
    drawn_call drawn = {.routine = routine, .form = form};
    cx_arguments *with = &drawn.with;
    draw_types(&drawn);
    draw_sizes(&drawn);
    with->side = (cublasSideMode_t)one_in(2);
    with->uplo = (cublasFillMode_t)one_in(2);
    with->diag = (cublasDiagType_t)one_in(2);
    with->trans = (cublasOperation_t)(is_tabled(&drawn, "gels") && !one_in(8) ? 0 : random_integer(&draws, 0, 2));
    with->has_short_index = one_in(2) || form == EX;
    drawn.transb = (cublasOperation_t)random_integer(&draws, 0, 2);
    if (CUBLASX_IS_FP8(drawn.input) && !one_in(4))
        shape_for_fp8(&drawn);
    /* With fp8 inputs, a float D's bias is bfloat16. */
    const bool is_activated = form == LT && !is_complex(with->type) && !is_integer(drawn.input) &&
                              !(CUBLASX_IS_FP8(drawn.input) && with->type == CUDA_R_32F);
    drawn.epilogue = epilogues[is_activated ? random_integer(&draws, 0, COUNT(epilogues) - 1) : 0];
    /* A factorisation's special values depend on the order of its steps. cuBLAS can crash on two in device mode. */
    drawn.has_special_value = one_in(5) && !is_tabled(&drawn, "Batched");
    drawn.device_scalars = one_in(2) && !is_tabled(&drawn, "getrs gels");
    drawn.has_pivots = !one_in(4);
    drawn.has_other_tags = one_in(2);
    drawn.alpha = one_in(4) ? one_in(2) : random_number(drawn.scalar_type, SMALL_INTEGERS);
    drawn.beta = one_in(2) ? one_in(2) : random_number(drawn.scalar_type, SMALL_INTEGERS);
    if (one_in(6))
        spoil(&drawn);
    return drawn;
}

number get_element(const drawn_call *drawn, const char *slot, region which, int64_t index) {
    const cudaDataType type = type_in(drawn, which);
    return load_number(type, slot + start_of(which) + (size_t)index * format_of(type)->bytes);
}

void set_element(const drawn_call *drawn, char *slot, region which, int64_t index, number value) {
    const cudaDataType type = type_in(drawn, which);
    store_number(type, slot + start_of(which) + (size_t)index * format_of(type)->bytes, value);
}

/* Copying from a pattern is much quicker than drawing. None of its numbers is zero, so no triangle is singular. */
static void fill_region(cudaDataType type, char *elements, size_t count) {
    static char patterns[FORMAT_COUNT_WITH_INTEGERS][8 * MATRIX * LARGEST_ELEMENT];
    static bool is_made[FORMAT_COUNT_WITH_INTEGERS];
    const size_t bytes = format_of(type)->bytes, kind = (size_t)(format_of(type) - number_formats),
                 length = sizeof *patterns / LARGEST_ELEMENT;
    for (size_t e = 0; !is_made[kind] && e < length; e++) {
        const number value = random_number(type, SMALL_INTEGERS);
        store_number(type, patterns[kind] + e * bytes, creal(value) == 0 ? value + 1 : value);
    }
    is_made[kind] = true;
    memcpy(elements, patterns[kind] + (size_t)random_integer(&draws, 0, (int64_t)(length - count)) * bytes,
           count * bytes);
}

/* One large element in each row and column leaves no doubt about pivots, signs or what is real. */
static void prepare_factorisation(const drawn_call *drawn, char *slot) {
    const int64_t n = drawn->with.n;
    const bool is_shuffled = is_tabled(drawn, "matinv") || (is_tabled(drawn, "getrf") && drawn->has_pivots);
    for (int64_t item = 0; item < ITEMS && n > 0; item++) {
        const int64_t shift = is_shuffled ? random_integer(&draws, 0, n - 1) : 0;
        for (int64_t j = 0; j < n; j++) {
            set_element(drawn, slot, A,
                        item * MATRIX / ITEMS + (int64_t)drawn->offset + j * drawn->with.lda + (j + shift) % n,
                        make_number(one_in(2) ? 64 : -64, 32));
            set_element(drawn, slot, PIVOTS, item * n + j, (double)random_integer(&draws, j + 1, n));
        }
    }
}

void fill_slot(const drawn_call *drawn, char *slot) {
    for (region which = SCALARS; which < REGIONS; which++)
        fill_region(type_in(drawn, which), slot + start_of(which), elements_in(which));
    set_element(drawn, slot, SCALARS, 0, drawn->alpha);
    set_element(drawn, slot, SCALARS, 1, drawn->beta);
    set_element(drawn, slot, SCALARS, 8, (double)random_integer(&draws, -2, 1));
    if (is_tabled(drawn, "Batched"))
        prepare_factorisation(drawn, slot);
    for (region which = X; drawn->has_special_value && which <= C; which++) {
        if (one_in(3) && !is_integer(type_in(drawn, which)))
            set_element(drawn, slot, which, random_integer(&draws, 0, 6),
                        (double[]){0, INFINITY, NAN}[random_integer(&draws, 0, 2)]);
    }
}

drawn_call widened(const drawn_call *drawn, const char *slot, char *wide_slot) {
    drawn_call wide = *drawn;
    wide.input = wide.with.type = wide.scalar_type = is_complex(drawn->with.type) ? CUDA_C_64F : CUDA_R_64F;
    wide.form = drawn->form == EX ? TYPED : drawn->form == GROUPED ? INDIRECT : drawn->form;
    for (region which = SCALARS; which < REGIONS; which++) {
        const cudaDataType type = type_in(drawn, which);
        const size_t bytes = format_of(type)->bytes, count = elements_in(which), start = start_of(which);
        if (type == type_in(&wide, which))
            memcpy(wide_slot + start, slot + start, count * bytes);
        else
            for (size_t e = 0; e < count; e++)
                set_element(&wide, wide_slot, which, (int64_t)e, get_element(drawn, slot, which, (int64_t)e));
    }
    return wide;
}
