#include "api/blas/observe.h"

#include <math.h>

struct scalar observed_scalar(rocblas_handle handle, const struct typed_argument *scalar)
{
    double element[2];
    if (!scalar->data || scalar->type == ELEMENT_UNKNOWN)
        return constant(NAN);
    if (!has_device_scalars(handle))
        return read_scalar(scalar->type, scalar->data);
    const hipError_t status = outcrop_read_back(&handle->queue, element, scalar->data, element_size(scalar->type));
    return status ? constant(NAN) : read_scalar(scalar->type, element);
}

static rocblas_status record(rocblas_handle handle, hipEvent_t event)
{
    return rocblas_status_of(event ? handle->queue.backend->event_record(event, handle->queue.stream) : hipSuccess);
}

rocblas_status outcrop_before_call(rocblas_handle handle, int routine, const void *call)
{
    if (handle->in_size_query)
        return rocblas_status_success;
    log_call(handle, &outcrop_signatures[routine], call);
    TRY(check_numerics(handle, &outcrop_signatures[routine], call, false));
    return record(handle, handle->start);
}

rocblas_status outcrop_after_call(rocblas_handle handle, int routine, const void *call)
{
    TRY(record(handle, handle->stop));
    return check_numerics(handle, &outcrop_signatures[routine], call, true);
}
