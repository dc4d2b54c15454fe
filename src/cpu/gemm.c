/* Shares gemms among the threads. A task is a block of C, and no two threads add to one sum. */
#include "core/gemm_groups.h"
#include "cpu/gemm_cost.h"
#include "cpu/grid.h"
#include "cpu/pool.h"

#include <math.h>
#include <stdlib.h>

enum { ROW_GRAIN = 32, COLUMN_GRAIN = 6, DEEP_SIDE = 128, LEAST_DEPTH = 2048, MOST_PARTS = 32 };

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

/* A triangle goes in strips of columns with equal areas: `grid.across` of them for each member. */
static int64_t strip_start(const struct gemm_job *job, int64_t strip)
{
    const double share = (double)strip / (double)job->grid.across;
    const double place = job->g->c_part == UPPER ? sqrt(share) : 1 - sqrt(1 - share);
    return min64(round_up((int64_t)(place * (double)job->g->n), COLUMN_GRAIN), job->g->n);
}

static void multiply_strips(void *context, struct share *share)
{
    const struct gemm_job *job = context;
    const struct gemm *g = job->g;
    for (int64_t task = 0; next_task(share, &task);) {
        const int64_t left = strip_start(job, task % job->grid.across),
                      right = strip_start(job, task % job->grid.across + 1);
        const int64_t top = g->c_part == LOWER ? left / ROW_GRAIN * ROW_GRAIN : 0,
                      bottom = g->c_part == LOWER ? g->m : right;
        for (int64_t j = left; j < right; j += GEMM_BLOCK_SIDE) {
            for (int64_t i = top; i < bottom; i += GEMM_BLOCK_SIDE) {
                const struct block block = {i,
                                            min64(GEMM_BLOCK_SIDE, bottom - i),
                                            j,
                                            min64(GEMM_BLOCK_SIDE, right - j),
                                            task / job->grid.across,
                                            1};
                cpu.kernels[g->type]->gemm(g, &block, (struct outlook){g->batch, 0}, share->scratch);
            }
        }
    }
}

/* A small C with a long k has too few blocks to share, so k is cut, in a way that the problem alone fixes. */
struct deep_job {
    struct gemm g; /* its C is a batch of the parts' products */
    int64_t depth;
};

static bool is_deep(const struct gemm *g)
{
    return g->k >= 4 * LEAST_DEPTH && g->batch == 1 && max64(g->m, g->n) <= DEEP_SIDE && !is_16_bit(g->type) &&
           !has_no_product(g);
}

static void multiply_parts(void *context, struct share *share)
{
    const struct deep_job *job = context;
    for (int64_t part = 0; next_task(share, &part);) {
        struct gemm g = job->g;
        g.k = min64(job->depth, g.k - part * job->depth);
        g.a = view_from(g.a, 0, 0, part * job->depth);
        g.b = view_from(g.b, 0, part * job->depth, 0);
        g.c = view_from(g.c, part, 0, 0);
        cpu.kernels[g.type]->gemm(&g, &(struct block){0, g.m, 0, g.n, 0, 1}, (struct outlook){1, 0}, share->scratch);
    }
}

static hipError_t multiply_deep(const struct gemm *g, int threads)
{
    struct deep_job job = {*g, round_up(max64(g->k / MOST_PARTS, LEAST_DEPTH), 512)};
    const int64_t parts = ceil_div(g->k, job.depth);
    void *products = malloc(g->m * g->n * parts * element_size(g->type));
    if (!products)
        return hipErrorOutOfMemory;
    job.g.c = (struct view){products, 0, g->m * g->n, 1, g->m, .type = g->type};
    job.g.beta = constant(0);
    hipError_t status = run_tasks(parts, threads, DENSE_SCRATCH_BYTES, multiply_parts, &job);
    struct matrix_sum sum = {g->m, g->n, 1, constant(1), g->beta, .b = g->c, .c = g->c, .part = g->c_part};
    for (int64_t part = 0; !status && part < parts; part++, sum.beta = constant(1)) {
        sum.a = view_from(job.g.c, part, 0, 0);
        status = cpu_matrix_sum(&sum);
    }
    free(products);
    return status;
}

static hipError_t multiply(const struct gemm *g)
{
    const bool tiny = (g->m | g->n | g->k) < 16 && g->batch == 1; /* even the estimate would show */
    const int threads = tiny ? 1 : threads_for(nanoseconds_each(g->type, g->m, g->n, g->k) * (double)g->batch);
    if (is_deep(g))
        return multiply_deep(g, threads);
    if (g->c_part && threads > g->batch) {
        struct gemm_job job = {g, {.across = ceil_div(threads, g->batch)}};
        return run_tasks(job.grid.across * g->batch, threads, DENSE_SCRATCH_BYTES, multiply_strips, &job);
    }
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
