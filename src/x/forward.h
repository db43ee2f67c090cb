/* X routines as calls to NVIDIA's library. */
#ifndef CUBLASX_FORWARD_H
#define CUBLASX_FORWARD_H

#include "blas/routine.h"
#include "report/report.h"
#include "vendor/functions.h"

typedef struct {
    const cx_cublas_functions *cublas;
    cublasHandle_t handle; /* NULL only asks whether cuBLAS has a function */
    cublasStatus_t status;
} cx_forwarding;

/* Whether cuBLAS has `function`; calls it too if the cx_forwarding `to` has a handle. */
#define CX_FORWARD(function, ...)                                                                                      \
    (to->cublas->function &&                                                                                           \
     (!to->handle || (to->status = cx_cublas_result(to->cublas->function(to->handle, __VA_ARGS__), #function), true)))

/* False if this cuBLAS has no function for the problem's types. Otherwise calls it and sets the status. */
typedef bool cx_forwarder(cx_forwarding *to, const cx_problem *problem);

cx_forwarder cx_forward_gemv, cx_forward_axpy, cx_forward_dot, cx_forward_dotu, cx_forward_nrm2, cx_forward_scal,
    cx_forward_copy;

#endif
