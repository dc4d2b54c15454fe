#include "blas/job.h"

hipError_t end_job(struct job *job, hipError_t status)
{
    while (job->taken) {
        const hipError_t returned = job->queue->backend->return_scratch(job->queue, job->scratch[--job->taken]);
        status = status ? status : returned;
    }
    return status;
}

hipError_t take_bytes(struct job *job, size_t size, void **memory)
{
    TRY(job->queue->backend->take_scratch(job->queue, size, memory));
    job->scratch[job->taken++] = *memory;
    return hipSuccess;
}

hipError_t take_matrix(struct job *job, int type, int64_t rows, int64_t cols, struct view *view)
{
    const int64_t size = element_size(type), ld = rows > SMALL_ORDER ? round_up(rows, 16 / size) : rows;
    if ((double)ld * (double)cols * (double)job->batch > 0x1p48)
        return hipErrorOutOfMemory;
    *view = (struct view){NULL, 0, ld * cols, 1, ld, .type = type};
    return take_bytes(job, ld * cols * job->batch * size, (void **)&view->base);
}

static hipError_t submit_sum(const struct job *job, struct matrix_sum sum)
{
    sum.batch = job->batch;
    return sum.m && sum.n ? submit(job->queue, OPERATION_MATRIX_SUM, &sum) : hipSuccess;
}

hipError_t expand_matrix(const struct job *job, int64_t m, int64_t n, struct structure shape, struct view from,
                         struct view to)
{
    return submit_sum(job, (struct matrix_sum){m, n, .alpha = constant(1), .a = from, .c = to, .shape = shape});
}

hipError_t copy_matrix(const struct job *job, int64_t m, int64_t n, struct view from, struct view to)
{
    return expand_matrix(job, m, n, (struct structure){0}, from, to);
}

hipError_t scale_matrix(const struct job *job, int64_t m, int64_t n, struct scalar beta, struct view c)
{
    return submit_sum(job, (struct matrix_sum){m, n, .alpha = beta, .a = c, .c = c});
}

hipError_t set_identity(const struct job *job, int64_t n, struct view c)
{
    return expand_matrix(job, n, n, (struct structure){.banded = true, .unit = true}, c, c);
}

hipError_t submit_product(const struct job *job, struct gemm g)
{
    if (g.c.row_stride != 1)
        g = (struct gemm){
            .c_part = (signed char)-g.c_part,
            .a_part = (signed char)-g.b_part,
            .b_part = (signed char)-g.a_part,
            .m = g.n,
            .n = g.m,
            .k = g.k,
            .alpha = g.alpha,
            .beta = g.beta,
            .a = transposed_view(g.b),
            .b = transposed_view(g.a),
            .c = transposed_view(g.c),
        };
    g.type = g.a.type;
    g.batch = job->batch;
    return submit(job->queue, OPERATION_GEMM, &g);
}

hipError_t multiply(const struct job *job, int64_t m, int64_t n, int64_t k, struct scalar alpha, struct view a,
                    struct view b, struct scalar beta, struct view c)
{
    return submit_product(job,
                          (struct gemm){.m = m, .n = n, .k = k, .alpha = alpha, .beta = beta, .a = a, .b = b, .c = c});
}
