/* Sparse times dense. Where the rows of B are contiguous, the lanes of a vector hold its columns. Otherwise a few
 * columns go side by side in scalar registers. */
#include "cpu/kernels/interleave.h"
#include "cpu/kernels/runs.h"

enum { ROW_VECTORS = 4, SIDE_BY_SIDE = 8 / PARTS, ENTRIES_AHEAD = 16 };

/* One member. Conjugation waits until a sum is done: conj(a) b is the conjugate of a conj(b). */
struct product {
    struct indices starts;
    const char *col, *values, *b;
    char *c;
    int64_t b_row, b_col, c_row, c_col, last_entry;
    struct number alpha, beta;
    bool conjugate_a, conjugate_b;
    bool fetches, streams; /* B, and C, are too large for a cache */
};

/* B's address has the base taken off. */
INLINE const char *row_of_b(bool wide, const struct product *p, int64_t entry, int64_t b_row)
{
    return p->b + (wide ? ((const int64_t *)p->col)[entry] : ((const int *)p->col)[entry]) * b_row;
}

INLINE struct number value_of(const struct product *p, int64_t entry)
{
    return conjugate_if(p->conjugate_a != p->conjugate_b, number_at(p->values + entry * STORED_BYTES));
}

INLINE void finish_number(const struct product *p, char *c, struct number sum)
{
    sum = scaled_number(conjugate_if(p->conjugate_b, sum), p->alpha);
    put_number(c, is_zero(p->beta) ? sum : sum_of_numbers(sum, scaled_number(number_at(c), p->beta)));
}

/* With `plain`, both kinds of index have 32 bits and B's column is contiguous. Real values are then loaded four at a
 * time, since loads are what limits the loop. */
INLINE void multiply_column(bool plain, bool overwrites, bool wide, struct product p, int64_t row, int64_t end_row)
{
    typedef real four __attribute__((vector_size(4 * sizeof(real)), aligned(sizeof(real)), may_alias));
    const int64_t b_row = plain ? STORED_BYTES : p.b_row;

    char *c = p.c + row * p.c_row;
    for (int64_t i = index_at(&p.starts, row); row < end_row; row++, c += p.c_row) {
        const int64_t end = plain ? ((const int *)p.starts.at)[row + 1] - p.starts.base : index_at(&p.starts, row + 1);
        struct number sum = {0};
        __builtin_prefetch(p.values + i * STORED_BYTES + 2048);
        __builtin_prefetch(p.col + i * (wide ? 8 : 4) + 1024);
        if (!IS_COMPLEX && i + 8 <= end) {
            four sums = {0};
            do {

                const four x = {
                    *(const real *)row_of_b(wide, &p, i, b_row), *(const real *)row_of_b(wide, &p, i + 1, b_row),
                    *(const real *)row_of_b(wide, &p, i + 2, b_row), *(const real *)row_of_b(wide, &p, i + 3, b_row)};
                sums += *(const four *)(p.values + i * STORED_BYTES) * x;
            } while ((i += 4) + 4 <= end);
            sum.re = (sums[0] + sums[2]) + (sums[1] + sums[3]);
        }

        for (; i < end; i++)
            sum = plus_product(sum, value_of(&p, i), number_at(row_of_b(wide, &p, i, b_row)));
        if (overwrites)
            put_number(c, scaled_number(conjugate_if(p.conjugate_b, sum), p.alpha));
        else
            finish_number(&p, c, sum);
    }
}

/* On its own, it has registers enough. */
__attribute__((noinline)) static void multiply_plain_column(const struct product *p, int64_t row, int64_t end_row)
{
    is_zero(p->beta) ? multiply_column(true, true, false, *p, row, end_row)
                     : multiply_column(true, false, false, *p, row, end_row);
}

INLINE void multiply_side_by_side(bool wide, struct product p, int64_t row, int64_t end_row)
{
    for (int64_t i = index_at(&p.starts, row); row < end_row; row++) {
        struct number sums[SIDE_BY_SIDE] = {0};
        for (const int64_t end = index_at(&p.starts, row + 1); i < end; i++)
            UNROLL (j, SIDE_BY_SIDE)
                sums[j] =
                    plus_product(sums[j], value_of(&p, i), number_at(row_of_b(wide, &p, i, p.b_row) + j * p.b_col));
        UNROLL (j, SIDE_BY_SIDE)
            finish_number(&p, p.c + row * p.c_row + j * p.c_col, sums[j]);
    }
}

INLINE void finish_run(const struct product *p, char *c, vector sum, int count)
{
    sum = scaled(signed_by(sum, signs_for(p->conjugate_b)), p->alpha);
    if (p->streams && count == LANES && (uintptr_t)c % VECTOR_BYTES == 0)
        stream_words(c, (floats)sum);
    else
        scatter(c, STORED_BYTES, is_zero(p->beta) ? sum : sum + scaled(gather(c, STORED_BYTES, count), p->beta), count);
}

/* For a C whose columns are contiguous. */
static void finish_turned(const struct product *p, char *c, vector square[LANES], int rows, int cols)
{
    transpose(square);
    for (int j = 0; j < cols; j++) {
        if (!p->streams)
            __builtin_prefetch(c + j * p->c_col + 4 * CACHE_LINE, 1);
        finish_run(p, c + j * p->c_col, square[j], rows);
    }
}

INLINE void multiply_vectors(bool wide, int vectors, int last_lanes, struct product p, int64_t row, int64_t end_row)
{
    const bool turns = p.c_col != STORED_BYTES;
    vector squares[ROW_VECTORS][LANES] = {0};
    for (int64_t i = index_at(&p.starts, row); row < end_row;) {
        const int rows = (int)min64(end_row - row, LANES - row % LANES);
        for (int r = 0; r < rows; r++) {
            vector sums[ROW_VECTORS] = {0};
            for (const int64_t end = index_at(&p.starts, row + r + 1); i < end; i++) {
                const char *b = row_of_b(wide, &p, i, p.b_row);
                const struct factor a = factor_for(value_of(&p, i));
                if (p.fetches)
                    UNROLL (v, vectors)
                        __builtin_prefetch(row_of_b(wide, &p, min64(i + ENTRIES_AHEAD, p.last_entry), p.b_row) +
                                           v * VECTOR_BYTES);
                UNROLL (v, vectors)
                    sums[v] = times_plus(v < vectors - 1 ? load(b + v * VECTOR_BYTES)
                                                         : load_some(b + v * VECTOR_BYTES, last_lanes),
                                         a, sums[v]);
            }
            UNROLL (v, vectors)
                if (turns)
                    squares[v][r] = sums[v];
                else
                    finish_run(&p, p.c + (row + r) * p.c_row + v * VECTOR_BYTES, sums[v],
                               v < vectors - 1 ? LANES : last_lanes);
        }
        for (int v = 0; turns && v < vectors; v++)
            finish_turned(&p, p.c + row * p.c_row + v * LANES * p.c_col, squares[v], rows,
                          v < vectors - 1 ? LANES : last_lanes);
        row += rows;
    }
    if (p.streams)
        finish_streaming();
}

/* Does some of the `cols` columns that are left, and returns how many. */
INLINE int64_t multiply_some(bool wide, struct product p, int64_t cols, int64_t row, int64_t end_row)
{
    if (p.b_col == STORED_BYTES && cols > 1) {
        const int64_t vectors = cols > 3 * LANES ? 4 : cols > LANES ? 2 : 1;
        cols = min64(cols, vectors * LANES);
        const int last_lanes = (int)(cols - 1) % LANES + 1;
        vectors == 4   ? multiply_vectors(wide, 4, last_lanes, p, row, end_row)
        : vectors == 2 ? multiply_vectors(wide, 2, last_lanes, p, row, end_row)
                       : multiply_vectors(wide, 1, last_lanes, p, row, end_row);
        return cols;
    }
    if (cols >= SIDE_BY_SIDE) {
        multiply_side_by_side(wide, p, row, end_row);
        return SIDE_BY_SIDE;
    }
    if (!wide && p.b_row == STORED_BYTES && p.starts.step == sizeof(int))
        multiply_plain_column(&p, row, end_row);
    else
        multiply_column(false, false, wide, p, row, end_row);
    return 1;
}

/* The transpose of A times one column: each row of A is spread over it. With `plain`, A's columns have 32 bits and
 * that of C is contiguous. */
INLINE void spread_rows(bool plain, const struct sparse *a, struct product p)
{
    for (int64_t i = 0; i < a->cols; i++)
        put_number(p.c + i * p.c_row,
                   is_zero(p.beta) ? (struct number){0} : scaled_number(number_at(p.c + i * p.c_row), p.beta));
    const struct indices col = plain ? ints_at(a->col.at, a->col.base) : a->col;
    const int64_t c_row = plain ? STORED_BYTES : p.c_row;
    for (int64_t row = 0; !is_zero(p.alpha) && row < a->rows; row++) {
        const struct number x =
            scaled_number(conjugate_if(p.conjugate_b, number_at(p.b + (row + col.base) * p.b_row)), p.alpha);
        for (int64_t i = index_at(&p.starts, row), end = index_at(&p.starts, row + 1); i < end; i++)
            add_number(p.c + index_at(&col, i) * c_row,
                       product_of(conjugate_if(p.conjugate_a, number_at(p.values + i * STORED_BYTES)), x));
    }
}

__attribute__((noinline)) static void multiply_transposed(const struct sparse *a, const struct product *p)
{
    a->col.size == sizeof(int) && p->c_row == STORED_BYTES ? spread_rows(true, a, *p) : spread_rows(false, a, *p);
}

void VARIANT(sparse_multiply)(const void *problem, const struct block *block, void *)
{
    const struct sparse_multiply *m = problem;
    const int64_t end_row = block->row + block->rows;
    for (int64_t member = block->member; member < block->member + block->members; member++) {
        struct sparse a = sparse_member(m->a, member);
        struct product p = {a.starts,
                            a.col.at,
                            a.values.base,
                            NULL,
                            NULL,
                            m->b.row_stride * STORED_BYTES,
                            m->b.col_stride * STORED_BYTES,
                            m->c.row_stride * STORED_BYTES,
                            m->c.col_stride * STORED_BYTES,
                            index_at(&a.starts, a.rows) - 1,
                            number_of(resolved(&m->alpha, 0)),
                            number_of(resolved(&m->beta, 0)),
                            a.values.conjugate,
                            m->b.conjugate,
                            .fetches = a.cols * m->n * STORED_BYTES > 2 * cpu.l2_bytes};
        p.streams = is_zero(p.beta) && is_past_cache((double)a.rows * (double)m->n * STORED_BYTES);
        static const int no_entries = 0;
        if (is_zero(p.alpha))
            p.starts = (struct indices){&no_entries, .size = sizeof no_entries};
        for (int64_t j = block->col, end = j + block->cols; j < end;) {
            p.b = element_address(&m->b, member, -a.col.base, j);
            p.c = element_address(&m->c, member, 0, j);
            if (m->transposed)
                multiply_transposed(&a, &p);
            j += m->transposed     ? 1
                 : a.col.size == 8 ? multiply_some(true, p, end - j, block->row, end_row)
                                   : multiply_some(false, p, end - j, block->row, end_row);
        }
    }
}

/* C, with contiguous rows, becomes a copy of B, with contiguous columns. */
void VARIANT(turn_panel)(const void *problem, const struct block *block, void *)
{
    const struct sparse_multiply *p = problem;
    const int64_t end = block->row + block->rows;
    for (int64_t i = block->row; i < end; i += LANES) {
        const int rows = (int)min64(end - i, LANES);
        for (int64_t j = 0; j < p->n; j += LANES) {
            vector square[LANES];
            UNROLL (c, LANES) {
                const char *from = element_address(&p->b, 0, i, min64(j + c, p->n - 1));
                __builtin_prefetch(from + 4 * CACHE_LINE);
                square[c] = gather(from, STORED_BYTES, rows);
            }
            transpose(square);
            UNROLL (r, LANES)
                if (r < rows)
                    scatter(element_address(&p->c, 0, i + r, j), STORED_BYTES, square[r], (int)min64(p->n - j, LANES));
        }
    }
}

void VARIANT(sampled_product)(const void *problem, const struct block *block, void *)
{
    const struct sampled_product *s = problem;
    const struct product p = {.alpha = number_of(resolved(&s->alpha, 0)),
                              .beta = number_of(resolved(&s->beta, 0)),
                              .conjugate_b = s->b.conjugate};
    for (int64_t i = block->row; i < block->row + block->rows; i++) {
        const char *a = element_address(&s->a, 0, index_at(&s->c.row, i), 0),
                   *b = element_address(&s->b, 0, 0, index_at(&s->c.col, i));
        finish_number(&p, element_address(&s->c.values, 0, i, 0),
                      dot_of(a, b, s->a.conjugate != s->b.conjugate, is_zero(p.alpha) ? 0 : s->k));
    }
}
