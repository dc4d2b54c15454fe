/* Sparse times dense. The entries of A, with a mark after each row, are cut into equal tiles, so that neither long nor
 * empty rows unbalance the work. The tile that holds a row's mark writes it. The sums of earlier tiles are carried to
 * a last kernel, which adds them in order; in a small product, the last tile makes them itself. */
#include "cuda/kernels/elements.cuh"
#include "cuda/kernels/sparse_work.h"
#include "cuda/kernels/teams.cuh"

namespace
{

/* The caches give up first what is read only once. Neither kind fetches neighbours, which a gather would not use. */
template <bool ONCE, class R> DEVICE R load(const R *p) { return ONCE ? __ldcs(p) : *p; }
template <bool ONCE, class R> DEVICE Complex<R> load(const Complex<R> *p)
{
    return {load<ONCE>(&p->re), load<ONCE>(&p->im)};
}

/* All at once. A choice of width for each would make every load wait for the one before. */
template <bool ONCE = false, int COUNT, class Place>
DEVICE void load_indices(int64_t (&to)[COUNT], const indices &x, Place place)
{
    if (x.size == sizeof(int)) {
        UNROLL (u, COUNT)
            to[u] = load<ONCE>((const int *)((const char *)x.at + place(u) * x.step)) - x.base;
    } else {
        UNROLL (u, COUNT)
            to[u] = load<ONCE>((const int64_t *)((const char *)x.at + place(u) * x.step)) - x.base;
    }
}

DEVICE cut cut_in(const sparse &a, int64_t row, int64_t start, int64_t place)
{
    return {row, row == a.rows || place - row - start <= SLACK ? start : place - row};
}

/* By a whole warp. */
DEVICE cut search_cut(const sparse &a, int64_t place)
{
    const int64_t row = last_by_warp(0, a.rows + 1, [&](int64_t r) { return index_at(&a.starts, r) + r <= place; });
    return cut_in(a, row, index_at(&a.starts, row), place);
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
    DEVICE T value(int64_t entry) const
    {
        return conjugate_if(a.values.conjugate != p.b.conjugate, load<true>((const T *)a.values.base + entry));
    }
    DEVICE cut *cuts(const multiply_work &work) const { return work.cuts + member * (work.tiles + 1); }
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

/* Where a row lies among the entries of a tile. The row after its last is the one that it carries. */
struct Span {
    int first, end;

    DEVICE Span(const sparse &a, cut from, cut to, int row)
    {
        int64_t starts[2];
        load_indices(starts, a.starts, [&](int u) { return min(from.row + row + u, to.row); });
        end = (row < to.row - from.row ? starts[1] : to.entry) - from.entry;
        first = row > to.row - from.row ? end : max(starts[0], from.entry) - from.entry;
    }
};

DEVICE int padded(int entry) { return entry + (entry >> 4); }

/* Each team sums a span of products. A span that would hold up its warp is shared by all of it. */
template <class T> DEVICE T sum_of_span(const Team &team, const T *products, Span span)
{
    const bool is_long = span.end - span.first > 32 * team.lanes && team.lanes < 32;
    T sum = {};
#pragma unroll 4
    for (int e = is_long ? span.end : span.first + team.lane; e < span.end; e += team.lanes)
        sum = sum + products[padded(e)];
    sum = team_sum(sum, team.lanes);
    for (unsigned waiting = __ballot_sync(ALL_LANES, is_long && team.lane == 0); waiting; waiting &= waiting - 1) {
        const int owner = __ffs(waiting) - 1, end = from_lane(span.end, owner);
        T part = {};
        ROLLED (int e = from_lane(span.first, owner) + lane_index(); e < end; e += 32)
            part = part + products[padded(e)];
        part = team_sum(part);
        sum = lane_index() == owner ? part : sum;
    }
    return sum;
}

/* A thread's share of some entries times a column of B. */
template <class T, int COUNT>
DEVICE void multiply_entries(T (&products)[COUNT], const Product<T> &m, const T *b, int64_t first, int count)
{
    int64_t cols[COUNT];
    auto entry = [&](int u) { return first + min(int(threadIdx.x) + u * TILE_THREADS, count - 1); };
    load_indices<true>(cols, m.a.col, entry);
    UNROLL (u, COUNT)
        products[u] = m.value(entry(u));
    T xs[COUNT];
    UNROLL (u, COUNT)
        xs[u] = load<false>(b + cols[u] * m.p.b.row_stride);
    UNROLL (u, COUNT)
        products[u] = products[u] * xs[u];
}

/* The part of a tile's first row that lies before it. Each warp leaves a sum. */
template <class T> DEVICE void sum_head(T *heads, const Product<T> &m, const T *b, int64_t first, int count)
{
    T sum = {}, products[4];
    ROLLED (int done = 0; done < count; done += 4 * TILE_THREADS) {
        multiply_entries(products, m, b, first + done, count - done);
        UNROLL (u, 4)
            sum = done + threadIdx.x + u * TILE_THREADS < count ? sum + products[u] : sum;
    }
    heads[threadIdx.x / 32] = team_sum(sum);
}

/* A block takes a tile, and one column after another: products go to shared memory, where teams sum the rows. */
template <class T> DEVICE void multiply_columns(const multiply_work &work)
{
    __shared__ cut found[2];
    const unsigned member = work.p.batch == 1 ? 0 : blockIdx.x / unsigned(work.tiles),
                   tile = blockIdx.x - member * unsigned(work.tiles);
    const Product<T> m(work.p, member);
    if (!work.cuts) {
        if (const int warp = warp_index(); warp < 2)
            found[warp] = search_cut(m.a, int64_t(tile + warp) * work.tile_size);
        __syncthreads();
    }
    const cut *cuts = work.cuts ? m.cuts(work) + tile : found, from = cuts[0], to = cuts[1];
    const int rows = to.row - from.row, entries = m.alpha != 0 ? to.entry - from.entry : 0;
    const int head = !work.carries && rows && m.alpha != 0 ? from.entry - index_at(&m.a.starts, from.row) : 0;
    const Team team(1 << min(max(__clz(rows) + __builtin_ctz(TILE_THREADS) - 32, 0), 5));
    T *products = shared_as<T>(), *heads = products + padded(COLUMN_ROOM);

    ROLLED (int col = 0; col < work.p.n; col++) {
        if (col)
            __syncthreads();
        if (head)
            sum_head(heads, m, m.b(col), from.entry - head, head);
        Span span(m.a, from, to, team.index);
        if (entries) {
            T own[COLUMN_ROOM / TILE_THREADS];
            multiply_entries(own, m, m.b(col), from.entry, entries);
            UNROLL (u, COLUMN_ROOM / TILE_THREADS)
                products[padded(threadIdx.x) + padded(u * TILE_THREADS)] = own[u];
        }
        __syncthreads();

        ROLLED (int row = team.index; __any_sync(ALL_LANES, row <= rows); row += team.count) {
            const bool writes = row < rows && team.lane == 0;
            const T old = load_or_zero(writes && m.beta != 0, m.c(from.row + row, col));
            const Span next = team.count <= rows ? Span(m.a, from, to, row + team.count) : span;
            T sum = entries ? sum_of_span(team, products, span) : T{};
            for (int warp = 0; head && row == 0 && warp < TILE_WARPS; warp++)
                sum = sum + heads[warp];
            store_if(writes, m.c(from.row + row, col), m.result(sum, old));
            if (row == rows && team.lane == 0 && work.carries)
                ((T *)work.carries)[blockIdx.x * work.p.n + col] = sum;
            span = next;
        }
    }
}

template <class T> struct alignas(16) Entry {
    int64_t offset; /* of its row of B, in bytes */
    T value;
};

/* The rows of B are contiguous. A warp takes a tile, and each of its teams a row, with a few columns in each lane. */
template <class T, int LANES, int AHEAD> DEVICE void multiply_rows(const multiply_work &work)
{
    constexpr int TEAMS = 32 / LANES, EACH = WARP_COLUMNS / LANES;
    const unsigned blocks = work.tiles / TILE_WARPS, chunks = ceil_div(work.p.n, WARP_COLUMNS),
                   block = blockIdx.x / chunks, member = block / blocks;
    const int lane = lane_index(), warp = warp_index();
    const int64_t left = int64_t(blockIdx.x - block * chunks) * WARP_COLUMNS + lane % LANES,
                  tile = int64_t(block - member * blocks) * TILE_WARPS + warp;
    const int cols = min(work.p.n - left, int64_t(WARP_COLUMNS));
    const Product<T> m(work.p, member);
    const cut from = m.cuts(work)[tile], to = m.cuts(work)[tile + 1];
    const int rows = to.row - from.row, count = m.alpha != 0 ? to.entry - from.entry : 0;

    auto *entries = (Entry<T> *)(shared_as<char>() + warp * row_tile_bytes(sizeof(T)));
    auto *ends = (unsigned char *)(entries + ROW_ROOM + 1);
    int64_t indices[ROW_ROOM / 32] = {}, starts[ROW_TILE / 32];
    T values[ROW_ROOM / 32] = {};
    load_indices(starts, m.a.starts, [&](int u) { return min(from.row + 1 + lane + 32 * u, to.row); });
    if (count) {
        auto entry = [&](int u) { return from.entry + min(lane + 32 * u, count - 1); };
        load_indices<true>(indices, m.a.col, entry);
        UNROLL (u, ROW_ROOM / 32)
            values[u] = m.value(entry(u));
    }
    UNROLL (u, ROW_ROOM / 32)
        entries[lane + 32 * u] = {indices[u] * work.p.b.row_stride * int64_t(sizeof(T)), values[u]};
    UNROLL (u, ROW_TILE / 32)
        ends[1 + lane + 32 * u] = lane + 32 * u < rows && count ? starts[u] - from.entry : count;
    entries[ROW_ROOM] = {}, ends[0] = 0, ends[1 + ROW_TILE] = count;
    const char *b = (const char *)m.b(left);
    __syncwarp();

    const int last = rows - (ends[rows] == count); /* without an empty carry */
    const int skew = from.row % TEAMS;             /* so that the teams write whole sectors of a column of C */
    ROLLED (int row = lane / LANES - skew; row <= last; row += TEAMS) {
        if (row < 0)
            continue;
        T sums[EACH] = {};
        const int end = ends[row + 1];
        ROLLED (int first = ends[row]; first < end; first += AHEAD) {
            T as[AHEAD], bs[AHEAD][EACH];
            UNROLL (u, AHEAD) {
                const Entry<T> entry = entries[first + u < end ? first + u : ROW_ROOM];
                as[u] = entry.value;
                UNROLL (j, EACH)
                    bs[u][j] =
                        load_or_zero(first + u < end && j * LANES < cols, (const T *)(b + entry.offset) + j * LANES);
            }
            UNROLL (u, AHEAD)
                UNROLL (j, EACH)
                    sums[j] = plus_product(sums[j], as[u], bs[u][j]);
        }
        if (row == rows) {
            T *carries = (T *)work.carries + (member * work.tiles + tile) * work.p.n + left;
            UNROLL (j, EACH)
                store_if(j * LANES < cols, carries + j * LANES, sums[j]);
            break;
        }
        T *c = m.c(from.row + row, left), old[EACH] = {};
        if (m.beta != 0)
            UNROLL (j, EACH)
                old[j] = load_or_zero(j * LANES < cols, c + j * LANES * work.p.c.col_stride);
        UNROLL (j, EACH)
            store_if(j * LANES < cols, c + j * LANES * work.p.c.col_stride, m.result(sums[j], old[j]));
    }
}

template <class T> DEVICE void multiply_short_rows(const multiply_work &work)
{
    multiply_rows<T, 8, sizeof(T) <= 8 ? 4 : 2>(work);
}
template <class T> DEVICE void multiply_long_rows(const multiply_work &work)
{
    multiply_rows<T, 16, sizeof(T) <= 8 ? 3 : 1>(work);
}

/* A thread for each column of each tile. That of the first tile to carry part of a row adds all its carries. */
template <class T> DEVICE void add_carries(const multiply_work &work)
{
    const int64_t index = int64_t(blockIdx.x) * SPARSE_THREADS + threadIdx.x, n = work.p.n,
                  tile = n == 1 ? index : index / n;
    if (tile >= work.tiles * work.p.batch)
        return;
    const Product<T> m(work.p, unsigned(tile) / unsigned(work.tiles));
    const int64_t own = tile - m.member * work.tiles;
    const cut from = m.cuts(work)[own], to = m.cuts(work)[own + 1];
    int64_t starts[2];
    load_indices(starts, m.a.starts, [&](int u) { return min(to.row + u, m.a.rows); });
    if (to.entry == starts[0] || from.entry > starts[0] || m.alpha == 0)
        return;
    const T *carries = (const T *)work.carries + index;
    T *c = m.c(to.row, index - tile * n), sum = {};
    const T old = load_or_zero(true, c);
    const int64_t count = (starts[1] + to.row) / work.tile_size - own;
#pragma unroll 16
    for (int64_t i = 0; i < count; i++)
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

/* Dividing by constants is far cheaper. */
DEVICE int64_t first_tile_from(int64_t place, int size)
{
    return size == COLUMN_TILE ? ceil_div(place, COLUMN_TILE)
           : size == ROW_TILE  ? ceil_div(place, ROW_TILE)
                               : ceil_div(place, SMALL_ROW_TILE);
}

} // namespace

/* Each row writes the cuts that fall in it. All that are left fall in the row after the last. */
KERNEL __launch_bounds__(SPARSE_THREADS) find_cuts(const __grid_constant__ multiply_work work)
{
    enter_kernel();
    const unsigned blocks = ceil_div(work.p.a.rows + 1, ENTRY_TILE), member = blockIdx.x / blocks;
    const sparse a = sparse_member(work.p.a, member);
    const int64_t top = int64_t(blockIdx.x - member * blocks) * ENTRY_TILE + threadIdx.x;
    int64_t starts[2 * ENTRIES_EACH];
    load_indices(starts, a.starts, [&](int u) { return min(top + u / 2 * SPARSE_THREADS + u % 2, a.rows); });
    UNROLL (u, ENTRIES_EACH) {
        const int64_t row = top + u * SPARSE_THREADS, first = starts[2 * u] + row,
                      end = row == a.rows ? work.tiles * work.tile_size + 1 : starts[2 * u + 1] + row + 1;
        int64_t tile = first_tile_from(first, work.tile_size);
        ROLLED (; row <= a.rows && tile * work.tile_size < end; tile++)
            work.cuts[member * (work.tiles + 1) + tile] = cut_in(a, row, starts[2 * u], tile * work.tile_size);
    }
}

// clang-format off
#define EIGHT_TILES TILE_THREADS, 8
#define TWELVE_TILES TILE_THREADS, 12
#define DEFINE(...) \
    DEFINE_KERNEL(multiply_columns, EIGHT_TILES, multiply_work, __VA_ARGS__) \
    DEFINE_KERNEL(multiply_short_rows, EIGHT_TILES, multiply_work, __VA_ARGS__) \
    DEFINE_KERNEL(multiply_long_rows, TWELVE_TILES, multiply_work, __VA_ARGS__) \
    DEFINE_KERNEL(add_carries, SPARSE_THREADS, multiply_work, __VA_ARGS__) \
    DEFINE_KERNEL(sample_product, SPARSE_THREADS, sampled_work, __VA_ARGS__)
EACH_BLAS_TYPE(DEFINE)
// clang-format on
