/* hipBLAS's handle and number types. Part of hipblas.h. */
#ifndef OUTCROP_HIPBLAS_TYPES_H
#define OUTCROP_HIPBLAS_TYPES_H

#include <hip/hip_complex.h>
#include <hip/hip_runtime_api.h>
#include <hipblas/hipblas-version.h>

typedef void *hipblasHandle_t;
typedef int8_t hipblasInt8;
typedef int64_t hipblasStride;

#if defined(__cplusplus) && defined(HIPBLAS_USE_HIP_HALF)
#include <hip/hip_fp16.h>
typedef __half hipblasHalf;
#else
typedef uint16_t hipblasHalf; /* the bits of an IEEE binary16 number: 1.0 is 0x3C00 */
#endif

#if defined(HIPBLAS_USE_HIP_BFLOAT16) || defined(HIPBLAS_BFLOAT16_CLASS)
#include <hip/hip_bfloat16.h>
typedef hip_bfloat16 hipblasBfloat16;
#else
typedef struct hipblasBfloat16 {
    uint16_t data; /* the upper half of the bits of a float */
} hipblasBfloat16;
#endif

#endif
