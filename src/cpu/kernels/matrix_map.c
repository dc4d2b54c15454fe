/* Matrix maps. Each kind multiplies by a vector that runs down the columns, or one that runs along the rows, or both.
 * Short columns that lie end to end share a vector; others take a few vectors each, or a loop. */
#include "cpu/kernels/variant.h"

enum { STRIP_VECTORS = 128, FEW_VECTORS = 4, LEAD_BYTES = 1024 };

/* One member's part of a block. `down` and `along` are the two vectors. Strides are in bytes. */
struct operands {
    const char *a, *down, *along;
    char *c;
};

struct shape {
    int64_t rows, cols, a_col, c_col, down_step, along_step;
    struct factor alpha;
    vector along_signs; /* of the imaginary parts of a factor taken from `along` */
    bool past_cache;
};

INLINE bool has_down(enum map_kind kind) { return kind == MAP_RANK1 || kind == MAP_SCALE_ROWS; }
INLINE bool has_along(enum map_kind kind) { return kind == MAP_RANK1 || kind == MAP_SCALE_COLUMNS; }

INLINE vector gather(const char *from, int64_t step, int count)
{
    if (step == ELEMENT_BYTES)
        return load_some(from, count);
    char elements[VECTOR_BYTES] = {0};
    for (int i = 0; i < count; i++)
        memcpy(elements + i * ELEMENT_BYTES, from + i * step, ELEMENT_BYTES);
    return load(elements);
}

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

/* Columns of `vectors` vectors, the last with `last_rows` elements. With a constant count, `down` stays in registers.
 */
INLINE void map_columns(enum map_kind kind, const struct shape *s, struct operands o, int vectors, int last_rows,
                        bool streams)
{
    vector down[STRIP_VECTORS];
    const int last = vectors - 1;
    for (int i = 0; has_down(kind) && i < vectors; i++)
        down[i] =
            prepared(kind, s, gather(o.down + i * LANES * s->down_step, s->down_step, i < last ? LANES : last_rows));
    if (!has_down(kind))
        down[0] = (vector){0};

    for (int64_t j = 0; j < s->cols; j++, o.a += s->a_col, o.c += s->c_col, o.along += s->along_step) {
        const struct factor along = column_factor(kind, s, o.along);
        const vector tail =
            mapped(kind, load_some(o.a + last * VECTOR_BYTES, last_rows), down[has_down(kind) * last], along);
#pragma GCC unroll 4
        for (int i = 0; i < last; i++) {
            const vector v = mapped(kind, load(o.a + i * VECTOR_BYTES), down[has_down(kind) * i], along);
            if (streams)
                stream_words(o.c + i * VECTOR_BYTES, (floats)v);
            else
                store(o.c + i * VECTOR_BYTES, v);
        }
        if (streams && last_rows == LANES)
            stream_words(o.c + last * VECTOR_BYTES, (floats)tail);
        else
            store_some(o.c + last * VECTOR_BYTES, tail, last_rows);
    }
}

/* Where several columns share a vector: the words of `down` and of `along` that each of its words needs. */
struct spread {
    int columns;
    ints down, along;
};

static struct spread spread_of(int rows)
{
    struct spread spread = {.columns = LANES / rows};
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

INLINE void map_short_columns(enum map_kind kind, const struct shape *s, struct operands o, const struct spread *spread)
{
    vector down = {0};
    if (has_down(kind))
        down =
            prepared(kind, s, (vector)permute_words((floats)gather(o.down, s->down_step, (int)s->rows), spread->down));
    for (int64_t j = 0; j < s->cols; j += spread->columns) {
        const int columns = (int)min64(spread->columns, s->cols - j), count = columns * (int)s->rows;
        struct factor along = s->alpha;
        if (has_along(kind)) {
            const floats few = (floats)gather(o.along + j * s->along_step, s->along_step, columns);
            along = factor_of((vector)permute_words(few, spread->along));
            along.im *= s->along_signs * splat_parts(-1, 1);
        }
        store_some(o.c + j * s->c_col, mapped(kind, load_some(o.a + j * s->c_col, count), down, along), count);
    }
}

/* `vectors` is the height of a column if it is a constant, 0 for short columns, and -1 for any height. */
INLINE void map_members(enum map_kind kind, int vectors, const struct matrix_map *map, const struct block *block,
                        const struct shape *shape)
{
    const struct shape s = *shape;
    const struct view a = kind == MAP_RANK1 ? map->c : map->a, c = map->c;
    const struct view down = kind == MAP_RANK1 ? map->a : map->b, along = map->b;
    const struct spread spread = vectors == 0 ? spread_of((int)s.rows) : (struct spread){0};
    const int last_rows = (int)((s.rows - 1) % LANES) + 1;

    for (int64_t member = block->member, end = member + block->members; member < end; member++) {
        struct operands o = {.a = member_address(&a, member) + block->row * ELEMENT_BYTES + block->col * s.a_col,
                             .c = member_address(&c, member) + block->row * ELEMENT_BYTES + block->col * s.c_col};
        o.down = has_down(kind) ? member_address(&down, member) + block->row * s.down_step : o.a;
        o.along = has_along(kind) ? member_address(&along, member) + block->col * s.along_step : o.a;
        const bool streams = kind != MAP_RANK1 && s.past_cache && o.c != o.a && (uintptr_t)o.c % CACHE_LINE == 0;
        if (vectors == 0) {
            map_short_columns(kind, &s, o, &spread);
        } else if (vectors > 0 && streams) {
            map_columns(kind, &s, o, vectors, last_rows, true);
        } else if (vectors > 0) {
            map_columns(kind, &s, o, vectors, last_rows, false);
        }
        for (int64_t left = vectors < 0 ? s.rows : 0; left > 0; left -= STRIP_VECTORS * LANES) {
            const int rows = (int)min64(left, STRIP_VECTORS * LANES), count = (rows + LANES - 1) / LANES;
            if (streams)
                map_columns(kind, &s, o, count, rows - (count - 1) * LANES, true);
            else
                map_columns(kind, &s, o, count, rows - (count - 1) * LANES, false);
            o.a += STRIP_VECTORS * VECTOR_BYTES;
            o.c += STRIP_VECTORS * VECTOR_BYTES;
            o.down += STRIP_VECTORS * LANES * s.down_step;
        }
    }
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
        .past_cache = past_cache && c_col % CACHE_LINE == 0 && block->rows * ELEMENT_BYTES >= CACHE_LINE,
    };
    const bool share_vectors = 2 * s.rows <= LANES && s.a_col == s.rows * ELEMENT_BYTES && s.c_col == s.a_col;
    switch (kind == MAP_SCALE ? -1 : share_vectors ? 0 : ceil_div(s.rows, LANES)) {
    case 0: map_members(kind, 0, map, block, &s); break;
    case 1: map_members(kind, 1, map, block, &s); break;
    case 2: map_members(kind, 2, map, block, &s); break;
    case 3: map_members(kind, 3, map, block, &s); break;
    case FEW_VECTORS: map_members(kind, FEW_VECTORS, map, block, &s); break;
    default: map_members(kind, -1, map, block, &s);
    }
    if (s.past_cache)
        finish_streaming();
}

void VARIANT(matrix_map)(const struct matrix_map *map, const struct block *block, bool past_cache)
{
    switch (map->kind) {
    case MAP_RANK1: map_block(MAP_RANK1, map, block, past_cache); break;
    case MAP_SCALE_ROWS: map_block(MAP_SCALE_ROWS, map, block, past_cache); break;
    case MAP_SCALE_COLUMNS: map_block(MAP_SCALE_COLUMNS, map, block, past_cache); break;
    case MAP_SCALE: map_block(MAP_SCALE, map, block, past_cache); break;
    }
}
