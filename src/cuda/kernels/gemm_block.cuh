/* Larger products: a block streams panels of A and B through shared memory. An item is one tile of one problem. */
#ifndef OUTCROP_CUDA_GEMM_BLOCK_CUH
#define OUTCROP_CUDA_GEMM_BLOCK_CUH

#include "cuda/kernels/gemm.h"
#include "cuda/kernels/gemm_math.cuh"

/* Says whether an operand's runs of adjacent elements start and end on 16-byte boundaries. */
template <class T> DEVICE bool has_wide_runs(const T *p, int64_t row_stride, int64_t k_stride, int rows, int64_t k)
{
    uint64_t address = uint64_t(p);
    asm("" : "+l"(address)); /* a complex pointer's type promises more alignment than it has */
    return (address | (k_stride == 1 ? row_stride | k : k_stride | rows) * sizeof(T)) % 16 == 0;
}

/* What is known of an operand when compiling. */
enum Layout { UNKNOWN, WIDE_ALONG_ROWS, WIDE_ALONG_K };

/* ROWS rows of A, or columns of B, one stage deep. It keeps the orientation that it has in global memory, as runs of
 * adjacent bytes. */
template <class T, int ROWS, int DEPTH_BYTES, Layout LAYOUT> struct Panel {
    static constexpr int SIZE = sizeof(T), NARROW = sizeof(typename Parts<T>::Number), DEPTH = DEPTH_BYTES / SIZE;
    static constexpr int ROW_RUN = ROWS * SIZE, ROW_RUN_PITCH = row_run_pitch(SIZE, ROWS);

    const char *from; /* this thread's first piece of the next stage */
    int64_t ld;       /* in bytes */
    int x, y, rows;   /* that piece's byte in its run, its run, and the rows up to the edge */
    bool k_runs, wide;

    DEVICE Panel(const T *p, int64_t row_stride, int64_t k_stride, int rows, int64_t k)
        : rows(rows), k_runs(LAYOUT == UNKNOWN ? k_stride == 1 : LAYOUT == WIDE_ALONG_K)
    {
        ld = (k_runs ? row_stride : k_stride) * SIZE;
        wide = LAYOUT != UNKNOWN || has_wide_runs(p, row_stride, k_stride, rows, k);
        const unsigned byte = threadIdx.x * (wide ? 16 : NARROW);
        x = k_runs ? byte % DEPTH_BYTES : byte % ROW_RUN;
        y = k_runs ? byte / DEPTH_BYTES : byte / ROW_RUN;
        from = (const char *)p + y * ld + x;
    }

    DEVICE int pitch() const { return k_runs ? stage_pitch(SIZE, DEPTH_BYTES) : ROW_RUN_PITCH; }

    template <int BYTES> DEVICE void copy(unsigned to, int depth) const
    {
        constexpr int SWEEP = GEMM_THREADS * BYTES;
        const int apart = k_runs ? SWEEP / DEPTH_BYTES : SWEEP / ROW_RUN;
        const int runs = x < (k_runs ? depth : rows) * SIZE ? (k_runs ? rows : depth) - y : 0;
        const char *p = from;
        to += y * pitch() + x;

        constexpr int UNROLLED = LAYOUT == UNKNOWN ? 8 : 16;
#pragma unroll UNROLLED
        for (int i = 0; i < ROWS * DEPTH_BYTES / SWEEP; i++, p += apart * ld, to += apart * pitch())
            copy_to_shared<BYTES>(to, p, i * apart < runs);
    }

    /* Fetches the next stage, of which `depth` exists. */
    DEVICE void fetch(unsigned to, int depth)
    {
        wide ? copy<16>(to, depth) : copy<NARROW>(to, depth);
        from += k_runs ? DEPTH_BYTES : DEPTH * ld;
    }

    DEVICE int row_bytes() const { return k_runs ? stage_pitch(SIZE, DEPTH_BYTES) : SIZE; }
    DEVICE int depth_bytes() const { return k_runs ? SIZE : ROW_RUN_PITCH; }

    /* This lane's place in a fragment. ldmatrix wants the start of a run from each of 8 lanes. */
    DEVICE int lane_offset() const
    {
        const int lane = lane_index();
        return SIZE == 2 ? lane % 8 * pitch() : lane / 4 * row_bytes() + lane % 4 * depth_bytes();
    }

    DEVICE typename Math<T>::Fragment fragment(const char *at) const
    {
        if constexpr (SIZE == 2) {
            unsigned pair;
            asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
                         "@!p ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%0}, [%1]; }"
                         : "=r"(pair)
                         : "r"(unsigned(__cvta_generic_to_shared(at))), "r"(+k_runs)
                         : "memory");
            return pair;
        } else {
            return *(const T *)at;
        }
    }
};

/* The warps form a 2 by 2 grid and take alternate pieces of 16 by 8, so that they share a partial tile evenly. */
DEVICE constexpr int fragment_row(int i) { return i / 2 * 32 + i % 2 * 8; }

template <class T, bool LARGE, Layout A = UNKNOWN, Layout B = UNKNOWN> struct Pipeline {
    using M = Math<T>;
    static constexpr block_shape SHAPE = LARGE ? large_shape(M::IS_COMPLEX, HOPPER) : medium_shape();
    static constexpr int ROWS = SHAPE.rows, STAGES = SHAPE.stages;
    static constexpr int MT = ROWS / 16, NT = BLOCK_COLS / 16, DEPTH = SHAPE.depth_bytes / sizeof(T),
                         STEPS = DEPTH / M::STEP;
    static constexpr int B_AT = panel_bytes(sizeof(T), ROWS, SHAPE.depth_bytes),
                         STAGE = block_bytes(SHAPE, sizeof(T)) / STAGES;
    using Sums = typename M::Sum[NT][MT][2];

    struct Fragments {
        typename M::Fragment a[MT], b[NT];
    };

    Panel<T, ROWS, SHAPE.depth_bytes, A> a;
    Panel<T, BLOCK_COLS, SHAPE.depth_bytes, B> b;
    int wi, wj;      /* the warp's first row and column */
    int64_t unasked; /* the depth that has yet to be fetched */
    int stage = 0;

    static DEVICE char *stages()
    {
        extern __shared__ __align__(128) char shared[];
        return shared;
    }

    DEVICE void fetch(int to_stage)
    {
        const unsigned to = __cvta_generic_to_shared(stages()) + to_stage * STAGE;
        if (unasked > 0) {
            a.fetch(to, min(unasked, int64_t(DEPTH)));
            b.fetch(to + B_AT, min(unasked, int64_t(DEPTH)));
        }
        unasked -= DEPTH;
        PTX("cp.async.commit_group;" ::);
    }

    DEVICE void refill_previous() { fetch(stage ? stage - 1 : STAGES - 1); }

    DEVICE void start()
    {
        ROLLED (int s = 0; s < STAGES - 1; s++)
            fetch(s);
        stage = STAGES - 1;
    }

    DEVICE void enter_next_stage()
    {
        PTX("cp.async.wait_group %0;" ::"n"(STAGES - 2));
        __syncthreads();
        stage = stage == STAGES - 1 ? 0 : stage + 1;
    }

    template <int ROW_FRAGMENTS = MT, int COL_FRAGMENTS = NT> DEVICE Fragments load(int depth) const
    {
        const char *from_a = stages() + stage * STAGE + wi * a.row_bytes() + a.lane_offset() + depth * a.depth_bytes();
        const char *from_b =
            stages() + stage * STAGE + B_AT + wj * b.row_bytes() + b.lane_offset() + depth * b.depth_bytes();
        Fragments f;
        UNROLL (i, ROW_FRAGMENTS)
            f.a[i] = a.fragment(from_a + fragment_row(i) * a.row_bytes());
        UNROLL (j, COL_FRAGMENTS)
            f.b[j] = b.fragment(from_b + 16 * j * b.row_bytes());
        return f;
    }

    /* Skips the pieces outside the matrix, at the price of a loop body for each count. */
    DEVICE void sum_trimmed(Sums &sum, const gemm &g)
    {
        int64_t left = unasked;
        ROLLED (start(); left > 0; left -= DEPTH) {
            enter_next_stage();
            refill_previous();
            as_constant<MT / 2>((a.rows - wi + 31) / 32, [&](auto mt) {
                as_constant<NT>((b.rows - wj + 15) / 16, [&](auto nt) {
                    ROLLED (int depth = 0; depth < int(min(left, int64_t(DEPTH))); depth += M::STEP) {
                        const Fragments f = load<2 * mt.value, nt.value>(depth);
                        multiply_fragments<2 * mt.value, nt.value, T>(sum, f.a, f.b, g);
                    }
                });
            });
        }
    }

    /* Fragments are loaded a step ahead, across the barrier too, so the matrix units always have work queued. */
    DEVICE void sum_whole(Sums &sum, const gemm &g)
    {
        int64_t left = unasked;
        start();
        enter_next_stage();
        ROLLED (Fragments f = load(0); left > 0; left -= DEPTH) {
            UNROLL (step, STEPS) {
                if (step == STEPS - 1)
                    enter_next_stage();
                const Fragments next = load((step + 1) % STEPS * M::STEP);
                multiply_fragments<MT, NT, T>(sum, f.a, f.b, g);
                if (step == 0)
                    refill_previous();
                f = next;
            }
        }
    }
};

template <class T, bool LARGE> DEVICE void block_item(const gemm &g, unsigned item)
{
    constexpr int ROWS = Pipeline<T, LARGE>::ROWS, MT = ROWS / 16, NT = BLOCK_COLS / 16;
    const Scalars<T> s(g);
    if (s.idle())
        return;

    if (g.a_part == LOWER || g.b_part == UPPER) /* the deepest tiles go first */
        item = gridDim.x - 1 - item;

    /* Tiles go in bands, so that the blocks that run together share operands in L2. With a triangle in A, a band is
     * narrow, so that its tiles are about as deep and the last to start are short. */
    const unsigned band = g.a_part ? 4 : 16;
    const unsigned down = unsigned(g.m - 1) / ROWS + 1, across = unsigned(g.n - 1) / BLOCK_COLS + 1;
    const unsigned member = item / (down * across), tile = item - member * down * across;
    const unsigned top = down <= band ? 0 : tile / (band * across) * band, height = min(band, down - top);
    const int i0 = (top + (tile - top * across) % height) * ROWS, j0 = (tile - top * across) / height * BLOCK_COLS;
    const int m = min(ROWS, int(g.m) - i0), n = min(BLOCK_COLS, int(g.n) - j0);
    const int warp = warp_index(), wi = warp % 2 * 16, wj = warp / 2 * 8;

    if (g.c_part * (i0 - j0 + (g.c_part == LOWER ? m - 1 : 1 - n)) < 0)
        return;
    const int skipped = g.a_part == UPPER ? i0 : g.b_part == LOWER ? j0 : 0;
    const int64_t k = (g.a_part == LOWER   ? min(s.k, int64_t(i0) + m)
                       : g.b_part == UPPER ? min(s.k, int64_t(j0) + n)
                                           : s.k) -
                      skipped;

    typename Math<T>::Sum sum[NT][MT][2] = {};
    if (s.k) {
        const T *a = member_address<T>(g.a, member) + i0 * g.a.row_stride + skipped * g.a.col_stride,
                *b = member_address<T>(g.b, member) + j0 * g.b.col_stride + skipped * g.b.row_stride;
        auto sum_as = [&](auto a_layout, auto b_layout) {
            Pipeline<T, LARGE, Layout(a_layout.value), Layout(b_layout.value)> pipeline = {
                {a, g.a.row_stride, g.a.col_stride, m, k}, {b, g.b.col_stride, g.b.row_stride, n, k}, wi, wj, k};
            if constexpr (LARGE)
                pipeline.sum_whole(sum, g);
            else
                pipeline.sum_trimmed(sum, g);
        };
        /* Constant offsets in shared memory are worth a tenth of the large tile's speed, and four more loops. */
        if (!LARGE || !has_wide_runs(a, g.a.row_stride, g.a.col_stride, m, k) ||
            !has_wide_runs(b, g.b.col_stride, g.b.row_stride, n, k))
            sum_as(Constant<UNKNOWN>(), Constant<UNKNOWN>());
        else if constexpr (LARGE)
            as_constant<WIDE_ALONG_K>(WIDE_ALONG_ROWS + (g.a.col_stride == 1), [&](auto a_layout) {
                as_constant<WIDE_ALONG_K>(WIDE_ALONG_ROWS + (g.b.row_stride == 1),
                                          [&](auto b_layout) { sum_as(a_layout, b_layout); });
            });
    }

    const int r = wi + lane_index() / 4, col = wj + lane_index() % 4 * 2;
    T *c = member_address<T>(g.c, member) + (i0 + r) * c_step<T>(g) + (j0 + col) * g.c.col_stride;
    UNROLL (j, NT) {
        Held<T> old[2][MT] = {};
        auto each = [&](auto visit) {
            UNROLL (e, 2)
                UNROLL (i, MT)
                    visit(e, i,
                          r + fragment_row(i) < m && col + 16 * j + e < n &&
                              is_wanted<T>(g, i0 + r + fragment_row(i) - (j0 + col + 16 * j + e)),
                          c + (16 * j + e) * g.c.col_stride + fragment_row(i) * c_step<T>(g));
        };
        if (s.beta != 0)
            each([&](int e, int i, bool inside, T *p) { old[e][i] = load_c(g, inside, p); });
        each([&](int e, int i, bool inside, T *p) { store_c(g, inside, p, s.result(g, sum[j][i][e], old[e][i])); });
    }
}

#endif
