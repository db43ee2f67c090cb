/* What the rows of symbols/cublas.def call, beyond the public API. */
#ifndef CUBLASX_ABI_H
#define CUBLASX_ABI_H

#include "cublasx.h"

cublasStatus_t cx_abi_create(cublasHandle_t *handle);

/* The version that a program built against cuBLAS `major` is told. */
int cx_abi_version_number(int major);
cublasStatus_t cx_abi_version(int major, int *version);
cublasStatus_t cx_abi_property(int major, libraryPropertyType type, int *value);
size_t cx_abi_cudart_version(int major);

/* Copy between host and device: on `*stream`, or before returning if `stream` is NULL. */
cublasStatus_t cx_abi_copy_vector(int64_t n, int64_t element_bytes, const void *source, int64_t source_step,
                                  void *target, int64_t target_step, const cudaStream_t *stream);
cublasStatus_t cx_abi_copy_matrix(int64_t rows, int64_t columns, int64_t element_bytes, const void *source,
                                  int64_t source_ld, void *target, int64_t target_ld, const cudaStream_t *stream);

/* We keep the callback, and never call it. */
cublasStatus_t cx_abi_set_logger(cublasLogCallback callback);
cublasStatus_t cx_abi_get_logger(cublasLogCallback *callback);

/* The X routine that follows checks that the type is an element type at all. */
bool cx_abi_computes_in(cudaDataType type, cudaDataType compute_type);
cublasStatus_t cx_abi_refuse_types(const char *function, cublasHandle_t handle);

/* The Ex forms, which take only the combinations of types that cuBLAS does. */
cublasStatus_t cx_abi_axpy_ex(cublasHandle_t handle, int64_t n, const void *alpha, cudaDataType alpha_type,
                              const void *x, cudaDataType x_type, int64_t incx, void *y, cudaDataType y_type,
                              int64_t incy, cudaDataType compute_type);
cublasStatus_t cx_abi_copy_ex(cublasHandle_t handle, int64_t n, const void *x, cudaDataType x_type, int64_t incx,
                              void *y, cudaDataType y_type, int64_t incy);
cublasStatus_t cx_abi_dot_ex(bool conjugate, cublasHandle_t handle, int64_t n, const void *x, cudaDataType x_type,
                             int64_t incx, const void *y, cudaDataType y_type, int64_t incy, void *result,
                             cudaDataType result_type, cudaDataType compute_type);
cublasStatus_t cx_abi_nrm2_ex(cublasHandle_t handle, int64_t n, const void *x, cudaDataType x_type, int64_t incx,
                              void *result, cudaDataType result_type, cudaDataType compute_type);
cublasStatus_t cx_abi_scal_ex(cublasHandle_t handle, int64_t n, const void *alpha, cudaDataType alpha_type, void *x,
                              cudaDataType x_type, int64_t incx, cudaDataType compute_type);

#endif
