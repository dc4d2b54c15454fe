/* Every level 1 function, against sums in double precision and the reference BLAS. */
#include "operands.h"

#include <float.h>

enum { MOST = 300, LARGE = 90000 };

static struct layout vector_of(int64_t n, bool forward) { return (struct layout){VECTOR, n, .forward = forward}; }

static void check_scaling(const struct function *f)
{
    const bool scal = is_named(f, "scal"), copy = is_named(f, "copy");
    const int64_t n = size_for(f);
    const double complex alpha = copy ? 1 : nonzero_scalar(f->scalar);
    const struct operand x = random_input(f->in, vector_of(n, false), f->count);
    struct operand y = random_output(f->in, vector_of(n, scal), f->count);
    if (copy)
        spoil_operand(&y);
    struct call call = start_call(f);
    pass(&call, n);
    if (!copy) {
        pass_scalar(&call, f->scalar, alpha);
        pass_type(&call, f, f->scalar);
    }
    if (!scal)
        pass_operand(&call, f, &x);
    pass_operand(&call, f, &y);
    pass_count(&call, f);
    pass_type(&call, f, f->compute);
    assert_ok(invoke(&call));

    for (int64_t member = 0; member < f->count; member++) {
        double complex *want = dense_member(&y, member), one = 1;
        dense_product(HIPBLAS_OP_N, HIPBLAS_OP_N, n, 1, 1, alpha, dense_member(scal ? &y : &x, member), &one,
                      !scal && !copy, want);
        expect_member(&y, member, want);
    }
    assert_batch(&y.batch, 1, call.summary);
}

static void scal_copy_and_axpy(void **)
{
    each_function(
        (struct routine){"sscal:s dscal:d cscal:c zscal:z csscal:cs zdscal:zd scopy:s dcopy:d ccopy:c zcopy:z "
                         "haxpy:h saxpy:s daxpy:d caxpy:c zaxpy:z scal_ex:hhhh scal_ex:hshs scal_ex:bbbs scal_ex:zdzz "
                         "axpy_ex:hhhs axpy_ex:bsbs axpy_ex:cccc",
                         MOST, .large = LARGE},
        check_scaling);
}

static double complex reduced(const struct function *f, int64_t n, const double complex *x, const double complex *y)
{
    double complex sum = 0;
    int64_t best = 0;
    for (int64_t i = 0; i < n; i++) {
        const double size = fabs(creal(x[i])) + fabs(cimag(x[i])), record = fabs(creal(x[best])) + fabs(cimag(x[best]));
        sum += is_named(f, "asum")   ? size
               : is_named(f, "nrm2") ? x[i] * conj(x[i])
                                     : (is_named(f, "dotc") ? conj(x[i]) : x[i]) * y[i];
        best = (is_named(f, "amax") ? size > record : size < record) ? i : best;
    }
    return f->name[0] == 'i' ? (double)(best + 1) : is_named(f, "nrm2") ? sqrt(creal(sum)) : sum;
}

/* For the indices, numbers are coarse, so that magnitudes are exact, and often equal. */
static void check_reduction(const struct function *f)
{
    const bool dot = is_named(f, "dot"), index = f->name[0] == 'i';
    const int64_t n = size_for(f);
    struct operand x = random_input(f->in, vector_of(n, !dot), f->count);
    const struct operand y = random_input(f->in, vector_of(n, false), f->count);
    for (size_t i = 0; index && i < x.batch.total; i++)
        x.batch.values[i] = round(creal(x.batch.values[i]) * (double)n) + I * round(cimag(x.batch.values[i]) * 8);
    x.batch.device = device_elements(f->in, x.batch.values, x.batch.total);

    const char type = (char)(!index ? f->out : f->variant.wide ? 'l' : 'w');
    double complex *results = host_memory(f->count * sizeof *results);
    const void *place = blas_scalars(type, results, f->count);
    struct call call = start_call(f);
    pass(&call, n);
    pass_operand(&call, f, &x);
    if (dot)
        pass_operand(&call, f, &y);
    pass_count(&call, f);
    pass_pointer(&call, place);
    pass_type(&call, f, f->out);
    pass_type(&call, f, f->compute);
    assert_ok(invoke(&call));

    results = fetch_elements(type, place, f->count);
    for (int64_t member = 0; member < f->count; member++) {
        const double complex want = reduced(f, n, dense_member(&x, member), dense_member(&y, member));
        const double in_sums =
            8 * fmin(roundoff_of(f->out), 0x1p-24) * sqrt((double)n) * (cabs(want) + sqrt((double)n));
        if (!(cabs(results[member] - want) <= (index ? 0 : roundoff_of(f->out) * cabs(want) + in_sums)))
            fail_msg("%s: member %ld gave %g, not %g", call.summary, (long)member, creal(results[member]), creal(want));
    }
}

static void dots_norms_and_indices(void **)
{
    each_function(
        (struct routine){
            "hdot:h bfdot:b sdot:s ddot:d cdotu:c zdotu:z cdotc:c zdotc:z dot_ex:hhhs dot_ex:ssdd dotc_ex:cccc "
            "sasum:s dasum:d scasum:css dzasum:zdd snrm2:s dnrm2:d scnrm2:css dznrm2:zdd nrm2_ex:bbbs nrm2_ex:zddd "
            "isamax:s idamax:d icamax:c izamax:z isamin:s idamin:d icamin:c izamin:z",
            MOST, .large = LARGE},
        check_reduction);
}

static void norms_cover_the_whole_range(void **)
{
    static const struct {
        char type;
        double value;
    } cases[] = {{'s', 1e20},  {'s', 1e-30},  {'s', 0x1p-149},  {'s', 0x1p119},
                 {'d', 1e200}, {'d', 1e-200}, {'d', 0x1p-1074}, {'d', INFINITY}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        for (int64_t n = 1; n <= 65536; n *= 256) {
            double complex *values = host_memory(n * sizeof *values), result = 0;
            for (int64_t j = 0; j < n; j++)
                values[j] = cases[i].value;
            const void *place = blas_scalars(cases[i].type, &result, 1), *x = device_elements(cases[i].type, values, n);
            assert_ok(cases[i].type == 's' ? rocblas_snrm2(blas, (int)n, x, 1, (float *)place)
                                           : rocblas_dnrm2(blas, (int)n, x, 1, (double *)place));
            const double got = creal(*fetch_elements(cases[i].type, place, 1)), want = cases[i].value * sqrt((double)n);
            if (got != want && !(fabs(got / want - 1) < 1e-4))
                fail_msg("the norm of %ld times %g is %g", (long)n, cases[i].value, got);
        }
    }
}

/* `each` numbers for every member, in the place that the pointer mode names. */
static const char *pass_numbers(struct call *call, const struct function *f, char type, const double complex *values,
                                int each)
{
    const char *all = blas_scalars(type, values, each * f->count), **table = host_memory(f->count * sizeof *table);
    rocblas_pointer_mode mode = rocblas_pointer_mode_host;
    assert_ok(rocblas_get_pointer_mode(blas, &mode));
    for (int64_t member = 0; member < f->count; member++)
        table[member] = all + member * each * size_of(type);
    pass_pointer(call, f->variant.form != BATCHED ? all : mode ? device_copy(table, f->count * sizeof *table) : table);
    if (f->variant.form == STRIDED)
        pass(call, each);
    return all;
}

void drotm_(const int *, double *, const int *, double *, const int *, const double *);
void drotmg_(double *, double *, double *, const double *, double *);
void drotg_(double *, double *, double *, double *);
void zrotg_(double complex *, double complex *, double *, double complex *);

static void check_rotation(const struct function *f)
{
    const bool swap = is_named(f, "swap"), modified = is_named(f, "rotm");
    const int64_t n = size_for(f);
    struct operand x = random_output(f->in, vector_of(n, false), f->count),
                   y = random_output(f->in, vector_of(n, false), f->count);
    const double complex c = swap ? 0 : random_value(real_type_of(f->scalar)), s = swap ? 1 : random_value(f->scalar);
    double complex *params = host_memory(5 * f->count * sizeof *params);
    for (int64_t i = 0; i < 5 * f->count; i++)
        params[i] = i % 5 ? random_value(f->in) : (double)random_between(f->count > 1 ? -2 : -1, 1);
    struct call call = start_call(f);
    pass(&call, n);
    pass_operand(&call, f, &x);
    pass_operand(&call, f, &y);
    if (modified) {
        pass_numbers(&call, f, f->in, params, 5);
    } else if (!swap) {
        pass_scalar(&call, real_type_of(f->scalar), c);
        pass_scalar(&call, f->scalar, s);
        pass_type(&call, f, f->scalar);
    }
    pass_count(&call, f);
    pass_type(&call, f, f->compute);
    assert_ok(invoke(&call));

    for (int64_t member = 0; member < f->count; member++) {
        double complex *xs = dense_member(&x, member), *ys = dense_member(&y, member);
        double param[5];
        for (int i = 0; i < 5; i++)
            param[i] = creal(params[5 * member + i]);
        if (modified)
            drotm_(&(int){(int)n}, (double *)xs, &(int){2}, (double *)ys, &(int){2}, param);
        for (int64_t i = 0; !modified && i < n; i++) {
            const double complex old = xs[i];
            xs[i] = c * old + s * ys[i];
            ys[i] = swap ? old : c * ys[i] - conj(s) * old;
        }
        expect_member(&x, member, xs);
        expect_member(&y, member, ys);
    }
    assert_batch(&x.batch, 2, call.summary);
    assert_batch(&y.batch, 2, call.summary);
}

static void swaps_and_rotations(void **)
{
    each_function(
        (struct routine){
            "sswap:s dswap:d cswap:c zswap:z srot:s drot:d crot:c zrot:z csrot:cs zdrot:zd srotm:s drotm:d "
            "rot_ex:hhhs rot_ex:bbbs rot_ex:cscc rot_ex:zzzz",
            MOST, .large = LARGE},
        check_rotation);
}

static void make_rotation(const struct function *f, double complex *a, double complex *b, double complex *c,
                          double complex *s, double complex *param)
{
    double numbers[5] = {0};
    if (is_named(f, "rotmg"))
        drotmg_((double *)a, (double *)b, (double *)c, (double *)s, numbers);
    else if (is_complex_type(f->in))
        zrotg_(a, b, (double *)c, s);
    else
        drotg_((double *)a, (double *)b, (double *)c, (double *)s);
    for (int i = 0; i < 5; i++)
        param[i] = numbers[i];
}

static void check_making(const struct function *f)
{
    const int arguments = is_named(f, "rotmg") ? 5 : 4;
    double complex *values[5];
    const char *places[5];
    struct call call = start_call(f);
    for (int i = 0; i < 5; i++) {
        const char type = (char)(i == 2 ? real_type_of(f->in) : f->in);
        values[i] = host_memory(5 * f->count * sizeof **values);
        for (int64_t member = 0; i < 4 && member < f->count; member++)
            values[i][member] = arguments == 5 && i < 2 ? cabs(random_value(type)) * (member % 3 == i + 1 ? 0x1p-25 : 1)
                                                        : random_value(type);
        places[i] = i < arguments ? pass_numbers(&call, f, type, values[i], i == 4 ? 5 : 1) : NULL;
    }
    pass_count(&call, f);
    assert_ok(invoke(&call));

    for (int64_t i = 0; i < f->count; i++)
        make_rotation(f, values[0] + i, values[1] + i, values[2] + i, values[3] + i, values[4] + 5 * i);
    for (int i = 0; i < arguments; i++) {
        const int64_t count = f->count * (i == 4 ? 5 : 1);
        const double complex *got = fetch_elements((char)(i == 2 ? real_type_of(f->in) : f->in), places[i], count);
        for (int64_t j = 0; j < count; j++)
            if (!(cabs(got[j] - values[i][j]) <=
                  (16 * roundoff_of(f->in) + 1e-8 * (arguments == 5)) * cabs(values[i][j])))
                fail_msg("%s: number %ld of argument %d is %g, not %g", call.summary, (long)j, i, creal(got[j]),
                         creal(values[i][j]));
    }
}

static void making_rotations(void **)
{
    each_function((struct routine){"srotg:s drotg:d crotg:c zrotg:z srotmg:s drotmg:d", 1, .large = 1}, check_making);
}

SUITE(level1, TEST(scal_copy_and_axpy), TEST(dots_norms_and_indices), TEST(norms_cover_the_whole_range),
      TEST(swaps_and_rotations), TEST(making_rotations));
