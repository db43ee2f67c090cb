/* What the C code and the level 3 kernels share. */
#ifndef CUBLASX_LEVEL3_H
#define CUBLASX_LEVEL3_H

#include "kernels.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum : uint8_t { CX_WHOLE, CX_LOWER, CX_UPPER } cx_triangle;

/* A batch of matrices, whatever their order and transposition. Steps, the stride and the offset count elements. */
typedef struct {
    const void *address; /* of the first item, or if `indirect`, of an array of the items' addresses on the device */
    int64_t row_step, column_step, stride;
    int64_t offset; /* added to each item's address */
    bool indirect, conjugate;
    bool is_e5m2;             /* an fp8 input, which is otherwise e4m3 */
    cx_triangle nonzero_part; /* of a product's square input. Kernels may skip the zeros outside it. */
} cx_matrix;

typedef enum : uint8_t { CX_NO_ACTIVATION, CX_RELU, CX_GELU, CX_RELU_SLOPE, CX_GELU_SLOPE } cx_activation;
#define CX_RECTIFIES(activation) ((activation) == CX_RELU || (activation) == CX_RELU_SLOPE)

/* A bias is added, or is written as the sums along the rows of one of the matrices. */
typedef enum : uint8_t { CX_NO_BIAS, CX_ADDED_BIAS, CX_SUMS_OF_D, CX_SUMS_OF_A, CX_SUMS_OF_B } cx_bias_role;

typedef struct {
    const float *address; /* NULL for 1 */
    bool is_vector;
} cx_scales;

/* Makes an epilogue c = activation(alpha scales sum + beta source + bias). The matrices have c's type, and the bias and
 * `aux` may be absent. Scales need fp8 inputs; a bias or an activation needs real sums that are not integers.
 *
 * `aux` keeps what a slope needs: GELU's inputs, or bits that say which elements ReLU passed. Those go eight rows to a
 * byte, and their steps count bytes. A slope multiplies the value, and reads `aux`. */
typedef struct {
    cx_matrix source, bias, aux;
    cx_scales row_scales, column_scales;
    cx_activation activation;
} cx_extras;

/* What becomes of a product's sums: c = alpha sum + beta c. Every kernel hands them to level3/epilogue.cuh. */
typedef struct {
    cx_matrix c;
    cx_scalar alpha, beta;
    uint8_t type;         /* c's */
    cx_triangle triangle; /* the only part of c that is read or written. For wide types, without extras. */
    bool has_real_diagonal, conjugates_alpha;
    bool has_extras;
    cx_extras extras;
} cx_epilogue;

/* A bias gradient, for a product's kernel to take. The target has a dense column for each item, or in parts, for each
 * share of each split. */
typedef struct {
    void *target;
    int64_t stride;
    uint32_t shares; /* tiles, warps or threads that share out a row */
    uint32_t parts;  /* of a row, for a second kernel to add; 0 if the target is the bias */
    cx_bias_role role;
    uint8_t type;
} cx_row_sums;

/* The last GPUs whose tensor cores may multiply doubles as fast as other cores do floats. */
constexpr int CX_LAST_MAJOR_WITH_FAST_DOUBLES = 9;

/* The element type of a product's inputs, with the way in which they are multiplied. */
typedef enum {
    CX_HALVES,
    CX_BFLOAT16S,
    CX_FP8S,
    CX_INT8S,
    CX_INT8S_AS_FLOATS,
    CX_FLOATS_AS_TF32,
    CX_FLOATS,
    CX_FLOATS_AS_DOUBLES,
    CX_DOUBLES,
    CX_COMPLEX_INT8S,
    CX_COMPLEX_FLOATS,
    CX_COMPLEX_FLOATS_AS_DOUBLES,
    CX_COMPLEX_DOUBLES
} cx_arithmetic;

/* The one description of a product: sum(i, j) is the sum of a(i, l) b(j, l) over l < k. So `a` is m by k, and `b`, the
 * transpose of BLAS's op(B), is n by k, which lets code treat the two alike. */
typedef struct {
    cx_matrix a, b;
    int64_t m, n, k, batch;
    cx_epilogue epilogue;
} cx_product;

/* Divides numbers below 2^31 by multiplying. */
typedef struct {
    uint32_t value, multiplier, shift;
} cx_divisor;

/* Tiles of c are numbered item by item, in bands of up to CX_BAND tiles across, so that neighbours share operands. */
constexpr int CX_BAND = 8;
typedef struct {
    cx_divisor per_item, down;
    uint32_t across;
} cx_tiling;

/* The tile kernel. A block takes one tile, and walks along k in slices, which pass through a ring of stages in shared
 * memory. Its warps divide the tile's rows, its columns and each slice's depth. */

/* A warp takes these, or twice as many. */
constexpr int CX_WARP_ROWS = 32;
constexpr int CX_WARP_COLUMNS = 16;

constexpr int CX_MOST_STAGES = 3;

/* The depth that a warp multiplies at once. */
#define CX_STEP_DEPTH(element_bytes) ((element_bytes) < 4 ? 32 / (element_bytes) : 8)

/* The most that a warp's sums take, in the type that they are added in; and by that size, how many warps fit in a
 * multiprocessor's registers, and in one block. */
#define CX_MOST_WARP_SUM_BYTES(is_complex) ((is_complex) ? 8192 : 16384)
#define CX_RESIDENT_WARPS(warp_sum_bytes) ((warp_sum_bytes) <= 4096 ? 24 : (warp_sum_bytes) <= 8192 ? 16 : 8)
#define CX_BLOCK_WARPS(warp_sum_bytes) (CX_RESIDENT_WARPS(warp_sum_bytes) == 16 ? 16 : 8)

/* An operand's slice is made of lines, which run whichever way is contiguous in global memory. In a stage they are cut
 * into panels, CX_PANEL_LINE_BYTES of k or one warp's rows wide, so that a warp finds its elements at fixed distances.
 * The padding puts those that it reads together in different banks. */
constexpr int CX_PANEL_LINE_BYTES = 128;
#define CX_PANEL_PITCH(element_bytes, along_k, warp_rows)                                                              \
    (((along_k) ? CX_PANEL_LINE_BYTES : (warp_rows) * (element_bytes)) + ((element_bytes) < 4 ? CX_PACK_BYTES          \
                                                                          : (along_k)         ? 4 * (element_bytes)    \
                                                                                              : 2 * CX_PACK_BYTES))

/* A thread takes one unit of a line, so a line has no more units than the block has threads. */
typedef struct {
    int64_t from_step, slice_step; /* bytes in global memory between a thread's lines, and between slices */
    uint32_t start, panel_bytes, to_step;
    uint8_t unit_log2, units_log2; /* elements in a unit, and units in a line */
    uint8_t apart_log2;            /* of a thread's lines */
    bool in_packs;                 /* or else the unit is one element */
    bool along_k;
} cx_slicing;

typedef struct {
    cx_product product;
    cx_tiling tiling;
    cx_slicing a, b;
    cx_divisor splits; /* blocks that share a tile's k */
    uint32_t split_slices, last_split_slices;
    int32_t last_depth;   /* of the last split's last slice */
    int64_t split_stride; /* bytes between the splits' own copies of c, unless they are a cluster and add up first */
    uint32_t stage_bytes;
    uint32_t early_blocks; /* those that may start before the previous kernel ends */
    uint32_t last_tile;    /* if set, tiles are taken from this one backwards, which puts the deepest first */
    uint8_t stages, depth_log2, threads_log2, warps_down_log2, warps_across_log2, warps_deep_log2;
    bool in_cluster;
    uint32_t tile_blocks; /* any more sum a or b, which needs exact copies and the least warp tile */
    uint32_t summed_rows;
    cx_matrix summed; /* a or b again: a kernel that chose between them would spill registers */
    cx_row_sums gradient;
} cx_tile_params;

/* The driver's CUtensorMap. */
typedef struct {
    alignas(64) uint64_t opaque[16];
} cx_tensor_map;

/* A map counts 32-bit words for wide types, and elements for narrow ones. */
#define CX_MAP_WORDS(element_bytes) ((element_bytes) < 4 ? 1 : (element_bytes) / 4)

/* The same on sm_90a, fed by the copy engine. A panel is a stretch of k, in boxes without padding: one whose lines run
 * along k, or several of CX_CROSS_BOX_LINES. The stages start CX_BOX_ALIGNMENT into shared memory, after the barriers.
 */
#define CX_CROSS_BOX_LINES(element_bytes) (2 * CX_BOX_LINE_BYTES / (element_bytes))
typedef struct {
    cx_tensor_map a_map, b_map;
    cx_tile_params tiles;
    uint8_t a_boxes, boxes; /* in a slice */
    uint8_t a_panel_boxes_log2, b_panel_boxes_log2;
} cx_boxed_tile_params;

/* Adds the splits' copies of c, each dense and in the compute type, and finishes them. */
typedef struct {
    cx_epilogue epilogue;
    const void *partials; /* item by item, then split by split */
    cx_divisor rows, item_elements;
    uint32_t outputs, splits;
    uint8_t team_log2;
} cx_split_sum_params;

/* The warpgroup kernel, for sm_90a. A block takes tile after tile. Each of its one or two multiplying warpgroups has
 * CX_BOX_ROWS columns of a tile, and the copy engine brings both operands in boxes. */

constexpr int CX_WARPGROUP = 4 * CX_WARP;
constexpr int CX_BOX_ROWS = 64;
constexpr int CX_BOX_LINE_BYTES = 128;
constexpr int CX_BOX_BYTES = CX_BOX_ROWS * CX_BOX_LINE_BYTES;
constexpr int CX_OUTBOX_LINES = 16; /* the columns of c that a warp holds */
constexpr int CX_WARP_STAGING_BYTES = 2 * CX_OUTBOX_LINES * CX_BOX_LINE_BYTES;
constexpr int CX_BOX_ALIGNMENT = 1024;
constexpr int CX_MOST_BOX_STAGES = 8;
constexpr int CX_MOST_PROMOTED_ROWS = 2 * CX_BOX_ROWS;

/* A wide tile's sums need the registers that a whole warpgroup of copiers can give up. */
#define CX_COPIER_THREADS(tile_rows) ((tile_rows) > 128 ? CX_WARPGROUP : CX_WARP)

typedef struct {
    cx_tensor_map a_map, b_map, c_map, aux_map;
    cx_product product;
    cx_tiling tiling; /* of clusters' tiles */
    uint32_t tiles, clusters, slices;
    uint8_t stages, warpgroups;
    uint8_t cluster_size; /* 1, or 2 blocks side by side that share their copies of `a` */
    bool halves_k;        /* or else, two blocks take `slices` each of one tile, and no other tile */
    bool a_along_k, b_along_k;
    bool has_c_map, has_aux_map; /* with the first, the extras are aligned, and only the training kernel has a mask */
    bool items_are_splits;       /* of one product's k, `slices` each */
    bool promotes; /* each slice's sums of fp8s, which the tensor cores keep to 14 bits or so, are added up in float */
    cx_row_sums gradient;
} cx_warpgroup_params;

/* The kernel for batches of small matrices. A block copies a few whole items, densely, into shared memory, and each
 * thread computes CX_QUAD by CX_QUAD elements of one. */

constexpr int CX_QUAD = 4;

/* An operand as a stream of elements: item by item, line by line. */
typedef struct {
    cx_divisor item_elements, line_elements;
    uint32_t start, item_pitch; /* bytes in shared memory */
    enum { CX_SCATTERED, CX_WHOLE_LINES, CX_WHOLE_ITEMS, CX_WHOLE_BATCH } contiguity;
    bool along_columns;
} cx_stream;

typedef struct {
    cx_product product;
    cx_stream a, b, c;
    cx_divisor item_threads, quads_down;
    uint32_t block_items;
    uint32_t lead;     /* how many blocks ahead a block prefetches */
    uint8_t team_log2; /* threads that share a square's k; 0 with `in_quads` */
    bool in_quads;     /* every line of a and b is whole, aligned quads, and so is k */
} cx_small_params;

/* The thin kernel. A block takes these rows and columns, or twice the columns. A warp takes
 * CX_THIN_WARP_BYTES of each row at a time, and at the end puts its sums in shared memory. */
constexpr int CX_THIN_ROWS = 16;
constexpr int CX_THIN_PITCH = CX_THIN_ROWS + 4;
constexpr int CX_THIN_COLUMNS = 8;
constexpr int CX_THIN_WARP_BYTES = 128;
constexpr int CX_MOST_THIN_THREADS = 2 * CX_THREADS;
typedef struct {
    cx_product product;
    cx_divisor item_blocks;
    uint32_t early_blocks; /* those that may start before the previous kernel ends */
    uint32_t lead_bytes;   /* of each row, which they prefetch */
    uint8_t threads_log2;
    cx_row_sums gradient;
} cx_thin_params;

/* The item's own addresses and exchange are not used. */
typedef struct {
    cx_gemv_params item;
    cx_matrix a, x, y;
    cx_divisor item_blocks;
} cx_batched_gemv_params;

/* c = alpha a + beta b, or c = a, a square tile to a block. c's rows are contiguous. */
#define CX_GEAM_TILE(element_bytes) ((element_bytes) > 8 ? 32 : 64)
typedef struct {
    cx_matrix a, b, c;
    int64_t m, n;
    cx_scalar alpha, beta;
    cx_tiling tiling;
} cx_geam_params;

/* The same sum for any mix of real types, times `scale`. An fp8 or integer c saturates. */
typedef struct {
    cx_geam_params sum;
    const float *scale; /* NULL for 1 */
    float *amax;        /* if set, it is raised to the largest size of a sum */
    uint8_t a_type, b_type, c_type;
} cx_convert_params;

/* The number one in each type, on the device. */
typedef struct {
    double of_double;
    float of_float;
    uint16_t of_half, of_bfloat16;
    uint8_t of_e4m3, of_e5m2, of_int8;
} cx_ones;
const void *cx_ones_symbol();

/* Solves a x = b in place, where `a` is lower triangular. There are kernels for orders up to each power of two from
 * CX_LEAST_TRSM_ORDER to CX_TRSM_ORDER. Tiny triangles get small blocks, so that many wait for their loads at once. */
constexpr int CX_LEAST_TRSM_ORDER = CX_WARP / 2;
#define CX_TRSM_ORDER(element_bytes) ((element_bytes) > 8 ? CX_WARP : 2 * CX_WARP)
#define CX_TRSM_THREADS(most_order) ((most_order) < CX_WARP ? 2 * CX_WARP : CX_THREADS)
#define CX_TRSM_COLUMNS(most_order) ((most_order) < CX_WARP ? 16 : 32) /* to a block */
const void *cx_trsm_kernel(cudaDataType type, int most_order);
typedef struct {
    cx_matrix a, b;
    int64_t columns;
    cx_scalar alpha; /* if it is zero, so is x */
    cx_divisor item_blocks;
    uint8_t order;
    bool scales; /* b is first multiplied by alpha */
    bool unit_diagonal;
} cx_trsm_params;

/* Each gives the kernel for a warp's tile, or a warpgroup's, of this size. Those without tiles ignore the size.
 * The shifting tile kernel is NULL unless real numbers go to tensor cores, the boxed one unless the arithmetic is
 * in doubles, and the thin one unless the inputs are narrow floats. The training kernels have what would slow other
 * products: that of warpgroups has ReLU's masks and bias gradients and is NULL for int8, and the boxed one sums c's
 * rows and is NULL for complex numbers. */
/* clang-format off */
#define CX_PRODUCT_KERNELS(F) \
    F(cx_narrow_tile_kernel) F(cx_float_tile_kernel) F(cx_double_tile_kernel) F(cx_complex_tile_kernel) \
    F(cx_shifting_tile_kernel) F(cx_boxed_tile_kernel) F(cx_warpgroup_kernel) F(cx_training_kernel) \
    F(cx_boxed_training_kernel) F(cx_small_kernel) F(cx_thin_kernel) F(cx_split_sum_kernel)
/* clang-format on */

typedef const void *cx_product_kernel(cx_arithmetic arithmetic, int rows, int columns);
#define CX_DECLARE_PRODUCT_KERNEL(name) cx_product_kernel name;
CX_PRODUCT_KERNELS(CX_DECLARE_PRODUCT_KERNEL)

/* convert's type is the one that it computes in, float or double. copy_matrix is NULL for complex double and complex
 * int8. The probe does nothing: its attributes tell which target's code the GPU runs, and only that for sm_90a allows
 * more than one warp. */
/* clang-format off */
#define CX_MATRIX_KERNELS(F) \
    F(cx_batched_gemv_n_kernel) F(cx_batched_gemv_t_kernel) \
    F(cx_geam_kernel) F(cx_convert_kernel) F(cx_copy_matrix_kernel) \
    F(cx_probe_kernel)
/* clang-format on */

#define CX_DECLARE_MATRIX_KERNEL(name) const void *name(cudaDataType type);
CX_MATRIX_KERNELS(CX_DECLARE_MATRIX_KERNEL)

#ifdef __cplusplus
}
#endif
#endif
