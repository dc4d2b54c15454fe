/* The panels of LU and QR, and exchanges of rows. */
#include "cuda/kernels/solve.h"
#include "cuda/kernels/tally.cuh"

namespace
{

DEVICE void report_zero(const lu_panel &p, int64_t member, int first_zero)
{
    if (!p.first || !p.info[member])
        p.info[member] = first_zero ? p.first + first_zero : 0;
}

/* The greatest of a team's keys. */
template <int LANES> DEVICE unsigned team_max(unsigned key)
{
    UNROLL (stage, 4)
        if (1 << stage < LANES && LANES < 32)
            key = max(key, __shfl_xor_sync(ALL_LANES, key, 1 << stage));
    return LANES == 32 ? __reduce_max_sync(ALL_LANES, key) : key;
}

/* Of the candidates with the largest magnitude, the least `label`. The bits of a magnitude are in its order. */
template <int LANES, class R> DEVICE unsigned choose_pivot(bool is_candidate, R size, unsigned label)
{
    if constexpr (sizeof(R) == 8) {
        const unsigned high = is_candidate ? __double2hiint(size) : 0;
        is_candidate &= high == team_max<LANES>(high);
    }
    const unsigned low = !is_candidate ? 0 : sizeof(R) == 8 ? __double2loint(size) : __float_as_uint(size);
    is_candidate &= low == team_max<LANES>(low);
    return ~team_max<LANES>(is_candidate ? ~label : 0);
}

/* The row that a step has chosen: where it was, and its elements. */
template <class T, int N> struct PivotOfLanes {
    const T (&row)[N];
    int from, lane;

    DEVICE PivotOfLanes(const T (&row)[N], int j, bool is_candidate, int place) : row(row)
    {
        const unsigned chosen = choose_pivot<N>(is_candidate, magnitude(row[j]), place * 32 + lane_index());
        from = chosen / 32, lane = chosen % 32;
    }
    DEVICE T operator[](int c) const { return from_lane(row[c], lane); }
};

template <class T, int N> struct PivotOfWarps {
    struct Offer {
        T row[N];
        int place; /* negative if the warp has no candidate */
    };
    const T *row;
    int from;

    DEVICE PivotOfWarps(const T (&own)[N], int j, bool is_candidate, int place)
    {
        Offer *offers = shared_as<Offer>() + j % 2 * (PANEL_THREADS / 32), &mine = offers[threadIdx.x / 32];
        const int best = choose_pivot<32>(is_candidate, magnitude(own[j]), place);
        if (place == best)
            UNROLL (c, N)
                if (c >= j)
                    mine.row[c] = own[c];
        mine.place = best;
        __syncthreads();
        const int warp = min(lane_index(), blockDim.x / 32 - 1), offered = offers[warp].place;
        const unsigned chosen = choose_pivot<32>(offered >= 0, magnitude(offers[warp].row[j]), offered * 32 + warp);
        from = chosen / 32, row = offers[chosen % 32].row;
    }
    DEVICE T operator[](int c) const { return row[c]; }
};

/* A team takes a member, each thread with a row in registers. Rows stay in their threads, and only learn their new
 * places. The team is N lanes, or a block. */
template <class T, int N, bool BY_BLOCK> DEVICE void factor_in_registers(const lu_panel &p)
{
    using Pivot = std::conditional_t<BY_BLOCK, PivotOfWarps<T, N>, PivotOfLanes<T, N>>;
    const int64_t team = BY_BLOCK ? blockIdx.x : (int64_t(blockIdx.x) * SMALL_THREADS + threadIdx.x) / N;
    const int64_t member = min(team, p.batch - 1);
    const int own = BY_BLOCK ? threadIdx.x : threadIdx.x % N, m = p.m, n = p.n;
    T row[N], *a = address_of<T>(p.a, member, p.first, p.first);
    UNROLL (j, N)
        row[j] = load_or_zero(own < m && j < n, a + own + j * p.a.col_stride);

    int place = own, exchanged = own, first_zero = 0;
    UNROLL (j, N) {
        if (j >= n)
            continue;
        const Pivot top(row, j, p.pivots.base ? place >= j && own < m : own == j, place);
        const int from = top.from;
        exchanged = own == j ? from : exchanged;
        place = place == from ? j : place == j ? from : place;

        const T pivot = top[j];
        first_zero = !first_zero && pivot == 0 ? j + 1 : first_zero;
        if (place > j && pivot != 0)
            row[j] = quotient(row[j], pivot);
        UNROLL (c, N)
            if (c > j)
                if (const T u = top[c]; place > j)
                    row[c] = plus_product(row[c], -row[j], u);
    }

    if (team >= p.batch)
        return;
    UNROLL (j, N)
        store_if(own < m && j < n, a + place + j * p.a.col_stride, row[j]);
    if (p.pivots.base && own < n)
        *address_of<int>(p.pivots, member, p.first + own) = p.first + exchanged + 1;
    if (own == 0)
        report_zero(p, member, first_zero);
}

/* A block takes a member, and a thread the same rows throughout. */
template <class T> DEVICE void factor_panel(const lu_panel &p)
{
    T *a = address_of<T>(p.a, blockIdx.x, p.first, p.first), *top = shared_as<T>();
    const int64_t ld = p.a.col_stride;
    int first_zero = 0;
    for (int j = 0; j < p.n; j++) {
        tally best = {-1, 0, 0, j};
        for (int64_t i = threadIdx.x; p.pivots.base && i < p.m; i += blockDim.x)
            if (const double size = magnitude(load_or_zero(i >= j, a + i + j * ld)); i >= j && size > best.re)
                best = {size, 0, 0, i};
        const int64_t row = across_team(REDUCE_LARGEST, best, blockDim.x).index;
        __syncthreads();
        if (threadIdx.x < p.n) {
            T *here = a + j + threadIdx.x * ld, *there = a + row + threadIdx.x * ld;
            const T displaced = load_or_zero(true, here);
            top[threadIdx.x] = load_or_zero(true, there);
            store_if(true, here, top[threadIdx.x]);
            store_if(true, there, displaced);
        }
        if (threadIdx.x == 0 && p.pivots.base)
            *address_of<int>(p.pivots, blockIdx.x, p.first + j) = p.first + row + 1;
        __syncthreads();

        first_zero = !first_zero && top[j] == 0 ? j + 1 : first_zero;
        for (int64_t i = threadIdx.x; i < p.m; i += blockDim.x) {
            const T head = load_or_zero(i > j, a + i + j * ld), factor = top[j] == 0 ? head : quotient(head, top[j]);
            for (int first = j + 1; i > j && first < p.n; first += 8) {
                T rest[8];
                UNROLL (c, 8)
                    rest[c] = load_or_zero(first + c < p.n, a + i + (first + c) * ld);
                UNROLL (c, 8)
                    store_if(first + c < p.n, a + i + (first + c) * ld,
                             plus_product(rest[c], -factor, top[(first + c) % SMALL_ORDER]));
            }
            store_if(i > j, a + i + j * ld, factor);
        }
    }
    if (threadIdx.x == 0)
        report_zero(p, blockIdx.x, first_zero);
}

/* A warp takes SWAP_COLS columns, and 16 exchanges at a time. Each lane follows one of their rows back to where its
 * value comes from, so that all can move at once. */
template <class T> DEVICE void swap_rows(const row_swaps &p)
{
    const int64_t groups = (p.cols - 1) / SWAP_COLS + 1,
                  index = int64_t(blockIdx.x) * (SMALL_THREADS / 32) + warp_index();
    const int64_t member = index / groups, left = index % groups * SWAP_COLS;
    if (member >= p.batch)
        return;
    T *a = address_of<T>(p.a, member, 0, left);
    const int *pivots = address_of<int>(p.pivots, member, 0), lane = lane_index();
    for (int64_t done = 0; done < p.count; done += 16) {
        const int64_t turn = done + lane % 16;
        const int row = turn < p.count ? p.first + (p.backward ? p.count - 1 - turn : turn) : -1;
        const int to = lane < 16 || row < 0 ? row : __ldg(pivots + row) - 1;
        int from = to;
        UNROLL (t, 16) {
            const int one = from_lane(to, 15 - t), other = from_lane(to, 31 - t);
            from = from == one ? other : from == other ? one : from;
        }
        T values[SWAP_COLS];
        UNROLL (c, SWAP_COLS)
            values[c] = load_or_zero(from != to && left + c < p.cols, a + from * p.a.row_stride + c * p.a.col_stride);
        __syncwarp();
        UNROLL (c, SWAP_COLS)
            store_if(from != to && left + c < p.cols, a + to * p.a.row_stride + c * p.a.col_stride, values[c]);
        __syncwarp();
    }
}

/* A block takes a member. All its threads make a reflector, and then each warp applies it to some columns. */
template <class T> DEVICE void reflect_panel(const qr_panel &p)
{
    T *a = address_of<T>(p.a, blockIdx.x, 0);
    for (int64_t j = 0; j < min(p.m, p.n); j++) {
        T *v = a + j * p.a.col_stride;
        const T head = load_or_zero(true, v + j);
        Squares<RealOf<T>> squares;
        for (int64_t i = j + 1 + threadIdx.x; i < p.m; i += blockDim.x)
            squares.add(load_or_zero(true, v + i));
        const reflector h = reflector_of(real_of(head), imaginary_of(head),
                                         norm_of(across_team(REDUCE_NORM, squares.total(), blockDim.x)));
        const T tau = from_parts<T>(h.tau_re, h.tau_im), divisor = from_parts<T>(h.divisor_re, h.divisor_im);
        for (int64_t i = j + threadIdx.x; tau != 0 && i < p.m; i += blockDim.x)
            store_if(true, v + i, i == j ? from_parts<T>(h.beta, 0) : quotient(load_or_zero(true, v + i), divisor));
        store_if(threadIdx.x == 0, address_of<T>(p.tau, blockIdx.x, j), tau);
        __syncthreads();

        auto element = [&](int64_t i) { return i == j ? from_real<T>(1) : load_or_zero(i != j, v + i); };
        for (int64_t c = j + 1 + warp_index(); tau != 0 && c < p.n; c += blockDim.x / 32) {
            T *column = a + c * p.a.col_stride, dot = {};
#pragma unroll 4
            for (int64_t i = j + lane_index(); i < p.m; i += 32)
                dot = plus_product(dot, conjugate_if(true, element(i)), load_or_zero(true, column + i));
            const T change = -conjugate_if(true, tau) * team_sum(dot);
            for (int64_t first = j + lane_index(); first < p.m; first += 4 * 32) {
                T results[4];
                UNROLL (u, 4)
                    results[u] = plus_product(load_or_zero(first + 32 * u < p.m, column + first + 32 * u),
                                              element(min(first + 32 * u, p.m - 1)), change);
                UNROLL (u, 4)
                    store_if(first + 32 * u < p.m, column + first + 32 * u, results[u]);
            }
        }
        __syncthreads();
    }
}

// clang-format off
#define NAME_SMALL(order) template <class T> DEVICE void factor_small_##order(const lu_panel &p) { factor_in_registers<T, order, false>(p); }
EACH_SMALL_ORDER(NAME_SMALL)
template <class T> DEVICE void factor_middling(const lu_panel &p) { factor_in_registers<T, MIDDLING_COLS, true>(p); }

} // namespace

#define DEFINE(...) DEFINE_KERNEL(factor_panel, PANEL_THREADS, lu_panel, __VA_ARGS__) DEFINE_KERNEL(factor_middling, PANEL_THREADS, lu_panel, __VA_ARGS__) \
    DEFINE_KERNEL(swap_rows, SMALL_THREADS, row_swaps, __VA_ARGS__) DEFINE_KERNEL(reflect_panel, PANEL_THREADS, qr_panel, __VA_ARGS__) \
    DEFINE_KERNEL(factor_small_4, SMALL_THREADS, lu_panel, __VA_ARGS__) DEFINE_KERNEL(factor_small_8, SMALL_THREADS, lu_panel, __VA_ARGS__) \
    DEFINE_KERNEL(factor_small_16, SMALL_THREADS, lu_panel, __VA_ARGS__) DEFINE_KERNEL(factor_small_32, SMALL_THREADS, lu_panel, __VA_ARGS__)
EACH_BLAS_TYPE(DEFINE)
// clang-format on
