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
#include "own_types.h"
#endif

#endif
