/* Substitution by halves: two smaller solves, and a gemm between them. */
#include "blas/solvers.h"

static struct solve diagonal_block(struct solve s, int64_t first, int64_t n)
{
    s.n = n;
    s.a = at(s.a, first, first);
    s.b = at(s.b, first, 0);
    return s;
}

static bool is_primitive(const struct job *job, const struct solve *s)
{
    return s->n <= job->queue->backend->solve_order || s->rhs == 1 ||
           s->rhs * s->batch <= job->queue->backend->few_columns;
}

static hipError_t solve_by_halves(const struct job *job, struct solve s) // NOLINT(misc-no-recursion)
{
    if (is_primitive(job, &s))
        return submit(job->queue, OPERATION_SOLVE, &s);
    const bool forward = (s.shape.above == 0) != s.transposed;
    const int64_t top = first_half(s.n, 32), first_at = forward ? 0 : top, second_at = top - first_at;
    const struct solve first = diagonal_block(s, first_at, forward ? top : s.n - top);
    struct solve second = diagonal_block(s, second_at, s.n - first.n);
    const struct view coupling = at(s.transposed ? transposed_view(s.a) : s.a, second_at, first_at);
    TRY(solve_by_halves(job, first));
    TRY(multiply(job, second.n, s.rhs, first.n, constant(-1), coupling, first.b, s.alpha, second.b));
    second.alpha = constant(1);
    return solve_by_halves(job, second);
}

hipError_t solve(const struct job *job, struct solve s)
{
    const struct scalar alpha = s.alpha;
    s.batch = job->batch;
    if (known_to_be(&alpha, 0))
        return scale_matrix(job, s.n, s.rhs, alpha, s.b);
    if (!alpha.device || is_primitive(job, &s))
        return solve_by_halves(job, s);
    s.alpha = constant(1); /* it may be 0, and then no NaN may get through */
    TRY(solve_by_halves(job, s));
    return scale_matrix(job, s.n, s.rhs, alpha, s.b);
}

hipError_t solve_with(const struct job *job, int64_t n, int64_t rhs, struct view a, int triangle, bool unit,
                      bool adjoint, struct view b)
{
    a.conjugate ^= adjoint;
    return solve(job, (struct solve){n, rhs, .alpha = constant(1), .a = a, .b = b, .shape = triangular(triangle, unit),
                                     .transposed = adjoint});
}

/* Panel by panel, so that most of the identity's zeros are left alone. */
hipError_t invert_triangle(const struct job *job, int64_t n, struct view a, int triangle, bool unit,
                           struct view inverse)
{
    const int64_t most = max64(round_up(n / 6, 32), job->batch < 16 ? 256 : 32);
    TRY(set_identity(job, n, inverse));
    for (int64_t j = 0; j < n; j += most) {
        const int64_t width = min64(most, n - j), top = triangle == LOWER ? j : 0,
                      end = triangle == LOWER ? n : j + width;
        TRY(solve_with(job, end - top, width, at(a, top, top), triangle, unit, false, at(inverse, top, j)));
    }
    return hipSuccess;
}

hipError_t find_zero_pivot(const struct job *job, int64_t n, struct view a, int *info)
{
    const struct reduction search = {REDUCE_FIRST_ZERO,         n, job->batch, .x = diagonal_of(a), .results = info,
                                     .result_type = ELEMENT_I32};
    return submit(job->queue, OPERATION_REDUCTION, &search);
}
