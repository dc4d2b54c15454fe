/* Reading the groups of a grouped gemm. All inline: these run once per group, on calls with thousands. */
#ifndef OUTCROP_GEMM_GROUPS_H
#define OUTCROP_GEMM_GROUPS_H

#include "core/operation.h"

static inline int64_t group_entry(const struct gemm_groups *groups, const void *array, int64_t group)
{
    return groups->wide ? ((const int64_t *)array)[group] : ((const int *)array)[group];
}

/* op(X), for a column-major X. No branches: the transposes of successive groups may be random. */
static inline struct view matrix_view(int type, const void *base, bool is_table, int64_t ld, int64_t stride,
                                      int transpose)
{
    const int64_t row_stride = 1 + ((ld - 1) & -(int64_t)(transpose != NO_TRANSPOSE));
    return (struct view){base,
                         0,
                         stride,
                         row_stride,
                         ld + 1 - row_stride,
                         is_table,
                         transpose == CONJUGATE_TRANSPOSE,
                         (unsigned char)type};
}

/* `first` is the number of problems in the earlier groups. */
static inline __attribute__((always_inline)) struct gemm gemm_of_group(const struct gemm_groups *groups, int64_t group,
                                                                       int64_t first)
{
    const enum element type = groups->type;
    const int64_t at = group * element_size(type);
    return (struct gemm){
        .type = type,
        .m = group_entry(groups, groups->m, group),
        .n = group_entry(groups, groups->n, group),
        .k = group_entry(groups, groups->k, group),
        .batch = group_entry(groups, groups->size, group),
        .alpha = scalar_at(type, (const char *)groups->alpha + at, groups->device_scalars),
        .beta = scalar_at(type, (const char *)groups->beta + at, groups->device_scalars),
        .a = matrix_view(type, groups->a + first, true, group_entry(groups, groups->lda, group), 0,
                         groups->trans_a[group]),
        .b = matrix_view(type, groups->b + first, true, group_entry(groups, groups->ldb, group), 0,
                         groups->trans_b[group]),
        .c = matrix_view(type, groups->c + first, true, group_entry(groups, groups->ldc, group), 0, NO_TRANSPOSE),
    };
}

/* Kernels for 16-bit types step through a C of floats in their own elements, two to a row. */
static inline struct gemm with_c_in_halves(struct gemm g)
{
    g.c.offset *= 2;
    g.c.batch_stride *= 2;
    g.c.row_stride = 2;
    g.c.col_stride *= 2;
    return g;
}

static inline bool widens(const struct gemm *g) { return g->c.type != g->type; }

static inline bool has_no_product(const struct gemm *g) { return g->k == 0 || known_to_be(&g->alpha, 0); }

static inline bool is_idle(const struct gemm *g)
{
    return g->m == 0 || g->n == 0 || g->batch == 0 || (has_no_product(g) && known_to_be(&g->beta, 1));
}

#endif
