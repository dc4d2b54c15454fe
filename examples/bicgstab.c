/* Solves A x = b by BiCGStab with an ILU(0) preconditioner, where b makes x all ones, and checks the residual.
 * Usage: example_bicgstab [A.mtx], with a real square matrix in Matrix Market's coordinate format that lists no entry
 * twice. Without a file it solves a convection-diffusion problem. */
#include <err.h>
#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>
#include <hipsparse/hipsparse.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define CHECK(call) check(call, #call)

static void check(int status, const char *call)
{
    if (status != 0)
        errx(EXIT_FAILURE, "status %d from %s", status, call);
}

/* Managed memory keeps the example short. It is freed by hipDeviceReset. */
static void *managed(size_t count, size_t size)
{
    void *memory = NULL;
    CHECK(hipMallocManaged(&memory, (count + 1) * size, hipMemAttachGlobal));
    CHECK(hipMemset(memory, 0, (count + 1) * size));
    CHECK(hipDeviceSynchronize());
    return memory;
}

static hipsparseHandle_t sparse;
static hipblasHandle_t blas;
static const double one = 1, zero = 0;
static int n, nnz, *rows, *cols; /* the entries count from 1, as in a file */
static double *values;

static void make_room(size_t entries)
{
    rows = managed(entries, sizeof *rows);
    cols = managed(entries, sizeof *cols);
    values = managed(entries, sizeof *values);
}

static void add_entry(int row, int col, double value)
{
    rows[nnz] = row;
    cols[nnz] = col;
    values[nnz++] = value;
}

/* Reads the next line that is neither blank nor a comment, which has to hold three numbers. */
static void read_three(FILE *file, const char *path, double numbers[3])
{
    char line[1025], *at = NULL, *end = NULL;
    while ((at = fgets(line, sizeof line, file)) && strchr("%", line[strspn(line, " \t\r\n")]))
        continue;
    for (int i = 0; i < 3; i++, at = end)
        if (!at || (numbers[i] = strtod(at, &end), end == at))
            errx(EXIT_FAILURE, "%s: expected three numbers after %d entries", path, nnz);
}

static void read_matrix(const char *path)
{
    char words[3][32];
    double size[3], entry[3];
    FILE *file = fopen(path, "r");
    if (!file)
        err(EXIT_FAILURE, "%s", path);
    if (fscanf(file, "%*s %*s %31s %31s %31s", words[0], words[1], words[2]) != 3 ||
        strcasecmp(words[0], "coordinate") != 0 ||
        (strcasecmp(words[1], "real") != 0 && strcasecmp(words[1], "integer") != 0))
        errx(EXIT_FAILURE, "%s: not a real matrix in coordinate format", path);
    const int mirror = strcasecmp(words[2], "general") == 0 ? 0 : strcasecmp(words[2], "skew-symmetric") == 0 ? -1 : 1;
    read_three(file, path, size);
    if (!(size[0] >= 1 && size[0] == size[1] && size[0] <= 1e8 && size[2] >= 0 && size[2] <= 1e9))
        errx(EXIT_FAILURE, "%s: the matrix has to be square, with up to 1e8 rows and 1e9 entries", path);
    n = (int)size[0];
    make_room((size_t)size[2] * (mirror ? 2 : 1));
    for (int i = 0; i < (int)size[2]; i++) {
        read_three(file, path, entry);
        if (!(entry[0] >= 1 && entry[0] <= n && entry[1] >= 1 && entry[1] <= n))
            errx(EXIT_FAILURE, "%s: entry %d lies outside the matrix", path, i + 1);
        add_entry((int)entry[0], (int)entry[1], entry[2]);
        if (mirror && entry[0] != entry[1])
            add_entry((int)entry[1], (int)entry[0], mirror * entry[2]);
    }
    fclose(file);
}

static void convection_diffusion(int side)
{
    n = side * side;
    make_room((size_t)5 * n);
    for (int i = 1; i <= n; i++) {
        add_entry(i, i, 4);
        if (i % side)
            add_entry(i, i + 1, -0.7), add_entry(i + 1, i, -1.3);
        if (i + side <= n)
            add_entry(i, i + side, -1), add_entry(i + side, i, -1);
    }
}

/* Sorts the entries, and returns their row pointers. */
static int *assemble(void)
{
    int *order = managed(nnz, sizeof *order), *row_ptr = managed(n + 1, sizeof *row_ptr);
    const double *unsorted = values;
    size_t size = 0;
    values = managed(nnz, sizeof *values);
    CHECK(hipsparseXcoosort_bufferSizeExt(sparse, n, n, nnz, rows, cols, &size));
    CHECK(hipsparseCreateIdentityPermutation(sparse, nnz, order));
    CHECK(hipsparseXcoosortByRow(sparse, n, n, nnz, rows, cols, order, managed(size, 1)));
    CHECK(hipsparseDgthr(sparse, nnz, unsorted, values, order, HIPSPARSE_INDEX_BASE_ZERO));
    CHECK(hipsparseXcoo2csr(sparse, rows, nnz, n, row_ptr, HIPSPARSE_INDEX_BASE_ONE));
    return row_ptr;
}

static double *incomplete_lu(const int *row_ptr)
{
    double *factors = managed(nnz, sizeof *factors);
    hipsparseMatDescr_t descr = NULL;
    csrilu02Info_t info = NULL;
    int size = 0, pivot = 0;
    CHECK(hipblasDcopy(blas, nnz, values, 1, factors, 1));
    CHECK(hipsparseCreateMatDescr(&descr));
    CHECK(hipsparseSetMatIndexBase(descr, HIPSPARSE_INDEX_BASE_ONE));
    CHECK(hipsparseCreateCsrilu02Info(&info));
    CHECK(hipsparseDcsrilu02_bufferSize(sparse, n, nnz, descr, factors, row_ptr, cols, info, &size));
    void *buffer = managed(size, 1);
    CHECK(hipsparseDcsrilu02_analysis(sparse, n, nnz, descr, factors, row_ptr, cols, info,
                                      HIPSPARSE_SOLVE_POLICY_USE_LEVEL, buffer));
    CHECK(hipsparseDcsrilu02(sparse, n, nnz, descr, factors, row_ptr, cols, info, HIPSPARSE_SOLVE_POLICY_USE_LEVEL,
                             buffer));
    if (hipsparseXcsrilu02_zeroPivot(sparse, info, &pivot) == HIPSPARSE_STATUS_ZERO_PIVOT)
        errx(EXIT_FAILURE, "ILU(0) has no pivot in row %d", pivot);
    CHECK(hipsparseDestroyCsrilu02Info(info));
    CHECK(hipsparseDestroyMatDescr(descr));
    return factors;
}

enum vector { X, B, R, SHADOW, P, V, T, HALFWAY, SOLVED, VECTORS };
static double *vectors[VECTORS];
static hipsparseDnVecDescr_t described[VECTORS];

enum matrix { A, L, U, MATRICES };
static hipsparseSpMatDescr_t matrices[MATRICES];
static hipsparseSpSVDescr_t solvers[MATRICES];
static void *product_buffer;

#define PRODUCT(from, to)                                                                                              \
    sparse, HIPSPARSE_OPERATION_NON_TRANSPOSE, &one, matrices[A], described[from], &zero, described[to], HIP_R_64F,    \
        HIPSPARSE_SPMV_ALG_DEFAULT
#define SOLVE(m, from, to)                                                                                             \
    sparse, HIPSPARSE_OPERATION_NON_TRANSPOSE, &one, matrices[m], described[from], described[to], HIP_R_64F,           \
        HIPSPARSE_SPSV_ALG_DEFAULT, solvers[m]

static void describe(int *row_ptr, double *factors)
{
    size_t size = 0;
    for (int v = 0; v < VECTORS; v++)
        CHECK(hipsparseCreateDnVec(&described[v], n, vectors[v] = managed(n, sizeof(double)), HIP_R_64F));
    for (int m = A; m < MATRICES; m++)
        CHECK(hipsparseCreateCsr(&matrices[m], n, n, nnz, row_ptr, cols, m == A ? values : factors, HIPSPARSE_INDEX_32I,
                                 HIPSPARSE_INDEX_32I, HIPSPARSE_INDEX_BASE_ONE, HIP_R_64F));
    CHECK(hipsparseSpMatSetAttribute(matrices[L], HIPSPARSE_SPMAT_DIAG_TYPE,
                                     &(hipsparseDiagType_t){HIPSPARSE_DIAG_TYPE_UNIT}, sizeof(hipsparseDiagType_t)));
    CHECK(hipsparseSpMatSetAttribute(matrices[U], HIPSPARSE_SPMAT_FILL_MODE,
                                     &(hipsparseFillMode_t){HIPSPARSE_FILL_MODE_UPPER}, sizeof(hipsparseFillMode_t)));
    for (int m = L; m <= U; m++) {
        CHECK(hipsparseSpSV_createDescr(&solvers[m]));
        CHECK(hipsparseSpSV_bufferSize(SOLVE(m, P, V), &size));
        CHECK(hipsparseSpSV_analysis(SOLVE(m, P, V), managed(size, 1)));
    }
    CHECK(hipsparseSpMV_bufferSize(PRODUCT(P, V), &size));
    product_buffer = managed(size, 1);
}

static double dot(enum vector x, enum vector y)
{
    double result = 0;
    CHECK(hipblasDdot(blas, n, vectors[x], 1, vectors[y], 1, &result));
    return result;
}

static void add(double factor, enum vector from, enum vector to)
{
    CHECK(hipblasDaxpy(blas, n, &factor, vectors[from], 1, vectors[to], 1));
}

/* SOLVED = (L U)^-1 from, and to = A SOLVED. */
static void precondition_and_multiply(enum vector from, enum vector to)
{
    CHECK(hipsparseSpSV_solve(SOLVE(L, from, HALFWAY)));
    CHECK(hipsparseSpSV_solve(SOLVE(U, HALFWAY, SOLVED)));
    CHECK(hipsparseSpMV(PRODUCT(SOLVED, to), product_buffer));
}

static int bicgstab(void)
{
    const double enough = 1e-20 * dot(B, B);
    double rho = 1, alpha = 1, omega = 1;
    int steps = 0;
    add(1, B, R);
    add(1, B, SHADOW);
    for (; steps < 5000 && dot(R, R) > enough; steps++) {
        const double next_rho = dot(SHADOW, R), beta = next_rho / rho * alpha / omega;
        rho = next_rho;
        add(-omega, V, P);
        CHECK(hipblasDscal(blas, n, &beta, vectors[P], 1));
        add(1, R, P);
        precondition_and_multiply(P, V);
        alpha = rho / dot(SHADOW, V);
        add(alpha, SOLVED, X);
        add(-alpha, V, R);
        precondition_and_multiply(R, T);
        omega = dot(T, T) > 0 ? dot(T, R) / dot(T, T) : 0;
        add(omega, SOLVED, X);
        add(-omega, T, R);
    }
    return steps;
}

int main(int argc, char **argv)
{
    CHECK(hipsparseCreate(&sparse));
    CHECK(hipblasCreate(&blas));
    argc > 1 ? read_matrix(argv[1]) : convection_diffusion(100);
    int *row_ptr = assemble();
    describe(row_ptr, incomplete_lu(row_ptr));
    for (int i = 0; i < nnz; i++)
        vectors[B][rows[i] - 1] += values[i];
    const int steps = bicgstab();

    CHECK(hipDeviceSynchronize()); /* the residual is taken on the host, from the entries themselves */
    double *residual = managed(n, sizeof *residual), squares = 0;
    for (int i = 0; i < nnz; i++)
        residual[rows[i] - 1] += values[i] * (1 - vectors[X][cols[i] - 1]);
    for (int i = 0; i < n; i++)
        squares += residual[i] * residual[i];
    const double relative = squares == 0 ? 0 : sqrt(squares / dot(B, B));
    printf("%d rows, %d entries: a relative residual of %.1e after %d steps\n", n, nnz, relative, steps);

    for (int v = 0; v < VECTORS; v++)
        CHECK(hipsparseDestroyDnVec(described[v]));
    for (int m = A; m < MATRICES; m++)
        CHECK(hipsparseDestroySpMat(matrices[m]) | hipsparseSpSV_destroyDescr(solvers[m]));
    CHECK(hipsparseDestroy(sparse) | hipblasDestroy(blas) | hipDeviceReset());
    return relative < 1e-8 ? EXIT_SUCCESS : EXIT_FAILURE;
}
