// The emulated machine behind both CUDA APIs. Work runs as soon as it is queued, unless its stream is being captured.
#pragma once

#include <cuda_runtime_api.h>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "emulator/control.h"

struct CUgraph_st {
    std::vector<std::function<void()>> work;
    std::vector<std::shared_ptr<void>> held;
    unsigned long long capture_id = 0;
    bool ruined = false;
};

struct CUstream_st {
    unsigned long long id;
    CUgraph_st *capture = nullptr;
};

struct CUctx_st {
    unsigned long long id = 0; // 0 until it is started, and after a reset
    cudaError_t fault = cudaSuccess;
};

namespace emulator {

// Every API call holds this.
std::unique_lock<std::recursive_mutex> lock();

unsigned long long new_id();
cudaError_t injected(const char *call);

CUctx_st *&current_context(); // NULL until the thread first uses the runtime
int current_device();
cudaError_t start_context(); // and returns its fault, if it has one

CUstream_st &stream_of(cudaStream_t stream);
cudaError_t enqueue(cudaStream_t stream, std::function<void()> work);

// A call that CUDA forbids on a stream that is being captured, or during any capture in the global mode.
cudaError_t forbid_in_capture(cudaStream_t stream);
cudaError_t forbid_during_captures();

struct Allocation {
    size_t bytes;
    bool on_device;
    unsigned long long id;
    CUctx_st *context;
};
cudaError_t allocate(void **memory, size_t bytes, bool on_device);
const Allocation *allocation_at(const void *address);

} // namespace emulator
