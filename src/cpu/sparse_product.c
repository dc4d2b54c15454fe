/* Shares the rows of a sparse product among the threads. Tasks are many and small, which balances uneven rows. */
#include "cpu/cpu.h"
#include "cpu/pool.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { TASKS_PER_THREAD = 64, MOST_DIRECT_COLUMNS = 1 << 21 };

struct row_job {
    const struct sparse_product *p;
    const struct cpu_kernels *kernels;
    bool filling;
    int64_t rows;      /* of one task */
    size_t store_size; /* 0 for hashed stores */
    _Atomic int64_t nnz;
    _Atomic bool out_of_memory;
};

static void serve_rows(void *context, struct share *share)
{
    struct row_job *job = context;
    const struct sparse_product *p = job->p;
    struct row_store store = {.hashed = !job->store_size, .size = job->store_size};
    if (!store.hashed)
        store.memory = memset(share->scratch, 0, store.size);

    for (int64_t task = 0; job->nnz <= INT_MAX && !job->out_of_memory && next_task(share, &task);) {
        const int first = (int)(task * job->rows), last = (int)min64(first + job->rows, p->m);
        if (!(job->filling ? job->kernels->fill_rows : job->kernels->count_rows)(p, first, last, &store)) {
            job->out_of_memory = true;
        } else if (!job->filling) {
            int64_t nnz = 0;
            for (int row = first; row < last; row++)
                nnz += p->c.row_ptr[row + 1];
            job->nnz += nnz;
        }
    }
    if (store.hashed)
        free(store.memory);
}

static hipError_t run_rows(struct row_job *job)
{
    const struct sparse_product *p = job->p;
    const double products = (double)p->a.nnz * (1 + (double)p->b.nnz / p->k) + p->d.nnz;
    const int threads = threads_for(products * (job->filling ? 3 : 1) + p->m);

    /* Arrays as wide as C are faster than hashing, unless they are huge or clearing them outweighs the products. */
    if (p->n <= MOST_DIRECT_COLUMNS && p->n <= 4 * products + 4096)
        job->store_size = job->kernels->row_store_size(p->n, job->filling);
    job->rows = ceil_div(p->m, (int64_t)threads * TASKS_PER_THREAD);
    TRY(run_tasks(ceil_div(p->m, job->rows), threads, job->store_size, serve_rows, job));
    return job->out_of_memory ? hipErrorOutOfMemory : hipSuccess;
}

hipError_t cpu_sparse_count(const struct sparse_product *p)
{
    struct row_job job = {.p = p, .kernels = cpu.kernels[ELEMENT_F32]}; /* any type's kernels can count */
    TRY(run_rows(&job));
    *p->nnz = job.nnz;
    if (job.nnz + p->c.base <= INT_MAX) {
        int *row_ptr = p->c.row_ptr, end = row_ptr[0] = p->c.base;
        for (int row = 0; row < p->m; row++)
            end = row_ptr[row + 1] += end;
    }
    return hipSuccess;
}

hipError_t cpu_sparse_fill(const struct sparse_product *p)
{
    struct sparse_product known = *p;
    known.alpha = resolved(&p->alpha, 0);
    known.beta = resolved(&p->beta, 0);
    return run_rows(&(struct row_job){.p = &known, .kernels = cpu.kernels[p->type], .filling = true});
}
