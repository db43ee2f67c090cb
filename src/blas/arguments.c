#include "blas/arguments.h"

bool cx_accepts_modes_and_sizes(const cx_call *call, const cx_arguments *given) {
    return cx_accepts_triangle(call, given->side, given->uplo, given->diag) &&
           cx_accepts_operation(call, "trans", given->trans) && cx_accepts_size(call, "m", given->m) &&
           cx_accepts_size(call, "n", given->n) && cx_accepts_size(call, "k", given->k) &&
           cx_accepts_size(call, "kl", given->kl) && cx_accepts_size(call, "ku", given->ku) &&
           cx_accepts_size(call, "nrhs", given->nrhs) && cx_accepts_size(call, "batch", given->batch);
}

cx_scalar cx_real_scalar_from(const cx_call *call, const void *scalar, cudaDataType type) {
    cx_scalar value = cx_scalar_from(call, scalar, cx_real_type(type));
    value.sign = (int8_t)value.on_device;
    value.type = value.on_device ? value.type : (uint8_t)type;
    return value;
}
