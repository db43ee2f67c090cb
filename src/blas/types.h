/* The types of elements and scalars, as the host sees them. But for cx_type_name, these need a type from the table.
 * What every call uses is inline. */
#ifndef CUBLASX_TYPES_H
#define CUBLASX_TYPES_H

#include <string.h>

#include "cublasx.h"

typedef struct {
    const char *name;
    uint8_t bytes, part_bytes, fraction_bits; /* an integer has no fraction */
} cx_type_facts;

extern const cx_type_facts cx_types[];

const char *cx_type_name(cudaDataType type);

static inline size_t cx_size_of(cudaDataType type) {
    return cx_types[type].bytes;
}

/* A complex number's is that of its parts. */
static inline size_t cx_alignment_of(cudaDataType type) {
    return cx_types[type].part_bytes;
}

static inline cudaDataType cx_compute_type(cudaDataType type) {
    return CUBLASX_COMPUTE_TYPE(type);
}

static inline cudaDataType cx_real_type(cudaDataType type) {
    return CUBLASX_REAL_TYPE(type);
}

/* The first bytes at `value`, up to eight. Each copy has a fixed size, which makes it one load. */
static inline uint64_t cx_bits_at(const void *value, size_t bytes) {
    uint64_t eight = 0;
    uint32_t four = 0;
    uint16_t two = 0;
    switch (bytes) {
    case 1: return *(const uint8_t *)value;
    case 2: memcpy(&two, value, sizeof two); return two;
    case 4: memcpy(&four, value, sizeof four); return four;
    default: memcpy(&eight, value, sizeof eight); return eight;
    }
}

/* Zeros of either sign are equal. */
bool cx_is_zero(const void *value, cudaDataType type);
bool cx_is_one(const void *value, cudaDataType type);

/* Of a real type that is neither fp8 nor an integer. */
double cx_load_real(const void *value, cudaDataType type);

/* Rounds one part, or two for a complex type, as a kernel would: to the compute type, and from there to `type`, which
 * is not an integer. */
void cx_store_result(void *result, cudaDataType type, const double *parts);

#endif
