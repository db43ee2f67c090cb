// The runtime's devices and memory.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <set>
#include <string>

#include "emulator/machine.h"

static int setting(const char *name, int otherwise) {
    const char *text = std::getenv(name);
    return text ? static_cast<int>(std::strtol(text, nullptr, 10)) : otherwise;
}

emulator_machine emulator_state = {setting("EMULATOR_DRIVER", CUDART_VERSION),
                                   setting("EMULATOR_DEVICES", 2),
                                   6,
                                   90,
                                   8,
                                   227 * 1024,
                                   2,
                                   nullptr,
                                   0,
                                   0,
                                   0,
                                   0,
                                   0,
                                   0,
                                   0};

namespace emulator {
namespace {

std::array<CUctx_st, 8> contexts;

std::map<const char *, Allocation> &allocations() {
    static auto *all = new std::map<const char *, Allocation>;
    return *all;
}

auto release(std::map<const char *, Allocation>::iterator allocation) {
    emulator_state.device_bytes -= allocation->second.on_device ? allocation->second.bytes : 0;
    std::free(const_cast<char *>(allocation->first));
    return allocations().erase(allocation);
}

} // namespace

std::unique_lock<std::recursive_mutex> lock() {
    static std::recursive_mutex mutex;
    return std::unique_lock(mutex);
}

unsigned long long new_id() {
    static unsigned long long last;
    return __atomic_add_fetch(&last, 1, __ATOMIC_RELAXED);
}

cudaError_t injected(const char *call) {
    // Nothing can be done about a failure to give something back, and the rest cannot fail while a context lives.
    static const auto &uncounted = *new std::set<std::string>{"cuMemFree",
                                                              "cuMemFreeAsync",
                                                              "cuEventDestroy",
                                                              "cuUserObjectRelease",
                                                              "cuMemPoolDestroy",
                                                              "cuCtxPopCurrent",
                                                              "cuThreadExchangeStreamCaptureMode",
                                                              "cuPointerGetAttributes",
                                                              "kernel"};
    const bool fails = emulator_state.failing_call
                           ? std::strcmp(call, emulator_state.failing_call) == 0
                           : emulator_state.calls_until_failure && !uncounted.count(call) && emulator_fails_now();
    return fails ? static_cast<cudaError_t>(emulator_state.failure) : cudaSuccess;
}

CUctx_st *&current_context() {
    static thread_local CUctx_st *context;
    return context;
}

int current_device() {
    return current_context() ? static_cast<int>(current_context() - contexts.data()) : 0;
}

cudaError_t start_context() {
    const cudaError_t error = cudaSetDevice(current_device());
    return error ? error : current_context()->fault;
}

cudaError_t allocate(void **memory, size_t bytes, bool on_device) {
    const auto held = lock();
    if (const cudaError_t error = cudaDeviceSynchronize())
        return error;
    if (posix_memalign(memory, 256, bytes) != 0)
        return cudaErrorMemoryAllocation;
    // New memory is not zeroed. Only the start of a huge allocation is spoilt, so that the rest is never committed.
    std::memset(*memory, 0xa5, std::min(bytes, size_t{1} << 20));
    allocations()[static_cast<char *>(*memory)] = {bytes, on_device, new_id(), current_context()};
    emulator_state.device_bytes += on_device ? bytes : 0;
    return cudaSuccess;
}

const Allocation *allocation_at(const void *address) {
    auto found = allocations().upper_bound(static_cast<const char *>(address));
    if (found == allocations().begin())
        return nullptr;
    --found;
    return static_cast<const char *>(address) < found->first + found->second.bytes ? &found->second : nullptr;
}

} // namespace emulator

using namespace emulator;

int emulator_fails_now() {
    if (!emulator_state.calls_until_failure)
        return false;
    return --emulator_state.calls_until_failure == 0;
}

cudaError_t cudaDriverGetVersion(int *version) {
    *version = emulator_state.driver_version;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
    *count = emulator_state.devices;
    return emulator_state.driver_version < CUDART_VERSION ? cudaErrorInsufficientDriver
           : *count                                       ? cudaSuccess
                                                          : cudaErrorNoDevice;
}

cudaError_t cudaGetDevice(int *device) {
    *device = current_device();
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    const auto held = lock();
    if (device < 0 || device >= emulator_state.devices)
        return cudaErrorInvalidDevice;
    current_context() = &contexts.at(static_cast<size_t>(device));
    if (!current_context()->id)
        current_context()->id = new_id();
    return cudaSuccess;
}

cudaError_t cudaDeviceReset() {
    const auto held = lock();
    CUctx_st *context = &contexts.at(static_cast<size_t>(current_device()));
    for (auto allocation = allocations().begin(); allocation != allocations().end();)
        allocation = allocation->second.context == context ? release(allocation) : std::next(allocation);
    *context = {};
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int) {
    *properties = {};
    std::snprintf(properties->name, sizeof properties->name, "the CPU emulator");
    properties->multiProcessorCount = emulator_state.multiprocessors;
    return cudaSuccess;
}

const char *cudaGetErrorString(cudaError_t error) {
    return error ? "emulated failure" : "no error";
}

cudaError_t cudaMalloc(void **memory, size_t bytes) {
    return allocate(memory, bytes, true);
}

cudaError_t cudaFree(void *memory) {
    const auto held = lock();
    const auto allocation = allocations().find(static_cast<char *>(memory));
    if (allocation == allocations().end())
        return memory ? cudaErrorInvalidValue : start_context();
    release(allocation);
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *target, int value, size_t bytes, cudaStream_t stream) {
    return enqueue(stream, [=] { std::memset(target, value, bytes); });
}

cudaError_t cudaMemcpy2DAsync(void *target, size_t target_pitch, const void *source, size_t source_pitch, size_t width,
                              size_t height, cudaMemcpyKind, cudaStream_t stream) {
    if (width && height && (!target || !source || width > target_pitch || width > source_pitch))
        return cudaErrorInvalidValue;
    return enqueue(stream, [=] {
        for (size_t row = 0; width && row < height; row++)
            std::memcpy(static_cast<char *>(target) + row * target_pitch,
                        static_cast<const char *>(source) + row * source_pitch, width);
    });
}

cudaError_t cudaMemcpy2D(void *target, size_t target_pitch, const void *source, size_t source_pitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
    return cudaMemcpy2DAsync(target, target_pitch, source, source_pitch, width, height, kind, nullptr);
}

cudaError_t cudaMemcpyAsync(void *target, const void *source, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
    return cudaMemcpy2DAsync(target, bytes, source, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaMemcpy(void *target, const void *source, size_t bytes, cudaMemcpyKind kind) {
    return cudaMemcpyAsync(target, source, bytes, kind, nullptr);
}
