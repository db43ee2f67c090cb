// The runtime's streams, events and graphs.
#include <set>

#include "emulator/machine.h"

struct CUevent_st {
    CUgraph_st *capture = nullptr;
};

struct CUgraphExec_st {
    CUgraph_st graph;
};

namespace emulator {
namespace {

std::set<CUstream_st *> capturing_streams;
std::set<CUgraph_st *> global_captures;
thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

void join(CUstream_st &stream, CUgraph_st *capture) {
    stream.capture = capture;
    capturing_streams.insert(&stream);
}

} // namespace

CUstream_st &stream_of(cudaStream_t stream) {
    static CUstream_st legacy{new_id()};
    static thread_local CUstream_st per_thread{new_id()};
    return !stream || stream == cudaStreamLegacy ? legacy : stream == cudaStreamPerThread ? per_thread : *stream;
}

cudaError_t enqueue(cudaStream_t stream, std::function<void()> work) {
    const auto held = lock();
    if (const cudaError_t error = start_context())
        return error;
    if (CUgraph_st *capture = stream_of(stream).capture)
        capture->work.push_back(std::move(work));
    else
        work();
    return cudaSuccess;
}

cudaError_t forbid_in_capture(cudaStream_t stream) {
    const auto held = lock();
    CUgraph_st *capture = stream_of(stream).capture;
    if (capture)
        capture->ruined = true;
    return capture ? cudaErrorStreamCaptureUnsupported : cudaSuccess;
}

cudaError_t forbid_during_captures() {
    const auto held = lock();
    if (thread_mode == cudaStreamCaptureModeRelaxed || global_captures.empty())
        return cudaSuccess;
    for (CUgraph_st *capture : global_captures)
        capture->ruined = true;
    return cudaErrorStreamCaptureUnsupported;
}

} // namespace emulator

using namespace emulator;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned) {
    *stream = new CUstream_st{new_id()};
    return start_context();
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    delete stream;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    const cudaError_t error = forbid_in_capture(stream);
    return error ? error : cudaDeviceSynchronize();
}

cudaError_t cudaDeviceSynchronize() {
    const cudaError_t error = forbid_during_captures();
    return error ? error : start_context();
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
    return enqueue(stream, [=] { function(data); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned) {
    *event = new CUevent_st;
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    delete event;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    event->capture = stream_of(stream).capture;
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
    const auto held = lock();
    if (event->capture)
        join(stream_of(stream), event->capture);
    return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
    std::swap(*mode, thread_mode);
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
    const auto held = lock();
    auto *capture = new CUgraph_st{{}, {}, new_id()};
    join(stream_of(stream), capture);
    if (mode == cudaStreamCaptureModeGlobal)
        global_captures.insert(capture);
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    const auto held = lock();
    *graph = stream_of(stream).capture;
    global_captures.erase(*graph);
    for (auto joined = capturing_streams.begin(); joined != capturing_streams.end();) {
        if ((*joined)->capture == *graph)
            (*joined)->capture = nullptr;
        joined = (*joined)->capture ? std::next(joined) : capturing_streams.erase(joined);
    }
    return (*graph)->ruined ? cudaErrorStreamCaptureInvalidated : cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *instance, cudaGraph_t graph, unsigned long long) {
    *instance = new CUgraphExec_st{*graph};
    return cudaSuccess;
}

cudaError_t cudaGraphUpload(cudaGraphExec_t, cudaStream_t) {
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t instance, cudaStream_t stream) {
    return enqueue(stream, [=] {
        for (const auto &work : instance->graph.work)
            work();
    });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    delete graph;
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t instance) {
    delete instance;
    return cudaSuccess;
}
