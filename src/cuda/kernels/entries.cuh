/* A thread for each entry of a CSR matrix, so that the lengths of the rows do not matter. */
#ifndef OUTCROP_CUDA_ENTRIES_CUH
#define OUTCROP_CUDA_ENTRIES_CUH

#include "cuda/kernels/sparse_work.h"
#include "cuda/kernels/teams.cuh"

/* Calls visit(entry, its row, whether it exists) on every thread of the block, for one tile of entries. */
template <class Visit> DEVICE void each_entry(indices starts, int64_t rows, int64_t nnz, int64_t tile, Visit visit)
{
    __shared__ int64_t bounds[2];
    const int64_t first = tile * ENTRY_TILE;
    __syncthreads();
    if (const int warp = warp_index(); warp < 2) {
        const int64_t entry = min(first + warp * (ENTRY_TILE - 1), nnz - 1);
        bounds[warp] = last_by_warp(0, rows, [&](int64_t row) { return index_at(&starts, row) <= entry; });
    }
    __syncthreads();
    int64_t found[ENTRIES_EACH];
    UNROLL (u, ENTRIES_EACH)
        found[u] = bounds[0];
    for (int64_t count = bounds[1] - bounds[0] + 1; count > 1; count -= count >> 1)
        UNROLL (u, ENTRIES_EACH)
            if (index_at(&starts, found[u] + (count >> 1)) <= first + u * SPARSE_THREADS + threadIdx.x)
                found[u] += count >> 1;
    UNROLL (u, ENTRIES_EACH) {
        const int64_t entry = first + u * SPARSE_THREADS + threadIdx.x;
        visit(entry, found[u], entry < nnz);
    }
}

template <class Visit> DEVICE void each_entry(const csr &a, int rows, int64_t tile, Visit visit)
{
    each_entry(ints_at(a.row_ptr, a.base), rows, a.nnz, tile, visit);
}

#define SPARSE_KERNEL(name, Work) KERNEL __launch_bounds__(SPARSE_THREADS) name(const __grid_constant__ Work work)

#endif
