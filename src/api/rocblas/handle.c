/* Handles and their settings. */
#include "api/blas/observe.h"
#include "api/rocblas/workspace.h"
#include "blas_calls.h"

#include <float.h>
#include <stdlib.h>

static int setting(const char *variable)
{
    const char *value = getenv(variable);
    return value ? (int)strtol(value, NULL, 0) : 0;
}

static void note_observers(rocblas_handle handle)
{
    handle->observed = handle->layers || handle->numerics || handle->start || handle->stop;
}

rocblas_status rocblas_create_handle(rocblas_handle *handle)
{
    if (!handle)
        return rocblas_status_invalid_handle;
    struct _rocblas_handle fresh = {
        .layers = setting("ROCBLAS_LAYER"),
        .numerics = setting("ROCBLAS_CHECK_NUMERICS"),
        .atomics_mode = setting("ROCBLAS_DEFAULT_ATOMICS_MODE") ? rocblas_atomics_allowed : rocblas_atomics_not_allowed,
        .workspace = first_workspace(),
    };
    note_observers(&fresh);
    TRY(rocblas_status_of(outcrop_open_queue(&fresh.queue)));
    *handle = malloc(sizeof fresh);
    if (!*handle)
        return rocblas_status_memory_error;
    **handle = fresh;
    outcrop_trace(*handle, "rocblas_create_handle");
    return rocblas_status_success;
}

rocblas_status rocblas_destroy_handle(rocblas_handle handle)
{
    if (!handle)
        return rocblas_status_invalid_handle;
    outcrop_trace(handle, "rocblas_destroy_handle");
    TRY(replace_workspace(handle, (struct workspace){0}));
    free(handle);
    return rocblas_status_success;
}

/* The body of a function that sets a member of the handle, and of one that gets it. */
#define SET(member, value)                                                                                             \
    if (!handle)                                                                                                       \
        return rocblas_status_invalid_handle;                                                                          \
    handle->member = value;                                                                                            \
    outcrop_trace(handle, "%s,%#lx", __func__, (unsigned long)(value));                                                \
    return rocblas_status_success

#define GET(output, value)                                                                                             \
    TRY(check_getter(handle, (const void *)(output)));                                                                 \
    *(output) = value;                                                                                                 \
    return rocblas_status_success

// clang-format off
rocblas_status rocblas_set_stream(rocblas_handle handle, hipStream_t stream) { SET(queue.stream, stream); }
rocblas_status rocblas_get_stream(rocblas_handle handle, hipStream_t *stream) { GET(stream, handle->queue.stream); }
rocblas_status rocblas_set_pointer_mode(rocblas_handle handle, rocblas_pointer_mode pointer_mode) { SET(pointer_mode, pointer_mode); }
rocblas_status rocblas_get_pointer_mode(rocblas_handle handle, rocblas_pointer_mode *pointer_mode) { GET(pointer_mode, handle->pointer_mode); }
rocblas_status rocblas_set_atomics_mode(rocblas_handle handle, rocblas_atomics_mode atomics_mode) { SET(atomics_mode, atomics_mode); }
rocblas_status rocblas_get_atomics_mode(rocblas_handle handle, rocblas_atomics_mode *atomics_mode) { GET(atomics_mode, handle->atomics_mode); }
rocblas_status rocblas_set_performance_metric(rocblas_handle handle, rocblas_performance_metric metric) { SET(metric, metric); }
rocblas_status rocblas_get_performance_metric(rocblas_handle handle, rocblas_performance_metric *metric) { GET(metric, handle->metric); }
rocblas_status rocblas_get_math_mode(rocblas_handle handle, rocblas_math_mode *math_mode) { GET(math_mode, rocblas_default_math); }
rocblas_status rocblas_get_batch_alpha_stride(rocblas_handle handle, rocblas_stride *alpha_stride) { GET(alpha_stride, handle->alpha_stride); }
rocblas_status rocblas_get_batch_beta_stride(rocblas_handle handle, rocblas_stride *beta_stride) { GET(beta_stride, handle->beta_stride); }
// clang-format on

rocblas_status rocblas_set_batch_alpha_stride(rocblas_handle handle, rocblas_stride alpha_stride)
{
    if (handle && alpha_stride != (int)alpha_stride)
        return rocblas_status_invalid_size;
    SET(alpha_stride, (int)alpha_stride);
}

rocblas_status rocblas_set_batch_beta_stride(rocblas_handle handle, rocblas_stride beta_stride)
{
    if (handle && beta_stride != (int)beta_stride)
        return rocblas_status_invalid_size;
    SET(beta_stride, (int)beta_stride);
}

rocblas_status rocblas_set_math_mode(rocblas_handle handle, rocblas_math_mode math_mode)
{
    if (!handle)
        return rocblas_status_invalid_handle;
    outcrop_trace(handle, "rocblas_set_math_mode,%d%s", math_mode, math_mode ? ",is not supported" : "");
    return rocblas_status_success;
}

rocblas_status rocblas_set_solution_fitness_query(rocblas_handle handle, double *fitness)
{
    if (handle && fitness)
        *fitness = -DBL_MAX;
    SET(fitness, fitness);
}

rocblas_status rocblas_set_start_stop_events(rocblas_handle handle, hipEvent_t startEvent, hipEvent_t stopEvent)
{
    if (!handle)
        return rocblas_status_invalid_handle;
    handle->start = startEvent;
    handle->stop = stopEvent;
    note_observers(handle);
    return rocblas_status_success;
}

rocblas_status rocblas_gemm_ex_get_solutions_by_type(rocblas_handle handle, rocblas_datatype input_type,
                                                     rocblas_datatype output_type, rocblas_datatype compute_type,
                                                     uint32_t flags, rocblas_int list_array[], rocblas_int *list_size)
{
    (void)flags;
    TRY(check_getter(handle, list_size));
    struct gemm_ex_call call = {.compute = element_of_rocblas_datatype(compute_type)};
    call.a.type = call.b.type = element_of_rocblas_datatype(input_type);
    call.c.type = call.d.type = element_of_rocblas_datatype(output_type);
    list_solutions(supports_gemm_ex(&call), list_array, list_size);
    return rocblas_status_success;
}

rocblas_status rocblas_gemm_batched_ex_get_solutions_by_type(rocblas_handle handle, rocblas_datatype input_type,
                                                             rocblas_datatype output_type,
                                                             rocblas_datatype compute_type, uint32_t flags,
                                                             rocblas_int list_array[], rocblas_int *list_size)
{
    return rocblas_gemm_ex_get_solutions_by_type(handle, input_type, output_type, compute_type, flags, list_array,
                                                 list_size);
}
