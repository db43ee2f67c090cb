/* Streams and graphs for the test's handle. */
#ifndef CUBLASX_TESTS_GRAPHS_H
#define CUBLASX_TESTS_GRAPHS_H

#include "support/harness.h"

static inline cudaStream_t use_new_stream() {
    cudaStream_t stream = nullptr;
    assert_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    assert_ok(cublasx_set_stream(handle, stream));
    return stream;
}

static inline void finish_with(cudaStream_t stream) {
    assert_cuda(cudaStreamSynchronize(stream));
    assert_ok(cublasx_set_stream(handle, nullptr));
    assert_cuda(cudaStreamDestroy(stream));
}

static inline cudaGraphExec_t end_capture(cudaStream_t stream) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t instance = nullptr;
    assert_cuda(cudaStreamEndCapture(stream, &graph));
    assert_cuda(cudaGraphInstantiate(&instance, graph, 0));
    assert_cuda(cudaGraphDestroy(graph));
    return instance;
}

static inline void run_capture_and_finish(cudaStream_t stream) {
    cudaGraphExec_t graph = end_capture(stream);
    assert_cuda(cudaGraphLaunch(graph, stream));
    finish_with(stream);
    assert_cuda(cudaGraphExecDestroy(graph));
}

#endif
