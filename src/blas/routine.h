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

typedef bool cx_type_check(const cx_problem *problem);

/* False, with the thread's last error naming it, at the first bad argument. Writes and queues nothing. */
typedef bool cx_argument_check(const cx_call *call, const cx_problem *problem);

/* Needs a problem that has passed both checks. */
typedef cublasStatus_t cx_runner(const cx_call *call, const cx_problem *problem);

typedef struct {
    const char *name;
    cx_type_check *takes_types;
    cx_argument_check *accepts;
    cx_runner *run;
} cx_routine;

cx_type_check cx_scalar_fits_vectors; /* one vector type, and a scalar that fits it */
cx_argument_check cx_accepts_pair;    /* checks x and y, and passes if there is nothing to do */

cx_type_check cx_gemv_takes_types, cx_nrm2_takes_types, cx_scal_takes_types;
cx_argument_check cx_gemv_accepts, cx_axpy_accepts, cx_dot_accepts, cx_nrm2_accepts, cx_scal_accepts;
cx_runner cx_run_gemv, cx_run_axpy, cx_run_dot, cx_run_dotu, cx_run_nrm2, cx_run_scal, cx_run_copy;

/* Callers see through these, and so can inline the routines whose calls take no longer than a launch. */
static const cx_routine cx_gemv = {"gemv", cx_gemv_takes_types, cx_gemv_accepts, cx_run_gemv},
                        cx_axpy = {"axpy", cx_scalar_fits_vectors, cx_axpy_accepts, cx_run_axpy},
                        cx_dot = {"dot", cx_scalar_fits_vectors, cx_dot_accepts, cx_run_dot},
                        cx_dotu = {"dotu", cx_scalar_fits_vectors, cx_dot_accepts, cx_run_dotu},
                        cx_nrm2 = {"nrm2", cx_nrm2_takes_types, cx_nrm2_accepts, cx_run_nrm2},
                        cx_scal = {"scal", cx_scal_takes_types, cx_scal_accepts, cx_run_scal},
                        cx_copy = {"copy", cx_scalar_fits_vectors, cx_accepts_pair, cx_run_copy};
extern const cx_routine cx_axpby, cx_axpy_dot, cx_axpy_nrm2, cx_gemv_dot, cx_normalize;

/* `params` has all but the launch's shape. */
cublasStatus_t cx_launch_gemv(const cx_queue *queue, cudaDataType matrix_type, bool transposed, cx_gemv_params *params);

/* The length of a gemv's y. */
static inline int64_t cx_gemv_outputs(const cx_problem *problem) {
    return problem->trans == CUBLAS_OP_N ? problem->m : problem->n;
}

#endif
