/* Half-precision gemm on Hopper. A call is up to three launches: `repack` if TMA cannot address an operand, a product,
 * and `finish` if k was split.
 *
 * wgmma computes the transpose of a tile, so that a thread's pairs of sums are neighbours in C. A warp holds 16
 * columns: its d[i] belongs at row 8 (i / 4) + 2 (lane % 4) + i % 2 and column 8 (i / 2 % 2) + lane / 4. */
#include "cuda/kernels/hopper.cuh"

namespace
{

/* One tile of C, and one range of boxes along k. */
struct Item {
    int row, col, member, split, k_begin, k_end;
};

/* Tiles go in bands, so that the blocks that run together share operands in L2. */
template <int ROWS, int COLS, int CLUSTER> DEVICE Item item_at(const hgemm_work &work, unsigned index)
{
    constexpr unsigned BAND = 8;
    const unsigned tiles = work.down * work.across, layer = index / tiles, tile = index % tiles;
    const unsigned top = tile / (BAND * work.across) * BAND, height = min(BAND, work.down - top);
    const unsigned in_band = tile - top * work.across, split = work.out.partial ? layer : 0;
    const unsigned each = work.k_boxes / unsigned(work.out.splits), extra = work.k_boxes - each * work.out.splits;
    const int k_begin = split * each + min(split, extra);
    return {int(top + in_band % height) * ROWS,
            int(in_band / height * CLUSTER + blockIdx.x % CLUSTER) * COLS,
            int(layer - split),
            int(split),
            k_begin,
            int(k_begin + each + (split < extra))};
}

/* The stages, each with a barrier that says it is full and one that says it is empty, and a place among them. */
struct Ring {
    unsigned first, barriers;
    int stages, stage = 0, parity = 0;

    DEVICE unsigned full(int s) const { return barriers + 8 * s; }
    DEVICE unsigned empty(int s) const { return barriers + 8 * (MOST_STAGES + s); }
    DEVICE void advance()
    {
        if (++stage == stages) {
            stage = 0;
            parity ^= 1;
        }
    }
};

template <int ROWS>
DEVICE void store_partial(const hgemm_output &out, const float (&d)[ROWS / 2], const Item &item, int col)
{
    const int row = item.row + lane_index() % 4 * 2;
    col += lane_index() / 4;
    float *p = out.partial + (int64_t(item.split) * out.n + col) * out.partial_ld + row;
    UNROLL (pair, ROWS / 4)
        if (pair / 2 * 8 < out.m - row && pair % 2 * 8 < out.n - col)
            *(float2 *)(p + pair % 2 * 8 * out.partial_ld + pair / 2 * 8) = {d[2 * pair], d[2 * pair + 1]};
}

DEVICE unsigned pack(const float *pair)
{
    const __half2 halves = __floats2half2_rn(pair[0], pair[1]);
    return *(const unsigned *)&halves;
}

/* Scales and rounds 32 sums a thread, and writes them to C through the warp's slab of shared memory. */
DEVICE void store_slab(const hgemm_work &work, float alpha, float beta, const float *d, unsigned slab, int row, int col,
                       int member)
{
    const hgemm_output &out = work.out;
    __half *c = (__half *)out.c + member * out.batch_stride + col * out.ldc + row;
    const int lane = lane_index(), rows = out.m - row, cols = out.n - col;
    const bool whole_pieces = work.c_by_tma && (rows >= BOX || rows % 8 == 0); /* TMA stores 16 bytes at a time */
    float v[32];
    UNROLL (i, 32)
        v[i] = alpha * d[i];
    if (beta != 0) {
        const __half *mine = c + lane / 4 * out.ldc + lane % 4 * 2;
        auto offset = [&](int pair) { return pair % 2 * 8 * out.ldc + pair / 2 * 8; };
        auto inside = [&](int pair, int i) {
            return pair / 2 * 8 + i < rows - lane % 4 * 2 && pair % 2 * 8 < cols - lane / 4;
        };
        __half2 old[16];
        if (whole_pieces) {
            UNROLL (pair, 16)
                *(float *)&old[pair] = load_or_zero(inside(pair, 0), (const float *)(mine + offset(pair)));
        } else {
            UNROLL (pair, 16)
                old[pair] = __halves2half2(load_or_zero(inside(pair, 0), mine + offset(pair)),
                                           load_or_zero(inside(pair, 1), mine + offset(pair) + 1));
        }
        UNROLL (i, 32)
            v[i] += beta * (i % 2 ? __high2float(old[i / 2]) : __low2float(old[i / 2]));
    }

    if (lane == 0)
        PTX("cp.async.bulk.wait_group.read 1;" ::);
    __syncwarp();
    UNROLL (q, 4)
        PTX("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                slab + lane % 16 * 128 + ((2 * q + lane / 16) ^ lane % 8) * 16),
            "r"(pack(v + 8 * q)), "r"(pack(v + 8 * q + 2)), "r"(pack(v + 8 * q + 4)), "r"(pack(v + 8 * q + 6)));
    PTX("fence.proxy.async.shared::cta;" ::);
    __syncwarp();

    if (!whole_pieces) {
        const __half *from = (const __half *)__cvta_shared_to_generic(slab);
#pragma unroll 4
        for (int j = 0; j < min(cols, SLAB_COLS); j++, c += out.ldc, from += BOX)
            UNROLL (part, 2)
                store_if(lane + 32 * part < rows, c + lane + 32 * part, from[(lane + 32 * part) ^ j % 8 * 8]);
    } else if (lane == 0) {
        store_box(&work.c, row, col, member, slab);
    }
    if (lane == 0)
        PTX("cp.async.bulk.commit_group;" ::);
}

/* Persistent blocks, each making tiles of ROWS by COLS. One thread of the first warpgroup feeds the ring; each further
 * warpgroup multiplies 64 columns. The blocks of a cluster lie side by side, and share the loading of A. */
template <int ROWS, int COLS, int CLUSTER, bool A_K_RUNS, bool B_K_RUNS> struct Product {
    static constexpr int A_BOXES = ROWS / BOX, B_BOXES = COLS / BOX, STAGE_BYTES = (A_BOXES + B_BOXES) * BOX_BYTES;
    static constexpr int WARPS = COLS / SLAB_COLS;
    static constexpr bool TRADES_REGISTERS = ROWS * COLS > 128 * 128;

    static DEVICE void feed(const hgemm_work &work, Ring ring)
    {
        unsigned index = blockIdx.x / CLUSTER;
        Item item = item_at<ROWS, COLS, CLUSTER>(work, index);
        await_predecessor();
        if (value_of<__half, float>(work.out.alpha) == 0)
            return;
        for (; index < work.items; index += gridDim.x / CLUSTER, item = item_at<ROWS, COLS, CLUSTER>(work, index)) {
            int count = item.k_end - item.k_begin, k = item.k_begin + (work.staggered ? index % count : 0);
            for (; count--; k = k + 1 < item.k_end ? k + 1 : item.k_begin, ring.advance()) {
                const unsigned a = ring.first + ring.stage * STAGE_BYTES, b = a + A_BOXES * BOX_BYTES,
                               full = ring.full(ring.stage);
                barrier_wait(ring.empty(ring.stage), ring.parity ^ 1);
                barrier_expect(full, work.stage_bytes);
                UNROLL (i, A_BOXES)
                    if (i % CLUSTER == blockIdx.x % CLUSTER)
                        load_box<A_K_RUNS, CLUSTER>(a + i * BOX_BYTES, &work.a, item.row + i * BOX, k * BOX,
                                                    work.a_is_shared ? 0 : item.member, full);
                UNROLL (i, B_BOXES)
                    load_box<B_K_RUNS, 1>(b + i * BOX_BYTES, &work.b, item.col + i * BOX, k * BOX,
                                          work.b_is_shared ? 0 : item.member, full);
            }
        }
        /* The block stays until its neighbour has made its last arrival here. */
        for (int s = 0; CLUSTER > 1 && s < ring.stages; s++, ring.advance())
            barrier_wait(ring.empty(ring.stage), ring.parity ^ 1);
    }

    static DEVICE void sum_tile(float (&d)[ROWS / 2], Ring &ring, int boxes, int warp)
    {
        int previous = 0;
        for (int k = 0; k < boxes; k++, previous = ring.stage, ring.advance()) {
            const unsigned a = ring.first + ring.stage * STAGE_BYTES, b = a + (A_BOXES + warp / 4) * BOX_BYTES;
            barrier_wait(ring.full(ring.stage), ring.parity);
            PTX("wgmma.fence.sync.aligned;" ::);
            UNROLL (step, BOX / 16)
                wgmma<ROWS, B_K_RUNS, A_K_RUNS>(d, matrix_descriptor<B_K_RUNS>(b, step),
                                                matrix_descriptor<A_K_RUNS>(a, step), step || k);
            PTX("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::);
            if (k)
                barrier_arrive<CLUSTER>(ring.empty(previous));
        }
        PTX("wgmma.wait_group.sync.aligned 0;" ::);
        UNROLL (i, ROWS / 2) /* no use of a sum may move above the wait */
            PTX("" : "+f"(d[i]) :);
        if (boxes)
            barrier_arrive<CLUSTER>(ring.empty(previous));
    }

    static DEVICE void multiply(const hgemm_work &work, Ring ring, unsigned slabs, int warp)
    {
        const hgemm_output &out = work.out;
        float d[ROWS / 2] = {};
        await_predecessor();
        const float alpha = __shfl_sync(ALL_LANES, value_of<__half, float>(out.alpha), 0),
                    beta = value_of<__half, float>(out.beta);
        if (alpha == 0 && beta == 1)
            return;
        for (unsigned index = blockIdx.x / CLUSTER, turn = 0; index < work.items; index += gridDim.x / CLUSTER) {
            const Item item = item_at<ROWS, COLS, CLUSTER>(work, index);
            const int col = item.col + SLAB_COLS * warp;
            if (beta != 0 && work.c_by_tma && lane_index() < A_BOXES)
                prefetch_box(&work.c, item.row + lane_index() * BOX, col, item.member);
            sum_tile(d, ring, alpha == 0 ? 0 : item.k_end - item.k_begin, warp);
            if (col >= out.n)
                continue;
            if (out.partial) {
                store_partial<ROWS>(out, d, item, col);
                continue;
            }
            UNROLL (i, A_BOXES)
                if (i * BOX < out.m - item.row)
                    store_slab(work, alpha, beta, d + 32 * i, slabs + (2 * warp + turn++ % 2) * SLAB_BYTES,
                               item.row + i * BOX, col, item.member);
        }
        if (lane_index() == 0)
            PTX("cp.async.bulk.wait_group.read 0;" ::);
    }

    static DEVICE void run(const hgemm_work &work)
    {
        extern __shared__ __align__(1024) char shared[]; /* the slabs, the stages, the barriers */
        const unsigned slabs = __cvta_generic_to_shared(shared), first = slabs + WARPS * 2 * SLAB_BYTES;
        const Ring ring = {first, first + work.stages * STAGE_BYTES, work.stages};
        const int warp = warp_index() - 4;

        admit_successor();
        if (threadIdx.x < work.stages) {
            barrier_init(ring.full(threadIdx.x), 1);
            barrier_init(ring.empty(threadIdx.x), WARPS * CLUSTER);
            PTX("fence.mbarrier_init.release.cluster;" ::);
        }
        if (threadIdx.x == 32)
            PTX("prefetch.tensormap [%0]; prefetch.tensormap [%1];" ::"l"(&work.a), "l"(&work.b));
        if (threadIdx.x == 64 && work.c_by_tma)
            PTX("prefetch.tensormap [%0];" ::"l"(&work.c));
        if (CLUSTER > 1)
            PTX("barrier.cluster.arrive; barrier.cluster.wait;" ::);
        else
            __syncthreads();

        if (warp < 0) {
            if (TRADES_REGISTERS)
                PTX("setmaxnreg.dec.sync.aligned.u32 40;" ::);
            if (threadIdx.x == 0)
                feed(work, ring);
        } else {
            if (TRADES_REGISTERS)
                PTX("setmaxnreg.inc.sync.aligned.u32 232;" ::);
            multiply(work, ring, slabs, warp);
        }
    }
};

} // namespace

// clang-format off
#define DEFINE_ONE(rows, cols, cluster, a, b) \
    KERNEL __launch_bounds__(128 + 2 * cols, 1) hgemm_##rows##x##cols##x##cluster##_##a##b(const __grid_constant__ hgemm_work work) \
    { Product<rows, cols, cluster, a, b>::run(work); }
#define DEFINE(...) DEFINE_ONE(__VA_ARGS__, 0, 0) DEFINE_ONE(__VA_ARGS__, 0, 1) DEFINE_ONE(__VA_ARGS__, 1, 0) DEFINE_ONE(__VA_ARGS__, 1, 1)
EACH_HGEMM_TILE(DEFINE)
// clang-format on

/* C = alpha (the sum of the partial sums) + beta C, added in a fixed order. A team takes four rows of a column. */
KERNEL __launch_bounds__(HELPER_THREADS) hgemm_finish(const hgemm_output out)
{
    admit_successor();
    const int teams = 32 >> out.team_bits, place = lane_index() / teams;
    const int64_t at = 4 * ((blockIdx.x * int64_t(HELPER_THREADS) + threadIdx.x) / 32 * teams + lane_index() % teams);
    const int64_t col = at / out.partial_ld, row = at % out.partial_ld;
    float sum[4] = {};
    await_predecessor();
    const float alpha = value_of<__half, float>(out.alpha), beta = value_of<__half, float>(out.beta);
    if (alpha == 0 && beta == 1)
        return;
#pragma unroll 8
    for (int split = place; split < (col < out.n ? out.splits : 0); split += 1 << out.team_bits) {
        const float4 p = __ldcg((const float4 *)(out.partial + split * out.partial_ld * out.n + at));
        UNROLL (i, 4)
            sum[i] += (&p.x)[i];
    }
    for (int distance = teams; distance < 32; distance *= 2)
        UNROLL (i, 4)
            sum[i] += __shfl_xor_sync(ALL_LANES, sum[i], distance);

    __half *c = (__half *)out.c + col * out.ldc + row;
    auto mine = [&](int i) { return place == 0 && col < out.n && row + i < out.m; };
    UNROLL (i, 4)
        sum[i] = alpha * sum[i] + beta * __half2float(load_or_zero(mine(i) && beta != 0, c + i));
    UNROLL (i, 4)
        store_if(mine(i), c + i, __float2half_rn(sum[i]));
}

/* A thread makes 16 aligned bytes out of the two aligned pieces that they straddle. */
KERNEL __launch_bounds__(HELPER_THREADS) hgemm_repack(const __grid_constant__ repack_work work)
{
    admit_successor();
    const bool second = blockIdx.x >= work.operands[0].blocks;
    const repacking &x = work.operands[second];
    const int64_t at = 8 * ((blockIdx.x - (second ? work.operands[0].blocks : 0)) * HELPER_THREADS + threadIdx.x);
    const int64_t col = at / x.to_ld, row = at % x.to_ld;
    const __half *from = (const __half *)x.from + col * x.from_ld + row * x.from_step;
    await_predecessor();
    if (col >= x.cols || row >= x.rows || value_of<__half, float>(work.alpha) == 0)
        return;

    alignas(16) unsigned words[8] = {};
    if (x.from_step == 1 && row >= 8 && row + 16 <= x.rows) {
        const int skew = uintptr_t(from) % 16;
        UNROLL (i, 2)
            ((uint4 *)words)[i] = __ldcs((const uint4 *)((const char *)from - skew) + i);
        UNROLL (i, 6)
            words[i] = skew & 8 ? words[i + 2] : words[i];
        UNROLL (i, 5)
            words[i] = skew & 4 ? words[i + 1] : words[i];
        UNROLL (i, 4)
            words[i] = __funnelshift_r(words[i], words[i + 1], skew % 4 * 8);
    } else { /* at the ends of a column, read nothing beyond it */
        UNROLL (i, 8)
            words[i / 2] |= unsigned(__half_as_ushort(load_or_zero(row + i < x.rows, from + i * x.from_step)))
                            << i % 2 * 16;
    }
    *(uint4 *)((__half *)x.to + at) = *(const uint4 *)words;
}
