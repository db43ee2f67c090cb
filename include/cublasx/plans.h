/* Products that are described once and run many times. Include cublasx.h rather than this file.
 *
 * A plan is never changed once built, so threads may share it. It belongs to the device that was current then. */
#ifndef CUBLASX_PLANS_H
#define CUBLASX_PLANS_H

typedef struct cublasLtContext *cublasLtHandle_t;
typedef struct cublasx_plan cublasx_plan;

/* cublasx_get_handle() and cublasx_find_handle() as cuBLASLt handles, which cuBLAS's handles also are. */
CUBLASX_API cublasStatus_t cublasx_get_lt_handle(cublasLtHandle_t *handle);
CUBLASX_API cublasLtHandle_t cublasx_find_lt_handle(void);

typedef enum { CUBLASX_ROW_MAJOR = 0, CUBLASX_COLUMN_MAJOR = 1 } cublasx_order;
typedef enum { CUBLASX_NO_ACTIVATION = 0, CUBLASX_RELU = 1, CUBLASX_GELU = 2 /* its tanh form */ } cublasx_activation;

/* Zeros are the defaults: floats, with host scalars and neither a bias nor an activation. */
typedef struct {
    cudaDataType data_type;
    cublasComputeType_t compute_type; /* 0 is CUBLAS_COMPUTE_32F, or for doubles CUBLAS_COMPUTE_64F */
    cudaDataType scale_type;          /* alpha's and beta's; 0 is the one that goes with the compute type */
    int has_bias;
    cublasx_activation activation;
    cublasPointerMode_t pointer_mode;
} cublasx_plan_options;

/* A matrix as it is stored, before any transposition. `ld` and `stride` count elements. */
typedef struct {
    int64_t rows, columns, ld, stride;
} cublasx_layout;

/* A linear layer on row-major matrices: C = activation(alpha A B' + beta C + bias). A is outer_size by in_features, B
 * is out_features by in_features, and the bias has a value for each output feature. `options` may be NULL. */
CUBLASX_API cublasStatus_t cublasx_build_plan(cublasLtHandle_t handle, int64_t outer_size, int64_t in_features,
                                              int64_t out_features, const cublasx_plan_options *options,
                                              cublasx_plan **plan);

/* The same for a batch of op(A) op(B). One bias serves the batch, with a value for each element of C's contiguous
 * lines: for each column if row-major, and for each row if column-major. */
CUBLASX_API cublasStatus_t cublasx_build_strided_plan(cublasLtHandle_t handle, cublasx_layout a, cublasx_layout b,
                                                      cublasx_layout c, cublasOperation_t transa,
                                                      cublasOperation_t transb, int64_t batch, cublasx_order order,
                                                      const cublasx_plan_options *options, cublasx_plan **plan);

/* `bias` must be NULL unless the plan has one. `workspace` may be NULL; 32 MiB is enough for almost any product. */
CUBLASX_API cublasStatus_t cublasx_execute_plan(cublasLtHandle_t handle, const cublasx_plan *plan, const void *alpha,
                                                const void *A, const void *B, const void *beta, void *C,
                                                const void *bias, cudaStream_t stream, void *workspace,
                                                size_t workspace_bytes);

/* Work that is queued or captured does not need the plan. NULL is ignored. */
CUBLASX_API void cublasx_destroy_plan(cublasx_plan *plan);

#endif
