#include "abi/abi.h"
#include "report/report.h"

static _Atomic(cublasLogCallback) logger;

cublasStatus_t cx_abi_set_logger(cublasLogCallback callback) {
    logger = callback;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cx_abi_get_logger(cublasLogCallback *callback) {
    if (!callback)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "cublasGetLoggerCallback: the output pointer is NULL");
    *callback = logger;
    return CUBLAS_STATUS_SUCCESS;
}
