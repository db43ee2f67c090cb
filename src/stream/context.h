/* What we keep for each CUDA context, and the queue on which a call's work goes. */
#ifndef CUBLASX_CONTEXT_H
#define CUBLASX_CONTEXT_H

#include "stream/functions.h"
#include "stream/mailbox.h"
#include "stream/scratch.h"
#include "stream/temporaries.h"

/* All that launch shapes may depend on, so that one GPU model always gives the same bits. */
typedef struct {
    int multiprocessors;
    int has_clusters;
    int block_shared_bytes, multiprocessor_shared_bytes;
    int major;        /* of its compute capability */
    int double_ratio; /* how many times slower than floats doubles are */
} cx_device;

typedef struct cx_context {
    struct cx_context *next;
    unsigned long long id; /* never reused, unlike the handle, which a device reset keeps */
    CUcontext handle;
    cx_device device;
    cx_function_cache functions;
    cx_scratch_pool scratch;
    cx_temporary_pool temporaries;
    cx_mailboxes mailboxes;
} cx_context;

/* The calling thread's context. Where it has none, the current device's primary context is made current. */
cublasStatus_t cx_current_context(cx_context **context);

/* The id of the calling thread's context, or 0. Creates nothing; the driver must be loaded. */
unsigned long long cx_current_context_id();

/* False once the context has been destroyed or its device reset. */
bool cx_context_is_alive(unsigned long long id);

/* For each context that is alive: makes it current, waits for its work, calls `visit`, and frees its idle memory. */
cublasStatus_t cx_drain_contexts(void (*visit)(unsigned long long id));

#endif
