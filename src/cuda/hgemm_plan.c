#include "cuda/hgemm_plan.h"
#include "cuda/kernels/hgemm.h"

// clang-format off
#define NAME(rows, cols, cluster, order) KERNEL(hgemm, "hgemm_" #rows "x" #cols "x" #cluster "_" order)
#define TILE(...) {__VA_ARGS__, {{NAME(__VA_ARGS__, "00"), NAME(__VA_ARGS__, "01")}, {NAME(__VA_ARGS__, "10"), NAME(__VA_ARGS__, "11")}}},
static struct hgemm_tile tiles[] = {EACH_HGEMM_TILE(TILE)};
// clang-format on

static double larger(double x, double y) { return x > y ? x : y; }

/* Microseconds on an H100 SXM. */
static double estimate(const struct gemm *g, const struct hgemm_tile *t, int64_t count, int64_t splits,
                       int multiprocessors)
{
    const double m = (double)g->m, n = (double)g->n, k = (double)g->k, area = t->rows * t->cols;
    const double memory = (m * n + m * k + n * k) * 2 * (double)g->batch / 2.9e6;
    const double per_box = larger(0.07 + area * 16.5e-6, ((double)t->rows / t->cluster + t->cols) * 1.45e-3);
    const double per_item = (double)ceil_div(ceil_div(g->k, BOX), splits) * per_box + 0.5 + area * 1e-5;
    const double finish = splits > 1 ? 2 + 3e-6 * (double)splits * m * n : 0;
    return larger(memory, (double)ceil_div(count * splits, multiprocessors) * per_item) + finish;
}

/* A tie goes to the smaller tile. */
struct hgemm_plan plan_hgemm(const struct gemm *g, int multiprocessors)
{
    struct hgemm_plan best = {0};
    double least = 0;
    for (struct hgemm_tile *t = tiles; t < tiles + COUNT(tiles); t++) {
        const int64_t count = ceil_div(g->m, t->rows) * round_up(ceil_div(g->n, t->cols), t->cluster) * g->batch;
        const int64_t choices[] = {1, g->batch > 1 ? 1 : clamp64(multiprocessors / count, 1, ceil_div(g->k, BOX))};
        for (size_t i = 0; i < COUNT(choices); i++) {
            const double time = estimate(g, t, count, choices[i], multiprocessors);
            if (!best.tile || time <= least) {
                best = (struct hgemm_plan){t, (int)choices[i]};
                least = time;
            }
        }
    }
    return best;
}
