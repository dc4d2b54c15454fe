/* The parts of the CPU's gemm: register tiles, packing, and the form for thin products. Strides are in bytes. */
#ifndef OUTCROP_CPU_KERNELS_GEMM_H
#define OUTCROP_CPU_KERNELS_GEMM_H

#include "cpu/kernels/variant.h"

enum {
    SUM_REGISTERS = VECTOR_REGISTERS * 3 / 4,
    TILE_VECTORS = VECTOR_REGISTERS / 8, /* the height of the tallest tile */
    TILE_COLUMNS = 8,                    /* the width of the widest */

    STREAMS = 3,
};

#define WIDEST_TILE(vectors)                                                                                           \
    (SUM_REGISTERS / ((vectors) * PARTS) < TILE_COLUMNS ? SUM_REGISTERS / ((vectors) * PARTS) : TILE_COLUMNS)

/* What neighbouring tiles have in common. B and C hold `real` numbers; A has contiguous columns. */
struct tiles {
    int64_t k;
    int64_t a_step, b_step; /* from one k to the next */
    int64_t b_col, c_col;
    bool packed; /* A holds `real` numbers, padded to whole vectors, and only the first stream is prefetched */
    real alpha_re, alpha_im, beta_re, beta_im;
    real a_sign, b_sign; /* -1 conjugates */

    /* Each step along k prefetches at ahead[s] + ahead_at, and adds ahead_step to ahead_at. */
    const char *ahead[STREAMS];
    int64_t ahead_at, ahead_step;
};

INLINE void look_ahead(struct tiles *t, const struct view *a, const struct view *b, const struct view *c,
                       int64_t member)
{
    t->ahead[0] = member_address(a, member);
    t->ahead[1] = member_address(b, member);
    t->ahead[2] = member_address(c, member);
    t->ahead_at = 0;
}

/* C = alpha A B + beta C on one tile, whose last vector has `last_rows` elements. */
typedef void tile_kernel(struct tiles *t, const char *a, const char *b, char *c, int last_rows);

/* By vectors - 1 and columns - 1, up to WIDEST_TILE(vectors). */
extern tile_kernel *const VARIANT(tile_kernels)[TILE_VECTORS][TILE_COLUMNS];

/* Members of a batch that are a row of equal tiles each, one vector tall. Calls and set-up would cost as much as
 * their arithmetic, so the loop over them is inside the kernel. */
struct tile_run {
    const struct gemm *g;
    int64_t first, end, known; /* members; `known` have an address */

    int across, last_rows;
};

void VARIANT(run_tiles)(int columns, const struct tiles *t, const struct tile_run *run);

/* See with_c_in_halves. */
INLINE bool holds_floats(const struct gemm *g) { return IS_HALF && g->c.row_stride == 2; }

/* c = alpha sum + beta c, for real types. */
INLINE void finish_vector(bool floats_in_c, char *c, vector sum, real alpha, real beta, int count)
{
    sum *= alpha;
    if (beta != 0)
        sum = madd(floats_in_c ? load_some(c, count) : load_some_stored(c, count), splat(beta), sum);
    floats_in_c ? store_some(c, sum, count) : store_some_stored(c, sum, count);
}

/* Part of an operand: `lines` rows of A or columns of B, each `depth` long. One stride is STORED_BYTES. */
struct slab {
    const char *data;
    int64_t lines, depth, line_stride, depth_stride;
};

/* Packs panels of `width` lines, a whole number of vectors, each stored depth by depth. Past the last line are zeros.
 */
void VARIANT(pack_panels)(char *to, struct slab from, int64_t width);

/* Packs each line contiguously, `pitch` elements from the last, with zeros up to a whole vector. */
void VARIANT(pack_lines)(char *to, struct slab from, int64_t pitch);

/* Says whether a real product has one long operand, contiguous along k, and one of a few lines. */
INLINE bool suits_dot_form(const struct gemm *g)
{
    if (IS_COMPLEX || g->k < 16 * LANES || g->c_part)
        return false;
    return (g->a.col_stride == 1 && g->a.row_stride != 1 && g->n <= 16) || (g->b.row_stride == 1 && g->m <= LANES / 2);
}

void VARIANT(gemm_by_dots)(const struct gemm *g, const struct block *block, int64_t member, char *scratch);

#endif
