/* A structured operand is halved until its diagonal blocks are small enough to expand. The rest is gemm. */
#include "blas/products.h"
#include "core/gemm_groups.h"

static bool is_lower(const struct structured_product *p) { return p->shape.above == 0; }

static struct structured_product diagonal_block(struct structured_product p, int64_t first, int64_t n)
{
    p.n = n;
    p.a = at(p.a, first, first);
    p.b = at(p.b, first, 0);
    p.c = at(p.c, first, 0);
    return p;
}

/* Scratch that lies in memory as `like` does, so that copying turns nothing. */
static hipError_t take_alike(struct job *job, struct view like, int64_t m, int64_t n, struct view *view)
{
    const bool turned = like.row_stride != 1;
    TRY(take_matrix(job, like.type, turned ? n : m, turned ? m : n, view));
    *view = turned ? transposed_view(*view) : *view;
    return hipSuccess;
}

static hipError_t multiply_expanded(struct job *job, struct structured_product p)
{
    struct gemm g = {.m = p.n, .n = p.cols, .k = p.n, .alpha = p.alpha, .beta = p.beta, .b = p.b, .c = p.c};
    TRY(take_alike(job, p.c, p.n, p.n, &g.a));
    TRY(expand_matrix(job, p.n, p.n, p.shape, p.a, g.a));
    if (!p.shape.mirrored) {
        g.a_part = is_lower(&p) ? LOWER : UPPER;
        if (p.b.base == p.c.base || p.b.is_table) { /* two tables may hold the same pointers */
            TRY(take_alike(job, p.b, p.n, p.cols, &g.b));
            TRY(copy_matrix(job, p.n, p.cols, p.b, g.b));
        }
    }
    return submit_product(job, g);
}

/* With so few columns, expanding A would cost more than reading it for each. */
static hipError_t multiply_by_columns(const struct job *job, struct structured_product p)
{
    for (int64_t j = 0; j < p.cols; j++) {
        const struct matvec column = {p.n, p.n,           job->batch,    p.alpha,         p.beta,
                                      p.a, at(p.b, 0, j), at(p.c, 0, j), .shape = p.shape};
        TRY(submit(job->queue, OPERATION_MATVEC, &column));
    }
    return hipSuccess;
}

hipError_t multiply_symmetric(const struct job *job, struct structured_product p) // NOLINT(misc-no-recursion)
{
    struct job step = step_of(job);
    if (p.cols <= 3 && p.a.row_stride == 1)
        return multiply_by_columns(job, p);
    if (p.n <= job->queue->backend->symmetric_order)
        return end_job(&step, multiply_expanded(&step, p));

    const int64_t top = first_half(p.n, 32), bottom = p.n - top;
    struct view mirror = transposed_view(p.a);
    mirror.conjugate = p.shape.hermitian;
    TRY(multiply_symmetric(job, diagonal_block(p, 0, top)));
    TRY(multiply_symmetric(job, diagonal_block(p, top, bottom)));
    TRY(multiply(job, bottom, p.cols, top, p.alpha, at(is_lower(&p) ? p.a : mirror, top, 0), p.b, constant(1),
                 at(p.c, top, 0)));
    return multiply(job, top, p.cols, bottom, p.alpha, at(is_lower(&p) ? mirror : p.a, 0, top), at(p.b, top, 0),
                    constant(1), p.c);
}

/* The half that depends on the other goes first, while the other is still as it was. */
hipError_t multiply_triangular(const struct job *job, struct structured_product p) // NOLINT(misc-no-recursion)
{
    struct job step = step_of(job);
    if (p.n <= job->queue->backend->triangular_order)
        return end_job(&step, multiply_expanded(&step, p));

    const int64_t top = first_half(p.n, 32), mixed_at = is_lower(&p) ? top : 0, other_at = top - mixed_at;
    const struct structured_product mixed = diagonal_block(p, mixed_at, mixed_at ? p.n - top : top);
    const struct structured_product other = diagonal_block(p, other_at, p.n - mixed.n);
    TRY(multiply_triangular(job, mixed));
    TRY(multiply(job, mixed.n, p.cols, other.n, p.alpha, at(p.a, mixed_at, other_at), other.b, constant(1), mixed.c));
    return multiply_triangular(job, other);
}

static hipError_t convert(struct job *job, int64_t m, int64_t n, int type, struct view *x)
{
    struct view original = *x, like = *x;
    like.type = type;
    if (original.type == type)
        return hipSuccess;
    TRY(take_alike(job, like, m, n, x));
    return copy_matrix(job, m, n, original, *x);
}

/* The product goes to scratch, in wide types, and is added to C from there. Halves hold 8-bit integers exactly, and
 * floats hold 1024 of their products. */
static hipError_t multiply_widened(struct job *job, struct gemm g, enum element sums)
{
    const bool integers = sums == ELEMENT_I32;
    const int inputs = integers ? ELEMENT_F16 : is_16_bit(g.type) ? g.type : sums;
    struct matrix_sum sum = {g.m, g.n, g.batch, g.alpha, g.beta, .a = g.c, .b = g.c, .c = g.c, .part = g.c_part};
    if (has_no_product(&g))
        return submit(job->queue, OPERATION_MATRIX_SUM, &sum);
    TRY(convert(job, g.m, g.k, inputs, &g.a));
    TRY(convert(job, g.k, g.n, inputs, &g.b));
    TRY(take_matrix(job, integers ? ELEMENT_F32 : sums, g.m, g.n, &sum.a));
    for (int64_t p = 0, depth = 0; p < g.k; p += depth, sum.beta = constant(1)) {
        depth = min64(g.k - p, integers ? 1024 : g.k);
        TRY(multiply(job, g.m, g.n, depth, constant(1), at(g.a, 0, p), at(g.b, p, 0), constant(0), sum.a));
        TRY(submit(job->queue, OPERATION_MATRIX_SUM, &sum));
    }
    return hipSuccess;
}

hipError_t multiply_mixed(struct job *job, const struct gemm *g, enum element sums)
{
    const bool is_primitive = element_size(g->type) <= 2 ? g->c_part == WHOLE : g->type == sums;
    const hipError_t status = is_primitive ? submit(job->queue, OPERATION_GEMM, g) : hipErrorNotSupported;
    return status == hipErrorNotSupported ? multiply_widened(job, *g, sums) : status;
}
