/* The few helpers that every layer uses. */
#ifndef OUTCROP_COMMON_H
#define OUTCROP_COMMON_H

#include <stddef.h>
#include <stdint.h>

/* For what a device's kernels may call too. Their compiler has its own spelling. */
#ifndef SHARED_INLINE
#define SHARED_INLINE static inline
#endif

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Returns from the calling function unless the status is 0, which is success in every library. */
#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        const int failure_ = (call);                                                                                   \
        if (failure_)                                                                                                  \
            return failure_;                                                                                           \
    } while (0)

/* For a loop over 64-bit integers, which x86-64's baseline cannot vectorise well. */
#ifdef __x86_64__
#define WIDELY_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define WIDELY_VECTORISED
#endif

SHARED_INLINE int64_t min64(int64_t x, int64_t y) { return x < y ? x : y; }
SHARED_INLINE int64_t max64(int64_t x, int64_t y) { return x > y ? x : y; }
SHARED_INLINE int64_t clamp64(int64_t x, int64_t low, int64_t high) { return max64(low, min64(x, high)); }
SHARED_INLINE int64_t ceil_div(int64_t x, int64_t y) { return (x + y - 1) / y; }
SHARED_INLINE int64_t round_up(int64_t x, int64_t y) { return ceil_div(x, y) * y; }

/* The size of the pieces when `total` is cut evenly into as few as `most` allows. */
SHARED_INLINE int64_t even_piece(int64_t total, int64_t most)
{
    return total <= most ? total : ceil_div(total, ceil_div(total, most));
}

#endif
