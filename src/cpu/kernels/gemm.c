/* One thread's gemm: a plan, and one loop nest that follows it.
 *
 *   small   one pass with the operands in place, prefetching the batch's next members meanwhile
 *   thin    A is used once or twice, so it is read in place, a few columns at a time from top to bottom
 *   large   blocks of A are packed into the L2 cache, and swept by panels of B
 *
 * Halves are summed in floats in the scratch, and rounded when the last block of k is done. */
#include "cpu/kernels/gemm.h"
#include "cpu/kernels/runs.h"

enum {
    SMALL_BYTES = 40 << 10, /* of A, which is then swept from the L1 cache, or nearly */
    THIN_DEPTH = IS_HALF ? 32 : 16,
    PACKED_DEPTH = 2048 / ELEMENT_BYTES < 384 ? 256 : 512,
    A_AT = 0,
    B_AT = 1 << 20,
    SUMS_AT = 12 << 20, /* places in the scratch */
};
static_assert(B_AT + (PACKED_DEPTH + 32) * (GEMM_BLOCK_SIDE + TILE_COLUMNS) * ELEMENT_BYTES <= SUMS_AT, "B fits");
static_assert(SUMS_AT + GEMM_BLOCK_SIDE * GEMM_BLOCK_SIDE * 6 <= DENSE_SCRATCH_BYTES,
              "the sums fit, with rows rounded up to whole blocks");

enum regime { SMALL, THIN, LARGE };

struct plan {
    const struct gemm *g;
    char *scratch;
    enum regime regime;
    bool pack_a, pack_b;
    int rows, cols;           /* of the block of C */
    int tile_rows, tile_cols; /* of its whole tiles */
    int block_rows, depth;    /* of a block of A */
    int64_t diagonal;         /* row - column, at the corner of the block of C */
    struct tiles tiles;
};

/* even_piece for small numbers, where 32-bit division is the faster. */
INLINE int even_part(unsigned total, unsigned most)
{
    if (total <= most)
        return (int)total;
    const unsigned parts = (total + most - 1) / most;
    return (int)((total + parts - 1) / parts);
}

INLINE void make_plan(struct plan *plan, const struct gemm *g, const struct block *block, char *scratch)
{
    static const unsigned char widest[] = {0, WIDEST_TILE(1), WIDEST_TILE(2), WIDEST_TILE(3), WIDEST_TILE(4)};
    const bool a_in_columns = g->a.row_stride == 1;
    const bool small = g->k <= PACKED_DEPTH && g->m <= SMALL_BYTES && g->m * g->k * ELEMENT_BYTES <= SMALL_BYTES;
    const enum regime regime = small ? SMALL : a_in_columns && g->n <= 16 / PARTS ? THIN : LARGE;

    int vectors = even_part((unsigned)(block->rows + LANES - 1) / LANES, TILE_VECTORS);
    while (regime == THIN && vectors > TILE_VECTORS * 3 / 4 && even_part(block->cols, TILE_COLUMNS) > widest[vectors])
        vectors--;
    plan->g = g;
    plan->scratch = scratch;
    plan->regime = regime;
    plan->pack_a = regime == LARGE || !a_in_columns || (IS_HALF && regime == SMALL && g->n > 2 * TILE_COLUMNS);
    plan->pack_b = IS_HALF || (regime == LARGE && g->b.row_stride != 1);
    plan->rows = plan->block_rows = (int)block->rows;
    plan->cols = (int)block->cols;
    plan->diagonal = block->row - block->col;
    plan->tile_rows = vectors * LANES;
    plan->tile_cols = even_part(block->cols, widest[vectors]);
    plan->depth = (int)even_piece(g->k, regime == THIN ? THIN_DEPTH : PACKED_DEPTH);
    if (regime == THIN)
        plan->block_rows = plan->tile_rows;
    if (regime == LARGE) {
        const int64_t room = min64(cpu.l2_bytes / 2, B_AT - VECTOR_BYTES) / ELEMENT_BYTES / plan->depth;
        const int64_t strips = ceil_div(plan->rows, plan->tile_rows);
        plan->block_rows = plan->tile_rows * (int)even_piece(strips, max64(room / plan->tile_rows, 1));
    }

    struct tiles *t = &plan->tiles;
    t->k = plan->depth;
    t->a_step = plan->pack_a ? plan->tile_rows * ELEMENT_BYTES : g->a.col_stride * STORED_BYTES;
    t->b_step = g->b.row_stride * STORED_BYTES;
    t->b_col = g->b.col_stride * STORED_BYTES;
    t->c_col = g->c.col_stride * STORED_BYTES;
    t->packed = plan->pack_a && (IS_HALF || regime == LARGE);
    t->alpha_re = IS_HALF ? 1 : (real)g->alpha.re;
    t->beta_re = IS_HALF ? 0 : (real)g->beta.re;
    if (IS_COMPLEX) {
        t->alpha_im = (real)g->alpha.im;
        t->beta_im = (real)g->beta.im;
        t->a_sign = g->a.conjugate ? -1 : 1;
        t->b_sign = g->b.conjugate ? -1 : 1;
    }
}

/* C = beta C. */
static void scale_block(const struct gemm *g, const struct block *block, int64_t member)
{
    const struct structure part = g->c_part ? triangular(g->c_part, false) : (struct structure){0};
    for (int64_t j = block->col; j < block->col + block->cols; j++) {
        const struct rows rows = stored_part(&part, j, block->row, block->row + block->rows, false);
        EACH_VECTOR (i, count, rows.first, rows.end) {
            char *c = element_address(&g->c, member, i, j);
            if (IS_COMPLEX && g->beta.im != 0)
                store_some(c, scaled(load_some(c, (int)count), number_of(g->beta)), (int)count);
            else
                finish_vector(holds_floats(g), c, (vector){0}, 0, (real)g->beta.re, (int)count);
        }
    }
}

/* Rounds finished sums of halves into C, and prefetches the columns that the next call will write. */
INLINE void round_columns(bool wide, const struct gemm *g, char *c, const char *sums, int64_t sums_col, int rows,
                          int cols)
{
    const real alpha = (real)g->alpha.re, beta = (real)g->beta.re;
    const int64_t c_col = g->c.col_stride * STORED_BYTES;
    for (int j = 0; j < cols; j++, c += c_col, sums += sums_col) {
        int i = 0;
        for (; i + LANES <= rows; i += LANES) {
            __builtin_prefetch(c + (i * STORED_BYTES << wide) + cols * c_col, 1);
            finish_vector(wide, c + (i * STORED_BYTES << wide), load(sums + i * ELEMENT_BYTES), alpha, beta, LANES);
        }
        if (i < rows)
            finish_vector(wide, c + (i * STORED_BYTES << wide), load_some(sums + i * ELEMENT_BYTES, rows - i), alpha,
                          beta, rows - i);
    }
}

/* A block of A times a block of B, as the tiles read them. */
struct pairing {
    const char *a, *b;
    char *c;
    int64_t a_row, b_panel; /* the step from one tile to the next, per row or column of the tile */
    int rows;
    char *rounded; /* where finished sums of halves go, or NULL */
    int64_t diagonal;
};

/* A tile that the diagonal crosses is made on a copy of the elements of C that are in the triangle. */
static void multiply_crossed(struct tiles t, int triangle, int64_t diagonal, int rows, int cols, const char *a,
                             const char *b, char *c)
{
    const struct structure part = triangular(triangle, false);
    const int64_t c_col = t.c_col;
    vector copy[TILE_COLUMNS][TILE_VECTORS] = {0};
    t.c_col = sizeof *copy;
    for (int back = t.beta_re == 0 && (!IS_COMPLEX || t.beta_im == 0); back < 2; back++) {
        if (back)
            VARIANT(tile_kernels)[(rows - 1) / LANES][cols - 1](&t, a, b, (char *)copy, (rows - 1) % LANES + 1);
        for (int j = 0; j < cols; j++) {
            const struct rows own = stored_part(&part, j - diagonal, 0, rows, false);
            EACH_VECTOR (i, count, own.first, own.end) {
                char *original = c + j * c_col + i * ELEMENT_BYTES, *kept = (char *)copy[j] + i * ELEMENT_BYTES;
                store_some(back ? original : kept, load_some(back ? kept : original, (int)count), (int)count);
            }
        }
    }
}

INLINE void sweep_tiles(struct plan *plan, struct pairing s)
{
    struct tiles *t = &plan->tiles;
    const int part = IS_HALF ? WHOLE : plan->g->c_part;
    for (int j = 0; j < plan->cols; j += plan->tile_cols) {
        const int cols = (int)min64(plan->tile_cols, plan->cols - j);
        const char *b = s.b + j * s.b_panel;
        char *c = s.c + (IS_HALF && s.rounded && t->beta_re == 0 ? 0 : j * t->c_col);
        for (int i = 0, turn = 0; i < s.rows; i += plan->tile_rows, turn++) {
            const unsigned last = min64(plan->tile_rows, s.rows - i) - 1;
            if (plan->regime == LARGE) { /* each tile fetches its share of the next panel of B */
                t->ahead[0] = b + plan->tile_cols * s.b_panel + min64(turn, plan->tile_cols - 1) * s.b_panel;
                t->ahead_at = 0;
            }
            const char *a = s.a + i * s.a_row;
            char *to = c + (int64_t)i * ELEMENT_BYTES;
            const int64_t diagonal = s.diagonal + i - j;
            const int corners = in_triangle(part, diagonal + last, 0) + in_triangle(part, diagonal, cols - 1);
            if (corners == 2)
                VARIANT(tile_kernels)[last / LANES][cols - 1](t, a, b, to, (int)(last % LANES) + 1);
            else if (corners)
                multiply_crossed(*t, part, diagonal, (int)last + 1, cols, a, b, to);
        }
        if (IS_HALF && s.rounded) {
            char *to = s.rounded + j * plan->g->c.col_stride * STORED_BYTES;
            holds_floats(plan->g) ? round_columns(true, plan->g, to, c, t->c_col, s.rows, cols)
                                  : round_columns(false, plan->g, to, c, t->c_col, s.rows, cols);
        }
    }
}

static void pack_b(struct plan *plan, struct pairing *s, struct slab b)
{
    const int64_t pitch = round_up(b.depth, CACHE_LINE / ELEMENT_BYTES) | CACHE_LINE / ELEMENT_BYTES;
    VARIANT(pack_lines)(plan->scratch + B_AT, b, pitch);
    s->b = plan->scratch + B_AT;
    plan->tiles.b_step = ELEMENT_BYTES;
    plan->tiles.b_col = s->b_panel = pitch * ELEMENT_BYTES;
}

static void multiply_in_blocks(struct plan plan, const char *a, const char *b, char *c)
{
    const struct gemm *g = plan.g;
    struct tiles *t = &plan.tiles;
    const int64_t a_row = g->a.row_stride * STORED_BYTES, a_col = g->a.col_stride * STORED_BYTES;
    const int64_t b_row = g->b.row_stride * STORED_BYTES, b_col = g->b.col_stride * STORED_BYTES;
    if (IS_HALF)
        t->c_col = round_up(plan.block_rows, LANES) * ELEMENT_BYTES;

    for (int64_t p = 0; p < g->k; p += plan.depth) {
        t->k = min64(plan.depth, g->k - p);
        struct pairing s = {.b = b + p * b_row, .b_panel = b_col, .a_row = plan.pack_a ? t->k * ELEMENT_BYTES : a_row};
        if (plan.pack_b)
            pack_b(&plan, &s, (struct slab){s.b, plan.cols, t->k, b_col, b_row});

        for (int i = 0; i < plan.rows; i += plan.block_rows) {
            s.rows = (int)min64(plan.block_rows, plan.rows - i);
            s.a = a + i * a_row + p * a_col;
            s.c = c + i * g->c.row_stride * STORED_BYTES;
            s.diagonal = plan.diagonal + i;
            if (g->c_part && !in_triangle(g->c_part, s.diagonal + (g->c_part == LOWER ? s.rows - 1 : 1 - plan.cols), 0))
                continue;
            if (IS_HALF) {
                s.rounded = p + t->k == g->k ? s.c : NULL;
                s.c = plan.scratch + SUMS_AT + (t->k == g->k ? 0 : (int64_t)i * plan.cols * ELEMENT_BYTES);
            }
            if (plan.regime == THIN) { /* the same columns further down, or the top of the next ones */
                const int64_t below = i + 3 * plan.tile_rows;
                const char *next = s.a + (below < plan.rows ? below - i : below - plan.rows - i) * STORED_BYTES;
                UNROLL (stream, STREAMS)
                    t->ahead[stream] = next + (below < plan.rows ? 0 : t->k * a_col) +
                                       min64(stream * CACHE_LINE, plan.tile_rows * STORED_BYTES - 1);
                t->ahead_at = 0;
            }
            if (plan.pack_a) {
                VARIANT(pack_panels)(plan.scratch + A_AT, (struct slab){s.a, s.rows, t->k, a_row, a_col},
                                     plan.tile_rows);
                s.a = plan.scratch + A_AT;
            }
            sweep_tiles(&plan, s);
        }
        t->beta_re = 1;
        t->beta_im = 0;
    }
}

/* The prefetch step that gets through an operand of this size during one member, taking it to be contiguous. */
INLINE int64_t step_to_cover(const struct plan *plan, int64_t elements)
{
    const unsigned tiles =
        ((unsigned)(plan->rows - 1) / plan->tile_rows + 1) * ((unsigned)(plan->cols - 1) / plan->tile_cols + 1);
    return (unsigned)(elements * STORED_BYTES - 1) / (tiles * plan->depth) + 1;
}

INLINE void multiply_members(const struct gemm *g, const struct block *block, struct outlook outlook, char *scratch)
{
    struct plan plan;
    make_plan(&plan, g, block, scratch);
    struct tiles *t = &plan.tiles;
    const int64_t a_at = block->row * g->a.row_stride * STORED_BYTES,
                  b_at = block->col * g->b.col_stride * STORED_BYTES;
    const int64_t c_at = (block->row * g->c.row_stride + block->col * g->c.col_stride) * STORED_BYTES;

    int64_t lead = 0;
    t->ahead_step = plan.regime == SMALL ? 0 : plan.regime == THIN ? t->a_step : ELEMENT_BYTES;
    if (plan.regime == SMALL && outlook.members > 1) {
        const int64_t largest = max64(plan.rows * (int64_t)plan.cols, max64(plan.rows, plan.cols) * g->k);
        const int64_t next = g->batch == 1 && outlook.next_elements ? outlook.next_elements : largest;
        const int64_t step = step_to_cover(&plan, next);
        /* A batch with little arithmetic to hide behind streams better by the hardware's prefetcher alone. */
        lead = g->batch == 1 || (step <= CACHE_LINE && largest * STORED_BYTES >= 1024);
        t->ahead_step = lead * min64(step, 2 * CACHE_LINE);
    }

    const bool in_place = plan.regime == SMALL && !plan.pack_a && !plan.pack_b;
    const unsigned last_row = plan.rows - 1;
    if (in_place && block->members > 1 && last_row < LANES && plan.rows == g->m && plan.cols == g->n &&
        plan.cols % plan.tile_cols == 0 && !g->c_part && g->a.is_table == g->c.is_table &&
        g->b.is_table == g->c.is_table) {
        const struct tile_run run = {
            g, block->member, block->member + block->members, outlook.members, plan.cols / plan.tile_cols, plan.rows};
        VARIANT(run_tiles)(plan.tile_cols, t, &run);
        return;
    }
    for (int64_t member = block->member, end = member + block->members; member < end; member++) {
        const char *a = member_address(&g->a, member) + a_at, *b = member_address(&g->b, member) + b_at;
        char *c = member_address(&g->c, member) + c_at;
        look_ahead(t, &g->a, &g->b, &g->c, min64(member + lead, outlook.members - 1));
        if (in_place)
            sweep_tiles(&plan, (struct pairing){a, b, c, STORED_BYTES, t->b_col, plan.rows, NULL, plan.diagonal});
        else
            multiply_in_blocks(plan, a, b, c);
    }
}

void VARIANT(gemm)(const struct gemm *g, const struct block *block, struct outlook outlook, void *scratch)
{
    const bool has_product = g->k > 0 && (g->alpha.re != 0 || g->alpha.im != 0);
    if (has_product && !suits_dot_form(g)) {
        multiply_members(g, block, outlook, scratch);
        return;
    }
    for (int64_t member = block->member; member < block->member + block->members; member++) {
        if (has_product)
            VARIANT(gemm_by_dots)(g, block, member, scratch);
        else
            scale_block(g, block, member);
    }
}
