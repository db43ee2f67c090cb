/* What the C code shares with the kernels on symmetric, triangular, banded and packed matrices. */
#ifndef CUBLASX_LEVEL2_H
#define CUBLASX_LEVEL2_H

#include "kernels.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Every kind of storage, as a band whose columns are contiguous. Element (i, j) is stored if j - above <= i <= j +
 * below, and is then i + j step + curve j (j + 1) / 2 elements past `address`. */
typedef enum { CX_STORED_DIAGONAL, CX_UNIT_DIAGONAL, CX_REAL_DIAGONAL } cx_diagonal;
typedef struct {
    const void *address;
    int64_t rows, columns, below, above, step;
    int8_t curve;
    uint8_t diagonal;
} cx_band;

/* The address is that of element 0. */
typedef struct {
    void *address;
    int64_t step;
} cx_vector;

/* y = alpha (A x + A' x) + beta y, with either term or both. With both, the diagonal counts once. */
typedef struct {
    cx_band a;
    cx_vector x, y;
    cx_scalar alpha, beta;
    bool plain, turned, conjugates; /* the last is of the turned term */
    uint8_t outputs_log2;           /* the lines kernel: to a block */
    bool prefetches;                /* the lines kernel: all of A */

    /* With this zeroed memory, y may be x in the lines kernel. Blocks publish their outputs there, and one more writes
     * y. */
    void *published;

    /* The tile kernel takes the tiles that lie on `diagonals` diagonals of tiles, from `tiles_above` over the main one.
     * Each has a side's worth of plain sums in `partials`, and then of turned ones. */
    void *partials;
    uint32_t diagonals, tiles_above;
} cx_band_product_params;
constexpr int CX_BAND_TILE = 128;
constexpr int CX_BAND_SUM_OUTPUTS = 32;
constexpr int CX_GATHERED_OUTPUTS = 8; /* to a thread, and at least to a block */

/* Solves op(A) x = b in place. `published` is zeroed memory: a count of the blocks that have started, and after
 * CX_PACK_BYTES, room for x. It may be NULL if there is one block. */
#define CX_SOLVED_ROWS(element_bytes) ((element_bytes) > 8 ? 32 : 64)
typedef struct {
    cx_band a;
    cx_vector x;
    void *published;
    bool turned, conjugates;
    bool clears; /* leaves it zeroed */
} cx_band_solution_params;

/* Writes each stored element of `target`. A block takes 2^lanes_log2 rows, and a thread CX_MAP_COLUMNS columns.
 * The mirrored sum is the source plus its transpose plus alpha times the target. */
#define CX_MAP_COLUMNS(element_bytes) ((element_bytes) > 8 ? 4 : 8)
typedef struct {
    cx_band target, source;
    cx_vector x, y;
    cx_scalar alpha;
    uint32_t row_tiles;
    uint32_t block_order; /* a power of two, if a copy is to write only the blocks on the diagonal */
    uint8_t lanes_log2;
    bool conjugates;
    bool mirrors;    /* a rank update adds its own transpose; a copy takes the other triangle from the stored one */
    bool by_columns; /* dgmm */
} cx_band_map_params;

/* `whole` says that complex numbers are aligned to their size. The tile kernel needs that. */
/* clang-format off */
#define CX_BAND_KERNELS(F) \
    F(cx_band_lines_kernel) F(cx_band_tiles_kernel) F(cx_band_sums_kernel) F(cx_band_solution_kernel) \
    F(cx_rank_update_kernel) F(cx_band_copy_kernel) F(cx_dgmm_kernel) F(cx_mirrored_sum_kernel)
/* clang-format on */

#define CX_DECLARE_BAND_KERNEL(name) const void *name(cudaDataType type, bool whole);
CX_BAND_KERNELS(CX_DECLARE_BAND_KERNEL)

#ifdef __cplusplus
}
#endif
#endif
