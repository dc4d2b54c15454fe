/* Sparse products and sums for any operands: unlike the primitives', they may have no entries, and m or n be 0. */
#ifndef OUTCROP_SPARSE_PRODUCT_H
#define OUTCROP_SPARSE_PRODUCT_H

#include "sparse/arrange.h"

static inline bool has_product(const struct sparse_product *p) { return p->m > 0 && p->n > 0 && p->a.nnz > 0; }

/* Without a buffer, they take one from the job. */
hipError_t count_sparse_product(struct job *job, struct sparse_product p);
hipError_t fill_sparse_product(struct job *job, struct sparse_product p);

/* Sets the factors of `p`, and its sizes, from matrices in any form. */
hipError_t arrange_factors(struct job *job, const struct sparse *a, const struct sparse *b, bool with_values,
                           struct sparse_product *p);

/* C = alpha A + beta B, with A in p.b and B in p.d. It counts if p.nnz is set, and waits either way. */
hipError_t add_sparse(struct job *job, struct sparse_product p);

#endif
