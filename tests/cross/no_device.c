/* A machine with a CUDA 13 driver and no GPU. That is enough for the loader and the facades. */
#include <cuda_runtime_api.h>

#include "batched.h"
#include "level2.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

cudaError_t cudaDriverGetVersion(int *version) {
    return *version = 13000, cudaSuccess;
}
const char *cudaGetErrorString(cudaError_t error) {
    return "there is no GPU";
}

#define WITHOUT_A_GPU(function, ...)                                                                                   \
    cudaError_t function(__VA_ARGS__) {                                                                                \
        return cudaErrorNoDevice;                                                                                      \
    }
WITHOUT_A_GPU(cudaGetDeviceCount, int *count)
WITHOUT_A_GPU(cudaGetDevice, int *device)
WITHOUT_A_GPU(cudaSetDevice, int device)
WITHOUT_A_GPU(cudaGetFuncBySymbol, cudaFunction_t *function, const void *entry)
WITHOUT_A_GPU(cudaGetSymbolAddress, void **address, const void *symbol)
WITHOUT_A_GPU(cudaGetDriverEntryPointByVersion, const char *name, void **function, unsigned version,
              unsigned long long flags, enum cudaDriverEntryPointQueryResult *found)
WITHOUT_A_GPU(cudaMemcpy, void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
WITHOUT_A_GPU(cudaMemcpyAsync, void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream)
WITHOUT_A_GPU(cudaMemcpy2D, void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
              enum cudaMemcpyKind kind)
WITHOUT_A_GPU(cudaMemcpy2DAsync, void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
              size_t height, enum cudaMemcpyKind kind, cudaStream_t stream)

#define NO_KERNEL(name, ...)                                                                                           \
    const void *name(__VA_ARGS__) {                                                                                    \
        return nullptr;                                                                                                \
    }
#define NO_VECTOR_KERNEL(name) NO_KERNEL(name, cudaDataType type, bool packed)
#define NO_PRODUCT_KERNEL(name) NO_KERNEL(name, cx_arithmetic arithmetic, int rows, int columns)
#define NO_MATRIX_KERNEL(name) NO_KERNEL(name, cudaDataType type)
NO_KERNEL(cx_ones_symbol, void)
NO_KERNEL(cx_trsm_kernel, cudaDataType type, int most_order)
CX_KERNELS(NO_VECTOR_KERNEL)
CX_PRODUCT_KERNELS(NO_PRODUCT_KERNEL)
CX_MATRIX_KERNELS(NO_MATRIX_KERNEL)
CX_BAND_KERNELS(NO_VECTOR_KERNEL)
CX_BATCHED_KERNELS(NO_VECTOR_KERNEL)
/* NOLINTEND(misc-unused-parameters) */
