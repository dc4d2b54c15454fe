/* The statuses of the BLAS routines: a row per rule, run through every variant in both pointer modes. */
#include "support.h"

#define OK rocblas_status_success
#define HANDLE rocblas_status_invalid_handle
#define VALUE rocblas_status_invalid_value
#define SIZE rocblas_status_invalid_size
#define POINTER rocblas_status_invalid_pointer

/* `changes` lists the arguments that differ from a valid call on 2 by 2 matrices. Pointers and scalars are named by a
 * letter, and `X=N` makes one NULL; `null` makes all of them NULL that are not given a value. */
struct rule {
    const char *text, *changes;
    rocblas_status want;
};

/* The value that the rule gives an argument, NAN for NULL, or `usual`. */
static double changed(const struct rule *rule, const char *name, double usual)
{
    char key[16], padded[128];
    snprintf(key, sizeof key, " %s=", name);
    snprintf(padded, sizeof padded, " %s", rule->changes);
    const char *at = strstr(padded, key);
    return !at ? usual : at[strlen(key)] == 'N' ? NAN : strtod(at + strlen(key), NULL);
}

static double usual_pointer(const struct rule *rule) { return strstr(rule->changes, "null") ? NAN : 2; }

/* In a grouped call every argument is an array, here of two groups: a valid idle one, and then the rule's. */
static void pass_integer(struct call *call, const struct rule *rule, const char *name, double usual, int array_bytes)
{
    const double value = changed(rule, name, usual);
    const int64_t idle = strcmp(name, "count") == 0 ? 0 : (int64_t)usual, own = isnan(value) ? 0 : (int64_t)value;
    if (!array_bytes) {
        pass(call, own);
        return;
    }
    char *array = host_memory(16);
    memcpy(array, &idle, array_bytes); /* little-endian */
    memcpy(array + array_bytes, &own, array_bytes);
    pass_pointer(call, isnan(value) ? NULL : array);
}

/* Passes the argument that `word` of a signature describes, and returns the output if that is it. */
static void pass_argument(struct call *call, const struct rule *rule, struct variant v, bool grouped, const char *word,
                          struct batch *output)
{
    const char *name = word + 1;
    const int integer_bytes = !grouped ? 0 : v.wide ? 8 : 4;
    const double complex value = changed(rule, name, usual_pointer(rule));
    switch (*word) {
    case 'o': pass_integer(call, rule, name, HIPBLAS_OP_N, grouped ? 4 : 0); break;
    case 'l': pass_integer(call, rule, name, HIPBLAS_SIDE_LEFT, 0); break;
    case 'u': pass_integer(call, rule, name, HIPBLAS_FILL_MODE_UPPER, 0); break;
    case 'd': pass_integer(call, rule, name, HIPBLAS_DIAG_UNIT, 0); break;
    case 'i': pass_integer(call, rule, name, 2, integer_bytes); break;
    case 'g': pass_integer(call, rule, name, 2, 0); break;
    case 's':
        pass_pointer(call, isnan(creal(value)) ? NULL : blas_scalars(v.type, (double complex[]){value, value}, 2));
        break;
    default: {
        const int place = call->count;
        char ld[8];
        snprintf(ld, sizeof ld, "ld%s", name);
        *output = random_batch(v.type, 3, 3, 3, 2, 77);
        pass_batch(call, (struct variant){.form = grouped ? BATCHED : v.form}, output, 0);
        const int end = call->count;
        call->count = place + 1;
        pass_integer(call, rule, ld, 2, integer_bytes);
        call->count = end;
        if (isnan(creal(value)))
            call->arguments[place] = 0;
    }
    }
}

static int hipblas_status_for(const struct rule *rule)
{
    if (strstr(rule->changes, "=7")) /* the tables use 7 for an unknown enum */
        return HIPBLAS_STATUS_INVALID_ENUM;
    return rule->want == OK       ? HIPBLAS_STATUS_SUCCESS
           : rule->want == HANDLE ? HIPBLAS_STATUS_NOT_INITIALIZED
                                  : HIPBLAS_STATUS_INVALID_VALUE;
}

static void check_rule(const struct rule *rule, struct variant v, const char *routine, const char *signature)
{
    const bool grouped = strstr(routine, "grouped");
    if ((grouped ? v.form != PLAIN : v.form == PLAIN && strstr(rule->changes, "count")) ||
        (!v.wide && strstr(rule->changes, "e9")))
        return;
    struct call call = blas_call(v, routine);
    struct batch output = {0};
    char words[128], *rest = NULL;
    snprintf(words, sizeof words, "%s", signature);
    for (const char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        pass_argument(&call, rule, v, grouped, word, &output);
    if (isnan(changed(rule, "handle", 0)))
        call.arguments[0] = 0;

    const int got = invoke(&call);
    if (got != (v.is_hipblas ? hipblas_status_for(rule) : (int)rule->want))
        fail_msg("%s: %s gave %d", rule->text, call.name, got);
    if (got != 0)
        assert_batch(&output, 0, rule->text); /* bad input changes nothing */
    forget_memory();
}

static void check_rules(const struct rule *rules, size_t count, const char *routine, const char *types,
                        const char *signature)
{
    for (int number = 0; number < variant_count(types); number++) {
        for (int mode = 0; mode < 2; mode++) {
            assert_ok(rocblas_set_pointer_mode(blas, mode));
            for (size_t i = 0; i < count; i++)
                check_rule(&rules[i], variant_at(types, number), routine, signature);
        }
    }
}

static void gemm_statuses(void **)
{
    static const struct rule rules[] = {
        {"the handle comes first", "handle=N m=-1", HANDLE},
        {"hipBLAS judges enums even before the handle", "handle=N transa=7", HANDLE},
        {"operations come before sizes", "transa=7 m=-1", VALUE},
        {"operations are judged for an empty problem", "transb=7 m=0", VALUE},
        {"m is not negative", "m=-1 null", SIZE},
        {"n is not negative", "n=-1 m=0", SIZE},
        {"k is not negative", "k=-1", SIZE},
        {"the batch count is not negative", "count=-1", SIZE},
        {"lda covers m", "m=3 ldC=3", SIZE},
        {"lda covers k if A is transposed", "transa=112 k=3 ldB=3", SIZE},
        {"ldb covers k", "k=3", SIZE},
        {"ldb covers n if B is transposed", "transb=113 n=3", SIZE},
        {"ldc covers m", "ldC=1", SIZE},
        {"no rows allow a leading dimension of 0", "m=0 ldA=0 ldC=0 null", OK},
        {"no columns need no pointers", "n=0 null", OK},
        {"an empty batch needs no pointers", "count=0 null", OK},
        {"beta is needed even with k = 0", "k=0 beta=N", POINTER},
        {"k = 0 and beta = 1 need nothing else", "k=0 beta=1 null", OK},
        {"alpha is needed if k > 0", "beta=1 alpha=N", POINTER},
        {"alpha = 0 and beta = 1 need no matrices", "alpha=0 beta=1 null", OK},
        {"sizes are not narrowed", "m=3e9 n=3e9 k=3e9 ldA=3e9 ldB=3e9 ldC=3e9 alpha=0 beta=1 null", OK},
        {"C is needed to scale it", "alpha=0 C=N", POINTER},
        {"k = 0 needs neither alpha, A nor B", "k=0 alpha=N A=N B=N", OK},
        {"alpha = 0 needs neither A nor B", "alpha=0 A=N B=N", OK},
        {"A is needed", "A=N", POINTER},
        {"B is needed", "B=N beta=1", POINTER},
        {"C is needed", "C=N beta=1", POINTER},
    };
    check_rules(rules, COUNT(rules), "gemm", "hsdcz", "otransa otransb im in ik salpha mA mB sbeta mC icount");
}

static void grouped_gemm_statuses(void **)
{
    static const struct rule rules[] = {
        {"the handle comes first", "handle=N groups=-1", HANDLE},
        {"the group count is not negative", "groups=-1 null", SIZE},
        {"no groups need no arrays", "groups=0 m=N transa=N count=N null", OK},
        {"transa is needed", "transa=N m=-1", POINTER},
        {"transb is needed", "transb=N", POINTER},
        {"m is needed", "m=N", POINTER},
        {"n is needed", "n=N", POINTER},
        {"k is needed", "k=N", POINTER},
        {"lda is needed", "ldA=N", POINTER},
        {"ldb is needed", "ldB=N", POINTER},
        {"ldc is needed", "ldC=N", POINTER},
        {"the sizes are needed", "count=N", POINTER},
        {"alpha is needed even with k = 0", "k=0 alpha=N", POINTER},
        {"beta is needed", "beta=N", POINTER},
        {"an idle group does not end the checks", "m=-1", SIZE},
        {"a group's size is not negative", "count=-1", SIZE},
        {"operations come before sizes", "transb=7 m=-1", VALUE},
        {"leading dimensions are judged", "ldB=1", SIZE},
        {"idle groups need no tables", "m=0 A=N B=N C=N", OK},
        {"alpha = 0 and beta = 1 need no tables", "alpha=0 beta=1 null", OK},
        {"A is needed even with alpha = 0", "alpha=0 A=N", POINTER},
        {"B is needed", "B=N", POINTER},
        {"C is needed", "C=N", POINTER},
    };
    check_rules(rules, COUNT(rules), "gemm_grouped_batched", "sd",
                "otransa otransb im in ik salpha mA mB sbeta mC ggroups icount");
}

static void ger_statuses(void **)
{
    static const struct rule rules[] = {
        {"the handle comes first", "handle=N m=-1", HANDLE},
        {"m is not negative", "m=-1 null", SIZE},
        {"n is not negative", "n=-1", SIZE},
        {"the batch count is not negative", "count=-1", SIZE},
        {"incx is not 0", "ldx=0 m=0", SIZE},
        {"incy is not 0", "ldy=0", SIZE},
        {"lda covers m", "ldA=1", SIZE},
        {"lda is positive even with no rows", "m=0 ldA=0", SIZE},
        {"no rows need no pointers", "m=0 null", OK},
        {"no columns need no pointers", "n=0 null", OK},
        {"an empty batch needs no pointers", "count=0 null", OK},
        {"alpha is needed", "alpha=N", POINTER},
        {"alpha = 0 needs no operands", "alpha=0 null", OK},
        {"x is needed", "x=N", POINTER},
        {"y is needed", "y=N", POINTER},
        {"A is needed", "A=N", POINTER},
    };
    static const char signature[] = "im in salpha mx my mA icount";
    check_rules(rules, COUNT(rules), "ger", "sd", signature);
    check_rules(rules, COUNT(rules), "geru", "cz", signature);
    check_rules(rules, COUNT(rules), "gerc", "cz", signature);
}

static void dgmm_statuses(void **)
{
    static const struct rule rules[] = {
        {"the handle comes first", "handle=N m=-1", HANDLE},
        {"the side comes before the sizes", "side=7 m=-1", VALUE},
        {"both sides are refused", "side=143", VALUE},
        {"m is not negative", "m=-1 null", SIZE},
        {"n is not negative", "n=-1", SIZE},
        {"the batch count is not negative", "count=-1", SIZE},
        {"lda covers m", "ldA=1", SIZE},
        {"ldc covers m", "ldC=1", SIZE},
        {"no rows allow a leading dimension of 0", "m=0 ldA=0 ldC=0 null", OK},
        {"no columns need no pointers", "n=0 null", OK},
        {"an empty batch needs no pointers", "count=0 null", OK},
        {"incx may be 0", "ldx=0", OK},
        {"A is needed", "A=N", POINTER},
        {"x is needed", "x=N", POINTER},
        {"C is needed", "C=N", POINTER},
    };
    check_rules(rules, COUNT(rules), "dgmm", "sdcz", "lside im in mA mx mC icount");
}

static void gemv_statuses(void **)
{
    static const struct rule rules[] = {
        {"the handle comes first", "handle=N m=-1", HANDLE},
        {"the operation comes before the sizes", "trans=7 m=-1", VALUE},
        {"sizes come before pointers", "n=-1 null", SIZE},
        {"lda covers m", "ldA=1", SIZE},
        {"an increment is not 0", "ldy=0", SIZE},
        {"no columns need no pointers", "n=0 null", OK},
        {"beta is needed", "beta=N", POINTER},
        {"nothing to do needs no operands", "alpha=0 beta=1 null", OK},
        {"a zero alpha needs no inputs", "alpha=0 A=N x=N", OK},
        {"any other needs them", "x=N", POINTER},
    };
    check_rules(rules, COUNT(rules), "gemv", "sz", "otrans im in salpha mA mx sbeta my icount");
}

static void trsm_statuses(void **)
{
    static const struct rule rules[] = {
        {"enums come before sizes", "diag=7 m=-1", VALUE},
        {"a full matrix is no triangle", "uplo=123", VALUE},
        {"lda covers m on the left", "m=3 ldB=3", SIZE},
        {"and n on the right", "side=142 n=3", SIZE},
        {"no rows need no pointers", "m=0 null", OK},
        {"a zero alpha needs no A", "alpha=0 A=N", OK},
        {"any other needs it", "A=N", POINTER},
        {"B is always needed", "alpha=0 B=N", POINTER},
    };
    check_rules(rules, COUNT(rules), "trsm", "dc", "lside uuplo otrans ddiag im in salpha mA mB icount");
}

static void only_a_lone_identity_excuses_rotm_from_its_vectors(void **)
{
    const double identity[5] = {-2}, *table[] = {identity};
    assert_ok(rocblas_drotm(blas, 2, NULL, 1, NULL, 1, identity));
    assert_int_equal(rocblas_drotm_batched(blas, 2, NULL, 1, NULL, 1, table, 1), POINTER);
}

static void a_size_query_checks_and_computes_nothing(void **)
{
    size_t size = 1;
    assert_int_equal(rocblas_stop_device_memory_size_query(blas, NULL), rocblas_status_size_query_mismatch);
    assert_ok(rocblas_start_device_memory_size_query(blas));
    assert_true(rocblas_is_device_memory_size_query(blas));
    assert_int_equal(rocblas_start_device_memory_size_query(blas), rocblas_status_size_query_mismatch);
    static const char *const routines[] = {"gemm", "gemm_grouped_batched", "ger", "dgmm"};
    for (size_t i = 0; i < COUNT(routines); i++) {
        const struct call call = blas_call((struct variant){.type = 'd'}, routines[i]);
        assert_int_equal(invoke(&call), rocblas_status_size_unchanged);
    }
    assert_ok(hipblasDger(blas, -1, -1, NULL, NULL, 0, NULL, 0, NULL, 0));
    assert_int_equal(rocblas_stop_device_memory_size_query(blas, NULL), POINTER);
    assert_ok(rocblas_stop_device_memory_size_query(blas, &size));
    assert_int_equal(size, 0);
    assert_false(rocblas_is_device_memory_size_query(blas));
}

SUITE(blas_statuses, TEST(gemm_statuses), TEST(grouped_gemm_statuses), TEST(ger_statuses), TEST(dgmm_statuses),
      TEST(gemv_statuses), TEST(trsm_statuses), TEST(only_a_lone_identity_excuses_rotm_from_its_vectors),
      TEST(a_size_query_checks_and_computes_nothing));
