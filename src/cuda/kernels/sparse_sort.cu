/* Sorts. A thread finds the place of one entry by counting those of its row that come first: one by one in a short run,
 * and by searching where sorted runs merge. A transposition deals the entries out to their columns in any order, and
 * then sorts each column's. */
#include "cuda/kernels/entries.cuh"

#include "core/entries.h"

namespace
{

DEVICE void deliver(const sort_work &work, int to, int key, int entry)
{
    const transposition &t = work.moves;
    const int size = element_size(t.type);
    if (work.p.col)
        work.p.col[to] = key;
    if (work.p.order)
        work.p.order[to] = entry;
    if (t.row)
        t.t.col[to] = t.row[key];
    if (t.t.values)
        move_element(t.type, (char *)t.t.values + int64_t(to) * size, (const char *)t.a.values + int64_t(key) * size);
}

/* Neighbours with one key share an atomic, or a crowded column would take them in turn. */
DEVICE int claim_slot(int *counts, int key, bool exists)
{
    const int lane = lane_index();
    key = exists ? key : -1;
    const unsigned heads = __ballot_sync(ALL_LANES, __shfl_up_sync(ALL_LANES, key, 1) != key) | 1;
    const int head = 31 - __clz(heads & (ALL_LANES >> (31 - lane))), run = __ffsll((heads | 1LL << 32) >> (lane + 1));
    return from_lane(exists && lane == head ? atomicAdd(counts + key, run) : 0, head) + lane - head;
}

/* How many of `count` pairs, in sorted runs, are less than `pair`. A few runs are searched side by side. */
DEVICE int smaller_in(const uint64_t *runs, int64_t count, unsigned width, uint64_t pair)
{
    constexpr int TOGETHER = 2;
    int total = 0;
    ROLLED (; count > 0; count -= TOGETHER * int64_t(width), runs += TOGETHER * int64_t(width)) {
        unsigned before[TOGETHER] = {}, sizes[TOGETHER];
        UNROLL (r, TOGETHER)
            sizes[r] = clamp64(count - r * int64_t(width), 0, width);
        for (unsigned step = width; step; step /= 2) /* the first step tries the whole run */
            UNROLL (r, TOGETHER) {
                const unsigned end = before[r] + step;
                before[r] = runs[end <= sizes[r] ? r * width + end - 1 : 0] < pair && end <= sizes[r] ? end : before[r];
            }
        UNROLL (r, TOGETHER)
            total += before[r];
    }
    return total;
}

} // namespace

SPARSE_KERNEL(rank_entries, sort_work)
{
    enter_kernel();
    const csr &a = work.p.a;
    each_entry(a, work.p.rows, blockIdx.x, [&](int entry, int row, bool exists) {
        if (!exists)
            return;
        const int first = a.row_ptr[row] - a.base, length = a.row_ptr[row + 1] - a.row_ptr[row], key = a.col[entry];
        const int width = work.width, run = first + ((entry - first) & -width),
                  count = min(first + length - run, width);
        int to = run;
#pragma unroll 4
        for (int i = run; i < run + count; i++)
            to += a.col[i] - (i < entry) < key;
        if (length <= width)
            deliver(work, to, key, entry);
        else
            work.to[to] = uint64_t(key) << 32 | entry;
        if (length > width && entry == first && length > *work.longest)
            atomicMax(work.longest, length);
    });
}

SPARSE_KERNEL(merge_entries, sort_work)
{
    enter_kernel();
    const csr &a = work.p.a;
    const int width = work.width, longest = *work.longest;
    for (int64_t tile = blockIdx.x; longest > width && tile * ENTRY_TILE < a.nnz; tile += gridDim.x) {
        each_entry(a, work.p.rows, tile, [&](int entry, int row, bool exists) {
            const int first = a.row_ptr[row] - a.base, length = a.row_ptr[row + 1] - a.row_ptr[row];
            if (!exists || length <= width)
                return;
            const int64_t span = MERGED * work.width, start = (entry - first) & -span,
                          count = min(length - start, span);
            const uint64_t pair = work.from[entry], *runs = work.from + first + start;
            const int to = first + start + smaller_in(runs, count, width, pair);
            if (length <= span)
                deliver(work, to, pair >> 32, int(pair));
            else
                work.to[to] = pair;
        });
    }
}

SPARSE_KERNEL(claim_slots, bucket_work)
{
    enter_kernel();
    const transposition &p = work.p;
    auto claim = [&](int64_t entry, int row, bool exists) {
        const int slot = claim_slot(p.t.row_ptr, exists ? p.a.col[entry] - p.a.base : 0, exists);
        if (exists)
            work.slots[entry] = slot;
        if (exists && p.a.row_ptr)
            work.rows[entry] = row + p.a.base;
    };
    if (p.a.row_ptr)
        each_entry(p.a, p.rows, blockIdx.x, claim);
    else
        UNROLL (u, ENTRIES_EACH) {
            const int64_t entry = int64_t(blockIdx.x) * ENTRY_TILE + u * SPARSE_THREADS + threadIdx.x;
            claim(entry, 0, entry < p.a.nnz);
        }
}

SPARSE_KERNEL(deal_entries, bucket_work)
{
    enter_kernel();
    const transposition &p = work.p;
    if (const int64_t entry = int64_t(blockIdx.x) * SPARSE_THREADS + threadIdx.x; entry < p.a.nnz)
        work.entries[p.t.row_ptr[p.a.col[entry] - p.a.base] - p.a.base + work.slots[entry]] = entry;
}
