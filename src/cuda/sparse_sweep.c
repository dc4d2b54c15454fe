/* Launches the kernels of sparse_sweep.cu. */
#include "cuda/kernels/sparse_work.h"
#include "cuda/launch.h"

enum { LEVEL_BLOCKS = 4 }; /* on a multiprocessor. More would mostly poll, and slow those that can go on */

/* Enough for a usual row's triangle to be one batch, unless a long row would then hold up all that need it. */
static int lanes_for(const struct sweep *p)
{
    const int64_t triangle = ceil_div(p->a.nnz, 2 * (int64_t)p->n);
    if (p->kind == SWEEP_ORDER)
        return p->longest > 64 ? 32 : 1;
    if (p->kind == SWEEP_SOLVE)
        return 1 << min64(bits_for(max64(p->rhs >= 32 ? 1 : ceil_div(triangle, 2), p->longest / 64)), 5);
    return 1 << min64(bits_for(max64(triangle, p->longest / 16)), 5);
}

static hipError_t sweep(struct lane lane, struct sweep_work work, size_t bytes)
{
    static struct kernel levels = KERNEL(sparse_sweep, "level_rows"),
                         kernels[][ELEMENT_COUNT] = {KERNELS(sparse_sweep, "solve_rows"),
                                                     KERNELS(sparse_sweep, "factor_lu"),
                                                     KERNELS(sparse_sweep, "factor_cholesky")};
    const struct sweep *p = &work.p;
    const int64_t teams = p->n * (p->kind == SWEEP_SOLVE ? p->rhs : 1);
    struct grid grid = {ceil_div(teams * work.lanes, SWEEP_THREADS), SWEEP_THREADS, 0, 1};
    work.ticket = (unsigned *)((char *)work.results + bytes);
    TRY(cuda_fill(lane, &(struct fill){work.results, bytes + sizeof *work.ticket, ALL_PENDING}));
    if (p->kind != SWEEP_ORDER)
        return launch(lane, &kernels[p->kind - SWEEP_SOLVE][p->type], grid, &work);
    grid.shared_bytes = lane.gpu->shared_bytes / LEVEL_BLOCKS - 2 * STATIC_SHARED_BYTES; /* only to keep others out */
    TRY(launch(lane, &levels, grid, &work));
    return cuda_transposition(lane, &(struct transposition){.cols = p->n,
                                                            .a = {.col = work.results, .nnz = p->n},
                                                            .t.row_ptr = (int *)work.ticket,
                                                            .order = p->order});
}

hipError_t cuda_sweep(struct lane lane, const struct sweep *p)
{
    const bool orders = p->kind == SWEEP_ORDER;
    const size_t bytes =
        p->n * (size_t)element_size(orders ? ELEMENT_I32 : p->type) * (p->kind == SWEEP_SOLVE ? p->rhs : 1);
    struct sweep_work work = {*p, .lanes = lanes_for(p)};
    TRY(take_scratch(lane, (orders ? 2 : 1) * bytes + sizeof *work.ticket,
                     (char **)&work.results)); /* with the levels' starts */
    return return_scratch(lane, work.results, sweep(lane, work, bytes));
}
