/* hipBLAS's handle and number types. Part of hipblas.h. */
#ifndef OUTCROP_HIPBLAS_TYPES_H
#define OUTCROP_HIPBLAS_TYPES_H

#include <hip/hip_complex.h>
#include <hip/hip_runtime_api.h>

typedef void *hipblasHandle_t;
typedef int64_t hipblasStride;

/* The bits of an IEEE binary16 number: 1.0 is 0x3C00. */
typedef uint16_t hipblasHalf;

#endif
