#include "blas/types.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *name;
    uint8_t part_bytes, parts, fraction_bits;
} type_facts;

static const type_facts types[] = {
    [CUDA_R_32F] = {"float", 4, 1, 23},         [CUDA_R_64F] = {"double", 8, 1, 52},
    [CUDA_C_32F] = {"complex float", 4, 2, 23}, [CUDA_C_64F] = {"complex double", 8, 2, 52},
    [CUDA_R_16F] = {"half", 2, 1, 10},          [CUDA_R_16BF] = {"bfloat16", 2, 1, 7},
    [CUDA_R_8F_E4M3] = {"fp8 e4m3", 1, 1, 3},   [CUDA_R_8F_E5M2] = {"fp8 e5m2", 1, 1, 2},
};

const char *cx_type_name(cudaDataType type) {
    return CUBLASX_IS_ELEMENT(type) ? types[type].name : "not an element type";
}

size_t cx_size_of(cudaDataType type) {
    return (size_t)types[type].part_bytes * types[type].parts;
}

size_t cx_alignment_of(cudaDataType type) {
    return types[type].part_bytes;
}

cudaDataType cx_compute_type(cudaDataType type) {
    return CUBLASX_COMPUTE_TYPE(type);
}

cudaDataType cx_real_type(cudaDataType type) {
    return CUBLASX_REAL_TYPE(type);
}

static uint64_t sign_bit(cudaDataType type) {
    return UINT64_C(1) << (8 * types[type].part_bytes - 1);
}

static uint64_t exponent_bias(cudaDataType type) {
    return (sign_bit(type) >> (types[type].fraction_bits + 1)) - 1;
}

static bool has_real_bits(const void *value, cudaDataType type, uint64_t real_bits) {
    const size_t bytes = types[type].part_bytes;
    for (size_t part = 0; part < types[type].parts; part++) {
        uint64_t bits = 0;
        memcpy(&bits, (const char *)value + part * bytes, bytes);
        if ((bits == sign_bit(type) ? 0 : bits) != (part ? 0 : real_bits))
            return false;
    }
    return true;
}

bool cx_is_zero(const void *value, cudaDataType type) {
    return has_real_bits(value, type, 0);
}

bool cx_is_one(const void *value, cudaDataType type) {
    return has_real_bits(value, type, exponent_bias(type) << types[type].fraction_bits);
}

/* To nearest, ties to even. What is too large becomes Inf, or NaN in e4m3. */
static uint64_t narrow_bits(float value, cudaDataType type) {
    const int fraction_bits = types[type].fraction_bits, least = 1 - (int)exponent_bias(type);
    const uint64_t nan = sign_bit(type) - 1,
                   overflow = type == CUDA_R_8F_E4M3 ? nan : sign_bit(type) - (1U << fraction_bits);
    const uint64_t sign = signbit(value) ? sign_bit(type) : 0;
    if (!isfinite(value))
        return isnan(value) ? nan : sign | overflow;
    const int exponent = value == 0 || ilogbf(value) < least ? least : ilogbf(value);
    const uint64_t significand = (uint64_t)nearbyint(ldexp(fabsf(value), fraction_bits - exponent));
    const uint64_t bits = ((uint64_t)(exponent - least) << fraction_bits) + significand;
    return sign | (bits < overflow ? bits : overflow);
}

void cx_store_result(void *result, cudaDataType type, const double *parts) {
    if (CUBLASX_IS_NARROW(type))
        memcpy(result, &(uint64_t){narrow_bits((float)parts[0], type)}, cx_size_of(type));
    else if (types[type].part_bytes == sizeof(float))
        memcpy(result, (float[]){(float)parts[0], (float)parts[types[type].parts - 1]}, cx_size_of(type));
    else
        memcpy(result, parts, cx_size_of(type));
}
