/* cgeru and zdgmm as OpenMP loops that the compiler vectorises for this machine. */
#include "bench/drivers/cpu_rival.h"

static inline void update(const struct workload *w, const struct operands *o, int64_t p, int64_t first, int64_t last)
{
    const int64_t m = w->groups.m[0], ld = w->groups.ld[2][0];
    const float complex alpha = (float)w->groups.alpha[0], *restrict x = (void *)o->host_table[0][p],
                        *y = (void *)o->host_table[1][p];
    float complex *restrict a = (void *)o->host_table[2][p];
    for (int64_t j = first; j < last; j++) {
        const float complex factor = alpha * y[j];
        for (int64_t i = 0; i < m; i++)
            a[i + j * ld] += x[i] * factor;
    }
}

static inline void scale(const struct workload *w, const struct operands *o, int64_t p, int64_t first, int64_t last)
{
    const int64_t m = w->groups.m[0], ld = w->groups.ld[2][0];
    const double complex *restrict a = (void *)o->host_table[0][p], *restrict x = (void *)o->host_table[1][p];
    double complex *restrict c = (void *)o->host_table[2][p];
    for (int64_t j = first; j < last; j++) {
        for (int64_t i = 0; w->left && i < m; i++)
            c[i + j * ld] = a[i + j * ld] * x[i];
        for (int64_t i = 0; !w->left && i < m; i++)
            c[i + j * ld] = a[i + j * ld] * x[j];
    }
}

static bool begin(struct workload *w)
{
    return (w->family == GER && w->type == ELEMENT_C32) || (w->family == DGMM && w->type == ELEMENT_C64);
}

/* Each thread takes an equal run of the batch's columns. */
static void run(struct workload *w, const struct operands *o)
{
#pragma omp parallel
    {
        const int64_t n = w->groups.n[0], columns = n * w->groups.problems;
        const int64_t first = columns * omp_get_thread_num() / omp_get_num_threads();
        const int64_t last = columns * (omp_get_thread_num() + 1) / omp_get_num_threads();
        for (int64_t p = first / n; p * n < last; p++) {
            if (w->family == GER)
                update(w, o, p, max64(first - p * n, 0), min64(last - p * n, n));
            else
                scale(w, o, p, max64(first - p * n, 0), min64(last - p * n, n));
        }
    }
}

int main(void)
{
    return serve_cases("OpenMP loops, compiler version " __VERSION__,
                       (const struct route *[]){&(struct route){"loop", begin, .run = run}, NULL});
}
