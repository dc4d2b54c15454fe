/* Opens the driver, and follows its notion of the current device. */
#include "cuda/driver.h"
#include "hip_names.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

struct driver driver;
struct gpu gpus[MOST_GPUS];
static int gpu_count;

hipError_t status_of(CUresult result)
{
    return result == CUDA_SUCCESS || name_of_hipError_t(result) ? (hipError_t)result : hipErrorUnknown;
}

hipError_t primary_context(struct gpu *gpu, CUcontext *context)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const hipError_t status = gpu->primary ? hipSuccess : CU(cuDevicePrimaryCtxRetain(&gpu->primary, gpu->ordinal));
    *context = gpu->primary;
    pthread_mutex_unlock(&lock);
    return status;
}

static hipError_t set_device(int device)
{
    CUcontext context = NULL;
    TRY(primary_context(&gpus[device], &context));
    return CU(cuCtxSetCurrent(context));
}

hipError_t current_gpu(struct gpu **gpu)
{
    CUdevice device = 0;
    CUcontext context = NULL;
    TRY(CU(cuCtxGetCurrent(&context)));
    TRY(context ? CU(cuCtxGetDevice(&device)) : set_device(0));
    *gpu = &gpus[device % MOST_GPUS];
    return device < gpu_count ? hipSuccess : hipErrorInvalidDevice;
}

static hipError_t current_device(int *device)
{
    struct gpu *gpu = NULL;
    TRY(current_gpu(&gpu));
    *device = gpu->ordinal;
    return hipSuccess;
}

static int device_count(void) { return gpu_count; }
static const char *instruction_set(int device) { return gpus[device].hopper ? "sm_90" : "sm_80"; }

static hipError_t synchronize(void)
{
    struct gpu *gpu = NULL;
    TRY(current_gpu(&gpu));
    return CU(cuCtxSynchronize());
}

/* A context that was reset comes back to life when it is retained again. */
static hipError_t reset(void)
{
    struct gpu *gpu = NULL;
    TRY(current_gpu(&gpu));
    TRY(CU(cuDevicePrimaryCtxReset(gpu->ordinal)));
    gpu->primary = NULL;
    return set_device(gpu->ordinal);
}

static int attribute(CUdevice device, CUdevice_attribute which)
{
    int value = 0;
    driver.cuDeviceGetAttribute(&value, which, device);
    return value;
}

#define QUOTED(name) #name
#define LOOK_UP(name) missing = (*(void **)&driver.name = dlsym(library, QUOTED(name))) ? missing : QUOTED(name);

/* Returns what is wrong, or NULL. */
static const char *open_driver(void *library, bool portable, bool *gpu_present)
{
    static char text[160];
    const char *missing = NULL;
    DRIVER_FUNCTIONS(LOOK_UP)
    const CUresult started = driver.cuInit ? driver.cuInit(0) : CUDA_ERROR_NOT_FOUND;
    *gpu_present = started != CUDA_ERROR_NO_DEVICE && started != CUDA_ERROR_STUB_LIBRARY;
    if (started != CUDA_SUCCESS) {
        const char *meaning = NULL;
        if (driver.cuGetErrorString)
            driver.cuGetErrorString(started, &meaning);
        snprintf(text, sizeof text, "the NVIDIA driver did not start: %s (%d)", meaning ? meaning : "error", started);
        return text;
    }

    int version = 0;
    if (missing || driver.cuDriverGetVersion(&version) || version / 1000 < CUDA_VERSION / 1000) {
        snprintf(text, sizeof text, "the NVIDIA driver is too old for this build, which needs one for CUDA %d.%d",
                 CUDA_VERSION / 1000, CUDA_VERSION % 1000 / 10);
        return text;
    }

    driver.cuDeviceGetCount(&gpu_count);
    gpu_count = (int)min64(gpu_count, MOST_GPUS);
    for (CUdevice i = 0; i < gpu_count; i++) {
        const int major = attribute(i, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
        if (major < 8) {
            snprintf(text, sizeof text, "GPU %d is older than Ampere; hide it with CUDA_VISIBLE_DEVICES", i);
            return text;
        }
        gpus[i] = (struct gpu){
            .ordinal = i,
            .multiprocessors = attribute(i, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
            .shared_bytes = attribute(i, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
            .hopper = major == 9 && !portable,
        };
    }
    return gpu_count ? NULL : "the NVIDIA driver finds no GPU";
}

const struct backend *open_cuda(const char *isa, const char **reason, bool *gpu_present)
{
    static struct backend backend = {
        .name = "cuda",
        .device_count = device_count,
        .current_device = current_device,
        .set_device = set_device,
        .instruction_set = instruction_set,
        .synchronize = synchronize,
        .reset = reset,
    };
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    *reason = library ? open_driver(library, strcmp(isa, "sm_80") == 0, gpu_present) : "no NVIDIA driver is installed";
    if (*reason)
        return NULL;
    provide_cuda_properties(&backend);
    provide_cuda_memory(&backend);
    provide_cuda_streams(&backend);
    provide_cuda_operations(&backend);
    return &backend;
}
