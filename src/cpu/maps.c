/* The primitives that treat each element alone. */
#include "core/givens.h"
#include "core/matrix_sum.h"
#include "cpu/share.h"

static hipError_t share_map(block_kernel *kernel, const void *problem, int type, int64_t m, int64_t n, int64_t batch,
                            size_t scratch_bytes)
{
    const double columns = (double)n * (double)batch;
    return share_blocks(&(struct shared_work){kernel, problem, m, n, batch,
                                              streaming_time(type, (double)m * columns, columns),
                                              .scratch_bytes = scratch_bytes});
}

hipError_t cpu_matrix_map(const struct matrix_map *map)
{
    const bool own_alphas = map->alpha.device && map->alpha.stride;
    for (int64_t member = 0; member < (own_alphas ? map->batch : 1); member++) {
        struct matrix_map known = *map;
        known.alpha = resolved(&map->alpha, member);
        if (own_alphas) {
            known.batch = 1;
            known.a = view_from(map->a, member, 0, 0);
            known.b = view_from(map->b, member, 0, 0);
            known.c = view_from(map->c, member, 0, 0);
        }
        if (map->kind != MAP_RANK1 || !known_to_be(&known.alpha, 0))
            TRY(share_map(cpu.kernels[map->type]->matrix_map, &known, map->type, map->m, map->n, known.batch, 0));
    }
    return hipSuccess;
}

/* Conversions serve only the rarer types of gemm_ex and syrk_ex, beside whose products they are small. */
static void convert_block(const void *problem, const struct block *block, void *)
{
    const struct matrix_sum *p = problem;
    for (int64_t member = block->member; member < block->member + block->members; member++)
        for (int64_t j = block->col; j < block->col + block->cols; j++)
            for (int64_t i = block->row; i < block->row + block->rows; i++)
                convert_element(p, member, i, j);
}

static hipError_t share_sum(const struct matrix_sum *p)
{
    block_kernel *kernel = converts(p) ? convert_block : cpu.kernels[p->c.type]->matrix_sum;
    return share_map(kernel, p, converts(p) ? ELEMENT_C64 : p->c.type, p->m, p->n, p->batch,
                     p->n > 1 ? DENSE_SCRATCH_BYTES : 0);
}

hipError_t cpu_matrix_sum(const struct matrix_sum *sum)
{
    if (sum->n == 1 && is_brief(sum->m, sum->batch) && !converts(sum)) {
        cpu.kernels[sum->c.type]->matrix_sum(sum, &(struct block){0, sum->m, 0, 1, 0, 1}, NULL);
        return hipSuccess;
    }
    const struct matrix_sum turned = down_columns(*sum);
    return share_sum(&turned);
}

hipError_t cpu_rotation(const struct rotation *r)
{
    const double nanoseconds = streaming_time(r->x.type, 2 * (double)r->n * (double)r->batch, (double)r->batch);
    const bool in_order = !r->x.row_stride || !r->y.row_stride;
    return share_blocks(&(struct shared_work){cpu.kernels[r->x.type]->rotation, r, r->n, 1, r->batch,
                                              .nanoseconds = in_order ? 0 : nanoseconds});
}

hipError_t cpu_givens(const struct givens *g)
{
    for (int64_t member = 0; member < g->batch; member++)
        make_rotation(g, member);
    return hipSuccess;
}

hipError_t cpu_triangle_update(const struct triangle_update *u)
{
    const double columns = (double)u->n * (double)u->batch,
                 nanoseconds = streaming_time(u->a.type, columns * (double)u->n / 2, 8 * columns);
    return share_blocks(&(struct shared_work){cpu.kernels[u->a.type]->triangle_update, u, u->n, u->n, u->batch,
                                              nanoseconds, DENSE_SCRATCH_BYTES, .is_uneven = true});
}

hipError_t cpu_tropical_product(const struct tropical_product *p)
{
    const double nanoseconds = (double)p->m * (double)p->n * (double)p->k / 8;
    return share_blocks(
        &(struct shared_work){cpu.kernels[p->d.type]->tropical_product, p, p->m, p->n, 1, .nanoseconds = nanoseconds});
}
