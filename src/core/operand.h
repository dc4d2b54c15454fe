/* Element types, scalars and views: how an operation names its data. The devices' kernels use all of this too. */
#ifndef OUTCROP_OPERAND_H
#define OUTCROP_OPERAND_H

#include "core/common.h"
#include "core/half.h"

/* The types before ELEMENT_COUNT have kernels of their own. */
enum element {
    ELEMENT_F16,
    ELEMENT_F32,
    ELEMENT_F64,
    ELEMENT_C32,
    ELEMENT_C64,
    ELEMENT_BF16,
    ELEMENT_COUNT,
    ELEMENT_I8 = ELEMENT_COUNT,
    ELEMENT_I32,
    ELEMENT_I64,
    ELEMENT_UNKNOWN,
};

SHARED_INLINE bool is_complex(int type) { return type == ELEMENT_C32 || type == ELEMENT_C64; }
SHARED_INLINE bool is_16_bit(int type) { return type == ELEMENT_F16 || type == ELEMENT_BF16; }
SHARED_INLINE int element_size(int type) { return 1 << (INT64_C(0x0320143321) >> 4 * type & 7); }

SHARED_INLINE enum element real_part_of(int type)
{
    return (enum element)(is_complex(type) ? type - ELEMENT_C32 + ELEMENT_F32 : type);
}

/* A value, unless `device` points to an element that is read in stream order. */
struct scalar {
    double re, im;
    const void *device;
    int stride;         /* from one member's element to the next; only level 1 and 2 primitives heed it */
    unsigned char type; /* of that element; it may be real for complex operands, and a float for 16-bit ones */
    bool conjugate;
};

SHARED_INLINE struct scalar constant(double value)
{
    const struct scalar s = {value, 0, NULL, 0, 0, false};
    return s;
}

SHARED_INLINE struct scalar read_scalar(int type, const void *from)
{
    struct scalar s = constant(0);
    if (type == ELEMENT_F64 || type == ELEMENT_C64) {
        s.re = ((const double *)from)[0];
        s.im = is_complex(type) ? ((const double *)from)[1] : 0;
    } else if (type == ELEMENT_F32 || type == ELEMENT_C32) {
        s.re = ((const float *)from)[0];
        s.im = is_complex(type) ? ((const float *)from)[1] : 0;
    } else if (is_16_bit(type)) {
        s.re = type == ELEMENT_F16 ? float_of_half(*(const uint16_t *)from) : float_of_bfloat(*(const uint16_t *)from);
    } else {
        s.re = type == ELEMENT_I8 ? *(const int8_t *)from : *(const int32_t *)from;
    }
    return s;
}

/* A 32-bit integer wraps around. */
SHARED_INLINE void write_scalar(int type, void *to, double re, double im)
{
    if (type == ELEMENT_F64 || type == ELEMENT_C64) {
        ((double *)to)[is_complex(type)] = im;
        ((double *)to)[0] = re;
    } else if (type == ELEMENT_F32 || type == ELEMENT_C32) {
        ((float *)to)[is_complex(type)] = (float)im;
        ((float *)to)[0] = (float)re;
    } else if (is_16_bit(type)) {
        *(uint16_t *)to = type == ELEMENT_F16 ? half_of_float((float)re) : bfloat_of_float((float)re);
    } else if (type == ELEMENT_I32) {
        *(uint32_t *)to = (uint32_t)(int64_t)re;
    } else {
        *(int64_t *)to = (int64_t)re;
    }
}

/* A NULL pointer gives 0. */
SHARED_INLINE struct scalar scalar_at(int type, const void *pointer, bool on_device)
{
    const struct scalar deferred = {0, 0, pointer, 0, (unsigned char)type, false};
    return on_device || !pointer ? deferred : read_scalar(type, pointer);
}

/* For code that runs where the scalar lives. */
SHARED_INLINE struct scalar resolved(const struct scalar *s, int64_t member)
{
    if (!s->device)
        return *s;
    struct scalar value = read_scalar(s->type, (const char *)s->device + member * s->stride * element_size(s->type));
    value.im = s->conjugate ? -value.im : value.im;
    return value;
}

SHARED_INLINE bool known_to_be(const struct scalar *s, double value)
{
    return !s->device && s->re == value && s->im == 0;
}

/* A batch of matrices, or of vectors as columns. Offsets and strides count elements; a stride of 0 repeats a row, a
 * column or a member. */
struct view {
    const void *base; /* the first member, or a device array of pointers to the members */
    int64_t offset;   /* from a member's address to its element (0, 0) */
    int64_t batch_stride, row_stride, col_stride;
    bool is_table, conjugate;
    unsigned char type;
};

SHARED_INLINE struct view transposed_view(struct view view)
{
    const int64_t row_stride = view.row_stride;
    view.row_stride = view.col_stride;
    view.col_stride = row_stride;
    return view;
}

SHARED_INLINE struct view adjoint_view(struct view view)
{
    view.conjugate = !view.conjugate;
    return transposed_view(view);
}

SHARED_INLINE struct view view_from(struct view view, int64_t member, int64_t row, int64_t col)
{
    if (view.is_table)
        view.base = (const void *const *)view.base + member;
    else
        view.offset += member * view.batch_stride;
    view.offset += row * view.row_stride + col * view.col_stride;
    return view;
}

SHARED_INLINE char *address_in(const struct view *v, int64_t member, int64_t row, int64_t col)
{
    const int64_t at = v->offset + row * v->row_stride + col * v->col_stride;
    if (v->is_table)
        return ((char *const *)v->base)[member] + at * element_size(v->type);
    return (char *)v->base + (at + member * v->batch_stride) * element_size(v->type);
}

/* The sign of row - column within it. */
enum triangle { UPPER = -1, WHOLE, LOWER };

SHARED_INLINE bool in_triangle(int triangle, int64_t row, int64_t col) { return triangle * (row - col) >= 0; }

/* Which elements of a matrix are stored, and what the others are. All zeros describes a full one. Band storage needs
 * nothing more: it is a view whose columns are one less than the leading dimension apart. */
struct structure {
    int64_t below, above; /* the diagonals that are stored on each side, if it is banded; a triangle has 0 of one */
    int bend;             /* packed: column j starts bend j (j + 1) / 2 elements from where the view puts it */
    bool banded, unit, mirrored, hermitian;
};

#define ALL_DIAGONALS (INT64_C(1) << 61)

SHARED_INLINE struct structure triangular(int triangle, bool unit)
{
    const struct structure s = {
        triangle == LOWER ? ALL_DIAGONALS : 0, triangle == UPPER ? ALL_DIAGONALS : 0, 0, true, unit, false, false};
    return s;
}

SHARED_INLINE bool is_stored(const struct structure *s, int64_t row, int64_t col)
{
    return !s->banded || (row - col <= s->below && col - row <= s->above);
}

SHARED_INLINE int64_t bend_at(const struct structure *s, int64_t col) { return s->bend * (col * (col + 1) / 2); }

#endif
