/* Outcrop beside cuBLAS and cuSPARSE, on the same operands and stream. */
#define DISABLE_CUSPARSE_DEPRECATED
#include <cublas_v2.h> /* before HIP's headers, which then take CUDA's vector types */
#include <cusparse.h>

#include "bench/harness.h"
#include "cli/require.h"

#include <stdio.h>

enum { LONGEST_LOOP = 8192 }; /* more calls than this are far behind, and would take most of the run */

static const cudaDataType data_types[] = {CUDA_R_16F, CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
static cublasHandle_t blas;
static cusparseHandle_t sparse;
static cublasOperation_t *operations; /* of A for each group, then of B */

static void require_rival(int status)
{
    if (status)
        errx(EXIT_FAILURE, "a call to cuBLAS or cuSPARSE failed with status %d", status);
}

static bool begin_if(bool serves, const struct workload *w)
{
    if (!serves)
        return false;
    require_rival(cublasSetStream(blas, (cudaStream_t)w->stream));
    free(operations);
    operations = zeroed(2 * w->groups.count, sizeof *operations);
    for (int64_t i = 0; i < 2 * w->groups.count; i++)
        operations[i] = w->groups.trans_a[i] == NO_TRANSPOSE ? CUBLAS_OP_N : CUBLAS_OP_T;
    return true;
}

/* One group through the most fitting of cuBLAS's Ex routines. A rank-1 update is a product with k = 1. */
static void run_group(struct workload *w, const struct operands *o, int64_t i, int64_t first, bool half_sums)
{
    const struct groups *g = &w->groups;
    const cudaDataType type = data_types[w->type];
    const bool wide = w->type == ELEMENT_F64 || w->type == ELEMENT_C64, widens = w->type == ELEMENT_F16 && !half_sums;
    const cublasComputeType_t sums = half_sums ? CUBLAS_COMPUTE_16F : wide ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
    const float floats[] = {(float)g->alpha[i], (float)g->beta[i]};
    const void *alpha = widens ? (void *)&floats[0] : w->scalars[0],
               *beta = widens ? (void *)&floats[1] : w->scalars[1];
    const cublasOperation_t op_a = operations[i], op_b = w->family == GER ? CUBLAS_OP_T : operations[g->count + i];
    const int m = (int)g->m[i], n = (int)g->n[i], k = (int)g->k[i], size = (int)g->size[i];
    const int lda = (int)g->ld[0][i], ldb = (int)g->ld[1][i], ldc = (int)g->ld[2][i];
    void *a = o->host_table[0][first], *b = o->host_table[1][first], *c = o->host_table[2][first];
    if (size == 1)
        require_rival(cublasGemmEx(blas, op_a, op_b, m, n, k, alpha, a, type, lda, b, type, ldb, beta, c, type, ldc,
                                   sums, CUBLAS_GEMM_DEFAULT));
    else if (w->tables)
        require_rival(cublasGemmBatchedEx(blas, op_a, op_b, m, n, k, alpha, (const void **)o->device_table[0] + first,
                                          type, lda, (const void **)o->device_table[1] + first, type, ldb, beta,
                                          (void **)o->device_table[2] + first, type, ldc, size, sums,
                                          CUBLAS_GEMM_DEFAULT));
    else
        require_rival(cublasGemmStridedBatchedEx(blas, op_a, op_b, m, n, k, alpha, a, type, lda, w->stride[0], b, type,
                                                 ldb, w->stride[1], beta, c, type, ldc, w->stride[2], size, sums,
                                                 CUBLAS_GEMM_DEFAULT));
}

static bool begin_gemms(struct workload *w) { return begin_if(w->family <= GER && w->groups.count <= 256, w); }

static void run_gemms(struct workload *w, const struct operands *o)
{
    for (int64_t i = 0, first = 0; i < w->groups.count; first += w->groups.size[i++])
        run_group(w, o, i, first, false);
}

static bool begin_hgemm(struct workload *w) { return begin_if(w->type == ELEMENT_F16, w); }
static void run_hgemm(struct workload *w, const struct operands *o) { run_group(w, o, 0, 0, true); }
static bool begin_grouped(struct workload *w) { return begin_if(w->family == GROUPED && w->type == ELEMENT_F64, w); }

static void run_grouped(struct workload *w, const struct operands *o)
{
    const struct groups *g = &w->groups;
    require_rival(cublasDgemmGroupedBatched_64(blas, operations, operations + g->count, g->m, g->n, g->k, g->alpha,
                                               o->device_table[0], g->ld[0], o->device_table[1], g->ld[1], g->beta,
                                               o->device_table[2], g->ld[2], g->count, g->size));
}

/* cuBLAS has no batched ger or dgmm. The fastest loop of single calls is a graph of them. */
static hipGraphExec_t loop;

static bool begin_loop(struct workload *w)
{
    const struct groups *g = &w->groups;
    const bool is_headline =
        (w->family == GER && w->type == ELEMENT_C32) || (w->family == DGMM && w->type == ELEMENT_C64);
    if (!begin_if(is_headline && g->problems <= LONGEST_LOOP, w))
        return false;
    hipGraph_t graph = NULL;
    require_hip(hipStreamBeginCapture(w->stream, hipStreamCaptureModeRelaxed));
    for (int64_t i = 0; i < g->problems; i++) {
        void *a = w->operands->host_table[0][i], *b = w->operands->host_table[1][i], *c = w->operands->host_table[2][i];
        if (w->family == GER)
            require_rival(cublasCgeru_64(blas, g->m[0], g->n[0], (void *)w->scalars[0], a, 1, b, 1, c, g->ld[2][0]));
        else
            require_rival(cublasZdgmm_64(blas, w->left ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT, g->m[0], g->n[0], a,
                                         g->ld[0][0], b, 1, c, g->ld[2][0]));
    }
    require_hip(hipStreamEndCapture(w->stream, &graph));
    require_hip(hipGraphInstantiate(&loop, graph, NULL, NULL, 0));
    require_hip(hipGraphDestroy(graph));
    return true;
}

static void run_loop(struct workload *w, const struct operands *) { require_hip(hipGraphLaunch(loop, w->stream)); }

static void end_loop(struct workload *) { require_hip(hipGraphExecDestroy(loop)); }

/* cuSPARSE cannot add a D of another pattern, so with one it is timed on the product alone, and not checked. */
static struct {
    void *memory;
    size_t size;
} buffers[2];

static bool begin_spgemm(struct workload *w)
{
    require_rival(cusparseSetStream(sparse, (cudaStream_t)w->stream));
    return w->family == SPGEMM;
}

static cusparseSpMatDescr_t describe(const struct device_matrix *x, bool has_entries)
{
    cusparseSpMatDescr_t descr = NULL;
    require_rival(cusparseCreateCsr(&descr, x->rows, x->cols, has_entries ? x->nnz : 0, x->row_ptr,
                                    has_entries ? x->col : NULL, has_entries ? x->values : NULL, CUSPARSE_INDEX_32I,
                                    CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_C_64F));
    return descr;
}

/* Buffers are kept between calls: allocation is not timed. */
static void *buffer_of(int which, size_t size)
{
    if (size > buffers[which].size) {
        require_hip(hipFree(buffers[which].memory));
        buffers[which].memory = on_device(NULL, buffers[which].size = size);
    }
    return buffers[which].memory;
}

static void run_spgemm(struct workload *w, const struct operands *)
{
    const struct product *p = &w->product;
    const double complex one = 1, zero = 0;
    cusparseSpMatDescr_t a = describe(&p->a, true), b = describe(&p->b, true), c = describe(&p->c, false);
    cusparseSpGEMMDescr_t state = NULL;
    size_t sizes[2] = {0};
    require_rival(cusparseSpGEMM_createDescr(&state));
#define PRODUCT                                                                                                        \
    sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, b, &zero, c, CUDA_C_64F,      \
        CUSPARSE_SPGEMM_DEFAULT, state
    require_rival(cusparseSpGEMM_workEstimation(PRODUCT, &sizes[0], NULL));
    require_rival(cusparseSpGEMM_workEstimation(PRODUCT, &sizes[0], buffer_of(0, sizes[0])));
    require_rival(cusparseSpGEMM_compute(PRODUCT, &sizes[1], NULL));
    require_rival(cusparseSpGEMM_compute(PRODUCT, &sizes[1], buffer_of(1, sizes[1])));
    require_rival(cusparseCsrSetPointers(c, p->c.row_ptr, p->c.col, p->c.values));
    require_rival(cusparseSpGEMM_copy(PRODUCT));
    cusparseSpGEMM_destroyDescr(state);
    cusparseDestroySpMat(a);
    cusparseDestroySpMat(b);
    cusparseDestroySpMat(c);
}

static void end_spgemm(struct workload *w)
{
    if (w->adds)
        run_product(&w->product);
}

extern const struct route cublas_replay, cusparse_routes[];

int main(void)
{
    static const struct route gemms = {"cublas/GemmEx", begin_gemms, run_gemms, .end = NULL},
                              hgemm = {"cublas/Hgemm", begin_hgemm, run_hgemm, .end = NULL},
                              grouped = {"cublas/grouped", begin_grouped, run_grouped, .end = NULL},
                              graph = {"cublas/graph", begin_loop, run_loop, .end = end_loop},
                              spgemm = {"cusparse/SpGEMM", begin_spgemm, run_spgemm, .end = end_spgemm};
    require_hip(hipSetDevice(0));
    require_rival(cublasCreate(&blas));
    require_rival(cusparseCreate(&sparse));
    int versions[2] = {0};
    char name[64];
    require_rival(cublasGetVersion(blas, &versions[0]));
    require_rival(cusparseGetVersion(sparse, &versions[1]));
    snprintf(name, sizeof name, "Outcrop, cuBLAS %d and cuSPARSE %d", versions[0], versions[1]);
    return serve_cases(name, (const struct route *[]){&outcrop_route, &outcrop_replay, &cublas_replay, &gemms, &hgemm,
                                                      &grouped, &graph, &spgemm, hipsparse_routes, cusparse_routes,
                                                      cusparse_routes + 1, cusparse_routes + 2, NULL});
}
