/* Reading the terms of a sparse product, and a scan over a block of any size. */
#ifndef OUTCROP_CUDA_SPARSE_COMMON_CUH
#define OUTCROP_CUDA_SPARSE_COMMON_CUH

#include "cuda/kernels/common.cuh"
#include "cuda/kernels/sparse_product.h"

#include <climits>
#include <cub/warp/warp_scan.cuh>
#include <type_traits>

constexpr int NONE = -1; /* an empty slot, an idle lane's column, an idle team's row */

/* The value type of the kernels that only count. */
struct Pattern {};
template <class T> constexpr bool HAS_VALUES = !std::is_same_v<T, Pattern>;

struct Span {
    unsigned begin, end;
};

DEVICE Span span_of(const csr &x, int row)
{
    return {unsigned(x.row_ptr[row] - x.base), unsigned(x.row_ptr[row + 1] - x.base)};
}

DEVICE Span entries_of(const sparse_term &term, int row)
{
    return term.left.row_ptr ? span_of(term.left, row) : Span{unsigned(row), row + 1U};
}

DEVICE Span right_row(const sparse_term &term, unsigned entry)
{
    return span_of(term.right, term.left.row_ptr ? term.left.col[entry] - term.left.base : entry);
}

/* The host sees to it that the values of A, B and D are aligned to their size. */
template <class T> DEVICE T value_at(const void *values, unsigned index)
{
    using Bits = std::conditional_t<sizeof(T) == 4, int, std::conditional_t<sizeof(T) == 8, int2, int4>>;
    const Bits bits = __ldg((const Bits *)values + index);
    return *(const T *)&bits;
}

template <class T> DEVICE T factor_of(const sparse_term &term, unsigned entry, bool wanted)
{
    if constexpr (HAS_VALUES<T>) {
        const T scalar = value_of<T>(term.scalar);
        return term.left.row_ptr ? scaled(scalar, value_at<T>(term.left.values, wanted ? entry : 0)) : scalar;
    } else {
        return {};
    }
}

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

template <int LANES> DEVICE int team_row(const sparse_work &work)
{
    const unsigned team = blockIdx.x * (blockDim.x / LANES) + threadIdx.x / LANES;
    return team < work.row_count ? work.rows[team] : NONE;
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
