/* Sparse triangular solves, ILU(0) and IC(0), row after row. */
#include "cpu/kernels/runs.h"

enum { SEARCH_RATIO = 16 };

INLINE char *entry_at(const struct sweep *p, int64_t entry) { return (char *)p->a.values + entry * STORED_BYTES; }
INLINE struct number negated(struct number x) { return (struct number){-x.re, -x.im}; }

INLINE struct number divided(struct number x, struct number y)
{
    return IS_COMPLEX ? first_of(quotient(splat_number(x), splat_number(y))) : (struct number){x.re / y.re, 0};
}

static void report_zero(const struct sweep *p, unsigned row)
{
    for (unsigned seen = p->zero_pivot ? __atomic_load_n(p->zero_pivot, __ATOMIC_RELAXED) : 0; row < seen;)
        if (__atomic_compare_exchange_n(p->zero_pivot, &seen, row, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            break;
}

/* The nearest unknown comes last, and the division is done beforehand, so that a row hardly waits for the one before.
 */
INLINE void solve_columns(bool upper, int cols, struct sweep p, int64_t col)
{
    const struct number alpha = number_of(resolved(&p.alpha, 0)), one = {1, 0};
    const int64_t x_row = p.x.row_stride * STORED_BYTES, x_col = p.x.col_stride * STORED_BYTES, base = p.a.base;
    const char *b = element_address(&p.b, 0, 0, col);
    char *x = element_address(&p.x, 0, -base, col);
    for (int64_t row = upper ? p.n - 1 : 0; row >= 0 && row < p.n; row += upper ? -1 : 1) {
        const int64_t first = p.a.row_ptr[row] - base, end = p.a.row_ptr[row + 1] - base, diagonal = p.diagonal[row];
        struct number pivot = {0}, sums[SWEEP_COLUMNS];
        int64_t past = diagonal;
        for (; past < end && p.a.col[past] == row + base; past++)
            pivot = sum_of_numbers(pivot, number_at(entry_at(&p, past)));
        if (!p.unit && is_zero(pivot))
            report_zero(&p, (unsigned)row);
        const struct number factor = p.unit || is_zero(pivot) ? one : divided(one, conjugate_if(p.conjugate, pivot));
        __builtin_prefetch(entry_at(&p, diagonal) + (upper ? -2048 : 2048));
        UNROLL (j, cols)
            sums[j] = scaled_number(
                conjugate_if(p.b.conjugate, number_at(b + (row * p.b.row_stride + j * p.b.col_stride) * STORED_BYTES)),
                alpha);
        for (int64_t i = upper ? end - 1 : first; upper ? i >= past : i < diagonal; i += upper ? -1 : 1) {
            const struct number a = negated(conjugate_if(p.conjugate, number_at(entry_at(&p, i))));
            UNROLL (j, cols)
                sums[j] = plus_product(sums[j], a, number_at(x + p.a.col[i] * x_row + j * x_col));
        }
        UNROLL (j, cols)
            put_number(x + (row + base) * x_row + j * x_col, product_of(sums[j], factor));
    }
}

void VARIANT(sparse_solve)(const void *problem, const struct block *block, void *)
{
    const struct sweep *p = problem;
    const int64_t end = min64((block->col + block->cols) * SWEEP_COLUMNS, p->rhs);
    int64_t j = block->col * SWEEP_COLUMNS;
    for (; j + SWEEP_COLUMNS <= end; j += SWEEP_COLUMNS)
        solve_columns(p->upper, SWEEP_COLUMNS, *p, j);
    for (; j < end; j++)
        p->upper ? solve_columns(true, 1, *p, j) : solve_columns(false, 1, *p, j);
}

INLINE bool has_pivot(const struct sweep *p, int row)
{
    return p->diagonal[row] < p->a.row_ptr[row + 1] - p->a.base && p->a.col[p->diagonal[row]] == row + p->a.base;
}

INLINE struct number over_pivot(const struct sweep *p, struct number x, int row)
{
    return has_pivot(p, row) && !is_zero(number_at(entry_at(p, p->diagonal[row])))
               ? divided(x, number_at(entry_at(p, p->diagonal[row])))
               : x;
}

/* For each column that both spans have: in LU, own -= factor other; in Cholesky's, factor -= own conj(other).
 * `places` has the entry of each column of the row at hand, or else one of an earlier row. */
INLINE struct number meet(bool is_lu, const struct sweep *p, const int *places, struct rows own, struct rows other,
                          struct number factor)
{
    const bool searches = other.end - other.first > SEARCH_RATIO * (own.end - own.first);
    for (int64_t turn = searches ? own.first : other.first; turn < (searches ? own.end : other.end); turn++) {
        const int64_t i = searches ? turn : places[p->a.col[turn]];
        const int64_t j = searches ? first_at_least(p->a.col, (int)other.first, (int)other.end - 1, p->a.col[i]) : turn;
        if (searches ? p->a.col[j] != p->a.col[i] : i < own.first)
            continue;
        const struct number x = number_at(entry_at(p, i)), y = number_at(entry_at(p, j));
        if (is_lu)
            put_number(entry_at(p, i), plus_product(x, negated(factor), y));
        else
            factor = plus_product(factor, negated(x), conjugate_if(true, y));
    }
    return factor;
}

INLINE void factor_rows(bool is_lu, struct sweep p, int *places)
{
    const int base = p.a.base;
    for (int row = 0; row < p.n; row++) {
        const int first = p.a.row_ptr[row] - base, diagonal = p.diagonal[row],
                  end = is_lu ? p.a.row_ptr[row + 1] - base : diagonal;
        real squares = 0;
        for (int i = first; i < end; i++)
            places[p.a.col[i]] = i;
        for (int i = first; i < diagonal; i++) {
            const int k = p.a.col[i] - base;
            struct number l = number_at(entry_at(&p, i));
            if (!is_lu)
                l = meet(false, &p, places, (struct rows){first, i},
                         (struct rows){p.a.row_ptr[k] - base, p.diagonal[k]}, l);
            l = over_pivot(&p, l, k);
            put_number(entry_at(&p, i), l);
            squares += l.re * l.re + l.im * l.im;
            if (is_lu)
                meet(true, &p, places, (struct rows){i + 1, end},
                     (struct rows){p.diagonal[k] + has_pivot(&p, k), p.a.row_ptr[k + 1] - base}, l);
        }
        struct number pivot = has_pivot(&p, row) ? number_at(entry_at(&p, diagonal)) : (struct number){0};
        if (!is_lu)
            pivot = (struct number){
                (real)sqrt(IS_COMPLEX ? hypot(pivot.re - squares, pivot.im) : fabs(pivot.re - squares)), 0};
        else if (p.boosts && hypot(pivot.re, pivot.im) <= resolved(&p.tolerance, 0).re)
            pivot = number_of(resolved(&p.boost, 0));
        if (has_pivot(&p, row))
            put_number(entry_at(&p, diagonal), pivot);
        if (!has_pivot(&p, row) || is_zero(pivot))
            report_zero(&p, row);
    }
}

void VARIANT(sparse_factor)(const void *problem, const struct block *, void *scratch)
{
    const struct sweep *p = problem;
    int *places = (int *)memset(scratch, 0xff, p->n * sizeof(int)) - p->a.base;
    p->kind == SWEEP_LU ? factor_rows(true, *p, places) : factor_rows(false, *p, places);
}
