/* Products of a sparse operand, in any format, and dense ones. Any size may be 0. */
#ifndef OUTCROP_SPARSE_MULTIPLY_H
#define OUTCROP_SPARSE_MULTIPLY_H

#include "sparse/arrange.h"

/* Says whether each product with A has to arrange it first. */
static inline bool needs_arranging(const struct sparse *a) { return a->nnz && (a->turned || !a->starts.at); }

static inline bool has_one_pattern(const struct sparse *a) { return !a->starts.batch_stride && !a->col.batch_stride; }

/* The batch is the job's. `how` may be NULL. */
hipError_t multiply_sparse(const struct job *job, struct sparse_multiply p, const struct arrangement *how);

/* A stands for A plus its transpose, with the diagonal counted once. */
hipError_t multiply_mirrored(struct job *job, struct sparse_multiply p);

/* C is in any format, and A and B have any strides. */
hipError_t sample_product(const struct job *job, struct sampled_product p);

/* The sum of x's entries, conjugated if it says so, times the elements of y at their places. */
hipError_t sparse_dot(struct job *job, const struct sparse *x, struct view y, void *result, bool to_host);

#endif
