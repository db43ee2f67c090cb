#include <cuda_runtime_api.h>

#include "abi/abi.h"
#include "report/report.h"

static cudaError_t copy_run(void *target, const void *source, size_t bytes, const cudaStream_t *stream) {
    return stream ? cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, *stream)
                  : cudaMemcpy(target, source, bytes, cudaMemcpyDefault);
}

static cudaError_t copy_columns(char *target, size_t target_pitch, const char *source, size_t source_pitch,
                                size_t width, size_t columns, const cudaStream_t *stream) {
    if (columns == 1 || (target_pitch == width && source_pitch == width))
        return copy_run(target, source, width * columns, stream);
    if (target_pitch <= INT32_MAX && source_pitch <= INT32_MAX) /* CUDA's limit on a pitch */
        return stream ? cudaMemcpy2DAsync(target, target_pitch, source, source_pitch, width, columns, cudaMemcpyDefault,
                                          *stream)
                      : cudaMemcpy2D(target, target_pitch, source, source_pitch, width, columns, cudaMemcpyDefault);
    cudaError_t error = cudaSuccess;
    for (size_t column = 0; column < columns && !error; column++)
        error = copy_run(target + column * target_pitch, source + column * source_pitch, width, stream);
    return error;
}

/* The statuses are those that cuBLAS gives: it leaves some mistakes for CUDA's copy to find. */
cublasStatus_t cx_abi_copy_matrix(int64_t rows, int64_t columns, int64_t element_bytes, const void *source,
                                  int64_t source_ld, void *target, int64_t target_ld, const cudaStream_t *stream) {
    if (rows < 0 || columns < 0 || element_bytes <= 0 || source_ld <= 0 || target_ld <= 0)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE,
                       "a transfer needs sizes that are not negative, and a positive element size and strides");
    if (rows == 0 || columns == 0)
        return CUBLAS_STATUS_SUCCESS;
    if (source_ld < rows || target_ld < rows)
        return cx_fail(CUBLAS_STATUS_MAPPING_ERROR,
                       "a transfer's leading dimensions must be at least its number of rows");
    if (!source || !target)
        return cx_fail(CUBLAS_STATUS_MAPPING_ERROR, "a transfer's %s is NULL", source ? "target" : "source");
    const size_t size = (size_t)element_bytes;
    const cudaError_t error = copy_columns(target, (size_t)target_ld * size, source, (size_t)source_ld * size,
                                           (size_t)rows * size, (size_t)columns, stream);
    return error ? cx_fail(CUBLAS_STATUS_MAPPING_ERROR, "could not copy between host and device: %s",
                           cudaGetErrorString(error))
                 : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cx_abi_copy_vector(int64_t n, int64_t element_bytes, const void *source, int64_t source_step,
                                  void *target, int64_t target_step, const cudaStream_t *stream) {
    const cublasStatus_t status =
        cx_abi_copy_matrix(1, n < 0 ? 0 : n, element_bytes, source, source_step, target, target_step, stream);
    return !status && n < 0 ? cx_fail(CUBLAS_STATUS_MAPPING_ERROR, "a transfer's n must not be negative") : status;
}
