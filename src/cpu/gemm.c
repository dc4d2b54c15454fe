/* Shares gemms among the threads. A task is a block of C over the whole of k, so no two threads add to one sum. */
#include "core/gemm_groups.h"
#include "cpu/gemm_cost.h"
#include "cpu/grid.h"
#include "cpu/pool.h"

#include <math.h>

enum { ROW_GRAIN = 32, COLUMN_GRAIN = 6 };

struct gemm_job {
    const struct gemm *g;
    struct grid grid;
};

static struct grid grid_of(const struct gemm *g, int64_t down, int64_t across, int64_t members)
{
    const int64_t rows = min64(round_up(ceil_div(g->m, down), ROW_GRAIN), GEMM_BLOCK_SIDE);
    const int64_t cols = min64(round_up(ceil_div(g->n, across), COLUMN_GRAIN), GEMM_BLOCK_SIDE);
    return cut_into(g->m, g->n, g->batch, rows, cols, members);
}

/* Each block fetches its own rows of A and columns of B, so the blocks are as few and as square as balance allows. */
static struct grid choose_grid(const struct gemm *g, int threads)
{
    const int64_t least_down = ceil_div(g->m, GEMM_BLOCK_SIDE), least_across = ceil_div(g->n, GEMM_BLOCK_SIDE);
    const int64_t wanted = (int64_t)threads * TASKS_PER_THREAD;
    if (g->batch >= wanted || threads == 1)
        return grid_of(g, least_down, least_across, max64(g->batch / wanted, 1));

    if (g->c_part) { /* the blocks differ in cost, so there are more */
        const int64_t side = (int64_t)ceil(sqrt(8.0 * threads / (double)g->batch)),
                      across = clamp64(g->n / 48, 2, side);
        return grid_of(g, max64(across, least_down), max64(across, least_across), 1);
    }

    struct grid best = grid_of(g, least_down, least_across, 1);
    double least = INFINITY;
    for (int64_t down = least_down; down < least_down + threads; down++) {
        const int64_t across = max64(least_across, threads / (down * g->batch));
        for (int64_t more = 0; more < 2; more++) {
            const struct grid grid = grid_of(g, down, across + more, 1);
            const double rows = (double)min64(grid.rows, g->m), cols = (double)min64(grid.cols, g->n);
            const double time = (double)ceil_div(task_count(&grid), threads) * (rows * cols + 24 * rows + 12 * cols);
            if (time < least) {
                best = grid;
                least = time;
            }
        }
    }
    return best;
}

static void multiply_blocks(void *context, struct share *share)
{
    const struct gemm_job *job = context;
    const struct gemm *g = job->g;
    for (int64_t task = 0; next_task(share, &task);) {
        const struct block block = block_of(&job->grid, task);
        cpu.kernels[g->type]->gemm(g, &block, (struct outlook){g->batch, 0}, share->scratch);
    }
}

static hipError_t multiply(const struct gemm *g)
{
    const bool tiny = (g->m | g->n | g->k) < 16 && g->batch == 1; /* even the estimate would show */
    const int threads = tiny ? 1 : threads_for(nanoseconds_each(g->type, g->m, g->n, g->k) * (double)g->batch);
    if (threads > 1 || g->m > GEMM_BLOCK_SIDE || g->n > GEMM_BLOCK_SIDE) {
        struct gemm_job job = {g, choose_grid(g, threads)};
        return run_tasks(task_count(&job.grid), threads, DENSE_SCRATCH_BYTES, multiply_blocks, &job);
    }
    void *scratch = thread_scratch(DENSE_SCRATCH_BYTES);
    if (!scratch)
        return hipErrorOutOfMemory;
    cpu.kernels[g->type]->gemm(g, &(struct block){0, g->m, 0, g->n, 0, g->batch}, (struct outlook){g->batch, 0},
                               scratch);
    return hipSuccess;
}

hipError_t cpu_gemm(const struct gemm *g)
{
    if (!g->alpha.device && !g->beta.device && !widens(g))
        return multiply(g);
    if (g->type == ELEMENT_I8)
        return hipErrorNotSupported;
    struct gemm known = widens(g) ? with_c_in_halves(*g) : *g;
    known.alpha = resolved(&g->alpha, 0);
    known.beta = resolved(&g->beta, 0);
    return is_idle(&known) ? hipSuccess : multiply(&known);
}
