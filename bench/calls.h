/* A case as calls to a library. */
#ifndef CUBLASX_BENCH_CALLS_H
#define CUBLASX_BENCH_CALLS_H

#include "contestant.h"
#include "workload.h"

/* False if the library has no way to run the case. */
bool prepare_calls(const contestant *library, const workload *work);

/* The operand that is x to this library. */
int input_of(const contestant *library, const workload *work);

void set_modes(const contestant *library, const workload *work);

/* Queues the case once, on the next set of operands. Exits if the library refuses. */
void call_once(const contestant *library, workload *work);

#endif
