/* Running a cx_product, and what the kernels' launchers share. */
#ifndef CUBLASX_LEVEL3_PRODUCT_H
#define CUBLASX_LEVEL3_PRODUCT_H

#include "blas/level3/arguments.h"
#include "blas/shapes.h"

/* The sums along the rows of one of a product's matrices. */
typedef struct {
    cx_bias_role role;
    cx_epilogue epilogue; /* for one column, of the type of the product's c */
    bool is_done;
} cx_gradient;

/* No size may be zero, except k where alpha is. The gradient may be NULL, and may be left undone. */
cublasStatus_t cx_run_product_with(const cx_call *call, cx_product product, cudaDataType input_type, bool allows_tf32,
                                   cx_gradient *gradient);

static inline cublasStatus_t cx_run_product(const cx_call *call, cx_product product, cudaDataType input_type,
                                            bool allows_tf32) {
    return cx_run_product_with(call, product, input_type, allows_tf32, nullptr);
}

/* Leaves a product only its epilogue. A and B may then be anything, since they are not even prefetched. */
static inline void cx_drop_terms(cx_product *product) {
    product->a = product->b = (cx_matrix){.address = product->epilogue.c.address};
    product->k = 0;
    product->epilogue.alpha = cx_unit_scalar(product->epilogue.type, 0);
}

/* a x = alpha b, to be solved in b. No size may be zero. */
typedef struct {
    const cx_call *call;
    cx_matrix a, b;
    int64_t order, columns, batch;
    cx_scalar alpha;
    cudaDataType type;
    bool upper, unit_diagonal, allows_tf32;
} cx_triangular_system;

cublasStatus_t cx_solve_triangles(const cx_triangular_system *system);

/* A product that fits in one grid, with its arithmetic chosen and without idle steps. */
typedef struct {
    cx_product product;
    cx_arithmetic arithmetic;
    cudaDataType input_type;
    int input_bytes, sum_bytes;
    bool keeps_k_whole, promotes;
    bool has_tensor_cores, has_clusters, has_warpgroups; /* both the GPU and the code that it runs */
    cx_gradient *gradient;
} cx_job;

static inline double cx_terms_of(const cx_product *product) {
    return (double)product->m * (double)product->n * (double)product->k * (double)product->batch;
}

/* Whether an operand with this many rows is best read along its columns. */
static inline bool cx_runs_along_k(const cx_matrix *operand, int64_t rows) {
    return rows == 1 || (operand->column_step == 1 && operand->row_step != 1);
}

static inline bool cx_has_warpgroup_kernel(const cx_job *job) {
    return job->has_warpgroups && !job->product.epilogue.triangle &&
           (job->arithmetic <= CX_INT8S || job->arithmetic == CX_FLOATS_AS_TF32);
}

/* Without this, that kernel needs both inputs to run along k. */
static inline bool cx_warpgroups_transpose(const cx_job *job) {
    return job->input_bytes == 2;
}

/* These return false if their kernel does not suit the job. */
bool cx_try_gemv(const cx_call *call, const cx_product *product, cudaDataType type, cublasStatus_t *status);
bool cx_try_batched_gemv(const cx_call *call, const cx_job *job, cublasStatus_t *status);
bool cx_try_thin(const cx_call *call, const cx_job *job, cublasStatus_t *status);
bool cx_try_small(const cx_call *call, const cx_job *job, cublasStatus_t *status);
bool cx_try_warpgroups(const cx_call *call, const cx_job *job, cublasStatus_t *status);
cublasStatus_t cx_run_tiles(const cx_call *call, const cx_job *job);

/* Takes memory for each split's own dense copy of each item of c, and sets the epilogue that fills an item's first.
 * If there was memory, launch the product and pass its status to cx_finish_splits, which adds the copies up. */
cx_temporary cx_begin_splits(const cx_call *call, const cx_job *job, uint32_t splits, cx_epilogue *epilogue);
cublasStatus_t cx_finish_splits(const cx_call *call, const cx_job *job, uint32_t splits, cx_temporary partials,
                                cublasStatus_t status);

cublasStatus_t cx_sum_splits(const cx_call *call, const cx_job *job, const void *partials, uint32_t splits);

/* Copies each item's bits, in any type but complex int8. */
cublasStatus_t cx_copy_matrices(const cx_call *call, cx_matrix source, cx_matrix target, cudaDataType type, int64_t m,
                                int64_t n, int64_t batch);

static inline cx_divisor cx_divisor_of(int64_t value) {
    const int shift = cx_log2_above(value);
    const uint64_t excess = (UINT64_C(1) << shift) - (uint64_t)value;
    return (cx_divisor){(uint32_t)value, value > 1 && excess ? (uint32_t)((excess << 32) / (uint64_t)value + 1) : 0,
                        (uint32_t)shift};
}

static inline cx_tiling cx_tiling_of(int64_t down, int64_t across) {
    return (cx_tiling){cx_divisor_of(down * across), cx_divisor_of(down), (uint32_t)across};
}

/* How many items one grid can take, if no block takes less than the smallest tile. At least 1, since a larger matrix
 * would not fit in any GPU. */
static inline int64_t cx_items_in_a_grid(int64_t m, int64_t n, int64_t batch) {
    const int64_t blocks = cx_divide_up(m, CX_WARP_ROWS) * cx_divide_up(n, CX_WARP_COLUMNS);
    return batch == 1 ? 1 : cx_max(1, cx_min(batch, INT32_MAX / blocks));
}

#endif
