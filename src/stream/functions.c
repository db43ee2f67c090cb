#include "stream/functions.h"

#include <cuda_runtime_api.h>
#include <stdatomic.h>

/* The first PTX target with the wait, and the first driver that can capture such a launch in a graph. */
enum { EARLY_START_TARGET = 90, EARLY_START_DRIVER = 12030 };

static cublasStatus_t load(const void *entry, cx_function *function) {
    const CUstreamCaptureMode mode = cx_ignore_captures();
    int target = 0;
    cublasStatus_t status = cx_runtime_result(cudaGetFuncBySymbol(&function->function, entry), "load a kernel");
    /* The target that the code was written for, not the GPU's: older code on a newer GPU has no wait in it. */
    if (!status)
        status = cx_driver_result(
            cx_driver.FuncGetAttribute(&target, CU_FUNC_ATTRIBUTE_PTX_VERSION, function->function), "load a kernel");
    cx_heed_captures(mode);
    function->can_start_early = target >= EARLY_START_TARGET && cx_driver.version >= EARLY_START_DRIVER;
    return status;
}

/* The slot that holds `entry` or is free for it. NULL if the cache is full. */
static struct cx_function_slot *slot_for(cx_function_cache *cache, const void *entry) {
    for (size_t probe = 0; probe < CX_FUNCTION_SLOTS; probe++) {
        struct cx_function_slot *slot = &cache->slots[((uintptr_t)entry + probe) % CX_FUNCTION_SLOTS];
        const void *held = slot->entry;
        if (!held || held == entry)
            return slot;
    }
    return NULL;
}

cublasStatus_t cx_find_function(cx_function_cache *cache, const void *entry, cx_function *function) {
    struct cx_function_slot *slot = slot_for(cache, entry);
    if (slot && slot->entry == entry) {
        *function = slot->function;
        return CUBLAS_STATUS_SUCCESS;
    }
    const cublasStatus_t status = load(entry, function);
    cx_lock(&cache->mutex);
    slot = slot_for(cache, entry);
    if (!status && slot && !slot->entry) {
        slot->function = *function;
        slot->entry = entry;
    }
    cx_unlock(&cache->mutex);
    return status;
}
