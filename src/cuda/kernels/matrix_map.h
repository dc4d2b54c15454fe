/* The arguments of the kernels in matrix_map.cu. */
#ifndef OUTCROP_CUDA_MATRIX_MAP_H
#define OUTCROP_CUDA_MATRIX_MAP_H

#include "cuda/kernels/work.h"

enum { MAP_THREADS = 256 };

/* Enough loads in flight to fill the memory system. */
BOTH_SIDES int map_elements_per_thread(int element_bytes) { return element_bytes == 4 ? 4 : 2; }

struct map_work {
    struct matrix_map map;
    struct divisor m, n;
    unsigned elements; /* in the whole batch; fewer than 2^31 */
};

#endif
