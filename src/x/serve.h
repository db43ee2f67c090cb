/* The one path of every X call: check it, then give it to NVIDIA's library or to our kernels. It is inline so that a
 * route's functions are called directly, and can be inlined in turn. */
#ifndef CUBLASX_SERVE_H
#define CUBLASX_SERVE_H

#include <inttypes.h>

#include "blas/operands.h"
#include "handle/handle.h"
#include "report/report.h"
#include "report/tally.h"
#include "stream/memory.h"
#include "x/forward.h"

typedef struct {
    const cx_routine *own;
    cx_forwarder *forward; /* NULL for the fused routines, which cuBLAS lacks */
} cx_route;

static inline cublasStatus_t check_types(const cx_routine *routine, const cx_problem *problem) {
    if (CUBLASX_IS_ELEMENT(problem->vector_type) && routine->takes_types(problem))
        return CUBLAS_STATUS_SUCCESS;
    if (routine == &cx_gemv || routine == &cx_gemv_dot)
        return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED,
                       "%s: matrix_type (%s), vector_type (%s) and scalar_type (%s) do not go together", routine->name,
                       cx_type_name(problem->matrix_type), cx_type_name(problem->vector_type),
                       cx_type_name(problem->scalar_type));
    return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED, "%s: vector_type (%s) and scalar_type (%s) do not go together",
                   routine->name, cx_type_name(problem->vector_type), cx_type_name(problem->scalar_type));
}

static inline bool is_aligned_for_cublas(const cx_problem *problem) {
    const uintptr_t data = (uintptr_t)problem->A | (uintptr_t)problem->x | (uintptr_t)problem->y;
    const uintptr_t scalars = (uintptr_t)problem->alpha | (uintptr_t)problem->beta | (uintptr_t)problem->result;
    return !CUBLASX_IS_COMPLEX(problem->vector_type) ||
           (data % cx_size_of(problem->vector_type) == 0 && scalars % cx_size_of(problem->scalar_type) == 0);
}

/* Good calls on which cuBLAS 13.1 crashes or errs: a complex number aligned only like its parts, as C's _Complex may
 * be; a result in device memory in host pointer mode; some matrices whose last column is over 2^31 elements from the
 * first; a 16-bit norm of more elements than that. */
static inline bool would_defeat_cublas(const cx_call *call, const cx_problem *problem) {
    return !is_aligned_for_cublas(problem) ||
           (problem->result && !call->device_scalars && cx_is_device_only(problem->result)) ||
           ((double)problem->n - 1) * (double)problem->lda > INT32_MAX ||
           (problem->result && !problem->y && problem->n > INT32_MAX && CUBLASX_IS_16BIT(problem->vector_type));
}

/* Every one of these routines measured faster than cuBLAS's. */
static inline bool prefers_cublas(const cx_backend *backend, const cx_route *route) {
    return route->forward && backend->vendor && backend->setting != CUBLASX_BACKEND_FASTEST;
}

static inline void log_call(const cx_call *call, const cx_problem *problem, const char *server) {
    if (cx_logs(CX_LOG_CALLS))
        cx_log(CX_LOG_CALLS,
               "%s on %s, trans %d, m %" PRId64 ", n %" PRId64 ", lda %" PRId64 ", incx %" PRId64 ", incy %" PRId64
               ", scalars on the %s: %s",
               call->routine, cx_type_name(problem->vector_type), (int)problem->trans, problem->m, problem->n,
               problem->lda, problem->incx, problem->incy, call->device_scalars ? "device" : "host", server);
}

static inline cublasStatus_t cx_serve(const cx_route *route, cublasHandle_t handle, const cx_problem *problem) {
    const cx_backend *backend = cx_choose_backend(0);
    if (!backend)
        return CX_NO_BACKEND;
    if (backend->vendor)
        cx_claim_counted_call();
    cx_call call = {.routine = route->own->name, .is_fused = !route->forward};
    cublasStatus_t status = cx_read_handle(backend, handle, &call);
    if (!status)
        status = check_types(route->own, problem);
    if (status)
        return status;
    if (!route->own->accepts(&call, problem))
        return CUBLAS_STATUS_INVALID_VALUE;

    if (prefers_cublas(backend, route) && !would_defeat_cublas(&call, problem)) {
        cx_forwarding to = {&backend->vendor->call, handle, CUBLAS_STATUS_SUCCESS};
        if (route->forward(&to, problem)) {
            log_call(&call, problem, "cublas");
            return to.status;
        }
    }
    log_call(&call, problem, "native");
    status = cx_current_context(&call.queue.context);
    return status ? status : route->own->run(&call, problem);
}

/* Who would serve a problem with these types. */
static inline cublasStatus_t cx_route_backend(const cx_route *route, const cx_problem *types,
                                              cublasx_backend *served_by) {
    const cx_backend *backend = cx_choose_backend(0);
    const cublasStatus_t status = backend ? check_types(route->own, types) : CX_NO_BACKEND;
    if (status)
        return status;
    const bool forwarded =
        prefers_cublas(backend, route) && route->forward(&(cx_forwarding){.cublas = &backend->vendor->call}, types);
    *served_by = forwarded ? CUBLASX_BACKEND_CUBLAS : CUBLASX_BACKEND_NATIVE;
    return CUBLAS_STATUS_SUCCESS;
}

#endif
