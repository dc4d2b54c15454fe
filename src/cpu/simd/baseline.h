/* Plain C on vectors, for any processor. simd.h says what each name means. */
#include "core/half.h"

#define VECTOR_REGISTERS 16
#include "cpu/simd/four_words.h"

INLINE floats madd_floats(floats x, floats y, floats z) { return x * y + z; }
INLINE doubles madd_doubles(doubles x, doubles y, doubles z) { return x * y + z; }

static inline floats load_halves(const void *p, int count)
{
    floats v = {0};
    for (int i = 0; i < count; i++)
        v[i] = float_of_half(((const uint16_t *)p)[i]);
    return v;
}

INLINE floats load_all_halves(const void *p) { return load_halves(p, WORDS); }

static inline void store_halves(void *p, floats v, int count)
{
    for (int i = 0; i < count; i++)
        ((uint16_t *)p)[i] = half_of_float(v[i]);
}
