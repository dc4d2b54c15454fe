/* Numbers that one block hands to others within a kernel. Their places start as bytes of ALL_PENDING, and a reader
 * polls the number itself, which saves the two fences and the second load that a flag would cost. */
#ifndef OUTCROP_CUDA_HANDOVER_CUH
#define OUTCROP_CUDA_HANDOVER_CUH

#include "cuda/kernels/common.cuh"

DEVICE bool is_pending(float x) { return __float_as_int(x) == -1; }
DEVICE bool is_pending(double x) { return __double2hiint(x) == -1; }
template <class R> DEVICE bool is_pending(Complex<R> x) { return is_pending(x.re) || is_pending(x.im); }

/* These two go past the L1 cache. A complex number may be aligned only as its parts are. */
template <class R> DEVICE void poke(R *p, R x) { *(volatile R *)p = x; }
template <class R> DEVICE void poke(Complex<R> *p, Complex<R> x) { poke(&p->re, x.re), poke(&p->im, x.im); }
template <class R> DEVICE R peek(const R *p) { return *(const volatile R *)p; }
template <class R> DEVICE Complex<R> peek(const Complex<R> *p) { return {peek(&p->re), peek(&p->im)}; }

/* Those bytes are a NaN, for which another stands in. */
template <class R> DEVICE void hand_over(R *p, R x) { poke(p, is_pending(x) ? R(NAN) : x); }
template <class R> DEVICE void hand_over(Complex<R> *p, Complex<R> x)
{
    hand_over(&p->re, x.re), hand_over(&p->im, x.im);
}

template <class T> DEVICE T awaited(const T *p)
{
    T x = peek(p);
    while (is_pending(x))
        x = peek(p);
    return x;
}

#endif
