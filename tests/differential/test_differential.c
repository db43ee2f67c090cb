/* Makes random calls on our kernels, on NVIDIA's library, and on that again in double precision, or in long double
 * where that rounds, and compares all the memory that they were given. On the emulator a copy of cublasx stands in for
 * NVIDIA's. An argument picks one test. */
#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>

#include "differential/calls.h"
#include "differential/long_double.h"

/* Calls go in rounds, to spare copies. */
enum { ROUND = 250, ARENA_BYTES = ROUND * SLOT_BYTES };

typedef struct {
    library on;
    drawn_call calls[ROUND];
    outcome outcomes[ROUND];
    char *on_host, *on_device;
    item_addresses *addresses;
} contestant;

static void run_round(contestant *it) {
    static item_addresses addresses[ROUND];
    static char host_scalars[ROUND][2 * FEW * LARGEST_ELEMENT];
    for (size_t slot = 0; slot < ROUND; slot++)
        list_items(&it->calls[slot], it->on_device + slot * SLOT_BYTES, addresses[slot]);
    assert_cuda(cudaMemcpy(it->addresses, addresses, sizeof addresses, cudaMemcpyDefault));
    assert_cuda(cudaMemcpy(it->on_device, it->on_host, ARENA_BYTES, cudaMemcpyDefault));
    for (size_t slot = 0; slot < ROUND; slot++) {
        const call_memory memory = {it->on_host + slot * SLOT_BYTES, it->on_device + slot * SLOT_BYTES,
                                    it->addresses + slot};
        it->outcomes[slot] = call_library(&it->on, &it->calls[slot], memory);
        memcpy(host_scalars[slot], memory.on_host, start_of(X));
    }
    assert_cuda(cudaMemcpy(it->on_host, it->on_device, ARENA_BYTES, cudaMemcpyDefault));
    for (size_t slot = 0; slot < ROUND; slot++)
        memcpy(it->on_host + slot * SLOT_BYTES, host_scalars[slot], it->calls[slot].device_scalars ? 0 : start_of(X));
}

typedef struct {
    const drawn_call *drawn;
    outcome ours, theirs;
    region which; /* REGIONS if no element differs */
    size_t element;
    number our_value, their_value;
} difference;

/* Inf and NaN count as alike, since complex products turn one into the other. */
static bool are_alike(const drawn_call *drawn, cudaDataType type, number ours, number theirs) {
    const bool rounds = divides_or_takes_roots(drawn) || drawn->epilogue & CUBLASLT_EPILOGUE_GELU ||
                        (is_tabled(drawn, "rot") && !(drawn->with.incx && drawn->with.incy));
    const double size = cabs(theirs);
    return isfinite(cabs(ours))
               ? cabs(ours - theirs) <= (rounds ? cbrt(epsilon_of(type)) * (1 + size) : 0) && isfinite(size)
               : !isfinite(size);
}

static difference compare(const contestant *ours, const contestant *theirs, size_t slot) {
    difference found = {&ours->calls[slot], ours->outcomes[slot], theirs->outcomes[slot], .which = SCALARS};
    for (; found.which < REGIONS; found.which++) {
        const cudaDataType type = type_in(found.drawn, found.which),
                           their_type = type_in(&theirs->calls[slot], found.which);
        const size_t bytes = format_of(type)->bytes, their_bytes = format_of(their_type)->bytes,
                     start = slot * SLOT_BYTES + start_of(found.which), count = elements_in(found.which);
        if (type == their_type && memcmp(ours->on_host + start, theirs->on_host + start, count * bytes) == 0)
            continue;
        for (found.element = 0; found.element < count; found.element++) {
            found.our_value = load_number(type, ours->on_host + start + found.element * bytes);
            found.their_value = load_number(their_type, theirs->on_host + start + found.element * their_bytes);
            if (found.our_value != found.their_value &&
                !are_alike(found.drawn, type, found.our_value, round_number(type, found.their_value)))
                return found;
        }
    }
    return found;
}

static bool differs_in_outcome(const difference *found) {
    return found->ours.status != found->theirs.status || found->ours.info != found->theirs.info;
}

static bool is_beyond_cublas(const drawn_call *drawn) {
    return is_integer(drawn->input) || drawn->form >= GROUPED || is_tabled(drawn, "gels") ||
           (drawn->form == EX && is_tabled(drawn, CUBLASX_IS_16BIT(drawn->input) ? "asum" : "rotg")) ||
           (drawn->form == INDIRECT && is_complex(drawn->input) && drawn->with.k == 0);
}

static bool is_known_outcome(const difference *found) {
    const drawn_call *drawn = found->drawn;
    const cx_arguments *with = &drawn->with;
    if (found->theirs.status == CUBLAS_STATUS_NOT_SUPPORTED)
        return is_beyond_cublas(drawn);
    if (found->ours.status == CUBLAS_STATUS_INVALID_VALUE && found->theirs.status != CUBLAS_STATUS_INVALID_VALUE)
        return drawn->routine == GEMV || (with->batch < 0 && is_tabled(drawn, "getrs")) ||
               (with->trans > CUBLAS_OP_C && (drawn->form == LT || is_tabled(drawn, "gels"))) ||
               (drawn->form == LT && !(with->lda && with->ldb && with->ldc));
    if (drawn->form == LT) /* a single column's leading dimension is never used */
        return !found->ours.status && found->theirs.status == CUBLAS_STATUS_INVALID_VALUE &&
               (with->m == 1 || with->n == 1 || with->k == 1);
    return !found->ours.status && ((with->batch == 0 && is_tabled(drawn, "getrs")) ||
                                   (with->lda == 0 && !(with->m && with->n) && drawn->routine >= CX_BLAS_gbmv &&
                                    drawn->routine <= CX_BLAS_tpsv));
}

static bool is_known_value(const difference *found) {
    const drawn_call *drawn = found->drawn;
    if ((drawn->epilogue != CUBLASLT_EPILOGUE_DEFAULT && drawn->alpha == 0 && drawn->beta == 1) ||
        (drawn->epilogue & CUBLASLT_EPILOGUE_RELU && drawn->has_special_value && found->their_value == 0))
        return true;
    const cx_blas_id routine = (cx_blas_id)drawn->routine;
    const bool is_in_table = drawn->routine < AXPY,
               has_real_alpha = routine == CX_BLAS_her || routine == CX_BLAS_hpr || routine == CX_BLAS_herk;
    const bool has_no_terms =
        (has_real_alpha ? creal(drawn->alpha) : drawn->alpha) == 0 && (!is_in_table || routine_takes(routine, "alpha"));
    const bool is_triangular = is_in_table ? routine_takes(routine, "diag") : drawn->routine == TRSM;
    return drawn->has_special_value && (has_no_terms || is_triangular) && isfinite(cabs(found->our_value)) &&
           !isfinite(cabs(found->their_value));
}

/* Shows the first few of each sort. */
static void report(const difference *found, const char *against) {
    enum { STATUSES = CUBLAS_STATUS_LICENSE_ERROR + 1, SHOWN = 8 };
    static int counts[ROUTINES][FORMS][STATUSES][STATUSES][2];
    const drawn_call *drawn = found->drawn;
    const cx_arguments *w = &drawn->with;
    if (counts[drawn->routine][drawn->form][found->ours.status][found->theirs.status][drawn->has_special_value]++ >=
        SHOWN)
        return;
    fprintf(stderr, "%s form %d, %s to %s, against %s: status %d/%d info %d/%d region %d element %zu %g%+gi/%g%+gi; ",
            name_of(drawn->routine), drawn->form, format_of(drawn->input)->code, format_of(w->type)->code, against,
            found->ours.status, found->theirs.status, found->ours.info, found->theirs.info, found->which,
            found->element, creal(found->our_value), cimag(found->our_value), creal(found->their_value),
            cimag(found->their_value));
#define SHOW(source, member) fprintf(stderr, #member " %" PRId64 " ", (int64_t)(source)->member)
    SHOW(w, side), SHOW(w, uplo), SHOW(w, diag), SHOW(w, trans), SHOW(drawn, transb), SHOW(w, m), SHOW(w, n),
        SHOW(w, k);
    SHOW(w, kl), SHOW(w, ku), SHOW(w, nrhs), SHOW(w, batch), SHOW(w, lda), SHOW(w, ldb), SHOW(w, ldc), SHOW(w, incx);
    SHOW(w, incy), SHOW(drawn, offset), SHOW(drawn, epilogue), SHOW(drawn, device_scalars), SHOW(drawn, has_pivots);
    SHOW(drawn, has_special_value), SHOW(drawn, has_other_tags);
    fprintf(stderr, "alpha %g%+gi beta %g%+gi\n", creal(drawn->alpha), cimag(drawn->alpha), creal(drawn->beta),
            cimag(drawn->beta));
}

typedef enum { SAME, KNOWN, UNKNOWN, VERDICTS } verdict;

/* What is known is a row of docs/behaviour.md. */
static verdict judge(const difference *found, const char *against) {
    if (!differs_in_outcome(found) && found->which == REGIONS)
        return SAME;
    if (differs_in_outcome(found) ? is_known_outcome(found) : is_known_value(found))
        return KNOWN;
    report(found, against);
    return UNKNOWN;
}

static void *open_theirs(const char *file) {
    char path[4096];
    snprintf(path, sizeof path, "%s/lib/%s", getenv("CUDA_HOME") ? getenv("CUDA_HOME") : "", file);
    void *opened = dlopen(path, RTLD_NOW); /* NOLINT(clang-analyzer-optin.taint.GenericTaint): the tester's choice */
    if (!opened && !(opened = dlopen(file, RTLD_NOW)))
        skip();
    return opened;
}

static void start(contestant *it, void *cublas, void *cublas_lt) {
    open_library(&it->on, cublas, cublas_lt);
    assert_cuda(cudaMalloc((void **)&it->on_device, ARENA_BYTES));
    assert_cuda(cudaMalloc((void **)&it->addresses, ROUND * sizeof *it->addresses));
    it->on_host = test_calloc(1, ARENA_BYTES);
}

static void finish(contestant *it) {
    assert_ok(it->on.blas.cublasDestroy_v2(it->on.handle));
    assert_cuda(cudaFree(it->on_device));
    assert_cuda(cudaFree(it->addresses));
    test_free(it->on_host);
}

/* What becomes of a special value depends on the order of the steps, which the textbook does not share. */
static void refine(contestant *wide, const contestant *ours, size_t slot, char *before) {
    const drawn_call *drawn = &wide->calls[slot];
    if (!ours->outcomes[slot].status && !drawn->has_special_value && run_in_long_double(drawn, before))
        memcpy(wide->on_host + slot * SLOT_BYTES, before, start_of(INFOS));
}

static void expect_known_differences(const int *routines, size_t count, call_form form, int64_t rounds) {
    static contestant ours, theirs, wide;
    void *cublas = open_theirs("libcublas.so.13"), *cublas_lt = open_theirs("libcublasLt.so.13");
    start(&ours, nullptr, nullptr);
    start(&theirs, cublas, cublas_lt);
    start(&wide, cublas, cublas_lt);
    char *const before = test_malloc(ARENA_BYTES);
    int verdicts[VERDICTS] = {};
    for (int64_t round = 0; round < rounds; round++) {
        for (size_t slot = 0; slot < ROUND; slot++) {
            char *memory = ours.on_host + slot * SLOT_BYTES;
            ours.calls[slot] = theirs.calls[slot] =
                draw_call(routines[random_integer(&draws, 0, (int64_t)count - 1)], form);
            fill_slot(&ours.calls[slot], memory);
            wide.calls[slot] = widened(&ours.calls[slot], memory, wide.on_host + slot * SLOT_BYTES);
        }
        memcpy(theirs.on_host, ours.on_host, ARENA_BYTES);
        memcpy(before, wide.on_host, ARENA_BYTES);
        run_round(&ours);
        run_round(&theirs);
        run_round(&wide);
        for (size_t slot = 0; slot < ROUND; slot++) {
            refine(&wide, &ours, slot, before + slot * SLOT_BYTES);
            const difference first = compare(&ours, &theirs, slot), second = compare(&ours, &wide, slot);
            const verdict as_typed = judge(&first, "cuBLAS"),
                          in_double = as_typed == UNKNOWN || second.ours.status || second.theirs.status
                                          ? SAME
                                          : judge(&second, "the reference");
            verdicts[as_typed > in_double ? as_typed : in_double]++;
        }
    }
    print_message("%d calls agree, %d differ as is known, and %d otherwise\n", verdicts[SAME], verdicts[KNOWN],
                  verdicts[UNKNOWN]);
    test_free(before);
    finish(&ours);
    finish(&theirs);
    finish(&wide);
    assert_int_equal(verdicts[UNKNOWN], 0);
}

#define EXPECT_KNOWN_DIFFERENCES(form, rounds, ...)                                                                    \
    expect_known_differences((int[]){__VA_ARGS__}, COUNT(((int[]){__VA_ARGS__})), form, rounds)

TEST(typed_names) {
    int routines[ROUTINES];
    for (int routine = 0; routine < ROUTINES; routine++)
        routines[routine] = routine;
    expect_known_differences(routines, ROUTINES, TYPED, scaled(640, 10));
}

TEST(ex_forms) {
    EXPECT_KNOWN_DIFFERENCES(EX, scaled(80, 3), AXPY, SCAL, COPY, DOT, NRM2, GEMM, GEMM, GEMM, CX_BLAS_asum,
                             CX_BLAS_iamax, CX_BLAS_iamin, CX_BLAS_swap, CX_BLAS_rot, CX_BLAS_rotm, CX_BLAS_rotg,
                             CX_BLAS_rotmg, CX_BLAS_syrk, CX_BLAS_herk);
}

TEST(strided_batches) {
    EXPECT_KNOWN_DIFFERENCES(STRIDED, scaled(24, 1), GEMV, GEMM);
}

TEST(indirect_batches) {
    EXPECT_KNOWN_DIFFERENCES(INDIRECT, scaled(24, 1), GEMV, GEMM, TRSM);
}

TEST(grouped_products) {
    EXPECT_KNOWN_DIFFERENCES(GROUPED, scaled(8, 1), GEMM);
}

TEST(lt_products) {
    EXPECT_KNOWN_DIFFERENCES(LT, scaled(32, 1), GEMM);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {ON_GPU(typed_names),      ON_GPU(ex_forms),         ON_GPU(strided_batches),
                                       ON_GPU(indirect_batches), ON_GPU(grouped_products), ON_GPU(lt_products)};
    cmocka_set_test_filter(argc > 1 ? argv[1] : nullptr);
    return RUN_ON_GPU(tests);
}
