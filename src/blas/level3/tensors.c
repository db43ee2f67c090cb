#include "blas/level3/tensors.h"

/* The copy engine's coordinates are 32-bit, and tiles overhang. Its strides are below 2^40 bytes. */
constexpr int64_t LARGEST_SIZE = INT32_MAX - 8192;
constexpr int64_t STRIDE_LIMIT = INT64_C(1) << 40;

cx_tensor cx_tensor_of(const cx_matrix *view, int64_t rows, int64_t columns, bool along_columns, int64_t batch,
                       int bytes) {
    return (cx_tensor){along_columns ? cx_transposed(*view) : *view, along_columns ? columns : rows,
                       along_columns ? rows : columns, view->indirect || view->stride ? batch : 1, bytes};
}

cx_tensor cx_input_tensor(const cx_job *job, const cx_matrix *view, int64_t rows, bool must_run_along_k) {
    return cx_tensor_of(view, rows, job->product.k, must_run_along_k || cx_runs_along_k(view, rows), job->product.batch,
                        job->input_bytes);
}

cx_tensor cx_tensor_of_a(const cx_job *job) {
    return cx_input_tensor(job, &job->product.a, job->product.m, false);
}

cx_tensor cx_tensor_of_b(const cx_job *job) {
    return cx_input_tensor(job, &job->product.b, job->product.n, false);
}

static bool is_good_stride(int64_t bytes) {
    return bytes >= 0 && bytes < STRIDE_LIMIT && bytes % CX_PACK_BYTES == 0;
}

bool cx_can_map(const cx_tensor *data) {
    const cx_matrix *lines = &data->lines;
    return !lines->indirect && lines->row_step == 1 &&
           (uintptr_t)cx_first_address(lines, (size_t)data->bytes) % CX_PACK_BYTES == 0 &&
           is_good_stride(lines->column_step * data->bytes) && is_good_stride(lines->stride * data->bytes) &&
           cx_max(data->length * CX_MAP_WORDS(data->bytes), data->count) <= LARGEST_SIZE;
}

bool cx_make_map(const cx_tensor *data, int box_lines, bool rounds_to_tf32, cx_tensor_map *map) {
    const int bytes = data->bytes, words = CX_MAP_WORDS(bytes);
    const CUtensorMapDataType type = rounds_to_tf32 ? CU_TENSOR_MAP_DATA_TYPE_TFLOAT32
                                     : bytes == 1   ? CU_TENSOR_MAP_DATA_TYPE_UINT8
                                     : bytes == 2   ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                                                    : CU_TENSOR_MAP_DATA_TYPE_UINT32;
    const cuuint64_t sizes[] = {(cuuint64_t)(data->length * words), (cuuint64_t)data->count, (cuuint64_t)data->items};
    const cuuint64_t strides[] = {(cuuint64_t)(data->lines.column_step * bytes),
                                  (cuuint64_t)(data->lines.stride * bytes)};
    const cuuint32_t box_sizes[] = {(cuuint32_t)(CX_BOX_LINE_BYTES / bytes * words), (cuuint32_t)box_lines, 1},
                     steps[] = {1, 1, 1};
    return cx_driver.TensorMapEncodeTiled((CUtensorMap *)map, type, 3, cx_first_address(&data->lines, (size_t)bytes),
                                          sizes, strides, box_sizes, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                                          CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
                                          CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS;
}
