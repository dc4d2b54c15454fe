#include "sparse/product.h"

static bool has_addend(const struct sparse_product *p) { return p->m > 0 && p->n > 0 && p->d.nnz > 0; }

/* The primitives wait for the sizes of the rows. */
static hipError_t submit_blocking(struct job *job, enum operation_kind kind, struct sparse_product p)
{
    TRY(refuse_capture(job));
    if (!p.buffer)
        TRY(take_bytes(job, job->queue->backend->sparse_buffer_size(p.m), &p.buffer));
    return submit(job->queue, kind, &p);
}

hipError_t count_sparse_product(struct job *job, struct sparse_product p)
{
    if (has_product(&p))
        return submit_blocking(job, OPERATION_SPARSE_COUNT, p);
    const struct csr d = has_addend(&p) ? p.d : (struct csr){0};
    *p.nnz = d.nnz;
    return copy_indices(job, p.c.row_ptr ? p.m + INT64_C(1) : 0, ints_at(d.row_ptr, d.base),
                        ints_at(p.c.row_ptr, p.c.base));
}

hipError_t fill_sparse_product(struct job *job, struct sparse_product p)
{
    if (has_product(&p))
        return submit_blocking(job, OPERATION_SPARSE_FILL, p);
    if (!has_addend(&p))
        return hipSuccess;
    const struct matrix_sum values = {p.d.nnz,
                                      1,
                                      1,
                                      p.beta,
                                      .a = array_of(p.type, p.d.values),
                                      .c = array_of(p.type, p.c.values),
                                      .scales_by_zero = true};
    TRY(copy_indices(job, p.d.nnz, ints_at(p.d.col, p.d.base), ints_at(p.c.col, p.c.base)));
    return submit(job->queue, OPERATION_MATRIX_SUM, &values);
}

static hipError_t arrange_factor(struct job *job, const struct sparse *a, bool with_values, struct csr *csr)
{
    struct arrangement how;
    TRY(arrange(job, a, &how));
    *csr = pattern_of(a, &how);
    if (!with_values)
        return hipSuccess;
    TRY(gather_values(job, a, &how, csr));
    if (!a->values.conjugate)
        return hipSuccess;
    struct view values = a->values, conjugates;
    values.base = csr->values;
    TRY(take_matrix(job, values.type, a->nnz, 1, &conjugates));
    csr->values = (void *)conjugates.base;
    return copy_matrix(job, a->nnz, 1, values, conjugates);
}

hipError_t arrange_factors(struct job *job, const struct sparse *a, const struct sparse *b, bool with_values,
                           struct sparse_product *p)
{
    if (max64(rows_of(a), cols_of(b)) > INT32_MAX)
        return TOO_MANY_ENTRIES;
    p->type = a->values.type;
    p->m = (int)rows_of(a);
    p->n = (int)cols_of(b);
    p->k = (int)cols_of(a);
    if (a->nnz == 0 || b->nnz == 0)
        return hipSuccess;
    TRY(arrange_factor(job, a, with_values, &p->a));
    return arrange_factor(job, b, with_values, &p->b);
}

/* Rows that cannot be merged go through the product, with the identity for its first factor. */
static hipError_t add_by_product(struct job *job, struct sparse_product p)
{
    if (p.b.nnz == 0) {
        p.b = p.d;
        p.alpha = p.beta;
        p.d = (struct csr){0};
    }
    if (p.b.nnz) {
        struct view ones = {0};
        p.k = p.a.nnz = p.m;
        TRY(take_ints(job, p.m + INT64_C(1), &p.a.row_ptr));
        TRY(map_indices(job, (struct index_map){INDICES_IDENTITY, p.m + INT64_C(1), .to = ints_at(p.a.row_ptr, 0)}));
        p.a.col = p.a.row_ptr;
        if (!p.nnz) {
            struct view one;
            TRY(take_matrix(job, p.type, 1, 1, &one));
            TRY(take_matrix(job, p.type, p.m, 1, &ones));
            TRY(set_identity(job, 1, one));
            one.row_stride = 0;
            TRY(copy_matrix(job, p.m, 1, one, ones));
        }
        p.a.values = (void *)ones.base;
    }
    return (p.nnz ? count_sparse_product : fill_sparse_product)(job, p);
}

hipError_t add_sparse(struct job *job, struct sparse_product p)
{
    struct sparse_sum sum = {p.type, p.m, p.alpha, p.beta, p.b, p.d, .c = p.c};
    struct findings found;
    if (p.m == 0 || p.b.nnz == 0 || p.d.nnz == 0)
        return add_by_product(job, p);
    TRY(refuse_capture(job));
    TRY(take_findings(job, &sum.findings));
    TRY(submit(job->queue, OPERATION_SPARSE_SUM, &sum));
    TRY(read_findings(job, sum.findings, &found));
    if (p.nnz)
        *p.nnz = found.total;
    return found.disorder ? add_by_product(job, p) : hipSuccess;
}
