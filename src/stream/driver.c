#include "stream/driver.h"

#include <cuda_runtime_api.h>
#include <stdatomic.h>
#include <string.h>

#include "platform/system.h"
#include "report/report.h"

cx_driver_functions cx_driver;

static cublasStatus_t cuda_failure(int code, const char *words, const char *action) {
    /* The runtime and the driver give these errors the same numbers. */
    cublasStatus_t status = CUBLAS_STATUS_EXECUTION_FAILED;
    switch (code) {
    case cudaErrorMemoryAllocation: status = CUBLAS_STATUS_ALLOC_FAILED; break;
    case cudaErrorInitializationError:
    case cudaErrorCudartUnloading:
    case cudaErrorStubLibrary:
    case cudaErrorDevicesUnavailable:
    case cudaErrorSystemDriverMismatch: status = CUBLAS_STATUS_NOT_INITIALIZED; break;
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
        return cx_fail(CUBLAS_STATUS_ARCH_MISMATCH,
                       "this build of cublasx has no code that this GPU and driver can run (%s)", words);
    default: break;
    }
    return cx_fail(status, "could not %s: %s (CUDA error %d)", action, words, code);
}

CX_RARE static cublasStatus_t driver_failure(CUresult result, const char *action) {
    const char *words = nullptr;
    cx_driver.GetErrorString(result, &words);
    return cuda_failure((int)result, words ? words : "unknown error", action);
}

cublasStatus_t cx_driver_result(CUresult result, const char *action) {
    return result == CUDA_SUCCESS ? CUBLAS_STATUS_SUCCESS : driver_failure(result, action);
}

cublasStatus_t cx_runtime_result(cudaError_t error, const char *action) {
    return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : cuda_failure((int)error, cudaGetErrorString(error), action);
}

static cublasStatus_t check_for_gpu() {
    cudaDriverGetVersion(&cx_driver.version);
    if (cx_driver.version == 0)
        return cx_fail(CUBLAS_STATUS_NOT_INITIALIZED, "no NVIDIA driver is installed");
    if (cx_driver.version / 1000 < CUDART_VERSION / 1000)
        return cx_fail(CUBLAS_STATUS_NOT_INITIALIZED,
                       "the NVIDIA driver is too old: it runs CUDA %d.%d, and this build of cublasx needs %d",
                       cx_driver.version / 1000, cx_driver.version % 1000 / 10, CUDART_VERSION / 1000);
    int count = 0;
    const cudaError_t error = cudaGetDeviceCount(&count);
    if (error == cudaErrorNoDevice || (error == cudaSuccess && count == 0))
        return cx_fail(CUBLAS_STATUS_NOT_INITIALIZED, "no NVIDIA GPU was found");
    return cx_runtime_result(error, "start CUDA") ? CUBLAS_STATUS_NOT_INITIALIZED : CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t find_functions() {
#define ENTRY(name, version) {"cu" #name, version, &cx_driver.name},
    static const struct {
        const char *name;
        unsigned version;
        void *member;
    } entries[] = {CX_DRIVER_FUNCTIONS(ENTRY)};
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        void *address = nullptr;
        cudaGetDriverEntryPointByVersion(entries[i].name, &address, entries[i].version, cudaEnableLegacyStream,
                                         nullptr);
        if (!address)
            return cx_fail(CUBLAS_STATUS_NOT_INITIALIZED, "the NVIDIA driver is too old: it lacks %s", entries[i].name);
        memcpy(entries[i].member, &address, sizeof address);
    }
    return CUBLAS_STATUS_SUCCESS;
}

CX_RARE static cublasStatus_t load_once(atomic_bool *loaded) {
    static cx_mutex mutex = CX_MUTEX_INIT;
    cx_lock(&mutex);
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    if (!*loaded) {
        status = check_for_gpu();
        if (!status)
            status = find_functions();
        *loaded = !status;
    }
    cx_unlock(&mutex);
    return status;
}

cublasStatus_t cx_load_driver() {
    static atomic_bool loaded;
    return atomic_load_explicit(&loaded, memory_order_acquire) ? CUBLAS_STATUS_SUCCESS : load_once(&loaded);
}

CUstreamCaptureMode cx_ignore_captures() {
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    cx_driver.ThreadExchangeStreamCaptureMode(&mode);
    return mode;
}

void cx_heed_captures(CUstreamCaptureMode previous) {
    cx_driver.ThreadExchangeStreamCaptureMode(&previous);
}
