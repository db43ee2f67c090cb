/* What the C code and the kernels share. A kernel takes one parameter struct and runs in blocks of CX_THREADS.
 * A cx_*_kernel function returns the entry for cx_launch: `packed` selects 16-byte loads over element loads. */
#ifndef CUBLASX_KERNELS_H
#define CUBLASX_KERNELS_H

#include <library_types.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A function that both kernels and the host call. */
#ifdef __CUDACC__
#define CX_ON_BOTH static inline __device__
#else
#define CX_ON_BOTH static inline
#endif

constexpr int CX_THREADS = 256;
constexpr int CX_WARP = 32;
constexpr int CX_PACK_BYTES = 16;

/* A cluster's limits: the blocks that every GPU with clusters allows, and each one's partial sums. */
constexpr int CX_MAX_CLUSTER = 8;
constexpr int CX_CLUSTER_BYTES = 2048;

constexpr int CX_TALL_THREAD_ROWS = 8;

/* A level 1 reduction has at most this many partial sums. Up to CX_THREADS of them are added in pairs, then pairs
 * of pairs and so on. */
constexpr int CX_MAX_PARTIALS = 8 * CX_THREADS;
constexpr int CX_MAX_PARTIAL_BYTES = 24; /* the three sums of a double nrm2 */

/* Loads that a thread issues per operand before it uses the first: as many as its registers hold, except that updates
 * run best as many small blocks. */
#define CX_ELEMENT_BATCH(element_bytes) ((element_bytes) > 8 ? 4 : 8)
#define CX_UPDATE_BATCH(packed, element_bytes)                                                                         \
    ((packed) ? 1 : (element_bytes) < 2 ? 8 : CX_PACK_BYTES / (element_bytes))
#define CX_REDUCE_BATCH(packed, element_bytes) ((packed) ? 4 : CX_ELEMENT_BATCH(element_bytes))
#define CX_GEMV_T_BATCH(packed, element_bytes) ((packed) ? 4 : CX_ELEMENT_BATCH(element_bytes))
#define CX_GEMV_N_BATCH(packed, element_bytes)                                                                         \
    ((element_bytes) == 16 || ((packed) && (element_bytes) == 1) ? 4 : (element_bytes) == 8 ? 6 : (packed) ? 8 : 16)

/* A scalar's bits, or, when `on_device`, its address in bits[0]. Fused routines can give that value a sign, and the
 * address of a divisor in bits[1]. */
typedef struct {
    uint64_t bits[2];
    uint8_t type;
    bool on_device;
    int8_t sign; /* 0 in a plain scalar */
} cx_scalar;

/* How blocks share out sums. With one split, workers write the outputs themselves. With more, each worker publishes
 * partial sums, and blocks numbered from `workers` on gather them; see device/exchange.cuh. */
typedef struct {
    void *partials;
    uint32_t workers;
    uint32_t splits;
    uint32_t first_block; /* added to blockIdx, for gatherers launched on their own */
    uint16_t share;       /* partials that one thread gathers */
    uint8_t team_log2;    /* threads that gather one output */
    bool patient;         /* poll one word at first: a round trip later at the end, but less in the way until then */
    bool clear;           /* leave the partials zeroed for the next launch */
    bool in_cluster;      /* a sum's splits are one cluster and meet in its shared memory, with no gatherers */
    bool holds_successor; /* until the sums are gathered */
} cx_exchange;

/* Level 1. x and y point at the first of `packs` loads, wherever the increment's sign puts it. In a packed kernel these
 * are 16-byte aligned and contiguous, with `head` elements before them and `tail` after. */
typedef struct {
    void *x, *y;
    int64_t packs, incx, incy;
    uint8_t head, tail;
    uint16_t tile_packs;     /* CX_THREADS times the kernel's batch, or less */
    uint16_t lead, resident; /* updates: how many tiles ahead a block prefetches, and how many start at once */
} cx_vectors;

/* For rot, the scalars are its cosine and its sine. For rotm, alpha is the address of its parameters, or with beta
 * holds H's elements as doubles. Avoid a size of 40 + 64 n bytes: with driver 580, a run of such launches sticks at
 * either of two speeds, a fifth apart. */
typedef struct {
    cx_vectors vectors;
    cx_scalar alpha, beta;
} cx_update_params;

constexpr int CX_ROTM_ELEMENTS = 4;
constexpr int CX_ROTATION_ARGUMENTS = 5;
typedef struct {
    void *places[CX_ROTATION_ARGUMENTS]; /* a, b, c and s; or for a modified rotation d1, d2, x1, y1 and param */
    uint8_t real_type;
    bool is_complex, is_modified;
} cx_rotation_params;

typedef struct {
    cx_vectors vectors;
    cx_exchange exchange;
    void *result;
    void *mailbox; /* if set, the host finishes: from the total, or with one split, from each worker's sum */
    uint8_t result_type;
    bool conjugate;   /* dot */
    bool seeks_least; /* iamin */
    cx_scalar alpha;  /* axpy, before the sum or into one element */
} cx_reduce_params;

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
    uint32_t tiles_reciprocal; /* 2^32 / tiles, rounded up, or 0 if that does not fit: divisions are slow */
    uint32_t lanes_reciprocal; /* 2^16 / lanes, rounded up */
    uint16_t lanes, groups;
    uint16_t tile_rows; /* N */
    uint8_t step_log2;  /* T: a tile's columns are this far apart */
    uint8_t team_log2;  /* threads that add up one output inside a block */
    uint8_t vector_type;
    bool conjugate;
} cx_gemv_params;

/* scal and divide change y; axpy_sum adds alpha sum(x) to the result; gemv's type is the matrix's. */
/* clang-format off */
#define CX_KERNELS(F) \
    F(cx_axpy_kernel) F(cx_axpby_kernel) F(cx_scal_kernel) F(cx_divide_kernel) F(cx_copy_kernel) \
    F(cx_dot_kernel) F(cx_nrm2_kernel) F(cx_axpy_sum_kernel) F(cx_axpy_dot_kernel) F(cx_axpy_nrm2_kernel) \
    F(cx_asum_kernel) F(cx_iamax_kernel) F(cx_swap_kernel) F(cx_rot_kernel) F(cx_rotm_kernel) F(cx_rotg_kernel) \
    F(cx_swap_in_turn_kernel) F(cx_rot_in_turn_kernel) F(cx_rotm_in_turn_kernel) \
    F(cx_gemv_n_kernel) F(cx_gemv_t_kernel) F(cx_gemv_tall_kernel)
/* clang-format on */

#define CX_DECLARE_KERNEL(name) const void *name(cudaDataType type, bool packed);
CX_KERNELS(CX_DECLARE_KERNEL)

#ifdef __cplusplus
}
#endif
#endif
