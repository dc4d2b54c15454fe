#include "cli/matrix.h"
#include "cli/require.h"

#include <limits.h>

void add_triplet(struct triplets *list, int row, int col, double complex value)
{
    if (list->count == INT_MAX)
        errx(EXIT_FAILURE, "a matrix has more than %d entries", INT_MAX);
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 1024;
        list->entries = required(reallocarray(list->entries, list->capacity, sizeof *list->entries));
    }
    list->entries[list->count++] = (struct triplet){row, col, value};
}

/* Entries at the same place keep the order of the list, so their sum is the same with any qsort. */
static int compare_columns(const void *left, const void *right, void *list)
{
    const struct triplet *entries = list;
    const int x = *(const int *)left, y = *(const int *)right;
    return entries[x].col != entries[y].col ? entries[x].col - entries[y].col : x - y;
}

struct matrix matrix_of(struct triplets *list, int rows, int cols, bool is_complex)
{
    const struct triplet *entries = list->entries;
    struct matrix a = {rows,
                       cols,
                       0,
                       is_complex,
                       zeroed((size_t)rows + 2, sizeof(int)),
                       zeroed(list->count, sizeof(int)),
                       zeroed(list->count, sizeof(double complex))};
    int *order = zeroed(list->count, sizeof *order), *ends = a.row_ptr + 1;
    for (size_t i = 0; i < list->count; i++)
        ends[entries[i].row + 1]++;
    for (int row = 0; row < rows; row++)
        ends[row + 1] += ends[row];
    for (size_t i = 0; i < list->count; i++)
        order[ends[entries[i].row]++] = (int)i;

    for (int row = 0, i = 0; row < rows; row++) {
        if (ends[row] - i > 1)
            qsort_r(order + i, ends[row] - i, sizeof *order, compare_columns, list->entries);
        for (; i < ends[row]; i++) {
            const struct triplet *entry = &entries[order[i]];
            if (a.nnz == a.row_ptr[row] || a.col[a.nnz - 1] != entry->col)
                a.col[a.nnz++] = entry->col;
            a.values[a.nnz - 1] += entry->value;
        }
        ends[row] = a.nnz;
    }
    free(order);
    free(list->entries);
    *list = (struct triplets){0};
    return a;
}

struct matrix transposed(const struct matrix *a)
{
    const struct matrix t = {a->cols,
                             a->rows,
                             a->nnz,
                             a->is_complex,
                             zeroed(a->cols + (size_t)2, sizeof(int)),
                             zeroed(a->nnz, sizeof(int)),
                             zeroed(a->nnz, sizeof *a->values)};
    for (int i = 0; i < a->nnz; i++)
        t.row_ptr[a->col[i] + (size_t)2]++;
    for (size_t row = 2; row < (size_t)t.rows + 2; row++)
        t.row_ptr[row] += t.row_ptr[row - 1];
    for (int row = 0; row < a->rows; row++) {
        for (int i = a->row_ptr[row]; i < a->row_ptr[row + 1]; i++) {
            const int to = t.row_ptr[a->col[i] + 1]++;
            t.col[to] = row;
            t.values[to] = a->values[i];
        }
    }
    return t;
}

void free_matrix(struct matrix *a)
{
    free(a->row_ptr);
    free(a->col);
    free(a->values);
}
