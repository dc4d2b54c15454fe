/* Sums of matrices, and rotations of vectors. */
#include "core/givens.h"
#include "cpu/kernels/gemm.h"
#include "cpu/kernels/runs.h"

/* ---- Sums ---- */

struct term {
    vector signs;
    const char *at; /* NULL if it is left out */
    int64_t step;
    struct number scalar;
};

INLINE vector term_of(vector v, const struct term *t) { return scaled(signed_by(v, t->signs), t->scalar); }

INLINE void sum_contiguous(bool has_b, bool streams, char *c, struct term a, struct term b, int64_t count)
{
#pragma GCC unroll 4
    for (int64_t at = 0; at < count * STORED_BYTES; at += LANES * STORED_BYTES) {
        const vector x = term_of(load_stored(a.at + at), &a), v = has_b ? x + term_of(load_stored(b.at + at), &b) : x;
        if (IS_HALF)
            store_some_stored(c + at, v, LANES);
        else if (streams)
            stream_words(c + at, (floats)v);
        else
            store(c + at, v);
    }
}

INLINE void sum_some(char *c, int64_t step, const struct term *a, const struct term *b, int64_t first, int64_t end)
{
    EACH_VECTOR (i, count, first, end) {
        const vector x = a->at ? term_of(gather(a->at + i * a->step, a->step, (int)count), a) : (vector){0};
        scatter(c + i * step, step, b->at ? x + term_of(gather(b->at + i * b->step, b->step, (int)count), b) : x,
                (int)count);
    }
}

INLINE struct number term_number(const struct term *t, int64_t i)
{
    const struct number x = number_at(t->at + i * t->step);
    return scaled_number((struct number){x.re, x.im * t->signs[PARTS - 1]}, t->scalar);
}

/* Elements that lie apart are quicker one by one than gathered. */
static void sum_scattered(char *c, int64_t step, struct term a, struct term b, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        const struct number x = term_number(&a, i), y = b.at ? term_number(&b, i) : (struct number){-0.0F, -0.0F};
        put_number(c + i * step, sum_of_numbers(x, y));
    }
}

/* A lone term is `a`. With `past_cache`, an output that is not an input bypasses the caches. */
INLINE void sum_run(char *c, int64_t step, const struct term *a, const struct term *b, int64_t count, bool past_cache)
{
    const bool is_contiguous = step == STORED_BYTES && a->step == step && (!b->at || b->step == step);
    if (!IS_HALF && a->at && !is_contiguous) {
        sum_scattered(c, step, *a, *b, count);
        return;
    }
    int64_t done = 0;
    if (count >= LANES && a->at && is_contiguous) {
        const bool streams = past_cache && c != a->at && (!b->at || c != b->at) && (uintptr_t)c % CACHE_LINE == 0;
        done = count / LANES * LANES;
        if (streams)
            b->at ? sum_contiguous(true, true, c, *a, *b, done) : sum_contiguous(false, true, c, *a, *b, done);
        else
            b->at ? sum_contiguous(true, false, c, *a, *b, done) : sum_contiguous(false, false, c, *a, *b, done);
    }
    sum_some(c, step, a, b, done, count);
}

/* One member's operand, as its columns are read. */
struct source {
    struct term term;
    int64_t col_step;
};

INLINE struct source source_of(const struct view *v, int64_t member, struct scalar scalar, bool is_read)
{
    const struct term term = {signs_for(v->conjugate), is_read ? member_address(v, member) : NULL,
                              v->row_stride * STORED_BYTES, number_of(scalar)};
    return (struct source){term, v->col_stride * STORED_BYTES};
}

INLINE struct term term_at(const struct source *s, int64_t row, int64_t col)
{
    struct term term = s->term;
    term.at = term.at ? term.at + row * term.step + col * s->col_step : NULL;
    return term;
}

INLINE void copy_run(char *to, int64_t to_step, const char *from, int64_t from_step, bool conjugate, int64_t count)
{
    if (to_step == STORED_BYTES && from_step == STORED_BYTES && !(IS_COMPLEX && conjugate)) {
        memmove(to, from, count * STORED_BYTES);
        return;
    }
    for (int64_t i = 0; i < count; i++)
        if (IS_COMPLEX)
            put_number(to + i * to_step, conjugate_if(conjugate, number_at(from + i * from_step)));
        else
            memcpy(to + i * to_step, from + i * from_step, STORED_BYTES);
}

/* A column of a structured A is stored in part, and the rest is mirrored or zero. */
static void expand_block(const struct matrix_sum *p, const struct block *block, int64_t member)
{
    static const char zero[STORED_BYTES];
    const struct structure *s = &p->shape;
    const int64_t step = p->c.row_stride * STORED_BYTES, down = p->a.row_stride * STORED_BYTES,
                  across = p->a.col_stride * STORED_BYTES;
    const int64_t top = block->row, bottom = top + block->rows;
    const char *a = member_address(&p->a, member);
    for (int64_t j = block->col; j < block->col + block->cols; j++) {
        char *column = element_address(&p->c, member, 0, j);
        const struct rows held = stored_part(s, j, top, bottom, false),
                          rest[] = {{top, held.first}, {held.end, bottom}};
        copy_run(column + held.first * step, step, a + held.first * down + j * across, down, p->a.conjugate,
                 held.end - held.first);
        UNROLL (side, 2) {
            const int64_t i = rest[side].first, count = rest[side].end - i;
            if (s->mirrored)
                copy_run(column + i * step, step, a + j * down + i * across, across, p->a.conjugate != s->hermitian,
                         count);
            else if (step == STORED_BYTES)
                memset(column + i * step, 0, count * STORED_BYTES);
            else
                copy_run(column + i * step, step, zero, 0, false, count);
        }
        if ((s->unit || s->hermitian) && j >= top && j < bottom)
            store_some_stored(column + j * step,
                              splat_number((struct number){s->unit ? 1 : number_at(column + j * step).re, 0}), 1);
    }
}

INLINE void sum_tile(const struct matrix_sum *p, char *c, struct source a, struct source b, struct block tile,
                     bool past_cache)
{
    const int64_t step = p->c.row_stride * STORED_BYTES;
    for (int64_t j = tile.col; j < tile.col + tile.cols; j++) {
        const struct rows rows = {p->part == LOWER ? max64(tile.row, j) : tile.row,
                                  min64(tile.row + tile.rows, p->part == UPPER ? j + 1 : p->m)};
        char *column = c + j * p->c.col_stride * STORED_BYTES;
        const struct term x = term_at(&a, rows.first, j), y = term_at(&b, rows.first, j);
        sum_run(column + rows.first * step, step, &x, &y, rows.end - rows.first, past_cache);
    }
}

enum { TURNED_ROWS = 128, TURNED_COLS = 2048 / ELEMENT_BYTES, TURNED_PITCH = TURNED_ROWS + LANES };

static bool is_turned(const struct matrix_sum *p, const struct source *s)
{
    return !IS_HALF && s->term.at && s->col_step == STORED_BYTES && s->term.step != STORED_BYTES &&
           p->n >= max64(LANES / 2, 2);
}

/* A tile of a transposed operand is turned in registers, into scratch. */
static struct source straightened(const struct matrix_sum *p, struct source s, struct block tile, char *room)
{
    if (!is_turned(p, &s))
        return s;
    VARIANT(pack_lines)(
        room, (struct slab){term_at(&s, tile.row, tile.col).at, tile.cols, tile.rows, s.col_step, s.term.step},
        TURNED_PITCH);
    s.term.step = STORED_BYTES;
    s.col_step = TURNED_PITCH * ELEMENT_BYTES;
    s.term.at = room - tile.row * s.term.step - tile.col * s.col_step;
    return s;
}

void VARIANT(matrix_sum)(const void *problem, const struct block *block, void *scratch)
{
    const struct matrix_sum *p = problem;
    const bool past_cache = is_past_cache((double)p->m * (double)p->n * (double)p->batch * STORED_BYTES);
    const int64_t bottom = block->row + block->rows, right = block->col + block->cols;
    for (int64_t member = block->member; member < block->member + block->members; member++) {
        if (p->shape.banded) {
            expand_block(p, block, member);
            continue;
        }
        const struct scalar alpha = resolved(&p->alpha, member), beta = resolved(&p->beta, member);
        const bool has_a = p->scales_by_zero || !known_to_be(&alpha, 0), has_b = !known_to_be(&beta, 0);
        const struct source a = has_a ? source_of(&p->a, member, alpha, true) : source_of(&p->b, member, beta, has_b);
        const struct source b = source_of(&p->b, member, beta, has_a && has_b);
        char *c = member_address(&p->c, member);
        if (!is_turned(p, &a) && !is_turned(p, &b)) {
            sum_tile(p, c, a, b, *block, past_cache);
            continue;
        }
        for (int64_t j = block->col; j < right; j += TURNED_COLS) {
            for (int64_t i = block->row; i < bottom; i += TURNED_ROWS) {
                const struct block tile = {i, min64(TURNED_ROWS, bottom - i), j, min64(TURNED_COLS, right - j), member,
                                           1};
                sum_tile(p, c, straightened(p, a, tile, scratch), straightened(p, b, tile, (char *)scratch + (1 << 20)),
                         tile, past_cache);
            }
        }
    }
    if (past_cache)
        finish_streaming();
}

/* ---- Rotations ---- */

INLINE void rotate_run(bool swaps, const struct mixing *h, char *xs, int64_t x_step, char *ys, int64_t y_step,
                       int count, int64_t first, int64_t end)
{
    const struct number xy = {(real)h->xy_re, (real)h->im}, yx = {(real)h->yx_re, (real)h->im};
    const vector xx = splat((real)h->xx), yy = splat((real)h->yy);
    for (int64_t i = first; i < end; i += count) {
        const vector x = gather(xs + i * x_step, x_step, count), y = gather(ys + i * y_step, y_step, count);
        scatter(ys + i * y_step, y_step, swaps ? x : madd(y, yy, scaled(x, yx)), count);
        scatter(xs + i * x_step, x_step, swaps ? y : madd(x, xx, scaled(y, xy)), count);
    }
}

void VARIANT(rotation)(const void *problem, const struct block *block, void *)
{
    const struct rotation *r = problem;
    const int64_t x_step = r->x.row_stride * STORED_BYTES, y_step = r->y.row_stride * STORED_BYTES;
    const int64_t end = block->row + block->rows,
                  rest = x_step == STORED_BYTES && y_step == STORED_BYTES ? end - block->rows % LANES : block->row;
    const bool swaps = r->kind == ROTATION_SWAP;
    for (int64_t member = block->member; member < block->member + block->members; member++) {
        const struct mixing h = mixing_of(r, member);
        if (h.idle)
            continue;
        char *xs = member_address(&r->x, member), *ys = member_address(&r->y, member);
        rotate_run(swaps, &h, xs, STORED_BYTES, ys, STORED_BYTES, LANES, block->row, rest);
        rotate_run(swaps, &h, xs, x_step, ys, y_step, 1, rest, end); /* with an increment of 0, it is a recurrence */
    }
}
