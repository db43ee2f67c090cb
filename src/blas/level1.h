/* The two ways in which level 1 routines run. */
#ifndef CUBLASX_LEVEL1_H
#define CUBLASX_LEVEL1_H

#include "blas/scalars.h"

typedef const void *cx_kernel_choice(cudaDataType type, bool packed);

typedef struct {
    cx_kernel_choice *kernel;
    enum { CX_SUM_OF_ELEMENTS, CX_SUM_OF_REALS, CX_NORM /* of norm.h */, CX_BEST_ELEMENT /* of iamax.h */ } kind;
} cx_reduction;

/* The problem's vectors as kernels take them. */
cx_vectors cx_vectors_of(const cx_problem *problem);

/* The problem's x as the y of an update. */
cx_vectors cx_vector_in_place(const cx_problem *problem);

/* Writes each element of y, after reading one vector or both. */
cublasStatus_t cx_run_update(const cx_call *call, cx_kernel_choice *kernel, cudaDataType type, bool reads_both,
                             cx_update_params *params);

/* Queues a reduction whose params->result is set. */
cublasStatus_t cx_queue_reduction(const cx_call *call, cx_kernel_choice *kernel, cudaDataType type,
                                  cx_reduce_params *params);

/* For host pointer mode: fails if the result is on the host and the stream is being captured. */
cublasStatus_t cx_check_host_result(const cx_call *call, const void *result);

/* Reduces into problem->result, wherever that is, and waits for it in host pointer mode. A NULL `params` gives 0. */
cublasStatus_t cx_run_reduction(const cx_call *call, const cx_reduction *reduction, const cx_problem *problem,
                                cx_reduce_params *params);

#endif
