/* Launches the kernels of sparse_multiply.cu. */
#include "cuda/sparse_launch.h"

enum { FEW_COLUMNS = 4, FEW_ENTRIES = 1 << 17 };

static hipError_t multiply_tiles(struct lane lane, const struct multiply_work *work, bool by_rows)
{
    static struct kernel cut = KERNEL(sparse_multiply, "find_cuts"),
                         columns[] = KERNELS(sparse_multiply, "multiply_columns"),
                         short_rows[] = KERNELS(sparse_multiply, "multiply_short_rows"),
                         long_rows[] = KERNELS(sparse_multiply, "multiply_long_rows"),
                         carry[] = KERNELS(sparse_multiply, "add_carries");
    const struct sparse_multiply *p = &work->p;
    const int64_t tiles = work->tiles * p->batch;
    const int size = element_size(p->c.type);
    /* Narrow teams take more rows at a time, which also writes the columns of C in longer runs. */
    struct kernel *rows = p->a.nnz > (p->c.col_stride == 1 ? 12 : 32) * p->a.rows ? long_rows : short_rows;
    if (work->cuts)
        TRY(launch_items(lane, &cut, round_up(p->a.rows + 1, ENTRY_TILE) * p->batch, ENTRY_TILE, work));
    const struct grid grid = {by_rows ? tiles / TILE_WARPS * ceil_div(p->n, WARP_COLUMNS) : tiles, TILE_THREADS,
                              by_rows ? TILE_WARPS * row_tile_bytes(size) : column_tile_bytes(size), 1};
    TRY(launch(lane, &(by_rows ? rows : columns)[p->c.type], grid, work));
    return work->carries ? launch_items(lane, &carry[p->c.type], tiles * p->n, SPARSE_THREADS, work) : hipSuccess;
}

/* A small product with few columns has time for only one launch. */
static hipError_t multiply(struct lane lane, const struct sparse_multiply *p, bool by_rows)
{
    const int64_t items = p->a.nnz + p->a.rows;
    const bool is_small = items <= FEW_ENTRIES;
    struct multiply_work work = {*p, .tile_size = !by_rows ? COLUMN_TILE : is_small ? SMALL_ROW_TILE : ROW_TILE};
    work.tiles = round_up(ceil_div(items, work.tile_size), by_rows ? TILE_WARPS : 1);
    if (is_small && !by_rows)
        return multiply_tiles(lane, &work, false);

    const int64_t cuts = (work.tiles + 1) * p->batch, sums = work.tiles * p->batch * p->n;
    TRY(take_scratch(lane, cuts * sizeof *work.cuts + sums * element_size(p->c.type), (char **)&work.cuts));
    work.carries = work.cuts + cuts;
    return return_scratch(lane, (char *)work.cuts, multiply_tiles(lane, &work, by_rows));
}

/* Turning B pays if each of its rows is used often enough. */
hipError_t cuda_sparse_multiply(struct lane lane, const struct sparse_multiply *p)
{
    if (p->transposed)
        return hipErrorNotSupported; /* it would take atomics, whose sums do not repeat */
    if (p->n <= FEW_COLUMNS || p->b.col_stride == 1)
        return multiply(lane, p, p->n > FEW_COLUMNS);
    const int64_t members = p->b.batch_stride ? p->batch : 1, elements = p->a.cols * p->n;
    struct sparse_multiply turned = *p;
    turned.b = (struct view){NULL, 0, members > 1 ? elements : 0, p->n, 1, .type = p->b.type};
    if (p->a.nnz <= p->a.cols ||
        take_scratch(lane, members * elements * element_size(p->b.type), (char **)&turned.b.base))
        return multiply(lane, p, false);
    const hipError_t status =
        cuda_matrix_sum(lane, &(struct matrix_sum){p->a.cols, p->n, members, constant(1), .a = p->b, .c = turned.b});
    return return_scratch(lane, (char *)turned.b.base, status ? status : multiply(lane, &turned, true));
}

hipError_t cuda_sampled_product(struct lane lane, const struct sampled_product *p)
{
    static struct kernel kernels[] = KERNELS(sparse_multiply, "sample_product");
    const struct sampled_work work = {*p, 1 << min64(bits_for(p->k / 4), 5)};
    return launch_items(lane, &kernels[p->c.values.type], p->c.nnz, SPARSE_THREADS / work.lanes, &work);
}
