/* Stands in for NVIDIA's header of this name; see cublas_v2.h beside it. */
#ifndef CUBLASX_COMPAT_CUBLASLT_H
#define CUBLASX_COMPAT_CUBLASLT_H

#include <stdio.h>

#include "cublas_v2.h"
#include <cublasx/symbols/cublasLt_constants.def>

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

#ifdef __cplusplus
extern "C" {
#endif

#define CX_SECTIONS (CX_LT | (CUBLAS_VER_MAJOR >= 13 ? CX_LT_OF_CUDA_13 : 0))
#include <cublasx/symbols/prototypes.h>

#ifdef __cplusplus
}
#endif

/* The library takes a descriptor's size beside it. */
#define cublasLtMatrixLayoutInit(it, ...) cublasLtMatrixLayoutInit_internal(it, sizeof *(it), __VA_ARGS__)
#define cublasLtMatmulDescInit(it, ...) cublasLtMatmulDescInit_internal(it, sizeof *(it), __VA_ARGS__)
#define cublasLtMatrixTransformDescInit(it, ...) cublasLtMatrixTransformDescInit_internal(it, sizeof *(it), __VA_ARGS__)
#define cublasLtMatmulPreferenceInit(it) cublasLtMatmulPreferenceInit_internal(it, sizeof *(it))
#define cublasLtEmulationDescInit(it) cublasLtEmulationDescInit_internal(it, sizeof *(it))

#endif
