/* Chooses the back end, once, from the environment and the hardware. */
#include "core/backend.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static const struct backend *chosen;
static const char *why_no_gpu;

/* The variable's value as `choices` spells it, the first choice if it is unset or empty, or NULL after a complaint. */
static const char *setting(const char *variable, const char *const *choices)
{
    const char *value = getenv(variable);
    if (!value || !*value)
        return choices[0];
    for (const char *const *choice = choices; *choice; choice++)
        if (strcasecmp(value, *choice) == 0)
            return *choice;
    fprintf(stderr, "outcrop: %s=%s is not one of:", variable, value);
    for (const char *const *choice = choices; *choice; choice++)
        fprintf(stderr, "%s%s", **choice ? " " : "", *choice);
    fputc('\n', stderr);
    return NULL;
}

static void choose(void)
{
    static const char *const devices[] = {"auto", "cpu", "cuda", NULL};
    static const char *const instruction_sets[] = {"", "avx512", "avx2", "neon", "baseline", "sm_80", "sm_90", NULL};
    const char *device = setting("OUTCROP_DEVICE", devices), *isa = setting("OUTCROP_ISA", instruction_sets);
    if (!device || !isa) {
        why_no_gpu = "OUTCROP_DEVICE or OUTCROP_ISA has an unknown value";
        return;
    }

    const bool gpu_refused = strcasecmp(device, "cpu") == 0, gpu_required = strcasecmp(device, "cuda") == 0;
    bool gpu_present = false;
    if (gpu_refused)
        why_no_gpu = "OUTCROP_DEVICE is cpu";
    else
        chosen = open_cuda(isa, &why_no_gpu, &gpu_present);
    if (chosen)
        return;

    if (gpu_required || gpu_present)
        fprintf(stderr, "outcrop: %s: %s\n", gpu_required ? "no device" : "running on the CPU", why_no_gpu);
    if (!gpu_required)
        chosen = open_cpu(isa);
}

const struct backend *outcrop_backend(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose);
    return chosen;
}

const char *outcrop_why_no_gpu(void)
{
    outcrop_backend();
    return why_no_gpu;
}

hipError_t outcrop_open_queue(struct queue *queue)
{
    *queue = (struct queue){.backend = outcrop_backend()};
    return queue->backend ? queue->backend->current_device(&queue->device) : hipErrorNoDevice;
}

hipError_t outcrop_read_back(const struct queue *queue, void *host, const void *device, size_t size)
{
    hipStreamCaptureStatus capture = hipStreamCaptureStatusNone;
    TRY(queue->backend->capture_status(queue->stream, &capture));
    if (capture != hipStreamCaptureStatusNone) /* or the graph would keep a copy to the caller's stack */
        return hipErrorStreamCaptureUnsupported;
    TRY(submit(queue, OPERATION_COPY, &(struct copy){host, device, size, size, size, 1}));
    return queue->backend->stream_synchronize(queue->stream);
}
