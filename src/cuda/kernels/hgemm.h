/* The arguments of the kernels in hgemm.cu. */
#ifndef OUTCROP_CUDA_HGEMM_H
#define OUTCROP_CUDA_HGEMM_H

#include "cuda/kernels/work.h"

#include <cuda.h>

enum {
    BOX = 64, /* operands move in boxes of 64 by 64 halves, whichever index is contiguous */
    BOX_BYTES = BOX * BOX * 2,
    SLAB_COLS = 16, /* a warp writes C in slabs of 64 rows by 16 columns, two of which take turns */
    SLAB_BYTES = BOX * SLAB_COLS * 2,
    MOST_STAGES = 16,
    REPACK_THREADS = 256,
};

/* F(rows, columns, blocks in a cluster) for each tile. */
#define EACH_HGEMM_TILE(F)                                                                                             \
    F(256, 128, 2)                                                                                                     \
    F(192, 192, 2)                                                                                                     \
    F(192, 128, 2) F(160, 128, 2) F(128, 128, 2) F(128, 128, 1) F(192, 64, 1) F(128, 64, 1) F(64, 128, 1) F(64, 64, 1)

struct hgemm_output {
    void *c;
    int64_t ldc, batch_stride;
    int m, n;
    struct scalar alpha, beta;
    int splits; /* the pieces that k is cut into; each then has a member of C to itself */
    int inputs; /* their element type */
    bool wide;  /* C holds floats, or 32-bit integers */
};

struct hgemm_work {
    CUtensorMap a, b, c;
    struct hgemm_output out;
    unsigned items;
    int down, across, k_boxes;     /* a cluster's tiles count as one */
    int stages, stage_bytes;       /* stage_bytes is what arrives in a stage, which a thin operand does not fill */
    bool a_is_shared, b_is_shared; /* by the whole batch */
    bool staggered;                /* each tile starts at its own k */
    bool c_by_tma;
    int prefetched; /* boxes along k that are asked for before the stream's earlier work has ended */
};

/* A matrix whose rows are from_step apart, and its copy with aligned columns. */
struct repacking {
    const void *from;
    void *to;
    int64_t from_step, from_ld, to_ld, blocks;
    int rows, cols;
};

struct repack_work {
    struct repacking operands[2];
    struct scalar alpha;
};

#endif
