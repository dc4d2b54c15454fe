#include "api/blas/handle.h"
#include "blas_calls.h"
#include "core/givens.h"

#include <string.h>

rocblas_status outcrop_scale(rocblas_handle handle, const struct scale_call *call)
{
    TRY(check_handle(handle));
    if (call->n <= 0 || call->batch_count <= 0 || (call->in_place && call->x.inc <= 0))
        return rocblas_status_success;
    if (!call->copies && !call->alpha.data)
        return rocblas_status_invalid_pointer;
    if (call->unsupported)
        return rocblas_status_not_implemented;

    const struct view x = vector_of(&call->x, call->tables, call->n);
    const struct view y = call->in_place ? x : vector_of(&call->y, call->tables, call->n);
    struct matrix_sum sum = {
        .m = call->n,
        .n = 1,
        .batch = call->batch_count,
        .alpha = call->copies ? constant(1) : scalars_of(handle, &call->alpha, handle->alpha_stride),
        .beta = constant(!call->in_place && !call->copies),
        .a = x,
        .b = y,
        .c = y,
        .scales_by_zero = call->in_place,
    };
    TRY(excuse(handle, !x.base || !y.base, &sum.alpha, call->in_place));
    if (known_to_be(&sum.alpha, call->in_place))
        return rocblas_status_success;
    if (y.row_stride == 0 && call->copies) { /* as in a loop, the last element stays */
        sum.a = at(x, call->n - 1, 0);
        sum.m = 1;
    }
    return run(handle, OPERATION_MATRIX_SUM, &sum);
}

static rocblas_status zero_results(rocblas_handle handle, const struct reduce_call *call)
{
    const struct fill zeros = {(void *)call->result.data, max64(call->batch_count, 0) * element_size(call->result.type),
                               0};
    if (has_device_scalars(handle) && zeros.size)
        return run(handle, OPERATION_FILL, &zeros);
    memset(zeros.to, 0, zeros.size);
    return rocblas_status_success;
}

rocblas_status outcrop_reduce(rocblas_handle handle, const struct reduce_call *call)
{
    TRY(check_handle(handle));
    const bool dot = call->kind == REDUCE_DOT;
    if (dot && call->batch_count <= 0)
        return rocblas_status_success;
    if (!call->result.data)
        return rocblas_status_invalid_pointer;
    if (call->n <= 0 || call->batch_count <= 0 || (!dot && call->x.inc <= 0))
        return zero_results(handle, call);
    if (!call->x.data || (dot && !call->y.data))
        return rocblas_status_invalid_pointer;
    if (call->unsupported)
        return rocblas_status_not_implemented;

    struct reduction r = {
        .kind = call->kind,
        .n = call->n,
        .batch = call->batch_count,
        .x = vector_of(&call->x, call->tables, call->n),
        .y = vector_of(&call->y, call->tables, call->n),
        .results = (void *)call->result.data,
        .result_type = call->result.type,
        .to_host = !has_device_scalars(handle),
    };
    r.x.conjugate = call->conjugate;
    return run(handle, OPERATION_REDUCTION, &r);
}

/* A few numbers for each member. */
static struct view numbers_of(const struct array_argument *x, bool tables)
{
    return (struct view){x->data, 0, x->stride, 1, 0, tables, false, x->type};
}

/* Each member's numbers are on the host, and have to be read before the call returns. */
static rocblas_status rotate_one_by_one(rocblas_handle handle, const struct rotation *all)
{
    for (int64_t member = 0; member < all->batch; member++) {
        struct rotation one = {.kind = all->kind, .n = all->n, .batch = 1};
        for (int i = 0; i < 5; i++)
            one.numbers[i] = number_in(&all->param, member, i).re;
        if (one.numbers[0] == IDENTITY_FLAG)
            continue;

        one.x = view_from(all->x, member, 0, 0);
        one.y = view_from(all->y, member, 0, 0);
        TRY(run(handle, OPERATION_ROTATION, &one));
    }
    return rocblas_status_success;
}

rocblas_status outcrop_rotate(rocblas_handle handle, const struct rotate_call *call)
{
    TRY(check_handle(handle));
    if (call->n <= 0 || call->batch_count <= 0)
        return rocblas_status_success;
    const bool modified = call->kind == ROTATION_MODIFIED;
    if (modified ? !call->param.data : call->kind == ROTATION_PLANE && (!call->c.data || !call->s.data))
        return rocblas_status_invalid_pointer;

    struct rotation r = {
        .kind = call->kind,
        .n = call->n,
        .batch = call->batch_count,
        .x = vector_of(&call->x, call->tables, call->n),
        .y = vector_of(&call->y, call->tables, call->n),
        .param = numbers_of(&call->param, call->tables),
    };
    const bool on_host = modified && !has_device_scalars(handle);
    if (on_host && !call->tables && !call->param.stride && number_in(&r.param, 0, 0).re == IDENTITY_FLAG)
        return rocblas_status_success;
    if (!r.x.base || !r.y.base)
        return rocblas_status_invalid_pointer;
    if (on_host)
        return rotate_one_by_one(handle, &r);
    if (call->unsupported)
        return rocblas_status_not_implemented;
    r.c = scalar_of(handle, &call->c);
    r.s = scalar_of(handle, &call->s);
    return run(handle, OPERATION_ROTATION, &r);
}

rocblas_status outcrop_givens(rocblas_handle handle, const struct givens_call *call)
{
    TRY(check_handle(handle));
    if (call->batch_count <= 0)
        return rocblas_status_success;
    if (!call->a.data || !call->b.data || !call->c.data || !call->s.data || (call->modified && !call->param.data))
        return rocblas_status_invalid_pointer;

    const bool tables = call->tables;
    const struct givens g = {call->modified,
                             call->batch_count,
                             numbers_of(&call->a, tables),
                             numbers_of(&call->b, tables),
                             numbers_of(&call->c, tables),
                             numbers_of(&call->s, tables),
                             numbers_of(&call->param, tables)};
    if (has_device_scalars(handle))
        return run(handle, OPERATION_GIVENS, &g);
    for (int64_t member = 0; member < g.batch; member++)
        make_rotation(&g, member);
    return rocblas_status_success;
}
