/* Triangular solves by their residuals, and incomplete factors by CXSparse's product of them. */
#include "sparse_operands.h"

/* The leading square of A, in its order, with small values and a diagonal that dominates by rows and by columns. */
static struct csr solvable(char type, const struct csr *a)
{
    const int n = (int)fmin(a->rows, a->cols);
    struct csr x = empty_csr(n, n, count_of(a) + n);
    int *crowd = host_memory((a->rows + a->cols) * sizeof *crowd);
    const int *rows = rows_of_entries(a);
    for (int i = 0; i < count_of(a); i++)
        crowd[rows[i]]++, crowd[a->col[i]]++;
    for (int row = 0, nnz = 0; row < n; x.row_ptr[++row] = nnz) {
        bool has_diagonal = false;
        for (int i = a->row_ptr[row]; i <= a->row_ptr[row + 1]; i++) {
            const int col = i < a->row_ptr[row + 1] ? a->col[i] : n;
            if (!has_diagonal && col >= row)
                x.col[nnz] = row, x.values[nnz++] = creal(random_value(type)) < 0 ? 2 : 1.5;
            has_diagonal |= col >= row;
            if (col != row && col < n)
                x.col[nnz] = col, x.values[nnz++] = a->values[i] * ldexp(1, -2 - ilogb(fmax(crowd[row], crowd[col])));
        }
    }
    return x;
}

static struct csr triangle_of(const struct csr *a, bool upper, bool unit)
{
    struct csr x = empty_csr(a->rows, a->cols, count_of(a));
    for (int row = 0, nnz = 0; row < a->rows; x.row_ptr[++row] = nnz)
        for (int i = a->row_ptr[row]; i < a->row_ptr[row + 1]; i++)
            if (upper ? a->col[i] >= row : a->col[i] <= row)
                x.col[nnz] = a->col[i], x.values[nnz++] = unit && a->col[i] == row ? 1 : a->values[i];
    return x;
}

struct system {
    hipsparseOperation_t op_a, op_b;
    int upper, unit;
    double complex alpha;
    struct dense b, x;
};

/* x.values holds what the device should still have around X. */
static void assert_solved(const struct csr *a, struct system s)
{
    const struct csr part = triangle_of(a, s.upper, s.unit), op = with_op(s.op_a, &part);
    const char type = s.x.type;
    struct dense got = s.x;
    got.values = fetch_elements(type, s.x.device, s.x.total);
    for (int64_t i = 0; i < got.rows * got.cols; i++) {
        const int row = (int)(i / got.cols), col = (int)(i % got.cols);
        double complex residual = s.alpha * op_at(&s.b, 0, row, col);
        for (int e = op.row_ptr[row]; e < op.row_ptr[row + 1]; e++)
            residual -= op.values[e] * op_at(&got, 0, op.col[e], col);
        if (!(cabs(residual) <= 64 * roundoff_of(type) * (op.row_ptr[row + 1] - op.row_ptr[row])))
            fail_msg("%c: row %d of %d, column %d has a residual of %g", type, row, op.rows, col, cabs(residual));
        *dense_at(&s.x, 0, row, col) = *dense_at(&got, 0, row, col);
    }
    assert_values(type, s.x.device, s.x.values, s.x.total, 0);
    assert_ok(hipsparseDestroyDnMat(s.b.descr));
    if (s.x.descr != s.b.descr)
        assert_ok(hipsparseDestroyDnMat(s.x.descr));
}

static struct system random_system(char type, const struct csr *a, bool is_vector, hipsparseOrder_t order,
                                   bool in_place)
{
    struct system s = {random_op(), is_vector ? 0 : random_op(), (int)random_between(0, 1), (int)random_between(0, 1),
                       .alpha = random_scalar(type)};
    const int cols = is_vector ? 1 : (int)random_size(count_of(a) > 20000 ? 6 : 40);
    s.x = s.b = random_dense(type, s.op_b, a->rows, cols, order, 1, 7);
    if (!in_place)
        s.x = random_dense(type, 0, a->rows, cols, is_vector ? order : random_order(), 1, 7);
    return s;
}

static void check_generic_solve(char type, const struct csr *a, bool is_vector)
{
    const struct system s = random_system(type, a, is_vector, is_vector ? HIPSPARSE_ORDER_COL : random_order(),
                                          is_vector && random_between(0, 1));
    const struct described x = describe_sparse(type, a, random_format(), 1);
    hipsparseDnVecDescr_t vectors[2];
    hipsparseSpSVDescr_t one = NULL;
    hipsparseSpSMDescr_t many = NULL;
    size_t size = 0;
    assert_ok(hipsparseSpMatSetAttribute(x.descr, HIPSPARSE_SPMAT_FILL_MODE, &s.upper, sizeof s.upper));
    assert_ok(hipsparseSpMatSetAttribute(x.descr, HIPSPARSE_SPMAT_DIAG_TYPE, &s.unit, sizeof s.unit));
    assert_ok(hipsparseCreateDnVec(&vectors[0], a->rows, s.b.device, datatype_of(type)) |
              hipsparseCreateDnVec(&vectors[1], a->rows, s.x.device, datatype_of(type)));
    assert_ok(hipsparseSpSV_createDescr(&one) | hipsparseSpSM_createDescr(&many));
#define SPSV                                                                                                           \
    sparse, s.op_a, sparse_scalar(type, s.alpha), x.descr, vectors[0], vectors[1], datatype_of(type),                  \
        HIPSPARSE_SPSV_ALG_DEFAULT, one
#define SPSM                                                                                                           \
    sparse, s.op_a, s.op_b, sparse_scalar(type, s.alpha), x.descr, s.b.descr, s.x.descr, datatype_of(type),            \
        HIPSPARSE_SPSM_ALG_DEFAULT, many
    assert_ok(is_vector ? hipsparseSpSV_bufferSize(SPSV, &size) : hipsparseSpSM_bufferSize(SPSM, &size));
    assert_ok(is_vector ? hipsparseSpSV_analysis(SPSV, some_buffer(size))
                        : hipsparseSpSM_analysis(SPSM, some_buffer(size)));
    assert_ok(is_vector ? hipsparseSpSV_solve(SPSV) : hipsparseSpSM_solve(SPSM, some_buffer(size)));
    if (!is_vector) {
        const void *first = host_copy(s.x.device, s.x.total * size_of(type));
        assert_ok(hipsparseSpSM_solve_ex(SPSM));
        assert_memory_equal(first, host_copy(s.x.device, s.x.total * size_of(type)), s.x.total * size_of(type));
    }
    assert_solved(a, s);
    assert_ok(hipsparseSpSV_destroyDescr(one) | hipsparseSpSM_destroyDescr(many) | hipsparseDestroySpMat(x.descr) |
              hipsparseDestroyDnVec(vectors[0]) | hipsparseDestroyDnVec(vectors[1]));
}

#define MATRIX(x) (x).descr, (x).values, (x).row_ptr, (x).col
#define POLICY HIPSPARSE_SOLVE_POLICY_USE_LEVEL

static void check_typed_solve(char type, const struct csr *a, bool is_vector)
{
    const struct system s = random_system(type, a, is_vector, HIPSPARSE_ORDER_COL, !is_vector || random_between(0, 1));
    const struct device_csr x = typed_csr(type, a);
    void *alpha = sparse_scalar(type, s.alpha);
    csrsv2Info_t one = NULL;
    csrsm2Info_t many = NULL;
    size_t size = 0;
    int small_size = 0, *position = int_result();
    assert_ok(hipsparseSetMatFillMode(x.descr, s.upper) | hipsparseSetMatDiagType(x.descr, s.unit));
    assert_ok(hipsparseCreateCsrsv2Info(&one) | hipsparseCreateCsrsm2Info(&many));
#define CSRSM 0, s.op_a, s.op_b, a->rows, (int)s.b.cols, x.nnz, alpha, MATRIX(x), s.b.device, (int)s.b.ld, many, POLICY
    if (is_vector) {
        assert_ok(TYPED(type, csrsv2_bufferSize, s.op_a, a->rows, x.nnz, MATRIX(x), one, &small_size));
        assert_ok(TYPED(type, csrsv2_bufferSizeExt, s.op_a, a->rows, x.nnz, MATRIX(x), one, &size));
        assert_ok(
            TYPED(type, csrsv2_analysis, s.op_a, a->rows, x.nnz, MATRIX(x), one, POLICY, some_buffer(small_size)));
        assert_ok(TYPED(type, csrsv2_solve, s.op_a, a->rows, x.nnz, alpha, MATRIX(x), one, s.b.device, s.x.device,
                        POLICY, some_buffer(size)));
    } else {
        assert_ok(TYPED(type, csrsm2_bufferSizeExt, CSRSM, &size));
        assert_ok(TYPED(type, csrsm2_analysis, CSRSM, some_buffer(size)));
        assert_ok(TYPED(type, csrsm2_solve, CSRSM, some_buffer(size)));
    }
    assert_ok(is_vector ? hipsparseXcsrsv2_zeroPivot(sparse, one, position)
                        : hipsparseXcsrsm2_zeroPivot(sparse, many, position));
    assert_int_equal(read_result(position), -1);
    assert_solved(a, s);
    assert_ok(hipsparseDestroyCsrsv2Info(one) | hipsparseDestroyCsrsm2Info(many) | hipsparseDestroyMatDescr(x.descr));
}

/* Returns the zero pivot, counted from 0. A negative tolerance boosts nothing. */
static int factor(char type, bool is_lu, int n, const struct device_csr *x, double tolerance, double complex boost)
{
    csrilu02Info_t lu = NULL;
    csric02Info_t cholesky = NULL;
    size_t size = 0;
    int small_size = 0, *position = int_result();
    assert_ok(hipsparseCreateCsrilu02Info(&lu) | hipsparseCreateCsric02Info(&cholesky));
#define STEP(suffix, ...)                                                                                              \
    (is_lu ? TYPED(type, csrilu02##suffix, n, x->nnz, MATRIX(*x), lu, __VA_ARGS__)                                     \
           : TYPED(type, csric02##suffix, n, x->nnz, MATRIX(*x), cholesky, __VA_ARGS__))
    assert_ok(TYPED(type, csrilu02_numericBoost, lu, tolerance >= 0, sparse_scalar('d', tolerance),
                    sparse_scalar(type, boost)));
    assert_ok(STEP(_bufferSize, &small_size));
    assert_ok(STEP(_bufferSizeExt, &size));
    assert_ok(STEP(_analysis, POLICY, some_buffer(small_size)));
    assert_ok(STEP(, POLICY, some_buffer(size)));
    const hipsparseStatus_t status = is_lu ? hipsparseXcsrilu02_zeroPivot(sparse, lu, position)
                                           : hipsparseXcsric02_zeroPivot(sparse, cholesky, position);
    assert_int_equal(status, read_result(position) < 0 ? HIPSPARSE_STATUS_SUCCESS : HIPSPARSE_STATUS_ZERO_PIVOT);
    assert_ok(hipsparseDestroyCsrilu02Info(lu) | hipsparseDestroyCsric02Info(cholesky));
    return status ? read_result(position) - (int)hipsparseGetMatIndexBase(x->descr) : -1;
}

/* What defines an incomplete factorisation: the product of the factors equals A wherever A has an entry. */
static void check_factors(char type, const struct csr *a, bool is_lu)
{
    const struct device_csr x = typed_csr(type, a);
    assert_int_equal(factor(type, is_lu, a->rows, &x, -1, 0), -1);
    const struct csr got = fetch_csr(type, a->rows, a->cols, &x), l = triangle_of(&got, false, is_lu);
    const struct csr u = is_lu ? triangle_of(&got, true, false) : reference_transpose(&l, true),
                     product = reference_product(1, &l, &u, 0, NULL);
    double complex *row_of_product = host_memory(a->cols * sizeof *row_of_product);
    for (int row = 0; row < a->rows; row++) {
        for (int i = product.row_ptr[row]; i < product.row_ptr[row + 1]; i++)
            row_of_product[product.col[i]] = product.values[i];
        for (int i = a->row_ptr[row]; i < a->row_ptr[row + 1]; i++) {
            const double complex made = !is_lu && a->col[i] > row ? got.values[i] : row_of_product[a->col[i]];
            if (!(cabs(made - a->values[i]) <= 16 * roundoff_of(type) * (a->row_ptr[row + 1] - a->row_ptr[row])))
                fail_msg("%c, LU %d: (%d, %d) of order %d is off by %g", type, is_lu, row, a->col[i], a->rows,
                         cabs(made - a->values[i]));
        }
    }
    assert_ok(hipsparseDestroyMatDescr(x.descr));
}

static void check_sweeps(char type, const struct csr *pattern)
{
    const struct csr a = solvable(type, pattern), distinct = without_repeats(&a);
    for (int kind = 0; kind < 2; kind++) {
        check_generic_solve(type, &a, kind);
        check_typed_solve(type, &a, kind);
        if (count_of(&a) < 100000 || longest_row(&a) < 10) /* or the reference's product would take seconds */
            check_factors(type, &distinct, kind);
    }
}

static void sweeps_on_random_patterns(void **) { each_random_pattern(check_sweeps); }

static void sweeps_on_matrix_files(void **) { each_pattern_in_a_file(check_sweeps); }

static void zero_pivots_are_found_and_boosted(void **)
{
    static const struct {
        const char *rule;
        bool is_lu;
        int last_col, pivot;
        double middle, tolerance, want[6];
    } cases[] = {
        {"a pivot that cancels is reported, and counts as 1", true, 2, 1, 1, -1, {4, 2, 0.5, 0, 3, 13}},
        {"a pivot within the tolerance is boosted", true, 2, -1, 1.25, 0.25, {4, 2, 0.5, 0.5, 6, 13}},
        {"an absent pivot is reported, boosted or not", true, 0, 2, 2, 0.25, {4, 2, 0.5, 1, -3.5, 3.25}},
        {"so is a root of 0", false, 2, 1, 1, -1, {2, 2, 1, 0, 3, 2}},
    };
    for (size_t i = 0; i < 8 * COUNT(cases); i++) {
        const size_t c = i / 8;
        const char type = "sdcz"[i % 4];
        const struct csr a = {3, 3, (int[]){0, 2, 4, 6}, (int[]){0, 1, 0, 1, 1, cases[c].last_col},
                              (double complex[]){4, 2, 2, cases[c].middle, 3, 13}};
        const struct device_csr x = typed_csr(type, &a);
        assert_ok(hipsparseSetPointerMode(sparse, i / 4 % 2));
        if (factor(type, cases[c].is_lu, 3, &x, cases[c].tolerance, 0.5) != cases[c].pivot)
            fail_msg("%s", cases[c].rule);
        for (int e = 0; e < 6; e++)
            a.values[e] = cases[c].want[e];
        assert_values(type, x.values, a.values, 6, 0);
        assert_ok(hipsparseDestroyMatDescr(x.descr));
    }
}

static void a_solve_reports_the_pivots_of_its_own_values(void **)
{
    const struct csr a = {3, 3, (int[]){0, 1, 2, 3}, (int[]){0, 1, 1}, (double complex[]){1, 0, 1}};
    const struct device_csr x = typed_csr('d', &a);
    const int base = hipsparseGetMatIndexBase(x.descr);
    const double one = 1;
    double *b = device_elements('d', (double complex[]){1, 1, 1}, 3);
    int position = 0;
    csrsv2Info_t info = NULL;
    assert_ok(hipsparseCreateCsrsv2Info(&info));
    assert_int_equal(hipsparseDcsrsv2_solve(sparse, 0, 3, 3, &one, MATRIX(x), info, b, b, POLICY, b),
                     HIPSPARSE_STATUS_INVALID_VALUE);
    assert_ok(hipsparseDcsrsv2_analysis(sparse, 0, 3, 3, MATRIX(x), info, POLICY, b));
    for (int step = 0; step < 3; step++) {
        assert_int_equal(hipsparseXcsrsv2_zeroPivot(sparse, info, &position), HIPSPARSE_STATUS_ZERO_PIVOT);
        assert_int_equal(position - base, step == 1 ? 1 : 2);
        const double *values = step ? device_elements('d', (double complex[]){1, 1, 1}, 3) : x.values;
        assert_ok(
            hipsparseDcsrsv2_solve(sparse, 0, 3, 3, &one, x.descr, values, x.row_ptr, x.col, info, b, b, POLICY, b));
    }
    assert_ok(hipsparseDestroyCsrsv2Info(info) | hipsparseDestroyMatDescr(x.descr));
}

/* All bits set is a NaN too, which a GPU must not take for a result that has yet to come. */
static void a_solve_passes_any_nan_on(void **)
{
    const struct csr a = {2, 2, (int[]){0, 0, 1}, (int[]){0}, (double complex[]){1}};
    const struct device_csr x = typed_csr('d', &a);
    double *b = device_copy((int64_t[]){-1, 0}, 16);
    csrsv2Info_t info = NULL;
    assert_ok(hipsparseCreateCsrsv2Info(&info) | hipsparseSetMatDiagType(x.descr, HIPSPARSE_DIAG_TYPE_UNIT));
    assert_ok(hipsparseDcsrsv2_analysis(sparse, 0, 2, 1, MATRIX(x), info, POLICY, b));
    assert_ok(hipsparseDcsrsv2_solve(sparse, 0, 2, 1, &(double){1}, MATRIX(x), info, b, b, POLICY, b));
    assert_true(isnan(creal(fetch_elements('d', b, 2)[1])));
    assert_ok(hipsparseDestroyCsrsv2Info(info) | hipsparseDestroyMatDescr(x.descr));
}

SUITE(sparse_solvers, TEST(sweeps_on_random_patterns), TEST(sweeps_on_matrix_files),
      TEST(zero_pivots_are_found_and_boosted), TEST(a_solve_reports_the_pivots_of_its_own_values),
      TEST(a_solve_passes_any_nan_on));
