/* The arguments of the kernels in maps.cu. */
#ifndef OUTCROP_CUDA_MAPS_H
#define OUTCROP_CUDA_MAPS_H

#include "cuda/kernels/work.h"

enum { FLAT_THREADS = 256, UPDATE_COLS = 8, TROPICAL_TILE = 64 };

/* Enough loads in flight to fill the memory system. */
BOTH_SIDES int flat_elements_per_thread(int element_bytes) { return element_bytes <= 8 ? 8 : 2; }
BOTH_SIDES int flat_pairs_per_thread(int element_bytes) { return element_bytes <= 8 ? 4 : 2; }
BOTH_SIDES int sum_tile_side(int element_bytes) { return element_bytes <= 4 ? 64 : 32; }

struct sum_work {
    struct matrix_sum p;
    struct space space; /* of elements, or of tiles */
};

struct rotation_work {
    struct rotation r;
    struct space space;
    bool in_order; /* an increment is 0, so one thread takes a whole member */
};

struct update_work {
    struct triangle_update u;
    struct space space; /* of rows, and groups of UPDATE_COLS columns */
};

#endif
