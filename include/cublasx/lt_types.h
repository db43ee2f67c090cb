/* The types of cuBLASLt that are not enumerations, declared to be binary-compatible with NVIDIA's. */
#ifndef CUBLASX_LT_TYPES_H
#define CUBLASX_LT_TYPES_H

#include <stddef.h>
#include <stdint.h>

#include "own_types.h"

/* A descriptor may live on the caller's stack. These have room for every release up to 13.11. */
#define CUBLASX_DESCRIPTOR_(name, words)                                                                               \
    typedef struct {                                                                                                   \
        uint64_t data[words];                                                                                          \
    } name##Opaque_t, *name##_t
CUBLASX_DESCRIPTOR_(cublasLtMatrixLayout, 14);
CUBLASX_DESCRIPTOR_(cublasLtMatmulDesc, 32);
CUBLASX_DESCRIPTOR_(cublasLtMatrixTransformDesc, 8);
CUBLASX_DESCRIPTOR_(cublasLtMatmulPreference, 12);
CUBLASX_DESCRIPTOR_(cublasLtEmulationDesc, 8);
#undef CUBLASX_DESCRIPTOR_

typedef struct cublasLtContext *cublasLtHandle_t;
typedef uint64_t cublasLtNumericalImplFlags_t;
typedef void (*cublasLtLoggerCallback_t)(int level, const char *function, const char *message);

typedef struct {
    uint64_t data[8];
} cublasLtMatmulAlgo_t;

typedef struct {
    cublasLtMatmulAlgo_t algo;
    size_t workspaceSize;
    cublasStatus_t state;
    float wavesCount;
    int reserved[4];
} cublasLtMatmulHeuristicResult_t;

#endif
