/* Sorting rows into bins by size, and turning sizes into row pointers. */
#ifndef OUTCROP_CUDA_SPARSE_BINS_CUH
#define OUTCROP_CUDA_SPARSE_BINS_CUH

#include "cuda/kernels/sparse_common.cuh"

/* Counts the thread into its bin, and returns its place there. Neighbours stay together. */
DEVICE int enlist(int *counts, int bin)
{
    const unsigned peers = __match_any_sync(ALL_LANES, bin), place = __popc(peers & bits_below(lane_index()));
    const int base = place == 0 && bin != NONE ? atomicAdd(counts + bin, __popc(peers)) : 0;
    return __shfl_sync(ALL_LANES, base, __ffs(peers) - 1) + place;
}

/* The products in the thread's row, as far as its bin can tell. A warp shares the long rows of A. */
DEVICE int count_products(const sparse_term &term, unsigned row, bool inside)
{
    constexpr int ENOUGH = 1 << 24;
    const Span own = inside ? entries_of(term, row) : Span{};
    const bool is_long = own.end - own.begin > 96;
    auto sum_from = [&](unsigned from, unsigned to, int step) {
        long long sum = 0;
#pragma unroll 8
        for (unsigned entry = from; entry < to; entry += step) {
            const Span right = right_row(term, entry);
            sum += right.end - right.begin;
        }
        return int(min(sum, (long long)ENOUGH));
    };
    int products = is_long ? 0 : sum_from(own.begin, own.end, 1);
    for (unsigned waiting = __ballot_sync(ALL_LANES, is_long); waiting; waiting &= waiting - 1) {
        const int owner = __ffs(waiting) - 1;
        const unsigned from = __shfl_sync(ALL_LANES, own.begin, owner), to = __shfl_sync(ALL_LANES, own.end, owner);
        const int total =
            __reduce_add_sync(ALL_LANES, to - from > 4096 ? ENOUGH : sum_from(from + lane_index(), to, 32));
        products = lane_index() == owner ? total : products;
    }
    return products;
}

/* The thread's share of the places where columns fail to ascend, less those at the start of a row. */
DEVICE int count_disorder(const csr &x, int rows)
{
    const unsigned first = blockIdx.x * BIN_THREADS + threadIdx.x, step = gridDim.x * BIN_THREADS;
    int count = 0;
#pragma unroll 4
    for (unsigned i = first + 1; i < x.nnz; i += step)
        count += x.col[i - 1] >= x.col[i];
    for (unsigned row = first; row < rows; row += step)
        if (const Span span = span_of(x, row); span.begin > 0 && span.begin < span.end)
            count -= x.col[span.begin - 1] >= x.col[span.begin];
    return count;
}

/* A row's size is its products when counting, and its results when filling. A long row of A counts too, since a team
 * of lanes would take its entries one by one. */
KERNEL __launch_bounds__(BIN_THREADS) sparse_take_census(const __grid_constant__ sparse_work work)
{
    __shared__ int counts[BINS];
    const unsigned row = blockIdx.x * BIN_THREADS + threadIdx.x;
    const bool inside = row < work.m;
    if (threadIdx.x < BINS)
        counts[threadIdx.x] = 0;
    enter_kernel();

    unsigned size = 0;
    int disorder = 0, total = 0;
    for (int t = 0; t < work.term_count; t++) {
        disorder += count_disorder(work.terms[t].right, t ? work.m : work.k);
        if (!work.filling)
            size += count_products(work.terms[t], row, inside);
    }
    int bin = NONE;
    if (inside) {
        const Span a = entries_of(work.terms[0], row);
        size = max(work.filling ? work.c.row_ptr[row + 1] - work.c.row_ptr[row] : size, (a.end - a.begin) / 2);
        bin = 32 - __clz(max(size, 2) - 1);
        if (!work.filling && work.term_count == 1 && a.end - a.begin <= MERGE_WAYS && bin <= MERGE_BITS)
            bin = MERGE_BIN;
    }
    if (inside)
        work.buffer.bins[row] = bin;
    block_scan(disorder, total);
    enlist(counts, bin);
    __syncthreads();
    if (threadIdx.x < BINS && counts[threadIdx.x])
        atomicAdd(work.buffer.census->rows + threadIdx.x, counts[threadIdx.x]);
    if (threadIdx.x == 0 && total)
        atomicAdd(&work.buffer.census->disorder, total);
}

KERNEL __launch_bounds__(1024) sparse_list_rows(const __grid_constant__ sparse_work work)
{
    __shared__ int counts[BINS], starts[BINS];
    const unsigned row = blockIdx.x * blockDim.x + threadIdx.x, t = threadIdx.x;
    if (t < BINS)
        counts[t] = 0;
    __syncthreads();
    enter_kernel();
    const int bin = row < work.m ? work.buffer.bins[row] : NONE, place = enlist(counts, bin);
    __syncthreads();
    if (t < BINS) {
        const int own = BINS - 1 - t;
        int larger = 0;
        typename cub::WarpScan<int>::TempStorage unused;
        cub::WarpScan<int>(unused).ExclusiveSum(work.buffer.census->rows[own], larger);
        starts[own] = counts[own] ? larger + atomicAdd(work.buffer.census->listed + own, counts[own]) : 0;
    }
    __syncthreads();
    if (bin != NONE)
        work.buffer.order[starts[bin] + place] = row;
}

/* Counting leaves each row's size in its own row pointer. Each block of these two has row_count of them. */
KERNEL __launch_bounds__(1024) sparse_sum_sizes(const __grid_constant__ sparse_work work)
{
    enter_kernel();
    long long sum = 0, total = 0;
    for (unsigned i = threadIdx.x, row = blockIdx.x * work.row_count + i; i < work.row_count && row < work.m;
         i += blockDim.x, row += blockDim.x)
        sum += work.c.row_ptr[row];
    block_scan(sum, total);
    if (threadIdx.x == 0) {
        work.buffer.part_nnz[blockIdx.x] = total;
        atomicAdd(&work.buffer.census->nnz, total);
    }
}

KERNEL __launch_bounds__(1024) sparse_scan_sizes(const __grid_constant__ sparse_work work)
{
    enter_kernel();
    unsigned start = 0, total = 0;
    block_scan<unsigned>(threadIdx.x < blockIdx.x ? work.buffer.part_nnz[threadIdx.x] : 0, start);
    for (unsigned i = threadIdx.x, row = blockIdx.x * work.row_count + i; i < work.row_count;
         i += blockDim.x, row += blockDim.x, start += total) {
        const unsigned size = row < work.m ? work.c.row_ptr[row] : 0;
        const unsigned pointer = work.c.base + start + block_scan(size, total);
        if (row < work.m)
            work.c.row_ptr[row] = pointer;
        if (row == work.m - 1)
            work.c.row_ptr[work.m] = pointer + size;
    }
}

#endif
