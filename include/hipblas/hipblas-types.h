/* hipBLAS's handle and number types. Part of hipblas.h. */
#ifndef OUTCROP_HIPBLAS_TYPES_H
#define OUTCROP_HIPBLAS_TYPES_H

#include <hip/hip_complex.h>
#include <hip/hip_runtime_api.h>

/* The version whose interface Outcrop serves. */
#define hipblasVersionMajor 3
#define hipblasVersionMinor 0
#define hipblasVersionPatch 0

typedef void *hipblasHandle_t;
typedef int8_t hipblasInt8;
typedef int64_t hipblasStride;

/* The bits of an IEEE binary16 number: 1.0 is 0x3C00. */
typedef uint16_t hipblasHalf;

/* The upper half of the bits of a float. */
typedef struct hipblasBfloat16 {
    uint16_t data;
} hipblasBfloat16;

#endif
