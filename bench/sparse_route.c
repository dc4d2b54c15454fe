/* The way through each workload of sparse_case.h. cuSPARSE has the same functions under other names, so
 * drivers/cusparse_route.c includes this file too. */
#include "bench/sparse_case.h"
#include "cli/require.h"

#ifndef API
#define API(name) hipsparse##name
#define CONSTANT(name) HIPSPARSE_##name
#define DOUBLES HIP_R_64F
#define ROUTES {"outcrop", begin_default, run, end, SPARSE}
#endif

#define CALL(name, ...) require_success(API(name)(__VA_ARGS__), #name)
#define PATTERN(x) s.descr, (x).nnz, (x).row_ptr, (x).col
#define MATRIX(x) s.descr, (x).nnz, (x).values, (x).row_ptr, (x).col

static const double one = 1, zero = 0;
static const API(Operation_t) plain = CONSTANT(OPERATION_NON_TRANSPOSE);

static struct {
    API(Handle_t) handle;
    API(MatDescr_t) descr;
    API(SpMatDescr_t) a;
    API(DnVecDescr_t) x, y;
    API(DnMatDescr_t) b, c;
    API(SpSVDescr_t) solver;
    csru2csrInfo_t sorter;
    csrilu02Info_t lu;
    csric02Info_t cholesky;
    int algorithm;
    bool is_prepared;
} s;

static void require_success(int status, const char *name)
{
    if (status)
        errx(EXIT_FAILURE, "%s failed with status %d", name, status);
}

/* Buffers are kept between calls: allocation is not timed. */
static size_t sizes[2];

static void *buffer(int which)
{
    static void *buffers[2];
    static size_t held[2];
    if (sizes[which] >= held[which]) {
        require_hip(hipFree(buffers[which]));
        buffers[which] = on_device(NULL, held[which] = sizes[which] + 1);
    }
    return buffers[which];
}

static API(SpMatDescr_t) described(const struct device_matrix *x, bool has_entries)
{
    API(SpMatDescr_t) descr = NULL;
    CALL(CreateCsr, &descr, x->rows, x->cols, has_entries ? x->nnz : 0, x->row_ptr, has_entries ? x->col : NULL,
         has_entries ? x->values : NULL, CONSTANT(INDEX_32I), CONSTANT(INDEX_32I), CONSTANT(INDEX_BASE_ZERO), DOUBLES);
    return descr;
}

static bool begin_with(struct workload *w, int algorithm)
{
    const struct sparse_case *c = w->sparse;
    const int rows = c->a.rows, order = c->by_rows ? CONSTANT(ORDER_ROW) : CONSTANT(ORDER_COL);
    if (!s.handle)
        CALL(Create, &s.handle), CALL(CreateMatDescr, &s.descr);
    CALL(SetStream, s.handle, (void *)w->stream);
    CALL(CreateDnVec, &s.x, rows, c->x, DOUBLES);
    CALL(CreateDnVec, &s.y, rows, c->y, DOUBLES);
    CALL(CreateDnMat, &s.b, rows, c->n, c->by_rows ? c->n : rows, c->x, DOUBLES, order);
    CALL(CreateDnMat, &s.c, rows, c->n, c->by_rows ? c->n : rows, c->y, DOUBLES, order);
    CALL(SpSV_createDescr, &s.solver);
    CALL(CreateCsru2csrInfo, &s.sorter);
    CALL(CreateCsrilu02Info, &s.lu);
    CALL(CreateCsric02Info, &s.cholesky);
    s.a = described(&c->a, true);
    s.algorithm = algorithm;
    s.is_prepared = false;
    return true;
}

static bool begin_default(struct workload *w) { return begin_with(w, 0); }

static void end(struct workload *)
{
    CALL(DestroyDnVec, s.x), CALL(DestroyDnVec, s.y), CALL(DestroyDnMat, s.b), CALL(DestroyDnMat, s.c),
        CALL(DestroySpMat, s.a);
    CALL(SpSV_destroyDescr, s.solver), CALL(DestroyCsru2csrInfo, s.sorter), CALL(DestroyCsrilu02Info, s.lu),
        CALL(DestroyCsric02Info, s.cholesky);
}

static void multiply_dense(const struct sparse_case *c)
{
#define SPMV_CALL                                                                                                      \
    s.handle, c->transposes ? CONSTANT(OPERATION_TRANSPOSE) : plain, &one, s.a, s.x, &zero, s.y, DOUBLES, s.algorithm
#define SPMM_CALL s.handle, plain, plain, &one, s.a, s.b, &zero, s.c, DOUBLES, s.algorithm
    if (!s.is_prepared) {
        c->op == SPMV ? CALL(SpMV_bufferSize, SPMV_CALL, sizes) : CALL(SpMM_bufferSize, SPMM_CALL, sizes);
        c->op == SPMV ? CALL(SpMV_preprocess, SPMV_CALL, buffer(0)) : CALL(SpMM_preprocess, SPMM_CALL, buffer(0));
    }
    c->op == SPMV ? CALL(SpMV, SPMV_CALL, buffer(0)) : CALL(SpMM, SPMM_CALL, buffer(0));
}

static void square(const struct sparse_case *c)
{
    API(SpMatDescr_t) result = described(&c->c, false);
    API(SpGEMMDescr_t) steps = NULL;
    CALL(SpGEMM_createDescr, &steps);
#define SPGEMM_CALL s.handle, plain, plain, &one, s.a, s.a, &zero, result, DOUBLES, CONSTANT(SPGEMM_DEFAULT), steps
    CALL(SpGEMM_workEstimation, SPGEMM_CALL, &sizes[0], NULL);
    CALL(SpGEMM_workEstimation, SPGEMM_CALL, &sizes[0], buffer(0));
    CALL(SpGEMM_compute, SPGEMM_CALL, &sizes[1], NULL);
    CALL(SpGEMM_compute, SPGEMM_CALL, &sizes[1], buffer(1));
    CALL(CsrSetPointers, result, c->c.row_ptr, c->c.col, c->c.values);
    CALL(SpGEMM_copy, SPGEMM_CALL);
    CALL(SpGEMM_destroyDescr, steps);
    CALL(DestroySpMat, result);
}

static void add(const struct sparse_case *c)
{
    int nnz = 0;
#define GEAM_CALL                                                                                                      \
    s.handle, c->a.rows, c->a.cols, &one, MATRIX(c->a), &one, MATRIX(c->b), s.descr, c->c.values, c->c.row_ptr, c->c.col
    CALL(Dcsrgeam2_bufferSizeExt, GEAM_CALL, sizes);
    CALL(Xcsrgeam2Nnz, s.handle, c->a.rows, c->a.cols, PATTERN(c->a), PATTERN(c->b), s.descr, c->c.row_ptr, &nnz,
         buffer(0));
    CALL(Dcsrgeam2, GEAM_CALL, buffer(0));
}

static void solve(const struct sparse_case *c)
{
#define SPSV_CALL s.handle, plain, &one, s.a, s.x, s.y, DOUBLES, CONSTANT(SPSV_ALG_DEFAULT), s.solver
    if (c->analyses || !s.is_prepared) {
        CALL(SpSV_bufferSize, SPSV_CALL, sizes);
        CALL(SpSV_analysis, SPSV_CALL, buffer(0));
    }
    CALL(SpSV_solve, SPSV_CALL);
}

static void factor(const struct sparse_case *c)
{
#define STEP(suffix, ...)                                                                                              \
    (c->op == ILU0 ? CALL(Dcsrilu02##suffix, s.handle, c->a.rows, c->a.nnz, s.descr, c->c.values, c->a.row_ptr,        \
                          c->a.col, s.lu, __VA_ARGS__)                                                                 \
                   : CALL(Dcsric02##suffix, s.handle, c->a.rows, c->a.nnz, s.descr, c->c.values, c->a.row_ptr,         \
                          c->a.col, s.cholesky, __VA_ARGS__))
    if (c->analyses || !s.is_prepared) {
        int size = 0;
        STEP(_bufferSize, &size);
        sizes[0] = size;
        STEP(_analysis, CONSTANT(SOLVE_POLICY_USE_LEVEL), buffer(0));
    }
    STEP(, CONSTANT(SOLVE_POLICY_USE_LEVEL), buffer(0));
}

static void sort(const struct sparse_case *c)
{
    const struct device_matrix *a = &c->a, *to = &c->c;
#define SIZES s.handle, a->rows, a->cols, a->nnz
#define CSR2CSC_CALL                                                                                                   \
    SIZES, a->values, a->row_ptr, a->col, to->values, to->row_ptr, to->col, DOUBLES, CONSTANT(ACTION_NUMERIC),         \
        CONSTANT(INDEX_BASE_ZERO), CONSTANT(CSR2CSC_ALG1)
    if (c->op == CSR2CSC) {
        CALL(Csr2cscEx2_bufferSize, CSR2CSC_CALL, sizes);
        CALL(Csr2cscEx2, CSR2CSC_CALL, buffer(0));
    } else if (c->op == CSRSORT) {
        CALL(Dcsru2csr_bufferSizeExt, SIZES, to->values, a->row_ptr, to->col, s.sorter, sizes);
        CALL(Dcsru2csr, SIZES, s.descr, to->values, a->row_ptr, to->col, s.sorter, buffer(0));
    } else {
        API(SpVecDescr_t) gathered = NULL;
        API(DnVecDescr_t) values = NULL;
        CALL(Xcoosort_bufferSizeExt, SIZES, to->row_ptr, to->col, sizes);
        CALL(CreateIdentityPermutation, s.handle, a->nnz, c->order);
        CALL(XcoosortByRow, SIZES, to->row_ptr, to->col, c->order, buffer(0));
        CALL(CreateSpVec, &gathered, a->nnz, a->nnz, c->order, to->values, CONSTANT(INDEX_32I),
             CONSTANT(INDEX_BASE_ZERO), DOUBLES);
        CALL(CreateDnVec, &values, a->nnz, c->b.values, DOUBLES);
        CALL(Gather, s.handle, values, gathered);
        CALL(DestroySpVec, gathered), CALL(DestroyDnVec, values);
    }
}

static void run(struct workload *w, const struct operands *)
{
    static void (*const ways[])(const struct sparse_case *) = {multiply_dense, multiply_dense, square, add,  solve,
                                                               factor,         factor,         sort,   sort, sort};
    if (w->sparse->op > SPSV && w->sparse->op != CSR2CSC)
        restore_sparse_input(w);
    ways[w->sparse->op](w->sparse);
    s.is_prepared = true;
}

const struct route API(_routes)[] = {ROUTES};
