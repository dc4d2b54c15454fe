/* Shares a matrix map among the threads: by members if there are enough, else by columns, else by rows. */
#include "cpu/cpu.h"
#include "cpu/pool.h"

enum { ROW_GRAIN = 256 };

struct map_job {
    struct matrix_map map;
    int64_t rows, cols, members; /* of one task */
    bool past_cache;
};

static void map_blocks(void *context, struct share *share)
{
    const struct map_job *job = context;
    const struct matrix_map *map = &job->map;
    const int64_t down = ceil_div(map->m, job->rows), across = ceil_div(map->n, job->cols);
    for (int64_t task = 0; next_task(share, &task);) {
        const int64_t row = task % down * job->rows, col = task / down % across * job->cols;
        const int64_t member = task / down / across * job->members;
        const struct block block = {row,    min64(job->rows, map->m - row),
                                    col,    min64(job->cols, map->n - col),
                                    member, min64(job->members, map->batch - member)};
        cpu.kernels[map->type]->matrix_map(map, &block, job->past_cache);
    }
}

hipError_t cpu_matrix_map(const struct matrix_map *map)
{
    const double columns = (double)map->n * (double)map->batch;
    const double bytes = (double)map->m * columns * element_size(map->type), nanoseconds = bytes / 48 + columns / 2;
    const int threads = threads_for(nanoseconds);
    struct map_job job = {*map, map->m, map->n, map->batch, 2 * bytes > (double)cpu.l3_bytes};
    job.map.alpha = resolved(map->type, &map->alpha);
    if (map->kind == MAP_RANK1 && known_to_be(&job.map.alpha, 0))
        return hipSuccess;
    if (threads == 1) {
        cpu.kernels[map->type]->matrix_map(&job.map, &(struct block){0, map->m, 0, map->n, 0, map->batch},
                                           job.past_cache);
        return hipSuccess;
    }

    /* A stolen task drags its data from another core's cache, so short jobs get one task a thread. */
    const int64_t tasks = (int64_t)threads * (nanoseconds > threads * 1e5 ? 8 : 1);
    const bool by_members = map->batch % tasks == 0 || map->batch >= 16 * tasks;
    job.members = by_members ? ceil_div(map->batch, tasks) : 1;
    if (!by_members && map->n >= tasks)
        job.cols = ceil_div(map->n, tasks);
    else if (!by_members)
        job.rows = round_up(ceil_div(map->m, tasks), ROW_GRAIN);
    return run_tasks(ceil_div(map->m, job.rows) * ceil_div(map->n, job.cols) * ceil_div(map->batch, job.members),
                     threads, 0, map_blocks, &job);
}
