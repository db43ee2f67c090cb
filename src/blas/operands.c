#include "blas/operands.h"

#include <inttypes.h>

#include "report/report.h"

bool cx_scalar_fits_vectors(const cx_problem *problem) {
    return CUBLASX_SCALAR_FITS(problem->vector_type, problem->scalar_type);
}

CX_RARE bool cx_refuse_because(const cx_call *call, const char *name, const char *fault) {
    cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: %s %s", call->routine, name, fault);
    return false;
}

CX_RARE bool cx_refuse(const cx_call *call, const char *name, int64_t value, const char *rule) {
    cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: %s is %" PRId64 ", but must %s", call->routine, name, value, rule);
    return false;
}

bool cx_accepts_triangle(const cx_call *call, cublasSideMode_t side, cublasFillMode_t uplo, cublasDiagType_t diag) {
    if ((unsigned)side > CUBLAS_SIDE_RIGHT)
        return cx_refuse(call, "side", (int)side, "be CUBLAS_SIDE_LEFT or CUBLAS_SIDE_RIGHT");
    if ((unsigned)uplo > CUBLAS_FILL_MODE_UPPER)
        return cx_refuse(call, "uplo", (int)uplo, "be CUBLAS_FILL_MODE_LOWER or CUBLAS_FILL_MODE_UPPER");
    return (unsigned)diag <= CUBLAS_DIAG_UNIT ||
           cx_refuse(call, "diag", (int)diag, "be CUBLAS_DIAG_NON_UNIT or CUBLAS_DIAG_UNIT");
}

cx_temporary cx_try_temporary(cx_call *call, size_t bytes) {
    return cx_take_temporary(&call->queue.context->temporaries, &call->workspace, call->queue.stream, bytes);
}

cublasStatus_t cx_need_temporary(cx_call *call, size_t bytes, cx_temporary *taken) {
    *taken = cx_try_temporary(call, bytes);
    if (!taken->memory)
        *taken = cx_allocate_temporary(&call->queue.context->temporaries, call->queue.stream, bytes);
    return taken->memory
               ? CUBLAS_STATUS_SUCCESS
               : cx_fail(CUBLAS_STATUS_ALLOC_FAILED, "%s: this call needs %zu bytes of workspace or of free GPU memory",
                         call->routine, bytes + CX_TEMPORARY_ALIGNMENT);
}
