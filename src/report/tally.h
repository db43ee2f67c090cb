/* Counts of calls through the facades, for `cublasx run --report`. They are kept in a file that every process of the
 * program maps, so that they survive a fork, an exec or a crash. CUBLASX_REPORT names the file. */
#ifndef CUBLASX_TALLY_H
#define CUBLASX_TALLY_H

#include <stdint.h>

#define CX_TALLY_SETTING "CUBLASX_REPORT"

typedef enum { CX_BY_CUBLASX, CX_BY_CUBLAS, CX_BY_NOBODY, CX_SERVER_COUNT } cx_server;

/* The file is one of these for each name, in the list's order. */
typedef struct {
    _Atomic uint64_t calls[CX_SERVER_COUNT];
} cx_tally;

/* A call is counted before it runs, but `fastest` may yet give a routine's call to cuBLAS. So every routine claims this
 * thread's latest count, which is NULL for a call that came by another way, and corrects it if need be. */
void cx_count_call(cx_tally *name, cx_server server, bool is_routine);
cx_tally *cx_claim_counted_call();
void cx_count_as_passed_on(cx_tally *claimed);

static inline const char *cx_server_name(cx_server server) {
    return server == CX_BY_CUBLASX ? "cublasx" : server == CX_BY_CUBLAS ? "cuBLAS" : "nobody";
}

#endif
