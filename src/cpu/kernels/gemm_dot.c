/* Thin products as dot products. The long operand is read once, in place and in order; only the thin one is packed. */
#include "cpu/kernels/gemm.h"
#include "cpu/kernels/runs.h"

enum {
    DOT_LINES = VECTOR_REGISTERS == 32 ? 6 : 3, /* of the long operand, in one tile */
    DOT_WIDTH = 4,                              /* lines of the thin one */
    MOST_THIN_LINES = 16,
    DOT_DEPTH = 4096,
    PITCH = DOT_DEPTH + 2 * LANES, /* off a power of two, so that lines do not share cache sets */
};

/* sums[i][j] += line i of `tall` . line j of `thin`. Lines past the last repeat it. Meanwhile prefetches at `ahead`
 * bytes from each line, in 1 of every 2^pace steps' worth. */
INLINE void dot_tile(int width, struct slab tall, const char *thin, real (*sums)[MOST_THIN_LINES], int64_t ahead,
                     int pace)
{
    const char *line[DOT_LINES];
    vector sum[DOT_LINES][DOT_WIDTH];
    UNROLL (i, DOT_LINES) {
        line[i] = tall.data + min64(i, tall.lines - 1) * tall.line_stride;
        UNROLL (j, width)
            sum[i][j] = (vector){0};
    }

    int64_t p = 0;
    for (; p + LANES <= tall.depth; p += LANES) {
        vector factor[DOT_WIDTH];
        UNROLL (j, width)
            factor[j] = load(thin + (j * PITCH + p) * ELEMENT_BYTES);
        UNROLL (i, DOT_LINES) {
            const vector v = load_stored(line[i] + p * STORED_BYTES);
            __builtin_prefetch(line[i] + ahead + (p * STORED_BYTES >> pace));
            UNROLL (j, width)
                sum[i][j] = madd(v, factor[j], sum[i][j]);
        }
    }
    if (p < tall.depth) {
        UNROLL (i, DOT_LINES) {
            const vector v = load_some_stored(line[i] + p * STORED_BYTES, (int)(tall.depth - p));
            UNROLL (j, width)
                sum[i][j] = madd(v, load(thin + (j * PITCH + p) * ELEMENT_BYTES), sum[i][j]);
        }
    }
    UNROLL (i, DOT_LINES)
        UNROLL (j, width)
            sums[i][j] += sum_of_lanes(sum[i][j])[0];
}

/* While the passes over the thin operand go by, each fetches its share of the next lines of the long one. */
static void dot_lines(struct slab tall, const char *thin, int thin_lines, real (*sums)[MOST_THIN_LINES])
{
    const int passes = (thin_lines + DOT_WIDTH - 1) / DOT_WIDTH, pace = passes / 2;
    for (int pass = 0; pass < passes; pass++) {
        const char *columns = thin + (int64_t)pass * DOT_WIDTH * PITCH * ELEMENT_BYTES;
        real(*to)[MOST_THIN_LINES] = (void *)&sums[0][pass * DOT_WIDTH];
        const int64_t ahead =
            passes == 1 ? 8 * CACHE_LINE : DOT_LINES * tall.line_stride + (pass * tall.depth * STORED_BYTES >> pace);
        switch (thin_lines - pass * DOT_WIDTH) {
        case 1: dot_tile(1, tall, columns, to, ahead, pace); break;
        case 2: dot_tile(2, tall, columns, to, ahead, pace); break;
        case 3: dot_tile(3, tall, columns, to, ahead, pace); break;
        default: dot_tile(DOT_WIDTH, tall, columns, to, ahead, pace);
        }
    }
}

static struct slab deeper(struct slab slab, int64_t line, int64_t p)
{
    slab.data += line * slab.line_stride + p * slab.depth_stride;
    slab.lines -= line;
    slab.depth = min64(slab.depth - p, DOT_DEPTH);
    return slab;
}

void VARIANT(gemm_by_dots)(const struct gemm *g, const struct block *block, int64_t member, char *scratch)
{
    const struct slab a = {element_address(&g->a, member, block->row, 0), block->rows, g->k,
                           g->a.row_stride * STORED_BYTES, g->a.col_stride * STORED_BYTES};
    const struct slab b = {element_address(&g->b, member, 0, block->col), block->cols, g->k,
                           g->b.col_stride * STORED_BYTES, g->b.row_stride * STORED_BYTES};
    const bool a_is_long = g->a.col_stride == 1 && g->n <= MOST_THIN_LINES;
    const struct slab tall = a_is_long ? a : b, thin = a_is_long ? b : a;

    real(*sums)[MOST_THIN_LINES] = (void *)(scratch + (size_t)MOST_THIN_LINES * PITCH * ELEMENT_BYTES);
    memset(sums, 0, (tall.lines + DOT_LINES) * sizeof *sums);
    for (int64_t p = 0; p < g->k; p += DOT_DEPTH) {
        VARIANT(pack_lines)(scratch, deeper(thin, 0, p), PITCH);
        for (int64_t line = 0; line < tall.lines; line += DOT_LINES)
            dot_lines(deeper(tall, line, p), scratch, (int)thin.lines, sums + line);
    }

    for (int64_t j = 0; j < block->cols; j++) {
        for (int64_t i = 0; i < block->rows; i += LANES) {
            const int count = (int)min64(block->rows - i, LANES);
            char *c = element_address(&g->c, member, block->row + i, block->col + j);
            vector v = {0};
            for (int lane = 0; lane < count; lane++)
                v[lane] = a_is_long ? sums[i + lane][j] : sums[j][i + lane];
            finish_vector(holds_floats(g), c, v, (real)g->alpha.re, (real)g->beta.re, count);
        }
    }
}
