/* Launches the kernels of sparse_sort.cu. */
#include "cuda/sparse_launch.h"

/* The host does not know the longest row, so every merge that might be needed is launched, and looks for itself. */
static hipError_t rank_and_merge(struct lane lane, struct sort_work work)
{
    static struct kernel rank = KERNEL(sparse_sort, "rank_entries"), merge = KERNEL(sparse_sort, "merge_entries");
    struct grid grid = {ceil_div(work.p.a.nnz, ENTRY_TILE), SPARSE_THREADS, 0, 1};
    TRY(cuda_fill(lane, &(struct fill){work.longest, sizeof *work.longest, 0}));
    work.width = RANKED;
    TRY(launch(lane, &rank, grid, &work));
    grid.blocks = min64(grid.blocks, INT64_C(8) * lane.gpu->multiprocessors);
    for (; work.width < work.p.a.nnz; work.width *= MERGED) {
        uint64_t *sorted = work.to;
        work.to = work.from, work.from = sorted;
        TRY(launch(lane, &merge, grid, &work));
    }
    return hipSuccess;
}

static hipError_t sort(struct lane lane, struct sort_work work)
{
    const size_t nnz = work.p.a.nnz;
    TRY(take_scratch(lane, 2 * nnz * sizeof *work.to + sizeof *work.longest, (char **)&work.to));
    work.from = work.to + nnz;
    work.longest = (int *)(work.from + nnz);
    return return_scratch(lane, (char *)work.to, rank_and_merge(lane, work));
}

hipError_t cuda_row_sort(struct lane lane, const struct row_sort *p) { return sort(lane, (struct sort_work){.p = *p}); }

static hipError_t transpose(struct lane lane, const struct bucket_work *work)
{
    static struct kernel claim = KERNEL(sparse_sort, "claim_slots"), deal = KERNEL(sparse_sort, "deal_entries");
    const struct transposition *p = &work->p;
    TRY(cuda_fill(lane, &(struct fill){p->t.row_ptr, p->cols * sizeof(int), 0}));
    TRY(launch_items(lane, &claim, p->a.nnz, ENTRY_TILE, work));
    TRY(cuda_index_scan(
        lane, &(struct index_scan){p->cols, ints_at(p->t.row_ptr, p->a.base), .from = ints_at(p->t.row_ptr, 0)}));
    TRY(launch_items(lane, &deal, p->a.nnz, SPARSE_THREADS, work));
    struct sort_work columns = {{p->cols, {p->t.row_ptr, work->entries, NULL, p->a.nnz, p->a.base}, .col = p->order},
                                .moves = *p};
    columns.moves.row = p->a.row_ptr ? work->rows : p->row;
    return sort(lane, columns);
}

hipError_t cuda_transposition(struct lane lane, const struct transposition *p)
{
    struct bucket_work work = {.p = *p};
    TRY(take_scratch(lane, 3 * sizeof(int) * p->a.nnz, (char **)&work.slots));
    work.rows = work.slots + p->a.nnz;
    work.entries = work.rows + p->a.nnz;
    return return_scratch(lane, (char *)work.slots, transpose(lane, &work));
}
