/* Sparse operands with dense ones, against sums in double complex. */
#include "sparse_operands.h"

static double tolerance_for(char type, int terms) { return 16 * roundoff_of(type) * (terms + 2); }

/* C = alpha A B + beta C on the host. If beta is 0, the device's C is spoilt first. */
static void expect_product(double complex alpha, const struct csr *a, int members_of_a, const struct dense *b,
                           double complex beta, struct dense *c, int batch)
{
    for (int pass = beta == 0 ? 0 : 1; pass < 2; pass++) {
        for (int64_t i = 0; i < batch * c->rows * c->cols; i++) {
            const int col = (int)(i % c->cols), row = (int)(i / c->cols % c->rows),
                      member = (int)(i / c->cols / c->rows);
            double complex sum = 0, *element = dense_at(c, member, row, col);
            for (int e = a->row_ptr[row]; pass && e < a->row_ptr[row + 1]; e++)
                sum += a->values[e] * op_at(b, member, a->col[e], col);
            *element =
                !pass ? NAN : alpha * sum * (members_of_a > 1 ? 1 << member : 1) + (beta != 0 ? beta * *element : 0);
        }
        if (!pass)
            upload_dense(c);
    }
}

static void check_generic_product(char type, const struct csr *a)
{
    const bool is_large = count_of(a) > 20000;
    for (int round = 0; round < 3; round++) {
        const bool is_vector = round == 0;
        const hipsparseOperation_t op_a = random_op(), op_b = is_vector ? 0 : random_op();
        const int n = is_vector ? 1 : is_large ? (int)random_between(2, 11) : (int)random_size(80) - 1;
        const int batch = is_vector || is_large ? 1 : (int)random_size(3),
                  members_of_a = random_between(0, 1) ? batch : 1;
        const struct csr op = with_op(op_a, a);
        const struct described x = describe_sparse(type, a, random_format(), members_of_a);
        struct dense b = random_dense(type, op_b, op.cols, n, is_vector ? HIPSPARSE_ORDER_COL : random_order(),
                                      random_between(0, 1) ? batch : 1, NAN);
        struct dense c = random_dense(type, 0, op.rows, n, is_vector ? HIPSPARSE_ORDER_COL : random_order(), batch, 7);
        const double complex alpha = random_scalar(type), beta = random_scalar(type);
        const void *scalars[] = {sparse_scalar(type, alpha), sparse_scalar(type, beta)};
        expect_product(alpha, &op, members_of_a, &b, beta, &c, batch);
        if (alpha == 0)
            assert_ok(hipMemsetAsync(b.device, 0xff, b.total * size_of(type), stream));
        const void *before = host_copy(c.device, c.total * size_of(type)), *first = NULL;

        size_t size = 0;
        hipsparseDnVecDescr_t vectors[2];
        assert_ok(hipsparseCreateDnVec(&vectors[0], op.cols, b.device, datatype_of(type)));
        assert_ok(hipsparseCreateDnVec(&vectors[1], op.rows, c.device, datatype_of(type)));
#define SPMV                                                                                                           \
    sparse, op_a, scalars[0], x.descr, vectors[0], scalars[1], vectors[1], datatype_of(type), HIPSPARSE_SPMV_ALG_DEFAULT
#define SPMM                                                                                                           \
    sparse, op_a, op_b, scalars[0], x.descr, b.descr, scalars[1], c.descr, datatype_of(type), HIPSPARSE_SPMM_ALG_DEFAULT
        assert_ok(is_vector ? hipsparseSpMV_bufferSize(SPMV, &size) : hipsparseSpMM_bufferSize(SPMM, &size));
        void *buffer = some_buffer(size);
        if (random_between(0, 1))
            assert_ok(is_vector ? hipsparseSpMV_preprocess(SPMV, buffer) : hipsparseSpMM_preprocess(SPMM, buffer));
        for (int repeat = 0; repeat < 2; repeat++) {
            assert_ok(hipMemcpyWithStream(c.device, before, c.total * size_of(type), hipMemcpyDefault, stream));
            assert_ok(is_vector ? hipsparseSpMV(SPMV, buffer) : hipsparseSpMM(SPMM, buffer));
            first = first ? first : host_copy(c.device, c.total * size_of(type));
        }
        assert_values(type, c.device, c.values, c.total, tolerance_for(type, 4 * longest_row(&op)));
        assert_memory_equal(first, host_copy(c.device, c.total * size_of(type)), c.total * size_of(type));
        assert_ok(hipsparseDestroySpMat(x.descr) | hipsparseDestroyDnMat(b.descr) | hipsparseDestroyDnMat(c.descr) |
                  hipsparseDestroyDnVec(vectors[0]) | hipsparseDestroyDnVec(vectors[1]));
    }
}

/* A plus its transpose, with the diagonal once. */
static struct csr mirrored(const struct csr *a)
{
    const struct csr t = reference_transpose(a, false);
    const int *rows = rows_of_entries(&t);
    for (int i = 0; i < count_of(&t); i++)
        t.values[i] *= rows[i] != t.col[i];
    return reference_sum(1, a, 1, &t);
}

static void check_typed_product(char type, const struct csr *a)
{
    const struct device_csr x = typed_csr(type, a);
    for (int round = 0; round < 3; round++) {
        const hipsparseOperation_t op_a = random_op(), op_b = round == 2 ? random_op() : 0;
        const bool is_symmetric = round == 0 && a->rows == a->cols && random_between(0, 1);
        const int n = round == 0 ? 1 : (int)random_size(count_of(a) > 20000 ? 6 : 40);
        const struct csr whole = is_symmetric ? mirrored(a) : *a, op = with_op(op_a, &whole);
        struct dense b = random_dense(type, op_b, op.cols, n, HIPSPARSE_ORDER_COL, 1, NAN),
                     c = random_dense(type, 0, op.rows, n, HIPSPARSE_ORDER_COL, 1, 7);
        const double complex alpha = random_scalar(type), beta = random_scalar(type);
        expect_product(alpha, &op, 1, &b, beta, &c, 1);
        assert_ok(hipsparseSetMatType(x.descr,
                                      is_symmetric ? HIPSPARSE_MATRIX_TYPE_SYMMETRIC : HIPSPARSE_MATRIX_TYPE_GENERAL));
        void *scalars[] = {sparse_scalar(type, alpha), sparse_scalar(type, beta)};
#define OPERANDS x.nnz, scalars[0], x.descr, x.values, x.row_ptr, x.col, b.device
        assert_ok(
            round == 0 ? TYPED(type, csrmv, op_a, a->rows, a->cols, OPERANDS, scalars[1], c.device)
            : round == 1
                ? TYPED(type, csrmm, op_a, a->rows, n, a->cols, OPERANDS, b.ld, scalars[1], c.device, c.ld)
                : TYPED(type, csrmm2, op_a, op_b, a->rows, n, a->cols, OPERANDS, b.ld, scalars[1], c.device, c.ld));
        assert_values(type, c.device, c.values, c.total, tolerance_for(type, longest_row(&op)));
        assert_ok(hipsparseDestroyDnMat(b.descr) | hipsparseDestroyDnMat(c.descr));
    }
    assert_ok(hipsparseDestroyMatDescr(x.descr));
}

static void check_sampled_product(char type, const struct csr *c)
{
    const int nnz = count_of(c), k = (int)random_size(nnz > 20000 ? 8 : 150) - 1,
              batch = nnz > 20000 ? 1 : (int)random_size(2), *rows = rows_of_entries(c);
    const hipsparseOperation_t op_a = random_op(), op_b = random_op();
    const struct described x = describe_sparse(type, c, random_format(), batch);
    const struct dense a = random_dense(type, op_a, c->rows, k, random_order(), batch, NAN),
                       b = random_dense(type, op_b, k, c->cols, random_order(), 1, NAN);
    const double complex alpha = random_scalar(type), beta = random_scalar(type);
    double complex *want = host_memory((size_t)batch * nnz * sizeof *want);
    for (int i = 0; i < batch * nnz; i++) {
        const int entry = x.order[i % nnz], member = i / nnz;
        want[i] = beta * c->values[entry] * (1 << member);
        for (int p = 0; p < k; p++)
            want[i] += alpha * op_at(&a, member, rows[entry], p) * op_at(&b, member, p, c->col[entry]);
    }
    size_t size = 0;
#define SDDMM                                                                                                          \
    sparse, op_a, op_b, sparse_scalar(type, alpha), a.descr, b.descr, sparse_scalar(type, beta), x.descr,              \
        datatype_of(type), HIPSPARSE_SDDMM_ALG_DEFAULT
    assert_ok(hipsparseSDDMM_bufferSize(SDDMM, &size));
    assert_ok(hipsparseSDDMM_preprocess(SDDMM, some_buffer(size)));
    assert_ok(hipsparseSDDMM(SDDMM, some_buffer(size)));
    assert_values(type, x.values, want, (size_t)batch * nnz, tolerance_for(type, k));
    assert_ok(hipsparseDestroySpMat(x.descr) | hipsparseDestroyDnMat(a.descr) | hipsparseDestroyDnMat(b.descr));
}

static void check_products(char type, const struct csr *a)
{
    check_generic_product(type, a);
    check_typed_product(type, a);
    check_sampled_product(type, a);
}

static void products_on_random_patterns(void **) { each_random_pattern(check_products); }

static void products_on_matrix_files(void **) { each_pattern_in_a_file(check_products); }

enum vector_routine { AXPY, DOT, CONJUGATE_DOT, GATHER, GATHER_AND_ZERO, SCATTER, ROTATE, VECTOR_ROUTINES };

struct vectors {
    char type;
    int nnz, base;
    void *indices, *x, *y, *alpha, *beta, *result;
};

static hipsparseStatus_t run_typed(enum vector_routine routine, struct vectors v)
{
    switch (routine) {
    case AXPY: return TYPED(v.type, axpyi, v.nnz, v.alpha, v.x, v.indices, v.y, v.base);
    case GATHER: return TYPED(v.type, gthr, v.nnz, v.y, v.x, v.indices, v.base);
    case GATHER_AND_ZERO: return TYPED(v.type, gthrz, v.nnz, v.y, v.x, v.indices, v.base);
    case SCATTER: return TYPED(v.type, sctr, v.nnz, v.x, v.indices, v.y, v.base);
    case ROTATE:
        return v.type == 's' ? hipsparseSroti(sparse, v.nnz, v.x, v.indices, v.y, v.alpha, v.beta, v.base)
                             : hipsparseDroti(sparse, v.nnz, v.x, v.indices, v.y, v.alpha, v.beta, v.base);
    default:
        if (routine == DOT || !is_complex_type(v.type))
            return TYPED(v.type, doti, v.nnz, v.x, v.indices, v.y, v.result, v.base);
        return v.type == 'c' ? hipsparseCdotci(sparse, v.nnz, v.x, v.indices, v.y, v.result, v.base)
                             : hipsparseZdotci(sparse, v.nnz, v.x, v.indices, v.y, v.result, v.base);
    }
}

static hipsparseStatus_t run_generic(enum vector_routine routine, struct vectors v, int size, bool wide)
{
    hipsparseSpVecDescr_t x = NULL;
    hipsparseDnVecDescr_t y = NULL;
    size_t bytes = 0;
    const hipsparseOperation_t op = routine == CONJUGATE_DOT ? HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE : 0;
    assert_ok(
        hipsparseCreateSpVec(&x, size, v.nnz, v.indices, v.x, HIPSPARSE_INDEX_32I + wide, v.base, datatype_of(v.type)));
    assert_ok(hipsparseCreateDnVec(&y, size, v.y, datatype_of(v.type)));
    assert_ok(hipsparseSpVV_bufferSize(sparse, op, x, y, v.result, datatype_of(v.type), &bytes));
    const hipsparseStatus_t status =
        routine == AXPY      ? hipsparseAxpby(sparse, v.alpha, x, v.beta, y)
        : routine == GATHER  ? hipsparseGather(sparse, y, x)
        : routine == SCATTER ? hipsparseScatter(sparse, x, y)
        : routine == ROTATE  ? hipsparseRot(sparse, v.alpha, v.beta, x, y)
                             : hipsparseSpVV(sparse, op, x, y, v.result, datatype_of(v.type), some_buffer(bytes));
    assert_ok(hipsparseDestroySpVec(x) | hipsparseDestroyDnVec(y));
    return status;
}

static void check_vectors(char type, enum vector_routine routine, bool generic)
{
    const int size = (int)random_size(20000);
    const struct csr drawn = random_csr(type, 1, size, 0, size, JUMBLED), x = without_repeats(&drawn);
    const bool wide = generic && random_between(0, 1);
    const double complex alpha = random_scalar(type), beta = routine == AXPY && !generic ? 1 : random_scalar(type);
    double complex *y = host_memory(size * sizeof *y), dot = 0;
    for (int i = 0; i < size; i++)
        y[i] = random_value(type);
    struct vectors v = {type,
                        count_of(&x),
                        .base = (int)random_between(0, 1),
                        .x = device_elements(type, x.values, count_of(&x)),
                        device_elements(type, y, size),
                        sparse_scalar(type, alpha),
                        sparse_scalar(type, beta),
                        sparse_scalar(type, 9)};
    v.indices = device_indices(x.col, v.nnz, v.base, wide);
    assert_ok(generic ? run_generic(routine, v, size, wide) : run_typed(routine, v));

    for (int i = 0; routine == AXPY && i < size; i++)
        y[i] *= beta;
    for (int i = 0; i < v.nnz; i++) {
        const double complex old_x = x.values[i], old_y = y[x.col[i]];
        dot += (routine == CONJUGATE_DOT ? conj(old_x) : old_x) * old_y;
        x.values[i] = routine == ROTATE                                 ? alpha * old_x + beta * old_y
                      : routine == GATHER || routine == GATHER_AND_ZERO ? old_y
                                                                        : old_x;
        y[x.col[i]] = routine == AXPY              ? old_y + alpha * old_x
                      : routine == ROTATE          ? alpha * old_y - beta * old_x
                      : routine == SCATTER         ? old_x
                      : routine == GATHER_AND_ZERO ? 0
                                                   : old_y;
    }
    assert_values(type, v.x, x.values, v.nnz, tolerance_for(type, 0));
    assert_values(type, v.y, y, size, tolerance_for(type, 0));
    if (routine == DOT || routine == CONJUGATE_DOT)
        assert_values(type, v.result, &dot, 1, tolerance_for(type, v.nnz));
}

static void sparse_vectors(void **)
{
    for (int round = 0; round < 4 * VECTOR_ROUTINES * 4; round++) {
        const char type = "sdcz"[round % 4];
        const enum vector_routine routine = round / 4 % VECTOR_ROUTINES;
        const int turn = round / 4 / VECTOR_ROUTINES;
        assert_ok(hipsparseSetPointerMode(sparse, turn % 2));
        check_vectors(type, routine,
                      routine != GATHER_AND_ZERO && (turn >= 2 || (routine == ROTATE && is_complex_type(type))));
        forget_memory();
    }
}

/* COO cannot be inspected in a capture, and takes scratch there. */
static void a_graph_replays_a_product(void **)
{
    for (hipsparseFormat_t format = HIPSPARSE_FORMAT_CSR; format <= HIPSPARSE_FORMAT_COO; format++) {
        const struct csr a = random_csr('d', 300, 200, 0, 20, JUMBLED);
        const struct described x = describe_sparse('d', &a, format, 1);
        struct dense b = random_dense('d', 0, 200, 9, HIPSPARSE_ORDER_COL, 1, NAN),
                     c = random_dense('d', 0, 300, 9, HIPSPARSE_ORDER_COL, 1, 7);
        const double one = 1;
        hipGraph_t graph = NULL;
        hipGraphExec_t instance = NULL;
        assert_ok(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
        assert_ok(hipsparseSpMM(sparse, 0, 0, &one, x.descr, b.descr, &one, c.descr, HIP_R_64F,
                                HIPSPARSE_SPMM_ALG_DEFAULT, NULL));
        assert_ok(hipStreamEndCapture(stream, &graph));
        assert_ok(hipGraphInstantiate(&instance, graph, NULL, NULL, 0));
        assert_ok(hipGraphLaunch(instance, stream) | hipGraphLaunch(instance, stream));
        expect_product(2, &a, 1, &b, 1, &c, 1);
        assert_values('d', c.device, c.values, c.total, tolerance_for('d', 40));
        assert_ok(hipGraphExecDestroy(instance) | hipGraphDestroy(graph));
        assert_ok(hipsparseDestroySpMat(x.descr) | hipsparseDestroyDnMat(b.descr) | hipsparseDestroyDnMat(c.descr));
    }
}

SUITE(sparse_multiply, TEST(products_on_random_patterns), TEST(products_on_matrix_files), TEST(sparse_vectors),
      TEST(a_graph_replays_a_product));
