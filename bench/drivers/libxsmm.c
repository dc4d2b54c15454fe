/* libxsmm 2.0's generated kernels, for groups of small products and for half precision. Generating is not timed. */
#include "bench/drivers/cpu_rival.h"

enum { XSMM_F64 = 0, XSMM_F32 = 1, XSMM_F16 = 3, TRANSPOSE_A = 1, TRANSPOSE_B = 2, BETA_0 = 4, LARGEST_SIDE = 256 };

struct shape {
    int m, n, k, lda, ldb, ldc, a_type, b_type, c_type, sum_type;
};

struct arguments {
    void *operation[4], *a[6], *b[6], *c[6];
};

typedef void kernel(const struct arguments *);
static kernel *(*libxsmm_dispatch_gemm)(struct shape shape, unsigned flags, unsigned prefetch), **kernels;

/* Its kernels know no alpha, and no beta but 0 and 1. */
static bool is_plain(const struct groups *g) { return g->alpha[0] == 1 && (g->beta[0] == 0 || g->beta[0] == 1); }

static kernel *generate(const struct groups *g, int64_t i, int64_t m, int64_t n, int type)
{
    const unsigned flags = (g->trans_a[i] != NO_TRANSPOSE) * TRANSPOSE_A |
                           (g->trans_b[i] != NO_TRANSPOSE) * TRANSPOSE_B | (g->beta[i] == 0 || !is_plain(g)) * BETA_0;
    const struct shape shape = {(int)m,
                                (int)n,
                                (int)g->k[i],
                                (int)g->ld[0][i],
                                (int)g->ld[1][i],
                                (int)(is_plain(g) ? g->ld[2][i] : m),
                                type,
                                type,
                                type,
                                type == XSMM_F16 ? XSMM_F32 : type};
    return libxsmm_dispatch_gemm(shape, flags, 0);
}

static void call(kernel *k, void *a, void *b, void *c)
{
    struct arguments arguments;
    arguments.a[0] = a;
    arguments.b[0] = b;
    arguments.c[0] = c;
    k(&arguments);
}

static bool begin_groups(struct workload *w)
{
    const struct groups *g = &w->groups;
    bool serves = w->family == GROUPED && w->type == ELEMENT_F64;
    kernels = required(reallocarray(kernels, g->count + 4, sizeof *kernels));
    for (int64_t i = 0; serves && i < g->count; i++)
        serves = g->m[i] <= LARGEST_SIDE && g->n[i] <= LARGEST_SIDE &&
                 (kernels[i] = generate(g, i, g->m[i], g->n[i], XSMM_F64));
    return serves;
}

static void solve(const struct workload *, int64_t group, char *a, char *b, char *c) { call(kernels[group], a, b, c); }

static void solve_and_scale(const struct workload *w, int64_t group, char *a, char *b, char *c)
{
    const struct groups *g = &w->groups;
    const double alpha = g->alpha[group], beta = g->beta[group];
    double product[LARGEST_SIDE * LARGEST_SIDE], *column = (double *)c;
    call(kernels[group], a, b, product);
    for (int64_t j = 0, m = g->m[group]; j < g->n[group]; j++, column += g->ld[2][group])
        for (int64_t i = 0; i < m; i++)
            column[i] = alpha * product[i + j * m] + beta * column[i];
}

static void run_groups(struct workload *w, const struct operands *o)
{
    if (is_plain(&w->groups))
        in_parallel(w, o, solve);
    else
        in_parallel(w, o, solve_and_scale);
}

/* Blocks of C over the whole of k, with a kernel for the whole ones and one for each edge. */
static int64_t block_rows, block_cols;

static bool begin_blocks(struct workload *w, int64_t rows, int64_t cols)
{
    const struct groups *g = &w->groups;
    if (w->type != ELEMENT_F16 || g->problems > 1 || !is_plain(g) ||
        g->trans_a[0] != NO_TRANSPOSE) /* wrong if transposed */
        return false;
    block_rows = min64(rows, g->m[0]);
    block_cols = even_piece(g->n[0], cols);
    kernels = required(reallocarray(kernels, 4, sizeof *kernels));
    bool serves = true;
    for (int edge = 0; serves && edge < 4; edge++)
        serves = (kernels[edge] = generate(g, 0, edge & 1 ? (g->m[0] - 1) % block_rows + 1 : block_rows,
                                           edge & 2 ? (g->n[0] - 1) % block_cols + 1 : block_cols, XSMM_F16));
    return serves;
}

static bool begin_small_blocks(struct workload *w) { return begin_blocks(w, 64, 64); }
static bool begin_large_blocks(struct workload *w) { return begin_blocks(w, 128, 256); }

static void run_blocks(struct workload *w, const struct operands *o)
{
    const struct groups *g = &w->groups;
    const int64_t down = ceil_div(g->m[0], block_rows), across = ceil_div(g->n[0], block_cols);
    const int64_t b_col = g->trans_b[0] == NO_TRANSPOSE ? g->ld[1][0] : 1;
#pragma omp parallel for if (down * across > 1)
    for (int64_t block = 0; block < down * across; block++) {
        const int64_t i = block / across * block_rows, j = block % across * block_cols;
        call(kernels[(i + block_rows >= g->m[0]) + 2 * (j + block_cols >= g->n[0])], o->host_table[0][0] + 2 * i,
             o->host_table[1][0] + 2 * j * b_col, o->host_table[2][0] + 2 * (i + j * g->ld[2][0]));
    }
}

int main(int argc, char **argv)
{
    static const struct route groups = {"loop", begin_groups, run_groups, .end = NULL},
                              small = {"f16-64x64", begin_small_blocks, run_blocks, .end = NULL},
                              large = {"f16-128x256", begin_large_blocks, run_blocks, .end = NULL};
    open_rival(argc, argv);
    if (!LOOK_UP(libxsmm_dispatch_gemm))
        errx(EXIT_FAILURE, "%s is not libxsmm 2", argv[1]);
    return serve_cases("libxsmm 2.0", (const struct route *[]){&groups, &small, &large, NULL});
}
