/* Three ways of loading eight halves. */
#ifndef OUTCROP_CUDA_HALVES_CUH
#define OUTCROP_CUDA_HALVES_CUH

#include "cuda/kernels/common.cuh"

struct alignas(16) Eight {
    unsigned words[4];
};

/* Zeros unless `wanted`. */
DEVICE Eight load_aligned(const void *p, bool wanted = true)
{
    Eight x = {};
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %5, 0; @p ld.global.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4]; }"
                 : "+r"(x.words[0]), "+r"(x.words[1]), "+r"(x.words[2]), "+r"(x.words[3])
                 : "l"(p), "r"(+wanted));
    return x;
}

/* Reads both of the aligned pieces that they straddle, and so up to eight halves on either side. */
DEVICE Eight load_skewed(const __half *p)
{
    const int skew = uintptr_t(p) % 16;
    const Eight pieces[] = {load_aligned((const char *)p - skew), load_aligned((const char *)p - skew + 16)};
    unsigned words[8];
    UNROLL (i, 8)
        words[i] = pieces[i / 4].words[i % 4];
    UNROLL (i, 6)
        words[i] = skew & 8 ? words[i + 2] : words[i];
    UNROLL (i, 5)
        words[i] = skew & 4 ? words[i + 1] : words[i];
    Eight x;
    UNROLL (i, 4)
        x.words[i] = __funnelshift_r(words[i], words[i + 1], skew % 4 * 8);
    return x;
}

/* Zeros past the first `count`. */
DEVICE Eight gather(const __half *p, int64_t stride, int count)
{
    Eight x = {};
    UNROLL (i, 8)
        x.words[i / 2] |= unsigned(__half_as_ushort(load_or_zero(i < count, p + i * stride))) << i % 2 * 16;
    return x;
}

#endif
