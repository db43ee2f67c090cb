/* What we keep in cuBLASLt's descriptors. As in NVIDIA's, a setter takes any value, and the call that uses it judges
 * it. An enumeration is an int16_t here. */
#ifndef CUBLASX_LT_DESCRIPTORS_H
#define CUBLASX_LT_DESCRIPTORS_H

#include "abi/lt/attributes.h"
#include "cublasLt_constants.def"
#include "cublasx/lt_types.h"

enum { CX_LT_UNSET = -1 };
enum { CX_LT_A, CX_LT_B, CX_LT_C, CX_LT_D, CX_LT_AUX, CX_LT_D_OUT, CX_LT_SCALED_COUNT };

typedef struct {
    uint16_t tag;
    int16_t type, order, batch_mode;
    int32_t batch;
    uint64_t rows, columns;
    int64_t ld, stride, plane_offset;
} cx_lt_layout;

typedef struct {
    uint16_t tag;
    int16_t compute_type, scale_type, pointer_mode, operations[CX_LT_D], fill_mode, epilogue, bias_type, aux_type;
    int16_t scale_modes[CX_LT_SCALED_COUNT];
    int8_t fast_sums;
    int32_t multiprocessors;
    int64_t bias_stride, aux_ld, aux_stride, alpha_stride;
    void *bias, *aux, *d_amax, *aux_amax, *emulation, *scales[CX_LT_SCALED_COUNT];
} cx_lt_matmul;

typedef struct {
    uint16_t tag;
    int16_t search_mode;
    uint32_t reduction_schemes, alignments[CX_LT_AUX];
    float most_waves;
    uint64_t workspace_bytes, implementations;
} cx_lt_preference;

typedef struct {
    uint16_t tag;
    int16_t scale_type, pointer_mode, operations[CX_LT_C];
} cx_lt_transform;

extern const cx_descriptor_kind cx_lt_layouts, cx_lt_matmuls, cx_lt_preferences, cx_lt_transforms;

/* A kind, and the first values of one of its descriptors. */
#define CX_LT_NEW_LAYOUT                                                                                               \
    &cx_lt_layouts, &(cx_lt_layout) {                                                                                  \
        .type = (int16_t)type, .batch = 1, .rows = rows, .columns = columns, .ld = ld                                  \
    }
#define CX_LT_NEW_MATMUL                                                                                               \
    &cx_lt_matmuls, &(cx_lt_matmul) {                                                                                  \
        .compute_type = (int16_t)compute, .scale_type = (int16_t)scale_type, .fill_mode = CUBLAS_FILL_MODE_FULL,       \
        .epilogue = CUBLASLT_EPILOGUE_DEFAULT, .bias_type = CX_LT_UNSET, .aux_type = CX_LT_UNSET                       \
    }
#define CX_LT_NEW_PREFERENCE                                                                                           \
    &cx_lt_preferences, &(cx_lt_preference) {                                                                          \
        .reduction_schemes = CUBLASLT_REDUCTION_SCHEME_MASK, .alignments = {256, 256, 256, 256},                       \
        .implementations = UINT64_MAX                                                                                  \
    }
#define CX_LT_NEW_TRANSFORM                                                                                            \
    &cx_lt_transforms, &(cx_lt_transform) {                                                                            \
        .scale_type = (int16_t)scale_type                                                                              \
    }

#endif
