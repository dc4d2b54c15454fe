/* Long rows of a sparse product: a block, and a bitmap of columns. A column's place in C is the number of bits before
 * it, so the row comes out sorted without a sort. */
#ifndef OUTCROP_CUDA_SPARSE_LONG_CUH
#define OUTCROP_CUDA_SPARSE_LONG_CUH

#include "cuda/kernels/sparse_common.cuh"

struct alignas(8) Word {
    unsigned bits, before;
};

DEVICE unsigned rank_in(const Word *words, unsigned bit)
{
    const Word word = words[bit / 32];
    return word.before + __popc(word.bits & bits_below(bit % 32));
}

DEVICE void set_bit(Word *words, unsigned bit)
{
    if (!(words[bit / 32].bits >> bit % 32 & 1))
        atomicOr(&words[bit / 32].bits, 1U << bit % 32);
}

/* The last index in [0, count) for which `holds` is true. It has to be true at 0, and once false to stay so. */
template <class Holds> DEVICE int last_where(int count, Holds holds)
{
    int at = 0;
    for (; count > 1; count -= count / 2)
        at += holds(at + count / 2) ? count / 2 : 0;
    return at;
}

/* Fills in `before`, also in one word past the end, and returns the number of bits. */
DEVICE unsigned number_bits(Word *words, int count)
{
    const int each = (count + blockDim.x - 1) / blockDim.x | 1; /* odd, against bank conflicts */
    const int from = threadIdx.x * each, to = min(from + each, count);
    unsigned before = 0, total = 0;
    for (int w = from; w < to; w++)
        before += __popc(words[w].bits);
    before = block_scan(before, total);
    for (int w = from; w < to; w++) {
        words[w].before = before;
        before += __popc(words[w].bits);
    }
    if (threadIdx.x == 0)
        words[count] = {0, total};
    __syncthreads();
    return total;
}

template <class T> struct LongRow {
    static constexpr int VALUE_BYTES = HAS_VALUES<T> ? sizeof(T) : 0;

    /* The products of one left-hand entry: product q of the chunk is entry q + offset of the right-hand matrix. */
    struct alignas(8) Segment {
        unsigned start, offset;
    };

    const sparse_work &work;
    int row;
    T *sums, *factors;
    Segment *segments;
    Word *coarse, *fine;               /* with a coarse level, `fine` has only the words whose coarse bits are set */
    unsigned *turns;                   /* per sum, the claim of the product that may add to it next */
    unsigned lo = 0, hi = 0, used = 0; /* the window of columns in the bitmap, and its fine words */

    DEVICE LongRow(const sparse_work &work, int row) : work(work), row(row)
    {
        extern __shared__ int4 shared[];
        sums = (T *)shared;
        factors = (T *)((char *)shared + work.capacity * VALUE_BYTES);
        segments = (Segment *)((char *)factors + blockDim.x * VALUE_BYTES);
        coarse = (Word *)(segments + blockDim.x + 1);
        fine = coarse + work.coarse_words + 1;
        turns = (unsigned *)(fine + work.words + 1);
    }

    /* The part of a sorted row with columns in [from, to). The two searches overlap. */
    DEVICE Span narrowed(const csr &x, Span span, unsigned from, unsigned to) const
    {
        unsigned left = from > 0 ? span.end - span.begin : 0, right = to < work.n ? span.end - span.begin : 0;
        for (span.end -= right; left | right; left /= 2, right /= 2) {
            const unsigned low = left ? x.col[span.begin + left / 2] - x.base : UINT_MAX;
            const unsigned high = right ? x.col[span.end + right / 2] - x.base : UINT_MAX;
            if (low < from)
                span.begin += left-- / 2 + 1;
            if (high < to)
                span.end += right-- / 2 + 1;
        }
        return span;
    }

    /* Deals the row's products to the threads in order, LONG_AHEAD each a round, however they are spread over the
     * entries. The whole block calls visit(columns, products) for each round; a column outside [from, to) is NONE. */
    template <bool VALUES, class Visit> DEVICE void walk(unsigned from, unsigned to, Visit visit) const
    {
        ROLLED (int t = 0; t < work.term_count; t++) {
            const sparse_term &term = work.terms[t];
            for (Span left = entries_of(term, row); left.begin < left.end;) {
                const bool mine = threadIdx.x < left.end - left.begin;
                Span own = mine ? right_row(term, left.begin + threadIdx.x) : Span{};
                const T factor = VALUES ? factor_of<T>(term, left.begin + threadIdx.x, mine) : T{};
                if (work.sorted)
                    own = narrowed(term.right, own, from, to);
                unsigned long long total = 0;
                const unsigned long long start = block_scan<unsigned long long>(own.end - own.begin, total);
                segments[threadIdx.x] = {unsigned(start), own.begin - unsigned(start)};
                if (VALUES)
                    factors[threadIdx.x] = factor;

                /* The chunk ends before its count of products would pass 2^31. */
                const int entries = __syncthreads_count(mine && start + own.end - own.begin <= INT_MAX);
                const unsigned products = total <= INT_MAX ? total : segments[entries].start;
                for (unsigned first = 0; first < products; first += LONG_AHEAD * blockDim.x)
                    deal<VALUES>(term.right, entries, first, products, from, to, visit);
                left.begin += entries;
            }
        }
        __syncthreads();
    }

    template <bool VALUES, class Visit>
    DEVICE void deal(const csr &x, int entries, unsigned first, unsigned products, unsigned from, unsigned to,
                     Visit visit) const
    {
        unsigned q[LONG_AHEAD];
        int entry[LONG_AHEAD] = {}, cols[LONG_AHEAD];
        T values[LONG_AHEAD] = {};
        UNROLL (u, LONG_AHEAD)
            q[u] = min(first + u * blockDim.x + threadIdx.x, products - 1);
        for (int count = entries; count > 1; count -= count / 2)
            UNROLL (u, LONG_AHEAD)
                entry[u] += segments[entry[u] + count / 2].start <= q[u] ? count / 2 : 0;
        UNROLL (u, LONG_AHEAD) {
            const unsigned at = q[u] + segments[entry[u]].offset;
            cols[u] = __ldg(x.col + at) - x.base;
            if constexpr (VALUES)
                values[u] = load_or_zero(true, (const T *)x.values + at);
        }
        UNROLL (u, LONG_AHEAD) {
            const bool live = first + u * blockDim.x + threadIdx.x < products && cols[u] - from < to - from;
            cols[u] = live ? cols[u] : NONE;
            if constexpr (VALUES)
                values[u] = factors[entry[u]] * values[u];
        }
        visit(cols, values);
    }

    template <class Visit> DEVICE void each_column(Visit visit) const
    {
        walk<false>(lo, hi, [&](const int *cols, const T *) {
            UNROLL (u, LONG_AHEAD)
                if (cols[u] != NONE)
                    visit(cols[u] - lo);
        });
    }

    static DEVICE void clear(Word *words, int count)
    {
        for (int w = threadIdx.x; w < count; w += blockDim.x)
            words[w].bits = 0;
    }

    /* The place in `fine` of a column, counted from `lo`. */
    DEVICE unsigned fine_bit(unsigned col) const
    {
        return work.coarse_words ? rank_in(coarse, col / 32) * 32 + col % 32 : col;
    }

    /* The column of a fine word's first bit. */
    DEVICE unsigned first_column(unsigned w) const
    {
        if (w == used)
            return hi;
        if (!work.coarse_words)
            return lo + 32 * w;
        const int group = last_where((hi - lo + 1023) / 1024, [&](int i) { return coarse[i].before <= w; });
        unsigned bits = coarse[group].bits;
        for (unsigned skipped = coarse[group].before; skipped < w; skipped++)
            bits &= bits - 1;
        return lo + 1024 * group + 32 * (__ffs(bits) - 1);
    }

    /* Moves the window on, as wide as the bitmap allows, and returns the number of the row's columns in it. */
    DEVICE unsigned next_window()
    {
        lo = hi;
        hi = lo + min(work.n - lo, work.coarse_words ? 1024 * work.coarse_words : 32 * work.words);
        used = (hi - lo + 31) / 32;
        __syncthreads();
        if (work.coarse_words) {
            int groups = (used + 31) / 32;
            clear(coarse, groups);
            each_column([&](unsigned col) { set_bit(coarse, col / 32); });
            if (number_bits(coarse, groups) > work.words) {
                groups = last_where(groups, [&](int i) { return coarse[i].before <= work.words; });
                hi = lo + 1024 * groups;
            }
            used = coarse[groups].before;
        }
        if (used == 0)
            return 0;
        clear(fine, used);
        each_column([&](unsigned col) { set_bit(fine, fine_bit(col)); });
        return number_bits(fine, used);
    }

    /* Adds a round's products to their sums. Where several meet, the earliest goes first, so the result repeats. */
    DEVICE void add_round(const int *cols, const T *products, unsigned done) const
    {
        unsigned slots[LONG_AHEAD], waiting = 0;
        UNROLL (u, LONG_AHEAD) {
            slots[u] = cols[u] == NONE ? 0 : rank_in(fine, fine_bit(cols[u] - lo)) - done;
            waiting |= (cols[u] != NONE) << u;
        }
        do {
            UNROLL (u, LONG_AHEAD)
                if (waiting >> u & 1)
                    atomicMin(turns + slots[u], u * blockDim.x + threadIdx.x);
            __syncthreads();
            UNROLL (u, LONG_AHEAD) {
                if (waiting >> u & 1 && turns[slots[u]] == u * blockDim.x + threadIdx.x) {
                    sums[slots[u]] = sums[slots[u]] + products[u];
                    atomicExch(turns + slots[u], UINT_MAX);
                    waiting &= ~(1U << u);
                }
            }
        } while (__syncthreads_or(waiting));
    }

    /* Computes the results in fine words [w0, w1), which go to C from `out` on. */
    DEVICE void fill_tile(int w0, int w1, unsigned out) const
    {
        const unsigned done = fine[w0].before, size = fine[w1].before - done;
        for (int w = w0 + threadIdx.x; w < w1;
             w += blockDim.x) { /* the columns pass through `turns`, to be stored in order */
            unsigned bits = fine[w].bits, i = fine[w].before - done;
            for (const unsigned first = bits ? first_column(w) : 0; bits; bits &= bits - 1)
                turns[i++] = first + __ffs(bits) - 1;
        }
        __syncthreads();
        for (int i = threadIdx.x; i < size; i += blockDim.x) {
            __stcs(work.c.col + out + i, int(turns[i]) + work.c.base);
            turns[i] = UINT_MAX;
            sums[i] = {};
        }
        walk<true>(w0 ? first_column(w0) : lo, first_column(w1),
                   [&](const int *cols, const T *products) { add_round(cols, products, done); });
        for (int i = threadIdx.x; i < size; i += blockDim.x)
            store_if(true, (T *)work.c.values + out + i, sums[i]);
    }
};

KERNEL __launch_bounds__(1024) sparse_count_long(const __grid_constant__ sparse_work work)
{
    enter_kernel(work.follows_sibling);
    LongRow<Pattern> row(work, work.rows[blockIdx.x]);
    unsigned long long *so_far = &work.buffer.census->long_nnz;
    unsigned found = 0;
    const bool overflowed = __syncthreads_or(threadIdx.x == 0 && __ldcg(so_far) > INT_MAX);
    while (!overflowed && row.hi < work.n)
        found += row.next_window();
    if (threadIdx.x == 0) {
        work.c.row_ptr[row.row] = found;
        atomicAdd(so_far, found);
    }
    leave_kernel();
}

/* Each of a row's blocks builds the whole bitmap, and takes its turns at the tiles. */
template <class T> DEVICE void fill_long_row(const sparse_work &work)
{
    enter_kernel(work.follows_sibling);
    LongRow<T> row(work, work.rows[blockIdx.x / work.parts]);
    const Span results = span_of(work.c, row.row);
    const unsigned share = min(work.capacity, (results.end - results.begin) / work.parts + 64);
    for (unsigned out = results.begin, tile = 0; out < results.end && row.hi < work.n;) {
        const unsigned total = row.next_window();
        for (int w0 = 0, w1; total && row.fine[w0].before < total; w0 = w1) {
            const unsigned done = row.fine[w0].before;
            w1 = total - done <= share
                     ? row.used
                     : w0 + last_where(row.used - w0, [&](int i) { return row.fine[w0 + i].before - done <= share; });
            if (tile++ % work.parts == blockIdx.x % work.parts)
                row.fill_tile(w0, w1, out + done);
        }
        out += total;
    }
    leave_kernel();
}

#endif
