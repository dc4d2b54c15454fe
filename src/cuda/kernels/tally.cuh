/* Tallies of reductions, across a block. */
#ifndef OUTCROP_CUDA_TALLY_CUH
#define OUTCROP_CUDA_TALLY_CUH

#include "cuda/kernels/elements.cuh"

#include "core/reduction.h"

/* Blue's three sums. Those of floats all fit in one double. */
template <class R> struct Squares {
    static constexpr bool WIDE = sizeof(R) == 8;
    static constexpr R LARGE = WIDE ? 0x1p450 : 0x1p40, SHIFT = WIDE ? 0x1p600 : 0x1p90;
    R ordinary = 0, large = 0, small = 0;

    DEVICE void add(R x)
    {
        if (fabs(x) > LARGE)
            large = fma(x / SHIFT, x / SHIFT, large);
        else if (fabs(x) < 1 / LARGE)
            small = fma(x * SHIFT, x * SHIFT, small);
        else
            ordinary = fma(x, x, ordinary);
    }
    DEVICE void add(Complex<R> x) { add(x.re), add(x.im); }
    DEVICE tally total() const
    {
        if constexpr (WIDE)
            return {ordinary, large, small, 0};
        else
            return {ordinary + large * 0x1p180 + small * 0x1p-180, 0, 0, 0};
    }
};

DEVICE tally across_lanes(int kind, tally t, int lanes)
{
    for (int distance = lanes / 2; distance; distance /= 2) {
        const int lane = lane_index() ^ distance;
        tally other = {from_lane(t.re, lane)};
        if (finds_index(kind)) {
            other.index = from_lane(t.index, lane);
        } else {
            other.im = from_lane(t.im, lane);
            other.small = from_lane(t.small, lane);
        }
        t = combined(kind, t, other);
    }
    return t;
}

/* Every thread of a team gets its tally. A team is part of a warp, or else the whole block, of up to 16 warps. */
DEVICE tally across_team(int kind, tally t, int threads)
{
    __shared__ tally of_warps[16];
    t = across_lanes(kind, t, min(threads, 32));
    if (threads <= 32)
        return t;
    __syncthreads();
    if (lane_index() == 0)
        of_warps[threadIdx.x / 32] = t;
    __syncthreads();
    return across_lanes(kind, of_warps[lane_index() % (threads / 32)], threads / 32);
}

#endif
