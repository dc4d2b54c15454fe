/* Sparse operands, csrgemm2 by name, and CXSparse as its judge. */
#ifndef OUTCROP_TESTS_SPARSE_SUPPORT_H
#define OUTCROP_TESTS_SPARSE_SUPPORT_H

#include "support.h"

/* CSR with base 0, on the host. */
struct csr {
    int rows, cols, *row_ptr, *col;
    double complex *values;
};

struct csr empty_csr(int rows, int cols, int room);

enum order { SORTED, JUMBLED }; /* jumbled rows may repeat a column */

/* Rows have from `least` to `most` entries; some values are stored zeros. */
struct csr random_csr(char type, int rows, int cols, int least, int most, enum order order);

/* alpha A B + beta D with sorted rows. A or D may be NULL, which leaves that term out. */
struct csr reference_product(double complex alpha, const struct csr *a, const struct csr *b, double complex beta,
                             const struct csr *d);

/* Stable: repeated entries keep their order. */
struct csr reference_transpose(const struct csr *a, bool conjugate);

/* The patterns must be equal, and each value within `tolerance`. */
void assert_same_csr(const struct csr *got, const struct csr *want, double tolerance);

struct device_csr {
    hipsparseMatDescr_t descr;
    int nnz, *row_ptr, *col;
    void *values;
};

/* The arguments of all three steps. */
struct csrgemm2 {
    hipsparseHandle_t handle;
    char type;
    int m, n, k;
    const void *alpha, *beta;
    struct device_csr a, b, d, c;
    csrgemm2Info_t info;
    size_t *buffer_size;
    int *nnz;
    void *buffer;
};

/* With host scalars, a random base for each matrix, and the row pointers of C. A or D may be NULL. */
struct csrgemm2 begin_csrgemm2(char type, double complex alpha, const struct csr *a, const struct csr *b,
                               double complex beta, const struct csr *d);
hipsparseStatus_t run_step(const struct csrgemm2 *p, int step); /* 1, 2 or 3 */
void run_step_and_allocate(struct csrgemm2 *p, int step);
struct csr fetch_product(const struct csrgemm2 *p);
void end_csrgemm2(struct csrgemm2 *p);

#endif
