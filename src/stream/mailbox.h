/* Results for the host. A kernel's blocks publish their partial sums in mapped host memory and the caller polls it,
 * which is quicker than even an empty kernel and a synchronise. kernels/device/exchange.cuh describes the words. */
#ifndef CUBLASX_MAILBOX_H
#define CUBLASX_MAILBOX_H

#include "platform/system.h"
#include "stream/driver.h"

/* Up to this many, writes over the bus beat an exchange on the GPU. */
enum { CX_MAILBOX_SUMS = 64 };

typedef struct cx_mailbox cx_mailbox;
typedef struct cx_mailbox_page cx_mailbox_page;

typedef struct {
    cx_mutex mutex;
    cx_mailbox_page *pages;
    cx_mailbox *idle;
    _Atomic(cx_mailbox *) spare; /* one more, which needs no lock */
} cx_mailboxes;

cublasStatus_t cx_mailboxes_add_page(cx_mailboxes *mailboxes);

/* Whether the pages are still allocated, which they are for as long as their context lives. */
bool cx_mailboxes_exist(cx_mailboxes *mailboxes);

/* Frees our records after the context has gone. */
void cx_mailboxes_forget(cx_mailboxes *mailboxes);

/* An empty mailbox for one call. Its address is also the one that kernels use. */
cublasStatus_t cx_mailbox_take(cx_mailboxes *mailboxes, cx_mailbox **mailbox);
void cx_mailbox_give_back(cx_mailboxes *mailboxes, cx_mailbox *mailbox);

/* Waits until the kernel queued on `stream` has published `count` floats or doubles, as `real_bytes` says, or the
 * stream fails. */
cublasStatus_t cx_mailbox_receive(cx_mailbox *mailbox, CUstream stream, size_t real_bytes, size_t count,
                                  double *values);

#endif
