/* What the rows of symbols/blas.def call. The macros gather a row's parameters by their names. */
#ifndef CUBLASX_ABI_BLAS_H
#define CUBLASX_ABI_BLAS_H

#include "x/blas.h"

#define CX_SERVE(routine, tag, ...)                                                                                    \
    CX_SERVE_BLAS(CX_BLAS_##routine, .type = (tag), .has_short_index = sizeof(CX_INDEX) == 4, __VA_ARGS__)
#define CX_SERVE_TYPED(routine, signature, letter) CX_SERVE(routine, CX_TAG_##letter, signature(CX_GATHERED, , , ))

/* An Ex form takes the types for which `fits` holds, computed in the usual type for `computed`. */
#define CX_SERVE_EX(routine, tag, fits, computed, compute_type, ...)                                                   \
    ((fits) && cx_abi_computes_in(computed, compute_type) ? CX_SERVE(routine, tag, __VA_ARGS__)                        \
                                                          : cx_abi_refuse_types(#routine, handle))

#define CX_X .n = n, .x = x, .incx = incx
#define CX_X_AND_Y CX_X, .y = y, .incy = incy
#define CX_SYRK_EX(routine)                                                                                            \
    CX_SERVE_EX(routine, c_type, a_type == CUDA_C_32F || a_type == CUDA_C_8I, c_type, CUDA_C_32F,                      \
                CUBLASX_SYRK_(CX_GATHERED, , , ).has_int8_inputs = a_type == CUDA_C_8I)

#endif
