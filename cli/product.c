#include "cli/product.h"
#include "cli/require.h"

static void require_sparse(hipsparseStatus_t status)
{
    if (status != HIPSPARSE_STATUS_SUCCESS)
        errx(EXIT_FAILURE, "%s", hipsparseGetErrorString(status));
}

static size_t value_size(const struct product *p) { return p->is_complex ? sizeof(double complex) : sizeof(double); }

static struct device_matrix upload(const struct product *p, const struct matrix *x)
{
    const size_t nnz = x->nnz;
    double *reals = zeroed(p->is_complex ? 0 : nnz, sizeof *reals);
    for (size_t i = 0; !p->is_complex && i < nnz; i++)
        reals[i] = creal(x->values[i]);
    const struct device_matrix copy = {x->rows,
                                       x->cols,
                                       x->nnz,
                                       on_device(x->row_ptr, (x->rows + (size_t)1) * sizeof(int)),
                                       on_device(x->col, nnz * sizeof(int)),
                                       on_device(p->is_complex ? (void *)x->values : reals, nnz * value_size(p))};
    free(reals);
    return copy;
}

struct product prepare_product(const struct matrix *a, const struct matrix *b, const struct matrix *d,
                               double complex alpha, double complex beta)
{
    struct product p = {.alpha = alpha, .beta = beta, .c = {.rows = a->rows, .cols = b->cols}};
    p.is_complex = a->is_complex || b->is_complex || cimag(alpha) != 0 || (d && (d->is_complex || cimag(beta) != 0));
    require_sparse(hipsparseCreate(&p.handle));
    require_sparse(hipsparseCreateMatDescr(&p.descr));
    require_sparse(hipsparseCreateCsrgemm2Info(&p.info));
    p.a = upload(&p, a);
    p.b = upload(&p, b);
    if (d)
        p.d = upload(&p, d);
    p.c.row_ptr = on_device(NULL, (a->rows + (size_t)1) * sizeof(int));
    return p;
}

#define PATTERN(x) p->descr, p->x.nnz, p->x.row_ptr, p->x.col
#define MATRIX(x) p->descr, p->x.nnz, p->x.values, p->x.row_ptr, p->x.col
#define SIZES p->handle, p->a.rows, p->b.cols, p->a.cols
#define EITHER(name, ...) require_sparse(p->is_complex ? hipsparseZ##name(__VA_ARGS__) : hipsparseD##name(__VA_ARGS__))

void run_product(struct product *p)
{
    const void *alpha = &p->alpha, *beta = &p->beta; /* a complex number starts with its real part */
    EITHER(csrgemm2_bufferSizeExt, SIZES, alpha, PATTERN(a), PATTERN(b), beta, PATTERN(d), p->info, &p->buffer_size);
    if (!p->buffer)
        p->buffer = on_device(NULL, p->buffer_size);
    require_sparse(hipsparseXcsrgemm2Nnz(SIZES, PATTERN(a), PATTERN(b), PATTERN(d), p->descr, p->c.row_ptr, &p->c.nnz,
                                         p->info, p->buffer));
    if (!p->c.col) {
        p->c.col = on_device(NULL, p->c.nnz * sizeof(int));
        p->c.values = on_device(NULL, p->c.nnz * value_size(p));
    }
    EITHER(csrgemm2, SIZES, alpha, MATRIX(a), MATRIX(b), beta, MATRIX(d), p->descr, p->c.values, p->c.row_ptr, p->c.col,
           p->info, p->buffer);
}

static void *on_host(const void *device, size_t size, size_t room)
{
    void *host = zeroed(room, 1);
    require_hip(hipMemcpy(host, device, size, hipMemcpyDeviceToHost));
    return host;
}

struct matrix fetch_result(const struct product *p)
{
    const size_t nnz = p->c.nnz, pointers = (p->c.rows + (size_t)1) * sizeof(int);
    const struct matrix c = {p->c.rows,
                             p->c.cols,
                             p->c.nnz,
                             p->is_complex,
                             on_host(p->c.row_ptr, pointers, pointers),
                             on_host(p->c.col, nnz * sizeof(int), nnz * sizeof(int)),
                             on_host(p->c.values, nnz * value_size(p), nnz * sizeof(double complex))};
    for (size_t i = nnz; !p->is_complex && i--;) /* widens in place, from the end */
        c.values[i] = ((const double *)c.values)[i];
    return c;
}

void free_product(struct product *p)
{
    const struct device_matrix *matrices[] = {&p->a, &p->b, &p->d, &p->c};
    for (int i = 0; i < 4; i++) {
        require_hip(hipFree(matrices[i]->row_ptr));
        require_hip(hipFree(matrices[i]->col));
        require_hip(hipFree(matrices[i]->values));
    }
    require_hip(hipFree(p->buffer));
    hipsparseDestroyCsrgemm2Info(p->info);
    hipsparseDestroyMatDescr(p->descr);
    hipsparseDestroy(p->handle);
}
