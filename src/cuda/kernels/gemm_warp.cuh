/* Small products: a warp loads its fragments straight from global memory, with no barrier and no shared memory.
 * An item is one tile, in each of a bundle of problems. */
#ifndef OUTCROP_CUDA_GEMM_WARP_CUH
#define OUTCROP_CUDA_GEMM_WARP_CUH

#include "cuda/kernels/gemm.h"
#include "cuda/kernels/gemm_math.cuh"

/* `left` is the depth from `p` to the end of k, or 0 outside the matrix. */
template <class T> DEVICE typename Math<T>::Fragment load_fragment(const T *p, int64_t k_stride, int left)
{
    if constexpr (Math<T>::IS_HALF)
        return load_or_zero(left > 0, (const uint16_t *)p) | load_or_zero(left > 1, (const uint16_t *)p + k_stride)
                                                                 << 16;
    else
        return load_or_zero(left > 0, p);
}

/* MT by NT fragments. With PAIRED, two problems of at most 4 by 4 share a fragment, as its diagonal blocks. */
template <class T, bool TINY, int MT, int NT, bool PAIRED = false>
DEVICE void warp_tile(const gemm &g, const Scalars<T> &s, unsigned bundle, unsigned i0, unsigned j0)
{
    using M = Math<T>;
    constexpr int PACK = 1 + PAIRED, SETS = (1 << log_bundle(M::IS_COMPLEX, 8 * (MT > NT ? MT : NT) / PACK)) / PACK;
    /* Steps of k that are loaded at once: as many as fit in 96 registers beside the sums. Tiny and complex products
     * do better with one, and more warps. */
    constexpr int ROOM = (384 / SETS - 2 * MT * NT * sizeof(typename M::Sum)) /
                         ((MT + NT) * M::PER_LANE * (sizeof(T) < 8 ? 8 : sizeof(T)));
    constexpr int STEPS = TINY || M::IS_COMPLEX ? 1 : ROOM < 8 ? ROOM : 8;
    const int lane = lane_index(), t = lane % 4, r = lane / 4 % (8 / PACK), side = lane / (32 / PACK);
    const int count = min(SETS * PACK, int(g.batch - bundle * SETS * PACK)), c_col = 2 * (t % (4 / PACK));
    const int rows = int(g.m) - i0 - r, b_cols = int(g.n) - j0 - r;
    const int c_cols = t / (4 / PACK) == side ? int(g.n) - j0 - c_col : 0;

    /* Lane u keeps the pointers of the bundle's problem u. */
    const unsigned member = bundle * SETS * PACK + min(lane, count - 1);
    const T *own_a = s.k ? member_address<T>(g.a, member) : nullptr,
            *own_b = s.k ? member_address<T>(g.b, member) : nullptr;
    T *own_c = member_address<T>(g.c, member);
    auto of_set = [&](auto *own, int set) {
        return SETS == 1 ? own : (decltype(own))__shfl_sync(ALL_LANES, (uint64_t)own, set * PACK + side);
    };
    auto live = [&](int set) { return SETS == 1 || set * PACK + side < count; };

    typename M::Sum sum[SETS][NT][MT][2] = {};
    auto each_sum = [&](int set, int j, auto visit) {
        T *c = of_set(own_c, set) + ((i0 + r) * c_step<T>(g) + (j0 + c_col) * g.c.col_stride);
        UNROLL (e, 2 * MT) {
            const int row = e / 2 * 8, col = 8 * j + e % 2;
            visit(e, sum[set][j][e / 2][e % 2],
                  live(set) && row < rows && col < c_cols && is_wanted<T>(g, i0 + r + row - (j0 + c_col + col)),
                  c + col * g.c.col_stride + row * c_step<T>(g));
        }
    };

    /* In the usual update C += A B the sums start as C, so that all three operands are in flight together. */
    const bool starts_as_c = s.alpha == 1 && s.beta == 1 && !g.a.conjugate;
    if (starts_as_c)
        UNROLL (u, SETS * NT)
            each_sum(u / NT, u % NT,
                     [&](int, auto &x, bool inside, T *c) { x = convert<typename M::Sum>(load_c(g, inside, c)); });

    int64_t a_at = (i0 + r) * g.a.row_stride + t * M::PER_LANE * g.a.col_stride;
    int64_t b_at = (j0 + r) * g.b.col_stride + t * M::PER_LANE * g.b.row_stride;
    ROLLED (int64_t to_go = s.k; to_go > 0; to_go -= STEPS * M::STEP) {
        const int left = min(to_go, int64_t{STEPS} * M::STEP);
        typename M::Fragment a[SETS][STEPS][MT], b[SETS][STEPS][NT];
        const T *pa[SETS], *pb[SETS];
        UNROLL (set, SETS) {
            pa[set] = of_set(own_a, set) + a_at;
            pb[set] = of_set(own_b, set) + b_at;
        }
        UNROLL (step, STEPS) {
            UNROLL (set, SETS) {
                const int depth = live(set) ? left - step * M::STEP - t * M::PER_LANE : 0;
                UNROLL (i, MT)
                    a[set][step][i] =
                        load_fragment(pa[set] + 8 * i * g.a.row_stride, g.a.col_stride, 8 * i < rows ? depth : 0);
                UNROLL (j, NT)
                    b[set][step][j] =
                        load_fragment(pb[set] + 8 * j * g.b.col_stride, g.b.row_stride, 8 * j < b_cols ? depth : 0);
                pa[set] += M::STEP * g.a.col_stride;
                pb[set] += M::STEP * g.b.row_stride;
            }
        }
        UNROLL (step, STEPS)
            if (step == 0 || step * M::STEP < left)
                UNROLL (set, SETS)
                    multiply_fragments<MT, NT, T>(sum[set], a[set][step], b[set][step], g);
        a_at += STEPS * M::STEP * g.a.col_stride;
        b_at += STEPS * M::STEP * g.b.row_stride;
    }

    constexpr int BATCH = SETS * NT * MT <= 8 ? SETS * NT : NT == 4 && MT > 2 ? 2 : NT; /* columns of fragments */
    if (starts_as_c || s.beta == 0) {
        UNROLL (u, SETS * NT)
            each_sum(u / NT, u % NT, [&](int, auto x, bool inside, T *c) { store_c(g, inside, c, s.product(g, x)); });
    } else {
        UNROLL (first, SETS * NT / BATCH) {
            Held<T> old[BATCH][2 * MT];
            UNROLL (v, BATCH) {
                const int u = first * BATCH + v;
                each_sum(u / NT, u % NT, [&](int e, auto, bool inside, T *c) { old[v][e] = load_c(g, inside, c); });
            }
            UNROLL (v, BATCH) {
                const int u = first * BATCH + v;
                each_sum(u / NT, u % NT,
                         [&](int e, auto x, bool inside, T *c) { store_c(g, inside, c, s.result(g, x, old[v][e])); });
            }
        }
    }
}

template <class T, bool TINY = false> DEVICE void warp_item(const gemm &g, unsigned item)
{
    constexpr int SIDE = warp_tile_side(Math<T>::IS_COMPLEX), MOST = TINY ? TINY_SIDE / 8 : SIDE / 8;
    const Scalars<T> s(g);
    const unsigned m = g.m, n = g.n, down = (m + SIDE - 1) / SIDE, across = (n + SIDE - 1) / SIDE;
    if (s.idle())
        return;
    if (m <= 4 && n <= 4)
        return warp_tile<T, TINY, 1, 1, true>(g, s, item, 0, 0);

    /* Two tiles of three fragments serve a side of up to 48 better than two of four. */
    auto fragments = [](unsigned side) { return side <= SIDE ? (side + 7) / 8 : MOST == 4 && side <= 48 ? 3 : MOST; };
    unsigned i0 = 0, j0 = 0;
    if (down * across > 1) {
        i0 = item % down * 8 * fragments(m);
        j0 = item / down % across * 8 * fragments(n);
        item = item / down / across;
    }
    as_constant<MOST>(fragments(m), [&](auto mt) {
        as_constant<MOST>(fragments(n), [&](auto nt) { warp_tile<T, TINY, mt.value, nt.value>(g, s, item, i0, j0); });
    });
}

#endif
