/* Shares the rows of products with dense operands and of sums, and the columns of sweeps. A row is never cut, so its
 * bits do not depend on the threads. */
#include "cpu/pool.h"
#include "cpu/share.h"

#include <stdlib.h>

enum { TASKS_PER_THREAD = 8, MOST_PANEL_BYTES = 256 << 20 };

/* Tasks hold equal numbers of rows and entries together. */
struct row_job {
    block_kernel *kernel;
    const void *problem;
    struct indices starts;
    int64_t rows, cols, batch, parts;
};

static int64_t first_row(const struct row_job *job, int64_t part)
{
    const int64_t wanted = (index_at(&job->starts, job->rows) + job->rows) / job->parts * part;
    int64_t first = 0;
    for (int64_t end = part ? job->rows : 0; first < end;) {
        const int64_t middle = (first + end) / 2;
        if (part == job->parts || index_at(&job->starts, middle) + middle < wanted)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static void serve_rows(void *context, struct share *share)
{
    const struct row_job *job = context;
    for (int64_t task = 0; next_task(share, &task);) {
        const int64_t part = task % job->parts, first = first_row(job, part);
        job->kernel(job->problem,
                    &(struct block){first, first_row(job, part + 1) - first, 0, job->cols, task / job->parts, 1}, NULL);
    }
}

static hipError_t share_rows(struct row_job job, double nanoseconds)
{
    const int threads = threads_for(nanoseconds);
    if (threads == 1) {
        job.kernel(job.problem, &(struct block){0, job.rows, 0, job.cols, 0, job.batch}, NULL);
        return hipSuccess;
    }
    job.parts = ceil_div(threads * (nanoseconds > threads * 1e5 ? TASKS_PER_THREAD : 1), job.batch);
    return run_tasks(job.parts * job.batch, threads, 0, serve_rows, &job);
}

static hipError_t multiply_rows(const struct sparse_multiply *p)
{
    const struct row_job job = {
        cpu.kernels[p->c.type]->sparse_multiply, p, p->a.starts, p->a.rows, p->n, .batch = p->batch};
    return share_rows(job, (double)(p->a.nnz + 2 * p->a.rows) * (double)p->batch * (0.4 + (double)p->n / 8));
}

/* An entry of A needs a row of B. So a few columns at a time are turned, into rows of whole cache lines. */
static hipError_t multiply_by_panels(const struct sparse_multiply *p, int64_t width)
{
    const int type = p->b.type;
    struct sparse_multiply panel = *p;
    panel.batch = 1;
    panel.b = (struct view){thread_scratch(p->a.cols * width * element_size(type)),
                            0,
                            0,
                            width,
                            1,
                            .conjugate = p->b.conjugate,
                            .type = type};
    if (!panel.b.base)
        return hipErrorOutOfMemory;
    for (int64_t member = 0; member < p->batch; member++) {
        for (int64_t j = 0; j < p->n; j += width) {
            const struct sparse_multiply turning = {
                .n = min64(width, p->n - j), .b = view_from(p->b, member, 0, j), .c = panel.b};
            panel.n = turning.n;
            panel.a = sparse_member(p->a, member);
            panel.c = view_from(p->c, member, 0, j);
            TRY(share_blocks(&(struct shared_work){cpu.kernels[type]->turn_panel, &turning, p->a.cols, 1, 1,
                                                   .nanoseconds = 4.0 * (double)p->a.cols}));
            TRY(multiply_rows(&panel));
        }
    }
    return hipSuccess;
}

/* Turning B pays if its rows are used often, or if a sample of A's rows lie far from those before them. */
static bool suits_panels(const struct sparse *a)
{
    enum { SAMPLES = 32 };
    int jumps = 0;
    for (int64_t sample = 0; sample < SAMPLES && a->rows > SAMPLES; sample++) {
        const int64_t row = (a->rows - 2) * sample / SAMPLES, first = index_at(&a->starts, row),
                      next = index_at(&a->starts, row + 1);
        jumps += first < next && next < index_at(&a->starts, row + 2) &&
                 llabs(index_at(&a->col, next) - index_at(&a->col, first)) > 64;
    }
    return a->nnz > (2 * jumps > SAMPLES ? 1 : 4) * a->cols;
}

hipError_t cpu_sparse_multiply(const struct sparse_multiply *p)
{
    const int64_t size = element_size(p->b.type), lines = p->a.cols <= 1 << 17 ? 4 : 2;

    if (p->transposed) /* each column of C goes through all of A, in order */
        return share_blocks(&(struct shared_work){cpu.kernels[p->c.type]->sparse_multiply, p, 1, p->n, p->batch,
                                                  .nanoseconds = (double)p->a.nnz * (double)p->n * (double)p->batch});
    if (p->n > 2 && p->b.col_stride != 1 && p->a.cols * 64 * lines <= MOST_PANEL_BYTES && suits_panels(&p->a))
        return multiply_by_panels(p, min64(64 * lines / size, round_up(p->n, 32 / size)));
    return multiply_rows(p);
}

hipError_t cpu_sampled_product(const struct sampled_product *p)
{
    return share_blocks(&(struct shared_work){cpu.kernels[p->c.values.type]->sampled_product, p, p->c.nnz, 1, 1,
                                              .nanoseconds = (double)p->c.nnz * (4 + (double)p->k / 8)});
}

hipError_t cpu_sparse_sum(const struct sparse_sum *p)
{
    TRY(cpu_survey(&(struct survey){p->rows, p->a, .findings = p->findings}));
    TRY(cpu_survey(&(struct survey){p->rows, p->b, .findings = p->findings}));
    if (p->findings->disorder)
        return hipSuccess;
    const struct csr *larger = p->a.nnz > p->b.nnz ? &p->a : &p->b;
    const struct row_job job = {cpu.kernels[p->c.col ? p->type : ELEMENT_F32]->sparse_sum,
                                p,
                                ints_at(larger->row_ptr, larger->base),
                                p->rows,
                                1,
                                .batch = 1};
    TRY(share_rows(job, 2.0 * p->a.nnz + 2.0 * p->b.nnz));
    const struct index_scan scan = {p->rows, ints_at(p->c.row_ptr, p->c.base), ints_at(p->c.row_ptr, 0),
                                    &p->findings->total};
    return p->c.col ? hipSuccess : cpu_index_scan(&scan);
}

/* Rows go in their own order, which needs no analysis and reads memory from end to end. */
hipError_t cpu_sweep(const struct sweep *p)
{
    if (p->kind == SWEEP_ORDER)
        return hipSuccess;
    const bool solves = p->kind == SWEEP_SOLVE;
    return share_blocks(&(struct shared_work){
        solves ? cpu.kernels[p->type]->sparse_solve : cpu.kernels[p->type]->sparse_factor, p, 1,
        solves ? ceil_div(p->rhs, SWEEP_COLUMNS) : 1, 1, solves ? (double)p->a.nnz * (double)p->rhs : 0,
        .scratch_bytes = solves ? 0 : p->n * sizeof(int)});
}
