/* The five headline routines from C. Nothing here is particular to Outcrop: this is an ordinary ROCm program.
 * Each routine runs twice; the second run is timed, and every element of the result is checked. */
#include <complex.h>
#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>
#include <hipsparse/hipsparse.h>
#include <rocblas/rocblas.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) check(call, #call)

static void check(int status, const char *call)
{
    if (status != 0) {
        fprintf(stderr, "Status %d from %s\n", status, call);
        exit(EXIT_FAILURE);
    }
}

/* Managed memory keeps the example short: the host fills and checks it in place. It is freed by hipDeviceReset. */
static void *managed(size_t count, size_t size)
{
    void *memory = NULL;
    CHECK(hipMallocManaged(&memory, count * size, hipMemAttachGlobal));
    return memory;
}

static void *table_of(void *first, size_t count, size_t bytes_apart)
{
    char **table = managed(count, sizeof *table);
    for (size_t i = 0; i < count; i++)
        table[i] = (char *)first + i * bytes_apart;
    return table;
}

static hipEvent_t start, stop;

/* Use as `for (int run = 0; timed(run); run++)`. */
static bool timed(int run)
{
    CHECK(hipEventRecord(run < 2 ? start : stop, NULL));
    CHECK(hipDeviceSynchronize());
    return run < 2;
}

static void report(const char *routine, const char *problem, bool right, double giga, const char *unit)
{
    float milliseconds = 0;
    CHECK(hipEventElapsedTime(&milliseconds, start, stop));
    printf("  %-31s %-32s %s %9.3f ms %10.1f %s\n", routine, problem, right ? "right" : "WRONG", milliseconds,
           giga / milliseconds * 1e3, unit);
    if (!right)
        exit(EXIT_FAILURE);
}

/* A permutation times B moves B's rows, so the bits can be compared. */
static void hgemm(hipblasHandle_t handle)
{
    enum { N = 1024 };
    const hipblasHalf one = 0x3c00, zero = 0;
    hipblasHalf *a = managed(N, N * sizeof one), *b = managed(N, N * sizeof one), *c = managed(N, N * sizeof one);
    for (int i = 0; i < N * N; i++) {
        a[i] = (i % N + 1) % N == i / N ? one : zero;
        b[i] = one + i % 1021;
    }
    for (int run = 0; timed(run); run++)
        CHECK(hipblasHgemm(handle, HIPBLAS_OP_N, HIPBLAS_OP_N, N, N, N, &one, a, N, b, N, &zero, c, N));
    bool right = true;
    for (int i = 0; i < N * N; i++)
        right &= c[i] == b[i / N * N + (i + 1) % N];
    report("hipblasHgemm", "1024 x 1024 x 1024", right, 2e-9 * N * N * N, "GFLOP/s");
}

static void grouped_dgemm(hipblasHandle_t handle)
{
    enum { GROUPS = 3, SIZE = 500, ROOM = 32 * 32, PROBLEMS = GROUPS * SIZE };
    const hipblasOperation_t none[GROUPS] = {HIPBLAS_OP_N, HIPBLAS_OP_N, HIPBLAS_OP_N};
    const int64_t side[GROUPS] = {13, 23, 32}, size[GROUPS] = {SIZE, SIZE, SIZE};
    const double alpha[GROUPS] = {1, 2, 3}, beta[GROUPS] = {0};
    double *a = managed(PROBLEMS, ROOM * sizeof *a), *c = managed(PROBLEMS, ROOM * sizeof *c), flops = 0;
    for (int i = 0; i < PROBLEMS * ROOM; i++)
        a[i] = i % 7;
    void *as = table_of(a, PROBLEMS, ROOM * sizeof *a), *cs = table_of(c, PROBLEMS, ROOM * sizeof *c);
    for (int run = 0; timed(run); run++)
        CHECK(hipblasDgemmGroupedBatched_64(handle, none, none, side, side, side, alpha, as, side, as, side, beta, cs,
                                            side, GROUPS, size));
    bool right = true;
    for (int p = 0; p < PROBLEMS; p++, a += ROOM, c += ROOM) {
        const int64_t n = side[p / SIZE];
        for (int64_t i = 0; i < n * n; i++) {
            double sum = 0;
            for (int64_t k = 0; k < n; k++, flops += 2)
                sum += a[i % n + k * n] * a[k + i / n * n];
            right &= c[i] == alpha[p / SIZE] * sum;
        }
    }
    report("hipblasDgemmGroupedBatched_64", "500 each of side 13, 23 and 32", right, flops * 1e-9, "GFLOP/s");
}

enum { SIDE = 16, AREA = SIDE * SIDE, BATCH = 10000 };

static void cgeru(rocblas_handle handle)
{
    const rocblas_float_complex alpha = {0, 1};
    float complex *x = managed(BATCH, SIDE * sizeof *x), *a = managed(BATCH, AREA * sizeof *a);
    for (int i = 0; i < BATCH * AREA; i++) {
        a[i] = 1;
        x[i / SIDE] = (float)(i / SIDE % 5) + I;
    }
    for (int run = 0; timed(run); run++)
        CHECK(rocblas_cgeru_strided_batched(handle, SIDE, SIDE, &alpha, (void *)x, 1, SIDE, (void *)x, 1, SIDE,
                                            (void *)a, SIDE, AREA, BATCH));
    bool right = true;
    for (int i = 0; i < BATCH * AREA; i++)
        right &= a[i] == 1 + 2 * I * x[i / AREA * SIDE + i % SIDE] * x[i / SIDE];
    report("rocblas_cgeru_strided_batched", "10000 of 16 x 16", right, 2e-9 * BATCH * AREA * sizeof *a, "GB/s");
}

static void zdgmm(rocblas_handle handle)
{
    double complex *x = managed(BATCH, SIDE * sizeof *x), *a = managed(BATCH, AREA * sizeof *a),
                   *c = managed(BATCH, AREA * sizeof *c);
    for (int i = 0; i < BATCH * AREA; i++) {
        a[i] = i % 9 - I;
        x[i / SIDE] = i / SIDE % 5 + I;
    }
    void *as = table_of(a, BATCH, AREA * sizeof *a), *xs = table_of(x, BATCH, SIDE * sizeof *x),
         *cs = table_of(c, BATCH, AREA * sizeof *c);
    for (int run = 0; timed(run); run++)
        CHECK(rocblas_zdgmm_batched(handle, rocblas_side_right, SIDE, SIDE, as, SIDE, xs, 1, cs, SIDE, BATCH));
    bool right = true;
    for (int i = 0; i < BATCH * AREA; i++)
        right &= c[i] == a[i] * x[i / SIDE];
    report("rocblas_zdgmm_batched", "10000 of 16 x 16", right, 2e-9 * BATCH * AREA * sizeof *a, "GB/s");
}

/* The square of a ring's second difference (1, -2, 1) is the fourth: (1, -4, 6, -4, 1). */
static void csrgemm2(hipsparseHandle_t handle)
{
    enum { N = 200000, NNZ = 3 * N };
    int *row_ptr = managed(N + 1, sizeof(int)), *col = managed(NNZ, sizeof(int)),
        *c_row_ptr = managed(N + 1, sizeof(int));
    hipDoubleComplex *values = managed(NNZ, sizeof *values), *c_values = NULL, alpha = {0, 1};
    for (int i = 0; i < NNZ; i++) {
        row_ptr[i / 3] = i / 3 * 3;
        col[i] = (i / 3 + i % 3 - 1 + N) % N;
        values[i] = make_hipDoubleComplex(i % 3 == 1 ? -2 : 1, 0);
    }
    row_ptr[N] = NNZ;

    hipsparseMatDescr_t descr = NULL;
    csrgemm2Info_t info = NULL;
    size_t bytes = 0;
    int nnz = 0, *c_col = NULL;
    CHECK(hipsparseCreateMatDescr(&descr));
    CHECK(hipsparseCreateCsrgemm2Info(&info));
    CHECK(hipsparseZcsrgemm2_bufferSizeExt(handle, N, N, N, &alpha, descr, NNZ, row_ptr, col, descr, NNZ, row_ptr, col,
                                           NULL, NULL, 0, NULL, NULL, info, &bytes));
    void *buffer = managed(bytes, 1);
    for (int run = 0; timed(run); run++) {
        CHECK(hipsparseXcsrgemm2Nnz(handle, N, N, N, descr, NNZ, row_ptr, col, descr, NNZ, row_ptr, col, NULL, 0, NULL,
                                    NULL, descr, c_row_ptr, &nnz, info, buffer));
        if (run == 0) {
            c_col = managed(nnz, sizeof *c_col);
            c_values = managed(nnz, sizeof *c_values);
        }
        CHECK(hipsparseZcsrgemm2(handle, N, N, N, &alpha, descr, NNZ, values, row_ptr, col, descr, NNZ, values, row_ptr,
                                 col, NULL, NULL, 0, NULL, NULL, NULL, descr, c_values, c_row_ptr, c_col, info,
                                 buffer));
    }
    static const double fourth[] = {1, -4, 6, -4, 1};
    bool right = nnz == 5 * N;
    for (int i = 0; right && i < nnz; i++) {
        const int place = (c_col[i] - i / 5 + 2 + N) % N;
        right = place < 5 && c_values[i].x == 0 && c_values[i].y == fourth[place];
    }
    report("hipsparseZcsrgemm2", "200000 rows of 3, squared", right, 8e-9 * 9 * N, "GFLOP/s");
    CHECK(hipsparseDestroyCsrgemm2Info(info));
    CHECK(hipsparseDestroyMatDescr(descr));
}

int main(void)
{
    hipDeviceProp_t device;
    hipblasHandle_t blas = NULL;
    hipsparseHandle_t sparse = NULL;
    CHECK(hipGetDeviceProperties(&device, 0));
    printf("From C, on %s (%s):\n", device.name, device.gcnArchName);
    CHECK(hipblasCreate(&blas));
    CHECK(hipsparseCreate(&sparse));
    CHECK(hipEventCreate(&start));
    CHECK(hipEventCreate(&stop));

    hgemm(blas);
    grouped_dgemm(blas);
    cgeru(blas);
    zdgmm(blas);
    csrgemm2(sparse);

    CHECK(hipEventDestroy(start));
    CHECK(hipEventDestroy(stop));
    CHECK(hipsparseDestroy(sparse));
    CHECK(hipblasDestroy(blas));
    CHECK(hipDeviceReset());
    return EXIT_SUCCESS;
}
