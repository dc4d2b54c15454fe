/* Triangular solves and incomplete factorisations of a square matrix in any format, after an analysis of its pattern.
 */
#ifndef OUTCROP_SPARSE_SWEEPS_H
#define OUTCROP_SPARSE_SWEEPS_H

#include "sparse/arrange.h"

struct analysis {
    struct keepsake memory;
    bool is_done;
    int64_t n, nnz;
    struct arrangement how;
    struct sweep sweep;    /* the members that the pattern fixes */
    int64_t first_lacking; /* the first row with no diagonal, or n */
    bool has_swept;        /* sweep.zero_pivot is set */
};

/* `upper` is of the matrix that A stands for. It waits for the stream. */
hipError_t analyse(struct analysis *analysis, const struct queue *queue, const struct sparse *a, bool upper);

/* `sweep` has its kind, and what that alone needs. */
hipError_t run_sweep(struct job *job, struct analysis *analysis, const struct sparse *a, struct sweep sweep,
                     bool finds_pivots);

/* The first row whose pivot is absent, or was 0 in the last sweep; n if there is none. It waits for the stream. */
hipError_t first_zero_pivot(const struct queue *queue, const struct analysis *analysis, int64_t *row);

#endif
