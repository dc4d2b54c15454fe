/* gemm on mma.sync, for every element type and batch form. */
#include "cuda/kernels/gemm_block.cuh"
#include "cuda/kernels/gemm_warp.cuh"

namespace
{

template <class T, bool TINY> DEVICE void by_warps(const gemm_work &work)
{
    enter_kernel(work.follows_sibling);
    const unsigned item = blockIdx.x * GEMM_WARPS + warp_index();
    if (item < work.items)
        warp_item<T, TINY>(work.g, item);
    leave_kernel();
}

template <class T, bool LARGE> DEVICE void by_blocks(const gemm_work &work)
{
    enter_kernel(work.follows_sibling);
    block_item<T, LARGE>(work.g, blockIdx.x);
    leave_kernel();
}

/* The last record of the owner's list that starts at or before `item`, by a search 32 wide. */
DEVICE const group_record &find_record(const groups_work &work, int owner, unsigned item)
{
    const unsigned count = work.lists[owner].records;
    const int direction = owner == BY_BLOCK ? 1 : -1;
    const group_record *list = (work.staged ? work.staged : work.carried) + work.lists[owner].first;
    int at = 0;
    for (int shift = count > 1 ? (31 - __clz(count - 1)) / 5 * 5 : -1; shift >= 0; shift -= 5) {
        const int probe = at + (lane_index() << shift);
        at += (__popc(__ballot_sync(ALL_LANES, probe < count && list[direction * probe].first_item <= item)) - 1)
              << shift;
    }
    return list[direction * at];
}

DEVICE gemm gemm_of_record(const groups_work &work, const group_record &r)
{
    auto operand = [&](const void *const *table, int ld, bool transposed) {
        return view{table + r.first_problem, 0, 0, transposed ? ld : 1, transposed ? 1 : ld, true, false};
    };
    return {ELEMENT_COUNT,
            r.m,
            r.n,
            r.k,
            r.size,
            {r.alpha.value, 0, work.device_scalars ? r.alpha.device : nullptr},
            {r.beta.value, 0, work.device_scalars ? r.beta.device : nullptr},
            operand(work.a, r.lda, r.trans_a),
            operand(work.b, r.ldb, r.trans_b),
            operand(work.c, r.ldc, false)};
}

/* The items of blocks come first, since they take the longest. */
template <class T> DEVICE void by_groups(const groups_work &work)
{
    const bool by_block = blockIdx.x < work.lists[BY_BLOCK].items;
    const unsigned item = by_block ? blockIdx.x : (blockIdx.x - work.lists[BY_BLOCK].items) * GEMM_WARPS + warp_index();
    const group_record record = find_record(work, by_block ? BY_BLOCK : BY_WARP, item);
    const gemm g = gemm_of_record(work, record);
    enter_kernel(work.follows_sibling);
    if (by_block)
        block_item<T, false>(g, item - record.first_item);
    else if (item < work.lists[BY_WARP].items)
        warp_item<T>(g, item - record.first_item);
    leave_kernel();
}

} // namespace

// clang-format off
#define GEMM_KERNEL(name, blocks, Work) KERNEL __launch_bounds__(GEMM_THREADS, blocks) name(const __grid_constant__ Work work)
#define DEFINE(suffix, T) \
    GEMM_KERNEL(gemm_tiny_##suffix, 5, gemm_work) { by_warps<T, true>(work); } \
    GEMM_KERNEL(gemm_small_##suffix, Math<T>::IS_COMPLEX ? 5 : 4, gemm_work) { by_warps<T, false>(work); } \
    GEMM_KERNEL(gemm_medium_##suffix, Math<T>::IS_COMPLEX ? 2 : 4, gemm_work) { by_blocks<T, false>(work); } \
    GEMM_KERNEL(gemm_large_##suffix, 2, gemm_work) { by_blocks<T, true>(work); }

DEFINE(f16, __half)
EACH_BLAS_TYPE(DEFINE)
GEMM_KERNEL(gemm_groups_f32, 4, groups_work) { by_groups<float>(work); }
GEMM_KERNEL(gemm_groups_f64, 4, groups_work) { by_groups<double>(work); }
// clang-format on
