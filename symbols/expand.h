/* Expands the list, cublas.def. Define the row macros that you need, then include this file, which undefines them.
 *
 *   CX_ROUTINE(result, name, (parameters), call)    we compute it, by evaluating `call`; `fastest` prefers ours
 *   CX_BRIEF(result, name, (parameters), call)      the same, and it is compiled whole for its own types
 *   CX_NATIVE(result, name, (parameters), call)     we serve it, unless NVIDIA's library is in use
 *   CX_VERSIONED(result, name, (parameters), call)  the same, and `call` reads `major`, the version the caller expects
 *   CX_DECLARED(kind, name, (parameters))           only NVIDIA's library serves it; it returns a CX_RESULT_<kind>
 *   CX_FORWARDED(kind, name)                        the same, but the opt-in headers do not declare it
 *   CX_ALIAS(name, target)                          another name for `target`
 *
 * A row that you leave undefined acts as a plainer one: BRIEF as ROUTINE, ROUTINE and VERSIONED as NATIVE, DECLARED as
 * FORWARDED, and all in the end as CX_NAME(name). CX_SIZED(row, name, (parameters), call) in the list stands for two
 * rows: `name`, where CX_INDEX is int, and name_64. CX_UNSIZED stands for the first alone. Define CX_SECTIONS to take
 * only some of the list. */

#ifndef CX_BLAS
#define CX_BLAS 1
#define CX_BLAS_OF_CUDA_13 2 /* declared with types that CUDA 12 lacks */
#define CX_BLAS_UNDECLARED 4 /* the legacy API, cublasXt, and what NVIDIA does not document */
#define CX_LT 8
#define CX_LT_OF_CUDA_13 16
#define CX_LT_UNDECLARED 32
#define CX_ALL_OF_BLAS (CX_BLAS | CX_BLAS_OF_CUDA_13 | CX_BLAS_UNDECLARED)
#define CX_ALL_OF_LT (CX_LT | CX_LT_OF_CUDA_13 | CX_LT_UNDECLARED)

#define CX_RESULT_STATUS cublasStatus_t
#define CX_RESULT_VOID void
#define CX_RESULT_INT int
#define CX_RESULT_UNSIGNED unsigned
#define CX_RESULT_SIZE size_t
#define CX_RESULT_FLOAT float
#define CX_RESULT_DOUBLE double
#define CX_RESULT_COMPLEX cuComplex
#define CX_RESULT_DOUBLE_COMPLEX cuDoubleComplex
#define CX_RESULT_TEXT const char *

/* A signature of cublasx/signatures.h, for the type that has this letter in cuBLAS's names. */
#define CX_APPLY(signature, P, I, letter) CX_APPLY_##letter(signature, P, I)
#define CX_APPLY_S(signature, P, I) signature(P, I, float, float)
#define CX_APPLY_D(signature, P, I) signature(P, I, double, double)
#define CX_APPLY_C(signature, P, I) signature(P, I, cuComplex, float)
#define CX_APPLY_Z(signature, P, I) signature(P, I, cuDoubleComplex, double)

/* An enumeration that CUDA 12 lacks. It is passed as an int is. */
#if defined(CUDART_VERSION) && CUDART_VERSION >= 13000
#define CX_OF_CUDA_13(type) type
#else
#define CX_OF_CUDA_13(type) int
#endif

#ifdef __cplusplus
#define CX_HALF __half
#define CX_BFLOAT16 __nv_bfloat16
#else
#define CX_HALF void
#define CX_BFLOAT16 void
#endif
#endif

#ifndef CX_SECTIONS
#define CX_SECTIONS (CX_ALL_OF_BLAS | CX_ALL_OF_LT)
#endif
#ifndef CX_NAME
#define CX_NAME(name)
#endif
#ifndef CX_ALIAS
#define CX_ALIAS(name, target) CX_NAME(name)
#endif
#ifndef CX_FORWARDED
#define CX_FORWARDED(kind, name) CX_NAME(name)
#endif
#ifndef CX_DECLARED
#define CX_DECLARED(kind, name, parameters) CX_FORWARDED(kind, name)
#endif
#ifndef CX_NATIVE
#define CX_NATIVE(result, name, parameters, call) CX_NAME(name)
#endif
#ifndef CX_VERSIONED
#define CX_VERSIONED CX_NATIVE
#endif
#ifndef CX_ROUTINE
#define CX_ROUTINE CX_NATIVE
#endif
#ifndef CX_BRIEF
#define CX_BRIEF CX_ROUTINE
#endif

#define CX_INDEX int
#define CX_SIZED(row, name, parameters, call) row(cublasStatus_t, name, parameters, call)
#define CX_UNSIZED CX_SIZED
#define CX_FIRST_PASS
#include "cublas.def"
#undef CX_FIRST_PASS
#undef CX_INDEX
#undef CX_SIZED
#undef CX_UNSIZED

#define CX_INDEX int64_t
#define CX_SIZED(row, name, parameters, call) row(cublasStatus_t, name##_64, parameters, call)
#define CX_UNSIZED(row, name, parameters, call)
#include "cublas.def"
#undef CX_INDEX
#undef CX_SIZED
#undef CX_UNSIZED

#undef CX_SECTIONS
#undef CX_NAME
#undef CX_ALIAS
#undef CX_FORWARDED
#undef CX_DECLARED
#undef CX_NATIVE
#undef CX_VERSIONED
#undef CX_ROUTINE
#undef CX_BRIEF
