/* Entries one by one: against a dense operand, and merged with those of another matrix. */
#include "core/entries.h"
#include "cpu/kernels/patterns.h"
#include "cpu/kernels/runs.h"

enum { ELEMENT = (IS_COMPLEX ? ELEMENT_C32 : ELEMENT_F32) + (NUMBER_BITS == 64) };

void VARIANT(entry_map)(const void *problem, const struct block *block, void *)
{
    struct entry_map p = *(const struct entry_map *)problem;
    p.alpha = resolved(&p.alpha, 0);
    p.beta = resolved(&p.beta, 0);
    const int64_t end = block->row + block->rows;

    if (p.kind == ENTRIES_GATHER && !p.x.col.at && p.x.row.step == sizeof(int)) /* as the values of a transpose are */
        for (int64_t i = block->row; i < end; i++)
            memcpy((char *)p.x.values.base + i * STORED_BYTES,
                   (const char *)p.y.base +
                       (p.y.offset + (((const int *)p.x.row.at)[i] - p.x.row.base) * p.y.row_stride) * STORED_BYTES,
                   STORED_BYTES);
    else
        for (int64_t i = block->row; i < end; i++)
            map_entry(ELEMENT, p.kind, &p, i);
}

/* Rows with one pattern, as often in a sum, need no merge. */
INLINE void add_alike(const struct sparse_sum *p, struct number alpha, struct number beta, int64_t i, int64_t j,
                      int64_t to, int64_t count)
{
    for (int64_t e = 0; e < count; e += WORDS)
        store_words(
            p->c.col + to + e,
            (floats)((ints)load_words(p->a.col + i + e, (int)min64(count - e, WORDS)) + (p->c.base - p->a.base)),
            (int)min64(count - e, WORDS));
    EACH_VECTOR (e, some, 0, count)
        store_some((stored *)p->c.values + (to + e) * PARTS,
                   scaled(load_some((stored *)p->a.values + (i + e) * PARTS, (int)some), alpha) +
                       scaled(load_some((stored *)p->b.values + (j + e) * PARTS, (int)some), beta),
                   (int)some);
}

/* No branch depends on which row is ahead. -0 is what adds nothing to any number. */
INLINE int merge_row(bool fills, const struct sparse_sum *p, struct number alpha, struct number beta, int64_t row)
{
    int64_t i = p->a.row_ptr[row] - p->a.base, j = p->b.row_ptr[row] - p->b.base,
            to = fills ? p->c.row_ptr[row] - p->c.base : 0;
    const int64_t a_end = p->a.row_ptr[row + 1] - p->a.base, b_end = p->b.row_ptr[row + 1] - p->b.base;
    const int shift = p->a.base - p->b.base;
    if (a_end - i == b_end - j && are_all_zero(compare_columns(p->a.col + i, p->b.col + j, shift, a_end - i))) {
        if (fills)
            add_alike(p, alpha, beta, i, j, to, a_end - i);
        return (int)(a_end - i);
    }
    for (; i < a_end && j < b_end; to++) {
        const int x = p->a.col[i], y = p->b.col[j] + shift;
        if (fills) {
            const struct number none = {-0.0F, -0.0F},
                                as[] = {none, scaled_number(number_at((stored *)p->a.values + i * PARTS), alpha)},
                                bs[] = {none, scaled_number(number_at((stored *)p->b.values + j * PARTS), beta)};
            p->c.col[to] = (x < y ? x : y) - p->a.base + p->c.base;
            put_number((stored *)p->c.values + to * PARTS, sum_of_numbers(as[x <= y], bs[y <= x]));
        }
        i += x <= y, j += y <= x;
    }
    const struct csr *rest = i < a_end ? &p->a : &p->b;
    const int64_t first = i < a_end ? i : j, left = a_end - i + b_end - j;
    for (int64_t e = 0; fills && e < left; e++) {
        p->c.col[to + e] = rest->col[first + e] - rest->base + p->c.base;
        put_number((stored *)p->c.values + (to + e) * PARTS,
                   scaled_number(number_at((stored *)rest->values + (first + e) * PARTS), i < a_end ? alpha : beta));
    }
    return (int)(to + left);
}

/* Counting leaves the size of each row in its pointer. */
void VARIANT(sparse_sum)(const void *problem, const struct block *block, void *)
{
    const struct sparse_sum p = *(const struct sparse_sum *)problem;
    const struct number alpha = number_of(resolved(&p.alpha, 0)), beta = number_of(resolved(&p.beta, 0));
    for (int64_t row = block->row; row < block->row + block->rows; row++)
        if (p.c.col)
            merge_row(true, &p, alpha, beta, row);
        else
            p.c.row_ptr[row] = merge_row(false, &p, alpha, beta, row);
}
