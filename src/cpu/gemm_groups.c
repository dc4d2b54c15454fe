/* Grouped gemm: a large problem is shared like any gemm, and the rest are cut into runs of equal cost. */
#include "core/gemm_groups.h"
#include "cpu/gemm_cost.h"
#include "cpu/pool.h"

#include <math.h>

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
    if (!thread_scratch(DENSE_SCRATCH_BYTES))
        return hipErrorOutOfMemory;

    double total = 0;
    for (int64_t group = 0; group < groups->count; group++)
        total += time_in_group(groups, group) * (double)group_entry(groups, groups->size, group);
    const int threads = threads_for(total);
    const double run_time = total / (threads * TASKS_PER_THREAD);
    runs.large = threads == 1 ? INFINITY : run_time > 2e4 ? run_time : 2e4;

    int64_t tasks = 0;
    double room = run_time; /* left in the current run */
    runs.starts[0] = (struct place){0};
    for (struct place at = {0}; at.group < groups->count; at.group++) {
        const int64_t size = group_entry(groups, groups->size, at.group);
        const double each = time_in_group(groups, at.group);
        if (is_large(&runs, at.group, each)) {
            const struct gemm g = gemm_of_group(&runs.groups, at.group, at.first);
            if (!is_idle(&g))
                TRY(cpu_gemm(&g));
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
    return run_tasks(tasks, threads, DENSE_SCRATCH_BYTES, multiply_runs, &runs);
}
