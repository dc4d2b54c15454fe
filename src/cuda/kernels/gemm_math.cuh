/* Products of fragments, for every element type. A fragment covers 8 rows of A or 8 columns of B, and one step of k.
 * Lane 4 r + t holds A(r, t) and B(t, r), and the sums C(r, 2 t) and C(r, 2 t + 1). For halves, t stands for a pair of
 * depths. These are the layouts of the mma instructions. */
#ifndef OUTCROP_CUDA_GEMM_MATH_CUH
#define OUTCROP_CUDA_GEMM_MATH_CUH

#include "cuda/kernels/common.cuh"

#include <type_traits>

template <class T> struct Math {
    static constexpr bool IS_HALF = sizeof(T) == 2, IS_COMPLEX = Parts<T>::COUNT == 2;
    static constexpr int PER_LANE = IS_HALF ? 2 : 1, STEP = 4 * PER_LANE;

    /* Hopper's fp64 matrix units are as fast as its fp32 arithmetic, so single precision is summed in double there. */
    using Real = std::conditional_t<!IS_HALF && (HOPPER || sizeof(typename Parts<T>::Number) == 8), double, float>;
    using Sum = std::conditional_t<IS_COMPLEX, Complex<Real>, Real>;
    using Fragment = std::conditional_t<IS_HALF, unsigned, T>;
};

/* sum += a b for one fragment of B, and one or two of A. */

DEVICE void mma(double &s0, double &s1, double a, double b)
{
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(s0), "+d"(s1)
                 : "d"(a), "d"(b));
}

DEVICE void mma(double &s0, double &s1, double &s2, double &s3, double a0, double a1, double b)
{
#if HOPPER /* twice the rate */
    asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                 : "+d"(s0), "+d"(s1), "+d"(s2), "+d"(s3)
                 : "d"(a0), "d"(a1), "d"(b));
#else
    mma(s0, s1, a0, b);
    mma(s2, s3, a1, b);
#endif
}

/* Two 16-bit numbers. */
template <class T> struct Pair {
    unsigned bits;
};

#define MMA_16_BITS(type)                                                                                              \
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f32." type "." type                                                 \
                 ".f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"                                            \
                 : "+f"(s0), "+f"(s1), "+f"(s2), "+f"(s3)                                                              \
                 : "r"(a0.bits), "r"(a1.bits), "r"(b.bits))

template <class T> DEVICE void mma(float &s0, float &s1, float &s2, float &s3, Pair<T> a0, Pair<T> a1, Pair<T> b)
{
    if constexpr (std::is_same_v<T, __half>)
        MMA_16_BITS("f16");
    else
        MMA_16_BITS("bf16");
}

template <class T> DEVICE void mma(float &s0, float &s1, Pair<T> a, Pair<T> b)
{
    float unused[2] = {};
    mma(s0, s1, unused[0], unused[1], a, {}, b);
}

/* The first M by N fragments, on the matrix units. sum(j, i, e) is a reference; a(i) and b(j) are numbers. */
template <int M, int N, class Sum, class A, class B> DEVICE void multiply_by_mma(Sum sum, A a, B b)
{
    UNROLL (i, M / 2)
        UNROLL (j, N)
            mma(sum(j, 2 * i, 0), sum(j, 2 * i, 1), sum(j, 2 * i + 1, 0), sum(j, 2 * i + 1, 1), a(2 * i), a(2 * i + 1),
                b(j));
    UNROLL (j, M % 2 * N)
        mma(sum(j, M - 1, 0), sum(j, M - 1, 1), a(M - 1), b(j));
}

/* Conjugation is left out of the loop over k: the sums are of a b or, if just one is conjugated, of a conj(b). */
template <int M, int N, class T, int MT, int NT>
DEVICE void multiply_fragments(typename Math<T>::Sum (&sum)[NT][MT][2], const typename Math<T>::Fragment (&a)[MT],
                               const typename Math<T>::Fragment (&b)[NT], const gemm &g)
{
    using Real = typename Math<T>::Real;
    const bool flip = g.a.conjugate != g.b.conjugate;
    if constexpr (!Math<T>::IS_HALF && sizeof(Real) == 4) { /* no matrix unit keeps all of a float's bits */
        UNROLL (t, 4) {
            T column[M];
            UNROLL (i, M)
                column[i] = from_lane(a[i], lane_index() / 4 * 4 + t);
            UNROLL (j, 2 * N) {
                const T factor = from_lane(conjugate_if(flip, b[j / 2]), (lane_index() % 4 * 2 + j % 2) * 4 + t);
                UNROLL (i, M)
                    sum[j / 2][i][j % 2] = plus_product(sum[j / 2][i][j % 2], column[i], factor);
            }
        }
    } else if constexpr (Math<T>::IS_COMPLEX) {
        auto re = [&](int j, int i, int e) -> Real & { return sum[j][i][e].re; };
        auto im = [&](int j, int i, int e) -> Real & { return sum[j][i][e].im; };
        auto a_re = [&](int i) -> Real { return a[i].re; };
        auto a_im = [&](int i) -> Real { return a[i].im; };
        auto b_re = [&](int j) -> Real { return b[j].re; };
        auto b_im = [&](int j) -> Real { return conjugate_if(flip, b[j]).im; };
        multiply_by_mma<M, N>(re, a_re, b_re);
        multiply_by_mma<M, N>(im, a_im, b_re);
        multiply_by_mma<M, N>(re, a_im, [&](int j) { return negated_if(true, b_im(j)); });
        multiply_by_mma<M, N>(im, a_re, b_im);
    } else {
        using Operand = std::conditional_t<Math<T>::IS_HALF, Pair<T>, double>;
        multiply_by_mma<M, N>([&](int j, int i, int e) -> Real & { return sum[j][i][e]; },
                              [&](int i) -> Operand { return {a[i]}; }, [&](int j) -> Operand { return {b[j]}; });
    }
}

/* An element of C in a register. With 16-bit operands C may hold floats: see with_c_in_halves. */
template <class T> using Held = std::conditional_t<sizeof(T) == 2, float, T>;
template <class T> DEVICE int c_step(const gemm &g) { return sizeof(T) == 2 ? int(g.c.row_stride) : 1; }
template <class T> DEVICE bool is_wanted(const gemm &g, int diagonal)
{
    return sizeof(T) == 2 || g.c_part * diagonal >= 0;
}

template <class T> DEVICE Held<T> load_c(const gemm &g, bool wanted, const T *c)
{
    if constexpr (sizeof(T) == 2)
        return float(load_or_zero(wanted && c_step<T>(g) == 1, c)) +
               load_or_zero(wanted && c_step<T>(g) == 2, (const float *)c);
    else
        return load_or_zero(wanted, c);
}

template <class T> DEVICE void store_c(const gemm &g, bool wanted, T *c, Held<T> x)
{
    store_if(wanted && c_step<T>(g) == 1, c, T(x));
    if constexpr (sizeof(T) == 2)
        store_if(wanted && c_step<T>(g) == 2, (float *)c, x);
}

/* The scalars of a gemm, and the depth that is left once alpha is known. */
template <class T> struct Scalars {
    using Sum = typename Math<T>::Sum;
    Sum alpha, beta;
    int64_t k;

    DEVICE explicit Scalars(const gemm &g)
        : alpha(g.k ? value_of<T, Sum>(g.alpha) : Sum{}), beta(value_of<T, Sum>(g.beta)), k(alpha == 0 ? 0 : g.k)
    {
    }
    DEVICE bool idle() const { return k == 0 && beta == 1; }
    DEVICE Held<T> product(const gemm &g, Sum sum) const
    {
        return convert<Held<T>>(scaled(alpha, conjugate_if(g.a.conjugate, sum)));
    }
    DEVICE Held<T> result(const gemm &g, Sum sum, Held<T> old) const
    {
        return convert<Held<T>>(scaled(alpha, conjugate_if(g.a.conjugate, sum)) + scaled(beta, convert<Sum>(old)));
    }
};

/* Calls f(Constant<value>()) if value is in 1 to MOST. */
template <int VALUE> using Constant = std::integral_constant<int, VALUE>;
template <int MOST, class F> DEVICE void as_constant(int value, F f)
{
    if (value == MOST)
        f(Constant<MOST>());
    else if constexpr (MOST > 1)
        as_constant<MOST - 1>(value, f);
}

#endif
