/* Tiny rows of a sparse product: one thread merges the few sorted rows of B, and needs neither a table nor a sort. */
#ifndef OUTCROP_CUDA_SPARSE_MERGE_CUH
#define OUTCROP_CUDA_SPARSE_MERGE_CUH

#include "cuda/kernels/sparse_common.cuh"

template <class T> struct Merge {
    static constexpr unsigned SPENT = UINT_MAX;
    const csr &b;
    Span spans[MERGE_WAYS];
    unsigned heads[MERGE_WAYS]; /* the next column of each, with B's base */
    T factors[MERGE_WAYS];

    DEVICE Merge(const sparse_term &term, int row) : b(term.right)
    {
        const Span left = row == NONE ? Span{} : entries_of(term, row);
        UNROLL (way, MERGE_WAYS) {
            const bool exists = left.begin + way < left.end;
            spans[way] = right_row(term, exists ? left.begin + way : 0);
            spans[way].end = exists ? spans[way].end : 0;
            factors[way] = factor_of<T>(term, left.begin + way, exists);
        }
        UNROLL (way, MERGE_WAYS)
            load_head(way, true);
    }

    DEVICE void load_head(int way, bool wanted)
    {
        heads[way] = wanted ? SPENT : heads[way];
        asm volatile(GUARDED("ld.global.nc.u32 %0, [%1]")
                     : "+r"(heads[way])
                     : "l"(b.col + spans[way].begin), "r"(+(wanted && spans[way].begin < spans[way].end)));
    }

    /* Returns the least column, or SPENT, and gives its sum. */
    DEVICE unsigned next(T &sum)
    {
        unsigned least = SPENT;
        UNROLL (way, MERGE_WAYS)
            least = min(least, heads[way]);
        bool hit[MERGE_WAYS];
        T values[MERGE_WAYS];
        UNROLL (way, MERGE_WAYS) {
            hit[way] = heads[way] == least && least != SPENT;
            if constexpr (HAS_VALUES<T>)
                values[way] = value_at<T>(b.values, hit[way] ? spans[way].begin : 0);
            spans[way].begin += hit[way];
            load_head(way, hit[way]);
        }
        sum = {};
        if constexpr (HAS_VALUES<T>)
            UNROLL (way, MERGE_WAYS)
                sum = hit[way] ? sum + factors[way] * values[way] : sum;
        return least;
    }
};

DEVICE void count_by_merging(const sparse_work &work)
{
    enter_kernel(work.follows_sibling);
    const int row = team_row<1>(work);
    Merge<Pattern> merge(work.terms[0], row);
    int found = 0;
    for (Pattern nothing; merge.next(nothing) != merge.SPENT;)
        found++;
    if (row != NONE)
        work.c.row_ptr[row] = found;
    leave_kernel();
}

/* Results pass through shared memory a few at a time, so that neighbouring lanes store neighbouring entries. */
template <class T> DEVICE void fill_by_merging(const sparse_work &work)
{
    extern __shared__ int4 shared[];
    auto *sums = (T(*)[MERGE_RUN + 1]) shared + threadIdx.x / 32 * 32;
    auto *cols = (int (*)[MERGE_RUN + 1])((T *)shared + blockDim.x * (MERGE_RUN + 1)) + threadIdx.x / 32 * 32;
    enter_kernel(work.follows_sibling);
    const int lane = lane_index(), row = team_row<1>(work);
    Merge<T> merge(work.terms[0], row);
    for (Span out = row == NONE ? Span{} : span_of(work.c, row); __any_sync(ALL_LANES, out.begin < out.end);
         out.begin += MERGE_RUN) {
        ROLLED (int i = 0; i < MERGE_RUN && out.begin + i < out.end; i++) {
            T sum;
            cols[lane][i] = merge.next(sum) - merge.b.base + work.c.base;
            sums[lane][i] = sum;
        }
        __syncwarp();
        UNROLL (round, MERGE_RUN) {
            const int owner = (round * 32 + lane) / MERGE_RUN, i = lane % MERGE_RUN;
            const unsigned at = __shfl_sync(ALL_LANES, out.begin, owner) + i;
            if (at < __shfl_sync(ALL_LANES, out.end, owner)) {
                work.c.col[at] = cols[owner][i];
                store_if(true, (T *)work.c.values + at, sums[owner][i]);
            }
        }
        __syncwarp();
    }
    leave_kernel();
}

#endif
