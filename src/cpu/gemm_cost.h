/* What gemms are shared out by. */
#ifndef OUTCROP_CPU_GEMM_COST_H
#define OUTCROP_CPU_GEMM_COST_H

#include "cpu/cpu.h"

enum { TASKS_PER_THREAD = 4 };

/* A rough time for one member on one thread. */
static inline double nanoseconds_each(enum element type, int64_t m, int64_t n, int64_t k)
{
    const double size = element_size(is_16_bit(type) ? ELEMENT_F32 : type), depth = (double)k, width = (double)n;
    const double column_bytes = (double)m * size + 16; /* the last vector is part empty */
    const double arithmetic = column_bytes * width * depth * (1 + is_complex(type)) * cpu.nanoseconds_a_byte;
    return 6 + arithmetic + (column_bytes * (width + depth) + width * depth * size) / 128;
}

#endif
