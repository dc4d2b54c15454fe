/* Sparse operands, and the primitives on them. Arguments have been checked, and no problem is empty. */
#ifndef OUTCROP_CORE_SPARSE_H
#define OUTCROP_CORE_SPARSE_H

#include "core/operand.h"

/* ---- Operands ---- */

/* An array of indices of either width. They count from `base` in memory, and from 0 everywhere else. */
struct indices {
    const void *at;
    int64_t batch_stride;
    int base;
    unsigned char size, step; /* the bytes of one, and from one to the next */
};

SHARED_INLINE struct indices ints_at(const void *at, int base)
{
    const struct indices x = {at, 0, base, sizeof(int), sizeof(int)};
    return x;
}

SHARED_INLINE int64_t index_at(const struct indices *x, int64_t i)
{
    const char *at = (const char *)x->at + i * x->step;
    return (x->size == 8 ? *(const int64_t *)at : *(const int *)at) - x->base;
}

SHARED_INLINE void set_index(const struct indices *x, int64_t i, int64_t value)
{
    char *at = (char *)x->at + i * x->step;
    if (x->size == 8)
        *(int64_t *)at = value + x->base;
    else
        *(int *)at = (int)(value + x->base);
}

/* A matrix with the `starts` of its rows, or else the `row` of each entry. A vector has only `row`. Primitives never
 * see `turned`, which says that all this describes the transpose: CSC is turned CSR. */
struct sparse {
    int64_t rows, cols, nnz;
    struct indices starts, row, col;
    struct view values;
    bool turned;
};

SHARED_INLINE const void *member_indices(const struct indices *x, int64_t member)
{
    return (const void *)((uintptr_t)x->at + member * x->batch_stride * x->step); /* an absent array has no step */
}

SHARED_INLINE struct sparse sparse_member(struct sparse a, int64_t member)
{
    a.starts.at = member_indices(&a.starts, member);
    a.row.at = member_indices(&a.row, member);
    a.col.at = member_indices(&a.col, member);
    a.values.base = (const char *)a.values.base + member * a.values.batch_stride * element_size(a.values.type);
    return a;
}

/* The primitives that sort, merge or wait count in 32 bits. */
struct csr {
    int *row_ptr, *col;
    void *values;
    int nnz, base;
};

/* The first place in [first, end) of ascending indices that holds `wanted` or more. */
SHARED_INLINE int first_at_least(const int *x, int first, int end, int wanted)
{
    while (first < end) {
        const int middle = first + (end - first) / 2;
        if (x[middle] < wanted)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* ---- Indices ---- */

enum index_map_kind {
    INDICES_COPY,     /* to[i] = from[i], or 0 if `from` has no array */
    INDICES_IDENTITY, /* to[i] = i */
    INDICES_GATHER,   /* to[i] = from[by[i]] */
    INDICES_SCATTER,  /* to[by[i]] = from[i] */
    INDICES_EXPAND,   /* from the starts of `sources` rows, to the row of each entry */
    INDICES_COMPRESS, /* from the ascending rows of `sources` entries, to the starts */
};

struct index_map {
    enum index_map_kind kind;
    int64_t count;
    struct indices to, from;
    int64_t sources;
    const int *by;
};

/* to[i] = the sum of from[0 to i - 1], up to and with i = count, which may be 0. The two may be one array. */
struct index_scan {
    int64_t count;
    struct indices to, from;
    int64_t *total; /* optional, on the device; exact even if `to` wraps around */
};

/* On the device, and zeros at first. Surveys add to it. */
struct findings {
    int64_t disorder; /* not 0 if some row does not strictly ascend */
    int64_t total;    /* of a sum's entries */
    int longest;      /* row */
    int lacking;      /* the rows from the first that has no diagonal to the end */
};

/* With no row pointers, the entries are one list that may repeat an index. */
struct survey {
    int rows;
    struct csr a;
    int *diagonal; /* optional: for each row, the first entry that is not left of the diagonal */
    struct findings *findings;
};

/* A stable sort of each row by column. Entry i of the result was entry order[i]. */
struct row_sort {
    int rows;
    struct csr a;
    int *col, *order;
};

/* A stable sort of all entries by column. Their rows are in `row` if A has no row pointers. The result has A's base;
 * its values and `order` are optional. */
struct transposition {
    enum element type;
    int rows, cols;
    struct csr a, t;
    const int *row;
    int *order;
};

/* ---- Entries ---- */

enum entry_map_kind {
    ENTRIES_GATHER,          /* x = y */
    ENTRIES_GATHER_AND_ZERO, /* then y = 0 */
    ENTRIES_SCATTER,         /* y = x */
    ENTRIES_ADD,             /* y += alpha x */
    ENTRIES_ROTATE,          /* x = alpha x + beta y, and y = alpha y - beta x */
    ENTRIES_ZERO_DIAGONAL,   /* of x; there is no y */
};

/* Each entry of x, which has `row`, and the element of y at its place. Those that write y need distinct places. */
struct entry_map {
    enum entry_map_kind kind;
    struct sparse x;
    struct view y;
    struct scalar alpha, beta;
};

/* The entries of `a`, or the elements of `dense` if that has a base, whose modulus is not within the tolerance.
 * If `counts` has an array, each row's are counted. Otherwise they go to c, which has its starts. */
struct selection {
    struct sparse a, c;
    struct view dense;
    double tolerance;
    struct indices counts;
};

/* ---- Products ---- */

/* C = alpha A B + beta C, where A has starts and entries, and B and C have n columns. The rules for scalars of 0 are
 * gemm's. To `transposed`, which applies to A, a device may answer hipErrorNotSupported. */
struct sparse_multiply {
    struct sparse a;
    int64_t n, batch;
    struct scalar alpha, beta;
    struct view b, c;
    bool transposed;
};

/* C = alpha A B + beta C on the entries of C, which has `row`. A and B are contiguous along k, which may be 0. */
struct sampled_product {
    struct sparse c;
    int64_t k;
    struct scalar alpha, beta;
    struct view a, b;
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

/* C = alpha A + beta B, where both have entries. It surveys them, and does nothing useful if it finds disorder. Without
 * c.col it counts, which sets c.row_ptr and the total. */
struct sparse_sum {
    enum element type;
    int rows;
    struct scalar alpha, beta;
    struct csr a, b, c;
    struct findings *findings;
};

/* ---- Sweeps, in which a row depends on those that its entries in one triangle name ---- */

enum sweep_kind {
    SWEEP_ORDER, /* sets `order`, if the device has a use for one */
    SWEEP_SOLVE, /* X = alpha A^-1 B; they may be the same */
    SWEEP_LU,    /* ILU(0) in place */
    SWEEP_CHOLESKY,
};

/* A has sorted rows. A pivot that is 0 or absent counts as 1. */
struct sweep {
    enum sweep_kind kind;
    enum element type;
    int n, longest; /* of its rows */
    struct csr a;
    const int *diagonal; /* from a survey */
    int *order;
    unsigned *zero_pivot; /* optional; lowered to the first such row */
    bool upper, unit, conjugate, boosts;
    int64_t rhs;
    struct scalar alpha;
    struct view b, x;
    struct scalar tolerance, boost; /* in LU, a pivot within the first becomes the second */
};

#endif
