#include "abi/abi.h"
#include "blas/operands.h"
#include "report/report.h"

cublasStatus_t cx_abi_refuse_types(const char *function, cublasHandle_t handle) {
    if (!handle)
        return cx_fail(CUBLAS_STATUS_NOT_INITIALIZED, "%s: handle is NULL", function);
    return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED, "%s: cuBLAS has no such combination of types; the X API takes more",
                   function);
}

bool cx_abi_computes_in(cudaDataType type, cudaDataType compute_type) {
    return !CUBLASX_IS_FP8(type) && compute_type == cx_compute_type(type);
}

cublasStatus_t cx_abi_axpy_ex(cublasHandle_t handle, int64_t n, const void *alpha, cudaDataType alpha_type,
                              const void *x, cudaDataType x_type, int64_t incx, void *y, cudaDataType y_type,
                              int64_t incy, cudaDataType compute_type) {
    if (x_type != y_type || alpha_type != compute_type || !cx_abi_computes_in(x_type, compute_type))
        return cx_abi_refuse_types("cublasAxpyEx", handle);
    return cublasx_axpy(handle, n, alpha, x, incx, y, incy, x_type, alpha_type);
}

cublasStatus_t cx_abi_copy_ex(cublasHandle_t handle, int64_t n, const void *x, cudaDataType x_type, int64_t incx,
                              void *y, cudaDataType y_type, int64_t incy) {
    if (x_type != y_type || CUBLASX_IS_FP8(x_type))
        return cx_abi_refuse_types("cublasCopyEx", handle);
    return cublasx_copy(handle, n, x, incx, y, incy, x_type);
}

cublasStatus_t cx_abi_dot_ex(bool conjugate, cublasHandle_t handle, int64_t n, const void *x, cudaDataType x_type,
                             int64_t incx, const void *y, cudaDataType y_type, int64_t incy, void *result,
                             cudaDataType result_type, cudaDataType compute_type) {
    if (x_type != y_type || x_type != result_type || !cx_abi_computes_in(x_type, compute_type))
        return cx_abi_refuse_types(conjugate ? "cublasDotcEx" : "cublasDotEx", handle);
    return (conjugate ? cublasx_dot : cublasx_dotu)(handle, n, x, incx, y, incy, result, x_type, result_type);
}

cublasStatus_t cx_abi_nrm2_ex(cublasHandle_t handle, int64_t n, const void *x, cudaDataType x_type, int64_t incx,
                              void *result, cudaDataType result_type, cudaDataType compute_type) {
    if ((x_type != result_type && !CUBLASX_IS_COMPLEX(x_type)) || !cx_abi_computes_in(result_type, compute_type))
        return cx_abi_refuse_types("cublasNrm2Ex", handle);
    return cublasx_nrm2(handle, n, x, incx, result, x_type, result_type);
}

cublasStatus_t cx_abi_scal_ex(cublasHandle_t handle, int64_t n, const void *alpha, cudaDataType alpha_type, void *x,
                              cudaDataType x_type, int64_t incx, cudaDataType compute_type) {
    if (alpha_type != compute_type || !cx_abi_computes_in(x_type, compute_type))
        return cx_abi_refuse_types("cublasScalEx", handle);
    return cublasx_scal(handle, n, alpha, x, incx, x_type, alpha_type);
}
