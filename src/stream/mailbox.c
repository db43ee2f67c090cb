#include "stream/mailbox.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "kernels.h"
#include "report/report.h"
#include "stream/memory.h"

enum { MAILBOX_BYTES = CX_MAILBOX_SUMS * CX_MAX_PARTIAL_BYTES, MAILBOXES_PER_PAGE = 16, CACHE_LINE = 64 };

/* Spinning covers a dot of several gigabytes. After it, naps grow with the wait, so they add about 3% to it. */
enum { SPIN_NANOSECONDS = 2000000, NAP_DIVISOR = 32, LONGEST_NAP_NANOSECONDS = 2000000, POLLS_PER_CLOCK_READING = 256 };

/* Windows' display driver, also under WSL, may hold a launch back until its stream is queried. */
enum { FLUSH_NANOSECONDS = 50000 };

struct cx_mailbox {
    alignas(CACHE_LINE) union {
        _Atomic uint32_t floats[MAILBOX_BYTES / sizeof(float)];
        _Atomic uint64_t doubles[MAILBOX_BYTES / sizeof(double)];
    } words; /* all zeros while the mailbox is idle */
    cx_mailbox *next_idle;
};

struct cx_mailbox_page {
    cx_mailbox_page *next;
    void *memory;
    unsigned long long allocation;
};

CX_RARE cublasStatus_t cx_mailboxes_add_page(cx_mailboxes *mailboxes) {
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
    memset(page->memory, 0, MAILBOXES_PER_PAGE * sizeof(cx_mailbox));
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
    *mailbox = atomic_exchange(&mailboxes->spare, nullptr);
    if (*mailbox)
        return CUBLAS_STATUS_SUCCESS;
    cx_lock(&mailboxes->mutex);
    const cublasStatus_t status = mailboxes->idle ? CUBLAS_STATUS_SUCCESS : cx_mailboxes_add_page(mailboxes);
    *mailbox = mailboxes->idle;
    if (*mailbox)
        mailboxes->idle = (*mailbox)->next_idle;
    cx_unlock(&mailboxes->mutex);
    return status;
}

void cx_mailbox_give_back(cx_mailboxes *mailboxes, cx_mailbox *mailbox) {
    mailbox = atomic_exchange(&mailboxes->spare, mailbox);
    if (!mailbox)
        return;
    cx_lock(&mailboxes->mutex);
    mailbox->next_idle = mailboxes->idle;
    mailboxes->idle = mailbox;
    cx_unlock(&mailboxes->mutex);
}

static bool try_receive(cx_mailbox *mailbox, size_t real_bytes, size_t index, double *value) {
    if (real_bytes == sizeof(double)) {
        const uint64_t word = mailbox->words.doubles[index];
        memcpy(value, &(uint64_t){~word}, sizeof *value);
        return word != 0;
    }
    const uint32_t word = mailbox->words.floats[index];
    float single = 0;
    memcpy(&single, &(uint32_t){~word}, sizeof single);
    *value = single;
    return word != 0;
}

static CUresult receive_all(cx_mailbox *mailbox, CUstream stream, size_t real_bytes, size_t count, double *values) {
    const uint64_t start = cx_nanoseconds();
    CUresult state = CUDA_ERROR_NOT_READY;
    bool flushed = false;
    for (size_t received = 0;;) {
        for (int misses = 0; misses < POLLS_PER_CLOCK_READING && received < count;) {
            if (try_receive(mailbox, real_bytes, received, &values[received]))
                received++;
            else
                misses++;
        }
        if (received == count)
            return CUDA_SUCCESS;
        /* A kernel that faults never delivers. */
        if (state != CUDA_ERROR_NOT_READY)
            return state ? state : CUDA_ERROR_UNKNOWN;
        const uint64_t waited = cx_nanoseconds() - start, nap = waited / NAP_DIVISOR;
        if (waited < (flushed ? SPIN_NANOSECONDS : FLUSH_NANOSECONDS))
            continue;
        flushed = true;
        const CUstreamCaptureMode mode = cx_ignore_captures();
        state = cx_driver.StreamQuery(stream);
        cx_heed_captures(mode);
        if (state == CUDA_ERROR_NOT_READY && waited >= SPIN_NANOSECONDS)
            cx_sleep(nap < LONGEST_NAP_NANOSECONDS ? nap : LONGEST_NAP_NANOSECONDS);
    }
}

cublasStatus_t cx_mailbox_receive(cx_mailbox *mailbox, CUstream stream, size_t real_bytes, size_t count,
                                  double *values) {
    const CUresult result = receive_all(mailbox, stream, real_bytes, count, values);
    memset(&mailbox->words, 0, count * real_bytes);
    return cx_driver_result(result, "compute the result");
}
