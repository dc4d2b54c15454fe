/* rocBLAS's handle and number types. Part of rocblas.h. */
#ifndef OUTCROP_ROCBLAS_TYPES_H
#define OUTCROP_ROCBLAS_TYPES_H

#include <hip/hip_types.h>
#include <rocblas/internal/rocblas-version.h>

typedef struct _rocblas_handle *rocblas_handle;
typedef struct rocblas_device_malloc_base rocblas_device_malloc_base;
typedef int32_t rocblas_int;
typedef int64_t rocblas_stride;
typedef float rocblas_float;
typedef double rocblas_double;

/* The bits of an IEEE binary16 number. */
#ifdef ROCM_USE_FLOAT16
typedef _Float16 rocblas_half;
#else
typedef struct rocblas_half {
    uint16_t data;
} rocblas_half;
#endif

/* The upper half of the bits of a float. */
typedef struct rocblas_bfloat16 {
    uint16_t data;
} rocblas_bfloat16;

#ifdef ROCM_MATHLIBS_API_USE_HIP_COMPLEX
#include <hip/hip_complex.h>
typedef hipFloatComplex rocblas_float_complex;
typedef hipDoubleComplex rocblas_double_complex;
#else
typedef struct {
    float x, y;
} rocblas_float_complex;
typedef struct {
    double x, y;
} rocblas_double_complex;
#endif

#endif
