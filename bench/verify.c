#include "verify.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "fail.h"
#include "matrices.h"

enum { WINDOWS = 16, WINDOW_TERMS = 1 << 17, LONGEST_WINDOW = 2048 };

static bool agrees(const contestant *library, cudaDataType type, int64_t index, number got, reference sum) {
    const number wanted = (number)sum.value;
    /* cuBLAS may round partial sums to a narrow output's type. */
    const double rounding = 256 * epsilon_of(compute_type_of(type)) + (library->is_ours ? 0 : 4 * epsilon_of(type));
    if (got == round_number(type, wanted) ||
        cabs(got - wanted) <= epsilon_of(type) * cabs(wanted) + rounding * sqrt(sum.squares) + least_of(type))
        return true;
    warnx("%s gave (%.9g, %.9g) for element %" PRId64 ", where the reference is (%.9g, %.9g)", library->name,
          creal(got), cimag(got), index, creal(wanted), cimag(wanted));
    return false;
}

static reference gemv_element(const workload *work, const operand_sets *x, bool plain, int64_t index) {
    const operand_sets *A = &work->operands[OPERAND_A];
    reference sum = {};
    for (int64_t k = 0; k < x->length; k++)
        add_term(&sum, first_value(A, plain ? index + k * work->lda : k + index * work->lda), first_value(x, k));
    return sum;
}

static reference output_element(const contestant *library, const workload *work, int64_t index) {
    if (is_on_matrices(&work->what)) {
        reference sum = matrix_element(work, index);
        /* TF32 rounds each factor to 11 bits, which is 64 times what `agrees` allows a float sum. */
        sum.squares *= work->what.tf32 ? 64 * 64 : 1;
        /* Tensor cores sum fp8s in about 14 bits, for one slice of k or with `fast` for all of it. */
        sum.squares *= !CUBLASX_IS_FP8(work->what.type) ? 1 : work->what.fast_sums ? 1024 * 1024 : 64 * 64;
        return sum;
    }
    const operand_sets *x = &work->operands[input_of(library, work)], *y = &work->operands[OPERAND_Y];
    const operation op = work->what.op;
    reference sum = {};
    if (is_gemv(op)) {
        sum = gemv_element(work, x, op == GEMV_N, index);
        sum.value *= work->alpha;
    } else {
        add_term(&sum, op == COPY ? 1 : work->alpha, first_value(x, index));
    }
    if (op == AXPY || work->what.beta_one)
        add_term(&sum, 1, first_value(y, index));
    return sum;
}

static number *download_every(const workload *work, int which, int64_t first, int64_t count, int64_t step) {
    const operand_sets *operand = &work->operands[which];
    const size_t size = operand->element_bytes;
    const int64_t lowest = position_of(operand, operand->increment < 0 ? first + (count - 1) * step : first);
    char *elements = allocated(malloc((size_t)count * size));
    number *values = allocated(malloc((size_t)count * sizeof *values));
    CUDA(cudaMemcpy2D(elements, size, (char *)operand_address(work, which, 0) + (size_t)lowest * size,
                      (size_t)(llabs(operand->increment) * step) * size, size, (size_t)count, cudaMemcpyDefault));
    for (int64_t i = 0; i < count; i++)
        values[i] = load_number(operand->type, elements + (size_t)(operand->increment < 0 ? count - 1 - i : i) * size);
    free(elements);
    return values;
}

static number *download(const workload *work, int which, int64_t first, int64_t count) {
    return download_every(work, which, first, count, 1);
}

static bool gradient_is_right(const contestant *library, const workload *work) {
    const bench_case *what = &work->what;
    const operand_sets *bias = &work->operands[OPERAND_Z];
    number *got = download(work, OPERAND_Z, 0, bias->length);
    bool right = true;
    for (int64_t window = 0; window < WINDOWS && right; window++) {
        const int64_t index = (bias->length - 1) * window / (WINDOWS - 1);
        number *row = what->epilogue < BGRADA ? download_every(work, OPERAND_Y, index, what->n, what->m) : nullptr;
        reference sum = gradient_element(work, index, row);
        sum.squares *= what->tf32 ? 64 * 64 : 1;
        right = agrees(library, bias->type, index, got[index], sum);
        free(row);
    }
    free(got);
    return right;
}

static bool vector_is_right(const contestant *library, const workload *work) {
    const int which = work->what.op == SCAL ? OPERAND_X : OPERAND_Y;
    const int64_t length = work->operands[which].length,
                  terms = work->what.group == GEMV ? work->operands[OPERAND_X].length
                          : is_gemv(work->what.op) ? work->what.m + (int64_t)work->what.n
                                                   : work->what.k + 1;
    const int64_t width =
        (int64_t)fmin(fmin(LONGEST_WINDOW, ceil((double)WINDOW_TERMS / (double)terms)), ceil((double)length / WINDOWS));
    const int64_t windows = length < WINDOWS ? length : WINDOWS;
    bool right = true;
    for (int64_t window = 0; window < windows && right; window++) {
        const int64_t first = window ? (length - width) * window / (windows - 1) : 0;
        number *got = download(work, which, first, width);
        for (int64_t i = 0; i < width && right; i++)
            right = agrees(library, work->operands[which].type, first + i, got[i],
                           output_element(library, work, first + i));
        free(got);
    }
    return right && (work->what.epilogue < DRELU_BGRAD || gradient_is_right(library, work));
}

/* The inputs repeat, so one period's terms give the whole sum. */
static bool reduction_is_right(const contestant *library, workload *work) {
    const operand_sets *x = &work->operands[OPERAND_X], *y = work->what.op == DOT ? &work->operands[OPERAND_Y] : x;
    reference sum = {};
    for (int64_t i = 0; i < x->length && i < PATTERN_LENGTH; i++) {
        const int64_t repeats = (x->length - 1 - i) / PATTERN_LENGTH + 1;
        reference term = {};
        add_term(&term, conj(first_value(x, i)), first_value(y, i));
        sum.value += (double)repeats * term.value;
        sum.squares += (double)repeats * (double)repeats * term.squares;
    }
    if (work->what.op == NRM2)
        sum = (reference){sqrtl(creall(sum.value)), (double)creall(sum.value)};
    if (work->what.device_scalars)
        CUDA(cudaMemcpy(work->on_host.result, work->on_device->result, sizeof work->on_host.result, cudaMemcpyDefault));
    return agrees(library, work->result_type, 0, load_number(work->result_type, work->on_host.result), sum);
}

/* The step's vector, to be freed. Also stores the scalars that cuBLAS is given with `dev`. */
static number *lanczos_reference(workload *work) {
    const operand_sets *x = &work->operands[OPERAND_X], *z = &work->operands[OPERAND_Z];
    number *expected = allocated(malloc((size_t)x->length * sizeof *expected));
    reference projection = {}, squares = {};
    for (int64_t i = 0; i < x->length; i++) {
        const number product = (number)gemv_element(work, x, false, i).value;
        expected[i] = product - LANCZOS_BETA * first_value(z, i);
        add_term(&projection, first_value(x, i), work->what.device_scalars ? expected[i] : product);
    }
    for (int64_t i = 0; i < x->length; i++) {
        expected[i] -= (number)projection.value * first_value(x, i);
        add_term(&squares, expected[i], expected[i]);
    }
    const double reciprocal = (double)(1 / sqrtl(creall(squares.value)));
    for (int64_t i = 0; i < x->length; i++)
        expected[i] *= reciprocal;
    store_number(work->scalar_type, work->on_host.minus_projection, (number)-projection.value);
    store_number(work->scalar_type, work->on_host.reciprocal_norm, reciprocal);
    return expected;
}

static bool lanczos_is_right(const contestant *library, const workload *work, const number *expected) {
    const int n = work->what.m;
    number *got = download(work, OPERAND_Z, 0, n);
    bool right = true;
    for (int i = 0; i < n && right; i++)
        right = agrees(library, work->vector_type, i, got[i], (reference){expected[i], 1.0 / n});
    free(got);
    return right;
}

/* The last item's last right-hand side. */
static bool solution_is_right(const contestant *library, const workload *work) {
    const int64_t m = work->what.m, n = work->what.n, item = work->what.batch - 1;
    const bool left = work->what.op == TRSM_L;
    const int64_t order = left ? m : n, step = left ? 1 : m, first = item * m * n + (left ? (n - 1) * m : m - 1);
    number *expected = solution_of(work, item, (left ? n : m) - 1),
           *got = download(work, OPERAND_Y, first, (order - 1) * step + 1);
    bool right = true;
    for (int64_t i = 0; i < order && right; i++)
        right = agrees(library, work->vector_type, first + i * step, got[i * step], (reference){expected[i], 1});
    free(got);
    free(expected);
    return right;
}

/* The ends of every operand, and the scalars that a routine may write. */
enum { END_LENGTH = 2048, SAMPLES = 2 * OPERAND_Z * END_LENGTH + ROTATION_SCALARS + 1 };

static void take_samples(workload *work, number samples[SAMPLES]) {
    memset(samples, 0, SAMPLES * sizeof *samples);
    for (int end = 0; end < 2 * OPERAND_Z; end++, samples += END_LENGTH) {
        const int64_t length = work->operands[end / 2].length, count = length < END_LENGTH ? length : END_LENGTH;
        number *got = count ? download(work, end / 2, end % 2 * (length - count), count) : nullptr;
        for (int64_t i = 0; i < count; i++)
            samples[i] = got[i];
        free(got);
    }
    if (work->what.device_scalars)
        CUDA(cudaMemcpy(&work->on_host, work->on_device, sizeof work->on_host, cudaMemcpyDefault));
    for (int i = 0; i < ROTATION_SCALARS; i++)
        samples[i] = load_number(work->what.type, work->on_host.rotation[i]);
    if (is_named(work->what.routine, "asum iam"))
        samples[ROTATION_SCALARS] =
            load_number(work->what.routine == CX_BLAS_asum ? work->result_type : CUDA_R_32I, work->on_host.result);
}

/* Ours runs first, and must be finite. cuBLAS's results must then match it. */
static bool libraries_agree(const contestant *library, workload *work) {
    static number ours[SAMPLES], samples[SAMPLES];
    take_samples(work, library->is_ours ? ours : samples);
    const double share = (work->what.pointer_arrays ? cbrt : sqrt)(epsilon_of(work->what.type));
    for (int i = 0; i < SAMPLES; i++) {
        const number theirs = library->is_ours ? ours[i] : samples[i];
        if (!(cabs(theirs - ours[i]) <= share * (1 + cabs(theirs)))) {
            warnx("%s gave (%.9g, %.9g) for sample %d, where ours is (%.9g, %.9g)", library->name, creal(theirs),
                  cimag(theirs), i, creal(ours[i]), cimag(ours[i]));
            return false;
        }
    }
    return true;
}

bool gives_right_result(const contestant *library, workload *work) {
    number *lanczos = work->what.op == LANCZOS ? lanczos_reference(work) : nullptr;
    store_number(work->result_type, work->on_host.result, NAN);
    CUDA(cudaMemcpy(work->on_device, &work->on_host, sizeof work->on_host, cudaMemcpyDefault));
    refill(work);
    set_modes(library, work);
    call_once(library, work);
    CUDA(cudaStreamSynchronize(library->stream));
    const bool right = lanczos                      ? lanczos_is_right(library, work, lanczos)
                       : work->what.op == OF_TABLE  ? libraries_agree(library, work)
                       : is_trsm(work->what.op)     ? solution_is_right(library, work)
                       : work->what.group == REDUCE ? reduction_is_right(library, work)
                                                    : vector_is_right(library, work);
    free(lanczos);
    return right;
}
