/* Products with a structured operand, and in types that the gemm primitive lacks. */
#ifndef OUTCROP_BLAS_PRODUCTS_H
#define OUTCROP_BLAS_PRODUCTS_H

#include "blas/job.h"

/* C = alpha A B + beta C, where A is of order n, and B and C have `cols` columns. For a product on the right, transpose
 * all three. */
struct structured_product {
    int64_t n, cols;
    struct scalar alpha, beta;
    struct view a, b, c;
    struct structure shape; /* a whole triangle of A */
};

/* A is mirrored. */
hipError_t multiply_symmetric(const struct job *job, struct structured_product p);

/* A is triangular, and beta is 0. C may be B. */
hipError_t multiply_triangular(const struct job *job, struct structured_product p);

/* A gemm whose sums are of this type, and whose operands are of any that gemm_ex and syrk_ex take. */
hipError_t multiply_mixed(struct job *job, const struct gemm *g, enum element sums);

#endif
