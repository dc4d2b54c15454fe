/* Steps on arrays of indices and of values, which the sparse algorithms share. Counts may be 0. */
#ifndef OUTCROP_SPARSE_INDICES_H
#define OUTCROP_SPARSE_INDICES_H

#include "blas/job.h"

/* The error for a size or a count that its integers cannot hold. */
#define TOO_MANY_ENTRIES hipErrorLaunchOutOfResources

static inline struct view array_of(int type, const void *values)
{
    return (struct view){values, .row_stride = 1, .type = type};
}

static inline bool can_hold(const struct indices *x, int64_t value)
{
    return x->size == 8 || value + x->base <= INT32_MAX;
}

static inline struct sparse sparse_of(int type, int64_t rows, int64_t cols, const struct csr *a)
{
    return (struct sparse){
        rows, cols, a->nnz, ints_at(a->row_ptr, a->base), .col = ints_at(a->col, a->base), array_of(type, a->values)};
}

hipError_t take_ints(struct job *job, int64_t count, int **ints);
hipError_t map_indices(const struct job *job, struct index_map map);
hipError_t copy_indices(const struct job *job, int64_t count, struct indices from, struct indices to);
hipError_t map_entries(const struct job *job, struct entry_map map);

/* values[i] = others[order[i]] for ENTRIES_GATHER, and the reverse for ENTRIES_SCATTER. */
hipError_t permute_values(const struct job *job, enum entry_map_kind kind, int64_t count, const int *order,
                          void *values, struct view others);

/* Gives a compressed matrix the row of each entry, in scratch. */
hipError_t list_rows(struct job *job, struct sparse *a);

/* Zeroed findings in scratch, a survey into them, and a copy of them once the stream is done. */
hipError_t take_findings(struct job *job, struct findings **findings);
hipError_t survey(const struct job *job, int64_t rows, struct csr a, int *diagonal, struct findings *findings);
hipError_t read_findings(const struct job *job, const struct findings *findings, struct findings *host);

/* A graph cannot wait for a result. */
hipError_t refuse_capture(const struct job *job);

#endif
