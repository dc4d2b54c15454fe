/* Sparse workloads, in complex double: A A, or A B where A cannot be squared. */
#include "bench/harness.h"
#include "cli/require.h"

#include <limits.h>
#include <string.h>

enum { MOST_ENTRIES = 1 << 28, SAMPLES = 24 };

static void add_random(struct triplets *list, int64_t row, int64_t col, uint64_t *random)
{
    const double re = random_real(random);
    add_triplet(list, (int)row, (int)col, re + I * random_real(random));
}

static struct matrix stencil(struct settings *s, uint64_t *random)
{
    const int64_t points = whole_setting(s, "points", 5, 5, 27), dof = whole_setting(s, "dof", 1, 1, 8);
    const int64_t side = whole_setting(s, "grid", 0, 1, points == 5 ? 5000 : 200 / dof), depth = points == 5 ? 1 : side;
    if (points != 5 && points != 7 && points != 27)
        errx(EXIT_FAILURE, "%s: points must be 5, 7 or 27", s->text);
    struct triplets list = {0};
    const int64_t rows = side * side * depth * dof;
    for (int64_t row = 0; row < rows; row++) {
        const int64_t node = row / dof;
        for (int step = 0; step < 27; step++) {
            const int dx = step % 3 - 1, dy = step / 3 % 3 - 1, dz = step / 9 - 1;
            const int64_t x = node % side + dx, y = node / side % side + dy, z = node / side / side + dz;
            const bool inside = (x | y | z) >= 0 && x < side && y < side && z < depth;
            for (int i = 0; inside && (points == 27 || abs(dx) + abs(dy) + abs(dz) <= 1) && i < dof; i++)
                add_random(&list, row, ((z * side + y) * side + x) * dof + i, random);
        }
    }
    return matrix_of(&list, (int)rows, (int)rows, true);
}

static struct matrix uniform(int64_t rows, int64_t cols, int64_t per_row, uint64_t *random)
{
    struct triplets list = {0};
    for (int64_t i = 0; i < rows * per_row; i++)
        add_random(&list, i / per_row, (int64_t)(next_random(random) % cols), random);
    return matrix_of(&list, (int)rows, (int)cols, true);
}

/* R-MAT with the weights 0.57, 0.19, 0.19 and 0.05, and its vertices shuffled. */
static struct matrix rmat(struct settings *s, uint64_t *random)
{
    const int scale = (int)whole_setting(s, "scale", 0, 1, 24), rows = 1 << scale;
    const int64_t edges = rows * whole_setting(s, "per_row", 8, 1, MOST_ENTRIES / rows);
    int *label = zeroed(rows, sizeof *label);
    for (int i = 0; i < rows; i++) {
        const int other = (int)(next_random(random) % (i + 1));
        label[i] = label[other];
        label[other] = i;
    }
    struct triplets list = {0};
    for (int64_t edge = 0; edge < edges; edge++) {
        int row = 0, col = 0;
        for (int bit = 0; bit < scale; bit++) {
            const uint64_t draw = next_random(random) % 100;
            row = 2 * row + (draw >= 76);
            col = 2 * col + ((draw >= 57 && draw < 76) || draw >= 95);
        }
        add_random(&list, label[row], label[col], random);
    }
    free(label);
    return matrix_of(&list, rows, rows, true);
}

static void choose_matrices(struct workload *w, struct settings *s)
{
    const char *file = text_setting(s, "file", NULL), *kind = file ? "" : text_setting(s, "matrix", "");
    uint64_t random = 1;
    if (file) {
        w->b = w->a = read_matrix_market(file);
        if (w->a.rows != w->a.cols)
            w->b = transposed(&w->a);
        w->a.is_complex = true;
    } else if (strcmp(kind, "stencil") == 0) {
        w->b = w->a = stencil(s, &random);
    } else if (strcmp(kind, "rmat") == 0) {
        w->b = w->a = rmat(s, &random);
    } else if (strcmp(kind, "random") == 0) {
        const int64_t rows = whole_setting(s, "rows", 0, 1, MOST_ROWS),
                      inner = whole_setting(s, "inner", rows, 1, MOST_ROWS);
        const int64_t cols = whole_setting(s, "cols", inner, 1, INT_MAX);
        const int64_t per_row = whole_setting(s, "per_row", 8, 1, MOST_ENTRIES / rows);
        const int64_t per_b_row = whole_setting(s, "per_b_row", per_row, 1, MOST_ENTRIES / inner);
        w->b = w->a = uniform(rows, inner, per_row, &random);
        if (inner != rows || cols != rows || per_b_row != per_row)
            w->b = uniform(inner, cols, per_b_row, &random);
    } else {
        errx(EXIT_FAILURE, "%s: give a file, or matrix=stencil, random or rmat", s->text);
    }
}

void create_sparse(struct workload *w, struct settings *s)
{
    choose_matrices(w, s);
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

static bool row_is_right(const struct workload *w, int row)
{
    struct triplets list = {0};
    for (int i = w->a.row_ptr[row]; i < w->a.row_ptr[row + 1]; i++)
        add_row(&list, &w->b, w->a.col[i], w->a.values[i]);
    if (w->adds)
        add_row(&list, &w->a, row, 1);
    double largest = 0;
    for (size_t i = 0; i < list.count; i++)
        largest = cabs(list.entries[i].value) > largest ? cabs(list.entries[i].value) : largest;
    struct matrix want = matrix_of(&list, 1, w->b.cols, true);

    const struct device_matrix *c = &w->product.c;
    int span[2], *cols = zeroed(want.nnz, sizeof *cols);
    double complex *values = zeroed(want.nnz, sizeof *values);
    require_hip(hipMemcpy(span, c->row_ptr + row, sizeof span, hipMemcpyDeviceToHost));
    bool right = span[1] - span[0] == want.nnz;
    if (right && want.nnz) {
        require_hip(hipMemcpy(cols, c->col + span[0], want.nnz * sizeof *cols, hipMemcpyDeviceToHost));
        require_hip(
            hipMemcpy(values, (double complex *)c->values + span[0], want.nnz * sizeof *values, hipMemcpyDeviceToHost));
    }
    for (int i = 0; right && i < want.nnz; i++)
        right = cols[i] == want.col[i] && cabs(values[i] - want.values[i]) <= 1e-11 * largest;
    free(cols);
    free(values);
    free_matrix(&want);
    return right;
}

bool sparse_is_right(const struct workload *w)
{
    for (int64_t sample = 0; sample < min64(SAMPLES, w->a.rows); sample++)
        if (!row_is_right(w, (int)(sample * (w->a.rows - 1) / max64(min64(SAMPLES, w->a.rows) - 1, 1))))
            return false;
    return true;
}

void destroy_sparse(struct workload *w)
{
    free_product(&w->product);
    if (w->b.col != w->a.col)
        free_matrix(&w->b);
    free_matrix(&w->a);
}
