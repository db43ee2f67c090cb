/* What both operations read: the handle, the layouts and the pointer mode. */
#include <inttypes.h>

#include "abi/abi.h"
#include "abi/lt/lt.h"
#include "report/report.h"

cublasStatus_t cx_lt_create_handle(cublasLtHandle_t *handle) {
    return cx_abi_create((cublasHandle_t *)handle);
}

cublasStatus_t cx_lt_destroy_handle(cublasLtHandle_t handle) {
    return handle ? cublasx_destroy((cublasHandle_t)handle)
                  : cx_fail(CUBLAS_STATUS_INVALID_VALUE, "cublasLtDestroy: handle is NULL");
}

cublasStatus_t cx_lt_check_handle(const char *function, cublasLtHandle_t handle) {
    return handle ? CUBLAS_STATUS_SUCCESS : cx_fail(CUBLAS_STATUS_NOT_INITIALIZED, "%s: handle is NULL", function);
}

static cublasStatus_t check_layout(const cx_call *call, const char *name, const cx_lt_layout *layout) {
    const bool is_known_order = layout->order >= CUBLASLT_ORDER_COL && layout->order <= CUBLASLT_ORDER_COL32_2R_4R4;
    const uint64_t line = layout->order == CUBLASLT_ORDER_ROW ? layout->columns : layout->rows;
    const char *fault = !is_known_order ? "an order that is not a cublasLtOrder_t"
                        : (unsigned)layout->batch_mode > CUBLASLT_BATCH_MODE_POINTER_ARRAY
                            ? "a batch mode that is not a cublasLtBatchMode_t"
                        : layout->batch < 0                            ? "a negative batch count"
                        : (layout->rows | layout->columns) > INT64_MAX ? "a negative size"
                                                                       : nullptr;
    if (fault)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: %s has %s", call->routine, name, fault);
    if (layout->order > CUBLASLT_ORDER_ROW || layout->plane_offset)
        return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED, "%s: %s is %s, which cublasx does not implement", call->routine,
                       name, layout->plane_offset ? "planar" : "in a tiled order");
    if (layout->ld < 0 || ((uint64_t)layout->ld < line && layout->rows * layout->columns > line))
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE,
                       "%s: %s has a leading dimension of %" PRId64 ", but each of its %s has %" PRIu64 " elements",
                       call->routine, name, layout->ld, layout->order ? "rows" : "columns", line);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cx_lt_read_layout(const cx_call *call, const char *name, const void *layout, int operation,
                                 cx_lt_matrix *read) {
    if (!cx_lt_is_a(&cx_lt_layouts, call->routine, name, layout) ||
        !cx_accepts_operation(call, "a transposition", (cublasOperation_t)operation))
        return CUBLAS_STATUS_INVALID_VALUE;
    const cx_lt_layout *given = layout;
    const bool is_plain = operation == CUBLAS_OP_N, is_turned = is_plain == (given->order == CUBLASLT_ORDER_ROW);
    const cudaDataType type = (cudaDataType)given->type;
    const cx_matrix view = {.row_step = is_turned ? given->ld : 1,
                            .column_step = is_turned ? 1 : given->ld,
                            .stride = given->batch_mode || given->batch <= 1 ? 0 : given->stride,
                            .indirect = given->batch_mode == CUBLASLT_BATCH_MODE_POINTER_ARRAY,
                            .conjugate = operation == CUBLAS_OP_C && (CUBLASX_IS_COMPLEX(type) || type == CUDA_C_8I)};
    *read = (cx_lt_matrix){{.view = view, .type = type},
                           (int64_t)(is_plain ? given->rows : given->columns),
                           (int64_t)(is_plain ? given->columns : given->rows),
                           given->batch ? given->batch : 1}; /* as NVIDIA's library often takes it */
    return check_layout(call, name, given);
}

bool cx_lt_has_shape(const cx_call *call, const char *name, const cx_lt_matrix *matrix, int64_t rows, int64_t columns,
                     int64_t batch) {
    if (matrix->rows == rows && matrix->columns == columns && matrix->batch == batch)
        return true;
    cx_fail(CUBLAS_STATUS_INVALID_VALUE,
            "%s: %s is %" PRId64 " by %" PRId64 " in a batch of %" PRId64 ", but must be %" PRId64 " by %" PRId64
            " in a batch of %" PRId64,
            call->routine, name, matrix->rows, matrix->columns, matrix->batch, rows, columns, batch);
    return false;
}

cublasStatus_t cx_lt_read_pointer_mode(cx_call *call, int mode) {
    call->device_scalars = mode == CUBLASLT_POINTER_MODE_DEVICE;
    if ((unsigned)mode > CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: the pointer mode is %d, which is not a cublasLtPointerMode_t",
                       call->routine, mode);
    return mode <= CUBLASLT_POINTER_MODE_DEVICE
               ? CUBLAS_STATUS_SUCCESS
               : cx_fail(CUBLAS_STATUS_NOT_SUPPORTED,
                         "%s: the pointer mode asks for a vector of alphas, which cublasx does not implement",
                         call->routine);
}
