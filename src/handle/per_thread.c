/* One handle for each thread and CUDA context. CUDA may already be gone when a thread ends, so its handles are not
 * destroyed then but passed on to later threads. */
#include <stdlib.h>

#include "handle/handle.h"
#include "report/report.h"

enum { NO_THREAD = 0 };

typedef struct entry {
    struct entry *next;
    uint64_t thread;
    unsigned long long context;
    cublasHandle_t handle;
} entry;

static cx_mutex mutex = CX_MUTEX_INIT;
static entry *entries;

static entry *find(uint64_t thread, unsigned long long context) {
    entry *found = entries;
    while (found && !(found->thread == thread && found->context == context))
        found = found->next;
    return found;
}

static void give_up_handles() {
    cx_lock(&mutex);
    for (entry *owned = entries; owned; owned = owned->next) {
        if (owned->thread == cx_thread_id())
            owned->thread = NO_THREAD;
    }
    cx_unlock(&mutex);
}

/* NVIDIA's handles point into their context, so they cannot be destroyed after it. */
static bool is_dead_and_ours(const entry *old) {
    return !cx_choose_backend(0)->vendor && !cx_context_is_alive(old->context);
}

/* Removes the entries of one live context, or, with 0, those of dead ones. */
static void remove_entries(unsigned long long context) {
    for (entry **link = &entries; *link;) {
        entry *old = *link;
        if (context ? old->context != context : !is_dead_and_ours(old)) {
            link = &old->next;
            continue;
        }
        cublasx_destroy(old->handle);
        *link = old->next;
        free(old);
    }
}

static cublasStatus_t add_entry(unsigned long long context, cublasHandle_t *handle) {
    remove_entries(0);
    if (!cx_at_thread_exit(give_up_handles))
        return cx_fail(CUBLAS_STATUS_ALLOC_FAILED, "out of thread-specific storage");
    entry *added = find(NO_THREAD, context);
    if (added) {
        cx_reset_handle(added->handle);
    } else {
        added = malloc(sizeof *added);
        if (!added)
            return cx_fail(CUBLAS_STATUS_ALLOC_FAILED, "out of host memory");
        *added = (entry){.next = entries, .context = context};
        const cublasStatus_t status = cublasx_create(&added->handle);
        if (status) {
            free(added);
            return status;
        }
        entries = added;
    }
    added->thread = cx_thread_id();
    *handle = added->handle;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasx_get_handle(cublasHandle_t *handle) {
    if (!handle)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "cublasx_get_handle: handle is NULL");
    *handle = nullptr;
    cx_context *context = nullptr;
    cublasStatus_t status = cx_current_context(&context);
    if (status)
        return status;
    cx_lock(&mutex);
    const entry *found = find(cx_thread_id(), context->id);
    if (found)
        *handle = found->handle;
    else
        status = add_entry(context->id, handle);
    cx_unlock(&mutex);
    return status;
}

cublasHandle_t cublasx_find_handle() {
    cx_lock(&mutex);
    const entry *found = entries ? find(cx_thread_id(), cx_current_context_id()) : nullptr;
    cublasHandle_t handle = found ? found->handle : nullptr;
    cx_unlock(&mutex);
    return handle;
}

cublasStatus_t cublasx_finalize() {
    cx_lock(&mutex);
    remove_entries(0);
    const cublasStatus_t status = cx_drain_contexts(remove_entries);
    cx_unlock(&mutex);
    return status;
}
