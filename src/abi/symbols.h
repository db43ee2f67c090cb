/* Our side of every name in symbols/. */
#ifndef CUBLASX_ABI_SYMBOLS_H
#define CUBLASX_ABI_SYMBOLS_H

#include <stdbool.h>

#include "cublasx.h"

typedef struct {
    const char *name;
    const char *alias_of;
    cublasx_function own;    /* our routine or, if not `is_native`, a stub that reports the name */
    cublasx_function own_12; /* for callers that expect cuBLAS 12, where that matters */
    bool is_native;
} cx_symbol;

/* Follows an alias. NULL if the name is not listed. */
const cx_symbol *cx_find_symbol(const char *name);

#endif
