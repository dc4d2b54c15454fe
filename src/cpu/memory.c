/* Device memory is host memory. A registry remembers each allocation, to answer questions about addresses. */
#include "cpu/cpu.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* From this size, memory is mapped directly, and pages are committed when first touched. */
enum { MAPPED_SIZE = 2 << 20, ALIGNMENT = 256 };

struct record {
    struct allocation allocation;
    bool pinned; /* the memory is the program's own */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *registry;

static void lock_registry(void) { pthread_mutex_lock(&lock); }
static void unlock_registry(void) { pthread_mutex_unlock(&lock); }

/* Ranges that overlap are equal. */
static int compare_ranges(const void *left, const void *right)
{
    const struct allocation *x = left, *y = right;
    if ((uintptr_t)x->base < (uintptr_t)y->base)
        return (uintptr_t)y->base - (uintptr_t)x->base >= x->size ? -1 : 0;
    return (uintptr_t)x->base - (uintptr_t)y->base >= y->size ? 1 : 0;
}

static struct record *find(const void *address)
{
    struct record **node = tfind(&(struct allocation){.base = (void *)address, .size = 1}, &registry, compare_ranges);
    return node ? *node : NULL;
}

static hipError_t enter(struct record record)
{
    struct record *copy = malloc(sizeof *copy);
    if (!copy)
        return hipErrorOutOfMemory;
    *copy = record;
    lock_registry();
    struct record **node = tsearch(copy, &registry, compare_ranges);
    const hipError_t status = !node           ? hipErrorOutOfMemory
                              : *node != copy ? hipErrorHostMemoryAlreadyRegistered
                                              : hipSuccess;
    unlock_registry();
    if (status)
        free(copy);
    return status;
}

static void give_back(void *memory, size_t size)
{
    if (size >= MAPPED_SIZE)
        munmap(memory, size);
    else
        free(memory);
}

static void destroy_record(void *pointer)
{
    struct record *record = pointer;
    if (!record->pinned)
        give_back(record->allocation.base, record->allocation.size);
    free(record);
}

/* Says whether such a record started at this address. */
static bool remove_record(const void *memory, bool pinned)
{
    lock_registry();
    struct record *record = find(memory);
    const bool found = record && record->allocation.base == memory && record->pinned == pinned;
    if (found)
        tdelete(record, &registry, compare_ranges);
    unlock_registry();
    if (found)
        destroy_record(record);
    return found;
}

static hipError_t allocate(void **memory, size_t size, hipMemoryType type, unsigned flags)
{
    void *base = NULL;
    if (size >= MAPPED_SIZE) {
        base = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (base == MAP_FAILED)
            return hipErrorOutOfMemory;
        madvise(base, size, MADV_HUGEPAGE);
    } else if (posix_memalign(&base, ALIGNMENT, size)) {
        return hipErrorOutOfMemory;
    }
    const hipError_t status = enter((struct record){.allocation = {base, size, type, 0, flags}});
    if (status)
        give_back(base, size);
    else
        *memory = base;
    return status;
}

static hipError_t release(void *memory) { return remove_record(memory, false) ? hipSuccess : hipErrorInvalidValue; }

static hipError_t pin(void *memory, size_t size, unsigned flags)
{
    return enter((struct record){.allocation = {memory, size, hipMemoryTypeHost, 0, flags}, .pinned = true});
}

static hipError_t unpin(void *memory)
{
    return remove_record(memory, true) ? hipSuccess : hipErrorHostMemoryNotRegistered;
}

static hipError_t locate(const void *address, struct allocation *around)
{
    lock_registry();
    const struct record *record = find(address);
    *around = record ? record->allocation : (struct allocation){0};
    unlock_registry();
    return hipSuccess;
}

static hipError_t reset(void)
{
    lock_registry();
    tdestroy(registry, destroy_record);
    registry = NULL;
    unlock_registry();
    return hipSuccess;
}

static hipError_t memory_info(size_t *available, size_t *total)
{
    const size_t page = sysconf(_SC_PAGESIZE);
    *available = sysconf(_SC_AVPHYS_PAGES) * page;
    *total = sysconf(_SC_PHYS_PAGES) * page;
    return hipSuccess;
}

void provide_cpu_memory(struct backend *backend)
{
    pthread_atfork(lock_registry, unlock_registry, unlock_registry);
    backend->allocate = allocate;
    backend->release = release;
    backend->pin = pin;
    backend->unpin = unpin;
    backend->locate = locate;
    backend->reset = reset;
    backend->memory_info = memory_info;
}
