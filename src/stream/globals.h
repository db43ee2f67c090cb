/* Variables that the kernels' code defines on the device. */
#ifndef CUBLASX_GLOBALS_H
#define CUBLASX_GLOBALS_H

#include <cuda_runtime_api.h>

#include "stream/driver.h"

/* Its address in the current context. */
static inline cublasStatus_t cx_find_global(const void *symbol, void **address) {
    const CUstreamCaptureMode mode = cx_ignore_captures();
    const cudaError_t error = cudaGetSymbolAddress(address, symbol);
    cx_heed_captures(mode);
    return cx_runtime_result(error, "load a constant");
}

#endif
