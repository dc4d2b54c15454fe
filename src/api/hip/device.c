/* Devices and their properties. */
#include "api/hip/status.h"

#include <limits.h>
#include <string.h>

hipError_t hipInit(unsigned flags)
{
    return noted(flags ? hipErrorInvalidValue : outcrop_backend() ? hipSuccess : hipErrorNoDevice);
}

hipError_t hipRuntimeGetVersion(int *runtimeVersion)
{
    if (!runtimeVersion)
        return noted(hipErrorInvalidValue);
    *runtimeVersion = HIP_VERSION;
    return noted(hipSuccess);
}

hipError_t hipDriverGetVersion(int *driverVersion) { return hipRuntimeGetVersion(driverVersion); }

hipError_t hipGetDeviceCount(int *count)
{
    if (!count)
        return noted(hipErrorInvalidValue);
    *count = outcrop_backend() ? outcrop_backend()->device_count() : 0;
    return noted(*count ? hipSuccess : hipErrorNoDevice);
}

static hipError_t check_device(int device)
{
    if (!outcrop_backend())
        return hipErrorNoDevice;
    return device >= 0 && device < outcrop_backend()->device_count() ? hipSuccess : hipErrorInvalidDevice;
}

hipError_t hipGetDevice(int *deviceId) { return FORWARD(deviceId, current_device(deviceId)); }
hipError_t hipDeviceSynchronize(void) { return FORWARD(true, synchronize()); }
hipError_t hipDeviceReset(void) { return FORWARD(true, reset()); }

hipError_t hipSetDevice(int deviceId)
{
    TRY(noted(check_device(deviceId)));
    return noted(outcrop_backend()->set_device(deviceId));
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *prop, int deviceId)
{
    TRY(noted(prop ? check_device(deviceId) : hipErrorInvalidValue));
    memset(prop, 0, sizeof *prop);
    return noted(outcrop_backend()->properties(deviceId, prop));
}

/* The attribute's value, or -1 for one that describes neither device. */
static int64_t attribute_of(const hipDeviceProp_t *p, hipDeviceAttribute_t attribute)
{
    switch (attribute) {
    case hipDeviceAttributeEccEnabled: return p->ECCEnabled;
    case hipDeviceAttributeAsyncEngineCount: return p->asyncEngineCount;
    case hipDeviceAttributeCanMapHostMemory: return p->canMapHostMemory;
    case hipDeviceAttributeCanUseHostPointerForRegisteredMem: return p->canUseHostPointerForRegisteredMem;
    case hipDeviceAttributeClockRate: return p->clockRate;
    case hipDeviceAttributeComputeMode: return p->computeMode;
    case hipDeviceAttributeConcurrentKernels: return p->concurrentKernels;
    case hipDeviceAttributeConcurrentManagedAccess: return p->concurrentManagedAccess;
    case hipDeviceAttributeCooperativeLaunch: return p->cooperativeLaunch;
    case hipDeviceAttributeIntegrated: return p->integrated;
    case hipDeviceAttributeIsMultiGpuBoard: return p->isMultiGpuBoard;
    case hipDeviceAttributeKernelExecTimeout: return p->kernelExecTimeoutEnabled;
    case hipDeviceAttributeL2CacheSize: return p->l2CacheSize;
    case hipDeviceAttributeComputeCapabilityMajor: return p->major;
    case hipDeviceAttributeComputeCapabilityMinor: return p->minor;
    case hipDeviceAttributeManagedMemory: return p->managedMemory;
    case hipDeviceAttributeMaxBlocksPerMultiProcessor: return p->maxBlocksPerMultiProcessor;
    case hipDeviceAttributeMaxBlockDimX: return p->maxThreadsDim[0];
    case hipDeviceAttributeMaxBlockDimY: return p->maxThreadsDim[1];
    case hipDeviceAttributeMaxBlockDimZ: return p->maxThreadsDim[2];
    case hipDeviceAttributeMaxGridDimX: return p->maxGridSize[0];
    case hipDeviceAttributeMaxGridDimY: return p->maxGridSize[1];
    case hipDeviceAttributeMaxGridDimZ: return p->maxGridSize[2];
    case hipDeviceAttributeMaxThreadsPerBlock: return p->maxThreadsPerBlock;
    case hipDeviceAttributeMaxThreadsPerMultiProcessor: return p->maxThreadsPerMultiProcessor;
    case hipDeviceAttributeMaxPitch: return (int64_t)p->memPitch;
    case hipDeviceAttributeMemoryBusWidth: return p->memoryBusWidth;
    case hipDeviceAttributeMemoryClockRate: return p->memoryClockRate;
    case hipDeviceAttributeMultiprocessorCount: return p->multiProcessorCount;
    case hipDeviceAttributePageableMemoryAccess: return p->pageableMemoryAccess;
    case hipDeviceAttributePciBusId: return p->pciBusID;
    case hipDeviceAttributePciDeviceId: return p->pciDeviceID;
    case hipDeviceAttributePciDomainID: return p->pciDomainID;
    case hipDeviceAttributeMaxRegistersPerBlock: return p->regsPerBlock;
    case hipDeviceAttributeMaxRegistersPerMultiprocessor: return p->regsPerMultiprocessor;
    case hipDeviceAttributeMaxSharedMemoryPerBlock: return (int64_t)p->sharedMemPerBlock;
    case hipDeviceAttributeSharedMemPerBlockOptin: return (int64_t)p->sharedMemPerBlockOptin;
    case hipDeviceAttributeSharedMemPerMultiprocessor:
    case hipDeviceAttributeMaxSharedMemoryPerMultiprocessor: return (int64_t)p->sharedMemPerMultiprocessor;
    case hipDeviceAttributeTotalConstantMemory: return (int64_t)p->totalConstMem;
    case hipDeviceAttributeTotalGlobalMem: return (int64_t)p->totalGlobalMem;
    case hipDeviceAttributeUnifiedAddressing: return p->unifiedAddressing;
    case hipDeviceAttributeWarpSize: return p->warpSize;
    case hipDeviceAttributeMemoryPoolsSupported: return p->memoryPoolsSupported;
    case hipDeviceAttributeHostRegisterSupported: return p->hostRegisterSupported;
    default: return -1;
    }
}

hipError_t hipDeviceGetAttribute(int *pi, hipDeviceAttribute_t attr, int deviceId)
{
    hipDeviceProp_t properties;
    TRY(hipGetDeviceProperties(&properties, deviceId));
    const int64_t value = attribute_of(&properties, attr);
    if (!pi || value < 0)
        return noted(hipErrorInvalidValue);
    *pi = (int)min64(value, INT_MAX);
    return hipSuccess;
}
