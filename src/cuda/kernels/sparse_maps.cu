/* The sparse primitives that treat each index, entry or row alone, scans, and sums of matrices. */
#include "cuda/kernels/elements.cuh"
#include "cuda/kernels/entries.cuh"

#include "core/entries.h"

namespace
{

DEVICE int64_t thread_number() { return int64_t(blockIdx.x) * SPARSE_THREADS + threadIdx.x; }

DEVICE int lacked_before(const union_work &work, int entry)
{
    return work.before[entry / 32] + __popc(work.lacked[entry / 32] & bits_below(entry % 32));
}

struct Match {
    int at; /* the first entry of the other row that is not left of this one */
    bool exists;
};

DEVICE Match match_in(const csr &other, int row, int col)
{
    const int end = other.row_ptr[row + 1] - other.base;
    const int at = first_at_least(other.col, other.row_ptr[row] - other.base, end, col + other.base);
    return {at, at < end && other.col[at] == col + other.base};
}

/* The terms of a sum often have one pattern, so the same place in the other row is tried first. */
DEVICE Match match_of(const csr &own, int entry, const csr &other, int row)
{
    const int col = own.col[entry] - own.base;
    const int64_t guess = int64_t(entry) + own.base - own.row_ptr[row] + other.row_ptr[row] - other.base;
    if (guess < other.row_ptr[row + 1] - other.base && other.col[guess] == col + other.base)
        return {int(guess), true};
    return match_in(other, row, col);
}

/* An entry's place is the count of A's entries before it, and of those of B that A lacks. The first blocks take A. */
template <class T> DEVICE void fill_union(const union_work &work)
{
    const sparse_sum &p = work.p;
    const unsigned a_tiles = ceil_div(p.a.nnz, ENTRY_TILE);
    const bool of_a = blockIdx.x < a_tiles;
    const csr &own = of_a ? p.a : p.b, &other = of_a ? p.b : p.a;
    if (p.findings->disorder)
        return;
    const T alpha = value_of<T>(p.alpha), beta = value_of<T>(p.beta);
    each_entry(own, p.rows, blockIdx.x - (of_a ? 0 : a_tiles), [&](int entry, int row, bool exists) {
        if (!exists || (!of_a && !(work.lacked[entry / 32] >> entry % 32 & 1)))
            return;
        const int col = own.col[entry] - own.base;
        const T x = load_or_zero(true, (const T *)own.values + entry);
        const Match match = match_of(own, entry, other, row);
        const T y = load_or_zero(match.exists, (const T *)other.values + match.at),
                term = scaled(of_a ? alpha : beta, x);
        const int to = (of_a ? entry : match.at) + lacked_before(work, of_a ? match.at : entry);
        p.c.col[to] = col + p.c.base;
        store_if(true, (T *)p.c.values + to, match.exists ? term + scaled(beta, y) : term);
    });
}

/* One pass counts every descent. Those from one row to the next are then taken off. */
DEVICE void take_survey(const survey &work, unsigned block, unsigned blocks)
{
    const csr &a = work.a;
    const int64_t thread = block * SPARSE_THREADS + threadIdx.x, apart = blocks * SPARSE_THREADS,
                  nnz = a.row_ptr ? a.row_ptr[work.rows] - a.base : a.nnz;
    int disorder = 0, longest = 0, lacking = 0, total;
#pragma unroll 4
    for (int64_t i = thread + 1; i < nnz; i += apart)
        disorder += a.col[i] - a.col[i - 1] < (a.row_ptr ? 1 : 0);
    for (int64_t row = thread; a.row_ptr && row < work.rows; row += apart) {
        const int first = a.row_ptr[row] - a.base, end = a.row_ptr[row + 1] - a.base;
        disorder -= first > 0 && first < end && a.col[first] <= a.col[first - 1];
        longest = max(longest, end - first);
        if (work.diagonal) {
            const Match diagonal = match_in(a, row, row);
            work.diagonal[row] = diagonal.at;
            lacking = max(lacking, diagonal.exists ? 0 : work.rows - int(row));
        }
    }
    block_scan(disorder, total);
    if (threadIdx.x == 0 && total)
        atomicAdd((unsigned long long *)&work.findings->disorder, int64_t(total));
    longest = __reduce_max_sync(ALL_LANES, longest), lacking = __reduce_max_sync(ALL_LANES, lacking);
    if (lane_index() == 0 && work.diagonal && longest > work.findings->longest)
        atomicMax(&work.findings->longest, longest);
    if (lane_index() == 0 && lacking)
        atomicMax(&work.findings->lacking, lacking);
}

} // namespace

SPARSE_KERNEL(map_indices, index_map)
{
    enter_kernel();
    if (work.kind == INDICES_EXPAND)
        each_entry(work.from, work.sources, work.count, blockIdx.x, [&](int64_t entry, int64_t row, bool exists) {
            if (exists)
                set_index(&work.to, entry, row);
        });
    else if (thread_number() < work.count)
        map_index(&work, thread_number());
}

SPARSE_KERNEL(map_entries, entry_map)
{
    enter_kernel();
    if (thread_number() < work.x.nnz)
        map_entry(work.x.values.type, work.kind, &work, thread_number());
}

KERNEL __launch_bounds__(SCAN_THREADS) sum_parts(const __grid_constant__ scan_work work)
{
    enter_kernel();
    int64_t sum = 0, total;
#pragma unroll 4
    for (int64_t i = threadIdx.x; i < work.part_size; i += SCAN_THREADS)
        sum += index_at(&work.p.from, blockIdx.x * work.part_size + i);
    block_scan(sum, total);
    work.part_sums[blockIdx.x] = total;
}

KERNEL __launch_bounds__(SCAN_THREADS) scan_parts(const __grid_constant__ scan_work work)
{
    constexpr int EACH = SCAN_TILE / SCAN_THREADS;
    enter_kernel();
    const index_scan &p = work.p;
    int64_t before, total;
    block_scan(threadIdx.x < blockIdx.x ? work.part_sums[threadIdx.x] : 0, before);
    for (int64_t tile = blockIdx.x * work.part_size; tile < (blockIdx.x + 1) * work.part_size; tile += SCAN_TILE) {
        const int64_t first = tile + threadIdx.x * EACH;
        int64_t counts[EACH], sum = 0;
        UNROLL (u, EACH)
            sum += counts[u] = first + u < p.count ? index_at(&p.from, first + u) : 0;
        sum = before + block_scan(sum, total);
        before += total;
        UNROLL (u, EACH) {
            if (first + u <= p.count)
                set_index(&p.to, first + u, sum);
            if (first + u == p.count && p.total)
                *p.total = sum;
            sum += counts[u];
        }
    }
}

SPARSE_KERNEL(select_entries, selection_work)
{
    enter_kernel();
    const selection &p = work.p;
    const Team team(work.lanes);
    const int64_t row = int64_t(blockIdx.x) * team.count + team.index;
    if (row >= p.a.rows)
        return;
    int64_t next = p.counts.at ? 0 : index_at(&p.c.starts, row);
    for (int64_t first = first_candidate(&p, row), end = end_of_candidates(&p, row); first < end; first += team.lanes) {
        const bool is_kept = first + team.lane < end && is_selected(&p, row, first + team.lane);
        const unsigned kept = team.lanes == 1 ? is_kept << lane_index() : __ballot_sync(team.members(), is_kept);
        if (is_kept && !p.counts.at)
            keep_candidate(&p, row, first + team.lane, next + __popc(kept & bits_below(lane_index())));
        next += __popc(kept);
    }
    if (p.counts.at && team.lane == 0)
        set_index(&p.counts, row, next);
}

SPARSE_KERNEL(survey_rows, survey)
{
    enter_kernel();
    take_survey(work, blockIdx.x, gridDim.x);
}

SPARSE_KERNEL(mark_union, union_work)
{
    enter_kernel();
    const sparse_sum &p = work.p;
    if (blockIdx.x < 2 * work.surveyors)
        return take_survey({p.rows, blockIdx.x % 2 ? p.a : p.b, nullptr, p.findings}, blockIdx.x / 2, work.surveyors);
    each_entry(p.b, p.rows, blockIdx.x - 2 * work.surveyors, [&](int64_t entry, int row, bool exists) {
        const unsigned lacked = __ballot_sync(ALL_LANES, exists && !match_of(p.b, entry, p.a, row).exists);
        if (lane_index() == 0 && entry <= p.b.nnz) {
            work.lacked[entry / 32] = lacked;
            work.before[entry / 32] = __popc(lacked);
        }
    });
}

SPARSE_KERNEL(count_union, union_work)
{
    enter_kernel();
    const sparse_sum &p = work.p;
    if (const int64_t row = thread_number(); row <= p.rows) {
        const int64_t start = int64_t(p.a.row_ptr[row] - p.a.base) + lacked_before(work, p.b.row_ptr[row] - p.b.base);
        p.c.row_ptr[row] = start + p.c.base;
        if (row == p.rows)
            p.findings->total = start;
    }
}

#define DEFINE(...) DEFINE_KERNEL(fill_union, SPARSE_THREADS, union_work, __VA_ARGS__)
EACH_BLAS_TYPE(DEFINE)
