/* The cost model of Hopper's half-precision gemm. */
#ifndef OUTCROP_CUDA_HGEMM_PLAN_H
#define OUTCROP_CUDA_HGEMM_PLAN_H

#include "cuda/launch.h"

struct hgemm_tile {
    int rows, cols, cluster;
    struct kernel kernels[2][2]; /* by whether A, and B, are contiguous along k */
};

struct hgemm_plan {
    struct hgemm_tile *tile;
    int splits; /* of k; 1 for a batch */
};

struct hgemm_plan plan_hgemm(const struct gemm *g, int64_t lda, int64_t ldb, int multiprocessors);

#endif
