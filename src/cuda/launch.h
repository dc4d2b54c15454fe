/* Launching the embedded kernels, and the primitives that do so. */
#ifndef OUTCROP_CUDA_LAUNCH_H
#define OUTCROP_CUDA_LAUNCH_H

#include "cuda/driver.h"

/* A stream of the current device. */
struct lane {
    struct gpu *gpu;
    CUstream stream;
};

/* The builds of one file of kernels, which the build system embeds. */
struct module {
    const void *portable, *hopper;
};
extern const struct module factor_module, maps_module, solve_module, sums_module, gemm_module, gemm_parts_module,
    gemm_thin_module, hgemm_module, matrix_map_module, sparse_maps_module, sparse_multiply_module,
    sparse_product_module, sparse_sort_module, sparse_sweep_module;

/* Loaded at its first launch on each device. */
struct kernel {
    const struct module *module;
    const char *name;
    _Atomic(CUkernel) loaded[MOST_GPUS];
};

/* Initialises a kernel for each element type, from the suffixes that the .cu files give them. */
#define KERNEL(module, name) {&module##_module, name, {0}}
#define KERNELS(module, name)                                                                                          \
    {KERNEL(module, name "_f16"), KERNEL(module, name "_f32"), KERNEL(module, name "_f64"),                            \
     KERNEL(module, name "_c32"), KERNEL(module, name "_c64"), KERNEL(module, name "_bf16")}

struct grid {
    int64_t blocks;
    int threads, shared_bytes, cluster;
};

/* A block may ask for this much less than gpu->shared_bytes; the rest is for its static variables. */
enum { STATIC_SHARED_BYTES = 1024 };

/* Every kernel takes one struct. On Hopper it may start before its predecessor ends: see kernels/common.cuh. */
hipError_t launch(struct lane lane, struct kernel *kernel, struct grid grid, const void *argument);

/* Memory that lives in stream order, between these two calls. In a capture it belongs to the graph. */
hipError_t take_scratch(struct lane lane, size_t size, char **scratch);
hipError_t return_scratch(struct lane lane, char *scratch, hipError_t status); /* gives the first failure */

/* The bits that count up to `count`. */
static inline int bits_for(int64_t count) { return count > 1 ? 64 - __builtin_clzll(count - 1) : 0; }

/* Kernels count in 32 bits, so a huge problem goes as two halves. Each has a start and a size. */
struct half {
    int64_t member, row, col, batch, m, n;
};

static inline struct half half_of(bool second, int64_t batch, int64_t m, int64_t n)
{
    struct half half = {0, 0, 0, batch, m, n};
    int64_t *start = batch > 1 ? &half.member : m > n ? &half.row : &half.col;
    int64_t *size = batch > 1 ? &half.batch : m > n ? &half.m : &half.n;
    *start = second ? *size / 2 : 0;
    *size = second ? *size - *start : *size / 2;
    return half;
}

#define DECLARE(KIND, name) hipError_t cuda_##name(struct lane lane, const struct name *problem);
EACH_PLAIN_OPERATION(DECLARE)
#undef DECLARE
hipError_t cuda_gemm_groups(struct lane lane, const struct gemm_groups *groups);
hipError_t cuda_sparse_count(struct lane lane, const struct sparse_product *p);
hipError_t cuda_sparse_fill(struct lane lane, const struct sparse_product *p);
size_t cuda_sparse_buffer_size(int rows);

#endif
