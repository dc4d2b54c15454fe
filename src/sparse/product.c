#include "sparse/product.h"

static bool has_addend(const struct sparse_product *p) { return p->m > 0 && p->n > 0 && p->d.nnz > 0; }

/* The primitives wait for the sizes of the rows, which a graph cannot do. */
static hipError_t submit_blocking(const struct queue *queue, enum operation_kind kind, const struct sparse_product *p)
{
    hipStreamCaptureStatus capture = hipStreamCaptureStatusNone;
    TRY(queue->backend->capture_status(queue->stream, &capture));
    return capture == hipStreamCaptureStatusNone ? submit(queue, kind, p) : hipErrorStreamCaptureUnsupported;
}

hipError_t outcrop_count_sparse_product(const struct queue *queue, const struct sparse_product *p)
{
    if (has_product(p))
        return submit_blocking(queue, OPERATION_SPARSE_COUNT, p);

    const struct csr d = has_addend(p) ? p->d : (struct csr){0};
    const struct index_shift rows = {p->c.row_ptr, d.row_ptr, (int64_t)p->m + 1, p->c.base - d.base};
    *p->nnz = d.nnz;
    return rows.to ? submit(queue, OPERATION_INDEX_SHIFT, &rows) : hipSuccess;
}

hipError_t outcrop_fill_sparse_product(const struct queue *queue, const struct sparse_product *p)
{
    if (has_product(p))
        return submit_blocking(queue, OPERATION_SPARSE_FILL, p);
    if (!has_addend(p))
        return hipSuccess;

    const struct index_shift columns = {p->c.col, p->d.col, p->d.nnz, p->c.base - p->d.base};
    const struct matrix_sum values = {
        .m = p->d.nnz,
        .n = 1,
        .batch = 1,
        .alpha = p->beta,
        .a = {.base = p->d.values, .row_stride = 1, .type = p->type},
        .c = {.base = p->c.values, .row_stride = 1, .type = p->type},
        .scales_by_zero = true,
    };
    TRY(submit(queue, OPERATION_INDEX_SHIFT, &columns));
    return submit(queue, OPERATION_MATRIX_SUM, &values);
}
