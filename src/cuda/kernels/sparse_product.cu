/* C = alpha A B + beta D in CSR. Rows are binned by size, and each bin has its kernel. Every result is summed in the
 * order in which its products are stored, so runs agree bit for bit. */
#include "cuda/kernels/sparse_bins.cuh"
#include "cuda/kernels/sparse_long.cuh"
#include "cuda/kernels/sparse_merge.cuh"
#include "cuda/kernels/sparse_short.cuh"

// clang-format off
#define SPARSE_KERNEL(name, threads) KERNEL __launch_bounds__(threads) name(const __grid_constant__ sparse_work work)
SPARSE_KERNEL(sparse_count_merge, 128) { count_by_merging(work); }
SPARSE_KERNEL(sparse_count_8, 128) { count_short_rows<8>(work); }
SPARSE_KERNEL(sparse_count_16, 128) { count_short_rows<16>(work); }
SPARSE_KERNEL(sparse_count_32, 128) { count_short_rows<32>(work); }

#define DEFINE_LONG(suffix, T) SPARSE_KERNEL(sparse_fill_long_##suffix, 1024) { fill_long_row<T>(work); }
#define DEFINE_RUN(suffix, T) SPARSE_KERNEL(sparse_fill_run_##suffix, BIN_THREADS) { fill_run<T>(work); }
EACH_BLAS_TYPE(DEFINE_RUN)
EACH_BLAS_TYPE(DEFINE_LONG)

#define DEFINE_SHORT(lanes, bits, suffix, T) \
    SPARSE_KERNEL(sparse_fill_##lanes##x##bits##_##suffix, 128) { fill_short_rows<T, lanes, bits>(work); }
#define DEFINE_SHORTS(l, b) DEFINE_SHORT(l, b, f32, float) DEFINE_SHORT(l, b, f64, double) \
    DEFINE_SHORT(l, b, c32, Complex<float>) DEFINE_SHORT(l, b, c64, Complex<double>)
EACH_SHORT_FILL(DEFINE_SHORTS)
// clang-format on
