/* C = alpha A B + beta D for any operands: unlike the primitive's, A and B may have no entries, and m or n be 0. */
#ifndef OUTCROP_SPARSE_PRODUCT_H
#define OUTCROP_SPARSE_PRODUCT_H

#include "core/backend.h"

static inline bool has_product(const struct sparse_product *p) { return p->m > 0 && p->n > 0 && p->a.nnz > 0; }

hipError_t outcrop_count_sparse_product(const struct queue *queue, const struct sparse_product *p);
hipError_t outcrop_fill_sparse_product(const struct queue *queue, const struct sparse_product *p);

#endif
