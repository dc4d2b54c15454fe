/* Sums and products of sparse matrices, apart from csrgemm2, against CXSparse. */
#include "sparse_operands.h"

#define PATTERN(x) (x).descr, (x).nnz, (x).row_ptr, (x).col
#define MATRIX(x) (x).descr, (x).nnz, (x).values, (x).row_ptr, (x).col
#define OUTPUT(x) (x).descr, (x).values, (x).row_ptr, (x).col

/* Its arrays are the right size, and hold something else. */
static struct device_csr output_like(char type, const struct csr *want)
{
    struct csr junk = empty_csr(want->rows, want->cols, count_of(want));
    junk.row_ptr[junk.rows] = count_of(want);
    return typed_csr(type, &junk);
}

static void check_sum(char type, const struct csr *a)
{
    const struct csr other =
        random_csr(type, a->rows, a->cols, 0, (int)random_size(12) - 1, random_between(0, 3) ? SORTED : JUMBLED);
    const struct csr b = random_between(0, 1) ? other : reference_sum(0, a, 1, &other);
    const double complex alpha = random_scalar(type), beta = random_scalar(type);
    const struct csr want = reference_sum(alpha, a, beta, &b);
    const struct device_csr x = typed_csr(type, a), y = typed_csr(type, &b), c = output_like(type, &want);
    void *scalars[] = {sparse_scalar(type, alpha), sparse_scalar(type, beta)};
    int *nnz = int_result();
    size_t size = 0;
#define SUM a->rows, a->cols, scalars[0], MATRIX(x), scalars[1], MATRIX(y), OUTPUT(c)
    if (random_between(0, 1)) {
        assert_ok(TYPED(type, csrgeam2_bufferSizeExt, SUM, &size));
        assert_ok(hipsparseXcsrgeam2Nnz(sparse, a->rows, a->cols, PATTERN(x), PATTERN(y), c.descr, c.row_ptr, nnz,
                                        some_buffer(size)));
        assert_int_equal(read_result(nnz), c.nnz);
        assert_ok(TYPED(type, csrgeam2, SUM, some_buffer(size)));
    } else {
        assert_ok(hipsparseXcsrgeamNnz(sparse, a->rows, a->cols, PATTERN(x), PATTERN(y), c.descr, c.row_ptr, nnz));
        assert_int_equal(read_result(nnz), c.nnz);
        assert_ok(TYPED(type, csrgeam, SUM));
    }
    const struct csr got = fetch_csr(type, a->rows, a->cols, &c);
    assert_same_csr(&got, &want, 16 * roundoff_of(type) * (longest_row(a) + 12));
    assert_ok(hipsparseDestroyMatDescr(x.descr) | hipsparseDestroyMatDescr(y.descr) |
              hipsparseDestroyMatDescr(c.descr));
}

struct factors {
    hipsparseOperation_t op_a, op_b;
    struct csr b, want;
    int k;
    double tolerance;
};

static struct factors factors_with(char type, const struct csr *a, double complex alpha)
{
    struct factors f = {.op_a = random_op(), .op_b = random_op()};
    const struct csr left = with_op(f.op_a, a),
                     right = random_csr(type, left.cols, (int)random_size(300), 0, 3, JUMBLED);
    f.b = with_op(f.op_b, &right);
    f.want = reference_product(alpha, &left, &right, 0, NULL);
    f.k = left.cols;
    f.tolerance = 64 * roundoff_of(type) * (longest_row(&left) + 1);
    return f;
}

static void check_typed_product(char type, const struct csr *a)
{
    const struct factors f = factors_with(type, a, 1);
    const struct device_csr x = typed_csr(type, a), y = typed_csr(type, &f.b), c = output_like(type, &f.want);
    int *nnz = int_result();
    assert_ok(hipsparseXcsrgemmNnz(sparse, f.op_a, f.op_b, f.want.rows, f.want.cols, f.k, PATTERN(x), PATTERN(y),
                                   c.descr, c.row_ptr, nnz));
    assert_int_equal(read_result(nnz), c.nnz);
    assert_ok(TYPED(type, csrgemm, f.op_a, f.op_b, f.want.rows, f.want.cols, f.k, MATRIX(x), MATRIX(y), OUTPUT(c)));
    const struct csr got = fetch_csr(type, f.want.rows, f.want.cols, &c);
    assert_same_csr(&got, &f.want, f.tolerance);
    assert_ok(hipsparseDestroyMatDescr(x.descr) | hipsparseDestroyMatDescr(y.descr) |
              hipsparseDestroyMatDescr(c.descr));
}

static void check_generic_product(char type, const struct csr *a)
{
    const double complex alpha = random_scalar(type), beta = random_between(0, 1) ? 0 : random_scalar(type);
    const struct factors f = factors_with(type, a, alpha);
    const struct described x = describe_sparse(type, a, random_format(), 1),
                           y = describe_sparse(type, &f.b, random_format(), 1);
    const int rows = f.want.rows, nnz = count_of(&f.want), base = (int)random_between(0, 1);
    const bool wide = random_between(0, 1), reuses = random_between(0, 1);
    const void *scalars[] = {sparse_scalar(type, alpha), sparse_scalar(type, beta)};
    hipsparseSpMatDescr_t c = NULL;
    hipsparseSpGEMMDescr_t steps = NULL;
    size_t sizes[5] = {0};
    assert_ok(hipsparseCreateCsr(&c, rows, f.want.cols, 0, NULL, NULL, NULL, HIPSPARSE_INDEX_32I + wide,
                                 HIPSPARSE_INDEX_32I + wide, base, datatype_of(type)));
    assert_ok(hipsparseSpGEMM_createDescr(&steps));
#define WITH_VALUES                                                                                                    \
    sparse, f.op_a, f.op_b, scalars[0], x.descr, y.descr, scalars[1], c, datatype_of(type), HIPSPARSE_SPGEMM_DEFAULT,  \
        steps
#define PATTERNS sparse, f.op_a, f.op_b, x.descr, y.descr, c, HIPSPARSE_SPGEMM_DEFAULT, steps
#define BUFFER(i) &sizes[i], pass ? some_buffer(sizes[i]) : NULL
    for (int pass = 0; pass < 2; pass++)
        assert_ok(reuses ? hipsparseSpGEMMreuse_workEstimation(PATTERNS, BUFFER(0))
                         : hipsparseSpGEMM_workEstimation(WITH_VALUES, BUFFER(0)));
    for (int pass = 0; pass < 2; pass++)
        assert_ok(reuses ? hipsparseSpGEMMreuse_nnz(PATTERNS, BUFFER(1), BUFFER(2), BUFFER(3))
                         : hipsparseSpGEMM_compute(WITH_VALUES, BUFFER(1)));
    int64_t counted[3];
    assert_ok(hipsparseSpMatGetSize(c, &counted[0], &counted[1], &counted[2]));
    assert_int_equal(counted[2], nnz);

    double complex *old = host_memory(nnz * sizeof *old);
    for (int i = 0; i < nnz; i++) {
        old[i] = beta == 0 ? NAN : random_value(type);
        f.want.values[i] += beta == 0 ? 0 : beta * old[i];
    }
    void *starts = device_copy(NULL, (rows + 1) * sizeof(int64_t)), *cols = device_copy(NULL, nnz * sizeof(int64_t)),
         *values = device_elements(type, old, nnz);
    assert_ok(hipsparseCsrSetPointers(c, starts, cols, values));
    for (int pass = 0; reuses && pass < 2; pass++)
        assert_ok(hipsparseSpGEMMreuse_copy(PATTERNS, BUFFER(4)));
    if (reuses)
        assert_memory_equal(fetch_indices(cols, nnz, base, wide), f.want.col, nnz * sizeof(int));
    assert_ok(reuses ? hipsparseSpGEMMreuse_compute(WITH_VALUES) : hipsparseSpGEMM_copy(WITH_VALUES));
    const struct csr got = {rows, f.want.cols, fetch_indices(starts, rows + 1, base, wide),
                            fetch_indices(cols, nnz, base, wide), fetch_elements(type, values, nnz)};
    assert_same_csr(&got, &f.want, f.tolerance);
    assert_ok(hipsparseSpGEMM_destroyDescr(steps) | hipsparseDestroySpMat(x.descr) | hipsparseDestroySpMat(y.descr) |
              hipsparseDestroySpMat(c));
}

static void check_all(char type, const struct csr *a)
{
    check_sum(type, a);
    check_typed_product(type, a);
    check_generic_product(type, a);
}

static void sums_and_products_on_random_patterns(void **) { each_random_pattern(check_all); }

static void sums_and_products_on_matrix_files(void **) { each_pattern_in_a_file(check_all); }

static void a_product_with_too_many_entries_is_refused(void **)
{
    enum { SIDE = 46341 };
    const struct csr column = random_csr('s', SIDE, 1, 1, 1, SORTED);
    const struct described x = describe_sparse('s', &column, HIPSPARSE_FORMAT_CSR, 1);
    hipsparseSpMatDescr_t c = NULL;
    hipsparseSpGEMMDescr_t steps = NULL;
    assert_ok(hipsparseCreateCsr(&c, SIDE, SIDE, 0, NULL, NULL, NULL, HIPSPARSE_INDEX_32I, HIPSPARSE_INDEX_32I, 0,
                                 HIP_R_32F));
    assert_ok(hipsparseSpGEMM_createDescr(&steps));
    assert_int_equal(hipsparseSpGEMMreuse_workEstimation(sparse, 0, HIPSPARSE_OPERATION_TRANSPOSE, x.descr, x.descr, c,
                                                         HIPSPARSE_SPGEMM_DEFAULT, steps, &(size_t){256},
                                                         some_buffer(256)),
                     HIPSPARSE_STATUS_INSUFFICIENT_RESOURCES);
    assert_ok(hipsparseSpGEMM_destroyDescr(steps) | hipsparseDestroySpMat(x.descr) | hipsparseDestroySpMat(c));
}

SUITE(sparse_products, TEST(sums_and_products_on_random_patterns), TEST(sums_and_products_on_matrix_files),
      TEST(a_product_with_too_many_entries_is_refused));
