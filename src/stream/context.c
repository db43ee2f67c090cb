#include "stream/context.h"

#include <cuda_runtime_api.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "report/report.h"

static cx_mutex mutex = CX_MUTEX_INIT;
static cx_context *contexts;

/* Contexts by id, read without the lock. A slot changes hands only after its context has died, and ids never return. */
enum { SHORTCUTS = 64 };
static struct shortcut {
    _Atomic unsigned long long id;
    cx_context *context;
} shortcuts[SHORTCUTS];

/* CUDA does not announce a context's end, and its handle must not be used afterwards, but its memory goes with it. */
static bool is_alive(cx_context *context) {
    return cx_mailboxes_exist(&context->mailboxes);
}

static cx_context *find(unsigned long long id) {
    cx_context *context = contexts;
    while (context && context->id != id)
        context = context->next;
    return context;
}

static void forget_dead_contexts() {
    for (cx_context **link = &contexts; *link;) {
        cx_context *context = *link;
        if (is_alive(context)) {
            link = &context->next;
            continue;
        }
        *link = context->next;
        atomic_compare_exchange_strong(&shortcuts[context->id % SHORTCUTS].id, &(unsigned long long){context->id}, 0);
        cx_scratch_forget(&context->scratch);
        cx_temporaries_free(&context->temporaries);
        cx_mailboxes_forget(&context->mailboxes);
        free(context);
    }
}

static CUresult describe(cx_context *context) {
    CUdevice device = 0;
    CUresult result = cx_driver.CtxGetCurrent(&context->handle);
    if (!result)
        result = cx_driver.CtxGetDevice(&device);
    const struct {
        int *value;
        CUdevice_attribute attribute;
    } facts[] = {
        {&context->device.multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
        {&context->device.has_clusters, CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH},
        {&context->device.block_shared_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN},
        {&context->device.multiprocessor_shared_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR},
        {&context->device.major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
        {&context->device.double_ratio, CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO},
    };
    for (size_t i = 0; i < sizeof facts / sizeof *facts && !result; i++)
        result = cx_driver.DeviceGetAttribute(facts[i].value, facts[i].attribute, device);
    context->temporaries.device = device;
    return result;
}

static cublasStatus_t add_context(unsigned long long id, cx_context **added) {
    forget_dead_contexts();
    cx_context *context = malloc(sizeof *context);
    if (!context)
        return cx_fail(CUBLAS_STATUS_ALLOC_FAILED, "out of host memory");
    *context = (cx_context){.next = contexts,
                            .id = id,
                            .functions.mutex = CX_MUTEX_INIT,
                            .scratch.mutex = CX_MUTEX_INIT,
                            .temporaries.mutex = CX_MUTEX_INIT,
                            .mailboxes.mutex = CX_MUTEX_INIT};
    cublasStatus_t status = cx_driver_result(describe(context), "read the GPU's properties");
    if (!status)
        status = cx_mailboxes_add_page(&context->mailboxes);
    if (status) {
        free(context);
        return status;
    }
    *added = contexts = context;
    return CUBLAS_STATUS_SUCCESS;
}

unsigned long long cx_current_context_id() {
    /* Asking for the id of no context would work, but compute-sanitizer reports every call that fails. */
    CUcontext current = nullptr;
    unsigned long long id = 0;
    return !cx_driver.CtxGetCurrent(&current) && current && !cx_driver.CtxGetId(current, &id) ? id + 1 : 0;
}

CX_RARE static cublasStatus_t start_primary_context(unsigned long long *id) {
    const CUstreamCaptureMode mode = cx_ignore_captures();
    int device = 0;
    cudaError_t error = cudaGetDevice(&device);
    if (!error)
        error = cudaSetDevice(device);
    cx_heed_captures(mode);
    *id = cx_current_context_id();
    return cx_runtime_result(error || *id ? error : cudaErrorInitializationError, "start CUDA on the current device");
}

CX_RARE static cublasStatus_t find_or_add(unsigned long long id, cx_context **context) {
    cx_lock(&mutex);
    *context = find(id);
    const cublasStatus_t status = *context ? CUBLAS_STATUS_SUCCESS : add_context(id, context);
    struct shortcut *shortcut = &shortcuts[id % SHORTCUTS];
    if (!status && !shortcut->id) {
        shortcut->context = *context;
        shortcut->id = id;
    }
    cx_unlock(&mutex);
    return status;
}

cublasStatus_t cx_current_context(cx_context **context) {
    cublasStatus_t status = cx_load_driver();
    if (status)
        return status;
    unsigned long long id = cx_current_context_id();
    const struct shortcut *shortcut = &shortcuts[id % SHORTCUTS];
    if (id && shortcut->id == id) {
        *context = shortcut->context;
        return CUBLAS_STATUS_SUCCESS;
    }
    cx_context *found = nullptr;
    status = id ? CUBLAS_STATUS_SUCCESS : start_primary_context(&id);
    if (!status)
        status = find_or_add(id, &found);
    *context = found;
    return status;
}

bool cx_context_is_alive(unsigned long long id) {
    cx_lock(&mutex);
    cx_context *context = find(id);
    const bool alive = context && is_alive(context);
    cx_unlock(&mutex);
    return alive;
}

static CUresult drain(cx_context *context, void (*visit)(unsigned long long id)) {
    CUresult result = cx_driver.CtxPushCurrent(context->handle);
    if (result)
        return result;
    result = cx_driver.CtxSynchronize();
    visit(context->id);
    if (!result) {
        cx_scratch_free_idle(&context->scratch);
        cx_temporaries_free(&context->temporaries);
    }
    cx_driver.CtxPopCurrent(&(CUcontext){nullptr});
    return result;
}

cublasStatus_t cx_drain_contexts(void (*visit)(unsigned long long id)) {
    CUresult first_failure = CUDA_SUCCESS;
    cx_lock(&mutex);
    forget_dead_contexts();
    for (cx_context *context = contexts; context; context = context->next) {
        const CUresult result = drain(context, visit);
        first_failure = first_failure ? first_failure : result;
    }
    cx_unlock(&mutex);
    return cx_driver_result(first_failure, "finish the queued work");
}
