/* MKL's way through the workloads of sparse_case.h. It has no IC(0) and no sort of COO. It allocates sparse results. */
#include "bench/drivers/cpu_rival.h"
#include "bench/sparse_case.h"

enum {
    PLAIN = 10,
    TURNED = 11,
    GENERAL = 20,
    TRIANGULAR = 23,
    LOWER_PART = 40,
    NON_UNIT = 50,
    BY_ROWS = 101,
    BY_COLUMNS = 102,
    MANY_CALLS = 10000
};

struct kind {
    int type, mode, diagonal;
};

static int (*mkl_sparse_d_create_csr)(void **, int, int, int, int *, int *, int *, double *),
    (*mkl_sparse_destroy)(void *), (*mkl_sparse_order)(void *), (*mkl_sparse_optimize)(void *),
    (*mkl_sparse_d_export_csr)(void *, int *, int *, int *, int **, int **, int **, double **),
    (*mkl_sparse_d_mv)(int, double, void *, struct kind, const double *, double, double *),
    (*mkl_sparse_d_mm)(int, double, void *, struct kind, int, const double *, int, int, double, double *, int),
    (*mkl_sparse_d_trsv)(int, double, void *, struct kind, const double *, double *),
    (*mkl_sparse_spmm)(int, void *, void *, void **), (*mkl_sparse_d_add)(int, void *, double, void *, void **),
    (*mkl_sparse_convert_csr)(void *, int, void **), (*mkl_sparse_set_mv_hint)(void *, int, struct kind, int),
    (*mkl_sparse_set_sv_hint)(void *, int, struct kind, int),
    (*mkl_sparse_set_mm_hint)(void *, int, struct kind, int, int, int);
static void (*dcsrilu0)(const int *, const double *, const int *, const int *, double *, const int *, const double *,
                        int *);

static const struct kind general = {GENERAL, LOWER_PART, NON_UNIT}, lower = {TRIANGULAR, LOWER_PART, NON_UNIT};
static void *a, *b, *result;
static int *from_one; /* dcsrilu0 counts from 1: the row pointers, then the columns */

static void *handle_of(const struct device_matrix *x, int *row_ptr)
{
    void *handle = NULL;
    mkl_sparse_d_create_csr(&handle, 0, x->rows, x->cols, row_ptr, row_ptr + 1, x->col, x->values);
    return handle;
}

static bool begin(struct workload *w)
{
    const struct sparse_case *c = w->sparse;
    if (!LOOK_UP(mkl_sparse_d_create_csr) || c->op == IC0 || c->op == COOSORT)
        return false;
    // clang-format off
    LOOK_UP(mkl_sparse_destroy); LOOK_UP(mkl_sparse_order); LOOK_UP(mkl_sparse_optimize); LOOK_UP(mkl_sparse_d_export_csr);
    LOOK_UP(mkl_sparse_d_mv); LOOK_UP(mkl_sparse_d_mm); LOOK_UP(mkl_sparse_d_trsv); LOOK_UP(mkl_sparse_spmm);
    LOOK_UP(mkl_sparse_d_add); LOOK_UP(mkl_sparse_convert_csr); LOOK_UP(mkl_sparse_set_mv_hint);
    LOOK_UP(mkl_sparse_set_sv_hint); LOOK_UP(mkl_sparse_set_mm_hint); LOOK_UP(dcsrilu0);
    // clang-format on
    use_threads(true);
    a = handle_of(&c->a, c->a.row_ptr);
    b = c->op == GEAM ? handle_of(&c->b, c->b.row_ptr) : NULL;
    from_one = zeroed(c->op == ILU0 ? c->a.rows + 1 + c->a.nnz : 0, sizeof *from_one);
    for (int i = 0; c->op == ILU0 && i < c->a.rows + 1 + c->a.nnz; i++)
        from_one[i] = 1 + (i <= c->a.rows ? c->a.row_ptr[i] : c->a.col[i - c->a.rows - 1]);
    return true;
}

static bool begin_optimised(struct workload *w)
{
    const struct sparse_case *c = w->sparse;
    if ((c->op > SPMM && c->op != SPSV) || !begin(w))
        return false;
    if (c->op == SPMM)
        mkl_sparse_set_mm_hint(a, PLAIN, general, c->by_rows ? BY_ROWS : BY_COLUMNS, c->n, MANY_CALLS);
    else
        (c->op == SPMV ? mkl_sparse_set_mv_hint : mkl_sparse_set_sv_hint)(a, PLAIN + c->transposes,
                                                                          c->op == SPMV ? general : lower, MANY_CALLS);
    mkl_sparse_optimize(a);
    return true;
}

static void forget(void **handle)
{
    if (*handle)
        mkl_sparse_destroy(*handle);
    *handle = NULL;
}

/* A failure shows as a wrong result. */
static void run(struct workload *w, const struct operands *)
{
    const struct sparse_case *c = w->sparse;
    const int ld = c->by_rows ? c->n : c->a.rows, options[128] = {0, 6};
    const double bounds[128] = {0};
    forget(&result);
    switch (c->op) {
    case SPMV: mkl_sparse_d_mv(PLAIN + c->transposes, 1, a, general, c->x, 0, c->y); break;
    case SPMM:
        mkl_sparse_d_mm(PLAIN, 1, a, general, c->by_rows ? BY_ROWS : BY_COLUMNS, c->x, c->n, ld, 0, c->y, ld);
        break;
    case SPARSE_PRODUCT: mkl_sparse_spmm(PLAIN, a, a, &result), mkl_sparse_order(result); break;
    case GEAM: mkl_sparse_d_add(PLAIN, a, 1, b, &result), mkl_sparse_order(result); break;
    case SPSV: mkl_sparse_d_trsv(PLAIN, 1, a, lower, c->x, c->y); break;
    case ILU0:
        dcsrilu0(&c->a.rows, c->a.values, from_one, from_one + c->a.rows + 1, c->c.values, options, bounds, &(int){0});
        break;
    case CSR2CSC: /* a handle would keep its transpose */
        forget(&a);
        a = handle_of(&c->a, c->a.row_ptr);
        mkl_sparse_convert_csr(a, TURNED, &result);
        mkl_sparse_d_export_csr(result, &(int){0}, &(int){0}, &(int){0}, &(int *){0}, &(int *){0}, &(int *){0},
                                &(double *){0});
        break;
    default:
        restore_sparse_input(w);
        b = handle_of(&c->c, c->a.row_ptr);
        mkl_sparse_order(b);
        forget(&b);
    }
}

static void end(struct workload *w)
{
    const struct device_matrix *c = &w->sparse->c;
    int unused = 0, *starts = NULL, *ends = NULL, *col = NULL;
    double *values = NULL;
    if (result && !mkl_sparse_d_export_csr(result, &unused, &unused, &unused, &starts, &ends, &col, &values) &&
        ends[c->rows - 1] <= c->nnz) {
        c->row_ptr[c->rows] = ends[c->rows - 1];
        memcpy(c->row_ptr, starts, c->rows * sizeof *starts);
        memcpy(c->col, col, c->row_ptr[c->rows] * sizeof *col);
        memcpy(c->values, values, c->row_ptr[c->rows] * sizeof *values);
    }
    forget(&a);
    forget(&b);
    forget(&result);
    free(from_one);
}

const struct route mkl_plain = {"csr", begin, run, end, SPARSE},
                   mkl_optimised = {"optimised", begin_optimised, run, end, SPARSE};
