/* Half-precision products of a tall operand and a thin one, which are bound by reading the first. It goes from memory
 * straight to registers, 16 bytes a lane, whatever its alignment. A block takes 32 of its lines, and the block's warps
 * take turns along k.
 *
 * Any order of depths serves if both operands have it. So lane 4 g + t holds depths 8 t to 8 t + 7 of line g, and each
 * of its four words is part of a fragment. */
#include "cuda/kernels/gemm_thin.h"
#include "cuda/kernels/halves.cuh"

namespace
{

enum Access { ALIGNED, SKEWED, ONE_BY_ONE };

/* Only ONE_BY_ONE heeds the stride. For ALIGNED the count is a multiple of 8, and SKEWED loads all in any case. */
template <Access ACCESS> DEVICE Eight load_eight(const __half *p, int64_t stride, int count)
{
    return ACCESS == ALIGNED  ? load_aligned(p, count > 0)
           : ACCESS == SKEWED ? load_skewed(p)
                              : gather(p, stride, count);
}

DEVICE unsigned transposed(unsigned fragment)
{
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(fragment));
    return fragment;
}

DEVICE void mma(float (&sum)[4], const unsigned (&a)[4], unsigned b0, unsigned b1)
{
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
                 "{%0, %1, %2, %3};"
                 : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

/* NT fragments cover the thin operand. K_RUNS says which index of the tall one is contiguous. */
template <int NT, bool K_RUNS> struct ThinProduct {
    const thin_work &work;
    const __half *tall, *thin;
    int lines; /* from the block's first to the end */
    float sums[2][NT][4] = {};

    /* A square that is loaded along its lines has its depths in this order, and its lines too once it is turned. */
    static DEVICE int interleaved(int fragment) { return lane_index() / 8 * 8 + 2 * fragment + lane_index() / 4 % 2; }

    template <Access TALL, Access THIN, int SQUARES> DEVICE void add_squares(int first)
    {
        const int g = lane_index() / 4, t = lane_index() % 4;
        Eight x[SQUARES][4], y[SQUARES][NT];
        UNROLL (j, 4) {
            UNROLL (s, SQUARES) {
                const int depth = first + 32 * s + (K_RUNS ? 8 * t : interleaved(j));
                x[s][j] = K_RUNS ? load_eight<TALL>(tall + min(8 * j + g, lines - 1) * work.tall.row_stride + depth, 1,
                                                    work.k - depth)
                                 : load_eight<TALL>(tall + depth * work.tall.col_stride + 8 * t, 1,
                                                    depth < work.k ? lines - 8 * t : 0);
            }
        }
        UNROLL (j, NT) {
            UNROLL (s, SQUARES) {
                const int depth = first + 32 * s + 8 * t;
                const int64_t stride = THIN == ONE_BY_ONE ? work.thin.col_stride : 1;
                y[s][j] =
                    load_eight<THIN>(thin + min(8 * j + g, work.thin_lines - 1) * work.thin.row_stride + depth * stride,
                                     stride, work.k - depth);
            }
        }
        UNROLL (s, SQUARES) {
            UNROLL (quarter, 4) {
                const int half = quarter % 2, word = quarter / 2 * 2;
                unsigned a[4];
                UNROLL (i, 4)
                    a[i] = K_RUNS ? x[s][2 * half + i % 2].words[word + i / 2]
                                  : transposed(x[s][word + i / 2].words[2 * half + i % 2]);
                UNROLL (j, NT)
                    mma(sums[half][j], a, y[s][j].words[word], y[s][j].words[word + 1]);
            }
        }
    }

    /* Skewed loads may stray into padding or a neighbouring line, but never out of the matrix: squares that could are
     * loaded one element at a time. */
    DEVICE void add_all()
    {
        auto is_aligned = [](const __half *p, int64_t ld, int run) { return (uint64_t(p) | 2 * (ld | run)) % 16 == 0; };
        const bool thin_runs = work.thin.col_stride == 1;
        const bool aligned = is_aligned(tall, K_RUNS ? work.tall.row_stride : work.tall.col_stride,
                                        K_RUNS ? work.k : min(lines, THIN_BLOCK_LINES)) &&
                             (!thin_runs || is_aligned(thin, work.thin_lines > 1 ? work.thin.row_stride : 0, work.k));
        ROLLED (int first = warp_index() * THIN_STEP; first < work.k; first += blockDim.x / 32 * THIN_STEP) {
            if (aligned) {
                thin_runs ? add_squares<ALIGNED, ALIGNED, 2>(first) : add_squares<ALIGNED, ONE_BY_ONE, 2>(first);
                continue;
            }
            ROLLED (int at = first; at < min(first + THIN_STEP, work.k); at += 32) {
                if (at == 0 || at + 32 + 8 > work.k)
                    add_squares<ONE_BY_ONE, ONE_BY_ONE, 1>(at);
                else if (thin_runs)
                    add_squares<SKEWED, SKEWED, 1>(at);
                else
                    add_squares<SKEWED, ONE_BY_ONE, 1>(at);
            }
        }
    }

    /* Keeps memory busy while the kernel before this one ends. */
    static DEVICE void prefetch(const thin_work &work, unsigned member, int first)
    {
        const int lines = min(work.lines - first, THIN_BLOCK_LINES);
        for (int i = threadIdx.x; i < (K_RUNS ? work.prefetched / 64 * THIN_BLOCK_LINES : work.prefetched);
             i += blockDim.x) {
            const int line = K_RUNS ? min(i % THIN_BLOCK_LINES, lines - 1) : 0,
                      depth = K_RUNS ? i / THIN_BLOCK_LINES * 64 : i;
            PTX("prefetch.global.L2 [%0];" ::"l"(member_address<__half>(work.tall, member) +
                                                 (first + line) * work.tall.row_stride + depth * work.tall.col_stride));
        }
    }

    static DEVICE void run(const thin_work &work)
    {
        extern __shared__ float parts[]; /* [warp][thin line][THIN_PITCH] */
        const unsigned blocks = (work.lines - 1) / THIN_BLOCK_LINES + 1, member = blockIdx.x / blocks;
        const int first = (blockIdx.x - member * blocks) * THIN_BLOCK_LINES;
        admit_successor();
        prefetch(work, member, first);
        await_predecessor();
        const float alpha = value_of<__half, float>(work.alpha), beta = value_of<__half, float>(work.beta);
        if (alpha == 0 && beta == 1)
            return;

        ThinProduct p = {work, nullptr, nullptr, work.lines - first};
        if (alpha != 0) {
            p.tall = member_address<__half>(work.tall, member) + first * work.tall.row_stride;
            p.thin = member_address<__half>(work.thin, member);
            p.add_all();
        }
        UNROLL (fragment, 4) {
            UNROLL (i, 2 * NT) {
                const int line = K_RUNS ? 8 * fragment + lane_index() / 4 : interleaved(fragment);
                const int thin_line = i / 2 * 8 + lane_index() % 4 * 2 + i % 2;
                parts[(warp_index() * 8 * NT + thin_line) * THIN_PITCH + line] =
                    p.sums[fragment / 2][i / 2][fragment % 2 * 2 + i % 2];
            }
        }
        __syncthreads();

        __half *c = member_address<__half>(work.c, member) + first * work.c.row_stride;
        for (int i = threadIdx.x; i < 8 * NT * THIN_BLOCK_LINES; i += blockDim.x) {
            const bool down = work.c.row_stride == 1;
            const int line = down ? i % THIN_BLOCK_LINES : i / (8 * NT),
                      thin_line = down ? i / THIN_BLOCK_LINES : i % (8 * NT);
            const bool inside = line < p.lines && thin_line < work.thin_lines;
            __half *to = c + line * work.c.row_stride + thin_line * work.c.col_stride;
            const float old = __half2float(load_or_zero(inside && beta != 0, to));
            float sum = 0;
#pragma unroll 4
            for (int warp = 0; warp < blockDim.x / 32; warp++)
                sum += parts[(warp * 8 * NT + thin_line) * THIN_PITCH + line];
            store_if(inside, to, __float2half_rn(alpha * sum + beta * old));
        }
    }
};

} // namespace

// clang-format off
#define DEFINE_ONE(width, k_runs) \
    KERNEL __launch_bounds__(32 * THIN_MOST_WARPS, 1) gemm_thin_##width##_##k_runs(const __grid_constant__ thin_work work) \
    { ThinProduct<(width) / 8, k_runs>::run(work); }
#define DEFINE(width) DEFINE_ONE(width, 0) DEFINE_ONE(width, 1)
DEFINE(8) DEFINE(16)
    // clang-format on
