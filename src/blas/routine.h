/* Our routines. Every form of a routine, whatever its name, type and index width, arrives here as a cx_problem. */
#ifndef CUBLASX_ROUTINE_H
#define CUBLASX_ROUTINE_H

#include "stream/launch.h"

/* What a call needs from its handle. queue.context is set only for `run`. */
typedef struct {
    const char *routine; /* for messages */
    cx_queue queue;
    bool device_scalars;
    bool is_fused; /* alpha and beta point to cublasx_scalars, and the pointer mode is only the result's */
    /* Only level 3 routines are given these. */
    cublasMath_t math_mode;
    cx_workspace workspace;
    int most_multiprocessors; /* that a kernel may hold for its whole run; 0 for all */
    bool keeps_k_whole;       /* blocks may not share out a product's k */
    bool allows_rough_sums;   /* of fp8s, as the tensor cores leave them */
} cx_call;

/* The arguments as the caller gave them. Those that a routine does not take are zero. */
typedef struct {
    cublasOperation_t trans;
    int64_t m, n, lda, incx, incy, incz;
    const void *alpha, *beta, *A, *x, *y, *z; /* a routine casts the one that it writes */
    void *result;
    cudaDataType matrix_type, vector_type, scalar_type;
} cx_problem;

typedef struct {
    const char *name;
    bool (*takes_types)(const cx_problem *problem);
    /* False, with the thread's last error naming it, at the first bad argument. Writes and queues nothing. */
    bool (*accepts)(const cx_call *call, const cx_problem *problem);
    /* Needs a problem that has passed both of the above. */
    cublasStatus_t (*run)(const cx_call *call, const cx_problem *problem);
} cx_routine;

extern const cx_routine cx_gemv, cx_axpy, cx_dot, cx_dotu, cx_nrm2, cx_scal, cx_copy;
extern const cx_routine cx_axpby, cx_axpy_dot, cx_axpy_nrm2, cx_gemv_dot, cx_normalize;

/* `params` has all but the launch's shape. */
cublasStatus_t cx_launch_gemv(const cx_queue *queue, cudaDataType matrix_type, bool transposed, cx_gemv_params *params);

/* The length of a gemv's y. */
static inline int64_t cx_gemv_outputs(const cx_problem *problem) {
    return problem->trans == CUBLAS_OP_N ? problem->m : problem->n;
}

#endif
