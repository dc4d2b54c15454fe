/* Grouped gemm: large groups get a kernel each, and the rest are listed for one kernel that runs beside those. With
 * thousands of groups the host's pass takes as long as that kernel, so it is made of loops that vectorise. */
#include "core/gemm_groups.h"
#include "cuda/gemm_plan.h"
#include "cuda/staging.h"

#include <string.h>

/* A listed group has fewer than 2^17 items, so those of a list add up to less than 2^31. */
enum { MOST_LISTED = STAGING_BYTES / 52, MOST_LISTED_AREA = 1 << 25 };
static_assert(MOST_LISTED < 1 << 14, "the items of a list fit in an int");

struct lister {
    struct lane lane;
    const struct gemm_groups *groups;
    int64_t group, first; /* the next group, and the problems before it */
    struct groups_work work;
};

#define INLINE static inline __attribute__((always_inline))

/* Values that do not fit become INT32_MAX, which no listed group has. */
INLINE void narrow(int *restrict to, const struct gemm_groups *groups, const void *array, int64_t first, int count)
{
    const int64_t *restrict wide = (const int64_t *)array + first;
    if (!groups->wide)
        memcpy(to, (const int *)array + first, count * sizeof *to);
    for (int i = 0; groups->wide && i < count; i++)
        to[i] = (int)min64(wide[i], INT32_MAX);
}

/* The items of a group, negated if they are for blocks; ALONE_ITEMS if it would overflow a list or is long enough to
 * pay for a launch of its own. */
enum { ALONE_ITEMS = INT32_MAX };

INLINE int items_of(int m, int n, int k, int size, int longest_ld)
{
    const int listed = ((m | n) < 1 << 15) & (k < INT32_MAX / 2) & (longest_ld < INT32_MAX) &
                       ((m < 512) | (n < 512) | (k < 512)) &
                       (((float)m + 16) * ((float)n + 16) * (float)size < MOST_LISTED_AREA);
    const int by_block = suits_block(m, n, k);
    const unsigned items = item_count(false, by_block, m, n, size);
    const int if_listed = (int)((items ^ -by_block) + by_block), exists = (m != 0) & (n != 0) & (size != 0);
    return ((if_listed & -listed) | (ALONE_ITEMS & (listed - 1))) & -exists;
}

/* Fills in the fields of a few groups. Their items go to WARP_ITEMS_BEFORE, for now. */
WIDELY_VECTORISED static void write_fields(const struct gemm_groups *groups, int64_t first, int count, int *fields,
                                           ptrdiff_t pitch)
{
    int *restrict m = fields + GROUP_SIDES * pitch, *restrict n = fields + WARP_ITEMS_BEFORE * pitch;
    int *restrict k = fields + GROUP_DEPTH * pitch, *restrict size = fields + GROUP_SIZE * pitch;
    int *restrict lda = fields + GROUP_LDA * pitch, *restrict ldb = fields + GROUP_LDB * pitch,
                  *restrict ldc = fields + GROUP_LDC * pitch;
    const int *restrict trans_a = groups->trans_a + first, *restrict trans_b = groups->trans_b + first;
    narrow(m, groups, groups->m, first, count);
    narrow(n, groups, groups->n, first, count);
    narrow(k, groups, groups->k, first, count);
    narrow(size, groups, groups->size, first, count);
    narrow(lda, groups, groups->lda, first, count);
    narrow(ldb, groups, groups->ldb, first, count);
    narrow(ldc, groups, groups->ldc, first, count);
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (int i = 0; i < count; i++) {
        const int items = items_of(m[i], n[i], k[i], size[i], lda[i] | ldb[i] | ldc[i]);
        m[i] = (int)(m[i] | (unsigned)n[i] << 16);
        n[i] = items;
        lda[i] ^= -(trans_a[i] != NO_TRANSPOSE);
        ldb[i] ^= -(trans_b[i] != NO_TRANSPOSE);
    }
}

static hipError_t launch_alone(struct lister *l, int64_t group, int64_t first)
{
    const struct gemm g = gemm_of_group(l->groups, group, first);
    if (is_idle(&g))
        return hipSuccess;
    const enum company company = l->groups->count == 1     ? ALONE
                                 : l->work.follows_sibling ? LATER_SIBLING
                                                           : FIRST_SIBLING;
    l->work.follows_sibling = true;
    return launch_gemm(l->lane, &g, company);
}

/* Writes the arrays of the next `count` groups, and launches those that go alone. Problems count from the list's
 * first; a group that starts too far on for that goes alone too. */
static hipError_t list_groups(struct lister *l, char *arrays, int count)
{
    enum { CACHED = 256 }; /* groups whose fields stay in the L1 cache from one loop to the next */
    const struct gemm_groups *groups = l->groups;
    const size_t size = element_size(groups->type), bytes = count * size;
    const char *alpha = (const char *)groups->alpha + l->group * size,
               *beta = (const char *)groups->beta + l->group * size;
    int *fields = (int *)(arrays + 2 * bytes);
    if (!groups->device_scalars) {
        memcpy(arrays, alpha, bytes);
        memcpy(arrays + bytes, beta, bytes);
    }

    int *block_before = fields + (ptrdiff_t)BLOCK_ITEMS_BEFORE * count,
        *warp_before = fields + (ptrdiff_t)WARP_ITEMS_BEFORE * count;
    int *first_problem = fields + (ptrdiff_t)FIRST_PROBLEM * count;
    const int *sizes = fields + (ptrdiff_t)GROUP_SIZE * count;
    int block_items = 0, warp_items = 0;
    int64_t problems = 0;
    for (int i = 0; i < count;) {
        const int end = (int)min64(i + CACHED, count);
        write_fields(groups, l->group + i, end - i, fields + i, count);
        for (; i < end; i++) {
            int items = warp_before[i];
            block_before[i] = block_items;
            warp_before[i] = warp_items;
            first_problem[i] = (int)problems;
            if (items == ALONE_ITEMS || problems > INT32_MAX || sizes[i] == INT32_MAX) {
                TRY(launch_alone(l, l->group + i, l->first + problems));
                problems += group_entry(groups, groups->size, l->group + i);
                continue;
            }
            block_items -= items & items >> 31;
            warp_items += items & ~items >> 31;
            problems += sizes[i];
        }
    }

    struct groups_work *work = &l->work;
    work->a = groups->a + l->first;
    work->b = groups->b + l->first;
    work->c = groups->c + l->first;
    work->device_alpha = groups->device_scalars ? alpha : NULL;
    work->device_beta = groups->device_scalars ? beta : NULL;
    work->groups = count;
    work->block_items = block_items;
    work->warp_items = warp_items;
    l->group += count;
    l->first += problems;
    return hipSuccess;
}

static hipError_t launch_list(struct lister *l)
{
    static struct kernel kernels[] = KERNELS(gemm, "gemm_groups");
    const enum element type = l->groups->type;
    const int64_t blocks = l->work.block_items + ceil_div(l->work.warp_items, GEMM_WARPS);
    if (blocks == 0)
        return hipSuccess;

    const int shared_bytes = l->work.block_items ? block_bytes(medium_shape(), element_size(type)) : 0;
    TRY(launch(l->lane, &kernels[type], (struct grid){blocks, GEMM_THREADS, shared_bytes, 1}, &l->work));
    l->work.follows_sibling = true;
    return hipSuccess;
}

static hipError_t launch_staged(struct lister *l, int64_t most)
{
    const int count = (int)min64(l->groups->count - l->group, min64(most, MOST_LISTED));
    struct staging *staging = NULL;
    TRY(take_staging(&staging));

    l->work.staged = staging->device;
    hipError_t status = list_groups(l, staging->host, count);

    if (!status)
        status = send_staging(l->lane, staging, (size_t)count * group_bytes(element_size(l->groups->type)));
    if (!status)
        status = launch_list(l);

    const hipError_t returned = return_staging(l->lane, staging);

    return status ? status : returned;
}

hipError_t cuda_gemm_groups(struct lane lane, const struct gemm_groups *groups)
{
    struct lister l = {.lane = lane, .groups = groups};
    if (groups->count == 1)
        return launch_alone(&l, 0, 0);
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    if (groups->count > CARRIED_GROUPS)
        TRY(CU(cuStreamIsCapturing(lane.stream, &capture)));

    /* A graph keeps its kernels' parameters, so in a capture all groups go that way. */
    while (l.group < groups->count && (groups->count <= CARRIED_GROUPS || capture)) {
        TRY(list_groups(&l, (char *)l.work.carried, (int)min64(groups->count - l.group, CARRIED_GROUPS)));
        TRY(launch_list(&l));
    }
    /* An idle device gets a first part to go on with, while the host lists the rest. */
    if (l.group < groups->count && groups->count >= 4096 && driver.cuStreamQuery(lane.stream) == CUDA_SUCCESS)
        TRY(launch_staged(&l, groups->count / 3));
    while (l.group < groups->count)
        TRY(launch_staged(&l, MOST_LISTED));
    return hipSuccess;
}
