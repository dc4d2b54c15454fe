/* AArch64's Advanced SIMD. simd.h says what each name means. */
#include <arm_neon.h>

#define VECTOR_REGISTERS 32
#include "cpu/simd/four_words.h"

INLINE floats madd_floats(floats x, floats y, floats z) { return vfmaq_f32(z, x, y); }
INLINE doubles madd_doubles(doubles x, doubles y, doubles z) { return vfmaq_f64(z, x, y); }
INLINE floats load_all_halves(const void *p) { return vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(p))); }

INLINE floats load_halves(const void *p, int count)
{
    uint16_t halves[WORDS] = {0};
    return load_all_halves(count == WORDS ? p : memcpy(halves, p, count * sizeof(uint16_t)));
}

INLINE void store_halves(void *p, floats v, int count)
{
    const float16x4_t halves = vcvt_f16_f32(v);
    memcpy(p, &halves, count * sizeof(uint16_t));
}
