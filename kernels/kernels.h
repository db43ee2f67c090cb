/* What the C code and the kernels share. A kernel takes one parameter struct and runs in blocks of CX_THREADS.
 * A cx_*_kernel function returns the entry for cx_launch: `packed` selects 16-byte loads over element loads. */
#ifndef CUBLASX_KERNELS_H
#define CUBLASX_KERNELS_H

#include <library_types.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    CX_THREADS = 256,
    CX_WARP = 32,
    CX_PACK_BYTES = 16,

    /* Loads that a thread issues per operand before it uses the first. */
    CX_UPDATE_BATCH = 2,
    CX_REDUCE_BATCH = 4,
    CX_ELEMENT_BATCH = 8, /* level 1 without packs */
    CX_GEMV_N_BATCH = 4,
    CX_GEMV_T_BATCH = 4,
    CX_GATHER_BATCH = 4,

    CX_MAX_PARTIAL_BYTES = 24 /* the three sums of a double nrm2 */
};

/* A scalar's bits, or, when `on_device`, its address in bits[0]. */
typedef struct {
    uint64_t bits[2];
    uint8_t type;
    bool on_device;
} cx_scalar;

/* Where a reduction leaves its value: in device memory, or in a mailbox that the host polls. Each mailbox word carries
 * 32 bits of the value below a set bit, so that it is complete on its own and no fence is needed. */
typedef struct {
    void *address;
    uint8_t type;
    bool is_mailbox;
} cx_result;

/* How blocks share out sums. With one split, workers write the outputs themselves. With more, each worker publishes
 * partial sums, and blocks numbered from `workers` on gather them; see device/exchange.cuh. */
typedef struct {
    void *partials;
    uint32_t workers;
    uint32_t splits;
    uint32_t first_block; /* added to blockIdx, for gatherers launched on their own */
    uint8_t team_log2;    /* threads that gather one output */
    bool clear;           /* leave the partials zeroed for the next launch */
} cx_exchange;

/* Level 1. x and y point at element 0, wherever the increment's sign puts it. Packed kernels need unit increments,
 * and both vectors 16-byte aligned after `head` elements, where head <= n. */
typedef struct {
    void *x, *y;
    int64_t n, incx, incy;
    uint32_t head;
} cx_vectors;

typedef struct {
    cx_vectors vectors;
    cx_scalar alpha;
} cx_update_params;

typedef struct {
    cx_vectors vectors;
    cx_exchange exchange;
    cx_result result;
    cx_scalar alpha; /* axpy into one element */
    bool conjugate;  /* dot */
} cx_reduce_params;

const void *cx_axpy_kernel(cudaDataType type, bool packed);
const void *cx_scal_kernel(cudaDataType type, bool packed); /* scales y */
const void *cx_copy_kernel(cudaDataType type, bool packed);
const void *cx_dot_kernel(cudaDataType type, bool packed);
const void *cx_nrm2_kernel(cudaDataType type, bool packed);
const void *cx_axpy_sum_kernel(cudaDataType type, bool packed); /* result += alpha sum(x) */

/* gemv. A block is `groups` groups of `lanes` threads: lanes run down a column, groups across columns.
 * Packed kernels need m to be at least one pack. They load aligned packs whatever A and lda are, so a column's packs
 * start up to a pack before its first row. Each thread keeps to columns that share that shift, so
 * groups << step_log2 must be a multiple of the period with which shifts repeat. */
typedef struct {
    const void *A, *x;
    void *y;
    int64_t m, n, lda, incx, incy;
    cx_scalar alpha, beta;
    cx_exchange exchange;
    uint32_t tiles;
    uint16_t lanes, groups;
    uint16_t tile_rows; /* N */
    uint8_t step_log2;  /* T: a tile's columns are this far apart */
    uint8_t team_log2;  /* threads that add up one output inside a block */
    uint8_t vector_type;
    bool conjugate;
} cx_gemv_params;

const void *cx_gemv_n_kernel(cudaDataType matrix_type, bool packed);
const void *cx_gemv_t_kernel(cudaDataType matrix_type, bool packed);

#ifdef __cplusplus
}
#endif
#endif
