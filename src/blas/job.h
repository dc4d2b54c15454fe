/* What the algorithms share. They are built from primitives, the same on every device, and work on whole batches.
 * Their arguments have been checked, and no problem is empty unless a comment allows it. */
#ifndef OUTCROP_BLAS_JOB_H
#define OUTCROP_BLAS_JOB_H

#include "core/backend.h"

struct job {
    const struct queue *queue;
    int64_t batch;
    int taken;
    void *scratch[16];
};

/* A job of the same batch, with scratch of its own. */
static inline struct job step_of(const struct job *job)
{
    return (struct job){.queue = job->queue, .batch = job->batch};
}

/* Gives back the job's scratch, and returns the first failure. */
hipError_t end_job(struct job *job, hipError_t status);

hipError_t take_bytes(struct job *job, size_t size, void **memory);

/* A batch of matrices in scratch memory, whose columns start on 16-byte boundaries if they are long. */
hipError_t take_matrix(struct job *job, int type, int64_t rows, int64_t cols, struct view *view);

static inline struct view at(struct view view, int64_t row, int64_t col) { return view_from(view, 0, row, col); }

/* The diagonal, as a vector. */
static inline struct view diagonal_of(struct view a)
{
    a.row_stride += a.col_stride;
    return a;
}

/* Where a recursion cuts: near the middle, on a boundary that suits tiles. */
static inline int64_t first_half(int64_t n, int64_t grain)
{
    return round_up(n / 2, n > 8 * grain ? 4 * grain : grain);
}

/* These take empty problems too. */
hipError_t copy_matrix(const struct job *job, int64_t m, int64_t n, struct view from, struct view to);
hipError_t expand_matrix(const struct job *job, int64_t m, int64_t n, struct structure shape, struct view from,
                         struct view to);
hipError_t scale_matrix(const struct job *job, int64_t m, int64_t n, struct scalar beta, struct view c);
hipError_t set_identity(const struct job *job, int64_t n, struct view c);

/* C = alpha A B + beta C, where C may have contiguous rows instead of columns. */
hipError_t multiply(const struct job *job, int64_t m, int64_t n, int64_t k, struct scalar alpha, struct view a,
                    struct view b, struct scalar beta, struct view c);

/* The same for a gemm that is filled in, but for its type and batch. */
hipError_t submit_product(const struct job *job, struct gemm g);

#endif
