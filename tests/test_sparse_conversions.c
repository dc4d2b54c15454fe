/* Conversions and sorts. Two of CXSparse's transposes are a stable sort. */
#include "sparse_operands.h"

static void assert_indices(const void *device, const int *want, int count, int base)
{
    assert_memory_equal(fetch_indices(device, count, base, false), want, count * sizeof *want);
}

static void assert_csr(char type, const struct device_csr *x, const struct csr *want)
{
    const struct csr got = fetch_csr(type, want->rows, want->cols, x);
    assert_same_csr(&got, want, 0);
}

static struct device_csr room_for(char type, hipsparseMatDescr_t descr, int rows, int nnz)
{
    return (struct device_csr){descr, nnz, device_copy(NULL, (rows + 1) * sizeof(int)),
                               device_copy(NULL, nnz * sizeof(int)), device_copy(NULL, nnz * size_of(type))};
}

static struct csr sorted(const struct csr *a)
{
    const struct csr t = reference_transpose(a, false);
    return reference_transpose(&t, false);
}

static void check_transposes(char type, const struct csr *a, const struct device_csr *x)
{
    const int base = hipsparseGetMatIndexBase(x->descr);
    const struct csr want = reference_transpose(a, false);
    struct device_csr t = room_for(type, x->descr, a->cols, x->nnz);
    assert_ok(TYPED(type, csr2csc, a->rows, a->cols, x->nnz, x->values, x->row_ptr, x->col, t.values, t.col, t.row_ptr,
                    HIPSPARSE_ACTION_NUMERIC, base));
    assert_csr(type, &t, &want);

    size_t size = 0;
    t = room_for(type, x->descr, a->cols, x->nnz);
#define EX2                                                                                                            \
    sparse, a->rows, a->cols, x->nnz, NULL, x->row_ptr, x->col, NULL, t.row_ptr, t.col, datatype_of(type),             \
        HIPSPARSE_ACTION_SYMBOLIC, base, HIPSPARSE_CSR2CSC_ALG1
    assert_ok(hipsparseCsr2cscEx2_bufferSize(EX2, &size));
    assert_ok(hipsparseCsr2cscEx2(EX2, some_buffer(size)));
    assert_indices(t.row_ptr, want.row_ptr, a->cols + 1, base);
    assert_indices(t.col, want.col, x->nnz, base);

    t = room_for(type, x->descr, a->rows, x->nnz);
    assert_ok(hipsparseXcsr2coo(sparse, x->row_ptr, x->nnz, a->rows, t.col, base));
    assert_indices(t.col, rows_of_entries(a), x->nnz, base);
    assert_ok(hipsparseXcoo2csr(sparse, t.col, x->nnz, a->rows, t.row_ptr, base));
    assert_indices(t.row_ptr, a->row_ptr, a->rows + 1, base);
}

static void check_row_sorts(char type, const struct csr *a, const struct device_csr *x)
{
    const struct csr want = sorted(a);
    csru2csrInfo_t info = NULL;
    size_t size = 0;
    assert_ok(hipsparseCreateCsru2csrInfo(&info));
    assert_ok(
        TYPED(type, csru2csr_bufferSizeExt, a->rows, a->cols, x->nnz, x->values, x->row_ptr, x->col, info, &size));
    assert_ok(TYPED(type, csru2csr, a->rows, a->cols, x->nnz, x->descr, x->values, x->row_ptr, x->col, info,
                    some_buffer(size)));
    assert_csr(type, x, &want);
    assert_ok(TYPED(type, csr2csru, a->rows, a->cols, x->nnz, x->descr, x->values, x->row_ptr, x->col, info,
                    some_buffer(size)));
    assert_csr(type, x, a);
    assert_ok(hipsparseDestroyCsru2csrInfo(info));

    const bool as_csc = random_between(0, 1);
    const int m = as_csc ? a->cols : a->rows, n = as_csc ? a->rows : a->cols;
    struct device_csr y = *x;
    int *order = device_copy(NULL, x->nnz * sizeof *order);
    y.col = device_indices(a->col, x->nnz, hipsparseGetMatIndexBase(x->descr), false);
    y.values = device_copy(NULL, x->nnz * size_of(type));
    assert_ok(hipsparseCreateIdentityPermutation(sparse, x->nnz, order));
    assert_ok((as_csc ? hipsparseXcscsort_bufferSizeExt : hipsparseXcsrsort_bufferSizeExt)(sparse, m, n, y.nnz,
                                                                                           y.row_ptr, y.col, &size));
    assert_ok((as_csc ? hipsparseXcscsort : hipsparseXcsrsort)(sparse, m, n, y.nnz, y.descr, y.row_ptr, y.col, order,
                                                               some_buffer(size)));
    assert_ok(TYPED(type, gthr, y.nnz, x->values, y.values, order, 0));
    assert_csr(type, &y, &want);
}

/* The permutation starts as the entries' numbers in A, and has to end as their numbers in the sorted matrix. */
static void check_coordinate_sort(const struct csr *a)
{
    const int nnz = count_of(a), base = (int)random_between(0, 1), *rows = rows_of_entries(a);
    const bool by_columns = random_between(0, 1), reverses = random_between(0, 1);
    struct csr numbered = {a->rows, a->cols, a->row_ptr, a->col, host_memory(nnz * sizeof(double complex))};
    int *lists[] = {host_memory(nnz * sizeof(int)), host_memory(nnz * sizeof(int)), host_memory(nnz * sizeof(int))};
    for (int i = 0; i < nnz; i++) { /* whole rows are reversed, which keeps repeated entries in order */
        const int to = reverses ? nnz - a->row_ptr[rows[i] + 1] + i - a->row_ptr[rows[i]] : i;
        lists[0][to] = rows[i], lists[1][to] = a->col[i], numbered.values[i] = lists[2][to] = i;
    }
    int *row = device_indices(lists[0], nnz, base, false), *col = device_indices(lists[1], nnz, base, false),
        *order = device_indices(lists[2], nnz, 0, false);
    size_t size = 0;
    assert_ok(hipsparseXcoosort_bufferSizeExt(sparse, a->rows, a->cols, nnz, row, col, &size));
    assert_ok((by_columns ? hipsparseXcoosortByColumn : hipsparseXcoosortByRow)(sparse, a->rows, a->cols, nnz, row, col,
                                                                                order, some_buffer(size)));
    const struct csr want = by_columns ? reference_transpose(&numbered, false) : sorted(&numbered);
    assert_indices(by_columns ? col : row, rows_of_entries(&want), nnz, base);
    assert_indices(by_columns ? row : col, want.col, nnz, base);
    assert_values('w', order, want.values, nnz, 0);
}

static struct csr above(const struct csr *a, double tolerance)
{
    struct csr x = empty_csr(a->rows, a->cols, count_of(a));
    for (int row = 0, nnz = 0; row < a->rows; x.row_ptr[++row] = nnz)
        for (int i = a->row_ptr[row]; i < a->row_ptr[row + 1]; i++)
            if (cabs(a->values[i]) > tolerance)
                x.col[nnz] = a->col[i], x.values[nnz++] = a->values[i];
    return x;
}

static void check_compression(char type, const struct csr *a, const struct device_csr *x)
{
    const float tol = (float)random_between(0, 3) / 4;
    const struct csr want = above(a, tol);
    const struct device_csr c = room_for(type, x->descr, a->rows, count_of(&want));
    int *counts = device_copy(NULL, a->rows * sizeof *counts), *total = int_result();
#define WITH_TOLERANCE(name, ...)                                                                                      \
    (type == 's'   ? hipsparseS##name(sparse, __VA_ARGS__, tol)                                                        \
     : type == 'd' ? hipsparseD##name(sparse, __VA_ARGS__, tol)                                                        \
     : type == 'c' ? hipsparseC##name(sparse, __VA_ARGS__, make_hipComplex(tol, 9))                                    \
                   : hipsparseZ##name(sparse, __VA_ARGS__, make_hipDoubleComplex(tol, 9)))
    assert_ok(WITH_TOLERANCE(nnz_compress, a->rows, x->descr, x->values, x->row_ptr, counts, total));
    assert_int_equal(read_result(total), c.nnz);
    assert_ok(WITH_TOLERANCE(csr2csr_compress, a->rows, a->cols, x->descr, x->values, x->col, x->row_ptr, x->nnz,
                             counts, c.values, c.col, c.row_ptr));
    assert_csr(type, &c, &want);
}

static void expect_dense(struct dense *dense, const struct csr *a)
{
    for (int row = 0; row < a->rows; row++) {
        for (int col = 0; col < a->cols; col++)
            *dense_at(dense, 0, row, col) = 0;
        for (int i = a->row_ptr[row]; i < a->row_ptr[row + 1]; i++)
            *dense_at(dense, 0, row, a->col[i]) = a->values[i];
    }
    assert_values(dense->type, dense->device, dense->values, dense->total, 0);
}

static void check_typed_dense(char type, const struct csr *a, bool by_columns)
{
    const struct csr stored = with_op(by_columns, a), in_order = sorted(&stored), want = above(&in_order, 0);
    const struct device_csr x = typed_csr(type, &stored), c = room_for(type, x.descr, want.rows, count_of(&want));
    struct dense dense = random_dense(type, 0, a->rows, a->cols, HIPSPARSE_ORDER_COL, 1, 7);
    int *counts = device_copy(NULL, want.rows * sizeof *counts), *total = int_result();
#define SIZES a->rows, a->cols, x.descr
    assert_ok(by_columns ? TYPED(type, csc2dense, SIZES, x.values, x.col, x.row_ptr, dense.device, dense.ld)
                         : TYPED(type, csr2dense, SIZES, x.values, x.row_ptr, x.col, dense.device, dense.ld));
    expect_dense(&dense, a);
    assert_ok(TYPED(type, nnz, by_columns, SIZES, dense.device, dense.ld, counts, total));
    assert_int_equal(read_result(total), c.nnz);
    assert_ok(by_columns ? TYPED(type, dense2csc, SIZES, dense.device, dense.ld, counts, c.values, c.col, c.row_ptr)
                         : TYPED(type, dense2csr, SIZES, dense.device, dense.ld, counts, c.values, c.row_ptr, c.col));
    assert_csr(type, &c, &want);
    assert_ok(hipsparseDestroyMatDescr(x.descr) | hipsparseDestroyDnMat(dense.descr));
}

static void check_generic_dense(char type, const struct csr *a)
{
    const struct described x = describe_sparse(type, a, random_format(), 1);
    struct dense dense = random_dense(type, 0, a->rows, a->cols, random_order(), 1, 7);
    size_t size = 0;
    assert_ok(hipsparseSparseToDense_bufferSize(sparse, x.descr, dense.descr, 0, &size));
    assert_ok(hipsparseSparseToDense(sparse, x.descr, dense.descr, 0, some_buffer(size)));
    expect_dense(&dense, a);

    const hipsparseFormat_t format = random_between(HIPSPARSE_FORMAT_CSR, HIPSPARSE_FORMAT_COO);
    const bool wide = random_between(0, 1), is_coo = format == HIPSPARSE_FORMAT_COO,
               is_csc = format == HIPSPARSE_FORMAT_CSC;
    const struct csr stored = with_op(is_csc, a), in_order = sorted(&stored), want = above(&in_order, 0);
    const int base = (int)random_between(0, 1), nnz = count_of(&want), majors = is_coo ? nnz : want.rows + 1,
              width = HIPSPARSE_INDEX_32I + wide;
    void *major = device_copy(NULL, majors * sizeof(int64_t)), *minor = device_copy(NULL, nnz * sizeof(int64_t)),
         *values = device_copy(NULL, nnz * size_of(type));
    hipsparseSpMatDescr_t c = NULL;
    int64_t counted[3];
    assert_ok(is_coo ? hipsparseCreateCoo(&c, a->rows, a->cols, 0, NULL, NULL, NULL, width, base, datatype_of(type))
                     : (is_csc ? hipsparseCreateCsc : hipsparseCreateCsr)(&c, a->rows, a->cols, 0, major, NULL, NULL,
                                                                          width, width, base, datatype_of(type)));
    assert_ok(hipsparseDenseToSparse_bufferSize(sparse, dense.descr, c, 0, &size));
    assert_ok(hipsparseDenseToSparse_analysis(sparse, dense.descr, c, 0, some_buffer(size)));
    assert_ok(hipsparseSpMatGetSize(c, &counted[0], &counted[1], &counted[2]));
    assert_int_equal(counted[2], nnz);
    assert_ok((is_coo   ? hipsparseCooSetPointers
               : is_csc ? hipsparseCscSetPointers
                        : hipsparseCsrSetPointers)(c, major, minor, values));
    assert_ok(hipsparseDenseToSparse_convert(sparse, dense.descr, c, 0, some_buffer(size)));
    assert_memory_equal(fetch_indices(major, majors, base, wide), is_coo ? rows_of_entries(&want) : want.row_ptr,
                        majors * sizeof(int));
    assert_memory_equal(fetch_indices(minor, nnz, base, wide), want.col, nnz * sizeof(int));
    assert_values(type, values, want.values, nnz, 0);
    assert_ok(hipsparseDestroySpMat(x.descr) | hipsparseDestroySpMat(c) | hipsparseDestroyDnMat(dense.descr));
}

static void check_conversions(char type, const struct csr *a)
{
    const struct device_csr x = typed_csr(type, a);
    check_transposes(type, a, &x);
    check_row_sorts(type, a, &x);
    check_coordinate_sort(a);
    check_compression(type, a, &x);
    assert_ok(hipsparseDestroyMatDescr(x.descr));
    if ((int64_t)a->rows * a->cols <= 300000) {
        const struct csr distinct = without_repeats(a);
        check_typed_dense(type, &distinct, random_between(0, 1));
        check_generic_dense(type, &distinct);
    }
}

static void conversions_of_random_patterns(void **) { each_random_pattern(check_conversions); }

static void conversions_of_matrix_files(void **) { each_pattern_in_a_file(check_conversions); }

static void conversions_of_a_long_row_and_a_long_column(void **)
{
    const struct csr row = random_csr('d', 2, 50000, 70000, 70000, JUMBLED), column = reference_transpose(&row, false);
    check_conversions('d', &row);
    check_conversions('d', &column);
}

SUITE(sparse_conversions, TEST(conversions_of_random_patterns), TEST(conversions_of_matrix_files),
      TEST(conversions_of_a_long_row_and_a_long_column));
