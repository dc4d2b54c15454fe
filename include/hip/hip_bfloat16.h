/* The upper half of the bits of a float. In C++ it converts to and from float, in which it is computed. */
#ifndef OUTCROP_HIP_BFLOAT16_H
#define OUTCROP_HIP_BFLOAT16_H

#include <hip/hip_types.h>

#ifndef __cplusplus
typedef struct hip_bfloat16 {
    uint16_t data;
} hip_bfloat16;
#else
extern "C++" {

#define OUTCROP_ANYWHERE __host__ __device__

struct hip_bfloat16 {
    uint16_t data;
    enum truncate_t { truncate };

    hip_bfloat16() = default;
    explicit OUTCROP_ANYWHERE hip_bfloat16(float x) : data(upper_half(x, true)) {}
    explicit OUTCROP_ANYWHERE hip_bfloat16(float x, truncate_t) : data(upper_half(x, false)) {}
    static OUTCROP_ANYWHERE hip_bfloat16 round_to_bfloat16(float x) { return hip_bfloat16(x); }
    static OUTCROP_ANYWHERE hip_bfloat16 round_to_bfloat16(float x, truncate_t) { return hip_bfloat16(x, truncate); }

    OUTCROP_ANYWHERE operator float() const { return __builtin_bit_cast(float, uint32_t{data} << 16); }
    OUTCROP_ANYWHERE hip_bfloat16 &operator=(float x) { return *this = hip_bfloat16(x); }

    OUTCROP_ANYWHERE hip_bfloat16 operator-() const { return hip_bfloat16(-float(*this)); }
    OUTCROP_ANYWHERE hip_bfloat16 &operator+=(float x) { return *this = float(*this) + x; }
    OUTCROP_ANYWHERE hip_bfloat16 &operator-=(float x) { return *this = float(*this) - x; }
    OUTCROP_ANYWHERE hip_bfloat16 &operator*=(float x) { return *this = float(*this) * x; }
    OUTCROP_ANYWHERE hip_bfloat16 &operator/=(float x) { return *this = float(*this) / x; }

  private:
    /* Ties go to even. A NaN whose set bits would all be cut off keeps one. */
    static OUTCROP_ANYWHERE uint16_t upper_half(float x, bool rounds)
    {
        const uint32_t bits = __builtin_bit_cast(uint32_t, x);
        if ((bits & 0x7fffffff) > 0x7f800000)
            return static_cast<uint16_t>(bits >> 16 | ((bits & 0xffff) != 0));
        return static_cast<uint16_t>((bits + (rounds ? 0x7fff + (bits >> 16 & 1) : 0)) >> 16);
    }
};

inline OUTCROP_ANYWHERE hip_bfloat16 operator+(hip_bfloat16 x, hip_bfloat16 y) { return x += y; }
inline OUTCROP_ANYWHERE hip_bfloat16 operator-(hip_bfloat16 x, hip_bfloat16 y) { return x -= y; }
inline OUTCROP_ANYWHERE hip_bfloat16 operator*(hip_bfloat16 x, hip_bfloat16 y) { return x *= y; }
inline OUTCROP_ANYWHERE hip_bfloat16 operator/(hip_bfloat16 x, hip_bfloat16 y) { return x /= y; }

#undef OUTCROP_ANYWHERE
}
#endif

#endif
