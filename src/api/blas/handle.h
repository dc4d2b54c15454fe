/* The handle of rocBLAS and hipBLAS, and the steps that all their routines share. */
#ifndef OUTCROP_BLAS_HANDLE_H
#define OUTCROP_BLAS_HANDLE_H

#include "api/blas/arguments.h"
#include "core/backend.h"

struct _rocblas_handle {
    struct queue queue;
    rocblas_pointer_mode pointer_mode;
    bool in_size_query;
};

static inline rocblas_status rocblas_status_of(hipError_t error)
{
    return error == hipSuccess            ? rocblas_status_success
           : error == hipErrorOutOfMemory ? rocblas_status_memory_error
                                          : rocblas_status_internal_error;
}

/* The first step of every routine. No routine needs workspace of the caller's. */
static inline rocblas_status check_handle(rocblas_handle handle)
{
    if (!handle)
        return rocblas_status_invalid_handle;
    return handle->in_size_query ? rocblas_status_size_unchanged : rocblas_status_success;
}

static inline bool has_device_scalars(rocblas_handle handle)
{
    return handle->pointer_mode == rocblas_pointer_mode_device;
}

/* Brings a device scalar to the host. This stalls the stream, so it is only done to judge a NULL operand. */
static inline rocblas_status fetch_scalar(rocblas_handle handle, enum element type, struct scalar *scalar)
{
    double element[2];
    if (!scalar->device)
        return rocblas_status_success;
    TRY(rocblas_status_of(outcrop_read_back(&handle->queue, element, scalar->device, element_size(type))));
    *scalar = read_scalar(type, element);
    return rocblas_status_success;
}

static inline rocblas_status run(rocblas_handle handle, enum operation_kind kind, const void *problem)
{
    return rocblas_status_of(submit(&handle->queue, kind, problem));
}

#endif
