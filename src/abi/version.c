#include "abi/abi.h"
#include "report/report.h"

/* The releases whose interfaces we follow. */
int cx_abi_version_number(int major) {
    return major == 12 ? 120901 : 130100;
}

size_t cx_abi_cudart_version(int major) {
    return major == 12 ? 12090 : 13000;
}

cublasStatus_t cx_abi_version(int major, int *version) {
    if (!version)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "cublasGetVersion: version is NULL");
    *version = cx_abi_version_number(major);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cx_abi_property(int major, libraryPropertyType type, int *value) {
    const int version = cx_abi_version_number(major);
    const int parts[] = {
        [MAJOR_VERSION] = version / 10000, [MINOR_VERSION] = version / 100 % 100, [PATCH_LEVEL] = version % 100};
    if (!value || (unsigned)type > PATCH_LEVEL)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "cublasGetProperty: %s",
                       value ? "type is not a libraryPropertyType" : "value is NULL");
    *value = parts[type];
    return CUBLAS_STATUS_SUCCESS;
}
