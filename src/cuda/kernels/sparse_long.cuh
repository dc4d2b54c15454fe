/* Long rows of a sparse product: a block, and a bitmap of columns. A column's place in C is the number of bits before
 * it, so the row comes out sorted without a sort. */
#ifndef OUTCROP_CUDA_SPARSE_LONG_CUH
#define OUTCROP_CUDA_SPARSE_LONG_CUH

#include "cuda/kernels/sparse_common.cuh"

constexpr int MARK_AHEAD = 8, ADD_AHEAD = 2; /* products that a thread loads at once */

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
    Word *top, *fine;                  /* each level below the top has one word for each bit of the level above */
    unsigned *firsts;                  /* if there are such levels, the first column of each word of the lowest */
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
        top = (Word *)(segments + blockDim.x + 1);
        fine = level(work.levels);
        firsts = (unsigned *)level(work.levels + 1);
        turns = (unsigned *)((char *)top + bitmap_bytes(&work));
    }

    DEVICE Word *level(int depth) const
    {
        return depth ? top + work.top_words + 1 + (depth - 1) * (work.words + 1) : top;
    }

    /* The part of a sorted row with columns in [from, to). The two searches go in step, so that their loads overlap. */
    DEVICE Span narrowed(const csr &x, Span span, unsigned from, unsigned to) const
    {
        unsigned left[] = {from > 0 ? span.end - span.begin : 0, to < work.n ? span.end - span.begin : 0};
        unsigned at[] = {span.begin, span.end - left[1]};
        while (left[0] | left[1]) {
            unsigned probes[2];
            UNROLL (end, 2)
                probes[end] = left[end] ? __ldg(x.col + at[end] + left[end] / 2) : UINT_MAX;
            UNROLL (end, 2) {
                const unsigned passed = probes[end] < (end ? to : from) + x.base ? left[end] / 2 + 1 : 0;
                at[end] += passed;
                left[end] = min(left[end] / 2, left[end] - passed);
            }
        }
        return {at[0], at[1]};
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
                if (chunk.products)
                    visit(work.terms[t].right);
            }
        }
        __syncthreads();
    }

    /* A round deals the chunk's products out in order, however they are spread over the segments. Each warp gets
     * AHEAD pieces of 32 in a row. */
    template <int AHEAD> struct Round {
        int cols[AHEAD];
        int entries[AHEAD];
        T products[AHEAD];
    };

    template <int AHEAD> static DEVICE unsigned first_of_warp() { return threadIdx.x / 32 * 32 * AHEAD; }

    /* Past the last segment, a start that no product reaches. */
    DEVICE unsigned start_of(unsigned entry) const { return segments[min(entry, chunk.entries)].start; }

    /* The segment of a product, by a search of the whole warp. The odd stride is against bank conflicts. */
    DEVICE unsigned entry_of(unsigned product) const
    {
        auto reached = [&](unsigned entry) { return __popc(__ballot_sync(ALL_LANES, start_of(entry) <= product)); };
        const unsigned roughly = chunk.entries > 33 ? 33 * reached(33 * (lane_index() + 1)) : 0;
        return roughly + reached(roughly + lane_index() + 1);
    }

    /* Starts the loads of the warp's products from `first` on. */
    template <int AHEAD, bool VALUES> DEVICE Round<AHEAD> deal(const csr &x, unsigned first) const
    {
        const unsigned lane = lane_index();
        unsigned entry = entry_of(first);
        Round<AHEAD> r;
        UNROLL (u, AHEAD) {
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
        return r;
    }

    /* Past the end of the chunk, its last column comes again. Columns count from `lo`. */
    template <class Visit> DEVICE void each_column(Visit visit)
    {
        each_chunk(lo, hi, [&](const csr &x) {
            for (unsigned first = first_of_warp<MARK_AHEAD>(); first < chunk.products;
                 first += MARK_AHEAD * blockDim.x) {
                const auto r = deal<MARK_AHEAD, false>(x, first);
                UNROLL (u, MARK_AHEAD)
                    if (const unsigned col = r.cols[u] - (x.base + lo); col < hi - lo)
                        visit(col);
            }
        });
    }

    static DEVICE void clear(Word *words, int count)
    {
        for (int w = threadIdx.x; w < count; w += blockDim.x)
            words[w].bits = 0;
    }

    /* The place of a column, counted from `lo`, in one level of the bitmap. */
    DEVICE unsigned bit_of(unsigned col, int depth) const
    {
        unsigned bit = col >> 5 * work.levels;
        ROLLED (int above = 0; above < depth; above++)
            bit = rank_in(level(above), bit) * 32 + (col >> 5 * (work.levels - above - 1)) % 32;
        return bit;
    }

    /* The column of a fine word's first bit. */
    DEVICE unsigned first_column(unsigned w) const { return w == used ? hi : lo + (work.levels ? firsts[w] : 32 * w); }

    /* Moves the window on, as far as the bitmap allows, and returns the number of the row's columns in it. */
    DEVICE unsigned next_window()
    {
        __shared__ unsigned left_out; /* the first column for which a level has no room */
        lo = hi;
        hi = work.n;
        used = work.top_words;
        __syncthreads();
        clear(top, used);
        each_column([&](unsigned col) { set_bit(top, col >> 5 * work.levels); });
        unsigned bits = number_bits(top, used);
        ROLLED (int depth = 1; depth <= work.levels && bits; depth++) {
            const int shift = 5 * (work.levels - depth + 1);
            used = min(bits, work.words);
            clear(level(depth), used);
            each_column([&](unsigned col) {
                const unsigned bit = bit_of(col, depth), w = bit / 32;
                if (w < used)
                    set_bit(level(depth), bit);
                if (w == used || (HAS_VALUES<T> && w < used))
                    (w == used ? left_out : firsts[w]) = col >> shift << shift;
            });
            hi = bits > used ? lo + left_out : hi;
            bits = number_bits(level(depth), used);
        }
        return bits;
    }

    using Sums = Round<ADD_AHEAD>;

    /* Makes the round's products, and turns their columns into places in `sums`: NONE past the end, or outside the
     * columns wanted. */
    DEVICE Sums placed(Sums r, const csr &x, unsigned first, unsigned from, unsigned to, unsigned done) const
    {
        const unsigned safe = work.levels ? firsts[0] : 0; /* a column that every level has a word for */
        UNROLL (u, ADD_AHEAD) {
            const unsigned col = r.cols[u] - x.base;
            const bool wanted = first + 32 * u + lane_index() < chunk.products && col - from < to - from;
            const unsigned place = rank_in(fine, bit_of(wanted ? col - lo : safe, work.levels)) - done;
            r.cols[u] = wanted ? int(place) : NONE;
            r.products[u] = factors[r.entries[u]] * r.products[u];
        }
        return r;
    }

    /* For long segments without repeated columns: a barrier parts each from the next. While its next round loads, a
     * warp passes barriers until it is the turn of its segments. */
    DEVICE void add_by_segments(const csr &x, unsigned from, unsigned to, unsigned done) const
    {
        int turn = 0;
        auto wait_for = [&](int entry) {
            ROLLED (; turn < entry; turn++)
                __barrier_sync(0); /* the form that warps may reach at different places */
        };
        const unsigned round = ADD_AHEAD * blockDim.x, own = first_of_warp<ADD_AHEAD>();
        Sums next = deal<ADD_AHEAD, true>(x, own);
        for (unsigned first = 0; first < chunk.products; first += round) {
            const int round_end = entry_of(first + round - 1);
            Sums r = placed(next, x, first + own, from, to, done);
            next = deal<ADD_AHEAD, true>(x, first + round + own);
            const int last = __shfl_sync(ALL_LANES, r.entries[ADD_AHEAD - 1], 31);
            ROLLED (int entry = __shfl_sync(ALL_LANES, r.entries[0], 0); entry <= last; entry++) {
                wait_for(entry);
                auto is_due = [&](int u) { return r.entries[u] == entry && r.cols[u] != NONE; };
                UNROLL (u, ADD_AHEAD)
                    if (is_due(u))
                        r.products[u] = sums[r.cols[u]] + r.products[u];
                UNROLL (u, ADD_AHEAD)
                    if (is_due(u))
                        sums[r.cols[u]] = r.products[u];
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
        for (unsigned first = 0; first < chunk.products; first += ADD_AHEAD * blockDim.x) {
            const unsigned own = first_of_warp<ADD_AHEAD>();
            Sums r = placed(deal<ADD_AHEAD, true>(x, first + own), x, first + own, from, to, done);
            auto claim = [&](int u) { return own + 32 * u + lane_index(); };
            for (int attempt = 0, waiting = true; waiting; attempt++) {
                UNROLL (u, ADD_AHEAD) {
                    if (attempt == 3) /* many meet at one sum */
                        combine_in_warp(r.cols[u], r.products[u]);
                    if (r.cols[u] != NONE)
                        atomicMin(turns + r.cols[u], claim(u));
                }
                __syncthreads();
                waiting = false;
                UNROLL (u, ADD_AHEAD) {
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
        const unsigned from = w0 ? first_column(w0) : lo, to = first_column(w1);
        for (int w = w0 + threadIdx.x; w < w1;
             w += blockDim.x) /* the columns pass through `turns`, to be stored in order */
            for (unsigned bits = fine[w].bits, i = fine[w].before - done, first = first_column(w); bits;
                 bits &= bits - 1)
                turns[i++] = first + __ffs(bits) - 1;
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
