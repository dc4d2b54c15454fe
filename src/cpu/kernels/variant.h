/* The files of this folder are compiled once for each element type (TYPE) and instruction set (ISA). This header
 * turns that choice into types and vector operations, so that the kernels themselves are ordinary C. */
#ifndef OUTCROP_CPU_VARIANT_H
#define OUTCROP_CPU_VARIANT_H

#include "cpu/cpu.h"
#include SIMD_HEADER

#define JOIN_NOW(name, type, isa) name##_##type##_##isa
#define JOIN(name, type, isa) JOIN_NOW(name, type, isa)
#define VARIANT(name) JOIN(name, TYPE, ISA)

/* `stored` is a number in the caller's memory, `real` one in a register. An element is PARTS numbers. */
#if NUMBER_BITS == 64
typedef double stored, real;
typedef doubles vector;
#define madd madd_doubles
#else
#if NUMBER_BITS == 16
typedef uint16_t stored;
#else
typedef float stored;
#endif
typedef float real;
typedef floats vector;
#define madd madd_floats
#endif

enum {
    IS_HALF = NUMBER_BITS == 16, /* either 16-bit type */
    IS_BFLOAT = BFLOAT,
    IS_COMPLEX = PARTS == 2,
    REAL_WORDS = sizeof(real) / 4,
    ELEMENT_WORDS = PARTS * REAL_WORDS,
    LANES = WORDS / ELEMENT_WORDS, /* elements in a vector */
    STORED_BYTES = PARTS * sizeof(stored),
    ELEMENT_BYTES = PARTS * sizeof(real),
    CACHE_LINE = 64,
};

void VARIANT(gemm)(const struct gemm *g, const struct block *block, struct outlook outlook, void *scratch);
block_kernel VARIANT(matrix_map), VARIANT(matrix_sum), VARIANT(rotation), VARIANT(matvec), VARIANT(triangle_update);
block_kernel VARIANT(tropical_product), VARIANT(solve), VARIANT(lu_panel), VARIANT(row_swaps), VARIANT(qr_panel);
block_kernel VARIANT(entry_map), VARIANT(sparse_multiply), VARIANT(turn_panel), VARIANT(sampled_product),
    VARIANT(sparse_sum), VARIANT(sparse_solve), VARIANT(sparse_factor);
struct tally VARIANT(reduce)(const struct reduction *r, int64_t member, int64_t first, int64_t end);
struct tally VARIANT(squares)(const char *x, int64_t count);
int64_t VARIANT(place_of_largest)(const char *x, int64_t count);
bool VARIANT(count_rows)(const struct sparse_product *p, int first, int last, struct row_store *store);
bool VARIANT(fill_rows)(const struct sparse_product *p, int first, int last, struct row_store *store);
size_t VARIANT(row_store_size)(int columns, bool with_values);

INLINE char *member_address(const struct view *view, int64_t member)
{
    if (view->is_table)
        return ((char *const *)view->base)[member] + view->offset * STORED_BYTES;
    return (char *)view->base + (member * view->batch_stride + view->offset) * STORED_BYTES;
}

INLINE char *element_address(const struct view *view, int64_t member, int64_t row, int64_t col)
{
    return member_address(view, member) + (row * view->row_stride + col * view->col_stride) * STORED_BYTES;
}

/* Steps through a view's members, from an element of one of them. */
struct cursor {
    const char *const *table;
    intptr_t at, step; /* the address; or with a table, what to add to its entries */
};

INLINE struct cursor cursor_at(const struct view *v, int64_t member, int64_t row, int64_t col)
{
    const int64_t within = (v->offset + row * v->row_stride + col * v->col_stride) * STORED_BYTES;
    if (v->is_table)
        return (struct cursor){(const char *const *)v->base + member, within, 0};
    const int64_t step = v->batch_stride * STORED_BYTES;
    return (struct cursor){NULL, (intptr_t)v->base + within + member * step, step};
}

INLINE char *address_of(struct cursor c, bool tables, int64_t member)
{
    return tables ? (char *)c.table[member] + c.at : (char *)(c.at + member * c.step);
}

/* ---- Moving vectors. Counts are in elements. ---- */

typedef real unaligned_vector __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));

#define WORD_NUMBER(word) (word)
INLINE ints word_numbers(void) { return (ints){EACH_WORD(WORD_NUMBER)}; }
INLINE vector splat(real x) { return x - (vector){0}; }
INLINE vector load(const void *p) { return *(const unaligned_vector *)p; }
INLINE void store(void *p, vector v) { *(unaligned_vector *)p = v; }
INLINE vector load_some(const void *p, int count) { return (vector)load_words(p, count * ELEMENT_WORDS); }
INLINE void store_some(void *p, vector v, int count) { store_words(p, (floats)v, count * ELEMENT_WORDS); }

/* Two to a word, so an odd one comes by itself. */
INLINE floats load_bfloats(const void *p, int count)
{
    typedef uint32_t bits __attribute__((vector_size(VECTOR_BYTES)));
    const bits pairs = (bits)permute_words(load_words(p, count / 2), word_numbers() >> 1);
    const uint32_t odd = count % 2 ? (uint32_t)((const uint16_t *)p)[count - 1] << 16 : 0;
    return (floats)(((pairs << (bits)(~word_numbers() & 1) * 16) & 0xffff0000) |
                    ((bits)(word_numbers() == count - 1) & odd));
}

INLINE vector load_some_stored(const void *p, int count)
{
    return IS_BFLOAT ? (vector)load_bfloats(p, count) : IS_HALF ? (vector)load_halves(p, count) : load_some(p, count);
}

INLINE vector load_stored(const void *p)
{
    return IS_BFLOAT ? load_some_stored(p, LANES) : IS_HALF ? (vector)load_all_halves(p) : load(p);
}

INLINE void store_some_stored(void *p, vector v, int count)
{
    for (int i = 0; IS_BFLOAT && i < count; i++)
        ((uint16_t *)p)[i] = bfloat_of_float((float)v[i]);
    if (IS_HALF && !IS_BFLOAT)
        store_halves(p, (floats)v, count);
    else if (!IS_HALF)
        store_some(p, v, count);
}

/* ---- Complex numbers, with their parts interleaved ---- */

#define SHUFFLE(x, y, WORD) ((vector)__builtin_shufflevector((floats)(x), (floats)(y), EACH_WORD(WORD)))
#define OTHER_PART(word) ((word) ^ REAL_WORDS)
#define REAL_PART(word) ((word) & ~REAL_WORDS)
#define IMAGINARY_PART(word) ((word) | REAL_WORDS)
#define PART_FROM_EACH(word) ((word) + ((word) & REAL_WORDS ? WORDS : 0))

INLINE vector swap_parts(vector v) { return SHUFFLE(v, v, OTHER_PART); }
INLINE vector splat_parts(real re, real im) { return SHUFFLE(splat(re), splat(im), PART_FROM_EACH); }

/* A multiplier, spread out so that a product takes two multiplications: `im` has -y and y in the places of x and y. */
struct factor {
    vector re, im;
};

INLINE struct factor factor_of_parts(real re, real im) { return (struct factor){splat(re), splat_parts(-im, im)}; }

INLINE struct factor factor_of(vector v)
{
    if (!IS_COMPLEX)
        return (struct factor){v, v};
    return (struct factor){SHUFFLE(v, v, REAL_PART), SHUFFLE(v, v, IMAGINARY_PART) * splat_parts(-1, 1)};
}

INLINE vector times(vector v, struct factor f) { return IS_COMPLEX ? madd(swap_parts(v), f.im, v * f.re) : v * f.re; }

INLINE vector times_plus(vector v, struct factor f, vector addend)
{
    return IS_COMPLEX ? madd(swap_parts(v), f.im, madd(v, f.re, addend)) : madd(v, f.re, addend);
}

#endif
