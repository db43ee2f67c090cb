#include "x/matrix_serve.h"

#include <inttypes.h>

#include "blas/scalars.h"
#include "handle/handle.h"
#include "report/report.h"
#include "report/tally.h"

static cublasStatus_t check_types(const cx_matrix_routine *routine, const cx_matrix_problem *problem) {
    return routine->takes_types(problem)
               ? CUBLAS_STATUS_SUCCESS
               : cx_fail(CUBLAS_STATUS_NOT_SUPPORTED,
                         "%s: inputs of %s, an output of %s and scalars of %s do not go together", routine->name,
                         cx_type_name(problem->input_type), cx_type_name(problem->output_type),
                         cx_type_name(problem->scalar_type));
}

static cublasStatus_t check(const cx_backend *backend, const cx_matrix_route *route, cublasHandle_t handle,
                            const cx_matrix_problem *problem, cx_call *call) {
    *call = (cx_call){.routine = route->own->name};
    cublasStatus_t status = cx_read_whole_handle(backend, handle, call);
    if (!status)
        status = check_types(route->own, problem);
    return status || route->own->accepts(call, problem) ? status : CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cx_check_matrices(const cx_matrix_route *route, cublasHandle_t handle,
                                 const cx_matrix_problem *problem) {
    return check(cx_choose_backend(0), route, handle, problem, &(cx_call){});
}

/* Good calls on which cuBLAS 13.1 crashes or errs: a complex number aligned only like its parts, as C's _Complex may
 * be; narrow matrices behind an array of addresses, which it needs aligned and we cannot see; and trsm with alpha = 0,
 * where it still reads A and B. */
static bool would_defeat_cublas(const cx_call *call, const cx_matrix_route *route, const cx_matrix_problem *problem) {
    const uintptr_t inputs = problem->indirect ? 0 : (uintptr_t)problem->A.address | (uintptr_t)problem->B.address;
    const uintptr_t others =
        (problem->indirect ? 0 : (uintptr_t)problem->C.address) | (uintptr_t)problem->alpha | (uintptr_t)problem->beta;
    return (CUBLASX_IS_COMPLEX(problem->output_type) &&
            (inputs % cx_size_of(problem->input_type) || others % cx_size_of(problem->output_type))) ||
           (problem->indirect && cx_size_of(problem->input_type) < sizeof(float)) ||
           (route->own == &cx_trsm && problem->m && problem->n && problem->batch &&
            cx_is_known_zero(call, problem->alpha, problem->scalar_type));
}

static bool prefers_cublas(const cx_backend *backend, const cx_call *call, const cx_matrix_route *route,
                           const cx_matrix_problem *problem) {
    return backend->vendor && route->forward &&
           (backend->setting != CUBLASX_BACKEND_FASTEST || !route->is_faster(call, problem)) &&
           !would_defeat_cublas(call, route, problem);
}

static void log_call(const cx_call *call, const cx_matrix_problem *problem, const char *server) {
    if (cx_logs(CX_LOG_CALLS))
        cx_log(CX_LOG_CALLS,
               "%s on %s, trans %d %d, m %" PRId64 ", n %" PRId64 ", k %" PRId64 ", batch %" PRId64
               ", scalars on the %s: %s",
               call->routine, cx_type_name(problem->input_type), (int)problem->A.operation, (int)problem->B.operation,
               problem->m, problem->n, problem->k, problem->batch, call->device_scalars ? "device" : "host", server);
}

cublasStatus_t cx_serve_matrices(const cx_matrix_route *route, cublasHandle_t handle,
                                 const cx_matrix_problem *problem) {
    cx_tally *counted = cx_claim_counted_call();
    const cx_backend *backend = cx_choose_backend(0);
    cx_call call;
    cublasStatus_t status = check(backend, route, handle, problem, &call);
    if (!status)
        status = cx_current_context(&call.queue.context);
    if (status)
        return status;
    if (prefers_cublas(backend, &call, route, problem)) {
        cx_forwarding to = {&backend->vendor->call, handle, CUBLAS_STATUS_SUCCESS};
        /* cuBLAS turns down some alignments of integers. */
        if (route->forward(&to, problem) && to.status != CUBLAS_STATUS_NOT_SUPPORTED) {
            cx_count_as_passed_on(counted);
            log_call(&call, problem, "cublas");
            return to.status;
        }
    }
    log_call(&call, problem, "native");
    return route->own->run(&call, problem);
}

cublasStatus_t cx_matrix_route_backend(const cx_matrix_route *route, const cx_matrix_problem *types,
                                       cublasx_backend *served_by) {
    const cx_backend *backend = cx_choose_backend(0);
    const cublasStatus_t status = backend ? check_types(route->own, types) : CX_NO_BACKEND;
    if (status)
        return status;
    const bool forwarded = backend->vendor && backend->setting != CUBLASX_BACKEND_FASTEST &&
                           route->forward(&(cx_forwarding){.cublas = &backend->vendor->call}, types);
    *served_by = forwarded ? CUBLASX_BACKEND_CUBLAS : CUBLASX_BACKEND_NATIVE;
    return CUBLAS_STATUS_SUCCESS;
}
