/* Elements of every type on the host, and seeded random numbers. The tests and the benchmark share this; it is written
 * from the formats' definitions and uses none of the kernels' conversions. */
#ifndef CUBLASX_SUPPORT_NUMBERS_H
#define CUBLASX_SUPPORT_NUMBERS_H

#include <complex.h>
#include <stddef.h>
#include <stdint.h>

#include "cublasx.h"

typedef double _Complex number;

typedef struct {
    cudaDataType type;
    const char *code; /* as in a benchmark case */
    size_t bytes;
    int exponent_bits, fraction_bits; /* 0 in an integer */
} number_format;

/* The element types come first, and then the integers that only gemm takes. */
enum { FORMAT_COUNT = 8, FORMAT_COUNT_WITH_INTEGERS = 11, LARGEST_ELEMENT = 16 };
extern const number_format number_formats[FORMAT_COUNT_WITH_INTEGERS];

const number_format *format_of(cudaDataType type);
cudaDataType real_type_of(cudaDataType type);
cudaDataType compute_type_of(cudaDataType type);

bool is_integer(cudaDataType type);
bool is_complex(cudaDataType type);

/* The gap between 1 and the next number, and the least positive number. Both are 0 for integers, which are exact. */
double epsilon_of(cudaDataType type);
double least_of(cudaDataType type);

/* Rounds to nearest. Too large a value becomes Inf, or NaN where the type has no Inf; an integer wraps round, and takes
 * a large value for NaN. A real type takes the real part.
 */
void store_number(cudaDataType type, void *element, number value);
number load_number(cudaDataType type, const void *element);
number round_number(cudaDataType type, number value);

/* Keeps an Inf or NaN in one part out of the other, which re + im * I does not. */
number make_number(double re, double im);

/* In its tanh form. */
double gelu(double x);
double gelu_slope(double x);

typedef struct {
    unsigned short state[3];
} random_source;

random_source seed_random(uint32_t seed);
double random_between(random_source *source, double low, double high);
int64_t random_integer(random_source *source, int64_t low, int64_t high); /* both ends included */

#endif
