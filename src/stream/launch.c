#include "stream/launch.h"

static CUresult try_launch(const cx_queue *queue, cx_function kernel, void *params, cx_grid grid) {
    CUlaunchAttribute attributes[] = {
        {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
         .value.programmaticStreamSerializationAllowed = 1},
        {.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, .value.clusterDim = {grid.cluster, 1, 1}}};
    const CUlaunchConfig config = {.gridDimX = grid.blocks,
                                   .gridDimY = 1,
                                   .gridDimZ = 1,
                                   .blockDimX = grid.threads,
                                   .blockDimY = 1,
                                   .blockDimZ = 1,
                                   .sharedMemBytes = grid.shared_bytes,
                                   .hStream = queue->stream,
                                   .attrs = attributes,
                                   .numAttrs = grid.cluster > 1 ? 2 : kernel.can_start_early};
    return cx_driver.LaunchKernelEx(&config, kernel.function, &params, nullptr);
}

static cublasStatus_t launch(const cx_queue *queue, cx_function kernel, void *params, uint32_t blocks) {
    return cx_driver_result(try_launch(queue, kernel, params, (cx_grid){.blocks = blocks, .threads = CX_THREADS}),
                            "launch a kernel");
}

cublasStatus_t cx_launch(const cx_queue *queue, const void *entry, void *params, uint32_t blocks) {
    cx_function kernel;
    const cublasStatus_t status = cx_find_function(&queue->context->functions, entry, 0, &kernel);
    return status ? status : launch(queue, kernel, params, blocks);
}

cublasStatus_t cx_launch_grid(const cx_queue *queue, const void *entry, void *params, cx_grid grid) {
    cx_function kernel;
    const cublasStatus_t status =
        cx_find_function(&queue->context->functions, entry, queue->context->device.block_shared_bytes, &kernel);
    if (status)
        return status;
    const CUresult result = try_launch(queue, kernel, params, grid);
    return result == CUDA_ERROR_INVALID_CLUSTER_SIZE ? CX_NO_ROOM_FOR_CLUSTER
                                                     : cx_driver_result(result, "launch a kernel");
}

/* Returns how many blocks gather. A thread takes a few partials, and more if the gatherers would crowd out workers.
 * A single output gets a whole block. */
static uint32_t plan_gatherers(cx_exchange *exchange, int64_t outputs) {
    enum { FEW_PARTIALS = 2, MOST_THREADS = CX_GATHERERS * CX_THREADS };
    uint32_t log2 = 0;
    while (1U << log2 < CX_THREADS && (outputs == 1 || (uint32_t)FEW_PARTIALS << log2 < exchange->splits) &&
           outputs << (log2 + 1) <= MOST_THREADS)
        log2++;
    exchange->team_log2 = (uint8_t)log2;
    exchange->share = (uint16_t)(((exchange->splits - 1) >> log2) + 1);
    return (uint32_t)(((outputs << log2) + CX_THREADS - 1) / CX_THREADS);
}

cublasStatus_t cx_launch_sums(const cx_queue *queue, const void *entry, void *params, cx_exchange *exchange,
                              int64_t outputs, size_t partial_bytes) {
    cx_function kernel;
    cublasStatus_t status = cx_find_function(&queue->context->functions, entry, 0, &kernel);
    if (status)
        return status;
    /* Code that can start early is new enough for clusters. A slice of a GPU may still be too small for one. */
    if (exchange->in_cluster && kernel.can_start_early) {
        const CUresult result =
            try_launch(queue, kernel, params, (cx_grid){exchange->workers, CX_THREADS, 0, exchange->splits});
        if (result != CUDA_ERROR_INVALID_CLUSTER_SIZE)
            return cx_driver_result(result, "launch a kernel");
    }
    exchange->in_cluster = false;

    cx_scratch_pool *pool = &queue->context->scratch;
    cx_scratch scratch;
    if (exchange->splits <= 1)
        return launch(queue, kernel, params, exchange->workers);
    if (!cx_scratch_acquire(pool, queue->stream, (size_t)outputs * exchange->splits * partial_bytes, &scratch)) {
        exchange->workers /= exchange->splits;
        exchange->splits = 1;
        return launch(queue, kernel, params, exchange->workers);
    }
    const uint32_t gatherers = plan_gatherers(exchange, outputs);
    exchange->partials = scratch.memory;
    exchange->clear = scratch.zeroed;
    exchange->holds_successor &= scratch.zeroed;
    /* Polling needs zeroed memory. A graph cannot promise that, since two copies of it may run at once, so there the
     * gatherers run as a second kernel. */
    status = launch(queue, kernel, params, exchange->workers + (scratch.zeroed ? gatherers : 0));
    if (!status && !scratch.zeroed) {
        exchange->first_block = exchange->workers;
        status = launch(queue, kernel, params, gatherers);
    }
    return cx_scratch_release(pool, queue->stream, &scratch, status);
}

cublasStatus_t cx_is_capturing(const cx_queue *queue, bool *capturing) {
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    const CUresult result = cx_driver.StreamGetCaptureInfo(queue->stream, &capture, nullptr, nullptr, nullptr, nullptr);
    *capturing = capture != CU_STREAM_CAPTURE_STATUS_NONE;
    return cx_driver_result(result, "use the handle's stream");
}
