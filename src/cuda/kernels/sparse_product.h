/* The arguments of the kernels in sparse_product.cu. */
#ifndef OUTCROP_CUDA_SPARSE_PRODUCT_H
#define OUTCROP_CUDA_SPARSE_PRODUCT_H

#include "cuda/kernels/work.h"

enum {
    BINS = 32,          /* bin b holds the rows with sizes in (2^(b-1), 2^b] */
    RUN_BIN = BINS - 1, /* the first row of each run; see sparse_runs.cuh */
    IN_RUN = BINS,      /* its other rows, which are not listed */
    BIN_THREADS = 256,  /* of the kernels that bin rows, and of those that fill runs */
    MOST_PARTS = 256,   /* the blocks that sum the sizes */
    MERGE_BIN = 0,      /* the rows that one thread can count */
    MERGE_WAYS = 8,     /* their most entries of A */
    MERGE_BITS = 6,     /* log2 of their most products */

};

/* F(lanes, log2 of the results) for each kernel that fills short rows. */
#define EACH_SHORT_FILL(F) F(8, 4) F(8, 5) F(16, 6) F(16, 7) F(32, 7) F(16, 8) F(32, 8) F(32, 9) F(32, 10)

/* The head of the caller's buffer. */
struct census {
    int rows[BINS];
    int disorder;  /* not 0 if some row of B or D does not strictly ascend */
    int period;    /* the distance at which B's rows repeat, or 0 */
    int run_bytes; /* the most shared memory that a run needs */
    unsigned long long nnz;
    unsigned long long long_nnz; /* of the long rows so far, to give up early on an overflow */
    int listed[BINS];
};

struct sparse_buffer {
    struct census *census;
    long long *part_nnz;
    int *order; /* the rows, largest bin first */
    unsigned char *bins;
    bool *repeats; /* for each row of B; NULL if runs are not sought */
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
    struct census *report; /* the host's copy, in pinned memory */
    int term_count, m, n, k, period;
    bool filling, sorted, follows_sibling;

    /* The rows of one launch, and its use of shared memory. */
    const int *rows;
    int row_count;
    int lanes;                    /* binning: those that share a row */
    int table_bits;               /* counting short rows */
    int top_words, levels, words; /* long rows: the bitmap's top level, the levels below it, and the size of each */
    int capacity, parts;          /* filling long rows: the sums in a tile, and the blocks that share a row's tiles */
};

BOTH_SIDES int short_fill_bytes(int results, int element_bytes) { return results * (element_bytes + 16); }

BOTH_SIDES int run_bytes(int entries, int results) { return 12 * entries + (4 + entries) * results; }

BOTH_SIDES int bitmap_bytes(const struct sparse_work *work)
{
    return 8 * (work->top_words + 1) + (8 * work->levels + 4 * (work->filling && work->levels)) * (work->words + 1);
}

/* Apart from the bitmap. */
BOTH_SIDES int long_row_bytes(int threads, int capacity, int element_bytes)
{
    return (capacity + threads) * element_bytes + 4 * capacity + 8 * (threads + 1);
}

#endif
