/* The Fortran BLAS over rocBLAS, to be preloaded into Netlib's testers. Each call copies its arrays there and back. */
#include <complex.h>
#include <dlfcn.h>
#include <err.h>
#include <hip/hip_runtime_api.h>
#include <rocblas/rocblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 16 };

static long calls;

__attribute__((destructor)) static void report(void) { printf("%ld calls went to rocBLAS\n", calls); }

static void require(int status, const char *what)
{
    if (status)
        errx(EXIT_FAILURE, "%s: status %d", what, status);
}

static int enum_of(char kind, char letter)
{
    const char *letters = kind == 't' ? "NTC" : kind == 'u' ? "UL" : kind == 'd' ? "NU" : "LR";
    const int first = kind == 't'   ? rocblas_operation_none
                      : kind == 'u' ? rocblas_fill_upper
                      : kind == 'd' ? rocblas_diagonal_non_unit
                                    : rocblas_side_left;
    return first + (int)strcspn(letters, (char[]){letter, 0});
}

/* Every array is taken to be as long as the largest size, which the testers' arrays have room for. */
static size_t length_of(char kind, int largest, const int *pitch)
{
    if (largest == 0)
        return 0;
    return kind == 'P' ? largest * (largest + 1) / 2 : kind == 'M' ? largest * *pitch : 1 + (largest - 1) * abs(*pitch);
}

/* `kinds` has a letter for each argument: Matrix, Packed and Vector; n for a size, i for any other integer, and h for
 * an address that stays on the host; transpose, uplo, diag and side. A final = adds the result, and + repeats the last
 * matrix as the output. */
static void forward(const char *name, size_t element_size, const char *kinds, void *const *given, void *result)
{
    static rocblas_handle handle;
    if (!handle)
        require(rocblas_create_handle(&handle), "rocblas_create_handle");
    intptr_t values[MOST] = {0};
    size_t bytes[MOST] = {0};
    int largest = 0;
    for (int i = 0; kinds[i]; i++) {
        if (strchr("MPV", kinds[i])) {
            bytes[i] = element_size * length_of(kinds[i], largest, given[i + 1]);
            require(hipMalloc((void **)&values[i], bytes[i] + 1) ||
                        hipMemcpy((void *)values[i], given[i], bytes[i], hipMemcpyDefault),
                    "upload");
        } else if (strchr("ni", kinds[i])) {
            values[i] = *(const int *)given[i];
            largest = kinds[i] == 'n' && values[i] > largest ? (int)values[i] : largest;
        } else if (kinds[i] == '+') {
            memcpy(&values[i], &values[i - 2], 2 * sizeof *values);
        } else {
            values[i] = kinds[i] == '='   ? (intptr_t)result
                        : kinds[i] == 'h' ? (intptr_t)given[i]
                                          : enum_of(kinds[i], *(const char *)given[i]);
        }
    }

    int (*function)(rocblas_handle, ...) = NULL;
    *(void **)&function = dlsym(RTLD_DEFAULT, name);
    const intptr_t *v = values;
    require(function ? function(handle, v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8], v[9], v[10], v[11], v[12])
                     : -1,
            name);
    calls++;
    for (int i = 0; kinds[i]; i++)
        if (strchr("MPV", kinds[i]))
            require(hipMemcpy(given[i], (void *)values[i], bytes[i], hipMemcpyDefault) || hipFree((void *)values[i]),
                    "download");
}

// clang-format off
#define ROUTINE(Result, name, Element, kinds)                                                                          \
    Result name##_(void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i, void *j, void *k,  \
                   void *l, void *m)                                                                                   \
    {                                                                                                                  \
        Result result = 0;                                                                                             \
        forward("rocblas_" #name, sizeof(Element), kinds, (void *[]){a, b, c, d, e, f, g, h, i, j, k, l, m}, &result); \
        return result;                                                                                                 \
    }
#define REAL(name, kinds) ROUTINE(float, s##name, float, kinds) ROUTINE(double, d##name, double, kinds)
#define COMPLEX(name, kinds) \
    ROUTINE(float complex, c##name, float complex, kinds) ROUTINE(double complex, z##name, double complex, kinds)
#define BOTH(real_name, complex_name, kinds) REAL(real_name, kinds) COMPLEX(complex_name, kinds)
#define ALL(name, kinds) BOTH(name, name, kinds)
#define NORM(name) REAL(name, "nVi=") \
    ROUTINE(float, sc##name, float complex, "nVi=") ROUTINE(double, dz##name, double complex, "nVi=")

NORM(asum) NORM(nrm2) ALL(axpy, "nhViVi") ALL(copy, "nViVi") ALL(swap, "nViVi") ALL(scal, "nhVi")
BOTH(dot, dotu, "nViVi=") COMPLEX(dotc, "nViVi=")
REAL(rot, "nViVihh") REAL(rotg, "hhhh") REAL(rotm, "nViVih") REAL(rotmg, "hhhhh")
ROUTINE(int, csscal, float complex, "nhVi") ROUTINE(int, zdscal, double complex, "nhVi")
ROUTINE(int, isamax, float, "nVi=") ROUTINE(int, icamax, float complex, "nVi=")
ROUTINE(int, idamax, double, "nVi=") ROUTINE(int, izamax, double complex, "nVi=")

ALL(gemv, "tnnhMiVihVi") ALL(gbmv, "tnniihMiVihVi")
BOTH(symv, hemv, "unhMiVihVi") BOTH(sbmv, hbmv, "unihMiVihVi") BOTH(spmv, hpmv, "unhPVihVi")
ALL(trmv, "utdnMiVi") ALL(tbmv, "utdniMiVi") ALL(tpmv, "utdnPVi")
ALL(trsv, "utdnMiVi") ALL(tbsv, "utdniMiVi") ALL(tpsv, "utdnPVi")
BOTH(ger, geru, "nnhViViMi") COMPLEX(gerc, "nnhViViMi")
BOTH(syr, her, "unhViMi") BOTH(spr, hpr, "unhViP") BOTH(syr2, her2, "unhViViMi") BOTH(spr2, hpr2, "unhViViP")

ALL(gemm, "ttnnnhMiMihMi") ALL(symm, "sunnhMiMihMi") COMPLEX(hemm, "sunnhMiMihMi")
ALL(syrk, "utnnhMihMi") COMPLEX(herk, "utnnhMihMi") ALL(syr2k, "utnnhMiMihMi") COMPLEX(her2k, "utnnhMiMihMi")
ALL(trmm, "sutdnnhMiMi+") ALL(trsm, "sutdnnhMiMi")
    // clang-format on
