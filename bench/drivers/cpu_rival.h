/* What the CPU rivals' drivers share. A rival is opened at run time, from the path in argv[1], so that building and
 * linting the drivers needs none of their headers. */
#ifndef OUTCROP_BENCH_CPU_RIVAL_H
#define OUTCROP_BENCH_CPU_RIVAL_H

#include "bench/harness.h"
#include "cli/require.h"

#include <dlfcn.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

static inline void open_rival(int argc, char **argv)
{
    if (argc != 2 || !dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL))
        errx(EXIT_FAILURE, "%s", argc != 2 ? "give the rival's shared library" : dlerror());
}

/* Sets a function pointer to the symbol of the same name, or to NULL. */
#define LOOK_UP(name) (*(void **)&(name) = dlsym(RTLD_DEFAULT, #name))

/* Between cblas.c, fortran_blas.c and mkl_sparse.c. The rival gets all the threads, or one. */
void use_threads(bool all);
extern const struct route fortran_calls, fortran_batch, mkl_plain, mkl_optimised;

/* Calls `solve` for every problem, on all threads. Problems of one size are split evenly; others are dealt out. */
static inline void in_parallel(const struct workload *w, const struct operands *o,
                               void (*solve)(const struct workload *w, int64_t group, char *a, char *b, char *c))
{
    const struct groups *g = &w->groups;
    omp_set_schedule(g->count == 1 ? omp_sched_static : omp_sched_dynamic,
                     g->count == 1 ? 0 : (int)(g->problems / 256 + 1));
#pragma omp parallel
    {
        int64_t group = 0, end = g->size[0];
#pragma omp for schedule(monotonic : runtime)
        for (int64_t p = 0; p < g->problems; p++) {
            while (p >= end)
                end += g->size[++group];
            solve(w, group, o->host_table[0][p], o->host_table[1][p], o->host_table[2][p]);
        }
    }
}

#endif
