#include "blas_calls.h"

cublasStatus_t call_x_routine(cublasHandle_t handle, cx_blas_id routine, const cx_arguments *given) {
#define X_CALL(routine, x_name, signature, rule)                                                                       \
    case CX_BLAS_##routine:                                                                                            \
        return cublasx_##routine(handle signature(CX_SCATTERED_ARGUMENT, int64_t, void, void), given->type);
    switch (routine) {
        CUBLASX_BLAS_ROUTINES_(X_CALL)
    default: return CUBLAS_STATUS_NOT_SUPPORTED;
    }
}

cublasStatus_t call_typed_name(const cx_cublas_functions *library, cublasHandle_t handle, cx_blas_id routine,
                               const cx_arguments *given) {
#define CALL(name, signature, index, letter)                                                                           \
    library->name(handle CX_APPLY(signature, CX_SCATTERED_ARGUMENT, index, letter))
#define ROW(routine, letter, call)                                                                                     \
    case CX_ROW_KEY(routine, CX_TAG_##letter): {                                                                       \
        return call;                                                                                                   \
    }
#define CX_TYPED(name, routine, signature, letter)                                                                     \
    ROW(CX_BLAS_##routine, letter,                                                                                     \
        given->has_short_index ? CALL(name, signature, int, letter) : CALL(name##_64, signature, int64_t, letter))
#define CX_TYPED_32(name, routine, signature, letter) ROW(CX_BLAS_##routine, letter, CALL(name, signature, int, letter))
    switch (CX_ROW_KEY(routine, given->type)) {
#include "typed.def"
    default: return CUBLAS_STATUS_NOT_SUPPORTED;
    }
}
