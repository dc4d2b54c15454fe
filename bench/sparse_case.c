#include "bench/sparse_case.h"
#include "cli/require.h"

#include <math.h>
#include <string.h>

static struct matrix with_dominant_diagonal(const struct matrix *a)
{
    struct matrix x = {a->rows,
                       a->rows,
                       0,
                       false,
                       zeroed(a->rows + 1, sizeof(int)),
                       zeroed(a->nnz + a->rows, sizeof(int)),
                       zeroed(a->nnz + a->rows, sizeof(double complex))};
    int *in_column = zeroed(a->rows, sizeof *in_column);
    for (int i = 0; i < a->nnz; i++)
        in_column[a->col[i]]++;
    uint64_t random = 1;
    for (int row = 0; row < a->rows; x.row_ptr[++row] = x.nnz) {
        const int first = a->row_ptr[row], end = a->row_ptr[row + 1],
                  diagonal = first_at_least(a->col, first, end, row);
        for (int i = first; i <= end; i++) {
            if (i == diagonal)
                x.col[x.nnz] = row, x.values[x.nnz++] = 1 + end - first + in_column[row];
            if (i < end && a->col[i] != row)
                x.col[x.nnz] = a->col[i], x.values[x.nnz++] = random_real(&random);
        }
    }
    free(in_column);
    return x;
}

/* Making a matrix takes longer than timing it, so each is kept. It is named by its settings, which come last. */
static const struct matrix *matrix_for(struct settings *s)
{
    static struct known {
        struct known *next;
        struct matrix a;
        char name[];
    } *all;
    const char *name = strstr(s->text, "matrix=") ? strstr(s->text, "matrix=") : s->text;
    for (struct known *known = all; known; known = known->next)
        if (strcmp(known->name, name) == 0)
            return s->count = 0, &known->a;
    struct matrix a, b;
    choose_matrices(s, &a, &b);
    if (a.col != b.col || a.rows == 0)
        errx(EXIT_FAILURE, "%s: the matrix has to be square, and not empty", s->text);
    struct known *known = zeroed(1, sizeof *known + strlen(name) + 1);
    *known = (struct known){all, with_dominant_diagonal(&a)};
    memcpy(known->name, name, strlen(name) + 1);
    free_matrix(&a);
    all = known;
    return &known->a;
}

static struct device_matrix room_for(int rows, int pointers, int nnz)
{
    return (struct device_matrix){rows,
                                  rows,
                                  nnz,
                                  on_device(NULL, pointers * sizeof(int)),
                                  on_device(NULL, nnz * sizeof(int)),
                                  on_device(NULL, nnz * sizeof(double))};
}

/* With `jumbles`, each row is shuffled; or as COO, all the entries. */
static struct device_matrix upload(const struct matrix *a, bool jumbles, bool as_coo)
{
    int *rows = zeroed(a->nnz, sizeof *rows), *cols = zeroed(a->nnz, sizeof *cols);
    double *values = zeroed(a->nnz, sizeof *values);
    uint64_t random = 1;
    for (int row = 0; row < a->rows; row++) {
        for (int i = a->row_ptr[row], first = as_coo ? 0 : i; i < a->row_ptr[row + 1]; i++) {
            const int other = jumbles ? first + (int)(next_random(&random) % (i + 1 - first)) : i;
            rows[i] = rows[other], cols[i] = cols[other], values[i] = values[other];
            rows[other] = row, cols[other] = a->col[i], values[other] = creal(a->values[i]);
        }
    }
    const struct device_matrix x = {
        a->rows,
        a->cols,
        a->nnz,
        on_device(as_coo ? rows : a->row_ptr, (as_coo ? a->nnz : a->rows + 1) * sizeof(int)),
        on_device(cols, a->nnz * sizeof *cols),
        on_device(values, a->nnz * sizeof *values)};
    free(rows);
    free(cols);
    free(values);
    return x;
}

static double x_at(int64_t i) { return (double)(i * 7919 % 1009) / 1009 - 0.4; }

static void create_vectors(struct sparse_case *c)
{
    const int64_t count = (int64_t)c->a.rows * c->n;
    double *x = zeroed(count, sizeof *x);
    for (int64_t i = 0; i < count; i++)
        x[i] = x_at(i);
    c->x = on_device(x, count * sizeof *x);
    c->y = on_device(NULL, count * sizeof *x);
    free(x);
}

void create_sparse_case(struct workload *w, struct settings *s)
{
    static const char *const names[] = {"spmv", "spmm", "spgemm",  "geam",    "spsv",
                                        "ilu0", "ic0",  "csr2csc", "csrsort", "coosort"};
    struct sparse_case *c = w->sparse = zeroed(1, sizeof *c);
    for (const char *name = text_setting(s, "op", ""); strcmp(name, names[c->op]) != 0;)
        if (++c->op == COUNT(names))
            errx(EXIT_FAILURE, "%s: op cannot be \"%s\"", s->text, name);
    c->n = c->op == SPMM ? (int)whole_setting(s, "n", 32, 1, 4096) : 1;
    c->by_rows = c->op == SPMM && strcasecmp(text_setting(s, "order", "col"), "row") == 0;
    c->transposes = c->op == SPMV && strcasecmp(text_setting(s, "trans", "N"), "T") == 0;
    c->analyses = whole_setting(s, "analysis", 1, 0, 1);
    const struct matrix *a = c->host = matrix_for(s);
    c->a = upload(a, false, false);
    create_vectors(c);
    if (c->op == GEAM || c->op == CSR2CSC || c->transposes)
        c->host_transpose = transposed(a);
    if (c->op == GEAM || c->op >= CSRSORT)
        c->b = upload(c->op == GEAM ? &c->host_transpose : a, c->op != GEAM, c->op == COOSORT);
    if (c->op == SPARSE_PRODUCT) {
        struct product p = prepare_product(a, a, NULL, 1, 0);
        run_product(&p);
        c->c = room_for(a->rows, a->rows + 1, p.c.nnz);
        free_product(&p);
    } else if (c->op != SPMV && c->op != SPMM && c->op != SPSV) {
        c->c = room_for(a->rows, a->nnz + 1, c->op == GEAM ? 2 * a->nnz : a->nnz);
    }
    c->order = c->op == COOSORT ? on_device(NULL, a->nnz * sizeof *c->order) : NULL;
    w->copies = 1;
    w->flops = c->op <= SPMM ? 2.0 * a->nnz * c->n : 0;
    w->bytes = (c->op == SPSV ? 6.0 : 12.0) * a->nnz +
               (c->op <= SPMM || c->op == SPSV ? 16.0 * a->rows * c->n : 12.0 * c->c.nnz);
}

static void copy(const struct workload *w, void *to, const void *from, size_t size)
{
    require_hip(hipMemcpyAsync(to, from, size, hipMemcpyDeviceToDevice, w->stream));
}

void restore_sparse_input(const struct workload *w)
{
    const struct sparse_case *c = w->sparse;
    const size_t nnz = c->a.nnz;
    if (c->op == COOSORT)
        copy(w, c->c.row_ptr, c->b.row_ptr, nnz * sizeof(int));
    else
        copy(w, c->c.values, c->op == CSRSORT ? c->b.values : c->a.values, nnz * sizeof(double));
    if (c->op >= CSRSORT)
        copy(w, c->c.col, c->b.col, nnz * sizeof(int));
}

void reset_sparse_case(const struct workload *w)
{
    const struct sparse_case *c = w->sparse;
    require_hip(hipMemset(c->y, 0, (size_t)c->a.rows * c->n * sizeof *c->y) |
                hipMemset(c->c.values, 0, c->c.nnz * sizeof(double)));
}

static double *fetched(const double *device, int64_t count)
{
    double *host = zeroed(count, sizeof *host);
    require_hip(hipMemcpy(host, device, count * sizeof *host, hipMemcpyDeviceToHost));
    return host;
}

static double element_of(const double *device, int64_t i)
{
    double x = 0;
    require_hip(hipMemcpy(&x, device + i, sizeof x, hipMemcpyDeviceToHost));
    return x;
}

static double product_error(const struct sparse_case *c, int row, int col)
{
    const struct matrix *a = c->transposes ? &c->host_transpose : c->host;
    const int64_t down = c->by_rows ? c->n : 1, across = c->by_rows ? 1 : a->rows;
    double error = element_of(c->y, row * down + col * across);
    for (int i = a->row_ptr[row]; i < a->row_ptr[row + 1]; i++)
        error -= creal(a->values[i]) * x_at(a->col[i] * down + col * across);
    return error;
}

/* A solve's residual; or for factors, the error of their product on the diagonal. */
static double sweep_error(const struct sparse_case *c, const double *result, int row)
{
    const struct matrix *a = c->host;
    double error = c->op == SPSV ? x_at(row) : 0;
    for (int i = a->row_ptr[row]; i < a->row_ptr[row + 1] && a->col[i] <= row; i++) {
        const int k = a->col[i], mirror = first_at_least(a->col, a->row_ptr[k], a->row_ptr[k + 1] - 1, row);
        error += c->op != SPSV && k == row ? creal(a->values[i]) : 0;
        error -= c->op == SPSV           ? creal(a->values[i]) * result[k]
                 : c->op == IC0          ? result[i] * result[i]
                 : a->col[mirror] != row ? 0
                                         : (k == row ? 1 : result[i]) * result[mirror];
    }
    return error;
}

bool sparse_case_is_right(const struct workload *w)
{
    const struct sparse_case *c = w->sparse;
    const struct matrix *a = c->host;
    struct device_matrix result = c->c;
    result.row_ptr = c->op >= CSRSORT ? c->a.row_ptr : result.row_ptr;
    if (c->op == SPARSE_PRODUCT || c->op == GEAM)
        return matrix_is_right(c->op == GEAM ? (struct matrix_check){&result, false, a, NULL, {a, &c->host_transpose}}
                                             : (struct matrix_check){&result, false, a, a, {NULL}});
    if (c->op >= CSR2CSC)
        return matrix_is_right(
            (struct matrix_check){&result, false, a, NULL, {c->op == CSR2CSC ? &c->host_transpose : a}});

    double *swept = c->op == SPSV ? fetched(c->y, a->rows) : c->op > SPSV ? fetched(c->c.values, a->nnz) : NULL;
    bool right = true;
    for (int sample = 0; sample < SPARSE_SAMPLES; sample++) {
        const int row = sampled_row(a->rows, sample);
        right &= fabs(swept ? sweep_error(c, swept, row) : product_error(c, row, sample * 5 % c->n)) < 1e-9;
    }
    free(swept);
    return right;
}

void destroy_sparse_case(struct workload *w)
{
    struct sparse_case *c = w->sparse;
    void *arrays[] = {c->a.row_ptr, c->a.col, c->a.values, c->b.row_ptr, c->b.col, c->b.values,
                      c->c.row_ptr, c->c.col, c->c.values, c->x,         c->y,     c->order};
    for (size_t i = 0; i < COUNT(arrays); i++)
        require_hip(hipFree(arrays[i]));
    free_matrix(&c->host_transpose);
    free(c);
}
