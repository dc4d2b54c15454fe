/* Operands in any of BLAS's storage forms, seen as dense matrices; and a walk over all the functions of a routine. */
#ifndef OUTCROP_TESTS_OPERANDS_H
#define OUTCROP_TESTS_OPERANDS_H

#include "support.h"

enum storage { FULL, BAND, PACKED, VECTOR };

struct layout {
    enum storage storage;
    int64_t rows, cols, below, above; /* the diagonals count for a band only */
    int uplo;                         /* 0 for a whole matrix */
    bool unit, symmetric, hermitian;
    bool forward;  /* a vector with a positive increment */
    bool tidy;     /* with no padding, and aligned */
    bool solvable; /* its diagonal dominates */
};

struct operand {
    struct layout layout;
    struct batch batch;
    int64_t pitch; /* the leading dimension, or the increment */
};

/* In an input, all that must not be read is NaN. In an output, it is a number that must stay. */
struct operand random_input(char type, struct layout layout, int64_t count);
struct operand random_output(char type, struct layout layout, int64_t count);
void spoil_operand(struct operand *x);

/* A member, with its zeros, mirror image and unit diagonal filled in; and back, into what the device should hold. */
double complex *dense_member(const struct operand *x, int64_t member);
void expect_member(struct operand *x, int64_t member, const double complex *dense);
double complex *dense_result(const struct operand *x, int64_t member); /* what the device does hold */

/* One exported function, with its precisions as letters. */
struct function {
    struct variant variant;
    const char *name;              /* as in rocBLAS, with its precision, but no batch form or width */
    char in, scalar, out, compute; /* `compute` is 0 unless the types are arguments */
    int64_t count;                 /* of members */
    int64_t most;                  /* a bound for its sizes */
};

/* `names` has a word for each precision, such as "saxpy:s", "csscal:cs" or "axpy_ex:hshs". The letters are the types of
 * the inputs, the scalars, the outputs, and the arithmetic; those that are left out are like the first. */
struct routine {
    const char *names;
    int64_t most, large; /* bounds for the sizes of every function, and of a few more calls */
    bool only_rocblas, only_hipblas, narrow;
    const char *forms; /* "pbs" if NULL: plain, batched, strided */
};
void each_function(struct routine routine, void (*check)(const struct function *f));

bool is_named(const struct function *f, const char *part);
int64_t size_for(const struct function *f);
int random_operation(void);
int random_fill(void);
double complex nonzero_scalar(char type);

struct call start_call(const struct function *f);
void pass_type(struct call *call, const struct function *f, char type); /* if types are arguments */
void pass_scalar(struct call *call, char type, double complex value);
void pass_operand(struct call *call, const struct function *f, const struct operand *x);
void pass_count(struct call *call, const struct function *f);

/* C = alpha op(A) op(B) + beta C on dense members with no padding, by the reference BLAS. */
void dense_product(int trans_a, int trans_b, int64_t m, int64_t n, int64_t k, double complex alpha,
                   const double complex *a, const double complex *b, double complex beta, double complex *c);

#endif
