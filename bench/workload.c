#include "workload.h"

#include <math.h>
#include <stdlib.h>

#include "fail.h"
#include "matrices.h"
#include "routines.h"

enum { ALIGNMENT = 256, PHASE_STEP = 7919, FUSED_LANCZOS_PASSES = 11 };

typedef struct {
    number *values;
    char *on_device; /* twice over, so that any phase is one run */
} pattern;

/* A triangle needs small elements, or its solutions would overflow. */
static const pattern *pattern_for(cudaDataType type, bool is_triangle) {
    static pattern patterns[FORMAT_COUNT_WITH_INTEGERS][2];
    pattern *made = &patterns[format_of(type) - number_formats][is_triangle];
    const double most = is_triangle ? 1.0 / 256 : is_integer(type) ? INT8_MAX : 1;
    if (made->values)
        return made;
    const size_t size = format_of(type)->bytes, bytes = PATTERN_LENGTH * size;
    char *elements = allocated(malloc(bytes));
    made->values = allocated(malloc(PATTERN_LENGTH * sizeof(number)));
    random_source source = seed_random(1);
    for (size_t i = 0; i < PATTERN_LENGTH; i++) {
        const double re = random_between(&source, -most, most), im = random_between(&source, -most, most);
        store_number(type, elements + i * size, make_number(re, im));
        made->values[i] = load_number(type, elements + i * size);
    }
    CUDA(cudaMalloc((void **)&made->on_device, 2 * bytes));
    CUDA(cudaMemcpy(made->on_device, elements, bytes, cudaMemcpyDefault));
    CUDA(cudaMemcpy(made->on_device + bytes, elements, bytes, cudaMemcpyDefault));
    free(elements);
    return made;
}

void refill(workload *work) {
    CUDA(cudaDeviceSynchronize());
    for (const operand_sets *operand = work->operands; operand < work->operands + OPERAND_COUNT; operand++) {
        const size_t size = operand->element_bytes, total = (size_t)(work->sets * operand->stride) * size;
        char *memory = work->arena + operand->start;
        for (size_t filled = 0; filled < total;) {
            const size_t available = filled ? filled : PATTERN_LENGTH * size,
                         bytes = available < total - filled ? available : total - filled;
            CUDA(cudaMemcpy(memory + filled,
                            filled ? memory : operand->pattern_on_device + (size_t)operand->phase * size, bytes,
                            cudaMemcpyDefault));
            filled += bytes;
        }
    }
    if (work->what.op == OF_TABLE)
        refill_routine(work);
    CUDA(cudaDeviceSynchronize());
    work->next_set = 0;
}

static void set_lengths(workload *work) {
    const bench_case *what = &work->what;
    if (is_on_matrices(what)) {
        /* A length that no GPU holds stands in for one that would overflow. */
        for (int which = OPERAND_A; which <= OPERAND_Y; which++)
            work->operands[which].length = (int64_t)fmin(0x1p52, (double)stored_as(what, which).stride * what->batch);
        work->operands[OPERAND_Z].length = what->epilogue == BGRADB ? what->n : what->epilogue ? what->m : 0;
        work->operands[OPERAND_AUX].length =
            has_aux(what->epilogue) ? (int64_t)fmin(0x1p52, (double)aux_rows(what) * what->n * what->batch) : 0;
        return;
    }
    const int64_t m = what->m, n = what->op == LANCZOS ? m : what->n;
    work->lda = what->m + what->padding;
    work->operands[OPERAND_A].length = n ? work->lda * (n - 1) + m : 0;
    work->operands[OPERAND_X].length = what->op == GEMV_N ? n : m;
    work->operands[OPERAND_Y].length = what->op == SCAL || what->op == NRM2 ? 0 : what->op == GEMV_T ? n : m;
    work->operands[OPERAND_Z].length =
        what->op == LANCZOS || (what->op == GEMV_T && CUBLASX_IS_FP8(what->type)) ? m : 0;
}

/* Returns the bytes that all the sets take. */
static double lay_out(workload *work, size_t rotation_bytes) {
    double set_bytes = 0;
    for (int which = 0; which < OPERAND_COUNT; which++) {
        operand_sets *operand = &work->operands[which];
        operand->type = which == OPERAND_A                                      ? work->what.type
                        : which == OPERAND_Z && work->what.op == GEMV_T         ? CUDA_R_8F_E4M3
                        : which == OPERAND_AUX && has_mask(work->what.epilogue) ? CUDA_R_8I
                        : which >= OPERAND_Y && is_on_matrices(&work->what)     ? work->result_type
                                                                                : work->vector_type;
        operand->element_bytes = format_of(operand->type)->bytes;
        operand->increment = which == OPERAND_A ? 1 : work->what.increment;
        operand->offset = work->what.offset;
        operand->phase = (int64_t)which * PHASE_STEP;
        const pattern *values = pattern_for(
            operand->type, which == OPERAND_A && (is_trsm(work->what.op) || needs_tame_matrix(&work->what)));
        operand->pattern = values->values;
        operand->pattern_on_device = values->on_device;
        const int64_t step = ALIGNMENT / (int64_t)operand->element_bytes;
        const int64_t extent =
            operand->length ? operand->offset + (operand->length - 1) * llabs(operand->increment) + 1 : 0;
        operand->stride = (extent + step - 1) / step * step;
        set_bytes += (double)operand->stride * (double)operand->element_bytes;
    }
    work->sets = (int64_t)((double)rotation_bytes / set_bytes) + 1;
    size_t start = 0;
    for (operand_sets *operand = work->operands; operand < work->operands + OPERAND_COUNT; operand++) {
        operand->start = start;
        start += (size_t)(work->sets * operand->stride) * operand->element_bytes;
    }
    return set_bytes * (double)work->sets;
}

static bool reserve_arena(workload *work, double bytes) {
    static char *arena;
    static double arena_bytes;
    if (bytes > arena_bytes) {
        CUDA(cudaFree(arena));
        arena = nullptr;
        arena_bytes = bytes < 0x1p50 && cudaMalloc((void **)&arena, (size_t)bytes) == cudaSuccess ? bytes : 0;
    }
    work->arena = arena;
    return bytes <= arena_bytes;
}

static bool list_addresses(workload *work) {
    static void **on_device;
    const int64_t batch = work->what.batch, count = (OPERAND_Y + 1) * work->sets * batch;
    const size_t bytes = (size_t)count * sizeof(void *);
    CUDA(cudaFree(on_device));
    on_device = nullptr;
    if (cudaMalloc((void **)&on_device, bytes) != cudaSuccess)
        return false;
    void **addresses = allocated(malloc(bytes));
    for (int64_t index = 0; index < count; index++) {
        const int which = (int)(index / batch / work->sets);
        const operand_sets *operand = &work->operands[which];
        addresses[index] = (char *)operand_address(work, which, index / batch % work->sets) +
                           (size_t)(index % batch * (operand->length / batch)) * operand->element_bytes;
    }
    CUDA(cudaMemcpy(on_device, addresses, bytes, cudaMemcpyDefault));
    free(addresses);
    work->addresses = on_device;
    return true;
}

bool prepare_workload(workload *work, const bench_case *what, size_t rotation_bytes) {
    static scalars *on_device;
    if (!on_device)
        CUDA(cudaMalloc((void **)&on_device, sizeof *on_device));
    *work = (workload){.what = *what, .on_device = on_device};
    work->vector_type = what->group == GEMV && CUBLASX_IS_FP8(what->type) ? CUDA_R_16BF : what->type;
    work->scalar_type = what->type == CUDA_R_8I ? CUDA_R_32I : compute_type_of(what->type);
    work->result_type = CUBLASX_IS_FP8(what->type) && what->group == LAYER      ? CUDA_R_16BF
                        : CUBLASX_IS_FP8(what->type) || what->type == CUDA_R_8I ? work->scalar_type
                        : what->op == NRM2 || (what->op == OF_TABLE && what->routine == CX_BLAS_asum)
                            ? real_type_of(what->type)
                            : what->type;
    /* Close to 1, so that repeated scaling neither overflows nor leaves zeros, which run faster. */
    work->alpha = what->op == LANCZOS || what->type == CUDA_R_8I ? 1
                  : CUBLASX_IS_COMPLEX(what->type)               ? make_number(0.59375, 0.8046875)
                                                                 : -0.998046875;
    work->beta = what->op == LANCZOS ? -LANCZOS_BETA : what->beta_one;
    store_number(work->scalar_type, work->on_host.alpha, work->alpha);
    store_number(work->scalar_type, work->on_host.beta, work->beta);
    CUDA(cudaMemcpy(on_device, &work->on_host, sizeof *on_device, cudaMemcpyDefault));
    (what->op == OF_TABLE ? set_routine_lengths : set_lengths)(work);
    return reserve_arena(work, lay_out(work, rotation_bytes)) && (!what->pointer_arrays || list_addresses(work));
}

static double matrix_bytes_moved(const workload *work) {
    const bench_case *what = &work->what;
    const bool is_geam = what->group == REST && !is_trsm(what->op);
    const double passes[] = {is_trsm(what->op) ? 0.5 : 1, !is_geam || what->beta_one,
                             1 + (is_trsm(what->op) || (what->beta_one && !is_geam))};
    double bytes = 0;
    for (int which = OPERAND_A; which <= OPERAND_Y; which++) {
        const stored_matrix stored = stored_as(what, which);
        bytes += passes[which] * (double)(stored.rows * stored.columns) * (double)work->operands[which].element_bytes;
    }
    const operand_sets *aux = &work->operands[OPERAND_AUX];
    return bytes * what->batch + (double)aux->length * (double)aux->element_bytes;
}

double bytes_moved(const workload *work) {
    if (work->what.op == OF_TABLE)
        return routine_bytes_moved(work);
    if (is_on_matrices(&work->what))
        return matrix_bytes_moved(work);
    static const int vector_passes[OPERATION_COUNT] = {[AXPY] = 3, [SCAL] = 2, [COPY] = 2,
                                                       [DOT] = 2,  [NRM2] = 1, [LANCZOS] = 15};
    const bench_case *what = &work->what;
    const double m = what->m, n = what->op == LANCZOS ? m : what->n;
    const double vectors =
        what->group == GEMV
            ? m + n + (what->beta_one ? (double)work->operands[OPERAND_Y].length : 0)
            : (what->op == LANCZOS && what->device_scalars ? FUSED_LANCZOS_PASSES : vector_passes[what->op]) * m;
    return m * n * (double)format_of(what->type)->bytes + vectors * (double)format_of(work->vector_type)->bytes;
}
