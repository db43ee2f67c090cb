#include "stream/functions.h"

#include <cuda_runtime_api.h>
#include <stdatomic.h>

/* The first PTX target with the wait, and the first driver that can capture such a launch in a graph. */
enum { EARLY_START_TARGET = 90, EARLY_START_DRIVER = 12030 };

static cublasStatus_t load(const void *entry, int shared_bytes, cx_function *function) {
    const CUstreamCaptureMode mode = cx_ignore_captures();
    int target = 0, most_threads = 0, static_bytes = 0;
    cublasStatus_t status = cx_runtime_result(cudaGetFuncBySymbol(&function->function, entry), "load a kernel");
    if (!status) {
        CUresult result = cx_driver.FuncGetAttribute(&target, CU_FUNC_ATTRIBUTE_PTX_VERSION, function->function);
        if (!result)
            result =
                cx_driver.FuncGetAttribute(&most_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function->function);
        if (!result && shared_bytes)
            result = cx_driver.FuncGetAttribute(&static_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function->function);
        if (!result && shared_bytes)
            result = cx_driver.FuncSetAttribute(function->function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                                shared_bytes - static_bytes);
        status = cx_driver_result(result, "load a kernel");
    }
    cx_heed_captures(mode);
    function->target = (int16_t)target;
    function->most_threads = (int16_t)most_threads;
    /* Older code on a newer GPU has no wait in it. */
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
    return nullptr;
}

CX_RARE static cublasStatus_t add(cx_function_cache *cache, const void *entry, int shared_bytes,
                                  cx_function *function) {
    const cublasStatus_t status = load(entry, shared_bytes, function);
    cx_lock(&cache->mutex);
    struct cx_function_slot *slot = slot_for(cache, entry);
    if (!status && slot && !slot->entry) {
        slot->function = *function;
        slot->entry = entry;
    }
    cx_unlock(&cache->mutex);
    return status;
}

cublasStatus_t cx_find_function(cx_function_cache *cache, const void *entry, int shared_bytes, cx_function *function) {
    const struct cx_function_slot *slot = slot_for(cache, entry);
    if (!slot || slot->entry != entry)
        return add(cache, entry, shared_bytes, function);
    *function = slot->function;
    return CUBLAS_STATUS_SUCCESS;
}
