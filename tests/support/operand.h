/* Vectors, matrices and scalars in device memory, each between guard bands and with a copy on the host.
 *
 * Whatever is not an element (guards, gaps, padding) is NaN in an input and huge in an output, so a stray read spoils
 * the result and a stray write shows. Under AddressSanitizer the guards cannot even be read. With CUBLASX_TEST_FENCED
 * set, unmapped memory replaces one guard. */
#ifndef CUBLASX_TESTS_OPERAND_H
#define CUBLASX_TESTS_OPERAND_H

#include "support/harness.h"

typedef enum { INPUT, OUTPUT } operand_role;

typedef struct operand {
    cudaDataType type;
    operand_role role;
    int64_t rows, columns, increment, ld;
    int64_t items, stride; /* of a batch */
    size_t offset;         /* bytes past a 256-byte boundary */

    void *data;     /* what a routine is given */
    number *values; /* column by column and item by item, as uploaded or last fetched */

    unsigned char *image, *allocation;
    size_t bytes, before, after; /* of the allocation, and of its guards */
    struct operand *next;
} operand;

/* Elements start as NaN. An operand lasts until free_operands, which runs after each test. */
operand *new_vector(cudaDataType type, operand_role role, int64_t n, int64_t increment, size_t offset);
operand *new_matrix(cudaDataType type, int64_t m, int64_t n, int64_t ld, size_t offset);

/* The same from its fields as far as `offset`. No items means one. */
operand *new_operand(operand shape);

/* An array on the device of the addresses of a batch's items, from the last to the first. */
void *addresses_backwards(const operand *batch);

/* Fails if an input has changed or anything outside an output's elements has. */
void free_operands();

/* Rounds `values` to the type and copies them to the device. */
operand *upload(operand *vector);

typedef enum {
    SMALL_INTEGERS, /* every sum is exact, so results must be too */
    FRACTIONS       /* between -1 and 1; for an integer type, any int8 */
} fill_kind;

number random_number(cudaDataType type, fill_kind kind);
operand *fill_randomly(operand *vector, fill_kind kind);
operand *fill_with(operand *vector, number value);

/* A contiguous output holding these values. */
operand *vector_from(cudaDataType type, const number *values, size_t n);
#define VECTOR(type, ...) vector_from(type, (number[]){__VA_ARGS__}, COUNT(((number[]){__VA_ARGS__})))

/* Waits for the device and reads the elements back into `values`. */
const number *fetch(operand *vector);

/* Equal values, or both NaN; zeros of either sign are equal. */
bool same_number(number a, number b);

void check_elements(operand *vector, const number *expected, size_t n, const char *file, int line);
#define assert_elements(vector, ...)                                                                                   \
    check_elements(vector, (number[]){__VA_ARGS__}, COUNT(((number[]){__VA_ARGS__})), __FILE__, __LINE__)

/* A scalar or result where the handle's pointer mode wants it. */
typedef struct {
    cudaDataType type;
    operand *on_device;
    alignas(LARGEST_ELEMENT) unsigned char on_host[LARGEST_ELEMENT];
} scalar;

scalar new_scalar(cudaDataType type, number value);
void *address_of(scalar *value);
number value_of(scalar *value);

#endif
