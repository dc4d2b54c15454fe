#include "cpu/kernels/variant.h"

const struct cpu_kernels VARIANT(kernels) = {
    .gemm = VARIANT(gemm),
    .matrix_sum = VARIANT(matrix_sum),
    .rotation = VARIANT(rotation),
    .reduce = VARIANT(reduce),
    .matvec = VARIANT(matvec),
#if PARTS == 1
    .tropical_product = VARIANT(tropical_product),
#endif
#if NUMBER_BITS != 16
    .matrix_map = VARIANT(matrix_map),
    .triangle_update = VARIANT(triangle_update),
    .solve = VARIANT(solve),
    .lu_panel = VARIANT(lu_panel),
    .row_swaps = VARIANT(row_swaps),
    .qr_panel = VARIANT(qr_panel),
    .entry_map = VARIANT(entry_map),
    .sparse_multiply = VARIANT(sparse_multiply),
    .turn_panel = VARIANT(turn_panel),
    .sampled_product = VARIANT(sampled_product),
    .sparse_sum = VARIANT(sparse_sum),
    .sparse_solve = VARIANT(sparse_solve),
    .sparse_factor = VARIANT(sparse_factor),
    .count_rows = VARIANT(count_rows),
    .fill_rows = VARIANT(fill_rows),
    .row_store_size = VARIANT(row_store_size),
#endif
};
