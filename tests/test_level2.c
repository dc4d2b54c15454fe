/* Every level 2 function but ger, against the reference BLAS on dense copies. */
#include "operands.h"

enum { MOST = 150, LARGE = 900 };

/* From the two letters after the precision, such as the "hb" of zhbmv. */
static struct layout layout_for(const struct function *f, int64_t m, int64_t n)
{
    const char *kind = is_named(f, "gemv") ? "ge" : f->name + 1;
    struct layout l = {kind[1] == 'b' ? BAND : kind[1] == 'p' ? PACKED : FULL, kind[0] == 'g' ? m : n, .cols = n};
    l.uplo = kind[0] == 'g' ? 0 : random_fill();
    l.below = l.uplo == rocblas_fill_upper ? 0 : random_size(m + 1) - 1;
    l.above = l.uplo == rocblas_fill_lower ? 0 : random_size(n + 1) - 1;
    l.symmetric = kind[0] == 's';
    l.hermitian = kind[0] == 'h';
    l.unit = kind[0] == 't' && random_between(0, 1);
    l.solvable = kind[0] == 't';
    return l;
}

/* Now and then, each member gets its own. */
static const double complex *pass_scalars(struct call *call, const struct function *f, bool is_beta)
{
    rocblas_pointer_mode mode = rocblas_pointer_mode_host;
    assert_ok(rocblas_get_pointer_mode(blas, &mode));
    const bool own = mode == rocblas_pointer_mode_device && random_between(0, 1);
    double complex *values = host_memory(f->count * sizeof *values);
    for (int64_t member = 0; member < f->count; member++)
        values[member] = member && !own      ? values[0]
                         : is_beta || member ? random_scalar(f->scalar)
                                             : nonzero_scalar(f->scalar);
    assert_ok((is_beta ? hipblasSetBatchBetaStride : hipblasSetBatchAlphaStride)(blas, own));
    pass_pointer(call, blas_scalars(f->scalar, values, f->count));
    return values;
}

static void check_matvec(const struct function *f)
{
    const bool long_and_thin = f->most < 0 && is_named(f, "gemv") && random_between(0, 1), tall = random_between(0, 1);
    const struct layout l =
        long_and_thin ? layout_for(f, tall ? 40000 : 9, tall ? 9 : 40000) : layout_for(f, size_for(f), size_for(f));
    const int trans = l.uplo ? HIPBLAS_OP_N : random_operation();
    const int64_t outputs = trans == HIPBLAS_OP_N ? l.rows : l.cols, terms = l.rows + l.cols - outputs;
    const struct operand a = random_input(f->in, l, f->count),
                         x = random_input(f->in, (struct layout){VECTOR, .rows = terms}, f->count);
    struct operand y = random_output(f->out, (struct layout){VECTOR, .rows = outputs}, f->count);
    struct call call = start_call(f);
    pass(&call, l.uplo ? l.uplo : trans);
    if (!l.uplo)
        pass(&call, l.rows);
    pass(&call, l.cols);
    if (l.storage == BAND && l.uplo != rocblas_fill_upper)
        pass(&call, l.below);
    if (l.storage == BAND && l.uplo != rocblas_fill_lower)
        pass(&call, l.above);
    const double complex *alpha = pass_scalars(&call, f, false);
    pass_operand(&call, f, &a);
    pass_operand(&call, f, &x);
    const double complex *beta = pass_scalars(&call, f, true);
    if (f->count == 1 && *beta == 0)
        spoil_operand(&y);
    pass_operand(&call, f, &y);
    pass_count(&call, f);
    assert_ok(invoke(&call));

    for (int64_t i = 0; i < f->count; i++) {
        double complex *want = dense_member(&y, i);
        dense_product(trans, HIPBLAS_OP_N, outputs, 1, terms, alpha[i], dense_member(&a, i), dense_member(&x, i),
                      beta[i], want);
        expect_member(&y, i, want);
    }
    assert_batch(&y.batch, terms, call.summary);
}

static void matrix_times_vector(void **)
{
    each_function(
        (struct routine){
            "sgemv:s dgemv:d cgemv:c zgemv:z sgbmv:s dgbmv:d cgbmv:c zgbmv:z ssymv:s dsymv:d csymv:c zsymv:z "
            "chemv:c zhemv:z ssbmv:s dsbmv:d chbmv:c zhbmv:z sspmv:s dspmv:d chpmv:c zhpmv:z",
            MOST, .large = LARGE},
        check_matvec);
    each_function((struct routine){"hshgemv:hsh hssgemv:hss tstgemv:bsb tssgemv:bss", MOST, LARGE, .only_rocblas = true,
                                   .forms = "bs"},
                  check_matvec);
}

static void check_triangular(const struct function *f)
{
    const int64_t n = size_for(f);
    const struct layout l = layout_for(f, n, n);
    const int trans = random_operation();
    const struct operand a = random_input(f->in, l, f->count);
    struct operand x = random_output(f->in, (struct layout){VECTOR, .rows = n}, f->count);
    struct call call = start_call(f);
    pass(&call, l.uplo);
    pass(&call, trans);
    pass(&call, l.unit ? rocblas_diagonal_unit : rocblas_diagonal_non_unit);
    pass(&call, n);
    if (l.storage == BAND)
        pass(&call, l.below + l.above);
    pass_operand(&call, f, &a);
    pass_operand(&call, f, &x);
    pass_count(&call, f);
    assert_ok(invoke(&call));

    for (int64_t i = 0; i < f->count; i++) {
        double complex *want = dense_member(&x, i);
        reference_triangular(is_named(f, "sv"), rocblas_side_left, l.uplo, trans, n, 1, 1, dense_member(&a, i), want);
        expect_member(&x, i, want);
    }
    assert_batch(&x.batch, n, call.summary);
}

static void triangle_and_vector(void **)
{
    each_function(
        (struct routine){
            "strmv:s dtrmv:d ctrmv:c ztrmv:z stbmv:s dtbmv:d ctbmv:c ztbmv:z stpmv:s dtpmv:d ctpmv:c ztpmv:z "
            "strsv:s dtrsv:d ctrsv:c ztrsv:z stbsv:s dtbsv:d ctbsv:c ztbsv:z stpsv:s dtpsv:d ctpsv:c ztpsv:z",
            MOST, .large = LARGE},
        check_triangular);
}

static void check_update(const struct function *f)
{
    const int64_t n = size_for(f);
    const struct layout l = layout_for(f, n, n), vector = {VECTOR, .rows = n};
    const bool twice = is_named(f, "2");
    const struct operand x = random_input(f->in, vector, f->count),
                         y = twice ? random_input(f->in, vector, f->count) : x;
    struct operand a = random_output(f->in, l, f->count);
    struct call call = start_call(f);
    pass(&call, l.uplo);
    pass(&call, n);
    const double complex *alpha = pass_scalars(&call, f, false);
    pass_operand(&call, f, &x);
    if (twice)
        pass_operand(&call, f, &y);
    pass_operand(&call, f, &a);
    pass_count(&call, f);
    assert_ok(invoke(&call));

    for (int64_t i = 0; i < f->count; i++) {
        double complex *want = dense_member(&a, i), *xs = dense_member(&x, i), *ys = dense_member(&y, i);
        reference_ger(l.hermitian, n, n, alpha[i], xs, 1, ys, 1, want, n);
        reference_ger(l.hermitian, n, n, !twice ? 0 : l.hermitian ? conj(alpha[i]) : alpha[i], ys, 1, xs, 1, want, n);
        if (alpha[i] != 0)
            expect_member(&a, i, want);
    }
    assert_batch(&a.batch, 2, call.summary);
}

static void updates_of_a_triangle(void **)
{
    each_function(
        (struct routine){"ssyr:s dsyr:d csyr:c zsyr:z cher:cs zher:zd sspr:s dspr:d cspr:c zspr:z chpr:cs zhpr:zd "
                         "ssyr2:s dsyr2:d csyr2:c zsyr2:z cher2:c zher2:z sspr2:s dspr2:d chpr2:c zhpr2:z",
                         MOST, .large = 400},
        check_update);
}

static void members_with_their_own_alpha(void **)
{
    const double complex alphas[] = {2, 99, 0, 99, 3}, ones[] = {1, 1, 1, 1, 1, 1};
    const double *alpha = device_elements('d', alphas, 5), *x = device_elements('d', ones, 6);
    double *y = device_elements('d', ones, 6);
    assert_ok(rocblas_set_pointer_mode(blas, rocblas_pointer_mode_device));
    assert_ok(rocblas_set_batch_alpha_stride(blas, 2));
    assert_ok(rocblas_daxpy_strided_batched(blas, 2, alpha, x, 1, 2, y, 1, 2, 3));
    assert_ok(rocblas_dger_strided_batched(blas, 2, 1, alpha, x, 1, 2, x, 1, 2, y, 2, 2, 3));
    assert_ok(rocblas_dscal_strided_batched(blas, 1, alpha, y, 1, 2, 3));
    assert_memory_equal(host_copy(y, 6 * sizeof *y), ((double[]){10, 5, 0, 1, 21, 7}), 6 * sizeof *y);
}

SUITE(level2, TEST(matrix_times_vector), TEST(triangle_and_vector), TEST(updates_of_a_triangle),
      TEST(members_with_their_own_alpha));
