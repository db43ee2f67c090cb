/* Small random calls, with special values and bad arguments, made on our kernels and on NVIDIA's library side by side.
 * On the emulator a copy of cublasx stands in for that. The data are small integers, so all but solutions are exact. */
#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>

#include "support/blas_trials.h"

/* The routines outside the table follow its own. */
enum { TABLED = CX_BLAS_getrf_batched, AXPY = TABLED, SCAL, COPY, DOT, NRM2, GEMV, GEMM, GEAM, TRSM, ROUTINES };
static const char *const other_names[] = {"axpy", "scal", "copy", "dot", "nrm2", "gemv", "gemm", "geam", "trsm"};

/* A call's memory, in elements. Calls go in batches, to spare copies. */
enum { LARGEST = 14, MATRIX = 512, LINE = 64, SCALARS = 16, ELEMENTS = SCALARS + 2 * LINE + 3 * MATRIX, BATCH = 500 };
enum { SLOT_BYTES = ELEMENTS * LARGEST_ELEMENT, ARENA_BYTES = BATCH * SLOT_BYTES };

typedef struct {
    cx_arguments with;
    number alpha, beta;
    size_t offset;
    int routine;
    cublasOperation_t transb;
    bool device_scalars, has_special_value;
} drawn_call;

typedef struct {
    cx_cublas_functions call;
    cublasHandle_t handle;
    char *on_device, *on_host;
    cublasStatus_t statuses[BATCH];
} library;

static const char *name_of(const drawn_call *drawn) {
    return drawn->routine < TABLED ? blas_names[drawn->routine] : other_names[drawn->routine - TABLED];
}

static void spoil(drawn_call *drawn) {
    cx_arguments *with = &drawn->with;
    int64_t *const sizes[] = {&with->m, &with->n, &with->k, &with->kl, &with->ku}, *const steps[] = {
                                                                                       &with->lda, &with->ldb,
                                                                                       &with->ldc, &with->incx,
                                                                                       &with->incy};
    switch (random_integer(&draws, 0, 5)) {
    case 0: *sizes[random_integer(&draws, 0, 4)] = -1; break;
    case 1: with->uplo = (cublasFillMode_t)3, with->side = (cublasSideMode_t)2; break;
    case 2: with->trans = (cublasOperation_t)4, with->diag = (cublasDiagType_t)2; break;
    case 3: *steps[random_integer(&draws, 0, 2)] = random_integer(&draws, 0, LARGEST); break;
    default: *steps[random_integer(&draws, 3, 4)] = 0; break;
    }
}

static drawn_call draw_call(void) {
    drawn_call drawn = {.routine = (int)random_integer(&draws, 0, ROUTINES - 1)};
    do
        drawn.with.type = wide_types[random_integer(&draws, 0, 3)];
    while (drawn.routine < TABLED && !has_typed_name((cx_blas_id)drawn.routine, drawn.with.type));
    cx_arguments *with = &drawn.with;
    int64_t *const sizes[] = {&with->m, &with->n, &with->k, &with->kl, &with->ku};
    for (size_t i = 0; i < COUNT(sizes); i++)
        *sizes[i] = random_integer(&draws, 0, one_in(2) ? 3 : LARGEST);
    with->lda = LARGEST + LARGEST + random_integer(&draws, 1, 4);
    with->ldb = LARGEST + random_integer(&draws, 0, 2);
    with->ldc = LARGEST + random_integer(&draws, 0, 2);
    with->incx = random_integer(&draws, 1, 3) * (one_in(3) ? -1 : 1);
    with->incy = random_integer(&draws, 1, 3) * (one_in(3) ? -1 : 1);
    with->side = (cublasSideMode_t)one_in(2), with->uplo = (cublasFillMode_t)one_in(2),
    with->diag = (cublasDiagType_t)one_in(2);
    with->trans = (cublasOperation_t)random_integer(&draws, 0, 2),
    drawn.transb = (cublasOperation_t)random_integer(&draws, 0, 2);
    with->has_short_index = one_in(2), drawn.device_scalars = one_in(2), drawn.has_special_value = one_in(5);
    drawn.offset = (size_t)random_integer(&draws, 0, 3);
    drawn.alpha = one_in(4) ? one_in(2) : random_number(with->type, SMALL_INTEGERS);
    drawn.beta = one_in(2) ? one_in(2) : random_number(with->type, SMALL_INTEGERS);
    if (one_in(6))
        spoil(&drawn);
    return drawn;
}

/* Scalar 0 is alpha, 1 beta, 2 to 6 a result or a rotation's inputs, and 8 on rotm's parameters. */
static void fill_slot(const drawn_call *drawn, char *slot) {
    static char patterns[4][2 * SLOT_BYTES];
    static bool is_made[4];
    const cudaDataType type = drawn->with.type;
    const size_t bytes = format_of(type)->bytes, kind = (size_t)(format_of(type) - number_formats) % 4;
    for (size_t e = 0; !is_made[kind] && e < 2 * (size_t)ELEMENTS; e++) {
        const number value = random_number(type, SMALL_INTEGERS);
        store_number(type, patterns[kind] + e * bytes, creal(value) == 0 ? value + 1 : value);
    }
    is_made[kind] = true;
    memcpy(slot, patterns[kind] + (size_t)random_integer(&draws, 0, ELEMENTS) * bytes, ELEMENTS * bytes);
    store_number(type, slot, drawn->alpha);
    store_number(type, slot + bytes, drawn->beta);
    store_number(type, slot + 8 * bytes, (double)random_integer(&draws, -2, 1));
    const int starts[] = {0, LINE, 2 * LINE, 2 * LINE + MATRIX, 2 * LINE + 2 * MATRIX};
    for (size_t i = 0; drawn->has_special_value && i < COUNT(starts); i++) {
        if (one_in(3))
            store_number(type, slot + (size_t)(SCALARS + starts[i] + random_integer(&draws, 0, 6)) * bytes,
                         (double[]){0, INFINITY, NAN}[random_integer(&draws, 0, 2)]);
    }
}

static cublasStatus_t call_other(const library *on, const drawn_call *drawn, const cx_arguments *w) {
    const cx_cublas_functions *call = &on->call;
    const cudaDataType type = w->type;
    const int m = (int)w->m, n = (int)w->n, lda = (int)w->lda, ldb = (int)w->ldb, ldc = (int)w->ldc,
              incx = (int)w->incx, incy = (int)w->incy;
    void *x = (void *)w->x, *y = (void *)w->y, *C = (void *)w->C, *result = (void *)w->result;
#define BY_NAME(S, D, C, Z, ...)                                                                                       \
    (type == CUDA_R_32F   ? call->cublas##S(on->handle, __VA_ARGS__)                                                   \
     : type == CUDA_R_64F ? call->cublas##D(on->handle, __VA_ARGS__)                                                   \
     : type == CUDA_C_32F ? call->cublas##C(on->handle, __VA_ARGS__)                                                   \
                          : call->cublas##Z(on->handle, __VA_ARGS__))
#define BY_STEM(stem, ...) BY_NAME(S##stem, D##stem, C##stem, Z##stem, __VA_ARGS__)
    switch (drawn->routine) {
    case AXPY: return BY_STEM(axpy_v2, n, w->alpha, x, incx, y, incy);
    case SCAL: return BY_STEM(scal_v2, n, w->alpha, x, incx);
    case COPY: return BY_STEM(copy_v2, n, x, incx, y, incy);
    case DOT: return BY_NAME(Sdot_v2, Ddot_v2, Cdotc_v2, Zdotu_v2, n, x, incx, y, incy, result);
    case NRM2: return BY_NAME(Snrm2_v2, Dnrm2_v2, Scnrm2_v2, Dznrm2_v2, n, x, incx, result);
    case GEMV: return BY_STEM(gemv_v2, w->trans, m, n, w->alpha, w->A, lda, x, incx, w->beta, y, incy);
    case GEMM:
        return BY_STEM(gemm_v2, w->trans, drawn->transb, m, n, (int)w->k, w->alpha, w->A, lda, w->B, ldb, w->beta, C,
                       ldc);
    case GEAM: return BY_STEM(geam, w->trans, drawn->transb, m, n, w->alpha, w->A, lda, w->beta, w->B, ldb, C, ldc);
    default: return BY_STEM(trsm_v2, w->side, w->uplo, w->trans, w->diag, m, n, w->alpha, w->A, lda, C, ldc);
    }
}

static cublasStatus_t call_in_slot(const library *on, const drawn_call *drawn, size_t slot) {
    const size_t bytes = format_of(drawn->with.type)->bytes;
    const char *scalars = (drawn->device_scalars ? on->on_device : on->on_host) + slot * SLOT_BYTES,
               *x = on->on_device + slot * SLOT_BYTES + (SCALARS + drawn->offset) * bytes,
               *A = x + 2 * (size_t)LINE * bytes;
    cx_arguments with = drawn->with;
    with.alpha = scalars, with.beta = scalars + bytes, with.param = scalars + 8 * bytes;
    with.result = with.a = with.d1 = scalars + 2 * bytes, with.b = with.d2 = scalars + 4 * bytes;
    with.c = with.x1 = scalars + 5 * bytes, with.s = with.y1 = scalars + 6 * bytes;
    with.x = x, with.y = x + LINE * bytes, with.A = A, with.B = A + MATRIX * bytes,
    with.C = A + 2 * (size_t)MATRIX * bytes;
    assert_ok(on->call.cublasSetPointerMode_v2(on->handle, (cublasPointerMode_t)drawn->device_scalars));
    return drawn->routine < TABLED ? call_typed_name(&on->call, on->handle, (cx_blas_id)drawn->routine, &with)
                                   : call_other(on, drawn, &with);
}

static void run_batch(library *on, const drawn_call *calls, const char *inputs) {
    char scalars[BATCH][SCALARS * LARGEST_ELEMENT];
    memcpy(on->on_host, inputs, ARENA_BYTES);
    assert_cuda(cudaMemcpy(on->on_device, inputs, ARENA_BYTES, cudaMemcpyDefault));
    for (size_t slot = 0; slot < BATCH; slot++) {
        on->statuses[slot] = call_in_slot(on, &calls[slot], slot);
        memcpy(scalars[slot], on->on_host + slot * SLOT_BYTES, sizeof *scalars);
    }
    assert_cuda(cudaMemcpy(on->on_host, on->on_device, ARENA_BYTES, cudaMemcpyDefault));
    for (size_t slot = 0; slot < BATCH; slot++)
        memcpy(on->on_host + slot * SLOT_BYTES, scalars[slot],
               calls[slot].device_scalars ? 0 : SCALARS * format_of(calls[slot].with.type)->bytes);
}

/* The first element that differs, or -1. Inf and NaN count as alike, since complex products turn one into the other. */
static int first_difference(const drawn_call *drawn, const char *ours, const char *theirs, number values[2]) {
    const cudaDataType type = drawn->with.type;
    const size_t bytes = format_of(type)->bytes;
    const bool is_exact = drawn->routine != TRSM && drawn->routine != NRM2 &&
                          !(drawn->routine < TABLED && is_named((cx_blas_id)drawn->routine, "sv rotg rotmg"));
    for (size_t e = memcmp(ours, theirs, ELEMENTS * bytes) == 0 ? ELEMENTS : 0; e < ELEMENTS; e++) {
        if (memcmp(ours + e * bytes, theirs + e * bytes, bytes) == 0)
            continue;
        values[0] = load_number(type, ours + e * bytes), values[1] = load_number(type, theirs + e * bytes);
        const double sizes[] = {cabs(values[0]), cabs(values[1])};
        if (isfinite(sizes[0]) != isfinite(sizes[1]) ||
            (isfinite(sizes[0]) &&
             cabs(values[0] - values[1]) > (is_exact ? 0 : cbrt(epsilon_of(type)) * (1 + sizes[1]))))
            return (int)e;
    }
    return -1;
}

/* The rows of docs/behaviour.md. */
static bool is_known(const drawn_call *drawn, cublasStatus_t ours, cublasStatus_t theirs, const number values[2]) {
    if (ours != theirs)
        return drawn->routine == GEMV && ours == CUBLAS_STATUS_INVALID_VALUE;
    const cx_blas_id routine = (cx_blas_id)drawn->routine;
    const bool is_tabled = drawn->routine < TABLED,
               has_real_alpha =
                   is_tabled && (routine == CX_BLAS_her || routine == CX_BLAS_hpr || routine == CX_BLAS_herk);
    const bool has_no_terms =
        (has_real_alpha ? creal(drawn->alpha) : drawn->alpha) == 0 && (!is_tabled || routine_takes(routine, "alpha"));
    const bool is_triangular = is_tabled ? routine_takes(routine, "diag") : drawn->routine == TRSM;
    return drawn->has_special_value && (has_no_terms || is_triangular) && isfinite(cabs(values[0])) &&
           !isfinite(cabs(values[1]));
}

static void report(const drawn_call *drawn, cublasStatus_t ours, cublasStatus_t theirs, int element,
                   const number values[2]) {
    static int counts[ROUTINES][3];
    const cx_arguments *w = &drawn->with;
    if (counts[drawn->routine][ours != theirs ? 0 : 1 + drawn->has_special_value]++ < 6)
        fprintf(stderr,
                "%s %s: status %d, theirs %d; element %d is %g%+gi, theirs %g%+gi; side %d uplo %d trans %d diag %d m "
                "%" PRId64 " n %" PRId64 " k %" PRId64 " kl %" PRId64 " ku %" PRId64 " ld %" PRId64 " %" PRId64
                " %" PRId64 " inc %" PRId64 " %" PRId64 " alpha %g%+gi beta %g%+gi device %d special %d\n",
                name_of(drawn), format_of(w->type)->code, ours, theirs, element, creal(values[0]), cimag(values[0]),
                creal(values[1]), cimag(values[1]), w->side, w->uplo, w->trans, w->diag, w->m, w->n, w->k, w->kl, w->ku,
                w->lda, w->ldb, w->ldc, w->incx, w->incy, creal(drawn->alpha), cimag(drawn->alpha), creal(drawn->beta),
                cimag(drawn->beta), drawn->device_scalars, drawn->has_special_value);
}

static cublasx_function find_in(void *opened, const char *name) {
    cublasx_function function = opened ? NULL : cublasx_resolve(name, 13);
    if (opened)
        memcpy(&function, &(void *){dlsym(opened, name)}, sizeof function);
    return function;
}

static void start(library *on, void *opened) {
    cx_fill_functions(&on->call, find_in, opened);
    assert_ok(on->call.cublasCreate_v2(&on->handle));
    assert_cuda(cudaMalloc((void **)&on->on_device, ARENA_BYTES));
    on->on_host = test_malloc(ARENA_BYTES);
}

TEST(every_difference_from_cublas_is_a_known_one) {
    char path[4096];
    snprintf(path, sizeof path, "%s/lib/libcublas.so.13", getenv("CUDA_HOME") ? getenv("CUDA_HOME") : "");
    void *opened = dlopen(path, RTLD_NOW);
    if (!opened && !(opened = dlopen("libcublas.so.13", RTLD_NOW)))
        skip();
    static library both[2];
    static drawn_call calls[BATCH];
    static char inputs[ARENA_BYTES];
    start(&both[0], NULL);
    start(&both[1], opened);
    int known = 0, unknown = 0;
    const int64_t batches = scaled(400, 6);
    for (int64_t batch = 0; batch < batches; batch++) {
        for (size_t slot = 0; slot < BATCH; slot++) {
            calls[slot] = draw_call();
            fill_slot(&calls[slot], inputs + slot * SLOT_BYTES);
        }
        run_batch(&both[0], calls, inputs);
        run_batch(&both[1], calls, inputs);
        for (size_t slot = 0; slot < BATCH; slot++) {
            const cublasStatus_t ours = both[0].statuses[slot], theirs = both[1].statuses[slot];
            number values[2] = {0};
            const int element = first_difference(&calls[slot], both[0].on_host + slot * SLOT_BYTES,
                                                 both[1].on_host + slot * SLOT_BYTES, values);
            if (ours == theirs && element < 0)
                continue;
            if (is_known(&calls[slot], ours, theirs, values))
                known++;
            else
                unknown++, report(&calls[slot], ours, theirs, element, values);
        }
    }
    print_message("%" PRId64 " calls, %d with a known difference\n", batches * BATCH, known);
    for (size_t i = 0; i < COUNT(both); i++) {
        assert_ok(both[i].call.cublasDestroy_v2(both[i].handle));
        assert_cuda(cudaFree(both[i].on_device));
        test_free(both[i].on_host);
    }
    assert_int_equal(unknown, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {ON_GPU(every_difference_from_cublas_is_a_known_one)};
    return RUN_ON_GPU(tests);
}
