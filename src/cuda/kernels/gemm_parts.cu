/* Ends a gemm whose k was cut into pieces: C = the sum of their products + beta C, added in a fixed order. */
#include "cuda/kernels/common.cuh"
#include "cuda/kernels/gemm_parts.h"

/* A team of lanes takes a few rows of a column. */
template <class T, class Part = T> DEVICE void add_parts(const parts_work &work)
{
    constexpr int ROWS = PARTS_THREAD_BYTES / sizeof(Part);
    const gemm &g = work.g;
    admit_successor();
    const int teams = 32 >> work.team_bits, place = lane_index() / teams;
    const int64_t at = ROWS * ((blockIdx.x * int64_t(PARTS_THREADS) + threadIdx.x) / 32 * teams + lane_index() % teams);
    const int64_t col = at / work.ld, row = at % work.ld;
    await_predecessor();
    const Part beta = value_of<T, Part>(g.beta);
    if (value_of<T, Part>(g.alpha) == 0 && beta == 1)
        return;

    Part sum[ROWS] = {};
#pragma unroll 8
    for (int part = place; part < (col < g.n ? work.count : 0); part += 1 << work.team_bits) {
        const int4 bits = __ldcg((const int4 *)((const Part *)work.parts + part * work.ld * g.n + at));
        UNROLL (i, ROWS)
            sum[i] = sum[i] + ((const Part *)&bits)[i];
    }
    for (int distance = teams; distance < 32; distance *= 2)
        UNROLL (i, ROWS)
            sum[i] = sum[i] + from_lane(sum[i], lane_index() ^ distance);

    T *c = member_address<T>(g.c, 0) + col * g.c.col_stride + row;
    auto mine = [&](int i) { return place == 0 && col < g.n && row + i < g.m && in_triangle(g.c_part, row + i, col); };
    UNROLL (i, ROWS)
        sum[i] = sum[i] + scaled(beta, convert<Part>(load_or_zero(mine(i) && beta != 0, c + i)));
    UNROLL (i, ROWS)
        store_if(mine(i), c + i, convert<T>(sum[i]));
}

// clang-format off
#define DEFINE(suffix, ...) KERNEL __launch_bounds__(PARTS_THREADS) gemm_add_parts_##suffix(const __grid_constant__ parts_work work) \
    { add_parts<__VA_ARGS__>(work); }
DEFINE(f16, __half, float)
DEFINE(bf16, __nv_bfloat16, float)
EACH_BLAS_TYPE(DEFINE)
// clang-format on
