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

static inline const char *cx_server_name(cx_server server) {
    return server == CX_BY_CUBLASX ? "cublasx" : server == CX_BY_CUBLAS ? "cuBLAS" : "nobody";
}

#endif
