/* The driver functions that we call. They are quicker than the runtime's, and their failures never touch the error
 * state that a program reads with cudaGetLastError. The driver is found through the runtime, not linked. */
#ifndef CUBLASX_DRIVER_H
#define CUBLASX_DRIVER_H

#include <cuda.h>
#include <cudaTypedefs.h>

#include "cublasx.h"

/* Each function with the CUDA version that introduced the signature we use. */
#define CX_DRIVER_FUNCTIONS(F)                                                                                         \
    F(GetErrorString, 6000)                                                                                            \
    F(DeviceGetAttribute, 2000)                                                                                        \
    F(CtxGetId, 12000)                                                                                                 \
    F(CtxGetCurrent, 4000)                                                                                             \
    F(CtxGetDevice, 2000)                                                                                              \
    F(CtxPushCurrent, 4000)                                                                                            \
    F(CtxPopCurrent, 4000)                                                                                             \
    F(CtxSynchronize, 2000)                                                                                            \
    F(FuncGetAttribute, 2020)                                                                                          \
    F(FuncSetAttribute, 9000)                                                                                          \
    F(LaunchKernelEx, 11060)                                                                                           \
    F(MemAlloc, 3020)                                                                                                  \
    F(MemFree, 3020)                                                                                                   \
    F(MemHostAlloc, 2020)                                                                                              \
    F(MemPoolCreate, 11020)                                                                                            \
    F(MemPoolSetAttribute, 11020)                                                                                      \
    F(MemPoolDestroy, 11020)                                                                                           \
    F(MemAllocFromPoolAsync, 11020)                                                                                    \
    F(MemFreeAsync, 11020)                                                                                             \
    F(MemsetD8Async, 3020)                                                                                             \
    F(PointerGetAttributes, 7000)                                                                                      \
    F(StreamGetId, 12000)                                                                                              \
    F(StreamGetCaptureInfo, 11030)                                                                                     \
    F(StreamQuery, 2000)                                                                                               \
    F(StreamSynchronize, 2000)                                                                                         \
    F(StreamWaitEvent, 3020)                                                                                           \
    F(TensorMapEncodeTiled, 12000)                                                                                     \
    F(EventCreate, 2000)                                                                                               \
    F(EventDestroy, 4000)                                                                                              \
    F(EventQuery, 2000)                                                                                                \
    F(EventRecord, 2000)                                                                                               \
    F(ThreadExchangeStreamCaptureMode, 10010)                                                                          \
    F(UserObjectCreate, 11030)                                                                                         \
    F(UserObjectRelease, 11030)                                                                                        \
    F(GraphRetainUserObject, 11030)

typedef struct {
#define CX_DRIVER_MEMBER(name, version) PFN_cu##name##_v##version name;
    CX_DRIVER_FUNCTIONS(CX_DRIVER_MEMBER)
#undef CX_DRIVER_MEMBER
    int version;
} cx_driver_functions;

/* Valid once cx_load_driver has succeeded. */
extern cx_driver_functions cx_driver;

/* Fails, in plain words, without a GPU or a recent enough driver. */
cublasStatus_t cx_load_driver();

/* Turn a CUDA error into a status and the thread's last error. `action` completes "could not ...". */
cublasStatus_t cx_driver_result(CUresult result, const char *action);
cublasStatus_t cx_runtime_result(cudaError_t error, const char *action);

/* Between these, the thread may allocate and query although some stream is being captured in the global mode. */
CUstreamCaptureMode cx_ignore_captures();
void cx_heed_captures(CUstreamCaptureMode previous);

#endif
