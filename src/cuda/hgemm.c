/* Launches Hopper's half-precision gemm. */
#include "cuda/kernels/hgemm.h"
#include "core/gemm_groups.h"
#include "cuda/gemm_plan.h"
#include "cuda/hgemm_plan.h"

/* An operand as stored. */
struct stored {
    const char *data;
    int64_t rows, cols, ld, members, stride;
    bool k_runs;
    int64_t step; /* from row to row; not 1 only until it is repacked */
};

/* `lines` are A's rows or B's columns; C counts as an A that is n deep. */
static struct stored stored_of(const struct view *v, int64_t lines, int64_t depth, int64_t line_stride,
                               int64_t depth_stride, int64_t batch)
{
    const bool k_runs = depth_stride == 1;
    struct stored x = {(const char *)v->base + 2 * v->offset,
                       k_runs ? depth : lines,
                       k_runs ? lines : depth,
                       k_runs ? line_stride : depth_stride,
                       v->batch_stride ? batch : 1,
                       v->batch_stride,
                       k_runs,
                       1};
    x.ld = x.cols == 1 ? round_up(x.rows, 8) : x.ld;
    x.stride = x.members == 1 ? 0 : x.stride;
    return x;
}

static struct stored stored_a(const struct gemm *g)
{
    return stored_of(&g->a, g->m, g->k, g->a.row_stride, g->a.col_stride, g->batch);
}

static struct stored stored_b(const struct gemm *g)
{
    return stored_of(&g->b, g->n, g->k, g->b.col_stride, g->b.row_stride, g->batch);
}

static bool tma_can_address(struct stored x)
{
    return x.step == 1 && (uintptr_t)x.data % 16 == 0 && (x.ld | x.stride) % 8 == 0 &&
           (uint64_t)(x.ld | x.stride) >> 39 == 0;
}

/* Integers go as halves, two at a time. That takes operands that run along k, and that need no repacking. */
static bool pair_up(struct gemm *g)
{
    const int64_t odd =
        g->k | g->a.row_stride | g->a.batch_stride | g->a.offset | g->b.col_stride | g->b.batch_stride | g->b.offset;
    if (odd % 2 || g->a.col_stride != 1 || g->b.row_stride != 1)
        return false;
    g->k /= 2;
    g->a =
        (struct view){g->a.base, g->a.offset / 2, g->a.batch_stride / 2, g->a.row_stride / 2, 1, .type = ELEMENT_F16};
    g->b =
        (struct view){g->b.base, g->b.offset / 2, g->b.batch_stride / 2, 1, g->b.col_stride / 2, .type = ELEMENT_F16};
    return tma_can_address(stored_a(g)) && tma_can_address(stored_b(g));
}

bool suits_hopper_hgemm(const struct gemm *g)
{
    if (element_size(g->type) > 2 || has_tables(g) || has_no_product(g) || g->k > INT32_MAX - BOX)
        return false;
    struct gemm paired = *g;
    if (g->type == ELEMENT_I8)
        return pair_up(&paired);
    const int64_t narrow = min64(g->m, g->n), wide = max64(g->m, g->n);
    if ((narrow <= 16 && g->k <= 32) || (wide <= 32 && g->k <= 128)) /* a box would be mostly empty */
        return false;
    return g->batch == 1 || (narrow > 32 && tma_can_address(stored_a(g)) && tma_can_address(stored_b(g)));
}

/* The thin kernel repacks nothing, and starts sooner. It does not split k. */
bool loses_to_thin_gemm(const struct gemm *g)
{
    const int64_t lines = max64(g->m, g->n);
    const struct stored a = stored_a(g), b = stored_b(g);
    if (g->k > 2 * lines * g->batch)
        return false;
    return !tma_can_address(a) || !tma_can_address(b) || (min64(g->m, g->n) <= 8 && lines * g->k <= 1 << 24);
}

static hipError_t describe(CUtensorMap *map, struct stored x, int box_cols)
{
    const cuuint64_t sizes[] = {x.rows, x.cols, x.members}, pitches[] = {2 * x.ld, 2 * x.stride};
    const cuuint32_t box[] = {BOX, box_cols, 1}, steps[] = {1, 1, 1};
    return CU(cuTensorMapEncodeTiled(map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 3, (void *)x.data, sizes, pitches, box,
                                     steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                                     CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));
}

/* The leading dimension of an operand's aligned copy, or 0 if it needs none. */
static int64_t repacked_ld(struct stored x)
{
    return tma_can_address(x) ? 0 : round_up(x.rows, x.rows < BOX ? 8 : BOX);
}
static int64_t final_ld(struct stored x) { return tma_can_address(x) ? x.ld : repacked_ld(x); }
static int64_t repacked_bytes(struct stored x) { return round_up(2 * repacked_ld(x) * x.cols, 256); }

/* Points the operands at their copies. */
static hipError_t repack(struct lane lane, struct stored operands[2], char *scratch, struct scalar alpha)
{
    static struct kernel kernel = KERNEL(hgemm, "hgemm_repack");
    struct repack_work work = {.alpha = alpha};
    for (int i = 0; i < 2; i++) {
        struct stored *x = &operands[i];
        const int64_t ld = repacked_ld(*x), bytes = repacked_bytes(*x);
        if (!ld)
            continue;
        work.operands[i] = (struct repacking){x->data,      scratch,     x->step,
                                              x->ld,        ld,          ceil_div(ld / 8 * x->cols, REPACK_THREADS),
                                              (int)x->rows, (int)x->cols};
        x->data = scratch;
        x->ld = ld;
        x->step = 1;
        scratch += bytes;
    }
    const int64_t blocks = work.operands[0].blocks + work.operands[1].blocks;
    return blocks ? launch(lane, &kernel, (struct grid){blocks, REPACK_THREADS, 0, 1}, &work) : hipSuccess;
}

/* Says whether a product is bound by reading its operands, and is sure to read them. */
static bool waits_for_memory(const struct gemm *g)
{
    return g->batch == 1 && !g->alpha.device && g->m * g->n <= 150 * (g->m + g->n) && (g->m + g->n) * g->k >= 1 << 18;
}

static hipError_t multiply(struct lane lane, const struct gemm *g, struct hgemm_tile *tile, struct stored a,
                           struct stored b, const struct hgemm_output *out)
{
    const struct stored c = {
        out->c, g->m, g->n, g->n == 1 ? round_up(g->m, 8) : out->ldc, g->batch, g->batch == 1 ? 0 : out->batch_stride,
        false,  1};
    /* A thin operand that runs along k gets a thin box: the stale lines beside it reach only sums that are not stored.
     * Any other thin operand comes in slivers of cache lines, for which blocks in step would queue at L2. */
    const int a_lines = a.k_runs ? (int)min64(g->m, BOX) : BOX, b_lines = b.k_runs ? (int)min64(g->n, BOX) : BOX;
    const int fixed_bytes = tile->cols / SLAB_COLS * 2 * SLAB_BYTES + 16 * MOST_STAGES;
    const int box_rows = (int)round_up(tile->rows, BOX), stage_bytes = 2 * BOX * (box_rows + tile->cols);
    struct hgemm_work work = {
        .out = *out,
        .down = (int)ceil_div(g->m, tile->rows),
        .across = (int)ceil_div(g->n, (int64_t)tile->cols * tile->cluster),
        .k_boxes = (int)ceil_div(g->k, BOX),
        .stages = (int)min64((lane.gpu->shared_bytes - STATIC_SHARED_BYTES - fixed_bytes) / stage_bytes, MOST_STAGES),
        .stage_bytes = 2 * (box_rows * a_lines + tile->cols * b_lines),
        .a_is_shared = a.members == 1,
        .b_is_shared = b.members == 1,
        .staggered = (!a.k_runs && g->m < BOX) || (!b.k_runs && g->n < BOX),
        .c_by_tma = !out->wide && tma_can_address(c),
    };
    work.items = (unsigned)work.down * work.across * out->splits * g->batch;
    work.prefetched = waits_for_memory(g) ? 4 : 0;
    TRY(describe(&work.a, a, a_lines));
    TRY(describe(&work.b, b, b_lines));
    if (work.c_by_tma)
        TRY(describe(&work.c, c, SLAB_COLS));

    const struct grid grid = {min64(work.items, lane.gpu->multiprocessors / tile->cluster) * tile->cluster,
                              128 + 2 * tile->cols, fixed_bytes + work.stages * stage_bytes, tile->cluster};
    return launch(lane, &tile->kernels[a.k_runs][b.k_runs], grid, &work);
}

/* Slivers of cache lines are slow to fetch. If every block needs the same ones, it pays to turn them along k first. */
static struct stored turned_if_thin(struct stored x, const struct gemm *g)
{
    if (x.k_runs || x.rows > 8 || g->batch > 1 || max64(g->m, g->n) * g->k < 1 << 25 ||
        min64(g->k, max64(g->m, g->n)) < 1024)
        return x;
    return (struct stored){x.data, x.cols, x.rows, 1, 1, 0, true, x.ld};
}

hipError_t hopper_hgemm(struct lane lane, const struct gemm *problem)
{
    struct gemm paired = *problem;
    const struct gemm *g = problem->type == ELEMENT_I8 && pair_up(&paired) ? &paired : problem;

    struct stored operands[] = {turned_if_thin(stored_a(g), g), turned_if_thin(stored_b(g), g)};
    const struct hgemm_plan plan =
        plan_hgemm(g, final_ld(operands[0]), final_ld(operands[1]), lane.gpu->multiprocessors);
    struct hgemm_output out = {
        .c = address_in(&g->c, 0, 0, 0),
        .inputs = g->type,
        .wide = widens(g),
        .ldc = g->c.col_stride,
        .batch_stride = g->c.batch_stride,
        .m = (int)g->m,
        .n = (int)g->n,
        .alpha = g->alpha,
        .beta = g->beta,
        .splits = plan.splits,

    };
    const int64_t copy_bytes = repacked_bytes(operands[0]) + repacked_bytes(operands[1]);
    const int64_t partial_bytes = plan.splits > 1 ? parts_bytes(g, plan.splits) : 0;
    char *scratch = NULL;
    TRY(take_scratch(lane, copy_bytes + partial_bytes, &scratch));
    if (plan.splits > 1) {
        out.c = scratch + copy_bytes;
        out.ldc = parts_ld(g);
        out.batch_stride = out.ldc * g->n;
        out.beta = constant(0);
        out.wide = true;
    }

    hipError_t status = repack(lane, operands, scratch, g->alpha);
    if (!status)
        status = multiply(lane, g, plan.tile, operands[0], operands[1], &out);
    if (!status && plan.splits > 1)
        status = add_parts(lane, g, out.c, plan.splits);
    return return_scratch(lane, scratch, status);
}
