/* Checking operands, and putting them in the form that kernels take. */
#ifndef CUBLASX_OPERANDS_H
#define CUBLASX_OPERANDS_H

#include "blas/routine.h"
#include "blas/types.h"

/* The takes_types of most routines: one vector type, and a scalar that fits it. */
bool cx_scalar_fits_vectors(const cx_problem *problem);

/* Each of these returns false after recording INVALID_VALUE with the argument's name. */
bool cx_refuse(const cx_call *call, const char *name, int64_t value, const char *rule);
bool cx_refuse_because(const cx_call *call, const char *name, const char *fault);
bool cx_accepts_pointer(const cx_call *call, const char *name, const void *pointer, cudaDataType type);
bool cx_accepts_vector(const cx_call *call, const char *name, const void *vector, cudaDataType type, int64_t n,
                       int64_t increment);
bool cx_accepts_matrix(const cx_call *call, const char *name, const void *matrix, cudaDataType type, int64_t m,
                       int64_t n, int64_t ld);
bool cx_accepts_result(const cx_call *call, const void *result, cudaDataType type);

/* The address of element 0: with a negative increment, the highest one. */
void *cx_first_element(const void *vector, cudaDataType type, int64_t n, int64_t increment);

#endif
