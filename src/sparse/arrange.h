/* Brings a matrix of any format, index width and transpose to the CSR that the primitives take. */
#ifndef OUTCROP_SPARSE_ARRANGE_H
#define OUTCROP_SPARSE_ARRANGE_H

#include "sparse/indices.h"

static inline int64_t rows_of(const struct sparse *a) { return a->turned ? a->cols : a->rows; }
static inline int64_t cols_of(const struct sparse *a) { return a->turned ? a->rows : a->cols; }

/* What depends on the pattern alone, so that it can be kept. Each array is NULL where the matrix's own serves. */
struct arrangement {
    int *starts, *col; /* with the matrix's base */
    int *order;        /* where each entry's value is */
};

/* The arrays go into the job's scratch. COO is inspected first, which waits for the stream, except in a capture. */
hipError_t arrange(struct job *job, const struct sparse *a, struct arrangement *how);
hipError_t sort_arrangement(struct job *job, const struct sparse *a, struct arrangement *how);

/* With today's values, which are gathered into scratch if they have an order. They are not conjugated. */
struct csr pattern_of(const struct sparse *a, const struct arrangement *how);
hipError_t gather_values(struct job *job, const struct sparse *a, const struct arrangement *how, struct csr *csr);

/* Memory that outlives the call that took it. */
struct keepsake {
    struct queue queue;
    struct job job;
};

/* Both give back what it held, which waits for the device. */
struct job *renew(struct keepsake *kept, const struct queue *queue);
void discard(struct keepsake *kept);

#endif
