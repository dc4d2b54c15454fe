/* Counting tiny rows of a sparse product: one thread merges the few sorted rows of B, and needs no table. For filling
 * this loses to a team, whose lanes read neighbouring values. */
#ifndef OUTCROP_CUDA_SPARSE_MERGE_CUH
#define OUTCROP_CUDA_SPARSE_MERGE_CUH

#include "cuda/kernels/sparse_common.cuh"

DEVICE void count_by_merging(const sparse_work &work)
{
    constexpr unsigned SPENT = UINT_MAX;
    enter_kernel(work.follows_sibling);
    const sparse_term &term = work.terms[0];
    const int row = team_row<1>(work);
    const Span left = row == NONE ? Span{} : entries_of(term, row);
    Span spans[MERGE_WAYS];
    unsigned heads[MERGE_WAYS];
    UNROLL (way, MERGE_WAYS) {
        const bool exists = left.begin + way < left.end;
        spans[way] = right_row(term, exists ? left.begin + way : 0);
        spans[way].end = exists ? spans[way].end : 0;
        heads[way] = SPENT;
    }

    int found = -1;
    unsigned least = SPENT; /* so that every way starts by loading its first column */
    do {
        UNROLL (way, MERGE_WAYS) {
            const bool moves = heads[way] == least;
            heads[way] = moves ? SPENT : heads[way];
            asm volatile(GUARDED("ld.global.nc.u32 %0, [%1]")
                         : "+r"(heads[way])
                         : "l"(term.right.col + spans[way].begin), "r"(+(moves && spans[way].begin < spans[way].end)));
            spans[way].begin += moves;
        }
        least = SPENT;
        UNROLL (way, MERGE_WAYS)
            least = min(least, heads[way]);
        found++;
    } while (least != SPENT);
    if (row != NONE)
        work.c.row_ptr[row] = found;
    leave_kernel();
}

#endif
