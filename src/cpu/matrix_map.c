/* Shares a matrix map among the threads: by members if there are enough, else by columns, else by rows. */
#include "cpu/cpu.h"
#include "cpu/grid.h"
#include "cpu/pool.h"

enum { ROW_GRAIN = 256 };

struct map_job {
    struct matrix_map map;
    struct grid grid;
    bool past_cache;
};

static void map_blocks(void *context, struct share *share)
{
    const struct map_job *job = context;
    const struct matrix_map *map = &job->map;
    for (int64_t task = 0; next_task(share, &task);) {
        const struct block block = block_of(&job->grid, task);
        cpu.kernels[map->type]->matrix_map(map, &block, job->past_cache);
    }
}

hipError_t cpu_matrix_map(const struct matrix_map *map)
{
    const double columns = (double)map->n * (double)map->batch;
    const double bytes = (double)map->m * columns * element_size(map->type), nanoseconds = bytes / 48 + columns / 2;
    const int threads = threads_for(nanoseconds);
    struct map_job job = {.map = *map, .past_cache = 2 * bytes > (double)cpu.l3_bytes};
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
    int64_t rows = map->m, cols = map->n, members = 1;
    if (by_members)
        members = ceil_div(map->batch, tasks);
    else if (map->n >= tasks)
        cols = ceil_div(map->n, tasks);
    else
        rows = round_up(ceil_div(map->m, tasks), ROW_GRAIN);
    job.grid = cut_into(map->m, map->n, map->batch, rows, cols, members);
    return run_tasks(task_count(&job.grid), threads, 0, map_blocks, &job);
}
