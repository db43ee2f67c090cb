/* Checking operands, and putting them in the form that kernels take. */
#ifndef CUBLASX_OPERANDS_H
#define CUBLASX_OPERANDS_H

#include "blas/routine.h"
#include "blas/types.h"

/* The takes_types of most routines: one vector type, and a scalar that fits it. */
bool cx_scalar_fits_vectors(const cx_problem *problem);

/* Each of these returns false after recording INVALID_VALUE with the argument's name. */
bool cx_refuse(const cx_call *call, const char *name, int64_t value, const char *rule);
bool cx_accepts_vector(const cx_call *call, const char *name, const void *vector, cudaDataType type, int64_t n,
                       int64_t increment);
bool cx_accepts_matrix(const cx_call *call, const char *name, const void *matrix, cudaDataType type, int64_t m,
                       int64_t n, int64_t ld);
bool cx_accepts_scalar(const cx_call *call, const char *name, const void *scalar, cudaDataType type);
bool cx_accepts_result(const cx_call *call, const void *result, cudaDataType type);

/* The address of element 0: with a negative increment, the highest one. */
void *cx_first_element(const void *vector, cudaDataType type, int64_t n, int64_t increment);

/* Copies a host scalar, so that the caller may change it as soon as the call returns. */
cx_scalar cx_scalar_from(const cx_call *call, const void *scalar, cudaDataType type);

/* False for a scalar on the device, whose value only the kernel learns. */
bool cx_is_known_zero(const cx_call *call, const void *scalar, cudaDataType type);
bool cx_is_known_one(const cx_call *call, const void *scalar, cudaDataType type);

#endif
