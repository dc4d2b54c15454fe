/* Single elements of dense operands: their arithmetic, and how they are found. */
#ifndef OUTCROP_CUDA_ELEMENTS_CUH
#define OUTCROP_CUDA_ELEMENTS_CUH

#include "cuda/kernels/common.cuh"

#include <type_traits>

/* What an element is in a register. */
template <class T> using Value = std::conditional_t<sizeof(T) == 2, float, T>;
template <class T> using RealOf = typename Parts<Value<T>>::Number;

template <class V> DEVICE V from_parts(double re, double im)
{
    if constexpr (Parts<V>::COUNT == 2)
        return {RealOf<V>(re), RealOf<V>(im)};
    else
        return V(re);
}

/* In a conditional expression, nvcc 13.0 leaves the members that V{x} omits undefined. */
template <class V> DEVICE V from_real(RealOf<V> x)
{
    if constexpr (Parts<V>::COUNT == 2)
        return {x, 0};
    else
        return x;
}

template <class V> DEVICE V value_for(const scalar &s, int64_t member = 0)
{
    const scalar known = resolved(&s, member);
    return from_parts<V>(known.re, known.im);
}

template <class R> DEVICE R real_of(R x) { return x; }
template <class R> DEVICE R real_of(Complex<R> x) { return x.re; }
template <class R> DEVICE R imaginary_of(R) { return 0; }
template <class R> DEVICE R imaginary_of(Complex<R> x) { return x.im; }
template <class V> DEVICE V made_real_if(bool real, V x) { return real ? from_real<V>(real_of(x)) : x; }
template <class R> DEVICE R magnitude(R x) { return fabs(x); }
template <class R> DEVICE R magnitude(Complex<R> x) { return fabs(x.re) + fabs(x.im); }
template <class R> DEVICE Complex<R> operator-(Complex<R> x) { return {-x.re, -x.im}; }

/* With no overflow in the square of a complex divisor. */
template <class R> DEVICE R quotient(R x, R y) { return x / y; }
template <class R> DEVICE Complex<R> quotient(Complex<R> x, Complex<R> y)
{
    const R size = magnitude(y);
    const Complex<R> unit = {y.re / size, -y.im / size}, product = x * unit;
    const R divisor = (unit.re * unit.re + unit.im * unit.im) * size;
    return {product.re / divisor, product.im / divisor};
}

/* Every lane of a team of `lanes` neighbours gets their sum. */
template <class V> DEVICE V team_sum(V x, int lanes = 32)
{
    for (int distance = lanes / 2; distance; distance /= 2)
        x = x + from_lane(x, lane_index() ^ distance);
    return x;
}

template <class T> DEVICE Value<T> load_value(bool wanted, const T *p) { return Value<T>(load_or_zero(wanted, p)); }

template <class T> DEVICE T *address_of(const view &v, int64_t member, int64_t row, int64_t col = 0)
{
    T *base = v.is_table ? ((T *const *)v.base)[member] : (T *)v.base + member * v.batch_stride;
    return base + v.offset + row * v.row_stride + col * v.col_stride;
}

/* A NULL table is never read, if no member is wanted. */
template <class T> DEVICE const T *member_if(bool wanted, const view &v, int64_t member)
{
    return wanted ? address_of<T>(v, member, 0) : nullptr;
}

/* An element of a structured matrix whose member starts at `a`. */
template <class T>
DEVICE Value<T> element_of(bool wanted, const T *a, const view &v, const structure &s, int64_t row, int64_t col)
{
    const bool mirrors = s.mirrored && !is_stored(&s, row, col), diagonal = row == col;
    const int64_t i = mirrors ? col : row, j = mirrors ? row : col;
    const Value<T> x = load_value(wanted && is_stored(&s, i, j) && !(s.unit && diagonal),
                                  a + i * v.row_stride + j * v.col_stride + bend_at(&s, j));
    if (s.unit && diagonal && wanted)
        return {1};
    return made_real_if(s.hermitian && diagonal, conjugate_if(v.conjugate != (mirrors && s.hermitian), x));
}

struct Place {
    int64_t member, row, col;
};

/* Past the end, the last place comes again. */
DEVICE Place place_in(const space &s, int64_t index)
{
    index = min(index, s.size - 1);
    if (s.size > INT32_MAX)
        return {index / s.rows / s.cols, index % s.rows, index / s.rows % s.cols};
    unsigned member = index;
    const unsigned row = divide(member, s.by_rows), col = divide(member, s.by_cols);
    return {member, row, col};
}

template <class T> DEVICE T *shared_as()
{
    extern __shared__ int4 shared[];
    return (T *)shared;
}

/* Defines name_f32 and so on, which call name<type>(work). */
#define DEFINE_KERNEL(name, threads, Work, suffix, T)                                                                  \
    KERNEL __launch_bounds__(threads) name##_##suffix(const __grid_constant__ Work work)                               \
    {                                                                                                                  \
        enter_kernel();                                                                                                \
        name<T>(work);                                                                                                 \
    }
#define EACH_FLOATING_TYPE(DEFINE) DEFINE(f16, __half) DEFINE(bf16, __nv_bfloat16) EACH_BLAS_TYPE(DEFINE)

#endif
