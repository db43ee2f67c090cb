/* The cases of the routines in cublasx/signatures.h. Operand X is their x or B, and Y their y, C or tau. */
#ifndef CUBLASX_BENCH_ROUTINES_H
#define CUBLASX_BENCH_ROUTINES_H

#include "contestant.h"
#include "workload.h"

/* Whether A is a triangle that is multiplied or solved with again and again, and so must be close to the identity. */
bool needs_tame_matrix(const bench_case *what);

void set_routine_lengths(workload *work);

/* The part of a refill that a pattern cannot do: diagonals, pivots and rotations. */
void refill_routine(workload *work);

cublasStatus_t call_routine_of_table(const contestant *library, const workload *work, int64_t set, scalars *factors);

double routine_bytes_moved(const workload *work);

#endif
