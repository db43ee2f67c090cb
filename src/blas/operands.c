#include "blas/operands.h"

#include <inttypes.h>

#include "report/report.h"

bool cx_scalar_fits_vectors(const cx_problem *problem) {
    return CUBLASX_SCALAR_FITS(problem->vector_type, problem->scalar_type);
}

bool cx_refuse_because(const cx_call *call, const char *name, const char *fault) {
    cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: %s %s", call->routine, name, fault);
    return false;
}

bool cx_refuse(const cx_call *call, const char *name, int64_t value, const char *rule) {
    cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: %s is %" PRId64 ", but must %s", call->routine, name, value, rule);
    return false;
}

bool cx_accepts_pointer(const cx_call *call, const char *name, const void *pointer, cudaDataType type) {
    if (!pointer)
        return cx_refuse_because(call, name, "is NULL");
    return ((uintptr_t)pointer & (cx_alignment_of(type) - 1)) == 0 ||
           cx_refuse_because(call, name, "is not aligned for its type");
}

/* No GPU has more address space than this, and below it no offset overflows. */
static bool accepts_extent(const cx_call *call, const char *name, double elements, cudaDataType type) {
    return elements * (double)cx_size_of(type) < 0x1p57 ||
           cx_refuse_because(call, name, "would be larger than any memory with these sizes and strides");
}

bool cx_accepts_vector(const cx_call *call, const char *name, const void *vector, cudaDataType type, int64_t n,
                       int64_t increment) {
    const double stride = increment < 0 ? -(double)increment : increment ? (double)increment : 1;
    return cx_accepts_pointer(call, name, vector, type) && accepts_extent(call, name, (double)(n - 1) * stride, type);
}

bool cx_accepts_matrix(const cx_call *call, const char *name, const void *matrix, cudaDataType type, int64_t m,
                       int64_t n, int64_t ld) {
    return cx_accepts_pointer(call, name, matrix, type) &&
           accepts_extent(call, name, (double)(n - 1) * (double)ld + (double)m, type);
}

bool cx_accepts_result(const cx_call *call, const void *result, cudaDataType type) {
    return cx_accepts_pointer(call, "result", result, type);
}

void *cx_first_element(const void *vector, cudaDataType type, int64_t n, int64_t increment) {
    return (char *)vector + (increment < 0 ? (1 - n) * increment * (int64_t)cx_size_of(type) : 0);
}
