/* Who serves each of cuBLAS's names. */
#include "abi/symbols.h"
#include "backend/backend.h"
#include "report/report.h"

/* NVIDIA's function, if that is the one to call. `major` is 0 when the caller expects no particular version. */
static cublasx_function vendor_function(const cx_backend *backend, const cx_symbol *symbol, int major) {
    if (!backend || !backend->vendor)
        return NULL;
    if (symbol->own_12 && major && backend->vendor->version / 10000 != major)
        return NULL;
    return cx_vendor_function(backend->vendor, symbol->name);
}

static const cx_symbol *find_or_fail(const char *function, const char *name) {
    const cx_symbol *symbol = cx_find_symbol(name);
    if (!symbol)
        cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: name is \"%s\", which is not a function of cuBLAS that we know",
                function, name ? name : "(null)");
    return symbol;
}

/* If the settings cannot be honoured the answer is our function, which then fails and says why. */
cublasx_function cublasx_resolve(const char *name, int major) {
    const cx_symbol *symbol = find_or_fail(__func__, name);
    if (!symbol)
        return NULL;
    const cublasx_function forwarded = vendor_function(cx_choose_backend(major), symbol, major);
    cx_log(CX_LOG_CALLS, "%s is served by %s", name, forwarded ? "cublas" : symbol->is_native ? "native" : "nobody");
    if (forwarded)
        return forwarded;
    return major == 12 && symbol->own_12 ? symbol->own_12 : symbol->own;
}

cublasStatus_t cublasx_symbol_backend(const char *name, cublasx_backend *backend) {
    if (!backend)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "cublasx_symbol_backend: backend is NULL");
    const cx_symbol *symbol = find_or_fail(__func__, name);
    if (!symbol)
        return CUBLAS_STATUS_INVALID_VALUE;
    const cx_backend *chosen = cx_choose_backend(0);
    if (!chosen)
        return CX_NO_BACKEND;
    const bool forwarded = vendor_function(chosen, symbol, 0) != NULL;
    if (!forwarded && !symbol->is_native)
        return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED, "%s needs NVIDIA's cuBLAS", name);
    *backend = forwarded ? CUBLASX_BACKEND_CUBLAS : CUBLASX_BACKEND_NATIVE;
    return CUBLAS_STATUS_SUCCESS;
}
