/* C = alpha A B + beta D on the device, through csrgemm2, in real or complex double precision. */
#ifndef OUTCROP_CLI_PRODUCT_H
#define OUTCROP_CLI_PRODUCT_H

#include "cli/matrix.h"

#include <hipsparse/hipsparse.h>

struct device_matrix {
    int rows, cols, nnz;
    int *row_ptr, *col;
    void *values;
};

struct product {
    bool is_complex;
    double complex alpha, beta;
    struct device_matrix a, b, d, c;
    hipsparseHandle_t handle;
    hipsparseMatDescr_t descr;
    csrgemm2Info_t info;
    void *buffer;
    size_t buffer_size;
};

/* Copies the operands to the device. `d` may be NULL. */
struct product prepare_product(const struct matrix *a, const struct matrix *b, const struct matrix *d,
                               double complex alpha, double complex beta);

/* All three steps. The first run allocates the buffer and C; later ones use them again. */
void run_product(struct product *p);
struct matrix fetch_result(const struct product *p);
void free_product(struct product *p);

#endif
