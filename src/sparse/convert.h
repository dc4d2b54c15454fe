/* Sorts, and conversions to and from dense matrices. A sort has entries; other sizes may be 0. */
#ifndef OUTCROP_SPARSE_CONVERT_H
#define OUTCROP_SPARSE_CONVERT_H

#include "sparse/arrange.h"

/* Sorts in place, and says where each entry was. */
hipError_t order_rows(struct job *job, int64_t rows, struct csr a, int *order);

/* Both are stable and in place, and reorder `carried` alike unless it is NULL. */
hipError_t sort_rows(struct job *job, int64_t rows, struct csr a, int *carried);
hipError_t sort_coordinates(struct job *job, int64_t rows, int64_t nnz, int *row, int *col, int *carried);

/* Applies `order` to an array of values in place, or with ENTRIES_SCATTER undoes it. */
hipError_t reorder_values(struct job *job, enum entry_map_kind kind, int64_t count, const int *order,
                          struct view values);

hipError_t to_dense(struct job *job, struct sparse a, struct view dense);

/* The selection of a dense matrix's nonzero elements, for a result that is laid out as c. */
struct selection nonzeros_of(struct view dense, const struct sparse *c);

/* Sets the counts, and the starts that follow from them, which may be the same array. With `total`, it waits. */
hipError_t count_selected(struct job *job, struct selection s, struct indices starts, int64_t *total);
hipError_t starts_from_counts(struct job *job, int64_t rows, struct indices counts, struct indices starts,
                              int64_t *total);

/* The whole of s.c, with the starts that it has; or with none, as COO. */
hipError_t fill_selected(struct job *job, struct selection s);

/* Wide indices in scratch. */
hipError_t take_starts(struct job *job, int64_t rows, struct indices *starts);

#endif
