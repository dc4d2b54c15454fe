/* ger against the reference BLAS, and dgmm against its definition. */
#include "support.h"

static int64_t random_increment(void)
{
    return random_between(0, 1) ? 1 : random_between(1, 3) * (random_between(0, 1) * 2 - 1);
}
static int64_t random_ld(int64_t rows) { return rows + (random_between(0, 2) ? 0 : random_between(1, 9)); }

static struct batch random_vectors(char type, int64_t length, int64_t inc, int64_t count)
{
    return random_batch(type, 1, inc ? length : 1, inc ? labs(inc) : 1, count, NAN);
}

static void check_ger(struct variant v, bool conjugate, int64_t m, int64_t n, int64_t count)
{
    count = v.form == PLAIN ? 1 : count;
    const int64_t incx = random_increment(), incy = random_increment();
    const double complex alpha = random_scalar(v.type);
    struct batch x = random_vectors(v.type, m, incx, count), y = random_vectors(v.type, n, incy, count);
    struct batch a = random_batch(v.type, m, n, random_ld(m), count, 77);
    if (alpha == 0)
        spoil_batch(&x);
    if (random_between(0, 7) == 0)
        y.stride = 0;

    assert_ok(rocblas_set_pointer_mode(blas, random_between(0, 1)));
    struct call call = blas_call(v, !is_complex_type(v.type) ? "ger" : conjugate ? "gerc" : "geru");
    pass(&call, m);
    pass(&call, n);
    pass_pointer(&call, blas_scalars(v.type, &alpha, 1));
    pass_batch(&call, v, &x, incx);
    pass_batch(&call, v, &y, incy);
    pass_batch(&call, v, &a, a.ld);
    pass(&call, count);
    assert_ok(invoke(&call));
    for (int64_t i = 0; i < count; i++)
        reference_ger(conjugate, m, n, alpha, member_values(&x, i), incx, member_values(&y, i), incy,
                      member_values(&a, i), a.ld);
    assert_batch(&a, 1, call.summary);
    forget_memory();
}

static void check_dgmm(struct variant v, bool left, int64_t m, int64_t n, int64_t count)
{
    count = v.form == PLAIN ? 1 : count;
    const int64_t incx = random_between(0, 7) ? random_increment() : 0, length = left ? m : n;
    struct batch x = random_vectors(v.type, length, incx, count),
                 a = random_batch(v.type, m, n, random_ld(m), count, NAN), c = a;
    if (random_between(0, 3)) { /* else in place */
        c = random_batch(v.type, m, n, random_ld(m), count, 77);
        spoil_batch(&c);
    }

    struct call call = blas_call(v, "dgmm");
    pass(&call, left ? HIPBLAS_SIDE_LEFT : HIPBLAS_SIDE_RIGHT);
    pass(&call, m);
    pass(&call, n);
    pass_batch(&call, v, &a, a.ld);
    pass_batch(&call, v, &x, incx);
    pass_batch(&call, v, &c, c.ld);
    pass(&call, count);
    assert_ok(invoke(&call));
    for (int64_t member = 0; member < count; member++) {
        const double complex *first = member_values(&x, member) + (incx < 0 ? (1 - length) * incx : 0);
        for (int64_t j = 0; j < n; j++)
            for (int64_t i = 0; i < m; i++)
                member_values(&c, member)[i + j * c.ld] =
                    member_values(&a, member)[i + j * a.ld] * first[(left ? i : j) * incx];
    }
    assert_batch(&c, 1, call.summary);
    forget_memory();
}

static void in_every_variant(void (*check)(struct variant, bool, int64_t, int64_t, int64_t))
{
    const int variants = variant_count("sdcz");
    for (int round = 0; round < 10 * variants; round++) {
        const int64_t m = random_size(90), n = random_size(60);
        check(variant_at("sdcz", round), round / variants % 2, m, n, random_size(20));
    }
    static const int64_t large[][3] = {{5000, 1, 1}, {2500, 37, 1}, {3, 30000, 1}, {2, 2, 65539}, {100, 100, 7}};
    for (int round = 0; round < 8 * (int)COUNT(large); round++) {
        const int64_t *shape = large[round / 8];
        check((struct variant){.form = random_between(BATCHED, STRIDED), .type = "sdcz"[round % 4]}, round / 4 % 2,
              shape[0], shape[1], shape[2]);
    }
}

static void ger_in_every_variant(void **) { in_every_variant(check_ger); }

static void dgmm_in_every_variant(void **) { in_every_variant(check_dgmm); }

/* A CPU stores such a result past its caches. */
static void dgmm_larger_than_the_caches(void **)
{
    enum { M = 1032, N = 2100 };
    double *a = host_memory(sizeof(double) * M * N), x[N];
    for (int i = 0; i < M * N; i++)
        a[i] = x[i % N] = i % N;
    const double *device_a = device_copy(a, sizeof(double) * M * N);
    double *c = device_copy(NULL, sizeof(double) * M * N);
    assert_ok(rocblas_ddgmm(blas, rocblas_side_right, M, N, device_a, M, device_copy(x, sizeof x), 1, c, M));
    c = host_copy(c, sizeof(double) * M * N);
    for (int j = 0, i = 0; j < N; j++)
        for (; i < (j + 1) * M; i++)
            assert_true(c[i] == a[i] * j);
}

static void a_zero_does_not_stop_a_nan(void **)
{
    const double one = 1, *nan = device_copy(&(double){NAN}, sizeof one), *zero = device_copy(&(double){0}, sizeof one);
    double *results = device_copy((double[]){1, 1}, 2 * sizeof one);
    assert_ok(rocblas_dger(blas, 1, 1, &one, nan, 1, zero, 1, results, 1));
    assert_ok(rocblas_ddgmm(blas, rocblas_side_left, 1, 1, nan, 1, zero, 1, results + 1, 1));
    results = host_copy(results, 2 * sizeof one);
    assert_true(isnan(results[0]) && isnan(results[1]));
}

static void a_negative_increment_starts_at_the_end(void **)
{
    const float ones[6] = {1, 1, 1, 1, 1, 1}, x[] = {1, 2}, want[] = {2, 1, 2, 1, 2, 1};
    float *c = device_copy(ones, sizeof ones);
    assert_ok(hipblasSdgmm(blas, HIPBLAS_SIDE_LEFT, 2, 3, c, 2, device_copy(x, sizeof x), -1, c, 2));
    assert_memory_equal(host_copy(c, sizeof want), want, sizeof want);
}

SUITE(matrix_map, TEST(ger_in_every_variant), TEST(dgmm_in_every_variant), TEST(dgmm_larger_than_the_caches),
      TEST(a_zero_does_not_stop_a_nan), TEST(a_negative_increment_starts_at_the_end));
