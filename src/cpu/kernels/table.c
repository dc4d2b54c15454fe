#include "cpu/kernels/variant.h"

const struct cpu_kernels VARIANT(kernels) = {
    .gemm = VARIANT(gemm),
#if NUMBER_BITS != 16
    .matrix_map = VARIANT(matrix_map),
    .count_rows = VARIANT(count_rows),
    .fill_rows = VARIANT(fill_rows),
    .row_store_size = VARIANT(row_store_size),
#endif
};
