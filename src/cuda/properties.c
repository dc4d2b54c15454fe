/* A GPU's properties, from the driver's attributes. */
#include "cuda/driver.h"

#include <stdio.h>

#define FROM(attribute, field)                                                                                         \
    {CU_DEVICE_ATTRIBUTE_##attribute, offsetof(hipDeviceProp_t, field), sizeof(((hipDeviceProp_t *)0)->field)}

static const struct {
    CUdevice_attribute attribute;
    size_t offset, size;
} fields[] = {
    FROM(MAX_SHARED_MEMORY_PER_BLOCK, sharedMemPerBlock),
    FROM(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, sharedMemPerBlockOptin),
    FROM(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, sharedMemPerMultiprocessor),
    FROM(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, maxSharedMemoryPerMultiProcessor),
    FROM(MAX_REGISTERS_PER_BLOCK, regsPerBlock),
    FROM(MAX_REGISTERS_PER_MULTIPROCESSOR, regsPerMultiprocessor),
    FROM(WARP_SIZE, warpSize),
    FROM(MAX_PITCH, memPitch),
    FROM(MAX_THREADS_PER_BLOCK, maxThreadsPerBlock),
    FROM(MAX_THREADS_PER_MULTIPROCESSOR, maxThreadsPerMultiProcessor),
    FROM(MAX_BLOCKS_PER_MULTIPROCESSOR, maxBlocksPerMultiProcessor),
    FROM(MAX_BLOCK_DIM_X, maxThreadsDim[0]),
    FROM(MAX_BLOCK_DIM_Y, maxThreadsDim[1]),
    FROM(MAX_BLOCK_DIM_Z, maxThreadsDim[2]),
    FROM(MAX_GRID_DIM_X, maxGridSize[0]),
    FROM(MAX_GRID_DIM_Y, maxGridSize[1]),
    FROM(MAX_GRID_DIM_Z, maxGridSize[2]),
    FROM(CLOCK_RATE, clockRate),
    FROM(MEMORY_CLOCK_RATE, memoryClockRate),
    FROM(GLOBAL_MEMORY_BUS_WIDTH, memoryBusWidth),
    FROM(TOTAL_CONSTANT_MEMORY, totalConstMem),
    FROM(COMPUTE_CAPABILITY_MAJOR, major),
    FROM(COMPUTE_CAPABILITY_MINOR, minor),
    FROM(MULTIPROCESSOR_COUNT, multiProcessorCount),
    FROM(L2_CACHE_SIZE, l2CacheSize),
    FROM(KERNEL_EXEC_TIMEOUT, kernelExecTimeoutEnabled),
    FROM(INTEGRATED, integrated),
    FROM(MULTI_GPU_BOARD, isMultiGpuBoard),
    FROM(CAN_MAP_HOST_MEMORY, canMapHostMemory),
    FROM(CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM, canUseHostPointerForRegisteredMem),
    FROM(HOST_REGISTER_SUPPORTED, hostRegisterSupported),
    FROM(COMPUTE_MODE, computeMode),
    FROM(CONCURRENT_KERNELS, concurrentKernels),
    FROM(COOPERATIVE_LAUNCH, cooperativeLaunch),
    FROM(ECC_ENABLED, ECCEnabled),
    FROM(PCI_BUS_ID, pciBusID),
    FROM(PCI_DEVICE_ID, pciDeviceID),
    FROM(PCI_DOMAIN_ID, pciDomainID),
    FROM(ASYNC_ENGINE_COUNT, asyncEngineCount),
    FROM(UNIFIED_ADDRESSING, unifiedAddressing),
    FROM(MANAGED_MEMORY, managedMemory),
    FROM(CONCURRENT_MANAGED_ACCESS, concurrentManagedAccess),
    FROM(PAGEABLE_MEMORY_ACCESS, pageableMemoryAccess),
};

static hipError_t properties(int device, hipDeviceProp_t *p)
{
    for (size_t i = 0; i < COUNT(fields); i++) {
        void *field = (char *)p + fields[i].offset;
        int value = 0;
        TRY(CU(cuDeviceGetAttribute(&value, fields[i].attribute, device)));
        if (fields[i].size == sizeof(int))
            *(int *)field = value;
        else
            *(size_t *)field = value;
    }
    snprintf(p->gcnArchName, sizeof p->gcnArchName, "sm_%d%d", p->major, p->minor);
    TRY(CU(cuDeviceGetName(p->name, sizeof p->name, device)));
    TRY(CU(cuDeviceGetUuid((CUuuid *)&p->uuid, device)));
    return CU(cuDeviceTotalMem(&p->totalGlobalMem, device));
}

void provide_cuda_properties(struct backend *backend) { backend->properties = properties; }
