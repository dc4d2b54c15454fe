/* Allocation, and questions about addresses. */
#include "api/hip/status.h"

static hipError_t allocate(void **memory, size_t size, hipMemoryType type, unsigned flags)
{
    if (!memory)
        return noted(hipErrorInvalidValue);
    *memory = NULL;
    return size ? FORWARD(true, allocate(memory, size, type, flags)) : noted(hipSuccess);
}

hipError_t hipMalloc(void **ptr, size_t size) { return allocate(ptr, size, hipMemoryTypeDevice, 0); }

hipError_t hipMallocPitch(void **ptr, size_t *pitch, size_t width, size_t height)
{
    enum { ALIGNMENT = 256 };
    const size_t line = (width + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    size_t size = 0;
    if (!pitch)
        return noted(hipErrorInvalidValue);
    if (line < width || __builtin_mul_overflow(line, height, &size))
        return noted(hipErrorOutOfMemory);
    TRY(hipMalloc(ptr, size));
    *pitch = line;
    return hipSuccess;
}

hipError_t hipMallocManaged(void **dev_ptr, size_t size, unsigned flags)
{
    if (flags != hipMemAttachGlobal && flags != hipMemAttachHost)
        return noted(hipErrorInvalidValue);
    return allocate(dev_ptr, size, hipMemoryTypeManaged, flags);
}

hipError_t hipHostMalloc(void **ptr, size_t size, unsigned flags)
{
    if ((flags & hipHostMallocCoherent) && (flags & hipHostMallocNonCoherent))
        return noted(hipErrorInvalidValue);
    return allocate(ptr, size, hipMemoryTypeHost, flags);
}

hipError_t hipHostAlloc(void **ptr, size_t size, unsigned flags) { return hipHostMalloc(ptr, size, flags); }
hipError_t hipMallocHost(void **ptr, size_t size) { return hipHostMalloc(ptr, size, hipHostMallocDefault); }

hipError_t hipFree(void *ptr) { return ptr ? FORWARD(true, release(ptr)) : noted(hipSuccess); }
hipError_t hipHostFree(void *ptr) { return hipFree(ptr); }
hipError_t hipFreeHost(void *ptr) { return hipFree(ptr); }

hipError_t hipHostRegister(void *hostPtr, size_t sizeBytes, unsigned flags)
{
    return FORWARD(hostPtr && sizeBytes, pin(hostPtr, sizeBytes, flags));
}

hipError_t hipHostUnregister(void *hostPtr) { return FORWARD(hostPtr, unpin(hostPtr)); }

/* On both devices, pinned memory has one address. */
hipError_t hipHostGetDevicePointer(void **devPtr, void *hstPtr, unsigned flags)
{
    struct allocation around = {0};
    TRY(FORWARD(devPtr && !flags, locate(hstPtr, &around)));
    if (around.type != hipMemoryTypeHost && around.type != hipMemoryTypeManaged)
        return noted(hipErrorInvalidValue);
    *devPtr = hstPtr;
    return hipSuccess;
}

hipError_t hipMemGetInfo(size_t *free, size_t *total)
{
    size_t unwanted = 0;
    return FORWARD(true, memory_info(free ? free : &unwanted, total ? total : &unwanted));
}

hipError_t hipMemGetAddressRange(hipDeviceptr_t *pbase, size_t *psize, hipDeviceptr_t dptr)
{
    struct allocation around = {0};
    TRY(FORWARD(true, locate(dptr, &around)));
    if (around.type == hipMemoryTypeUnregistered)
        return noted(hipErrorNotFound);
    if (pbase)
        *pbase = around.base;
    if (psize)
        *psize = around.size;
    return hipSuccess;
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *ptr)
{
    enum { NO_DEVICE = -2 };
    struct allocation around = {0};
    TRY(FORWARD(attributes, locate(ptr, &around)));
    const bool known = around.type != hipMemoryTypeUnregistered;
    *attributes = (hipPointerAttribute_t){
        .type = around.type,
        .device = known ? around.device : NO_DEVICE,
        .devicePointer = known ? (void *)ptr : NULL,
        .hostPointer = known && around.type != hipMemoryTypeDevice ? (void *)ptr : NULL,
        .isManaged = around.type == hipMemoryTypeManaged,
        .allocationFlags = around.flags,
    };
    return hipSuccess;
}
