/* Reductions and matrix-vector products. Where a sum is cut into parts, the problem alone decides how, so that its bits
 * do not depend on the threads. */
#include "cpu/pool.h"
#include "cpu/share.h"

#include <stdlib.h>

enum { MOST_PARTS = 256, LEAST_PART_BYTES = 128 << 10 };

struct parted_reduction {
    const struct reduction *r;
    int64_t member, part_size;
    struct tally tallies[MOST_PARTS];
};

static void reduce_members(const void *problem, const struct block *block, void *)
{
    const struct reduction *r = problem;
    for (int64_t member = block->member; member < block->member + block->members; member++)
        write_result(r, member, cpu.kernels[r->x.type]->reduce(r, member, 0, r->n));
}

static void reduce_parts(void *context, struct share *share)
{
    struct parted_reduction *job = context;
    const struct reduction *r = job->r;
    for (int64_t part = 0; next_task(share, &part);)
        job->tallies[part] = cpu.kernels[r->x.type]->reduce(r, job->member, part * job->part_size,
                                                            min64((part + 1) * job->part_size, r->n));
}

__attribute__((noinline)) static hipError_t reduce_shared(const struct reduction *r)
{
    const int64_t part_size =
        round_up(max64(LEAST_PART_BYTES / element_size(r->x.type), ceil_div(r->n, MOST_PARTS)), 64);
    const double each = streaming_time(r->x.type, (double)r->n / 2, 20);
    if (r->n <= part_size || r->batch >= 64)
        return share_blocks(
            &(struct shared_work){reduce_members, r, 1, 1, r->batch, .nanoseconds = each * (double)r->batch});

    struct parted_reduction job = {r, .part_size = part_size};
    for (const int64_t parts = ceil_div(r->n, part_size); job.member < r->batch; job.member++) {
        TRY(run_tasks(parts, threads_for(each), 0, reduce_parts, &job));
        for (int64_t part = 1; part < parts; part++)
            job.tallies[0] = combined(r->kind, job.tallies[0], job.tallies[part]);
        write_result(r, job.member, job.tallies[0]);
    }
    return hipSuccess;
}

hipError_t cpu_reduction(const struct reduction *r)
{
    if (!is_brief(r->n, r->batch))
        return reduce_shared(r);
    write_result(r, 0, cpu.kernels[r->x.type]->reduce(r, 0, 0, r->n));
    return hipSuccess;
}

/* A task takes `block_outputs` outputs of some members, and one part of their terms. */
struct matvec_job {
    struct matvec p;
    int64_t outputs, terms, block_outputs, blocks, parts, members;
};

/* The columns of a triangle are cut into parts of equal area. */
static int64_t first_term(const struct matvec_job *job, int64_t part)
{
    const double share = (double)part / (double)job->parts;
    const double place = !job->p.shape.mirrored ? share : job->p.shape.above ? sqrt(share) : 1 - sqrt(1 - share);
    return part == job->parts ? job->terms : (int64_t)(place * (double)job->terms) / 16 * 16;
}

static void multiply_blocks(void *context, struct share *share)
{
    const struct matvec_job *job = context;
    for (int64_t task = 0; next_task(share, &task);) {
        const int64_t row = task % job->blocks * job->block_outputs, part = task / job->blocks % job->parts;
        const int64_t member = task / job->blocks / job->parts * job->members, first = first_term(job, part);
        const struct block block = {row,    min64(job->block_outputs, job->outputs - row),
                                    first,  first_term(job, part + 1) - first,
                                    member, min64(job->members, job->p.batch - member)};
        struct matvec p = job->p;
        p.y = view_from(p.y, 0, 0, part);
        cpu.kernels[p.a.type]->matvec(&p, &block, share->scratch);
    }
}

static hipError_t run_job(struct matvec_job *job, double nanoseconds)
{
    const int threads = threads_for(nanoseconds);
    job->blocks = ceil_div(job->outputs, job->block_outputs);
    job->members = threads == 1 ? job->p.batch : ceil_div(job->p.batch, threads * INT64_C(4));
    return run_tasks(job->blocks * job->parts * ceil_div(job->p.batch, job->members), threads, DENSE_SCRATCH_BYTES,
                     multiply_blocks, job);
}

/* The parts go to a matrix, which is then multiplied by ones. */
static hipError_t multiply_in_parts(struct matvec_job job, double nanoseconds)
{
    static const double ones[2] = {1, 0};
    static const float single_ones[2] = {1, 0};
    const int type = job.p.a.type;
    void *parts = malloc(job.outputs * job.parts * job.p.batch * element_size(type));
    if (!parts)
        return hipErrorOutOfMemory;
    const struct view matrix = {parts, 0, job.outputs * job.parts, 1, job.outputs, .type = type};
    const struct view x = {real_part_of(type) == ELEMENT_F64 ? (const void *)ones : single_ones, .type = type};
    struct matvec_job total = {{job.outputs, job.parts, job.p.batch, constant(1), job.p.beta, matrix, x, .y = job.p.y},
                               job.outputs,
                               job.parts,
                               .block_outputs = 1024,
                               .parts = 1};
    job.p.y = matrix;
    job.p.beta = constant(0);
    hipError_t status = run_job(&job, nanoseconds);
    status =
        status ? status : run_job(&total, streaming_time(type, (double)(job.outputs * job.parts * job.p.batch), 0));
    free(parts);
    return status;
}

hipError_t cpu_matvec(const struct matvec *p)
{
    enum { MOST_OUTPUTS = 1 << 18 }; /* their sums fit in the scratch */
    const int64_t size = element_size(p->a.type),
                  diagonals = p->shape.banded ? p->shape.below + p->shape.above + 1 : INT64_MAX;
    struct matvec_job job = {*p, p->transposed ? p->n : p->m, p->transposed ? p->m : p->n, .parts = 1};
    const double elements = (double)job.outputs * (double)min64(job.terms, diagonals);
    const double nanoseconds = streaming_time(p->a.type, elements / 2, 8 * (double)p->n) * (double)p->batch;

    /* A long column streams best, and each block of outputs has to go through x. */
    const int64_t pieces = p->batch >= 16 ? 1 : (int64_t)fmin(elements * (double)size / LEAST_PART_BYTES, 32);
    const bool is_dense = diagonals >= job.terms && !is_16_bit(p->a.type);
    job.block_outputs =
        clamp64(round_up(ceil_div(job.outputs, max64(pieces, 1)), 16), p->transposed ? 16 : 16384 / size, 8192);
    if (p->shape.mirrored && diagonals >= job.terms && job.outputs <= MOST_OUTPUTS)
        job.block_outputs = job.outputs;
    job.parts = is_dense ? clamp64(pieces / ceil_div(job.outputs, job.block_outputs), 1, max64(job.terms / 64, 1)) : 1;
    return job.parts > 1 ? multiply_in_parts(job, nanoseconds) : run_job(&job, nanoseconds);
}
