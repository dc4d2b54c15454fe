/* Sparse times dense. The entries of A, with a mark after each row, are cut into equal tiles, so that neither long nor
 * empty rows unbalance the work. The tile that holds a row's mark writes it. The sums of earlier tiles are carried to
 * a second kernel, which adds them in order; in a small product, the last tile makes them itself. */
#include "cuda/kernels/elements.cuh"
#include "cuda/kernels/sparse_work.h"
#include "cuda/kernels/teams.cuh"

namespace
{

struct Cut {
    int64_t row, entry;
};

/* By a whole warp, between two rows. */
DEVICE Cut cut_at(const sparse &a, int64_t place, int64_t first, int64_t last)
{
    const int64_t row = last_by_warp(first, last + 1, [&](int64_t r) { return index_at(&a.starts, r) + r <= place; });
    return {row, row < a.rows ? place - row : index_at(&a.starts, row)};
}

DEVICE const Cut *cuts_of_block(const sparse &a, int64_t first, int size)
{
    __shared__ Cut cuts[2];
    if (const int warp = warp_index(); warp < 2)
        cuts[warp] = cut_at(a, first + warp * size, 0, a.rows);
    __syncthreads();
    return cuts;
}

/* One member. conj(a) b is the conjugate of a conj(b), so only A and the finished sums are ever conjugated. */
template <class T> struct Product {
    const sparse_multiply &p;
    const int64_t member;
    const sparse a;
    const T alpha, beta;

    DEVICE Product(const sparse_multiply &p, int64_t member)
        : p(p), member(member), a(sparse_member(p.a, member)), alpha(value_of<T>(p.alpha)), beta(value_of<T>(p.beta))
    {
    }
    DEVICE T value(bool wanted, int64_t entry) const
    {
        return conjugate_if(a.values.conjugate != p.b.conjugate,
                            load_or_zero(wanted, (const T *)a.values.base + entry));
    }
    DEVICE int64_t offset_in_b(bool wanted, int64_t entry) const
    {
        return (wanted ? index_at(&a.col, entry) : 0) * p.b.row_stride;
    }
    DEVICE const T *b(int64_t col) const
    {
        return (const T *)p.b.base + p.b.offset + member * p.b.batch_stride + col * p.b.col_stride;
    }
    DEVICE T *c(int64_t row, int64_t col) const
    {
        return (T *)p.c.base + p.c.offset + member * p.c.batch_stride + row * p.c.row_stride + col * p.c.col_stride;
    }
    DEVICE T result(T sum, T old) const { return scaled(alpha, conjugate_if(p.b.conjugate, sum)) + scaled(beta, old); }
};

/* ends[i + 1] is where the tile's row i ends. The row after its last is the one that it carries. */
DEVICE void stage_ends(short *ends, const sparse &a, Cut from, Cut to, int first, int step)
{
    const int rows = to.row - from.row;
    for (int i = first; i <= rows + 1; i += step)
        ends[i] = i == 0 ? 0 : (i > rows ? to.entry : index_at(&a.starts, from.row + i)) - from.entry;
}

DEVICE int padded(int entry) { return entry + (entry >> 4); }

/* A block takes a tile, and one column after another: products go to shared memory, where teams sum the rows. */
template <class T> DEVICE void multiply_columns(const multiply_work &work)
{
    constexpr int EACH = COLUMN_TILE / int(SPARSE_THREADS);
    const unsigned member = blockIdx.x / unsigned(work.tiles);
    const Product<T> m(work.p, member);
    const Cut *cuts = cuts_of_block(m.a, (blockIdx.x - member * work.tiles) * COLUMN_TILE, COLUMN_TILE), from = cuts[0],
              to = cuts[1];
    const int rows = to.row - from.row, entries = to.entry - from.entry, wanted = m.alpha != 0 ? entries : 0;
    T *products = shared_as<T>(), *heads = products + padded(COLUMN_TILE), values[EACH];
    short *ends = (short *)(heads + ROW_WARPS);
    int64_t offsets[EACH];
    UNROLL (u, EACH) {
        const int e = threadIdx.x + u * SPARSE_THREADS;
        offsets[u] = m.offset_in_b(e < wanted, from.entry + e);
        values[u] = m.value(e < wanted, from.entry + e);
    }
    const bool makes_head = !work.carries && rows && m.alpha != 0;
    const int64_t head = makes_head ? index_at(&m.a.starts, from.row) : from.entry;
    stage_ends(ends, m.a, from, to, threadIdx.x, SPARSE_THREADS);
    if (work.carries && threadIdx.x == 0)
        work.carried_rows[blockIdx.x] = to.row;
    const Team team(1 << min(31 - __clz(max(SPARSE_THREADS / (rows + 1), 1)), 5));

    ROLLED (int64_t col = 0; col < work.p.n; col++) {
        const T *b = m.b(col);
        T xs[EACH], earlier = {};
        UNROLL (u, EACH)
            xs[u] = load_or_zero(threadIdx.x + u * SPARSE_THREADS < wanted, b + offsets[u]);
        if (col)
            __syncthreads();
        if (head < from.entry) {
#pragma unroll 4
            for (int64_t e = head + threadIdx.x; e < from.entry; e += SPARSE_THREADS)
                earlier = plus_product(earlier, m.value(true, e), load_or_zero(true, b + m.offset_in_b(true, e)));
            heads[threadIdx.x / 32] = team_sum(earlier);
        }
        UNROLL (u, EACH)
            products[padded(threadIdx.x + u * SPARSE_THREADS)] = values[u] * xs[u];
        __syncthreads();

        ROLLED (int row = team.index; __any_sync(ALL_LANES, row <= rows); row += team.count) {
            const int first = row <= rows ? ends[row] : 0, end = row <= rows ? ends[row + 1] : 0;
            const bool is_long = end - first > 24 * team.lanes && team.lanes < 32,
                       writes = row < rows && team.lane == 0;
            const T old = load_or_zero(writes && m.beta != 0, m.c(from.row + row, col));
            T sum = {};
            for (int e = first + team.lane; !is_long && e < end; e += team.lanes)
                sum = sum + products[padded(e)];
            sum = team_sum(sum, team.lanes);
            for (unsigned waiting = __ballot_sync(ALL_LANES, is_long && team.lane == 0); waiting;
                 waiting &= waiting - 1) {
                const int owner = __ffs(waiting) - 1, stop = from_lane(end, owner);
                T part = {};
                for (int e = from_lane(first, owner) + lane_index(); e < stop; e += 32)
                    part = part + products[padded(e)];
                part = team_sum(part);
                sum = lane_index() == owner ? part : sum;
            }
            for (int warp = 0; row == 0 && head < from.entry && warp < ROW_WARPS; warp++)
                sum = sum + heads[warp];
            store_if(writes, m.c(from.row + row, col), m.result(sum, old));
            if (row == rows && team.lane == 0 && work.carries)
                ((T *)work.carries)[blockIdx.x * work.p.n + col] = sum;
        }
    }
}

/* The rows of B are contiguous. A warp takes a tile, with a column in each lane, and finishes a group of rows at a
 * time through shared memory, so that C may lie either way. */
template <class T> DEVICE void multiply_rows(const multiply_work &work)
{
    constexpr int AHEAD = sizeof(T) <= 8 ? 8 : 4;
    struct alignas(16) Entry {
        int64_t offset;
        T value;
    };
    const unsigned blocks = work.tiles / ROW_WARPS, chunks = (work.p.n + 31) / 32, block = blockIdx.x / chunks,
                   member = block / blocks;
    const int lane = lane_index(), warp = warp_index();
    const int64_t left = int64_t(blockIdx.x - block * chunks) * 32,
                  place = int64_t(block - member * blocks) * ROW_WARPS * ROW_TILE;
    const int cols = min(work.p.n - left, int64_t(32));
    const Product<T> m(work.p, member);
    const Cut *cuts = cuts_of_block(m.a, place, ROW_WARPS * ROW_TILE);
    const Cut from = cut_at(m.a, place + warp * ROW_TILE, cuts[0].row, cuts[1].row);
    const Cut to = cut_at(m.a, place + (warp + 1) * ROW_TILE, from.row, min(cuts[1].row, from.row + ROW_TILE));
    const int rows = to.row - from.row, wanted = m.alpha != 0 ? to.entry - from.entry : 0;

    Entry *entries = (Entry *)(shared_as<char>() + warp * row_tile_bytes(sizeof(T)));
    T(*sums)[33] = (T(*)[33])(entries + ROW_TILE);
    short *ends = (short *)(sums + ROW_GROUP);
    UNROLL (u, ROW_TILE / 32) {
        const int e = lane + 32 * u;
        entries[e] = {m.offset_in_b(e < wanted, from.entry + e), m.value(e < wanted, from.entry + e)};
    }
    stage_ends(ends, m.a, from, to, lane, 32);
    const int64_t tile = int64_t(block) * ROW_WARPS + warp;
    work.carried_rows[tile] = to.row;
    const T *b = m.b(left + min(lane, cols - 1));
    __syncwarp();

    ROLLED (int top = 0; top <= rows; top += ROW_GROUP) {
        const int bottom = min(top + ROW_GROUP, rows + 1), stop = min(int(ends[bottom]), wanted);
        int row = top, end = ends[row + 1];
        T sum = {};
        ROLLED (int first = ends[top]; first < stop; first += AHEAD) {
            T as[AHEAD], bs[AHEAD];
            UNROLL (u, AHEAD) {
                const Entry entry = entries[(first + u) % ROW_TILE];
                as[u] = entry.value;
                bs[u] = load_or_zero(first + u < stop, b + entry.offset);
            }
            UNROLL (u, AHEAD) {
                if (first + u >= stop)
                    break;
                for (; first + u == end; end = ends[++row + 1], sum = T{})
                    sums[row - top][lane] = sum;
                sum = plus_product(sum, as[u], bs[u]);
            }
        }
        for (; row < bottom; row++, sum = T{})
            sums[row - top][lane] = sum;
        __syncwarp();

        auto each = [&](auto visit) {
            UNROLL (u, ROW_GROUP) {
                const bool by_rows = work.p.c.col_stride == 1;
                const int i = by_rows ? u : lane % ROW_GROUP,
                          j = by_rows ? lane : lane / ROW_GROUP + u * (32 / ROW_GROUP);
                visit(u, sums[i][j], top + i < rows && j < cols, m.c(from.row + top + i, left + j));
            }
        };
        T old[ROW_GROUP] = {};
        if (m.beta != 0)
            each([&](int u, const T &, bool exists, T *c) { old[u] = load_or_zero(exists, c); });
        each([&](int u, const T &total, bool exists, T *c) { store_if(exists, c, m.result(total, old[u])); });
        if (bottom > rows && lane < cols)
            ((T *)work.carries)[tile * work.p.n + left + lane] = sums[rows - top][lane];
        __syncwarp();
    }
}

/* A thread for each column of each tile. That of the first tile to carry a row adds all its carries. */
template <class T> DEVICE void add_carries(const multiply_work &work)
{
    const int64_t index = int64_t(blockIdx.x) * SPARSE_THREADS + threadIdx.x, n = work.p.n, tile = index / n;
    if (tile >= work.tiles * work.p.batch)
        return;
    const Product<T> m(work.p, unsigned(tile) / unsigned(work.tiles));
    const int64_t own = tile - m.member * work.tiles, row = work.carried_rows[tile];
    const T *carries = (const T *)work.carries + index;
    T sum = *carries;
    if (row >= m.a.rows || m.alpha == 0 || (own && work.carried_rows[tile - 1] == row))
        return;
    T *c = m.c(row, index - tile * n);
    const T old = load_or_zero(true, c);
    const int64_t count = (index_at(&m.a.starts, row + 1) + row) / work.tile_size - own;
#pragma unroll 16
    for (int64_t i = 1; i < count; i++)
        sum = sum + carries[i * n];
    store_if(true, c, old + scaled(m.alpha, conjugate_if(work.p.b.conjugate, sum)));
}

template <class T> DEVICE void sample_product(const sampled_work &work)
{
    const sampled_product &p = work.p;
    const Team team(work.lanes);
    const int64_t index = int64_t(blockIdx.x) * team.count + team.index, entry = min(index, p.c.nnz - 1);
    const T alpha = value_of<T>(p.alpha), beta = value_of<T>(p.beta);
    const T *a = address_of<T>(p.a, 0, index_at(&p.c.row, entry)),
            *b = address_of<T>(p.b, 0, 0, index_at(&p.c.col, entry));
    T *c = (T *)p.c.values.base + entry, sum = {};
    const T old = load_or_zero(beta != 0, c);
#pragma unroll 4
    for (int64_t i = team.lane; i < (alpha != 0 ? p.k : 0); i += team.lanes)
        sum = plus_product(sum, conjugate_if(p.a.conjugate, load_or_zero(true, a + i)),
                           conjugate_if(p.b.conjugate, load_or_zero(true, b + i)));
    sum = team_sum(sum, team.lanes);
    store_if(index == entry && team.lane == 0, c, scaled(alpha, sum) + scaled(beta, old));
}

} // namespace

// clang-format off
#define COLUMN_BOUNDS SPARSE_THREADS, 4
#define ROW_BOUNDS SPARSE_THREADS, 3
#define DEFINE(...) DEFINE_KERNEL(multiply_columns, COLUMN_BOUNDS, multiply_work, __VA_ARGS__) DEFINE_KERNEL(multiply_rows, ROW_BOUNDS, multiply_work, __VA_ARGS__) \
    DEFINE_KERNEL(add_carries, SPARSE_THREADS, multiply_work, __VA_ARGS__) DEFINE_KERNEL(sample_product, SPARSE_THREADS, sampled_work, __VA_ARGS__)
EACH_BLAS_TYPE(DEFINE)
// clang-format on
