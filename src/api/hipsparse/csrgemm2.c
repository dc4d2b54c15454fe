/* The three steps of csrgemm2. Every invalid argument is reported before an unsupported matrix type. */
#include "hipsparse_calls.h"
#include "sparse/product.h"

#include <limits.h>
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

struct step {
    struct sparse_product product; /* an absent term has no entries */
    bool all_general;
};

static hipsparseStatus_t take_matrix(struct step *step, struct csr *to, const struct csr_argument *from, int64_t rows)
{
    TRY(require(from->descr && (from->row_ptr || rows == 0) && (from->col || from->nnz == 0)));
    step->all_general &= from->descr->type == HIPSPARSE_MATRIX_TYPE_GENERAL;
    *to = (struct csr){(int *)from->row_ptr, (int *)from->col, (void *)from->values, (int)from->nnz, from->descr->base};
    return HIPSPARSE_STATUS_SUCCESS;
}

static hipsparseStatus_t take_inputs(struct step *step, struct csrgemm2Info given, struct inputs in)
{
    TRY(require((given.has_alpha || given.has_beta) && in.m >= 0 && in.n >= 0));
    TRY(require(!given.has_alpha || (in.k >= 0 && in.a->nnz >= 0 && in.b->nnz >= 0)));
    TRY(require(!given.has_beta || in.d->nnz >= 0));

    *step = (struct step){.product = {.m = (int)in.m, .n = (int)in.n, .k = (int)in.k}, .all_general = true};
    if (given.has_alpha && in.k > 0 && in.a->nnz > 0 && in.b->nnz > 0) {
        TRY(take_matrix(step, &step->product.a, in.a, in.m));
        TRY(take_matrix(step, &step->product.b, in.b, in.k));
    }
    if (given.has_beta && in.d->nnz > 0)
        TRY(take_matrix(step, &step->product.d, in.d, in.m));
    return HIPSPARSE_STATUS_SUCCESS;
}

static hipsparseStatus_t check_types(const struct step *step)
{
    return step->all_general ? HIPSPARSE_STATUS_SUCCESS : HIPSPARSE_STATUS_NOT_SUPPORTED;
}

static hipsparseStatus_t take_buffer(struct step *step, void *buffer)
{
    step->product.buffer = buffer;
    return require(buffer || !has_product(&step->product));
}

hipsparseStatus_t outcrop_csrgemm2_buffer_size(hipsparseHandle_t handle, const struct csrgemm2_buffer_size_call *call)
{
    const struct sparse_handle *h = handle;
    const struct csrgemm2Info given = {call->alpha, call->beta};
    struct step step;
    TRY(require(h && call->info && call->p_buffer_size_in_bytes));
    TRY(take_inputs(&step, given, (struct inputs){call->m, call->n, call->k, &call->a, &call->b, &call->d}));
    TRY(check_types(&step));

    *call->info = given;
    *call->p_buffer_size_in_bytes = has_product(&step.product) ? h->queue.backend->sparse_buffer_size((int)call->m) : 0;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t outcrop_csrgemm2_nnz(hipsparseHandle_t handle, const struct csrgemm2_nnz_call *call)
{
    const struct sparse_handle *h = handle;
    struct step step;
    TRY(require(h && call->info && call->nnz_total_dev_host_ptr));
    TRY(take_inputs(&step, *call->info, (struct inputs){call->m, call->n, call->k, &call->a, &call->b, &call->d}));
    TRY(take_matrix(&step, &step.product.c, &call->c, call->m));
    TRY(check_types(&step));
    TRY(take_buffer(&step, call->p_buffer));

    int64_t nnz = 0;
    step.product.nnz = &nnz;
    TRY(hipsparse_status_of(outcrop_count_sparse_product(&h->queue, &step.product)));
    const int count = nnz + step.product.c.base > INT_MAX ? -1 : (int)nnz;
    const struct index_shift store = {.to = call->nnz_total_dev_host_ptr, .count = 1, .shift = count};
    if (h->pointer_mode == HIPSPARSE_POINTER_MODE_DEVICE)
        TRY(hipsparse_status_of(submit(&h->queue, OPERATION_INDEX_SHIFT, &store)));
    else
        *call->nnz_total_dev_host_ptr = count;
    return count < 0 ? HIPSPARSE_STATUS_INSUFFICIENT_RESOURCES : HIPSPARSE_STATUS_SUCCESS;
}

/* C may lack its arrays only if it has no entries, which its last row pointer tells. */
static hipsparseStatus_t check_output(const struct queue *queue, const struct sparse_product *p)
{
    int end = p->c.base;
    if (p->m > 0 && (!p->c.col || !p->c.values))
        TRY(hipsparse_status_of(outcrop_read_back(queue, &end, p->c.row_ptr + p->m, sizeof end)));
    return require(end == p->c.base);
}

hipsparseStatus_t outcrop_csrgemm2(hipsparseHandle_t handle, const struct csrgemm2_call *call)
{
    const struct sparse_handle *h = handle;
    struct step step;
    struct sparse_product *p = &step.product;
    TRY(require(h && call->info));
    TRY(take_inputs(&step, *call->info, (struct inputs){call->m, call->n, call->k, &call->a, &call->b, &call->d}));
    TRY(take_matrix(&step, &p->c, &call->c, call->m));
    TRY(require(p->a.nnz == 0 || (call->alpha && p->a.values && p->b.values)));
    TRY(require(p->d.nnz == 0 || (call->beta && p->d.values)));
    TRY(check_output(&h->queue, p));
    TRY(check_types(&step));
    TRY(take_buffer(&step, call->p_buffer));
    if (!p->c.col || !p->c.values)
        return HIPSPARSE_STATUS_SUCCESS;

    const bool device_scalars = h->pointer_mode == HIPSPARSE_POINTER_MODE_DEVICE;
    p->type = call->type;
    p->alpha = scalar_at(p->type, p->a.nnz ? call->alpha : NULL, device_scalars);
    p->beta = scalar_at(p->type, p->d.nnz ? call->beta : NULL, device_scalars);
    return hipsparse_status_of(outcrop_fill_sparse_product(&h->queue, p));
}
