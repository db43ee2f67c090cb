/* Our side of every name in symbols/. */
#ifndef CUBLASX_ABI_SYMBOLS_H
#define CUBLASX_ABI_SYMBOLS_H

#include "cublasx.h"

typedef enum { CX_STUB, CX_HELPER, CX_COMPUTES } cx_symbol_kind;

typedef struct {
    const char *name;
    const char *alias_of;
    cublasx_function own;    /* our function, or a stub that reports the name */
    cublasx_function own_12; /* for callers that expect cuBLAS 12, where that matters */
    cx_symbol_kind kind;
} cx_symbol;

/* In the list's order. */
extern const cx_symbol cx_symbols[];
extern const size_t cx_symbol_count;

/* NULL if the name is not listed. */
const cx_symbol *cx_find_symbol(const char *name);

#endif
