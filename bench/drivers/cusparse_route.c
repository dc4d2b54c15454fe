/* cuSPARSE's way through the workloads of sparse_case.h, with each of its algorithms for CSR. */
#define DISABLE_CUSPARSE_DEPRECATED
#include <cusparse.h>

#include "bench/sparse_case.h"

static bool begin_with(struct workload *w, int algorithm);

static bool begin_second(struct workload *w)
{
    return w->sparse->op <= SPMM &&
           begin_with(w, w->sparse->op == SPMV ? (int)CUSPARSE_SPMV_CSR_ALG2 : (int)CUSPARSE_SPMM_CSR_ALG2);
}

static bool begin_third(struct workload *w) { return w->sparse->op == SPMM && begin_with(w, CUSPARSE_SPMM_CSR_ALG3); }

#define API(name) cusparse##name
#define CONSTANT(name) CUSPARSE_##name
#define DOUBLES CUDA_R_64F
#define ROUTES                                                                                                         \
    {"cusparse", begin_default, run, end, SPARSE}, {"cusparse/ALG2", begin_second, run, end, SPARSE},                  \
    {                                                                                                                  \
        "cusparse/ALG3", begin_third, run, end, SPARSE                                                                 \
    }
#include "bench/sparse_route.c" // NOLINT(bugprone-suspicious-include)
