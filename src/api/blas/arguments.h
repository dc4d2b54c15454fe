/* Operands as the caller gave them, widened to 64 bits by the generated entry points. */
#ifndef OUTCROP_BLAS_ARGUMENTS_H
#define OUTCROP_BLAS_ARGUMENTS_H

#include "core/operation.h"

#include <rocblas/rocblas.h>

enum storage { FULL, BAND, PACKED };

/* A scalar, the results of a batch, or the table of a grouped routine. */
struct typed_argument {
    const void *data;
    enum element type;
};

struct array_argument {
    const void *data;
    enum element type;
    union {
        int64_t ld, inc;
    };
    int64_t stride;
};

/* Each type as the two libraries number it, and as rocBLAS's logs name it. */
struct datatype {
    int rocblas, hip;
    char name[8];
};
extern const struct datatype outcrop_datatypes[ELEMENT_UNKNOWN + 1];

static inline enum element element_of_rocblas_datatype(rocblas_datatype datatype)
{
    enum element type = 0;
    while (type < ELEMENT_UNKNOWN && outcrop_datatypes[type].rocblas != (int)datatype)
        type++;
    return type;
}

#endif
