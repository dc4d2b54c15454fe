/* The arguments of the kernels in gemm_thin.cu. */
#ifndef OUTCROP_CUDA_GEMM_THIN_H
#define OUTCROP_CUDA_GEMM_THIN_H

#include "cuda/kernels/work.h"

enum {
    THIN_BLOCK_LINES = 32, /* of the tall operand, in one block */
    THIN_STEP = 64,        /* the depth that a warp takes at once */
    THIN_MOST_WARPS = 16,  /* of a block, and of a multiprocessor */
    THIN_PITCH = THIN_BLOCK_LINES + 4,
};

/* In all three views a row is a line of the tall operand, or in `thin` one of its own. */
struct thin_work {
    struct view tall, thin, c;
    struct scalar alpha, beta;
    int lines, thin_lines, k;
    int prefetched; /* the depth that is asked for before the stream's earlier work has ended */
};

#endif
