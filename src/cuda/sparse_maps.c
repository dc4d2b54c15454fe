/* Launches the kernels of sparse_maps.cu. */
#include "cuda/sparse_launch.h"

hipError_t cuda_index_map(struct lane lane, const struct index_map *p)
{
    static struct kernel kernel = KERNEL(sparse_maps, "map_indices");
    return launch_items(lane, &kernel, p->count, p->kind == INDICES_EXPAND ? ENTRY_TILE : SPARSE_THREADS, p);
}

hipError_t cuda_entry_map(struct lane lane, const struct entry_map *p)
{
    static struct kernel kernel = KERNEL(sparse_maps, "map_entries");
    return launch_items(lane, &kernel, p->x.nnz, SPARSE_THREADS, p);
}

hipError_t cuda_index_scan(struct lane lane, const struct index_scan *p)
{
    static struct kernel sum = KERNEL(sparse_maps, "sum_parts"), scan = KERNEL(sparse_maps, "scan_parts");
    struct scan_work work = {*p, .part_size = round_up(ceil_div(p->count + 1, MOST_SCAN_PARTS), SCAN_TILE)};
    const int64_t parts = ceil_div(p->count + 1, work.part_size);
    TRY(take_scratch(lane, (parts - 1) * sizeof *work.part_sums, (char **)&work.part_sums));
    const hipError_t status =
        parts > 1 ? launch(lane, &sum, (struct grid){parts - 1, SCAN_THREADS, 0, 1}, &work) : hipSuccess;
    return return_scratch(lane, (char *)work.part_sums,
                          status ? status : launch(lane, &scan, (struct grid){parts, SCAN_THREADS, 0, 1}, &work));
}

hipError_t cuda_selection(struct lane lane, const struct selection *p)
{
    static struct kernel kernel = KERNEL(sparse_maps, "select_entries");
    const bool rows_adjoin = p->dense.base && p->dense.row_stride == 1 && p->a.rows >= 1 << 15;
    const struct selection_work work = {*p, rows_adjoin ? 1 : p->dense.base ? 32 : 8};
    return launch_items(lane, &kernel, p->a.rows, SPARSE_THREADS / work.lanes, &work);
}

static int surveyors_for(struct lane lane, int rows, int nnz)
{
    return (int)clamp64(ceil_div(max64(nnz / 4, rows), SPARSE_THREADS), 1, INT64_C(8) * lane.gpu->multiprocessors);
}

hipError_t cuda_survey(struct lane lane, const struct survey *p)
{
    static struct kernel kernel = KERNEL(sparse_maps, "survey_rows");
    return launch_items(lane, &kernel, surveyors_for(lane, p->rows, p->a.nnz), 1, p);
}

static hipError_t unite(struct lane lane, const struct union_work *work, int64_t words)
{
    static struct kernel mark = KERNEL(sparse_maps, "mark_union"), count = KERNEL(sparse_maps, "count_union"),
                         fill[] = KERNELS(sparse_maps, "fill_union");
    const struct sparse_sum *p = &work->p;
    TRY(launch_items(lane, &mark, 2 * work->surveyors + p->b.nnz / ENTRY_TILE + 1, 1, work));
    TRY(cuda_index_scan(lane,
                        &(struct index_scan){words - 1, ints_at(work->before, 0), .from = ints_at(work->before, 0)}));
    if (!p->c.col)
        return launch_items(lane, &count, p->rows + INT64_C(1), SPARSE_THREADS, work);
    return launch_items(lane, &fill[p->type], round_up(p->a.nnz, ENTRY_TILE) + p->b.nnz, ENTRY_TILE, work);
}

hipError_t cuda_sparse_sum(struct lane lane, const struct sparse_sum *p)
{
    const int64_t words = p->b.nnz / 32 + 1;
    struct union_work work = {*p, .surveyors = surveyors_for(lane, p->rows, (int)max64(p->a.nnz, p->b.nnz))};
    TRY(take_scratch(lane, 2 * words * sizeof(int), (char **)&work.before));
    work.lacked = (unsigned *)work.before + words;
    return return_scratch(lane, (char *)work.before, unite(lane, &work, words));
}
