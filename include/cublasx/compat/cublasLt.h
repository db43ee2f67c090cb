/* Stands in for NVIDIA's header of this name; see cublas_v2.h beside it. */
#ifndef CUBLASX_COMPAT_CUBLASLT_H
#define CUBLASX_COMPAT_CUBLASLT_H

#include <stdio.h>

#include "../lt_types.h"
#include "cublas_v2.h"
#include <cublasx/symbols/cublasLt_constants.def>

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
