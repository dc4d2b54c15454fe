#include "api/blas/handle.h"
#include "blas_calls.h"

/* A matrix in any storage. */
struct laid_out {
    struct view view;
    struct structure shape;
    bool fits; /* its sizes and leading dimension are valid */
};

/* `below` and `above` count only for a band, `triangle` only for packing. */
static struct laid_out lay_out(const struct array_argument *a, bool tables, int storage, int64_t rows,
                               struct structure shape)
{
    struct laid_out x = {stored(a, tables), shape, rows >= 0};
    if (storage == FULL) {
        x.fits &= a->ld >= max64(rows, 1);
    } else if (storage == BAND) {
        x.fits &= shape.below >= 0 && shape.above >= 0 && a->ld > shape.below && a->ld - shape.below > shape.above;
        x.view.offset = shape.above;
        x.view.col_stride = x.fits ? a->ld - 1 : 0;
        x.shape.below = min64(shape.below, ALL_DIAGONALS);
        x.shape.above = min64(shape.above, ALL_DIAGONALS);
    } else {
        x.shape.bend = shape.above ? 1 : -1;
        x.view.col_stride = shape.above ? 0 : rows;
    }
    return x;
}

static struct laid_out lay_out_triangle(const struct array_argument *a, bool tables, int storage, int uplo, int64_t n,
                                        int64_t k)
{
    struct structure shape = triangular(triangle_of(uplo), false);
    if (storage == BAND)
        *(uplo == rocblas_fill_lower ? &shape.below : &shape.above) = k;
    return lay_out(a, tables, storage, n, shape);
}

rocblas_status outcrop_matvec(rocblas_handle handle, const struct matvec_call *call)
{
    TRY(check_handle(handle));
    if (call->mirrored ? !is_fill(call->uplo) : !is_operation(call->trans_a))
        return rocblas_status_invalid_value;
    const int64_t m = call->mirrored ? call->n : call->m, n = call->n;
    const struct structure band = {call->kl, call->ku, .banded = call->storage == BAND};
    const struct laid_out a = call->mirrored
                                  ? lay_out_triangle(&call->a, call->tables, call->storage, call->uplo, n, call->k)
                                  : lay_out(&call->a, call->tables, call->storage, m, band);
    if (!a.fits || n < 0 || call->batch_count < 0 || call->x.inc == 0 || call->y.inc == 0)
        return rocblas_status_invalid_size;
    if (m == 0 || n == 0 || call->batch_count == 0)
        return rocblas_status_success;
    if (!call->alpha.data || !call->beta.data)
        return rocblas_status_invalid_pointer;

    const bool transposed = call->trans_a > NO_TRANSPOSE;
    struct matvec p = {
        .m = m,
        .n = n,
        .batch = call->batch_count,
        .alpha = scalars_of(handle, &call->alpha, handle->alpha_stride),
        .beta = scalars_of(handle, &call->beta, handle->beta_stride),
        .a = a.view,
        .x = vector_of(&call->x, call->tables, transposed ? m : n),
        .y = vector_of(&call->y, call->tables, transposed ? n : m),
        .shape = a.shape,
        .transposed = transposed,
    };
    p.a.conjugate = call->trans_a == CONJUGATE_TRANSPOSE;
    p.shape.mirrored = call->mirrored;
    p.shape.hermitian = call->hermitian;
    TRY(excuse_update(handle, !p.a.base || !p.x.base, !p.y.base, &p.alpha, &p.beta));
    return is_idle_update(&p.alpha, &p.beta) ? rocblas_status_success : run(handle, OPERATION_MATVEC, &p);
}

static hipError_t multiply_in_place(struct job *job, const struct solve *s)
{
    struct matvec p = {s->n,
                       s->n,
                       job->batch,
                       constant(1),
                       constant(0),
                       s->a,
                       .y = s->b,
                       .shape = s->shape,
                       .transposed = s->transposed};
    TRY(take_matrix(job, s->b.type, s->n, 1, &p.x));
    TRY(copy_matrix(job, s->n, 1, s->b, p.x));
    return submit(job->queue, OPERATION_MATVEC, &p);
}

rocblas_status outcrop_triangular_vector(rocblas_handle handle, const struct triangular_vector_call *call)
{
    TRY(check_handle(handle));
    if (!is_fill(call->uplo) || !is_operation(call->trans_a) || !is_diagonal(call->diag))
        return rocblas_status_invalid_value;
    const struct laid_out a = lay_out_triangle(&call->a, call->tables, call->storage, call->uplo, call->n, call->k);
    if (!a.fits || call->batch_count < 0 || call->x.inc == 0)
        return rocblas_status_invalid_size;
    if (call->n == 0 || call->batch_count == 0)
        return rocblas_status_success;
    if (!call->a.data || !call->x.data)
        return rocblas_status_invalid_pointer;

    struct solve s = {call->n,
                      1,
                      call->batch_count,
                      constant(1),
                      a.view,
                      vector_of(&call->x, call->tables, call->n),
                      .shape = a.shape,
                      .transposed = call->trans_a != NO_TRANSPOSE};
    s.a.conjugate = call->trans_a == CONJUGATE_TRANSPOSE;
    s.shape.unit = call->diag == rocblas_diagonal_unit;
    struct job job = job_of(handle, s.batch);
    return call->solves ? run(handle, OPERATION_SOLVE, &s) : finish(&job, multiply_in_place(&job, &s));
}

rocblas_status outcrop_ger(rocblas_handle handle, const struct ger_call *call)
{
    TRY(check_handle(handle));
    if (call->m < 0 || call->n < 0 || call->batch_count < 0 || call->x.inc == 0 || call->y.inc == 0 ||
        call->a.ld < max64(1, call->m))
        return rocblas_status_invalid_size;
    if (call->m == 0 || call->n == 0 || call->batch_count == 0)
        return rocblas_status_success;
    if (!call->alpha.data)
        return rocblas_status_invalid_pointer;

    struct matrix_map map = {
        .kind = MAP_RANK1,
        .type = call->a.type,
        .m = call->m,
        .n = call->n,
        .batch = call->batch_count,
        .alpha = scalars_of(handle, &call->alpha, handle->alpha_stride),
        .a = vector_of(&call->x, call->tables, call->m),
        .b = transposed_view(vector_of(&call->y, call->tables, call->n)),
        .c = stored(&call->a, call->tables),
    };
    map.b.conjugate = call->conjugate;
    TRY(excuse(handle, !map.a.base || !map.b.base || !map.c.base, &map.alpha, 0));
    return known_to_be(&map.alpha, 0) ? rocblas_status_success : run(handle, OPERATION_MATRIX_MAP, &map);
}

rocblas_status outcrop_triangle_update(rocblas_handle handle, const struct triangle_update_call *call)
{
    TRY(check_handle(handle));
    if (!is_fill(call->uplo))
        return rocblas_status_invalid_value;
    const struct laid_out a = lay_out_triangle(&call->a, call->tables, call->storage, call->uplo, call->n, 0);
    const struct array_argument *y = call->twice ? &call->y : &call->x;
    if (!a.fits || call->batch_count < 0 || call->x.inc == 0 || y->inc == 0)
        return rocblas_status_invalid_size;
    if (call->n == 0 || call->batch_count == 0)
        return rocblas_status_success;
    if (!call->alpha.data)
        return rocblas_status_invalid_pointer;

    struct triangle_update u = {
        .n = call->n,
        .batch = call->batch_count,
        .alpha = scalars_of(handle, &call->alpha, handle->alpha_stride),
        .x = vector_of(&call->x, call->tables, call->n),
        .y = vector_of(y, call->tables, call->n),
        .a = a.view,
        .shape = a.shape,
        .twice = call->twice,
    };
    u.shape.hermitian = call->hermitian;
    TRY(excuse(handle, !u.x.base || !u.y.base || !u.a.base, &u.alpha, 0));
    return known_to_be(&u.alpha, 0) ? rocblas_status_success : run(handle, OPERATION_TRIANGLE_UPDATE, &u);
}
