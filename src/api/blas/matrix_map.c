/* The routines that are one matrix map: ger and dgmm. Callers can observe the order of the checks. */
#include "api/blas/handle.h"
#include "blas_calls.h"
#include "core/gemm_groups.h"

enum orientation { COLUMN, ROW };

/* The matrix that repeats a vector. With a negative increment, the caller's pointer is to the last element. */
static struct view repeated(const struct vector_argument *x, int64_t length, enum orientation as, bool is_table)
{
    return (struct view){
        .base = x->data,
        .offset = x->inc < 0 ? (1 - length) * x->inc : 0,
        .batch_stride = x->stride,
        .row_stride = as == COLUMN ? x->inc : 0,
        .col_stride = as == ROW ? x->inc : 0,
        .is_table = is_table,
    };
}

static struct view stored(const struct matrix_argument *a, bool is_table)
{
    return matrix_view(a->data, is_table, a->ld, a->stride, NO_TRANSPOSE);
}

rocblas_status outcrop_ger(rocblas_handle handle, const struct ger_call *call)
{
    TRY(check_handle(handle));
    if (call->m < 0 || call->n < 0 || call->batch_count < 0 || call->x.inc == 0 || call->y.inc == 0 ||
        call->a.ld < max64(1, call->m))
        return rocblas_status_invalid_size;
    if (call->m == 0 || call->n == 0 || call->batch_count == 0)
        return rocblas_status_success;
    if (!call->alpha)
        return rocblas_status_invalid_pointer;

    struct matrix_map map = {
        .kind = MAP_RANK1,
        .type = call->type,
        .m = call->m,
        .n = call->n,
        .batch = call->batch_count,
        .alpha = scalar_at(call->type, call->alpha, has_device_scalars(handle)),
        .a = repeated(&call->x, call->m, COLUMN, call->tables),
        .b = repeated(&call->y, call->n, ROW, call->tables),
        .c = stored(&call->a, call->tables),
    };
    map.b.conjugate = call->conjugate;
    const bool lacks_operand = !map.a.base || !map.b.base || !map.c.base;
    if (lacks_operand)
        TRY(fetch_scalar(handle, map.type, &map.alpha));
    if (known_to_be(&map.alpha, 0))
        return rocblas_status_success;
    return lacks_operand ? rocblas_status_invalid_pointer : run(handle, OPERATION_MATRIX_MAP, &map);
}

rocblas_status outcrop_dgmm(rocblas_handle handle, const struct dgmm_call *call)
{
    TRY(check_handle(handle));
    const bool left = call->side == rocblas_side_left;
    if (!left && call->side != rocblas_side_right)
        return rocblas_status_invalid_value;
    if (call->m < 0 || call->n < 0 || call->batch_count < 0 || call->a.ld < call->m || call->c.ld < call->m)
        return rocblas_status_invalid_size;
    if (call->m == 0 || call->n == 0 || call->batch_count == 0)
        return rocblas_status_success;
    if (!call->a.data || !call->x.data || !call->c.data)
        return rocblas_status_invalid_pointer;

    const struct matrix_map map = {
        .kind = left ? MAP_SCALE_ROWS : MAP_SCALE_COLUMNS,
        .type = call->type,
        .m = call->m,
        .n = call->n,
        .batch = call->batch_count,
        .a = stored(&call->a, call->tables),
        .b = repeated(&call->x, left ? call->m : call->n, left ? COLUMN : ROW, call->tables),
        .c = stored(&call->c, call->tables),
    };
    return run(handle, OPERATION_MATRIX_MAP, &map);
}
