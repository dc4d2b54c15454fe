/* Short rows of a sparse product: a team of 8, 16 or 32 lanes, and a hash table that is at most half full. */
#ifndef OUTCROP_CUDA_SPARSE_SHORT_CUH
#define OUTCROP_CUDA_SPARSE_SHORT_CUH

#include "cuda/kernels/sparse_common.cuh"

/* Double hashing. */
DEVICE int home_slot(int col, int bits) { return col * 0x9e3779b1U >> (32 - bits); }
DEVICE int next_slot(int col, int slot, int bits)
{
    return (slot + (col * 0x85ebca6bU >> (32 - bits) | 1)) & bits_below(bits);
}

/* Enters a term's products in the table in order, a piece at a time: up to LANES entries of one right-hand row.
 * After each piece the whole warp calls visit(column or NONE, slot, whether the column is new, product).
 * AHEAD pieces load together. Idle lanes load entry 0, because conditional loads would wait for one another. */
template <class T, int LANES, int AHEAD, class Visit>
DEVICE void walk_term(const sparse_term &term, int row, int *keys, int bits, Visit visit)
{
    const unsigned lane = threadIdx.x % LANES;
    const int *cols = term.right.col, base = term.right.base;
    const void *values = term.right.values;

    for (Span left = row == NONE ? Span{} : entries_of(term, row); __any_sync(ALL_LANES, left.begin < left.end);
         left.begin += LANES) {
        const int entries = left.begin < left.end ? min(LANES, left.end - left.begin) : 0;
        const Span own = right_row(term, lane < entries ? left.begin + lane : 0);
        const T own_factor = factor_of<T>(term, left.begin + lane, lane < entries);
        unsigned at = __shfl_sync(ALL_LANES, own.begin, 0, LANES), end = __shfl_sync(ALL_LANES, own.end, 0, LANES);
        for (int entry = 0; __any_sync(ALL_LANES, entry < entries);) {
            int col[AHEAD], seen[AHEAD];
            bool live[AHEAD];
            T y[AHEAD] = {};
            int owner[AHEAD];
            UNROLL (u, AHEAD) {
                live[u] = entry < entries && at + lane < end;
                col[u] = __ldg(cols + (live[u] ? at + lane : 0)) - base;
                if constexpr (HAS_VALUES<T>)
                    y[u] = value_at<T>(values, live[u] ? at + lane : 0);
                owner[u] = entry;
                const bool done = at + LANES >= end;
                entry += done;
                const unsigned begin = __shfl_sync(ALL_LANES, own.begin, entry, LANES);
                at = done ? begin : at + LANES;
                end = __shfl_sync(ALL_LANES, own.end, entry, LANES);
            }
            UNROLL (u, AHEAD) {
                __syncwarp(); /* a column has to be new in the earliest piece that has it */
                seen[u] = live[u] ? atomicCAS(keys + home_slot(col[u], bits), NONE, col[u]) : col[u];
            }
            UNROLL (u, AHEAD) {
                int slot = home_slot(col[u], bits); /* the warp probes in step: lanes left to loop alone stay apart */
                for (bool taken; __any_sync(ALL_LANES, taken = seen[u] != NONE && seen[u] != col[u]);) {
                    slot = taken ? next_slot(col[u], slot, bits) : slot;
                    if (taken)
                        seen[u] = atomicCAS(keys + slot, NONE, col[u]);
                }
                if constexpr (HAS_VALUES<T>)
                    y[u] = y[u] * from_lane(own_factor, lane_index() - lane + owner[u] % LANES);
                visit(live[u] ? col[u] : NONE, slot, seen[u] == NONE, y[u]);
            }
        }
    }
}

template <class T, int LANES, int AHEAD, class Visit>
DEVICE void walk_short_row(const sparse_work &work, int row, int *keys, int bits, Visit visit)
{
    for (int i = threadIdx.x % LANES; i < 1 << (bits - 2); i += LANES)
        ((int4 *)keys)[i] = {NONE, NONE, NONE, NONE};
    ROLLED (int t = 0; t < work.term_count; t++)
        walk_term<T, LANES, AHEAD>(work.terms[t], row, keys, bits, visit);
}

template <int LANES> DEVICE void count_short_rows(const sparse_work &work)
{
    extern __shared__ int4 shared[];
    enter_kernel(work.follows_sibling);
    const int row = team_row<LANES>(work), bits = work.table_bits;
    int found = 0;
    walk_short_row<Pattern, LANES, 3>(work, row, (int *)shared + (threadIdx.x / LANES << bits), bits,
                                      [&](int, int, bool fresh, Pattern) { found += fresh; });
    found = Team(LANES).sum(found);
    if (row != NONE && threadIdx.x % LANES == 0)
        work.c.row_ptr[row] = found;
    leave_kernel();
}

/* A bitonic sort of 2^BITS keys in registers. Lane l ends with keys l EACH to l EACH + EACH - 1. */
template <int BITS, int EACH> DEVICE void sort_keys(unsigned (&key)[EACH], int lane)
{
    UNROLL (level, BITS) {
        UNROLL (round, level + 1) {
            const int half = 1 << (level - round),
                      flip = round == 0 ? 2 * half - 1 : half; /* key i meets key i ^ flip */
            unsigned other[EACH];
            UNROLL (e, EACH)
                other[e] = flip < EACH ? key[(e ^ flip) % EACH]
                                       : __shfl_xor_sync(ALL_LANES, key[(e ^ flip) % EACH], flip / EACH);
            UNROLL (e, EACH)
                key[e] = (half < EACH ? e & half : lane & half / EACH) ? max(key[e], other[e]) : min(key[e], other[e]);
        }
    }
}

/* Adds a piece in which lanes may share a slot, in the order of the lanes. */
template <class T> __device__ __noinline__ void add_in_order(T *sum, bool live, bool fresh, T product)
{
    const unsigned peers = __match_any_sync(ALL_LANES, live ? unsigned(__cvta_generic_to_shared(sum)) : ~threadIdx.x);
    if (fresh)
        *sum = {};
    for (int turn = __popc(peers & bits_below(lane_index())); __any_sync(ALL_LANES, turn >= 0); turn--) {
        __syncwarp();
        if (live && turn == 0)
            *sum = *sum + product;
    }
}

template <class T, int LANES, int BITS> DEVICE void fill_short_rows(const sparse_work &work)
{
    constexpr int RESULTS = 1 << BITS, EACH = RESULTS / LANES;
    struct Table { /* results are numbered as they first appear */
        T sums[RESULTS];
        unsigned cols[RESULTS];
        int keys[2 * RESULTS];
        short numbers[2 * RESULTS];
    };
    static_assert(sizeof(Table) == short_fill_bytes(RESULTS, sizeof(T)));
    extern __shared__ int4 shared[];
    Table &table = ((Table *)shared)[threadIdx.x / LANES];

    enter_kernel(work.follows_sibling);
    const int lane = threadIdx.x % LANES, row = team_row<LANES>(work);
    const unsigned out = row == NONE ? 0 : work.c.row_ptr[row] - work.c.base;
    const unsigned team = Team(LANES).members(), earlier = team & bits_below(lane_index());
    int found = 0;
    constexpr int AHEAD = BITS < 8 ? 2 : 4;
    walk_short_row<T, LANES, AHEAD>(work, row, table.keys, BITS + 1, [&](int col, int slot, bool fresh, T product) {
        const unsigned news = __ballot_sync(ALL_LANES, fresh), number = found + __popc(news & earlier);
        found += __popc(news & team);
        if (fresh) {
            table.numbers[slot] = number;
            table.cols[number] = col;
            table.sums[number] = product;
        }
        __syncwarp();
        if (!work.sorted) {
            add_in_order(table.sums + (col == NONE ? 0 : table.numbers[slot]), col != NONE, fresh, product);
        } else if (col != NONE && !fresh) {
            T &sum = table.sums[table.numbers[slot]];
            sum = sum + product;
        }
        __syncwarp();
    });

    /* If there is room, a key carries its number along. */
    const int spare = work.n < 1 << (32 - BITS) ? BITS : 0;
    unsigned key[EACH];
    UNROLL (e, EACH) {
        const int number = e * LANES + lane;
        key[e] = number < found ? table.cols[number] << spare | (spare ? number : 0) : UINT_MAX;
    }
    sort_keys<BITS>(key, lane);
    __syncwarp();
    UNROLL (e, EACH)
        table.cols[lane * EACH + e] = key[e];
    __syncwarp();
    for (int i = lane; i < found; i += LANES) {
        const int col = table.cols[i] >> spare;
        int slot = home_slot(col, BITS + 1);
        while (!spare && table.keys[slot] != col)
            slot = next_slot(col, slot, BITS + 1);
        __stcs(work.c.col + out + i, col + work.c.base);
        store_if(true, (T *)work.c.values + out + i,
                 table.sums[spare ? table.cols[i] & bits_below(BITS) : table.numbers[slot]]);
    }
    leave_kernel();
}

#endif
