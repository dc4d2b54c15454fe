/* Cuts k into pieces, so that a deep product with few tiles fills the GPU. */
#include "cuda/gemm_plan.h"
#include "cuda/kernels/gemm_parts.h"

static int part_size(const struct gemm *g) { return (int)max64(element_size(g->type), sizeof(float)); }

int64_t parts_ld(const struct gemm *g) { return round_up(g->m, PARTS_THREAD_BYTES / part_size(g)); }
int64_t parts_bytes(const struct gemm *g, int64_t count) { return parts_ld(g) * g->n * count * part_size(g); }

hipError_t add_parts(struct lane lane, const struct gemm *g, const void *parts, int count)
{
    static struct kernel kernels[] = KERNELS(gemm_parts, "gemm_add_parts");
    struct parts_work work = {*g, parts, parts_ld(g), count, 0};
    while (work.team_bits < 4 && 8 << work.team_bits < count)
        work.team_bits++;
    const int64_t threads = parts_bytes(g, 1) / PARTS_THREAD_BYTES << work.team_bits;
    return launch(lane, &kernels[g->c.type], (struct grid){ceil_div(threads, PARTS_THREADS), PARTS_THREADS, 0, 1},
                  &work);
}

int64_t piece_depth(const struct gpu *gpu, const struct gemm *g)
{
    if (g->k < 256 || is_16_bit(g->type) || g->batch > 1 || has_tables(g))
        return g->k;
    const bool by_block = goes_by_block(g);
    const int64_t wanted = (int64_t)gpu->multiprocessors * (by_block ? 2 : 16);
    const int64_t pieces = min64(wanted / item_count(is_complex(g->type), by_block, g->m, g->n, 1), 1024);
    return pieces < 2 ? g->k : max64(round_up(ceil_div(g->k, pieces), 32), by_block ? 128 : 64);
}

/* The pieces are a batch, and a shorter last one its sibling. */
static hipError_t launch_pieces(struct lane lane, const struct gemm *g, int64_t depth, const char *parts)
{
    struct gemm pieces = *g;
    pieces.a_part = pieces.b_part = WHOLE;
    pieces.k = depth;
    pieces.batch = g->k / depth;
    pieces.beta = (struct scalar){0};
    pieces.a.batch_stride = depth * g->a.col_stride;
    pieces.b.batch_stride = depth * g->b.row_stride;
    pieces.c = (struct view){parts, .batch_stride = parts_ld(g) * g->n, .row_stride = 1, .col_stride = parts_ld(g),
                             .type = g->type};
    TRY(launch_batch(lane, &pieces, ALONE));

    struct gemm rest = pieces;
    rest.k = g->k % depth;
    rest.batch = 1;
    rest.a = view_from(pieces.a, pieces.batch, 0, 0);
    rest.b = view_from(pieces.b, pieces.batch, 0, 0);
    rest.c = view_from(pieces.c, pieces.batch, 0, 0);
    if (rest.k)
        TRY(launch_batch(lane, &rest, LATER_SIBLING));
    return add_parts(lane, g, parts, (int)ceil_div(g->k, depth));
}

hipError_t launch_split(struct lane lane, const struct gemm *g, int64_t depth)
{
    char *parts = NULL;
    TRY(take_scratch(lane, parts_bytes(g, ceil_div(g->k, depth)), &parts));
    return return_scratch(lane, parts, launch_pieces(lane, g, depth, parts));
}
