#include "stream/mailbox.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "report/report.h"
#include "stream/memory.h"

enum { MAILBOX_WORDS = 4, MAILBOXES_PER_PAGE = 64, CACHE_LINE = 64 };

/* Spinning covers a dot of several gigabytes. After it, naps grow with the wait, so they add about 3% to it. */
enum { SPIN_NANOSECONDS = 2000000, NAP_DIVISOR = 32, LONGEST_NAP_NANOSECONDS = 2000000, POLLS_PER_CLOCK_READING = 256 };

struct cx_mailbox {
    _Alignas(CACHE_LINE) _Atomic uint64_t words[MAILBOX_WORDS];
    cx_mailbox *next_idle;
};

struct cx_mailbox_page {
    cx_mailbox_page *next;
    void *memory;
    unsigned long long allocation;
};

cublasStatus_t cx_mailboxes_add_page(cx_mailboxes *mailboxes) {
    cx_mailbox_page *page = malloc(sizeof *page);
    if (!page)
        return cx_fail(CUBLAS_STATUS_ALLOC_FAILED, "out of host memory");
    const CUstreamCaptureMode mode = cx_ignore_captures();
    const CUresult result =
        cx_driver.MemHostAlloc(&page->memory, MAILBOXES_PER_PAGE * sizeof(cx_mailbox), CU_MEMHOSTALLOC_DEVICEMAP);
    cx_heed_captures(mode);
    if (result) {
        free(page);
        return cx_driver_result(result, "allocate pinned host memory");
    }
    page->allocation = cx_allocation_id(page->memory);
    page->next = mailboxes->pages;
    mailboxes->pages = page;
    for (cx_mailbox *first = page->memory, *mailbox = first; mailbox < first + MAILBOXES_PER_PAGE; mailbox++) {
        mailbox->next_idle = mailboxes->idle;
        mailboxes->idle = mailbox;
    }
    return CUBLAS_STATUS_SUCCESS;
}

bool cx_mailboxes_exist(cx_mailboxes *mailboxes) {
    cx_lock(&mailboxes->mutex);
    const bool exist = cx_allocation_id(mailboxes->pages->memory) == mailboxes->pages->allocation;
    cx_unlock(&mailboxes->mutex);
    return exist;
}

void cx_mailboxes_forget(cx_mailboxes *mailboxes) {
    while (mailboxes->pages) {
        cx_mailbox_page *page = mailboxes->pages;
        mailboxes->pages = page->next;
        free(page);
    }
}

cublasStatus_t cx_mailbox_take(cx_mailboxes *mailboxes, cx_mailbox **mailbox) {
    cx_lock(&mailboxes->mutex);
    const cublasStatus_t status = mailboxes->idle ? CUBLAS_STATUS_SUCCESS : cx_mailboxes_add_page(mailboxes);
    *mailbox = mailboxes->idle;
    if (*mailbox) {
        mailboxes->idle = (*mailbox)->next_idle;
        for (int word = 0; word < MAILBOX_WORDS; word++)
            atomic_store_explicit(&(*mailbox)->words[word], 0, memory_order_relaxed);
    }
    cx_unlock(&mailboxes->mutex);
    return status;
}

void cx_mailbox_give_back(cx_mailboxes *mailboxes, cx_mailbox *mailbox) {
    cx_lock(&mailboxes->mutex);
    mailbox->next_idle = mailboxes->idle;
    mailboxes->idle = mailbox;
    cx_unlock(&mailboxes->mutex);
}

static bool try_receive(cx_mailbox *mailbox, void *value, size_t bytes) {
    uint32_t payload[MAILBOX_WORDS];
    for (size_t word = 0; word * sizeof *payload < bytes; word++) {
        const uint64_t delivered = atomic_load_explicit(&mailbox->words[word], memory_order_acquire);
        if (!delivered)
            return false;
        payload[word] = (uint32_t)delivered;
    }
    memcpy(value, payload, bytes);
    return true;
}

cublasStatus_t cx_mailbox_receive(cx_mailbox *mailbox, CUstream stream, void *value, size_t bytes) {
    const uint64_t start = cx_nanoseconds();
    for (;;) {
        for (int poll = 0; poll < POLLS_PER_CLOCK_READING; poll++) {
            if (try_receive(mailbox, value, bytes))
                return CUBLAS_STATUS_SUCCESS;
        }
        const uint64_t waited = cx_nanoseconds() - start, nap = waited / NAP_DIVISOR;
        if (waited < SPIN_NANOSECONDS)
            continue;
        /* A kernel that faults never delivers. */
        const CUstreamCaptureMode mode = cx_ignore_captures();
        const CUresult state = cx_driver.StreamQuery(stream);
        cx_heed_captures(mode);
        if (try_receive(mailbox, value, bytes))
            return CUBLAS_STATUS_SUCCESS;
        if (state != CUDA_ERROR_NOT_READY)
            return cx_driver_result(state ? state : CUDA_ERROR_UNKNOWN, "compute the result");
        cx_sleep(nap < LONGEST_NAP_NANOSECONDS ? nap : LONGEST_NAP_NANOSECONDS);
    }
}
