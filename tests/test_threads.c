/* Results repeat bit for bit: from call to call, from several threads at once, and after a fork. */
#include "support.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

struct product {
    char type;
    int m, n, k;
    const void *a, *b, *alpha;
    void *c, *first_result;
};

/* Uses nothing of cmocka's, which is not for threads. */
static bool multiply(const struct product *p, void *result)
{
    struct call call = blas_call((struct variant){.type = p->type}, "gemm");
    const double zero[2] = {0};
    const int64_t arguments[] = {rocblas_operation_none,
                                 rocblas_operation_transpose,
                                 p->m,
                                 p->n,
                                 p->k,
                                 (intptr_t)p->alpha,
                                 (intptr_t)p->a,
                                 p->m,
                                 (intptr_t)p->b,
                                 p->n,
                                 (intptr_t)zero,
                                 (intptr_t)p->c,
                                 p->m};
    for (size_t i = 0; i < COUNT(arguments); i++)
        pass(&call, arguments[i]);
    return !invoke(&call) &&
           !hipMemcpyWithStream(result, p->c, size_of(p->type) * p->m * p->n, hipMemcpyDefault, stream);
}

static void *repeats(void *product)
{
    const struct product *p = product;
    const size_t size = size_of(p->type) * p->m * p->n;
    void *result = malloc(size);
    bool same = result;
    for (int round = 0; same && round < 4; round++)
        same = multiply(p, result) && memcmp(result, p->first_result, size) == 0;
    free(result);
    return same ? product : NULL;
}

static struct product first_product(char type)
{
    struct product p = {.type = type, .m = (int)random_between(100, 200), .n = (int)random_between(50, 100), .k = 700};
    const struct batch a = random_batch(type, p.m, p.k, p.m, 1, NAN), b = random_batch(type, p.n, p.k, p.n, 1, NAN);
    p.a = member_on_device(&a, 0);
    p.b = member_on_device(&b, 0);
    p.alpha = to_elements(type, (double complex[]){random_value(type)}, 1);
    p.c = device_copy(NULL, size_of(type) * p.m * p.n);
    p.first_result = host_memory(size_of(type) * p.m * p.n);
    assert_true(multiply(&p, p.first_result));
    return p;
}

/* On the CPU the first results come from the pool; of callers at once, all but one work alone. */
static void threads_that_share_a_handle_get_the_same_bits(void **)
{
    struct product products[5];
    pthread_t threads[COUNT(products)];
    void *verdicts[COUNT(products)];
    for (size_t i = 0; i < COUNT(products); i++)
        products[i] = first_product("hsdcz"[i]);
    for (size_t i = 0; i < COUNT(products); i++)
        assert_ok(pthread_create(&threads[i], NULL, repeats, &products[i]));
    for (size_t i = 0; i < COUNT(products); i++)
        assert_ok(pthread_join(threads[i], &verdicts[i]));
    for (size_t i = 0; i < COUNT(products); i++)
        assert_non_null(verdicts[i]);
}

static void both_sides_of_a_fork_keep_working(void **)
{
    if (!on_cpu()) {
        print_message("a CUDA context does not survive a fork\n");
        skip();
    }
    struct product p = first_product('d');
    int status = -1;
    const pid_t child = fork();
    if (child == 0)
        _exit(repeats(&p) ? 0 : 1);
    assert_non_null(repeats(&p));
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

SUITE(threads, TEST(threads_that_share_a_handle_get_the_same_bits), TEST(both_sides_of_a_fork_keep_working));
