// The driver functions that the library asks for. The two APIs number these errors alike.
#include <cstdio>
#include <cstring>
#include <map>
#include <string>
#include <utility>

#include "emulator/machine.h"
#include "emulator/scheduler.h"
#include "stream/driver.h"

struct CUuserObject_st {
    std::shared_ptr<void> reference;
};

namespace emulator {
namespace {

thread_local std::vector<CUctx_st *> pushed_contexts;

int GetErrorString(CUresult error, const char **words) {
    *words = cudaGetErrorString(static_cast<cudaError_t>(error));
    return 0;
}

int DeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice) {
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH: return *value = emulator_state.largest_cluster > 0, 0;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return *value = emulator_state.multiprocessors, 0;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return *value = emulator_state.shared_bytes, 0;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR:
        return *value = emulator_state.shared_bytes + 1024, 0;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return *value = emulator_state.ptx_version / 10, 0;
    case CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO: return *value = emulator_state.double_ratio, 0;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
}

int CtxGetId(CUcontext, unsigned long long *id) {
    *id = current_context() ? current_context()->id : 0;
    return *id ? 0 : CUDA_ERROR_INVALID_CONTEXT;
}

int CtxGetCurrent(CUcontext *context) {
    *context = current_context();
    return 0;
}

int CtxGetDevice(CUdevice *device) {
    return cudaGetDevice(device);
}

int CtxPushCurrent(CUcontext context) {
    pushed_contexts.push_back(std::exchange(current_context(), context));
    return 0;
}

int CtxPopCurrent(CUcontext *context) {
    *context = std::exchange(current_context(), pushed_contexts.back());
    pushed_contexts.pop_back();
    return 0;
}

int CtxSynchronize() {
    return cudaDeviceSynchronize();
}

int FuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction) {
    switch (attribute) {
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return *value = 0, 0;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION: return *value = emulator_state.ptx_version, 0;
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return *value = 32, 0; // only the probe's is used: no warpgroups here
    default: return CUDA_ERROR_INVALID_VALUE;
    }
}

int FuncSetAttribute(CUfunction, CUfunction_attribute attribute, int value) {
    const bool fits =
        attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value <= emulator_state.shared_bytes;
    return fits ? 0 : CUDA_ERROR_INVALID_VALUE;
}

int LaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **params, void **) {
    if (config->gridDimX == 0 || config->gridDimX > INT32_MAX || config->blockDimX > 512 || config->blockDimX % 32 ||
        config->sharedMemBytes > static_cast<unsigned>(emulator_state.shared_bytes))
        return CUDA_ERROR_INVALID_VALUE;
    unsigned cluster_size = 1;
    for (const CUlaunchAttribute *given = config->attrs; given < config->attrs + config->numAttrs; given++) {
        emulator_state.early_start_launches += given->id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
        cluster_size = given->id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION ? given->value.clusterDim.x : cluster_size;
    }
    if (cluster_size > 1 && (cluster_size > emulator_state.largest_cluster || config->gridDimX % cluster_size))
        return CUDA_ERROR_INVALID_CLUSTER_SIZE;
    emulator_state.launches++;
    emulator_state.cluster_launches += cluster_size > 1;
    const auto *kernel = reinterpret_cast<const Kernel *>(function);
    const auto *bytes = static_cast<const char *>(params[0]);
    return enqueue(config->hStream, [kernel, cluster_size, shape = *config,
                                     copy = std::vector<char>(bytes, bytes + kernel->params_bytes)] {
        cudaError_t &fault = current_context()->fault;
        fault = fault ? fault : injected("kernel");
        if (const char *mistake =
                fault ? nullptr
                      : run_grid(*kernel, copy.data(),
                                 {shape.gridDimX, cluster_size, shape.blockDimX, shape.sharedMemBytes})) {
            std::fprintf(stderr, "emulator: %s\n", mistake);
            fault = cudaErrorLaunchFailure;
        }
    });
}

int MemAlloc(CUdeviceptr *memory, size_t bytes) {
    void *address = nullptr;
    const cudaError_t error = allocate(&address, bytes, true);
    *memory = reinterpret_cast<CUdeviceptr>(address);
    return error;
}

int MemFree(CUdeviceptr memory) {
    return cudaFree(reinterpret_cast<void *>(memory));
}

int MemHostAlloc(void **memory, size_t bytes, unsigned) {
    return allocate(memory, bytes, false);
}

int MemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *) {
    static char any_pool;
    if (const int error = forbid_during_captures())
        return error;
    *pool = reinterpret_cast<CUmemoryPool>(&any_pool);
    emulator_state.pools++;
    return 0;
}
int MemPoolSetAttribute(CUmemoryPool, CUmemPool_attribute, void *) {
    return 0;
}
int MemPoolDestroy(CUmemoryPool) {
    emulator_state.pools--;
    return forbid_during_captures();
}

int MemAllocFromPoolAsync(CUdeviceptr *memory, size_t bytes, CUmemoryPool, CUstream) {
    return MemAlloc(memory, bytes);
}

// A graph keeps the memory for as long as it lives.
int MemFreeAsync(CUdeviceptr memory, CUstream stream) {
    const std::shared_ptr<void> held(reinterpret_cast<void *>(memory), cudaFree);
    if (CUgraph capture = stream_of(stream).capture)
        capture->held.push_back(held);
    return 0;
}

int TensorMapEncodeTiled(CUtensorMap *, CUtensorMapDataType, cuuint32_t, void *, const cuuint64_t *, const cuuint64_t *,
                         const cuuint32_t *, const cuuint32_t *, CUtensorMapInterleave, CUtensorMapSwizzle,
                         CUtensorMapL2promotion, CUtensorMapFloatOOBfill) {
    return CUDA_ERROR_NOT_SUPPORTED;
}

int MemsetD8Async(CUdeviceptr memory, unsigned char value, size_t bytes, CUstream stream) {
    return cudaMemsetAsync(reinterpret_cast<void *>(memory), value, bytes, stream);
}

int PointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **values, CUdeviceptr address) {
    const Allocation *allocation = allocation_at(reinterpret_cast<void *>(address));
    for (unsigned i = 0; i < count; i++) {
        if (attributes[i] == CU_POINTER_ATTRIBUTE_BUFFER_ID)
            *static_cast<unsigned long long *>(values[i]) = allocation ? allocation->id : 0;
        else if (attributes[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE && allocation)
            *static_cast<unsigned *>(values[i]) = allocation->on_device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
        else
            *static_cast<unsigned *>(values[i]) = 0;
    }
    return 0;
}

int StreamGetId(CUstream stream, unsigned long long *id) {
    *id = stream_of(stream).id;
    return forbid_in_capture(stream);
}

int StreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id, CUgraph *graph,
                         const CUgraphNode **, size_t *) {
    CUgraph capture = stream_of(stream).capture;
    *status = !capture          ? CU_STREAM_CAPTURE_STATUS_NONE
              : capture->ruined ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                : CU_STREAM_CAPTURE_STATUS_ACTIVE;
    if (capture && id)
        *id = capture->capture_id;
    if (graph)
        *graph = capture;
    return 0;
}

int StreamQuery(CUstream stream) {
    return cudaStreamSynchronize(stream);
}
int StreamSynchronize(CUstream stream) {
    return cudaStreamSynchronize(stream);
}
int StreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    return cudaStreamWaitEvent(stream, event, flags);
}
int EventCreate(CUevent *event, unsigned flags) {
    return cudaEventCreateWithFlags(event, flags);
}
int EventDestroy(CUevent event) {
    return cudaEventDestroy(event);
}
int EventQuery(CUevent) {
    return forbid_during_captures();
}
int EventRecord(CUevent event, CUstream stream) {
    return cudaEventRecord(event, stream);
}

int ThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
    auto exchanged = static_cast<cudaStreamCaptureMode>(*mode);
    cudaThreadExchangeStreamCaptureMode(&exchanged);
    *mode = static_cast<CUstreamCaptureMode>(exchanged);
    return 0;
}

int UserObjectCreate(CUuserObject *object, void *data, CUhostFn destroy, unsigned, unsigned) {
    *object = new CUuserObject_st{{data, destroy}};
    return 0;
}

int UserObjectRelease(CUuserObject object, unsigned) {
    delete object;
    return 0;
}

int GraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned count, unsigned) {
    graph->held.push_back(object->reference);
    return UserObjectRelease(object, count);
}

// A function above with the driver's exact signature, the lock, and failure on request.
template <typename Signature, auto Function>
struct Exported;
template <typename... Arguments, int (*Function)(Arguments...)>
struct Exported<CUresult (*)(Arguments...), Function> {
    static inline const char *name;
    static CUresult call(Arguments... arguments) {
        const auto held = lock();
        const int failure = injected(name);
        return static_cast<CUresult>(failure ? failure : Function(arguments...));
    }
    static std::pair<std::string, void *> named(const char *given) {
        return {name = given, reinterpret_cast<void *>(call)};
    }
};

} // namespace
} // namespace emulator

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned, unsigned long long,
                                             cudaDriverEntryPointQueryResult *) {
#define EXPORT(function, version)                                                                                      \
    emulator::Exported<PFN_cu##function##_v##version, emulator::function>::named("cu" #function),
    static const std::map<std::string, void *> functions{CX_DRIVER_FUNCTIONS(EXPORT)};
    *function = functions.at(name);
    return cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol) {
    *address = const_cast<void *>(symbol);
    return emulator::injected("cudaGetSymbolAddress");
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *entry) {
    *function = static_cast<cudaFunction_t>(const_cast<void *>(entry));
    return emulator::injected("cudaGetFuncBySymbol");
}
