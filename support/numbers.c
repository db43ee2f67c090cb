#include "numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const number_format number_formats[FORMAT_COUNT_WITH_INTEGERS] = {
    {CUDA_R_32F, "s", 4, 8, 23},       {CUDA_R_64F, "d", 8, 11, 52},      {CUDA_C_32F, "c", 8, 8, 23},
    {CUDA_C_64F, "z", 16, 11, 52},     {CUDA_R_16F, "h", 2, 5, 10},       {CUDA_R_16BF, "b", 2, 8, 7},
    {CUDA_R_8F_E4M3, "e4m3", 1, 4, 3}, {CUDA_R_8F_E5M2, "e5m2", 1, 5, 2}, {CUDA_R_8I, "i8", 1, 0, 0},
    {CUDA_C_8I, "ci8", 2, 0, 0},       {CUDA_R_32I, "i32", 4, 0, 0},
};

const number_format *format_of(cudaDataType type) {
    const number_format *format = number_formats;
    while (format->type != type)
        format++;
    return format;
}

cudaDataType real_type_of(cudaDataType type) {
    return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type == CUDA_C_8I ? CUDA_R_8I : type;
}

cudaDataType compute_type_of(cudaDataType type) {
    return CUBLASX_IS_NARROW(type) ? CUDA_R_32F : type;
}

bool is_integer(cudaDataType type) {
    return format_of(type)->exponent_bits == 0;
}

bool is_complex(cudaDataType type) {
    return real_type_of(type) != type;
}

static int least_exponent(const number_format *format) {
    return 2 - (1 << (format->exponent_bits - 1));
}

double epsilon_of(cudaDataType type) {
    return is_integer(type) ? 0 : ldexp(1, -format_of(type)->fraction_bits);
}

double least_of(cudaDataType type) {
    return is_integer(type) ? 0 : ldexp(epsilon_of(type), least_exponent(format_of(type)));
}

static unsigned sign_bit(const number_format *format) {
    return 1U << (format->exponent_bits + format->fraction_bits);
}

/* The first pattern that is not a finite number: Inf, or NaN in e4m3. */
static unsigned overflow_bits(const number_format *format) {
    return sign_bit(format) - (format->type == CUDA_R_8F_E4M3 ? 1 : 1U << format->fraction_bits);
}

static unsigned encode_narrow(const number_format *format, double value) {
    if (isnan(value))
        return sign_bit(format) - 1;
    const int least = least_exponent(format),
              exponent = isinf(value) || fabs(value) < ldexp(1, least) ? least : ilogb(value);
    const double bits = ldexp(exponent - least, format->fraction_bits) +
                        nearbyint(ldexp(fabs(value), format->fraction_bits - exponent));
    return (unsigned)fmin(bits, overflow_bits(format)) | (signbit(value) ? sign_bit(format) : 0);
}

static double decode_narrow(const number_format *format, unsigned bits) {
    const unsigned magnitude = bits & (sign_bit(format) - 1), one = 1U << format->fraction_bits;
    if (magnitude > overflow_bits(format) || magnitude == sign_bit(format) - 1)
        return NAN;
    const int exponent = (int)(magnitude / one);
    const double value =
        magnitude == overflow_bits(format) ? INFINITY
        : exponent ? ldexp(one + magnitude % one, exponent - 1 + least_exponent(format) - format->fraction_bits)
                   : ldexp(magnitude, least_exponent(format) - format->fraction_bits);
    return bits & sign_bit(format) ? -value : value;
}

number make_number(double re, double im) {
    number value;
    memcpy(&value, (double[]){re, im}, sizeof value);
    return value;
}

static int64_t whole_part(double value) {
    return isnan(value) ? 0x5a5a5a5a : llrint(value);
}

void store_number(cudaDataType type, void *element, number value) {
    const number_format *format = format_of(type);
    if (type == CUDA_C_8I)
        memcpy(element, (uint8_t[]){(uint8_t)whole_part(creal(value)), (uint8_t)whole_part(cimag(value))},
               format->bytes);
    else if (is_integer(type))
        memcpy(element, &(int64_t){whole_part(creal(value))}, format->bytes);
    else if (CUBLASX_IS_NARROW(type))
        memcpy(element, &(unsigned){encode_narrow(format, creal(value))}, format->bytes);
    else if (real_type_of(type) == CUDA_R_32F)
        memcpy(element, (float[]){(float)creal(value), (float)cimag(value)}, format->bytes);
    else
        memcpy(element, &value, format->bytes);
}

number load_number(cudaDataType type, const void *element) {
    const number_format *format = format_of(type);
    union {
        unsigned narrow;
        int32_t whole;
        int8_t bytes[2];
        float singles[2];
        number doubles;
    } parts = {.doubles = 0};
    memcpy(&parts, element, format->bytes);
    if (is_integer(type))
        return type == CUDA_R_32I ? parts.whole : make_number(parts.bytes[0], parts.bytes[1]);
    if (CUBLASX_IS_NARROW(type))
        return decode_narrow(format, parts.narrow);
    return real_type_of(type) == CUDA_R_32F ? make_number(parts.singles[0], parts.singles[1]) : parts.doubles;
}

number round_number(cudaDataType type, number value) {
    unsigned char element[LARGEST_ELEMENT];
    store_number(type, element, value);
    return load_number(type, element);
}

static number complex_gelu(number x) {
    return x / 2 * (1 + ctanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
}

double gelu(double x) {
    return creal(complex_gelu(x));
}

/* An imaginary step needs no difference, so it loses no digits. */
double gelu_slope(double x) {
    const double step = 0x1p-60;
    return cimag(complex_gelu(x + step * I)) / step;
}

random_source seed_random(uint32_t seed) {
    return (random_source){{0x330e, (unsigned short)seed, (unsigned short)(seed >> 16)}};
}

double random_between(random_source *source, double low, double high) {
    return low + (high - low) * erand48(source->state);
}

int64_t random_integer(random_source *source, int64_t low, int64_t high) {
    return low + (int64_t)random_between(source, 0, (double)(high - low + 1));
}
