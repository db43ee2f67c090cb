#include "blas/operands.h"

#include <inttypes.h>
#include <string.h>

#include "report/report.h"
#include "stream/memory.h"

typedef struct {
    const char *name;
    uint8_t part_bytes, parts;
    uint64_t one; /* the bits of 1 in one part */
} type_facts;

static const type_facts types[] = {
    [CUDA_R_32F] = {"float", 4, 1, 0x3f800000},
    [CUDA_R_64F] = {"double", 8, 1, 0x3ff0000000000000},
    [CUDA_C_32F] = {"complex float", 4, 2, 0x3f800000},
    [CUDA_C_64F] = {"complex double", 8, 2, 0x3ff0000000000000},
    [CUDA_R_16F] = {"half", 2, 1, 0x3c00},
    [CUDA_R_16BF] = {"bfloat16", 2, 1, 0x3f80},
    [CUDA_R_8F_E4M3] = {"fp8 e4m3", 1, 1, 0x38},
    [CUDA_R_8F_E5M2] = {"fp8 e5m2", 1, 1, 0x3c},
};

size_t cx_size_of(cudaDataType type) {
    return (size_t)types[type].part_bytes * types[type].parts;
}

size_t cx_alignment_of(cudaDataType type) {
    return types[type].part_bytes;
}

cudaDataType cx_compute_type(cudaDataType type) {
    return CUBLASX_IS_NARROW(type) ? CUDA_R_32F : type;
}

const char *cx_type_name(cudaDataType type) {
    return CUBLASX_IS_ELEMENT(type) ? types[type].name : "not an element type";
}

bool cx_scalar_fits_vectors(const cx_problem *problem) {
    return CUBLASX_SCALAR_FITS(problem->vector_type, problem->scalar_type);
}

static bool refuse_pointer(const cx_call *call, const char *name, const char *fault) {
    cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: %s %s", call->routine, name, fault);
    return false;
}

bool cx_refuse(const cx_call *call, const char *name, int64_t value, const char *rule) {
    cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: %s is %" PRId64 ", but must %s", call->routine, name, value, rule);
    return false;
}

static bool accepts_pointer(const cx_call *call, const char *name, const void *pointer, cudaDataType type) {
    if (!pointer)
        return refuse_pointer(call, name, "is NULL");
    return ((uintptr_t)pointer & (cx_alignment_of(type) - 1)) == 0 ||
           refuse_pointer(call, name, "is not aligned for its type");
}

/* No GPU has more address space than this, and below it no offset overflows. */
static bool accepts_extent(const cx_call *call, const char *name, double elements, cudaDataType type) {
    return elements * (double)cx_size_of(type) < 0x1p57 ||
           refuse_pointer(call, name, "would be larger than any memory with these sizes and strides");
}

bool cx_accepts_vector(const cx_call *call, const char *name, const void *vector, cudaDataType type, int64_t n,
                       int64_t increment) {
    const double stride = increment < 0 ? -(double)increment : increment ? (double)increment : 1;
    return accepts_pointer(call, name, vector, type) && accepts_extent(call, name, (double)(n - 1) * stride, type);
}

bool cx_accepts_matrix(const cx_call *call, const char *name, const void *matrix, cudaDataType type, int64_t m,
                       int64_t n, int64_t ld) {
    return accepts_pointer(call, name, matrix, type) &&
           accepts_extent(call, name, (double)(n - 1) * (double)ld + (double)m, type);
}

bool cx_accepts_scalar(const cx_call *call, const char *name, const void *scalar, cudaDataType type) {
    return accepts_pointer(call, name, scalar, type) &&
           (call->device_scalars || !cx_is_device_only(scalar) ||
            refuse_pointer(call, name, "is in device memory, but the handle's pointer mode is host"));
}

bool cx_accepts_result(const cx_call *call, const void *result, cudaDataType type) {
    return accepts_pointer(call, "result", result, type);
}

void *cx_first_element(const void *vector, cudaDataType type, int64_t n, int64_t increment) {
    return (char *)vector + (increment < 0 ? (1 - n) * increment * (int64_t)cx_size_of(type) : 0);
}

cx_scalar cx_scalar_from(const cx_call *call, const void *scalar, cudaDataType type) {
    cx_scalar value = {.type = (uint8_t)type, .on_device = call->device_scalars};
    if (value.on_device)
        value.bits[0] = (uintptr_t)scalar;
    else
        memcpy(value.bits, scalar, cx_size_of(type));
    return value;
}

/* Whether a host scalar's real part has these bits and its imaginary part is zero. Zeros of either sign are equal. */
static bool is_known(const cx_call *call, const void *scalar, cudaDataType type, uint64_t real_bits) {
    if (call->device_scalars)
        return false;
    const size_t bytes = types[type].part_bytes;
    for (size_t part = 0; part < types[type].parts; part++) {
        uint64_t bits = 0;
        memcpy(&bits, (const char *)scalar + part * bytes, bytes);
        if ((bits == UINT64_C(1) << (8 * bytes - 1) ? 0 : bits) != (part ? 0 : real_bits))
            return false;
    }
    return true;
}

bool cx_is_known_zero(const cx_call *call, const void *scalar, cudaDataType type) {
    return is_known(call, scalar, type, 0);
}

bool cx_is_known_one(const cx_call *call, const void *scalar, cudaDataType type) {
    return is_known(call, scalar, type, types[type].one);
}
