/* gemm on mma.sync, for every element type and batch form. */
#include "cuda/kernels/gemm_block.cuh"
#include "cuda/kernels/gemm_warp.cuh"

namespace
{

template <class T> DEVICE void by_warps(const gemm_work &work)
{
    enter_kernel(work.follows_sibling);
    const unsigned item = blockIdx.x * GEMM_WARPS + warp_index();
    if (item < work.items)
        warp_item<T>(work.g, item);
    leave_kernel();
}

template <class T, int ROWS, int STAGES, bool TRIM> DEVICE void by_blocks(const gemm_work &work)
{
    enter_kernel(work.follows_sibling);
    block_item<T, ROWS, STAGES, TRIM>(work.g, blockIdx.x);
    leave_kernel();
}

template <int CAPACITY> struct Groups {
    group_lists lists;
    group_record records[CAPACITY];
};

/* The last record of the owner's list that starts at or before `item`, by a search 32 wide. */
DEVICE const group_record &find_record(const group_lists &lists, const group_record *records, int owner, unsigned item)
{
    const unsigned count = lists.records[owner];
    const int direction = owner == BY_BLOCK ? 1 : -1;
    const group_record *list = records + lists.first[owner];
    int at = 0;
    for (int shift = count > 1 ? (31 - __clz(count - 1)) / 5 * 5 : -1; shift >= 0; shift -= 5) {
        const int probe = at + (lane_index() << shift);
        at += (__popc(__ballot_sync(ALL_LANES, probe < count && list[direction * probe].first_item <= item)) - 1)
              << shift;
    }
    return list[direction * at];
}

DEVICE gemm gemm_of_record(const group_lists &lists, const group_record &r)
{
    auto operand = [&](const void *const *table, int ld, bool transposed) {
        return view{table + r.first_problem, 0, 0, transposed ? ld : 1, transposed ? 1 : ld, true, false};
    };
    return {ELEMENT_COUNT,
            r.m,
            r.n,
            r.k,
            r.size,
            {r.alpha.value, 0, lists.device_scalars ? r.alpha.device : nullptr},
            {r.beta.value, 0, lists.device_scalars ? r.beta.device : nullptr},
            operand(lists.a, r.lda, r.trans_a),
            operand(lists.b, r.ldb, r.trans_b),
            operand(lists.c, r.ldc, false)};
}

/* The items of blocks come first, since they take the longest. */
template <class T> DEVICE void by_groups(const group_lists &lists, const group_record *records)
{
    asm("" : "+l"(records)); /* as global memory: the constant cache would serve a search one lane at a time */
    const bool by_block = blockIdx.x < lists.items[BY_BLOCK];
    const unsigned item = by_block ? blockIdx.x : (blockIdx.x - lists.items[BY_BLOCK]) * GEMM_WARPS + warp_index();
    const group_record record = find_record(lists, records, by_block ? BY_BLOCK : BY_WARP, item);
    const gemm g = gemm_of_record(lists, record);
    enter_kernel(lists.follows_sibling);
    if (by_block)
        block_item<T, MEDIUM_ROWS, MEDIUM_STAGES, true>(g, item - record.first_item);
    else if (item < lists.items[BY_WARP])
        warp_item<T>(g, item - record.first_item);
    leave_kernel();
}

} // namespace

// clang-format off
#define GEMM_KERNEL(name, blocks, Work) KERNEL __launch_bounds__(GEMM_THREADS, blocks) name(const __grid_constant__ Work work)
#define DEFINE(suffix, T) \
    GEMM_KERNEL(gemm_small_##suffix, 4, gemm_work) { by_warps<T>(work); } \
    GEMM_KERNEL(gemm_medium_##suffix, Math<T>::IS_COMPLEX ? 2 : 4, gemm_work) { by_blocks<T, MEDIUM_ROWS, MEDIUM_STAGES, true>(work); } \
    GEMM_KERNEL(gemm_large_##suffix, 2, gemm_work) { by_blocks<T, large_rows(Math<T>::IS_COMPLEX), LARGE_STAGES, false>(work); }
#define DEFINE_GROUPED(suffix, T) \
    GEMM_KERNEL(gemm_few_groups_##suffix, 4, Groups<FEW_RECORDS>) { by_groups<T>(work.lists, work.records); } \
    GEMM_KERNEL(gemm_many_groups_##suffix, 4, Groups<MOST_RECORDS>) { by_groups<T>(work.lists, work.records); }

DEFINE(f16, __half)
EACH_BLAS_TYPE(DEFINE)
DEFINE_GROUPED(f32, float)
DEFINE_GROUPED(f64, double)
// clang-format on
