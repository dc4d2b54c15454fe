/* Launches the kernels of sparse_multiply.cu. */
#include "cuda/kernels/sparse_work.h"
#include "cuda/launch.h"

enum { FEW_COLUMNS = 4, UNCARRIED_ENTRIES = 1 << 17 };

static hipError_t multiply(struct lane lane, const struct sparse_multiply *p, bool by_rows)
{
    static struct kernel columns[] = KERNELS(sparse_multiply, "multiply_columns"),
                         rows[] = KERNELS(sparse_multiply, "multiply_rows"),
                         carry[] = KERNELS(sparse_multiply, "add_carries");
    const int size = element_size(p->c.type), per_block = by_rows ? ROW_WARPS : 1;
    struct multiply_work work = {*p, .tile_size = by_rows ? ROW_TILE : COLUMN_TILE};
    work.tiles = round_up(ceil_div(p->a.nnz + p->a.rows, work.tile_size), per_block);
    const int64_t tiles = work.tiles * p->batch, sums = tiles * p->n;
    const struct grid grid = {by_rows ? tiles / per_block * ceil_div(p->n, 32) : tiles, SPARSE_THREADS,
                              by_rows ? per_block * row_tile_bytes(size) : column_tile_bytes(size), 1};
    struct kernel *kernel = &(by_rows ? rows : columns)[p->c.type];
    if (!by_rows && p->a.nnz <= UNCARRIED_ENTRIES)
        return launch(lane, kernel, grid, &work);

    TRY(take_scratch(lane, round_up(sums * size, 8) + tiles * 8, (char **)&work.carries));
    work.carried_rows = (int64_t *)((char *)work.carries + round_up(sums * size, 8));
    const hipError_t status = launch(lane, kernel, grid, &work);
    return return_scratch(lane, work.carries,
                          status ? status
                                 : launch(lane, &carry[p->c.type],
                                          (struct grid){ceil_div(sums, SPARSE_THREADS), SPARSE_THREADS, 0, 1}, &work));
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
    if (p->a.nnz <= 4 * p->a.cols ||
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
    return launch(lane, &kernels[p->c.values.type],
                  (struct grid){ceil_div(p->c.nnz, SPARSE_THREADS / work.lanes), SPARSE_THREADS, 0, 1}, &work);
}
