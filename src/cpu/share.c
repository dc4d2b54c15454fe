/* By members if there are enough, else by columns, else by rows. */
#include "cpu/share.h"
#include "cpu/grid.h"
#include "cpu/pool.h"

enum { ROW_GRAIN = 256 };

struct block_job {
    const struct shared_work *work;
    struct grid grid;
};

static void run_blocks(void *context, struct share *share)
{
    const struct block_job *job = context;
    for (int64_t task = 0; next_task(share, &task);) {
        const struct block block = block_of(&job->grid, task);
        job->work->kernel(job->work->problem, &block, share->scratch);
    }
}

hipError_t share_blocks(const struct shared_work *work)
{
    const int threads = threads_for(work->nanoseconds);
    if (threads == 1) {
        void *scratch = work->scratch_bytes ? thread_scratch(work->scratch_bytes) : NULL;
        if (work->scratch_bytes && !scratch)
            return hipErrorOutOfMemory;
        work->kernel(work->problem, &(struct block){0, work->m, 0, work->n, 0, work->batch}, scratch);
        return hipSuccess;
    }

    /* A stolen task drags its data from another core's cache, so short jobs get one task a thread. */
    const int64_t tasks = (int64_t)threads * (work->nanoseconds > threads * 1e5 || work->is_uneven ? 8 : 1);
    const bool by_members =
        work->batch % tasks == 0 || work->batch >= 16 * tasks || (work->n < tasks && work->m <= ROW_GRAIN);
    int64_t rows = work->m, cols = work->n, members = 1;
    if (by_members)
        members = ceil_div(work->batch, tasks);
    else if (work->n >= tasks)
        cols = max64(round_up(ceil_div(work->n, tasks), work->n >= 64 * tasks ? 32 : 1),
                     min64(work->least_cols, ceil_div(work->n * work->batch, threads)));
    else
        rows = round_up(ceil_div(work->m, tasks), ROW_GRAIN);
    struct block_job job = {work, cut_into(work->m, work->n, work->batch, rows, cols, members)};
    return run_tasks(task_count(&job.grid), threads, work->scratch_bytes, run_blocks, &job);
}
