/* gemm and grouped gemm. Callers can observe the order of the checks. */
#include "api/blas/handle.h"
#include "blas_calls.h"
#include "core/gemm_groups.h"

/* These two are negative for bad arguments. No branches: on the transposes of thousands of groups they would miss. */
static inline int64_t operation_fault(int transpose)
{
    return -((unsigned)transpose - NO_TRANSPOSE > CONJUGATE_TRANSPOSE - NO_TRANSPOSE);
}

static inline int64_t size_fault(int trans_a, int trans_b, uint64_t m, uint64_t n, uint64_t k, uint64_t batch,
                                 uint64_t lda, uint64_t ldb, uint64_t ldc)
{
    const uint64_t a_rows = m ^ ((m ^ k) & -(trans_a != NO_TRANSPOSE)),
                   b_rows = k ^ ((k ^ n) & -(trans_b != NO_TRANSPOSE));
    return (int64_t)(m | n | k | batch | lda | ldb | ldc | (lda - a_rows) | (ldb - b_rows) | (ldc - m));
}

static inline rocblas_status check_shape(int trans_a, int trans_b, int64_t m, int64_t n, int64_t k, int64_t batch,
                                         int64_t lda, int64_t ldb, int64_t ldc)
{
    if (operation_fault(trans_a) || operation_fault(trans_b))
        return rocblas_status_invalid_value;
    return size_fault(trans_a, trans_b, m, n, k, batch, lda, ldb, ldc) < 0 ? rocblas_status_invalid_size
                                                                           : rocblas_status_success;
}

rocblas_status outcrop_gemm(rocblas_handle handle, const struct gemm_call *call)
{
    TRY(check_handle(handle));
    TRY(check_shape(call->trans_a, call->trans_b, call->m, call->n, call->k, call->batch_count, call->a.ld, call->b.ld,
                    call->c.ld));
    if (call->m == 0 || call->n == 0 || call->batch_count == 0)
        return rocblas_status_success;
    if (!call->beta || (call->k > 0 && !call->alpha))
        return rocblas_status_invalid_pointer;

    struct gemm g = {
        .type = call->type,
        .m = call->m,
        .n = call->n,
        .k = call->k,
        .batch = call->batch_count,
        .alpha = scalar_at(call->type, call->k > 0 ? call->alpha : NULL, has_device_scalars(handle)),
        .beta = scalar_at(call->type, call->beta, has_device_scalars(handle)),
        .a = matrix_view(call->a.data, call->tables, call->a.ld, call->a.stride, call->trans_a),
        .b = matrix_view(call->b.data, call->tables, call->b.ld, call->b.stride, call->trans_b),
        .c = matrix_view(call->c.data, call->tables, call->c.ld, call->c.stride, NO_TRANSPOSE),
    };
    if (!g.a.base || !g.b.base || !g.c.base) {
        TRY(fetch_scalar(handle, g.type, &g.alpha));
        if (!has_no_product(&g))
            return rocblas_status_invalid_pointer;
    }
    if (!g.c.base) {
        TRY(fetch_scalar(handle, g.type, &g.beta));
        return is_idle(&g) ? rocblas_status_success : rocblas_status_invalid_pointer;
    }
    return is_idle(&g) ? rocblas_status_success : run(handle, OPERATION_GEMM, &g);
}

/* Says whether every group is valid, in a loop without exits that the compiler can vectorise. A sign bit marks a fault.
 */
static inline __attribute__((always_inline)) bool all_valid(bool wide, struct gemm_groups g, int64_t *problems)
{
    int64_t faults = 0;
    uint64_t total = 0, sizes = 0;
    g.wide = wide;
    for (int64_t i = 0; i < g.count; i++) {
        const int64_t size = group_entry(&g, g.size, i);
        faults |= operation_fault(g.trans_a[i]) | operation_fault(g.trans_b[i]) |
                  size_fault(g.trans_a[i], g.trans_b[i], group_entry(&g, g.m, i), group_entry(&g, g.n, i),
                             group_entry(&g, g.k, i), size, group_entry(&g, g.lda, i), group_entry(&g, g.ldb, i),
                             group_entry(&g, g.ldc, i));
        total += size;
        sizes |= size;
    }
    *problems = (int64_t)total;
    return faults >= 0 && sizes >> 48 == 0; /* no table is longer than the address space */
}

/* Also counts the problems. */
WIDELY_VECTORISED static rocblas_status check_groups(struct gemm_groups *g)
{
    if (g->wide ? all_valid(true, *g, &g->problems) : all_valid(false, *g, &g->problems))
        return rocblas_status_success;
    for (int64_t i = 0; i < g->count; i++) {
        const int64_t size = group_entry(g, g->size, i);
        if (size < 0)
            break;
        TRY(check_shape(g->trans_a[i], g->trans_b[i], group_entry(g, g->m, i), group_entry(g, g->n, i),
                        group_entry(g, g->k, i), size, group_entry(g, g->lda, i), group_entry(g, g->ldb, i),
                        group_entry(g, g->ldc, i)));
    }
    return rocblas_status_invalid_size;
}

/* The status of a call that lacks a table. */
static rocblas_status require_idle(rocblas_handle handle, struct gemm_groups groups)
{
    const void *no_table[1] = {NULL};
    groups.a = groups.b = groups.c = no_table;
    for (int64_t i = 0; i < groups.count; i++) {
        struct gemm g = gemm_of_group(&groups, i, 0);
        if (!is_idle(&g)) {
            TRY(fetch_scalar(handle, g.type, &g.alpha));
            TRY(fetch_scalar(handle, g.type, &g.beta));
        }
        if (!is_idle(&g))
            return rocblas_status_invalid_pointer;
    }
    return rocblas_status_success;
}

rocblas_status outcrop_gemm_grouped(rocblas_handle handle, const struct gemm_grouped_call *call)
{
    TRY(check_handle(handle));
    if (call->group_count <= 0)
        return call->group_count < 0 ? rocblas_status_invalid_size : rocblas_status_success;

    struct gemm_groups g = {
        .type = call->type,
        .wide = call->wide,
        .device_scalars = has_device_scalars(handle),
        .count = call->group_count,
        .trans_a = call->transa_array,
        .trans_b = call->transb_array,
        .m = call->m_array,
        .n = call->n_array,
        .k = call->k_array,
        .lda = call->lda_array,
        .ldb = call->ldb_array,
        .ldc = call->ldc_array,
        .size = call->group_size,
        .alpha = call->alpha_array,
        .beta = call->beta_array,
        .a = call->aarray,
        .b = call->barray,
        .c = call->carray,
    };
    if (!g.trans_a || !g.trans_b || !g.m || !g.n || !g.k || !g.lda || !g.ldb || !g.ldc || !g.size || !g.alpha ||
        !g.beta)
        return rocblas_status_invalid_pointer;
    TRY(check_groups(&g));
    if (!g.a || !g.b || !g.c)
        return require_idle(handle, g);
    return run(handle, OPERATION_GEMM_GROUPS, &g);
}
