/* The arguments of the kernels in sums.cu. */
#ifndef OUTCROP_CUDA_SUMS_H
#define OUTCROP_CUDA_SUMS_H

#include "cuda/kernels/work.h"

enum { SUM_THREADS = 256, MIRROR_TILE = 128 };

struct reduce_work {
    struct reduction r;
    int team;              /* the threads that share a part of a member: up to 32, or the whole block */
    int parts;             /* of a member */
    struct tally *tallies; /* [member][part], if there are several parts */
};

/* An x with no base is all ones. */
struct matvec_work {
    struct matvec p;
    struct space outputs; /* one column of them for each member */
    int way_bits;         /* 2^way_bits threads of a block share an output */
    int parts;            /* the blocks that do. Each has its own column of y */
    int64_t terms, part_terms;
};

/* y gets a column for each tile along the side. */
struct mirror_work {
    struct matvec p;
    struct space tiles;
};

#endif
