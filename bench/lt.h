/* The cases that go through cuBLASLt's names: products with an epilogue or of fp8s, and cuBLAS's side of an fp8 gemv.
 */
#ifndef CUBLASX_BENCH_LT_H
#define CUBLASX_BENCH_LT_H

#include "contestant.h"
#include "workload.h"

/* False if the library has no kernel for the case. Each library keeps only its latest plan. */
bool plan_with_lt(const contestant *library, const workload *work);

cublasStatus_t call_lt(const contestant *library, const void *alpha, const void *A, const void *B, const void *beta,
                       void *C, const void *bias, const void *aux);

#endif
