#include "blas/level1.h"

#include <string.h>

#include "blas/shapes.h"
#include "iamax.h"
#include "norm.h"
#include "report/report.h"
#include "stream/memory.h"

bool cx_accepts_pair(const cx_call *call, const cx_problem *problem) {
    return problem->n <= 0 ||
           (cx_accepts_vector(call, "x", problem->x, problem->vector_type, problem->n, problem->incx) &&
            cx_accepts_vector(call, "y", problem->y, problem->vector_type, problem->n, problem->incy));
}

cx_vectors cx_vectors_of(const cx_problem *problem) {
    const int64_t n = problem->n;
    /* One element has no stride, and two vectors that both run backwards pair up as they would forwards. */
    const int64_t sign = problem->incx < 0 && problem->incy < 0 ? -1 : 1;
    const int64_t incx = n == 1 ? 1 : sign * problem->incx, incy = n == 1 ? 1 : sign * problem->incy;
    return (cx_vectors){.x = cx_first_element(problem->x, problem->vector_type, n, incx),
                        .y = problem->y ? cx_first_element(problem->y, problem->vector_type, n, incy) : nullptr,
                        .packs = n,
                        .incx = incx,
                        .incy = incy};
}

cx_vectors cx_vector_in_place(const cx_problem *problem) {
    const cx_vectors given = cx_vectors_of(problem);
    return (cx_vectors){.y = given.x, .packs = given.packs, .incy = given.incx};
}

cublasStatus_t cx_run_update(const cx_call *call, cx_kernel_choice *kernel, cudaDataType type, bool reads_both,
                             cx_update_params *params) {
    const cx_update_shape shape =
        cx_shape_update(&call->queue.context->device, cx_size_of(type), reads_both, &params->vectors);
    return cx_launch(&call->queue, kernel(type, shape.packed), params, shape.blocks);
}

static const void *shape_reduction(const cx_call *call, cx_kernel_choice *kernel, cudaDataType type,
                                   cx_reduce_params *params) {
    return kernel(
        type, cx_shape_reduction(&call->queue.context->device, cx_size_of(type), &params->vectors, &params->exchange));
}

cublasStatus_t cx_queue_reduction(const cx_call *call, cx_kernel_choice *kernel, cudaDataType type,
                                  cx_reduce_params *params) {
    const void *entry = shape_reduction(call, kernel, type, params);
    return cx_launch_sums(&call->queue, entry, params, &params->exchange, 1, CX_MAX_PARTIAL_BYTES);
}

static cublasStatus_t reduce_to_device(const cx_call *call, const cx_reduction *reduction, const cx_problem *problem,
                                       cx_reduce_params *params) {
    if (!params)
        return cx_driver_result(cx_driver.MemsetD8Async((CUdeviceptr)problem->result, 0,
                                                        cx_size_of(problem->scalar_type), call->queue.stream),
                                "clear the result");
    params->result = problem->result;
    params->result_type = (uint8_t)problem->scalar_type;
    return cx_queue_reduction(call, reduction->kernel, problem->vector_type, params);
}

/* Adds `count` partials of `width` reals each into the first, in the gatherers' order and precision, so that the result
 * has the same bits in both pointer modes. */
static void add_in_pairs(double *reals, size_t count, size_t width, bool single) {
    for (size_t distance = width; distance < count * width; distance *= 2) {
        for (size_t left = 0; left + distance < count * width; left += 2 * distance) {
            for (double *sum = reals + left; sum < reals + left + width; sum++)
                *sum = single ? (float)(*sum + sum[distance]) : *sum + sum[distance];
        }
    }
}

static cx_candidate_element best_of(const double *reals, size_t count) {
    cx_candidate_element best = {};
    for (size_t i = 0; i < count; i++) {
        cx_candidate_element next;
        memcpy(&next, reals + 2 * i, sizeof next);
        best = cx_beats(next, best) ? next : best;
    }
    return best;
}

static cublasStatus_t reduce_to_host(const cx_call *call, const cx_reduction *reduction, const cx_problem *problem,
                                     cx_reduce_params *params) {
    cx_mailboxes *mailboxes = &call->queue.context->mailboxes;
    cx_mailbox *mailbox = nullptr;
    cublasStatus_t status = cx_mailbox_take(mailboxes, &mailbox);
    if (status)
        return status;
    const void *entry = shape_reduction(call, reduction->kernel, problem->vector_type, params);
    params->mailbox = mailbox;
    const bool is_gathered = params->exchange.workers > CX_MAILBOX_SUMS;
    if (!is_gathered)
        params->exchange.splits = 1;
    const size_t real_bytes = reduction->kind == CX_BEST_ELEMENT
                                  ? sizeof(double)
                                  : cx_alignment_of(cx_compute_type(problem->vector_type)),
                 count = is_gathered ? 1 : params->exchange.workers;
    const size_t widths[] = {[CX_SUM_OF_ELEMENTS] = 1 + CUBLASX_IS_COMPLEX(problem->vector_type),
                             [CX_SUM_OF_REALS] = 1,
                             [CX_NORM] = 3,
                             [CX_BEST_ELEMENT] = 2},
                 width = widths[reduction->kind];
    double reals[CX_MAX_PARTIAL_BYTES / sizeof(double) * CX_MAILBOX_SUMS];
    status = cx_launch_sums(&call->queue, entry, params, &params->exchange, 1, CX_MAX_PARTIAL_BYTES);
    if (!status)
        status = cx_mailbox_receive(mailbox, call->queue.stream, real_bytes, count * width, reals);
    cx_mailbox_give_back(mailboxes, mailbox);
    if (status)
        return status;

    if (reduction->kind == CX_BEST_ELEMENT) {
        cx_store_place(problem->result, problem->scalar_type, best_of(reals, count));
        return CUBLAS_STATUS_SUCCESS;
    }
    const bool single = real_bytes == sizeof(float);
    add_in_pairs(reals, count, width, single);
    if (reduction->kind == CX_NORM)
        reals[0] = cx_norm_of(reals[0], reals[1], reals[2], single ? CX_FLOAT_NORM_SCALE : CX_DOUBLE_NORM_SCALE);
    cx_store_result(problem->result, problem->scalar_type, reals);
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t check_capture(const cx_call *call, bool result_on_host, bool *capturing) {
    const cublasStatus_t status = cx_is_capturing(&call->queue, capturing);
    if (!status && result_on_host && *capturing)
        return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED,
                       "%s: a result on the host cannot be captured in a graph; use CUBLAS_POINTER_MODE_DEVICE",
                       call->routine);
    return status;
}

cublasStatus_t cx_check_host_result(const cx_call *call, const void *result) {
    return check_capture(call, !cx_is_device_only(result), &(bool){false});
}

cublasStatus_t cx_run_reduction(const cx_call *call, const cx_reduction *reduction, const cx_problem *problem,
                                cx_reduce_params *params) {
    if (call->device_scalars)
        return reduce_to_device(call, reduction, problem, params);
    const bool on_host = !cx_is_device_only(problem->result);
    if (on_host && !params) {
        memset(problem->result, 0, cx_size_of(problem->scalar_type));
        return CUBLAS_STATUS_SUCCESS;
    }
    bool capturing = false;
    cublasStatus_t status = check_capture(call, on_host, &capturing);
    if (status)
        return status;
    if (on_host)
        return reduce_to_host(call, reduction, problem, params);
    /* cuBLAS accepts a device address in host pointer mode, and the result is there when it returns. */
    status = reduce_to_device(call, reduction, problem, params);
    return status || capturing
               ? status
               : cx_driver_result(cx_driver.StreamSynchronize(call->queue.stream), "compute the result");
}
