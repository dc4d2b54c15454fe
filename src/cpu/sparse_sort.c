/* Sorting the entries of each row, and of a whole matrix by column. */
#include "core/entries.h"
#include "cpu/pool.h"
#include "cpu/share.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { RANKED = 64, RANK_LANES = 8 };

/* A short run needs no branches: each entry's place is the count of those that come before it. */
WIDELY_VECTORISED static void sort_by_rank(const struct csr *a, int first, int count, int *col, int *order)
{
    typedef int lanes __attribute__((vector_size(RANK_LANES * sizeof(int))));
    const int *keys = a->col;
    for (int i = 0; i < count; i += RANK_LANES) {
        const int some = (int)min64(count - i, RANK_LANES);
        lanes own = {0}, rank = {0}, place = (lanes){0, 1, 2, 3, 4, 5, 6, 7} + i;
        if (a->nnz - first - i >= RANK_LANES)
            memcpy(&own, keys + first + i, sizeof own);
        else
            memcpy(&own, keys + first + i, some * sizeof *keys);
        for (int j = 0; j < count; j++)
            rank -= own > keys[first + j] + (place > j); /* a comparison gives -1, which breaks a tie */
        for (int lane = 0; lane < some; lane++) {
            col[rank[lane]] = keys[first + i + lane];
            order[rank[lane]] = first + i + lane;
        }
    }
}

/* Pairs are distinct, so the two ends of a merge of equal halves can advance side by side. */
static void merge(const uint64_t *from, int64_t middle, int64_t count, uint64_t *to)
{
    int64_t i = 0, j = middle, done = 0, last_i = middle - 1, last_j = count - 1, last = count - 1;
    for (const int64_t steps = min64(middle, count - middle); done < steps; done++, last--) {
        const bool takes_right = from[j] < from[i], leaves_right = from[last_j] < from[last_i];
        to[done] = takes_right ? from[j] : from[i];
        to[last] = leaves_right ? from[last_i] : from[last_j];
        i += !takes_right, j += takes_right;
        last_i -= leaves_right, last_j -= !leaves_right;
    }
    for (; done <= last; done++)
        to[done] = j > last_j || (i <= last_i && from[i] < from[j]) ? from[i++] : from[j++];
}

static void sort_by_merging(const struct csr *a, int first, int count, int *col, int *order, uint64_t *room)
{
    uint64_t *pairs = room, *other = room + count;
    for (int64_t i = 0; i < count; i += RANKED)
        sort_by_rank(a, first + (int)i, (int)min64(count - i, RANKED), col + i, order + i);
    for (int i = 0; i < count; i++)
        pairs[i] = (uint64_t)col[i] << 32 | (uint32_t)order[i];
    for (int64_t width = RANKED; width < count; width *= 2) {
        for (int64_t i = 0; i < count; i += 2 * width)
            merge(pairs + i, min64(width, count - i), min64(2 * width, count - i), other + i);
        uint64_t *merged = other;
        other = pairs, pairs = merged;
    }
    for (int i = 0; i < count; i++)
        col[i] = (int)(pairs[i] >> 32), order[i] = (int)pairs[i];
}

struct sort_job {
    const struct row_sort *p;
    _Atomic bool out_of_memory;
};

static void sort_some_rows(const void *problem, const struct block *block, void *scratch)
{
    struct sort_job *job = (struct sort_job *)problem;
    const struct row_sort *p = job->p;
    for (int64_t row = block->row; row < block->row + block->rows; row++) {
        const int first = p->a.row_ptr[row] - p->a.base, count = p->a.row_ptr[row + 1] - p->a.row_ptr[row];
        const size_t bytes = 2 * sizeof(uint64_t) * count;
        uint64_t *room = bytes <= DENSE_SCRATCH_BYTES ? scratch : malloc(bytes);
        if (count <= RANKED)
            sort_by_rank(&p->a, first, count, p->col + first, p->order + first);
        else if (room)
            sort_by_merging(&p->a, first, count, p->col + first, p->order + first, room);
        else
            job->out_of_memory = true;
        if (room != scratch)
            free(room);
    }
}

hipError_t cpu_row_sort(const struct row_sort *p)
{
    struct sort_job job = {p, false};
    TRY(share_blocks(&(struct shared_work){sort_some_rows, &job, p->rows, 1, 1, 4.0 * p->a.nnz, DENSE_SCRATCH_BYTES,
                                           .is_uneven = true}));
    return job.out_of_memory ? hipErrorOutOfMemory : hipSuccess;
}

/* A counting sort. Each part of the entries has a cursor of its own in every column. */
struct transposition_job {
    const struct transposition *p;
    int parts, *cursors;
    bool moves;
};

static inline __attribute__((always_inline)) void move_entries(int type, struct transposition p, int *cursors,
                                                               int first, int end)
{
    enum { AHEAD = 16 };
    const int base = p.a.base, size = element_size(type);
    int row = p.a.row_ptr ? first_at_least(p.a.row_ptr, 1, p.rows, first + base + 1) - 1 : 0;
    for (int i = first; i < end; row++) {
        for (const int stop = p.a.row_ptr ? (int)min64(p.a.row_ptr[row + 1] - base, end) : end; i < stop; i++) {
            const int to = cursors[p.a.col[i] - base]++, later = cursors[p.a.col[min64(i + AHEAD, end - 1)] - base];
            __builtin_prefetch(p.t.col + later, 1);
            p.t.col[to] = p.row ? p.row[i] : row + base;
            if (p.order)
                p.order[to] = i;
            if (type == ELEMENT_UNKNOWN)
                continue;
            __builtin_prefetch((char *)p.t.values + (int64_t)later * size, 1);
            memcpy((char *)p.t.values + (int64_t)to * size, (const char *)p.a.values + (int64_t)i * size, size);
        }
    }
}

static void serve_parts(void *context, struct share *share)
{
    const struct transposition_job *job = context;
    const struct transposition p = *job->p;
    const int64_t nnz = p.a.row_ptr ? p.a.row_ptr[p.rows] - p.a.base : p.a.nnz;
    for (int64_t part = 0; next_task(share, &part);) {
        const int first = (int)(nnz * part / job->parts), end = (int)(nnz * (part + 1) / job->parts);
        int *cursors = job->cursors + part * p.cols;
        if (!job->moves) {
            memset(cursors, 0, p.cols * sizeof *cursors);
            for (int i = first; i < end; i++)
                cursors[p.a.col[i] - p.a.base]++;
        } else if (!p.t.values) {
            move_entries(ELEMENT_UNKNOWN, p, cursors, first, end);
        } else if (element_size(p.type) == 8) {
            move_entries(ELEMENT_F64, p, cursors, first, end);
        } else {
            p.type == ELEMENT_F32 ? move_entries(ELEMENT_F32, p, cursors, first, end)
                                  : move_entries(ELEMENT_C64, p, cursors, first, end);
        }
    }
}

hipError_t cpu_transposition(const struct transposition *p)
{
    const int parts = (int)clamp64(p->a.nnz / max64(p->cols, 1), 1, threads_for(3.0 * p->a.nnz));
    struct transposition_job job = {p, parts, .cursors = malloc((size_t)parts * p->cols * sizeof(int))};
    if (!job.cursors)
        return hipErrorOutOfMemory;
    run_tasks(parts, parts, 0, serve_parts, &job);
    int next = 0;
    for (int64_t col = 0, cols = p->cols; col < cols; col++) {
        p->t.row_ptr[col] = next + p->a.base;
        for (int *cursor = job.cursors + col; cursor < job.cursors + parts * cols; cursor += cols) {
            const int count = *cursor;
            *cursor = next;
            next += count;
        }
    }
    p->t.row_ptr[p->cols] = next + p->a.base;
    job.moves = true;
    run_tasks(parts, parts, 0, serve_parts, &job);
    free(job.cursors);
    return hipSuccess;
}
