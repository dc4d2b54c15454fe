/* Copying and setting memory. The direction of a copy follows from its addresses. */
#include "api/hip/status.h"
#include "hip_names.h"

static hipError_t queue_on(hipStream_t stream, bool valid, enum operation_kind kind, const void *problem)
{
    const struct queue queue = {outcrop_backend(), stream, CURRENT_DEVICE};
    return FORWARD(valid, submit(&queue, kind, problem));
}

hipError_t hipMemcpy2DAsync(void *dest, size_t dpitch, const void *src, size_t spitch, size_t width, size_t height,
                            hipMemcpyKind kind, hipStream_t stream)
{
    if (!name_of_hipMemcpyKind(kind))
        return noted(hipErrorInvalidMemcpyDirection);
    if (width == 0 || height == 0)
        return noted(hipSuccess);
    if (width > dpitch || width > spitch)
        return noted(hipErrorInvalidPitchValue);
    return queue_on(stream, dest && src, OPERATION_COPY, &(struct copy){dest, src, dpitch, spitch, width, height});
}

hipError_t hipMemcpy2D(void *dest, size_t dpitch, const void *src, size_t spitch, size_t width, size_t height,
                       hipMemcpyKind kind)
{
    TRY(hipMemcpy2DAsync(dest, dpitch, src, spitch, width, height, kind, NULL));
    return hipStreamSynchronize(NULL);
}

hipError_t hipMemcpyAsync(void *dest, const void *src, size_t sizeBytes, hipMemcpyKind kind, hipStream_t stream)
{
    return hipMemcpy2DAsync(dest, sizeBytes, src, sizeBytes, sizeBytes, 1, kind, stream);
}

hipError_t hipMemcpyWithStream(void *dst, const void *src, size_t sizeBytes, hipMemcpyKind kind, hipStream_t stream)
{
    TRY(hipMemcpyAsync(dst, src, sizeBytes, kind, stream));
    return hipStreamSynchronize(stream);
}

hipError_t hipMemcpy(void *dest, const void *src, size_t sizeBytes, hipMemcpyKind kind)
{
    return hipMemcpyWithStream(dest, src, sizeBytes, kind, NULL);
}

hipError_t hipMemsetAsync(void *dst, int value, size_t sizeBytes, hipStream_t stream)
{
    if (sizeBytes == 0)
        return noted(hipSuccess);
    return queue_on(stream, dst, OPERATION_FILL, &(struct fill){dst, sizeBytes, (unsigned char)value});
}

hipError_t hipMemset(void *dst, int value, size_t sizeBytes)
{
    TRY(hipMemsetAsync(dst, value, sizeBytes, NULL));
    return hipStreamSynchronize(NULL);
}
