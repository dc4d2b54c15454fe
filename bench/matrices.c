/* The matrices of the sparse workloads: stencils, random ones, R-MAT graphs and files. */
#include "bench/harness.h"
#include "cli/require.h"

#include <limits.h>
#include <string.h>

enum { MOST_ENTRIES = 1 << 28 };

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

void choose_matrices(struct settings *s, struct matrix *a, struct matrix *b)
{
    const char *file = text_setting(s, "file", NULL), *kind = file ? "" : text_setting(s, "matrix", "");
    uint64_t random = 1;
    if (file) {
        *b = *a = read_matrix_market(file);
        if (a->rows != a->cols)
            *b = transposed(a);
        a->is_complex = true;
    } else if (strcmp(kind, "stencil") == 0) {
        *b = *a = stencil(s, &random);
    } else if (strcmp(kind, "rmat") == 0) {
        *b = *a = rmat(s, &random);
    } else if (strcmp(kind, "random") == 0) {
        const int64_t rows = whole_setting(s, "rows", 0, 1, MOST_ROWS),
                      inner = whole_setting(s, "inner", rows, 1, MOST_ROWS);
        const int64_t cols = whole_setting(s, "cols", inner, 1, INT_MAX);
        const int64_t per_row = whole_setting(s, "per_row", 8, 1, MOST_ENTRIES / rows);
        const int64_t per_b_row = whole_setting(s, "per_b_row", per_row, 1, MOST_ENTRIES / inner);
        *b = *a = uniform(rows, inner, per_row, &random);
        if (inner != rows || cols != rows || per_b_row != per_row)
            *b = uniform(inner, cols, per_b_row, &random);
    } else {
        errx(EXIT_FAILURE, "%s: give a file, or matrix=stencil, random or rmat", s->text);
    }
}
