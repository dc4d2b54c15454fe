/* SuiteSparse:GraphBLAS 9's sparse product: GrB_mxm, and GrB_wait to sort the result. It allocates C itself. */
#include "bench/drivers/cpu_rival.h"

enum { CSR_FORMAT = 0, MATERIALIZE = 1, METHOD = 7090, GUSTAVSON = 7081 };

static int (*GrB_init)(int), (*GrB_Matrix_new)(void **, void *, uint64_t, uint64_t), (*GrB_Matrix_free)(void **),
    (*GrB_Matrix_wait)(void *, int), (*GrB_mxm)(void *, void *, void *, void *, void *, void *, void *),
    (*GrB_Descriptor_new)(void **), (*GrB_Descriptor_set)(void *, int, int),
    (*GxB_Matrix_import_FC64)(void **, void *, uint64_t, uint64_t, uint64_t *, uint64_t *, void *, uint64_t, uint64_t,
                              uint64_t, int),
    (*GxB_Matrix_export_FC64)(uint64_t *, uint64_t *, void *, uint64_t *, uint64_t *, uint64_t *, int, void *);
static void **GxB_FC64, **GxB_PLUS_TIMES_FC64, *a, *b, *c, *gustavson;

static uint64_t *widened(const int *indices, size_t count)
{
    uint64_t *copy = zeroed(count, sizeof *copy);
    for (size_t i = 0; i < count; i++)
        copy[i] = indices[i];
    return copy;
}

static void *imported(const struct matrix *x)
{
    void *matrix = NULL;
    uint64_t *row_ptr = widened(x->row_ptr, x->rows + 1), *col = widened(x->col, x->nnz);
    if (GxB_Matrix_import_FC64(&matrix, *GxB_FC64, x->rows, x->cols, row_ptr, col, x->values, x->rows + 1, x->nnz,
                               x->nnz, CSR_FORMAT) ||
        GrB_Matrix_wait(matrix, MATERIALIZE))
        errx(EXIT_FAILURE, "GraphBLAS refuses a matrix");
    free(row_ptr);
    free(col);
    return matrix;
}

static bool begin(struct workload *w)
{
    if (w->family != SPGEMM || w->adds)
        return false;
    a = imported(&w->a);
    b = imported(&w->b);
    return true;
}

static void multiply(const struct workload *w, void *descriptor)
{
    if (GrB_Matrix_free(&c) || GrB_Matrix_new(&c, *GxB_FC64, w->a.rows, w->b.cols) ||
        GrB_mxm(c, NULL, NULL, *GxB_PLUS_TIMES_FC64, a, b, descriptor) || GrB_Matrix_wait(c, MATERIALIZE))
        errx(EXIT_FAILURE, "GrB_mxm failed");
}

static void run_default(struct workload *w, const struct operands *) { multiply(w, NULL); }

static void run_gustavson(struct workload *w, const struct operands *) { multiply(w, gustavson); }

static void end(struct workload *w)
{
    const struct device_matrix *out = &w->product.c;
    uint64_t lengths[] = {out->rows + 1, out->nnz, out->nnz};
    uint64_t *row_ptr = zeroed(lengths[0], sizeof *row_ptr), *col = zeroed(lengths[1], sizeof *col);
    GxB_Matrix_export_FC64(row_ptr, col, out->values, &lengths[0], &lengths[1], &lengths[2], CSR_FORMAT, c);
    for (int i = 0; i <= out->rows; i++)
        out->row_ptr[i] = (int)row_ptr[i];
    for (int i = 0; i < out->nnz; i++)
        out->col[i] = (int)col[i];
    free(row_ptr);
    free(col);
    GrB_Matrix_free(&a);
    GrB_Matrix_free(&b);
    GrB_Matrix_free(&c);
}

int main(int argc, char **argv)
{
    static const struct route by_default = {"mxm", begin, run_default, .end = end},
                              by_gustavson = {"gustavson", begin, run_gustavson, .end = end};
    open_rival(argc, argv);
    if (!LOOK_UP(GrB_init) || !LOOK_UP(GrB_Matrix_new) || !LOOK_UP(GrB_Matrix_free) || !LOOK_UP(GrB_Matrix_wait) ||
        !LOOK_UP(GrB_mxm) || !LOOK_UP(GrB_Descriptor_new) || !LOOK_UP(GrB_Descriptor_set) ||
        !LOOK_UP(GxB_Matrix_import_FC64) || !LOOK_UP(GxB_Matrix_export_FC64) || !LOOK_UP(GxB_FC64) ||
        !LOOK_UP(GxB_PLUS_TIMES_FC64))
        errx(EXIT_FAILURE, "%s is not SuiteSparse:GraphBLAS 9", argv[1]);
    if (GrB_init(0) || GrB_Descriptor_new(&gustavson) || GrB_Descriptor_set(gustavson, METHOD, GUSTAVSON))
        errx(EXIT_FAILURE, "GraphBLAS does not start");
    return serve_cases("SuiteSparse:GraphBLAS 9.4", (const struct route *[]){&by_default, &by_gustavson, NULL});
}
