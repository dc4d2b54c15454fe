/* What all kernels share: number types, guarded memory accesses, and the order between kernels.
 * Each .cu file is built twice: with HOPPER 1 for sm_90a, and with HOPPER 0 for any card from Ampere on. */
#ifndef OUTCROP_CUDA_COMMON_CUH
#define OUTCROP_CUDA_COMMON_CUH

#include "cuda/kernels/work.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define DEVICE __device__ __forceinline__
#define KERNEL extern "C" __global__ void

/* An array stays in registers only if every loop over it is unrolled. */
#define UNROLL(i, count) _Pragma("unroll") for (int i = 0; (i) < (count); (i)++)
#define ROLLED(...) _Pragma("unroll 1") for (__VA_ARGS__)
#define PTX(...) asm volatile(__VA_ARGS__ : "memory")

constexpr unsigned ALL_LANES = ~0U;

DEVICE int lane_index() { return threadIdx.x % 32; }
DEVICE int warp_index() { return __shfl_sync(ALL_LANES, threadIdx.x / 32, 0); } /* the shuffle marks it as uniform */
DEVICE unsigned bits_below(int bit) { return (1U << bit) - 1; }

/* x becomes the quotient; returns the remainder. */
DEVICE unsigned divide(unsigned &x, const divisor &d)
{
    const unsigned quotient = (__umulhi(x, d.multiplier) + x) >> d.shift, remainder = x - quotient * d.value;
    x = quotient;
    return remainder;
}

/* ---- Order. On Hopper a kernel may start while the one before it in the stream still runs. ---- */

DEVICE void await_predecessor()
{
    if (HOPPER)
        PTX("griddepcontrol.wait;" ::);
}

DEVICE void admit_successor()
{
    if (HOPPER)
        PTX("griddepcontrol.launch_dependents;" ::);
}

/* Comes before any access to global memory. Siblings are consecutive kernels of one call that are independent of each
 * other. The first waits for earlier work on behalf of all, so the others run beside it. */
DEVICE void enter_kernel(bool follows_sibling = false)
{
    if (!follows_sibling)
        await_predecessor();
    admit_successor();
}

/* Later work waits only for the last sibling, so none may end before the one it follows. */
DEVICE void leave_kernel()
{
    if (blockIdx.x == gridDim.x - 1)
        await_predecessor();
}

/* ---- Numbers ---- */

template <class Real> struct alignas(2 * sizeof(Real)) Complex {
    Real re, im;
};

template <class T> struct Parts {
    using Number = T;
    static constexpr int COUNT = 1;
};
template <class Real> struct Parts<Complex<Real>> {
    using Number = Real;
    static constexpr int COUNT = 2;
};

template <class R> DEVICE Complex<R> operator+(Complex<R> x, Complex<R> y) { return {x.re + y.re, x.im + y.im}; }
template <class R> DEVICE bool operator==(Complex<R> x, int y) { return x.re == y && x.im == 0; }
template <class R> DEVICE bool operator!=(Complex<R> x, int y) { return !(x == y); }

template <class R> DEVICE Complex<R> operator*(Complex<R> x, Complex<R> y)
{
    return {fma(x.re, y.re, -x.im * y.im), fma(x.re, y.im, x.im * y.re)};
}

template <class R> DEVICE R plus_product(R sum, R x, R y) { return fma(x, y, sum); }
template <class R> DEVICE Complex<R> plus_product(Complex<R> sum, Complex<R> x, Complex<R> y)
{
    return {fma(x.re, y.re, fma(-x.im, y.im, sum.re)), fma(x.re, y.im, fma(x.im, y.re, sum.im))};
}

/* On the sign bit: a double's negation would take a turn on the pipe that the matrix units share. */
DEVICE float negated_if(bool flip, float x) { return __int_as_float(__float_as_int(x) ^ unsigned(flip) << 31); }
DEVICE double negated_if(bool flip, double x)
{
    int high = __double2hiint(x);
    asm("xor.b32 %0, %0, %1;" : "+r"(high) : "r"(unsigned(flip) << 31));
    return __hiloint2double(high, __double2loint(x));
}

template <class R> DEVICE R conjugate_if(bool, R x) { return x; }
template <class R> DEVICE Complex<R> conjugate_if(bool flip, Complex<R> x) { return {x.re, negated_if(flip, x.im)}; }

/* A scalar with no imaginary part is applied as a real one, so that 0 times an infinite part makes no NaN. */
template <class R> DEVICE R scaled(R scalar, R x) { return scalar * x; }
template <class R> DEVICE Complex<R> scaled(Complex<R> scalar, Complex<R> x)
{
    return scalar.im == 0 ? Complex<R>{scalar.re * x.re, scalar.re * x.im} : scalar * x;
}

template <class To, class From> DEVICE To convert(From x)
{
    if constexpr (Parts<To>::COUNT == 2)
        return {typename Parts<To>::Number(x.re), typename Parts<To>::Number(x.im)};
    else
        return To(x);
}

template <class T> DEVICE T from_lane(T x, int lane)
{
    if constexpr (Parts<T>::COUNT == 2)
        return {from_lane(x.re, lane), from_lane(x.im, lane)};
    else
        return __shfl_sync(ALL_LANES, x, lane);
}

/* ---- Guarded accesses. They are predicated, since a branch would make each load wait for the one before.
 * A complex number is stored whole if it is aligned to its size, which C does not promise. ---- */

#define GUARDED(instruction) "{ .reg .pred p; setp.ne.b32 p, %2, 0; @p " instruction "; }"

template <class T> DEVICE T load_or_zero(bool wanted, const T *p)
{
    unsigned short bits = 0;
    float single = 0;
    double twice = 0;
    if constexpr (sizeof(T) == 2) {
        asm volatile(GUARDED("ld.global.L2::256B.b16 %0, [%1]") : "+h"(bits) : "l"(p), "r"(+wanted));
        return *(const T *)&bits;
    } else if constexpr (sizeof(T) == 4) {
        asm volatile(GUARDED("ld.global.L2::256B.f32 %0, [%1]") : "+f"(single) : "l"(p), "r"(+wanted));
        return single;
    } else {
        asm volatile(GUARDED("ld.global.L2::256B.f64 %0, [%1]") : "+d"(twice) : "l"(p), "r"(+wanted));
        return twice;
    }
}

template <class T> DEVICE void store_if(bool wanted, T *p, T x)
{
    if constexpr (sizeof(T) == 2)
        PTX(GUARDED("st.global.b16 [%1], %0")::"h"(*(const unsigned short *)&x), "l"(p), "r"(+wanted));
    else if constexpr (sizeof(T) == 4)
        PTX(GUARDED("st.global.f32 [%1], %0")::"f"(x), "l"(p), "r"(+wanted));
    else
        PTX(GUARDED("st.global.f64 [%1], %0")::"d"(x), "l"(p), "r"(+wanted));
}

#define STORE_PAIR(type, size)                                                                                         \
    "{ .reg .pred w, p, q; setp.ne.b32 w, %3, 0; setp.eq.and.b32 p|q, %4, 0, w; @p st.global.v2." type                 \
    " [%2], {%0, %1};"                                                                                                 \
    "@q st.global." type " [%2], %0; @q st.global." type " [%2 + " size "], %1; }"

/* Hidden from the compiler, which would take the pointer's type at its word and answer 0. */
template <class R> DEVICE unsigned skew_of(const Complex<R> *p)
{
    unsigned skew;
    asm("{ .reg .b32 low; cvt.u32.u64 low, %1; and.b32 %0, low, %2; }" : "=r"(skew) : "l"(p), "n"(int(sizeof(R))));
    return skew;
}

/* In two parts, which the L1 cache merges. Loads for each alignment would share their registers, and so wait in turn.
 */
template <class R> DEVICE Complex<R> load_or_zero(bool wanted, const Complex<R> *p)
{
    return {load_or_zero(wanted, &p->re), load_or_zero(wanted, &p->im)};
}

template <class R> DEVICE void store_if(bool wanted, Complex<R> *p, Complex<R> x)
{
    if constexpr (sizeof(R) == 4)
        PTX(STORE_PAIR("f32", "4")::"f"(x.re), "f"(x.im), "l"(p), "r"(+wanted), "r"(skew_of(p)));
    else
        PTX(STORE_PAIR("f64", "8")::"d"(x.re), "d"(x.im), "l"(p), "r"(+wanted), "r"(skew_of(p)));
}

/* Copies, or else writes zeros. Only a lone half is too small to go asynchronously. */
template <int BYTES> DEVICE void copy_to_shared(unsigned to, const char *from, bool wanted)
{
    if constexpr (BYTES == 2)
        asm volatile("st.shared.b16 [%0], %1;" ::"r"(to),
                     "h"(__half_as_ushort(load_or_zero(wanted, (const __half *)from))));
    else if constexpr (BYTES == 16)
        asm volatile("{ .reg .pred p; setp.eq.b32 p, %2, 0; cp.async.cg.shared.global [%0], [%1], 16, p; }" ::"r"(to),
                     "l"(from), "r"(+wanted));
    else
        asm volatile("{ .reg .pred p; setp.eq.b32 p, %2, 0; cp.async.ca.shared.global [%0], [%1], %3, p; }" ::"r"(to),
                     "l"(from), "r"(+wanted), "n"(BYTES));
}

/* ---- Operands ---- */

/* The scalar of operands of type T, as a Value. It may be real if they are complex, or a float if they are narrower. */
template <class T, class Value = T> DEVICE Value value_of(const scalar &s)
{
    using Number = typename Parts<T>::Number;
    if constexpr (Parts<T>::COUNT == 2) {
        const Number *parts = (const Number *)s.device;
        if (!parts)
            return convert<Value>(s);
        return convert<Value>(
            conjugate_if(s.conjugate, T{load_or_zero(true, parts), load_or_zero(is_complex(s.type), parts + 1)}));
    } else {
        if (sizeof(T) == 2 && s.device && s.type == ELEMENT_F32)
            return Value(load_or_zero(true, (const float *)s.device));
        return s.device ? Value(load_or_zero(true, (const T *)s.device)) : Value(s.re);
    }
}

template <class T> DEVICE T *member_address(const view &v, unsigned member)
{
    T *base = v.is_table ? ((T *const *)v.base)[member] : (T *)v.base + member * v.batch_stride;
    return base + v.offset;
}

/* Calls DEFINE(suffix, type) for the four types of BLAS. */
#define EACH_BLAS_TYPE(DEFINE)                                                                                         \
    DEFINE(f32, float) DEFINE(f64, double) DEFINE(c32, Complex<float>) DEFINE(c64, Complex<double>)

#endif
