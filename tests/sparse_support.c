#include "sparse_support.h"

#include <cs.h>
#include <ctype.h>

struct csr empty_csr(int rows, int cols, int room)
{
    return (struct csr){rows, cols, host_memory((rows + 1) * sizeof(int)), host_memory(room * sizeof(int)),
                        host_memory(room * sizeof(double complex))};
}

static int compare_ints(const void *x, const void *y) { return *(const int *)x - *(const int *)y; }

struct csr random_csr(char type, int rows, int cols, int least, int most, enum order order)
{
    struct csr x = empty_csr(rows, cols, rows * most);
    for (int row = 0, nnz = 0; row < rows; x.row_ptr[++row] = nnz) {
        const int count = cols ? least + (int)random_size(most - least + 1) - 1 : 0;
        int *drawn = x.col + nnz;
        for (int i = 0; i < count; i++)
            drawn[i] = (int)random_between(0, cols - 1);
        if (order == SORTED)
            qsort(drawn, count, sizeof *drawn, compare_ints);
        for (int i = 0; i < count; i++) {
            if (order == SORTED && i > 0 && drawn[i] == x.col[nnz - 1])
                continue;
            x.col[nnz] = drawn[i];
            x.values[nnz++] = random_between(0, 15) ? random_value(type) : 0;
        }
    }
    return x;
}

/* The same arrays, read by columns, are the transpose. */
static cs_ci transpose_view(const struct csr *x)
{
    return (cs_ci){x->row_ptr[x->rows], x->cols, x->rows, x->row_ptr, x->col, x->values, -1};
}

struct csr reference_product(double complex alpha, const struct csr *a, const struct csr *b, double complex beta,
                             const struct csr *d)
{
    const struct csr zero = empty_csr(a ? a->rows : d->rows, a ? b->cols : d->cols, 0);
    cs_ci nothing = transpose_view(&zero), addend = d ? transpose_view(d) : nothing;
    cs_ci left = a ? transpose_view(b) : nothing, right = a ? transpose_view(a) : nothing;
    cs_ci *product = a ? cs_ci_multiply(&left, &right) : NULL,
          *sum = cs_ci_add(a ? product : &nothing, &addend, alpha, beta);
    cs_ci *turned = cs_ci_transpose(sum, 1), *sorted = cs_ci_transpose(turned, 1); /* the two conjugations cancel */
    assert_non_null(sorted);

    const int nnz = sorted->p[zero.rows];
    const struct csr c = empty_csr(zero.rows, zero.cols, nnz);
    memcpy(c.row_ptr, sorted->p, (c.rows + 1) * sizeof(int));
    memcpy(c.col, sorted->i, nnz * sizeof(int));
    memcpy(c.values, sorted->x, nnz * sizeof(double complex));
    cs_ci_spfree(product);
    cs_ci_spfree(sum);
    cs_ci_spfree(turned);
    cs_ci_spfree(sorted);
    return c;
}

struct csr reference_transpose(const struct csr *a, bool conjugate)
{
    const cs_ci view = transpose_view(a);
    cs_ci *adjoint = cs_ci_transpose(&view, 1);
    const struct csr t = empty_csr(a->cols, a->rows, view.nzmax);
    assert_non_null(adjoint);
    memcpy(t.row_ptr, adjoint->p, (t.rows + 1) * sizeof(int));
    for (int i = 0; i < view.nzmax; i++)
        t.col[i] = adjoint->i[i], t.values[i] = conjugate ? adjoint->x[i] : conj(adjoint->x[i]);
    cs_ci_spfree(adjoint);
    return t;
}

void assert_same_csr(const struct csr *got, const struct csr *want, double tolerance)
{
    assert_int_equal(got->rows, want->rows);
    assert_int_equal(got->cols, want->cols);
    for (int row = 0; row <= want->rows; row++)
        if (got->row_ptr[row] != want->row_ptr[row])
            fail_msg("row %d starts at %d, not %d", row, got->row_ptr[row], want->row_ptr[row]);
    for (int row = 0; row < want->rows; row++)
        for (int i = want->row_ptr[row]; i < want->row_ptr[row + 1]; i++)
            if (got->col[i] != want->col[i] || !(cabs(got->values[i] - want->values[i]) <= tolerance))
                fail_msg("row %d of %d entries has %g%+gi at column %d, not %g%+gi at %d", row,
                         want->row_ptr[row + 1] - want->row_ptr[row], creal(got->values[i]), cimag(got->values[i]),
                         got->col[i], creal(want->values[i]), cimag(want->values[i]), want->col[i]);
}

static int *shifted(const int *indices, int count, int shift)
{
    int *copy = host_memory(count * sizeof *copy);
    for (int i = 0; i < count; i++)
        copy[i] = indices[i] + shift;
    return copy;
}

static struct device_csr upload(char type, const struct csr *x)
{
    const int base = (int)random_between(0, 1), nnz = x->row_ptr[x->rows];
    struct device_csr copy = {
        NULL, nnz, device_copy(shifted(x->row_ptr, x->rows + 1, base), (x->rows + 1) * sizeof(int)),
        device_copy(shifted(x->col, nnz, base), nnz * sizeof(int)), device_elements(type, x->values, nnz)};
    assert_ok(hipsparseCreateMatDescr(&copy.descr) || hipsparseSetMatIndexBase(copy.descr, base));
    return copy;
}

struct csrgemm2 begin_csrgemm2(char type, double complex alpha, const struct csr *a, const struct csr *b,
                               double complex beta, const struct csr *d)
{
    struct csrgemm2 p = {sparse,
                         type,
                         a ? a->rows : d->rows,
                         a ? b->cols : d->cols,
                         a ? a->cols : 0,
                         .buffer_size = host_memory(sizeof(size_t)),
                         .nnz = host_memory(sizeof(int))};
    if (a) {
        p.alpha = to_elements(type, &alpha, 1);
        p.a = upload(type, a);
        p.b = upload(type, b);
    }
    if (d) {
        p.beta = to_elements(type, &beta, 1);
        p.d = upload(type, d);
    }
    const struct csr nothing = empty_csr(p.m, p.n, 0);
    p.c = upload(type, &nothing);
    assert_ok(hipMemset(p.c.row_ptr, -1, (p.m + 1) * sizeof(int)));
    assert_ok(hipsparseCreateCsrgemm2Info(&p.info));
    return p;
}

static void pass_csr(struct call *call, const struct device_csr *x, int step)
{
    pass_pointer(call, x->descr);
    pass(call, x->nnz);
    if (step == 3)
        pass_pointer(call, x->values);
    pass_pointer(call, x->row_ptr);
    pass_pointer(call, x->col);
}

hipsparseStatus_t run_step(const struct csrgemm2 *p, int step)
{
    struct call call = {0};
    snprintf(call.name, sizeof call.name, "hipsparse%ccsrgemm2%s", step == 2 ? 'X' : toupper(p->type),
             step == 1   ? "_bufferSizeExt"
             : step == 2 ? "Nnz"
                         : "");
    pass_pointer(&call, p->handle);
    pass(&call, p->m);
    pass(&call, p->n);
    pass(&call, p->k);
    if (step != 2)
        pass_pointer(&call, p->alpha);
    pass_csr(&call, &p->a, step);
    pass_csr(&call, &p->b, step);
    if (step != 2)
        pass_pointer(&call, p->beta);
    pass_csr(&call, &p->d, step);
    const void *rest[][6] = {{p->info, p->buffer_size},
                             {p->c.descr, p->c.row_ptr, p->nnz, p->info, p->buffer},
                             {p->c.descr, p->c.values, p->c.row_ptr, p->c.col, p->info, p->buffer}};
    for (int i = 0; i < 6; i++)
        pass_pointer(&call, rest[step - 1][i]);
    return invoke(&call);
}

void run_step_and_allocate(struct csrgemm2 *p, int step)
{
    assert_ok(run_step(p, step));
    if (step == 1)
        p->buffer = device_copy(NULL, *p->buffer_size);
    if (step == 2) {
        assert_ok(hipMemcpyWithStream(&p->c.nnz, p->nnz, sizeof(int), hipMemcpyDefault, stream));
        p->c.col = device_copy(NULL, p->c.nnz * sizeof(int));
        p->c.values = device_elements(p->type, host_memory(p->c.nnz * sizeof(double complex)), p->c.nnz);
    }
    assert_ok(
        hipMemsetAsync(p->buffer, 0x5a, *p->buffer_size, stream)); /* no step may rely on what another left there */
}

struct csr fetch_product(const struct csrgemm2 *p)
{
    const int base = hipsparseGetMatIndexBase(p->c.descr), nnz = p->c.nnz;
    const struct csr c = {p->m, p->n, shifted(host_copy(p->c.row_ptr, (p->m + 1) * sizeof(int)), p->m + 1, -base),
                          shifted(host_copy(p->c.col, nnz * sizeof(int)), nnz, -base),
                          fetch_elements(p->type, p->c.values, nnz)};
    assert_int_equal(c.row_ptr[c.rows], nnz);
    return c;
}

void end_csrgemm2(struct csrgemm2 *p)
{
    assert_ok(hipsparseDestroyMatDescr(p->a.descr) || hipsparseDestroyMatDescr(p->b.descr) ||
              hipsparseDestroyMatDescr(p->d.descr) || hipsparseDestroyMatDescr(p->c.descr) ||
              hipsparseDestroyCsrgemm2Info(p->info));
}
