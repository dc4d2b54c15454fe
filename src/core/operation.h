/* The primitives, as data; sparse.h has the sparse ones. Arguments have been checked, and no problem is empty. */
#ifndef OUTCROP_OPERATION_H
#define OUTCROP_OPERATION_H

#include "core/sparse.h"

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

/* C = alpha A B + beta C. C has contiguous columns; A and B have contiguous columns or rows. A and B are not touched
 * if k or alpha is 0, and C is not read if beta is 0.
 * `type` is that of A and B. For 16-bit ones, C may hold floats. For 8-bit ones it holds 32-bit integers, and a device
 * may answer hipErrorNotSupported. */
struct gemm {
    enum element type;
    signed char c_part;         /* the enum triangle of C that is touched; WHOLE for 8- and 16-bit types */
    signed char a_part, b_part; /* outside these triangles the operands hold zeros, which a device may skip */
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

};

struct matrix_map {
    enum map_kind kind;
    enum element type;
    int64_t m, n, batch;
    struct scalar alpha;
    struct view a, b, c;
};

/* C = alpha A + beta B, in the triangle `part`. Any strides will do, and the three types may differ. A matrix whose
 * scalar is 0 is not read, except A if `scales_by_zero`. C may be A or B. */
struct matrix_sum {
    int64_t m, n, batch;
    struct scalar alpha, beta;
    struct view a, b, c;
    struct structure shape; /* of A, not packed; it makes the sum a plain copy of the whole matrix that A stands for */
    int part;
    bool scales_by_zero;
};

enum rotation_kind { ROTATION_SWAP, ROTATION_PLANE, ROTATION_MODIFIED };

/* Mixes two vectors in place. A modified rotation is in `param` on the device, or if that has no base, in `numbers`. */
struct rotation {
    enum rotation_kind kind;
    int64_t n, batch;
    struct view x, y, param;
    struct scalar c, s;
    double numbers[5];
};

/* rotg on a, b, c and s; or if it is `modified`, rotmg with d1, d2, x1 and y1 in their places. */
struct givens {
    bool modified;
    int64_t batch;
    struct view a, b, c, s, param;
};

/* An index counts from 1. That of the first zero is 0 if there is none. */
enum reduction_kind { REDUCE_DOT, REDUCE_MAGNITUDES, REDUCE_NORM, REDUCE_LARGEST, REDUCE_LEAST, REDUCE_FIRST_ZERO };

struct reduction {
    enum reduction_kind kind;
    int64_t n, batch;
    struct view x, y;
    void *results;
    enum element result_type;
    bool to_host; /* the results are in host memory, and are there when `submit` returns; not for a capture */
};

/* y = alpha A x + beta y, or with A transposed. As stored, A is m by n and has contiguous columns; it may be conjugated
 * only if it is transposed. For 16-bit types, y may hold floats. The rules for scalars of 0 are gemm's. */
struct matvec {
    int64_t m, n, batch;
    struct scalar alpha, beta;
    struct view a, x, y;
    struct structure shape;
    bool transposed;
};

/* A += alpha x y^T on the stored triangle; `twice` adds alpha y x^T. A Hermitian update conjugates to suit, and makes
 * the diagonal real. Nothing is touched if alpha is 0. */
struct triangle_update {
    int64_t n, batch;
    struct scalar alpha;
    struct view x, y, a;
    struct structure shape;
    bool twice;
};

/* B = alpha A^-1 B, or with A transposed. A is triangular, and has contiguous columns; B is n by rhs, and if it has
 * several columns, contiguous columns or rows. If alpha is 0, neither is read. Any n will do, but past the back end's
 * solve_order it is fast only for one column, or few_columns in the whole batch.
 * With `inverts`, A holds the factors of an lu_panel of at most SMALL_ORDER, and B becomes the inverse. */
struct solve {
    int64_t n, rhs, batch;
    struct scalar alpha;
    struct view a, b, pivots;
    struct structure shape;
    bool transposed, inverts;
    int *info;
};

enum { SMALL_ORDER = 32 };

/* LU with partial pivoting, or with none if `pivots` has no base. The panel is m by n, with n at most m and at most
 * SMALL_ORDER, and starts at element (first, first) of the matrices, from whose corner pivots and info count as in
 * LAPACK. The panel at the corner clears info. */
struct lu_panel {
    int64_t m, n, batch, first;
    struct view a, pivots;
    int *info;
};

/* Exchanges row i of A with the one that its pivot names, for `count` rows from `first` on; or in reverse order. */
struct row_swaps {
    int64_t cols, batch, first, count;
    struct view a, pivots;
    bool backward;
};

/* Householder's QR of an m by n matrix with contiguous columns, stored as in LAPACK. It is fast only if n is small. */
struct qr_panel {
    int64_t m, n, batch;
    struct view a, tau;
};

/* D = min(beta C, the least over k of alpha (A + B)); or with `sums`, beta C + the sum over k of min(alpha A, alpha B).
 * The type is real and k is positive. A matrix whose scalar is 0 counts as zeros. */
struct tropical_product {
    int64_t m, n, k;
    struct scalar alpha, beta;
    struct view a, b, c, d;
    bool sums;
};

/* F(KIND, its struct) for those that a graph can keep a plain copy of. */
// clang-format off
#define EACH_PLAIN_OPERATION(F) \
    F(COPY, copy) F(FILL, fill)  F(GEMM, gemm) F(MATRIX_MAP, matrix_map) \
    F(MATRIX_SUM, matrix_sum) F(ROTATION, rotation) F(GIVENS, givens) F(REDUCTION, reduction) F(MATVEC, matvec) \
    F(TRIANGLE_UPDATE, triangle_update) F(SOLVE, solve) F(LU_PANEL, lu_panel) F(ROW_SWAPS, row_swaps) \
    F(QR_PANEL, qr_panel) F(TROPICAL_PRODUCT, tropical_product) F(INDEX_MAP, index_map) \
    F(INDEX_SCAN, index_scan) F(SURVEY, survey) F(ROW_SORT, row_sort) F(TRANSPOSITION, transposition) \
    F(ENTRY_MAP, entry_map) F(SELECTION, selection) F(SPARSE_MULTIPLY, sparse_multiply) \
    F(SAMPLED_PRODUCT, sampled_product) F(SPARSE_SUM, sparse_sum) F(SWEEP, sweep)
// clang-format on

#define KIND_OF(KIND, name) OPERATION_##KIND,
enum operation_kind {
    EACH_PLAIN_OPERATION(KIND_OF) OPERATION_GEMM_GROUPS,
    OPERATION_SPARSE_COUNT,
    OPERATION_SPARSE_FILL,
};
#undef KIND_OF

#endif
