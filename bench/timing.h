/* Wall-clock time per call, host overhead included. */
#ifndef CUBLASX_BENCH_TIMING_H
#define CUBLASX_BENCH_TIMING_H

#include "calls.h"

typedef enum {
    BACK_TO_BACK, /* one synchronise after all the calls */
    ALONE,        /* a synchronise after each */
    IN_GRAPH      /* the calls captured, and the graph replayed */
} timing_mode;

/* Seconds for `calls` calls. */
double time_calls(const contestant *library, workload *work, timing_mode mode, int calls);

/* For each library, microseconds per call: the median of seven runs, in which the libraries alternate. */
void time_case(const contestant *const *libraries, int count, workload *work, timing_mode mode, double *microseconds);

/* Bytes read and written per second by a device-to-device copy of this size. */
double measure_copy_rate(size_t bytes, cudaStream_t stream);

#endif
