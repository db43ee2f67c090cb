/* Which element types go together. The C macros, the C++ templates and the library all apply these rules to
 * cudaDataType tags, so a mix is accepted or refused alike at compile time and at run time. */
#ifndef CUBLASX_TYPE_RULES_H
#define CUBLASX_TYPE_RULES_H

#include <library_types.h>
#include <stdint.h>

/* The narrow types for C, as bit patterns. They match __half, __nv_bfloat16, __nv_fp8_e4m3 and __nv_fp8_e5m2. */
typedef struct {
    uint16_t bits;
} cublasx_half;
typedef struct {
    uint16_t bits;
} cublasx_bfloat16;
typedef struct {
    uint8_t bits;
} cublasx_fp8_e4m3;
typedef struct {
    uint8_t bits;
} cublasx_fp8_e5m2;

#define CUBLASX_IS_FP8(t) ((t) == CUDA_R_8F_E4M3 || (t) == CUDA_R_8F_E5M2)
#define CUBLASX_IS_16BIT(t) ((t) == CUDA_R_16F || (t) == CUDA_R_16BF)
#define CUBLASX_IS_NARROW(t) (CUBLASX_IS_FP8(t) || CUBLASX_IS_16BIT(t))
#define CUBLASX_IS_COMPLEX(t) ((t) == CUDA_C_32F || (t) == CUDA_C_64F)
#define CUBLASX_IS_ELEMENT(t) ((t) == CUDA_R_32F || (t) == CUDA_R_64F || CUBLASX_IS_COMPLEX(t) || CUBLASX_IS_NARROW(t))

#define CUBLASX_COMPUTE_TYPE(t) (CUBLASX_IS_NARROW(t) ? CUDA_R_32F : (t))
#define CUBLASX_REAL_TYPE(t) ((t) == CUDA_C_32F ? CUDA_R_32F : (t) == CUDA_C_64F ? CUDA_R_64F : (t))

/* A scalar or result has the vectors' type; with narrow vectors it may be float. */
#define CUBLASX_SCALAR_FITS(vector, scalar)                                                                            \
    ((scalar) == (vector) || (CUBLASX_IS_NARROW(vector) && (scalar) == CUDA_R_32F))

/* A norm is real. */
#define CUBLASX_NORM_FITS(vector, result)                                                                              \
    ((result) == CUBLASX_REAL_TYPE(vector) || (CUBLASX_IS_NARROW(vector) && (result) == CUDA_R_32F))

/* scal also takes a real alpha. */
#define CUBLASX_SCALE_FITS(vector, alpha) (CUBLASX_SCALAR_FITS(vector, alpha) || CUBLASX_NORM_FITS(vector, alpha))

/* The result of a fused routine is never narrow, since it becomes a later call's scalar. */
#define CUBLASX_FUSED_DOT_FITS(vector, result) ((result) == CUBLASX_COMPUTE_TYPE(vector))
#define CUBLASX_FUSED_NORM_FITS(vector, result) (CUBLASX_NORM_FITS(vector, result) && !CUBLASX_IS_NARROW(result))

/* A narrow matrix also takes wider real vectors, up to float. */
#define CUBLASX_VECTOR_FITS(matrix, vector)                                                                            \
    (CUBLASX_SCALAR_FITS(matrix, vector) || (CUBLASX_IS_FP8(matrix) && CUBLASX_IS_16BIT(vector)))

/* gemm's C has the type of A and B, or is wider. Its scalars fit C as they would a vector. */
#define CUBLASX_IS_WIDE(t) (CUBLASX_IS_ELEMENT(t) && !CUBLASX_IS_NARROW(t))
#define CUBLASX_PRODUCT_FITS(input, output)                                                                            \
    (((CUBLASX_IS_WIDE(input) || CUBLASX_IS_16BIT(input)) && CUBLASX_SCALAR_FITS(input, output)) ||                    \
     ((input) == CUDA_R_8I && ((output) == CUDA_R_32I || (output) == CUDA_R_32F)) ||                                   \
     ((input) == CUDA_C_8I && (output) == CUDA_C_32F))

/* The rest of BLAS takes wide types, and in level 1 also these. rotm and rotmg take no complex type. */
#define CUBLASX_IS_WIDE_OR_16BIT_(t) (CUBLASX_IS_WIDE(t) || CUBLASX_IS_16BIT(t))
#define CUBLASX_IS_REAL_(t) (CUBLASX_IS_WIDE_OR_16BIT_(t) && !CUBLASX_IS_COMPLEX(t))

#endif
