/* Handles. Where NVIDIA's library is loaded they are its own, since forwarded functions look inside them. */
#ifndef CUBLASX_HANDLE_H
#define CUBLASX_HANDLE_H

#include "backend/backend.h"
#include "blas/routine.h"

/* Fills in the stream and the pointer mode. */
cublasStatus_t cx_read_handle(const cx_backend *backend, cublasHandle_t handle, cx_call *call);

/* The same, with the math mode and the workspace. NVIDIA's handles do not tell their workspace. */
cublasStatus_t cx_read_whole_handle(const cx_backend *backend, cublasHandle_t handle, cx_call *call);

#endif
