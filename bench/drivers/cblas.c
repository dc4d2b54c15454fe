/* MKL, OpenBLAS or BLIS, by every route that may be their fastest. */
#include "bench/drivers/cpu_rival.h"

#include <immintrin.h>

enum { COLUMN_MAJOR = 102, LEFT = 141, RIGHT = 142, PANEL = 64 };

#define GEMM_OF(Scalar)                                                                                                \
    (int, int, int, int, int, int, Scalar, const void *, int, const void *, int, Scalar, void *, int)
static void(*cblas_hgemm) GEMM_OF(uint16_t), (*cblas_gemm_f16f16f32)GEMM_OF(float), (*cblas_sgemm)GEMM_OF(float),
    (*cblas_dgemm)GEMM_OF(double), (*cblas_cgemm)GEMM_OF(const void *), (*cblas_zgemm)GEMM_OF(const void *);
static void (*cblas_cgeru)(int, int, int, const void *, const void *, int, const void *, int, void *, int);
static void (*cblas_dgemm_batch)(int, const int *, const int *, const int *, const int *, const int *, const double *,
                                 void *, const int *, void *, const int *, const double *, void *, const int *, int,
                                 const int *);
static void (*cblas_zdgmm_batch)(int, const int *, const int *, const int *, void *, const int *, void *, const int *,
                                 void *, const int *, int, const int *);
static void (*MKL_Set_Num_Threads)(int), (*openblas_set_num_threads)(int), (*bli_thread_set_num_threads)(int64_t);
static int (*mkl_sparse_z_create_csr)(void **, int, int, int, int *, int *, int *, void *), (*mkl_sparse_order)(void *),
    (*mkl_sparse_spmm)(int, void *, void *, void **), (*mkl_sparse_destroy)(void *),
    (*mkl_sparse_z_export_csr)(void *, int *, int *, int *, int **, int **, int **, void **);

static int threads;

/* MKL asks the program this. bench/rivals.py says when the answer is yes. */
int mkl_serv_intel_cpu_true(void) { return getenv("BENCH_AS_INTEL") || __builtin_cpu_is("intel"); }

static bool begin_if(bool serves, int library_threads)
{
    if (MKL_Set_Num_Threads)
        MKL_Set_Num_Threads(library_threads);
    if (openblas_set_num_threads)
        openblas_set_num_threads(library_threads);
    if (bli_thread_set_num_threads)
        bli_thread_set_num_threads(library_threads);
    omp_set_num_threads(threads);
    return serves;
}

void use_threads(bool all) { begin_if(true, all ? threads : 1); }

/* ---- A call for each problem ---- */

#define SHAPE(i) COLUMN_MAJOR, g->trans_a[i], g->trans_b[i], g->m[i], g->n[i], g->k[i]
#define OPERANDS(i, alpha, beta) alpha, a, g->ld[0][i], b, g->ld[1][i], beta, c, g->ld[2][i]

static void solve(const struct workload *w, int64_t i, char *a, char *b, char *c)
{
    const struct groups *g = &w->groups;
    if (w->family == GER)
        cblas_cgeru(COLUMN_MAJOR, (int)g->m[i], (int)g->n[i], w->scalars[0], a, 1, b, 1, c, (int)g->ld[2][i]);
    else if (w->type == ELEMENT_F16)
        cblas_hgemm(SHAPE(i), OPERANDS(i, half_of_float(g->alpha[i]), half_of_float(g->beta[i])));
    else if (w->type == ELEMENT_F32)
        cblas_sgemm(SHAPE(i), OPERANDS(i, g->alpha[i], g->beta[i]));
    else if (w->type == ELEMENT_F64)
        cblas_dgemm(SHAPE(i), OPERANDS(i, g->alpha[i], g->beta[i]));
    else
        (w->type == ELEMENT_C32 ? cblas_cgemm : cblas_zgemm)(SHAPE(i), OPERANDS(i, w->scalars[0], w->scalars[1]));
}

static bool can_solve(const struct workload *w)
{
    return w->family == GER ? w->type == ELEMENT_C32 : w->family <= GROUPED && (w->type != ELEMENT_F16 || cblas_hgemm);
}

static bool begin_loop(struct workload *w) { return begin_if(can_solve(w) && w->groups.problems > 1, 1); }
static void run_loop(struct workload *w, const struct operands *o) { in_parallel(w, o, solve); }
static bool begin_calls(struct workload *w) { return begin_if(can_solve(w) && w->groups.problems <= 256, threads); }

static void run_calls(struct workload *w, const struct operands *o)
{
    for (int64_t group = 0, p = 0; group < w->groups.count; group++)
        for (const int64_t end = p + w->groups.size[group]; p < end; p++)
            solve(w, group, o->host_table[0][p], o->host_table[1][p], o->host_table[2][p]);
}

/* ---- MKL's batches. OpenBLAS has a cblas_dgemm_batch too, which crashes on small sizes. ---- */

static int *narrow; /* the groups' m, n, k, leading dimensions and sizes */

static bool begin_batch(struct workload *w)
{
    const bool is_headline =
        (w->family == GROUPED && w->type == ELEMENT_F64) || (w->family == DGMM && w->type == ELEMENT_C64);
    free(narrow);
    narrow = zeroed(7 * w->groups.count, sizeof *narrow);
    for (int64_t i = 0; i < 7 * w->groups.count; i++)
        narrow[i] = (int)w->groups.m[i];
    return begin_if(MKL_Set_Num_Threads && is_headline, threads);
}

static void run_batch(struct workload *w, const struct operands *o)
{
    const struct groups *g = &w->groups;
    const int64_t count = g->count;
    const int *m = narrow, *n = m + count, *k = n + count, *lda = k + count, *ldb = lda + count, *ldc = ldb + count,
              *size = ldc + count;
    if (w->family == GROUPED)
        cblas_dgemm_batch(COLUMN_MAJOR, g->trans_a, g->trans_b, m, n, k, g->alpha, o->host_table[0], lda,
                          o->host_table[1], ldb, g->beta, o->host_table[2], ldc, (int)count, size);
    else
        cblas_zdgmm_batch(COLUMN_MAJOR, &(int){w->left ? LEFT : RIGHT}, m, n, o->host_table[0], lda, o->host_table[1],
                          &(int){1}, o->host_table[2], ldc, 1, size);
}

/* ---- Half precision around single ---- */

static float *widened[3];

static void widen(float *to, const uint16_t *from, int64_t count)
{
    int64_t i = 0;
    for (; i + 8 <= count; i += 8)
        _mm256_storeu_ps(to + i, _mm256_cvtph_ps(_mm_loadu_si128((const void *)(from + i))));
    for (; i < count; i++)
        to[i] = _cvtsh_ss(from[i]);
}

static void round_to_halves(uint16_t *to, const float *from, int64_t count)
{
    int64_t i = 0;
    for (; i + 8 <= count; i += 8)
        _mm_storeu_si128((void *)(to + i), _mm256_cvtps_ph(_mm256_loadu_ps(from + i), 0));
    for (; i < count; i++)
        to[i] = _cvtss_sh(from[i], 0);
}

static void convert(const struct workload *w, const struct operands *o, int operand)
{
    enum { PIECE = 8192 };
    uint16_t *halves = (void *)o->host_table[operand][0];
#pragma omp parallel for if (w->stride[operand] > 2 * (int64_t)PIECE)
    for (int64_t i = 0; i < w->stride[operand]; i += PIECE) {
        if (operand < 2)
            widen(widened[operand] + i, halves + i, min64(w->stride[operand] - i, PIECE));
        else
            round_to_halves(halves + i, widened[operand] + i, min64(w->stride[operand] - i, PIECE));
    }
}

static bool begin_widened(struct workload *w, int library_threads)
{
    const bool serves = w->type == ELEMENT_F16 && w->groups.problems == 1 && w->groups.beta[0] == 0;
    for (int operand = 0; serves && operand < 3; operand++) {
        require_hip(hipFree(widened[operand]));
        widened[operand] = on_device(NULL, (w->stride[operand] + w->groups.k[0] * PANEL * threads) * sizeof(float));
    }
    return begin_if(serves, library_threads);
}

static bool begin_sgemm(struct workload *w) { return begin_widened(w, threads); }
static bool begin_mixed(struct workload *w) { return cblas_gemm_f16f16f32 && begin_widened(w, threads); }
static bool begin_panels(struct workload *w) { return begin_widened(w, 1) && w->groups.n[0] <= 128; }

static void run_sgemm(struct workload *w, const struct operands *o)
{
    const struct groups *g = &w->groups;
    float *a = widened[0], *b = widened[1], *c = widened[2];
    convert(w, o, 0);
    convert(w, o, 1);
    cblas_sgemm(SHAPE(0), OPERANDS(0, g->alpha[0], 0));
    convert(w, o, 2);
}

static void run_mixed(struct workload *w, const struct operands *o)
{
    const struct groups *g = &w->groups;
    void *a = o->host_table[0][0], *b = o->host_table[1][0], *c = widened[2];
    cblas_gemm_f16f16f32(SHAPE(0), OPERANDS(0, g->alpha[0], 0));
    convert(w, o, 2);
}

/* Each thread widens a few rows of op(A) at a time, which then stay in its cache. */
static void run_panels(struct workload *w, const struct operands *o)
{
    const struct groups *g = &w->groups;
    const uint16_t *a = (void *)o->host_table[0][0];
    const int64_t k = g->k[0], lda = g->ld[0][0];
    const bool transposed = g->trans_a[0] != NO_TRANSPOSE;
    const int64_t height = transposed ? PANEL / 2 : PANEL;
    convert(w, o, 1);
#pragma omp parallel for
    for (int64_t i = 0; i < g->m[0]; i += height) {
        float *panel = widened[0] + k * PANEL * omp_get_thread_num();
        const int64_t rows = min64(g->m[0] - i, height), length = transposed ? k : rows;
        for (int64_t line = 0; line < (transposed ? rows : k); line++)
            widen(panel + line * length, transposed ? a + (i + line) * lda : a + i + line * lda, length);
        cblas_sgemm(COLUMN_MAJOR, g->trans_a[0], g->trans_b[0], (int)rows, (int)g->n[0], (int)k, (float)g->alpha[0],
                    panel, (int)length, widened[1], (int)g->ld[1][0], 0, widened[2] + i, (int)g->ld[2][0]);
    }
    convert(w, o, 2);
}

/* ---- MKL's sparse product. It allocates C itself, and sorts it on request. ---- */

static void *sparse_a, *sparse_b, *sparse_c;

static bool begin_spmm(struct workload *w)
{
    if (!begin_if(mkl_sparse_spmm && w->family == SPGEMM && !w->adds, threads))
        return false;
    mkl_sparse_z_create_csr(&sparse_a, 0, w->a.rows, w->a.cols, w->a.row_ptr, w->a.row_ptr + 1, w->a.col, w->a.values);
    mkl_sparse_z_create_csr(&sparse_b, 0, w->b.rows, w->b.cols, w->b.row_ptr, w->b.row_ptr + 1, w->b.col, w->b.values);
    sparse_c = NULL;
    return true;
}

static void run_spmm(struct workload *, const struct operands *)
{
    if (sparse_c)
        mkl_sparse_destroy(sparse_c);
    if (mkl_sparse_spmm(10, sparse_a, sparse_b, &sparse_c) || mkl_sparse_order(sparse_c))
        errx(EXIT_FAILURE, "mkl_sparse_spmm failed");
}

static void end_spmm(struct workload *w)
{
    const struct device_matrix *c = &w->product.c;
    int unused = 0, *starts = NULL, *ends = NULL, *col = NULL;
    void *values = NULL;
    if (!mkl_sparse_z_export_csr(sparse_c, &unused, &unused, &unused, &starts, &ends, &col, &values) &&
        ends[c->rows - 1] == c->nnz) {
        memcpy(c->row_ptr, starts, c->rows * sizeof *starts);
        memcpy(c->col, col, c->nnz * sizeof *col);
        memcpy(c->values, values, c->nnz * sizeof(double complex));
    }
    mkl_sparse_destroy(sparse_a);
    mkl_sparse_destroy(sparse_b);
    mkl_sparse_destroy(sparse_c);
}

int main(int argc, char **argv)
{
    static const struct route loop = {"loop", begin_loop, run_loop, .end = NULL},
                              calls = {"threaded", begin_calls, run_calls, .end = NULL},
                              batch = {"batch", begin_batch, run_batch, .end = NULL},
                              sgemm = {"widen+sgemm", begin_sgemm, run_sgemm, .end = NULL},
                              mixed = {"f16f16f32", begin_mixed, run_mixed, .end = NULL},
                              panels = {"panels+sgemm", begin_panels, run_panels, .end = NULL},
                              spmm = {"spmm+order", begin_spmm, run_spmm, .end = end_spmm};
    void (*MKL_Get_Version_String)(char *, int) = NULL;
    const char *(*openblas_get_config)(void) = NULL, *(*bli_info_get_version_str)(void) = NULL;
    threads = omp_get_max_threads();
    open_rival(argc, argv);
    // clang-format off
    LOOK_UP(cblas_hgemm); LOOK_UP(cblas_gemm_f16f16f32); LOOK_UP(cblas_sgemm); LOOK_UP(cblas_dgemm); LOOK_UP(cblas_cgemm);
    LOOK_UP(cblas_zgemm); LOOK_UP(cblas_cgeru); LOOK_UP(cblas_dgemm_batch); LOOK_UP(cblas_zdgmm_batch);
    LOOK_UP(MKL_Set_Num_Threads); LOOK_UP(openblas_set_num_threads); LOOK_UP(bli_thread_set_num_threads);
    LOOK_UP(mkl_sparse_z_create_csr); LOOK_UP(mkl_sparse_order); LOOK_UP(mkl_sparse_spmm); LOOK_UP(mkl_sparse_destroy);
    LOOK_UP(mkl_sparse_z_export_csr);
    // clang-format on

    char version[256] = "a CBLAS";
    if (LOOK_UP(MKL_Get_Version_String))
        MKL_Get_Version_String(version, sizeof version - 1);
    else if (LOOK_UP(openblas_get_config))
        snprintf(version, sizeof version, "%s", openblas_get_config());
    else if (LOOK_UP(bli_info_get_version_str))
        snprintf(version, sizeof version, "BLIS %s", bli_info_get_version_str());
    return serve_cases(version,
                       (const struct route *[]){&loop, &calls, &batch, &sgemm, &mixed, &panels, &spmm, &fortran_calls,
                                                &fortran_batch, &mkl_plain, &mkl_optimised, NULL});
}
