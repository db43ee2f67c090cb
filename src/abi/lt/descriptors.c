#include "abi/lt/descriptors.h"

/* The room that cuBLAS 12.1, the meanest release, gives each. */
static_assert(sizeof(cx_lt_matmul) <= 184 && sizeof(cx_lt_layout) <= 64 && sizeof(cx_lt_preference) <= 64,
              "a descriptor is too large");

#define OF_LAYOUT(name, member, given) [CUBLASLT_MATRIX_LAYOUT_##name] = CX_ATTRIBUTE(cx_lt_layout, member, given)
static const cx_attribute layout_attributes[] = {
    OF_LAYOUT(TYPE, type, int32_t),
    OF_LAYOUT(ORDER, order, int32_t),
    OF_LAYOUT(ROWS, rows, int64_t),
    OF_LAYOUT(COLS, columns, int64_t),
    OF_LAYOUT(LD, ld, int64_t),
    OF_LAYOUT(BATCH_COUNT, batch, int32_t),
    OF_LAYOUT(STRIDED_BATCH_OFFSET, stride, int64_t),
    OF_LAYOUT(PLANE_OFFSET, plane_offset, int64_t),
    OF_LAYOUT(BATCH_MODE, batch_mode, int32_t),
};

#define OF_MATMUL(name, member, given) [CUBLASLT_MATMUL_DESC_##name] = CX_ATTRIBUTE(cx_lt_matmul, member, given)
static const cx_attribute matmul_attributes[] = {
    OF_MATMUL(COMPUTE_TYPE, compute_type, int32_t),
    OF_MATMUL(SCALE_TYPE, scale_type, int32_t),
    OF_MATMUL(POINTER_MODE, pointer_mode, int32_t),
    OF_MATMUL(TRANSA, operations[CX_LT_A], int32_t),
    OF_MATMUL(TRANSB, operations[CX_LT_B], int32_t),
    OF_MATMUL(TRANSC, operations[CX_LT_C], int32_t),
    OF_MATMUL(FILL_MODE, fill_mode, int32_t),
    OF_MATMUL(EPILOGUE, epilogue, int32_t),
    OF_MATMUL(BIAS_POINTER, bias, void *),
    OF_MATMUL(BIAS_BATCH_STRIDE, bias_stride, int64_t),
    OF_MATMUL(BIAS_DATA_TYPE, bias_type, int32_t),
    OF_MATMUL(EPILOGUE_AUX_POINTER, aux, void *),
    OF_MATMUL(EPILOGUE_AUX_LD, aux_ld, int64_t),
    OF_MATMUL(EPILOGUE_AUX_BATCH_STRIDE, aux_stride, int64_t),
    OF_MATMUL(EPILOGUE_AUX_DATA_TYPE, aux_type, int32_t),
    OF_MATMUL(EPILOGUE_AUX_AMAX_POINTER, aux_amax, void *),
    OF_MATMUL(AMAX_D_POINTER, d_amax, void *),
    OF_MATMUL(ALPHA_VECTOR_BATCH_STRIDE, alpha_stride, int64_t),
    OF_MATMUL(SM_COUNT_TARGET, multiprocessors, int32_t),
    OF_MATMUL(FAST_ACCUM, fast_sums, int8_t),
    OF_MATMUL(EMULATION_DESCRIPTOR, emulation, void *),
    OF_MATMUL(A_SCALE_POINTER, scales[CX_LT_A], void *),
    OF_MATMUL(A_SCALE_MODE, scale_modes[CX_LT_A], int32_t),
    OF_MATMUL(B_SCALE_POINTER, scales[CX_LT_B], void *),
    OF_MATMUL(B_SCALE_MODE, scale_modes[CX_LT_B], int32_t),
    OF_MATMUL(C_SCALE_POINTER, scales[CX_LT_C], void *),
    OF_MATMUL(C_SCALE_MODE, scale_modes[CX_LT_C], int32_t),
    OF_MATMUL(D_SCALE_POINTER, scales[CX_LT_D], void *),
    OF_MATMUL(D_SCALE_MODE, scale_modes[CX_LT_D], int32_t),
    OF_MATMUL(EPILOGUE_AUX_SCALE_POINTER, scales[CX_LT_AUX], void *),
    OF_MATMUL(EPILOGUE_AUX_SCALE_MODE, scale_modes[CX_LT_AUX], int32_t),
    OF_MATMUL(D_OUT_SCALE_POINTER, scales[CX_LT_D_OUT], void *),
    OF_MATMUL(D_OUT_SCALE_MODE, scale_modes[CX_LT_D_OUT], int32_t),
};

#define OF_PREFERENCE(name, member, given) [CUBLASLT_MATMUL_PREF_##name] = CX_ATTRIBUTE(cx_lt_preference, member, given)
static const cx_attribute preference_attributes[] = {
    OF_PREFERENCE(SEARCH_MODE, search_mode, int32_t),
    OF_PREFERENCE(MAX_WORKSPACE_BYTES, workspace_bytes, int64_t),
    OF_PREFERENCE(REDUCTION_SCHEME_MASK, reduction_schemes, int32_t),
    OF_PREFERENCE(MIN_ALIGNMENT_A_BYTES, alignments[CX_LT_A], int32_t),
    OF_PREFERENCE(MIN_ALIGNMENT_B_BYTES, alignments[CX_LT_B], int32_t),
    OF_PREFERENCE(MIN_ALIGNMENT_C_BYTES, alignments[CX_LT_C], int32_t),
    OF_PREFERENCE(MIN_ALIGNMENT_D_BYTES, alignments[CX_LT_D], int32_t),
    OF_PREFERENCE(MAX_WAVES_COUNT, most_waves, float),
    OF_PREFERENCE(IMPL_MASK, implementations, int64_t),
};

#define OF_TRANSFORM(name, member, given)                                                                              \
    [CUBLASLT_MATRIX_TRANSFORM_DESC_##name] = CX_ATTRIBUTE(cx_lt_transform, member, given)
static const cx_attribute transform_attributes[] = {
    OF_TRANSFORM(SCALE_TYPE, scale_type, int32_t),
    OF_TRANSFORM(POINTER_MODE, pointer_mode, int32_t),
    OF_TRANSFORM(TRANSA, operations[CX_LT_A], int32_t),
    OF_TRANSFORM(TRANSB, operations[CX_LT_B], int32_t),
};

const cx_descriptor_kind cx_lt_layouts = CX_DESCRIPTOR_KIND("matrix layout", 0xc701, cx_lt_layout, layout_attributes);
const cx_descriptor_kind cx_lt_matmuls =
    CX_DESCRIPTOR_KIND("matmul descriptor", 0xc711, cx_lt_matmul, matmul_attributes);
const cx_descriptor_kind cx_lt_preferences =
    CX_DESCRIPTOR_KIND("matmul preference", 0xc721, cx_lt_preference, preference_attributes);
const cx_descriptor_kind cx_lt_transforms =
    CX_DESCRIPTOR_KIND("transform descriptor", 0xc731, cx_lt_transform, transform_attributes);
