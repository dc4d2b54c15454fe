/* Offsets past 32 bits, counts past their type, and operands that end where memory does. */
#include "sparse_support.h"

#include <sys/mman.h>
#include <unistd.h>

static void put(char type, void *device, int64_t index, double complex value)
{
    assert_ok(hipMemcpy((char *)device + index * (int64_t)size_of(type), to_elements(type, &value, 1), size_of(type),
                        hipMemcpyDefault));
}

static double get(char type, const void *device, int64_t index)
{
    return creal(*fetch_elements(type, (const char *)device + index * (int64_t)size_of(type), 1));
}

/* Barely touched, so it is cheap on the CPU. */
static void *huge_memory(size_t size)
{
    void *memory = NULL;
    if (hipMalloc(&memory, size) == hipErrorOutOfMemory) {
        print_message("the device lacks %zu GiB\n", size >> 30);
        skip();
    }
    return memory;
}

static void leading_dimensions_reach_past_32_bits(void **)
{
    enum { LD = 1 << 30 };
    const hipblasHalf one = 0x3c00, zero = 0;
    void *a = huge_memory((2 * (size_t)LD + 1) * sizeof one), *c = device_copy(NULL, sizeof one);
    for (int64_t p = 0; p < 3; p++)
        put('h', a, p * LD, 1);
    assert_ok(hipblasHgemm(blas, HIPBLAS_OP_N, HIPBLAS_OP_T, 1, 1, 3, &one, a, LD, a, LD, &zero, c, 1));
    assert_true(get('h', c, 0) == 3);

    const hipblasHalf *ones = device_elements('h', (double complex[]){1, 2, 3}, 3);
    assert_ok(hipblasHgemm(blas, HIPBLAS_OP_N, HIPBLAS_OP_N, 1, 3, 1, &one, ones, 1, ones, 1, &one, a, LD));
    assert_true(get('h', a, 2 * (int64_t)LD) == 4);
    assert_ok(hipFree(a));
}

static void increments_and_strides_reach_past_32_bits(void **)
{
    const int64_t step = (1 << 30) + 1;
    const float one = 1, *ones = device_elements('s', (double complex[]){1, 1, 1}, 3);
    float *x = huge_memory((2 * step + 1) * sizeof one), *a = device_copy((float[3]){0}, 3 * sizeof one);
    for (int i = 0; i < 3; i++)
        put('s', x, i * step, 10 + i);
    assert_ok(rocblas_sger_64(blas, 3, 1, &one, x, -step, ones, 1, a, 3));
    assert_true(get('s', a, 0) == 12 && get('s', a, 2) == 10);
    assert_ok(rocblas_sdgmm_strided_batched(blas, rocblas_side_left, 1, 1, x, 1, step, a, 1, 1, x, 1, step, 3));
    assert_true(get('s', x, 2 * step) == 120);

    const rocblas_operation none[] = {rocblas_operation_none, rocblas_operation_none};
    const int64_t unit[] = {1, 1}, depth[] = {2, 1}, lda[] = {2 * step, 1};
    const float alpha[] = {1, 1}, beta[] = {0, 0}, *inputs[] = {x, x, ones, ones};
    float *outputs[] = {a, a + 1};
    const float *const *table = device_copy(inputs, sizeof inputs);
    assert_ok(rocblas_sgemm_grouped_batched_64(blas, none, none, unit, unit, depth, alpha, table, lda, table + 2, depth,
                                               beta, device_copy(outputs, sizeof outputs), unit, 2, unit));
    assert_true(get('s', a, 0) == 240 && get('s', a, 1) == 120);
    assert_ok(hipFree(x));
}

static void more_elements_than_an_int_counts(void **)
{
    if (on_cpu()) {
        print_message("the CPU's kernels count in 64 bits, and this would touch 8 GiB\n");
        skip();
    }
    const int64_t m = (INT64_C(1) << 31) + 5;
    const float two = 2, zero = 0, *one = device_copy(&(float){1}, sizeof two);
    float *x = huge_memory(2 * m * sizeof two), *y = x + m;
    assert_ok(hipMemset(x, 0, 2 * m * sizeof two));
    put('s', x, 0, 5);
    put('s', x, m - 1, 3);
    assert_ok(rocblas_sgemm_64(blas, rocblas_operation_none, rocblas_operation_none, m, 1, 1, &two, x, m, one, 1, &zero,
                               y, m));
    assert_ok(rocblas_sger_64(blas, 1, m, &two, one, 1, x, 1, y, 1));
    assert_true(get('s', y, 0) == 20 && get('s', y, m / 2) == 0 && get('s', y, m - 1) == 12);
    assert_ok(hipFree(x));
}

static void a_count_that_overflows_is_refused(void **)
{
    enum { SIDE = 46341 };
    struct csr a = empty_csr(SIDE, 1, SIDE), b = empty_csr(1, SIDE, SIDE);
    for (int i = 0; i < SIDE; i++) {
        b.col[i] = i;
        a.row_ptr[i + 1] = b.row_ptr[1] = i + 1;
    }
    struct csrgemm2 p = begin_csrgemm2('s', 1, &a, &b, 0, NULL);
    run_step_and_allocate(&p, 1);
    assert_int_equal(run_step(&p, 2), HIPSPARSE_STATUS_INSUFFICIENT_RESOURCES);
    assert_int_equal(*p.nnz, -1);
    end_csrgemm2(&p);
}

/* Each operand ends where its pages do, with a forbidden page after it. */
static void nothing_is_read_past_an_operand(void **)
{
    const size_t page = sysconf(_SC_PAGESIZE), room = 32 * page;
    char *ends[3], *pages = mmap(NULL, 3 * (room + page), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int i = 0; i < 3; i++) {
        char *start = pages + i * (room + page);
        assert_ok(mprotect(start, room, PROT_READ | PROT_WRITE) || hipHostRegister(start, room, 0));
        ends[i] = start + room;
    }
    for (int round = 0; round < 5 * 17 * 8; round++) {
        const struct variant v = {.type = "hsdcz"[round % 5]};
        const int64_t m = round / 5 % 17 + 1, n = random_between(1, 17),
                      k = round / 85 < 4 ? random_between(1, 17) : 256 + m;
        const int64_t size = (int64_t)size_of(v.type), trans_a = round / 85 % 2, trans_b = round / 170 % 2;
        const int64_t a = (intptr_t)ends[0], b = (intptr_t)ends[1], c = (intptr_t)ends[2] - m * n * size;
        const int64_t one = (intptr_t)to_elements(v.type, (double complex[]){1}, 1);
        const int64_t arguments[][13] = {
            {111 + trans_a, 111 + trans_b, m, n, k, one, a - m * k * size, trans_a ? k : m, b - k * n * size,
             trans_b ? n : k, one, c, m},
            {m, n, one, a - m * size, 1, b - n * size, 1, c, m},
            {141 + trans_a, m, n, a - m * n * size, m, b - (trans_a ? n : m) * size, 1, c, m}};
        const char *const routines[] = {"gemm", is_complex_type(v.type) ? "gerc" : "ger", "dgmm"};
        for (int r = 0; r < (v.type == 'h' ? 1 : 3); r++) {
            struct call call = blas_call(v, routines[r]);
            for (int i = 0; i < 13; i++)
                pass(&call, arguments[r][i]);
            assert_ok(invoke(&call));
        }
    }
    assert_ok(hipStreamSynchronize(stream));
    for (int i = 0; i < 3; i++)
        assert_ok(hipHostUnregister(ends[i] - room));
    munmap(pages, 3 * (room + page));
}

SUITE(limits, TEST(leading_dimensions_reach_past_32_bits), TEST(increments_and_strides_reach_past_32_bits),
      TEST(more_elements_than_an_int_counts), TEST(a_count_that_overflows_is_refused),
      TEST(nothing_is_read_past_an_operand));
