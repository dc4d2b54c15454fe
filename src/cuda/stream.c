/* Streams, events and graphs are CUDA's own objects, and HIP's flags and enums for them have CUDA's values. */
#include "cuda/driver.h"

static hipError_t stream_create(hipStream_t *stream, unsigned flags)
{
    return BOUND(cuStreamCreate((CUstream *)stream, flags));
}

static hipError_t stream_flags(hipStream_t stream, unsigned *flags)
{
    return BOUND(cuStreamGetFlags((CUstream)stream, flags));
}

static hipError_t stream_wait(hipStream_t stream, hipEvent_t event)
{
    return BOUND(cuStreamWaitEvent((CUstream)stream, (CUevent)event, 0));
}

static hipError_t stream_destroy(hipStream_t stream) { return CU(cuStreamDestroy((CUstream)stream)); }
static hipError_t stream_query(hipStream_t stream) { return BOUND(cuStreamQuery((CUstream)stream)); }
static hipError_t stream_synchronize(hipStream_t stream) { return BOUND(cuStreamSynchronize((CUstream)stream)); }

static hipError_t event_create(hipEvent_t *event, unsigned flags)
{
    return BOUND(cuEventCreate((CUevent *)event, flags));
}

static hipError_t event_record(hipEvent_t event, hipStream_t stream)
{
    return BOUND(cuEventRecord((CUevent)event, (CUstream)stream));
}

static hipError_t event_elapsed(float *milliseconds, hipEvent_t start, hipEvent_t stop)
{
    return CU(cuEventElapsedTime(milliseconds, (CUevent)start, (CUevent)stop));
}

static hipError_t event_destroy(hipEvent_t event) { return CU(cuEventDestroy((CUevent)event)); }
static hipError_t event_query(hipEvent_t event) { return CU(cuEventQuery((CUevent)event)); }
static hipError_t event_synchronize(hipEvent_t event) { return CU(cuEventSynchronize((CUevent)event)); }

static hipError_t capture_begin(hipStream_t stream, hipStreamCaptureMode mode)
{
    return BOUND(cuStreamBeginCapture((CUstream)stream, (CUstreamCaptureMode)mode));
}

static hipError_t capture_end(hipStream_t stream, hipGraph_t *graph)
{
    return BOUND(cuStreamEndCapture((CUstream)stream, (CUgraph *)graph));
}

static hipError_t capture_status(hipStream_t stream, hipStreamCaptureStatus *status)
{
    return BOUND(cuStreamIsCapturing((CUstream)stream, (CUstreamCaptureStatus *)status));
}

static hipError_t graph_instantiate(hipGraphExec_t *instance, hipGraph_t graph)
{
    return BOUND(cuGraphInstantiateWithFlags((CUgraphExec *)instance, (CUgraph)graph, 0));
}

static hipError_t graph_launch(hipGraphExec_t instance, hipStream_t stream)
{
    return BOUND(cuGraphLaunch((CUgraphExec)instance, (CUstream)stream));
}

static hipError_t graph_destroy(hipGraph_t graph) { return CU(cuGraphDestroy((CUgraph)graph)); }
static hipError_t instance_destroy(hipGraphExec_t instance) { return CU(cuGraphExecDestroy((CUgraphExec)instance)); }

void provide_cuda_streams(struct backend *backend)
{
    backend->stream_create = stream_create;
    backend->stream_destroy = stream_destroy;
    backend->stream_flags = stream_flags;
    backend->stream_query = stream_query;
    backend->stream_synchronize = stream_synchronize;
    backend->stream_wait = stream_wait;
    backend->event_create = event_create;
    backend->event_destroy = event_destroy;
    backend->event_record = event_record;
    backend->event_query = event_query;
    backend->event_synchronize = event_synchronize;
    backend->event_elapsed = event_elapsed;
    backend->capture_begin = capture_begin;
    backend->capture_end = capture_end;
    backend->capture_status = capture_status;
    backend->graph_instantiate = graph_instantiate;
    backend->graph_launch = graph_launch;
    backend->graph_destroy = graph_destroy;
    backend->instance_destroy = instance_destroy;
}
