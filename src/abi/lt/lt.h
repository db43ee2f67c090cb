/* What the rows of symbols/lt.def call. Our handles hold nothing, so any that is not NULL will do, a cuBLAS one too. */
#ifndef CUBLASX_LT_H
#define CUBLASX_LT_H

#include "abi/lt/descriptors.h"
#include "blas/level3/matmul.h"

typedef struct {
    cublasLtHandle_t handle;
    const void *operation;
    const void *layouts[CX_LT_AUX];
} cx_lt_descriptors;

typedef struct {
    const void *alpha, *beta, *addresses[CX_LT_AUX];
    cudaStream_t stream;
} cx_lt_operands;

typedef struct {
    cublasComputeType_t compute;
    cudaDataType scale, matrices[CX_LT_AUX];
} cx_lt_types;

/* These gather a row's parameters by their names. */
#define CX_LT_DESCRIPTORS                                                                                              \
    (cx_lt_descriptors) {                                                                                              \
        handle, matmul, {                                                                                              \
            a_layout, b_layout, c_layout, d_layout                                                                     \
        }                                                                                                              \
    }
#define CX_LT_TYPES                                                                                                    \
    (cx_lt_types) {                                                                                                    \
        compute, scale_type, {                                                                                         \
            a_type, b_type, c_type, d_type                                                                             \
        }                                                                                                              \
    }

/* layouts.c */

cublasStatus_t cx_lt_create_handle(cublasLtHandle_t *handle);
cublasStatus_t cx_lt_destroy_handle(cublasLtHandle_t handle);
cublasStatus_t cx_lt_check_handle(const char *function, cublasLtHandle_t handle);

/* op(matrix), without its address. */
typedef struct {
    cx_typed_matrix matrix;
    int64_t rows, columns, batch;
} cx_lt_matrix;

cublasStatus_t cx_lt_read_layout(const cx_call *call, const char *name, const void *layout, int operation,
                                 cx_lt_matrix *read);

/* False after recording INVALID_VALUE. */
bool cx_lt_has_shape(const cx_call *call, const char *name, const cx_lt_matrix *matrix, int64_t rows, int64_t columns,
                     int64_t batch);

cublasStatus_t cx_lt_read_pointer_mode(cx_call *call, int mode);

/* matmul.c */

/* Checks the descriptors, and fills in all but the problem's scalars and the addresses of A, B, C and D. */
cublasStatus_t cx_lt_read_matmul(const cx_lt_descriptors *given, cx_call *call, cx_matmul_problem *problem);
cublasStatus_t cx_lt_multiply(const cx_lt_descriptors *given, const cx_lt_operands *operands,
                              const cublasLtMatmulAlgo_t *algorithm, cx_workspace workspace);

/* transform.c */

cublasStatus_t cx_lt_transform_matrices(const cx_lt_descriptors *given, const cx_lt_operands *operands);

/* algorithms.c */

extern const cx_descriptor_kind cx_lt_algorithms;

/* `algorithm` may be NULL. */
cublasStatus_t cx_lt_read_algorithm(cx_call *call, const cublasLtMatmulAlgo_t *algorithm);
cublasStatus_t cx_lt_choose_algorithms(const cx_lt_descriptors *given, const void *preference, int most,
                                       cublasLtMatmulHeuristicResult_t *results, int *count);
cublasStatus_t cx_lt_check_algorithm(const cx_lt_descriptors *given, const cublasLtMatmulAlgo_t *algorithm,
                                     cublasLtMatmulHeuristicResult_t *result);
cublasStatus_t cx_lt_list_algorithms(cublasLtHandle_t handle, cx_lt_types types, int most, int *ids, int *count);
cublasStatus_t cx_lt_initialize_algorithm(cublasLtHandle_t handle, cx_lt_types types, int id,
                                          cublasLtMatmulAlgo_t *algorithm);
cublasStatus_t cx_lt_get_capability(const cublasLtMatmulAlgo_t *algorithm, unsigned number, void *value, size_t bytes,
                                    size_t *written);
cublasStatus_t cx_lt_get_cache_capacity(size_t *capacity);
cublasStatus_t cx_lt_set_cache_capacity(size_t capacity);

#endif
