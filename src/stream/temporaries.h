/* Large memory that one call's kernels use in turn: the caller's workspace if it has room, else a stream-ordered pool.
 */
#ifndef CUBLASX_TEMPORARIES_H
#define CUBLASX_TEMPORARIES_H

#include "platform/system.h"
#include "stream/driver.h"

enum { CX_TEMPORARY_ALIGNMENT = 256 };

typedef struct {
    void *memory;
    size_t bytes;
} cx_workspace;

typedef struct {
    cx_mutex mutex;
    CUdevice device;
    _Atomic(CUmemoryPool) pool; /* made on first use */
} cx_temporary_pool;

typedef struct {
    char *memory; /* NULL if there was none to be had */
    enum { CX_BORROWED, CX_POOLED, CX_ALLOCATED } source;
} cx_temporary;

/* Cuts what it borrows from the workspace. */
cx_temporary cx_take_temporary(cx_temporary_pool *pool, cx_workspace *workspace, CUstream stream, size_t bytes);

/* For a device that has no pools, outside a capture. Giving it back waits for the stream, so it is a last resort. */
cx_temporary cx_allocate_temporary(const cx_temporary_pool *pool, CUstream stream, size_t bytes);

/* Call this once the kernels are queued. Returns `status`, or if that is success, its own. */
cublasStatus_t cx_give_back_temporary(cx_temporary temporary, CUstream stream, cublasStatus_t status);

/* Returns the pool's memory to the system, which the end of a context does not. */
void cx_temporaries_free(cx_temporary_pool *pool);

#endif
