/* What teams of lanes, warps and blocks do together: searches and scans. */
#ifndef OUTCROP_CUDA_TEAMS_CUH
#define OUTCROP_CUDA_TEAMS_CUH

#include "cuda/kernels/common.cuh"

#include <cub/warp/warp_scan.cuh>

/* Lanes that share a row: a power of two, up to a warp. */
struct Team {
    unsigned lanes, lane, index, count;

    DEVICE explicit Team(unsigned lanes)
        : lanes(lanes), lane(threadIdx.x & (lanes - 1)), index(threadIdx.x >> (__ffs(lanes) - 1)),
          count(blockDim.x >> (__ffs(lanes) - 1))
    {
    }
    DEVICE unsigned members() const { return ALL_LANES >> (32 - lanes) << (lane_index() - lane); }
    DEVICE bool all(bool holds) const { return !(__ballot_sync(ALL_LANES, !holds) & members()); }
    DEVICE unsigned sum(unsigned x) const
    {
        for (unsigned distance = lanes / 2; distance; distance /= 2)
            x += __shfl_xor_sync(ALL_LANES, x, distance);
        return x;
    }
};

/* The last index in [0, count) for which `holds` is true. It has to be true at 0, and once false to stay so. */
template <class Holds> DEVICE int last_where(int count, Holds holds)
{
    int at = 0;
    for (; count > 1; count -= count / 2)
        at += holds(at + count / 2) ? count / 2 : 0;
    return at;
}

/* The same in [first, end), by a whole warp, 32 ways at a step. */
template <class Holds> DEVICE int64_t last_by_warp(int64_t first, int64_t end, Holds holds)
{
    for (int64_t count = end - first; count > 1;) {
        const int64_t step = (count + 31) >> 5, offset = lane_index() * step;
        const int64_t skipped = step * __popc(__ballot_sync(ALL_LANES, offset < count && holds(first + offset)) >> 1);
        first += skipped;
        count = min(step, count - skipped);
    }
    return first;
}

/* The sum of x over the block's earlier threads; `total` gets the sum over all. Also serves as a barrier. */
template <class T> DEVICE T block_scan(T x, T &total)
{
    __shared__ T warp_totals[32];
    typename cub::WarpScan<T>::TempStorage unused;
    T within, across, warp_total;
    cub::WarpScan<T>(unused).ExclusiveSum(x, within, warp_total);
    __syncthreads();
    if (lane_index() == 0)
        warp_totals[threadIdx.x / 32] = warp_total;
    __syncthreads();
    cub::WarpScan<T>(unused).ExclusiveSum(lane_index() < blockDim.x / 32 ? warp_totals[lane_index()] : 0, across,
                                          total);
    return __shfl_sync(ALL_LANES, across, threadIdx.x / 32) + within;
}

#endif
