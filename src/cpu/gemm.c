/* Shares gemms among the threads. A task is a block of C over the whole of k, so no two threads add to one sum. */
#include "core/gemm_groups.h"
#include "cpu/cpu.h"
#include "cpu/pool.h"

#include <math.h>

enum { TASKS_PER_THREAD = 4, ROW_GRAIN = 32, COLUMN_GRAIN = 6 };

/* A rough time for one member on one thread. */
static inline double nanoseconds_each(enum element type, int64_t m, int64_t n, int64_t k)
{
    const double size = element_size(type == ELEMENT_F16 ? ELEMENT_F32 : type), depth = (double)k, width = (double)n;
    const double column_bytes = (double)m * size + 16; /* the last vector is part empty */
    const double arithmetic = column_bytes * width * depth * (1 + is_complex(type)) * cpu.nanoseconds_a_byte;
    return 6 + arithmetic + (column_bytes * (width + depth) + width * depth * size) / 128;
}

/* Blocks of C, numbered down, then across, then through the batch. */
struct grid {
    const struct gemm *g;
    int64_t rows, cols, members; /* of one block */
    int64_t down, across;
};

static struct grid grid_of(const struct gemm *g, int64_t down, int64_t across, int64_t members)
{
    const int64_t rows = min64(round_up(ceil_div(g->m, down), ROW_GRAIN), GEMM_BLOCK_SIDE);
    const int64_t cols = min64(round_up(ceil_div(g->n, across), COLUMN_GRAIN), GEMM_BLOCK_SIDE);
    return (struct grid){g, rows, cols, members, ceil_div(g->m, rows), ceil_div(g->n, cols)};
}

static int64_t task_count(const struct grid *grid)
{
    return grid->down * grid->across * ceil_div(grid->g->batch, grid->members);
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
    const struct grid *grid = context;
    const struct gemm *g = grid->g;
    for (int64_t task = 0; next_task(share, &task);) {
        const int64_t row = task % grid->down * grid->rows, col = task / grid->down % grid->across * grid->cols;
        const int64_t member = task / grid->down / grid->across * grid->members;
        const struct block block = {row,    min64(grid->rows, g->m - row),          col, min64(grid->cols, g->n - col),
                                    member, min64(grid->members, g->batch - member)};
        cpu.kernels[g->type]->gemm(g, &block, (struct outlook){g->batch, 0}, share->scratch);
    }
}

static void resolve_scalars(struct gemm *g)
{
    g->alpha = resolved(g->type, &g->alpha);
    g->beta = resolved(g->type, &g->beta);
}

static hipError_t multiply(const struct gemm *g)
{
    const bool tiny = (g->m | g->n | g->k) < 16 && g->batch == 1; /* even the estimate would show */
    const int threads = tiny ? 1 : threads_for(nanoseconds_each(g->type, g->m, g->n, g->k) * (double)g->batch);
    if (threads > 1 || g->m > GEMM_BLOCK_SIDE || g->n > GEMM_BLOCK_SIDE) {
        struct grid grid = choose_grid(g, threads);
        return run_tasks(task_count(&grid), threads, GEMM_SCRATCH_BYTES, multiply_blocks, &grid);
    }
    void *scratch = thread_scratch(GEMM_SCRATCH_BYTES);
    if (!scratch)
        return hipErrorOutOfMemory;
    cpu.kernels[g->type]->gemm(g, &(struct block){0, g->m, 0, g->n, 0, g->batch}, (struct outlook){g->batch, 0},
                               scratch);
    return hipSuccess;
}

hipError_t cpu_gemm(const struct gemm *g)
{
    if (!g->alpha.device && !g->beta.device)
        return multiply(g);
    struct gemm known = *g;
    resolve_scalars(&known);
    return is_idle(&known) ? hipSuccess : multiply(&known);
}

/* ---- Groups: a large problem is shared like any gemm, and the rest are cut into runs of equal cost. ---- */

struct place {
    int64_t group, first, member; /* `first` counts the problems of the earlier groups */
};

struct runs {
    struct gemm_groups groups;
    double large; /* the time from which a problem is shared */
    struct place starts[MOST_THREADS * TASKS_PER_THREAD + 2];
};

static inline double time_in_group(const struct gemm_groups *groups, int64_t group)
{
    return nanoseconds_each(groups->type, group_entry(groups, groups->m, group), group_entry(groups, groups->n, group),
                            group_entry(groups, groups->k, group));
}

static inline bool is_large(const struct runs *runs, int64_t group, double time)
{
    return time > runs->large || group_entry(&runs->groups, runs->groups.m, group) > GEMM_BLOCK_SIDE ||
           group_entry(&runs->groups, runs->groups.n, group) > GEMM_BLOCK_SIDE;
}

static int64_t largest_operand(const struct gemm_groups *groups, int64_t group)
{
    const int64_t most = GEMM_BLOCK_SIDE, k = min64(group_entry(groups, groups->k, group), most);
    const int64_t m = min64(group_entry(groups, groups->m, group), most);
    const int64_t n = min64(group_entry(groups, groups->n, group), most);
    return max64(m * n, max64(m, n) * k);
}

static void multiply_runs(void *context, struct share *share)
{
    const struct runs *runs = context;
    const struct gemm_groups *groups = &runs->groups;
    for (int64_t task = 0; next_task(share, &task);) {
        const struct place end = runs->starts[task + 1];
        for (struct place at = runs->starts[task]; at.group <= end.group && at.group < groups->count; at.group++) {
            const struct gemm g = gemm_of_group(groups, at.group, at.first);
            const int64_t members = (at.group == end.group ? end.member : g.batch) - at.member;
            const struct outlook outlook = {groups->problems - at.first,
                                            largest_operand(groups, min64(at.group + 1, groups->count - 1))};
            if (members > 0 && !is_idle(&g) && !is_large(runs, at.group, time_in_group(groups, at.group)))
                cpu.kernels[g.type]->gemm(&g, &(struct block){0, g.m, 0, g.n, at.member, members}, outlook,
                                          share->scratch);
            at.first += g.batch;
            at.member = 0;
        }
    }
}

hipError_t cpu_gemm_groups(const struct gemm_groups *groups)
{
    struct runs runs;
    runs.groups = *groups;
    runs.groups.device_scalars = false;
    if (!thread_scratch(GEMM_SCRATCH_BYTES))
        return hipErrorOutOfMemory;

    double total = 0;
    for (int64_t group = 0; group < groups->count; group++)
        total += time_in_group(groups, group) * (double)group_entry(groups, groups->size, group);
    const int threads = threads_for(total);
    const double run_time = total / (threads * TASKS_PER_THREAD);
    runs.large = threads == 1 ? total : run_time > 2e4 ? run_time : 2e4;

    int64_t tasks = 0;
    double room = run_time; /* left in the current run */
    runs.starts[0] = (struct place){0};
    for (struct place at = {0}; at.group < groups->count; at.group++) {
        const int64_t size = group_entry(groups, groups->size, at.group);
        const double each = time_in_group(groups, at.group);
        if (is_large(&runs, at.group, each)) {
            const struct gemm g = gemm_of_group(&runs.groups, at.group, at.first);
            if (!is_idle(&g))
                TRY(multiply(&g));
        } else {
            room -= each * (double)size;
            while (room < 0 && tasks < threads * TASKS_PER_THREAD - 1) {
                at.member = max64(size + (int64_t)(room / each), 0);
                runs.starts[++tasks] = at;
                room += run_time;
            }
        }
        at.first += size;
    }
    runs.starts[++tasks] = (struct place){.group = groups->count};
    return run_tasks(tasks, threads, GEMM_SCRATCH_BYTES, multiply_runs, &runs);
}
