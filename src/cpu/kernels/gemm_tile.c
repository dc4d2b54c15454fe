/* One register tile, instantiated for every shape. It serves packed and unpacked operands alike.
 * A complex tile is a real one with twice the columns: A times each part of B, combined at the end. */
#include "cpu/kernels/gemm.h"

typedef vector tile_sums[TILE_COLUMNS][PARTS][TILE_VECTORS];

/* Hides a pointer's origin, or the compiler would keep one for each column of B and run out of registers. */
#define OPAQUE(pointer) __asm__("" : "+r"(pointer))

/* A run prefetches for itself, member by member. */
enum source { PACKED, IN_PLACE, IN_RUN };

INLINE void accumulate(tile_sums sums, int vectors, int columns, enum source source, struct tiles *t, const char *a,
                       const char *b, int last_rows)
{
    const int64_t a_step = t->a_step, b_step = t->b_step, b_col = t->b_col, ahead_step = t->ahead_step;
    const char *triple[] = {b, b + 3 * b_col, b + 6 * b_col}; /* an address can add 0, 1 or 2 times b_col for free */
    uintptr_t ahead = (uintptr_t)t->ahead[0] + t->ahead_at;   /* only prefetched, so it may lie anywhere */
    const int64_t apart[STREAMS] = {0, t->ahead[1] - t->ahead[0], t->ahead[2] - t->ahead[0]};
    int64_t left = t->k;
    t->ahead_at += left * ahead_step;

    do {
        vector column[TILE_VECTORS];
        UNROLL (i, vectors) {
            if (source == PACKED)
                column[i] = load(a + i * VECTOR_BYTES);
            else if (i < vectors - 1)
                column[i] = load_stored(a + i * LANES * STORED_BYTES);
            else
                column[i] = load_some_stored(a + i * LANES * STORED_BYTES, last_rows);
        }
        UNROLL (s, source == PACKED ? 1 : source == IN_PLACE ? STREAMS : 0)
            __builtin_prefetch((const char *)ahead + apart[s]);
        UNROLL (j, columns) {
            UNROLL (part, PARTS) {
                const vector factor = splat(((const real *)(triple[j / 3] + j % 3 * b_col))[part]);
                UNROLL (i, vectors)
                    sums[j][part][i] = madd(column[i], factor, sums[j][part][i]);
            }
        }
        UNROLL (j, (columns + 2) / 3) {
            triple[j] += b_step;
            OPAQUE(triple[j]);
        }
        a += a_step;
        ahead += ahead_step;
    } while (--left);
}

/* Leaves the products in part 0. */
INLINE void combine_parts(tile_sums sums, int vectors, int columns, const struct tiles *t)
{
    const struct factor signs = {splat_parts(1, t->a_sign), splat_parts(-t->a_sign * t->b_sign, t->b_sign)};
    UNROLL (j, columns)
        UNROLL (i, vectors)
            sums[j][0][i] = madd(swap_parts(sums[j][PARTS - 1][i]), signs.im, sums[j][0][i] * signs.re);
}

/* A scalar with no imaginary part is applied as a real one, so that 0 times an infinite part makes no NaN. */
INLINE void scale(tile_sums sums, int vectors, int columns, bool by_real, const struct tiles *t)
{
    const struct factor alpha = factor_of_parts(t->alpha_re, t->alpha_im);
    UNROLL (j, columns)
        UNROLL (i, vectors)
            sums[j][0][i] = by_real ? sums[j][0][i] * alpha.re : times(sums[j][0][i], alpha);
}

INLINE void add_old(tile_sums sums, int vectors, int columns, bool by_real, const struct tiles *t, const char *c,
                    int last_rows)
{
    const struct factor beta = factor_of_parts(t->beta_re, t->beta_im);
    UNROLL (j, columns) {
        UNROLL (i, vectors) {
            const vector old =
                i < vectors - 1 ? load(c + i * VECTOR_BYTES) : load_some(c + i * VECTOR_BYTES, last_rows);
            sums[j][0][i] = by_real ? madd(old, beta.re, sums[j][0][i]) : times_plus(old, beta, sums[j][0][i]);
        }
        c += t->c_col;
        OPAQUE(c);
    }
}

INLINE void store_sums(tile_sums sums, int vectors, int columns, bool whole, char *c, int64_t c_col, int last_rows)
{
    UNROLL (j, columns) {
        UNROLL (i, vectors - 1)
            store(c + i * VECTOR_BYTES, sums[j][0][i]);
        if (whole)
            store(c + (vectors - 1) * VECTOR_BYTES, sums[j][0][vectors - 1]);
        else
            store_some(c + (vectors - 1) * VECTOR_BYTES, sums[j][0][vectors - 1], last_rows);
        c += c_col;
        OPAQUE(c);
    }
}

INLINE void tile(int vectors, int columns, enum source source, struct tiles *t, const char *a, const char *b, char *c,
                 int last_rows)
{
    if (columns > WIDEST_TILE(vectors))
        return;
    tile_sums sums;
    UNROLL (j, columns)
        UNROLL (part, PARTS)
            UNROLL (i, vectors)
                sums[j][part][i] = (vector){0};

    if (source == PACKED) {
        const char *line = c;
        UNROLL (j, columns) {
            UNROLL (i, (vectors * VECTOR_BYTES + CACHE_LINE - 1) / CACHE_LINE + 1)
                __builtin_prefetch(line + min64(i * CACHE_LINE, vectors * VECTOR_BYTES - 1), 1);
            line += t->c_col;
            OPAQUE(line);
        }
        accumulate(sums, vectors, columns, PACKED, t, a, b, last_rows);
    } else {
        accumulate(sums, vectors, columns, source == IN_RUN ? IN_RUN : IN_PLACE, t, a, b, last_rows);
    }

    if (IS_COMPLEX)
        combine_parts(sums, vectors, columns, t);
    if (IS_COMPLEX && t->alpha_im != 0)
        scale(sums, vectors, columns, false, t);
    else if (t->alpha_re != 1)
        scale(sums, vectors, columns, true, t);

    /* Every load comes before any store: a load that overlaps a pending masked store has to wait for it. */
    if (IS_COMPLEX && t->beta_im != 0)
        add_old(sums, vectors, columns, false, t, c, last_rows);
    else if (t->beta_re != 0)
        add_old(sums, vectors, columns, true, t, c, last_rows);
    if (last_rows == LANES)
        store_sums(sums, vectors, columns, true, c, t->c_col, LANES);
    else
        store_sums(sums, vectors, columns, false, c, t->c_col, last_rows);
}

/* Real columns that lie end to end, and are so short that a vector holds several, of C and of B alike. A product then
 * takes passes of two vectors, which share the loads of A. */
struct fold {
    int passes;     /* 0 if the columns do not fold */
    int columns[2]; /* in each vector */
    ints a, b;      /* the words of each that a word of the sums needs, at depth 0 */
};

INLINE struct fold fold_of(const struct gemm *g)
{
    if (IS_COMPLEX || g->c.col_stride != g->m || g->b.row_stride != 1 || g->b.col_stride != g->k ||
        max64(g->m, g->k) > LANES / 2)
        return (struct fold){0};
    const int m = (int)g->m, n = (int)g->n, k = (int)g->k, most = LANES / (int)max64(m, k),
              width = (int)min64(n, 2 * most);
    const ints lane = word_numbers() / REAL_WORDS, word = word_numbers() % REAL_WORDS, col = lane * (255 / m + 1) >> 8;
    return (struct fold){n % width ? 0 : n / width,
                         {(int)min64(width, most), (int)max64(width - most, 0)},
                         (lane - col * m) * REAL_WORDS + word,
                         col * k * REAL_WORDS + word};
}

INLINE void folded_pass(const struct tiles *t, const struct fold *fold, const char *a, const char *b, char *c, int m)
{
    const int k = (int)t->k;
    vector factors[2], sums[2] = {0};
    UNROLL (v, 2)
        factors[v] = load_some(b + v * fold->columns[0] * t->b_col, fold->columns[v] * k);
    ints from = fold->b;
    UNROLL (p, LANES / 2) {
        const vector column = (vector)permute_words((floats)load_some(a + p * t->a_step, m), fold->a);
        UNROLL (v, 2)
            sums[v] = madd(column, (vector)permute_words((floats)factors[v], from & (WORDS - 1)), sums[v]);
        from += REAL_WORDS;
        if (p + 1 == k)
            break;
    }
    UNROLL (v, 2) {
        sums[v] *= t->alpha_re;
        if (t->beta_re != 0)
            sums[v] =
                madd(load_some(c + v * fold->columns[0] * t->c_col, fold->columns[v] * m), splat(t->beta_re), sums[v]);
    }
    UNROLL (v, 2)
        store_some(c + v * fold->columns[0] * t->c_col, sums[v], fold->columns[v] * m);
}

/* With 0 columns, the products are folded. */
INLINE void run_members(int columns, bool tables, struct tiles t, const struct tile_run *run, int last_rows)
{
    enum { LEAD_BYTES = 1536 }; /* of each operand, between the member at hand and the one that is prefetched */
    const struct gemm *g = run->g;
    const struct cursor a = cursor_at(&g->a, 0, 0, 0), b = cursor_at(&g->b, 0, 0, 0), c = cursor_at(&g->c, 0, 0, 0);
    const int64_t bytes = max64(g->m * g->n, max64(g->m, g->n) * t.k) * STORED_BYTES, last = run->known - 1;
    const int64_t lead = ceil_div(LEAD_BYTES, bytes), fetched = (run->end - run->first) * bytes > 1 << 18 ? bytes : 0;
    const struct fold fold = columns ? (struct fold){0} : fold_of(g);
    const int across = columns ? run->across : fold.passes, width = columns + fold.columns[0] + fold.columns[1];
    for (int64_t member = run->first, end = run->end; member < end; member++) {
        const int64_t ahead = min64(member + lead, last);
        for (int64_t at = 0; at < fetched; at += CACHE_LINE) {
            __builtin_prefetch(address_of(a, tables, ahead) + at);
            __builtin_prefetch(address_of(b, tables, ahead) + at);
            __builtin_prefetch(address_of(c, tables, ahead) + at);
        }
        const char *from = address_of(b, tables, member);
        char *to = address_of(c, tables, member);
        for (int left = across; left > 0; left--, from += width * t.b_col, to += width * t.c_col) {
            if (columns)
                tile(1, columns, IN_RUN, &t, address_of(a, tables, member), from, to, last_rows);
            else
                folded_pass(&t, &fold, address_of(a, tables, member), from, to, last_rows);
        }
    }
}

INLINE void tile_run(int columns, const struct tiles *t, const struct tile_run *run)
{
    if (run->g->c.is_table)
        run_members(columns, true, *t, run, run->last_rows);
    else
        run_members(columns, false, *t, run, run->last_rows);
}

// clang-format off
#define DEFINE(v, n) \
    static void tile_##v##x##n(struct tiles *t, const char *a, const char *b, char *c, int last_rows) \
    { tile(v, n, t->packed ? PACKED : IN_PLACE, t, a, b, c, last_rows); }
#define DEFINE_RUN(v, n) static void run_##v##x##n(const struct tiles *t, const struct tile_run *run) { tile_run(n, t, run); }
#define RUN_NAME(v, n) run_##v##x##n,
#define NAME(v, n) tile_##v##x##n,
#define EACH_WIDTH(F, v) F(v, 1) F(v, 2) F(v, 3) F(v, 4) F(v, 5) F(v, 6) F(v, 7) F(v, 8)

EACH_WIDTH(DEFINE, 1)
EACH_WIDTH(DEFINE, 2)
#if VECTOR_REGISTERS == 32
EACH_WIDTH(DEFINE, 3)
EACH_WIDTH(DEFINE, 4)
#endif

tile_kernel *const VARIANT(tile_kernels)[TILE_VECTORS][TILE_COLUMNS] = {
    {EACH_WIDTH(NAME, 1)},
    {EACH_WIDTH(NAME, 2)},
#if VECTOR_REGISTERS == 32
    {EACH_WIDTH(NAME, 3)},
    {EACH_WIDTH(NAME, 4)},
#endif
};

EACH_WIDTH(DEFINE_RUN, 1)

DEFINE_RUN(1, 0)

void VARIANT(run_tiles)(int columns, const struct tiles *t, const struct tile_run *run)
{
    static void (*const kernels[])(const struct tiles *, const struct tile_run *) = {run_1x0, EACH_WIDTH(RUN_NAME, 1)};
    kernels[fold_of(run->g).passes ? 0 : columns](t, run);
}
// clang-format on
