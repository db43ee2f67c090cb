#include "abi/symbols.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "abi/abi.h"
#include "abi/blas.h"
#include "abi/lt/lt.h"
#include "abi/products.h"
#include "handle/handle.h"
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

static void report_missing(const char *name, atomic_flag *said) {
    cx_fail(CUBLAS_STATUS_NOT_SUPPORTED, "%s was called, but cublasx does not serve it and no cuBLAS in use has it",
            name);
    say_last_error_once(said);
}

/* What a stub returns, by the kind of its result. */
#define GIVE_STATUS return CUBLAS_STATUS_NOT_SUPPORTED
#define GIVE_VOID
#define GIVE_INT return 0
#define GIVE_UNSIGNED return 0
#define GIVE_SIZE return 0
#define GIVE_FLOAT return NAN
#define GIVE_DOUBLE return NAN
#define GIVE_COMPLEX return make_cuComplex(NAN, NAN)
#define GIVE_DOUBLE_COMPLEX return make_cuDoubleComplex(NAN, NAN)
#define GIVE_TEXT return "not supported"

#define STUB(kind, name)                                                                                               \
    static CX_RESULT_##kind own_##name() {                                                                             \
        static atomic_flag said = ATOMIC_FLAG_INIT;                                                                    \
        report_missing(#name, &said);                                                                                  \
        GIVE_##kind;                                                                                                   \
    }

#define CX_NATIVE(result, name, parameters, call)                                                                      \
    static result own_##name parameters {                                                                              \
        return call;                                                                                                   \
    }
#define CX_BRIEF(...) CX_FLAT CX_NATIVE(__VA_ARGS__)
#define CX_VERSIONED(result, name, parameters, call)                                                                   \
    static result own_##name parameters {                                                                              \
        const int major = 13;                                                                                          \
        return call;                                                                                                   \
    }                                                                                                                  \
    static result own_12_##name parameters {                                                                           \
        const int major = 12;                                                                                          \
        return call;                                                                                                   \
    }
#define CX_FORWARDED STUB
#include "expand.h"

const cx_symbol cx_symbols[] = {
#define ROW(symbol, symbol_kind) .name = #symbol, .own = (cublasx_function)own_##symbol, .kind = symbol_kind
#define CX_ROUTINE(result, symbol, parameters, call) {ROW(symbol, CX_COMPUTES)},
#define CX_NATIVE(result, symbol, parameters, call) {ROW(symbol, CX_HELPER)},
#define CX_VERSIONED(result, symbol, parameters, call)                                                                 \
    {ROW(symbol, CX_HELPER), .own_12 = (cublasx_function)own_12_##symbol},
#define CX_ALIAS(symbol, target) {.name = #symbol, .alias_of = #target},
#define CX_NAME(symbol) {ROW(symbol, CX_STUB)},
#include "expand.h"
};

const size_t cx_symbol_count = sizeof cx_symbols / sizeof *cx_symbols;

const cx_symbol *cx_find_symbol(const char *name) {
    for (size_t i = 0; name && i < cx_symbol_count; i++) {
        if (strcmp(cx_symbols[i].name, name) == 0)
            return &cx_symbols[i];
    }
    return nullptr;
}
