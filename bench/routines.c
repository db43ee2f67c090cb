#include "routines.h"

#include <math.h>
#include <stdlib.h>

#include "fail.h"

bool needs_tame_matrix(const bench_case *what) {
    return what->op == OF_TABLE && (routine_takes(what->routine, "diag") || is_named(what->routine, "getrs getri"));
}

/* All but the addresses. */
static cx_arguments sizes_of(const bench_case *what) {
    const cx_blas_id routine = what->routine;
    const int64_t m = what->m, n = what->n ? what->n : m, k = what->k;
    const int64_t rows = routine == CX_BLAS_gbmv                              ? 2 * k + 1
                         : is_named(routine, "bmv bsv")                       ? k + 1
                         : is_named(routine, "rk r2k") && what->transposed    ? k
                         : is_named(routine, "ymm emm rmm") && what->on_right ? n
                                                                              : m;
    return (cx_arguments){what->type,
                          .has_short_index = true,
                          .side = (cublasSideMode_t)what->on_right,
                          .uplo = (cublasFillMode_t)what->upper,
                          .trans = !what->transposed         ? CUBLAS_OP_N
                                   : is_named(routine, "^h") ? CUBLAS_OP_C
                                                             : CUBLAS_OP_T,
                          .m = m,
                          .n = n,
                          .k = k,
                          .kl = k,
                          .ku = k,
                          .nrhs = k,
                          .lda = rows + what->padding,
                          .ldb = is_named(routine, "rk r2k") ? rows : m,
                          .ldc = m,
                          .incx = what->increment,
                          .incy = what->increment,
                          .batch = what->batch};
}

static int64_t columns_of_a(const bench_case *what, const cx_arguments *size) {
    if (is_named(what->routine, "rk r2k"))
        return what->transposed ? size->n : size->k;
    return is_named(what->routine, "ymm emm rmm") && !what->on_right ? size->m : size->n;
}

static bool is_packed(cx_blas_id routine) {
    return routine_takes(routine, "A") && !routine_takes(routine, "lda");
}

void set_routine_lengths(workload *work) {
    const bench_case *what = &work->what;
    const cx_blas_id routine = what->routine;
    const cx_arguments size = work->sizes = sizes_of(what);
    const double m = (double)size.m, n = (double)size.n, packed = n * (n + 1) / 2,
                 columns = (double)columns_of_a(what, &size);
    const bool x_is_across =
        (routine == CX_BLAS_gbmv && !what->transposed) || (routine == CX_BLAS_dgmm && what->on_right);
    const double lengths[] = {is_packed(routine) ? packed : routine_takes(routine, "A") * (double)size.lda * columns,
                              routine_takes(routine, "B")
                                  ? (double)size.ldb * (routine_takes(routine, "k") ? columns : n)
                                  : routine_takes(routine, "x") * (x_is_across ? n : m),
                              routine == CX_BLAS_trttp        ? packed
                              : routine_takes(routine, "C")   ? m * (routine_takes(routine, "nrhs") ? what->k : n)
                              : routine_takes(routine, "tau") ? n
                                                              : routine_takes(routine, "y") * (x_is_across ? m : n)};
    for (int which = OPERAND_A; which <= OPERAND_Y; which++)
        work->operands[which].length = (int64_t)fmin(0x1p52, lengths[which] * what->batch);
    work->operands[OPERAND_X].length += !routine_takes(routine, "n"); /* a set cannot be empty */
}

/* Each item's pivots, and then the infos. */
static int *integers;

static void draw_pivots(const bench_case *what) {
    const size_t count = (size_t)(what->m + 1) * (size_t)what->batch;
    int *pivots = allocated(malloc(count * sizeof *pivots));
    random_source source = seed_random(1);
    for (size_t i = 0; i < count; i++)
        pivots[i] = (int)random_integer(&source, (int64_t)(i % (size_t)what->m) + 1, what->m);
    CUDA(cudaFree(integers));
    CUDA(cudaMalloc((void **)&integers, count * sizeof *pivots));
    CUDA(cudaMemcpy(integers, pivots, count * sizeof *pivots, cudaMemcpyDefault));
    free(pivots);
}

/* Puts ones on set 0's diagonals, and copies that set over the others. */
static void fill_diagonals(const workload *work) {
    const bench_case *what = &work->what;
    const cx_arguments size = work->sizes;
    const size_t bytes = work->operands[OPERAND_A].element_bytes, order = (size_t)columns_of_a(what, &size),
                 lda = (size_t)size.lda, batch = (size_t)what->batch;
    const bool is_banded = routine_takes(what->routine, "k");
    char *first = operand_address(work, OPERAND_A, 0), *ones = allocated(malloc((order + batch) * bytes));
    for (size_t i = 0; i < order + batch; i++)
        store_number(what->type, ones + i * bytes, 1);
    if (batch == 1 && !is_packed(what->routine))
        CUDA(cudaMemcpy2D(first + (size_t)(is_banded && what->upper) * (size_t)what->k * bytes,
                          (lda + !is_banded) * bytes, ones, bytes, bytes, order, cudaMemcpyDefault));
    for (size_t j = 0; j < order && (batch > 1 || is_packed(what->routine)); j++) {
        const size_t place = batch > 1 ? j * (lda + 1) : what->upper ? j * (j + 3) / 2 : j * (2 * order + 1 - j) / 2;
        CUDA(cudaMemcpy2D(first + place * bytes, batch > 1 ? lda * order * bytes : bytes, ones, bytes, bytes, batch,
                          cudaMemcpyDefault));
    }
    free(ones);
    first -= (size_t)what->offset * bytes;
    const size_t set_bytes = (size_t)work->operands[OPERAND_A].stride * bytes, sets = (size_t)work->sets;
    for (size_t done = 1; done < sets; done *= 2)
        CUDA(cudaMemcpy(first + done * set_bytes, first, (done < sets - done ? done : sets - done) * set_bytes,
                        cudaMemcpyDefault));
}

void refill_routine(workload *work) {
    const cudaDataType type = work->what.type;
    const double values[] = {0.6, 0.8, 0.5, 0.25}, param[] = {-1, 0.6, -0.8, 0.8, 0.6};
    for (size_t i = 0; i < ROTATION_SCALARS; i++)
        store_number(type, work->on_host.rotation[i], values[i]);
    for (size_t i = 0; i < sizeof param / sizeof *param; i++)
        store_number(real_type_of(type), work->on_host.param + i * format_of(real_type_of(type))->bytes, param[i]);
    CUDA(cudaMemcpy(work->on_device, &work->on_host, sizeof work->on_host, cudaMemcpyDefault));
    if (work->what.pointer_arrays)
        draw_pivots(&work->what);
    if (needs_tame_matrix(&work->what))
        fill_diagonals(work);
}

cublasStatus_t call_routine_of_table(const contestant *library, const workload *work, int64_t set, scalars *factors) {
    static int info;
    const bench_case *what = &work->what;
    void *(*address)(const workload *, int, int64_t) = what->pointer_arrays ? operand_addresses : operand_address;
    cx_arguments with = work->sizes;
    with.alpha = factors->alpha, with.beta = factors->beta, with.result = factors->result, with.param = factors->param;
    with.c = with.d1 = factors->rotation[0], with.s = with.d2 = factors->rotation[1];
    with.a = with.x1 = factors->rotation[2], with.b = with.y1 = factors->rotation[3];
    with.A = address(work, OPERAND_A, set);
    with.x = with.B = address(work, OPERAND_X, set);
    with.y = with.C = with.tau = address(work, OPERAND_Y, set);
    with.info = &info, with.pivots = integers;
    with.infos = what->pointer_arrays ? integers + (size_t)what->m * (size_t)what->batch : nullptr;
    return library->by_x_api ? call_x_routine(library->handle, what->routine, &with)
                             : call_typed_name(&library->call, library->handle, what->routine, &with);
}

double routine_bytes_moved(const workload *work) {
    const cx_blas_id routine = work->what.routine;
    const bool is_half = routine_takes(routine, "uplo") && routine_takes(routine, "lda") && !routine_has_k(routine);
    const bool updates_a = routine_takes(routine, "alpha") ? routine < CX_BLAS_symm && !routine_takes(routine, "beta")
                                                           : is_named(routine, "getrf geqrf gels");
    const bool updates_both = is_named(routine, "swap rot");
    const double passes[] = {(is_half ? 0.5 : 1) * (1 + updates_a), 1 + updates_both,
                             (is_named(routine, "rk r2k tpttr") ? 0.5 : 1) *
                                 (1 + (updates_both || work->what.beta_one || routine_takes(routine, "nrhs")))};
    double elements = 0;
    for (int which = OPERAND_A; which <= OPERAND_Y; which++)
        elements += passes[which] * (double)work->operands[which].length;
    return elements * (double)format_of(work->what.type)->bytes;
}
