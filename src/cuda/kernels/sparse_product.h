/* The arguments of the kernels in sparse_product.cu. */
#ifndef OUTCROP_CUDA_SPARSE_PRODUCT_H
#define OUTCROP_CUDA_SPARSE_PRODUCT_H

#include "cuda/kernels/work.h"

enum {
    BINS = 32,         /* bin b holds the rows with sizes in (2^(b-1), 2^b] */
    BIN_THREADS = 256, /* of the kernels that bin rows and sum their sizes */
    MOST_PARTS = 256,  /* the blocks that sum the sizes */
    MERGE_BIN = 0,     /* the rows that one thread can count */
    MERGE_WAYS = 8,    /* their most entries of A */
    MERGE_BITS = 6,    /* log2 of their most products */
    LONG_AHEAD = 2,    /* products that a thread of a long row loads at once */
};

/* F(lanes, log2 of the results) for each kernel that fills short rows. */
#define EACH_SHORT_FILL(F) F(8, 4) F(8, 5) F(16, 6) F(16, 7) F(32, 7) F(16, 8) F(32, 8) F(32, 9) F(32, 10)

/* The head of the caller's buffer. The list of rows and a byte per row for its bin follow. */
struct census {
    int rows[BINS];
    int disorder; /* not 0 if some row of B or D does not strictly ascend */
    unsigned long long nnz;
    unsigned long long long_nnz; /* of the long rows so far, to give up early on an overflow */
    int listed[BINS];
};

struct sparse_buffer {
    struct census *census;
    long long *part_nnz;
    int *order; /* the rows, largest bin first */
    unsigned char *bins;
};

/* One of the two sums in C: a scalar times each entry of `left` times the row of `right` that it names.
 * For beta D, `left` has no arrays and stands for the identity. */
struct sparse_term {
    struct csr left, right;
    struct scalar scalar;
};

struct sparse_work {
    struct sparse_term terms[2];
    struct csr c;
    struct sparse_buffer buffer;
    int term_count, m, n, k;
    bool filling, sorted, follows_sibling;

    /* The rows of one launch, and its use of shared memory. */
    const int *rows;
    int row_count;
    int table_bits;          /* counting short rows */
    int coarse_words, words; /* long rows: the two levels of the bitmap; no coarse level if 0 */
    int capacity, parts;     /* filling long rows: the sums in a tile, and the blocks that share a row's tiles */
};

BOTH_SIDES int short_fill_bytes(int results, int element_bytes) { return results * (element_bytes + 16); }

BOTH_SIDES int long_row_bytes(int threads, int bitmap_words, int capacity, int element_bytes)
{
    return (capacity + threads) * element_bytes + 4 * capacity + 8 * (threads + 1) + 8 * (bitmap_words + 2);
}

#endif
