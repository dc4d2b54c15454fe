/* What the headers that both C and CUDA read have in common. */
#ifndef OUTCROP_CUDA_WORK_H
#define OUTCROP_CUDA_WORK_H

#ifdef __CUDACC__
#define SHARED_INLINE static inline __host__ __device__
#define BOTH_SIDES __host__ __device__ __forceinline__ constexpr
#else
#define BOTH_SIDES static inline
#endif

#include "core/operation.h"

enum { ALL_PENDING = 0xff }; /* see handover.cuh */

/* Divides numbers below 2^31 with a multiplication. */
struct divisor {
    unsigned value, multiplier, shift;
};

static inline struct divisor divisor_of(unsigned value)
{
    const unsigned shift = value > 1 ? 32 - __builtin_clz(value - 1) : 0;
    const struct divisor d = {value, (unsigned)((((UINT64_C(1) << shift) - value) << 32) / value + 1), shift};
    return d;
}

/* The elements of a batch, numbered down the columns and on through the members. */
struct space {
    int64_t rows, cols, size;
    struct divisor by_rows, by_cols; /* if the size is below 2^31 */
};

static inline struct space space_of(int64_t rows, int64_t cols, int64_t batch)
{
    const struct space s = {rows, cols, rows * cols * batch, divisor_of(min64(rows, INT32_MAX)),
                            divisor_of(min64(cols, INT32_MAX))};
    return s;
}

#endif
