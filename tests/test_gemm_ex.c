/* gemm in mixed precision, plain and grouped, against the reference BLAS. */
#include "operands.h"

enum { N = HIPBLAS_OP_N };

struct product {
    int trans_a, trans_b;
    int64_t m, n, k;
    double complex alpha, beta;
    struct operand a, b, c, d;
};

/* A tidy one has what Hopper's kernel wants of 8-bit operands: aligned, and contiguous along k. */
static struct product random_product(const struct function *f, bool has_d, int64_t count)
{
    const bool tidy = f->most < 0 && random_between(0, 2);
    struct product p = {tidy ? HIPBLAS_OP_T : random_operation(),
                        tidy ? N : random_operation(),
                        size_for(f),
                        size_for(f),
                        .k = tidy ? 16 * random_between(1, 80) : size_for(f),
                        nonzero_scalar(f->scalar),
                        .beta = random_scalar(f->scalar)};
    const struct layout a = {FULL, p.trans_a == N ? p.m : p.k, p.trans_a == N ? p.k : p.m, .tidy = tidy};
    const struct layout b = {FULL, p.trans_b == N ? p.k : p.n, p.trans_b == N ? p.n : p.k, .tidy = tidy};
    p.a = random_input(f->in, a, count);
    p.b = random_input(f->in, b, count);
    p.c = random_output(f->out, (struct layout){FULL, p.m, .cols = p.n}, count);
    if (p.beta == 0)
        spoil_operand(&p.c);
    p.d = has_d ? random_output(f->out, p.c.layout, count) : p.c;
    return p;
}

static void assert_product(struct product *p, const char *summary)
{
    for (int64_t i = 0; i < p->c.batch.count; i++) {
        double complex *want = dense_member(&p->c, i);
        dense_product(p->trans_a, p->trans_b, p->m, p->n, p->k, p->alpha, dense_member(&p->a, i),
                      dense_member(&p->b, i), p->beta, want);
        expect_member(&p->d, i, want);
    }
    assert_batch(&p->d.batch, p->k, summary);
}

static void pass_ending(struct call *call, const struct function *f)
{
    static const char letters[] = "hsdczw";
    static const int compute_types[] = {HIPBLAS_COMPUTE_16F, HIPBLAS_COMPUTE_32F, HIPBLAS_COMPUTE_64F,
                                        HIPBLAS_COMPUTE_32F, HIPBLAS_COMPUTE_64F, HIPBLAS_COMPUTE_32I};
    if (f->variant.is_hipblas)
        pass(call, compute_types[strchr(letters, f->compute) - letters]);
    else
        pass_type(call, f, f->compute);
    pass_all(call, 3, (int64_t[]){f->variant.is_hipblas ? HIPBLAS_GEMM_DEFAULT : 0, 0, 0});
}

static void check_gemm_ex(const struct function *f)
{
    struct product p = random_product(f, !f->variant.is_hipblas && random_between(0, 1), f->count);
    struct call call = start_call(f);
    pass_all(&call, 5, (int64_t[]){p.trans_a, p.trans_b, p.m, p.n, p.k});
    pass_scalar(&call, f->scalar, p.alpha);
    pass_operand(&call, f, &p.a);
    pass_operand(&call, f, &p.b);
    pass_scalar(&call, f->scalar, p.beta);
    pass_operand(&call, f, &p.c);
    if (!f->variant.is_hipblas)
        pass_operand(&call, f, &p.d);
    pass_count(&call, f);
    if (!is_named(f, "solutions")) {
        pass_ending(&call, f);
        assert_ok(invoke(&call));
        assert_product(&p, call.summary);
        return;
    }
    int solutions[2] = {0}, size = 2;
    pass_type(&call, f, f->compute);
    pass_all(&call, 4, (int64_t[]){0, 0, (intptr_t)solutions, (intptr_t)&size});
    assert_ok(invoke(&call));
    assert_memory_equal(solutions, ((int[]){1, 0}), sizeof solutions);
}

static void gemm_ex_in_every_type(void **)
{
    each_function(
        (struct routine){"gemm_ex:hhhh gemm_ex:ssss gemm_ex:dddd gemm_ex:cccc gemm_ex:zzzz", 70, .large = 100},
        check_gemm_ex);
    for (int round = 0; round < 4; round++)
        each_function(
            (struct routine){"gemm_ex:hshs gemm_ex:hsss gemm_ex:bsbs gemm_ex:bsss gemm_ex:iwww", 100, .large = 260},
            check_gemm_ex);
    each_function((struct routine){"gemm_ex_with_flags:bsss", 70, 70, .only_hipblas = true}, check_gemm_ex);
    each_function((struct routine){"gemm_ex_get_solutions:hsss", 9, 9, true, .narrow = true}, check_gemm_ex);
}

enum { GROUPS = 3 };

/* One number of each group, `offset` bytes into its struct. */
static void pass_sizes(struct call *call, bool wide, const struct product *groups, size_t offset)
{
    int64_t *array = host_memory(GROUPS * sizeof *array);
    const size_t size = wide ? sizeof(int64_t) : sizeof(int);
    for (int i = 0; i < GROUPS; i++)
        memcpy((char *)array + i * size, (const char *)&groups[i] + offset, size);
    pass_pointer(call, array);
}

static void pass_tables(struct call *call, const struct function *f, const struct product *groups, size_t offset)
{
    void *table[GROUPS * GROUPS], **next = table;
    const struct operand *x = NULL;
    for (int i = 0; i < GROUPS; i++) {
        x = (const void *)((const char *)&groups[i] + offset);
        for (int64_t member = 0; member < x->batch.count; member++)
            *next++ = member_on_device(&x->batch, member);
    }
    pass_pointer(call, device_copy(table, (next - table) * sizeof *table));
    pass_type(call, f, x->batch.type);
    pass_sizes(call, f->variant.wide, groups, offset + offsetof(struct operand, pitch));
}

static void check_groups(const struct function *f)
{
    struct product groups[GROUPS];
    double complex alphas[GROUPS], betas[GROUPS];
    const bool has_d = random_between(0, 1), wide = f->variant.wide;
    for (int i = 0; i < GROUPS; i++) {
        groups[i] = random_product(f, has_d, random_between(1, GROUPS));
        alphas[i] = groups[i].alpha;
        betas[i] = groups[i].beta;
    }
    struct call call = start_call(f);
    pass_sizes(&call, false, groups, offsetof(struct product, trans_a));
    pass_sizes(&call, false, groups, offsetof(struct product, trans_b));
    pass_sizes(&call, wide, groups, offsetof(struct product, m));
    pass_sizes(&call, wide, groups, offsetof(struct product, n));
    pass_sizes(&call, wide, groups, offsetof(struct product, k));
    pass_pointer(&call, blas_scalars(f->scalar, alphas, GROUPS));
    pass_tables(&call, f, groups, offsetof(struct product, a));
    pass_tables(&call, f, groups, offsetof(struct product, b));
    pass_pointer(&call, blas_scalars(f->scalar, betas, GROUPS));
    pass_tables(&call, f, groups, offsetof(struct product, c));
    pass_tables(&call, f, groups, offsetof(struct product, d));
    if (!has_d)
        call.arguments[call.count - 3] = call.arguments[call.count - 6];
    pass(&call, GROUPS);
    pass_sizes(&call, wide, groups, offsetof(struct product, c.batch.count));
    pass_ending(&call, f);
    assert_ok(invoke(&call));
    for (int i = 0; i < GROUPS; i++)
        assert_product(&groups[i], call.summary);
}

static void grouped_gemm_ex(void **)
{
    each_function(
        (struct routine){"gemm_grouped_batched_ex:hshs gemm_grouped_batched_ex:bsss gemm_grouped_batched_ex:iwww "
                         "gemm_grouped_batched_ex:dddd gemm_grouped_batched_ex:cccc",
                         70, 70, .forms = "p"},
        check_groups);
    each_function(
        (struct routine){"gemm_grouped_batched_ex_with_flags:ssss", 70, 70, .only_hipblas = true, .forms = "p"},
        check_groups);
}

SUITE(gemm_ex, TEST(gemm_ex_in_every_type), TEST(grouped_gemm_ex));
