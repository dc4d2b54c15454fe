/* Launches the sparse kernels whose blocks have SPARSE_THREADS and no dynamic shared memory. */
#ifndef OUTCROP_CUDA_SPARSE_LAUNCH_H
#define OUTCROP_CUDA_SPARSE_LAUNCH_H

#include "cuda/kernels/sparse_work.h"
#include "cuda/launch.h"

static inline hipError_t launch_items(struct lane lane, struct kernel *kernel, int64_t items, int per_block,
                                      const void *work)
{
    return launch(lane, kernel, (struct grid){ceil_div(items, per_block), SPARSE_THREADS, 0, 1}, work);
}

#endif
