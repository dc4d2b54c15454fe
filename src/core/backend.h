/* The device interface: all that the layers above know of a CPU or a GPU. */
#ifndef OUTCROP_BACKEND_H
#define OUTCROP_BACKEND_H

#include "core/operation.h"

#include <hip/hip_runtime_api.h>

/* Where work goes. `device` is CURRENT_DEVICE for the calls that have no handle. */
struct queue {
    const struct backend *backend;
    hipStream_t stream;
    int device;
};
enum { CURRENT_DEVICE = -1 };

struct allocation {
    void *base;
    size_t size;
    hipMemoryType type; /* hipMemoryTypeUnregistered, and all else 0, for plain host memory */
    int device;
    unsigned flags;
};

/* Pointer arguments are not NULL and device numbers are valid. The runtime slots mean what their HIP namesakes do. */
struct backend {
    const char *name;
    bool shares_host_memory; /* plain host pointers serve as device pointers */

    int (*device_count)(void);
    hipError_t (*current_device)(int *device);
    hipError_t (*set_device)(int device);
    hipError_t (*properties)(int device, hipDeviceProp_t *zeroed);
    const char *(*instruction_set)(int device);
    hipError_t (*synchronize)(void);
    hipError_t (*reset)(void);

    hipError_t (*allocate)(void **memory, size_t size, hipMemoryType type, unsigned flags);
    hipError_t (*release)(void *memory);
    hipError_t (*pin)(void *memory, size_t size, unsigned flags);
    hipError_t (*unpin)(void *memory);
    hipError_t (*locate)(const void *address, struct allocation *around);
    hipError_t (*memory_info)(size_t *available, size_t *total);

    hipError_t (*stream_create)(hipStream_t *stream, unsigned flags);
    hipError_t (*stream_destroy)(hipStream_t stream);
    hipError_t (*stream_flags)(hipStream_t stream, unsigned *flags);
    hipError_t (*stream_query)(hipStream_t stream);
    hipError_t (*stream_synchronize)(hipStream_t stream);
    hipError_t (*stream_wait)(hipStream_t stream, hipEvent_t event);

    hipError_t (*event_create)(hipEvent_t *event, unsigned flags);
    hipError_t (*event_destroy)(hipEvent_t event);
    hipError_t (*event_record)(hipEvent_t event, hipStream_t stream);
    hipError_t (*event_query)(hipEvent_t event);
    hipError_t (*event_synchronize)(hipEvent_t event);
    hipError_t (*event_elapsed)(float *milliseconds, hipEvent_t start, hipEvent_t stop);

    hipError_t (*capture_begin)(hipStream_t stream, hipStreamCaptureMode mode);
    hipError_t (*capture_end)(hipStream_t stream, hipGraph_t *graph);
    hipError_t (*capture_status)(hipStream_t stream, hipStreamCaptureStatus *status);
    hipError_t (*graph_instantiate)(hipGraphExec_t *instance, hipGraph_t graph);
    hipError_t (*graph_launch)(hipGraphExec_t instance, hipStream_t stream);
    hipError_t (*graph_destroy)(hipGraph_t graph);
    hipError_t (*instance_destroy)(hipGraphExec_t instance);

    /* Queues the struct of operation.h that `kind` names. Nothing on the host is read after the return, apart from
     * the memory of a copy. */
    hipError_t (*submit)(const struct queue *queue, enum operation_kind kind, const void *problem);
    size_t (*sparse_buffer_size)(int rows);

    /* Device memory that lives in stream order, between these two calls. In a capture it belongs to the graph. */
    hipError_t (*take_scratch)(const struct queue *queue, size_t size, void **scratch);
    hipError_t (*return_scratch)(const struct queue *queue, void *scratch);

    /* Where the recursive algorithms stop: the largest solve, the most columns that a solve of any order takes well,
     * and the largest symmetric and triangular matrices to expand into full ones. */
    int solve_order, few_columns, symmetric_order, triangular_order;
};

/* The back end that OUTCROP_DEVICE chooses, opened on first use. NULL if it cannot be had. */
const struct backend *outcrop_backend(void);

/* Why no GPU is in use, or NULL if one is. */
const char *outcrop_why_no_gpu(void);

/* A queue on the current device's NULL stream. */
hipError_t outcrop_open_queue(struct queue *queue);

static inline hipError_t submit(const struct queue *queue, enum operation_kind kind, const void *problem)
{
    return queue->backend->submit(queue, kind, problem);
}

/* Copies from the device in stream order, and waits. */
hipError_t outcrop_read_back(const struct queue *queue, void *host, const void *device, size_t size);

/* The devices' side. `isa` is OUTCROP_ISA, or "". On failure open_cuda says why, and whether a GPU was there. */
const struct backend *open_cpu(const char *isa);
const struct backend *open_cuda(const char *isa, const char **reason, bool *gpu_present);

#endif
