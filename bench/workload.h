/* A case's operands in device memory: many sets of them, used in turn so that L2 does not serve them. */
#ifndef CUBLASX_BENCH_WORKLOAD_H
#define CUBLASX_BENCH_WORKLOAD_H

#include "case.h"

/* An operand's sets lie `stride` elements apart in memory that repeats a random pattern, so the host knows every input.
 */
typedef struct {
    cudaDataType type;
    int64_t length, increment, stride, offset;
    size_t element_bytes, start; /* in the arena */
    int64_t phase;               /* where in the pattern its memory begins */
    const number *pattern;
    const char *pattern_on_device;
} operand_sets;

/* Z is the previous vector of a Lanczos step, a bias, or the fp8 x that cuBLASLt takes. An epilogue's
 * mask is held as bytes. */
enum { OPERAND_A, OPERAND_X, OPERAND_Y, OPERAND_Z, OPERAND_AUX, OPERAND_COUNT };
enum { PATTERN_LENGTH = 100003, ROTATION_SCALARS = 4 };

typedef struct {
    alignas(16) unsigned char alpha[16], beta[16], result[16];
    alignas(16) unsigned char minus_projection[16], reciprocal_norm[16]; /* for cuBLAS's Lanczos step with `dev` */
    alignas(16) unsigned char rotation[ROTATION_SCALARS][16], param[5 * sizeof(double)];
} scalars;

typedef struct {
    bench_case what;
    cudaDataType vector_type, scalar_type, result_type;
    int lda;
    cx_arguments sizes; /* of a routine of the table */
    number alpha, beta;
    operand_sets operands[OPERAND_COUNT];
    int64_t sets, next_set;
    char *arena;
    void **addresses; /* with `ptr`: on the device, operand by operand, set by set */
    scalars on_host, *on_device;
} workload;

/* The weight of the previous vector in the Lanczos step. */
constexpr double LANCZOS_BETA = 0.5;

/* False if the operands do not fit in the GPU's memory. Only the latest workload is valid. */
bool prepare_workload(workload *work, const bench_case *what, size_t rotation_bytes);

/* Puts every operand back to its first values, and starts again from set 0. */
void refill(workload *work);

static inline void *operand_address(const workload *work, int which, int64_t set) {
    const operand_sets *operand = &work->operands[which];
    return work->arena + operand->start + (size_t)(set * operand->stride + operand->offset) * operand->element_bytes;
}

/* The array of a set's items' addresses. */
static inline void *operand_addresses(const workload *work, int which, int64_t set) {
    return work->addresses + (which * work->sets + set) * work->what.batch;
}

/* Where element `index` of a vector lies, in elements from its address. */
static inline int64_t position_of(const operand_sets *operand, int64_t index) {
    return (operand->increment < 0 ? index + 1 - operand->length : index) * operand->increment;
}

/* An element of set 0 after a refill. */
static inline number first_value(const operand_sets *operand, int64_t index) {
    return operand->pattern[(operand->phase + operand->offset + position_of(operand, index)) % PATTERN_LENGTH];
}

/* The fewest bytes that one call moves. */
double bytes_moved(const workload *work);

#endif
