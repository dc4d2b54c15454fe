/* Chooses a gemm's kernel, and lists the groups of a grouped one. */
#include "cuda/kernels/gemm.h"
#include "core/gemm_groups.h"
#include "cuda/launch.h"

#include <string.h>

enum { ITEM_LIMIT = 1 << 30 };

/* A block pays off when a side is above 32, both are above 16, and there is enough work to fill a pipeline.
 * No branches, here or in the counts: the shapes of successive groups may be random. */
static inline bool suits_block(int64_t m, int64_t n, int64_t k)
{
    return (((32 - m) | (32 - n)) & (16 - m) & (16 - n) & (160 - m - n - k)) < 0;
}

static inline int64_t item_count(bool complex, bool by_block, int64_t m, int64_t n, int64_t batch)
{
    const int log_side = __builtin_ctz(by_block ? MEDIUM_ROWS : warp_tile_side(complex));
    const int64_t bundles = ((batch - 1) >> log_bundle(complex, ((m - 1) | (n - 1)) + 1)) + 1;
    return (((m - 1) >> log_side) + 1) * (((n - 1) >> log_side) + 1) * bundles;
}

static hipError_t launch_batch(struct lane lane, const struct gemm *g, bool follows_sibling)
{
    static struct kernel small[] = KERNELS(gemm, "gemm_small"), medium[] = KERNELS(gemm, "gemm_medium"),
                         large[] = KERNELS(gemm, "gemm_large");
    const bool complex = is_complex(g->type), by_block = suits_block(g->m, g->n, g->k);
    const int size = element_size(g->type), rows = large_rows(complex);
    const int64_t large_tiles = ceil_div(g->m, rows) * ceil_div(g->n, BLOCK_COLS) * g->batch;
    const struct gemm_work work = {*g, item_count(complex, by_block, g->m, g->n, g->batch), follows_sibling};

    /* Large tiles are not trimmed at the edges, and need the whole GPU or a sibling to fill it. */
    const double filled = (double)g->m * (double)g->n * (double)g->batch / ((double)large_tiles * rows * BLOCK_COLS);
    if (by_block && g->k >= 256 && filled > 0.85 && (large_tiles >= 2 * lane.gpu->multiprocessors || follows_sibling))
        return launch(lane, &large[g->type],
                      (struct grid){large_tiles, GEMM_THREADS, LARGE_STAGES * stage_bytes(size, rows), 1}, &work);
    if (by_block)
        return launch(lane, &medium[g->type],
                      (struct grid){work.items, GEMM_THREADS, MEDIUM_STAGES * stage_bytes(size, MEDIUM_ROWS), 1},
                      &work);
    return launch(lane, &small[g->type], (struct grid){ceil_div(work.items, GEMM_WARPS), GEMM_THREADS, 0, 1}, &work);
}

static bool fits_one_launch(const struct gemm *g)
{
    return g->m < ITEM_LIMIT && g->n < ITEM_LIMIT &&
           (double)ceil_div(g->m, 16) * (double)ceil_div(g->n, 16) * (double)g->batch < ITEM_LIMIT;
}

static hipError_t multiply(struct lane lane, const struct gemm *g, bool follows_sibling) // NOLINT(misc-no-recursion)
{
    if (fits_one_launch(g)) {
        if (lane.gpu->hopper && suits_hopper_hgemm(g)) {
            const hipError_t status = hopper_hgemm(lane, g);
            if (status != hipErrorOutOfMemory) /* the other kernels need no scratch */
                return status;
        }
        return launch_batch(lane, g, follows_sibling);
    }

    const struct cut cut = cut_of(g->batch, g->m, g->n);
    struct gemm first = *g, second = *g;
    first.batch = cut.member ? cut.member : g->batch;
    first.m = cut.row ? cut.row : g->m;
    first.n = cut.col ? cut.col : g->n;
    second.batch -= cut.member;
    second.m -= cut.row;
    second.n -= cut.col;
    second.a = view_from(g->a, cut.member, cut.row, 0);
    second.b = view_from(g->b, cut.member, 0, cut.col);
    second.c = view_from(g->c, cut.member, cut.row, cut.col);
    TRY(multiply(lane, &first, follows_sibling));
    return multiply(lane, &second, follows_sibling);
}

hipError_t cuda_gemm(struct lane lane, const struct gemm *g) { return multiply(lane, g, false); }

/* ---- Groups. The list of the blocks grows up from the first record, and that of the warps down from the last. ---- */

struct group_work {
    struct group_lists lists;
    struct group_record records[MOST_RECORDS];
};

static hipError_t launch_groups(struct lane lane, enum element type, struct group_work *work)
{
    static struct kernel few[] = KERNELS(gemm, "gemm_few_groups"), many[] = KERNELS(gemm, "gemm_many_groups");
    struct group_lists *lists = &work->lists;
    const unsigned by_warp = lists->records[BY_WARP], total = lists->records[BY_BLOCK] + by_warp;
    if (total == 0)
        return hipSuccess;
    if (total <= FEW_RECORDS) /* a launch costs by the size of its parameters */
        memcpy(work->records + FEW_RECORDS - by_warp, work->records + MOST_RECORDS - by_warp,
               by_warp * sizeof *work->records);
    lists->first[BY_WARP] = (total <= FEW_RECORDS ? FEW_RECORDS : MOST_RECORDS) - 1;

    const int shared_bytes = lists->items[BY_BLOCK] ? MEDIUM_STAGES * stage_bytes(element_size(type), MEDIUM_ROWS) : 0;
    const struct grid grid = {lists->items[BY_BLOCK] + ceil_div(lists->items[BY_WARP], GEMM_WARPS), GEMM_THREADS,
                              shared_bytes, 1};
    TRY(launch(lane, total <= FEW_RECORDS ? &few[type] : &many[type], grid, work));
    lists->records[BY_BLOCK] = lists->records[BY_WARP] = lists->items[BY_BLOCK] = lists->items[BY_WARP] = 0;
    lists->follows_sibling = true;
    return hipSuccess;
}

static inline int64_t leading_dimension(const struct view *v) { return v->row_stride + v->col_stride - 1; }

/* Says whether a group goes in a list. One that would overflow a record, or that is long enough to pay for a launch
 * and a kernel of its own, does not. */
static inline bool fits_record(const struct gemm *g, int64_t first)
{
    const int64_t ints =
        g->k | (first + g->batch) | leading_dimension(&g->a) | leading_dimension(&g->b) | g->c.col_stride;
    if ((ints >> 31 | (g->m | g->n) >> 15) != 0)
        return false;
    const int64_t elements = (g->m + 16) * (g->n + 16) * g->batch;
    return elements < ITEM_LIMIT / 4 && (min64(g->m, g->n) < 512 || g->k < 512);
}

static inline void add_record(struct group_work *work, const struct gemm *g, int64_t first)
{
    struct group_lists *lists = &work->lists;
    const enum item_owner owner = suits_block(g->m, g->n, g->k) ? BY_BLOCK : BY_WARP;
    const unsigned place = lists->records[owner]++;
    struct group_record *record = &work->records[owner == BY_BLOCK ? place : MOST_RECORDS - 1 - place];
    *record = (struct group_record){
        .alpha.value = g->alpha.re,
        .beta.value = g->beta.re,
        .first_item = lists->items[owner],
        .first_problem = first,
        .size = g->batch,
        .k = (int)g->k,
        .lda = (int)leading_dimension(&g->a),
        .ldb = (int)leading_dimension(&g->b),
        .ldc = (int)g->c.col_stride,
        .m = g->m,
        .n = g->n,
        .trans_a = g->a.row_stride != 1,
        .trans_b = g->b.row_stride != 1,
    };
    if (lists->device_scalars) {
        record->alpha.device = g->alpha.device;
        record->beta.device = g->beta.device;
    }
    lists->items[owner] += item_count(false, owner == BY_BLOCK, g->m, g->n, g->batch);
}

hipError_t cuda_gemm_groups(struct lane lane, const struct gemm_groups *shared)
{
    const struct gemm_groups groups = *shared; /* a copy, which no store can be taken to change */
    struct group_work work;
    struct group_lists *lists = &work.lists;
    *lists = (struct group_lists){.a = groups.a, .b = groups.b, .c = groups.c, .device_scalars = groups.device_scalars};

    for (int64_t group = 0, first = 0; group < groups.count; group++) {
        const struct gemm g = gemm_of_group(&groups, group, first);
        if (is_idle(&g)) {
        } else if (fits_record(&g, first) && groups.count > 1) {
            add_record(&work, &g, first);
            if (lists->records[BY_BLOCK] + lists->records[BY_WARP] == MOST_RECORDS)
                TRY(launch_groups(lane, groups.type, &work));
        } else {
            const struct gemm alone = gemm_of_group(shared, group, first);
            TRY(multiply(lane, &alone, lists->follows_sibling));
            lists->follows_sibling = true;
        }
        first += g.batch;
    }
    return launch_groups(lane, groups.type, &work);
}
