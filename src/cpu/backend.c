/* The CPU as device 0. */
#include "cpu/cpu.h"
#include "cpu/pool.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct cpu cpu;

static int device_count(void) { return 1; }
static hipError_t synchronize(void) { return hipSuccess; }

static hipError_t current_device(int *device)
{
    *device = 0;
    return hipSuccess;
}

static hipError_t set_device(int) { return hipSuccess; }

static const char *instruction_set(int) { return cpu.instruction_set; }

static void read_model_name(char name[256])
{
    char line[512];
    FILE *info = fopen("/proc/cpuinfo", "re");
    snprintf(name, 256, "CPU");
    while (info && fgets(line, sizeof line, info) && sscanf(line, "model name : %255[^\n]", name) != 1)
        continue;
    if (info)
        fclose(info);
}

static hipError_t properties(int, hipDeviceProp_t *p)
{
    read_model_name(p->name);
    snprintf(p->gcnArchName, sizeof p->gcnArchName, "%s", cpu.instruction_set);
    p->totalGlobalMem = (size_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    p->memPitch = p->totalGlobalMem;
    p->multiProcessorCount = thread_limit();
    p->l2CacheSize = (int)cpu.l2_bytes;
    p->integrated = p->canMapHostMemory = p->canUseHostPointerForRegisteredMem = p->hostRegisterSupported = 1;
    p->unifiedAddressing = p->managedMemory = p->concurrentManagedAccess = p->pageableMemoryAccess = 1;

    /* No kernel is launched here, but programs divide by these. */
    p->warpSize = 64;
    p->maxThreadsPerBlock = p->maxThreadsPerMultiProcessor = 1024;
    p->sharedMemPerBlock = p->sharedMemPerMultiprocessor = p->maxSharedMemoryPerMultiProcessor = 64 << 10;
    for (int axis = 0; axis < 3; axis++) {
        p->maxThreadsDim[axis] = 1024;
        p->maxGridSize[axis] = INT32_MAX;
    }
    return hipSuccess;
}

hipError_t cpu_copy(const struct copy *c)
{
    const bool contiguous = c->to_pitch == c->width && c->from_pitch == c->width;
    const size_t lines = contiguous ? 1 : c->height, width = contiguous ? c->width * c->height : c->width;
    for (size_t i = 0; i < lines; i++)
        memmove((char *)c->to + i * c->to_pitch, (const char *)c->from + i * c->from_pitch, width);
    return hipSuccess;
}

hipError_t cpu_fill(const struct fill *f)
{
    memset(f->to, f->byte, f->size);
    return hipSuccess;
}

hipError_t cpu_execute(enum operation_kind kind, const void *problem)
{
    switch (kind) {
#define RUN(KIND, name)                                                                                                \
    case OPERATION_##KIND: return cpu_##name(problem);
        EACH_PLAIN_OPERATION(RUN)
    case OPERATION_GEMM_GROUPS: return cpu_gemm_groups(problem);

    case OPERATION_SPARSE_COUNT: return cpu_sparse_count(problem);
    case OPERATION_SPARSE_FILL: return cpu_sparse_fill(problem);
    }
    return hipErrorNotSupported;
}

/* The threads use their own scratch, but a NULL buffer has to be refused on every device alike. */
static size_t sparse_buffer_size(int) { return sizeof(int); }

static int64_t cache_size(int name, int64_t usual) { return sysconf(name) > 0 ? sysconf(name) : usual; }

const struct backend *open_cpu(const char *isa)
{
    static struct backend backend = {
        .name = "cpu",
        .shares_host_memory = true,
        .device_count = device_count,
        .current_device = current_device,
        .set_device = set_device,
        .properties = properties,
        .instruction_set = instruction_set,
        .synchronize = synchronize,
        .sparse_buffer_size = sparse_buffer_size,
        .solve_order = SOLVE_ORDER,
        .few_columns = 1,
        .symmetric_order = 256,
        .triangular_order = 96,
    };
    provide_cpu_memory(&backend);
    provide_cpu_streams(&backend);
    choose_kernels(isa);
    cpu.l2_bytes = cache_size(_SC_LEVEL2_CACHE_SIZE, 512 << 10);
    /* Some processors report the whole socket's, of which a core reaches one slice. */
    cpu.l3_bytes = min64(cache_size(_SC_LEVEL3_CACHE_SIZE, 16 << 20), 32 << 20);
    return &backend;
}
