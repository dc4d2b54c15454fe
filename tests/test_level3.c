/* Level 3 but gemm and dgmm, against the reference BLAS on dense copies. */
#include "operands.h"

enum { MOST = 70, LARGE = 330, N = HIPBLAS_OP_N };

static struct layout stored_as(int trans, int64_t rows, int64_t cols)
{
    return (struct layout){FULL, trans == N ? rows : cols, .cols = trans == N ? cols : rows};
}

static int random_side(void) { return (int)random_between(rocblas_side_left, rocblas_side_right); }

static void check_symm(const struct function *f)
{
    const int side = random_side();
    const int64_t m = size_for(f), n = size_for(f), order = side == rocblas_side_left ? m : n;
    const struct layout l = {
        FULL, order, order, .uplo = random_fill(), .symmetric = true, .hermitian = is_named(f, "hemm")};
    const double complex alpha = nonzero_scalar(f->in), beta = random_scalar(f->in);
    const struct operand a = random_input(f->in, l, f->count), b = random_input(f->in, stored_as(N, m, n), f->count);
    struct operand c = random_output(f->in, stored_as(N, m, n), f->count);
    if (beta == 0)
        spoil_operand(&c);
    struct call call = start_call(f);
    pass_all(&call, 4, (int64_t[]){side, l.uplo, m, n});
    pass_scalar(&call, f->in, alpha);
    pass_operand(&call, f, &a);
    pass_operand(&call, f, &b);
    pass_scalar(&call, f->in, beta);
    pass_operand(&call, f, &c);
    pass_count(&call, f);
    assert_ok(invoke(&call));

    for (int64_t i = 0; i < f->count; i++) {
        double complex *want = dense_member(&c, i), *as = dense_member(&a, i), *bs = dense_member(&b, i);
        dense_product(N, N, m, n, order, alpha, side == rocblas_side_left ? as : bs,
                      side == rocblas_side_left ? bs : as, beta, want);
        expect_member(&c, i, want);
    }
    assert_batch(&c.batch, order, call.summary);
}

static void symm_and_hemm(void **)
{
    each_function((struct routine){"ssymm:s dsymm:d csymm:c zsymm:z chemm:c zhemm:z", MOST, .large = LARGE},
                  check_symm);
}

static void check_rank_k(const struct function *f)
{
    const bool hermitian = is_named(f, "her"), general = is_named(f, "gemmt"), twice = is_named(f, "2k");
    const bool has_b = general || twice || is_named(f, "kx"), deep = f->most < 0 && random_between(0, 2) == 0;
    const int turned = hermitian ? HIPBLAS_OP_C : HIPBLAS_OP_T, trans_a = general                ? random_operation()
                                                                          : random_between(0, 1) ? N
                                                                                                 : turned;
    const int trans_b = general ? random_operation() : trans_a == N ? turned : N;
    const int64_t n = deep ? 40 : size_for(f), k = deep ? 8500 : size_for(f);
    const char beta_type = (char)(hermitian ? real_type_of(f->scalar) : f->scalar);
    const double complex alpha = nonzero_scalar(f->scalar), beta = random_scalar(beta_type);
    const struct operand a = random_input(f->in, stored_as(trans_a, n, k), f->count);
    const struct operand b = has_b ? random_input(f->in, stored_as(trans_b, k, n), f->count) : a;
    struct operand c =
        random_output(f->out, (struct layout){FULL, n, n, .uplo = random_fill(), .hermitian = hermitian}, f->count);
    if (beta == 0)
        spoil_operand(&c);
    struct call call = start_call(f);
    pass_all(&call, 2 + general, (int64_t[]){c.layout.uplo, trans_a, trans_b});
    pass_all(&call, 2, (int64_t[]){n, k});
    pass_scalar(&call, f->scalar, alpha);
    pass_operand(&call, f, &a);
    if (has_b)
        pass_operand(&call, f, &b);
    pass_scalar(&call, beta_type, beta);
    pass_operand(&call, f, &c);
    pass_count(&call, f);
    pass_type(&call, f, f->compute);
    assert_ok(invoke(&call));

    for (int64_t i = 0; i < f->count; i++) {
        double complex *want = dense_member(&c, i), *as = dense_member(&a, i), *bs = dense_member(&b, i);
        dense_product(trans_a, trans_b, n, n, k, alpha, as, bs, beta, want);
        if (twice)
            dense_product(trans_a, trans_b, n, n, k, hermitian ? conj(alpha) : alpha, bs, as, 1, want);
        for (int64_t j = 0; hermitian && j < n; j++)
            want[j + j * n] = creal(want[j + j * n]);
        expect_member(&c, i, want);
    }
    assert_batch(&c.batch, (deep ? 16 : 2) * k, call.summary); /* a diagonal sums squares, which do not cancel */
}

static void updates_of_rank_k(void **)
{
    each_function(
        (struct routine){
            "ssyrk:s dsyrk:d csyrk:c zsyrk:z cherk:cs zherk:zd ssyr2k:s dsyr2k:d csyr2k:c zsyr2k:z cher2k:c zher2k:z "
            "ssyrkx:s dsyrkx:d csyrkx:c zsyrkx:z cherkx:c zherkx:z",
            MOST, .large = 200},
        check_rank_k);
    each_function((struct routine){"sgemmt:s dgemmt:d cgemmt:c zgemmt:z", MOST, LARGE, .only_rocblas = true},
                  check_rank_k);
    each_function(
        (struct routine){
            "syrk_ex:hshs syrk_ex:hsss syrk_ex:bsbs syrk_ex:sdsd syrk_ex:sddd syrk_ex:dddd herk_ex:cdcz herk_ex:cdzz",
            MOST, 200, .narrow = true, .forms = "p"},
        check_rank_k);
}

static void check_triangular(const struct function *f)
{
    const bool solves = is_named(f, "trsm"), in_place = solves || random_between(0, 1);
    const int side = random_side(), trans = random_operation();
    const int64_t m = size_for(f), n = size_for(f), order = side == rocblas_side_left ? m : n;
    const struct layout l = {FULL, order, order, .uplo = random_fill(), .unit = random_between(0, 1), .solvable = true};
    const double complex alpha = nonzero_scalar(f->in);
    const struct operand a = random_input(f->in, l, f->count);
    struct operand c = random_output(f->in, stored_as(N, m, n), f->count);
    const struct operand b = in_place ? c : random_input(f->in, stored_as(N, m, n), f->count);
    if (!in_place)
        spoil_operand(&c);
    struct call call = start_call(f);
    pass_all(&call, 6,
             (int64_t[]){side, l.uplo, trans, l.unit ? rocblas_diagonal_unit : rocblas_diagonal_non_unit, m, n});
    pass_scalar(&call, f->in, alpha);
    pass_operand(&call, f, &a);
    pass_operand(&call, f, &b);
    if (!solves)
        pass_operand(&call, f, &c);
    pass_count(&call, f);
    pass_all(&call, f->compute ? 2 + (f->variant.form == STRIDED) : 0, (int64_t[]){0, 0, 0});
    pass_type(&call, f, f->compute);
    assert_ok(invoke(&call));

    for (int64_t i = 0; i < f->count; i++) {
        double complex *want = dense_member(&b, i);
        reference_triangular(solves, side, l.uplo, trans, m, n, alpha, dense_member(&a, i), want);
        expect_member(&c, i, want);
    }
    assert_batch(&c.batch, order, call.summary);
}

static void trmm_and_trsm(void **)
{
    for (int round = 0; round < 2; round++)
        each_function(
            (struct routine){"strmm:s dtrmm:d ctrmm:c ztrmm:z strsm:s dtrsm:d ctrsm:c ztrsm:z", MOST, .large = LARGE},
            check_triangular);
    each_function((struct routine){"trsm_ex:ssss trsm_ex:zzzz", MOST, MOST, .narrow = true}, check_triangular);
}

static void a_device_alpha_of_zero_reads_nothing(void **)
{
    assert_ok(rocblas_set_pointer_mode(blas, rocblas_pointer_mode_device));
    for (int round = 0; round < 6; round++) {
        const int m = round / 2 == 1 ? 9 : 150, n = round / 2 == 2 ? 1 : 40;
        struct batch a = random_batch('d', m, m, m, 1, 0), b = random_batch('d', m, n, m, 1, 0);
        const double *zero = blas_scalars('d', &(double complex){0}, 1);
        spoil_batch(&a);
        spoil_batch(&b);
        double *as = member_on_device(&a, 0), *bs = member_on_device(&b, 0);
        assert_ok(round % 2 ? rocblas_dtrsm(blas, rocblas_side_left, random_fill(), random_operation(),
                                            rocblas_diagonal_non_unit, m, n, zero, as, m, bs, m)
                            : rocblas_dtrmm(blas, rocblas_side_left, random_fill(), random_operation(),
                                            rocblas_diagonal_non_unit, m, n, zero, as, m, bs, m, bs, m));
        memset(member_values(&b, 0), 0, (size_t)m * n * sizeof *b.values);
        assert_batch(&b, 0, round % 2 ? "trsm" : "trmm");
    }
}

static void check_trtri(const struct function *f)
{
    const int64_t n = size_for(f);
    const struct layout l = {FULL, n, n, .uplo = random_fill(), .unit = random_between(0, 1), .solvable = true};
    const struct operand a = random_input(f->in, l, f->count);
    struct operand inverse = random_output(f->in, stored_as(N, n, n), f->count);
    spoil_operand(&inverse);
    struct call call = start_call(f);
    pass_all(&call, 3, (int64_t[]){l.uplo, l.unit ? rocblas_diagonal_unit : rocblas_diagonal_non_unit, n});
    pass_operand(&call, f, &a);
    pass_operand(&call, f, &inverse);
    pass_count(&call, f);
    assert_ok(invoke(&call));

    for (int64_t i = 0; i < f->count; i++) {
        double complex *want = host_memory(n * n * sizeof *want);
        for (int64_t j = 0; j < n; j++)
            want[j + j * n] = 1;
        reference_triangular(true, rocblas_side_left, l.uplo, N, n, n, 1, dense_member(&a, i), want);
        expect_member(&inverse, i, want);
    }
    assert_batch(&inverse.batch, n, call.summary);
}

static void triangular_inverses(void **)
{
    each_function((struct routine){"strtri:s dtrtri:d ctrtri:c ztrtri:z", MOST, 400, .narrow = true}, check_trtri);
}

static double complex element_of(int trans, const double complex *x, int64_t m, int64_t n, int64_t i, int64_t j)
{
    return trans == N ? x[i + j * m] : trans == HIPBLAS_OP_T ? x[j + i * n] : conj(x[j + i * n]);
}

static void check_geam(const struct function *f)
{
    const int trans_a = random_operation(), trans_b = random_operation();
    const int64_t m = size_for(f), n = size_for(f);
    const double complex alpha = nonzero_scalar(f->in), beta = random_scalar(f->in);
    struct operand c = random_output(f->in, stored_as(N, m, n), f->count),
                   b = random_input(f->in, stored_as(trans_b, m, n), f->count);
    const struct operand a =
        trans_a == N && random_between(0, 1) ? c : random_input(f->in, stored_as(trans_a, m, n), f->count);
    if (beta == 0)
        spoil_operand(&b);
    struct call call = start_call(f);
    pass_all(&call, 4, (int64_t[]){trans_a, trans_b, m, n});
    pass_scalar(&call, f->in, alpha);
    pass_operand(&call, f, &a);
    pass_scalar(&call, f->in, beta);
    pass_operand(&call, f, &b);
    pass_operand(&call, f, &c);
    pass_count(&call, f);
    assert_ok(invoke(&call));

    for (int64_t member = 0; member < f->count; member++) {
        double complex *want = dense_member(&c, member), *as = dense_member(&a, member), *bs = dense_member(&b, member);
        for (int64_t i = 0; i < m * n; i++)
            want[i] = alpha * element_of(trans_a, as, m, n, i % m, i / m) +
                      (beta == 0 ? 0 : beta * element_of(trans_b, bs, m, n, i % m, i / m));
        expect_member(&c, member, want);
    }
    assert_batch(&c.batch, 2, call.summary);
}

static void sums_of_matrices(void **)
{
    each_function((struct routine){"sgeam:s dgeam:d cgeam:c zgeam:z", 150, .large = 700}, check_geam);
}

static void check_tropical(const struct function *f)
{
    const int trans_a = (int)random_between(N, HIPBLAS_OP_T), trans_b = (int)random_between(N, HIPBLAS_OP_T),
              sums = (int)random_between(0, 1);
    const int64_t m = size_for(f), n = size_for(f), k = size_for(f);
    const double alpha = creal(random_scalar(f->in)), beta = creal(random_scalar(f->in));
    const struct operand a = random_input(f->in, stored_as(trans_a, m, k), 1),
                         b = random_input(f->in, stored_as(trans_b, k, n), 1);
    const struct operand c = random_input(f->in, stored_as(N, m, n), 1);
    struct operand d = random_output(f->in, stored_as(N, m, n), 1);
    struct call call = start_call(f);
    pass_all(&call, 5, (int64_t[]){trans_a, trans_b, m, n, k});
    pass_scalar(&call, f->in, alpha);
    pass_operand(&call, f, &a);
    pass_operand(&call, f, &b);
    pass_scalar(&call, f->in, beta);
    pass_operand(&call, f, &c);
    pass_operand(&call, f, &d);
    pass_type(&call, f, f->compute);
    pass(&call, sums);
    assert_ok(invoke(&call));

    double complex *want = dense_member(&c, 0), *as = dense_member(&a, 0), *bs = dense_member(&b, 0);
    for (int64_t i = 0; i < m * n; i++) {
        double result = beta * creal(want[i]);
        for (int64_t p = 0; p < k; p++) {
            const double x = alpha * creal(element_of(trans_a, as, m, k, i % m, p)),
                         y = alpha * creal(element_of(trans_b, bs, k, n, p, i / m));
            result = sums ? result + fmin(x, y) : fmin(result, x + y);
        }
        want[i] = result;
    }
    expect_member(&d, 0, want);
    assert_batch(&d.batch, 2 * k, call.summary);
}

static void min_plus_products(void **)
{
    for (int round = 0; round < 5; round++)
        each_function(
            (struct routine){"geam_ex:hhhh geam_ex:ssss geam_ex:dddd", MOST, 100, true, .narrow = true, .forms = "p"},
            check_tropical);
}

SUITE(level3, TEST(symm_and_hemm), TEST(updates_of_rank_k), TEST(trmm_and_trsm),
      TEST(a_device_alpha_of_zero_reads_nothing), TEST(triangular_inverses), TEST(sums_of_matrices),
      TEST(min_plus_products));
