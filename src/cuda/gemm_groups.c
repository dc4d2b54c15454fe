/* Grouped gemm: large groups get a kernel each, and the rest become records for one kernel that runs beside those. */
#include "core/gemm_groups.h"
#include "cuda/gemm_plan.h"
#include "cuda/staging.h"

enum { STAGED_RECORDS = STAGING_BYTES / sizeof(struct group_record) };

/* The list of the blocks grows up from the first record, and that of the warps down from the last. */
struct lister {
    struct lane lane;
    const struct gemm_groups *groups;
    int64_t group, first; /* the next group, and the problems before it */
    struct groups_work work;
};

static inline int64_t leading_dimension(const struct view *v) { return v->row_stride + v->col_stride - 1; }

/* Not if it would overflow a record or the count of items, or is long enough to pay for a launch of its own. */
static inline bool fits_record(const struct gemm *g, int64_t first)
{
    const int64_t ints =
        g->k | (first + g->batch) | leading_dimension(&g->a) | leading_dimension(&g->b) | g->c.col_stride;
    if ((ints >> 31 | (g->m | g->n) >> 15) != 0)
        return false;
    return (g->m + 16) * (g->n + 16) * g->batch < 1 << 25 && ((g->m - 512) | (g->n - 512) | (g->k - 512)) < 0;
}

static hipError_t launch_alone(struct lister *l, int64_t group, int64_t first)
{
    const struct gemm g = gemm_of_group(l->groups, group, first);
    const enum company company = l->groups->count == 1     ? ALONE
                                 : l->work.follows_sibling ? LATER_SIBLING
                                                           : FIRST_SIBLING;
    l->work.follows_sibling = true;
    return launch_gemm(l->lane, &g, company);
}

/* Lists groups until `most` records are written. The constant arguments fold the tests of width and type away. */
static inline __attribute__((always_inline)) hipError_t list_as(bool wide, enum element type, struct lister *l,
                                                                struct group_record *records, unsigned capacity,
                                                                unsigned most)
{
    struct gemm_groups groups = *l->groups;
    groups.wide = wide;
    groups.type = type;
    unsigned by_blocks = 0, by_warps = 0, block_items = 0, warp_items = 0;
    int64_t group = l->group, first = l->first;
    for (; group < groups.count && by_blocks + by_warps < most; first += group_entry(&groups, groups.size, group++)) {
        const struct gemm g = gemm_of_group(&groups, group, first);
        if (is_idle(&g))
            continue;
        if (groups.count == 1 || !fits_record(&g, first)) {
            TRY(launch_alone(l, group, first));
            continue;
        }
        const unsigned by_block = suits_block(g.m, g.n, g.k), if_block = -by_block;
        const unsigned items = item_count(false, by_block, g.m, g.n, g.batch);
        struct group_record *record = &records[(by_blocks & if_block) | ((capacity - 1 - by_warps) & ~if_block)];
        *record = (struct group_record){
            .alpha.value = g.alpha.re,
            .beta.value = g.beta.re,
            .first_item = (block_items & if_block) | (warp_items & ~if_block),
            .first_problem = first,
            .size = g.batch,
            .k = (int)g.k,
            .lda = (int)leading_dimension(&g.a),
            .ldb = (int)leading_dimension(&g.b),
            .ldc = (int)g.c.col_stride,
            .m = g.m,
            .n = g.n,
            .trans_a = groups.trans_a[group] != NO_TRANSPOSE,
            .trans_b = groups.trans_b[group] != NO_TRANSPOSE,
        };
        if (groups.device_scalars) {
            record->alpha.device = g.alpha.device;
            record->beta.device = g.beta.device;
        }
        by_blocks += by_block;
        by_warps += !by_block;
        block_items += items & if_block;
        warp_items += items & ~if_block;
    }
    l->group = group;
    l->first = first;
    l->work.lists[BY_BLOCK] = (struct group_list){0, by_blocks, block_items};
    l->work.lists[BY_WARP] = (struct group_list){capacity - 1, by_warps, warp_items};
    return hipSuccess;
}

static hipError_t list_groups(struct lister *l, struct group_record *records, unsigned capacity, unsigned most)
{
    if (l->groups->type == ELEMENT_F64)
        return l->groups->wide ? list_as(true, ELEMENT_F64, l, records, capacity, most)
                               : list_as(false, ELEMENT_F64, l, records, capacity, most);
    return l->groups->wide ? list_as(true, ELEMENT_F32, l, records, capacity, most)
                           : list_as(false, ELEMENT_F32, l, records, capacity, most);
}

static hipError_t launch_lists(struct lister *l)
{
    static struct kernel kernels[] = KERNELS(gemm, "gemm_groups");
    const enum element type = l->groups->type;
    const int64_t by_blocks = l->work.lists[BY_BLOCK].items,
                  by_warps = ceil_div(l->work.lists[BY_WARP].items, GEMM_WARPS);
    if (by_blocks + by_warps == 0)
        return hipSuccess;
    const int shared_bytes = by_blocks ? block_bytes(medium_shape(), element_size(type)) : 0;
    TRY(launch(l->lane, &kernels[type], (struct grid){by_blocks + by_warps, GEMM_THREADS, shared_bytes, 1}, &l->work));
    l->work.follows_sibling = true;
    return hipSuccess;
}

static hipError_t launch_staged(struct lister *l, unsigned most)
{
    struct staging *staging = NULL;
    TRY(take_staging(&staging));
    l->work.staged = (const struct group_record *)staging->device;
    hipError_t status = list_groups(l, (struct group_record *)staging->host, STAGED_RECORDS, most);
    if (!status)
        status = send_staging(l->lane, staging, l->work.lists[BY_BLOCK].records * sizeof(struct group_record),
                              l->work.lists[BY_WARP].records * sizeof(struct group_record));
    if (!status)
        status = launch_lists(l);
    const hipError_t returned = return_staging(l->lane, staging);
    return status ? status : returned;
}

hipError_t cuda_gemm_groups(struct lane lane, const struct gemm_groups *groups)
{
    struct lister l = {lane, groups,
                       .work = {groups->a, groups->b, groups->c, .device_scalars = groups->device_scalars}};
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    if (groups->count > CARRIED_RECORDS)
        TRY(CU(cuStreamIsCapturing(lane.stream, &capture)));

    /* A graph keeps its kernels' parameters, so in a capture all records go that way. */
    while (l.group < groups->count && (groups->count <= CARRIED_RECORDS || capture)) {
        TRY(list_groups(&l, l.work.carried, CARRIED_RECORDS, CARRIED_RECORDS));
        TRY(launch_lists(&l));
    }
    /* An idle device gets a first part to go on with, while the host lists the rest. */
    if (l.group < groups->count && groups->count >= 4096 && driver.cuStreamQuery(lane.stream) == CUDA_SUCCESS)
        TRY(launch_staged(&l, min64(groups->count / 3, STAGED_RECORDS)));
    while (l.group < groups->count)
        TRY(launch_staged(&l, STAGED_RECORDS));
    return hipSuccess;
}
