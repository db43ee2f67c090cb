/* Routines on whole matrices as calls to NVIDIA's library. */
#ifndef CUBLASX_MATRIX_FORWARD_H
#define CUBLASX_MATRIX_FORWARD_H

#include "blas/level3/routine.h"
#include "x/forward.h"

/* As cx_forwarder. */
typedef bool cx_matrix_forwarder(cx_forwarding *to, const cx_matrix_problem *problem);

cx_matrix_forwarder cx_forward_gemm, cx_forward_geam, cx_forward_trsm;

#endif
