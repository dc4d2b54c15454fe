/* Hopper's asynchronous machinery: barriers, the tensor copy engine (TMA), and wgmma. Shared memory goes by its 32-bit
 * address. Boxes have the 128-byte swizzle. */
#ifndef OUTCROP_CUDA_HOPPER_CUH
#define OUTCROP_CUDA_HOPPER_CUH

#include "cuda/kernels/common.cuh"
#include "cuda/kernels/hgemm.h"

DEVICE void barrier_init(unsigned barrier, int arrivals)
{
    PTX("mbarrier.init.shared.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals));
}

DEVICE void barrier_expect(unsigned barrier, int bytes)
{
    PTX("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes));
}

DEVICE void barrier_wait(unsigned barrier, int parity)
{
    for (unsigned open = 0; !open;) // NOLINT(bugprone-infinite-loop)

        PTX("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" : "=r"(
                open) : "r"(barrier),
            "r"(parity));
}

/* One arrival for the warp, at the same barrier in every block of the cluster. */
template <int CLUSTER> DEVICE void barrier_arrive(unsigned barrier)
{
    if (lane_index() >= CLUSTER)
        return;
    if (CLUSTER == 1)
        PTX("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(barrier));
    else
        PTX("{ .reg .b32 a; mapa.shared::cluster.u32 a, %0, %1; mbarrier.arrive.shared::cluster.b64 _, [a]; }" ::"r"(
                barrier),
            "r"(lane_index()));
}

/* Loads the box at `line` and depth `k` into COPIES blocks. What lies outside the matrix arrives as zeros. */
template <bool K_RUNS, int COPIES>
DEVICE void load_box(unsigned to, const CUtensorMap *map, int line, int k, int member, unsigned barrier)
{
    const int x = K_RUNS ? k : line, y = K_RUNS ? line : k;
    if (COPIES == 1)
        PTX("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4}], "
            "[%5];" ::"r"(to),
            "l"(map), "r"(x), "r"(y), "r"(member), "r"(barrier));
    else
        PTX("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
            " [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(to),
            "l"(map), "r"(x), "r"(y), "r"(member), "r"(barrier), "h"(uint16_t((1 << COPIES) - 1)));
}

DEVICE void store_box(const CUtensorMap *map, int row, int col, int member, unsigned from)
{
    PTX("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];" ::"l"(map), "r"(row),
        "r"(col), "r"(member), "r"(from));
}

DEVICE void prefetch_box(const CUtensorMap *map, int row, int col, int member)
{
    PTX("cp.async.bulk.prefetch.tensor.3d.L2.global [%0, {%1, %2, %3}];" ::"l"(map), "r"(row), "r"(col), "r"(member));
}

/* Describes depths 16 step to 16 step + 15 of a run of boxes to wgmma. */
template <bool K_RUNS> DEVICE uint64_t matrix_descriptor(unsigned boxes, int step)
{
    constexpr uint64_t SWIZZLE_128 = 1ULL << 62, NEXT_8_LINES = uint64_t(1024 / 16) << 32,
                       NEXT_BOX = BOX_BYTES / 16 << 16;
    return SWIZZLE_128 | NEXT_8_LINES | (NEXT_BOX + (boxes & 0x3ffff) / 16 + step * (K_RUNS ? 32 : 16 * 128) / 16);
}

/* An asm statement has to spell out each of up to 128 sums. */
// clang-format off
#define SUMS_4(i) "+r"(d[i]), "+r"(d[i + 1]), "+r"(d[i + 2]), "+r"(d[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_32(i) SUMS_16(i), SUMS_16(i + 16)
#define TEN(t) "%" #t "0,%" #t "1,%" #t "2,%" #t "3,%" #t "4,%" #t "5,%" #t "6,%" #t "7,%" #t "8,%" #t "9,"
#define FIRST_30 TEN() TEN(1) TEN(2)
#define FIRST_60 FIRST_30 TEN(3) TEN(4) TEN(5)
#define FIRST_90 FIRST_60 TEN(6) TEN(7) TEN(8)
#define FIRST_120 FIRST_90 TEN(9) TEN(10) TEN(11)
#define WGMMA_OF(shape, tail, sums, xy, add, ...) \
    asm volatile("{ .reg .pred p; setp.ne.b32 p, " add ", 0; wgmma.mma_async.sync.aligned." shape " {" sums "}, " xy ", p" tail "; }" \
                 : __VA_ARGS__ : "l"(x), "l"(y), "r"(int(accumulate)), "n"(int(!X_K_RUNS)), "n"(int(!Y_K_RUNS)))
#define WGMMA(n, sums, xy, add, flips, ...) do { \
    if constexpr (INPUTS == ELEMENT_F16) WGMMA_OF("m64n" #n "k16.f32.f16.f16", ", 1, 1, " flips, sums, xy, add, __VA_ARGS__); \
    if constexpr (INPUTS == ELEMENT_BF16) WGMMA_OF("m64n" #n "k16.f32.bf16.bf16", ", 1, 1, " flips, sums, xy, add, __VA_ARGS__); \
    if constexpr (INPUTS == ELEMENT_I8) WGMMA_OF("m64n" #n "k32.s32.s8.s8", "", sums, xy, add, __VA_ARGS__); } while (0)

/* d (64 by N) = x (64 by 16) y (16 by N), plus d if `accumulate`. The sums are floats or integers, as their bits. */
template <int INPUTS, int N, bool X_K_RUNS, bool Y_K_RUNS> DEVICE void wgmma(unsigned (&d)[N / 2], uint64_t x, uint64_t y, bool accumulate)
{
    if constexpr (N == 64)
        WGMMA(64, FIRST_30 "%30,%31", "%32, %33", "%34", "%35, %36", SUMS_32(0));
    if constexpr (N == 128)
        WGMMA(128, FIRST_60 "%60,%61,%62,%63", "%64, %65", "%66", "%67, %68", SUMS_32(0), SUMS_32(32));
    if constexpr (N == 160)
        WGMMA(160, FIRST_60 TEN(6) "%70,%71,%72,%73,%74,%75,%76,%77,%78,%79", "%80, %81", "%82", "%83, %84",
              SUMS_32(0), SUMS_32(32), SUMS_16(64));
    if constexpr (N == 192)
        WGMMA(192, FIRST_90 "%90,%91,%92,%93,%94,%95", "%96, %97", "%98", "%99, %100", SUMS_32(0), SUMS_32(32), SUMS_32(64));
    if constexpr (N == 256)
        WGMMA(256, FIRST_120 "%120,%121,%122,%123,%124,%125,%126,%127", "%128, %129", "%130", "%131, %132",
              SUMS_32(0), SUMS_32(32), SUMS_32(64), SUMS_32(96));
}
// clang-format on

#endif
