#include "x/blas.h"

#define CALL(function, routine, signature, index, letter)                                                              \
    case CX_ROW_KEY(CX_BLAS_##routine, CX_TAG_##letter):                                                               \
        return to->cublas->function &&                                                                                 \
               (!to->handle || (to->status = cx_cublas_result(to->cublas->function(to->handle CX_APPLY(                \
                                                                  signature, CX_SCATTERED_ARGUMENT, index, letter)),   \
                                                              #function),                                              \
                                true));

CX_RARE bool cx_forward_blas(cx_forwarding *to, cx_blas_id routine, const cx_arguments *given) {
    if (given->has_int8_inputs || (given->has_short_index && (routine == CX_BLAS_iamax || routine == CX_BLAS_iamin)))
        return false;
    switch (CX_ROW_KEY(routine, given->type)) {
#define CX_TYPED(name, routine, signature, letter) CALL(name##_64, routine, signature, int64_t, letter)
#define CX_TYPED_32(name, routine, signature, letter) CALL(name, routine, signature, int, letter)
#include "typed.def"
    default: return false;
    }
}
