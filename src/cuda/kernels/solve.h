/* The arguments of the kernels in solve.cu and factor.cu. */
#ifndef OUTCROP_CUDA_SOLVE_H
#define OUTCROP_CUDA_SOLVE_H

#include "cuda/kernels/work.h"

enum { SMALL_THREADS = 128, CHAIN_THREADS = 256, CHAIN_ROWS = 32, PANEL_THREADS = 512, SWAP_COLS = 8 };

/* A block keeps a panel of this many columns in registers. Each of its warps offers a row, on alternate steps. */
enum { MIDDLING_COLS = 16, MIDDLING_BYTES = 2 * PANEL_THREADS / 32 * (MIDDLING_COLS + 1) * 16 };

/* F(order) for each size of the kernels that keep a row or a column in registers. */
#define EACH_SMALL_ORDER(F) F(4) F(8) F(16) F(32)

struct small_solve_work {
    struct solve s;
    int col_bits, members; /* a block takes 2^col_bits columns of each of its members */
    unsigned col_blocks;
};

/* In elements, and off the banks' period. */
BOTH_SIDES int small_matrix_pitch(int order, int element_bytes) { return order * order + 16 / element_bytes; }

/* A warp takes STRIP_COLS columns of a member whose order is at most STRIP_ORDER. */
enum { STRIP_ORDER = 128, STRIP_COLS = 4, STRIP_THREADS = 256 };

struct strip_work {
    struct solve s;
    int rows; /* the order, rounded up to whole warps */
    unsigned col_blocks;
};

struct chain_work {
    struct solve s;
    void *unknowns;   /* of each column in turn, in the order of the sweep and in whole blocks; all pending */
    unsigned *ticket; /* the last one taken; -1 at first */
};

#endif
