/* Sparse and dense operands in each of hipSPARSE's forms, and a walk over patterns of every kind. */
#ifndef OUTCROP_TESTS_SPARSE_OPERANDS_H
#define OUTCROP_TESTS_SPARSE_OPERANDS_H

#include "sparse_support.h"

/* Calls a typed routine on the shared handle. Arrays and scalars have to be void pointers. */
#define TYPED(type, name, ...)                                                                                         \
    ((type) == 's'   ? hipsparseS##name(sparse, __VA_ARGS__)                                                           \
     : (type) == 'd' ? hipsparseD##name(sparse, __VA_ARGS__)                                                           \
     : (type) == 'c' ? hipsparseC##name(sparse, __VA_ARGS__)                                                           \
                     : hipsparseZ##name(sparse, __VA_ARGS__))

/* Each check gets a random pointer mode. The second walk is skipped without OUTCROP_TEST_MATRICES. */
typedef void pattern_check(char type, const struct csr *a);
void each_random_pattern(pattern_check *check);
void each_pattern_in_a_file(pattern_check *check);

static inline int count_of(const struct csr *a) { return a->row_ptr[a->rows]; }
int *rows_of_entries(const struct csr *a);
int longest_row(const struct csr *a);
struct csr with_op(hipsparseOperation_t op, const struct csr *a);
struct csr without_repeats(const struct csr *a); /* in the same order */
struct csr reference_sum(double complex alpha, const struct csr *a, double complex beta, const struct csr *b);

hipDataType datatype_of(char type);
hipsparseOperation_t random_op(void);
void *some_buffer(size_t size);

/* In the place that the handle's pointer mode names. */
void *sparse_scalar(char type, double complex value);
int *int_result(void);
int read_result(const int *result);

void *device_indices(const int *indices, int count, int base, bool wide);
int *fetch_indices(const void *device, int count, int base, bool wide);
void assert_values(char type, const void *device, const double complex *want, size_t count, double tolerance);

/* For the typed routines, with a random base. Free its descriptor. */
struct device_csr typed_csr(char type, const struct csr *a);
struct csr fetch_csr(char type, int rows, int cols, const struct device_csr *x);

/* With random index widths and base. COO may be shuffled. Each member of a batch is twice the last. */
struct described {
    hipsparseSpMatDescr_t descr;
    hipsparseFormat_t format;
    void *values;
    int *order; /* the entry of `a` that each one is */
};
hipsparseFormat_t random_format(void);
struct described describe_sparse(char type, const struct csr *a, hipsparseFormat_t format, int batch);

/* op(X) is rows by cols. Padding is NaN, or in an output a number that must stay. */
struct dense {
    char type;
    int64_t rows, cols, ld, row_stride, col_stride, stride, total;
    bool conjugate;
    double complex *values;
    void *device;
    hipsparseDnMatDescr_t descr; /* free it */
};
struct dense random_dense(char type, hipsparseOperation_t op, int rows, int cols, hipsparseOrder_t order, int batch,
                          double complex padding);
void upload_dense(struct dense *x);

static inline double complex *dense_at(const struct dense *x, int member, int64_t row, int64_t col)
{
    return x->values + member * x->stride + row * x->row_stride + col * x->col_stride;
}

static inline double complex op_at(const struct dense *x, int member, int64_t row, int64_t col)
{
    return x->conjugate ? conj(*dense_at(x, member, row, col)) : *dense_at(x, member, row, col);
}

static inline hipsparseOrder_t random_order(void) { return random_between(HIPSPARSE_ORDER_COL, HIPSPARSE_ORDER_ROW); }

#endif
