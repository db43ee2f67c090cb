/* A context's kernels, loaded on first use. */
#ifndef CUBLASX_FUNCTIONS_H
#define CUBLASX_FUNCTIONS_H

#include "platform/system.h"
#include "stream/driver.h"

typedef struct {
    CUfunction function;
    int16_t target, most_threads; /* the target that the code was written for, such as 80, and not the GPU's */
    bool can_start_early;         /* it was compiled with the wait for its predecessor */
} cx_function;

enum { CX_FUNCTION_SLOTS = 1021 };

typedef struct {
    cx_mutex mutex;
    struct cx_function_slot {
        _Atomic(const void *) entry; /* set last, so that readers need no lock */
        cx_function function;
    } slots[CX_FUNCTION_SLOTS];
} cx_function_cache;

/* `entry` comes from kernels.h or level3.h. `shared_bytes` is the most that a block of it will ever have, static memory
 * included. The cache's context must be current. */
cublasStatus_t cx_find_function(cx_function_cache *cache, const void *entry, int shared_bytes, cx_function *function);

#endif
