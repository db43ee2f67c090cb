#include "handle/handle.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "report/report.h"

/* Our handles begin with this string's address, which no other library's can hold, not even another cublasx's. */
static const char own_tag[] = "cublasx handle";

enum { MATH_MODE_COUNT = 32, ALL_SPECIAL_VALUES = 0xFFFF };

struct cublasContext {
    const char *tag;
    cudaStream_t stream;
    cublasPointerMode_t pointer_mode;
    cublasAtomicsMode_t atomics_mode;
    cublasMath_t math_mode;
    cx_workspace workspace;
    _Atomic uint64_t workspace_thread; /* 0 until one uses it */
    intptr_t settings[CX_SETTING_COUNT];
};

static cublasStatus_t check_handle(const cx_backend *backend, cublasHandle_t handle, const char *function) {
    if (!backend)
        return CX_NO_BACKEND;
    if (!handle)
        return cx_fail(CUBLAS_STATUS_NOT_INITIALIZED, "%s: handle is NULL", function);
    if (!backend->vendor && handle->tag != own_tag)
        return cx_fail(CUBLAS_STATUS_NOT_INITIALIZED,
                       "%s: handle was not made by this cublasx; most likely the program also links NVIDIA's cuBLAS, "
                       "which made it. "
                       "Create it with cublasx_create, or link the facade in place of cuBLAS",
                       function);
    return CUBLAS_STATUS_SUCCESS;
}

/* Checks a handle and one argument, whose `fault` is NULL if it is good. Sets `cublas` if the handle is NVIDIA's. */
static cublasStatus_t enter(const char *function, cublasHandle_t handle, const char *fault,
                            const cx_cublas_functions **cublas) {
    const cx_backend *backend = cx_choose_backend(0);
    const cublasStatus_t status = check_handle(backend, handle, function);
    if (status)
        return status;
    if (fault)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: %s", function, fault);
    *cublas = backend->vendor ? &backend->vendor->call : nullptr;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cx_read_handle(const cx_backend *backend, cublasHandle_t handle, cx_call *call) {
    cublasStatus_t status = check_handle(backend, handle, call->routine);
    if (status)
        return status;
    cublasPointerMode_t mode = CUBLAS_POINTER_MODE_HOST;
    if (backend->vendor) {
        const cx_cublas_functions *cublas = &backend->vendor->call;
        CUstream stream = nullptr;
        status = cublas->cublasGetStream_v2(handle, &stream);
        call->queue.stream = stream;
        if (!status)
            status = cublas->cublasGetPointerMode_v2(handle, &mode);
    } else {
        call->queue.stream = handle->stream;
        mode = handle->pointer_mode;
    }
    call->device_scalars = mode == CUBLAS_POINTER_MODE_DEVICE;
    return cx_cublas_result(status, "cublasGetStream");
}

/* Threads that share a handle would queue their kernels between each other's, so only one gets the workspace. */
static cx_workspace workspace_for_this_thread(cublasHandle_t handle) {
    if (!handle->workspace.bytes)
        return handle->workspace;
    const uint64_t thread = cx_thread_id();
    uint64_t owner = handle->workspace_thread;
    const bool owns =
        owner == thread || (!owner && atomic_compare_exchange_strong(&handle->workspace_thread, &owner, thread));
    return owns ? handle->workspace : (cx_workspace){};
}

cublasStatus_t cx_read_whole_handle(const cx_backend *backend, cublasHandle_t handle, cx_call *call) {
    const cublasStatus_t status = cx_read_handle(backend, handle, call);
    if (status)
        return status;
    if (backend->vendor)
        return cx_cublas_result(backend->vendor->call.cublasGetMathMode(handle, &call->math_mode), "cublasGetMathMode");
    call->math_mode = handle->math_mode;
    call->workspace = workspace_for_this_thread(handle);
    call->most_multiprocessors = (int)handle->settings[CX_SM_COUNT];
    return CUBLAS_STATUS_SUCCESS;
}

bool cx_is_ours_in_host_mode(cublasHandle_t handle) {
    return handle && handle->tag == own_tag && handle->pointer_mode == CUBLAS_POINTER_MODE_HOST;
}

/* Older releases lack the later settings. */
static void reset_nvidias(const cx_cublas_functions *cublas, cublasHandle_t handle) {
    cublas->cublasSetStream_v2(handle, nullptr); /* which also takes back a workspace */
    cublas->cublasSetPointerMode_v2(handle, CUBLAS_POINTER_MODE_HOST);
    cublas->cublasSetAtomicsMode(handle, CUBLAS_ATOMICS_NOT_ALLOWED);
    cublas->cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH);
    if (cublas->cublasSetSmCountTarget)
        cublas->cublasSetSmCountTarget(handle, 0);
    if (cublas->cublasSetEmulationStrategy)
        cublas->cublasSetEmulationStrategy(handle, CUBLAS_EMULATION_STRATEGY_DEFAULT);
    if (cublas->cublasSetFixedPointEmulationMantissaBitCountPointer)
        cublas->cublasSetFixedPointEmulationMantissaBitCountPointer(handle, nullptr);
}

void cx_reset_handle(cublasHandle_t handle) {
    const cx_vendor *vendor = cx_choose_backend(0)->vendor;
    if (vendor)
        reset_nvidias(&vendor->call, handle);
    else
        *handle = (struct cublasContext){.tag = own_tag, .settings[CX_SPECIAL_VALUES] = ALL_SPECIAL_VALUES};
}

cublasStatus_t cublasx_create(cublasHandle_t *handle) {
    if (!handle)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "cublasx_create: handle is NULL");
    *handle = nullptr;
    const cx_backend *backend = cx_choose_backend(0);
    if (!backend)
        return CX_NO_BACKEND;
    if (backend->vendor) {
        const cublasStatus_t status = backend->vendor->call.cublasCreate_v2(handle);
        /* A missing GPU is the usual cause, and our words for that are plainer. */
        return status && cx_load_driver() ? CUBLAS_STATUS_NOT_INITIALIZED : cx_cublas_result(status, "cublasCreate");
    }
    cx_context *context = nullptr;
    const cublasStatus_t status = cx_current_context(&context);
    if (status)
        return status;
    *handle = malloc(sizeof **handle);
    if (!*handle)
        return cx_fail(CUBLAS_STATUS_ALLOC_FAILED, "out of host memory");
    cx_reset_handle(*handle);
    return CUBLAS_STATUS_SUCCESS;
}

/* The body of a function on a handle: check, then let NVIDIA's `function` or our `statement` do the work. */
#define ON_HANDLE(fault, function, arguments, statement)                                                               \
    const cx_cublas_functions *cublas = nullptr;                                                                       \
    cublasStatus_t status = enter(__func__, handle, fault, &cublas);                                                   \
    if (!status && cublas)                                                                                             \
        status = cx_cublas_result(cublas->function arguments, #function);                                              \
    else if (!status)                                                                                                  \
        statement;                                                                                                     \
    return status

static const char *if_null(const void *output) {
    return output ? nullptr : "the output pointer is NULL";
}

static const char *if_unknown(unsigned mode, unsigned count) {
    return mode < count ? nullptr : "mode is not a known value";
}

cublasStatus_t cublasx_destroy(cublasHandle_t handle) {
    ON_HANDLE(nullptr, cublasDestroy_v2, (handle), free(handle));
}

/* As in cuBLAS, this forgets the workspace, which the old stream may still be using. */
cublasStatus_t cublasx_set_stream(cublasHandle_t handle, cudaStream_t stream) {
    ON_HANDLE(nullptr, cublasSetStream_v2, (handle, stream),
              (handle->stream = stream, handle->workspace = (cx_workspace){}));
}

cublasStatus_t cublasx_get_stream(cublasHandle_t handle, cudaStream_t *stream) {
    ON_HANDLE(if_null(stream), cublasGetStream_v2, (handle, stream), *stream = handle->stream);
}

cublasStatus_t cublasx_set_pointer_mode(cublasHandle_t handle, cublasPointerMode_t mode) {
    ON_HANDLE(if_unknown(mode, 2), cublasSetPointerMode_v2, (handle, mode), handle->pointer_mode = mode);
}

cublasStatus_t cublasx_get_pointer_mode(cublasHandle_t handle, cublasPointerMode_t *mode) {
    ON_HANDLE(if_null(mode), cublasGetPointerMode_v2, (handle, mode), *mode = handle->pointer_mode);
}

cublasStatus_t cublasx_set_atomics_mode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
    ON_HANDLE(if_unknown(mode, 2), cublasSetAtomicsMode, (handle, mode), handle->atomics_mode = mode);
}

cublasStatus_t cublasx_get_atomics_mode(cublasHandle_t handle, cublasAtomicsMode_t *mode) {
    ON_HANDLE(if_null(mode), cublasGetAtomicsMode, (handle, mode), *mode = handle->atomics_mode);
}

cublasStatus_t cublasx_set_math_mode(cublasHandle_t handle, cublasMath_t mode) {
    ON_HANDLE(if_unknown(mode, MATH_MODE_COUNT), cublasSetMathMode, (handle, mode), handle->math_mode = mode);
}

cublasStatus_t cublasx_get_math_mode(cublasHandle_t handle, cublasMath_t *mode) {
    ON_HANDLE(if_null(mode), cublasGetMathMode, (handle, mode), *mode = handle->math_mode);
}

cublasStatus_t cublasx_set_workspace(cublasHandle_t handle, void *workspace, size_t bytes) {
    ON_HANDLE(nullptr, cublasSetWorkspace_v2, (handle, workspace, bytes),
              (handle->workspace = (cx_workspace){workspace, workspace ? bytes : 0}, handle->workspace_thread = 0));
}

static cublasStatus_t enter_own(const char *function, cublasHandle_t handle, const char *fault) {
    const cx_cublas_functions *cublas = nullptr;
    const cublasStatus_t status = enter(function, handle, fault, &cublas);
    return cublas ? cx_fail(CUBLAS_STATUS_NOT_SUPPORTED, "%s: the cuBLAS in use has no such setting", function)
                  : status;
}

cublasStatus_t cx_keep_setting(const char *function, cublasHandle_t handle, cx_handle_setting setting, intptr_t value) {
    cx_context *context = nullptr;
    const intptr_t most = setting == CX_SM_COUNT && !cx_current_context(&context) ? context->device.multiprocessors
                          : setting == CX_EMULATION_STRATEGY                      ? 2
                          : setting == CX_MANTISSA_CONTROL                        ? 1
                                                                                  : INT32_MAX;
    const bool is_good = setting >= CX_MANTISSA_OFFSET || (value >= 0 && value <= most);
    const cublasStatus_t status = enter_own(function, handle, is_good ? nullptr : "the value is out of range");
    if (!status)
        handle->settings[setting] = value;
    return status;
}

cublasStatus_t cx_tell_setting(const char *function, cublasHandle_t handle, cx_handle_setting setting, void *value) {
    const cublasStatus_t status = enter_own(function, handle, if_null(value));
    if (!status && setting == CX_MANTISSA_COUNTER)
        *(int **)value = (int *)handle->settings[setting];
    else if (!status)
        *(int *)value = (int)handle->settings[setting];
    return status;
}
