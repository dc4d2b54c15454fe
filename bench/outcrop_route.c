/* Outcrop's way through each workload, by the names that the headline routines have. */
#include "bench/replay.h"
#include "cli/require.h"

#include <hipblas/hipblas.h>
#include <rocblas/rocblas.h>

static rocblas_handle handle;
static float *narrow_scalars; /* alpha, then beta, for groups in single precision */

static bool begin(struct workload *w)
{
    if (rocblas_create_handle(&handle) || rocblas_set_stream(handle, w->stream) ||
        rocblas_set_pointer_mode(handle, w->replay && w->replay->device_scalars))
        errx(EXIT_FAILURE, "cannot create a rocBLAS handle");
    narrow_scalars = zeroed(2 * w->groups.count, sizeof *narrow_scalars);
    for (int64_t i = 0; i < 2 * w->groups.count; i++)
        narrow_scalars[i] = (float)w->groups.alpha[i];
    return true;
}

static void end(struct workload *)
{
    rocblas_destroy_handle(handle);
    free(narrow_scalars);
}

static void require_blas(int status)
{
    if (status)
        errx(EXIT_FAILURE, "a BLAS call failed with status %d", status);
}

#define CALL(function, ...) require_blas(function(handle, __VA_ARGS__))
#define BY_TYPE(h, s, d, c, z, ...)                                                                                    \
    switch (w->type) {                                                                                                 \
    case ELEMENT_F32: CALL(s, __VA_ARGS__); break;                                                                     \
    case ELEMENT_F64: CALL(d, __VA_ARGS__); break;                                                                     \
    case ELEMENT_C32: CALL(c, __VA_ARGS__); break;                                                                     \
    case ELEMENT_C64: CALL(z, __VA_ARGS__); break;                                                                     \
    default: CALL(h, __VA_ARGS__);                                                                                     \
    }
#define GEMM_BY_TYPE(form, ...)                                                                                        \
    BY_TYPE(hipblasHgemm##form, hipblasSgemm##form, hipblasDgemm##form, hipblasCgemm##form, hipblasZgemm##form,        \
            g->trans_a[0], g->trans_b[0], g->m[0], g->n[0], g->k[0], (void *)w->scalars[0], __VA_ARGS__)

static void run_gemm(struct workload *w, const struct operands *o)
{
    const struct groups *g = &w->groups;
    void *a = o->host_table[0][0], *b = o->host_table[1][0], *c = o->host_table[2][0], *beta = w->scalars[1];
    const int64_t lda = g->ld[0][0], ldb = g->ld[1][0], ldc = g->ld[2][0];
    if (w->tables) {
        GEMM_BY_TYPE(Batched_64, o->device_table[0], lda, o->device_table[1], ldb, beta, o->device_table[2], ldc,
                     g->problems)
    } else if (g->problems > 1) {
        GEMM_BY_TYPE(StridedBatched_64, a, lda, w->stride[0], b, ldb, w->stride[1], beta, c, ldc, w->stride[2],
                     g->problems)
    } else {
        GEMM_BY_TYPE(, a, lda, b, ldb, beta, c, ldc)
    }
}

static void run_grouped(struct workload *w, const struct operands *o)
{
    const struct groups *g = &w->groups;
    const void *trans_a = g->trans_a, *trans_b = g->trans_b;
    if (w->type == ELEMENT_F64)
        CALL(hipblasDgemmGroupedBatched_64, trans_a, trans_b, g->m, g->n, g->k, g->alpha, o->device_table[0], g->ld[0],
             o->device_table[1], g->ld[1], g->beta, o->device_table[2], g->ld[2], g->count, g->size);
    else
        CALL(hipblasSgemmGroupedBatched_64, trans_a, trans_b, g->m, g->n, g->k, narrow_scalars, o->device_table[0],
             g->ld[0], o->device_table[1], g->ld[1], narrow_scalars + g->count, o->device_table[2], g->ld[2], g->count,
             g->size);
}

static void run_ger(struct workload *w, const struct operands *o)
{
    const struct groups *g = &w->groups;
    BY_TYPE(rocblas_sger_strided_batched, rocblas_sger_strided_batched, rocblas_dger_strided_batched,
            rocblas_cgeru_strided_batched, rocblas_zgeru_strided_batched, g->m[0], g->n[0], (void *)w->scalars[0],
            (void *)o->host_table[0][0], 1, w->stride[0], (void *)o->host_table[1][0], 1, w->stride[1],
            (void *)o->host_table[2][0], g->ld[2][0], w->stride[2], g->problems)
}

static void run_dgmm(struct workload *w, const struct operands *o)
{
    const struct groups *g = &w->groups;
    BY_TYPE(rocblas_sdgmm_batched, rocblas_sdgmm_batched, rocblas_ddgmm_batched, rocblas_cdgmm_batched,
            rocblas_zdgmm_batched, w->left ? rocblas_side_left : rocblas_side_right, g->m[0], g->n[0],
            o->device_table[0], g->ld[0][0], o->device_table[1], 1, o->device_table[2], g->ld[2][0], g->problems)
}

static void run_any(struct workload *w, const struct operands *o)
{
    switch (w->family) {
    case GEMM: run_gemm(w, o); break;
    case GROUPED: run_grouped(w, o); break;
    case GER: run_ger(w, o); break;
    case DGMM: run_dgmm(w, o); break;
    case SPGEMM: run_product(&w->product); break;
    case SPARSE: break;
    case REPLAY: require_blas(run_replay(w, handle)); break;
    }
}

const struct route outcrop_route = {"outcrop", begin, run_any, .end = end},
                   outcrop_replay = {"outcrop", begin, run_any, end, REPLAY};
