/* Sweeps in one kernel, with no barrier between levels: a row polls for the results that it needs. Blocks take rows in
 * the order in which they start, so none waits for one that has yet to. No lane ever blocks, since the row that it
 * needs may belong to its own warp. Solves and factorisations go through the rows sorted by level. */
#include "cuda/kernels/elements.cuh"
#include "cuda/kernels/handover.cuh"
#include "cuda/kernels/sparse_work.h"
#include "cuda/kernels/teams.cuh"

namespace
{

constexpr int AHEAD = 4;

struct Span {
    int first, end;
    DEVICE int size() const { return end - first; }
};

DEVICE int64_t take_ticket(const sweep_work &work)
{
    __shared__ unsigned ticket;
    if (threadIdx.x == 0)
        ticket = atomicAdd(work.ticket, 1) + 1;
    __syncthreads();
    return ticket;
}

struct Row {
    Span lower = {}, diagonal = {}, upper = {};

    DEVICE Row(const sweep &p, bool exists, int row)
    {
        if (!exists)
            return;
        const int end = p.a.row_ptr[row + 1] - p.a.base;
        diagonal.first = diagonal.end = p.diagonal[row];
        while (diagonal.end < end && p.a.col[diagonal.end] == row + p.a.base)
            diagonal.end++;
        lower = {p.a.row_ptr[row] - p.a.base, diagonal.first}, upper = {diagonal.end, end};
    }
};

/* A lane's next few entries of a triangle, the farthest from the diagonal first. */
struct Batch {
    int entries[AHEAD], cols[AHEAD]; /* negative past the end */

    DEVICE Batch(const sweep &p, Span span, int done, int step)
    {
        UNROLL (u, AHEAD) {
            const int turn = done + u * step;
            entries[u] = p.upper ? span.end - 1 - turn : span.first + turn;
            cols[u] = turn < span.size() ? p.a.col[entries[u]] - p.a.base : -1;
        }
    }
};

/* A row's level is one more than the highest that it needs. With a lane for each row, those that a warp has itself are
 * settled by shuffles, since a grid's rows each need the one before. */
DEVICE void find_levels(const sweep_work &work)
{
    constexpr unsigned UNKNOWN = 1U << 31;
    const sweep &p = work.p;
    const Team team(work.lanes);
    const int64_t place = take_ticket(work) * team.count + team.index;
    const int row = p.upper ? p.n - 1 - place : place;
    const Row parts(p, place < p.n, row);
    Span span = p.upper ? parts.upper : parts.lower;
    volatile unsigned *levels = (unsigned *)work.results;

    unsigned near = 0;
    while (team.lanes == 1 && span.size()) {
        const int distance = abs(p.a.col[p.upper ? span.first : span.end - 1] - p.a.base - row);
        if (distance > lane_index())
            break;
        near |= 1U << (lane_index() - distance);
        p.upper ? span.first++ : span.end--;
    }
    const unsigned needed = __reduce_or_sync(ALL_LANES, near);
    unsigned level = 0;
    int done = team.lane;
    bool was_ready = false, is_written = place >= p.n;
    for (Batch batch(p, span, done, team.lanes); !__all_sync(ALL_LANES, is_written);) {
        unsigned highest = 0;
        UNROLL (u, AHEAD)
            highest = max(highest, batch.cols[u] >= 0 ? levels[batch.cols[u]] : 0);
        if (highest < UNKNOWN && done < span.size()) {
            level = max(level, highest + 1);
            batch = Batch(p, span, done += AHEAD * team.lanes, team.lanes);
        }
        const bool is_ready = team.all(done >= span.size());
        if (!__any_sync(ALL_LANES, is_ready && !was_ready))
            continue;
        was_ready = is_ready;
        unsigned own = !is_ready ? UNKNOWN : team.lanes == 1 ? level : __reduce_max_sync(ALL_LANES, level);
        UNROLL (lane, needed ? 31 : 0)
            if (const unsigned other = from_lane(own, lane); near >> lane & 1)
                own = max(own, other + 1);
        if (own < UNKNOWN && !is_written && team.lane == 0)
            levels[row] = own;
        is_written |= own < UNKNOWN;
    }
}

/* The row that a row needs last, or -1. */
DEVICE int nearest_need(const sweep &p, int row)
{
    const Row parts(p, true, row);
    const Span span = p.upper ? parts.upper : parts.lower;
    return span.size() ? p.a.col[p.upper ? span.first : span.end - 1] - p.a.base : -1;
}

/* A warp whose turn is far off would slow the others by polling for all that it needs. So it first dozes until a row a
 * few levels before its first is done. Factorisations do not: most of a row's work can be done long before its turn. */
template <class T> DEVICE void await_turn(const sweep &p, const T *unknowns, bool exists, int row)
{
    constexpr int LEVELS_AHEAD = 3, NAP_NANOSECONDS = 100;
    if (lane_index() == 0 && exists) {
        int awaited = -1;
        for (int level = 0; level < LEVELS_AHEAD; level++) {
            row = nearest_need(p, row);
            if (row < 0 || !is_pending(peek(unknowns + row * p.rhs)))
                break;
            awaited = level == LEVELS_AHEAD - 1 ? row : -1;
        }
        while (awaited >= 0 && is_pending(peek(unknowns + awaited * p.rhs)))
            __nanosleep(NAP_NANOSECONDS);
    }
    __syncwarp();
}

DEVICE void report_zero(const sweep &p, int row)
{
    if (p.zero_pivot && row < *(volatile unsigned *)p.zero_pivot)
        atomicMin(p.zero_pivot, row);
}

/* A team takes one unknown. */
template <class T> DEVICE void solve_rows(const sweep_work &work)
{
    const sweep &p = work.p;
    const Team team(work.lanes);
    const int64_t index = take_ticket(work) * team.count + team.index, place = p.rhs == 1 ? index : index / p.rhs,
                  col = index - place * p.rhs;
    bool is_written = place >= p.n;
    const int row = is_written ? 0 : p.order[place];
    const Row parts(p, !is_written, row);
    const Span span = p.upper ? parts.upper : parts.lower;
    const T *values = (const T *)p.a.values;
    T *unknowns = (T *)work.results + col, pivot = {}, as[AHEAD];

    for (int i = parts.diagonal.first; i < parts.diagonal.end; i++)
        pivot = pivot + load_or_zero(true, values + i);
    if (!is_written && !p.unit && pivot == 0)
        report_zero(p, row);
    const T one = from_real<T>(1),
            factor = p.unit || pivot == 0 ? one : quotient(one, conjugate_if(p.conjugate, pivot));
    T sum = scaled(value_of<T>(p.alpha), conjugate_if(p.b.conjugate, load_or_zero(!is_written && team.lane == 0,
                                                                                  address_of<T>(p.b, 0, row, col))));

    int done = team.lane;
    Batch batch(p, span, done, team.lanes);
    auto load_values = [&] {
        UNROLL (u, AHEAD)
            as[u] = -conjugate_if(p.conjugate, load_or_zero(batch.cols[u] >= 0, values + batch.entries[u]));
    };
    load_values();
    await_turn(p, unknowns, !is_written, row);
    while (!__all_sync(ALL_LANES, is_written)) {
        T xs[AHEAD];
        bool waits = done >= span.size();
        UNROLL (u, AHEAD)
            xs[u] = batch.cols[u] >= 0 ? peek(unknowns + batch.cols[u] * p.rhs) : from_real<T>(0);
        UNROLL (u, AHEAD)
            waits |= is_pending(xs[u]);
        if (!waits) {
            UNROLL (u, AHEAD)
                sum = plus_product(sum, as[u], xs[u]);
            batch = Batch(p, span, done += AHEAD * team.lanes, team.lanes);
            load_values();
        }
        const bool finishes = team.all(done >= span.size()) && !is_written;
        if (!__any_sync(ALL_LANES, finishes))
            continue;
        const T x = team_sum(sum, team.lanes) * factor;
        if (finishes && team.lane == 0) {
            hand_over(unknowns + row * p.rhs, x);
            store_if(true, address_of<T>(p.x, 0, row, col), x);
        }
        is_written |= finishes;
    }
}

/* Where two sorted spans have a column in common. Lanes go through the shorter one, and search the other. */
struct Meeting {
    Span own, other;
    int turn, i, j; /* i is negative if this turn has no match */

    DEVICE bool find(const int *cols)
    {
        const bool by_own = own.size() <= other.size();
        const Span walked = by_own ? own : other, searched = by_own ? other : own;
        i = -1;
        if (turn >= walked.size())
            return false;
        const int from = walked.first + turn, at = first_at_least(cols, searched.first, searched.end - 1, cols[from]);
        if (cols[at] == cols[from])
            i = by_own ? from : at, j = by_own ? at : from;
        return true;
    }
};

template <class R> DEVICE R modulus(R x) { return fabs(x); }
template <class R> DEVICE R modulus(Complex<R> x) { return hypot(x.re, x.im); }

/* A team takes a row, and its entries left of the diagonal in turn. It finds their first matches before it waits. The
 * values bypass the L1 cache, and a row's pivot is handed over only after them. */
template <class T, bool IS_LU> DEVICE void factor_rows(const sweep_work &work)
{
    const sweep &p = work.p;
    const Team team(work.lanes);
    const int64_t place = take_ticket(work) * team.count + team.index;
    bool is_written = place >= p.n;
    const int row = is_written ? 0 : p.order[place];
    const Row parts(p, !is_written, row);
    T *values = (T *)p.a.values, *pivots = (T *)work.results, squares = {};
    int entry = parts.lower.first, k = 0;
    Meeting m = {};
    auto look_ahead = [&] {
        if (entry >= parts.lower.end)
            return;
        k = p.a.col[entry] - p.a.base;
        const Row other(p, true, k);
        m = {IS_LU ? Span{entry + 1, parts.upper.end} : Span{parts.lower.first, entry},
             IS_LU ? other.upper : other.lower, int(team.lane)};
        m.find(p.a.col);
    };

    for (look_ahead(); !__all_sync(ALL_LANES, is_written);) {
        const bool has_more = entry < parts.lower.end;
        const T pivot = has_more ? peek(pivots + k) : from_real<T>(1);
        const bool steps = team.all(has_more && !is_pending(pivot));
        if (__any_sync(ALL_LANES, steps)) {
            T l = steps ? peek(values + entry) : from_real<T>(0), sum = {};
            for (bool goes_on = steps; goes_on; m.turn += team.lanes, goes_on = m.find(p.a.col)) {
                if (m.i < 0)
                    continue;
                const T x = peek(values + m.i), y = peek(values + m.j);
                if (IS_LU)
                    poke(values + m.i, plus_product(x, -quotient(l, pivot), y));
                else
                    sum = plus_product(sum, -x, conjugate_if(true, y));
            }
            l = quotient(IS_LU ? l : l + team_sum(sum, team.lanes), pivot);
            __syncwarp();
            if (steps) {
                if (team.lane == 0)
                    poke(values + entry, l);
                squares = plus_product(squares, l, conjugate_if(true, l));
                entry++;
                look_ahead();
            }
            __syncwarp();
        }
        const bool finishes = entry == parts.lower.end && !is_written;
        if (!__any_sync(ALL_LANES, finishes))
            continue;
        const bool has_pivot = finishes && parts.diagonal.size();
        T own = has_pivot ? peek(values + parts.diagonal.first) : from_real<T>(0);
        __threadfence();
        __syncwarp();
        if (has_pivot && !IS_LU)
            own = from_real<T>(sqrt(modulus(own + -from_real<T>(real_of(squares)))));
        else if (has_pivot && p.boosts && modulus(own) <= resolved(&p.tolerance, 0).re)
            own = value_of<T>(p.boost);
        if (finishes && team.lane == 0) {
            hand_over(pivots + row, own == 0 ? from_real<T>(1) : own);
            store_if(has_pivot, values + parts.diagonal.first, own);
            if (own == 0)
                report_zero(p, row);
        }
        is_written |= finishes;
    }
}

template <class T> DEVICE void factor_lu(const sweep_work &work) { factor_rows<T, true>(work); }
template <class T> DEVICE void factor_cholesky(const sweep_work &work) { factor_rows<T, false>(work); }

} // namespace

KERNEL __launch_bounds__(SWEEP_THREADS) level_rows(const __grid_constant__ sweep_work work)
{
    enter_kernel();
    find_levels(work);
}

// clang-format off
#define DEFINE(...) DEFINE_KERNEL(solve_rows, SWEEP_THREADS, sweep_work, __VA_ARGS__) DEFINE_KERNEL(factor_lu, SWEEP_THREADS, sweep_work, __VA_ARGS__) \
    DEFINE_KERNEL(factor_cholesky, SWEEP_THREADS, sweep_work, __VA_ARGS__)
EACH_BLAS_TYPE(DEFINE)
// clang-format on
