/* The statuses of csrgemm2, and hipSPARSE's handles and descriptors. */
#include "sparse_support.h"

#define INVALID HIPSPARSE_STATUS_INVALID_VALUE

/* A valid product of 1 by 1 matrices, with every argument ready. */
static struct csrgemm2 ready_product(char type)
{
    static int row_ptr[] = {0, 1}, col[] = {0};
    static double complex values[] = {1};
    const struct csr one = {1, 1, row_ptr, col, values};
    struct csrgemm2 p = begin_csrgemm2(type, 1, &one, &one, 1, &one);
    run_step_and_allocate(&p, 1);
    run_step_and_allocate(&p, 2);
    return p;
}

#define FIELD(name) #name, offsetof(struct csrgemm2, name), sizeof(((struct csrgemm2 *)0)->name)

/* A pointer is made NULL, and a size negative. */
static void each_needed_argument(void **)
{
    static const struct {
        const char *name;
        size_t offset, size;
        const char *steps; /* those that need it */
    } rules[] = {
        // NOLINTBEGIN(bugprone-sizeof-expression)
        {FIELD(handle), "123"},    {FIELD(info), "123"},      {FIELD(m), "123"},         {FIELD(n), "123"},
        {FIELD(k), "123"},         {FIELD(a.nnz), "123"},     {FIELD(b.nnz), "123"},     {FIELD(d.nnz), "123"},
        {FIELD(a.descr), "123"},   {FIELD(b.descr), "123"},   {FIELD(d.descr), "123"},   {FIELD(c.descr), "23"},
        {FIELD(a.row_ptr), "123"}, {FIELD(b.row_ptr), "123"}, {FIELD(d.row_ptr), "123"}, {FIELD(c.row_ptr), "23"},
        {FIELD(a.col), "123"},     {FIELD(b.col), "123"},     {FIELD(d.col), "123"},     {FIELD(c.col), "3"},
        {FIELD(a.values), "3"},    {FIELD(b.values), "3"},    {FIELD(d.values), "3"},    {FIELD(c.values), "3"},
        {FIELD(alpha), "3"},       {FIELD(beta), "3"},        {FIELD(buffer_size), "1"}, {FIELD(nnz), "2"},
        {FIELD(buffer), "23"},
        // NOLINTEND(bugprone-sizeof-expression)
    };
    for (const char *type = "sdcz"; *type; type++) {
        struct csrgemm2 valid = ready_product(*type);
        for (size_t i = 0; i < COUNT(rules); i++) {
            struct csrgemm2 p = valid;
            memset((char *)&p + rules[i].offset, rules[i].size == sizeof(int) ? -1 : 0, rules[i].size);
            for (const char *step = rules[i].steps; *step; step++)
                if (run_step(&p, *step - '0') != INVALID)
                    fail_msg("step %c accepts a bad %s", *step, rules[i].name);
        }
        assert_true(*fetch_product(&valid).values == 0); /* bad input changes nothing */
        assert_ok(run_step(&valid, 3));
        assert_true(*fetch_product(&valid).values == 2);
        end_csrgemm2(&valid);
    }
}

static void the_first_step_chooses_the_terms(void **)
{
    struct csrgemm2 valid = ready_product('d'), p = valid;
    p.alpha = p.beta = NULL;
    assert_int_equal(run_step(&p, 1), INVALID);

    p = valid;
    assert_ok(hipsparseCreateCsrgemm2Info(&p.info));
    assert_int_equal(run_step(&p, 2), INVALID);
    assert_int_equal(run_step(&p, 3), INVALID);
    assert_ok(hipsparseDestroyCsrgemm2Info(p.info));

    for (int absent = 0; absent < 2; absent++) { /* the same info, which the first step resets */
        p = valid;
        *(absent ? &p.alpha : &p.beta) = NULL;
        *(absent ? &p.a : &p.d) = (struct device_csr){.nnz = 5};
        p.buffer = absent ? NULL : p.buffer;
        assert_ok(run_step(&p, 1) || run_step(&p, 2) || run_step(&p, 3));
        assert_int_equal(*p.buffer_size == 0, absent);
        assert_true(*fetch_product(&p).values == 1);
    }
    end_csrgemm2(&valid);
}

static void only_general_matrices_are_supported(void **)
{
    struct csrgemm2 valid = ready_product('z');
    hipsparseMatDescr_t descriptors[] = {valid.a.descr, valid.b.descr, valid.d.descr, valid.c.descr};
    for (int i = 0; i < 4; i++) {
        struct csrgemm2 no_buffer = valid, no_columns = valid;
        no_buffer.buffer = no_columns.a.col = NULL;
        assert_ok(hipsparseSetMatType(descriptors[i], HIPSPARSE_MATRIX_TYPE_SYMMETRIC));
        for (int step = i < 3 ? 1 : 2; step <= 3; step++) {
            assert_int_equal(run_step(&no_buffer, step), HIPSPARSE_STATUS_NOT_SUPPORTED);
            assert_int_equal(run_step(&no_columns, step), INVALID);
        }
        assert_ok(hipsparseSetMatType(descriptors[i], HIPSPARSE_MATRIX_TYPE_GENERAL));
    }
    end_csrgemm2(&valid);
}

static void handles_and_descriptors_keep_their_settings(void **)
{
    hipStream_t found = NULL;
    hipsparsePointerMode_t mode = HIPSPARSE_POINTER_MODE_DEVICE;
    assert_ok(hipsparseGetStream(sparse, &found) || hipsparseGetPointerMode(sparse, &mode));
    assert_ptr_equal(found, stream);
    assert_int_equal(mode, HIPSPARSE_POINTER_MODE_HOST);
    assert_int_equal(hipsparseSetPointerMode(sparse, 7), INVALID);
    assert_int_equal(hipsparseCreate(NULL), INVALID);
    assert_int_equal(hipsparseCreateMatDescr(NULL), INVALID);
    assert_int_equal(hipsparseCreateCsrgemm2Info(NULL), INVALID);

    hipsparseMatDescr_t first = NULL, second = NULL;
    assert_ok(hipsparseCreateMatDescr(&first) || hipsparseCreateMatDescr(&second));
    assert_ok(hipsparseGetMatType(first) || hipsparseGetMatIndexBase(first) || hipsparseGetMatFillMode(first) ||
              hipsparseGetMatDiagType(first));
    assert_ok(hipsparseSetMatType(first, HIPSPARSE_MATRIX_TYPE_TRIANGULAR) ||
              hipsparseSetMatIndexBase(first, HIPSPARSE_INDEX_BASE_ONE) ||
              hipsparseSetMatFillMode(first, HIPSPARSE_FILL_MODE_UPPER) ||
              hipsparseSetMatDiagType(first, HIPSPARSE_DIAG_TYPE_UNIT));
    assert_int_equal(hipsparseSetMatIndexBase(first, 2), INVALID);
    assert_ok(hipsparseCopyMatDescr(second, first));
    assert_int_equal(hipsparseGetMatType(second), 3);
    assert_true(hipsparseGetMatIndexBase(second) == 1 && hipsparseGetMatFillMode(second) == 1 &&
                hipsparseGetMatDiagType(second) == 1);
    assert_ok(hipsparseDestroyMatDescr(first) || hipsparseDestroyMatDescr(second));
}

SUITE(sparse_statuses, TEST(each_needed_argument), TEST(the_first_step_chooses_the_terms),
      TEST(only_general_matrices_are_supported), TEST(handles_and_descriptors_keep_their_settings));
