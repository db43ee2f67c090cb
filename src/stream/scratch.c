#include "stream/scratch.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Together 16 MiB at most, apart from what graphs hold. One stream never takes more than 1 MiB. */
enum { SMALLEST_BLOCK_BYTES = 16 * 1024, OWNED_BLOCKS = 128, OWNED_BYTES = 8 * 1024 * 1024, SHARED_BLOCKS = 16 };

typedef struct {
    unsigned long long id; /* of a stream or a capture */
    uint64_t branch;       /* within a capture, which stream */
} scratch_user;

struct cx_scratch_block {
    cx_scratch_block *next;
    CUdeviceptr memory;
    size_t bytes;
    scratch_user user;
    CUevent done;          /* shared blocks: the end of the last use */
    atomic_int references; /* the pool's, and a graph's */
};

/* A graph calls this on a thread of the driver's, where CUDA calls are forbidden. */
static void CUDA_CB drop_reference(void *data) {
    cx_scratch_block *block = data;
    if (--block->references == 0)
        free(block);
}

static bool is_held_by_graph(const cx_scratch_block *block) {
    return block->references > 1;
}

static size_t block_size_for(size_t bytes) {
    size_t size = SMALLEST_BLOCK_BYTES;
    while (size < bytes)
        size *= 2;
    return size;
}

static void free_block(cx_scratch_block *block) {
    if (block->done)
        cx_driver.EventDestroy(block->done);
    if (block->memory)
        cx_driver.MemFree(block->memory);
    drop_reference(block);
}

typedef enum { OWNED, SHARED, CAPTURED } block_kind;

CX_RARE static cx_scratch_block *add_block(cx_scratch_block **list, block_kind kind, size_t bytes, CUstream stream) {
    cx_scratch_block *block = malloc(sizeof *block);
    if (!block)
        return nullptr;
    *block = (cx_scratch_block){.next = *list, .bytes = block_size_for(bytes), .references = 1};
    const CUstreamCaptureMode mode = cx_ignore_captures();
    const bool ready = !cx_driver.MemAlloc(&block->memory, block->bytes) &&
                       (kind != SHARED || !cx_driver.EventCreate(&block->done, CU_EVENT_DISABLE_TIMING)) &&
                       (kind == CAPTURED || !cx_driver.MemsetD8Async(block->memory, 0, block->bytes, stream));
    if (ready)
        *list = block;
    else
        free_block(block);
    cx_heed_captures(mode);
    return ready ? block : nullptr;
}

static cx_scratch_block *find_block(cx_scratch_block *list, scratch_user user, size_t bytes) {
    while (list && !(list->user.id == user.id && list->user.branch == user.branch && list->bytes >= bytes))
        list = list->next;
    return list;
}

CX_RARE static cx_scratch_block *captured_block(cx_scratch_pool *pool, scratch_user user, size_t bytes, CUgraph graph) {
    cx_scratch_block *block = find_block(pool->captured, user, bytes);
    if (block && is_held_by_graph(block))
        return block;
    for (block = pool->captured; block && (is_held_by_graph(block) || block->bytes != block_size_for(bytes));)
        block = block->next;
    if (!block)
        block = add_block(&pool->captured, CAPTURED, bytes, nullptr);
    CUuserObject holder = nullptr;
    if (!block || cx_driver.UserObjectCreate(&holder, block, drop_reference, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC))
        return nullptr;
    block->references++;
    if (cx_driver.GraphRetainUserObject(graph, holder, 1, CU_GRAPH_USER_OBJECT_MOVE)) {
        cx_driver.UserObjectRelease(holder, 1);
        return nullptr;
    }
    return block;
}

static cx_scratch_block *owned_block(cx_scratch_pool *pool, scratch_user user, size_t bytes, CUstream stream) {
    cx_scratch_block *block = find_block(pool->owned, user, bytes);
    if (block)
        return block;
    size_t total = block_size_for(bytes), count = 1;
    for (block = pool->owned; block; block = block->next, count++)
        total += block->bytes;
    return total <= OWNED_BYTES && count <= OWNED_BLOCKS ? add_block(&pool->owned, OWNED, bytes, stream) : nullptr;
}

/* In order of preference: the block that this stream used last, an idle one, a new one, or a wait for a busy one. */
CX_RARE static cx_scratch_block *shared_block(cx_scratch_pool *pool, scratch_user user, CUstream stream) {
    cx_scratch_block *block = find_block(pool->shared, user, 0), *busy[SHARED_BLOCKS];
    if (block)
        return block;
    unsigned busy_count = 0;
    const CUstreamCaptureMode mode = cx_ignore_captures();
    for (block = pool->shared; block && cx_driver.EventQuery(block->done) != CUDA_SUCCESS; block = block->next)
        busy[busy_count++] = block;
    cx_heed_captures(mode);
    if (!block && busy_count < SHARED_BLOCKS)
        block = add_block(&pool->shared, SHARED, CX_MAX_SCRATCH_BYTES, stream);
    if (block || !busy_count)
        return block;
    block = busy[user.id % busy_count];
    return cx_driver.StreamWaitEvent(stream, block->done, 0) == CUDA_SUCCESS ? block : nullptr;
}

bool cx_scratch_acquire(cx_scratch_pool *pool, CUstream stream, size_t bytes, cx_scratch *scratch) {
    /* Asking for the id of a stream that is being captured would ruin the capture. */
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    cuuint64_t capture_id = 0;
    CUgraph graph = nullptr;
    scratch_user user = {};
    if (cx_driver.StreamGetCaptureInfo(stream, &capture, &capture_id, &graph, nullptr, nullptr) ||
        capture == CU_STREAM_CAPTURE_STATUS_INVALIDATED)
        return false;
    if (capture)
        user = (scratch_user){capture_id, stream == CU_STREAM_PER_THREAD ? cx_thread_id() : (uintptr_t)stream};
    else if (cx_driver.StreamGetId(stream, &user.id))
        return false;

    cx_lock(&pool->mutex);
    cx_scratch_block *block =
        capture ? captured_block(pool, user, bytes, graph) : owned_block(pool, user, bytes, stream);
    if (!block && !capture)
        block = shared_block(pool, user, stream);
    if (block) {
        block->user = user;
        *scratch = (cx_scratch){(void *)block->memory, !capture, block->done ? block : nullptr};
    }
    /* A shared block's event means nothing until this use is recorded in it, so the pool stays locked until then. */
    if (!block || !block->done)
        cx_unlock(&pool->mutex);
    return block != nullptr;
}

cublasStatus_t cx_scratch_release(cx_scratch_pool *pool, CUstream stream, const cx_scratch *scratch,
                                  cublasStatus_t status) {
    if (!scratch->shared_block)
        return status;
    const CUresult result = cx_driver.EventRecord(scratch->shared_block->done, stream);
    if (result)
        cx_driver.StreamSynchronize(stream);
    cx_unlock(&pool->mutex);
    return status ? status : cx_driver_result(result, "record an event");
}

static void remove_blocks(cx_scratch_pool *pool, bool context_is_alive) {
    cx_scratch_block **lists[] = {&pool->owned, &pool->shared, &pool->captured};
    cx_lock(&pool->mutex);
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        for (cx_scratch_block **link = lists[i]; *link;) {
            cx_scratch_block *block = *link;
            if (context_is_alive && is_held_by_graph(block)) {
                link = &block->next;
                continue;
            }
            *link = block->next;
            if (context_is_alive)
                free_block(block);
            else
                drop_reference(block);
        }
    }
    cx_unlock(&pool->mutex);
}

void cx_scratch_free_idle(cx_scratch_pool *pool) {
    remove_blocks(pool, true);
}

void cx_scratch_forget(cx_scratch_pool *pool) {
    remove_blocks(pool, false);
}
