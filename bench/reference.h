#ifndef CUBLASX_BENCH_REFERENCE_H
#define CUBLASX_BENCH_REFERENCE_H

#include "numbers.h"

/* A sum, with the sum of its terms' squared sizes: rounding errors on random data grow like the root of that. */
typedef struct {
    long double _Complex value;
    double squares;
} reference;

static inline void add_term(reference *sum, number a, number b) {
    const double re = creal(a) * creal(b) - cimag(a) * cimag(b), im = creal(a) * cimag(b) + cimag(a) * creal(b);
    sum->value += re + im * I;
    sum->squares += re * re + im * im;
}

#endif
