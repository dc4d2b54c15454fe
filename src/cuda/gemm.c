/* Launches one batch of gemms. */
#include "cuda/gemm_plan.h"

enum { ITEM_LIMIT = 1 << 30 };

hipError_t launch_batch(struct lane lane, const struct gemm *g, enum company company)
{
    static struct kernel tiny[] = KERNELS(gemm, "gemm_tiny"), small[] = KERNELS(gemm, "gemm_small"),
                         medium[] = KERNELS(gemm, "gemm_medium"), large[] = KERNELS(gemm, "gemm_large"),
                         parted[] = KERNELS(gemm, "gemm_parted");
    const bool complex = is_complex(g->type), by_block = goes_by_block(g);

    const struct block_shape shape = large_shape(complex, lane.gpu->hopper);
    const int size = element_size(g->type), rows = shape.rows;
    const int64_t large_tiles = ceil_div(g->m, rows) * ceil_div(g->n, BLOCK_COLS) * g->batch;
    const int64_t items = item_count(complex, by_block, g->m, g->n, g->batch);
    const struct gemm_work work = {widens(g) ? with_c_in_halves(*g) : *g, items, company == LATER_SIBLING};

    /* Large tiles are not trimmed at the edges, and need the whole GPU or a sibling to fill it. */
    const double filled = (double)g->m * (double)g->n * (double)g->batch / ((double)large_tiles * rows * BLOCK_COLS);
    if (by_block && g->k >= 256 && filled > 0.85 && (4 * large_tiles >= lane.gpu->multiprocessors || company != ALONE))
        return launch(lane, &large[g->type], (struct grid){large_tiles, GEMM_THREADS, block_bytes(shape, size), 1},
                      &work);
    if (by_block)
        return launch(lane, &medium[g->type],
                      (struct grid){work.items, GEMM_THREADS, block_bytes(medium_shape(), size), 1}, &work);
    struct kernel *by_warp = g->c_part                                                 ? parted
                             : max64(g->m, g->n) <= TINY_SIDE && g->k <= 2 * TINY_SIDE ? tiny
                                                                                       : small;
    return launch(lane, &by_warp[g->type], (struct grid){ceil_div(work.items, GEMM_WARPS), GEMM_THREADS, 0, 1}, &work);
}

static hipError_t launch_whole(struct lane lane, const struct gemm *g, enum company company)
{
    const bool by_tma = lane.gpu->hopper && suits_hopper_hgemm(g);
    if (suits_thin_gemm(g) && (!by_tma || loses_to_thin_gemm(g)))
        return launch_thin_gemm(lane, g);
    if (g->type == ELEMENT_I8) /* only Hopper's kernel takes these */
        return by_tma ? hopper_hgemm(lane, g) : hipErrorNotSupported;
    const int64_t depth = company == ALONE ? piece_depth(lane.gpu, g) : g->k;
    hipError_t status = hipErrorOutOfMemory; /* the last way needs no scratch */
    if (by_tma)
        status = hopper_hgemm(lane, g);
    else if (depth < g->k)
        status = launch_split(lane, g, depth);

    return status == hipErrorOutOfMemory ? launch_batch(lane, g, company) : status;
}

static bool fits_one_launch(const struct gemm *g)
{
    return g->m < ITEM_LIMIT && g->n < ITEM_LIMIT &&
           (double)ceil_div(g->m, 16) * (double)ceil_div(g->n, 16) * (double)g->batch < ITEM_LIMIT;
}

hipError_t launch_gemm(struct lane lane, const struct gemm *g, enum company company) // NOLINT(misc-no-recursion)
{
    if (fits_one_launch(g))
        return launch_whole(lane, g, company);

    for (int i = 0; i < 2; i++) {
        const struct half half = half_of(i, g->batch, g->m, g->n);
        struct gemm part = *g;
        part.a_part = part.b_part = WHOLE;
        part.batch = half.batch;
        part.m = half.m;
        part.n = half.n;
        part.a = view_from(g->a, half.member, half.row, 0);
        part.b = view_from(g->b, half.member, 0, half.col);
        part.c = view_from(g->c, half.member, half.row, half.col);
        TRY(launch_gemm(lane, &part, company));
    }
    return hipSuccess;
}

hipError_t cuda_gemm(struct lane lane, const struct gemm *g) { return launch_gemm(lane, g, ALONE); }
