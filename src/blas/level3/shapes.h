/* The shapes of products' launches, as pure functions of the job and the device. */
#ifndef CUBLASX_LEVEL3_SHAPES_H
#define CUBLASX_LEVEL3_SHAPES_H

#include "blas/level3/product.h"

typedef enum { CX_ALIGNED_LINES, CX_SHIFTED_LINES, CX_LINES_OF_ELEMENTS } cx_line_kind;
cx_line_kind cx_lines_of(const cx_matrix *input, int64_t rows, int bytes);

/* How slices reach the tile kernel: see kernels/level3/slices.cuh and tile_boxes.cu. */
typedef enum { CX_EXACT, CX_SHIFTING, CX_BOXED } cx_feed;

typedef struct {
    int warp_rows, warp_columns;
    int down_log2, across_log2, deep_log2; /* the arrangement of a block's warps */
    int depth_log2, stages;
    int splits; /* at most */
    bool in_cluster;
    cx_feed feed;
} cx_tile_shape;

/* It may choose CX_EXACT in place of the best feed that the job could have. */
cx_tile_shape cx_shape_tiles(const cx_device *device, const cx_job *job, cx_feed best_feed);

uint32_t cx_tile_stage_bytes(const cx_job *job, cx_tile_shape shape);

/* Fills in all of `params` but the product, which it needs, and the splits' stride. */
cx_grid cx_lay_out_tiles(const cx_device *device, const cx_job *job, cx_tile_shape shape, cx_tile_params *params);

typedef struct {
    int rows; /* of a tile; 0 if the tile kernel is quicker */
    int warpgroups, cluster_size, stages;
    int splits;    /* of k; with a batch, only the two of `halves_k` */
    bool halves_k; /* the splits are a pair of blocks, and need no second kernel */
    bool has_one_round;
    int most_clusters;
} cx_warpgroup_shape;

enum { CX_LEAST_WARPGROUP_TERMS = 1 << 24 };
cx_warpgroup_shape cx_shape_warpgroups(const cx_device *device, const cx_job *job);

/* Whether k's splits run as the items of a batch, for a second kernel to add. */
static inline bool cx_items_are_splits(cx_warpgroup_shape shape) {
    return shape.splits > 1 && !shape.halves_k;
}

static inline uint32_t cx_warpgroup_shared_bytes(cx_warpgroup_shape shape) {
    const int stage_bytes = (shape.rows / CX_BOX_ROWS + shape.warpgroups) * CX_BOX_BYTES,
              barrier_bytes = 2 * (int)sizeof(uint64_t);
    return (uint32_t)(shape.stages * (stage_bytes + barrier_bytes) +
                      shape.warpgroups * CX_WARPGROUP / CX_WARP * CX_WARP_STAGING_BYTES);
}

/* Whether the job is small, with sums of a or b that the tile kernel may take. Its feed must then be exact. */
bool cx_has_brief_gradient(const cx_job *job);

static inline bool cx_sums_c(const cx_job *job) {
    return job->gradient && job->gradient->role == CX_SUMS_OF_D;
}

static inline bool cx_tiles_sum_c(const cx_job *job, cx_feed feed) {
    return cx_sums_c(job) && feed != CX_SHIFTING;
}

/* Whether clusters of this size let all the blocks run at once, `resident` to a multiprocessor. Clusters lie within
 * groups of multiprocessors, and the larger they are, the more of each group is left over. */
static inline bool cx_clusters_fit(const cx_device *device, int64_t size, int64_t blocks, int resident) {
    return size <= 2 || blocks <= (device->multiprocessors - 4 * size) * resident;
}

/* Whether a launch of the tile kernel, with so many of its blocks across c, can sum c's rows with no second kernel. */
bool cx_can_join_across(const cx_device *device, const cx_job *job, int64_t across, int64_t blocks);

/* Each gives the sums a role if its kernel can take the job's gradient, and any memory is for their parts. After the
 * launch, pass its status to cx_finish_gradient. */
cx_row_sums cx_thin_gradient(const cx_job *job);
cx_temporary cx_begin_tiles_gradient(const cx_call *call, const cx_job *job, cx_tile_shape shape,
                                     cx_tile_params *params, cx_grid *grid);
cx_temporary cx_begin_warpgroups_gradient(cx_call *call, const cx_job *job, cx_warpgroup_shape shape,
                                          cx_row_sums *sums);
cublasStatus_t cx_finish_gradient(const cx_call *call, const cx_job *job, const cx_row_sums *sums, cx_temporary parts,
                                  cublasStatus_t status);

#endif
