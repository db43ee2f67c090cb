#ifndef CUBLASX_BENCH_OPTIONS_H
#define CUBLASX_BENCH_OPTIONS_H

#include "suite.h"
#include "timing.h"

typedef struct {
    suite list;
    timing_mode mode;
    interface way_in;
    size_t rotation_bytes;
    const char *tsv_path, *cublas_path;
    bool list_only;
} options;

/* Exits after --help or a mistake. */
options read_options(int argc, char **argv);

#endif
