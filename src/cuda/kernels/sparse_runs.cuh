/* Runs of a sparse product. On a structured grid or in a band, most rows repeat the row `period` before them, with
 * their columns moved along by as much; the period is the number of unknowns at a node. If a row of A and all the rows
 * that it names repeat, so does the row of C. A run of such rows needs no table and no sort: one map from results to
 * products serves them all, and no index is read again. */
#ifndef OUTCROP_CUDA_SPARSE_RUNS_CUH
#define OUTCROP_CUDA_SPARSE_RUNS_CUH

#include "cuda/kernels/sparse_common.cuh"

constexpr int MOST_PERIOD = 8;
constexpr unsigned char NO_PRODUCT = UCHAR_MAX; /* in the map; a row that repeats is shorter than this */

/* Says whether the lane's share of a row repeats, and ascends. The next row of the run must lie as far ahead in the
 * arrays as the last one lies behind, so that addresses go in even steps. */
DEVICE bool share_repeats(const csr &x, int rows, unsigned row, int period, Team team)
{
    if (period == 0 || row < period || row + period > rows)
        return false;
    const Span own = span_of(x, row), earlier = span_of(x, row - period);
    const unsigned step = own.begin - earlier.begin, later = x.row_ptr[row + period] - x.base;
    if (own.end - earlier.end != step || later - own.begin != step || own.end - own.begin >= NO_PRODUCT)
        return false;
    bool repeats = true;
#pragma unroll 4
    for (unsigned i = own.begin + team.lane; i < own.end; i += team.lanes)
        repeats &= (x.col[i] - x.col[i - step] == period) & (i == own.begin | x.col[i - 1] < x.col[i]);
    return repeats;
}

/* A warp takes a step for each entry and each 32 results, whether they meet or not. */
DEVICE bool suits_run(unsigned entries, unsigned products, unsigned results)
{
    return results <= 4096 && entries * results <= 16 * products && run_bytes(entries, results) <= 72 << 10;
}

/* The period that most of a sample of rows have, or 0 if few have any. Every block finds the same. */
DEVICE int vote_on_period(const csr &x, int rows)
{
    constexpr int SAMPLES = BIN_THREADS / MOST_PERIOD;
    const int candidate = threadIdx.x % MOST_PERIOD + 1;
    const unsigned row = __umulhi((threadIdx.x / MOST_PERIOD + 1) * 0x9e3779b1U, rows);
    Team sparse_look(32);
    sparse_look.lane = 0;
    const bool agrees = share_repeats(x, rows, row, candidate, sparse_look) && x.row_ptr[row] < x.row_ptr[row + 1];
    int period = 0, most = SAMPLES / 4;
    for (int p = 1; p <= MOST_PERIOD; p++) {
        const int votes = __syncthreads_count(agrees && candidate == p);
        period = votes > most ? p : period;
        most = votes > most ? votes + votes / 4 : most; /* a multiple of the period has to be clearly better */
    }
    return period;
}

/* Clears the census, and flags the rows of B that repeat. */
KERNEL __launch_bounds__(BIN_THREADS) sparse_begin_census(const __grid_constant__ sparse_work work)
{
    enter_kernel();
    const csr &b = work.terms[0].right;
    const int period = work.buffer.repeats ? vote_on_period(b, work.k) : 0;
    if (blockIdx.x == 0 && threadIdx.x < sizeof(census) / sizeof(int))
        ((int *)work.buffer.census)[threadIdx.x] = threadIdx.x == offsetof(census, period) / sizeof(int) ? period : 0;

    const Team team(work.lanes);
    for (unsigned first = blockIdx.x * team.count; period && first < work.k; first += gridDim.x * team.count) {
        const unsigned row = first + team.index;
        if (const bool repeats = team.all(share_repeats(b, work.k, row, period, team)); row < work.k && team.lane == 0)
            work.buffer.repeats[row] = repeats;
    }
}

/* By a whole warp. */
DEVICE int run_length(const sparse_work &work, unsigned first)
{
    int length = BIN_THREADS;
    UNROLL (i, BIN_THREADS / 32) {
        const int step = 32 * i + lane_index() + 1;
        const unsigned row = first + step * work.period;
        length = work.buffer.bins[row < work.m ? row : first] == IN_RUN ? length : min(length, step);
    }
    return __reduce_min_sync(ALL_LANES, length);
}

KERNEL __launch_bounds__(128) sparse_count_runs(const __grid_constant__ sparse_work work)
{
    enter_kernel();
    const int first = team_row<32>(work);
    if (first == NONE)
        return;
    const int size = work.c.row_ptr[first - work.period];
    for (int i = lane_index(), length = run_length(work, first); i < length; i += 32)
        work.c.row_ptr[first + i * work.period] = size;
}

/* A block takes a run. A thread gathers one result in each of a few rows, entry by entry. */
template <class T> DEVICE void fill_run(const sparse_work &work)
{
    constexpr int ROWS = 2;
    struct Source { /* the right-hand row of an entry in the run's first row, and the step to that of the next row */
        unsigned begin, end, step;
    };
    enter_kernel();
    const sparse_term &product = work.terms[0], &addend = work.terms[1];
    const int first = work.rows[blockIdx.x], period = work.period, length = run_length(work, first);
    const Span a = span_of(product.left, first), model = span_of(work.c, first - period);
    const unsigned a_step = a.begin - span_of(product.left, first - period).begin;
    const int a_entries = a.end - a.begin, entries = a_entries + work.term_count - 1, results = model.end - model.begin;

    extern __shared__ int4 shared[];
    Source *sources = (Source *)shared;
    int *cols = (int *)(sources + entries);                 /* of the first row */
    unsigned char *map = (unsigned char *)(cols + results); /* [entry][result]: the place in the right-hand row */
    for (int e = threadIdx.x; e < entries; e += blockDim.x) {
        const csr &x = work.terms[e == a_entries].right;
        const int row = e < a_entries ? product.left.col[a.begin + e] - product.left.base : first;
        const Span span = span_of(x, row);
        sources[e] = {span.begin, span.end, span.begin - span_of(x, row - period).begin};
    }
    for (int r = threadIdx.x; r < results; r += blockDim.x)
        cols[r] = work.c.col[model.begin + r] - work.c.base + period;
    for (int i = threadIdx.x; i < entries * results; i += blockDim.x)
        map[i] = NO_PRODUCT;
    __syncthreads();
    for (int e = threadIdx.x / 32; e < entries; e += blockDim.x / 32) {
        const csr &x = work.terms[e == a_entries].right;
        for (unsigned i = sources[e].begin + lane_index(); i < sources[e].end; i += 32) {
            const int col = x.col[i] - x.base;
            map[e * results + last_where(results, [&](int r) { return cols[r] <= col; })] = i - sources[e].begin;
        }
    }
    __syncthreads();

    const T alpha = value_of<T>(product.scalar);
    for (int task = threadIdx.x; task < (length + ROWS - 1) / ROWS * results; task += blockDim.x) {
        const int r = task % results;
        int steps[ROWS];
        unsigned out[ROWS];
        T sums[ROWS] = {};
        UNROLL (u, ROWS) {
            steps[u] = min(task / results * ROWS + u, length - 1);
            out[u] = work.c.row_ptr[first + steps[u] * period] - work.c.base + r;
        }
        auto right = [&](const sparse_term &term, int e, int u) {
            return value_at<T>(term.right.values, sources[e].begin + steps[u] * sources[e].step + map[e * results + r]);
        };
        ROLLED (int e = 0; e < a_entries; e++) {
            T x[ROWS] = {}, y[ROWS] = {}; /* adding zeros is cheaper than a branch around the sums */
            if (map[e * results + r] != NO_PRODUCT)
                UNROLL (u, ROWS) {
                    x[u] = value_at<T>(product.left.values, a.begin + steps[u] * a_step + e);
                    y[u] = right(product, e, u);
                }
            UNROLL (u, ROWS)
                sums[u] = plus_product(sums[u], x[u], y[u]);
        }
        UNROLL (u, ROWS) {
            sums[u] = scaled(alpha, sums[u]);
            if (entries > a_entries && map[a_entries * results + r] != NO_PRODUCT)
                sums[u] = sums[u] + scaled(value_of<T>(addend.scalar), right(addend, a_entries, u));
            __stcs(work.c.col + out[u], cols[r] + steps[u] * period + work.c.base);
            store_if(true, (T *)work.c.values + out[u], sums[u]);
        }
    }
}

#endif
