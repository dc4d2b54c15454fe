/* Room for arguments too large to be kernel parameters. The host writes them, and a stream of its own copies them to
 * the device while the work queued earlier still runs. A kernel may also write a report straight to the host's side.
 * Not for use in a capture. */
#ifndef OUTCROP_CUDA_STAGING_H
#define OUTCROP_CUDA_STAGING_H

#include "cuda/launch.h"

enum { STAGING_BYTES = 768 << 10 };

struct staging {
    char *host, *device;
    struct staging *next;
    unsigned long long context;
    CUstream copier;
    CUevent copied, used;
    bool taken;
};

/* Waits only if the device is many calls behind. */
hipError_t take_staging(struct staging **staging);

/* Copies the first `size` bytes, before the lane's later work. */
hipError_t send_staging(struct lane lane, struct staging *staging, size_t size);

/* The room is free again once the lane's work so far is done. */
hipError_t return_staging(struct lane lane, struct staging *staging);

/* The room is free again at once. */
void release_staging(struct staging *staging);

#endif
