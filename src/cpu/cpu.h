/* The parts of the CPU back end. Work runs when it is submitted, unless its stream is capturing. */
#ifndef OUTCROP_CPU_H
#define OUTCROP_CPU_H

#include "core/backend.h"
#include "cpu/kernels/kernels.h"

/* The machine, as open_cpu found it. */
extern struct cpu {
    const char *instruction_set;
    const struct cpu_kernels *kernels[ELEMENT_COUNT];
    double nanoseconds_a_byte; /* of multiply-adds on one thread, roughly */
    int64_t l2_bytes, l3_bytes;
} cpu;

void choose_kernels(const char *isa);

/* Each fills in its slots of the back end. */
void provide_cpu_memory(struct backend *backend);
void provide_cpu_streams(struct backend *backend);

hipError_t cpu_execute(enum operation_kind kind, const void *problem);
#define DECLARE(KIND, name) hipError_t cpu_##name(const struct name *problem);
EACH_PLAIN_OPERATION(DECLARE)
#undef DECLARE
hipError_t cpu_gemm_groups(const struct gemm_groups *groups);

hipError_t cpu_sparse_count(const struct sparse_product *p);
hipError_t cpu_sparse_fill(const struct sparse_product *p);

static inline bool is_past_cache(double bytes) { return 2 * bytes > (double)cpu.l3_bytes; }

#endif
