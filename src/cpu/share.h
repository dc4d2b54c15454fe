/* Shares the blocks of a primitive among the threads. */
#ifndef OUTCROP_CPU_SHARE_H
#define OUTCROP_CPU_SHARE_H

#include "cpu/cpu.h"

/* A primitive whose results do not depend on how its m by n by batch elements are cut. */
struct shared_work {
    block_kernel *kernel;
    const void *problem;
    int64_t m, n, batch;
    double nanoseconds; /* on one thread */
    size_t scratch_bytes;
    bool is_uneven; /* its columns differ in cost */
    int least_cols; /* that the kernel takes at full speed */
};

hipError_t share_blocks(const struct shared_work *work);

/* Says whether a run is so short that even planning its threads would show. */
static inline bool is_brief(int64_t length, int64_t runs) { return length <= 4096 && runs == 1; }

/* A rough time for streaming this many elements. */
static inline double streaming_time(int type, double elements, double runs)
{
    return elements * (element_size(type) * (1.0 / 48)) + runs / 2;
}

#endif
