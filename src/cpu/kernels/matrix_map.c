/* Matrix maps. Each kind multiplies by a vector that runs down the columns, or one that runs along the rows, or both.
 * Short columns that lie end to end share a vector; others take a few vectors each, or a loop. */
#include "cpu/kernels/runs.h"

enum { STRIP_VECTORS = 256, FEW_VECTORS = 4, LEAD_BYTES = 2048 };

/* One member's part of a block. `down` and `along` are the two vectors. Strides are in bytes. */
struct operands {
    const char *a, *down, *along;
    char *c;
};

struct shape {
    struct factor alpha;
    vector along_signs; /* of the imaginary parts of a factor taken from `along` */
    int64_t rows, cols, a_col, c_col, down_step, along_step;
    bool past_cache;
};

INLINE bool has_down(enum map_kind kind) { return kind == MAP_RANK1 || kind == MAP_SCALE_ROWS; }
INLINE bool has_along(enum map_kind kind) { return kind == MAP_RANK1 || kind == MAP_SCALE_COLUMNS; }

/* A rank-1 update folds alpha into the vector that runs down. */
INLINE vector prepared(enum map_kind kind, const struct shape *s, vector down)
{
    return kind == MAP_RANK1 ? times(down, s->alpha) : down;
}

INLINE vector mapped(enum map_kind kind, vector a, vector down, struct factor along)
{
    return kind == MAP_RANK1 ? times_plus(down, along, a) : times(a, kind == MAP_SCALE_ROWS ? factor_of(down) : along);
}

INLINE struct factor column_factor(enum map_kind kind, const struct shape *s, const char *along)
{
    if (!has_along(kind))
        return s->alpha;
    return (struct factor){splat(((const real *)along)[0]), splat(((const real *)along)[PARTS - 1]) * s->along_signs};
}

/* With `streams`, the data is too large for the caches. An update in place then prefetches, and the rest bypass them.
 */
INLINE void put(enum map_kind kind, char *to, vector v, bool streams)
{
    if (streams && kind == MAP_RANK1)
        __builtin_prefetch(to + LEAD_BYTES);
    if (streams && kind != MAP_RANK1)
        stream_words(to, (floats)v);
    else
        store(to, v);
}

/* Columns of `vectors` vectors. The last ends with the column, and so overlaps the one before: it is loaded first, and
 * gives the same values there. That needs no masks, which make the next column's loads wait. With a constant count,
 * `down` stays in registers. */
INLINE void map_columns(enum map_kind kind, const struct shape *s, struct operands o, int vectors, int rows,
                        bool streams)
{
    vector down[STRIP_VECTORS + 1], last_down = {0};
    const int last = vectors - 1, last_row = rows - LANES;
    for (int i = 0; has_down(kind) && i < last; i++)
        down[i] = prepared(kind, s, gather(o.down + i * LANES * s->down_step, s->down_step, LANES));
    if (has_down(kind))
        last_down = prepared(kind, s, gather(o.down + last_row * s->down_step, s->down_step, LANES));

    for (int64_t j = 0; j < s->cols; j++, o.a += s->a_col, o.c += s->c_col, o.along += s->along_step) {
        const struct factor along = column_factor(kind, s, o.along);
        const vector tail = mapped(kind, load(o.a + last_row * ELEMENT_BYTES), last_down, along);
#pragma GCC unroll 4
        for (int i = 0; i < last; i++)
            put(kind, o.c + i * VECTOR_BYTES,
                mapped(kind, load(o.a + i * VECTOR_BYTES), has_down(kind) ? down[i] : last_down, along), streams);
        put(kind, o.c + last_row * ELEMENT_BYTES, tail, streams);
    }
}

INLINE void map_tall_columns(enum map_kind kind, const struct shape *s, struct operands o, bool streams)
{
    for (int64_t left = s->rows, rows = 0; left > 0; left -= rows) {
        rows = left <= (STRIP_VECTORS + 1) * LANES ? left : STRIP_VECTORS * LANES; /* never leave part of a vector */
        map_columns(kind, s, o, (int)ceil_div(rows, LANES), (int)rows, streams);
        o.a += rows * ELEMENT_BYTES;
        o.c += rows * ELEMENT_BYTES;
        o.down += rows * s->down_step;
    }
}

/* Columns shorter than a vector share one if they lie end to end. These are the words of `down` and of `along` that
 * each of its words needs. */
struct spread {
    int columns;
    ints down, along;
};

static struct spread spread_of(const struct shape *s)
{
    const int rows = (int)s->rows;
    struct spread spread = {.columns = s->a_col == rows * ELEMENT_BYTES && s->c_col == s->a_col ? LANES / rows : 1};
    for (int word = 0, row = 0, col = 0; word < WORDS; word++) {
        spread.down[word] = row * ELEMENT_WORDS + word % ELEMENT_WORDS;
        spread.along[word] = col * ELEMENT_WORDS + word % ELEMENT_WORDS;
        if (word % ELEMENT_WORDS == ELEMENT_WORDS - 1 && ++row == rows) {
            row = 0;
            col++;
        }
    }
    return spread;
}

/* A masked store that is put off until the next vector has been loaded, since a load within its reach would wait for
 * it. */
struct pending {
    vector v;
    char *to;
    int count;
};

INLINE void map_vector(enum map_kind kind, const struct shape *s, struct operands o, const struct spread *spread,
                       vector down, int columns, bool whole, struct pending *pending)
{
    struct factor along = s->alpha;
    if (has_along(kind)) {
        along = factor_of((vector)permute_words((floats)gather(o.along, s->along_step, columns), spread->along));
        along.im *= s->along_signs * splat_parts(-1, 1);
    }
    const int count = columns * (int)s->rows;
    if (whole) {
        store(o.c, mapped(kind, load(o.a), down, along));
        return;
    }

    const vector v = mapped(kind, load_some(o.a, count), down, along);
    store_some(pending->to, pending->v, pending->count);
    *pending = (struct pending){v, o.c, count};
}

/* With `whole`, the columns fill every vector. */
INLINE void map_short_columns(enum map_kind kind, const struct shape *s, struct operands o, const struct spread *spread,
                              bool whole, struct pending *pending)
{
    vector down = {0};
    if (has_down(kind))
        down =
            prepared(kind, s, (vector)permute_words((floats)gather(o.down, s->down_step, (int)s->rows), spread->down));
    int64_t left = s->cols;
    for (; left >= spread->columns; left -= spread->columns) {
        map_vector(kind, s, o, spread, down, spread->columns, whole, pending);
        o.a += spread->columns * s->a_col;
        o.c += spread->columns * s->c_col;
        o.along += spread->columns * s->along_step;
    }
    if (!whole && left)
        map_vector(kind, s, o, spread, down, (int)left, false, pending);
}

/* The height of a column: a constant count of vectors, or one of these. */
enum { SHORT_WHOLE = -2, SHORT = -1, TALL = 0 };

INLINE void map_members(enum map_kind kind, int height, bool tables, const struct matrix_map *map,
                        const struct block *block, const struct shape *shape)
{
    const struct shape s = *shape;
    const struct cursor a = cursor_at(&map->a, block->member, block->row, block->col),
                        b = cursor_at(&map->b, block->member, block->row, block->col),
                        c = cursor_at(&map->c, block->member, block->row, block->col);
    const struct spread spread = height <= SHORT ? spread_of(&s) : (struct spread){0};
    struct pending pending = {.to = address_of(c, tables, 0)};
    for (int64_t member = 0, members = block->members; member < members; member++) {
        struct operands o = {.a = address_of(a, tables, member), .c = address_of(c, tables, member)};
        o.along = address_of(b, tables, member);
        o.down = kind == MAP_RANK1 ? o.a : o.along;
        o.a = kind == MAP_RANK1 ? o.c : o.a;
        const bool streams = s.past_cache && (kind == MAP_RANK1 || (o.c != o.a && (uintptr_t)o.c % CACHE_LINE == 0));
        if (height <= SHORT)
            map_short_columns(kind, &s, o, &spread, height == SHORT_WHOLE, &pending);
        else if (height == TALL)
            streams ? map_tall_columns(kind, &s, o, true) : map_tall_columns(kind, &s, o, false);
        else
            streams ? map_columns(kind, &s, o, height, (int)s.rows, true)
                    : map_columns(kind, &s, o, height, (int)s.rows, false);
    }
    if (height == SHORT)
        store_some(pending.to, pending.v, pending.count);
}

INLINE void map_batch(enum map_kind kind, int height, const struct matrix_map *map, const struct block *block,
                      const struct shape *s)
{
    if (map->c.is_table) /* then all three are */
        map_members(kind, height, true, map, block, s);
    else
        map_members(kind, height, false, map, block, s);
}

INLINE void map_block(enum map_kind kind, const struct matrix_map *map, const struct block *block, bool past_cache)
{
    const int64_t c_col = map->c.col_stride * ELEMENT_BYTES;
    const struct shape s = {
        .rows = block->rows,
        .cols = block->cols,
        .a_col = kind == MAP_RANK1 ? c_col : map->a.col_stride * ELEMENT_BYTES,
        .c_col = c_col,
        .down_step = (kind == MAP_RANK1 ? map->a : map->b).row_stride * ELEMENT_BYTES,
        .along_step = map->b.col_stride * ELEMENT_BYTES,
        .alpha = factor_of_parts((real)map->alpha.re, (real)map->alpha.im),
        .along_signs = map->b.conjugate ? splat_parts(1, -1) : splat_parts(-1, 1),
        .past_cache = past_cache && (kind == MAP_RANK1 || (c_col | block->rows * ELEMENT_BYTES) % CACHE_LINE == 0),
    };
    const bool end_to_end = s.a_col == s.rows * ELEMENT_BYTES && s.c_col == s.a_col;
    const bool whole = s.rows < LANES && end_to_end && LANES % s.rows == 0 && s.rows * s.cols % LANES == 0;
    switch (s.rows < LANES ? SHORT - whole : ceil_div(s.rows, LANES)) {
    case SHORT_WHOLE: map_batch(kind, SHORT_WHOLE, map, block, &s); break;
    case SHORT: map_batch(kind, SHORT, map, block, &s); break;
    case 1: map_batch(kind, 1, map, block, &s); break;
    case 2: map_batch(kind, 2, map, block, &s); break;
    case FEW_VECTORS: map_batch(kind, FEW_VECTORS, map, block, &s); break;
    default: map_batch(kind, TALL, map, block, &s);
    }
    if (s.past_cache)
        finish_streaming();
}

void VARIANT(matrix_map)(const void *problem, const struct block *block, void *)
{
    const struct matrix_map *map = problem;
    const bool past_cache = is_past_cache((double)map->m * (double)map->n * (double)map->batch * ELEMENT_BYTES);
    switch (map->kind) {
    case MAP_RANK1: map_block(MAP_RANK1, map, block, past_cache); break;
    case MAP_SCALE_ROWS: map_block(MAP_SCALE_ROWS, map, block, past_cache); break;
    case MAP_SCALE_COLUMNS: map_block(MAP_SCALE_COLUMNS, map, block, past_cache); break;
    }
}
