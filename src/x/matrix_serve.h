/* The one path of every call on whole matrices: check it, then give it to NVIDIA's library or to our kernels. */
#ifndef CUBLASX_MATRIX_SERVE_H
#define CUBLASX_MATRIX_SERVE_H

#include "x/matrix_forward.h"

typedef struct {
    const cx_matrix_routine *own;
    cx_matrix_forwarder *forward; /* NULL where ours is always the faster */
    /* Whether ours measured faster on such a problem, on an H100. */
    bool (*is_faster)(const cx_call *call, const cx_matrix_problem *problem);
} cx_matrix_route;

extern const cx_matrix_route cx_gemm_route, cx_batched_gemv_route, cx_geam_route, cx_trsm_route;

/* Does all of cx_serve_matrices' checks, and nothing else. */
cublasStatus_t cx_check_matrices(const cx_matrix_route *route, cublasHandle_t handle, const cx_matrix_problem *problem);

cublasStatus_t cx_serve_matrices(const cx_matrix_route *route, cublasHandle_t handle, const cx_matrix_problem *problem);

/* Who would serve a problem with these types. Under `fastest` that is cublasx, which may still pass a call on. */
cublasStatus_t cx_matrix_route_backend(const cx_matrix_route *route, const cx_matrix_problem *types,
                                       cublasx_backend *served_by);

#endif
