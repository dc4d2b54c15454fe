/* One element of the sparse primitives that only move data, on any device. */
#ifndef OUTCROP_ENTRIES_H
#define OUTCROP_ENTRIES_H

#include "core/sparse.h"

#include <math.h>

/* Bit for bit: programs move integers through the routines for floats. */
SHARED_INLINE void move_element(int type, void *to, const void *from)
{
    for (int part = 0; part <= is_complex(type); part++) {
        if (real_part_of(type) == ELEMENT_F64)
            ((uint64_t *)to)[part] = ((const uint64_t *)from)[part];
        else
            ((uint32_t *)to)[part] = ((const uint32_t *)from)[part];
    }
}

/* All kinds but INDICES_EXPAND. */
SHARED_INLINE void map_index(const struct index_map *p, int64_t i)
{
    int64_t value = p->kind == INDICES_IDENTITY ? i : 0;
    if (p->kind == INDICES_COMPRESS) {
        for (int64_t end = p->sources; value < end;) {
            const int64_t middle = value + (end - value) / 2;
            if (index_at(&p->from, middle) < i)
                value = middle + 1;
            else
                end = middle;
        }
    } else if (p->from.at) {
        value = index_at(&p->from, p->kind == INDICES_GATHER ? p->by[i] : i);
    }
    set_index(&p->to, p->kind == INDICES_SCATTER ? p->by[i] : i, value);
}

/* *to = a x + sign b y. */
SHARED_INLINE void write_combination(int type, void *to, struct scalar a, struct scalar x, double sign, struct scalar b,
                                     struct scalar y)
{
    const double re = a.re * x.re + sign * b.re * y.re, im = a.re * x.im + sign * b.re * y.im;
    if (!is_complex(type) || (a.im == 0 && b.im == 0))
        write_scalar(type, to, re, im);
    else
        write_scalar(type, to, re - (a.im * x.im + sign * b.im * y.im), im + (a.im * x.re + sign * b.im * y.re));
}

/* The type and the kind are those of `p`; a caller that knows them passes constants. */
SHARED_INLINE void map_entry(int type, int kind, const struct entry_map *p, int64_t entry)
{
    const int64_t row = index_at(&p->x.row, entry), col = p->x.col.at ? index_at(&p->x.col, entry) : 0;
    char *x = (char *)p->x.values.base + entry * element_size(type);
    if (kind == ENTRIES_ZERO_DIAGONAL) {
        if (row == col)
            write_scalar(type, x, 0, 0);
        return;
    }
    char *y = (char *)p->y.base + (p->y.offset + row * p->y.row_stride + col * p->y.col_stride) * element_size(type);
    if (kind == ENTRIES_SCATTER) {
        move_element(type, y, x);
    } else if (kind <= ENTRIES_GATHER_AND_ZERO) {
        move_element(type, x, y);
        if (kind == ENTRIES_GATHER_AND_ZERO)
            write_scalar(type, y, 0, 0);
    } else {
        const struct scalar alpha = resolved(&p->alpha, 0), old_x = read_scalar(type, x), old_y = read_scalar(type, y);
        if (kind == ENTRIES_ADD && !known_to_be(&alpha, 0))
            write_combination(type, y, alpha, old_x, 1, constant(1), old_y);
        if (kind == ENTRIES_ROTATE) {
            write_combination(type, x, alpha, old_x, 1, resolved(&p->beta, 0), old_y);
            write_combination(type, y, alpha, old_y, -1, resolved(&p->beta, 0), old_x);
        }
    }
}

/* A row's candidates are numbered as its entries are, or as its columns. */
SHARED_INLINE int64_t first_candidate(const struct selection *p, int64_t row)
{
    return p->dense.base ? 0 : index_at(&p->a.starts, row);
}

SHARED_INLINE int64_t end_of_candidates(const struct selection *p, int64_t row)
{
    return p->dense.base ? p->a.cols : index_at(&p->a.starts, row + 1);
}

SHARED_INLINE const char *candidate_at(const struct selection *p, int64_t row, int64_t i)
{
    return p->dense.base ? address_in(&p->dense, 0, row, i) : address_in(&p->a.values, 0, i, 0);
}

SHARED_INLINE bool is_selected(const struct selection *p, int64_t row, int64_t i)
{
    const struct scalar x = read_scalar(p->a.values.type, candidate_at(p, row, i));
    return !((x.im == 0 ? fabs(x.re) : hypot(x.re, x.im)) <= p->tolerance);
}

SHARED_INLINE void keep_candidate(const struct selection *p, int64_t row, int64_t i, int64_t entry)
{
    set_index(&p->c.col, entry, p->dense.base ? i : index_at(&p->a.col, i));
    move_element(p->a.values.type, address_in(&p->c.values, 0, entry, 0), candidate_at(p, row, i));
}

#endif
