/* hipSPARSE's objects, and operands as the caller gave them. */
#ifndef OUTCROP_HIPSPARSE_ARGUMENTS_H
#define OUTCROP_HIPSPARSE_ARGUMENTS_H

#include "core/backend.h"

#include <hipsparse/hipsparse.h>

struct sparse_handle {
    struct queue queue;
    hipsparsePointerMode_t pointer_mode;
};

struct descriptor {
    hipsparseMatrixType_t type;
    hipsparseIndexBase_t base;
    hipsparseFillMode_t fill;
    hipsparseDiagType_t diagonal;
};

struct csr_argument {
    const struct descriptor *descr;
    int64_t nnz;
    const void *values;
    const int *row_ptr, *col;
};

static inline hipsparseStatus_t hipsparse_status_of(hipError_t error)
{
    switch (error) {
    case hipSuccess: return HIPSPARSE_STATUS_SUCCESS;
    case hipErrorOutOfMemory: return HIPSPARSE_STATUS_ALLOC_FAILED;
    case hipErrorNoDevice: return HIPSPARSE_STATUS_NOT_INITIALIZED;
    case hipErrorStreamCaptureUnsupported: return HIPSPARSE_STATUS_NOT_SUPPORTED;
    default: return HIPSPARSE_STATUS_INTERNAL_ERROR;
    }
}

/* hipSPARSE has one status for nearly every bad argument. */
static inline hipsparseStatus_t require(bool valid)
{
    return valid ? HIPSPARSE_STATUS_SUCCESS : HIPSPARSE_STATUS_INVALID_VALUE;
}

/* Stores the address of a heap copy of `initial`. */
hipsparseStatus_t create_object(void **object, const void *initial, size_t size);

#endif
