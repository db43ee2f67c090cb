/* cuBLAS's only route for an fp8 gemv: cuBLASLt's matmul with one column. It needs A transposed, and x in fp8 too. */
#ifndef CUBLASX_BENCH_LT_H
#define CUBLASX_BENCH_LT_H

#include "contestant.h"
#include "workload.h"

/* False if cuBLASLt has no kernel for the case. Only the latest plan is valid. */
bool plan_lt_gemv(const contestant *cublas, const workload *work);

cublasStatus_t call_lt_gemv(const contestant *cublas, const void *alpha, const void *A, const void *x, const void *beta,
                            void *y);

#endif
