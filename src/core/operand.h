/* Element types, scalars and views: how an operation names its data. The CUDA kernels read these structs too. */
#ifndef OUTCROP_OPERAND_H
#define OUTCROP_OPERAND_H

#include "core/common.h"
#include "core/half.h"

enum element { ELEMENT_F16, ELEMENT_F32, ELEMENT_F64, ELEMENT_C32, ELEMENT_C64, ELEMENT_COUNT };

static inline bool is_complex(enum element type) { return type >= ELEMENT_C32; }
static inline int element_size(enum element type) { return type == ELEMENT_C64 ? 16 : 2 << min64(type, 2); }

/* A value, unless `device` points to an element that is read in stream order. */
struct scalar {
    double re, im;
    const void *device;
};

static inline struct scalar read_scalar(enum element type, const void *host)
{
    struct scalar s = {0, 0, NULL};
    if (type == ELEMENT_F64 || type == ELEMENT_C64) {
        s.re = ((const double *)host)[0];
        s.im = is_complex(type) ? ((const double *)host)[1] : 0;
    } else if (type == ELEMENT_F16) {
        s.re = float_of_half(*(const uint16_t *)host);
    } else {
        s.re = ((const float *)host)[0];
        s.im = is_complex(type) ? ((const float *)host)[1] : 0;
    }
    return s;
}

/* A NULL pointer gives 0. */
static inline struct scalar scalar_at(enum element type, const void *pointer, bool on_device)
{
    const struct scalar deferred = {0, 0, pointer};
    return on_device || !pointer ? deferred : read_scalar(type, pointer);
}

static inline bool known_to_be(const struct scalar *s, double value)
{
    return !s->device && s->re == value && s->im == 0;
}

/* A batch of matrices. Offsets and strides count elements; a stride of 0 repeats a row, a column or a member. */
struct view {
    const void *base; /* the first member, or a device array of pointers to the members */
    int64_t offset;   /* from a member's address to its element (0, 0) */
    int64_t batch_stride, row_stride, col_stride;
    bool is_table, conjugate;
};

static inline struct view transposed_view(struct view view)
{
    const int64_t row_stride = view.row_stride;
    view.row_stride = view.col_stride;
    view.col_stride = row_stride;
    return view;
}

#endif
