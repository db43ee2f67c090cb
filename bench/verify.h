#ifndef CUBLASX_BENCH_VERIFY_H
#define CUBLASX_BENCH_VERIFY_H

#include "calls.h"

/* Runs the case once and compares it with a reference computed on the host in long double: a whole reduction, and
 * windows spread over an output vector, both its ends among them. Reports the first difference on stderr. */
bool gives_right_result(const contestant *library, workload *work);

#endif
