/* Memory on a GPU. The driver classifies addresses, so memory from any CUDA library is known too. */
#include "cuda/driver.h"

/* HIP's lowest flags for pinned memory are CUDA's. */
enum { PINNING_FLAGS = hipHostMallocPortable | hipHostMallocMapped };

static CUresult try_to_allocate(void **memory, size_t size, hipMemoryType type, unsigned flags)
{
    if (type == hipMemoryTypeHost)
        return driver.cuMemHostAlloc(memory, size, PINNING_FLAGS | (flags & hipHostMallocWriteCombined));
    if (type == hipMemoryTypeManaged)
        return driver.cuMemAllocManaged((CUdeviceptr *)memory, size, flags);
    return driver.cuMemAlloc((CUdeviceptr *)memory, size);
}

static hipError_t allocate(void **memory, size_t size, hipMemoryType type, unsigned flags)
{
    struct gpu *gpu = NULL;
    TRY(current_gpu(&gpu));
    CUresult result = try_to_allocate(memory, size, type, flags);
    if (result == CUDA_ERROR_OUT_OF_MEMORY && gpu->scratch) { /* idle scratch gives way */
        TRY(CU(cuCtxSynchronize()));
        TRY(CU(cuMemPoolTrimTo(gpu->scratch, 0)));
        result = try_to_allocate(memory, size, type, flags);
    }
    return status_of(result);
}

static hipError_t locate(const void *address, struct allocation *around)
{
    CUpointer_attribute wanted[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                    CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    unsigned type = 0, managed = 0;
    struct allocation found = {0};
    void *answers[] = {&type, &managed, &found.device, &found.base, &found.size};
    if (address)
        TRY(CU(cuPointerGetAttributes(COUNT(wanted), wanted, answers, (CUdeviceptr)address)));
    found.type = managed ? hipMemoryTypeManaged : type == CU_MEMORYTYPE_HOST ? hipMemoryTypeHost : hipMemoryTypeDevice;
    *around = type ? found : (struct allocation){0};
    return hipSuccess;
}

static hipError_t release(void *memory)
{
    struct allocation around;
    TRY(bind_context());
    TRY(locate(memory, &around));
    if (around.base != memory)
        return hipErrorInvalidValue;
    return around.type == hipMemoryTypeHost ? CU(cuMemFreeHost(memory)) : CU(cuMemFree((CUdeviceptr)memory));
}

static hipError_t pin(void *memory, size_t size, unsigned flags)
{
    (void)flags; /* HIP's pinned memory is always portable and mapped */
    return BOUND(cuMemHostRegister(memory, size, PINNING_FLAGS));
}

static hipError_t unpin(void *memory)
{
    const hipError_t status = BOUND(cuMemHostUnregister(memory));
    return status == hipErrorInvalidValue ? hipErrorHostMemoryNotRegistered : status;
}

static hipError_t memory_info(size_t *available, size_t *total) { return BOUND(cuMemGetInfo(available, total)); }

void provide_cuda_memory(struct backend *backend)
{
    backend->allocate = allocate;
    backend->release = release;
    backend->pin = pin;
    backend->unpin = unpin;
    backend->locate = locate;
    backend->memory_info = memory_info;
}
