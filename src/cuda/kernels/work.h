/* What the headers that both C and CUDA read have in common. */
#ifndef OUTCROP_CUDA_WORK_H
#define OUTCROP_CUDA_WORK_H

#include "core/operation.h"

#ifdef __CUDACC__
#define BOTH_SIDES __host__ __device__ __forceinline__ constexpr
#else
#define BOTH_SIDES static inline
#endif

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

#endif
