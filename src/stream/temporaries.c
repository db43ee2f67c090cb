#include "stream/temporaries.h"

#include <stdatomic.h>

/* What the pool keeps when the program synchronises. Getting memory back from the system takes a millisecond or so. */
enum { KEPT_BYTES = 256 << 20 };

static CUmemoryPool pool_of(cx_temporary_pool *pool) {
    if (pool->pool)
        return pool->pool;
    cx_lock(&pool->mutex);
    const CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                       .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = pool->device}};
    CUmemoryPool made = nullptr;
    if (!pool->pool && cx_driver.MemPoolCreate(&made, &properties) == CUDA_SUCCESS) {
        cx_driver.MemPoolSetAttribute(made, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &(cuuint64_t){KEPT_BYTES});
        pool->pool = made;
    }
    cx_unlock(&pool->mutex);
    return pool->pool;
}

cx_temporary cx_take_temporary(cx_temporary_pool *pool, cx_workspace *workspace, CUstream stream, size_t bytes) {
    const size_t skipped = -(uintptr_t)workspace->memory % CX_TEMPORARY_ALIGNMENT;
    if (skipped + bytes <= workspace->bytes) {
        char *const borrowed = (char *)workspace->memory + skipped;
        *workspace = (cx_workspace){borrowed + bytes, workspace->bytes - skipped - bytes};
        return (cx_temporary){borrowed, CX_BORROWED};
    }
    const CUstreamCaptureMode mode = cx_ignore_captures();
    CUmemoryPool source = pool_of(pool);
    CUdeviceptr memory = 0;
    const bool taken = source && cx_driver.MemAllocFromPoolAsync(&memory, bytes, source, stream) == CUDA_SUCCESS;
    cx_heed_captures(mode);
    return taken ? (cx_temporary){(char *)memory, CX_POOLED} : (cx_temporary){};
}

cx_temporary cx_allocate_temporary(const cx_temporary_pool *pool, CUstream stream, size_t bytes) {
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    if (pool->pool || cx_driver.StreamGetCaptureInfo(stream, &capture, nullptr, nullptr, nullptr, nullptr) || capture)
        return (cx_temporary){};
    const CUstreamCaptureMode mode = cx_ignore_captures();
    CUdeviceptr memory = 0;
    const CUresult result = cx_driver.MemAlloc(&memory, bytes);
    cx_heed_captures(mode);
    return result ? (cx_temporary){} : (cx_temporary){(char *)memory, CX_ALLOCATED};
}

cublasStatus_t cx_give_back_temporary(cx_temporary temporary, CUstream stream, cublasStatus_t status) {
    if (temporary.source == CX_BORROWED)
        return status;
    const CUstreamCaptureMode mode = cx_ignore_captures();
    const CUdeviceptr memory = (CUdeviceptr)temporary.memory;
    const CUresult result =
        temporary.source == CX_POOLED ? cx_driver.MemFreeAsync(memory, stream) : cx_driver.StreamSynchronize(stream);
    if (temporary.source == CX_ALLOCATED)
        cx_driver.MemFree(memory);
    cx_heed_captures(mode);
    return status ? status : cx_driver_result(result, "free temporary memory");
}

void cx_temporaries_free(cx_temporary_pool *pool) {
    CUmemoryPool made = atomic_exchange(&pool->pool, nullptr);
    const CUstreamCaptureMode mode = cx_ignore_captures();
    if (made)
        cx_driver.MemPoolDestroy(made);
    cx_heed_captures(mode);
}
