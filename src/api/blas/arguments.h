/* Operands as the caller gave them, widened to 64 bits by the generated entry points. */
#ifndef OUTCROP_BLAS_ARGUMENTS_H
#define OUTCROP_BLAS_ARGUMENTS_H

#include "core/operand.h"

#include <rocblas/rocblas.h>

struct matrix_argument {
    const void *data;
    int64_t ld, stride;
};

struct vector_argument {
    const void *data;
    int64_t inc, stride;
};

#endif
