/* gemm of 16-bit numbers, and of 8-bit ones in pairs, on Hopper. A call is up to three launches: `repack` if TMA cannot
 * address an operand, a product, and gemm_parts.cu if k was split.
 *
 * wgmma computes the transpose of a tile, so that a thread's pairs of sums are neighbours in C. A warp holds 16
 * columns: its d[i] belongs at row 8 (i / 4) + 2 (lane % 4) + i % 2 and column 8 (i / 2 % 2) + lane / 4. */
#include "cuda/kernels/halves.cuh"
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
    const unsigned in_band = tile - top * work.across, split = work.out.splits > 1 ? layer : 0;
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

/* A scalar, and for integers its bits. */
DEVICE float scalar_for(int inputs, const scalar &s)
{
    if (inputs == ELEMENT_I8)
        return __int_as_float(s.device ? *(const int *)s.device : int(s.re));
    return value_of<__half, float>(s);
}

DEVICE bool is_zero(int inputs, float scalar) { return inputs == ELEMENT_I8 ? !__float_as_int(scalar) : scalar == 0; }
DEVICE bool is_one(int inputs, float scalar)
{
    return inputs == ELEMENT_I8 ? __float_as_int(scalar) == 1 : scalar == 1;
}

/* 32-bit results go straight from the registers. */
template <int ROWS>
DEVICE void store_wide(const hgemm_output &out, float alpha, float beta, const unsigned (&d)[ROWS / 2],
                       const Item &item, int col)
{
    const int row = item.row + lane_index() % 4 * 2;
    col += lane_index() / 4;
    float *corner = (float *)out.c + (item.member + item.split) * out.batch_stride + col * out.ldc + row;
    const bool adds = !is_zero(out.inputs, beta), paired = (uint64_t(corner) / 4 | out.ldc) % 2 == 0;
    UNROLL (group, ROWS / 32) {
        float v[16];
        auto place = [&](int i) { return corner + i / 2 % 2 * 8 * out.ldc + 32 * group + i / 4 * 8 + i % 2; };
        auto inside = [&](int i) {
            return 32 * group + i / 4 * 8 + i % 2 < out.m - row && i / 2 % 2 * 8 < out.n - col;
        };
        UNROLL (i, 16)
            v[i] = load_or_zero(adds && inside(i), place(i));
        UNROLL (i, 16)
            v[i] = out.inputs == ELEMENT_I8 ? __uint_as_float(__float_as_uint(alpha) * d[16 * group + i] +
                                                              __float_as_uint(beta) * __float_as_uint(v[i]))
                                            : alpha * __uint_as_float(d[16 * group + i]) + beta * v[i];
        UNROLL (pair, 8) {
            const int i = 2 * pair;
            if (paired && inside(i + 1)) {
                *(float2 *)place(i) = {v[i], v[i + 1]};
            } else {
                store_if(inside(i), place(i), v[i]);
                store_if(inside(i + 1), place(i + 1), v[i + 1]);
            }
        }
    }
}

DEVICE unsigned pack(bool bfloat, const float *pair)
{
    const __half2 halves = __floats2half2_rn(pair[0], pair[1]);
    const __nv_bfloat162 bfloats = __floats2bfloat162_rn(pair[0], pair[1]);
    return bfloat ? *(const unsigned *)&bfloats : *(const unsigned *)&halves;
}

/* The lane's address for moving rows 16 q to 16 q + 15 of a slab as fragments. */
DEVICE unsigned in_slab(unsigned slab, int q)
{
    return slab + lane_index() % 16 * 128 + ((2 * q + lane_index() / 16) ^ lane_index() % 8) * 16;
}

DEVICE __half *address_in_c(const hgemm_output &out, int row, int col, int member)
{
    return (__half *)out.c + member * out.batch_stride + col * out.ldc + row;
}

/* A slab of C as it was, in the order of the sums. */
struct OldSlab {
    unsigned pairs[16];

    DEVICE void load_shared(unsigned slab)
    {
        UNROLL (q, 4)
            PTX("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(pairs[4 * q]),
                "=r"(pairs[4 * q + 1]), "=r"(pairs[4 * q + 2]), "=r"(pairs[4 * q + 3]) : "r"(in_slab(slab, q)));
    }

    DEVICE void load_global(const hgemm_output &out, int row, int col, int member)
    {
        row += lane_index() % 4 * 2;
        col += lane_index() / 4;
        const __half *mine = address_in_c(out, row, col, member);
        UNROLL (pair, 16) {
            const int rows = pair % 2 * 8 < out.n - col ? out.m - row - pair / 2 * 8 : 0;
            const __half *p = mine + pair % 2 * 8 * out.ldc + pair / 2 * 8;
            pairs[pair] = __half_as_ushort(load_or_zero(rows > 0, p)) | __half_as_ushort(load_or_zero(rows > 1, p + 1))
                                                                            << 16;
        }
    }

    DEVICE float at(bool bfloat, int i) const
    {
        const uint16_t bits = pairs[i / 2] >> i % 2 * 16;
        return bfloat ? __uint_as_float(unsigned(bits) << 16) : __half2float(__ushort_as_half(bits));
    }
};

/* Rounds the sums of `height` rows, and writes them to C through the warp's slab of shared memory. */
DEVICE void store_slab(const hgemm_work &work, const float *v, int height, unsigned slab, int row, int col, int member)
{
    const hgemm_output &out = work.out;
    const int lane = lane_index(), rows = min(out.m - row, height), cols = min(out.n - col, SLAB_COLS);
    const bool whole_pieces = work.c_by_tma && rows % 8 == 0; /* TMA stores 16 bytes at a time */
    if (lane == 0)
        PTX("cp.async.bulk.wait_group.read 1;" ::);
    __syncwarp();
    auto stage = [&](bool bfloat) {
        UNROLL (q, 4)
            if (16 * q < height)
                PTX("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(in_slab(slab, q)),
                    "r"(pack(bfloat, v + 8 * q)), "r"(pack(bfloat, v + 8 * q + 2)), "r"(pack(bfloat, v + 8 * q + 4)),
                    "r"(pack(bfloat, v + 8 * q + 6)));
    };
    out.inputs == ELEMENT_BF16 ? stage(true) : stage(false);
    PTX("fence.proxy.async.shared::cta;" ::);
    __syncwarp();

    __half *c = address_in_c(out, row, col, member);
    const __half *from = (const __half *)__cvta_shared_to_generic(slab);
    if (!whole_pieces) {
#pragma unroll 4
        for (int j = 0; j < cols; j++, c += out.ldc, from += BOX)
            UNROLL (part, 2)
                store_if(lane + 32 * part < rows, c + lane + 32 * part, from[(lane + 32 * part) ^ j % 8 * 8]);
    } else if (height < BOX) { /* half a box */
        UNROLL (part, 2)
            if (const int j = lane / 4 + 8 * part, i = lane % 4 * 8; j < cols && i < rows)
                *(uint4 *)(c + j * out.ldc + i) = *(const uint4 *)(from + j * BOX + (i ^ j % 8 * 8));
    } else if (lane == 0) {
        store_box(&work.c, row, col, member, slab);
    }
    if (lane == 0)
        PTX("cp.async.bulk.commit_group;" ::);
}

/* Persistent blocks, each making tiles of ROWS by COLS. One thread of the first warpgroup feeds the ring; each further
 * warpgroup multiplies 64 columns. The blocks of a cluster lie side by side, and share the loading of A. */
template <int ROWS, int COLS, int CLUSTER, bool A_K_RUNS, bool B_K_RUNS> struct Product {
    static constexpr int A_BOXES = (ROWS + BOX - 1) / BOX, B_BOXES = COLS / BOX,
                         STAGE_BYTES = (A_BOXES + B_BOXES) * BOX_BYTES;
    static constexpr int WARPS = COLS / SLAB_COLS;
    static constexpr bool TRADES_REGISTERS = ROWS * COLS > 128 * 128;

    /* The old C follows a tile's operands through the ring, two slabs a warp in each stage. */
    static DEVICE void feed_c(const hgemm_work &work, Ring &ring, const Item &item)
    {
        ROLLED (int i = 0; i < A_BOXES; i += 2, ring.advance()) {
            const int slabs = min(2, A_BOXES - i) * WARPS;
            barrier_wait(ring.empty(ring.stage), ring.parity ^ 1);
            barrier_expect(ring.full(ring.stage), slabs * SLAB_BYTES);
            ROLLED (int s = 0; s < slabs; s++)
                load_box<false, 1>(ring.first + ring.stage * STAGE_BYTES + s * SLAB_BYTES, &work.c,
                                   item.row + (i + s / WARPS) * BOX, item.col + s % WARPS * SLAB_COLS, item.member,
                                   ring.full(ring.stage));
        }
    }

    /* Keeps memory busy while the kernel before this one ends. Of the blocks that share a box, one asks for it. */
    static DEVICE void prefetch(const hgemm_work &work, const Item &item)
    {
        ROLLED (int k = item.k_begin * BOX; k < min(item.k_begin + work.prefetched, item.k_end) * BOX; k += BOX) {
            UNROLL (i, A_BOXES)
                if (const int row = item.row + i * BOX; item.col == 0 && (work.down > 1 || work.across == 1))
                    prefetch_box(&work.a, A_K_RUNS ? k : row, A_K_RUNS ? row : k, 0);
            UNROLL (i, B_BOXES)
                if (const int col = item.col + i * BOX; item.row == 0 && (work.across > 1 || work.down == 1))
                    prefetch_box(&work.b, B_K_RUNS ? k : col, B_K_RUNS ? col : k, 0);
        }
    }

    static DEVICE void feed(const hgemm_work &work, Ring ring)
    {
        unsigned index = blockIdx.x / CLUSTER;
        Item item = item_at<ROWS, COLS, CLUSTER>(work, index);
        prefetch(work, item);
        await_predecessor();
        const int inputs = work.out.inputs;
        const bool multiplies = !is_zero(inputs, scalar_for(inputs, work.out.alpha));
        const float beta = scalar_for(inputs, work.out.beta);
        if (!multiplies && is_one(inputs, beta))
            return;
        for (; index < work.items; index += gridDim.x / CLUSTER, item = item_at<ROWS, COLS, CLUSTER>(work, index)) {
            int count = item.k_end - item.k_begin, k = item.k_begin + (work.staggered ? index % count : 0);
            for (; multiplies && count--; k = k + 1 < item.k_end ? k + 1 : item.k_begin, ring.advance()) {
                const unsigned a = ring.first + ring.stage * STAGE_BYTES, b = a + A_BOXES * BOX_BYTES,
                               full = ring.full(ring.stage);
                barrier_wait(ring.empty(ring.stage), ring.parity ^ 1);
                barrier_expect(full, work.stage_bytes);
                if (count == 0 && work.prefetched && index + gridDim.x / CLUSTER >= work.items)
                    admit_successor();
                UNROLL (i, A_BOXES)
                    if (i % CLUSTER == blockIdx.x % CLUSTER)
                        load_box<A_K_RUNS, CLUSTER>(a + i * BOX_BYTES, &work.a, item.row + i * BOX, k * BOX,
                                                    work.a_is_shared ? 0 : item.member, full);
                UNROLL (i, B_BOXES)
                    load_box<B_K_RUNS, 1>(b + i * BOX_BYTES, &work.b, item.col + i * BOX, k * BOX,
                                          work.b_is_shared ? 0 : item.member, full);
            }
            if (beta != 0 && work.c_by_tma)
                feed_c(work, ring, item);
        }
        /* The block stays until its neighbour has made its last arrival here. */
        for (int s = 0; CLUSTER > 1 && s < ring.stages; s++, ring.advance())
            barrier_wait(ring.empty(ring.stage), ring.parity ^ 1);
    }

    template <int INPUTS> static DEVICE void sum_tile(unsigned (&d)[ROWS / 2], Ring &ring, int boxes, int warp)
    {
        int previous = 0;
        for (int k = 0; k < boxes; k++, previous = ring.stage, ring.advance()) {
            const unsigned a = ring.first + ring.stage * STAGE_BYTES, b = a + (A_BOXES + warp / 4) * BOX_BYTES;
            barrier_wait(ring.full(ring.stage), ring.parity);
            PTX("wgmma.fence.sync.aligned;" ::);
            UNROLL (step, BOX / 16)
                wgmma<INPUTS, ROWS, B_K_RUNS, A_K_RUNS>(d, matrix_descriptor<B_K_RUNS>(b, step),
                                                        matrix_descriptor<A_K_RUNS>(a, step), step || k);
            PTX("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::);
            if (k)
                barrier_arrive<CLUSTER>(ring.empty(previous));
        }
        PTX("wgmma.wait_group.sync.aligned 0;" ::);
        UNROLL (i, ROWS / 2) /* no use of a sum may move above the wait */
            PTX("" : "+r"(d[i]) :);
        if (boxes)
            barrier_arrive<CLUSTER>(ring.empty(previous));
    }

    /* v = alpha v + beta C, for one slab. */
    static DEVICE void scale_slab(const hgemm_work &work, float alpha, float beta, float (&v)[32], Ring &ring,
                                  const Item &item, int warp, int box)
    {
        UNROLL (i, 32)
            v[i] *= alpha;
        if (beta == 0)
            return;
        OldSlab old;
        if (work.c_by_tma) {
            barrier_wait(ring.full(ring.stage), ring.parity);
            old.load_shared(ring.first + ring.stage * STAGE_BYTES + (box % 2 * WARPS + warp) * SLAB_BYTES);
        } else {
            old.load_global(work.out, item.row + box * BOX, item.col + warp * SLAB_COLS, item.member);
        }
        auto add = [&](bool bfloat) {
            UNROLL (i, 32)
                v[i] += beta * old.at(bfloat, i);
        };
        work.out.inputs == ELEMENT_BF16 ? add(true) : add(false);
        if (work.c_by_tma && (box % 2 || box == A_BOXES - 1)) {
            PTX("fence.proxy.async.shared::cta;" ::);
            __syncwarp();
            barrier_arrive<CLUSTER>(ring.empty(ring.stage));
            ring.advance();
        }
    }

    static DEVICE void multiply(const hgemm_work &work, Ring ring, unsigned slabs, int warp)
    {
        const hgemm_output &out = work.out;
        unsigned d[ROWS / 2] = {};
        await_predecessor();
        const float alpha = __shfl_sync(ALL_LANES, scalar_for(out.inputs, out.alpha), 0),
                    beta = scalar_for(out.inputs, out.beta);
        if (is_zero(out.inputs, alpha) && is_one(out.inputs, beta))
            return;
        for (unsigned index = blockIdx.x / CLUSTER, turn = 0; index < work.items; index += gridDim.x / CLUSTER) {
            const Item item = item_at<ROWS, COLS, CLUSTER>(work, index);
            const int col = item.col + SLAB_COLS * warp;
            if (beta != 0 && work.c_by_tma && lane_index() < A_BOXES)
                prefetch_box(&work.c, item.row + lane_index() * BOX, col, item.member);
            const int boxes = is_zero(out.inputs, alpha) ? 0 : item.k_end - item.k_begin;
            if (out.inputs == ELEMENT_F16)
                sum_tile<ELEMENT_F16>(d, ring, boxes, warp);
            else if (out.inputs == ELEMENT_BF16 || !A_K_RUNS || !B_K_RUNS)
                sum_tile<ELEMENT_BF16>(d, ring, boxes, warp);
            else
                sum_tile<A_K_RUNS && B_K_RUNS ? ELEMENT_I8 : ELEMENT_BF16>(d, ring, boxes, warp);
            if (out.wide) {
                store_wide<ROWS>(out, alpha, beta, d, item, col);
                continue;
            }
            UNROLL (box, A_BOXES) {
                const int height = min(BOX, ROWS - box * BOX), row = item.row + box * BOX;
                float v[32];
                UNROLL (i, 32)
                    v[i] = 2 * i < height ? __uint_as_float(d[(32 * box + i) % (ROWS / 2)]) : 0;
                scale_slab(work, alpha, beta, v, ring, item, warp, box);
                if (row < out.m && col < out.n)
                    store_slab(work, v, height, slabs + (2 * warp + turn++ % 2) * SLAB_BYTES, row, col, item.member);
            }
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

        if (!work.prefetched) /* else with the last load, lest the successor's prefetches compete with ours */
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
                PTX("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(COLS > 128 ? 32 : 40));
            if (threadIdx.x == 0)
                feed(work, ring);
        } else {
            if (TRADES_REGISTERS)
                PTX("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(COLS > 128 ? 160 : 232));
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

/* A thread makes 16 aligned bytes. */
KERNEL __launch_bounds__(REPACK_THREADS) hgemm_repack(const __grid_constant__ repack_work work)
{
    admit_successor();
    const bool second = blockIdx.x >= work.operands[0].blocks;
    const repacking &x = work.operands[second];
    const int64_t at = 8 * ((blockIdx.x - (second ? work.operands[0].blocks : 0)) * REPACK_THREADS + threadIdx.x);
    const int64_t col = at / x.to_ld, row = at % x.to_ld;
    const __half *from = (const __half *)x.from + col * x.from_ld + row * x.from_step;
    await_predecessor();
    if (col >= x.cols || row >= x.rows || value_of<__half, float>(work.alpha) == 0)
        return;

    const bool in_the_middle = x.from_step == 1 && row >= 8 && row + 16 <= x.rows; /* of a column */
    *(Eight *)((__half *)x.to + at) = in_the_middle ? load_skewed(from) : gather(from, x.from_step, x.rows - row);
}
