/* gemm and grouped gemm against the reference BLAS. What must not be read is NaN, and padding must survive. */
#include "support.h"

struct problem {
    int trans_a, trans_b;
    int64_t m, n, k, count;
    double complex alpha, beta;
    struct batch a, b, c;
};

static struct batch random_matrices(char type, bool transposed, int64_t rows, int64_t cols, int64_t count,
                                    double padding)
{
    const int64_t height = transposed ? cols : rows, kind = random_between(0, 2);
    const int64_t ld = kind == 0 ? height : kind == 1 ? (height + 7) / 8 * 8 : height + random_between(1, 5);
    return random_batch(type, height, transposed ? rows : cols, ld, count, padding);
}

/* c.values holds the expected result. */
static struct problem random_problem(char type, int64_t m, int64_t n, int64_t k, int64_t count, bool may_be_trivial)
{
    struct problem p = {.m = m, .n = n, .k = k, .count = count};
    p.trans_a = random_between(0, 1) ? HIPBLAS_OP_N : (int)random_between(HIPBLAS_OP_T, HIPBLAS_OP_C);
    p.trans_b = random_between(0, 1) ? HIPBLAS_OP_N : (int)random_between(HIPBLAS_OP_T, HIPBLAS_OP_C);
    do
        p.alpha = random_scalar(type);
    while (p.alpha == 0 && !may_be_trivial);
    p.beta = random_between(0, 3) ? random_scalar(type) : 0;
    p.a = random_matrices(type, p.trans_a != HIPBLAS_OP_N, m, k, count, NAN);
    p.b = random_matrices(type, p.trans_b != HIPBLAS_OP_N, k, n, count, NAN);
    p.c = random_matrices(type, false, m, n, count, 77);
    if (p.alpha == 0) {
        spoil_batch(&p.a);
        spoil_batch(&p.b);
    }
    if (p.beta == 0)
        spoil_batch(&p.c);
    return p;
}

static void expect_result(const struct problem *p)
{
    for (int64_t i = 0; i < p->count; i++)
        reference_gemm(p->trans_a, p->trans_b, p->m, p->n, p->k, p->alpha, member_values(&p->a, i), p->a.ld,
                       member_values(&p->b, i), p->b.ld, p->beta, member_values(&p->c, i), p->c.ld);
}

static void check_gemm(struct variant v, int64_t m, int64_t n, int64_t k, int64_t count, bool may_be_trivial)
{
    assert_ok(rocblas_set_pointer_mode(blas, random_between(0, 1)));
    struct problem p = random_problem(v.type, m, n, k, v.form == PLAIN ? 1 : count, may_be_trivial);
    if (random_between(0, 7) == 0) /* one B for the whole batch */
        p.b.stride = 0;
    struct call call = blas_call(v, "gemm");
    pass(&call, p.trans_a);
    pass(&call, p.trans_b);
    pass(&call, m);
    pass(&call, n);
    pass(&call, k);
    pass_pointer(&call, blas_scalars(v.type, &p.alpha, 1));
    pass_batch(&call, v, &p.a, p.a.ld);
    pass_batch(&call, v, &p.b, p.b.ld);
    pass_pointer(&call, blas_scalars(v.type, &p.beta, 1));
    pass_batch(&call, v, &p.c, p.c.ld);
    pass(&call, p.count);
    assert_ok(invoke(&call));
    expect_result(&p);
    assert_batch(&p.c, k, call.summary);
    forget_memory();
}

static void gemm_in_every_variant(void **)
{
    for (int round = 0; round < 12 * variant_count("hsdcz"); round++) {
        const int64_t m = random_size(140), n = random_size(140), k = random_size(140) - (round % 7 == 0);
        check_gemm(variant_at("hsdcz", round), m, n, k, random_size(m * n * k < 2000 ? 70 : 4), true);
    }
}

/* Each class of shape has kernels or a blocking of its own on one device or the other. */
static void gemm_in_every_class_of_shape(void **)
{
    static const int64_t classes[][4] = {
        {16, 16, 3000, 2}, {700, 16, 600, 1},  {8, 700, 600, 1},   {2600, 3, 40, 1},   {5, 2600, 20, 1},
        {70, 6, 9000, 1},  {200, 200, 700, 1}, {900, 700, 24, 1},  {130, 130, 130, 6}, {64, 64, 5000, 1},
        {4, 4, 4, 3000},   {48, 48, 48, 40},   {40, 20, 17000, 1},
    };
    for (int round = 0; round < 2 * 5 * (int)COUNT(classes); round++) {
        const int64_t *most = classes[round / 5 % COUNT(classes)];
        const int64_t m = random_between(most[0] * 3 / 4, most[0]), n = random_between(most[1] / 2, most[1]);
        struct variant v = {.form = most[3] > 1 ? random_between(BATCHED, STRIDED) : PLAIN, .type = "hsdcz"[round % 5]};
        check_gemm(v, m, n, random_between(most[2] / 2, most[2]), most[3], false);
    }
}

static void gemm_on_batches_of_tiny_products(void **)
{
    for (int round = 0; round < 600; round++) {
        const struct variant v = {.form = random_between(BATCHED, STRIDED), .type = "sd"[round % 2]};
        check_gemm(v, random_size(8), random_size(16), random_size(8), random_between(2, 9), false);
    }
}

static void hgemm_with_one_thin_operand(void **)
{
    for (int round = 0; round < 60; round++) {
        const int64_t grain = round % 3 ? 1 : 64, thin = random_size(32),
                      k = grain * random_between(256 / grain, 700 / grain);
        const int64_t tall = grain * random_between(200 / grain, 450 / grain);
        check_gemm(variant_at("h", round / 2), round % 2 ? tall : thin, round % 2 ? thin : tall, k, 2, true);
    }
}

static void hgemm_with_many_tiles(void **)
{
    for (int round = 0; round < 24; round++) {
        const int64_t m = random_between(40, 300), n = random_between(40, 300);
        check_gemm((struct variant){.form = STRIDED, .type = 'h'}, m, n, random_size(100), 3, true);
    }
}

/* Too large for the reference BLAS to be quick: the operands are small whole numbers, and C v must come out as
 * A (B v) + beta C v exactly. */
static void check_large_gemm(char type, int64_t m, int64_t n, int64_t k, int transposes)
{
    const int trans_a = HIPBLAS_OP_N + transposes % 2, trans_b = HIPBLAS_OP_N + transposes / 2 % 2;
    const int64_t lda = trans_a == HIPBLAS_OP_N ? m : k, ldb = trans_b == HIPBLAS_OP_N ? k : n;
    const int64_t counts[] = {m * k, k * n, n, k, m, m * n};
    double complex *x[6], one = 1, beta = (double)random_between(0, 1);
    for (int operand = 0; operand < 6; operand++) {
        x[operand] = host_memory(counts[operand] * sizeof one);
        for (int64_t i = 0; (operand < 3 || operand == 5) && i < counts[operand]; i++)
            x[operand][i] =
                (double)random_between(-1, 1) + (is_complex_type(type) ? I * (double)random_between(-1, 1) : 0);
    }
    void *c = device_elements(type, x[5], m * n);
    struct call call = blas_call((struct variant){.type = type}, "gemm");
    const int64_t arguments[] = {trans_a,
                                 trans_b,
                                 m,
                                 n,
                                 k,
                                 (intptr_t)to_elements(type, &one, 1),
                                 (intptr_t)device_elements(type, x[0], m * k),
                                 lda,
                                 (intptr_t)device_elements(type, x[1], k * n),
                                 ldb,
                                 (intptr_t)to_elements(type, &beta, 1),
                                 (intptr_t)c,
                                 m};
    for (size_t i = 0; i < COUNT(arguments); i++)
        pass(&call, arguments[i]);
    assert_ok(invoke(&call));

    reference_gemm(trans_b, HIPBLAS_OP_N, k, 1, n, 1, x[1], ldb, x[2], n, 0, x[3], k);
    reference_gemm(trans_a, HIPBLAS_OP_N, m, 1, k, 1, x[0], lda, x[3], k, 0, x[4], m);
    reference_gemm(HIPBLAS_OP_N, HIPBLAS_OP_N, m, 1, n, beta, x[5], m, x[2], n, 1, x[4], m);
    reference_gemm(HIPBLAS_OP_N, HIPBLAS_OP_N, m, 1, n, -1, fetch_elements(type, c, m * n), m, x[2], n, 1, x[4], m);
    for (int64_t i = 0; i < m; i++)
        if (x[4][i] != 0)
            fail_msg("%s: row %ld is wrong", call.summary, (long)i);
    forget_memory();
}

static void gemm_at_full_size(void **)
{
    const int64_t grow = on_cpu() ? 1 : 2; /* a GPU's widest tiles need more work than a CPU's blocks do */
    for (int round = 0; round < 5 * grow * grow; round++)
        check_large_gemm("hsdcz"[round % 5], 2104, 252 * grow * grow, 296, round);
    for (int round = 0; round < 5; round++)
        check_large_gemm("hsdcz"[round], 131 * grow * grow * grow, 2099, 531, round);
    for (int round = 0; round < 8 * (grow - 1); round++) {
        const int64_t m = 8 * random_between(100, 400), n = 8 * random_between(100, 300);
        check_large_gemm('h', m + round / 4, n, 8 * random_between(20, 100), round);
        check_large_gemm('h', round < 4 ? 1530 + 6 * (round % 2) : 3000, round < 4 ? 1536 : 3000, 1200,
                         round); /* 160 and 192 rows */
    }
    check_large_gemm('h', 7, 1024 * grow * grow * grow, 4096, 0);
}

static void hgemm_sums_in_single_precision_and_rounds_once(void **)
{
    static const struct {
        const char *rule;
        double alpha, a[2], beta, c, want;
    } cases[] = {
        {"4096 ones sum to 4096", 1, {1, 1}, 0, 0, 4096},
        {"a tie goes to even", 0.5, {1, 1}, 1, 1, 2048},
        {"beta C is added before rounding", 0.5, {1, 1 + 0x1p-10}, 1, 0.25, 2050},
        {"a sum past 65504 may be scaled back", 0x1p-4, {32, 32}, 0, 0, 8192},
        {"overflow gives infinity", 1, {16, 16}, 0, 0, INFINITY},
        {"subnormals are kept", 0x1p-12, {0x1p-24, 0x1p-24}, 1, 0x1p-23, 0x3p-24},
    };
    enum { K = 4096 };
    double complex a[K], b[K];
    for (size_t i = 0; i < COUNT(cases); i++) {
        for (int p = 0; p < K; p++) {
            a[p] = cases[i].a[p % 2];
            b[p] = 1;
        }
        const hipblasHalf *scalars = to_elements('h', (double complex[]){cases[i].alpha, cases[i].beta}, 2);
        void *c = device_elements('h', (double complex[]){cases[i].c}, 1);
        assert_ok(hipblasHgemm(blas, HIPBLAS_OP_N, HIPBLAS_OP_N, 1, 1, K, scalars, device_elements('h', a, K), 1,
                               device_elements('h', b, K), K, scalars + 1, c, 1));
        if (*fetch_elements('h', c, 1) != cases[i].want)
            fail_msg("%s: got %g", cases[i].rule, creal(*fetch_elements('h', c, 1)));
    }
}

static void check_groups(struct variant v, int64_t groups, int64_t most_side, int64_t most_size, int64_t last_side)
{
    enum { M, N, K, LDA, LDB, LDC, SIZE, ARRAYS };
    struct problem *p = host_memory(groups * sizeof *p);
    int *trans = host_memory(2 * groups * sizeof *trans);
    double complex *scalars = host_memory(2 * groups * sizeof *scalars);
    char (*sizes)[groups * sizeof(int64_t)] = host_memory(ARRAYS * sizeof *sizes);
    void *(*tables)[groups * most_size] = host_memory(3 * sizeof *tables);
    int64_t problems = 0;
    for (int64_t g = 0; g < groups; g++) {
        int64_t shape[4];
        for (int i = 0; i < 4; i++)
            shape[i] = random_between(0, 19) == 0 ? 0 : random_size(i < 3 ? most_side : most_size);
        p[g] = g == groups - 1 && last_side ? random_problem(v.type, last_side, last_side + 1, last_side, 1, false)
                                            : random_problem(v.type, shape[0], shape[1], shape[2], shape[3], true);
        const int64_t entries[ARRAYS] = {p[g].m, p[g].n, p[g].k, p[g].a.ld, p[g].b.ld, p[g].c.ld, p[g].count};
        for (int array = 0; array < ARRAYS; array++)
            memcpy(sizes[array] + g * (v.wide ? 8 : 4), &entries[array], v.wide ? 8 : 4); /* little-endian */
        trans[g] = p[g].trans_a;
        trans[groups + g] = p[g].trans_b;
        scalars[g] = p[g].alpha;
        scalars[groups + g] = p[g].beta;
        for (int64_t i = 0; i < p[g].count; i++, problems++) {
            tables[0][problems] = member_on_device(&p[g].a, i);
            tables[1][problems] = member_on_device(&p[g].b, i);
            tables[2][problems] = member_on_device(&p[g].c, i);
        }
    }

    assert_ok(rocblas_set_pointer_mode(blas, random_between(0, 1)));
    struct call call = blas_call(v, "gemm_grouped_batched");
    const size_t table_size = problems * sizeof(void *);
    const void *arguments[] = {trans,
                               trans + groups,
                               sizes[M],
                               sizes[N],
                               sizes[K],
                               blas_scalars(v.type, scalars, groups),
                               device_copy(tables[0], table_size),
                               sizes[LDA],
                               device_copy(tables[1], table_size),
                               sizes[LDB],
                               blas_scalars(v.type, scalars + groups, groups),
                               device_copy(tables[2], table_size),
                               sizes[LDC]};
    for (size_t i = 0; i < COUNT(arguments); i++)
        pass_pointer(&call, arguments[i]);
    pass(&call, groups);
    pass_pointer(&call, sizes[SIZE]);
    assert_ok(invoke(&call));
    memset(sizes, -1, ARRAYS * sizeof *sizes); /* the host arrays are free for reuse */

    for (int64_t g = 0; g < groups; g++) {
        expect_result(&p[g]);
        assert_batch(&p[g].c, p[g].k, call.summary);
    }
    forget_memory();
}

static struct variant grouped_variant(int number)
{
    return (struct variant){number / 2 % 2, number / 4 % 2, PLAIN, "sd"[number % 2]};
}

static void grouped_gemm_in_every_variant(void **)
{
    for (int round = 0; round < 32; round++)
        check_groups(grouped_variant(round), random_size(30), 100, 20, 0);
}

static void grouped_gemm_with_many_groups_or_a_large_one(void **)
{
    check_groups(grouped_variant(7), 1700, 70, 2, 0);
    check_groups(grouped_variant(0), 300, 70, 2, 0);
    check_groups(grouped_variant(1), 20, 40, 5, 512);
}

/* Problem g adds g to its own cell. The calls follow one another without a wait. */
static void grouped_gemm_called_again_and_again(void **)
{
    enum { GROUPS = 20000, CALLS = 12 };
    static hipblasOperation_t none[GROUPS];
    static int ones[GROUPS];
    static double alpha[GROUPS], beta[GROUPS], *outputs[GROUPS];
    static const double *inputs[GROUPS];
    double *cells = device_copy(host_memory(sizeof alpha), sizeof alpha);
    const double *one = device_copy(&(double){1}, sizeof *one);
    for (int g = 0; g < GROUPS; g++) {
        none[g] = HIPBLAS_OP_N;
        beta[g] = ones[g] = 1;
        inputs[g] = one;
        outputs[g] = cells + g;
    }
    const double *const *a = device_copy(inputs, sizeof inputs);
    double *const *c = device_copy(outputs, sizeof outputs);
    for (int call = 1; call <= CALLS; call++) {
        for (int g = 0; g < GROUPS; g++)
            alpha[g] = g * call;
        assert_ok(hipblasDgemmGroupedBatched(blas, none, none, ones, ones, ones, alpha, a, ones, a, ones, beta, c, ones,
                                             GROUPS, ones));
    }
    cells = host_copy(cells, sizeof alpha);
    for (int g = 0; g < GROUPS; g++)
        assert_true(2 * cells[g] == g * CALLS * (CALLS + 1));
}

SUITE(gemm, TEST(gemm_in_every_variant), TEST(gemm_in_every_class_of_shape), TEST(gemm_on_batches_of_tiny_products),
      TEST(hgemm_with_one_thin_operand), TEST(hgemm_with_many_tiles), TEST(gemm_at_full_size),
      TEST(hgemm_sums_in_single_precision_and_rounds_once), TEST(grouped_gemm_in_every_variant),
      TEST(grouped_gemm_with_many_groups_or_a_large_one), TEST(grouped_gemm_called_again_and_again));
