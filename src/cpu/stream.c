/* Streams, events and capture. Work is done by the time its call returns, so only a capture gives a stream state. */
#include "cpu/cpu.h"
#include "cpu/graph.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

/* Streams and events name a capture by its number, which stays safe to look up after the capture has ended. */
struct capture {
    struct capture *next;
    uint64_t number;
    hipStream_t origin;
    hipGraph_t graph;
    bool invalidated;
};

struct ihipStream_t {
    unsigned flags;
    uint64_t capture;
};

struct ihipEvent_t {
    unsigned flags;
    bool recorded;
    struct timespec time;
    uint64_t capture;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct capture *captures;
static uint64_t captures_begun;

/* The legacy stream, which never captures, gives NULL. */
static hipStream_t object_of(hipStream_t stream)
{
    static thread_local struct ihipStream_t per_thread;
    return stream == hipStreamPerThread ? &per_thread : stream == hipStreamLegacy ? NULL : stream;
}

static uint64_t capture_number(hipStream_t stream) { return object_of(stream) ? object_of(stream)->capture : 0; }

/* Returns the capture with the lock held, or NULL without. */
static struct capture *hold_capture(uint64_t number)
{
    if (!number)
        return NULL;
    pthread_mutex_lock(&lock);
    for (struct capture *capture = captures; capture; capture = capture->next)
        if (capture->number == number)
            return capture;
    pthread_mutex_unlock(&lock);
    return NULL;
}

/* An error spoils the capture. */
static hipError_t release_capture(struct capture *capture, hipError_t status)
{
    capture->invalidated |= status != hipSuccess && status != hipErrorNotSupported; /* that has another way round */
    pthread_mutex_unlock(&lock);
    return status;
}

static hipError_t refuse_in_capture(uint64_t number, hipError_t refusal)
{
    struct capture *capture = hold_capture(number);
    return capture ? release_capture(capture, refusal) : hipSuccess;
}

static hipError_t submit_to(hipStream_t stream, enum operation_kind kind, const void *problem)
{
    struct capture *capture = hold_capture(capture_number(stream));
    if (!capture)
        return cpu_execute(kind, problem);
    return release_capture(capture, capture->invalidated ? hipErrorStreamCaptureInvalidated
                                                         : graph_append(capture->graph, kind, problem));
}

static hipError_t submit_operation(const struct queue *queue, enum operation_kind kind, const void *problem)
{
    return queue->stream ? submit_to(queue->stream, kind, problem) : cpu_execute(kind, problem);
}

static hipError_t take_scratch(const struct queue *queue, size_t size, void **scratch)
{
    struct capture *capture = hold_capture(capture_number(queue->stream));
    if (capture)
        return release_capture(capture, graph_take_scratch(capture->graph, size, scratch));
    return posix_memalign(scratch, 64, size) ? hipErrorOutOfMemory : hipSuccess;
}

static hipError_t return_scratch(const struct queue *queue, void *scratch)
{
    struct capture *capture = hold_capture(capture_number(queue->stream));
    if (capture)
        return release_capture(capture, hipSuccess);
    free(scratch);
    return hipSuccess;
}

static hipError_t capture_status(hipStream_t stream, hipStreamCaptureStatus *status)
{
    struct capture *capture = hold_capture(capture_number(stream));
    *status = !capture               ? hipStreamCaptureStatusNone
              : capture->invalidated ? hipStreamCaptureStatusInvalidated
                                     : hipStreamCaptureStatusActive;
    return capture ? release_capture(capture, hipSuccess) : hipSuccess;
}

static hipError_t capture_begin(hipStream_t stream, hipStreamCaptureMode mode)
{
    (void)mode; /* it only says which other calls are unsafe meanwhile, and here none is */
    hipStream_t origin = object_of(stream);
    if (!origin)
        return hipErrorStreamCaptureUnsupported;
    struct capture *capture = hold_capture(origin->capture);
    if (capture) {
        release_capture(capture, hipSuccess);
        return hipErrorIllegalState;
    }
    capture = calloc(1, sizeof *capture);
    if (!capture || graph_copy(&capture->graph, &(struct ihipGraph){0})) {
        free(capture);
        return hipErrorOutOfMemory;
    }
    pthread_mutex_lock(&lock);
    capture->origin = origin;
    origin->capture = capture->number = ++captures_begun;
    capture->next = captures;
    captures = capture;
    return release_capture(capture, hipSuccess);
}

static hipError_t capture_end(hipStream_t stream, hipGraph_t *graph)
{
    hipStream_t object = object_of(stream);
    struct capture *capture = object ? hold_capture(object->capture) : NULL;
    if (!capture)
        return hipErrorIllegalState;
    if (capture->origin != object)
        return release_capture(capture, hipErrorStreamCaptureUnmatched);

    struct capture **link = &captures;
    while (*link != capture)
        link = &(*link)->next;
    *link = capture->next;
    object->capture = 0;
    release_capture(capture, hipSuccess);

    *graph = capture->invalidated ? NULL : capture->graph;
    if (!*graph)
        graph_destroy(capture->graph);
    free(capture);
    return *graph ? hipSuccess : hipErrorStreamCaptureInvalidated;
}

static hipError_t graph_instantiate(hipGraphExec_t *instance, hipGraph_t graph)
{
    return graph_copy((hipGraph_t *)instance, graph);
}

static hipError_t graph_launch(hipGraphExec_t instance, hipStream_t stream)
{
    hipGraph_t graph = (hipGraph_t)instance;
    for (size_t i = 0; i < graph->count; i++)
        TRY(submit_to(stream, graph->nodes[i].kind, &graph->nodes[i].problem));
    return hipSuccess;
}

static hipError_t instance_destroy(hipGraphExec_t instance) { return graph_destroy((hipGraph_t)instance); }

static hipError_t stream_create(hipStream_t *stream, unsigned flags)
{
    *stream = calloc(1, sizeof **stream);
    if (!*stream)
        return hipErrorOutOfMemory;
    (*stream)->flags = flags;
    return hipSuccess;
}

static hipError_t stream_destroy(hipStream_t stream)
{
    hipGraph_t abandoned = NULL;
    if (capture_end(stream, &abandoned) == hipSuccess)
        graph_destroy(abandoned);
    free(stream); // NOLINT(clang-analyzer-unix.Malloc): the special streams never get here
    return hipSuccess;
}

static hipError_t stream_flags(hipStream_t stream, unsigned *flags)
{
    *flags = object_of(stream) ? object_of(stream)->flags : hipStreamDefault;
    return hipSuccess;
}

static hipError_t stream_synchronize(hipStream_t stream)
{
    return refuse_in_capture(capture_number(stream), hipErrorStreamCaptureUnsupported);
}

/* Waiting for a captured event brings the stream into that capture. */
static hipError_t stream_wait(hipStream_t stream, hipEvent_t event)
{
    struct capture *capture = hold_capture(event->capture);
    if (!capture)
        return hipSuccess;
    if (!object_of(stream))
        return release_capture(capture, hipErrorStreamCaptureImplicit);
    object_of(stream)->capture = capture->number;
    return release_capture(capture, hipSuccess);
}

static hipError_t event_create(hipEvent_t *event, unsigned flags)
{
    *event = calloc(1, sizeof **event);
    if (!*event)
        return hipErrorOutOfMemory;
    (*event)->flags = flags;
    return hipSuccess;
}

static hipError_t event_destroy(hipEvent_t event)
{
    free(event);
    return hipSuccess;
}

static hipError_t event_record(hipEvent_t event, hipStream_t stream)
{
    event->recorded = true;
    event->capture = capture_number(stream);
    clock_gettime(CLOCK_MONOTONIC, &event->time);
    return hipSuccess;
}

static hipError_t event_synchronize(hipEvent_t event)
{
    return refuse_in_capture(event->capture, hipErrorCapturedEvent);
}

static hipError_t event_elapsed(float *milliseconds, hipEvent_t start, hipEvent_t stop)
{
    if (!start->recorded || !stop->recorded || (start->flags | stop->flags) & hipEventDisableTiming)
        return hipErrorInvalidHandle;
    *milliseconds = (float)((double)(stop->time.tv_sec - start->time.tv_sec) * 1e3 +
                            (double)(stop->time.tv_nsec - start->time.tv_nsec) * 1e-6);
    return hipSuccess;
}

void provide_cpu_streams(struct backend *backend)
{
    backend->submit = submit_operation;
    backend->take_scratch = take_scratch;
    backend->return_scratch = return_scratch;
    backend->stream_create = stream_create;
    backend->stream_destroy = stream_destroy;
    backend->stream_flags = stream_flags;
    backend->stream_query = backend->stream_synchronize = stream_synchronize;
    backend->stream_wait = stream_wait;
    backend->event_create = event_create;
    backend->event_destroy = event_destroy;
    backend->event_record = event_record;
    backend->event_query = backend->event_synchronize = event_synchronize;
    backend->event_elapsed = event_elapsed;
    backend->capture_begin = capture_begin;
    backend->capture_end = capture_end;
    backend->capture_status = capture_status;
    backend->graph_instantiate = graph_instantiate;
    backend->graph_launch = graph_launch;
    backend->graph_destroy = graph_destroy;
    backend->instance_destroy = instance_destroy;
}
