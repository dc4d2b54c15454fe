/* Which kernel of gemm.cu a problem gets, and how many items it makes there. No branches: the shapes of successive
 * groups may be random. */
#ifndef OUTCROP_CUDA_GEMM_PLAN_H
#define OUTCROP_CUDA_GEMM_PLAN_H

#include "cuda/kernels/gemm.h"
#include "cuda/launch.h"

/* A block pays off when a side is above 32, both are above 16, and there is enough work to fill a pipeline. */
static inline bool suits_block(int64_t m, int64_t n, int64_t k)
{
    return (((32 - m) | (32 - n)) & (16 - m) & (16 - n) & (160 - m - n - k)) < 0;
}

static inline int64_t item_count(bool complex, bool by_block, int64_t m, int64_t n, int64_t batch)
{
    const int log_side =
        __builtin_ctz(warp_tile_side(complex)) + by_block * __builtin_ctz(MEDIUM_ROWS / warp_tile_side(complex));
    const int64_t bundles = batch == 1 ? 1 : ((batch - 1) >> log_bundle(complex, ((m - 1) | (n - 1)) + 1)) + 1;
    return (((m - 1) >> log_side) + 1) * (((n - 1) >> log_side) + 1) * bundles;
}

enum company { ALONE, FIRST_SIBLING, LATER_SIBLING };
hipError_t launch_gemm(struct lane lane, const struct gemm *g, enum company company);

#endif
