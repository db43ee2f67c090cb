/* Device memory for partial sums. A block serves one queue of work at a time:
 *   - the first streams to ask keep blocks of their own, up to a limit, since CUDA never says that a stream has ended;
 *   - later streams share a few blocks, handed on through events;
 *   - a captured stream gets a block that its graph holds until the graph and all its copies are gone. */
#ifndef CUBLASX_SCRATCH_H
#define CUBLASX_SCRATCH_H

#include "platform/system.h"
#include "stream/driver.h"

enum { CX_MAX_SCRATCH_BYTES = 512 * 1024 };

typedef struct cx_scratch_block cx_scratch_block;

typedef struct {
    cx_mutex mutex;
    cx_scratch_block *owned, *shared, *captured;
} cx_scratch_pool;

typedef struct {
    void *memory;
    bool zeroed; /* it is all zeros, and must be left so; true except in a capture */
    cx_scratch_block *shared_block;
} cx_scratch;

/* False if there is no memory. After a success, queue the work and then call cx_scratch_release. */
bool cx_scratch_acquire(cx_scratch_pool *pool, CUstream stream, size_t bytes, cx_scratch *scratch);

/* Returns `status`, or if that is success, its own. */
cublasStatus_t cx_scratch_release(cx_scratch_pool *pool, CUstream stream, const cx_scratch *scratch,
                                  cublasStatus_t status);

/* Frees every block that no graph holds. The context must be current and idle. */
void cx_scratch_free_idle(cx_scratch_pool *pool);

/* Frees our records after the context has gone. */
void cx_scratch_forget(cx_scratch_pool *pool);

#endif
