#include "cuda/hgemm_plan.h"
#include "cuda/kernels/hgemm.h"

#include <math.h>

// clang-format off
#define NAME(rows, cols, cluster, order) KERNEL(hgemm, "hgemm_" #rows "x" #cols "x" #cluster "_" order)
#define TILE(...) {__VA_ARGS__, {{NAME(__VA_ARGS__, "00"), NAME(__VA_ARGS__, "01")}, {NAME(__VA_ARGS__, "10"), NAME(__VA_ARGS__, "11")}}},
static struct hgemm_tile tiles[] = {EACH_HGEMM_TILE(TILE)};
// clang-format on

static double fourth_power(double x) { return x * x * x * x; }

/* The cost of fetching a box. Its runs straddle cache lines, or even sectors, unless the leading dimension suits. */
static double fetch_weight(int64_t ld) { return ld % 64 == 0 ? 1 : ld % 16 == 0 ? 1.6 : 2.6; }

/* Microseconds on an H100 SXM, less a constant. The numbers are a least-squares fit to every tile's time on 900 random
 * shapes. The multiprocessors, the L2 cache and memory work at once, and mostly the slowest counts. */
static double estimate(const struct gemm *g, const double weights[2], const struct hgemm_tile *t, int64_t count,
                       int64_t splits, int multiprocessors)
{
    const double m = (double)g->m, n = (double)g->n, k = (double)g->k, batch = (double)g->batch;
    const double box_rows = (double)round_up(t->rows, BOX),
                 fetched = box_rows / t->cluster * weights[0] + t->cols * weights[1];
    const double per_box = 0.041 + t->rows * t->cols * 16.3e-6 + fetched * 0.233e-3;
    const double per_item = (double)ceil_div(ceil_div(g->k, BOX), splits) * per_box + 0.2 + box_rows * t->cols * 51e-6;
    /* A last wave that is not full runs faster: it has more of the power and of the cache. */
    const double waves =
        0.625 * (double)ceil_div(count * splits, multiprocessors) + 0.375 * (double)(count * splits) / multiprocessors;
    const double lines = m * weights[0] * (double)ceil_div(g->n, (int64_t)t->cols * t->cluster) +
                         n * weights[1] * (double)ceil_div(g->m, t->rows);
    const double cache = lines * k * batch * 0.132e-6, memory = (m * n + m * k + n * k) * batch * 0.682e-6;
    const double finish = splits > 1 ? 2.7 + 1.08e-6 * (double)splits * m * n : 0;
    return sqrt(sqrt(fourth_power(waves * per_item) + fourth_power(cache) + fourth_power(memory))) + finish;
}

/* A tie goes to the smaller tile. */
struct hgemm_plan plan_hgemm(const struct gemm *g, int64_t lda, int64_t ldb, int multiprocessors)
{
    const double weights[] = {fetch_weight(lda), fetch_weight(ldb)};
    struct hgemm_plan best = {0};
    double least = 0;
    for (struct hgemm_tile *t = tiles; t < tiles + COUNT(tiles); t++) {
        const int64_t count = ceil_div(g->m, t->rows) * round_up(ceil_div(g->n, t->cols), t->cluster) * g->batch;
        const int64_t choices[] = {
            1, g->batch > 1 || g->type == ELEMENT_I8 ? 1 : clamp64(multiprocessors / count, 1, ceil_div(g->k, BOX))};
        for (int i = 0; i < 1 + (choices[1] > 1); i++) {
            const double time = estimate(g, weights, t, count, choices[i], multiprocessors);
            if (!best.tile || time <= least) {
                best = (struct hgemm_plan){t, (int)choices[i]};
                least = time;
            }
        }
    }
    return best;
}
