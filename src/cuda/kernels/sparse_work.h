/* The arguments of the kernels in sparse_maps.cu, sparse_sort.cu, sparse_multiply.cu and sparse_sweep.cu. */
#ifndef OUTCROP_CUDA_SPARSE_WORK_H
#define OUTCROP_CUDA_SPARSE_WORK_H

#include "cuda/kernels/work.h"

enum { SPARSE_THREADS = 256, ENTRIES_EACH = 4, ENTRY_TILE = SPARSE_THREADS * ENTRIES_EACH };

enum { SCAN_THREADS = 1024, SCAN_TILE = 4 * SCAN_THREADS, MOST_SCAN_PARTS = 1024 };

struct scan_work {
    struct index_scan p;
    int64_t part_size, *part_sums;
};

struct selection_work {
    struct selection p;
    int lanes; /* that share a row */
};

/* A bit for each entry of B that A lacks, and for each word of those, how many come before it. */
struct union_work {
    struct sparse_sum p;
    unsigned *lacked;
    int *before;
    int surveyors; /* the blocks that survey each of A and B meanwhile */
};

/* Runs of RANKED entries are sorted first, and each later pass merges MERGED runs. */
enum { RANKED = 128, MERGED = 8 };

struct sort_work {
    struct row_sort p;          /* either output may be NULL */
    struct transposition moves; /* if it has `row`, the keys are entries of its A, which go to its T */
    uint64_t *from, *to;        /* keys above, places below */
    int *longest;
    int64_t width; /* of the runs to rank, or to merge */
};

struct bucket_work {
    struct transposition p;
    int *slots, *rows, *entries;
};

/* A tile holds entries and ends of rows together. It starts earlier by up to SLACK entries, if a row starts there. */
enum { TILE_THREADS = 128, TILE_WARPS = TILE_THREADS / 32, SLACK = 32, COLUMN_ROOM = 8 * TILE_THREADS, ROW_ROOM = 128 };
enum { COLUMN_TILE = COLUMN_ROOM - SLACK, ROW_TILE = ROW_ROOM - SLACK, SMALL_ROW_TILE = 32, WARP_COLUMNS = 32 };

struct cut {
    int64_t row, entry;
};

struct multiply_work {
    struct sparse_multiply p;
    int64_t tiles; /* of a member */
    int tile_size;
    struct cut *cuts; /* [member][tile, and one more]: where it starts. NULL if tiles search, and carry nothing */
    void *carries;    /* [member][tile][column]: the sums of the row that it leaves unfinished */
};

BOTH_SIDES int column_tile_bytes(int element_bytes)
{
    return (COLUMN_ROOM + COLUMN_ROOM / 16 + TILE_WARPS) * element_bytes;
}

BOTH_SIDES int row_tile_bytes(int element_bytes) { return (ROW_ROOM + 1) * (element_bytes <= 8 ? 16 : 32) + ROW_ROOM; }

struct sampled_work {
    struct sampled_product p;
    int lanes; /* that share an entry */
};

enum { SWEEP_THREADS = 128 };

struct sweep_work {
    struct sweep p;
    void *results;    /* all pending: for each row its level, its unknowns or its pivot */
    unsigned *ticket; /* the last one taken; -1 at first */
    int lanes;        /* that share a row */
};

#endif
