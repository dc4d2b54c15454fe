/* Dense operands, calls by name, and the reference BLAS. */
#include "support.h"

#include <ctype.h>
#include <dlfcn.h>

int variant_count(const char *types) { return 12 * (int)strlen(types); }

struct variant variant_at(const char *types, int number)
{
    const int count = (int)strlen(types), rest = number / count;
    return (struct variant){rest / 3 % 2, rest / 6 % 2, rest % 3, types[number % count]};
}

double complex *member_values(const struct batch *b, int64_t member)
{
    return b->values + b->lead + member * b->stride;
}

void *member_on_device(const struct batch *b, int64_t member)
{
    return b->device + (b->lead + member * b->stride) * size_of(b->type);
}

static void set_elements(struct batch *b, bool spoiled)
{
    for (int64_t member = 0; member < b->count; member++)
        for (int64_t j = 0; j < b->cols; j++)
            for (int64_t i = 0; i < b->rows; i++)
                member_values(b, member)[i + j * b->ld] = spoiled ? NAN : random_value(b->type);
    b->device = device_elements(b->type, b->values, b->total);
}

/* Half of the batches start on 16-byte boundaries. The allocation ends with the last element, for the sanitizers. */
struct batch random_batch(char type, int64_t rows, int64_t cols, int64_t ld, int64_t count, double complex padding)
{
    const bool aligned = random_between(0, 1);
    struct batch b = {type, rows, cols, ld, .count = count, .lead = aligned ? 8 : random_between(1, 7)};
    b.stride = aligned ? (ld * cols + 7) / 8 * 8 : ld * cols + random_between(0, 3);
    b.total = b.lead + (rows && cols && count ? (count - 1) * b.stride + (cols - 1) * ld + rows : 0);
    b.values = host_memory((b.lead + count * b.stride) * sizeof *b.values);
    for (size_t i = 0; i < b.total; i++)
        b.values[i] = padding;
    set_elements(&b, false);
    return b;
}

void spoil_batch(struct batch *b) { set_elements(b, true); }

void assert_batch(const struct batch *b, int64_t terms, const char *what)
{
    const double complex *got = fetch_elements(b->type, b->device, b->total);
    const double in_sums = 16 * roundoff_of(size_of(b->type) == 2 ? 's' : b->type) * (double)(terms + 1);
    for (size_t i = 0; i < b->total; i++) {
        const double complex want = b->values[i];
        if (got[i] == want || (isnan(cabs(got[i])) && isnan(cabs(want))))
            continue;
        if (!(cabs(got[i] - want) <= roundoff_of(b->type) * cabs(want) + in_sums))
            fail_msg("%s: element %ld is %g%+gi, not %g%+gi", what, (long)(i - b->lead), creal(got[i]), cimag(got[i]),
                     creal(want), cimag(want));
    }
}

struct call blas_call(struct variant v, const char *routine)
{
    char name[32];
    snprintf(name, sizeof name, "%c%s", v.type, routine);
    return named_call(v, name);
}

struct call named_call(struct variant v, const char *name)
{
    static const char *const forms[] = {"", "_batched", "_strided_batched"};
    const int head = (int)(strstr(name, "_ex") ? strstr(name, "_ex") - name : (ptrdiff_t)strlen(name));
    struct call call = {0};
    char stem[64], *to = call.name + sprintf(call.name, v.is_hipblas ? "hipblas" : "rocblas");
    snprintf(stem, sizeof stem, "_%.*s%s%s", head, name, forms[v.form], name + head);
    for (const char *from = stem; *from; from++)
        *to++ = (char)(v.is_hipblas && *from == '_' ? toupper(*++from) : *from);
    snprintf(to, 4, "%s", v.wide ? "_64" : "");
    snprintf(call.summary, sizeof call.summary, "%s", call.name);
    pass_pointer(&call, blas);
    return call;
}

void pass_pointer(struct call *call, const void *pointer) { call->arguments[call->count++] = (intptr_t)pointer; }

void pass(struct call *call, int64_t argument)
{
    const size_t used = strlen(call->summary);
    snprintf(call->summary + used, sizeof call->summary - used, " %ld", (long)argument);
    call->arguments[call->count++] = argument;
}

void pass_all(struct call *call, int count, const int64_t *arguments)
{
    for (int i = 0; i < count; i++)
        pass(call, arguments[i]);
}

void pass_members(struct call *call, struct variant v, const struct batch *b)
{
    void **table = host_memory(b->count * sizeof *table);
    for (int64_t member = 0; member < b->count; member++)
        table[member] = member_on_device(b, member);
    pass_pointer(call, v.form == BATCHED ? device_copy(table, b->count * sizeof *table) : member_on_device(b, 0));
}

void pass_batch(struct call *call, struct variant v, const struct batch *b, int64_t ld_or_inc)
{
    pass_members(call, v, b);
    pass(call, ld_or_inc);
    if (v.form == STRIDED)
        pass(call, b->stride);
}

/* On x86-64 and AArch64 Linux, an int takes the place of an int64_t, and spare arguments do no harm. */
#define FOUR_TYPES int64_t, int64_t, int64_t, int64_t
#define FOUR(i) a[i], a[(i) + 1], a[(i) + 2], a[(i) + 3]

int invoke(const struct call *call)
{
    int (*function)(FOUR_TYPES, FOUR_TYPES, FOUR_TYPES, FOUR_TYPES, FOUR_TYPES, FOUR_TYPES, FOUR_TYPES, FOUR_TYPES) =
        NULL;
    const int64_t *a = call->arguments;
    *(void **)&function = dlsym(RTLD_DEFAULT, call->name);
    if (!function) {
        fail_msg("%s is not exported", call->name);
        return -1;
    }
    const char *trace = getenv("OUTCROP_TEST_TRACE"); /* a file descriptor */
    if (trace)
        dprintf((int)strtol(trace, NULL, 10), "%s\n", call->name);
    return function(FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16), FOUR(20), FOUR(24), FOUR(28));
}

void zgemm_(const char *, const char *, const int *, const int *, const int *, const void *, const void *, const int *,
            const void *, const int *, const void *, void *, const int *, size_t, size_t);
void zgeru_(const int *, const int *, const void *, const void *, const int *, const void *, const int *, void *,
            const int *);
void zgerc_(const int *, const int *, const void *, const void *, const int *, const void *, const int *, void *,
            const int *);

typedef void triangular_routine(const char *, const char *, const char *, const char *, const int *, const int *,
                                const void *, const void *, const int *, void *, const int *, size_t, size_t, size_t,
                                size_t);
triangular_routine ztrmm_, ztrsm_;

#define INT(x) (&(int){(int)(x)})
#define LD(x) INT((x) > 0 ? (x) : 1)

void reference_gemm(int trans_a, int trans_b, int64_t m, int64_t n, int64_t k, double complex alpha,
                    const double complex *a, int64_t lda, const double complex *b, int64_t ldb, double complex beta,
                    double complex *c, int64_t ldc)
{
    static const char letters[] = "NTC";
    zgemm_(&letters[trans_a - HIPBLAS_OP_N], &letters[trans_b - HIPBLAS_OP_N], INT(m), INT(n), INT(k), &alpha, a,
           LD(lda), b, LD(ldb), &beta, c, LD(ldc), 1, 1);
}

void reference_triangular(bool solves, int side, int uplo, int trans, int64_t m, int64_t n, double complex alpha,
                          const double complex *a, double complex *b)
{
    const bool left = side == rocblas_side_left;
    (solves ? ztrsm_ : ztrmm_)(left ? "L" : "R", uplo == rocblas_fill_lower ? "L" : "U", &"NTC"[trans - HIPBLAS_OP_N],
                               "N", INT(m), INT(n), &alpha, a, INT(left ? m : n), b, INT(m), 1, 1, 1, 1);
}

void reference_ger(bool conjugate, int64_t m, int64_t n, double complex alpha, const double complex *x, int64_t incx,
                   const double complex *y, int64_t incy, double complex *a, int64_t lda)
{
    (conjugate ? zgerc_ : zgeru_)(INT(m), INT(n), &alpha, x, INT(incx), y, INT(incy), a, INT(lda));
}
