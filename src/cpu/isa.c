/* Chooses among the builds of the kernels. */
#include "cpu/cpu.h"

#include <string.h>

#define EACH_TYPE(prefix, isa)                                                                                         \
    prefix kernels_f16_##isa, prefix kernels_f32_##isa, prefix kernels_f64_##isa, prefix kernels_c32_##isa,            \
        prefix kernels_c64_##isa, prefix kernels_bf16_##isa

#if defined(__x86_64__)
extern const struct cpu_kernels EACH_TYPE(, avx512), EACH_TYPE(, avx2);
#elif defined(__aarch64__)
extern const struct cpu_kernels EACH_TYPE(, neon);
#endif
extern const struct cpu_kernels EACH_TYPE(, baseline);

/* The best that the processor runs, and no better than `isa` if that is one of this architecture's. */
void choose_kernels(const char *isa)
{
    cpu = (struct cpu){
        .instruction_set = "baseline", .kernels = {EACH_TYPE(&, baseline)}, .nanoseconds_a_byte = 1.0 / 64};
    if (strcmp(isa, "baseline") == 0)
        return;
#if defined(__x86_64__)
    __builtin_cpu_init(); /* this may run before the constructors */
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2"))
        return; /* every processor with these has F16C too */
    cpu = (struct cpu){.instruction_set = "avx2", .kernels = {EACH_TYPE(&, avx2)}, .nanoseconds_a_byte = 1.0 / 192};
#ifdef HAS_AVX512
    if (strcmp(isa, "avx2") != 0 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq"))
        cpu = (struct cpu){
            .instruction_set = "avx512", .kernels = {EACH_TYPE(&, avx512)}, .nanoseconds_a_byte = 1.0 / 256};
#endif
#elif defined(__aarch64__)
    cpu = (struct cpu){.instruction_set = "neon", .kernels = {EACH_TYPE(&, neon)}, .nanoseconds_a_byte = 1.0 / 64};
#endif
}
