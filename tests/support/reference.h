/* What trials are made of: random operands, sums in long double, and comparison with them. */
#ifndef CUBLASX_TESTS_REFERENCE_H
#define CUBLASX_TESTS_REFERENCE_H

#include "support/trials.h"

typedef long double _Complex precise;

/* A sum, with the sum of its terms' sizes to bound its rounding errors. */
typedef struct {
    precise value;
    long double size;
} reference;

void add_term(reference *sum, precise a, precise b);
reference dot_of(const operand *x, const operand *y, bool conjugate);
reference norm_of(const operand *x);
reference *new_sums(int64_t n);
reference *gemv_sums(const trial *given, number a, const operand *A, const operand *x, number b, const operand *y);

bool is_near(cudaDataType type, number got, reference sum, bool exact);
void expect(const trial *given, const char *routine, int64_t index, cudaDataType type, number got, reference sum,
            bool exact);

/* Frees `sums`, and leaves what was computed in output->values. */
void expect_elements(const trial *given, const char *routine, operand *output, reference *sums);

/* random_x also sets the handle's pointer mode. */
operand *random_x(const trial *given, operand_role role, int64_t n);
operand *random_y(const trial *given, operand_role role, int64_t n);
operand *random_matrix(const trial *given);

/* NaN where beta is zero. */
operand *y_for_beta(const trial *given, int64_t n);

#endif
