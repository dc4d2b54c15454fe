/* Triangular solves, and the panels of factorisations. */
#include "cpu/share.h"

static double arithmetic_time(int type, double products)
{
    return 2 * products * element_size(type) * (1 + is_complex(type)) * cpu.nanoseconds_a_byte;
}

static hipError_t solve_whole(const struct solve *s)
{
    const int type = s->a.type;
    const double n = (double)s->n, columns = (double)s->rhs * (double)s->batch;
    const struct shared_work work = {cpu.kernels[type]->solve,
                                     s,
                                     1,
                                     s->inverts ? 1 : s->rhs,
                                     s->batch,
                                     arithmetic_time(type, (n / 2 + 16) * n * columns),
                                     max64(DENSE_SCRATCH_BYTES, s->b.row_stride == 1 ? 0 : s->n * element_size(type)),
                                     .least_cols = 256 / element_size(type)};
    return share_blocks(&work);
}

/* A block of a packed matrix has the same bend, and another stride. */
static struct view packed_from(struct view a, const struct structure *shape, int64_t row, int64_t col)
{
    a = view_from(a, 0, row, col);
    a.offset += bend_at(shape, col);
    a.col_stride += shape->bend * col;
    return a;
}

/* A long column goes in blocks, so that most of its work is matrix-vector products, which the threads share. */
hipError_t cpu_solve(const struct solve *s)
{
    enum { BLOCK = 256 };
    const struct scalar alpha = resolved(&s->alpha, 0);
    const bool is_full = max64(s->shape.below, s->shape.above) == ALL_DIAGONALS;
    if (s->n <= 2 * BLOCK || !is_full || s->rhs > 1 || !known_to_be(&alpha, 1) || (s->a.conjugate && !s->transposed))
        return solve_whole(s);
    const bool lower = s->shape.above == 0, forward = lower != s->transposed;
    for (int64_t done = 0; done < s->n; done += BLOCK) {
        struct solve block = *s;
        block.n = min64(BLOCK, s->n - done);
        const int64_t first = forward ? done : s->n - done - block.n, rest = lower ? first + block.n : 0;
        block.a = packed_from(s->a, &s->shape, first, first);
        block.b = view_from(s->b, 0, first, 0);
        const struct view others = view_from(s->b, 0, rest, 0);
        const struct matvec coupling = {lower ? s->n - rest : first,
                                        block.n,
                                        s->batch,
                                        constant(-1),
                                        constant(1),
                                        packed_from(s->a, &s->shape, rest, first),
                                        s->transposed ? others : block.b,
                                        s->transposed ? block.b : others,
                                        {.bend = s->shape.bend},
                                        s->transposed};
        if (coupling.m && s->transposed)
            TRY(cpu_matvec(&coupling));
        TRY(solve_whole(&block));
        if (coupling.m && !s->transposed)
            TRY(cpu_matvec(&coupling));
    }
    return hipSuccess;
}

static hipError_t share_panels(block_kernel *kernel, const void *problem, int type, int64_t m, int64_t n, int64_t batch)
{
    const double nanoseconds = arithmetic_time(type, (double)m * (double)n * ((double)n + 32)) * (double)batch;
    return share_blocks(
        &(struct shared_work){kernel, problem, 1, 1, batch, nanoseconds, .scratch_bytes = DENSE_SCRATCH_BYTES});
}

hipError_t cpu_lu_panel(const struct lu_panel *p)
{
    return share_panels(cpu.kernels[p->a.type]->lu_panel, p, p->a.type, p->m, p->n, p->batch);
}

hipError_t cpu_qr_panel(const struct qr_panel *p)
{
    return share_panels(cpu.kernels[p->a.type]->qr_panel, p, p->a.type, p->m, p->n, p->batch);
}

hipError_t cpu_row_swaps(const struct row_swaps *p)
{
    const double nanoseconds = (double)p->cols * (double)p->count * (double)p->batch;
    return share_blocks(
        &(struct shared_work){cpu.kernels[p->a.type]->row_swaps, p, 1, p->cols, p->batch, .nanoseconds = nanoseconds});
}
