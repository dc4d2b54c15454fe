#include "sparse_operands.h"
#include "cli/matrix.h"

#include <glob.h>

static void run_check(pattern_check *check, char type, const struct csr *a)
{
    assert_ok(hipsparseSetPointerMode(sparse, random_between(0, 1)));
    check(type, a);
    forget_memory();
}

/* Short rows, a long stretch of empty ones, and one that is full. */
static struct csr with_giant_row(char type, int rows, int cols)
{
    const struct csr some = random_csr(type, rows, cols, 0, 4, JUMBLED);
    struct csr a = empty_csr(rows, cols, count_of(&some) + cols);
    const int giant = (int)random_between(0, rows - 1);
    for (int row = 0, nnz = 0; row < rows; a.row_ptr[++row] = nnz) {
        const int count = row == giant                       ? cols
                          : row > rows / 4 && row < rows / 2 ? 0
                                                             : some.row_ptr[row + 1] - some.row_ptr[row];
        for (int i = 0; i < count; i++, nnz++) {
            a.col[nnz] = row == giant ? (i + cols / 3) % cols : some.col[some.row_ptr[row] + i];
            a.values[nnz] = random_value(type);
        }
    }
    return a;
}

/* A 5-point stencil, whose rows each need the one before. */
static struct csr grid(char type, int side)
{
    struct csr a = empty_csr(side * side, side * side, 5 * side * side);
    for (int row = 0, nnz = 0; row < a.rows; a.row_ptr[++row] = nnz) {
        const int cols[] = {row - side, row % side ? row - 1 : -1, row, (row + 1) % side ? row + 1 : -1, row + side};
        for (int i = 0; i < 5; i++)
            if (cols[i] >= 0 && cols[i] < a.cols)
                a.col[nnz] = cols[i], a.values[nnz++] = random_value(type);
    }
    return a;
}

void each_random_pattern(pattern_check *check)
{
    for (int round = 0; round < 60; round++) {
        const char type = "sdcz"[round % 4];
        const int rows = round < 2 ? 0 : (int)random_size(400),
                  cols = round == 1 || round == 2 ? 0 : (int)random_size(400);
        const struct csr a =
            random_csr(type, rows, cols, 0, round == 3 ? 0 : (int)random_size(90), random_between(SORTED, JUMBLED));
        run_check(check, type, &a);
    }
    const int first = (int)random_between(0, 3);
    for (int round = 0; round < 6; round++) {
        const char type = "sdcz"[(first + round) % 4];
        struct csr a = round < 2   ? with_giant_row(type, 5000, 5000)
                       : round < 4 ? grid(type, round == 2 ? 37 : 170)
                                   : random_csr(type, 3000, 2900, 10, 250, round % 2);
        a = round == 1 ? with_op(HIPSPARSE_OPERATION_TRANSPOSE, &a) : a;
        run_check(check, type, &a);
    }
}

/* The values are random, so that one tolerance serves all. */
void each_pattern_in_a_file(pattern_check *check)
{
    char pattern[2048];
    glob_t files;
    const char *folder = getenv("OUTCROP_TEST_MATRICES");
    snprintf(pattern, sizeof pattern, "%s/*.mtx", folder ? folder : "");
    if (!folder || glob(pattern, 0, NULL, &files) != 0) {
        print_message("OUTCROP_TEST_MATRICES names no folder of .mtx files\n");
        skip();
        return;
    }
    for (size_t i = 0; i < files.gl_pathc; i++) {
        struct matrix read = read_matrix_market(files.gl_pathv[i]);
        for (int entry = 0; entry < read.nnz; entry++)
            read.values[entry] = random_value("sdcz"[i % 4]);
        run_check(check, "sdcz" [i % 4], &(struct csr) { read.rows, read.cols, read.row_ptr, read.col, read.values });
        free_matrix(&read);
    }
    globfree(&files);
}

int *rows_of_entries(const struct csr *a)
{
    int *rows = host_memory(count_of(a) * sizeof *rows);
    for (int row = 0; row < a->rows; row++)
        for (int i = a->row_ptr[row]; i < a->row_ptr[row + 1]; i++)
            rows[i] = row;
    return rows;
}

int longest_row(const struct csr *a)
{
    int longest = 0;
    for (int row = 0; row < a->rows; row++)
        longest = (int)fmax(longest, a->row_ptr[row + 1] - a->row_ptr[row]);
    return longest;
}

struct csr with_op(hipsparseOperation_t op, const struct csr *a)
{
    return op == HIPSPARSE_OPERATION_NON_TRANSPOSE
               ? *a
               : reference_transpose(a, op == HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
}

struct csr without_repeats(const struct csr *a)
{
    struct csr x = empty_csr(a->rows, a->cols, count_of(a));
    int *seen_in = host_memory(a->cols * sizeof *seen_in);
    for (int row = 0, nnz = 0; row < a->rows; x.row_ptr[++row] = nnz) {
        for (int i = a->row_ptr[row]; i < a->row_ptr[row + 1]; i++) {
            if (seen_in[a->col[i]] <= row)
                x.col[nnz] = a->col[i], x.values[nnz++] = a->values[i];
            seen_in[a->col[i]] = row + 1;
        }
    }
    return x;
}

hipDataType datatype_of(char type)
{
    return type == 's' ? HIP_R_32F : type == 'd' ? HIP_R_64F : type == 'c' ? HIP_C_32F : HIP_C_64F;
}
hipsparseOperation_t random_op(void) { return random_between(0, 1) * random_between(1, 2); }
hipsparseFormat_t random_format(void)
{
    return random_between(0, 2) ? random_between(HIPSPARSE_FORMAT_CSR, HIPSPARSE_FORMAT_COO_AOS) : HIPSPARSE_FORMAT_CSR;
}

void *some_buffer(size_t size)
{
    assert_true(size > 0);
    return device_copy(NULL, size);
}

static bool has_device_scalars(void)
{
    hipsparsePointerMode_t mode;
    assert_ok(hipsparseGetPointerMode(sparse, &mode));
    return mode == HIPSPARSE_POINTER_MODE_DEVICE;
}

void *sparse_scalar(char type, double complex value)
{
    return (has_device_scalars() ? device_elements : to_elements)(type, &value, 1);
}
int *int_result(void) { return sparse_scalar('w', -99); }
int read_result(const int *result)
{
    return has_device_scalars() ? *(int *)host_copy(result, sizeof *result) : *result;
}

void *device_indices(const int *indices, int count, int base, bool wide)
{
    int64_t *copy = host_memory(count * sizeof *copy);
    for (int i = 0; i < count; i++)
        if (wide)
            copy[i] = indices[i] + base;
        else
            ((int *)copy)[i] = indices[i] + base;
    return device_copy(copy, (size_t)count << (2 + wide));
}

int *fetch_indices(const void *device, int count, int base, bool wide)
{
    const void *copy = host_copy(device, (size_t)count << (2 + wide));
    int *indices = host_memory(count * sizeof *indices);
    for (int i = 0; i < count; i++)
        indices[i] = (int)(wide ? ((const int64_t *)copy)[i] : ((const int *)copy)[i]) - base;
    return indices;
}

void assert_values(char type, const void *device, const double complex *want, size_t count, double tolerance)
{
    const double complex *got = fetch_elements(type, device, count);
    for (size_t i = 0; i < count; i++)
        if (!(cabs(got[i] - want[i]) <= tolerance))
            fail_msg("%c: element %zu of %zu is %g%+gi, not %g%+gi", type, i, count, creal(got[i]), cimag(got[i]),
                     creal(want[i]), cimag(want[i]));
}

struct device_csr typed_csr(char type, const struct csr *a)
{
    const int base = (int)random_between(0, 1), nnz = count_of(a);
    struct device_csr x = {NULL, nnz, device_indices(a->row_ptr, a->rows + 1, base, false),
                           device_indices(a->col, nnz, base, false), device_elements(type, a->values, nnz)};
    assert_ok(hipsparseCreateMatDescr(&x.descr));
    assert_ok(hipsparseSetMatIndexBase(x.descr, base));
    return x;
}

struct csr fetch_csr(char type, int rows, int cols, const struct device_csr *x)
{
    const int base = hipsparseGetMatIndexBase(x->descr);
    return (struct csr){rows, cols, fetch_indices(x->row_ptr, rows + 1, base, false),
                        fetch_indices(x->col, x->nnz, base, false), fetch_elements(type, x->values, x->nnz)};
}

static int *repeated(const int *x, int count, int times)
{
    int *all = host_memory((size_t)count * times * sizeof *all);
    for (int i = 0; i < count * times; i++)
        all[i] = x[i % count];
    return all;
}

struct described describe_sparse(char type, const struct csr *a, hipsparseFormat_t format, int batch)
{
    const int nnz = count_of(a), base = (int)random_between(0, 1), *rows = rows_of_entries(a);
    const bool by_columns = format == HIPSPARSE_FORMAT_CSC, is_coo = format >= HIPSPARSE_FORMAT_COO,
               shuffles = is_coo && random_between(0, 1);
    const bool wide = random_between(0, 2) == 0, wide_starts = wide || (!is_coo && random_between(0, 2) == 0);
    struct csr numbered = {a->rows, a->cols, a->row_ptr, a->col, host_memory(nnz * sizeof(double complex))};
    for (int i = 0; i < nnz; i++)
        numbered.values[i] = i;
    numbered = with_op(by_columns, &numbered);

    struct described x = {.format = format, .order = host_memory(nnz * sizeof(int))};
    for (int i = 0; i < nnz; i++) {
        const int other = shuffles ? (int)random_between(0, i) : i;
        x.order[i] = x.order[other];
        x.order[other] = (int)creal(numbered.values[i]);
    }
    int *major = host_memory(2 * nnz * sizeof(int)), *minor = host_memory(nnz * sizeof(int));
    double complex *values = host_memory((size_t)batch * nnz * sizeof *values);
    for (int i = 0; i < nnz; i++) {
        minor[i] = (by_columns ? rows : a->col)[x.order[i]];
        major[format == HIPSPARSE_FORMAT_COO_AOS ? 2 * i : i] = rows[x.order[i]];
        if (format == HIPSPARSE_FORMAT_COO_AOS)
            major[2 * i + 1] = minor[i];
        for (int member = 0; member < batch; member++)
            values[member * nnz + i] = a->values[x.order[i]] * (1 << member);
    }
    const int majors = !is_coo ? numbered.rows + 1 : format == HIPSPARSE_FORMAT_COO ? nnz : 2 * nnz;
    void *first =
        device_indices(repeated(is_coo ? major : numbered.row_ptr, majors, batch), majors * batch, base, wide_starts);
    void *second = device_indices(repeated(minor, nnz, batch), nnz * batch, base, wide);
    const hipsparseIndexType_t first_type = HIPSPARSE_INDEX_32I + wide_starts, second_type = HIPSPARSE_INDEX_32I + wide;
    x.values = device_elements(type, values, (size_t)batch * nnz);
    if (!is_coo)
        assert_ok((by_columns ? hipsparseCreateCsc : hipsparseCreateCsr)(&x.descr, a->rows, a->cols, nnz, first, second,
                                                                         x.values, first_type, second_type, base,
                                                                         datatype_of(type)));
    else if (format == HIPSPARSE_FORMAT_COO)
        assert_ok(hipsparseCreateCoo(&x.descr, a->rows, a->cols, nnz, first, second, x.values, first_type, base,
                                     datatype_of(type)));
    else
        assert_ok(hipsparseCreateCooAoS(&x.descr, a->rows, a->cols, nnz, first, x.values, first_type, base,
                                        datatype_of(type)));
    assert_ok(is_coo ? hipsparseCooSetStridedBatch(x.descr, batch, nnz)
                     : hipsparseCsrSetStridedBatch(x.descr, batch, majors * random_between(0, 1), nnz));
    return x;
}

void upload_dense(struct dense *x)
{
    assert_ok(hipMemcpyWithStream(x->device, to_elements(x->type, x->values, x->total), x->total * size_of(x->type),
                                  hipMemcpyDefault, stream));
}

struct dense random_dense(char type, hipsparseOperation_t op, int rows, int cols, hipsparseOrder_t order, int batch,
                          double complex padding)
{
    const bool by_rows = (order == HIPSPARSE_ORDER_ROW) != (op != HIPSPARSE_OPERATION_NON_TRANSPOSE);
    const int64_t ld = (by_rows ? cols : rows) + random_between(0, 2), stride = ld * (by_rows ? rows : cols) + 1;
    struct dense x = {type,
                      rows,
                      cols,
                      ld,
                      by_rows ? ld : 1,
                      by_rows ? 1 : ld,
                      batch > 1 ? stride : 0,
                      stride * batch,
                      .conjugate = op == HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE};
    x.values = host_memory(x.total * sizeof *x.values);
    for (int64_t i = 0; i < x.total; i++)
        x.values[i] =
            i % stride < stride - 1 && i % stride % ld < (by_rows ? cols : rows) ? random_value(type) : padding;
    x.device = device_elements(type, x.values, x.total);
    assert_ok(
        hipsparseCreateDnMat(&x.descr, op ? cols : rows, op ? rows : cols, ld, x.device, datatype_of(type), order));
    assert_ok(hipsparseDnMatSetStridedBatch(x.descr, batch, stride));
    return x;
}

struct csr reference_sum(double complex alpha, const struct csr *a, double complex beta, const struct csr *b)
{
    const struct csr identity = empty_csr(a->rows, a->rows, a->rows);
    for (int i = 0; i < a->rows; i++)
        identity.row_ptr[i + 1] = i + 1, identity.col[i] = i, identity.values[i] = 1;
    return reference_product(alpha, &identity, a, beta, b);
}
