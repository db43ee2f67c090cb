/* The element types, as the host sees them. But for cx_type_name, these need CUBLASX_IS_ELEMENT(type) to hold. */
#ifndef CUBLASX_TYPES_H
#define CUBLASX_TYPES_H

#include <stdbool.h>

#include "cublasx.h"

const char *cx_type_name(cudaDataType type);
size_t cx_size_of(cudaDataType type);
size_t cx_alignment_of(cudaDataType type); /* a complex number's is that of its parts */
cudaDataType cx_compute_type(cudaDataType type);
cudaDataType cx_real_type(cudaDataType type);

/* Zeros of either sign are equal. */
bool cx_is_zero(const void *value, cudaDataType type);
bool cx_is_one(const void *value, cudaDataType type);

/* Rounds one part, or two for a complex type, as a kernel would: to the compute type, and from there to `type`. */
void cx_store_result(void *result, cudaDataType type, const double *parts);

#endif
