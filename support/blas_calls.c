#include "blas_calls.h"

#define NAME(routine, x_name, signature, rule) #x_name,
const char *const blas_names[CX_BLAS_COUNT] = {CUBLASX_BLAS_ROUTINES_(NAME)};

bool is_named(cx_blas_id routine, const char *words) {
    for (size_t length = 0; *words; words += length + (words[length] == ' ')) {
        const bool leads = *words == '^';
        words += leads;
        length = strcspn(words, " ");
        for (const char *from = blas_names[routine]; *from && (!leads || from == blas_names[routine]); from++) {
            if (strncmp(from, words, length) == 0)
                return true;
        }
    }
    return false;
}

cublasStatus_t call_x_routine(cublasHandle_t handle, cx_blas_id routine, const cx_arguments *given) {
#define X_CALL(routine, x_name, signature, rule)                                                                       \
    case CX_BLAS_##routine:                                                                                            \
        return cublasx_##routine(handle signature(CX_SCATTERED_ARGUMENT, int64_t, void, void), given->type);
    switch (routine) {
        CUBLASX_BLAS_ROUTINES_(X_CALL)
    default: return CUBLAS_STATUS_NOT_SUPPORTED;
    }
}

bool has_typed_name(cx_blas_id routine, cudaDataType type) {
    static const int keys[] = {
#define CX_TYPED(name, routine, signature, letter) CX_ROW_KEY(CX_BLAS_##routine, CX_TAG_##letter),
#define CX_TYPED_32 CX_TYPED
#include "typed.def"
    };
    size_t row = sizeof keys / sizeof *keys;
    while (row && keys[row - 1] != CX_ROW_KEY(routine, type))
        row--;
    return row;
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
