/* The arguments of the kernels in gemm_parts.cu. */
#ifndef OUTCROP_CUDA_GEMM_PARTS_H
#define OUTCROP_CUDA_GEMM_PARTS_H

#include "cuda/kernels/work.h"

enum { PARTS_THREADS = 256, PARTS_THREAD_BYTES = 16 };

struct parts_work {
    struct gemm g;
    const void *parts; /* [part][column][ld], each scaled by alpha; floats if C holds halves */
    int64_t ld;
    int count;
    int team_bits; /* 2^team_bits lanes share out the parts of an element */
};

#endif
