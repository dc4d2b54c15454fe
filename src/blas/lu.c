/* LU by halves of the columns, as in LAPACK's getrf2. */
#include "blas/solvers.h"

static hipError_t swap_rows(const struct job *job, struct view a, int64_t cols, struct view pivots, int64_t first,
                            int64_t count, bool backward)
{
    const struct row_swaps swaps = {cols, job->batch, first, count, a, pivots, backward};
    return pivots.base ? submit(job->queue, OPERATION_ROW_SWAPS, &swaps) : hipSuccess;
}

static hipError_t factor_columns(const struct job *job, struct lu_panel p) // NOLINT(misc-no-recursion)
{
    if (p.n <= (p.m <= SMALL_ORDER ? SMALL_ORDER : p.m <= 256 ? 16 : 8)) /* a panel is swept once for each column */
        return submit(job->queue, OPERATION_LU_PANEL, &p);
    struct lu_panel left = p, right = p;
    left.n = first_half(p.n, 8);
    right.first += left.n;
    right.m -= left.n;
    right.n -= left.n;
    const struct view u = at(p.a, left.first, right.first);
    TRY(factor_columns(job, left));
    TRY(swap_rows(job, at(p.a, 0, right.first), right.n, p.pivots, left.first, left.n, false));
    TRY(solve_with(job, left.n, right.n, at(p.a, left.first, left.first), LOWER, true, false, u));
    TRY(multiply(job, right.m, right.n, left.n, constant(-1), at(p.a, right.first, left.first), u, constant(1),
                 at(p.a, right.first, right.first)));
    TRY(factor_columns(job, right));
    return swap_rows(job, at(p.a, 0, left.first), left.n, p.pivots, right.first, right.n, false);
}

hipError_t factor_lu(const struct job *job, int64_t n, struct view a, struct view pivots, int *info)
{
    return factor_columns(job, (struct lu_panel){n, n, job->batch, 0, a, pivots, info});
}

hipError_t solve_lu(const struct job *job, int transpose, int64_t n, int64_t rhs, struct view a, struct view pivots,
                    struct view b)
{
    const bool turned = transpose != NO_TRANSPOSE;
    a.conjugate = transpose == TRANSPOSE; /* which undoes the adjoint's */
    if (!turned)
        TRY(swap_rows(job, b, rhs, pivots, 0, n, false));
    TRY(solve_with(job, n, rhs, a, turned ? UPPER : LOWER, !turned, turned, b));
    TRY(solve_with(job, n, rhs, a, turned ? LOWER : UPPER, turned, turned, b));
    return turned ? swap_rows(job, b, rhs, pivots, 0, n, true) : hipSuccess;
}

/* P A = L U, so the transpose of the inverse is P^T (U^-1 L^-1)^T. Inverting L first spares its zeros. */
hipError_t invert_lu(const struct job *job, int64_t n, struct view a, struct view pivots, struct view inverse,
                     int *info)
{
    const struct solve small = {n, n, job->batch, constant(1), a, inverse, pivots, .inverts = true, .info = info};
    if (n <= SMALL_ORDER)
        return submit(job->queue, OPERATION_SOLVE, &small);
    TRY(find_zero_pivot(job, n, a, info));
    TRY(invert_triangle(job, n, a, LOWER, true, inverse));
    TRY(solve_with(job, n, n, a, UPPER, false, false, inverse));
    return swap_rows(job, transposed_view(inverse), n, pivots, 0, n, true);
}
