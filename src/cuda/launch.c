#include "cuda/launch.h"

#include <pthread.h>

enum { MOST_IMAGES = 48, KEPT_SCRATCH_BYTES = 1 << 30 };

/* Set-up runs under this lock, and in the relaxed mode, since a handle's first call may be in a capture. */
static pthread_mutex_t setup_lock = PTHREAD_MUTEX_INITIALIZER;

static CUstreamCaptureMode begin_setup(void)
{
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    pthread_mutex_lock(&setup_lock);
    driver.cuThreadExchangeStreamCaptureMode(&mode);
    return mode;
}

static hipError_t end_setup(CUstreamCaptureMode mode, hipError_t status)
{
    driver.cuThreadExchangeStreamCaptureMode(&mode);
    pthread_mutex_unlock(&setup_lock);
    return status;
}

static hipError_t load_kernel(struct kernel *kernel, const struct gpu *gpu)
{
    static struct {
        const void *image;
        CUlibrary library;
    } libraries[MOST_IMAGES];
    const void *image = gpu->hopper ? kernel->module->hopper : kernel->module->portable;
    size_t i = 0;
    while (libraries[i].image && libraries[i].image != image)
        i++;
    if (!libraries[i].image)
        TRY(CU(cuLibraryLoadData(&libraries[i].library, image, NULL, NULL, 0, NULL, NULL, 0)));
    libraries[i].image = image;

    CUkernel loaded = NULL;
    TRY(CU(cuLibraryGetKernel(&loaded, libraries[i].library, kernel->name)));
    TRY(CU(cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                gpu->shared_bytes - STATIC_SHARED_BYTES, loaded, gpu->ordinal)));
    kernel->loaded[gpu->ordinal] = loaded;
    return hipSuccess;
}

hipError_t launch(struct lane lane, struct kernel *kernel, struct grid grid, const void *argument)
{
    if (!kernel->loaded[lane.gpu->ordinal]) {
        const CUstreamCaptureMode mode = begin_setup();
        TRY(end_setup(mode, load_kernel(kernel, lane.gpu)));
    }
    CUlaunchAttribute attributes[] = {
        {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
         .value.programmaticStreamSerializationAllowed = 1},
        {.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, .value.clusterDim = {grid.cluster, 1, 1}},
    };
    const CUlaunchConfig config = {
        .gridDimX = grid.blocks,
        .gridDimY = 1,
        .gridDimZ = 1,
        .blockDimX = grid.threads,
        .blockDimY = 1,
        .blockDimZ = 1,
        .sharedMemBytes = grid.shared_bytes,
        .hStream = lane.stream,
        .attrs = attributes,
        .numAttrs = lane.gpu->hopper + (grid.cluster > 1),
    };
    void *arguments[] = {(void *)argument};
    return CU(cuLaunchKernelEx(&config, (CUfunction)kernel->loaded[lane.gpu->ordinal], arguments, NULL));
}

/* A pool of its own keeps its memory from call to call without changing the program's default pool. */
static hipError_t create_pool(struct gpu *gpu)
{
    const CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                       .location = {CU_MEM_LOCATION_TYPE_DEVICE, gpu->ordinal}};
    cuuint64_t kept = KEPT_SCRATCH_BYTES;
    CUmemoryPool pool = NULL;
    if (gpu->scratch)
        return hipSuccess;
    TRY(CU(cuMemPoolCreate(&pool, &properties)));
    gpu->scratch = pool;
    return CU(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &kept));
}

hipError_t take_scratch(struct lane lane, size_t size, char **scratch)
{
    *scratch = NULL;
    if (size == 0)
        return hipSuccess;
    if (!lane.gpu->scratch) {
        const CUstreamCaptureMode mode = begin_setup();
        TRY(end_setup(mode, create_pool(lane.gpu)));
    }
    return CU(cuMemAllocFromPoolAsync((CUdeviceptr *)scratch, size, lane.gpu->scratch, lane.stream));
}

hipError_t return_scratch(struct lane lane, char *scratch, hipError_t status)
{
    const hipError_t returned = scratch ? CU(cuMemFreeAsync((CUdeviceptr)scratch, lane.stream)) : hipSuccess;
    return status ? status : returned;
}
