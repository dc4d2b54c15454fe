/* Triangular solves, all by substitution. In a small one, a thread keeps a column of B in registers. In a middling one,
 * a warp keeps a strip of columns. A large one with few columns is a chain of blocks, each of which waits for the
 * unknowns of those before it. */
#include "cuda/kernels/elements.cuh"
#include "cuda/kernels/handover.cuh"
#include "cuda/kernels/solve.h"

namespace
{

template <class T> DEVICE void stage(T *to, const T *from, bool wanted)
{
    constexpr int SIZE = sizeof(RealOf<T>);
    UNROLL (part, Parts<T>::COUNT)
        copy_to_shared<SIZE>(__cvta_generic_to_shared(to) + part * SIZE, (const char *)from + part * SIZE, wanted);
}

/* The diagonal of `a` holds reciprocals. */
template <bool FORWARD, class T, int N> DEVICE void substitute(T (&x)[N], const T *a, int n, bool unit)
{
    UNROLL (step, N) {
        const int j = FORWARD ? step : N - 1 - step;
        if (j < n) {
            x[j] = unit ? x[j] : x[j] * a[j + j * N];
            UNROLL (i, N)
                if (FORWARD ? i > j : i < j)
                    x[i] = plus_product(x[i], a[i + j * N], -x[j]);
        }
    }
}

/* The row to which the exchanges take the 1 of a column of the identity. */
DEVICE int row_of_one(const view &pivots, int64_t member, int n, int col)
{
    const int *rows = member_if<int>(pivots.base, pivots, member);
    for (int j = 0; rows && j < n; j++)
        col = col == j ? rows[j] - 1 : col == rows[j] - 1 ? j : col;
    return col;
}

template <class T, int N> DEVICE void solve_small(const small_solve_work &work)
{
    constexpr int PITCH = small_matrix_pitch(N, sizeof(T));
    const solve &s = work.s;
    const int64_t first_member = int64_t(blockIdx.x / work.col_blocks) * work.members;
    const int64_t first_col = int64_t(blockIdx.x % work.col_blocks) << work.col_bits;
    const int n = s.n, members = min(s.batch - first_member, int64_t(work.members)), slots = members << work.col_bits;
    const int cols = min(s.rhs - first_col, int64_t(1) << work.col_bits);
    const T alpha = value_for<T>(s.alpha);
    T *matrices = shared_as<T>(), *columns = matrices + work.members * PITCH;

    /* Calls visit(in shared memory, in B, whether it exists) for every element, along B's contiguous index. */
    auto each_of_b = [&](auto visit) {
        const bool by_rows = s.b.row_stride != 1 && cols > 1;
#pragma unroll 4
        for (unsigned e = threadIdx.x; e < slots * N; e += SMALL_THREADS) {
            const unsigned member = e / N >> work.col_bits, within = e - (member * N << work.col_bits);
            const unsigned row = by_rows ? within >> work.col_bits : within % N,
                           col = by_rows ? within & bits_below(work.col_bits) : within / N;
            visit(columns + ((member << work.col_bits) + col) * (N + 1) + row,
                  address_of<T>(s.b, first_member + member, row, first_col + col), row < n && col < cols);
        }
    };
#pragma unroll 4
    for (unsigned e = threadIdx.x; e < members * N * N; e += SMALL_THREADS) {
        const int i = e % N, j = e / N % N, member = e / (N * N);
        const bool wanted = alpha != 0 && i < n && j < n && is_stored(&s.shape, i, j) && !(s.shape.unit && i == j);
        stage(matrices + member * PITCH + (s.transposed ? j + i * N : i + j * N),
              address_of<T>(s.a, first_member + member, i + s.shape.bend * (j * (j + 1) / 2), j), wanted);
    }
    if (!s.inverts)
        each_of_b([&](T *kept, const T *element, bool exists) { stage(kept, element, exists && alpha != 0); });
    PTX("cp.async.wait_all;" ::);
    __syncthreads();

    if (s.inverts && threadIdx.x < members) {
        int info = 0;
        for (int j = n; j > 0; j--)
            info = matrices[threadIdx.x * PITCH + (j - 1) * (N + 1)] == 0 ? j : info;
        s.info[first_member + threadIdx.x] = info;
    }
    if (s.inverts)
        __syncthreads();
    for (unsigned e = threadIdx.x; !s.shape.unit && e < members * N; e += SMALL_THREADS)
        if (T &diagonal = matrices[e / N * PITCH + e % N * (N + 1)]; e % N < n)
            diagonal = quotient(T{1}, diagonal);
    __syncthreads();

    const int member = threadIdx.x >> work.col_bits, col = threadIdx.x & bits_below(work.col_bits);
    if (threadIdx.x < slots && col < cols && alpha != 0) {
        T x[N], *own = columns + threadIdx.x * (N + 1);
        const int one = s.inverts ? row_of_one(s.pivots, first_member + member, n, col) : 0;
        const bool forward = (s.shape.above == 0) != s.transposed;
        UNROLL (i, N) /* conjugating B and X is as good as conjugating A */
            x[i] = s.inverts ? from_real<T>(i == one) : conjugate_if(s.a.conjugate, scaled(alpha, own[i]));
        if (forward || s.inverts)
            substitute<true>(x, matrices + member * PITCH, n, s.shape.unit || s.inverts);
        if (!forward || s.inverts)
            substitute<false>(x, matrices + member * PITCH, n, s.shape.unit);
        UNROLL (i, N)
            own[i] = conjugate_if(s.a.conjugate, x[i]);
    }
    __syncthreads();
    each_of_b([&](const T *kept, T *element, bool exists) { store_if(exists, element, *kept); });
}

/* Rows and columns count in the order of the sweep. The block stages 32 columns of op(A) at a time. */
template <class T> DEVICE void solve_strips(const strip_work &work)
{
    constexpr int TILES = STRIP_ORDER / 32;
    const solve &s = work.s;
    const int n = s.n, lane = lane_index(), pitch = work.rows + 1, reach = min(s.shape.below + s.shape.above, s.n);
    const int64_t member = blockIdx.x / work.col_blocks;
    const int64_t first_col = (int64_t(blockIdx.x % work.col_blocks) * (blockDim.x / 32) + warp_index()) * STRIP_COLS;
    const bool forward = (s.shape.above == 0) != s.transposed;
    const T alpha = value_for<T>(s.alpha), *a = address_of<T>(s.a, member, 0);
    T *b = address_of<T>(s.b, member, 0, first_col), *panel = shared_as<T>(), x[TILES][STRIP_COLS];
    auto index = [&](int i) { return forward ? i : n - 1 - i; };
    auto each_of_b = [&](auto visit) {
        UNROLL (t, TILES)
            UNROLL (c, STRIP_COLS)
                visit(x[t][c], b + index(32 * t + lane) * s.b.row_stride + c * s.b.col_stride,
                      32 * t + lane < n && first_col + c < s.rhs);
    };
    each_of_b([&](T &kept, const T *element, bool exists) { kept = load_or_zero(exists && alpha != 0, element); });
    each_of_b([&](T &kept, const T *, bool) { kept = conjugate_if(s.a.conjugate, scaled(alpha, kept)); });

    UNROLL (t, TILES) {
        const int top = 32 * t;
        if (top >= n || alpha == 0)
            continue;
        __syncthreads();
#pragma unroll 4
        for (unsigned run = threadIdx.x / 32; run < work.rows - top; run += blockDim.x / 32) {
            const int i = s.transposed ? run : run / 32 * 32 + lane, j = s.transposed ? lane : run % 32;
            const int row = index(top + (s.transposed ? j : i)), col = index(top + (s.transposed ? i : j));
            stage(panel + j * pitch + i, a + row + s.shape.bend * (col * (col + 1) / 2) + col * s.a.col_stride,
                  top + i < n && i - j >= s.shape.unit && i - j <= reach);
        }
        PTX("cp.async.wait_all;" ::);
        __syncthreads();
        if (first_col >= s.rhs)
            continue;

        const T factor = s.shape.unit ? from_real<T>(1) : quotient(from_real<T>(1), panel[lane * pitch + lane]);
        UNROLL (c, STRIP_COLS) /* with each row divided first, a step waits only for a shuffle and a product */
            x[t][c] = x[t][c] * factor;
#pragma unroll 4
        for (int j = 0; j < min(32, n - top); j++) {
            T elements[TILES];
            UNROLL (u, TILES)
                elements[u] = u >= t && 32 * u < n ? -panel[j * pitch + 32 * (u - t) + lane] : T{};
            elements[t] = elements[t] * factor;
            UNROLL (c, STRIP_COLS) {
                const T known = from_lane(x[t][c], j), next = plus_product(x[t][c], elements[t], known);
                x[t][c] = lane > j ? next : x[t][c];
                UNROLL (u, TILES)
                    if (u > t && 32 * u < n)
                        x[u][c] = plus_product(x[u][c], elements[u], known);
            }
        }
    }
    each_of_b(
        [&](const T &kept, T *element, bool exists) { store_if(exists, element, conjugate_if(s.a.conjugate, kept)); });
}

/* Blocks take their rows in the order in which they start, so none waits for one that has yet to. The warps take turns
 * at the tiles before the diagonal, and have each in registers by the time its unknowns are ready. */
template <class T> DEVICE void solve_chain(const chain_work &work)
{
    constexpr int WARPS = CHAIN_THREADS / 32;
    __shared__ unsigned ticket;
    const solve &s = work.s;
    if (threadIdx.x == 0)
        ticket = atomicAdd(work.ticket, 1) + 1;
    __syncthreads();
    const unsigned chains = s.rhs * s.batch, chain = ticket % chains, block = ticket / chains,
                   member = chain / unsigned(s.rhs);
    const int lane = lane_index(), warp = warp_index();
    const bool forward = (s.shape.above == 0) != s.transposed;
    const T alpha = value_for<T>(s.alpha), *a = address_of<T>(s.a, member, 0);
    T *x = address_of<T>(s.b, member, 0, chain % unsigned(s.rhs));
    T(*diagonal)[CHAIN_ROWS] = shared_as<T[CHAIN_ROWS]>(), (*sums)[CHAIN_ROWS] = diagonal + CHAIN_ROWS;
    T *unknowns = (T *)work.unknowns + chain * round_up(s.n, CHAIN_ROWS) + lane;

    /* Rows and columns count in the order of the sweep. */
    auto index = [&](int64_t i) { return forward ? i : s.n - 1 - i; };
    const int64_t top = int64_t(block) * CHAIN_ROWS, row = index(top + lane);
    const bool inside = top + lane < s.n;
    auto element = [&](int64_t j) {
        return element_of(inside && j < s.n && alpha != 0, a, s.a, s.shape, s.transposed ? index(j) : row,
                          s.transposed ? row : index(j));
    };
    /* With each row divided first, a step on the diagonal waits only for a shuffle and a product. */
    const T pivot = element(top + lane), factor = inside && alpha != 0 ? quotient(from_real<T>(-1), pivot) : T{};
    UNROLL (u, CHAIN_ROWS / WARPS)
        diagonal[warp + u * WARPS][lane] = element(top + warp + u * WARPS) * factor;
    T sum = warp == 0 ? -scaled(alpha, load_or_zero(inside && alpha != 0, x + row * s.b.row_stride)) : T{};

    const int64_t reach = max(top - s.shape.below - s.shape.above, int64_t(0)) / CHAIN_ROWS;
    ROLLED (int64_t earlier = reach + warp; earlier < block; earlier += WARPS) {
        T tile[CHAIN_ROWS];
        UNROLL (j, CHAIN_ROWS)
            tile[j] = element(earlier * CHAIN_ROWS + j);
        const T known = awaited(unknowns + earlier * CHAIN_ROWS);
        T parts[4] = {sum};
        UNROLL (j, CHAIN_ROWS)
            parts[j % 4] = plus_product(parts[j % 4], tile[j], from_lane(known, j));
        sum = (parts[0] + parts[1]) + (parts[2] + parts[3]);
    }
    sums[warp][lane] = sum;
    __syncthreads();
    if (warp)
        return;

    UNROLL (w, WARPS - 1)
        sum = sum + sums[w + 1][lane];
    sum = sum * factor;
    UNROLL (j, CHAIN_ROWS - 1) {
        const T next = plus_product(sum, diagonal[j][lane], from_lane(sum, j));
        sum = lane > j ? next : sum;
    }
    hand_over(unknowns + top, sum);
    store_if(inside, x + row * s.b.row_stride, sum);
}

// clang-format off
#define NAME_SMALL(order) template <class T> DEVICE void solve_small_##order(const small_solve_work &work) { solve_small<T, order>(work); }
EACH_SMALL_ORDER(NAME_SMALL)

} // namespace

#define DEFINE(...) DEFINE_KERNEL(solve_chain, CHAIN_THREADS, chain_work, __VA_ARGS__) DEFINE_KERNEL(solve_strips, STRIP_THREADS, strip_work, __VA_ARGS__) \
    DEFINE_KERNEL(solve_small_4, SMALL_THREADS, small_solve_work, __VA_ARGS__) DEFINE_KERNEL(solve_small_8, SMALL_THREADS, small_solve_work, __VA_ARGS__) \
    DEFINE_KERNEL(solve_small_16, SMALL_THREADS, small_solve_work, __VA_ARGS__) DEFINE_KERNEL(solve_small_32, SMALL_THREADS, small_solve_work, __VA_ARGS__)
EACH_BLAS_TYPE(DEFINE)
// clang-format on
