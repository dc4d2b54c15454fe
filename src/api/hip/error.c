/* The calling thread's errors, and their names. */
#include "api/hip/status.h"
#include "hip_names.h"

static thread_local hipError_t last_error, last_status;

hipError_t noted(hipError_t status)
{
    if (status == hipErrorNotReady) /* an answer, not an error */
        return status;
    if (status != hipSuccess)
        last_error = status;
    return last_status = status;
}

static hipError_t take(const hipError_t *which)
{
    const hipError_t status = *which;
    last_error = last_status = hipSuccess;
    return status;
}

hipError_t hipGetLastError(void) { return take(&last_error); }
hipError_t hipExtGetLastError(void) { return take(&last_status); }
hipError_t hipPeekAtLastError(void) { return last_error; }

const char *hipGetErrorName(hipError_t hip_error)
{
    const char *name = name_of_hipError_t(hip_error);
    return name ? name : "hipErrorUnknown";
}

const char *hipGetErrorString(hipError_t hipError)
{
    switch (hipError) {
    case hipSuccess: return "no error";
    case hipErrorInvalidValue: return "invalid argument";
    case hipErrorOutOfMemory: return "out of memory";
    case hipErrorNotInitialized: return "initialization error";
    case hipErrorInvalidPitchValue: return "invalid pitch argument";
    case hipErrorInvalidMemcpyDirection: return "invalid copy direction for memcpy";
    case hipErrorNoDevice: return "no usable device; run `outcrop info`";
    case hipErrorInvalidDevice: return "invalid device ordinal";
    case hipErrorInvalidHandle: return "invalid resource handle";
    case hipErrorIllegalState: return "the operation cannot be performed in the present state";
    case hipErrorNotReady: return "device not ready";
    case hipErrorIllegalAddress: return "an illegal memory access was encountered";
    case hipErrorHostMemoryAlreadyRegistered: return "part or all of the memory range is already registered";
    case hipErrorHostMemoryNotRegistered: return "the pointer is not that of a registered memory range";
    case hipErrorNotSupported: return "operation not supported";
    case hipErrorStreamCaptureUnsupported: return "operation not permitted when stream is capturing";
    case hipErrorStreamCaptureInvalidated: return "operation failed due to a previous error during capture";
    default: return hipGetErrorName(hipError);
    }
}
