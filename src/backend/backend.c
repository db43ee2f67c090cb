#include "backend/backend.h"

#include <cuda_runtime_api.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "backend/settings.h"
#include "platform/system.h"
#include "report/report.h"

static cx_mutex mutex = CX_MUTEX_INIT;
static _Atomic(const cx_backend *) chosen;

/* Guarded by `mutex`. A function's value stands over the environment's. */
static struct {
    cublasx_backend backend;
    char library[CX_PATH_BYTES];
    bool backend_given, library_given;
} settings;

static const cx_backend *choose(int major) {
    static cx_backend backend;
    if (cx_read_log_setting() || (!settings.backend_given && cx_read_backend_setting(&settings.backend)) ||
        (!settings.library_given && cx_read_library_setting(settings.library)))
        return nullptr;

    backend.setting = settings.backend;
    if (settings.backend != CUBLASX_BACKEND_NATIVE) {
        const char *location = *settings.library ? settings.library : nullptr;
        char report[CX_MESSAGE_BYTES];
        backend.vendor = cx_vendor_load(location, major ? major : CUDART_VERSION / 1000, report, sizeof report);
        if (!backend.vendor && location) {
            cx_fail(CX_NO_BACKEND, "CUBLASX_LIBRARY is %s, but no usable cuBLAS is there: %s", location, report);
            return nullptr;
        }
        if (!backend.vendor && settings.backend == CUBLASX_BACKEND_CUBLAS) {
            cx_fail(CX_NO_BACKEND, "CUBLASX_BACKEND is cublas, but there is no usable cuBLAS: %s", report);
            return nullptr;
        }
    }
    const char *name = cx_backend_name(settings.backend);
    if (backend.vendor)
        cx_log(CX_LOG_CHOICES, "backend %s: using cuBLAS %d from %s", name, backend.vendor->version,
               backend.vendor->path);
    else
        cx_log(CX_LOG_CHOICES, "backend %s: using our own kernels", name);
    return &backend;
}

CX_RARE static const cx_backend *choose_once(int major) {
    cx_lock(&mutex);
    if (!chosen)
        chosen = choose(major);
    const cx_backend *backend = chosen;
    cx_unlock(&mutex);
    return backend;
}

const cx_backend *cx_choose_backend(int major) {
    const cx_backend *backend = atomic_load_explicit(&chosen, memory_order_acquire);
    return backend ? backend : choose_once(major);
}

cublasStatus_t cublasx_load() {
    return cx_choose_backend(0) ? CUBLAS_STATUS_SUCCESS : CX_NO_BACKEND;
}

static cublasStatus_t too_late(const char *function) {
    return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED,
                   "%s: the backend is already chosen; call this before any other use of cublasx", function);
}

cublasStatus_t cublasx_set_backend(cublasx_backend backend) {
    if (!cx_backend_name(backend))
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE,
                       "cublasx_set_backend: backend is %d, which is not a cublasx_backend", (int)backend);
    cx_lock(&mutex);
    const bool accepted = !chosen || backend == settings.backend;
    if (accepted) {
        settings.backend = backend;
        settings.backend_given = true;
    }
    cx_unlock(&mutex);
    return accepted ? CUBLAS_STATUS_SUCCESS : too_late(__func__);
}

cublasStatus_t cublasx_set_library(const char *file_or_folder) {
    const char *library = file_or_folder ? file_or_folder : "";
    if (strlen(library) >= CX_PATH_BYTES)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "cublasx_set_library: file_or_folder is longer than %d bytes",
                       CX_PATH_BYTES - 1);
    cx_lock(&mutex);
    const bool accepted = !chosen || strcmp(library, settings.library) == 0;
    if (accepted) {
        snprintf(settings.library, sizeof settings.library, "%s", library);
        settings.library_given = true;
    }
    cx_unlock(&mutex);
    return accepted ? CUBLAS_STATUS_SUCCESS : too_late(__func__);
}

cublasStatus_t cublasx_get_cublas(int *version, const char **path) {
    const cx_backend *backend = cx_choose_backend(0);
    const cx_vendor *vendor = backend ? backend->vendor : nullptr;
    if (version)
        *version = vendor ? vendor->version : 0;
    if (path)
        *path = vendor ? vendor->path : nullptr;
    return backend ? CUBLAS_STATUS_SUCCESS : CX_NO_BACKEND;
}
