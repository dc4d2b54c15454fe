/* The CUDA driver, opened at run time, and what is kept for each of its devices. */
#ifndef OUTCROP_CUDA_DRIVER_H
#define OUTCROP_CUDA_DRIVER_H

#include "core/backend.h"

#include <cuda.h>

// clang-format off
#define DRIVER_FUNCTIONS(F) \
    F(cuInit) F(cuGetErrorString) F(cuDriverGetVersion) F(cuDeviceGetCount) F(cuDeviceGetAttribute) F(cuDeviceGetName) \
    F(cuDeviceGetUuid) F(cuDeviceTotalMem) F(cuDevicePrimaryCtxRetain) F(cuDevicePrimaryCtxReset) F(cuCtxGetDevice) \
    F(cuCtxSetCurrent) F(cuCtxPushCurrent) F(cuCtxPopCurrent) F(cuCtxSynchronize) F(cuMemAlloc) F(cuMemAllocManaged) \
    F(cuMemHostAlloc) F(cuMemFree) F(cuMemFreeHost) F(cuMemHostRegister) F(cuMemHostUnregister) F(cuMemGetInfo) \
    F(cuPointerGetAttributes) F(cuMemcpyAsync) F(cuMemcpy2DAsync) F(cuMemsetD8Async) F(cuMemPoolCreate) \
    F(cuMemPoolSetAttribute) F(cuMemPoolTrimTo) F(cuMemAllocFromPoolAsync) F(cuMemFreeAsync) F(cuStreamCreate) \
    F(cuStreamDestroy) F(cuStreamGetFlags) F(cuStreamQuery) F(cuStreamSynchronize) F(cuStreamWaitEvent) \
    F(cuEventCreate) F(cuEventDestroy) F(cuEventRecord) F(cuEventQuery) F(cuEventSynchronize) F(cuEventElapsedTime) \
    F(cuStreamBeginCapture) F(cuStreamEndCapture) F(cuStreamIsCapturing) F(cuThreadExchangeStreamCaptureMode) \
    F(cuGraphInstantiateWithFlags) F(cuGraphLaunch) F(cuGraphDestroy) F(cuGraphExecDestroy) F(cuLibraryLoadData) \
    F(cuLibraryGetKernel) F(cuKernelSetAttribute) F(cuLaunchKernelEx) F(cuTensorMapEncodeTiled) \
    F(cuCtxGetId) F(cuCtxGetCurrent)
// clang-format on

/* cuda.h renames some functions to their current versions, here as everywhere. */
extern struct driver {
#define SLOT(name) typeof(name) *name;
    DRIVER_FUNCTIONS(SLOT)
#undef SLOT
} driver;

enum { MOST_GPUS = 32 };

struct gpu {
    CUdevice ordinal;
    int multiprocessors, shared_bytes; /* the most that a block can have */
    bool hopper;                       /* runs Hopper's kernels, not the portable ones */
    CUcontext primary;
    _Atomic(CUmemoryPool) scratch;
};

extern struct gpu gpus[MOST_GPUS];

/* HIP numbers its errors as CUDA does, apart from those that it lacks. */
hipError_t status_of(CUresult result);
#define CU(call) status_of(driver.call)

/* The thread's current device. A thread with no context gets device 0's primary one. */
hipError_t current_gpu(struct gpu **gpu);
hipError_t primary_context(struct gpu *gpu, CUcontext *context);

static inline hipError_t bind_context(void)
{
    struct gpu *gpu = NULL;
    return current_gpu(&gpu);
}

/* A call that a thread may make before it has a context. */
#define BOUND(call) (bind_context() ? bind_context() : CU(call))

/* Each fills in its slots of the back end. */
void provide_cuda_properties(struct backend *backend);
void provide_cuda_memory(struct backend *backend);
void provide_cuda_streams(struct backend *backend);
void provide_cuda_operations(struct backend *backend);

#endif
