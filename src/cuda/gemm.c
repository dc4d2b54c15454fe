/* Launches one batch of gemms. */
#include "cuda/gemm_plan.h"

enum { ITEM_LIMIT = 1 << 30 };

static hipError_t launch_batch(struct lane lane, const struct gemm *g, enum company company)
{
    static struct kernel tiny[] = KERNELS(gemm, "gemm_tiny"), small[] = KERNELS(gemm, "gemm_small"),
                         medium[] = KERNELS(gemm, "gemm_medium"), large[] = KERNELS(gemm, "gemm_large");
    const bool complex = is_complex(g->type), by_block = suits_block(g->m, g->n, g->k);
    const struct block_shape shape = large_shape(complex, lane.gpu->hopper);
    const int size = element_size(g->type), rows = shape.rows;
    const int64_t large_tiles = ceil_div(g->m, rows) * ceil_div(g->n, BLOCK_COLS) * g->batch;
    const struct gemm_work work = {*g, item_count(complex, by_block, g->m, g->n, g->batch), company == LATER_SIBLING};

    /* Large tiles are not trimmed at the edges, and need the whole GPU or a sibling to fill it. */
    const double filled = (double)g->m * (double)g->n * (double)g->batch / ((double)large_tiles * rows * BLOCK_COLS);
    if (by_block && g->k >= 256 && filled > 0.85 && (large_tiles >= 2 * lane.gpu->multiprocessors || company != ALONE))
        return launch(lane, &large[g->type], (struct grid){large_tiles, GEMM_THREADS, block_bytes(shape, size), 1},
                      &work);
    if (by_block)
        return launch(lane, &medium[g->type],
                      (struct grid){work.items, GEMM_THREADS, block_bytes(medium_shape(), size), 1}, &work);
    struct kernel *by_warp = max64(g->m, g->n) <= TINY_SIDE && g->k <= 2 * TINY_SIDE ? tiny : small;
    return launch(lane, &by_warp[g->type], (struct grid){ceil_div(work.items, GEMM_WARPS), GEMM_THREADS, 0, 1}, &work);
}

static bool fits_one_launch(const struct gemm *g)
{
    return g->m < ITEM_LIMIT && g->n < ITEM_LIMIT &&
           (double)ceil_div(g->m, 16) * (double)ceil_div(g->n, 16) * (double)g->batch < ITEM_LIMIT;
}

hipError_t launch_gemm(struct lane lane, const struct gemm *g, enum company company) // NOLINT(misc-no-recursion)
{
    if (fits_one_launch(g)) {
        if (lane.gpu->hopper && suits_hopper_hgemm(g)) {
            const hipError_t status = hopper_hgemm(lane, g);
            if (status != hipErrorOutOfMemory) /* the other kernels need no scratch */
                return status;
        }
        return launch_batch(lane, g, company);
    }

    const struct cut cut = cut_of(g->batch, g->m, g->n);
    struct gemm first = *g, second = *g;
    first.batch = cut.member ? cut.member : g->batch;
    first.m = cut.row ? cut.row : g->m;
    first.n = cut.col ? cut.col : g->n;
    second.batch -= cut.member;
    second.m -= cut.row;
    second.n -= cut.col;
    second.a = view_from(g->a, cut.member, cut.row, 0);
    second.b = view_from(g->b, cut.member, 0, cut.col);
    second.c = view_from(g->c, cut.member, cut.row, cut.col);
    TRY(launch_gemm(lane, &first, company));
    return launch_gemm(lane, &second, company);
}

hipError_t cuda_gemm(struct lane lane, const struct gemm *g) { return launch_gemm(lane, g, ALONE); }
