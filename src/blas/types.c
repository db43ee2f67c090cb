#include "blas/types.h"

#include <math.h>

const cx_type_facts cx_types[] = {
    [CUDA_R_32F] = {"float", 4, 4, 23},
    [CUDA_R_64F] = {"double", 8, 8, 52},
    [CUDA_C_32F] = {"complex float", 8, 4, 23},
    [CUDA_C_64F] = {"complex double", 16, 8, 52},
    [CUDA_R_16F] = {"half", 2, 2, 10},
    [CUDA_R_16BF] = {"bfloat16", 2, 2, 7},
    [CUDA_R_8F_E4M3] = {"fp8 e4m3", 1, 1, 3},
    [CUDA_R_8F_E5M2] = {"fp8 e5m2", 1, 1, 2},
    [CUDA_R_8I] = {"int8", 1, 1, 0},
    [CUDA_C_8I] = {"complex int8", 2, 1, 0},
    [CUDA_R_32I] = {"int32", 4, 4, 0},
    [CUDA_R_64I] = {"int64", 8, 8, 0},
};

const char *cx_type_name(cudaDataType type) {
    return (size_t)type < sizeof cx_types / sizeof *cx_types && cx_types[type].name ? cx_types[type].name
                                                                                    : "not an element type";
}

static uint64_t sign_bit(cudaDataType type) {
    return UINT64_C(1) << (8 * cx_types[type].part_bytes - 1);
}

static uint64_t exponent_bias(cudaDataType type) {
    return (sign_bit(type) >> (cx_types[type].fraction_bits + 1)) - 1;
}

static bool is_zero_part(const void *part, cudaDataType type) {
    const uint64_t bits = cx_bits_at(part, cx_types[type].part_bytes);
    return bits == 0 || (bits == sign_bit(type) && cx_types[type].fraction_bits);
}

static bool is_real(const void *value, cudaDataType type) {
    return cx_types[type].bytes == cx_types[type].part_bytes ||
           is_zero_part((const char *)value + cx_types[type].part_bytes, type);
}

bool cx_is_zero(const void *value, cudaDataType type) {
    return is_zero_part(value, type) && is_real(value, type);
}

bool cx_is_one(const void *value, cudaDataType type) {
    const uint64_t one = cx_types[type].fraction_bits ? exponent_bias(type) << cx_types[type].fraction_bits : 1;
    return cx_bits_at(value, cx_types[type].part_bytes) == one && is_real(value, type);
}

/* To nearest, ties to even. What is too large becomes Inf, or NaN in e4m3. */
static uint64_t narrow_bits(float value, cudaDataType type) {
    const int fraction_bits = cx_types[type].fraction_bits, least = 1 - (int)exponent_bias(type);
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

double cx_load_real(const void *value, cudaDataType type) {
    if (!CUBLASX_IS_16BIT(type))
        return type == CUDA_R_32F ? *(const float *)value : *(const double *)value;
    const int fraction_bits = cx_types[type].fraction_bits, bias = (int)exponent_bias(type);
    const unsigned bits = *(const uint16_t *)value, fraction = bits & ((1U << fraction_bits) - 1);
    const int exponent = (int)(bits >> fraction_bits) & (2 * bias + 1);
    const double size = exponent > 2 * bias ? (fraction ? NAN : INFINITY)
                        : exponent          ? ldexp(fraction | 1U << fraction_bits, exponent - bias - fraction_bits)
                                            : ldexp(fraction, 1 - bias - fraction_bits);
    return bits & sign_bit(type) ? -size : size;
}

void cx_store_result(void *result, cudaDataType type, const double *parts) {
    if (CUBLASX_IS_NARROW(type))
        memcpy(result, &(uint64_t){narrow_bits((float)parts[0], type)}, cx_size_of(type));
    else if (cx_real_type(type) == CUDA_R_32F)
        memcpy(result, (float[]){(float)parts[0], (float)parts[type == CUDA_C_32F]},
               sizeof(float) << (type == CUDA_C_32F));
    else
        memcpy(result, parts, sizeof(double) << (type == CUDA_C_64F));
}
