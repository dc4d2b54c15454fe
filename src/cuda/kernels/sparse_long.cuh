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
    if (!(words[bit / 32].bits >> bit % 32 & 1)) /* lanes that share a word would queue */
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

    /* What `segments` holds: the nonempty ones of `width` left-hand entries, within columns [from, to). */
    struct Chunk {
        unsigned width, entries, products, from, to;
    } chunk = {};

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

    DEVICE void load_chunk(const sparse_term &term, Span left, unsigned from, unsigned to)
    {
        const bool mine = threadIdx.x < left.end - left.begin;
        Span own = mine ? right_row(term, left.begin + threadIdx.x) : Span{};
        const T factor = factor_of<T>(term, left.begin + threadIdx.x, mine);
        if (work.sorted)
            own = narrowed(term.right, own, from, to);

        /* One scan counts both segments and products. The chunk shrinks until its products fit in 31 bits. */
        constexpr unsigned long long ONE_SEGMENT = 1ULL << 48;
        unsigned long long start = 0, total = 0;
        for (chunk.width = blockDim.x;; chunk.width /= 2) {
            own.end = threadIdx.x < chunk.width ? own.end : own.begin;
            start = block_scan(own.end - own.begin + (own.begin < own.end ? ONE_SEGMENT : 0), total);
            if (total % ONE_SEGMENT <= INT_MAX)
                break;
        }
        if (own.begin < own.end) {
            segments[start / ONE_SEGMENT] = {unsigned(start), own.begin - unsigned(start)};
            if (HAS_VALUES<T>)
                factors[start / ONE_SEGMENT] = factor;
        }
        if (threadIdx.x == 0)
            segments[total / ONE_SEGMENT].start = UINT_MAX;
        chunk = {chunk.width, unsigned(total / ONE_SEGMENT), unsigned(total), from, to};
    }

    /* Calls visit(right-hand matrix) for each chunk of the row, with columns in [from, to). A row of one chunk keeps it
     * from walk to walk, which saves a chain of four dependent loads. */
    template <class Visit> DEVICE void each_chunk(unsigned from, unsigned to, Visit visit)
    {
        ROLLED (int t = 0; t < work.term_count; t++) {
            const Span all = entries_of(work.terms[t], row);
            for (Span left = all; left.begin < left.end; left.begin += chunk.width) {
                const bool kept = work.term_count == 1 && all.end - all.begin <= chunk.width &&
                                  (!work.sorted || (chunk.from == from && chunk.to == to));
                if (!kept)
                    load_chunk(work.terms[t], left, from, to);
                __syncthreads();
                visit(work.terms[t].right);
            }
        }
        __syncthreads();
    }

    /* A round deals the chunk's products out in order, however they are spread over the segments. Each warp gets
     * LONG_AHEAD pieces of 32 in a row. */
    struct Round {
        int cols[LONG_AHEAD]; /* from `lo`; NONE past the end, or outside the columns wanted */
        int entries[LONG_AHEAD];
        T products[LONG_AHEAD];
    };

    static DEVICE unsigned first_of_warp() { return threadIdx.x / 32 * 32 * LONG_AHEAD; }

    /* Past the last segment, a start that no product reaches. */
    DEVICE unsigned start_of(unsigned entry) const { return segments[min(entry, chunk.entries)].start; }

    /* The segment of a product, by a search of the whole warp. */
    DEVICE unsigned entry_of(unsigned product) const
    {
        auto reached = [&](unsigned entry) { return __popc(__ballot_sync(ALL_LANES, start_of(entry) <= product)) - 1; };
        const unsigned roughly = chunk.entries > 32 ? 32 * reached(32 * lane_index()) : 0;
        return roughly + reached(roughly + lane_index());
    }

    template <bool VALUES> DEVICE Round deal(const csr &x, unsigned first, unsigned from, unsigned to) const
    {
        const unsigned lane = lane_index();
        unsigned entry = entry_of(first);
        Round r;
        UNROLL (u, LONG_AHEAD) {
            /* No segment is empty, so those that start in the piece, or just after it, are among the next 32. */
            const unsigned place = start_of(entry + 1 + lane) - (first + 32 * u) - 1;
            const unsigned ends = __reduce_or_sync(ALL_LANES, place < 32 ? 1U << place : 0);
            r.entries[u] = entry + __popc(ends & bits_below(lane));
            entry += __popc(ends);
            const unsigned at = min(first + 32 * u + lane, chunk.products - 1) + segments[r.entries[u]].offset;
            r.cols[u] = __ldg(x.col + at);
            if constexpr (VALUES)
                r.products[u] = value_at<T>(x.values, at);
        }
        UNROLL (u, LONG_AHEAD) {
            const unsigned col = r.cols[u] - x.base;
            r.cols[u] = first + 32 * u + lane < chunk.products && col - from < to - from ? int(col - lo) : NONE;
            if constexpr (VALUES)
                r.products[u] = factors[r.entries[u]] * r.products[u];
        }
        return r;
    }

    template <class Visit> DEVICE void each_column(Visit visit)
    {
        each_chunk(lo, hi, [&](const csr &x) {
            for (unsigned first = first_of_warp(); first < chunk.products; first += LONG_AHEAD * blockDim.x) {
                const Round r = deal<false>(x, first, lo, hi);
                UNROLL (u, LONG_AHEAD)
                    if (r.cols[u] != NONE)
                        visit(r.cols[u]);
            }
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

    /* Turns the round's columns into places in `sums`. */
    DEVICE Round deal_sums(const csr &x, unsigned first, unsigned from, unsigned to, unsigned done) const
    {
        Round r = deal<true>(x, first, from, to);
        UNROLL (u, LONG_AHEAD)
            r.cols[u] = r.cols[u] == NONE ? NONE : int(rank_in(fine, fine_bit(r.cols[u])) - done);
        return r;
    }

    /* For long segments without repeated columns: a barrier parts each from the next. A warp loads its round, and then
     * passes barriers until it is the turn of its segments. */
    DEVICE void add_by_segments(const csr &x, unsigned from, unsigned to, unsigned done) const
    {
        int turn = 0;
        auto wait_for = [&](int entry) {
            ROLLED (; turn < entry; turn++)
                __barrier_sync(0); /* the form that warps may reach at different places */
        };
        for (unsigned first = 0; first < chunk.products; first += LONG_AHEAD * blockDim.x) {
            const int round_end = entry_of(first + LONG_AHEAD * blockDim.x - 1);
            if (first + first_of_warp() < chunk.products) {
                Round r = deal_sums(x, first + first_of_warp(), from, to, done);
                const int last = __shfl_sync(ALL_LANES, r.entries[LONG_AHEAD - 1], 31);
                ROLLED (int entry = __shfl_sync(ALL_LANES, r.entries[0], 0); entry <= last; entry++) {
                    wait_for(entry);
                    auto is_due = [&](int u) { return r.entries[u] == entry && r.cols[u] != NONE; };
                    UNROLL (u, LONG_AHEAD)
                        if (is_due(u))
                            r.products[u] = sums[r.cols[u]] + r.products[u];
                    UNROLL (u, LONG_AHEAD)
                        if (is_due(u))
                            sums[r.cols[u]] = r.products[u];
                }
            }
            wait_for(round_end); /* a warp that went on to load now would hold up the barriers of the rest */
        }
    }

    /* Lanes with the same place hand their products to the first of them. */
    static DEVICE void combine_in_warp(int &place, T &product)
    {
        const unsigned peers = __match_any_sync(ALL_LANES, place == NONE ? ~lane_index() : place);
        const bool leads = !(peers & bits_below(lane_index()));
        for (unsigned others = leads ? peers & (peers - 1) : 0; __any_sync(ALL_LANES, others); others &= others - 1) {
            const T other = from_lane(product, __ffs(others) - 1);
            product = others ? product + other : product;
        }
        place = leads ? place : NONE;
    }

    /* For any segments: the products of a round claim their sums, and where several meet, the earliest goes first. */
    DEVICE void add_by_claims(const csr &x, unsigned from, unsigned to, unsigned done) const
    {
        for (unsigned first = 0; first < chunk.products; first += LONG_AHEAD * blockDim.x) {
            Round r = deal_sums(x, first + first_of_warp(), from, to, done);
            auto claim = [](int u) { return first_of_warp() + 32 * u + lane_index(); };
            for (int attempt = 0, waiting = true; waiting; attempt++) {
                UNROLL (u, LONG_AHEAD) {
                    if (attempt == 3) /* many meet at one sum */
                        combine_in_warp(r.cols[u], r.products[u]);
                    if (r.cols[u] != NONE)
                        atomicMin(turns + r.cols[u], claim(u));
                }
                __syncthreads();
                waiting = false;
                UNROLL (u, LONG_AHEAD) {
                    if (r.cols[u] != NONE && atomicCAS(turns + r.cols[u], claim(u), UINT_MAX) == claim(u)) {
                        sums[r.cols[u]] = sums[r.cols[u]] + r.products[u];
                        r.cols[u] = NONE;
                    }
                    waiting |= r.cols[u] != NONE;
                }
                waiting = __syncthreads_or(waiting);
            }
        }
    }

    /* Computes the results in fine words [w0, w1), which go to C from `out` on. */
    DEVICE void fill_tile(int w0, int w1, unsigned out)
    {
        const unsigned done = fine[w0].before, size = fine[w1].before - done;
        auto list = [&](int w, unsigned first) { /* the columns pass through `turns`, to be stored in order */
                                                 for (unsigned bits = fine[w].bits, i = fine[w].before - done; bits;
                                                      bits &= bits - 1)
                                                     turns[i++] = first + __ffs(bits) - 1;
        };
        const unsigned from = w0 ? first_column(w0) : lo, to = first_column(w1);
        for (int w = w0 + threadIdx.x; !work.coarse_words && w < w1; w += blockDim.x)
            list(w, lo + 32 * w);
        for (unsigned group = (from - lo) / 1024 + threadIdx.x; work.coarse_words && group < (to - lo + 1023) / 1024;
             group += blockDim.x)
            for (unsigned bits = coarse[group].bits, w = coarse[group].before; bits; bits &= bits - 1, w++)
                if (w >= w0 && w < w1)
                    list(w, lo + 1024 * group + 32 * (__ffs(bits) - 1));
        __syncthreads();
        for (int i = threadIdx.x; i < size; i += blockDim.x) {
            __stcs(work.c.col + out + i, int(turns[i]) + work.c.base);
            turns[i] = UINT_MAX;
            sums[i] = {};
        }
        each_chunk(from, to, [&](const csr &x) {
            if (work.sorted && chunk.products / 16 >= chunk.entries)
                add_by_segments(x, from, to, done);
            else
                add_by_claims(x, from, to, done);
        });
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
