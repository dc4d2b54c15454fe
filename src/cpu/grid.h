/* A batch of matrices cut into blocks, one for each task. */
#ifndef OUTCROP_CPU_GRID_H
#define OUTCROP_CPU_GRID_H

#include "cpu/kernels/kernels.h"

/* Blocks are numbered down, then across, then through the batch. Those at the far edges are smaller. */
struct grid {
    int64_t m, n, batch;
    int64_t rows, cols, members; /* of one block */
    int64_t down, across;
};

static inline struct grid cut_into(int64_t m, int64_t n, int64_t batch, int64_t rows, int64_t cols, int64_t members)
{
    return (struct grid){m, n, batch, rows, cols, members, ceil_div(m, rows), ceil_div(n, cols)};
}

static inline int64_t task_count(const struct grid *grid)
{
    return grid->down * grid->across * ceil_div(grid->batch, grid->members);
}

static inline struct block block_of(const struct grid *grid, int64_t task)
{
    const int64_t row = task % grid->down * grid->rows, col = task / grid->down % grid->across * grid->cols;
    const int64_t member = task / grid->down / grid->across * grid->members;
    return (struct block){row,    min64(grid->rows, grid->m - row),          col, min64(grid->cols, grid->n - col),
                          member, min64(grid->members, grid->batch - member)};
}

#endif
