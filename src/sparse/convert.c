#include "sparse/convert.h"

/* `order` is lost. */
static hipError_t carry_along(const struct job *job, int64_t count, int *order, int *carried)
{
    if (!carried)
        return hipSuccess;
    TRY(map_indices(job,
                    (struct index_map){INDICES_GATHER, count, ints_at(order, 0), ints_at(carried, 0), .by = order}));
    return copy_indices(job, count, ints_at(order, 0), ints_at(carried, 0));
}

hipError_t order_rows(struct job *job, int64_t rows, struct csr a, int *order)
{
    struct row_sort sort = {(int)rows, a, a.col, order};
    TRY(take_ints(job, a.nnz, &sort.a.col));
    TRY(copy_indices(job, a.nnz, ints_at(a.col, 0), ints_at(sort.a.col, 0)));
    return submit(job->queue, OPERATION_ROW_SORT, &sort);
}

hipError_t sort_rows(struct job *job, int64_t rows, struct csr a, int *carried)
{
    int *order = NULL;
    TRY(take_ints(job, a.nnz, &order));
    TRY(order_rows(job, rows, a, order));
    return carry_along(job, a.nnz, order, carried);
}

/* The routine has no base, so there is a row more than the matrix has, for indices that count from 1. */
hipError_t sort_coordinates(struct job *job, int64_t rows, int64_t nnz, int *row, int *col, int *carried)
{
    const struct sparse a = {++rows, 1, nnz, .row = ints_at(row, 0), ints_at(col, 0)};
    struct arrangement how;

    TRY(arrange(job, &a, &how));
    TRY(sort_arrangement(job, &a, &how));
    TRY(map_indices(job, (struct index_map){INDICES_EXPAND, nnz, a.row, ints_at(how.starts, 0), .sources = rows}));
    TRY(copy_indices(job, nnz, ints_at(how.col, 0), a.col));
    return carry_along(job, nnz, how.order, carried);
}

hipError_t reorder_values(struct job *job, enum entry_map_kind kind, int64_t count, const int *order,
                          struct view values)
{
    const size_t size = count * element_size(values.type);
    struct view copy = values;
    TRY(take_bytes(job, size, (void **)&copy.base));
    TRY(submit(job->queue, OPERATION_COPY, &(struct copy){(void *)copy.base, values.base, size, size, size, 1}));
    return kind == ENTRIES_GATHER ? permute_values(job, kind, count, order, (void *)values.base, copy)
                                  : permute_values(job, kind, count, order, (void *)copy.base, values);
}

hipError_t to_dense(struct job *job, struct sparse a, struct view dense)
{
    dense = a.turned ? transposed_view(dense) : dense;
    TRY(scale_matrix(job, a.rows, a.cols, constant(0), dense));
    TRY(list_rows(job, &a));
    return map_entries(job, (struct entry_map){ENTRIES_SCATTER, a, .y = dense});
}

struct selection nonzeros_of(struct view dense, const struct sparse *c)
{
    return (struct selection){
        {c->rows, c->cols, .values = dense}, *c, .dense = c->turned ? transposed_view(dense) : dense};
}

hipError_t take_starts(struct job *job, int64_t rows, struct indices *starts)
{
    *starts = (struct indices){.size = 8, .step = 8};
    return take_bytes(job, (rows + 1) * sizeof(int64_t), (void **)&starts->at);
}

hipError_t starts_from_counts(struct job *job, int64_t rows, struct indices counts, struct indices starts,
                              int64_t *total)
{
    struct index_scan scan = {rows, starts, .from = counts};
    if (total)
        TRY(take_bytes(job, sizeof *total, (void **)&scan.total));
    TRY(submit(job->queue, OPERATION_INDEX_SCAN, &scan));
    return total ? outcrop_read_back(job->queue, total, scan.total, sizeof *total) : hipSuccess;
}

hipError_t count_selected(struct job *job, struct selection s, struct indices starts, int64_t *total)
{
    if (s.a.rows && s.a.values.base)
        TRY(submit(job->queue, OPERATION_SELECTION, &s));
    else
        TRY(copy_indices(job, s.a.rows, (struct indices){0}, s.counts));
    return starts_from_counts(job, s.a.rows, s.counts, starts, total);
}

hipError_t fill_selected(struct job *job, struct selection s)
{
    const bool lists_rows = !s.c.starts.at;
    if (s.a.rows == 0 || !s.c.col.at || !s.a.values.base)
        return hipSuccess;
    if (lists_rows) {
        TRY(take_starts(job, s.a.rows, &s.counts));
        TRY(count_selected(job, s, s.counts, NULL));
        s.c.starts = s.counts;
    }
    s.counts.at = NULL;
    TRY(submit(job->queue, OPERATION_SELECTION, &s));
    return map_indices(
        job, (struct index_map){INDICES_EXPAND, lists_rows ? s.c.nnz : 0, s.c.row, s.c.starts, .sources = s.a.rows});
}
