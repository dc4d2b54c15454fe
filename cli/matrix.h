/* Sparse matrices on the host, and Matrix Market files. A function that fails ends the program with a message. */
#ifndef OUTCROP_CLI_MATRIX_H
#define OUTCROP_CLI_MATRIX_H

#include <complex.h>
#include <stddef.h>
#include <stdint.h>

/* CSR with base 0; rows are sorted, and no column repeats. */
struct matrix {
    int rows, cols, nnz;
    bool is_complex;
    int *row_ptr, *col;
    double complex *values;
};

struct triplets {
    struct triplet {
        int row, col;
        double complex value;
    } *entries;
    size_t count, capacity;
};

void add_triplet(struct triplets *list, int row, int col, double complex value);

/* Sums the entries at the same place, and frees the list. */
struct matrix matrix_of(struct triplets *list, int rows, int cols, bool is_complex);
struct matrix transposed(const struct matrix *a);
void free_matrix(struct matrix *a);

/* A row costs memory even when it is empty, so a short file could otherwise ask for gigabytes. */
enum { MOST_ROWS = 100000000 };

struct matrix read_matrix_market(const char *path);

/* An existing file is replaced only once the new one is whole. */
void write_matrix_market(const char *path, const struct matrix *a);

#endif
