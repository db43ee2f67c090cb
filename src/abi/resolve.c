/* Who serves each of cuBLAS's names. */
#include <stdatomic.h>

#include "abi/symbols.h"
#include "backend/backend.h"
#include "platform/system.h"
#include "report/report.h"
#include "report/tally.h"
#include "slot.h"

typedef struct {
    cublasx_function function;
    cx_server server;
} answer;

/* `backend` is NULL if the settings cannot be honoured; our function then fails and says why.
 * `major` is 0 when the caller expects no particular version. */
static answer answer_for(const cx_backend *backend, const cx_symbol *symbol, int major) {
    symbol = symbol->alias_of ? cx_find_symbol(symbol->alias_of) : symbol;
    const cx_vendor *vendor = backend ? backend->vendor : nullptr;
    const bool is_faster = vendor && backend->setting == CUBLASX_BACKEND_FASTEST && symbol->kind == CX_COMPUTES;
    const bool is_other_version = vendor && symbol->own_12 && major && vendor->version / 10000 != major;
    const cublasx_function theirs =
        vendor && !is_faster && !is_other_version ? cx_vendor_function(vendor, symbol->name) : nullptr;
    if (theirs)
        return (answer){theirs, CX_BY_CUBLAS};
    return (answer){major == 12 && symbol->own_12 ? symbol->own_12 : symbol->own,
                    symbol->kind == CX_STUB ? CX_BY_NOBODY : CX_BY_CUBLASX};
}

static const cx_symbol *find_or_fail(const char *function, const char *name) {
    const cx_symbol *symbol = cx_find_symbol(name);
    if (!symbol)
        cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: name is \"%s\", which is not a function of cuBLAS that we know",
                function, name ? name : "(null)");
    return symbol;
}

cublasx_function cublasx_resolve(const char *name, int major) {
    const cx_symbol *symbol = find_or_fail(__func__, name);
    return symbol ? answer_for(cx_choose_backend(major), symbol, major).function : nullptr;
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
    const cx_server server = answer_for(chosen, symbol, 0).server;
    if (server == CX_BY_NOBODY)
        return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED, "%s needs NVIDIA's cuBLAS", name);
    *backend = server == CX_BY_CUBLAS ? CUBLASX_BACKEND_CUBLAS : CUBLASX_BACKEND_NATIVE;
    return CUBLAS_STATUS_SUCCESS;
}

/* NULL unless a report was asked for. */
static cx_tally *tallies() {
    static cx_mutex mutex = CX_MUTEX_INIT;
    static bool looked;
    static cx_tally *mapped;
    cx_lock(&mutex);
    const char *path = looked ? nullptr : cx_environment(CX_TALLY_SETTING);
    looked = true;
    if (path && *path && !(mapped = cx_map_file(path, cx_symbol_count * sizeof *mapped)))
        cx_log(CX_LOG_ALWAYS,
               "calls are not counted: " CX_TALLY_SETTING
               " is %s, which is not a file made by this release's `cublasx run`",
               path);
    cx_unlock(&mutex);
    return mapped;
}

static cublasStatus_t not_supported() {
    return CUBLAS_STATUS_NOT_SUPPORTED;
}

cublasx_function cublasx_bind(cublasx_slot *slot, int major) {
    /* NVIDIA's cuBLAS can call our Lt facade while we are still opening it, and may yet be turned down. */
    const cx_vendor *opening = cx_vendor_being_opened();
    const cublasx_function provisional = opening ? cx_vendor_function(opening, slot->name) : nullptr;
    if (provisional)
        return provisional;

    const cx_symbol *symbol = slot->row;
    if (!symbol)
        slot->row = symbol = cx_find_symbol(slot->name);
    if (!symbol) {
        cx_log(CX_LOG_ALWAYS, "the facade has %s but libcublasx does not; they are from different releases",
               slot->name);
        return (cublasx_function)not_supported;
    }
    const cx_backend *backend = opening ? nullptr : cx_choose_backend(major);
    const answer found = answer_for(backend, symbol, major);
    cx_tally *counts = tallies();
    if (counts)
        cx_count_call(&counts[symbol - cx_symbols], found.server, symbol->kind == CX_COMPUTES);
    cx_log(CX_LOG_CALLS, "%s: %s", slot->name, cx_server_name(found.server));
    if (backend && !counts && !cx_logs(CX_LOG_CALLS))
        slot->target = found.function;
    return found.function;
}
