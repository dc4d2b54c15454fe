/* Transposes and sorts. */
#include "hipsparse_calls.h"
#include "hipsparse_names.h"
#include "sparse/convert.h"

#include <stdlib.h>

hipsparseStatus_t outcrop_csr2csc(hipsparseHandle_t handle, const struct csr2csc_call *call)
{
    const bool has_entries = call->m && call->n && call->a.nnz, copies = call->copy_values == HIPSPARSE_ACTION_NUMERIC;
    TRY(require(handle && call->m >= 0 && call->n >= 0 && has_pattern(&call->a, call->m) && is_base(call->idx_base)));
    TRY(require(name_of_hipsparseAction_t(call->copy_values) && name_of_hipsparseCsr2CscAlg_t(call->alg)));
    if (call->step == SIZING)
        return give_size(call->size);
    TRY(require((call->t.row_ptr || call->n == 0) &&
                (call->a.nnz == 0 || (call->t.col && (!copies || (call->a.values && call->t.values))))));
    TRY(require(!call->names_type || call->buffer || !has_entries));
    struct transposition t = {call->names_type ? element_of(call->val_type) : call->type, (int)call->m, (int)call->n,
                              csr_of(&call->a), .t = csr_of(&call->t)};
    TRY(support(!copies || t.type != ELEMENT_UNKNOWN));
    t.a.base = call->idx_base;
    t.t.values = copies ? t.t.values : NULL;
    const struct job job = job_of(handle);
    return hipsparse_status_of(has_entries ? submit(job.queue, OPERATION_TRANSPOSITION, &t)
                                           : copy_indices(&job, t.t.row_ptr ? call->n + 1 : 0, (struct indices){0},
                                                          ints_at(t.t.row_ptr, t.a.base)));
}

struct csru2csrInfo {
    struct keepsake memory;
    int *order;
    int64_t nnz;
};

hipsparseStatus_t hipsparseCreateCsru2csrInfo(csru2csrInfo_t *info)
{
    return create_object((void **)info, &(struct csru2csrInfo){0}, sizeof **info);
}

hipsparseStatus_t hipsparseDestroyCsru2csrInfo(csru2csrInfo_t info)
{
    if (info)
        discard(&info->memory);
    free(info);
    return HIPSPARSE_STATUS_SUCCESS;
}

static hipError_t sort_with_values(struct job *job, csru2csrInfo_t info, int type, int64_t rows, struct csr a)
{
    if (info->nnz != a.nnz) {
        TRY(refuse_capture(job));
        info->nnz = 0;
        TRY(take_ints(renew(&info->memory, job->queue), a.nnz, &info->order));
        info->nnz = a.nnz;
    }
    TRY(order_rows(job, rows, a, info->order));
    return reorder_values(job, ENTRIES_GATHER, a.nnz, info->order, array_of(type, a.values));
}

/* The columns move as floats do, bit for bit. */
static hipError_t undo_sort(struct job *job, csru2csrInfo_t info, int type, struct csr a)
{
    TRY(reorder_values(job, ENTRIES_SCATTER, a.nnz, info->order, array_of(ELEMENT_F32, a.col)));
    return reorder_values(job, ENTRIES_SCATTER, a.nnz, info->order, array_of(type, a.values));
}

hipsparseStatus_t outcrop_sort(hipsparseHandle_t handle, const struct sort_call *call)
{
    const struct csr a = csr_of(&call->a);
    const int64_t lines = call->by_columns ? call->n : call->m;
    const bool is_empty = call->m == 0 || call->n == 0 || a.nnz == 0;
    TRY(require(handle && call->m >= 0 && call->n >= 0 && a.nnz >= 0 &&
                (!call->has_values || !is_empty || a.nnz == 0)));
    TRY(require(is_empty || (a.row_ptr && a.col && (!call->has_values || (a.values && call->info)))));
    if (call->step == SIZING || is_empty)
        return call->step == SIZING ? give_size(call->size) : HIPSPARSE_STATUS_SUCCESS;
    TRY(require(call->buffer && (call->is_coo || call->a.descr) &&
                (!call->undoes || ((csru2csrInfo_t)call->info)->nnz == a.nnz)));

    struct job job = job_of(handle);
    if (call->is_coo)
        return finish(&job, sort_coordinates(&job, lines, a.nnz, call->by_columns ? a.col : a.row_ptr,
                                             call->by_columns ? a.row_ptr : a.col, call->carried));
    if (call->has_values)
        return finish(&job, call->undoes ? undo_sort(&job, call->info, call->type, a)
                                         : sort_with_values(&job, call->info, call->type, lines, a));
    return finish(&job, sort_rows(&job, lines, a, call->carried));
}
