/* What may watch a call: the logs of ROCBLAS_LAYER, ROCBLAS_CHECK_NUMERICS, and the handle's start and stop events. */
#ifndef OUTCROP_BLAS_OBSERVE_H
#define OUTCROP_BLAS_OBSERVE_H

#include "api/blas/handle.h"
#include "api/blas/signature.h"

/* `routine` is a place in outcrop_signatures. */
rocblas_status outcrop_before_call(rocblas_handle handle, int routine, const void *call);
rocblas_status outcrop_after_call(rocblas_handle handle, int routine, const void *call);

static inline rocblas_status begin_call(rocblas_handle handle, int routine, const void *call)
{
    return handle && handle->observed ? outcrop_before_call(handle, routine, call) : rocblas_status_success;
}

static inline rocblas_status end_call(rocblas_handle handle, int routine, const void *call, rocblas_status status)
{
    return !status && handle->observed ? outcrop_after_call(handle, routine, call) : status;
}

/* A line of the trace log, for the calls that are not routines. */
void outcrop_trace(rocblas_handle handle, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Writes the profile, as the end of the process does. */
void outcrop_flush_profile(void);

/* ---- Between the files that observe ---- */

void log_call(rocblas_handle handle, const struct signature *signature, const void *call);
rocblas_status check_numerics(rocblas_handle handle, const struct signature *signature, const void *call, bool outputs);

/* NaN if the pointer is NULL, or if the scalar is on a device that is capturing. */
struct scalar observed_scalar(rocblas_handle handle, const struct typed_argument *scalar);

static inline const void *member_of(const void *call, const struct field *field)
{
    return (const char *)call + field->at;
}

#endif
