/* What the tests share: seeded random numbers, operands with a copy on the host, and calls by name. */
#ifndef OUTCROP_TESTS_SUPPORT_H
#define OUTCROP_TESTS_SUPPORT_H

// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on

#include <complex.h>
#include <hipblas/hipblas.h>
#include <hipsparse/hipsparse.h>
#include <math.h>
#include <rocblas/rocblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define assert_ok(call) assert_int_equal(call, 0)

/* Each file of tests defines one of these for main.c. */
struct suite {
    const char *name;
    const struct CMUnitTest *tests;
    size_t count;
};
#define SUITE(name, ...)                                                                                               \
    static const struct CMUnitTest name##_tests[] = {__VA_ARGS__};                                                     \
    const struct suite name##_suite = {#name, name##_tests, COUNT(name##_tests)}

/* Each test starts with a fresh seed, and with handles in host mode on a stream of their own. */
#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)
int set_up(void **state);
int tear_down(void **state);
extern rocblas_handle blas;
extern hipsparseHandle_t sparse;
extern hipStream_t stream;

bool on_cpu(void);

/* ---- Numbers. A type is its BLAS letter; b is bfloat16, and i, w and l are integers of 8, 32 and 64 bits. ---- */

int64_t random_between(int64_t least, int64_t most);
int64_t random_size(int64_t most); /* from 1, small ones as likely as large ones */
double complex random_value(char type);
double complex random_scalar(char type); /* often 0 or 1 */

bool is_complex_type(char type);
bool is_integer_type(char type);
char real_type_of(char type);
size_t size_of(char type);
double roundoff_of(char type);

/* ---- Memory, all of which tear_down or forget_memory frees ---- */

void *host_memory(size_t size); /* zeroed */
void *device_copy(const void *host, size_t size);
void *host_copy(const void *device, size_t size); /* once the stream is done */
void forget_memory(void);

void *to_elements(char type, const double complex *values, size_t count);
void *device_elements(char type, const double complex *values, size_t count);
double complex *fetch_elements(char type, const void *device, size_t count);

/* In the place that the BLAS handle's pointer mode names. */
const void *blas_scalars(char type, const double complex *values, size_t count);

/* ---- Calls ---- */

enum form { PLAIN, BATCHED, STRIDED };

struct variant {
    bool is_hipblas, wide;
    enum form form;
    char type;
};

/* The variants of a routine with these types are numbered from 0 to variant_count - 1. */
int variant_count(const char *types);
struct variant variant_at(const char *types, int number);

/* Matrices with padding around them. A vector is one row, with |inc| for its leading dimension. */
struct batch {
    char type;
    int64_t rows, cols, ld, stride, count;
    size_t lead, total;     /* elements before the first member, and in all */
    double complex *values; /* what the device should hold */
    char *device;
};

/* `padding` fills all that is not an element. */
struct batch random_batch(char type, int64_t rows, int64_t cols, int64_t ld, int64_t count, double complex padding);
void spoil_batch(struct batch *b); /* makes the elements NaN */
double complex *member_values(const struct batch *b, int64_t member);
void *member_on_device(const struct batch *b, int64_t member);

/* Fails unless the device agrees with `values`, for sums of `terms` products of numbers up to about 1. */
void assert_batch(const struct batch *b, int64_t terms, const char *what);

/* Every argument of every routine is an integer or a pointer, so one call serves them all. */
struct call {
    char name[64], summary[256];
    int64_t arguments[32];
    int count;
};

/* `routine` is as rocBLAS spells it, without the type; the handle is the first argument. */
struct call blas_call(struct variant v, const char *routine);
struct call named_call(struct variant v, const char *name); /* with its precision */
void pass(struct call *call, int64_t argument);
void pass_all(struct call *call, int count, const int64_t *arguments);
void pass_members(struct call *call, struct variant v, const struct batch *b);
void pass_pointer(struct call *call, const void *pointer);
void pass_batch(struct call *call, struct variant v, const struct batch *b, int64_t ld_or_inc);
int invoke(const struct call *call);

/* ---- The reference BLAS, in double complex for every type ---- */

void reference_gemm(int trans_a, int trans_b, int64_t m, int64_t n, int64_t k, double complex alpha,
                    const double complex *a, int64_t lda, const double complex *b, int64_t ldb, double complex beta,
                    double complex *c, int64_t ldc);
/* B = alpha op(A) B, or on the right; with `solves`, by the inverse. There is no padding. */
void reference_triangular(bool solves, int side, int uplo, int trans, int64_t m, int64_t n, double complex alpha,
                          const double complex *a, double complex *b);
void reference_ger(bool conjugate, int64_t m, int64_t n, double complex alpha, const double complex *x, int64_t incx,
                   const double complex *y, int64_t incy, double complex *a, int64_t lda);

#endif
