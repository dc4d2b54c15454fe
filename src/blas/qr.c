/* Blocked Householder QR. The reflectors of a block, V, are applied without their triangular factor: with T =
 * diag(tau), Q C = C - V Y, where (I + T triu(V^H V, 1)) Y = T V^H C. That needs no division, so a tau may be 0. */
#include "blas/solvers.h"

enum { PANEL = 16, BLOCK = 128 };

struct reflectors {
    int64_t m, count;
    struct view v, tau;
};

static struct reflectors some_of(struct reflectors q, int64_t first, int64_t most)
{
    return (struct reflectors){q.m - first, min64(most, q.count - first), at(q.v, first, first), at(q.tau, first, 0)};
}

static hipError_t apply_block(struct job *job, struct reflectors q, bool adjoint, int64_t cols, struct view c)
{
    struct view v, tau, gram;
    TRY(take_matrix(job, c.type, q.m, q.count, &v));
    TRY(take_matrix(job, c.type, q.count, 1, &tau));
    TRY(take_matrix(job, c.type, q.count, q.count + cols, &gram));
    const struct view y = at(gram, 0, q.count);
    q.tau.conjugate = adjoint;
    tau.col_stride = 0;
    TRY(expand_matrix(job, q.m, q.count, triangular(LOWER, true), q.v, v));
    TRY(copy_matrix(job, q.count, 1, q.tau, tau));

    const struct matrix_map by_tau = {MAP_SCALE_ROWS, c.type,    q.count,  q.count + cols,
                                      job->batch,     .a = gram, .b = tau, .c = gram};
    TRY(multiply(job, q.count, q.count, q.m, constant(1), adjoint_view(v), v, constant(0), gram));
    TRY(multiply(job, q.count, cols, q.m, constant(1), adjoint_view(v), c, constant(0), y));
    TRY(submit(job->queue, OPERATION_MATRIX_MAP, &by_tau));
    TRY(solve_with(job, q.count, cols, gram, adjoint ? LOWER : UPPER, true, false, y));
    return multiply(job, q.m, cols, q.count, constant(-1), v, y, constant(1), c);
}

/* C = Q C, or Q^H C. */
static hipError_t apply(const struct job *job, struct reflectors q, bool adjoint, int64_t cols, struct view c)
{
    for (int64_t i = 0, blocks = ceil_div(q.count, BLOCK); cols && i < blocks; i++) {
        const int64_t first = (adjoint ? i : blocks - 1 - i) * BLOCK;
        struct job step = step_of(job);
        TRY(end_job(&step, apply_block(&step, some_of(q, first, BLOCK), adjoint, cols, at(c, first, 0))));
    }
    return hipSuccess;
}

// NOLINTNEXTLINE(misc-no-recursion)
hipError_t factor_qr(const struct job *job, int64_t m, int64_t n, struct view a, struct view tau)
{
    if (n <= (m <= 512 ? SMALL_ORDER : PANEL))
        return submit(job->queue, OPERATION_QR_PANEL, &(struct qr_panel){m, n, job->batch, a, tau});
    const struct reflectors all = {m, min64(m, n), a, tau};
    for (int64_t j = 0, width = n > BLOCK ? BLOCK : PANEL; j < all.count; j += width) {
        const struct reflectors q = some_of(all, j, width);
        TRY(factor_qr(job, q.m, q.count, q.v, q.tau));
        TRY(apply(job, q, true, n - j - q.count, at(q.v, 0, q.count)));
    }
    return hipSuccess;
}

/* The LQ of a wide matrix is the QR of its adjoint. */
hipError_t least_squares(struct job *job, bool adjoint, int64_t m, int64_t n, int64_t rhs, struct view a, struct view b,
                         int *info)
{
    struct reflectors q = {max64(m, n), min64(m, n), .v = a};
    TRY(take_matrix(job, a.type, q.count, 1, &q.tau));
    if (m < n) {
        TRY(take_matrix(job, a.type, n, m, &q.v));
        TRY(copy_matrix(job, n, m, adjoint_view(a), q.v));
    }
    TRY(factor_qr(job, q.m, q.count, q.v, q.tau));
    if (m < n)
        TRY(copy_matrix(job, m, n, adjoint_view(q.v), a));
    TRY(find_zero_pivot(job, q.count, q.v, info));

    if (adjoint == (m < n)) { /* more equations than unknowns */
        TRY(apply(job, q, true, rhs, b));
        return solve_with(job, q.count, rhs, q.v, UPPER, false, false, b);
    }
    TRY(solve_with(job, q.count, rhs, q.v, UPPER, false, true, b));
    TRY(scale_matrix(job, q.m - q.count, rhs, constant(0), at(b, q.count, 0)));
    return apply(job, q, false, rhs, b);
}
