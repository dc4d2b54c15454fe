/* The sparse primitives that treat each index, entry or row alone. */
#include "core/entries.h"
#include "cpu/share.h"

static hipError_t share_items(block_kernel *kernel, const void *problem, int64_t count, double nanoseconds)
{
    return share_blocks(&(struct shared_work){kernel, problem, count, 1, 1, .nanoseconds = nanoseconds});
}

WIDELY_VECTORISED static void map_ints(const struct index_map *p, int64_t first, int64_t end)
{
    int *to = (int *)p->to.at;
    const int *from = p->from.at, *by = p->by, shift = p->to.base - p->from.base;
    if (p->kind == INDICES_IDENTITY)
        for (int64_t i = first; i < end; i++)
            to[i] = (int)i + shift;
    else if (p->kind == INDICES_GATHER)
        for (int64_t i = first; i < end; i++)
            to[i] = from[by[i]] + shift;
    else
        for (int64_t i = first; i < end; i++)
            to[i] = from[i] + shift;
}

static void map_some_indices(const void *problem, const struct block *block, void *)
{
    const struct index_map p = *(const struct index_map *)problem;
    const int64_t first = block->row, end = first + block->rows;
    if (p.kind == INDICES_EXPAND) {
        for (int64_t row = first; row < end; row++)
            for (int64_t i = index_at(&p.from, row), stop = min64(index_at(&p.from, row + 1), p.count); i < stop; i++)
                set_index(&p.to, i, row);
    } else if (p.kind == INDICES_COMPRESS) {
        map_index(&p, first);
        for (int64_t row = first + 1, i = index_at(&p.to, first); row < end; row++) {
            while (i < p.sources && index_at(&p.from, i) < row)
                i++;
            set_index(&p.to, row, i);
        }
    } else if (p.kind != INDICES_SCATTER && p.to.step == sizeof(int) &&
               (p.from.at ? p.from.step == sizeof(int) : p.kind == INDICES_IDENTITY)) {
        map_ints(&p, first, end);
    } else {
        for (int64_t i = first; i < end; i++)
            map_index(&p, i);
    }
}

hipError_t cpu_index_map(const struct index_map *p)
{
    return share_items(map_some_indices, p, p->kind == INDICES_EXPAND ? p->sources : p->count, (double)p->count / 2);
}

hipError_t cpu_index_scan(const struct index_scan *problem)
{
    const struct index_scan p = *problem;
    int64_t total = 0;
    for (int64_t i = 0; i < p.count; i++) {
        const int64_t count = index_at(&p.from, i);
        set_index(&p.to, i, total);
        total += count;
    }
    set_index(&p.to, p.count, total);
    if (p.total)
        *p.total = total;
    return hipSuccess;
}

hipError_t cpu_entry_map(const struct entry_map *p)
{
    return share_items(cpu.kernels[p->x.values.type]->entry_map, p, p->x.nnz, (double)p->x.nnz);
}

static void select_rows(const void *problem, const struct block *block, void *)
{
    const struct selection p = *(const struct selection *)problem;
    for (int64_t row = block->row; row < block->row + block->rows; row++) {
        int64_t next = p.counts.at ? 0 : index_at(&p.c.starts, row);
        for (int64_t i = first_candidate(&p, row), end = end_of_candidates(&p, row); i < end; i++) {
            const bool is_kept = is_selected(&p, row, i);
            if (is_kept && !p.counts.at)
                keep_candidate(&p, row, i, next);
            next += is_kept;
        }
        if (p.counts.at)
            set_index(&p.counts, row, next);
    }
}

hipError_t cpu_selection(const struct selection *p)
{
    return share_items(select_rows, p, p->a.rows, 2 * (double)p->a.rows * (p->dense.base ? (double)p->a.cols : 8));
}

WIDELY_VECTORISED static int64_t descents(const int *x, int64_t first, int64_t end, int least_rise)
{
    int count = 0;
    for (int64_t i = first + 1; i < end; i++)
        count += x[i] - x[i - 1] < least_rise;
    return count;
}

static void raise_to(int *shared, int value)
{
    for (int seen = __atomic_load_n(shared, __ATOMIC_RELAXED); seen < value;)
        if (__atomic_compare_exchange_n(shared, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            break;
}

/* In a short row, counting the columns left of it takes no branch that could go wrong. */
static inline __attribute__((always_inline)) int diagonal_in(const struct csr *a, int first, int end, int wanted)
{
    typedef int lanes __attribute__((vector_size(8 * sizeof(int)), aligned(sizeof(int)), may_alias));
    if (end - first > 128 || end > a->nnz - 16)
        return first_at_least(a->col, first, end, wanted);
    lanes left = {0}, place = (lanes){0, 1, 2, 3, 4, 5, 6, 7} + first;
    for (int i = first; i < end || i < first + 16; i += 8, place += 8)
        left -= (*(const lanes *)(a->col + i) < wanted) & (place < end);
    left += __builtin_shufflevector(left, left, 4, 5, 6, 7, 0, 1, 2, 3);
    left += __builtin_shufflevector(left, left, 2, 3, 0, 1, 2, 3, 0, 1);
    return first + left[0] + left[1];
}

/* One pass counts every descent. Those from one row to the next are then taken off. */
WIDELY_VECTORISED static void survey_rows(const void *problem, const struct block *block, void *)
{
    const struct survey p = *(const struct survey *)problem;
    const int *col = p.a.col, *starts = p.a.row_ptr, base = p.a.base, top = starts[block->row] - base;
    int64_t disorder = descents(col, top, starts[block->row + block->rows] - base, 1);
    int longest = 0, lacking = 0;
    for (int row = (int)block->row; row < block->row + block->rows; row++) {
        const int first = starts[row] - base, end = starts[row + 1] - base;
        if (first > top && first < end)
            disorder -= col[first] <= col[first - 1];
        longest = end - first > longest ? end - first : longest;
        if (!p.diagonal)
            continue;
        const int at = diagonal_in(&p.a, first, end, row + base);
        p.diagonal[row] = at;
        if (!lacking && (at == end || col[at] != row + base))
            lacking = p.rows - row;
    }
    __atomic_fetch_add(&p.findings->disorder, disorder, __ATOMIC_RELAXED);
    raise_to(&p.findings->longest, longest);
    raise_to(&p.findings->lacking, lacking);
}

hipError_t cpu_survey(const struct survey *p)
{
    if (p->a.row_ptr)
        return share_items(survey_rows, p, p->rows, p->a.nnz / 4.0 + 2.0 * p->rows);
    p->findings->disorder += descents(p->a.col, 0, p->a.nnz, 0);
    return hipSuccess;
}
