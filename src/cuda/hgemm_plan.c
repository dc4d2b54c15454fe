#include "cuda/hgemm_plan.h"
#include "cuda/kernels/hgemm.h"

#include <math.h>

// clang-format off
#define NAME(rows, cols, cluster, order) KERNEL(hgemm, "hgemm_" #rows "x" #cols "x" #cluster "_" order)
#define TILE(...) {__VA_ARGS__, {{NAME(__VA_ARGS__, "00"), NAME(__VA_ARGS__, "01")}, {NAME(__VA_ARGS__, "10"), NAME(__VA_ARGS__, "11")}}},
static struct hgemm_tile tiles[] = {EACH_HGEMM_TILE(TILE)};
// clang-format on

static double fourth_power(double x) { return x * x * x * x; }

/* Microseconds on an H100 SXM, less a constant. The numbers are a least-squares fit to every tile's time on 860 random
 * shapes. The multiprocessors, the L2 cache and memory work at once, and mostly the slowest counts. */
static double estimate(const struct gemm *g, const struct hgemm_tile *t, int64_t count, int64_t splits,
                       int multiprocessors)
{
    const double m = (double)g->m, n = (double)g->n, k = (double)g->k, batch = (double)g->batch,
                 area = t->rows * t->cols;
    const double per_box = 0.034 + area * 15.3e-6 + ((double)t->rows / t->cluster + t->cols) * 0.38e-3;
    const double per_item = (double)ceil_div(ceil_div(g->k, BOX), splits) * per_box + 0.29 + area * 64e-6;
    /* A last wave that is not full runs faster: it has more of the power and of the cache. */
    const double waves =
        0.6 * (double)ceil_div(count * splits, multiprocessors) + 0.4 * (double)(count * splits) / multiprocessors;
    const double lines =
        m * (double)ceil_div(g->n, (int64_t)t->cols * t->cluster) + n * (double)ceil_div(g->m, t->rows);
    const double cache = lines * k * batch * 0.126e-6, memory = (m * n + m * k + n * k) * batch * 0.744e-6;
    const double finish = splits > 1 ? 1.4 + 1.16e-6 * (double)splits * m * n : 0;
    return sqrt(sqrt(fourth_power(waves * per_item) + fourth_power(cache) + fourth_power(memory))) + finish;
}

/* A tie goes to the smaller tile. */
struct hgemm_plan plan_hgemm(const struct gemm *g, int multiprocessors)
{
    struct hgemm_plan best = {0};
    double least = 0;
    for (struct hgemm_tile *t = tiles; t < tiles + COUNT(tiles); t++) {
        const int64_t count = ceil_div(g->m, t->rows) * round_up(ceil_div(g->n, t->cols), t->cluster) * g->batch;
        const int64_t choices[] = {1, g->batch > 1 ? 1 : clamp64(multiprocessors / count, 1, ceil_div(g->k, BOX))};
        for (int i = 0; i < 1 + (choices[1] > 1); i++) {
            const double time = estimate(g, t, count, choices[i], multiprocessors);
            if (!best.tile || time <= least) {
                best = (struct hgemm_plan){t, (int)choices[i]};
                least = time;
            }
        }
    }
    return best;
}
