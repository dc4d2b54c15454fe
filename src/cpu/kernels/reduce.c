/* The pieces of a reduction. */
#include "cpu/kernels/runs.h"

#include <float.h>

INLINE real sum_of_parts(vector v)
{
    const struct number sum = first_of(sum_of_lanes(v));
    return sum.re + sum.im;
}

INLINE real sum_of(bool squares, real scale, const char *x, int64_t count)
{
    vector sums[4] = {0};
    int64_t i = 0;
    for (; i + 4 * LANES <= count; i += 4 * LANES) {
        UNROLL (u, 4) {
            const vector v = load_stored(x + (i + u * LANES) * STORED_BYTES) * scale;
            sums[u] = squares ? madd(v, v, sums[u]) : sums[u] + absolute(v);
        }
    }
    EACH_VECTOR (j, some, i, count) {
        const vector v = load_some_stored(x + j * STORED_BYTES, (int)some) * scale;
        sums[0] = squares ? madd(v, v, sums[0]) : sums[0] + absolute(v);
    }
    return sum_of_parts((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

/* Scaling takes a second pass, and only if the plain sum has overflowed, or is so small that it may have lost terms. */
struct tally VARIANT(squares)(const char *x, int64_t count)
{
    const bool wide = sizeof(real) == 8;
    const real plain = sum_of(true, 1, x, count);
    if (!(plain > (wide ? DBL_MAX : FLT_MAX)) && !(plain < (wide ? 0x1p-900 : 0x1p-80)))
        return (struct tally){.re = plain};
    const int shift = (plain > 1 ? -1 : 1) * (wide ? NORM_SHIFT : 90);
    const double sum = sum_of(true, (real)ldexp(1, shift), x, count);
    return !wide       ? (struct tally){.re = ldexp(sum, -2 * shift)}
           : shift < 0 ? (struct tally){.im = sum}
                       : (struct tally){.small = sum};
}

INLINE vector keys_of(int kind, vector v)
{
    const vector size = magnitudes(v);
    return kind == REDUCE_LARGEST ? size : kind == REDUCE_LEAST ? -size : choose(size == 0, splat(1), splat(0));
}

/* Finds the greatest key first, and looks for its place only if it beats `best`. */
INLINE struct tally search_for(int kind, const char *x, int64_t count, double best)
{
    vector most[4] = {splat(-INFINITY), splat(-INFINITY), splat(-INFINITY), splat(-INFINITY)};
    int64_t i = 0;
    for (; i + 4 * LANES <= count; i += 4 * LANES) {
        UNROLL (u, 4) {
            const vector keys = keys_of(kind, load_stored(x + (i + u * LANES) * STORED_BYTES));
            most[u] = choose(keys > most[u], keys, most[u]);
        }
    }
    struct tally found = empty_tally(kind);
    if (i > 0) {
        UNROLL (u, 3)
            most[0] = choose(most[u + 1] > most[0], most[u + 1], most[0]);
        UNROLL (lane, LANES)
            found.re = most[0][lane * PARTS] > found.re ? most[0][lane * PARTS] : found.re;
    }
    const real greatest = (real)found.re;
    for (int64_t j = 0; greatest > best && j < i; j += LANES) {
        const vector keys = keys_of(kind, load_stored(x + j * STORED_BYTES));
        if (first_of(sum_of_lanes(choose(keys == greatest, splat(1), splat(0)))).re == 0)
            continue;
        for (found.index = j; keys[(found.index - j) * PARTS] != greatest;)
            found.index++;
        break;
    }
    EACH_VECTOR (j, some, i, count) {
        const vector keys = keys_of(kind, load_some_stored(x + j * STORED_BYTES, (int)some));
        for (int lane = 0; lane < some; lane++)
            found = keys[lane * PARTS] > found.re ? (struct tally){.re = keys[lane * PARTS], .index = j + lane} : found;
    }
    return found;
}

int64_t VARIANT(place_of_largest)(const char *x, int64_t count)
{
    return search_for(REDUCE_LARGEST, x, count, -INFINITY).index;
}

static struct tally dot_in_doubles(const real *x, const real *y, int64_t count)
{
    double sums[8] = {0};
    for (int64_t i = 0; i < count; i++)
        sums[i % 8] += (double)x[i] * y[i];
    return (struct tally){.re = ((sums[0] + sums[1]) + (sums[2] + sums[3])) +
                                ((sums[4] + sums[5]) + (sums[6] + sums[7]))};
}

static struct tally reduce_run(const struct reduction *r, const char *x, const char *y, int64_t count, double best)
{
    switch (r->kind) {
    case REDUCE_MAGNITUDES: return (struct tally){.re = sum_of(false, 1, x, count)};
    case REDUCE_NORM: return VARIANT(squares)(x, count);
    case REDUCE_LARGEST: return search_for(REDUCE_LARGEST, x, count, best);
    case REDUCE_LEAST: return search_for(REDUCE_LEAST, x, count, best);
    case REDUCE_FIRST_ZERO: return search_for(REDUCE_FIRST_ZERO, x, count, best);
    case REDUCE_DOT: break;
    }
    if (STORED_BYTES == 4 && r->result_type == ELEMENT_F64)
        return dot_in_doubles((const real *)x, (const real *)y, count);
    const struct number dot = dot_of(x, y, r->x.conjugate, count);
    return (struct tally){.re = dot.re, .im = dot.im};
}

struct tally VARIANT(reduce)(const struct reduction *r, int64_t member, int64_t first, int64_t end)
{
    enum { RUN_BYTES = 8192, RUN = RUN_BYTES / STORED_BYTES }; /* stays in the L1 cache for a second pass */
    alignas(CACHE_LINE) char rooms[2][RUN_BYTES];
    struct tally total = empty_tally(r->kind);
    for (int64_t i = first; i < end; i += RUN) {
        const int64_t count = min64(RUN, end - i);
        const char *x = contiguous(element_address(&r->x, member, i, 0), r->x.row_stride * STORED_BYTES, count,
                                   rooms[0]),
                   *y = x;
        if (r->kind == REDUCE_DOT)
            y = contiguous(element_address(&r->y, member, i, 0), r->y.row_stride * STORED_BYTES, count, rooms[1]);
        struct tally part = reduce_run(r, x, y, count, total.re);
        part.index += i;
        total = combined(r->kind, total, part);
    }
    return total;
}
