/* How the pieces of a reduction combine, on any device. */
#ifndef OUTCROP_REDUCTION_H
#define OUTCROP_REDUCTION_H

#include "core/operation.h"

#include <math.h>

/* A norm keeps three sums of squares, as Blue does: of ordinary numbers, of large ones scaled by 2^-NORM_SHIFT, and of
 * small ones scaled by 2^NORM_SHIFT. */
enum { NORM_SHIFT = 600 };

/* A sum; or for an index, the greatest key so far and its place. */
struct tally {
    double re, im; /* in a norm, im is the large sum */
    double small;
    int64_t index;
};

SHARED_INLINE bool finds_index(int kind) { return kind >= REDUCE_LARGEST; }

SHARED_INLINE struct tally empty_tally(int kind)
{
    const struct tally t = {finds_index(kind) ? -INFINITY : 0, 0, 0, 0};
    return t;
}

SHARED_INLINE struct tally combined(int kind, struct tally x, struct tally y)
{
    if (finds_index(kind))
        return y.re > x.re || (y.re == x.re && y.index < x.index) ? y : x;
    const struct tally sum = {x.re + y.re, x.im + y.im, x.small + y.small, 0};
    return sum;
}

SHARED_INLINE double norm_of(struct tally t)
{
    if (t.im == 0 && t.small == 0)
        return sqrt(t.re);
    const double rest = hypot(sqrt(t.re), ldexp(sqrt(t.small), -NORM_SHIFT));
    return isnan(t.re + t.im) ? t.re + t.im : hypot(ldexp(sqrt(t.im), NORM_SHIFT), rest);
}

SHARED_INLINE void write_result(const struct reduction *r, int64_t member, struct tally t)
{
    const double index = r->kind == REDUCE_FIRST_ZERO && t.re <= 0 ? 0 : (double)(t.index + 1);
    const double re = finds_index(r->kind) ? index : r->kind == REDUCE_NORM ? norm_of(t) : t.re;
    write_scalar(r->result_type, (char *)r->results + member * element_size(r->result_type), re, t.im);
}

/* The reflector that LAPACK's larfg makes for a column with this head, above a rest of this norm. */
struct reflector {
    double beta;                   /* what the head becomes */
    double tau_re, tau_im;         /* both 0 if there is nothing to do */
    double divisor_re, divisor_im; /* of the rest */
};

SHARED_INLINE struct reflector reflector_of(double re, double im, double rest)
{
    const double beta = -copysign(hypot(hypot(re, im), rest), re);
    const struct reflector none = {re, 0, 0, 1, 0}, some = {beta, (beta - re) / beta, -im / beta, re - beta, im};
    return rest == 0 && im == 0 ? none : some;
}

#endif
