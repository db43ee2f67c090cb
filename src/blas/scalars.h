/* Checking scalars, and putting them in the form that kernels take. In a fused call, `scalar` points to a
 * cublasx_scalar, and `type` is the one that the vectors compute in. */
#ifndef CUBLASX_SCALARS_H
#define CUBLASX_SCALARS_H

#include "blas/operands.h"

/* False after recording INVALID_VALUE with the argument's name. */
bool cx_accepts_scalar(const cx_call *call, const char *name, const void *scalar, cudaDataType type);

/* Copies a host scalar, so that the caller may change it as soon as the call returns. */
cx_scalar cx_scalar_from(const cx_call *call, const void *scalar, cudaDataType type);

/* False for a scalar on the device, whose value only the kernel learns. */
bool cx_is_known_zero(const cx_call *call, const void *scalar, cudaDataType type);
bool cx_is_known_one(const cx_call *call, const void *scalar, cudaDataType type);

#endif
