/* Launches the kernels of solve.cu and factor.cu. */
#include "cuda/kernels/solve.h"
#include "cuda/launch.h"

/* The place of a size in EACH_SMALL_ORDER. */
static int order_index(int64_t size) { return (int)max64(bits_for(size) - 2, 0); }

static hipError_t solve_small(struct lane lane, const struct solve *s)
{
#define SMALL_SOLVE(order) KERNELS(solve, "solve_small_" #order),
    static struct kernel kernels[][ELEMENT_COUNT] = {EACH_SMALL_ORDER(SMALL_SOLVE)};
    enum { BLOCK_BYTES = 40 << 10 }; /* several blocks to a multiprocessor, so that some load while others solve */
    const int order = 4 << order_index(s->n), size = element_size(s->a.type);
    struct small_solve_work work = {*s, .col_bits = bits_for(min64(s->rhs, SMALL_THREADS))};
    while (work.col_bits > 5 && (s->rhs * s->batch >> work.col_bits) < lane.gpu->multiprocessors)
        work.col_bits--;
    const int member_bytes = size * (small_matrix_pitch(order, size) + ((order + 1) << work.col_bits));
    work.members = (int)clamp64(min64(BLOCK_BYTES / member_bytes, s->batch), 1, SMALL_THREADS >> work.col_bits);
    work.col_blocks = ceil_div(s->rhs, 1 << work.col_bits);
    const struct grid grid = {ceil_div(s->batch, work.members) * work.col_blocks, SMALL_THREADS,
                              work.members * member_bytes, 1};
    return launch(lane, &kernels[order_index(s->n)][s->a.type], grid, &work);
}

/* Warps with no columns still help to load A. */
static hipError_t solve_strips(struct lane lane, const struct solve *s)
{
    static struct kernel kernels[] = KERNELS(solve, "solve_strips");
    const int rows = (int)round_up(s->n, 32),
              warps = (int)clamp64(ceil_div(s->rhs, STRIP_COLS), rows / 16, STRIP_THREADS / 32);
    const struct strip_work work = {*s, rows, ceil_div(s->rhs, (int64_t)warps * STRIP_COLS)};
    struct grid grid = {s->batch * work.col_blocks, 32 * warps, 32 * (rows + 1) * element_size(s->a.type), 1};

    /* Blocks that start early crowd onto the first multiprocessors to come free, unless each needs over half of one. */
    if (lane.gpu->hopper && grid.blocks <= lane.gpu->multiprocessors)
        grid.shared_bytes = 116 << 10;
    return launch(lane, &kernels[s->a.type], grid, &work);
}

hipError_t cuda_solve(struct lane lane, const struct solve *s)
{
    static struct kernel kernels[] = KERNELS(solve, "solve_chain");
    /* So few such members fit in shared memory that a thread for each column would leave the GPU idle. */
    const bool is_bulky = s->a.type == ELEMENT_C64 && s->n > SMALL_ORDER / 2 && s->rhs <= 3 * STRIP_COLS;
    if (s->inverts || (s->n <= SMALL_ORDER && !is_bulky))
        return solve_small(lane, s);
    if (s->n <= STRIP_ORDER)
        return solve_strips(lane, s);
    struct chain_work work = {.s = *s};
    const size_t known_bytes = round_up(s->n, CHAIN_ROWS) * s->rhs * s->batch * element_size(s->a.type),
                 bytes = known_bytes + sizeof *work.ticket;
    const struct grid grid = {ceil_div(s->n, CHAIN_ROWS) * s->rhs * s->batch, CHAIN_THREADS,
                              (CHAIN_ROWS + CHAIN_THREADS / 32) * CHAIN_ROWS * element_size(s->a.type), 1};
    TRY(take_scratch(lane, bytes, (char **)&work.unknowns));
    work.ticket = (unsigned *)((char *)work.unknowns + known_bytes);
    const hipError_t status = cuda_fill(lane, &(struct fill){work.unknowns, bytes, ALL_PENDING});
    return return_scratch(lane, work.unknowns, status ? status : launch(lane, &kernels[s->a.type], grid, &work));
}

static int panel_threads(int64_t wanted) { return (int)clamp64(INT64_C(1) << bits_for(wanted), 32, PANEL_THREADS); }

hipError_t cuda_lu_panel(struct lane lane, const struct lu_panel *p)
{
#define SMALL_FACTOR(order) KERNELS(factor, "factor_small_" #order),
    static struct kernel small[][ELEMENT_COUNT] = {EACH_SMALL_ORDER(SMALL_FACTOR)},
                         middling[] = KERNELS(factor, "factor_middling"), tall[] = KERNELS(factor, "factor_panel");
    if (p->m > SMALL_ORDER && p->m <= PANEL_THREADS && p->n <= MIDDLING_COLS)
        return launch(lane, &middling[p->a.type], (struct grid){p->batch, (int)round_up(p->m, 32), MIDDLING_BYTES, 1},
                      p);
    if (p->m > SMALL_ORDER)
        return launch(lane, &tall[p->a.type], (struct grid){p->batch, panel_threads(p->m), SMALL_ORDER * 16, 1}, p);
    const int64_t threads = p->batch * (4 << order_index(p->m));
    return launch(lane, &small[order_index(p->m)][p->a.type],
                  (struct grid){ceil_div(threads, SMALL_THREADS), SMALL_THREADS, 0, 1}, p);
}

hipError_t cuda_row_swaps(struct lane lane, const struct row_swaps *p)
{
    static struct kernel kernels[] = KERNELS(factor, "swap_rows");
    return launch(
        lane, &kernels[p->a.type],
        (struct grid){ceil_div(ceil_div(p->cols, SWAP_COLS) * p->batch, SMALL_THREADS / 32), SMALL_THREADS, 0, 1}, p);
}

hipError_t cuda_qr_panel(struct lane lane, const struct qr_panel *p)
{
    static struct kernel kernels[] = KERNELS(factor, "reflect_panel");
    const int threads = panel_threads(p->batch < lane.gpu->multiprocessors ? max64(32 * p->n, p->m) : p->m);
    return launch(lane, &kernels[p->a.type], (struct grid){p->batch, threads, 0, 1}, p);
}
