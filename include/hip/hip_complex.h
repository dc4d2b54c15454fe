/* HIP's complex numbers: a real part x, then an imaginary part y. */
#ifndef OUTCROP_HIP_COMPLEX_H
#define OUTCROP_HIP_COMPLEX_H

#include <math.h>

#if defined(__CUDACC__) || defined(__VECTOR_TYPES_H__) /* CUDA has the same two types */
#include <vector_types.h>
#else
#ifdef __cplusplus
#define OUTCROP_CXX_ALIGNED(bytes) __attribute__((aligned(bytes)))
#define OUTCROP_CONSTRUCTORS(T, Part)                                                                                  \
    T() = default;                                                                                                     \
    constexpr explicit T(Part both) : x(both), y(both) {}                                                              \
    constexpr T(Part first, Part second) : x(first), y(second) {}
#else
#define OUTCROP_CXX_ALIGNED(bytes)
#define OUTCROP_CONSTRUCTORS(T, Part)
#endif
typedef struct OUTCROP_CXX_ALIGNED(8) float2 {
    float x, y;
    OUTCROP_CONSTRUCTORS(float2, float)
} float2;
typedef struct OUTCROP_CXX_ALIGNED(16) double2 {
    double x, y;
    OUTCROP_CONSTRUCTORS(double2, double)
} double2;

#ifdef __cplusplus
/* As in HIP, these are vectors first: every operator works part by part. */
#define OUTCROP_ARITHMETIC(T, op)                                                                                      \
    inline T operator op(T p, T q) { return {p.x op q.x, p.y op q.y}; }                                                \
    inline T &operator op## = (T & p, T q) { return p = p op q; }
#define OUTCROP_OPERATORS(T)                                                                                           \
    OUTCROP_ARITHMETIC(T, +)                                                                                           \
    OUTCROP_ARITHMETIC(T, -) OUTCROP_ARITHMETIC(T, *) OUTCROP_ARITHMETIC(T, /) inline T operator-(T p)                 \
    {                                                                                                                  \
        return {-p.x, -p.y};                                                                                           \
    }                                                                                                                  \
    inline bool operator==(T p, T q) { return p.x == q.x && p.y == q.y; }                                              \
    inline bool operator!=(T p, T q) { return !(p == q); }
extern "C++" {
OUTCROP_OPERATORS(float2)
OUTCROP_OPERATORS(double2)
}
#endif
#endif

typedef float2 hipFloatComplex;
typedef float2 hipComplex;
typedef double2 hipDoubleComplex;

static inline hipFloatComplex make_hipFloatComplex(float x, float y)
{
    hipFloatComplex z = {x, y};
    return z;
}
static inline float hipCrealf(hipFloatComplex z) { return z.x; }
static inline float hipCimagf(hipFloatComplex z) { return z.y; }
static inline hipFloatComplex hipConjf(hipFloatComplex z) { return make_hipFloatComplex(z.x, -z.y); }
static inline hipFloatComplex hipCaddf(hipFloatComplex p, hipFloatComplex q)
{
    return make_hipFloatComplex(p.x + q.x, p.y + q.y);
}
static inline hipFloatComplex hipCsubf(hipFloatComplex p, hipFloatComplex q)
{
    return make_hipFloatComplex(p.x - q.x, p.y - q.y);
}
static inline hipFloatComplex hipCmulf(hipFloatComplex p, hipFloatComplex q)
{
    return make_hipFloatComplex(p.x * q.x - p.y * q.y, p.x * q.y + p.y * q.x);
}
static inline float hipCsqabsf(hipFloatComplex z) { return z.x * z.x + z.y * z.y; }
static inline float hipCabsf(hipFloatComplex z) { return hypotf(z.x, z.y); }
static inline hipFloatComplex hipCfmaf(hipFloatComplex p, hipFloatComplex q, hipFloatComplex r)
{
    return hipCaddf(hipCmulf(p, q), r);
}
static inline hipFloatComplex hipCdivf(hipFloatComplex p, hipFloatComplex q)
{
    const hipFloatComplex z = hipCmulf(p, hipConjf(q));
    return make_hipFloatComplex(z.x / hipCsqabsf(q), z.y / hipCsqabsf(q));
}

static inline hipDoubleComplex make_hipDoubleComplex(double x, double y)
{
    hipDoubleComplex z = {x, y};
    return z;
}
static inline double hipCreal(hipDoubleComplex z) { return z.x; }
static inline double hipCimag(hipDoubleComplex z) { return z.y; }
static inline hipDoubleComplex hipConj(hipDoubleComplex z) { return make_hipDoubleComplex(z.x, -z.y); }
static inline hipDoubleComplex hipCadd(hipDoubleComplex p, hipDoubleComplex q)
{
    return make_hipDoubleComplex(p.x + q.x, p.y + q.y);
}
static inline hipDoubleComplex hipCsub(hipDoubleComplex p, hipDoubleComplex q)
{
    return make_hipDoubleComplex(p.x - q.x, p.y - q.y);
}
static inline hipDoubleComplex hipCmul(hipDoubleComplex p, hipDoubleComplex q)
{
    return make_hipDoubleComplex(p.x * q.x - p.y * q.y, p.x * q.y + p.y * q.x);
}
static inline double hipCsqabs(hipDoubleComplex z) { return z.x * z.x + z.y * z.y; }
static inline double hipCabs(hipDoubleComplex z) { return hypot(z.x, z.y); }
static inline hipDoubleComplex hipCfma(hipDoubleComplex p, hipDoubleComplex q, hipDoubleComplex r)
{
    return hipCadd(hipCmul(p, q), r);
}
static inline hipDoubleComplex hipCdiv(hipDoubleComplex p, hipDoubleComplex q)
{
    const hipDoubleComplex z = hipCmul(p, hipConj(q));
    return make_hipDoubleComplex(z.x / hipCsqabs(q), z.y / hipCsqabs(q));
}

static inline hipComplex make_hipComplex(float x, float y) { return make_hipFloatComplex(x, y); }

#endif
