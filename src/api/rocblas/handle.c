/* Handles and their settings. */
#include "api/blas/handle.h"
#include "rocblas_names.h"

#include <stdlib.h>

rocblas_status rocblas_create_handle(rocblas_handle *handle)
{
    struct _rocblas_handle fresh = {.pointer_mode = rocblas_pointer_mode_host};
    if (!handle)
        return rocblas_status_invalid_handle;
    TRY(rocblas_status_of(outcrop_open_queue(&fresh.queue)));
    *handle = malloc(sizeof fresh);
    if (!*handle)
        return rocblas_status_memory_error;
    **handle = fresh;
    return rocblas_status_success;
}

rocblas_status rocblas_destroy_handle(rocblas_handle handle)
{
    if (!handle)
        return rocblas_status_invalid_handle;
    free(handle);
    return rocblas_status_success;
}

static rocblas_status check_getter(rocblas_handle handle, const void *output)
{
    return !handle ? rocblas_status_invalid_handle : !output ? rocblas_status_invalid_pointer : rocblas_status_success;
}

rocblas_status rocblas_set_stream(rocblas_handle handle, hipStream_t stream)
{
    if (!handle)
        return rocblas_status_invalid_handle;
    handle->queue.stream = stream;
    return rocblas_status_success;
}

rocblas_status rocblas_get_stream(rocblas_handle handle, hipStream_t *stream)
{
    TRY(check_getter(handle, stream));
    *stream = handle->queue.stream;
    return rocblas_status_success;
}

rocblas_status rocblas_set_pointer_mode(rocblas_handle handle, rocblas_pointer_mode pointer_mode)
{
    if (!handle)
        return rocblas_status_invalid_handle;
    handle->pointer_mode = pointer_mode;
    return rocblas_status_success;
}

rocblas_status rocblas_get_pointer_mode(rocblas_handle handle, rocblas_pointer_mode *pointer_mode)
{
    TRY(check_getter(handle, pointer_mode));
    *pointer_mode = handle->pointer_mode;
    return rocblas_status_success;
}

rocblas_status rocblas_start_device_memory_size_query(rocblas_handle handle)
{
    if (!handle)
        return rocblas_status_invalid_handle;
    if (handle->in_size_query)
        return rocblas_status_size_query_mismatch;
    handle->in_size_query = true;
    return rocblas_status_success;
}

rocblas_status rocblas_stop_device_memory_size_query(rocblas_handle handle, size_t *size)
{
    if (handle && !handle->in_size_query)
        return rocblas_status_size_query_mismatch;
    TRY(check_getter(handle, size));
    *size = 0; /* scratch memory is internal */
    handle->in_size_query = false;
    return rocblas_status_success;
}

bool rocblas_is_device_memory_size_query(rocblas_handle handle) { return handle && handle->in_size_query; }

const char *rocblas_status_to_string(rocblas_status status)
{
    const char *name = name_of_rocblas_status(status);
    return name ? name : "<undefined rocblas_status value>";
}
