/* Gustavson's product, a row at a time. A row of D counts as one more row of B, with beta for its factor.
 * Each column has a slot for its sum: the column's own number, or for very wide matrices its place in a hash table. */
#include "cpu/kernels/patterns.h"

#include <stdlib.h>

#if PARTS == 2
typedef real value __attribute__((vector_size(ELEMENT_BYTES), aligned(sizeof(real)), may_alias));
#else
typedef real value; /* the compiler would keep a vector of one in memory */
#endif

enum { RANK_SORT_LIMIT = 3 * WORDS, ENTRIES_AHEAD = 6 };

struct slots {
    unsigned *marks; /* direct: 1 + the last row that had the column. Hashed: 1 + the column in the slot. Else 0 */
    int shift;       /* hashed: 32 less the bits of a slot number */
    value *sums;     /* zero between rows */
    int *found;      /* the row's columns, as first met */
    uint64_t *bits, *busy_words; /* direct: a bit per column, and one per word of those; zero between rows */
};

/* Returns the bytes used. */
static size_t lay_out(struct slots *slots, char *memory, int64_t count, bool with_values)
{
    const size_t marks = round_up(count * (int64_t)sizeof(int), CACHE_LINE), words = count / 64 + 1;
    const size_t found = marks + count * sizeof(value), bits = round_up(found + marks + 2 * VECTOR_BYTES, 8);
    if (memory)
        *slots = (struct slots){.marks = (unsigned *)memory};
    if (memory && with_values) {
        slots->sums = (value *)(memory + marks);
        slots->found = (int *)(memory + found);
        slots->bits = (uint64_t *)(memory + bits);
        slots->busy_words = slots->bits + words;
    }
    return with_values ? bits + (words + words / 64 + 1) * sizeof(uint64_t) : marks;
}

size_t VARIANT(row_store_size)(int columns, bool with_values) { return lay_out(NULL, NULL, columns, with_values); }

/* An empty table for up to `columns` columns. */
static bool clear_table(struct slots *slots, struct row_store *store, int64_t columns, bool with_values)
{
    const int bits = (int)min64(65 - __builtin_clzll(columns | 1), 32);
    const size_t size = lay_out(NULL, NULL, INT64_C(1) << bits, with_values);
    if (size > store->size) {
        free(store->memory);
        store->memory = malloc(size);
        store->size = store->memory ? size : 0;
    }
    if (!store->memory)
        return false;
    lay_out(slots, memset(store->memory, 0, size), INT64_C(1) << bits, with_values);
    slots->shift = 32 - bits;
    return true;
}

/* The slot that holds the column, or the empty one where it belongs. */
INLINE size_t slot_of(bool hashed, const struct slots *slots, unsigned col)
{
    if (!hashed)
        return col;
    uint32_t slot = col * 0x9e3779b1U >> slots->shift;
    while (slots->marks[slot] && slots->marks[slot] != col + 1)
        slot = (slot + 1) & (UINT32_MAX >> slots->shift);
    return slot;
}

struct span {
    int64_t begin, end;
};

INLINE struct span row_of(const struct csr *x, int64_t row)
{
    return (struct span){x->row_ptr[row] - x->base, x->row_ptr[row + 1] - x->base};
}

/* The rows of B come in no order that the hardware could foresee. */
INLINE void prefetch_b(const struct sparse_product *p, int64_t entry, bool with_values)
{
    if (entry + 2 * ENTRIES_AHEAD >= p->a.nnz)
        return;
    __builtin_prefetch(p->b.row_ptr + p->a.col[entry + 2 * ENTRIES_AHEAD]);
    const int64_t begin = p->b.row_ptr[p->a.col[entry + ENTRIES_AHEAD] - p->a.base];
    __builtin_prefetch(p->b.col + begin);
    __builtin_prefetch(p->b.col + begin + 15);
    UNROLL (line, with_values ? 1 + ELEMENT_BYTES / 4 : 0)
        __builtin_prefetch((const char *)p->b.values + begin * ELEMENT_BYTES + line * CACHE_LINE);
}

/* Marks the columns of a row of B or D, and returns `count` plus the new ones. No branch depends on the data. */
INLINE int64_t mark_span(bool hashed, bool lists, const struct slots *slots, const struct csr *x, struct span span,
                         unsigned row, int64_t count)
{
    for (int64_t i = span.begin; i < span.end; i++) {
        const unsigned col = x->col[i] - x->base, mark = 1 + (hashed ? col : row);
        unsigned *slot = &slots->marks[slot_of(hashed, slots, col)];
        if (lists)
            slots->found[count] = (int)col;
        count += *slot != mark;
        *slot = mark;
    }
    return count;
}

INLINE int64_t mark_row(bool hashed, bool lists, const struct sparse_product *p, const struct slots *slots, int row)
{
    const struct span a = row_of(&p->a, row);
    int64_t count = 0;
    for (int64_t i = a.begin; i < a.end; i++) {
        if (!lists)
            prefetch_b(p, i, false);
        count = mark_span(hashed, lists, slots, &p->b, row_of(&p->b, p->a.col[i] - p->a.base), row, count);
    }
    return p->d.nnz ? mark_span(hashed, lists, slots, &p->d, row_of(&p->d, row), row, count) : count;
}

/* On meshes a row often meets the same rows of B as the one before it, or ones that are all moved along by the same
 * `shift`. Then so is its pattern. Comparing whole vectors of columns is far cheaper than marking and sorting them. */
INLINE bool repeats_previous(const struct sparse_product *p, int row, int *shift)
{
    const struct span a = row_of(&p->a, row);
    const int64_t length = a.end - a.begin;
    if (length == 0 || p->d.nnz || p->a.row_ptr[row] - p->a.row_ptr[row - 1] != length)
        return false;
    ints differences = {0};
    for (int64_t i = a.begin; i < a.end; i++) {
        const struct span before = row_of(&p->b, p->a.col[i - length] - p->a.base),
                          now = row_of(&p->b, p->a.col[i] - p->a.base);
        if (now.end - now.begin != before.end - before.begin || now.begin == now.end)
            return false;
        const int first_step = p->b.col[now.begin] - p->b.col[before.begin];
        if (i > a.begin && first_step != *shift)
            return false;
        *shift = first_step;
        if (now.begin != before.begin)
            differences |=
                compare_columns(p->b.col + now.begin, p->b.col + before.begin, first_step, now.end - now.begin);
    }
    return are_all_zero(differences);
}

static int64_t most_columns(const struct sparse_product *p, int row)
{
    const struct span a = row_of(&p->a, row), d = p->d.nnz ? row_of(&p->d, row) : (struct span){0};
    int64_t products = 0;
    for (int64_t i = a.begin; i < a.end; i++) {
        const struct span b = row_of(&p->b, p->a.col[i] - p->a.base);
        products += b.end - b.begin;
    }
    return min64(min64(products, p->b.nnz) + d.end - d.begin, p->n);
}

/* The kernels copy the problem, so that the compiler can see that no store changes it. */
bool VARIANT(count_rows)(const struct sparse_product *problem, int first, int last, struct row_store *store)
{
    const struct sparse_product p = *problem;
    struct slots slots = {.marks = (unsigned *)store->memory};
    for (int row = first, shift = 0; row < last && !store->hashed; row++)
        p.c.row_ptr[row + 1] = row > first && repeats_previous(&p, row, &shift)
                                   ? p.c.row_ptr[row]
                                   : (int)mark_row(false, false, &p, &slots, row);
    for (int row = first; row < last && store->hashed; row++) {
        if (!clear_table(&slots, store, most_columns(&p, row), false))
            return false;
        p.c.row_ptr[row + 1] = (int)mark_row(true, false, &p, &slots, row);
    }
    return true;
}

/* ---- Values ---- */

INLINE value add_product(value sum, value x, value y)
{
#if PARTS == 2
    return sum + y * x[0] + (value){y[1], y[0]} * (value){-x[1], x[1]};
#else
    return sum + x * y;
#endif
}

INLINE value value_of(const struct scalar *s)
{
    const real parts[] = {(real)s->re, (real)s->im};
    value v;
    memcpy(&v, parts, sizeof v);
    return v;
}

INLINE void add_span(bool hashed, const struct slots *slots, const struct csr *x, struct span span, value factor)
{
    const uintptr_t rebased = (uintptr_t)slots->sums - x->base * sizeof(value);
#pragma GCC unroll 2
    for (int64_t i = span.begin; i < span.end; i++) {
        value *sum = hashed ? &slots->sums[slot_of(true, slots, x->col[i] - x->base)]
                            : (value *)(rebased + (unsigned)x->col[i] * sizeof(value));
        *sum = add_product(*sum, factor, ((const value *)x->values)[i]);
    }
}

/* A row that repeats the one before reads B next to where that did, which needs no prefetch. */
INLINE void sum_row(bool hashed, bool is_new, const struct sparse_product *p, const struct slots *slots, int row)
{
    const struct span a = row_of(&p->a, row);
    const value alpha = value_of(&p->alpha);
    const bool scales = !known_to_be(&p->alpha, 1);
    for (int64_t i = a.begin; i < a.end; i++) {
        const value entry = ((const value *)p->a.values)[i];
        if (is_new)
            prefetch_b(p, i, true);
        add_span(hashed, slots, &p->b, row_of(&p->b, p->a.col[i] - p->a.base),
                 scales ? add_product((value){0}, alpha, entry) : entry);
    }
    if (p->d.nnz)
        add_span(hashed, slots, &p->d, row_of(&p->d, row), value_of(&p->beta));
}

/* ---- Ordering a row's columns ---- */

/* Each column's place is the number of smaller ones. `found` has room for whole vectors. */
INLINE void sort_by_rank(int *sorted, const int *found, int count)
{
    for (int first = 0; first < count; first += WORDS) {
        const ints columns = (ints)load(found + first);
        ints rank = {0};
        for (int i = 0; i < count; i++)
            rank -= columns > found[i];
        for (int i = 0; i < min64(WORDS, count - first); i++)
            sorted[rank[i]] = columns[i];
    }
}

static void sort_by_bitmap(int *sorted, const struct slots *slots, int count)
{
    unsigned least = UINT32_MAX, most = 0;
    for (int i = 0; i < count; i++) {
        const unsigned col = slots->found[i];
        slots->bits[col / 64] |= UINT64_C(1) << col % 64;
        slots->busy_words[col / 4096] |= UINT64_C(1) << col / 64 % 64;
        least = col < least ? col : least;
        most = col > most ? col : most;
    }
    int *words = slots->found, word_count = 0;
    for (unsigned group = least / 4096; group <= most / 4096; slots->busy_words[group++] = 0)
        for (uint64_t busy = slots->busy_words[group]; busy; busy &= busy - 1)
            words[word_count++] = (int)group * 64 + __builtin_ctzll(busy);

    /* One flat loop: a loop per word would end at an unforeseeable time, once for every few columns. */
    words[word_count] = words[0];
    uint64_t bits = slots->bits[*words];
    for (int i = 0; i < count; i++) {
        const uint64_t next = slots->bits[words[1]];
        sorted[i] = *words * 64 + __builtin_ctzll(bits);
        bits &= bits - 1;
        const uint64_t spent = -(uint64_t)(bits == 0);
        words -= spent;
        bits |= next & spent;
    }
    for (int i = 0; i < word_count; i++)
        slots->bits[slots->found[i]] = 0;
}

static int by_column(const void *x, const void *y) { return *(const int *)x - *(const int *)y; }

INLINE void sort_columns(bool hashed, int *sorted, const struct slots *slots, int count)
{
    if (count <= RANK_SORT_LIMIT * (hashed ? 8 : 1))
        sort_by_rank(sorted, slots->found, count);
    else if (hashed)
        qsort(memcpy(sorted, slots->found, count * sizeof *sorted), count, sizeof *sorted, by_column);
    else
        sort_by_bitmap(sorted, slots, count);
}

INLINE void fill_row(bool hashed, const struct sparse_product *p, const struct slots *slots, int row, bool has_previous)
{
    const struct span c = row_of(&p->c, row);
    const int count = (int)(c.end - c.begin);
    int *columns = p->c.col + c.begin;
    if (count == 0)
        return;

    if (hashed)
        mark_row(true, true, p, slots, row);
    int shift = 0;
    const bool repeats = has_previous && repeats_previous(p, row, &shift);
    sum_row(hashed, !repeats, p, slots, row);
    if (repeats) {
        for (int i = 0; i < count; i++)
            columns[i] = columns[i - count] - p->c.base + shift;
    } else {
        if (!hashed)
            mark_row(false, true, p, slots, row);
        sort_columns(hashed, columns, slots, count);
    }

    value *values = (value *)p->c.values + c.begin;
    for (int i = 0; i < count; i++) {
        value *sum = &slots->sums[slot_of(hashed, slots, columns[i])];
        values[i] = *sum;
        *sum = (value){0};
        columns[i] += p->c.base;
    }
}

bool VARIANT(fill_rows)(const struct sparse_product *problem, int first, int last, struct row_store *store)
{
    const struct sparse_product p = *problem;
    struct slots slots = {0};
    if (!store->hashed)
        lay_out(&slots, store->memory, p.n, true);
    for (int row = first; row < last && !store->hashed; row++)
        fill_row(false, &p, &slots, row, row > first);
    for (int row = first; row < last && store->hashed; row++) {
        if (!clear_table(&slots, store, p.c.row_ptr[row + 1] - p.c.row_ptr[row], true))
            return false;
        fill_row(true, &p, &slots, row, false);
    }
    return true;
}
