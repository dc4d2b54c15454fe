/* The workloads of hipSPARSE's other routines, in double precision. */
#ifndef OUTCROP_BENCH_SPARSE_CASE_H
#define OUTCROP_BENCH_SPARSE_CASE_H

#include "bench/harness.h"

enum sparse_op { SPMV, SPMM, SPARSE_PRODUCT, GEAM, SPSV, ILU0, IC0, CSR2CSC, CSRSORT, COOSORT };

/* A is square, and its diagonal dominates. B is its transpose for geam, and A in disorder for the sorts, where COO has
 * its rows in `row_ptr`. A routine that works in place starts each run by copying its input to C. */
struct sparse_case {
    enum sparse_op op;
    int n; /* columns of x and y */
    bool by_rows, transposes, analyses;
    const struct matrix *host;
    struct matrix host_transpose;
    struct device_matrix a, b, c;
    double *x, *y;
    int *order; /* for coosort */
};

void create_sparse_case(struct workload *w, struct settings *s);
void reset_sparse_case(const struct workload *w);
void restore_sparse_input(const struct workload *w);
bool sparse_case_is_right(const struct workload *w);
void destroy_sparse_case(struct workload *w);

#endif
