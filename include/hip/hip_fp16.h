/* IEEE binary16 numbers. In C++ they convert to and from float, in which they are computed. */
#ifndef OUTCROP_HIP_FP16_H
#define OUTCROP_HIP_FP16_H

#include <hip/hip_types.h>

#ifdef __CUDACC__
#include <cuda_fp16.h>
#else

typedef struct {
    unsigned short x;
} __half_raw;

#ifdef __cplusplus
extern "C++" {

struct __half {
    __half() = default;
    constexpr __half(__half_raw raw) : number(__builtin_bit_cast(Number, raw)) {}
    template <class T, class = decltype(T() * 1.0F)> constexpr __half(T x) : number(static_cast<Number>(+x)) {}

    constexpr operator __half_raw() const { return __builtin_bit_cast(__half_raw, number); }
    constexpr operator float() const { return number; }

    constexpr __half &operator+=(float x) { return *this = *this + x; }
    constexpr __half &operator-=(float x) { return *this = *this - x; }
    constexpr __half &operator*=(float x) { return *this = *this * x; }
    constexpr __half &operator/=(float x) { return *this = *this / x; }

  private:
    __extension__ typedef _Float16 Number;
    Number number;
};
typedef __half half;

constexpr __half __float2half(float x) { return x; }
constexpr __half __float2half_rn(float x) { return x; }
constexpr float __half2float(__half x) { return x; }
constexpr __half __ushort_as_half(unsigned short bits) { return __half_raw{bits}; }
constexpr unsigned short __half_as_ushort(__half x) { return x.operator __half_raw().x; }
}
#endif

#endif
#endif
