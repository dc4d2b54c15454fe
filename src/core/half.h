/* IEEE binary16 and bfloat16 numbers as their bits. Not every supported compiler has _Float16. */
#ifndef OUTCROP_HALF_H
#define OUTCROP_HALF_H

#include "core/common.h"

union float_bits {
    float value;
    uint32_t bits;
};

SHARED_INLINE float float_of_half(uint16_t half)
{
    const uint32_t magnitude = half & 0x7fffU;
    union float_bits x = {.bits = (magnitude << 13) + (112U << 23)};
    if (magnitude >= 0x7c00) /* infinity or NaN */
        x.bits += 112U << 23;
    else if (magnitude < 0x400)
        x.value = (float)magnitude * 0x1p-24F;
    x.bits |= (half & 0x8000U) << 16;
    return x.value;
}

/* Rounds to nearest even. */
SHARED_INLINE uint16_t half_of_float(float value)
{
    union float_bits x = {.value = value};
    const uint32_t sign = x.bits >> 16 & 0x8000;
    x.bits &= 0x7fffffff;
    if (x.bits >= 143U << 23) /* 65536 or more */
        return (uint16_t)(sign | (x.bits > 255U << 23 ? 0x7e00 : 0x7c00));
    if (x.bits < 113U << 23) { /* a subnormal: beside 0.5, a float's last place is 2^-24 */
        x.value += 0.5F;
        return (uint16_t)(sign | (x.bits & 0x7ff));
    }
    return (uint16_t)(sign | (x.bits - (112U << 23) + 0xfff + (x.bits >> 13 & 1)) >> 13);
}

SHARED_INLINE float float_of_bfloat(uint16_t bfloat)
{
    const union float_bits x = {.bits = (uint32_t)bfloat << 16};
    return x.value;
}

SHARED_INLINE uint16_t bfloat_of_float(float value)
{
    const union float_bits x = {.value = value};
    const bool is_nan = (x.bits & 0x7fffffff) > 255U << 23;
    return (uint16_t)((is_nan ? x.bits | 1 << 22 : x.bits + 0x7fff + (x.bits >> 16 & 1)) >> 16);
}

#endif
