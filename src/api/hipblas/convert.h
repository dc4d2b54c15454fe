/* What hipBLAS adds to rocBLAS: its own statuses, and a check of enums before all else. */
#ifndef OUTCROP_HIPBLAS_CONVERT_H
#define OUTCROP_HIPBLAS_CONVERT_H

#include "api/blas/observe.h"
#include "hip_names.h"
#include "hipblas_names.h"

#include <hipblas/hipblas.h>
#include <rocblas/rocblas.h>

static inline hipblasStatus_t hipblas_status(rocblas_status status)
{
    switch (status) {
    case rocblas_status_success:
    case rocblas_status_size_unchanged:
    case rocblas_status_size_increased: return HIPBLAS_STATUS_SUCCESS;
    case rocblas_status_invalid_handle: return HIPBLAS_STATUS_NOT_INITIALIZED;
    case rocblas_status_invalid_pointer:
    case rocblas_status_invalid_size:
    case rocblas_status_invalid_value: return HIPBLAS_STATUS_INVALID_VALUE;
    case rocblas_status_not_implemented: return HIPBLAS_STATUS_NOT_SUPPORTED;
    case rocblas_status_memory_error: return HIPBLAS_STATUS_ALLOC_FAILED;
    case rocblas_status_internal_error: return HIPBLAS_STATUS_INTERNAL_ERROR;
    default: return HIPBLAS_STATUS_UNKNOWN;
    }
}

static inline enum element element_of_hipDataType(hipDataType datatype)
{
    enum element type = 0;
    while (type < ELEMENT_UNKNOWN && outcrop_datatypes[type].hip != (int)datatype)
        type++;
    return type;
}

/* A compute type is complex if the inputs are. One that may lose precision is served in full. */
static inline enum element element_of_hipblasComputeType_t(hipblasComputeType_t compute, hipDataType inputs)
{
    if (compute <= HIPBLAS_COMPUTE_16F_PEDANTIC || compute >= HIPBLAS_COMPUTE_32I)
        return compute >= HIPBLAS_COMPUTE_32I ? ELEMENT_I32 : ELEMENT_F16;
    const bool twice = compute >= HIPBLAS_COMPUTE_64F;
    return (is_complex(element_of_hipDataType(inputs)) ? ELEMENT_C32 : ELEMENT_F32) + twice;
}

/* A NULL array passes here, and is refused with the other pointers. */
static inline bool are_operations(const hipblasOperation_t *array, int64_t count)
{
    unsigned unknown = 0;
    for (int64_t i = 0; array && i < count; i++)
        unknown |= (unsigned)array[i] - HIPBLAS_OP_N > HIPBLAS_OP_C - HIPBLAS_OP_N;
    return !unknown;
}

#endif
