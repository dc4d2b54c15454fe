/* csrgemm2 against CXSparse. */
#include "sparse_support.h"

#include <limits.h>

/* Multiplies the columns, so that a narrow reference can judge a wide product. */
static void spread(struct csr *x, int factor)
{
    x->cols = (int)fmin((double)x->cols * factor, INT_MAX);
    for (int i = 0; i < x->row_ptr[x->rows]; i++)
        x->col[i] *= factor;
}

static void check_product(char type, struct csr *a, struct csr *b, struct csr *d, int widening)
{
    const double complex alpha = random_scalar(type), beta = random_scalar(type);
    struct csr want = reference_product(alpha, a, b, beta, d);
    spread(&want, widening);
    spread(b, widening);
    if (d)
        spread(d, widening);

    struct csrgemm2 p = begin_csrgemm2(type, alpha, a, b, beta, d);
    const bool on_device = random_between(0, 1);
    assert_ok(hipsparseSetPointerMode(sparse, on_device));
    if (on_device) {
        p.alpha = device_elements(type, &alpha, 1);
        p.beta = d ? device_elements(type, &beta, 1) : NULL;
    }
    int *count = device_copy(NULL, sizeof *count);
    run_step_and_allocate(&p, 1);
    if (on_device)
        p.nnz = count;
    run_step_and_allocate(&p, 2);
    run_step_and_allocate(&p, 3);
    const struct csr got = fetch_product(&p);
    int terms = 2;
    for (int row = 0; row < a->rows; row++)
        terms = (int)fmax(terms, a->row_ptr[row + 1] - a->row_ptr[row]);
    assert_same_csr(&got, &want, 64 * roundoff_of(type) * terms);

    assert_ok(run_step(&p, 3));
    assert_memory_equal(fetch_product(&p).values, got.values, p.c.nnz * sizeof *got.values);
    end_csrgemm2(&p);
    forget_memory();
}

struct shape {
    int m, k, n, a_least, a_most, b_least, b_most, widening;
};

static void check_shape(char type, struct shape s, enum order order, bool adds)
{
    struct csr a = random_csr(type, s.m, s.k, s.a_least, s.a_most, order),
               b = random_csr(type, s.k, s.n, s.b_least, s.b_most, order);
    struct csr d = random_csr(type, s.m, s.n, 0, s.b_most, order);
    check_product(type, &a, &b, adds && a.row_ptr[s.m] && b.row_ptr[s.k] ? &d : NULL, s.widening);
}

static void random_products(void **)
{
    for (int round = 0; round < 160; round++) {
        struct shape s = {.widening = round % 5 ? 1 : 500000};
        int *sizes[] = {&s.m, &s.k, &s.n, &s.a_most, &s.b_most};
        static const int most[] = {300, 300, 4000, 80, 200};
        for (size_t i = 0; i < COUNT(sizes); i++)
            *sizes[i] = (int)random_size(most[i]);
        check_shape("sdcz"[round % 4], s, round / 4 % 2, round / 8 % 2);
    }
}

static void products_of_every_class(void **)
{
    static const struct shape shapes[] = {
        {20000, 20000, 20000, 0, 4, 0, 4, 1},     /* many short rows */
        {300, 400, 3000, 8, 24, 8, 24, 1},        /* hundreds of results a row */
        {160, 500, 60000, 1, 60, 1, 900, 1},      /* rows of every length */
        {3, 60, 60000, 50, 60, 900, 1500, 1},     /* rows of tens of thousands */
        {140, 100, 20000, 30, 40, 500, 600, 100}, /* the same, scattered */
        {20, 300, 32767, 40, 90, 30, 90, 65536},  /* 2^31 columns, nearly */
        {2, 40, 65535, 30, 40, 2000, 3000, 32768},
        {4, 9000, 40, 3000, 9000, 0, 3, 1}, /* long rows of A, and few results */
        {4, 9000, 9000, 3000, 9000, 2, 2, 1},
    };
    for (int round = 0; round < 2 * (int)COUNT(shapes); round++)
        check_shape("sdcz"[round * 7 / 3 % 4], shapes[round / 2], round % 2, round % 3);
}

/* Neighbouring rows have the same pattern, moved along or not, apart from a few stray entries. */
static void banded_products(void **)
{
    for (int round = 0; round < 4; round++) {
        const int block = 1 + round % 2 * 2, width = round < 2 ? 5 : 21;
        struct csr a = random_csr('z', 3000, 3000, 5, 5, JUMBLED),
                   b = random_csr('z', 3000, 3000, width, width, JUMBLED);
        for (int i = 0; i < 3000 * width; i++) {
            const int stray = random_between(0, 300) == 0;
            a.col[i % 15000] = (i % 15000 / 5 / block * block + i % 5 * (i % 5)) % 3000;
            b.col[i] = (i / width / block * block + 2 * (i % width) + stray) % 3000;
        }
        check_product('z', &a, &b, NULL, round == 3 ? 1000 : 1);
    }
}

/* Each node of a grid has `unknowns` rows, and meets those of the nodes within reach. A few entries are missing. */
static struct csr grid_matrix(char type, int rows, int width, int unknowns, int reach)
{
    const int side = 2 * reach + 1, most = 3 * side * unknowns;
    struct csr x = empty_csr(rows, rows, rows * most);
    for (int row = 0, nnz = 0; row < rows; x.row_ptr[++row] = nnz) {
        for (int i = 0; i < most; i++) {
            const int node = row / unknowns, along = i / unknowns % side - reach, across = i / unknowns / side - 1;
            const int col = (node + along + across * width) * unknowns + i % unknowns;
            if (col < 0 || col >= rows || (unsigned)(node % width + along) >= (unsigned)width ||
                !random_between(0, 500 * most * most))
                continue;
            x.col[nnz] = col;
            x.values[nnz++] = random_value(type);
        }
    }
    return x;
}

static void products_on_structured_grids(void **)
{
    for (int round = 0; round < 6; round++) {
        const char type = "sdcz"[round % 4];
        const int rows = (int)random_between(17000, 18000), width = (int)random_between(9, round % 2 ? 40 : 600),
                  unknowns = 1 + round / 2;
        struct csr a = grid_matrix(type, rows, width, unknowns, round < 2),
                   b = grid_matrix(type, rows, width, unknowns, 1 + round % 2),
                   d = grid_matrix(type, rows, width, unknowns, 3);

        check_product(type, &a, &b, round % 3 == 1 ? &d : NULL, 1);
    }
}

static void a_long_reversed_row_comes_out_sorted(void **)
{
    struct csr a = random_csr('d', 1, 1, 1, 1, SORTED), b = random_csr('d', 1, 10000, 10000, 10000, JUMBLED);
    for (int i = 0; i < 10000; i++)
        b.col[i] = 9999 - i;
    check_product('d', &a, &b, NULL, 1);
}

static struct csr run_all_steps(struct csrgemm2 *p)
{
    for (int step = 1; step <= 3; step++)
        run_step_and_allocate(p, step);
    const struct csr c = fetch_product(p);
    end_csrgemm2(p);
    return c;
}

static void d_alone_is_copied_in_its_own_order(void **)
{
    for (int round = 0; round < 8; round++) {
        const char type = "sdcz"[round % 4];
        struct csr d = random_csr(type, 50, 70, 1, 30, JUMBLED), a = empty_csr(50, 5, 0),
                   b = random_csr(type, 5, 70, 1, 9, SORTED);
        const double complex beta = random_value(type);
        struct csrgemm2 p = begin_csrgemm2(type, 1, round < 4 ? NULL : &a, &b, beta, &d);
        const struct csr got = run_all_steps(&p);
        assert_int_equal(*p.buffer_size, 0);
        for (int i = 0; i < d.row_ptr[d.rows]; i++)
            d.values[i] *= beta;
        assert_same_csr(&got, &d, 8 * roundoff_of(type));
    }
}

static void empty_products_set_every_row_pointer(void **)
{
    static const int shapes[][5] = {
        {0, 3, 3, 1, 1}, {3, 3, 0, 1, 1}, {3, 0, 3, 1, 1}, {3, 3, 3, 0, 1}, {3, 3, 3, 1, 0}};
    for (size_t i = 0; i < 2 * COUNT(shapes); i++) {
        const int *s = shapes[i / 2];
        const struct csr a = random_csr('d', s[0], s[1], s[3], s[3], SORTED),
                         b = random_csr('d', s[1], s[2], s[4], s[4], SORTED);
        const struct csr nothing = empty_csr(s[0], s[2], 0);
        struct csrgemm2 p = begin_csrgemm2('d', 1, &a, &b, 1, i % 2 ? &nothing : NULL);
        const struct csr got = run_all_steps(&p);
        assert_int_equal(*p.buffer_size, 0);
        assert_same_csr(&got, &nothing, 0);
    }
}

static void a_scalar_of_zero_keeps_its_term(void **)
{
    const struct csr a = {1, 1, (int[]){0, 1}, (int[]){0}, (double complex[]){NAN}};
    const struct csr b = {1, 2, a.row_ptr, a.col, (double complex[]){1}}, d = {1, 2, a.row_ptr, (int[]){1}, a.values};
    struct csrgemm2 p = begin_csrgemm2('d', 0, &a, &b, 0, &d);
    const struct csr c = run_all_steps(&p);
    assert_int_equal(c.row_ptr[1], 2);
    assert_true(isnan(creal(c.values[0])) && isnan(creal(c.values[1])));
}

SUITE(csrgemm2, TEST(random_products), TEST(products_of_every_class), TEST(banded_products),
      TEST(products_on_structured_grids), TEST(a_long_reversed_row_comes_out_sorted),
      TEST(d_alone_is_copied_in_its_own_order), TEST(empty_products_set_every_row_pointer),
      TEST(a_scalar_of_zero_keeps_its_term));
