/* Level 3, apart from gemm. */
#include "api/blas/handle.h"
#include "blas/products.h"
#include "blas/solvers.h"
#include "blas_calls.h"

/* A product on the right is one on the left, with everything transposed. */
static struct structured_product on_side(int side, int64_t m, int64_t n, struct structured_product p)
{
    p.n = side == rocblas_side_left ? m : n;
    p.cols = side == rocblas_side_left ? n : m;
    if (side == rocblas_side_left)
        return p;
    const int64_t below = p.shape.below;
    p.shape.below = p.shape.above;
    p.shape.above = below;
    p.a = transposed_view(p.a);
    p.b = transposed_view(p.b);
    p.c = transposed_view(p.c);
    return p;
}

static bool sides_fit(int side, int64_t m, int64_t n, int64_t batch, int64_t lda, int64_t ldb, int64_t ldc)
{
    return m >= 0 && n >= 0 && batch >= 0 && lda >= (side == rocblas_side_left ? m : n) && ldb >= m && ldc >= m;
}

rocblas_status outcrop_symm(rocblas_handle handle, const struct symm_call *call)
{
    TRY(check_handle(handle));
    if (!is_side(call->side) || !is_fill(call->uplo))
        return rocblas_status_invalid_value;
    if (!sides_fit(call->side, call->m, call->n, call->batch_count, call->a.ld, call->b.ld, call->c.ld))
        return rocblas_status_invalid_size;
    if (call->m == 0 || call->n == 0 || call->batch_count == 0)
        return rocblas_status_success;
    if (!call->alpha.data || !call->beta.data)
        return rocblas_status_invalid_pointer;

    struct structured_product p = {
        .alpha = scalar_of(handle, &call->alpha),
        .beta = scalar_of(handle, &call->beta),
        .a = stored(&call->a, call->tables),
        .b = stored(&call->b, call->tables),
        .c = stored(&call->c, call->tables),
        .shape = triangular(triangle_of(call->uplo), false),
    };
    p.shape.mirrored = true;
    p.shape.hermitian = call->hermitian;
    TRY(excuse_update(handle, !p.a.base || !p.b.base, !p.c.base, &p.alpha, &p.beta));
    if (is_idle_update(&p.alpha, &p.beta))
        return rocblas_status_success;
    const struct job job = job_of(handle, call->batch_count);
    if (known_to_be(&p.alpha, 0))
        return rocblas_status_of(scale_matrix(&job, call->m, call->n, p.beta, p.c));
    return rocblas_status_of(multiply_symmetric(&job, on_side(call->side, call->m, call->n, p)));
}

static struct view imaginary_parts(struct view v)
{
    return (struct view){
        v.base, 2 * v.offset + 1,    2 * v.batch_stride, 2 * v.row_stride, 2 * v.col_stride, v.is_table,
        false,  real_part_of(v.type)};
}

static hipError_t update_triangle(struct job *job, const struct rank_k_call *call, struct gemm g)
{
    TRY(multiply_mixed(job, &g, call->compute ? call->compute : g.type));
    if (call->twice && !has_no_product(&g)) {
        const struct view a = g.a;
        g.a = call->hermitian ? adjoint_view(g.b) : transposed_view(g.b);
        g.b = call->hermitian ? adjoint_view(a) : transposed_view(a);
        g.alpha.im = call->hermitian ? -g.alpha.im : g.alpha.im;
        g.alpha.conjugate = call->hermitian;
        g.beta = constant(1);
        TRY(submit(job->queue, OPERATION_GEMM, &g));
    }
    return call->hermitian ? scale_matrix(job, g.n, 1, constant(0), diagonal_of(imaginary_parts(g.c))) : hipSuccess;
}

rocblas_status outcrop_rank_k(rocblas_handle handle, const struct rank_k_call *call)
{
    TRY(check_handle(handle));
    const struct array_argument *b = call->squares ? &call->a : &call->b;
    const int turned = call->hermitian ? CONJUGATE_TRANSPOSE : TRANSPOSE, trans_a = call->trans_a;
    const int trans_b = call->general ? call->trans_b : trans_a == NO_TRANSPOSE ? turned : NO_TRANSPOSE;
    const bool is_fussy = is_complex(call->a.type) && !call->general;
    if (!is_fill(call->uplo) || !is_operation(trans_a) || !is_operation(trans_b) ||
        (is_fussy && trans_a != NO_TRANSPOSE && trans_a != turned))
        return rocblas_status_invalid_value;
    const int64_t n = call->n, k = call->k;
    if (n < 0 || k < 0 || call->batch_count < 0 || call->a.ld < stored_rows(trans_a, n, k) ||
        b->ld < stored_rows(trans_b, k, n) || call->c.ld < n)
        return rocblas_status_invalid_size;
    if (n == 0 || call->batch_count == 0)
        return rocblas_status_success;
    if (!call->beta.data || (k > 0 && !call->alpha.data))
        return rocblas_status_invalid_pointer;
    if (call->unsupported)
        return rocblas_status_not_implemented;

    struct gemm g = {
        .type = call->a.type,
        .c_part = (signed char)triangle_of(call->uplo),
        .m = n,
        .n = n,
        .k = k,
        .batch = call->batch_count,
        .alpha = k ? scalar_of(handle, &call->alpha) : constant(0),
        .beta = scalar_of(handle, &call->beta),
        .a = matrix_of(&call->a, call->tables, trans_a),
        .b = matrix_of(b, call->tables, trans_b),
        .c = stored(&call->c, call->tables),
    };
    TRY(excuse_update(handle, !g.a.base || !g.b.base, !g.c.base, &g.alpha, &g.beta));
    struct job job = job_of(handle, g.batch);
    return is_idle(&g) ? rocblas_status_success : finish(&job, update_triangle(&job, call, g));
}

rocblas_status outcrop_triangular_matrix(rocblas_handle handle, const struct triangular_matrix_call *call)
{
    TRY(check_handle(handle));
    if (!is_side(call->side) || !is_fill(call->uplo) || !is_operation(call->trans_a) || !is_diagonal(call->diag))
        return rocblas_status_invalid_value;
    if (!sides_fit(call->side, call->m, call->n, call->batch_count, call->a.ld, call->b.ld, call->c.ld))
        return rocblas_status_invalid_size;
    if (call->m == 0 || call->n == 0 || call->batch_count == 0)
        return rocblas_status_success;
    if (call->unsupported)
        return rocblas_status_not_implemented;
    if (!call->alpha.data || !call->c.data)
        return rocblas_status_invalid_pointer;

    const int triangle = triangle_of(call->uplo);
    const bool unit = call->diag == rocblas_diagonal_unit, transposed = call->trans_a != NO_TRANSPOSE;
    struct structured_product p = {
        .alpha = scalar_of(handle, &call->alpha),
        .a = matrix_of(&call->a, call->tables, call->trans_a),
        .b = stored(&call->b, call->tables),
        .c = stored(&call->c, call->tables),
        .shape = triangular(transposed ? -triangle : triangle, unit),
    };
    TRY(excuse(handle, !p.a.base || !p.b.base, &p.alpha, 0));
    if (p.b.base == p.c.base && call->b.ld != call->c.ld)
        return rocblas_status_invalid_value;
    const struct job job = job_of(handle, call->batch_count);
    if (known_to_be(&p.alpha, 0))
        return rocblas_status_of(scale_matrix(&job, call->m, call->n, p.alpha, p.c));
    p = on_side(call->side, call->m, call->n, p);
    if (!call->solves)
        return rocblas_status_of(multiply_triangular(&job, p));

    const bool turned = transposed != (call->side == rocblas_side_right);
    const struct solve s = {p.n,
                            p.cols,
                            .alpha = p.alpha,
                            .a = turned ? transposed_view(p.a) : p.a,
                            .b = p.b,
                            .shape = triangular(triangle, unit),
                            .transposed = turned};
    return rocblas_status_of(solve(&job, s));
}

rocblas_status outcrop_trtri(rocblas_handle handle, const struct trtri_call *call)
{
    TRY(check_handle(handle));
    if (!is_fill(call->uplo) || !is_diagonal(call->diag))
        return rocblas_status_invalid_value;
    if (call->n < 0 || call->batch_count < 0 || call->a.ld < call->n || call->c.ld < call->n)
        return rocblas_status_invalid_size;
    if (call->n == 0 || call->batch_count == 0)
        return rocblas_status_success;
    if (!call->a.data || !call->c.data)
        return rocblas_status_invalid_pointer;
    struct job job = job_of(handle, call->batch_count);
    const int triangle = triangle_of(call->uplo);
    const bool unit = call->diag == rocblas_diagonal_unit;
    struct view a = stored(&call->a, call->tables);
    hipError_t status = hipSuccess;
    if (call->a.data == call->c.data && !(status = take_matrix(&job, a.type, call->n, call->n, &a)))
        status = expand_matrix(&job, call->n, call->n, triangular(triangle, unit), stored(&call->a, call->tables), a);
    return finish(&job,
                  status ? status : invert_triangle(&job, call->n, a, triangle, unit, stored(&call->c, call->tables)));
}

static bool is_valid_addend(const struct geam_call *call, const struct array_argument *x, int trans)
{
    return x->ld >= stored_rows(trans, call->m, call->n) &&
           (x->data != call->c.data || (x->ld == call->c.ld && trans == NO_TRANSPOSE));
}

rocblas_status outcrop_geam(rocblas_handle handle, const struct geam_call *call)
{
    TRY(check_handle(handle));
    if (!is_operation(call->trans_a) || !is_operation(call->trans_b))
        return rocblas_status_invalid_value;
    if (call->m < 0 || call->n < 0 || call->batch_count < 0 || call->c.ld < call->m ||
        !is_valid_addend(call, &call->a, call->trans_a) || !is_valid_addend(call, &call->b, call->trans_b))
        return rocblas_status_invalid_size;
    if (call->m == 0 || call->n == 0 || call->batch_count == 0)
        return rocblas_status_success;
    if (!call->c.data || !call->alpha.data || !call->beta.data)
        return rocblas_status_invalid_pointer;

    struct matrix_sum sum = {
        .m = call->m,
        .n = call->n,
        .batch = call->batch_count,
        .alpha = scalar_of(handle, &call->alpha),
        .beta = scalar_of(handle, &call->beta),
        .a = matrix_of(&call->a, call->tables, call->trans_a),
        .b = matrix_of(&call->b, call->tables, call->trans_b),
        .c = stored(&call->c, call->tables),
    };
    TRY(excuse(handle, !sum.a.base, &sum.alpha, 0));
    TRY(excuse(handle, !sum.b.base, &sum.beta, 0));
    return run(handle, OPERATION_MATRIX_SUM, &sum);
}

rocblas_status outcrop_geam_ex(rocblas_handle handle, const struct geam_ex_call *call)
{
    TRY(check_handle(handle));
    const int64_t m = call->m, n = call->n, k = call->k;
    if ((unsigned)call->trans_a - NO_TRANSPOSE > 1 || (unsigned)call->trans_b - NO_TRANSPOSE > 1)
        return rocblas_status_invalid_value;
    if (m < 0 || n < 0 || k < 0 || call->a.ld < stored_rows(call->trans_a, m, k) ||
        call->b.ld < stored_rows(call->trans_b, k, n) || call->c.ld < m || call->d.ld < m ||
        (call->c.data == call->d.data && call->c.ld != call->d.ld))
        return rocblas_status_invalid_size;
    if (m == 0 || n == 0)
        return rocblas_status_success;
    if (!call->beta.data || !call->d.data || (k && !call->alpha.data))
        return rocblas_status_invalid_pointer;
    if (call->unsupported || (unsigned)call->geam_ex_op > rocblas_geam_ex_operation_plus_min)
        return rocblas_status_not_implemented;

    struct tropical_product p = {
        .m = m,
        .n = n,
        .k = k,
        .alpha = k ? scalar_of(handle, &call->alpha) : constant(0),
        .beta = scalar_of(handle, &call->beta),
        .a = matrix_of(&call->a, false, call->trans_a),
        .b = matrix_of(&call->b, false, call->trans_b),
        .c = stored(&call->c, false),
        .d = stored(&call->d, false),
        .sums = call->geam_ex_op == rocblas_geam_ex_operation_plus_min,
    };
    TRY(excuse(handle, !p.a.base || !p.b.base, &p.alpha, 0));
    TRY(excuse(handle, !p.c.base, &p.beta, 0));
    if (k == 0)
        return run(handle, OPERATION_MATRIX_SUM, &(struct matrix_sum){m, n, 1, p.beta, .a = p.c, .c = p.d});
    return run(handle, OPERATION_TROPICAL_PRODUCT, &p);
}

rocblas_status outcrop_dgmm(rocblas_handle handle, const struct dgmm_call *call)
{
    TRY(check_handle(handle));
    if (!is_side(call->side))
        return rocblas_status_invalid_value;
    if (call->m < 0 || call->n < 0 || call->batch_count < 0 || call->a.ld < call->m || call->c.ld < call->m)
        return rocblas_status_invalid_size;
    if (call->m == 0 || call->n == 0 || call->batch_count == 0)
        return rocblas_status_success;
    if (!call->a.data || !call->x.data || !call->c.data)
        return rocblas_status_invalid_pointer;

    const bool left = call->side == rocblas_side_left;
    const struct view x = vector_of(&call->x, call->tables, left ? call->m : call->n);
    const struct matrix_map map = {
        .kind = left ? MAP_SCALE_ROWS : MAP_SCALE_COLUMNS,
        .type = call->a.type,
        .m = call->m,
        .n = call->n,
        .batch = call->batch_count,
        .a = stored(&call->a, call->tables),
        .b = left ? x : transposed_view(x),
        .c = stored(&call->c, call->tables),
    };
    return run(handle, OPERATION_MATRIX_MAP, &map);
}
