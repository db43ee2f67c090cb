#include "abi/symbols.h"

#include <stdatomic.h>
#include <string.h>

#include "abi/abi.h"
#include "report/report.h"

/* A program that knows only cuBLAS never asks for our last error, so what it cannot work around goes to stderr, once.
 */
static void say_last_error_once(atomic_flag *said) {
    if (!atomic_flag_test_and_set(said) && !cx_logs(CX_LOG_CHOICES))
        cx_log(CX_LOG_ALWAYS, "%s", cublasx_last_error());
}

cublasStatus_t cx_abi_create(cublasHandle_t *handle) {
    static atomic_flag said = ATOMIC_FLAG_INIT;
    const cublasStatus_t status = cublasx_create(handle);
    if (status == CUBLAS_STATUS_NOT_INITIALIZED)
        say_last_error_once(&said);
    return status;
}

static cublasStatus_t report_missing(const char *name, atomic_flag *said) {
    cx_fail(CUBLAS_STATUS_NOT_SUPPORTED, "%s was called, but cublasx does not serve it and no cuBLAS in use has it",
            name);
    say_last_error_once(said);
    return CUBLAS_STATUS_NOT_SUPPORTED;
}

#define CX_NATIVE(result, name, parameters, call)                                                                      \
    static result own_##name parameters {                                                                              \
        return call;                                                                                                   \
    }
#define CX_VERSIONED(result, name, parameters, call)                                                                   \
    static result own_##name parameters {                                                                              \
        const int major = 13;                                                                                          \
        return call;                                                                                                   \
    }                                                                                                                  \
    static result own_12_##name parameters {                                                                           \
        const int major = 12;                                                                                          \
        return call;                                                                                                   \
    }
#define CX_ALIAS(name, target)
#define CX_NAME(name)                                                                                                  \
    static cublasStatus_t own_##name(void) {                                                                           \
        static atomic_flag said = ATOMIC_FLAG_INIT;                                                                    \
        return report_missing(#name, &said);                                                                           \
    }
#include "expand.h"

static const cx_symbol symbols[] = {
#define CX_NATIVE(result, symbol, parameters, call)                                                                    \
    {.name = #symbol, .own = (cublasx_function)own_##symbol, .is_native = true},
#define CX_VERSIONED(result, symbol, parameters, call)                                                                 \
    {.name = #symbol,                                                                                                  \
     .own = (cublasx_function)own_##symbol,                                                                            \
     .own_12 = (cublasx_function)own_12_##symbol,                                                                      \
     .is_native = true},
#define CX_ALIAS(symbol, target) {.name = #symbol, .alias_of = #target},
#define CX_NAME(symbol) {.name = #symbol, .own = (cublasx_function)own_##symbol},
#include "expand.h"
};

static const cx_symbol *find_row(const char *name) {
    for (size_t i = 0; name && i < sizeof symbols / sizeof *symbols; i++) {
        if (strcmp(symbols[i].name, name) == 0)
            return &symbols[i];
    }
    return NULL;
}

const cx_symbol *cx_find_symbol(const char *name) {
    const cx_symbol *symbol = find_row(name);
    return symbol && symbol->alias_of ? find_row(symbol->alias_of) : symbol;
}
