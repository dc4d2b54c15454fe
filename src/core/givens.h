/* The arithmetic of plane rotations, for any device. It is in double precision for every type. */
#ifndef OUTCROP_GIVENS_H
#define OUTCROP_GIVENS_H

#include "core/operation.h"

#include <math.h>

static constexpr double IDENTITY_FLAG = -2;

SHARED_INLINE struct scalar number_in(const struct view *v, int64_t member, int index)
{
    return read_scalar(v->type, address_in(v, member, index, 0));
}

SHARED_INLINE void set_number(const struct view *v, int64_t member, int index, double re, double im)
{
    write_scalar(v->type, address_in(v, member, index, 0), re, im);
}

/* x, y = xx x + xy y, yx x + yy y. Only xy and yx can be complex. */
struct mixing {
    double xx, yy, xy_re, yx_re, im;
    bool idle;
};

SHARED_INLINE struct mixing mixing_of(const struct rotation *r, int64_t member)
{
    if (r->kind != ROTATION_MODIFIED) {
        const struct scalar c = resolved(&r->c, 0), s = resolved(&r->s, 0);
        const struct mixing plane = {c.re, c.re, s.re, -s.re, s.im, false};
        return plane;
    }
    double p[5];
    for (int i = 0; i < 5; i++)
        p[i] = r->param.base ? number_in(&r->param, member, i).re : r->numbers[i];
    const struct mixing modified = {
        p[0] == 0 ? 1 : p[1], p[0] == 0 ? 1 : p[4], p[0] > 0 ? 1 : p[3], p[0] > 0 ? -1 : p[2], 0,
        p[0] == IDENTITY_FLAG};
    return modified;
}

SHARED_INLINE void make_real_rotation(const struct givens *g, int64_t member, double a, double b)
{
    const bool a_leads = fabs(a) > fabs(b);
    const double r = copysign(hypot(a, b), a_leads ? a : b), c = r == 0 ? 1 : a / r, s = r == 0 ? 0 : b / r;
    set_number(&g->a, member, 0, r, 0);
    set_number(&g->b, member, 0, a_leads || r == 0 ? s : c != 0 ? 1 / c : 1, 0); /* c and s can be had from this */
    set_number(&g->c, member, 0, c, 0);
    set_number(&g->s, member, 0, s, 0);
}

SHARED_INLINE void make_complex_rotation(const struct givens *g, int64_t member, struct scalar a, struct scalar b)
{
    const double size = hypot(a.re, a.im), norm = hypot(size, hypot(b.re, b.im));
    if (size == 0) {
        set_number(&g->a, member, 0, b.re, b.im);
        set_number(&g->c, member, 0, 0, 0);
        set_number(&g->s, member, 0, 1, 0);
        return;
    }
    const double phase_re = a.re / size, phase_im = a.im / size, re = b.re / norm, im = b.im / norm;
    set_number(&g->a, member, 0, phase_re * norm, phase_im * norm);
    set_number(&g->c, member, 0, size / norm, 0);
    set_number(&g->s, member, 0, phase_re * re + phase_im * im, phase_im * re - phase_re * im);
}

/* The power of 4096 whose square brings a weight between 4096^-2 and 4096^2. */
SHARED_INLINE double rescaling_of(double weight)
{
    double scale = 1;
    while (weight != 0 && isfinite(weight) && fabs(weight) * scale * scale <= 0x1p-24)
        scale *= 0x1p12;
    while (isfinite(weight) && fabs(weight) * scale * scale >= 0x1p24)
        scale *= 0x1p-12;
    return scale;
}

/* Entries that the flag implies are not stored. */
SHARED_INLINE void make_modified_rotation(const struct givens *g, int64_t member, double d1, double d2)
{
    const double x = number_in(&g->c, member, 0).re, y = number_in(&g->s, member, 0).re;
    const double along_x = d1 * x * x, along_y = d2 * y * y;
    if (d1 >= 0 && d2 * y == 0) {
        set_number(&g->param, member, 0, IDENTITY_FLAG, 0);
        return;
    }
    double flag = -1, h[4] = {0, 0, 0, 0}, weights[2] = {0, 0}, length = 0;
    if (d1 >= 0 && fabs(along_x) > fabs(along_y)) {
        const double h21 = -y / x, h12 = d2 * y / (d1 * x), growth = 1 - h12 * h21;
        if (growth > 0) {
            flag = 0, h[0] = 1, h[1] = h21, h[2] = h12, h[3] = 1;
            weights[0] = d1 / growth, weights[1] = d2 / growth, length = x * growth;
        }
    } else if (d1 >= 0 && along_y >= 0) {
        const double h11 = d1 * x / (d2 * y), h22 = x / y, growth = 1 + h11 * h22;
        flag = 1, h[0] = h11, h[1] = -1, h[2] = 1, h[3] = h22;
        weights[0] = d2 / growth, weights[1] = d1 / growth, length = y * growth;
    }

    const double scales[2] = {rescaling_of(weights[0]), rescaling_of(weights[1])};
    flag = scales[0] != 1 || scales[1] != 1 ? -1 : flag;
    set_number(&g->a, member, 0, weights[0] * scales[0] * scales[0], 0);
    set_number(&g->b, member, 0, weights[1] * scales[1] * scales[1], 0);
    set_number(&g->c, member, 0, length / scales[0], 0);
    set_number(&g->param, member, 0, flag, 0);
    for (int i = 0; i < 4; i++)
        if (flag < 0 || (flag > 0) == (i == 0 || i == 3))
            set_number(&g->param, member, i + 1, h[i] / scales[i % 2], 0);
}

SHARED_INLINE void make_rotation(const struct givens *g, int64_t member)
{
    const struct scalar a = number_in(&g->a, member, 0), b = number_in(&g->b, member, 0);
    if (g->modified)
        make_modified_rotation(g, member, a.re, b.re);
    else if (is_complex(g->a.type))
        make_complex_rotation(g, member, a, b);
    else
        make_real_rotation(g, member, a.re, b.re);
}

#endif
