#include "blas/level1.h"

#include <string.h>

#include "blas/shapes.h"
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
                        .y = problem->y ? cx_first_element(problem->y, problem->vector_type, n, incy) : NULL,
                        .n = n,
                        .incx = incx,
                        .incy = incy};
}

cublasStatus_t cx_run_update(const cx_call *call, cx_kernel_choice *kernel, cudaDataType type,
                             cx_update_params *params) {
    const cx_sweep_shape shape = cx_shape_update(cx_size_of(type), &params->vectors);
    return cx_launch(&call->queue, kernel(type, shape.packed), params, shape.blocks);
}

cublasStatus_t cx_queue_reduction(const cx_call *call, cx_kernel_choice *kernel, cudaDataType type,
                                  cx_reduce_params *params) {
    const cx_sweep_shape shape = cx_shape_reduction(&call->queue.context->device, cx_size_of(type), &params->vectors);
    params->exchange = (cx_exchange){.workers = shape.blocks, .splits = shape.blocks};
    return cx_launch_sums(&call->queue, kernel(type, shape.packed), params, &params->exchange, 1, CX_MAX_PARTIAL_BYTES);
}

static cublasStatus_t reduce_to_device(const cx_call *call, cx_kernel_choice *kernel, const cx_problem *problem,
                                       cx_reduce_params *params) {
    if (!params)
        return cx_driver_result(cx_driver.MemsetD8Async((CUdeviceptr)problem->result, 0,
                                                        cx_size_of(problem->scalar_type), call->queue.stream),
                                "clear the result");
    params->result = (cx_result){problem->result, (uint8_t)problem->scalar_type, false};
    return cx_queue_reduction(call, kernel, problem->vector_type, params);
}

static cublasStatus_t reduce_to_host(const cx_call *call, cx_kernel_choice *kernel, const cx_problem *problem,
                                     cx_reduce_params *params) {
    cx_mailboxes *mailboxes = &call->queue.context->mailboxes;
    cx_mailbox *mailbox = NULL;
    cublasStatus_t status = cx_mailbox_take(mailboxes, &mailbox);
    if (status)
        return status;
    params->result = (cx_result){mailbox, (uint8_t)problem->scalar_type, true};
    status = cx_queue_reduction(call, kernel, problem->vector_type, params);
    if (!status)
        status = cx_mailbox_receive(mailbox, call->queue.stream, problem->result, cx_size_of(problem->scalar_type));
    cx_mailbox_give_back(mailboxes, mailbox);
    return status;
}

cublasStatus_t cx_run_reduction(const cx_call *call, cx_kernel_choice *kernel, const cx_problem *problem,
                                cx_reduce_params *params) {
    if (call->device_scalars)
        return reduce_to_device(call, kernel, problem, params);
    const bool on_host = !cx_is_device_only(problem->result);
    if (on_host && !params) {
        memset(problem->result, 0, cx_size_of(problem->scalar_type));
        return CUBLAS_STATUS_SUCCESS;
    }
    bool capturing = false;
    cublasStatus_t status = cx_is_capturing(&call->queue, &capturing);
    if (status)
        return status;
    if (on_host && capturing)
        return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED,
                       "%s: a result on the host cannot be captured in a graph; use CUBLAS_POINTER_MODE_DEVICE",
                       call->routine);
    if (on_host)
        return reduce_to_host(call, kernel, problem, params);
    /* cuBLAS accepts a device address in host pointer mode, and the result is there when it returns. */
    status = reduce_to_device(call, kernel, problem, params);
    return status || capturing
               ? status
               : cx_driver_result(cx_driver.StreamSynchronize(call->queue.stream), "compute the result");
}
