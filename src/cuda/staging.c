#include "cuda/staging.h"

#include <pthread.h>
#include <stdlib.h>

enum { MOST_IN_FLIGHT = 8 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct staging *rooms; /* of every context, least recently taken first */

static hipError_t create_room(struct staging **room, unsigned long long context)
{
    struct staging *s = calloc(1, sizeof *s);
    if (!s)
        return hipErrorOutOfMemory;
    CUresult result = driver.cuMemHostAlloc((void **)&s->host, STAGING_BYTES, 0);
    result = result ? result : driver.cuMemAlloc((CUdeviceptr *)&s->device, STAGING_BYTES);
    result = result ? result : driver.cuStreamCreate(&s->copier, CU_STREAM_NON_BLOCKING);
    result = result ? result : driver.cuEventCreate(&s->copied, CU_EVENT_DISABLE_TIMING);
    result = result ? result : driver.cuEventCreate(&s->used, CU_EVENT_DISABLE_TIMING);
    if (result == CUDA_SUCCESS) {
        s->context = context;
        *room = s;
        return hipSuccess;
    }
    driver.cuMemFreeHost(s->host);
    driver.cuMemFree((CUdeviceptr)s->device);
    if (s->copier)
        driver.cuStreamDestroy(s->copier);
    if (s->copied)
        driver.cuEventDestroy(s->copied);
    free(s);
    return status_of(result);
}

/* The context's oldest room, unless it is still in use and there may be another. */
static hipError_t choose_room(struct staging **room, unsigned long long context)
{
    struct staging **oldest = NULL, **end = &rooms;
    int count = 0;
    for (; *end; end = &(*end)->next) {
        count += (*end)->context == context;
        if (!oldest && (*end)->context == context && !(*end)->taken)
            oldest = end;
    }
    if (oldest && (count >= MOST_IN_FLIGHT || driver.cuEventQuery((*oldest)->used) == CUDA_SUCCESS)) {
        *room = *oldest;
        *oldest = (*room)->next;
        end = end == &(*room)->next ? oldest : end;
    } else {
        TRY(create_room(room, context));
    }
    (*room)->next = NULL;
    (*room)->taken = true;
    *end = *room;
    return hipSuccess;
}

hipError_t take_staging(struct staging **staging)
{
    unsigned long long context = 0;
    TRY(CU(cuCtxGetId(NULL, &context)));
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED; /* another stream may be capturing */
    driver.cuThreadExchangeStreamCaptureMode(&mode);
    pthread_mutex_lock(&lock);
    hipError_t status = choose_room(staging, context);
    pthread_mutex_unlock(&lock);
    status = status ? status : CU(cuEventSynchronize((*staging)->used));
    driver.cuThreadExchangeStreamCaptureMode(&mode);
    return status;
}

hipError_t send_staging(struct lane lane, struct staging *s, size_t size)
{
    TRY(CU(cuMemcpyAsync((CUdeviceptr)s->device, (CUdeviceptr)s->host, size, s->copier)));
    TRY(CU(cuEventRecord(s->copied, s->copier)));
    return CU(cuStreamWaitEvent(lane.stream, s->copied, 0));
}

void release_staging(struct staging *staging)
{
    pthread_mutex_lock(&lock);
    staging->taken = false;
    pthread_mutex_unlock(&lock);
}

hipError_t return_staging(struct lane lane, struct staging *staging)
{
    const hipError_t status = CU(cuEventRecord(staging->used, lane.stream));
    release_staging(staging);
    return status;
}
