/* A case as calls to a library. */
#ifndef CUBLASX_BENCH_CALLS_H
#define CUBLASX_BENCH_CALLS_H

#include "contestant.h"
#include "workload.h"

/* The weight of the previous vector in the Lanczos step. */
#define LANCZOS_BETA 0.5

/* Whether the library has any way to run the case. */
bool can_run(const contestant *library, const workload *work);

void set_pointer_mode(const contestant *library, const workload *work);

/* Queues the case once, on the next set of operands. Exits if the library refuses. */
void call_once(const contestant *library, workload *work);

#endif
