/* The handle's workspace, and queries of its size. Only callers take from it, through rocblas_device_malloc_alloc. */
#include "api/rocblas/workspace.h"

#include <stdarg.h>
#include <stdlib.h>

enum { GRAIN = 64, USUAL_SIZE = 32 << 20 };

struct rocblas_device_malloc_base {
    rocblas_handle handle;
    size_t used_before, count;
    void *pieces[];
};

static thread_local size_t next_handles_size;

void rocblas_device_malloc_set_default_memory_size(size_t size) { next_handles_size = size; }

static struct workspace workspace_of_size(size_t size)
{
    return (struct workspace){size ? WORKSPACE_FIXED : WORKSPACE_GROWS,
                              .size = size ? (size + GRAIN - 1) / GRAIN * GRAIN : USUAL_SIZE};
}

struct workspace first_workspace(void)
{
    const char *setting = getenv("ROCBLAS_DEVICE_MEMORY_SIZE");
    const size_t size = setting ? strtoull(setting, NULL, 0) : next_handles_size;
    next_handles_size = 0;
    return workspace_of_size(size);
}

rocblas_status replace_workspace(rocblas_handle handle, struct workspace fresh)
{
    struct workspace *w = &handle->workspace;
    if (w->used)
        return rocblas_status_internal_error;
    if (w->memory && w->kind != WORKSPACE_LENT)
        TRY(rocblas_status_of(handle->queue.backend->release(w->memory)));
    fresh.wanted = w->wanted;
    *w = fresh;
    return rocblas_status_success;
}

rocblas_status rocblas_get_device_memory_size(rocblas_handle handle, size_t *size)
{
    TRY(check_getter(handle, size));
    *size = handle->workspace.size;
    return rocblas_status_success;
}

rocblas_status rocblas_set_device_memory_size(rocblas_handle handle, size_t size)
{
    return handle ? replace_workspace(handle, workspace_of_size(size)) : rocblas_status_invalid_handle;
}

rocblas_status rocblas_set_workspace(rocblas_handle handle, void *addr, size_t size)
{
    const struct workspace lent = {WORKSPACE_LENT, addr, .size = size};
    return handle ? replace_workspace(handle, addr && size ? lent : workspace_of_size(0))
                  : rocblas_status_invalid_handle;
}

bool rocblas_is_managing_device_memory(rocblas_handle handle)
{
    return handle && handle->workspace.kind == WORKSPACE_GROWS;
}
bool rocblas_is_user_managing_device_memory(rocblas_handle handle)
{
    return handle && handle->workspace.kind == WORKSPACE_FIXED;
}
bool rocblas_is_device_memory_size_query(rocblas_handle handle) { return handle && handle->in_size_query; }

rocblas_status rocblas_start_device_memory_size_query(rocblas_handle handle)
{
    if (!handle)
        return rocblas_status_invalid_handle;
    if (handle->in_size_query)
        return rocblas_status_size_query_mismatch;
    handle->in_size_query = true;
    handle->workspace.wanted = 0;
    return rocblas_status_success;
}

rocblas_status rocblas_stop_device_memory_size_query(rocblas_handle handle, size_t *size)
{
    if (handle && !handle->in_size_query)
        return rocblas_status_size_query_mismatch;
    TRY(check_getter(handle, size));
    *size = handle->workspace.wanted;
    handle->in_size_query = false;
    return rocblas_status_success;
}

/* Lays the sizes end to end, and returns their total, or SIZE_MAX if that is absurd. */
static size_t lay_out(size_t count, va_list sizes, char *memory, void **pieces)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t size = va_arg(sizes, size_t);
        if (size > SIZE_MAX / 2 - total)
            return SIZE_MAX;
        if (pieces)
            pieces[i] = size ? memory + total : NULL;
        total += (size + GRAIN - 1) / GRAIN * GRAIN;
    }
    return total;
}

rocblas_status rocblas_set_optimal_device_memory_size_impl(rocblas_handle handle, size_t count, ...)
{
    if (!handle)
        return rocblas_status_invalid_handle;
    if (!handle->in_size_query)
        return rocblas_status_size_query_mismatch;
    va_list sizes;
    va_start(sizes, count);
    const size_t total = lay_out(count, sizes, NULL, NULL);
    va_end(sizes);
    if (total <= handle->workspace.wanted)
        return rocblas_status_size_unchanged;
    handle->workspace.wanted = total;
    return rocblas_status_size_increased;
}

static rocblas_status make_room(rocblas_handle handle, size_t size)
{
    struct workspace *w = &handle->workspace;
    if (size > w->size - w->used) {
        if (w->kind != WORKSPACE_GROWS || w->used || size == SIZE_MAX)
            return rocblas_status_memory_error;
        TRY(replace_workspace(handle, (struct workspace){.size = size}));
    }
    if (w->memory || !size)
        return rocblas_status_success;
    return rocblas_status_of(handle->queue.backend->allocate((void **)&w->memory, w->size, hipMemoryTypeDevice, 0));
}

rocblas_status rocblas_device_malloc_alloc(rocblas_handle handle, rocblas_device_malloc_base **res, size_t count, ...)
{
    TRY(check_getter(handle, (const void *)res));
    if (count == 0)
        return rocblas_status_invalid_size;
    *res = NULL;
    va_list sizes;
    va_start(sizes, count);
    const size_t total = lay_out(count, sizes, NULL, NULL);
    va_end(sizes);
    TRY(make_room(handle, total));
    if (!(*res = malloc(sizeof **res + count * sizeof(void *))))
        return rocblas_status_memory_error;

    struct workspace *w = &handle->workspace;
    **res = (rocblas_device_malloc_base){handle, w->used, count};
    va_start(sizes, count);
    w->used += lay_out(count, sizes, w->used ? w->memory + w->used : w->memory, (*res)->pieces);
    va_end(sizes);
    return rocblas_status_success;
}

bool rocblas_device_malloc_success(rocblas_device_malloc_base *ptr) { return ptr != NULL; }

rocblas_status rocblas_device_malloc_get(rocblas_device_malloc_base *ptr, size_t index, void **res)
{
    if (!ptr || !res || index >= ptr->count)
        return rocblas_status_invalid_pointer;
    *res = ptr->pieces[index];
    return rocblas_status_success;
}

rocblas_status rocblas_device_malloc_ptr(rocblas_device_malloc_base *ptr, void **res)
{
    return rocblas_device_malloc_get(ptr, 0, res);
}

rocblas_status rocblas_device_malloc_free(rocblas_device_malloc_base *ptr)
{
    if (ptr)
        ptr->handle->workspace.used = ptr->used_before;
    free(ptr);
    return rocblas_status_success;
}
