/* The primitives, as data. Arguments have been checked, and no problem is empty. */
#ifndef OUTCROP_OPERATION_H
#define OUTCROP_OPERATION_H

#include "core/operand.h"

/* `height` lines of `width` bytes, between any two kinds of memory. */
struct copy {
    void *to;
    const void *from;
    size_t to_pitch, from_pitch, width, height;
};

struct fill {
    void *to;
    size_t size;
    unsigned char byte;
};

/* to[i] = from[i] + shift, where a NULL `from` reads as zeros. */
struct index_shift {
    int *to;
    const int *from;
    int64_t count;
    int shift;
};

/* C = alpha A B + beta C. C has contiguous columns; A and B have contiguous columns or rows. A and B are not touched
 * if k or alpha is 0, and C is not read if beta is 0. */
struct gemm {
    enum element type;
    int64_t m, n, k, batch;
    struct scalar alpha, beta;
    struct view a, b, c;
};

/* The values of CBLAS, which rocBLAS and hipBLAS share. */
enum transpose { NO_TRANSPOSE = 111, TRANSPOSE, CONJUGATE_TRANSPOSE };

/* Batches of gemms, in the caller's host arrays: a call may have too many groups to copy. Groups may be idle. */
struct gemm_groups {
    enum element type;
    bool wide; /* the sizes are int64_t, not int */
    bool device_scalars;
    int64_t count, problems;
    const int *trans_a, *trans_b;
    const void *m, *n, *k, *lda, *ldb, *ldc, *size;
    const void *alpha, *beta;
    const void *const *a, *const *b, *const *c;
};

/* C(i, j) from A(i, j) and B(i, j). Views with a stride of 0 turn vectors into such matrices. */
enum map_kind {
    MAP_RANK1,         /* C += alpha A B, where A repeats a column and B a row; nothing is touched if alpha is 0 */
    MAP_SCALE_ROWS,    /* C = A B, where B repeats a column; C may be A */
    MAP_SCALE_COLUMNS, /* C = A B, where B repeats a row; C may be A */
    MAP_SCALE,         /* C = alpha A */
};

struct matrix_map {
    enum map_kind kind;
    enum element type;
    int64_t m, n, batch;
    struct scalar alpha;
    struct view a, b, c;
};

struct csr {
    int *row_ptr, *col;
    void *values;
    int nnz, base;
};

/* C = alpha A B + beta D, with sorted rows. A and B have entries; D may have none, and then no arrays.
 * Counting sets c.row_ptr and *nnz, and waits; row_ptr is undefined if *nnz + c.base passes INT_MAX.
 * Filling sets c.col and c.values. */
struct sparse_product {
    enum element type;
    int m, n, k;
    struct scalar alpha, beta;
    struct csr a, b, d, c;
    void *buffer; /* of backend->sparse_buffer_size(m) bytes; holds nothing between calls */
    int64_t *nnz;
};

enum operation_kind {
    OPERATION_COPY,
    OPERATION_FILL,
    OPERATION_INDEX_SHIFT,
    OPERATION_GEMM,
    OPERATION_GEMM_GROUPS,
    OPERATION_MATRIX_MAP,
    OPERATION_SPARSE_COUNT,
    OPERATION_SPARSE_FILL,
};

#endif
