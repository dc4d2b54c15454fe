#include "sparse/arrange.h"

/* Leaves *ints NULL if the indices serve as they are. */
static hipError_t narrow(struct job *job, const struct indices *x, int64_t count, int **ints)
{
    if (x->step == sizeof(int))
        return hipSuccess;
    TRY(take_ints(job, count, ints));
    return copy_indices(job, count, *x, ints_at(*ints, x->base));
}

static int *either(int *copy, const struct indices *original) { return copy ? copy : (int *)original->at; }

static const struct indices *minor_of(const struct sparse *a) { return a->turned && !a->starts.at ? &a->row : &a->col; }

struct csr pattern_of(const struct sparse *a, const struct arrangement *how)
{
    return (struct csr){either(how->starts, &a->starts), either(how->col, minor_of(a)), (void *)a->values.base,
                        (int)a->nnz, a->col.base};
}

static hipError_t transpose(struct job *job, const struct sparse *a, struct transposition t, struct arrangement *how)
{
    TRY(take_ints(job, t.cols + 1, &how->starts));
    TRY(take_ints(job, a->nnz, &how->col));
    TRY(take_ints(job, a->nnz, &how->order));
    t.t = (struct csr){how->starts, .col = how->col};
    t.order = how->order;
    return submit(job->queue, OPERATION_TRANSPOSITION, &t);
}

static hipError_t arrange_coordinates(struct job *job, struct job *step, const struct sparse *a,
                                      struct arrangement *how)
{
    const struct indices *major = a->turned ? &a->col : &a->row, *minor = minor_of(a);
    int *majors = NULL, *minors = NULL;
    struct findings *on_device = NULL, found = {.disorder = 1};
    TRY(narrow(step, major, a->nnz, &majors));
    const struct csr keys = {.col = either(majors, major), .nnz = (int)a->nnz, .base = major->base};
    if (!refuse_capture(job)) {
        TRY(take_findings(step, &on_device));
        TRY(survey(job, 0, keys, NULL, on_device));
        TRY(read_findings(job, on_device, &found));
    }
    if (found.disorder) {
        TRY(narrow(step, minor, a->nnz, &minors));
        return transpose(job, a,
                         (struct transposition){.cols = (int)rows_of(a), .a = keys, .row = either(minors, minor)}, how);
    }
    TRY(take_ints(job, rows_of(a) + 1, &how->starts));
    TRY(narrow(job, minor, a->nnz, &how->col));
    return map_indices(job, (struct index_map){INDICES_COMPRESS, rows_of(a) + 1, ints_at(how->starts, major->base),
                                               *major, .sources = a->nnz});
}

static hipError_t arrange_compressed(struct job *job, struct job *step, const struct sparse *a, struct arrangement *how)
{
    TRY(narrow(a->turned ? step : job, &a->starts, a->rows + 1, &how->starts));
    TRY(narrow(a->turned ? step : job, &a->col, a->nnz, &how->col));
    const struct transposition t = {.rows = (int)a->rows, .cols = (int)a->cols, .a = pattern_of(a, how)};
    return a->turned ? transpose(job, a, t, how) : hipSuccess;
}

hipError_t arrange(struct job *job, const struct sparse *a, struct arrangement *how)
{
    struct job step = step_of(job);
    *how = (struct arrangement){0};
    if (max64(max64(a->rows, a->cols), a->nnz) >= INT32_MAX)
        return TOO_MANY_ENTRIES;
    if (a->nnz)
        return end_job(&step, (a->starts.at ? arrange_compressed : arrange_coordinates)(job, &step, a, how));
    TRY(take_ints(job, rows_of(a) + 1, &how->starts));
    return copy_indices(job, rows_of(a) + 1, (struct indices){0}, ints_at(how->starts, a->col.base));
}

hipError_t sort_arrangement(struct job *job, const struct sparse *a, struct arrangement *how)
{
    struct row_sort sort = {(int)rows_of(a), .a = pattern_of(a, how)};
    const int *earlier = how->order;
    TRY(take_ints(job, a->nnz, &how->col));
    TRY(take_ints(job, a->nnz, &how->order));
    sort.col = how->col;
    sort.order = how->order;
    TRY(submit(job->queue, OPERATION_ROW_SORT, &sort));
    return map_indices(job, (struct index_map){INDICES_GATHER, earlier ? a->nnz : 0, ints_at(how->order, 0),
                                               ints_at(earlier, 0), .by = how->order});
}

hipError_t gather_values(struct job *job, const struct sparse *a, const struct arrangement *how, struct csr *csr)
{
    *csr = pattern_of(a, how);
    if (!how->order)
        return hipSuccess;
    TRY(take_bytes(job, a->nnz * element_size(a->values.type), &csr->values));
    return permute_values(job, ENTRIES_GATHER, a->nnz, how->order, csr->values,
                          array_of(a->values.type, a->values.base));
}

void discard(struct keepsake *kept)
{
    if (!kept->job.taken)
        return;
    kept->queue.stream = NULL; /* the one that took it may be gone */
    end_job(&kept->job, kept->queue.backend->synchronize());
}

struct job *renew(struct keepsake *kept, const struct queue *queue)
{
    discard(kept);
    kept->queue = *queue;
    kept->job = (struct job){.queue = &kept->queue, .batch = 1};
    return &kept->job;
}
