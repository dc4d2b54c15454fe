/* The primitives that treat each element alone, apart from those of matrix_map.cu. Most go over the flattened space of
 * members, columns and rows. Each element has one owner, which loads before it stores. */
#include "cuda/kernels/elements.cuh"
#include "cuda/kernels/maps.h"

#include "core/givens.h"
#include "core/matrix_sum.h"

namespace
{

/* Calls visit(where), with where(e) the place of the thread's element e and whether there is one. If the block stays in
 * one column, the compiler can see what its elements have in common. */
template <int EACH, class Visit> DEVICE void with_places(const space &s, Visit visit)
{
    struct Spot : Place {
        bool exists;
    };
    const int64_t first = int64_t(blockIdx.x) * EACH * FLAT_THREADS;
    const Place corner = place_in(s, first);
    if (corner.row + EACH * FLAT_THREADS <= s.rows)
        visit([&](int e) {
            return Spot{{corner.member, corner.row + threadIdx.x + e * FLAT_THREADS, corner.col}, true};
        });
    else
        visit([&](int e) {
            const int64_t index = first + threadIdx.x + e * FLAT_THREADS;
            return Spot{place_in(s, index), index < s.size};
        });
}

template <class T> struct Terms {
    using V = Value<T>;
    V alpha, beta;
    bool has_a, has_b;

    DEVICE Terms(const matrix_sum &p, int64_t member)
        : alpha(value_for<V>(p.alpha, member)), beta(value_for<V>(p.beta, member)),
          has_a(p.scales_by_zero || alpha != 0), has_b(beta != 0)
    {
    }
    DEVICE T sum(V a, V b) const { return T(has_b ? scaled(alpha, a) + scaled(beta, b) : scaled(alpha, a)); }
};

template <class T> DEVICE Value<T> plain_element(bool wanted, const view &v, Place at)
{
    return conjugate_if(v.conjugate, load_value(wanted, member_if<T>(wanted, v, at.member) + at.row * v.row_stride +
                                                            at.col * v.col_stride));
}

template <class T> DEVICE Value<T> element_of_a(bool wanted, const matrix_sum &p, Place at)
{
    return element_of(wanted, member_if<T>(wanted, p.a, at.member), p.a, p.shape, at.row, at.col);
}

template <class T> DEVICE void sum_flat(const sum_work &work)
{
    constexpr int EACH = flat_elements_per_thread(sizeof(T));
    const matrix_sum &p = work.p;
    const Terms<T> terms(p, 0);
    with_places<EACH>(work.space, [&](auto where) {
        Value<T> a[EACH], b[EACH];
        UNROLL (e, EACH) {
            a[e] = plain_element<T>(terms.has_a, p.a, where(e));
            b[e] = plain_element<T>(terms.has_b, p.b, where(e));
        }
        UNROLL (e, EACH) {
            const auto at = where(e);
            store_if(at.exists, address_of<T>(p.c, at.member, at.row, at.col), terms.sum(a[e], b[e]));
        }
    });
}

/* With a structure, a part, or scalars for each member. */
template <class T> DEVICE void sum_general(const sum_work &work)
{
    const matrix_sum &p = work.p;
    const int64_t index = int64_t(blockIdx.x) * FLAT_THREADS + threadIdx.x;
    const Place at = place_in(work.space, index);
    const Terms<T> terms(p, at.member);
    if (index < work.space.size && in_triangle(p.part, at.row, at.col))
        store_if(true, address_of<T>(p.c, at.member, at.row, at.col),
                 terms.sum(element_of_a<T>(terms.has_a, p, at), plain_element<T>(terms.has_b, p.b, at)));
}

/* A block takes a tile, and reads each operand along whichever index is contiguous. */
template <class T> DEVICE void sum_tiles(const sum_work &work)
{
    using V = Value<T>;
    constexpr int SIDE = sum_tile_side(sizeof(T)), APART = FLAT_THREADS / SIDE, EACH = SIDE / APART;
    const matrix_sum &p = work.p;
    const Place tile = place_in(work.space, blockIdx.x);
    const int64_t top = tile.row * SIDE, left = tile.col * SIDE;
    const int rows = min(p.m - top, int64_t(SIDE)), cols = min(p.n - left, int64_t(SIDE));
    const int below = max(min(top - left, int64_t(SIDE)), int64_t(-SIDE)), run = threadIdx.x / SIDE,
              within = threadIdx.x % SIDE;
    const Terms<T> terms(p, tile.member);
    V(*kept)[SIDE][SIDE + 1] = shared_as<V[SIDE][SIDE + 1]>();

    /* Calls visit(e, row, col, whether it is inside, its address) for the thread's elements of an operand. */
    auto each = [&](const view &v, bool turned, auto visit) {
        T *element = address_of<T>(v, tile.member, top + (turned ? run : within), left + (turned ? within : run));
        const int64_t step = APART * (turned ? v.row_stride : v.col_stride);
        UNROLL (e, EACH) {
            const int i = turned ? run + e * APART : within, j = turned ? within : run + e * APART;
            visit(e, i, j, i < rows && j < cols && p.part * (below + i - j) >= 0, element + e * step);
        }
    };
    V a[EACH] = {}, b[EACH] = {};
    const bool turns_a = (p.a.row_stride != 1) != (p.shape.mirrored && !is_stored(&p.shape, top, left)),
               turns_b = p.b.row_stride != 1;
    if (terms.has_a && p.shape.banded)
        each(p.a, turns_a, [&](int e, int i, int j, bool inside, T *) {
            a[e] = element_of_a<T>(inside, p, {tile.member, top + i, left + j});
        });
    else if (terms.has_a)
        each(p.a, turns_a, [&](int e, int, int, bool inside, T *from) { a[e] = load_value(inside, from); });
    if (terms.has_b) {
        each(p.b, turns_b, [&](int e, int, int, bool inside, T *from) { b[e] = load_value(inside, from); });
        each(p.c, turns_b, [&](int e, int i, int j, bool, T *) { kept[1][j][i] = conjugate_if(p.b.conjugate, b[e]); });
    }
    each(p.c, turns_a,
         [&](int e, int i, int j, bool, T *) { kept[0][j][i] = conjugate_if(p.a.conjugate && !p.shape.banded, a[e]); });
    __syncthreads();
    each(p.c, false, [&](int, int i, int j, bool inside, T *to) {
        store_if(inside, to, terms.sum(kept[0][j][i], terms.has_b ? kept[1][j][i] : V{}));
    });
}

template <class T> DEVICE void rotate_pair(const rotation &r, int64_t member, Value<T> &x, Value<T> &y)
{
    using V = Value<T>;
    const V old = x;
    if (r.kind == ROTATION_SWAP) {
        x = y;
        y = old;
    } else if (const mixing h = mixing_of(&r, member); !h.idle) {
        x = scaled(from_parts<V>(h.xx, 0), old) + scaled(from_parts<V>(h.xy_re, h.im), y);
        y = scaled(from_parts<V>(h.yy, 0), y) + scaled(from_parts<V>(h.yx_re, h.im), old);
    }
}

template <class T> DEVICE void rotate(const rotation_work &work)
{
    constexpr int EACH = flat_pairs_per_thread(sizeof(T));
    const rotation &r = work.r;
    with_places<EACH>(work.space, [&](auto where) {
        ROLLED (int64_t turn = 0; turn < (work.in_order ? r.n : 1); turn++) {
            Value<T> x[EACH], y[EACH];
            UNROLL (e, EACH) {
                x[e] = load_value(true, address_of<T>(r.x, where(e).member, where(e).row + turn));
                y[e] = load_value(true, address_of<T>(r.y, where(e).member, where(e).row + turn));
            }
            UNROLL (e, EACH)
                rotate_pair<T>(r, where(e).member, x[e], y[e]);
            UNROLL (e, EACH) {
                store_if(where(e).exists, address_of<T>(r.y, where(e).member, where(e).row + turn), T(y[e]));
                store_if(where(e).exists, address_of<T>(r.x, where(e).member, where(e).row + turn), T(x[e]));
            }
        }
    });
}

/* A thread takes a few columns of one row. */
template <class T> DEVICE void update_triangle(const update_work &work)
{
    const triangle_update &u = work.u;
    const int64_t index = int64_t(blockIdx.x) * FLAT_THREADS + threadIdx.x;
    const Place at = place_in(work.space, index);
    const int64_t left = at.col * UPDATE_COLS;
    const int diagonal = max(min(at.row - left, int64_t(UPDATE_COLS)), int64_t(-1)),
              first = u.shape.above ? max(diagonal, 0) : 0;
    const int end = min(u.n - left, int64_t(u.shape.above ? UPDATE_COLS : min(diagonal + 1, UPDATE_COLS)));
    if (index >= work.space.size || first >= end)
        return;
    const T alpha = value_for<T>(u.alpha, at.member);
    if (alpha == 0)
        return;

    const bool hermitian = u.shape.hermitian;
    const T *x = address_of<T>(u.x, at.member, 0), *y = address_of<T>(u.y, at.member, 0);
    T *a = address_of<T>(u.a, at.member, at.row + bend_at(&u.shape, left), left), sums[UPDATE_COLS];
    const int64_t step = u.a.col_stride + u.shape.bend * left;
    auto element = [&](int c) { return a + c * step + u.shape.bend * (c * (c + 1) / 2); };
    auto wanted = [&](int c) { return c >= first && c < end; };
    auto add = [&](T of_row, const T *of_cols, int64_t stride) {
        UNROLL (c, UPDATE_COLS)
            sums[c] = plus_product(sums[c], of_row,
                                   conjugate_if(hermitian, load_or_zero(wanted(c), of_cols + (left + c) * stride)));
    };
    UNROLL (c, UPDATE_COLS)
        sums[c] = load_or_zero(wanted(c), element(c));
    add(alpha * load_or_zero(true, x + at.row * u.x.row_stride), y, u.y.row_stride);
    if (u.twice)
        add(conjugate_if(hermitian, alpha) * load_or_zero(true, y + at.row * u.y.row_stride), x, u.x.row_stride);
    UNROLL (c, UPDATE_COLS)
        store_if(wanted(c), element(c), made_real_if(hermitian && c == diagonal, sums[c]));
}

/* A thread takes 4 by 4 elements, and leaves the sharing of operands to the L1 cache. */
template <class T> DEVICE void tropical(const tropical_product &p)
{
    using V = Value<T>;
    const int64_t down = (p.m - 1) / TROPICAL_TILE + 1;
    const int64_t row = blockIdx.x % down * TROPICAL_TILE + threadIdx.x % 16,
                  col = blockIdx.x / down * TROPICAL_TILE + threadIdx.x / 16;
    const V alpha = value_for<V>(p.alpha), beta = value_for<V>(p.beta);
    V results[16];
    UNROLL (e, 16)
        results[e] = p.sums || alpha == 0 ? 0 : INFINITY;
    for (int64_t k = 0; alpha != 0 && k < p.k; k++) {
        V a[4], b[4];
        UNROLL (e, 4) {
            a[e] = alpha * plain_element<T>(row + 16 * e < p.m, p.a, {0, row + 16 * e, k});
            b[e] = alpha * plain_element<T>(col + 16 * e < p.n, p.b, {0, k, col + 16 * e});
        }
        UNROLL (e, 16)
            results[e] = p.sums ? results[e] + fmin(a[e % 4], b[e / 4]) : fmin(results[e], a[e % 4] + b[e / 4]);
    }
    UNROLL (e, 16) {
        const Place at = {0, row + 16 * (e % 4), col + 16 * (e / 4)};
        const bool inside = at.row < p.m && at.col < p.n;
        const V c = beta * plain_element<T>(inside && beta != 0, p.c, at);
        store_if(inside, address_of<T>(p.d, 0, at.row, at.col), T(p.sums ? c + results[e] : fmin(c, results[e])));
    }
}

} // namespace

KERNEL sum_converting(const __grid_constant__ sum_work work)
{
    enter_kernel();
    const int64_t index = int64_t(blockIdx.x) * FLAT_THREADS + threadIdx.x;
    if (const Place at = place_in(work.space, index); index < work.space.size)
        convert_element(&work.p, at.member, at.row, at.col);
}

KERNEL make_rotations(const __grid_constant__ givens g)
{
    enter_kernel();
    if (const int64_t member = int64_t(blockIdx.x) * FLAT_THREADS + threadIdx.x; member < g.batch)
        make_rotation(&g, member);
}

// clang-format off
#define DEFINE(...) DEFINE_KERNEL(sum_flat, FLAT_THREADS, sum_work, __VA_ARGS__) DEFINE_KERNEL(sum_general, FLAT_THREADS, sum_work, __VA_ARGS__) \
    DEFINE_KERNEL(sum_tiles, FLAT_THREADS, sum_work, __VA_ARGS__) DEFINE_KERNEL(rotate, FLAT_THREADS, rotation_work, __VA_ARGS__)
#define FOUR_BLOCKS FLAT_THREADS, 4
#define DEFINE_UPDATE(...) DEFINE_KERNEL(update_triangle, FOUR_BLOCKS, update_work, __VA_ARGS__)
#define DEFINE_TROPICAL(...) DEFINE_KERNEL(tropical, FLAT_THREADS, tropical_product, __VA_ARGS__)
EACH_FLOATING_TYPE(DEFINE)
EACH_BLAS_TYPE(DEFINE_UPDATE)
DEFINE_TROPICAL(f16, __half)
DEFINE_TROPICAL(f32, float)
DEFINE_TROPICAL(f64, double)
// clang-format on
