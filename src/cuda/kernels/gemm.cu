/* gemm on mma.sync, for every element type and batch form. */
#include "cuda/kernels/gemm_block.cuh"
#include "cuda/kernels/gemm_warp.cuh"

namespace
{

/* Testing for a triangle would cost tiny products a fifth of their speed, so it has a kernel of its own. */
template <class T, bool TINY, bool PARTED = false> DEVICE void by_warps(const gemm_work &work)
{
    enter_kernel(work.follows_sibling);
    const unsigned item = blockIdx.x * GEMM_WARPS + warp_index();
    gemm g = work.g;
    g.c_part = PARTED ? g.c_part : WHOLE;
    if (item < work.items)
        warp_item<T, TINY>(g, item);
    leave_kernel();
}

template <class T, bool LARGE> DEVICE void by_blocks(const gemm_work &work)
{
    enter_kernel(work.follows_sibling);
    block_item<T, LARGE>(work.g, blockIdx.x);
    leave_kernel();
}

/* The last group that starts at or before `item`, by a search 32 wide. */
DEVICE int find_group(const unsigned *items_before, unsigned count, unsigned item)
{
    int at = 0;
    for (int shift = count > 1 ? (31 - __clz(count - 1)) / 5 * 5 : -1; shift >= 0; shift -= 5) {
        const int probe = at + (lane_index() << shift);
        at += (__popc(__ballot_sync(ALL_LANES, probe < count && items_before[probe] <= item)) - 1) << shift;
    }
    return at;
}

/* The items of blocks come first, since they take the longest. */
template <class T> DEVICE void by_groups(const groups_work &work)
{
    const bool by_block = blockIdx.x < work.block_items;
    const unsigned item = by_block ? blockIdx.x : (blockIdx.x - work.block_items) * GEMM_WARPS + warp_index();
    const T *scalars = work.staged ? (const T *)work.staged : (const T *)work.carried;
    const int *fields = (const int *)(scalars + 2 * work.groups);
    const int list = by_block ? BLOCK_ITEMS_BEFORE : WARP_ITEMS_BEFORE;
    const int group = find_group((const unsigned *)fields + list * work.groups, work.groups, item);

    auto field = [&](int name) { return fields[name * work.groups + group]; };
    auto scalar_of = [&](const char *device, int index) {
        return scalar{scalars[index * work.groups + group], 0, device ? device + group * sizeof(T) : nullptr};
    };
    auto operand = [&](const void *const *table, int ld) {
        return view{table + field(FIRST_PROBLEM), 0, 0, ld < 0 ? ~ld : 1, ld < 0 ? 1 : ld, true, false};
    };
    const gemm g = {ELEMENT_COUNT,
                    WHOLE,
                    WHOLE,
                    WHOLE,
                    field(GROUP_SIDES) & 0xffff,
                    field(GROUP_SIDES) >> 16,
                    field(GROUP_DEPTH),
                    field(GROUP_SIZE),
                    scalar_of(work.device_alpha, 0),
                    scalar_of(work.device_beta, 1),
                    operand(work.a, field(GROUP_LDA)),
                    operand(work.b, field(GROUP_LDB)),
                    operand(work.c, field(GROUP_LDC) & INT32_MAX)};
    const unsigned own_item = item - field(list);
    enter_kernel(work.follows_sibling);
    if (by_block)
        block_item<T, false>(g, own_item);
    else if (item < work.warp_items)
        warp_item<T>(g, own_item);
    leave_kernel();
}

} // namespace

// clang-format off
#define GEMM_KERNEL(name, blocks, Work) KERNEL __launch_bounds__(GEMM_THREADS, blocks) name(const __grid_constant__ Work work)
#define DEFINE(suffix, T) \
    GEMM_KERNEL(gemm_tiny_##suffix, !Math<T>::IS_COMPLEX ? 5 : sizeof(T) == 8 ? 10 : 8, gemm_work) { by_warps<T, true>(work); } \
    GEMM_KERNEL(gemm_small_##suffix, !Math<T>::IS_COMPLEX ? 4 : sizeof(T) == 8 ? 7 : 5, gemm_work) { by_warps<T, false>(work); } \
    GEMM_KERNEL(gemm_medium_##suffix, Math<T>::IS_COMPLEX ? 2 : 4, gemm_work) { by_blocks<T, false>(work); } \
    GEMM_KERNEL(gemm_large_##suffix, 2, gemm_work) { by_blocks<T, true>(work); }

#define DEFINE_PARTED(suffix, T) GEMM_KERNEL(gemm_parted_##suffix, 4, gemm_work) { by_warps<T, false, true>(work); }

DEFINE(f16, __half)
DEFINE(bf16, __nv_bfloat16)
EACH_BLAS_TYPE(DEFINE)
EACH_BLAS_TYPE(DEFINE_PARTED)

GEMM_KERNEL(gemm_groups_f32, 4, groups_work) { by_groups<float>(work); }
GEMM_KERNEL(gemm_groups_f64, 4, groups_work) { by_groups<double>(work); }
// clang-format on
