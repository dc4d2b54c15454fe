/* Reductions and matrix-vector products. Sums go in an order that the problem fixes, with no atomics. */
#include "cuda/kernels/sums.h"
#include "cuda/kernels/tally.cuh"

namespace
{

/* The thread's share of a member: visit(index, x, y), with several loads in flight. */
template <class T, bool PAIRS, class Visit>
DEVICE void each_element(const reduction &r, int64_t member, int64_t first, int64_t step, Visit visit)
{
    constexpr int AHEAD = sizeof(T) <= 4 ? 8 : 4;
    const T *x = address_of<T>(r.x, member, first), *y = PAIRS ? address_of<T>(r.y, member, first) : x;
    const int64_t x_step = step * r.x.row_stride, y_step = step * r.y.row_stride;
    ROLLED (int64_t i = first; i < r.n; i += AHEAD * step) {
        Value<T> xs[AHEAD], ys[AHEAD];
        UNROLL (u, AHEAD) {
            xs[u] = load_value(i + u * step < r.n, x);
            ys[u] = PAIRS ? load_value(i + u * step < r.n, y) : xs[u];
            x += x_step, y += y_step;
        }
        UNROLL (u, AHEAD)
            visit(i + u * step, xs[u], ys[u]);
    }
}

template <class T> DEVICE tally tally_of_thread(const reduction &r, int64_t member, int64_t first, int64_t step)
{
    using V = Value<T>;
    using R = RealOf<T>;
    if (r.kind == REDUCE_NORM) {
        Squares<R> squares;
        each_element<T, false>(r, member, first, step, [&](int64_t, V x, V) { squares.add(x); });
        return squares.total();
    }
    if (r.kind == REDUCE_MAGNITUDES) {
        R sum = 0;
        each_element<T, false>(r, member, first, step, [&](int64_t, V x, V) { sum += magnitude(x); });
        return {sum};
    }
    if (finds_index(r.kind)) {
        R best = -INFINITY;
        int64_t index = 0;
        each_element<T, false>(r, member, first, step, [&](int64_t i, V x, V) {
            const R key = r.kind == REDUCE_LARGEST ? magnitude(x) : r.kind == REDUCE_LEAST ? -magnitude(x) : x == 0;
            if (key > best && i < r.n)
                best = key, index = i;
        });
        return {best, 0, 0, index};
    }
    if constexpr (sizeof(T) == 4) {
        double sum = 0;
        if (r.result_type == ELEMENT_F64) {
            each_element<T, true>(r, member, first, step, [&](int64_t, double x, double y) { sum = fma(x, y, sum); });
            return {sum};
        }
    }
    V sum = {};
    each_element<T, true>(r, member, first, step,
                          [&](int64_t, V x, V y) { sum = plus_product(sum, conjugate_if(r.x.conjugate, x), y); });
    return {real_of(sum), imaginary_of(sum)};
}

/* The parts of a member take turns along it. */
template <class T> DEVICE void reduce(const reduce_work &work)
{
    const reduction &r = work.r;
    const unsigned part = blockIdx.x % work.parts, place = threadIdx.x & (work.team - 1);
    const int64_t member = int64_t(blockIdx.x / work.parts) * (SUM_THREADS / work.team) + threadIdx.x / work.team;
    const tally own = tally_of_thread<T>(r, min(member, r.batch - 1), part * work.team + place, work.parts * work.team);
    const tally total = across_team(r.kind, own, work.team);
    if (place == 0 && member < r.batch)
        work.parts > 1 ? void(work.tallies[blockIdx.x] = total) : write_result(&r, member, total);
}

/* Row `output` of op(A) times x, over every `step`th term. */
template <class T>
DEVICE Value<T> sum_terms(const matvec &p, int64_t member, int64_t output, int64_t first, int64_t end, int step)
{
    using V = Value<T>;
    constexpr int AHEAD = sizeof(T) <= 8 ? 8 : 4;
    const T *a = address_of<T>(p.a, member, 0), *x = member_if<T>(p.x.base, p.x, member) + first * p.x.row_stride;
    const int64_t x_step = step * p.x.row_stride, a_step = p.transposed ? step : step * p.a.col_stride;
    V sum = {};
    if (p.shape.banded || !p.x.base) {
#pragma unroll 4
        for (int64_t t = first; t < end; t += step, x += x_step) {
            const int64_t row = p.transposed ? t : output, col = p.transposed ? output : t;
            const V element = element_of(true, a, p.a, p.shape, row, col);
            const bool exists = is_stored(&p.shape, row, col) || (p.shape.mirrored && is_stored(&p.shape, col, row));
            sum = p.x.base ? plus_product(sum, element, load_value(exists, x)) : sum + element;
        }
        return sum;
    }
    a += p.transposed ? first + output * p.a.col_stride : output + first * p.a.col_stride;
    ROLLED (int64_t left = end - first; left > 0; left -= AHEAD * step) {
        const int some = min(left, int64_t(AHEAD) * step);
        V as[AHEAD], xs[AHEAD];
        UNROLL (u, AHEAD) {
            as[u] = load_value(u * step < some, a);
            xs[u] = load_value(u * step < some, x);
            a += a_step, x += x_step;
        }
        UNROLL (u, AHEAD)
            sum = plus_product(sum, conjugate_if(p.a.conjugate, as[u]), xs[u]);
    }
    return sum;
}

/* The outputs of a whole batch lie end to end, and neighbouring threads take whichever index is contiguous in A. */
template <class T> DEVICE void multiply_vector(const matvec_work &work)
{
    using V = Value<T>;
    const matvec &p = work.p;
    const unsigned ways = 1 << work.way_bits, output_bits = 8 - work.way_bits, part = blockIdx.x % work.parts;
    const unsigned way = p.transposed ? threadIdx.x & (ways - 1) : threadIdx.x >> output_bits;
    const unsigned own = p.transposed ? threadIdx.x >> work.way_bits : threadIdx.x & bits_below(output_bits);
    const int64_t index = (int64_t(blockIdx.x / work.parts) << output_bits) + own;
    const Place at = place_in(work.outputs, index);
    const V alpha = value_for<V>(p.alpha, at.member), beta = value_for<V>(p.beta, at.member);

    int64_t first = part * work.part_terms, end = min(first + work.part_terms, work.terms);
    if (const structure &s = p.shape; s.banded) { /* the lanes of a warp start on the same column */
        const int64_t before = s.mirrored ? s.below + s.above : p.transposed ? s.above : s.below;
        first = max(first, (p.transposed || before < 16 ? at.row : at.row & ~31) - before);
        end = min(end, at.row + 1 + (s.mirrored ? before : s.below + s.above - before));
    }
    V sum = alpha != 0 ? sum_terms<T>(p, at.member, at.row, first + way, end, ways) : V{};
    const unsigned shuffled = p.transposed ? min(ways, 32) : 1;
    sum = team_sum(sum, shuffled);
    if (ways > shuffled) {
        shared_as<V>()[threadIdx.x] = sum;
        __syncthreads();
        for (unsigned other = shuffled; way == 0 && other < ways; other += shuffled)
            sum = sum + shared_as<V>()[threadIdx.x + (p.transposed ? other : other << output_bits)];
    }

    if (way || index >= work.outputs.size || (alpha == 0 && beta == 1))
        return;
    if (p.y.type != p.a.type) { /* one of them is 16 bits wide, and the other holds floats */
        char *y = address_in(&p.y, at.member, at.row, part);
        write_scalar(
            p.y.type, y,
            real_of(alpha) * real_of(sum) + (beta != 0 ? real_of(beta) * float(read_scalar(p.y.type, y).re) : 0), 0);
    } else {
        T *y = address_of<T>(p.y, at.member, at.row, part);
        store_if(true, y, T(scaled(alpha, sum) + scaled(beta, load_value(beta != 0, y))));
    }
}

/* Lane l gets the warp's sum of x[l % COUNT]. Each of the first exchanges halves the numbers that a lane holds. */
template <class T, int COUNT> DEVICE T sum_each(T (&x)[COUNT])
{
    UNROLL (stage, 5) {
        const int apart = 1 << stage;
        const bool upper = apart < COUNT && lane_index() & apart;
        UNROLL (i, COUNT)
            if (i % (2 * apart) == 0) {
                const T other = x[apart < COUNT ? i + apart : i];
                x[i] = (upper ? other : x[i]) + from_lane(upper ? x[i] : other, lane_index() ^ apart);
            }
    }
    return x[0];
}

/* A block reads one stored tile of a mirrored matrix, and multiplies by it and by its mirror image. A warp takes 16
 * columns, and a lane 4 rows. */
template <class T> DEVICE void multiply_mirrored(const mirror_work &work)
{
    constexpr int ROWS = MIRROR_TILE / 32, COLS = MIRROR_TILE / (SUM_THREADS / 32), AHEAD = sizeof(T) == 16 ? 2 : 4;
    const matvec &p = work.p;
    const Place tile = place_in(work.tiles, blockIdx.x);
    const int64_t top = tile.row * MIRROR_TILE, left = tile.col * MIRROR_TILE;
    if (!is_stored(&p.shape, top, left))
        return;
    const int rows = min(p.n - top, int64_t(MIRROR_TILE)), cols = min(p.n - left, int64_t(MIRROR_TILE));
    const int warp = warp_index(), lane = lane_index(), triangle = top != left ? WHOLE : p.shape.above ? UPPER : LOWER;
    const T *a = address_of<T>(p.a, tile.member, top + lane), *x = address_of<T>(p.x, tile.member, 0);
    T(*downs)[MIRROR_TILE] = shared_as<T[MIRROR_TILE]>(), *alongs = downs[SUM_THREADS / 32];

    T down[ROWS] = {}, x_rows[ROWS];
    UNROLL (r, ROWS)
        x_rows[r] = load_or_zero(lane + 32 * r < rows, x + (top + lane + 32 * r) * p.x.row_stride);
    ROLLED (int first = warp * COLS; first < (warp + 1) * COLS; first += AHEAD) {
        T as[AHEAD][ROWS], x_cols[AHEAD];
        UNROLL (u, AHEAD) {
            const int64_t col = left + first + u;
            x_cols[u] = load_or_zero(first + u < cols, x + col * p.x.row_stride);
            UNROLL (r, ROWS)
                as[u][r] = load_or_zero(first + u < cols && lane + 32 * r < rows &&
                                            triangle * (lane + 32 * r - first - u) >= 0,
                                        a + col * p.a.col_stride + bend_at(&p.shape, col) + 32 * r);
        }
        T along[AHEAD] = {};
        UNROLL (u, AHEAD) {
            UNROLL (r, ROWS) {
                const bool diagonal = triangle && lane + 32 * r == first + u;
                down[r] = plus_product(down[r], made_real_if(diagonal && p.shape.hermitian, as[u][r]), x_cols[u]);
                along[u] =
                    diagonal ? along[u] : plus_product(along[u], conjugate_if(p.shape.hermitian, as[u][r]), x_rows[r]);
            }
        }
        alongs[first + lane % AHEAD] = sum_each(along);
    }
    UNROLL (r, ROWS)
        downs[warp][lane + 32 * r] = down[r];
    __syncthreads();

    const int i = threadIdx.x % MIRROR_TILE;
    if (threadIdx.x < MIRROR_TILE) {
        T sum = triangle ? alongs[i] : T{};
        UNROLL (w, SUM_THREADS / 32)
            sum = sum + downs[w][i];
        store_if(i < rows, address_of<T>(p.y, tile.member, top + i, tile.col), sum);
    } else {
        store_if(!triangle && i < cols, address_of<T>(p.y, tile.member, left + i, tile.row), alongs[i]);
    }
}

} // namespace

// clang-format off
#define DEFINE(...) DEFINE_KERNEL(reduce, SUM_THREADS, reduce_work, __VA_ARGS__) DEFINE_KERNEL(multiply_vector, SUM_THREADS, matvec_work, __VA_ARGS__)
#define DEFINE_MIRRORED(...) DEFINE_KERNEL(multiply_mirrored, SUM_THREADS, mirror_work, __VA_ARGS__)
EACH_FLOATING_TYPE(DEFINE)
EACH_BLAS_TYPE(DEFINE_MIRRORED)
// clang-format on

/* A block for each member. */
KERNEL __launch_bounds__(SUM_THREADS) combine_tallies(const __grid_constant__ reduce_work work)
{
    enter_kernel();
    tally total = empty_tally(work.r.kind);
    for (int part = threadIdx.x; part < work.parts; part += SUM_THREADS)
        total = combined(work.r.kind, total, work.tallies[blockIdx.x * work.parts + part]);
    if (total = across_team(work.r.kind, total, SUM_THREADS); threadIdx.x == 0)
        write_result(&work.r, blockIdx.x, total);
}
