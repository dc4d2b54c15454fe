/* Min-plus and plus-min products, a vector of rows by a few columns at a time. */
#include "cpu/kernels/runs.h"

enum { COLUMNS = 8 };

INLINE vector least(vector x, vector y) { return choose(y < x, y, x); }

INLINE void tropical_tile(bool sums, const struct tropical_product *p, int64_t row, int rows, int64_t col, int cols)
{
    const real alpha = (real)resolved(&p->alpha, 0).re, beta = (real)resolved(&p->beta, 0).re;
    vector results[COLUMNS];
    UNROLL (j, COLUMNS)
        results[j] = splat(sums || alpha == 0 ? 0 : INFINITY);
    for (int64_t k = 0; alpha != 0 && k < p->k; k++) {
        const vector a = alpha * gather(element_address(&p->a, 0, row, k), p->a.row_stride * STORED_BYTES, rows);
        UNROLL (j, COLUMNS) {
            const vector b = splat(alpha * number_at(element_address(&p->b, 0, k, col + min64(j, cols - 1))).re);
            results[j] = sums ? results[j] + least(a, b) : least(results[j], a + b);
        }
    }
    for (int j = 0; j < cols; j++) {
        const vector c = beta != 0 ? beta * load_some_stored(element_address(&p->c, 0, row, col + j), rows) : splat(0);
        store_some_stored(element_address(&p->d, 0, row, col + j), sums ? c + results[j] : least(c, results[j]), rows);
    }
}

void VARIANT(tropical_product)(const void *problem, const struct block *block, void *)
{
    const struct tropical_product *p = problem;
    EACH_VECTOR (i, rows, block->row, block->row + block->rows) {
        for (int64_t j = block->col, end = j + block->cols; j < end; j += COLUMNS) {
            const int cols = (int)min64(end - j, COLUMNS);
            p->sums ? tropical_tile(true, p, i, (int)rows, j, cols) : tropical_tile(false, p, i, (int)rows, j, cols);
        }
    }
}
