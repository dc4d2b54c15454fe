/* The kernels of one element type on one instruction set. Each runs on one thread. The scalars of a gemm or a map are
 * values by now. */
#ifndef OUTCROP_CPU_KERNELS_H
#define OUTCROP_CPU_KERNELS_H

#include "core/reduction.h"

/* The same rows and columns of C, in some members of a batch. */
struct block {
    int64_t row, rows, col, cols, member, members;
};

/* A block of a gemm has at most this many rows and columns, which bounds the scratch. */
enum { GEMM_BLOCK_SIDE = 2048, DENSE_SCRATCH_BYTES = 36 << 20 };

enum { SOLVE_ORDER = 128 };

/* A sparse solve's blocks count their columns in groups of this many, which go side by side. */
enum { SWEEP_COLUMNS = 4 };

/* Does one block of the primitive that it is named after. */
typedef void block_kernel(const void *problem, const struct block *block, void *scratch);

/* What lies ahead of a block of small problems, so that it can be prefetched. */
struct outlook {
    int64_t members;       /* entries that the pointer tables hold */
    int64_t next_elements; /* of the largest operand of the first member past the batch, or 0 if unknown */
};

/* Where a thread of a sparse product keeps the row at hand. */
struct row_store {
    bool hashed; /* columns go through a hash table; otherwise they index the arrays directly */
    char *memory;
    size_t size;
};

struct cpu_kernels {
    /* The order of each sum depends on `g` alone, never on the block. */
    void (*gemm)(const struct gemm *g, const struct block *block, struct outlook outlook, void *scratch);
    block_kernel *matrix_map, *matrix_sum, *rotation, *matvec, *triangle_update, *tropical_product;
    block_kernel *solve, *lu_panel, *row_swaps, *qr_panel;
    block_kernel *entry_map, *sparse_multiply, *turn_panel, *sampled_product, *sparse_sum, *sparse_solve,
        *sparse_factor;
    struct tally (*reduce)(const struct reduction *r, int64_t member, int64_t first, int64_t end);

    /* These two serve rows [first, last) and fail only for want of memory. Counting leaves the size of row i in
     * c.row_ptr[i + 1]. A direct store has row_store_size bytes, all zero at first; a hashed one grows as needed. */
    bool (*count_rows)(const struct sparse_product *p, int first, int last, struct row_store *store);
    bool (*fill_rows)(const struct sparse_product *p, int first, int last, struct row_store *store);
    size_t (*row_store_size)(int columns, bool with_values);
};

#endif
