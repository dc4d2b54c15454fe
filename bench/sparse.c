/* Sparse workloads, in complex double: A A, or A B where A cannot be squared. */
#include "bench/harness.h"
#include "cli/require.h"

void create_sparse(struct workload *w, struct settings *s)
{
    choose_matrices(s, &w->a, &w->b);
    w->type = ELEMENT_C64;
    w->copies = 1;
    w->adds = whole_setting(s, "add", 0, 0, w->a.cols == w->b.cols);
    w->product = prepare_product(&w->a, &w->b, w->adds ? &w->a : NULL, 1, 1);
    hipsparseSetStream(w->product.handle, w->stream);
    run_product(&w->product); /* allocates C, for every route */
    for (int i = 0; i < w->a.nnz; i++)
        w->flops += 8.0 * (w->b.row_ptr[w->a.col[i] + 1] - w->b.row_ptr[w->a.col[i]]);
    w->bytes = 20.0 * ((double)w->a.nnz + w->b.nnz + w->product.c.nnz) + 12.0 * w->a.rows;
}

void reset_sparse_output(const struct workload *w)
{
    require_hip(hipMemset(w->product.c.values, 0, w->product.c.nnz * sizeof(double complex)));
}

static void add_row(struct triplets *list, const struct matrix *x, int row, double complex factor)
{
    for (int i = x->row_ptr[row]; i < x->row_ptr[row + 1]; i++)
        add_triplet(list, 0, x->col[i], factor * x->values[i]);
}

static bool row_is_right(const struct matrix_check *check, int row)
{
    struct triplets list = {0};
    for (int i = check->a->row_ptr[row]; check->b && i < check->a->row_ptr[row + 1]; i++)
        add_row(&list, check->b, check->a->col[i], check->a->values[i]);
    for (int i = 0; i < 2 && check->addends[i]; i++)
        add_row(&list, check->addends[i], row, 1);
    double largest = 0;
    for (size_t i = 0; i < list.count; i++)
        largest = cabs(list.entries[i].value) > largest ? cabs(list.entries[i].value) : largest;
    struct matrix want = matrix_of(&list, 1, check->c->cols, true);

    const struct device_matrix *c = check->c;
    const size_t size = check->is_complex ? sizeof(double complex) : sizeof(double);
    int span[2], *cols = zeroed(want.nnz, sizeof *cols);
    double complex *values = zeroed(want.nnz, sizeof *values);
    require_hip(hipMemcpy(span, c->row_ptr + row, sizeof span, hipMemcpyDeviceToHost));
    bool right = span[1] - span[0] == want.nnz;
    if (right && want.nnz) {
        require_hip(hipMemcpy(cols, c->col + span[0], want.nnz * sizeof *cols, hipMemcpyDeviceToHost));
        require_hip(hipMemcpy(values, (char *)c->values + span[0] * size, want.nnz * size, hipMemcpyDeviceToHost));
    }
    for (int i = 0; right && i < want.nnz; i++)
        right = cols[i] == want.col[i] &&
                cabs((check->is_complex ? values[i] : ((double *)values)[i]) - want.values[i]) <= 1e-11 * largest;
    free(cols);
    free(values);
    free_matrix(&want);
    return right;
}

int sampled_row(int rows, int sample) { return (int)((int64_t)sample * (rows - 1) / (SPARSE_SAMPLES - 1)); }

bool matrix_is_right(struct matrix_check check)
{
    for (int sample = 0; check.c->rows && sample < SPARSE_SAMPLES; sample++)
        if (!row_is_right(&check, sampled_row(check.c->rows, sample)))
            return false;
    return true;
}

bool sparse_is_right(const struct workload *w)
{
    return matrix_is_right((struct matrix_check){&w->product.c, true, &w->a, &w->b, {w->adds ? &w->a : NULL}});
}

void destroy_sparse(struct workload *w)
{
    free_product(&w->product);
    if (w->b.col != w->a.col)
        free_matrix(&w->b);
    free_matrix(&w->a);
}
