/* Runs of elements, at any step. Steps are in bytes, and counts in elements. */
#ifndef OUTCROP_CPU_RUNS_H
#define OUTCROP_CPU_RUNS_H

#include "cpu/kernels/variant.h"

/* `count` is the rest of the run, from element i. */
#define EACH_VECTOR(i, count, first, end)                                                                              \
    for (int64_t i = (first), count; (count = min64((end) - (i), LANES)) > 0; (i) += LANES)

static inline vector gather_strided(const char *from, int64_t step, int count)
{
    char elements[VECTOR_BYTES] = {0};
    for (int i = 0; i < count; i++)
        memcpy(elements + i * STORED_BYTES, from + i * step, STORED_BYTES);
    return load_stored(elements);
}

INLINE vector gather(const char *from, int64_t step, int count)
{
    if (count == LANES && step == STORED_BYTES)
        return load_stored(from);
    return __builtin_expect(step == STORED_BYTES || count == 1, 1) ? load_some_stored(from, count)
                                                                   : gather_strided(from, step, count);
}

static inline void scatter_strided(char *to, int64_t step, vector v, int count)
{
    char elements[VECTOR_BYTES];
    store_some_stored(elements, v, LANES);
    for (int i = 0; i < count; i++)
        memcpy(to + i * step, elements + i * STORED_BYTES, STORED_BYTES);
}

INLINE void scatter(char *to, int64_t step, vector v, int count)
{
    if (!IS_HALF && count == LANES && step == STORED_BYTES)
        store(to, v);
    else if (__builtin_expect(step == STORED_BYTES || count == 1, 1))
        store_some_stored(to, v, count);
    else
        scatter_strided(to, step, v, count);
}

/* ---- Single elements ---- */

struct number {
    real re, im;
};

INLINE struct number number_at(const void *p)
{
    if (IS_HALF)
        return (struct number){load_some_stored(p, 1)[0], 0};
    return (struct number){((const real *)p)[0], IS_COMPLEX ? ((const real *)p)[PARTS - 1] : 0};
}

INLINE struct number number_of(struct scalar s) { return (struct number){(real)s.re, IS_COMPLEX ? (real)s.im : 0}; }
INLINE struct number conjugate_if(bool flip, struct number x) { return (struct number){x.re, flip ? -x.im : x.im}; }
INLINE struct factor factor_for(struct number x) { return factor_of_parts(x.re, x.im); }
INLINE bool is_zero(struct number x) { return x.re == 0 && x.im == 0; }

INLINE void put_number(void *p, struct number x)
{
    ((real *)p)[PARTS - 1] = x.im;
    ((real *)p)[0] = x.re;
}

INLINE void add_number(char *sum, struct number x)
{
    ((real *)sum)[0] += x.re;
    if (IS_COMPLEX)
        ((real *)sum)[PARTS - 1] += x.im;
}

INLINE struct number product_of(struct number x, struct number y)
{
    if (!IS_COMPLEX)
        return (struct number){x.re * y.re, 0};
    return (struct number){x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
}

INLINE struct number sum_of_numbers(struct number x, struct number y)
{
    return (struct number){x.re + y.re, IS_COMPLEX ? x.im + y.im : 0};
}

/* It fuses only in the files where the compiler may. */
INLINE struct number plus_product(struct number sum, struct number x, struct number y)
{
    return sum_of_numbers(sum, product_of(x, y));
}

/* As `scaled`. */
INLINE struct number scaled_number(struct number x, struct number s)
{
    return IS_COMPLEX && s.im != 0 ? product_of(x, s) : (struct number){x.re * s.re, x.im * s.re};
}

INLINE void swap_elements(char *x, char *y)
{
    char kept[STORED_BYTES];
    memcpy(kept, x, STORED_BYTES);
    memmove(x, y, STORED_BYTES);
    memcpy(y, kept, STORED_BYTES);
}

/* ---- Whole vectors ---- */

typedef typeof((vector){0} > (vector){0}) lane_mask;

INLINE vector choose(lane_mask first, vector x, vector y)
{
    return (vector)((first & (lane_mask)x) | (~first & (lane_mask)y));
}
INLINE vector absolute(vector v) { return (vector)((lane_mask)v & ~(lane_mask)splat(-0.0F)); }
INLINE vector splat_number(struct number x) { return IS_COMPLEX ? splat_parts(x.re, x.im) : splat(x.re); }
INLINE vector signs_for(bool conjugate) { return IS_COMPLEX && conjugate ? splat_parts(1, -1) : splat(1); }
INLINE vector signed_by(vector v, vector signs) { return IS_COMPLEX ? v * signs : v; }

/* |re| + |im|, in both parts. */
INLINE vector magnitudes(vector v) { return IS_COMPLEX ? absolute(v) + swap_parts(absolute(v)) : absolute(v); }

/* A scalar with no imaginary part is applied as a real one, so that 0 times an infinite part makes no NaN. */
INLINE vector scaled(vector v, struct number s) { return IS_COMPLEX && s.im != 0 ? times(v, factor_for(s)) : v * s.re; }

/* x / y, with no overflow in the square of a complex y. */
INLINE vector quotient(vector x, vector y)
{
    if (!IS_COMPLEX)
        return x / y;
    const vector size = magnitudes(y), unit = y / size, squares = unit * unit;
    return times(x, factor_of(unit * signs_for(true))) / ((squares + swap_parts(squares)) * size);
}

INLINE vector reciprocal(vector y) { return quotient(splat_number((struct number){1, 0}), y); }

/* Every element becomes the sum of them all. */
INLINE vector sum_of_lanes(vector v)
{
    UNROLL (stage, __builtin_ctz(LANES))
        v += (vector)permute_words((floats)v, word_numbers() ^ (ELEMENT_WORDS << stage));
    return v;
}

INLINE struct number first_of(vector v) { return (struct number){v[0], IS_COMPLEX ? v[1] : 0}; }

/* A sum of products. A complex one is kept as two sums of real products, and signs wait until the end. */
struct dot {
    vector straight, crossed;
};

INLINE void add_product(struct dot *dot, vector x, vector y)
{
    dot->straight = madd(x, y, dot->straight);
    if (IS_COMPLEX)
        dot->crossed = madd(x, swap_parts(y), dot->crossed);
}

INLINE struct number total_of(struct dot dot, bool conjugate_x)
{
    const vector straight = sum_of_lanes(dot.straight);
    if (!IS_COMPLEX)
        return first_of(straight);
    const vector crossed = sum_of_lanes(dot.crossed);
    const real sign = conjugate_x ? -1 : 1;
    return (struct number){straight[0] - sign * straight[1], crossed[0] + sign * crossed[1]};
}

/* ---- Contiguous runs of 32- or 64-bit types ---- */

/* y += factor x, where x is first multiplied by `signs`. */
INLINE void add_multiple(char *y, const char *x, vector signs, struct number factor, int64_t count)
{
    const struct factor f = factor_for(factor);
    int64_t at = 0;
    for (; count >= LANES; count -= LANES, at += VECTOR_BYTES)
        store(y + at, times_plus(signed_by(load(x + at), signs), f, load(y + at)));
    if (count > 0)
        store_some(y + at,
                   times_plus(signed_by(load_some(x + at, (int)count), signs), f, load_some(y + at, (int)count)),
                   (int)count);
}

INLINE struct number dot_of(const char *x, const char *y, bool conjugate_x, int64_t count)
{
    struct dot dots[4] = {0};
    int64_t i = 0;
    for (; i + 4 * LANES <= count; i += 4 * LANES)
        UNROLL (u, 4)
            add_product(&dots[u], load_stored(x + (i + u * LANES) * STORED_BYTES),
                        load_stored(y + (i + u * LANES) * STORED_BYTES));
    EACH_VECTOR (j, some, i, count)
        add_product(&dots[0], load_some_stored(x + j * STORED_BYTES, (int)some),
                    load_some_stored(y + j * STORED_BYTES, (int)some));
    const struct dot all = {(dots[0].straight + dots[1].straight) + (dots[2].straight + dots[3].straight),
                            (dots[0].crossed + dots[1].crossed) + (dots[2].crossed + dots[3].crossed)};
    return total_of(all, conjugate_x);
}

/* Copies a run to contiguous memory, unless it is already that. */
static inline const char *contiguous(const char *from, int64_t step, int64_t count, char *room)
{
    if (step == STORED_BYTES)
        return from;
    for (int64_t i = 0; i < count; i++)
        memcpy(room + i * STORED_BYTES, from + i * step, STORED_BYTES);
    return room;
}

/* The rows of a column that are stored, within [first, end). With `strictly`, a triangle's diagonal is left out. */
struct rows {
    int64_t first, end;
};

INLINE struct rows stored_part(const struct structure *s, int64_t col, int64_t first, int64_t end, bool strictly)
{
    if (!s->banded)
        return (struct rows){first, end};
    first = clamp64(col - s->above + (strictly && s->above == 0), first, end);
    return (struct rows){first, clamp64(col + s->below + 1 - (strictly && s->below == 0), first, end)};
}

#endif
