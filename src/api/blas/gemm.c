/* gemm and grouped gemm, in their typed and mixed forms. */
#include "api/blas/handle.h"
#include "blas/products.h"
#include "blas_calls.h"

/* These two are negative for bad arguments. No branches: on the transposes of thousands of groups they would miss. */
static inline int64_t operation_fault(int transpose) { return -!is_operation(transpose); }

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
    if (!call->beta.data || (call->k > 0 && !call->alpha.data))
        return rocblas_status_invalid_pointer;

    struct gemm g = {
        .type = call->a.type,
        .m = call->m,
        .n = call->n,
        .k = call->k,
        .batch = call->batch_count,
        .alpha = call->k > 0 ? scalar_of(handle, &call->alpha) : constant(0),
        .beta = scalar_of(handle, &call->beta),
        .a = matrix_of(&call->a, call->tables, call->trans_a),
        .b = matrix_of(&call->b, call->tables, call->trans_b),
        .c = stored(&call->c, call->tables),
    };
    if (!g.a.base || !g.b.base || !g.c.base)
        TRY(excuse_update(handle, true, !g.c.base, &g.alpha, &g.beta));
    return is_idle(&g) ? rocblas_status_success : run(handle, OPERATION_GEMM, &g);
}

/* `g` writes to D, which gets C first if that is another matrix. */
static rocblas_status multiply_into(rocblas_handle handle, const struct gemm *g, struct view c, enum element compute)
{
    struct job job = job_of(handle, g->batch);
    if ((c.base != g->c.base || c.batch_stride != g->c.batch_stride) && !known_to_be(&g->beta, 0))
        TRY(rocblas_status_of(copy_matrix(&job, g->m, g->n, c, g->c)));
    return is_idle(g) ? rocblas_status_success : finish(&job, multiply_mixed(&job, g, compute));
}

static bool asks_for_no_solution(int algo, int index)
{
    return algo == rocblas_gemm_algo_solution_index && index > THE_SOLUTION;
}

rocblas_status outcrop_gemm_ex(rocblas_handle handle, const struct gemm_ex_call *call)
{
    TRY(check_handle(handle));
    TRY(check_shape(call->trans_a, call->trans_b, call->m, call->n, call->k, call->batch_count, call->a.ld, call->b.ld,
                    min64(call->c.ld, call->d.ld)));
    if (call->lists) {
        TRY(check_getter(handle, call->list_size));
        list_solutions(!call->unsupported, call->list_array, call->list_size);
        return rocblas_status_success;
    }
    if (call->m == 0 || call->n == 0 || call->batch_count == 0)
        return rocblas_status_success;
    if (!call->beta.data || !call->d.data || (call->k > 0 && !call->alpha.data))
        return rocblas_status_invalid_pointer;
    if (call->c.data == call->d.data && (call->c.ld != call->d.ld || call->c.type != call->d.type))
        return call->c.ld != call->d.ld ? rocblas_status_invalid_size : rocblas_status_invalid_value;
    if (call->unsupported)
        return rocblas_status_not_implemented;

    struct gemm g = {
        .type = call->a.type,
        .m = call->m,
        .n = call->n,
        .k = call->k,
        .batch = call->batch_count,
        .alpha = call->k > 0 ? scalar_of(handle, &call->alpha) : constant(0),
        .beta = scalar_of(handle, &call->beta),
        .a = matrix_of(&call->a, call->tables, call->trans_a),
        .b = matrix_of(&call->b, call->tables, call->trans_b),
        .c = stored(&call->d, call->tables),
    };
    TRY(excuse(handle, !call->c.data, &g.beta, 0));
    TRY(excuse(handle, !g.a.base || !g.b.base, &g.alpha, 0));
    if (asks_for_no_solution(call->algo, call->solution_index))
        return rocblas_status_invalid_value;
    if (handle->fitness)
        *handle->fitness = 0;
    if (handle->fitness || call->flags & rocblas_gemm_flags_check_solution_index)
        return rocblas_status_success;
    return multiply_into(handle, &g, stored(&call->c, call->tables), call->compute);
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

/* The scalars and C may have types of their own. */
static struct gemm group_of(const struct gemm_grouped_call *call, const struct gemm_groups *groups, int64_t group,
                            int64_t first)
{
    const int type = call->alpha_array.type;
    const int64_t place = group * element_size(type);
    struct gemm_groups plain = *groups;
    plain.device_scalars = true; /* so that none is read as the wrong type */
    struct gemm g = gemm_of_group(&plain, group, first);
    g.alpha = scalar_at(type, (const char *)groups->alpha + place, groups->device_scalars);
    g.beta = scalar_at(type, (const char *)groups->beta + place, groups->device_scalars);
    g.c.type = call->c.type;
    return g;
}

/* The status of a call that lacks a table. */
static rocblas_status require_idle(rocblas_handle handle, const struct gemm_grouped_call *call,
                                   struct gemm_groups groups)
{
    const void *no_table[1] = {NULL};
    groups.a = groups.b = groups.c = no_table;
    for (int64_t i = 0; i < groups.count; i++) {
        struct gemm g = group_of(call, &groups, i, 0);
        g.alpha = g.k ? g.alpha : constant(0);
        if (!is_idle(&g))
            TRY(excuse_update(handle, true, true, &g.alpha, &g.beta));
    }
    return rocblas_status_success;
}

/* Any types, and a D of its own: a batch for each group. `groups` writes to D. */
static rocblas_status multiply_each(rocblas_handle handle, const struct gemm_grouped_call *call,
                                    const struct gemm_groups *groups)
{
    for (int64_t i = 0, first = 0; i < groups->count; first += group_entry(groups, groups->size, i++)) {
        const struct gemm g = group_of(call, groups, i, first);
        struct view c = g.c;
        c.base = (const void *const *)call->c.data + first;
        c.col_stride = group_entry(groups, call->ldc_array, i);
        if (g.m && g.n && g.batch)
            TRY(multiply_into(handle, &g, c, call->compute));
    }
    return rocblas_status_success;
}

rocblas_status outcrop_gemm_grouped(rocblas_handle handle, const struct gemm_grouped_call *call)
{
    TRY(check_handle(handle));
    if (call->group_count <= 0)
        return call->group_count < 0 ? rocblas_status_invalid_size : rocblas_status_success;

    struct gemm_groups g = {
        .type = call->a.type,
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
        .alpha = call->alpha_array.data,
        .beta = call->beta_array.data,
        .a = call->a.data,
        .b = call->b.data,
        .c = call->c.data,
    };
    if (!g.trans_a || !g.trans_b || !g.m || !g.n || !g.k || !g.lda || !g.ldb || !g.ldc || !g.size || !g.alpha ||
        !g.beta)
        return rocblas_status_invalid_pointer;
    TRY(check_groups(&g));
    if (call->has_d) {
        g.c = call->d.data;
        g.ldc = call->ldd_array;
        TRY(g.ldc ? check_groups(&g) : rocblas_status_invalid_pointer);
    }
    if (call->unsupported)
        return rocblas_status_not_implemented;
    if (!g.a || !g.b || !g.c || !call->c.data)
        return require_idle(handle, call, g);
    if (asks_for_no_solution(call->algo, call->solution_index))
        return rocblas_status_invalid_value;
    if (g.c != call->c.data || (g.type != ELEMENT_F32 && g.type != ELEMENT_F64))
        return multiply_each(handle, call, &g);
    return run(handle, OPERATION_GEMM_GROUPS, &g);
}
