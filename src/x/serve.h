/* The one path of every X call: check it, then give it to NVIDIA's library or to our kernels. */
#ifndef CUBLASX_SERVE_H
#define CUBLASX_SERVE_H

#include "x/forward.h"

typedef struct {
    const cx_routine *own;
    cx_forwarder *forward; /* NULL for the fused routines, which cuBLAS lacks */
} cx_route;

cublasStatus_t cx_serve(const cx_route *route, cublasHandle_t handle, const cx_problem *problem);

/* Who would serve a problem with these types. */
cublasStatus_t cx_route_backend(const cx_route *route, const cx_problem *types, cublasx_backend *served_by);

#endif
