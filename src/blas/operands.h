/* Checking operands, and putting them in the form that kernels take. */
#ifndef CUBLASX_OPERANDS_H
#define CUBLASX_OPERANDS_H

#include <math.h>

#include "blas/routine.h"
#include "blas/types.h"

/* Each of these returns false after recording INVALID_VALUE with the argument's name. */
bool cx_refuse(const cx_call *call, const char *name, int64_t value, const char *rule);
bool cx_refuse_because(const cx_call *call, const char *name, const char *fault);

static inline bool cx_accepts_operation(const cx_call *call, const char *name, cublasOperation_t operation) {
    return (unsigned)operation <= CUBLAS_OP_C ||
           cx_refuse(call, name, (int)operation, "be CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C");
}

static inline bool cx_accepts_size(const cx_call *call, const char *name, int64_t size) {
    return size >= 0 || cx_refuse(call, name, size, "not be negative");
}

static inline bool cx_accepts_leading(const cx_call *call, const char *name, int64_t ld, int64_t rows) {
    return (ld >= 1 && ld >= rows) ||
           cx_refuse(call, name, ld, "be at least 1, and at least the number of rows that the matrix is stored with");
}

bool cx_accepts_triangle(const cx_call *call, cublasSideMode_t side, cublasFillMode_t uplo, cublasDiagType_t diag);

static inline bool cx_accepts_pointer(const cx_call *call, const char *name, const void *pointer, cudaDataType type) {
    if (!pointer)
        return cx_refuse_because(call, name, "is NULL");
    return ((uintptr_t)pointer & (cx_alignment_of(type) - 1)) == 0 ||
           cx_refuse_because(call, name, "is not aligned for its type");
}

/* No GPU has more address space than this, and below it no offset overflows. */
static inline bool cx_accepts_extent(const cx_call *call, const char *name, double elements, cudaDataType type) {
    return elements * (double)(int)cx_size_of(type) < 0x1p57 ||
           cx_refuse_because(call, name, "would be larger than any memory with these sizes and strides");
}

static inline bool cx_accepts_vector(const cx_call *call, const char *name, const void *vector, cudaDataType type,
                                     int64_t n, int64_t increment) {
    return cx_accepts_pointer(call, name, vector, type) &&
           cx_accepts_extent(call, name, (double)(n - 1) * (increment ? fabs((double)increment) : 1), type);
}

static inline bool cx_accepts_matrix(const cx_call *call, const char *name, const void *matrix, cudaDataType type,
                                     int64_t m, int64_t n, int64_t ld) {
    return cx_accepts_pointer(call, name, matrix, type) &&
           cx_accepts_extent(call, name, (double)(n - 1) * (double)ld + (double)m, type);
}

static inline bool cx_accepts_result(const cx_call *call, const void *result, cudaDataType type) {
    return cx_accepts_pointer(call, "result", result, type);
}

/* Both cut what they take from the call's workspace. The second fails with ALLOC_FAILED if there is no memory. */
cx_temporary cx_try_temporary(cx_call *call, size_t bytes);
cublasStatus_t cx_need_temporary(cx_call *call, size_t bytes, cx_temporary *taken);

static inline void *cx_element_after(const void *first, size_t index, cudaDataType type) {
    return (char *)first + index * cx_size_of(type);
}

/* The address of element 0: with a negative increment, the highest one. */
static inline void *cx_first_element(const void *vector, cudaDataType type, int64_t n, int64_t increment) {
    return (char *)vector + (increment < 0 ? (1 - n) * increment * (int64_t)cx_size_of(type) : 0);
}

#endif
