/* Launches the half-precision products that have one thin operand. */
#include "cuda/kernels/gemm_thin.h"
#include "cuda/gemm_plan.h"

enum { PREFETCHED_BYTES = 4 << 20 };

bool suits_thin_gemm(const struct gemm *g)
{
    return g->type == ELEMENT_F16 && !widens(g) && min64(g->m, g->n) <= 16 && max64(g->m, g->n) >= THIN_BLOCK_LINES &&
           g->k >= 256 && g->k <= 1 << 30;
}

hipError_t launch_thin_gemm(struct lane lane, const struct gemm *g)
{
#define BOTH_LAYOUTS(width)                                                                                            \
    {                                                                                                                  \
        KERNEL(gemm_thin, "gemm_thin_" #width "_0"), KERNEL(gemm_thin, "gemm_thin_" #width "_1")                       \
    }
    static struct kernel kernels[][2] = {BOTH_LAYOUTS(8), BOTH_LAYOUTS(16)};
    const int lines = (int)max64(g->m, g->n), thin_lines = (int)min64(g->m, g->n);
    const struct view b = transposed_view(g->b);
    const int64_t blocks = ceil_div(lines, THIN_BLOCK_LINES) * g->batch,
                  each = ceil_div(blocks, lane.gpu->multiprocessors);
    const bool may_prefetch = !has_tables(g) && !g->alpha.device && g->alpha.re != 0 && each <= THIN_MOST_WARPS;
    const int prefetched = may_prefetch ? (int)min64(g->k, PREFETCHED_BYTES / (blocks * 2 * THIN_BLOCK_LINES)) : 0;
    const struct thin_work work = {g->m == lines ? g->a : b,
                                   g->m == lines ? b : g->a,
                                   g->m == lines ? g->c : transposed_view(g->c),
                                   g->alpha,
                                   g->beta,
                                   lines,
                                   thin_lines,
                                   (int)g->k,
                                   prefetched};

    /* As many warps as let every block be resident at once, so that all end together. */
    const int64_t steps = ceil_div(g->k, THIN_STEP), most = max64(THIN_MOST_WARPS / each, 2);
    const int warps = (int)ceil_div(steps, ceil_div(steps, most)), log_width = thin_lines > 8;
    const struct grid grid = {blocks, 32 * warps, warps * (8 << log_width) * THIN_PITCH * (int)sizeof(float), 1};
    return launch(lane, &kernels[log_width][work.tall.col_stride == 1], grid, &work);
}
