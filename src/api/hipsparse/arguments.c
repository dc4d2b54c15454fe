#include "api/hipsparse/arguments.h"
#include "api/blas/arguments.h"

#include <stdlib.h>
#include <string.h>

enum element element_of(hipDataType datatype)
{
    for (enum element type = ELEMENT_F32; type <= ELEMENT_C64; type++)
        if (outcrop_datatypes[type].hip == (int)datatype)
            return type;
    return ELEMENT_UNKNOWN;
}

hipsparseStatus_t give_int(hipsparseHandle_t handle, int *to, int value)
{
    const struct job job = job_of(handle);
    if (has_device_scalars(handle)) /* an index of 0, with the value for its base */
        return hipsparse_status_of(copy_indices(&job, 1, (struct indices){0}, ints_at(to, value)));
    *to = value;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t give_count(hipsparseHandle_t handle, int *to, int64_t count, int base)
{
    const bool fits = count + base <= INT32_MAX;
    TRY(give_int(handle, to, fits ? (int)count : -1));
    return fits ? HIPSPARSE_STATUS_SUCCESS : HIPSPARSE_STATUS_INSUFFICIENT_RESOURCES;
}

hipsparseStatus_t read_count(hipsparseHandle_t handle, int64_t rows, struct csr_argument *a)
{
    int end = a->descr->base;
    if (rows > 0)
        TRY(hipsparse_status_of(outcrop_read_back(queue_of(handle), &end, a->row_ptr + rows, sizeof end)));
    a->nnz = end - (int)a->descr->base;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t check_output(hipsparseHandle_t handle, int64_t rows, struct csr_argument c)
{
    if (!c.col || !c.values)
        TRY(read_count(handle, rows, &c));
    return require(c.nnz == 0);
}

hipsparseStatus_t create_object(void **object, const void *initial, size_t size)
{
    TRY(require(object));
    *object = malloc(size);
    if (!*object)
        return HIPSPARSE_STATUS_ALLOC_FAILED;
    memcpy(*object, initial, size);
    return HIPSPARSE_STATUS_SUCCESS;
}
