/* Sorting rows into bins by size, and turning sizes into row pointers. */
#ifndef OUTCROP_CUDA_SPARSE_BINS_CUH
#define OUTCROP_CUDA_SPARSE_BINS_CUH

#include "cuda/kernels/sparse_runs.cuh"

/* Counts the thread into its bin, and returns its place there. Neighbours stay together. */
DEVICE int enlist(int *counts, int bin)
{
    const unsigned peers = __match_any_sync(ALL_LANES, bin), place = __popc(peers & bits_below(lane_index()));
    const int base = place == 0 && bin != NONE ? atomicAdd(counts + bin, __popc(peers)) : 0;
    return __shfl_sync(ALL_LANES, base, __ffs(peers) - 1) + place;
}

/* The products of a term in a row, by a team. A long row is sampled, and then always counts as long. `repeats` is
 * cleared, in some lane, unless all the right-hand rows repeat. */
DEVICE unsigned count_products(const sparse_term &term, Span left, Team team, const bool *flags, bool &repeats)
{
    constexpr unsigned ENOUGH = 1 << 20, LONG = 1 << 12;
    const unsigned entries = left.end - left.begin, sampled = min(entries, 64 * team.lanes);
    unsigned sum = 0;
#pragma unroll 8
    for (unsigned i = team.lane; i < sampled; i += team.lanes) {
        const Span right = right_row(term, left.begin + i);
        sum += min(right.end - right.begin, ENOUGH);
        if (flags)
            repeats &= flags[term.left.col[left.begin + i] - term.left.base];
    }
    repeats &= sampled == entries;
    sum = team.sum(sum);
    return sampled == entries ? min(sum, ENOUGH)
                              : max(unsigned(min(float(sum) / sampled * entries, float(ENOUGH))), LONG);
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

struct Verdict {
    unsigned char bin;
    bool repeats;
};

/* A row's size is its products when counting, and its results when filling. A long row of A counts too, since a team
 * of lanes would take its entries one by one. The whole warp calls this. */
DEVICE Verdict judge_row(const sparse_work &work, unsigned row, int period, Team team)
{
    const bool inside = row < work.m;
    const Span a = inside ? entries_of(work.terms[0], row) : Span{};
    const unsigned entries = a.end - a.begin + work.term_count - 1;
    const unsigned results = inside && work.filling ? work.c.row_ptr[row + 1] - work.c.row_ptr[row] : 0;
    bool repeats = share_repeats(work.terms[0].left, work.m, row, period, team);
    unsigned products = 0;
    if (period || !work.filling)
        products = count_products(work.terms[0], a, team, period ? work.buffer.repeats : nullptr, repeats);
    if (inside && work.term_count > 1) {
        const Span d = span_of(work.terms[1].right, row);
        products += d.end - d.begin;
        repeats &= share_repeats(work.terms[1].right, work.m, row, period, team);
    }
    repeats = team.all(repeats) && suits_run(entries, products, results);

    int bin = min(32 - __clz(max(max(work.filling ? results : products, entries / 2), 2U) - 1), RUN_BIN - 1);
    if (!work.filling && work.term_count == 1 && entries <= MERGE_WAYS && bin <= MERGE_BITS)
        bin = MERGE_BIN;
    return {(unsigned char)bin, repeats};
}

/* A block takes row_count rows, and no run leaves them. */
KERNEL __launch_bounds__(BIN_THREADS) sparse_take_census(const __grid_constant__ sparse_work work)
{
    __shared__ int counts[BINS];
    __shared__ Verdict verdicts[BIN_THREADS];
    census &totals = *work.buffer.census;
    const unsigned t = threadIdx.x, first = blockIdx.x * work.row_count;
    if (t < BINS)
        counts[t] = 0;
    enter_kernel();

    const int period = totals.period;
    const Team team(work.lanes);
    int disorder = 0, total = 0;
    for (int term = 0; term < work.term_count; term++)
        disorder += count_disorder(work.terms[term].right, term ? work.m : work.k);
    for (unsigned i = team.index; i < work.row_count; i += team.count)
        if (const Verdict verdict = judge_row(work, first + i, period, team); team.lane == 0)
            verdicts[i] = verdict;
    block_scan(disorder, total);

    /* Fewer than three rows do not repay a run's set-up. */
    auto follows = [&](int steps) {
        const int i = t + steps * period;
        return i >= period && i < work.row_count && verdicts[i].repeats;
    };
    int bin = NONE;
    if (t < work.row_count && first + t < work.m) {
        const bool in_run = follows(0) && (follows(-1) ? follows(-2) || follows(1) : follows(1) && follows(2));
        bin = !in_run ? verdicts[t].bin : follows(-1) ? IN_RUN : RUN_BIN;
        work.buffer.bins[first + t] = bin;
    }
    if (bin == RUN_BIN && work.filling) {
        const Span a = span_of(work.terms[0].left, first + t), c = span_of(work.c, first + t);
        atomicMax(&totals.run_bytes, run_bytes(a.end - a.begin + work.term_count - 1, c.end - c.begin));
    }
    enlist(counts, bin == IN_RUN ? NONE : bin);
    __syncthreads();
    if (t < BINS && counts[t])
        atomicAdd(totals.rows + t, counts[t]);
    if (t == 0 && total)
        atomicAdd(&totals.disorder, total);
}

KERNEL __launch_bounds__(1024) sparse_list_rows(const __grid_constant__ sparse_work work)
{
    __shared__ int counts[BINS], starts[BINS];
    const unsigned row = blockIdx.x * blockDim.x + threadIdx.x, t = threadIdx.x;
    if (t < BINS)
        counts[t] = 0;
    __syncthreads();
    enter_kernel();
    if (blockIdx.x == 0 && t < offsetof(census, nnz) / sizeof(int))
        ((int *)work.report)[t] = ((const int *)work.buffer.census)[t];
    const int marked = row < work.m ? work.buffer.bins[row] : IN_RUN;
    const int bin = marked == IN_RUN ? NONE : marked, place = enlist(counts, bin);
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

/* Counting leaves each row's size in its own row pointer. Each block of these two has row_count of them; the last
 * needs no sum beforehand. */
KERNEL __launch_bounds__(1024) sparse_sum_sizes(const __grid_constant__ sparse_work work)
{
    enter_kernel();
    long long sum = 0, total = 0;
    for (unsigned i = threadIdx.x; i < work.row_count; i += blockDim.x)
        sum += work.c.row_ptr[blockIdx.x * work.row_count + i];
    block_scan(sum, total);
    if (threadIdx.x == 0)
        work.buffer.part_nnz[blockIdx.x] = total;
}

KERNEL __launch_bounds__(1024) sparse_scan_sizes(const __grid_constant__ sparse_work work)
{
    enter_kernel();
    long long start = 0, total = 0;
    block_scan<long long>(threadIdx.x < blockIdx.x ? work.buffer.part_nnz[threadIdx.x] : 0, start);
    for (unsigned i = threadIdx.x, row = blockIdx.x * work.row_count + i; i < work.row_count;
         i += blockDim.x, row += blockDim.x, start += total) {
        const long long size = row < work.m ? work.c.row_ptr[row] : 0, before = start + block_scan(size, total);
        if (row < work.m)
            work.c.row_ptr[row] = int(work.c.base + before);
        if (row == work.m - 1) {
            work.c.row_ptr[work.m] = int(work.c.base + before + size);
            work.report->nnz = before + size;
        }
    }
}

#endif
