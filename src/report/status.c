#include "cublasx.h"

typedef struct {
    cublasStatus_t status;
    const char *name, *meaning;
} status_words;

#define STATUS(status, meaning) {status, #status, meaning}

static const status_words statuses[] = {
    STATUS(CUBLAS_STATUS_SUCCESS, "success"),
    STATUS(CUBLAS_STATUS_NOT_INITIALIZED, "there is no usable handle, GPU or driver"),
    STATUS(CUBLAS_STATUS_ALLOC_FAILED, "memory ran out"),
    STATUS(CUBLAS_STATUS_INVALID_VALUE, "an argument is not valid"),
    STATUS(CUBLAS_STATUS_ARCH_MISMATCH, "there is no code for this GPU"),
    STATUS(CUBLAS_STATUS_MAPPING_ERROR, "a copy to or from the GPU failed"),
    STATUS(CUBLAS_STATUS_EXECUTION_FAILED, "a kernel did not run"),
    STATUS(CUBLAS_STATUS_INTERNAL_ERROR, "something went wrong inside the library"),
    STATUS(CUBLAS_STATUS_NOT_SUPPORTED, "this function or combination of arguments is not available"),
    STATUS(CUBLAS_STATUS_LICENSE_ERROR, "a licence is missing"),
};

static const status_words *words_for(cublasStatus_t status) {
    static const status_words unknown = {.name = "unknown status", .meaning = "unknown status"};
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++) {
        if (statuses[i].status == status)
            return &statuses[i];
    }
    return &unknown;
}

const char *cublasx_status_name(cublasStatus_t status) {
    return words_for(status)->name;
}

const char *cublasx_status_string(cublasStatus_t status) {
    return words_for(status)->meaning;
}
