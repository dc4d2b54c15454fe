#include "sparse/multiply.h"

static hipError_t multiply_arranged(struct job *job, struct sparse_multiply p, const struct arrangement *how)
{
    struct arrangement fresh;
    struct csr a;
    if (!how)
        TRY(arrange(job, &p.a, &fresh));
    TRY(gather_values(job, &p.a, how ? how : &fresh, &a));
    const bool conjugate = p.a.values.conjugate;
    p.a = sparse_of(p.a.values.type, rows_of(&p.a), cols_of(&p.a), &a);
    p.a.values.conjugate = conjugate;
    return submit(job->queue, OPERATION_SPARSE_MULTIPLY, &p);
}

hipError_t multiply_sparse(const struct job *job, struct sparse_multiply p, const struct arrangement *how)
{
    if (rows_of(&p.a) == 0 || p.n == 0 || (known_to_be(&p.beta, 1) && (p.a.nnz == 0 || known_to_be(&p.alpha, 0))))
        return hipSuccess;
    if (p.a.nnz == 0 || known_to_be(&p.alpha, 0))
        return scale_matrix(job, rows_of(&p.a), p.n, p.beta, p.c);
    p.batch = job->batch;
    if (p.a.starts.at && (!p.a.turned || p.n <= 4)) { /* with more columns, arranging pays */
        p.transposed = p.a.turned;
        const hipError_t status = submit(job->queue, OPERATION_SPARSE_MULTIPLY, &p);
        if (status != hipErrorNotSupported)
            return status;
        p.transposed = false;
    }
    p.batch = has_one_pattern(&p.a) && !p.a.values.batch_stride ? job->batch : 1;
    for (int64_t member = 0; member < job->batch; member += p.batch) {
        struct sparse_multiply some = p;
        struct job step = step_of(job);
        some.a = sparse_member(p.a, member);
        some.b = view_from(p.b, member, 0, 0);
        some.c = view_from(p.c, member, 0, 0);
        TRY(end_job(&step, multiply_arranged(&step, some, how)));
    }
    return hipSuccess;
}

hipError_t multiply_mirrored(struct job *job, struct sparse_multiply p)
{
    const struct view values = p.a.values;
    TRY(multiply_sparse(job, p, NULL));
    if (p.a.nnz == 0)
        return hipSuccess;
    TRY(take_matrix(job, values.type, p.a.nnz, 1, &p.a.values));
    TRY(copy_matrix(job, p.a.nnz, 1, values, p.a.values));
    TRY(list_rows(job, &p.a));
    TRY(map_entries(job, (struct entry_map){ENTRIES_ZERO_DIAGONAL, .x = p.a}));
    p.a.turned = !p.a.turned;
    p.beta = constant(1);
    return multiply_sparse(job, p, NULL);
}

/* A copy with contiguous columns, unless it has them. */
static hipError_t straighten(struct job *job, int64_t rows, int64_t cols, struct view *x)
{
    const struct view original = *x;
    if (rows <= 1 || original.row_stride == 1)
        return hipSuccess;
    TRY(take_matrix(job, original.type, rows, cols, x));
    return copy_matrix(job, rows, cols, original, *x);
}

static hipError_t sample_member(struct job *job, struct sampled_product p)
{
    struct view a_turned = p.c.turned ? p.b : transposed_view(p.a);
    p.b = p.c.turned ? transposed_view(p.a) : p.b;
    TRY(straighten(job, p.k, p.c.rows, &a_turned));
    TRY(straighten(job, p.k, p.c.cols, &p.b));
    TRY(list_rows(job, &p.c));
    p.a = transposed_view(a_turned);
    return submit(job->queue, OPERATION_SAMPLED_PRODUCT, &p);
}

hipError_t sample_product(const struct job *job, struct sampled_product p)
{
    for (int64_t member = 0; p.c.nnz && member < job->batch; member++) {
        struct job step = {.queue = job->queue, .batch = 1};
        const struct sampled_product one = {
            sparse_member(p.c, member),  p.k, p.alpha, p.beta, view_from(p.a, member, 0, 0),
            view_from(p.b, member, 0, 0)};
        TRY(end_job(&step, sample_member(&step, one)));
    }
    return hipSuccess;
}

hipError_t sparse_dot(struct job *job, const struct sparse *x, struct view y, void *result, bool to_host)
{
    if (x->nnz == 0 && to_host) {
        write_scalar(y.type, result, 0, 0);
        return hipSuccess;
    }
    if (x->nnz == 0)
        return submit(job->queue, OPERATION_FILL, &(struct fill){result, element_size(y.type), 0});
    struct sparse met = *x;
    TRY(take_matrix(job, y.type, x->nnz, 1, &met.values));
    TRY(map_entries(job, (struct entry_map){ENTRIES_GATHER, met, .y = y}));
    return submit(job->queue, OPERATION_REDUCTION,
                  &(struct reduction){REDUCE_DOT, x->nnz, 1, x->values, met.values, result, y.type, to_host});
}
