/* hipBLAS's factorisations and solvers, against the reference LAPACK. */
#include "operands.h"

enum { MOST = 80, LARGE = 300, N = HIPBLAS_OP_N };

#define INT(x) (&(int){(int)(x)})
void zgetrf_(const int *, const int *, void *, const int *, int *, int *);
void zlaswp_(const int *, void *, const int *, const int *, const int *, const int *, const int *);
void zgetrs_(const char *, const int *, const int *, const void *, const int *, const int *, void *, const int *, int *,
             size_t);
void zgeqrf_(const int *, const int *, void *, const int *, void *, void *, const int *, int *);
void zgels_(const char *, const int *, const int *, const int *, void *, const int *, void *, const int *, void *,
            const int *, int *, size_t);

static struct layout matrix_of(int64_t m, int64_t n) { return (struct layout){FULL, m, .cols = n}; }

static void *pass_ints(struct call *call, const int *values, int64_t count)
{
    void *device = device_copy(values, count * sizeof(int));
    pass_pointer(call, device);
    return device;
}

static void assert_close(const struct function *f, const double complex *got, const double complex *want, int64_t count,
                         int64_t terms, const char *what)
{
    for (int64_t i = 0; i < count; i++)
        if (!(cabs(got[i] - want[i]) <= 32 * roundoff_of(f->in) * (double)(terms + 1)))
            fail_msg("%s: element %ld is %g, not %g", what, (long)i, creal(got[i]), creal(want[i]));
}

/* Rounding may tip a choice of pivot, so single precision is judged by its product, and by the size of L. */
static void assert_factors(const struct function *f, int64_t n, double complex *a, const double complex *factors,
                           const int *pivots, int info, const char *what)
{
    double complex *l = host_memory(n * n * sizeof *l), *u = host_memory(n * n * sizeof *u),
                   *product = host_memory(n * n * sizeof *a);
    int *lapack_pivots = host_memory(n * sizeof(int)), lapack_info = 0;
    zgetrf_(INT(n), INT(n), memcpy(product, a, n * n * sizeof *a), INT(n), lapack_pivots, &lapack_info);
    assert_int_equal(info, lapack_info);
    if (pivots && real_type_of(f->in) == 'd')
        assert_memory_equal(pivots, lapack_pivots, n * sizeof(int));
    for (int64_t i = 0; i < n * n; i++) {
        (i % n > i / n ? l : u)[i] = factors[i];
        l[i] += i % n == i / n;
        assert_true(cabs(l[i]) <= 1.5);
    }
    dense_product(N, N, n, n, n, 1, l, u, 0, product);
    if (pivots)
        zlaswp_(INT(n), a, INT(n), INT(1), INT(n), pivots, INT(1));
    assert_close(f, product, a, n * n, n, what);
}

static void check_getrf(const struct function *f)
{
    const int64_t n = size_for(f);
    const bool pivoting = random_between(0, 3);
    struct operand a = random_output(f->in, (struct layout){FULL, n, n, .solvable = !pivoting}, f->count);
    for (int64_t member = 1; pivoting && member < f->count; member += 2) /* singular */
        memset(member_values(&a.batch, member) + random_between(0, n - 1) * a.pitch, 0, n * sizeof(double complex));
    a.batch.device = device_elements(f->in, a.batch.values, a.batch.total);
    const int64_t stride = f->variant.form == STRIDED ? n + 2 : n;
    struct call call = start_call(f);
    pass(&call, n);
    pass_operand(&call, f, &a);
    const int *pivots = pass_ints(&call, NULL, pivoting * stride * f->count);
    pass_all(&call, f->variant.form == STRIDED, &stride);
    const int *info = pass_ints(&call, NULL, f->count);
    pass_count(&call, f);
    assert_ok(invoke(&call));

    for (int64_t i = 0; i < f->count; i++) {
        const double complex *factors = dense_result(&a, i);
        assert_factors(f, n, dense_member(&a, i), factors,
                       pivoting ? host_copy(pivots + i * stride, n * sizeof(int)) : NULL,
                       *(int *)host_copy(info + i, sizeof(int)), call.summary);
        expect_member(&a, i, factors);
    }
    assert_batch(&a.batch, 0, call.summary);
}

static void lu_factors(void **)
{
    for (int round = 0; round < 6; round++)
        each_function((struct routine){"sgetrf:s dgetrf:d cgetrf:c zgetrf:z", MOST, round ? MOST : LARGE,
                                       .only_hipblas = true, .narrow = true},
                      check_getrf);
}

/* Any matrix whose diagonal dominates serves as the factors, with any pivots. */
static void check_with_factors(const struct function *f)
{
    const bool inverts = is_named(f, "getri");
    const int64_t n = size_for(f), rhs = inverts ? n : size_for(f), stride = f->variant.form == STRIDED ? n + 1 : n;
    const int trans = inverts ? N : random_operation();
    struct operand a = random_input(f->in, (struct layout){FULL, n, n, .solvable = true}, f->count),
                   b = random_output(f->in, matrix_of(n, rhs), f->count);
    int *pivots = host_memory(stride * f->count * sizeof *pivots), info = 7;
    for (int64_t i = 0; i < stride * f->count; i++)
        pivots[i] = (int)random_between(i % stride % n + 1, n);
    const int64_t singular = inverts && f->count > 1 ? random_between(1, n) : 0;
    if (singular)
        member_values(&a.batch, 1)[(singular - 1) * (a.pitch + 1)] = 0;
    a.batch.device = device_elements(f->in, a.batch.values, a.batch.total);
    struct call call = start_call(f);
    pass_all(&call, inverts ? 1 : 3, inverts ? &n : (int64_t[]){trans, n, rhs});
    pass_operand(&call, f, &a);
    pass_ints(&call, pivots, stride * f->count);
    pass_all(&call, f->variant.form == STRIDED, &stride);
    pass_operand(&call, f, &b);
    const int *codes = inverts ? pass_ints(&call, NULL, f->count) : (pass_pointer(&call, &info), NULL);
    pass_count(&call, f);
    assert_ok(invoke(&call));

    for (int64_t i = 0; i < f->count; i++) {
        double complex *want = dense_member(&b, i);
        assert_int_equal(inverts ? *(int *)host_copy(codes + i, sizeof(int)) : info, i == 1 ? singular : 0);
        for (int64_t j = 0; inverts && j < n * n; j++)
            want[j] = j % n == j / n;
        zgetrs_(&"NTC"[trans - N], INT(n), INT(rhs), dense_member(&a, i), INT(n), pivots + i * stride, want, INT(n),
                INT(0), 1);
        expect_member(&b, i, singular && i == 1 ? dense_result(&b, i) : want);
    }
    assert_batch(&b.batch, n, call.summary);
}

static void solves_and_inverses_from_lu(void **)
{
    for (int round = 0; round < 8; round++) {
        each_function(
            (struct routine){"sgetri:s dgetri:d cgetri:c zgetri:z", MOST, round ? 32 : LARGE, false, true, true, "b"},
            check_with_factors);
        if (round < 2)
            each_function((struct routine){"sgetrs:s dgetrs:d cgetrs:c zgetrs:z", MOST, 200, .only_hipblas = true,
                                           .narrow = true},
                          check_with_factors);
    }
}

static void check_geqrf(const struct function *f)
{
    const int64_t m = size_for(f), n = size_for(f), count = m < n ? m : n;
    struct operand a = random_output(f->in, (struct layout){FULL, m, n, .solvable = true}, f->count);
    struct batch tau = random_batch(f->in, count, 1, count, f->count, 77);
    int info = 7;
    struct call call = start_call(f);
    pass_all(&call, 2, (int64_t[]){m, n});
    pass_operand(&call, f, &a);
    pass_members(&call, f->variant, &tau);
    pass_all(&call, f->variant.form == STRIDED, &tau.stride);
    pass_pointer(&call, &info);
    pass_count(&call, f);
    assert_ok(invoke(&call));
    assert_int_equal(info, 0);

    for (int64_t i = 0; i < f->count; i++) {
        double complex *want = dense_member(&a, i);
        zgeqrf_(INT(m), INT(n), want, INT(m), member_values(&tau, i), host_memory(n * sizeof *want), INT(n), &info);
        expect_member(&a, i, want);
    }
    assert_batch(&a.batch, m + n, call.summary);
    assert_batch(&tau, m + n, call.summary);
}

static void check_gels(const struct function *f)
{
    const int64_t m = size_for(f), n = size_for(f), rhs = random_size(40), rows = m > n ? m : n;
    const int trans = random_between(0, 1) ? N : is_complex_type(f->in) ? HIPBLAS_OP_C : HIPBLAS_OP_T;
    struct operand a = random_output(f->in, (struct layout){FULL, m, n, .solvable = true}, f->count),
                   b = random_output(f->in, matrix_of(rows, rhs), f->count);
    int info = 7;
    struct call call = start_call(f);
    pass_all(&call, 4, (int64_t[]){trans, m, n, rhs});
    pass_operand(&call, f, &a);
    pass_operand(&call, f, &b);
    pass_pointer(&call, &info);
    const int *codes = pass_ints(&call, NULL, f->count);
    pass_count(&call, f);
    assert_ok(invoke(&call));

    for (int64_t i = 0; i < f->count; i++) {
        double complex *factors = dense_member(&a, i), *want = dense_member(&b, i);
        assert_int_equal(info | *(int *)host_copy(codes + i, sizeof(int)), 0);
        zgels_(trans == N ? "N" : "C", INT(m), INT(n), INT(rhs), factors, INT(m), want, INT(rows),
               host_memory(2 * (rows + rhs) * sizeof *want), INT(2 * (rows + rhs)), INT(0), 1);
        expect_member(&a, i, factors);
        expect_member(&b, i, want);
    }
    assert_batch(&a.batch, m + n, call.summary);
    assert_batch(&b.batch, m + n, call.summary);
}

static void qr_and_least_squares(void **)
{
    for (int round = 0; round < 3; round++) {
        each_function((struct routine){"sgeqrf:s dgeqrf:d cgeqrf:c zgeqrf:z", MOST, round ? MOST : LARGE,
                                       .only_hipblas = true, .narrow = true},
                      check_geqrf);
        each_function((struct routine){"sgels:s dgels:d cgels:c zgels:z", MOST, round ? MOST : LARGE,
                                       .only_hipblas = true, .narrow = true},
                      check_gels);
    }
}

static void info_names_the_first_bad_argument(void **)
{
    double *a = device_copy(NULL, 64);
    int info = 0, *ints = device_copy(NULL, 64);
    assert_int_equal(hipblasDgetrs(blas, HIPBLAS_OP_N, 2, 1, a, 2, ints, a, 1, &info), HIPBLAS_STATUS_INVALID_VALUE);
    assert_int_equal(info, -8);
    assert_int_equal(hipblasDgetrsStridedBatched(blas, HIPBLAS_OP_N, 2, 1, a, 2, 4, ints, 2, a, 1, 2, &info, 1),
                     HIPBLAS_STATUS_INVALID_VALUE);
    assert_int_equal(info, -10);
    assert_int_equal(hipblasDgeqrfBatched(blas, 2, 2, &a, 2, &a, &info, -1), HIPBLAS_STATUS_INVALID_VALUE);
    assert_int_equal(info, -7);
    assert_int_equal(hipblasDgels(blas, HIPBLAS_OP_C, 2, 2, 1, a, 2, a, 2, &info, ints), HIPBLAS_STATUS_INVALID_VALUE);
    assert_int_equal(info, -1);
}

SUITE(solvers, TEST(lu_factors), TEST(solves_and_inverses_from_lu), TEST(qr_and_least_squares),
      TEST(info_names_the_first_bad_argument));
