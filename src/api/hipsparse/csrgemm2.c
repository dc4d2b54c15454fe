/* The three steps of csrgemm2. Every invalid argument is reported before an unsupported matrix type. */
#include "hipsparse_calls.h"
#include "sparse/product.h"

#include <stdlib.h>

/* Which scalars the first step was given. A term exists if its scalar was given and its matrices have entries. */
struct csrgemm2Info {
    bool has_alpha, has_beta;
};

hipsparseStatus_t hipsparseCreateCsrgemm2Info(csrgemm2Info_t *info)
{
    return create_object((void **)info, &(struct csrgemm2Info){0}, sizeof **info);
}

hipsparseStatus_t hipsparseDestroyCsrgemm2Info(csrgemm2Info_t info)
{
    free(info);
    return HIPSPARSE_STATUS_SUCCESS;
}

/* The arguments that the steps share. */
struct inputs {
    int64_t m, n, k;
    const struct csr_argument *a, *b, *d;
};

struct terms {
    struct sparse_product product; /* an absent term has no entries */
    bool all_general;
};

static hipsparseStatus_t take_operand(struct terms *terms, struct csr *to, const struct csr_argument *from,
                                      int64_t rows)
{
    TRY(require(from->descr && has_pattern(from, rows)));
    terms->all_general &= is_general(from->descr);
    *to = csr_of(from);
    return HIPSPARSE_STATUS_SUCCESS;
}

static hipsparseStatus_t take_inputs(struct terms *terms, struct csrgemm2Info given, struct inputs in)
{
    TRY(require((given.has_alpha || given.has_beta) && in.m >= 0 && in.n >= 0));
    TRY(require(!given.has_alpha || (in.k >= 0 && in.a->nnz >= 0 && in.b->nnz >= 0)));
    TRY(require(!given.has_beta || in.d->nnz >= 0));

    *terms = (struct terms){.product = {.m = (int)in.m, .n = (int)in.n, .k = (int)in.k}, .all_general = true};
    if (given.has_alpha && in.k > 0 && in.a->nnz > 0 && in.b->nnz > 0) {
        TRY(take_operand(terms, &terms->product.a, in.a, in.m));
        TRY(take_operand(terms, &terms->product.b, in.b, in.k));
    }
    if (given.has_beta && in.d->nnz > 0)
        TRY(take_operand(terms, &terms->product.d, in.d, in.m));
    return HIPSPARSE_STATUS_SUCCESS;
}

static hipsparseStatus_t take_buffer(struct terms *terms, void *buffer)
{
    terms->product.buffer = buffer;
    return require(buffer || !has_product(&terms->product));
}

hipsparseStatus_t outcrop_csrgemm2_buffer_size(hipsparseHandle_t handle, const struct csrgemm2_buffer_size_call *call)
{

    const struct csrgemm2Info given = {call->alpha, call->beta};
    struct terms terms;
    TRY(require(handle && call->info && call->p_buffer_size_in_bytes));
    TRY(take_inputs(&terms, given, (struct inputs){call->m, call->n, call->k, &call->a, &call->b, &call->d}));
    TRY(support(terms.all_general));

    *(csrgemm2Info_t)call->info = given;
    *call->p_buffer_size_in_bytes =
        has_product(&terms.product) ? queue_of(handle)->backend->sparse_buffer_size((int)call->m) : 0;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t outcrop_csrgemm2_nnz(hipsparseHandle_t handle, const struct csrgemm2_nnz_call *call)
{

    struct terms terms;
    TRY(require(handle && call->info && call->nnz_total_dev_host_ptr));
    TRY(take_inputs(&terms, *(csrgemm2Info_t)call->info,
                    (struct inputs){call->m, call->n, call->k, &call->a, &call->b, &call->d}));
    TRY(take_operand(&terms, &terms.product.c, &call->c, call->m));
    TRY(support(terms.all_general));
    TRY(take_buffer(&terms, call->p_buffer));

    int64_t nnz = 0;
    terms.product.nnz = &nnz;
    struct job job = job_of(handle);
    TRY(finish(&job, count_sparse_product(&job, terms.product)));
    return give_count(handle, call->nnz_total_dev_host_ptr, nnz, terms.product.c.base);
}

hipsparseStatus_t outcrop_csrgemm2(hipsparseHandle_t handle, const struct csrgemm2_call *call)
{

    struct terms terms;
    struct sparse_product *p = &terms.product;
    TRY(require(handle && call->info));
    TRY(take_inputs(&terms, *(csrgemm2Info_t)call->info,
                    (struct inputs){call->m, call->n, call->k, &call->a, &call->b, &call->d}));
    TRY(take_operand(&terms, &p->c, &call->c, call->m));
    TRY(require(p->a.nnz == 0 || (call->alpha && p->a.values && p->b.values)));
    TRY(require(p->d.nnz == 0 || (call->beta && p->d.values)));
    TRY(check_output(handle, call->m, call->c));
    TRY(support(terms.all_general));
    TRY(take_buffer(&terms, call->p_buffer));
    if (!p->c.col || !p->c.values)
        return HIPSPARSE_STATUS_SUCCESS;

    struct job job = job_of(handle);
    p->type = call->type;
    p->alpha = scalar_of(handle, p->type, p->a.nnz ? call->alpha : NULL);
    p->beta = scalar_of(handle, p->type, p->d.nnz ? call->beta : NULL);
    return finish(&job, fill_sparse_product(&job, *p));
}
