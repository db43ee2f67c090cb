/* Launch shapes, as pure functions of the problem and the device. */
#ifndef CUBLASX_SHAPES_H
#define CUBLASX_SHAPES_H

#include <float.h>
#include <string.h>

#include "stream/launch.h"

static inline int64_t cx_divide_up(int64_t a, int64_t b) {
    return (a + b - 1) / b;
}
static inline int64_t cx_shift_up(int64_t a, int log2) {
    return (a + (INT64_C(1) << log2) - 1) >> log2;
}
static inline int64_t cx_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}
static inline int64_t cx_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* Of the least power of two that is at least this, which must be below 2^53. It is a double's exponent. */
static inline int cx_log2_above(int64_t least) {
    uint64_t bits = 0;
    memcpy(&bits, &(double){(double)(least - 1)}, sizeof bits);
    return least > 1 ? (int)(bits >> (DBL_MANT_DIG - 1)) + DBL_MIN_EXP - 1 : 0;
}

/* Of a power of two up to 16. A shift by this is many times quicker than a division by the size. */
static inline int cx_size_log2(size_t bytes) {
    return (bytes > 1) + (bytes > 2) + (bytes > 4) + (bytes > 8);
}

typedef struct {
    bool packed;
    uint32_t blocks;
} cx_update_shape;

/* These take `vectors` with one element to a pack, and NULL for a vector that is not used, and pack them if they can.
 * The second returns whether it could. */
cx_update_shape cx_shape_update(const cx_device *device, size_t element_bytes, bool reads_both, cx_vectors *vectors);
bool cx_shape_reduction(const cx_device *device, size_t element_bytes, cx_vectors *vectors, cx_exchange *exchange);

/* These read A, m, n and lda in `params`, fill in the shape, and return whether the kernel is the packed one. */
bool cx_shape_gemv_n(const cx_device *device, size_t element_bytes, cx_gemv_params *params);
bool cx_shape_gemv_t(const cx_device *device, size_t element_bytes, cx_gemv_params *params);

/* The blocks of the tall kernel, or 0 if that does not suit. */
uint32_t cx_shape_gemv_tall(const cx_device *device, size_t element_bytes, const cx_gemv_params *params);

#endif
