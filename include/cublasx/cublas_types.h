/* cuBLAS's types: NVIDIA's declarations where its header exists, and binary-compatible ones where it does not. */
#ifndef CUBLASX_CUBLAS_TYPES_H
#define CUBLASX_CUBLAS_TYPES_H

#include <cuComplex.h>
#include <driver_types.h>
#include <library_types.h>

/* Define CUBLASX_OWN_TYPES to keep NVIDIA's header out, for example one left over from another CUDA release. */
#if !defined(CUBLAS_API_H_) && !defined(CUBLASX_OWN_TYPES) && defined(__has_include)
#if __has_include(<cublas_api.h>)
#include <cublas_v2.h>
#endif
#endif

#ifndef CUBLAS_API_H_

typedef struct cublasContext *cublasHandle_t;

typedef enum {
    CUBLAS_STATUS_SUCCESS = 0,
    CUBLAS_STATUS_NOT_INITIALIZED = 1,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_ARCH_MISMATCH = 8,
    CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_INTERNAL_ERROR = 14,
    CUBLAS_STATUS_NOT_SUPPORTED = 15,
    CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;

typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;

typedef enum {
    CUBLAS_DEFAULT_MATH,
    CUBLAS_TENSOR_OP_MATH,
    CUBLAS_PEDANTIC_MATH,
    CUBLAS_TF32_TENSOR_OP_MATH,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

#endif
#endif
