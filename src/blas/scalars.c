#include "blas/scalars.h"

#include "stream/memory.h"

static bool accepts_described(const cx_call *call, const char *name, const cublasx_scalar *scalar, cudaDataType type) {
    if (scalar->kind == CUBLASX_CONSTANT)
        return scalar->constant[1] == 0 || CUBLASX_IS_COMPLEX(type) ||
               cx_refuse_because(call, name, "has an imaginary part, but the vectors are real");
    if (scalar->kind != CUBLASX_SIGNED && scalar->kind != CUBLASX_QUOTIENT)
        return cx_refuse_because(call, name, "is not a constant, a signed value or a quotient");
    if (scalar->sign != 1 && scalar->sign != -1)
        return cx_refuse_because(call, name, "has a sign that is neither 1 nor -1");
    if (!CUBLASX_SCALE_FITS(type, scalar->type))
        return cx_refuse_because(call, name, "has neither the type that the vectors compute in nor its real type");
    return cx_accepts_pointer(call, name, scalar->top, scalar->type) &&
           (scalar->kind == CUBLASX_SIGNED || cx_accepts_pointer(call, name, scalar->bottom, scalar->type));
}

bool cx_accepts_scalar(const cx_call *call, const char *name, const void *scalar, cudaDataType type) {
    if (call->is_fused)
        return accepts_described(call, name, scalar, type);
    return cx_accepts_pointer(call, name, scalar, type) &&
           (call->device_scalars || !cx_is_device_only(scalar) ||
            cx_refuse_because(call, name, "is in device memory, but the handle's pointer mode is host"));
}

static cx_scalar from_described(const cublasx_scalar *scalar, cudaDataType type) {
    if (scalar->kind != CUBLASX_CONSTANT)
        return (cx_scalar){{(uintptr_t)scalar->top, scalar->kind == CUBLASX_QUOTIENT ? (uintptr_t)scalar->bottom : 0},
                           .type = (uint8_t)scalar->type,
                           .on_device = true,
                           .sign = (int8_t)scalar->sign};
    cx_scalar value = {.type = (uint8_t)type};
    cx_store_result(value.bits, type, scalar->constant);
    return value;
}

cx_scalar cx_scalar_from(const cx_call *call, const void *scalar, cudaDataType type) {
    if (call->is_fused)
        return from_described(scalar, type);
    if (call->device_scalars)
        return (cx_scalar){{(uintptr_t)scalar}, .type = (uint8_t)type, .on_device = true};
    const uint64_t second_word = type == CUDA_C_64F ? cx_bits_at((const double *)scalar + 1, sizeof(double)) : 0;
    return (cx_scalar){{cx_bits_at(scalar, cx_size_of(type)), second_word}, .type = (uint8_t)type};
}

static bool is_known(const cx_call *call, const void *scalar, cudaDataType type,
                     bool (*holds)(const void *, cudaDataType)) {
    if (!call->is_fused)
        return !call->device_scalars && holds(scalar, type);
    const cx_scalar value = from_described(scalar, type);
    return !value.on_device && holds(value.bits, type);
}

bool cx_is_known_zero(const cx_call *call, const void *scalar, cudaDataType type) {
    return is_known(call, scalar, type, cx_is_zero);
}

bool cx_is_known_one(const cx_call *call, const void *scalar, cudaDataType type) {
    return is_known(call, scalar, type, cx_is_one);
}
