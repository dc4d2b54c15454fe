/* Streams, events, and graphs captured from streams. */
#include "api/hip/status.h"
#include "hip_names.h"

static hipError_t check_handle(bool valid) { return noted(valid ? hipSuccess : hipErrorInvalidHandle); }

hipError_t hipStreamCreate(hipStream_t *stream) { return hipStreamCreateWithFlags(stream, hipStreamDefault); }

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags)
{
    return FORWARD(stream && flags <= hipStreamNonBlocking, stream_create(stream, flags));
}

hipError_t hipStreamDestroy(hipStream_t stream)
{
    TRY(check_handle(stream && stream != hipStreamLegacy && stream != hipStreamPerThread));
    return FORWARD(true, stream_destroy(stream));
}

hipError_t hipStreamGetFlags(hipStream_t stream, unsigned *flags)
{
    return FORWARD(flags, stream_flags(stream, flags));
}

hipError_t hipStreamQuery(hipStream_t stream) { return FORWARD(true, stream_query(stream)); }
hipError_t hipStreamSynchronize(hipStream_t stream) { return FORWARD(true, stream_synchronize(stream)); }

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags)
{
    TRY(check_handle(event));
    return FORWARD(!flags, stream_wait(stream, event));
}

hipError_t hipEventCreate(hipEvent_t *event) { return hipEventCreateWithFlags(event, hipEventDefault); }

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags)
{
    const unsigned honoured = hipEventBlockingSync | hipEventDisableTiming;
    const unsigned fence_hints = hipEventDisableSystemFence | hipEventReleaseToDevice | hipEventReleaseToSystem;
    return FORWARD(event && !(flags & ~(honoured | fence_hints)), event_create(event, flags & honoured));
}

hipError_t hipEventDestroy(hipEvent_t event)
{
    TRY(check_handle(event));
    return FORWARD(true, event_destroy(event));
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream)
{
    TRY(check_handle(event));
    return FORWARD(true, event_record(event, stream));
}

hipError_t hipEventQuery(hipEvent_t event)
{
    TRY(check_handle(event));
    return FORWARD(true, event_query(event));
}

hipError_t hipEventSynchronize(hipEvent_t event)
{
    TRY(check_handle(event));
    return FORWARD(true, event_synchronize(event));
}

hipError_t hipEventElapsedTime(float *ms, hipEvent_t start, hipEvent_t stop)
{
    TRY(check_handle(start && stop));
    return FORWARD(ms, event_elapsed(ms, start, stop));
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode)
{
    if (!stream || stream == hipStreamLegacy)
        return noted(hipErrorStreamCaptureUnsupported);
    return FORWARD(name_of_hipStreamCaptureMode(mode), capture_begin(stream, mode));
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *pGraph)
{
    return FORWARD(pGraph, capture_end(stream, pGraph));
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *pCaptureStatus)
{
    return FORWARD(pCaptureStatus, capture_status(stream, pCaptureStatus));
}

hipError_t hipGraphInstantiate(hipGraphExec_t *pGraphExec, hipGraph_t graph, hipGraphNode_t *pErrorNode,
                               char *pLogBuffer, size_t bufferSize)
{
    if (pErrorNode)
        *pErrorNode = NULL;
    if (pLogBuffer && bufferSize)
        *pLogBuffer = '\0';
    return FORWARD(pGraphExec && graph, graph_instantiate(pGraphExec, graph));
}

hipError_t hipGraphLaunch(hipGraphExec_t graphExec, hipStream_t stream)
{
    return FORWARD(graphExec, graph_launch(graphExec, stream));
}

hipError_t hipGraphDestroy(hipGraph_t graph) { return FORWARD(graph, graph_destroy(graph)); }
hipError_t hipGraphExecDestroy(hipGraphExec_t graphExec) { return FORWARD(graphExec, instance_destroy(graphExec)); }
