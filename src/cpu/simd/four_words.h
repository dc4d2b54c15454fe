/* What the instruction sets with 16-byte vectors and no masks have in common. */
#define VECTOR_BYTES 16
#define EACH_WORD(F) F(0), F(1), F(2), F(3)
#include "cpu/simd/simd.h"

INLINE floats load_words(const void *p, int count)
{
    floats v = {0};
    if (count == 4)
        memcpy(&v, p, 16);
    else if (count == 3)
        memcpy(&v, p, 12);
    else if (count == 2)
        memcpy(&v, p, 8);
    else if (count == 1)
        memcpy(&v, p, 4);
    return v;
}

INLINE void store_words(void *p, floats v, int count)
{
    if (count == 4)
        memcpy(p, &v, 16);
    else if (count == 3)
        memcpy(p, &v, 12);
    else if (count == 2)
        memcpy(p, &v, 8);
    else if (count == 1)
        memcpy(p, &v, 4);
}

INLINE floats permute_words(floats v, ints from)
{
    const ints bits = (ints)v;
    return (floats)(ints){bits[from[0]], bits[from[1]], bits[from[2]], bits[from[3]]};
}

INLINE void stream_words(void *p, floats v) { store_words(p, v, WORDS); }
INLINE void finish_streaming(void) {}
