/* What the table in cublasx/signatures.h tells of a routine. */
#ifndef CUBLASX_SUPPORT_BLAS_NAMES_H
#define CUBLASX_SUPPORT_BLAS_NAMES_H

#include "x/blas.h"

/* As in the X API: "symv", "getrfBatched". */
extern const char *const blas_names[CX_BLAS_COUNT];

/* Whether the routine's name has one of these words, which spaces separate. A leading ^ ties a word to the start. */
bool is_named(cx_blas_id routine, const char *words);

/* Whether the routine has a parameter of this name. */
bool routine_takes(cx_blas_id routine, const char *parameter);

/* Whether cuBLAS has a typed name for the routine. */
bool has_typed_name(cx_blas_id routine, cudaDataType type);

#endif
