/* In the command and the benchmark, a failure ends the program with a message. */
#ifndef OUTCROP_CLI_REQUIRE_H
#define OUTCROP_CLI_REQUIRE_H

#include <err.h>
#include <hip/hip_runtime_api.h>
#include <stdlib.h>
#include <time.h>

static inline void require_hip(hipError_t status)
{
    if (status != hipSuccess)
        errx(EXIT_FAILURE, "%s", hipGetErrorString(status));
}

static inline void *required(void *memory)
{
    if (!memory)
        errx(EXIT_FAILURE, "out of memory");
    return memory;
}

static inline void *zeroed(size_t count, size_t size) { return required(calloc(count ? count : 1, size)); }

/* Device memory that starts as a copy of `host`, unless that is NULL. */
static inline void *on_device(const void *host, size_t size)
{
    void *device = NULL;
    require_hip(hipMalloc(&device, size));
    if (host)
        require_hip(hipMemcpy(device, host, size, hipMemcpyHostToDevice));
    return device;
}

static inline double seconds_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

#endif
