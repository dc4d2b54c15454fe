/* What the devices have in common for a matrix_sum. */
#ifndef OUTCROP_MATRIX_SUM_H
#define OUTCROP_MATRIX_SUM_H

#include "core/operation.h"

/* The same sum, transposed if that makes C's columns contiguous, or as one column if they all lie end to end. */
static inline struct matrix_sum down_columns(struct matrix_sum p)
{
    struct view *views[] = {&p.a, &p.b, &p.c};
    if (p.n > 1 && (p.m == 1 || (p.c.row_stride != 1 && p.c.col_stride == 1))) {
        const int64_t m = p.m, below = p.shape.below;
        p.m = p.n, p.n = m;
        p.shape.below = p.shape.above, p.shape.above = below;
        p.part = -p.part;
        for (int i = 0; i < 3; i++)
            *views[i] = transposed_view(*views[i]);
    }
    bool end_to_end = !p.shape.banded && p.part == WHOLE;
    for (int i = 0; i < 3; i++)
        end_to_end &= !views[i]->base || views[i]->col_stride == p.m * views[i]->row_stride;
    if (end_to_end)
        p.m *= p.n, p.n = 1;
    return p;
}

static inline bool converts(const struct matrix_sum *p)
{
    return p->c.type >= ELEMENT_COUNT || p->a.type != p->c.type || (p->b.base && p->b.type != p->c.type);
}

/* One element of a sum that converts, in double precision. Such a sum has no structure. */
SHARED_INLINE void convert_element(const struct matrix_sum *p, int64_t member, int64_t row, int64_t col)
{
    if (!in_triangle(p->part, row, col))
        return;
    double re = 0, im = 0;
    for (int term = 0; term < 2; term++) {
        const struct view *v = term ? &p->b : &p->a;
        const struct scalar s = resolved(term ? &p->beta : &p->alpha, member);
        if (known_to_be(&s, 0))
            continue;
        struct scalar x = read_scalar(v->type, address_in(v, member, row, col));
        x.im = v->conjugate ? -x.im : x.im;
        re += s.re * x.re - (s.im != 0 ? s.im * x.im : 0);
        im += s.re * x.im + (s.im != 0 ? s.im * x.re : 0);
    }
    write_scalar(p->c.type, address_in(&p->c, member, row, col), re, im);
}

#endif
