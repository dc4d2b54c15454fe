/* The arguments of the kernels in gemm.cu, and how they cut a gemm into items. */
#ifndef OUTCROP_CUDA_GEMM_H
#define OUTCROP_CUDA_GEMM_H

#include "cuda/kernels/work.h"

enum {
    GEMM_THREADS = 128,
    GEMM_WARPS = GEMM_THREADS / 32,
    BLOCK_COLS = 64,
    MEDIUM_ROWS = 64,
    TINY_SIDE = 8, /* the most that m and n, and half of k, are in the tiny kernel */
};

/* Complex sums take twice the registers, so their tiles are smaller. */
BOTH_SIDES int warp_tile_side(bool complex) { return complex ? 16 : 32; }

/* log2 of the number of problems that one warp takes, when neither m nor n exceeds `side`. */
BOTH_SIDES int log_bundle(bool complex, unsigned side)
{
    return (side <= 4) + (complex ? 1 : 2) * (side <= 8) + !complex * (side <= 16);
}

/* A block's tile and pipeline. */
struct block_shape {
    int rows, stages, depth_bytes; /* of k, in one stage */
};

BOTH_SIDES struct block_shape medium_shape(void)
{
    const struct block_shape shape = {MEDIUM_ROWS, 2, 128};
    return shape;
}

/* Deep stages halve the barriers, where two blocks of them fit in shared memory. */
BOTH_SIDES struct block_shape large_shape(bool complex, bool hopper)
{
    const bool deep = hopper && !complex;
    const struct block_shape shape = {complex ? 64 : 128, deep ? 2 : 3, deep ? 256 : 128};
    return shape;
}

/* A line of a stage that runs along k is padded by four elements, against bank conflicts. */
BOTH_SIDES int stage_pitch(int element_bytes, int depth_bytes)
{
    return depth_bytes + (element_bytes < 4 ? 16 : 4 * element_bytes);
}

/* One that runs along the rows is padded by 32 bytes. A panel has room for either. */
BOTH_SIDES int row_run_pitch(int element_bytes, int rows)
{
    return rows * element_bytes + (element_bytes < 4 ? 16 : 32);
}

BOTH_SIDES int panel_bytes(int element_bytes, int rows, int depth_bytes)
{
    const int along_k = rows * stage_pitch(element_bytes, depth_bytes);
    const int along_rows = depth_bytes / element_bytes * row_run_pitch(element_bytes, rows);
    return along_k > along_rows ? along_k : along_rows;
}

BOTH_SIDES int block_bytes(struct block_shape shape, int element_bytes)
{
    return shape.stages * (panel_bytes(element_bytes, shape.rows, shape.depth_bytes) +
                           panel_bytes(element_bytes, BLOCK_COLS, shape.depth_bytes));
}

/* One batch: m and n are below 2^30, and so is the number of items. */
struct gemm_work {
    struct gemm g;
    unsigned items;
    bool follows_sibling;
};

/* Groups go to the device as an array for each of these fields, so that the host can write them with vector code. */
enum group_field {
    BLOCK_ITEMS_BEFORE, /* in the earlier groups; a group's items are all for blocks or all for warps */
    WARP_ITEMS_BEFORE,
    FIRST_PROBLEM,
    GROUP_SIZE,
    GROUP_SIDES, /* m and n, 16 bits each */
    GROUP_DEPTH,
    GROUP_LDA, /* these two have their bits inverted for a transposed operand */
    GROUP_LDB,
    GROUP_LDC,
    GROUP_FIELDS,
};

enum { CARRIED_GROUPS = 128 }; /* a launch costs by the size of its parameters */

/* The scalars come first, as elements, and then the fields. */
BOTH_SIDES int group_bytes(int element_bytes) { return 2 * element_bytes + GROUP_FIELDS * (int)sizeof(int); }

struct groups_work {
    const void *const *a, *const *b, *const *c;
    const char *staged;                     /* in device memory; NULL if the groups are carried here */
    const char *device_alpha, *device_beta; /* NULL if the scalars are among the arrays */
    unsigned groups, block_items, warp_items;
    bool follows_sibling;
    double carried[CARRIED_GROUPS * (2 * sizeof(double) + GROUP_FIELDS * sizeof(int)) / sizeof(double)];
};

#endif
