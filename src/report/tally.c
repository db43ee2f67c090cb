#include "report/tally.h"

#include <stddef.h>

static thread_local cx_tally *latest;

void cx_count_call(cx_tally *name, cx_server server, bool is_routine) {
    name->calls[server]++;
    latest = is_routine && server == CX_BY_CUBLASX ? name : nullptr;
}

cx_tally *cx_claim_counted_call() {
    cx_tally *claimed = latest;
    latest = nullptr;
    return claimed;
}

void cx_count_as_passed_on(cx_tally *claimed) {
    if (claimed) {
        claimed->calls[CX_BY_CUBLASX]--;
        claimed->calls[CX_BY_CUBLAS]++;
    }
}
